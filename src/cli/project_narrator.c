#include "cli/project_narrator.h"

#include "cli/text.h"

#include <inttypes.h>

static void name_change(FILE *out, const atc_arrangement_event *event) {
    if (event->change == ATC_CHANGE_SECTION) {
        (void)fprintf(out, "the switch to %s", event->name);
    } else if (event->change == ATC_CHANGE_LAYER) {
        (void)fprintf(out, "turning %s %s", event->name, event->value > 0 ? "on" : "off");
    } else {
        (void)fprintf(out, "a gain of %g for %s", event->value, event->name);
    }
}

void atc_project_narrate(FILE *out, const atc_arrangement_event *event, int32_t sample_rate) {
    static const char *const endings[] = {
        [ATC_ARRANGEMENT_APPLIED] = " lands",
        [ATC_ARRANGEMENT_CANCELLED] = " is cancelled by a later command",
        [ATC_ARRANGEMENT_SECTION] = " begins",
        [ATC_ARRANGEMENT_PAUSED] = "the music is paused and silent",
        [ATC_ARRANGEMENT_STOPPED] = "the music has stopped",
        [ATC_ARRANGEMENT_FINISHED] = "the music has finished",
    };
    const bool waits = event->type == ATC_ARRANGEMENT_SCHEDULED && event->at > event->frame;
    if (!waits && endings[event->type] == NULL) {
        return;
    }
    char time[32];
    atc_format_duration(time, (double)event->frame / sample_rate);
    (void)fprintf(out, "%-9s%s", time, event->type == ATC_ARRANGEMENT_SECTION ? event->name : "");
    if (event->type <= ATC_ARRANGEMENT_CANCELLED) {
        name_change(out, event);
    }
    if (waits) {
        (void)fprintf(out, " waits %.2f s for bar %" PRId64 ", beat %d, on frame %" PRId64 ".\n",
                      (double)(event->at - event->frame) / sample_rate, event->bar,
                      (int)event->beat, event->at);
    } else {
        (void)fprintf(out, "%s.\n", endings[event->type]);
    }
}

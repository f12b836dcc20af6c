#include "cli/event_text.h"

#include "cli/text.h"

#include <inttypes.h>
#include <json.h>
#include <stdio.h>

typedef struct event_form {
    const char *type;
    bool in_files, named;
} event_form;

static const event_form forms[] = {
    [ATC_EVENT_SECTION] = {"section", true, true},
    [ATC_EVENT_BAR] = {"bar", true, false},
    [ATC_EVENT_BEAT] = {"beat", true, false},
    [ATC_EVENT_MARKER] = {"marker", true, true},
    [ATC_EVENT_STINGER] = {"stinger", true, true},
    [ATC_EVENT_SCHEDULED] = {"scheduled", true, true},
    [ATC_EVENT_CANCELLED] = {"cancelled", true, true},
    [ATC_EVENT_MISSED] = {"missed", true, true},
    [ATC_EVENT_STOPPED] = {"stopped", true, false},
    [ATC_EVENT_FINISHED] = {"finished", true, false},
    [ATC_EVENT_DEFERRED] = {"deferred", false, true},
    [ATC_EVENT_SKIPPED] = {"skipped", false, true},
    [ATC_EVENT_RELOADED] = {"reloaded", false, false},
};

static event_form form_of(const atc_event *event) {
    return (size_t)event->type < ATC_COUNT(forms) ? forms[event->type]
                                                  : (event_form){.type = "event"};
}

static atc_status write_name(const char *name, atc_text_writer *write, void *context) {
    ATC_TRY(write(context, ", \"name\": "));
    json_object *string = json_object_new_string(name);
    const char *quoted =
        string == NULL ? NULL
                       : json_object_to_json_string_ext(string, JSON_C_TO_STRING_NOSLASHESCAPE);
    if (quoted == NULL) {
        atc_cli_error(NULL, "", "out of memory");
    }
    const atc_status status = quoted != NULL ? write(context, quoted) : ATC_OUT_OF_MEMORY;
    json_object_put(string);
    return status;
}

atc_status atc_event_write_json(const atc_event *event, atc_text_writer *write, void *context) {
    const event_form form = form_of(event);
    if (!form.in_files) {
        return ATC_OK;
    }
    char text[96];
    (void)snprintf(text, sizeof text, "{\"frame\": %" PRId64 ", \"type\": \"%s\"", event->frame,
                   form.type);
    ATC_TRY(write(context, text));
    if (form.named) {
        ATC_TRY(write_name(event->name, write, context));
    }
    text[0] = '\0';
    if (event->type == ATC_EVENT_BAR) {
        (void)snprintf(text, sizeof text, ", \"bar\": %" PRId32, event->bar);
    } else if (event->type == ATC_EVENT_BEAT) {
        (void)snprintf(text, sizeof text, ", \"bar\": %" PRId32 ", \"beat\": %" PRId32, event->bar,
                       event->beat);
    } else if (event->type == ATC_EVENT_SCHEDULED) {
        (void)snprintf(text, sizeof text, ", \"at\": %" PRId64, event->at);
    }
    ATC_TRY(write(context, text));
    return write(context, "}\n");
}

void atc_event_describe(char *out, size_t capacity, const atc_event *event, int32_t sample_rate) {
    const event_form form = form_of(event);
    char time[32];
    char detail[48] = "";
    if (event->type == ATC_EVENT_SCHEDULED) {
        atc_format_duration(time, (double)event->at / sample_rate);
        (void)snprintf(detail, sizeof detail, " for %s", time);
    } else if (event->type == ATC_EVENT_BAR) {
        (void)snprintf(detail, sizeof detail, " %" PRId32, event->bar);
    }
    atc_format_duration(time, (double)event->frame / sample_rate);
    (void)snprintf(out, capacity, "%s  %s%s%s%s", time, form.type, form.named ? " " : "",
                   form.named ? event->name : "", detail);
}

#include "sfz/probe.h"

#include <glob.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

const char *probe_file(const char *name) {
    static char path[1024];
    const char *file = strchr(name + 2, '/');
    assert_non_null(file);
    (void)snprintf(path, sizeof path, "%s/sfz%c*/%.*s*%s*", data_path("sfz"), name[0],
                   (int)(file - name - 2), name + 2, file);
    glob_t found;
    assert_int_equal(glob(path, 0, NULL, &found), 0);
    (void)snprintf(path, sizeof path, "%s", found.gl_pathv[0]);
    globfree(&found);
    return path;
}

take *probe_open(const char *instrument, int32_t sample_rate) {
    atc_sampler_options options = take_options();
    options.sample_rate = sample_rate;
    if (strchr(instrument, '<') == NULL) {
        return take_open(probe_file(instrument), options);
    }
    char text[2048];
    char *samples = realpath(data_path("sfz/samples"), NULL);
    (void)snprintf(text, sizeof text, "<control> default_path=%s\n%s", samples, instrument);
    free(samples);
    return take_open(write_text("probe.sfz", text), options);
}

static atc_message message_for(char letter, int32_t channel, double first, float second) {
    static const char letters[] = "onpcgab"; // in the order of atc_message_type
    const char *found = strchr(letters, letter);
    const atc_message_type type =
        found == NULL ? ATC_MESSAGE_RESET : (atc_message_type)(found - letters);
    return type > ATC_MESSAGE_PROGRAM ? atc_message_make(type, channel, 0, (float)first)
                                      : atc_message_make(type, channel, (int32_t)first, second);
}

// Plays on for `margin` past the last time.
static double play(take *own, const char *script, double margin) {
    double time = 0;
    int32_t channel = 0;
    while (*script != '\0') {
        const char letter = *script;
        char *end = NULL;
        const double first = strtod(script + 1, &end);
        const float second = *end == ':' ? strtof(end + 1, &end) : 127;
        script = end + strspn(end, " ");
        if (letter == '@') {
            time = first;
            take_until(own, time + (*script == '\0' ? margin : 0));
        } else if (letter == 'h') {
            channel = (int32_t)first;
        } else {
            take_send(own, message_for(letter, channel, first, second));
        }
    }
    return time;
}

double probe_play(take *own, const char *script) {
    return play(own, script, 0);
}

static double full_db(void) {
    static double level;
    if (level == 0) {
        take *own = probe_open("<region> sample=440.wav", LISTENING_RATE);
        probe_play(own, "n60 @0.5");
        level = level_db(own->audio, 0, 0.3, 0.2);
        take_end(own);
    }
    return level;
}

double probe_measure_of(const probe *each) {
    static const double halves[] = {[CENTS] = 0.015,      [PEAK] = 0.06, [LEVEL] = 0.01,
                                    [LEVEL_RIGHT] = 0.01, [TONE] = 0.04, [VOICES] = 0};
    const double half = halves[each->measure];
    const double full = full_db();
    take *own = probe_open(each->instrument, LISTENING_RATE);
    const double from = play(own, each->script, half) - half;
    double result = take_stats(own).voices;
    if (each->measure <= PEAK) {
        result = cents_above(own->audio, from, 2 * half, each->measure == PEAK ? each->hertz : 440);
    } else if (each->measure == TONE) {
        result = tone_db(own->audio, 0, from, 2 * half, each->hertz) - full;
    } else if (each->measure != VOICES) {
        result = level_db(own->audio, each->measure == LEVEL_RIGHT, from, 2 * half) - full;
    }
    take_end(own);
    return result;
}

void probe_check(const probe *probes, size_t count) {
    int32_t failures = 0;
    for (const probe *each = probes; each < probes + count; each++) {
        const double result = probe_measure_of(each);
        if (!(each->expected == SILENT ? result < -45
                                       : fabs(result - each->expected) <= each->tolerance)) {
            print_message("%s with \"%s\" gives %.2f, not %.2f\n", each->instrument, each->script,
                          result, each->expected);
            failures++;
        }
    }
    assert_int_equal(failures, 0);
}

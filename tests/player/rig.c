// The rig's recorder, and its comparisons.
#include "player/rig.h"

#include "base/random.h"
#include "support/audio.h"
#include "support/heap.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MAX_EVENTS = 16384,
    EVENT_TEXT = 96
};

static double *expected;
static int64_t expected_frames;
static uint64_t block_seed;

static void destroy_player(void) {
    atc_player_destroy(rig.player);
    free(rig.out);
    free(rig.events);
    free(expected);
    rig.player = NULL;
    rig.out = NULL;
    rig.events = NULL;
    expected = NULL;
    rig.frame = 0;
    rig.event_count = 0;
    expected_frames = 0;
    block_seed = 0;
}

void rig_unload(void) {
    destroy_player();
    atc_music_close(rig.music);
    rig.music = NULL;
}

void rig_create(void) {
    destroy_player();
    if (rig.music == NULL) {
        rig_load();
    }
    rig.events = malloc(MAX_EVENTS * sizeof *rig.events);
    assert_non_null(rig.events);
    assert_ok(atc_player_create(rig.music, &rig.options, &rig.player));
}

void rig_start(void) {
    rig_create();
    assert_ok(atc_player_play(rig.player, NULL));
}

void rig_poll(void) {
    while (atc_player_poll(rig.player, &rig.events[rig.event_count])) {
        const atc_event *event = &rig.events[rig.event_count++];
        assert_in_range(rig.event_count, 1, MAX_EVENTS - 1);
        assert_non_null(event->name);
        assert_true(rig.event_count == 1 || event[-1].frame <= event->frame);
    }
}

void rig_until(int64_t frame) {
    assert_true(frame >= rig.frame);
    float *out = realloc(rig.out, (size_t)(2 * frame + 1) * sizeof *out);
    assert_non_null(out);
    rig.out = out;
    // Not a number, so that a sample which render leaves unwritten fails every comparison.
    memset(out + 2 * rig.frame, 0xFF, (size_t)(2 * (frame - rig.frame)) * sizeof *out);
    while (rig.frame < frame) {
        const int64_t size =
            rig.block > 0 ? rig.block : 1 + (int64_t)(atc_random_next(&block_seed) % 700);
        const int64_t frames = atc_min64(size, frame - rig.frame);
        if (rig.options.streaming == ATC_STREAMING_PUMPED && !rig.hold) {
            atc_player_pump(rig.player, 0);
        }
        const int64_t calls = heap_calls();
        atc_player_render(rig.player, out + 2 * rig.frame, (size_t)frames);
        assert_true(heap_calls() == calls || rig.options.streaming == ATC_STREAMING_OFFLINE);
        rig.frame += frames;
        if (!rig.stall) {
            rig_poll();
        }
    }
}

atc_timing rig_timing(atc_quantum quantum) {
    atc_timing timing = atc_timing_defaults();
    timing.quantum = quantum;
    return timing;
}

void rig_set(int64_t frame, const char *parameter, float value) {
    rig_until(frame);
    assert_ok(atc_player_set(rig.player, parameter, value));
}

static void command(atc_status (*call)(atc_player *, const char *, const atc_timing *),
                    int64_t frame, const char *name, atc_quantum quantum) {
    const atc_timing timing = rig_timing(quantum);
    rig_until(frame);
    assert_ok(call(rig.player, name, quantum == ATC_QUANTUM_DEFAULT ? NULL : &timing));
}

void rig_goto(int64_t frame, const char *section, atc_quantum quantum) {
    command(atc_player_goto, frame, section, quantum);
}

void rig_stinger(int64_t frame, const char *stinger, atc_quantum quantum) {
    command(atc_player_stinger, frame, stinger, quantum);
}

void rig_stop(int64_t frame, atc_quantum quantum) {
    const atc_timing timing = rig_timing(quantum);
    rig_until(frame);
    assert_ok(atc_player_stop(rig.player, quantum == ATC_QUANTUM_DEFAULT ? NULL : &timing));
}

atc_stats rig_stats(void) {
    atc_stats stats;
    assert_ok(atc_player_get_stats(rig.player, &stats));
    return stats;
}

atc_position rig_position(void) {
    atc_position position;
    assert_ok(atc_player_get_position(rig.player, &position));
    return position;
}

double *rig_expected(void) {
    if (expected == NULL) {
        expected = calloc((size_t)(2 * rig.frame + 1), sizeof *expected);
        expected_frames = rig.frame;
    }
    assert_non_null(expected);
    assert_int_equal(expected_frames, rig.frame);
    return expected;
}

// A fade's gain when `part` of the way from silence.
static double fade_gain(atc_fade_curve curve, double part) {
    part = atc_clamp(part, 0, 1);
    if (curve == ATC_FADE_EQUAL_POWER) {
        return sin(part * M_PI / 2);
    }
    return curve == ATC_FADE_EXPONENTIAL ? part * part : part;
}

static double fade_progress(rig_fade fade, int64_t frame) {
    return (double)(frame - fade.at) / (double)fade.frames;
}

static double envelope(const rig_sound *sound, int64_t frame) {
    double gain = 1;
    if (sound->in.frames > 0) {
        gain *= fade_gain(sound->curve, fade_progress(sound->in, frame));
    }
    if (sound->out.frames > 0) {
        gain *= fade_gain(sound->curve, 1 - fade_progress(sound->out, frame));
    }
    return gain;
}

void rig_add_sound(rig_sound sound) {
    const rig_clip *clip = rig_find(sound.clip);
    const int32_t channels = clip->audio.channels;
    const double level = pow(10, sound.decibels / 20);
    const int64_t until = sound.until > 0 ? atc_min64(sound.until, rig.frame) : rig.frame;
    double *sum = rig_expected();
    for (int32_t pass = 0; pass < atc_max32(sound.passes, 1); pass++) {
        const int64_t first = sound.at + pass * clip->pass_frames - clip->downbeat;
        const int64_t end = atc_min64(until, first + clip->audio.frames);
        for (int64_t frame = atc_max64(first, sound.from); frame < end; frame++) {
            const double gain = level * envelope(&sound, frame);
            const float *sample = clip->samples + (frame - first) * channels;
            sum[2 * frame] += gain * sample[0];
            sum[2 * frame + 1] += gain * sample[channels - 1];
        }
    }
}

void rig_ignore(int64_t from, int64_t until) {
    double *sum = rig_expected();
    for (int64_t i = 2 * from; i < 2 * atc_min64(until, rig.frame); i++) {
        sum[i] = NAN;
    }
}

double rig_gain(int64_t frame) {
    return rig.out[2 * frame] / rig_expected()[2 * frame];
}

double rig_level(int64_t from, int64_t until) {
    return 20 * log10(audio_rms(rig.out + 2 * from, until - from));
}

void rig_check_audio(double tolerance, const char *file, int line) {
    const double *sum = rig_expected();
    int64_t first = -1;
    int64_t last = -1;
    for (int64_t i = 0; i < 2 * rig.frame; i++) {
        if (!isnan(sum[i]) && !(fabs(rig.out[i] - sum[i]) <= tolerance)) {
            first = first < 0 ? i : first;
            last = i;
        }
    }
    if (first >= 0) {
        print_error("frames %" PRId64 " to %" PRId64 " differ; the first is %.9g, not %.9g\n",
                    first / 2, last / 2, rig.out[first], sum[first]);
        _fail(file, line);
    }
}

static int describe(const atc_event *event, char *text) {
    static const char *const types[] = {"section",   "bar",       "beat",    "marker",  "stinger",
                                        "scheduled", "cancelled", "missed",  "stopped", "finished",
                                        "deferred",  "skipped",   "reloaded"};
    char detail[48] = "";
    if (event->type == ATC_EVENT_BAR) {
        (void)snprintf(detail, sizeof detail, " %d", event->bar);
    } else if (event->type == ATC_EVENT_BEAT) {
        (void)snprintf(detail, sizeof detail, " %d.%d", event->bar, event->beat);
    } else if (event->type == ATC_EVENT_SCHEDULED) {
        (void)snprintf(detail, sizeof detail, " %.20s@%" PRId64, event->name, event->at);
    } else if (event->name[0] != 0) {
        (void)snprintf(detail, sizeof detail, " %.20s", event->name);
    }
    assert_in_range(event->type, 0, ATC_COUNT(types) - 1);
    return snprintf(text, EVENT_TEXT, ", %" PRId64 " %s%s", event->frame, types[event->type],
                    detail);
}

static const char *describe_all(uint32_t types) {
    char *text = rig_allocate((size_t)rig.event_count + 1, EVENT_TEXT);
    char *end = text;
    for (int32_t i = 0; i < rig.event_count; i++) {
        if (types & (1U << (unsigned)rig.events[i].type)) {
            end += describe(&rig.events[i], end);
        }
    }
    return text + 2;
}

void rig_check_events(const char *file, int line, uint32_t types, const char *format, ...) {
    char text[2048];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    _assert_string_equal(describe_all(types), text, file, line);
}

rig_take rig_keep(void) {
    float *out = rig_allocate((size_t)rig.frame, 2 * sizeof *out);
    memcpy(out, rig.out, (size_t)rig.frame * 2 * sizeof *out);
    return (rig_take){.frames = rig.frame, .out = out, .events = describe_all(UINT32_MAX)};
}

static uint32_t bits_of(float value) {
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

void rig_check_take(rig_take take, const char *label, const char *file, int line) {
    assert_int_equal(rig.frame, take.frames);
    const char *events = describe_all(UINT32_MAX);
    if (strcmp(events, take.events) != 0) {
        size_t same = 0;
        while (events[same] == take.events[same]) {
            same++;
        }
        same = same > 80 ? same - 80 : 0;
        print_error("%s: the events are\n%.200s\nand not\n%.200s\n", label, events + same,
                    take.events + same);
        _fail(file, line);
    }
    for (int64_t i = 0; i < 2 * rig.frame; i++) {
        if (bits_of(rig.out[i]) != bits_of(take.out[i])) {
            print_error("%s: frame %" PRId64 " is %.9g, not %.9g\n", label, i / 2, rig.out[i],
                        take.out[i]);
            _fail(file, line);
        }
    }
}

int32_t rig_count(atc_event_type type) {
    int32_t count = 0;
    for (int32_t i = 0; i < rig.event_count; i++) {
        count += rig.events[i].type == type;
    }
    return count;
}

atc_event rig_event(atc_event_type type, int32_t index) {
    for (int32_t i = 0, seen = 0; i < rig.event_count; i++) {
        if (rig.events[i].type == type && seen++ == index) {
            return rig.events[i];
        }
    }
    fail_msg("too few events of the type: %s", describe_all(~GRID));
    return (atc_event){0};
}

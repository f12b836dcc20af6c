// The mixer and a controller, with streamed sounds at another rate.
#include "soak.h"

#include "attacca/controller.h"
#include "base/util.h"
#include "support/heap.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

enum {
    MILLI_BPM = 123457,
    BEATS_PER_BAR = 7,
    ORIGIN = 1234,
    MUSIC_BUS = 1,
    EFFECTS_BUS = 2,
    MOST_OPEN = 256,
};

// An operation that has yet to apply, or whose sound has yet to end.
typedef struct operation {
    atc_operation name;
    int64_t frame;
    bool starts, applied;
} operation;

static struct {
    test_host host;
    atc_mixer *mixer;
    atc_controller *controller;
    atc_sound *pulses[SECTIONS], *pads[SECTIONS];
    int64_t frame, applied;
    operation open[MOST_OPEN];
    int32_t open_count;
    soak_memory memory;
} the;

static int64_t line_after(int64_t frame, int64_t beats_per_line) {
    const int64_t per_minute = (int64_t)DEVICE_RATE * 60000;
    int64_t beat = atc_max64(frame - DEVICE_RATE, 0) * MILLI_BPM / per_minute / beats_per_line *
                   beats_per_line;
    while (ORIGIN + soak_scale(beat, per_minute, MILLI_BPM) <= frame) {
        beat += beats_per_line;
    }
    return ORIGIN + soak_scale(beat, per_minute, MILLI_BPM);
}

// Makes the moment for the next operation, and notes the frame on which that must apply.
static operation *expect(atc_moment *moment, bool starts, bool quantized) {
    static const atc_quantum quanta[] = {ATC_QUANTUM_IMMEDIATE, ATC_QUANTUM_BEAT, ATC_QUANTUM_BAR};
    const int32_t choice = quantized ? soak_below(3) : 0;
    *moment = atc_moment_defaults();
    moment->quantum = quanta[choice];
    moment->not_before = the.frame + soak_below(DEVICE_RATE);
    moment->fade_seconds = soak_unit();
    assert_true(the.open_count < MOST_OPEN);
    operation *next = &the.open[the.open_count++];
    *next = (operation){.starts = starts, .frame = moment->not_before};
    if (choice > 0) {
        next->frame = line_after(next->frame, choice == 1 ? 1 : BEATS_PER_BAR);
    }
    return next;
}

static void check_event(const atc_mixer_event *event) {
    operation *found = the.open;
    while (found < the.open + the.open_count && found->name != event->operation) {
        found++;
    }
    assert_true(found < the.open + the.open_count);
    assert_int_equal(event->type, found->applied ? ATC_MIXER_ENDED : ATC_MIXER_APPLIED);
    if (!found->applied) {
        assert_int_equal(event->frame, found->frame);
        found->applied = true;
        the.applied++;
    }
    if (event->type == ATC_MIXER_ENDED || !found->starts) {
        *found = the.open[--the.open_count];
    }
}

static float run(int64_t frames) {
    float peak = 0;
    for (const int64_t end = the.frame + frames; the.frame < end;) {
        float out[2 * MOST_FRAMES];
        const int32_t block = soak_block();
        (void)atc_mixer_pump(the.mixer, 0);
        const int64_t calls = heap_calls();
        atc_mixer_render(the.mixer, out, (size_t)block);
        assert_int_equal(heap_calls(), calls);
        the.frame += block;
        peak = fmaxf(peak, soak_peak(out, block));
        for (atc_mixer_event event; atc_mixer_poll(the.mixer, &event);) {
            check_event(&event);
        }
    }
    return peak;
}

static atc_sound *open_sound(const char *path) {
    const atc_sound_def def = {sizeof def, .path = path};
    atc_sound *sound = NULL;
    assert_ok(atc_sound_create(the.mixer, &def, &sound));
    return sound;
}

static void change_track(void) {
    const int32_t index = soak_below(SECTIONS);
    const atc_track_layer layers[] = {{sizeof *layers, the.pulses[index], 0, 0, 0},
                                      {sizeof *layers, the.pads[index], -3, 0.3F, 0.8F}};
    const atc_track track = {sizeof track, layers, 2, .loop = true};
    atc_moment moment;
    operation *next = expect(&moment, true, true);
    assert_ok(atc_controller_transition(the.controller, &track, soak_unit(), &moment, &next->name));
}

// It is closed at once, so the mixer must free it when it ends.
static void play_loose_sound(void) {
    atc_sound *sound = open_sound(soak_stinger);
    const atc_play_options options = {sizeof options, .bus = EFFECTS_BUS};
    atc_moment moment;
    operation *next = expect(&moment, true, false);
    assert_ok(atc_mixer_play(the.mixer, sound, &options, &moment, &next->name));
    atc_sound_close(sound);
}

static void stop(void) {
    atc_moment moment;
    operation *next = expect(&moment, false, true);
    assert_ok(atc_controller_stop(the.controller, &moment, &next->name));
}

static void pause_a_while(void) {
    for (int32_t i = 0; i < 2; i++) {
        atc_moment moment;
        operation *next = expect(&moment, false, false);
        assert_ok(atc_mixer_pause_bus(the.mixer, MUSIC_BUS, i == 0, &moment, &next->name));
        (void)run(DEVICE_RATE);
    }
}

static void command(void) {
    const int32_t choice = soak_below(20);
    atc_moment moment;
    if (choice < 4) {
        change_track();
    } else if (choice == 4) {
        play_loose_sound();
    } else if (choice == 5) {
        stop();
    } else if (choice == 6) {
        pause_a_while();
    } else if (choice < 10) {
        operation *next = expect(&moment, false, false);
        assert_ok(atc_mixer_set_bus_gain(the.mixer, soak_below(3), 12 * soak_unit() - 6, &moment,
                                         &next->name));
    } else {
        operation *next = expect(&moment, false, true);
        assert_ok(atc_controller_set_intensity(the.controller, soak_unit(), &moment, &next->name));
    }
}

static void lull(void) {
    change_track();
    (void)run(6 * DEVICE_RATE);
    stop();
    (void)run(6 * DEVICE_RATE);
    atc_mixer_stats stats;
    assert_ok(atc_mixer_get_stats(the.mixer, &stats));
    assert_int_equal(stats.frame, the.frame);
    assert_int_equal(stats.starved_frames + stats.dropped_events, 0);
    assert_int_equal(stats.voices + the.open_count, 0);
    assert_true(run(MOST_FRAMES) == 0);
    soak_check_memory(&the.memory, &the.host);
}

static void set_up(void) {
    soak_write_stems();
    test_host_init(&the.host);
    atc_mixer_options options = atc_mixer_options_defaults();
    options.host = &the.host.host;
    options.sample_rate = DEVICE_RATE;
    options.streaming = ATC_STREAMING_PUMPED;
    options.limiter = true;
    assert_ok(atc_mixer_create(&options, &the.mixer));
    const atc_beat_grid grid = {sizeof grid,   DEVICE_RATE, MILLI_BPM / 1e3,
                                BEATS_PER_BAR, 4,           ORIGIN};
    assert_ok(atc_controller_create(the.mixer, &grid, MUSIC_BUS, &the.controller));
    for (int32_t i = 0; i < SECTIONS; i++) {
        the.pulses[i] = open_sound(soak_sections[i].pulse);
        the.pads[i] = open_sound(soak_sections[i].pad);
    }
    atc_ducking ducking = atc_ducking_defaults();
    ducking.under_bus = EFFECTS_BUS;
    atc_moment moment;
    operation *next = expect(&moment, false, false);
    assert_ok(atc_mixer_duck_bus(the.mixer, MUSIC_BUS, &ducking, &moment, &next->name));
}

void soak_mixer(void **state) {
    (void)state;
    soak_seed();
    set_up();
    while (the.frame < soak_frames()) {
        float peak = 0;
        change_track();
        for (const int64_t end = soak_next_lull(the.frame); the.frame < end;) {
            peak = fmaxf(peak, run(1 + soak_below(DEVICE_RATE * 3)));
            command();
        }
        assert_true(peak > 0.01F && peak <= 1);
        lull();
    }
    for (int32_t i = 0; i < SECTIONS; i++) {
        atc_sound_close(the.pulses[i]);
        atc_sound_close(the.pads[i]);
    }
    atc_controller_destroy(the.controller);
    atc_mixer_destroy(the.mixer);
    assert_int_equal(the.host.live_allocations + the.host.open_files, 0);
    assert_int_equal(the.host.diagnostic_count, 0);
    printf("%" PRId64 " operations on their frames; at most %" PRId64 " bytes in each of %" PRId64
           " lulls\n",
           the.applied, the.memory.bytes, the.memory.lulls);
}

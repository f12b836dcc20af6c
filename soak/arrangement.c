// An arrangement on one tempo, whose every beat is known beforehand.
#include "soak.h"

#include "attacca/arrangement.h"
#include "base/util.h"
#include "support/heap.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

enum {
    TEMPO = 123
};

static const char *const layer_names[] = {"low", "high", "odd"};
static const char *const section_names[] = {"rest", "one", "two", "three"}; // that many layers

static struct {
    test_host host;
    atc_arrangement *arrangement;
    atc_tempo_point tempo;
    int64_t frame, paused_frames, beats, changes, open_changes;
    soak_memory memory;
} the;

static void check_event(const atc_arrangement_event *event) {
    if (event->type == ATC_ARRANGEMENT_BEAT) {
        assert_int_equal(event->frame,
                         soak_scale(the.beats, 60 * DEVICE_RATE, TEMPO) + the.paused_frames);
        assert_int_equal((event->bar - 1) * 4 + event->beat - 1, the.beats);
        the.beats++;
    }
    the.changes += event->type == ATC_ARRANGEMENT_APPLIED;
    the.open_changes += event->type == ATC_ARRANGEMENT_SCHEDULED;
    the.open_changes -=
        event->type == ATC_ARRANGEMENT_APPLIED || event->type == ATC_ARRANGEMENT_CANCELLED;
}

static float run(int64_t frames) {
    float peak = 0;
    for (const int64_t end = the.frame + frames; the.frame < end;) {
        float out[2 * MOST_FRAMES];
        const int32_t block = soak_block();
        const int64_t calls = heap_calls();
        atc_arrangement_render(the.arrangement, out, (size_t)block);
        assert_int_equal(heap_calls(), calls);
        the.frame += block;
        peak = fmaxf(peak, soak_peak(out, block));
        for (atc_arrangement_event event; atc_arrangement_poll(the.arrangement, &event);) {
            check_event(&event);
        }
    }
    return peak;
}

static void pause_a_while(void) {
    const int64_t start = the.frame;
    assert_ok(atc_arrangement_pause(the.arrangement));
    (void)run(1 + soak_below(DEVICE_RATE));
    the.paused_frames += the.frame - start;
    assert_ok(atc_arrangement_play(the.arrangement));
}

static void command(void) {
    static const atc_quantum quanta[] = {ATC_QUANTUM_IMMEDIATE, ATC_QUANTUM_BEAT, ATC_QUANTUM_BAR};
    atc_change change = atc_change_defaults();
    change.quantum = quanta[soak_below(3)];
    change.fade_seconds = soak_below(2) * (double)soak_unit();
    change.preserve_notes = soak_below(2) == 0;
    const char *layer = layer_names[soak_below(3)];
    const int32_t choice = soak_below(20);
    if (choice == 0) {
        pause_a_while();
    } else if (choice == 1) {
        assert_ok(atc_arrangement_set_tempo_map(the.arrangement, &the.tempo, 1));
    } else if (choice == 2) {
        assert_ok(atc_arrangement_set_swing(the.arrangement, 0.5, 0.3 + 0.4 * soak_unit()));
    } else if (choice < 8) {
        assert_ok(atc_arrangement_set_layer(the.arrangement, layer, soak_below(2) == 0, &change));
    } else if (choice < 14) {
        assert_ok(atc_arrangement_set_layer_gain(the.arrangement, layer, soak_unit(), &change));
    } else {
        assert_ok(
            atc_arrangement_switch_section(the.arrangement, section_names[soak_below(4)], &change));
    }
}

static void lull(void) {
    assert_ok(atc_arrangement_set_tempo_map(the.arrangement, &the.tempo, 1));
    assert_ok(atc_arrangement_switch_section(the.arrangement, "rest", NULL));
    (void)run(10 * DEVICE_RATE);
    atc_arrangement_state now;
    assert_ok(atc_arrangement_get_state(the.arrangement, &now));
    assert_int_equal(now.frame, the.frame);
    assert_int_equal(now.voices + now.pending_count, 0);
    assert_true(the.open_changes == 0 && now.dropped_events == 0 && run(MOST_FRAMES) == 0);
    soak_check_memory(&the.memory, &the.host);
}

// The layers differ in length, and some notes outlast theirs.
static void set_up(void) {
    const atc_project_event notes[3][2] = {
        {atc_project_note(1, 0, 1.5, 40, "bass"), atc_project_note(2, 3.5, 1, 47, "bass")},
        {atc_project_note(1, 0.5, 0.25, 76, "brass"), atc_project_note(2, 2, 0.5, 79, "brass")},
        {atc_project_note(1, 1.0 / 3, 0.1, 64, "brass"), atc_project_note(2, 4, 2, 60, "bass")}};
    const double lengths[] = {4, 3, 5.25};
    const atc_project_voice voices[] = {{sizeof *voices, "bass", NULL},
                                        {sizeof *voices, "brass", NULL}};
    atc_project_layer layers[3];
    atc_project_section sections[4];
    for (int32_t i = 0; i < 3; i++) {
        layers[i] =
            (atc_project_layer){sizeof *layers, layer_names[i], lengths[i], notes[i], 2, i, 1};
    }
    for (int32_t i = 0; i < 4; i++) {
        sections[i] = (atc_project_section){sizeof *sections, section_names[i], layer_names, i};
    }
    the.tempo = atc_tempo_point_defaults();
    the.tempo.bpm = TEMPO;
    atc_project_def def = atc_project_def_defaults();
    def.layers = layers;
    def.layer_count = 3;
    def.sections = sections;
    def.section_count = 4;
    def.initial_section = "three";
    def.voices = voices;
    def.voice_count = 2;
    def.tempo_map = &the.tempo;
    def.tempo_point_count = 1;
    def.sample_rate = DEVICE_RATE;
    def.polyphony = 4;
    test_host_init(&the.host);
    atc_project *project = NULL;
    assert_ok(atc_project_create(&def, &the.host.host, &project));
    assert_ok(atc_arrangement_create(project, NULL, &the.arrangement));
    atc_project_close(project);
}

void soak_arrangement(void **state) {
    (void)state;
    soak_seed();
    set_up();
    assert_ok(atc_arrangement_play(the.arrangement));
    while (the.frame < soak_frames()) {
        float peak = 0;
        for (const int64_t end = soak_next_lull(the.frame); the.frame < end;) {
            peak = fmaxf(peak, run(1 + soak_below(DEVICE_RATE * 2)));
            command();
        }
        assert_true(peak > 0.01F);
        lull();
    }
    assert_true(soak_scale(the.beats, 60 * DEVICE_RATE, TEMPO) + the.paused_frames >= the.frame);
    atc_arrangement_destroy(the.arrangement);
    assert_int_equal(the.host.live_allocations + the.host.diagnostic_count, 0);
    printf("%" PRId64 " beats on their frames, through %" PRId64 " changes; at most %" PRId64
           " bytes in each of %" PRId64 " lulls\n",
           the.beats, the.changes, the.memory.bytes, the.memory.lulls);
}

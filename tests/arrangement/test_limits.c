// Bounds, failures, threads, and that nothing depends on blocks or on the processor.
#include "arrangement/stage.h"
#include "base/random.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#define BUSY                                                                                       \
    PROJECT_WITH(                                                                                  \
        LAYER(                                                                                     \
            "pad", 1.5,                                                                            \
            NOTE(1, 0, 2, 57.25) "," CONTROL(                                                      \
                1, 0.5,                                                                            \
                "'pitch':2,'glide':0.1")) "," LAYER("drone", 0.4,                                  \
                                                    NOTE(                                          \
                                                        1, 0.1, 0.2,                               \
                                                        81)) "," LAYER_WITH("lead", 0.75,          \
                                                                            NOTE(1, 0, 0.3, 93),   \
                                                                            ",'voicePriority':9"), \
        "'pad','drone'", "'pad','lead'", ",'tempoMap':[{'beat':0,'bpm':400}]",                     \
        ",'maxVoices':4,'dcBlock':true")

static uint32_t below(uint64_t *random, uint32_t limit) {
    return (uint32_t)(atc_random_unit(random) * limit);
}

static atc_status call_at_random(atc_arrangement *arrangement, uint64_t *random) {
    static const char *const sections[] = {"a", "b", "rest"};
    static const char *const layers[] = {"pad", "drone", "lead"};
    atc_change change = atc_change_defaults();
    change.quantum = (atc_quantum)below(random, 4);
    change.fade_seconds = below(random, 3) * 0.07;
    change.preserve_notes = below(random, 3) == 0;
    const uint32_t which = below(random, 3);
    const double unit = atc_random_unit(random);
    atc_tempo_point points[] = {{sizeof *points, ATC_TEMPO_LINEAR, 0, 200, 0},
                                {sizeof *points, ATC_TEMPO_STEP, 9, 200 + 700 * unit, 0}};
    switch (below(random, 12)) {
    case 0:
        return atc_arrangement_pause(arrangement);
    case 1:
        return which == 0 ? atc_arrangement_stop(arrangement) : ATC_OK;
    case 2:
        return atc_arrangement_set_tempo(arrangement, 100 + 900 * unit);
    case 3:
        return atc_arrangement_set_tempo_map(arrangement, points, 2);
    case 4:
        return atc_arrangement_set_swing(arrangement, 0.25, 0.1 + 0.8 * unit);
    case 5:
        return atc_arrangement_set_layer_gain(arrangement, layers[which], unit, &change);
    case 6:
    case 7:
        return atc_arrangement_set_layer(arrangement, layers[which], unit < 0.7, &change);
    case 8:
        return atc_arrangement_switch_section(arrangement, sections[which], &change);
    default:
        return atc_arrangement_play(arrangement);
    }
}

static void play_at_random(uint64_t seed, int64_t frames) {
    for (int64_t frame = 0; frame < frames; frame += below(&seed, 1500)) {
        assert_ok(atc_arrangement_at(the.arrangement, frame));
        assert_ok(call_at_random(the.arrangement, &seed));
    }
    assert_ok(atc_arrangement_stop(the.arrangement));
    stage_run(frames + 1000);
}

TEST(audio_and_events_depend_on_no_block_size_or_processor) {
    enum {
        LENGTH = 72000
    };
    static const int32_t blocks[] = {4096, 1, 441, 64};
    static float audio[2 * LENGTH];
    static atc_arrangement_event events[ATC_COUNT(the.events)];
    for (uint64_t seed = 1; seed <= 2; seed++) {
        int32_t count = 0;
        for (size_t i = 0; i < ATC_COUNT(blocks); i++) {
            atc_arrangement_options options = atc_arrangement_options_defaults();
            options.cpu = i == 2 ? ATC_CPU_SCALAR : ATC_CPU_BEST;
            stage_load(BUSY);
            stage_start(&options);
            the.block = blocks[i];
            play_at_random(seed, LENGTH);
            if (i == 0) {
                memcpy(audio, the.audio, sizeof audio);
                memcpy(events, the.events, sizeof events);
                count = the.event_count;
            }
            assert_memory_equal(the.audio, audio, sizeof audio);
            assert_int_equal(the.event_count, count);
            for (int32_t e = 0; e < count; e++) {
                assert_int_equal(the.events[e].type, events[e].type);
                assert_int_equal(the.events[e].frame, events[e].frame);
            }
        }
        assert_true(audio_rms(audio, LENGTH) > 0.02);
    }
}

TEST(whatever_is_called_each_note_ends_once_and_each_change_is_settled) {
    for (uint64_t seed = 1; seed <= 25; seed++) {
        stage_probe(BUSY);
        play_at_random(seed, 150000);
        int32_t held = 0;
        for (const heard_message *on = the.messages; on < the.messages + the.message_count; on++) {
            held += (on->message.type == ATC_MESSAGE_NOTE_ON) -
                    (on->message.type == ATC_MESSAGE_NOTE_OFF);
            int32_t offs = 0;
            for (int32_t i = 0; on->message.type == ATC_MESSAGE_NOTE_ON && i < the.message_count;
                 i++) {
                const heard_message *off = &the.messages[i];
                offs += off->message.type == ATC_MESSAGE_NOTE_OFF &&
                        off->message.note_id == on->message.note_id && off->frame > on->frame;
            }
            assert_int_equal(offs, on->message.type == ATC_MESSAGE_NOTE_ON);
        }
        assert_int_equal(held, 0);
        int32_t open = 0;
        for (int32_t i = 0; i < the.event_count; i++) {
            const atc_arrangement_event_type type = the.events[i].type;
            open += (type == ATC_ARRANGEMENT_SCHEDULED) - (type == ATC_ARRANGEMENT_APPLIED) -
                    (type == ATC_ARRANGEMENT_CANCELLED);
            assert_true(i == 0 || the.events[i].frame >= the.events[i - 1].frame);
        }
        assert_int_equal(open, 0);
    }
}

TEST(render_neither_allocates_nor_frees_though_nobody_polls) {
    stage_load(BUSY);
    atc_arrangement_options options = atc_arrangement_options_defaults();
    options.event_capacity = 4;
    stage_start(&options);
    uint64_t random = 5;
    for (int32_t i = 0; i < 1000; i++) {
        assert_ok(call_at_random(the.arrangement, &random));
        const int64_t allocations = the.host.allocations;
        const int64_t live = the.host.live_allocations;
        atc_arrangement_render(the.arrangement, the.audio, 200);
        assert_int_equal(the.host.allocations, allocations);
        assert_int_equal(the.host.live_allocations, live);
    }
    assert_true(stage_state().dropped_events > 100);
}

TEST(replaced_tempo_maps_are_freed_by_a_poll) {
    stage_probe(THREE);
    assert_ok(atc_arrangement_set_tempo_map(the.arrangement, NULL, 0));
    stage_run(10);
    const int64_t live = the.host.live_allocations;
    for (int32_t i = 0; i < 5; i++) {
        assert_ok(atc_arrangement_set_tempo_map(the.arrangement, NULL, 0));
    }
    assert_true(the.host.live_allocations > live);
    stage_run(20);
    assert_int_equal(the.host.live_allocations, live);
}

TEST(a_full_queue_refuses_a_call_and_changes_nothing) {
    stage_probe(THREE);
    for (int32_t i = 1; i < ATC_ARRANGEMENT_MAX_PENDING; i++) {
        assert_ok(atc_arrangement_play(the.arrangement));
    }
    assert_int_equal(atc_arrangement_switch_section(the.arrangement, "b", NULL), ATC_QUEUE_FULL);
    assert_int_equal(atc_arrangement_set_tempo(the.arrangement, 60), ATC_QUEUE_FULL);
    assert_int_equal(atc_arrangement_set_tempo_map(the.arrangement, NULL, 0), ATC_QUEUE_FULL);
    stage_run(1);
    for (int32_t i = 1; i <= ATC_ARRANGEMENT_MAX_PENDING; i++) {
        assert_ok(
            atc_arrangement_set_layer_gain(the.arrangement, "pad", 1.0 / i, HOW(.quarters = i)));
    }
    stage_run(2);
    assert_int_equal(stage_state().pending_count, ATC_ARRANGEMENT_MAX_PENDING);
    assert_int_equal(atc_arrangement_switch_section(the.arrangement, "b", NULL), ATC_QUEUE_FULL);
    stage_run(BEAT + 1);
    assert_ok(atc_arrangement_set_layer(the.arrangement, "pad", true, NULL));
    stage_run(BAR + 1);
    expect_events(SECTION, FRAMES(0));
    assert_near(stage_state().gains[0], 0.25, 0);
}

TEST(bad_calls_are_refused_and_an_unknown_name_is_warned_of_once) {
    stage_probe(THREE);
    atc_arrangement *it = the.arrangement;
    const atc_status refused[] = {
        atc_arrangement_switch_section(it, "b", HOW(.fade_seconds = 10.01)),
        atc_arrangement_switch_section(it, "b", HOW(.fade_seconds = NAN)),
        atc_arrangement_switch_section(it, "b", HOW(.quarters = 0.0009)),
        atc_arrangement_switch_section(it, "b", HOW(.quarters = 257)),
        atc_arrangement_switch_section(it, "b", HOW(.quantum = ATC_QUANTUM_SECTION_END)),
        atc_arrangement_switch_section(it, NULL, NULL),
        atc_arrangement_switch_section(NULL, "b", NULL),
        atc_arrangement_set_layer_gain(it, "pad", 1.01, NULL),
        atc_arrangement_set_layer_gain(it, "pad", NAN, NULL),
        atc_arrangement_set_tempo(it, 0.99),
        atc_arrangement_set_tempo(it, 1001),
        atc_arrangement_set_swing(it, 0, 0.6),
        atc_arrangement_set_swing(it, 0.5, 0.96),
        atc_arrangement_at(it, -2),
        atc_arrangement_stop(NULL),
    };
    for (size_t i = 0; i < ATC_COUNT(refused); i++) {
        assert_int_equal(refused[i], ATC_INVALID_ARGUMENT);
    }
    for (int32_t i = 0; i < 3; i++) {
        assert_int_equal(atc_arrangement_switch_section(it, "pad", NULL), ATC_UNKNOWN_NAME);
        assert_int_equal(atc_arrangement_set_layer(it, "a", true, NULL), ATC_UNKNOWN_NAME);
    }
    assert_int_equal(the.host.diagnostic_count, 2);
    stage_run(BAR + 1);
    expect_events(SCHEDULED, NO_FRAMES);
}

TEST(instruments_that_cannot_serve_are_refused_by_name) {
    stage_load(THREE);
    atc_layer_instrument routes[] = {{sizeof *routes, "pad", the.probe, 0, true},
                                     {sizeof *routes, "lead", the.probe, 1, false}};
    atc_arrangement_options options = atc_arrangement_options_defaults();
    options.instruments = routes;
    options.instrument_count = 2;
    atc_arrangement *made = NULL;
    assert_int_equal(atc_arrangement_create(the.project, &options, &made), ATC_INVALID_ARGUMENT);
    assert_string_equal(expect_diagnostic(&the.host, "instrument-clash")->place, "instruments[1]");
    routes[1].layer = "bass";
    assert_int_equal(atc_arrangement_create(the.project, &options, &made), ATC_UNKNOWN_NAME);
    options.sample_rate = 44100;
    assert_int_equal(atc_arrangement_create(the.project, &options, &made), ATC_INVALID_ARGUMENT);
    (void)expect_diagnostic(&the.host, "instrument-rate");
    assert_null(made);
}

TEST(past_128_held_notes_the_oldest_of_the_lowest_priority_ends) {
    stage_probe(PROJECT(LAYER_WITH("pad", 256, NOTE(1, 0, 200, 60), ",'voicePriority':1") "," LAYER(
                            "pile", 0.0625, NOTE(1, 0, 200, 70)),
                        "'pad','pile'", ""));
    stage_run(129 * 1500);
    expect_messages(0, NOTE_OFF, NO_FRAMES);
    expect_messages(1, NOTE_OFF, FRAMES(127 * 1500, 128 * 1500));

    stage_probe(PROJECT(LAYER("low", 256, NOTE(1, 9, 1, 60)) "," LAYER_WITH(
                            "pile", 0.0625, NOTE(1, 0, 200, 70), ",'voicePriority':1"),
                        "'low','pile'", ""));
    stage_run(10 * BEAT);
    expect_messages(0, NOTE_ON, NO_FRAMES);
    assert_int_equal(stage_state().priority_drops, 1);
}

// The densest that the format allows would be a billion notes a second.
TEST(a_runaway_layer_is_thinned_and_counted_while_the_others_keep_time) {
    enum {
        NOTES = 60000,
        CONTROLS = 600
    };
    static atc_project_event events[NOTES + 1 + CONTROLS];
    static atc_note_control control = {sizeof control, .changes = ATC_NOTE_EXPRESSION};
    for (int32_t i = 0; i < (int32_t)ATC_COUNT(events); i++) {
        events[i] = atc_project_note(atc_min32(i, NOTES) + 1, 0, i < NOTES ? 0.001 : 1, 60, NULL);
        events[i].type = i <= NOTES ? ATC_PROJECT_NOTE : ATC_PROJECT_CONTROL;
        events[i].control = &control;
    }
    stage_load(PROJECT_WITH(LAYER("storm", 1, "") "," LAYER("calm", 1, ""), "'storm','calm'", "",
                            ",'tempoMap':[{'beat':0,'bpm':1000}]", ""));
    atc_project *empty = the.project;
    atc_project_def def;
    assert_ok(atc_project_get_def(empty, &def));
    def.layers = (const atc_project_layer[]){
        {sizeof *def.layers, "storm", 1.0 / 1024, events, NOTES, 0, 1},
        {sizeof *def.layers, "calm", 1, events + NOTES, 1 + CONTROLS, 1, 1}};
    assert_ok(atc_project_create(&def, &the.host.host, &the.project));
    atc_project_close(empty);
    atc_arrangement_options options = atc_arrangement_options_defaults();
    options.instruments =
        &(atc_layer_instrument){sizeof *options.instruments, "calm", the.probe, 0, true};
    options.instrument_count = 1;
    stage_start(&options);
    stage_run(2 * 2880);
    expect_messages(0, NOTE_ON, FRAMES(0, 2880));
    assert_int_equal(stage_state().skipped_notes, 2048ULL * NOTES - 12 * 128);
    int32_t in_window[12] = {0};
    for (int32_t i = 0; i < the.message_count; i++) {
        in_window[the.messages[i].frame / 480] +=
            the.messages[i].message.type == ATC_MESSAGE_NOTE_CONTROL;
    }
    assert_memory_equal(in_window, ((int32_t[]){256, 256, 88, 0}), 4 * sizeof(int32_t));
}

TEST(every_failed_allocation_is_reported_and_leaks_nothing) {
    for (int64_t failing = 1;; failing++) {
        test_host host;
        test_host_init(&host);
        host.fail_allocation = failing;
        atc_project *project = NULL;
        atc_project *captured = NULL;
        atc_arrangement *arrangement = NULL;
        atc_status status = stage_parse(BUSY, &host.host, &project);
        status = status != ATC_OK ? status : atc_arrangement_create(project, NULL, &arrangement);
        atc_project_close(project);
        status = status != ATC_OK ? status : atc_arrangement_set_tempo_map(arrangement, NULL, 0);
        status = status != ATC_OK ? status : atc_arrangement_capture(arrangement, &captured);
        atc_arrangement_destroy(arrangement);
        atc_project_close(captured);
        assert_int_equal(host.live_allocations, 0);
        assert_int_equal(status, host.allocations < failing ? ATC_OK : ATC_OUT_OF_MEMORY);
        if (status == ATC_OK) {
            assert_true(failing > 10);
            break;
        }
    }
}

static atomic_bool finished;

static void *keep_rendering(void *arrangement) {
    float out[2 * 64];
    while (!atomic_load(&finished)) {
        atc_arrangement_render(arrangement, out, 64);
    }
    return NULL;
}

TEST(one_thread_steers_while_another_renders) {
    stage_open(BUSY);
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, keep_rendering, the.arrangement), 0);
    uint64_t random = 9;
    bool sound = true;
    for (int64_t frame = 0; frame < 80000;) {
        const atc_status status = call_at_random(the.arrangement, &random);
        const atc_arrangement_state now = stage_state();
        atc_arrangement_event event;
        sound = sound && (status == ATC_OK || status == ATC_QUEUE_FULL) && now.frame >= frame &&
                atc_arrangement_get_pending(the.arrangement, 0, &event) == (now.pending_count > 0);
        (void)atc_arrangement_poll(the.arrangement, &event);
        frame = now.frame;
    }
    atomic_store(&finished, true);
    assert_int_equal(pthread_join(thread, NULL), 0);
    assert_true(sound);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(audio_and_events_depend_on_no_block_size_or_processor),
        cmocka_unit_test(whatever_is_called_each_note_ends_once_and_each_change_is_settled),
        cmocka_unit_test(render_neither_allocates_nor_frees_though_nobody_polls),
        cmocka_unit_test(replaced_tempo_maps_are_freed_by_a_poll),
        cmocka_unit_test(a_full_queue_refuses_a_call_and_changes_nothing),
        cmocka_unit_test(bad_calls_are_refused_and_an_unknown_name_is_warned_of_once),
        cmocka_unit_test(instruments_that_cannot_serve_are_refused_by_name),
        cmocka_unit_test(past_128_held_notes_the_oldest_of_the_lowest_priority_ends),
        cmocka_unit_test(a_runaway_layer_is_thinned_and_counted_while_the_others_keep_time),
        cmocka_unit_test(every_failed_allocation_is_reported_and_leaks_nothing),
        cmocka_unit_test(one_thread_steers_while_another_renders),
    };
    const int failed = cmocka_run_group_tests(tests, NULL, NULL);
    stage_close();
    return failed;
}

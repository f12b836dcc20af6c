// Stems that are read while they play: late and lost data, threads, and the ban on allocation.
#include "player/rig.h"
#include "support/heap.h"

#include "base/thread.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

static void stream_pumped(void) {
    rig.storage = RIG_WAV;
    rig.options.streaming = ATC_STREAMING_PUMPED;
    rig.block = 64;
}

// Starts "a" from memory with no entry point kept ready, so that all else is cold.
static void start_cold(void) {
    rig_find("a")->in_memory = true;
    stream_pumped();
    rig.options.entry_budget = 1;
    rig_start();
}

static void hold_between(int64_t from, int64_t until) {
    rig_until(from);
    rig.hold = true;
    rig_until(until);
    rig.hold = false;
}

static void assert_nothing_was_late(void) {
    assert_int_equal(rig_count(ATC_EVENT_MISSED), 0);
    assert_int_equal(rig_stats().missed_transitions, 0);
    assert_int_equal(rig_stats().starved_frames, 0);
}

// ---- Late data

TEST(a_late_transition_misses_whole_and_lands_one_quantum_later) {
    rig_loop("a", 4);
    rig_stem(rig_loop("b", 4), "ready", 4 * BAR)->in_memory = true;
    start_cold();
    rig_goto(3000, "b", ATC_QUANTUM_BAR);
    hold_between(3000, BAR + 100);
    rig_until(3 * BAR);
    assert_events(FLOW | PLANS, "0 section a, 3000 scheduled b@4000, 4000 missed b, "
                                "4000 scheduled b@8000, 8000 section b");
    assert_int_equal(rig_event(ATC_EVENT_SCHEDULED, 1).reason, ATC_REASON_LATE_DATA);
    assert_int_equal(rig_stats().missed_transitions, 1);
    assert_int_equal(rig_stats().transitions, 1);
    assert_int_equal(rig_stats().starved_frames, 0);
    rig_hear("a", .out = {2 * BAR, HALF_BEAT});
    rig_hear("b", 2 * BAR);
    rig_hear("b.ready", 2 * BAR);
    assert_heard();
}

TEST(a_miss_at_a_loops_end_leaves_the_loop_whole) {
    rig_loop("a", 1, .tail = 900, .pickup = 0.5);
    rig_loop("b", 1, .pickup = 1);
    start_cold();
    rig_goto(2000, "b", ATC_QUANTUM_SECTION_END);
    hold_between(2000, 5000);
    rig_until(11000);
    assert_int_equal(rig_count(ATC_EVENT_MISSED), 1);
    rig_hear("a", HALF_BEAT, .passes = 2);
    rig_hear("b", HALF_BEAT + 2 * BAR);
    assert_heard_exactly();
}

TEST(a_cold_immediate_transition_is_given_enough_lead_to_succeed) {
    static const int64_t blocks[] = {64, 512};
    rig_loop("a", 4);
    rig_loop("b", 4);
    for (size_t i = 0; i < ATC_COUNT(blocks); i++) {
        start_cold();
        rig.block = blocks[i];
        rig_goto(1024, "b", ATC_QUANTUM_IMMEDIATE);
        rig_until(2 * BAR);
        const int64_t boundary = rig_event(ATC_EVENT_SECTION, 1).frame;
        assert_events(ONLY(MISSED), "1024 missed b");
        assert_in_range(boundary, 1025, 1024 + RATE / 4);
        assert_int_equal(rig_stats().starved_frames, 0);
        rig_hear("a", .out = {boundary, HALF_BEAT});
        rig_hear("b", boundary);
        assert_heard();
    }
}

TEST(a_late_stinger_misses_whole_and_plays_one_quantum_later) {
    rig_loop("a", 4);
    rig_sting("hit", 1, .pickup = 0.5);
    start_cold();
    rig_stinger(3000, "hit", ATC_QUANTUM_BAR);
    hold_between(3000, BAR + 100);
    rig_until(4 * BAR);
    assert_events(FLOW, "0 section a, 8000 stinger hit");
    assert_int_equal(rig_count(ATC_EVENT_MISSED), 1);
    rig_hear("a");
    rig_hear("hit", 2 * BAR);
    assert_heard_exactly();
}

TEST(an_offline_player_waits_instead_of_missing) {
    rig_loop("a", 4);
    rig_loop("b", 4);
    rig.storage = RIG_WAV;
    rig.options.entry_budget = 1;
    rig_start();
    rig_goto(1000, "b", ATC_QUANTUM_IMMEDIATE);
    rig_until(2 * BAR);
    assert_nothing_was_late();
    rig_hear("a", .out = {1000, HALF_BEAT});
    rig_hear("b", 1000);
    assert_heard();
}

TEST(play_waits_for_its_first_audio_but_not_for_ever) {
    rig_loop("a", 4);
    stream_pumped();
    rig_start();
    hold_between(0, 1024);
    rig_until(BAR);
    const int64_t start = rig_event(ATC_EVENT_SECTION, 0).frame;
    assert_in_range(start, 1024, 1024 + RATE / 20);
    rig_hear("a", start);
    assert_heard_exactly();

    rig_start();
    hold_between(0, RATE);
    assert_near(rig_event(ATC_EVENT_SECTION, 0).frame, RATE * 0.5, RATE * 0.05);
    assert_heard_exactly();
}

TEST(a_starved_lane_goes_silent_and_rejoins_in_place) {
    enum {
        FED_AGAIN = 6 * BAR + 123
    };
    rig_stem(rig_loop("a", 10), "ready", 10 * BAR)->in_memory = true;
    stream_pumped();
    rig.options.read_ahead_seconds = 0.5;
    rig_start();
    hold_between(1000, FED_AGAIN);
    rig_until(11 * BAR);
    rig_hear("a.ready", .passes = 2);
    rig_hear("a", .until = RATE / 2);
    rig_hear("a", .passes = 2, .from = FED_AGAIN);
    rig_ignore(RATE / 2, 4 * BAR);
    rig_ignore(FED_AGAIN, FED_AGAIN + 300);
    assert_heard_exactly();
    assert_in_range(rig_stats().starved_frames, 2 * BAR, FED_AGAIN - RATE / 2 + 300);
    assert_int_equal(rig_count(ATC_EVENT_BEAT), 44);
}

TEST(pump_reads_no_more_pages_than_it_is_allowed) {
    rig_stem(rig_loop("a", 10), "drums", 10 * BAR);
    stream_pumped();
    rig_start();
    hold_between(0, 1);
    assert_int_equal(atc_player_pump(rig.player, 1), 1);
    assert_int_equal(atc_player_pump(rig.player, 2), 2);
    assert_true(atc_player_pump(rig.player, 0) > 0);
    assert_int_equal(atc_player_pump(rig.player, 0), 0);
}

// ---- Authored transitions

enum {
    RING = 24
};

// Sections in a ring, each with a rule to the next that fires at once.
static void ring_score(void) {
    for (int32_t i = 0; i < RING; i++) {
        char *id = rig_allocate(16, 1);
        (void)snprintf(id, 16, "s%d", i);
        atc_section_def *section = rig_loop(id, 3, .tail = 700, .pickup = i % 4 == 3 ? 0.25 : 0,
                                            .tempo = i % 2 == 0 ? 480 : 400);
        rig_stem(section, "drums", 3 * BAR);
    }
    rig_sting("hit", 1);
    rig_segment("bridge", .frames = 600);
    for (int32_t i = 0; i < RING; i++) {
        atc_rule_def *rule = rig_rule(rig.def.sections[i].id, rig.def.sections[(i + 1) % RING].id,
                                      i + 1, ATC_QUANTUM_IMMEDIATE);
        rule->entry = i % 3 == 0 ? ATC_ENTRY_SYNC : ATC_ENTRY_START;
        rule->stinger = i % 5 == 1 ? "hit" : NULL;
        rule->segment = i % 6 == 2 ? "bridge" : NULL;
    }
}

static void go_round_the_ring(void) {
    rig_load();
    rig_start();
    for (int32_t i = 0; i < RING; i++) {
        rig_set(rig.frame + 1500 + i * 3571 % 7000, "go", (float)(i + 1));
    }
    rig_until(rig.frame + BAR);
}

TEST(authored_transitions_never_miss_even_under_a_small_budget) {
    static const uint64_t budgets[] = {16U << 20U, 256U << 10U};
    ring_score();
    go_round_the_ring();
    const rig_take in_memory = rig_keep();
    assert_int_equal(rig_stats().transitions, RING);
    stream_pumped();
    for (size_t i = 0; i < ATC_COUNT(budgets); i++) {
        rig.options.entry_budget = budgets[i];
        go_round_the_ring();
        assert_same_take(in_memory, i == 0 ? "a large budget" : "a small budget");
        assert_nothing_was_late();
        assert_in_range(rig_stats().entry_bytes, 1, budgets[i]);
    }
}

TEST(while_the_budget_allows_every_start_is_ready) {
    rig_loop("a", 4);
    rig_loop("b", 4);
    rig_sting("hit", 1);
    stream_pumped();
    rig_start();
    rig_goto(1000, "b", ATC_QUANTUM_IMMEDIATE);
    rig_stinger(1500, "hit", ATC_QUANTUM_IMMEDIATE);
    rig_until(2 * BAR);
    assert_events(FLOW, "0 section a, 1000 section b, 1500 stinger hit");
    assert_nothing_was_late();
}

// ---- Streamed and in memory

TEST(a_loop_of_prime_length_is_the_same_streamed_and_in_memory) {
    static const int64_t lengths[] = {97, 1021, 2053, 9973};
    for (size_t i = 0; i < 3 * ATC_COUNT(lengths); i++) {
        rig_reset(NULL);
        rig_loop("a", .frames = lengths[i / 3], .tail = 13);
        rig.storage = i % 3 == 0 ? RIG_MEMORY : RIG_WAV;
        rig.options.streaming = i % 3 == 1 ? ATC_STREAMING_OFFLINE : ATC_STREAMING_PUMPED;
        rig.block = 441;
        rig_start();
        rig_until(30000);
        rig_hear("a", .passes = (int32_t)(30000 / lengths[i / 3] + 1));
        assert_heard_exactly();
    }
}

// Every way into a stem: pickups, tails of both kinds, tail points, sync, a segment and a stinger.
static void busy_score(void) {
    atc_section_def *a = rig_loop("a", 3, .pickup = 1, .tail = 2500);
    rig_tail(rig_stem(a, "dark", BEAT + 3 * BAR), 3100);
    rig_marker(a, "cut", 5000, true, 2700);
    rig_stem(rig_loop("b", 2, .tempo = 333), "dark", 9001)->audio.channels = 1;
    rig_segment("bridge", .frames = 1500, .tail = 300);
    rig_sting("hit", 1, .pickup = 0.5);
    rig_rule("a", "b", 1, ATC_QUANTUM_BEAT)->entry = ATC_ENTRY_SYNC;
    rig_rule("a", "b", 2, ATC_QUANTUM_EXIT_MARKER)->segment = "bridge";
    rig_rule("b", "a", 3, ATC_QUANTUM_BEAT)->stinger = "hit";
    rig_parameter("x")->seek_speed = 3;
    rig_layer("dark")->filter = ATC_FILTER_LOWPASS;
    rig_curve("dark", ATC_TARGET_CUTOFF, "x", 3000, 200);
    rig_curve("dark", ATC_TARGET_VOLUME, "x", 0, -80);
}

static void play_busily(void) {
    static const int32_t steps[][2] = {{19500, 1}, {26000, 3}, {30000, 2}, {41000, 3}};
    rig_load();
    rig_start();
    for (size_t i = 0; i < ATC_COUNT(steps); i++) {
        rig_set(steps[i][0], "go", (float)steps[i][1]);
        rig_set(steps[i][0], "x", i % 2 == 0 ? 1 : 0);
    }
    rig_until(50000);
    assert_int_equal(rig_stats().transitions, ATC_COUNT(steps));
}

TEST(streamed_stems_give_the_same_bits_as_preloaded_ones) {
    busy_score();
    for (rig_storage storage = RIG_WAV; storage <= RIG_OGG; storage++) {
        rig.storage = storage;
        rig.preload = true;
        play_busily();
        const rig_take preloaded = rig_keep();
        assert_true(rig_level(0, rig.frame) > -20);
        rig.preload = false;
        rig.options.streaming = ATC_STREAMING_OFFLINE;
        play_busily();
        assert_same_take(preloaded, "offline");
        rig.options.streaming = ATC_STREAMING_PUMPED;
        play_busily();
        assert_same_take(preloaded, "pumped");
    }
}

// ---- Stems that fail

static void two_layers_and_a_second_section(void) {
    rig_stem(rig_loop("a", 2), "drums", 2 * BAR);
    rig_stem(rig_loop("b", 6), "drums", 6 * BAR);
    stream_pumped();
}

// Plays on into "b", whose drums are expected to last `drum_frames`, and finds one warning.
static void expect_only_the_drums_of_b_to_fail(int64_t drum_frames) {
    rig_start();
    rig_goto(100, "b", ATC_QUANTUM_SECTION_END);
    rig_until(10 * BAR);
    assert_events(FLOW, "0 section a, 8000 section b");
    rig_hear("a");
    rig_hear("a.drums");
    rig_hear("b", 2 * BAR, .passes = 2);
    for (int64_t at = 2 * BAR; drum_frames > 0 && at < rig.frame; at += 6 * BAR) {
        rig_hear("b.drums", at, .until = at + drum_frames);
        rig_ignore(at + drum_frames - BAR, at + drum_frames);
    }
    assert_heard_exactly();
    assert_int_equal(rig.host.diagnostic_count, 1);
    const test_diagnostic *warning = &rig.host.diagnostics[0];
    assert_int_equal(warning->severity, ATC_SEVERITY_WARNING);
    assert_true(strstr(warning->message, "drums") != NULL ||
                strstr(warning->file, "drums") != NULL);
}

TEST(a_missing_stem_silences_only_its_lane) {
    two_layers_and_a_second_section();
    rig_find("b.drums")->path = temp_path("no drums.wav");
    expect_only_the_drums_of_b_to_fail(0);
}

TEST(a_stem_that_is_not_audio_silences_only_its_lane) {
    two_layers_and_a_second_section();
    rig_find("b.drums")->path = write_text("drums.wav", "These are the drums. Record them later.");
    expect_only_the_drums_of_b_to_fail(0);
}

TEST(a_stem_that_vanishes_after_loading_silences_only_its_lane) {
    two_layers_and_a_second_section();
    rig_load();
    assert_int_equal(remove(rig_find("b.drums")->path), 0);
    expect_only_the_drums_of_b_to_fail(0);
    assert_true(rig_stats().damaged_pages > 0);
}

TEST(a_stem_that_is_cut_short_after_loading_plays_as_far_as_it_goes) {
    two_layers_and_a_second_section();
    rig_load();
    assert_int_equal(truncate(rig_find("b.drums")->path, sizeof(float[3 * BAR][2])), 0);
    expect_only_the_drums_of_b_to_fail(3 * BAR);
}

// ---- Allocation

static _Thread_local int64_t host_calls;
static atc_host inner_host;

static void *trap_allocate(void *context, size_t bytes) {
    host_calls++;
    return inner_host.allocate(context, bytes);
}

static void trap_release(void *context, void *memory) {
    host_calls++;
    inner_host.release(context, memory);
}

static atc_status trap_open(void *context, const char *path, void **file, uint64_t *bytes) {
    host_calls++;
    return inner_host.open_file(context, path, file, bytes);
}

static atc_status trap_read(void *context, void *file, uint64_t offset, void *out, size_t bytes) {
    host_calls++;
    return inner_host.read_file(context, file, offset, out, bytes);
}

static void trap_close(void *context, void *file) {
    host_calls++;
    inner_host.close_file(context, file);
}

// From now on host_calls counts each thread's uses of memory and files.
static void set_traps(void) {
    inner_host = rig.host.host;
    rig.host.host.allocate = trap_allocate;
    rig.host.host.release = trap_release;
    rig.host.host.open_file = trap_open;
    rig.host.host.read_file = trap_read;
    rig.host.host.close_file = trap_close;
}

// One frame of a restless game, which in time makes every call there is.
static void game_frame(atc_player *player, int32_t tick) {
    const atc_timing now = rig_timing(ATC_QUANTUM_IMMEDIATE);
    assert_ok(atc_player_set_index(player, 1, (float)(tick / 40 % 2)));
    switch (tick % 400) {
    case 0:
        assert_ok(atc_player_play(player, NULL));
        assert_ok(atc_player_set_metering(player, tick % 800 == 0));
        break;
    case 30:
    case 90:
    case 150:
    case 260:
        assert_ok(atc_player_set(player, "go", tick % 400 == 30 ? 1 : tick % 400 == 150 ? 2 : 3));
        break;
    case 100:
        assert_ok(atc_player_pause(player));
        assert_ok(atc_player_set_volume(player, -3));
        break;
    case 110:
        assert_ok(atc_player_resume(player));
        assert_ok(atc_player_stinger(player, "hit", NULL));
        assert_ok(atc_player_set_layer(player, "main", -6, NULL));
        break;
    case 320:
        assert_ok(atc_player_goto(player, "cold", &now));
        assert_int_equal(atc_player_goto(player, "nowhere", NULL), ATC_UNKNOWN_NAME);
        break;
    case 380:
        assert_ok(atc_player_stop(player, NULL));
        assert_ok(atc_player_reset_resume(player, NULL));
        break;
    case 395:
        assert_ok(atc_player_stop_now(player));
        break;
    default:
        break;
    }
    float value = 0;
    atc_pending pending;
    atc_layer_state layer;
    assert_ok(atc_player_get(player, "x", NULL, &value));
    assert_ok(atc_player_get_layer(player, 1, &layer));
    assert_true(!atc_player_get_pending(player, &pending) || pending.name != NULL);
    rig_poll();
}

static void restless_score(rig_storage storage, atc_streaming streaming) {
    busy_score();
    rig_loop("cold", 2);
    rig.storage = storage;
    rig.options.streaming = streaming;
    rig.options.entry_budget = 1;
    rig.options.sample_rate = 11025;
    set_traps();
}

TEST(nothing_but_the_pump_reaches_memory_or_files_during_play) {
    for (rig_storage storage = RIG_MEMORY; storage <= RIG_OGG; storage++) {
        rig_reset(NULL);
        restless_score(storage, ATC_STREAMING_PUMPED);
        rig_create();
        assert_true(host_calls > 0);
        for (int32_t tick = 0; tick < 400; tick++) {
            float out[2 * 184];
            atc_player_pump(rig.player, 0);
            host_calls = 0;
            const int64_t calls = heap_calls();
            game_frame(rig.player, tick);
            const int32_t diagnostics = rig.host.diagnostic_count;
            atc_player_render(rig.player, out, 184);
            assert_int_equal(rig.host.diagnostic_count, diagnostics);
            assert_in_range(rig_position().frame, 0, rig_stats().frames);
            assert_int_equal(host_calls, 0);
            assert_int_equal(heap_calls(), calls);
        }
        assert_true(rig_stats().transitions >= 5);
        assert_true(rig_count(ATC_EVENT_STINGER) >= 3);
        assert_int_equal(rig_stats().missed_transitions > 0, storage != RIG_MEMORY);
    }
}

TEST(creating_a_player_survives_the_failure_of_each_allocation) {
    restless_score(RIG_OGG, ATC_STREAMING_THREAD);
    rig_find("b")->in_memory = true;
    rig_load();
    const int64_t live = rig.host.live_allocations;
    atc_status status = ATC_OUT_OF_MEMORY;
    int32_t failures = -1;
    while (status != ATC_OK) {
        failures++;
        rig.host.fail_allocation = rig.host.allocations + failures + 1;
        atc_player *player = NULL;
        status = atc_player_create(rig.music, &rig.options, &player);
        assert_true(status == ATC_OK || (status == ATC_OUT_OF_MEMORY && player == NULL));
        atc_player_destroy(player);
        assert_int_equal(rig.host.live_allocations, live);
    }
    assert_true(failures > 0);
}

// ---- Threads

typedef struct audio_thread {
    _Atomic int32_t ticks_asked, ticks_done; // it ends when asked for -1
    int64_t host_calls;
    float peak;
} audio_thread;

static void *run_audio(void *context) {
    audio_thread *audio = context;
    for (int32_t asked = 0; asked >= 0; asked = audio->ticks_asked) {
        if (audio->ticks_done >= asked) {
            atc_sleep_microseconds(20);
            continue;
        }
        float out[2 * 184];
        atc_player_render(rig.player, out, 184);
        for (size_t i = 0; i < ATC_COUNT(out); i++) {
            audio->peak =
                fabsf(out[i]) <= audio->peak || isnan(audio->peak) ? audio->peak : fabsf(out[i]);
        }
        audio->ticks_done++;
    }
    audio->host_calls = host_calls;
    return NULL;
}

TEST(the_audio_control_and_streaming_threads_run_at_once) {
    static audio_thread audio;
    restless_score(RIG_OGG, ATC_STREAMING_THREAD);
    rig_find("a")->in_memory = true; // so that something sounds however slow the disk is
    rig_create();
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, run_audio, &audio), 0);
    host_calls = 0;
    int64_t heard = 0;
    for (int32_t tick = 0; tick < 800; tick++) {
        // The audio thread may be a few blocks ahead or behind, so the two overlap.
        audio.ticks_asked = tick + 4;
        while (audio.ticks_done < tick - 4) {
            atc_sleep_microseconds(20);
        }
        game_frame(rig.player, tick);
        const int64_t frame = rig_position().frame;
        assert_true(frame >= heard);
        heard = frame;
    }
    audio.ticks_asked = -1;
    assert_int_equal(pthread_join(thread, NULL), 0);
    assert_int_equal(host_calls + audio.host_calls, 0);
    assert_true(audio.peak > 0.1F && audio.peak < 4);
    assert_int_equal(rig_stats().frames, 184 * audio.ticks_done);
}

TEST(the_streaming_thread_delivers_the_right_audio) {
    rig_loop("a", 1);
    rig.storage = RIG_WAV;
    rig.options.streaming = ATC_STREAMING_THREAD;
    rig_create();
    // However slow the thread is, every frame is either right or silent, and in time it is right.
    assert_ok(atc_player_play(rig.player, NULL));
    while (rig.frame < 2 * BAR || rig.out[2 * rig.frame - 2] == 0) {
        assert_true(rig.frame < 1000 * BAR);
        atc_sleep_microseconds(2000);
        rig_until(rig.frame + 500);
    }
    rig_hear("a", rig_event(ATC_EVENT_SECTION, 0).frame, .passes = (int32_t)(rig.frame / BAR + 1));
    for (int64_t frame = 0; frame < rig.frame; frame++) {
        assert_true(rig.out[2 * frame] == 0 || (rig_gain(frame) > 0 && rig_gain(frame) <= 1));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_late_transition_misses_whole_and_lands_one_quantum_later),
        RIG_TEST(a_miss_at_a_loops_end_leaves_the_loop_whole),
        RIG_TEST(a_cold_immediate_transition_is_given_enough_lead_to_succeed),
        RIG_TEST(a_late_stinger_misses_whole_and_plays_one_quantum_later),
        RIG_TEST(an_offline_player_waits_instead_of_missing),
        RIG_TEST(play_waits_for_its_first_audio_but_not_for_ever),
        RIG_TEST(a_starved_lane_goes_silent_and_rejoins_in_place),
        RIG_TEST(pump_reads_no_more_pages_than_it_is_allowed),
        RIG_TEST(authored_transitions_never_miss_even_under_a_small_budget),
        RIG_TEST(while_the_budget_allows_every_start_is_ready),
        RIG_TEST(a_loop_of_prime_length_is_the_same_streamed_and_in_memory),
        RIG_TEST(streamed_stems_give_the_same_bits_as_preloaded_ones),
        RIG_TEST(a_missing_stem_silences_only_its_lane),
        RIG_TEST(a_stem_that_is_not_audio_silences_only_its_lane),
        RIG_TEST(a_stem_that_vanishes_after_loading_silences_only_its_lane),
        RIG_TEST(a_stem_that_is_cut_short_after_loading_plays_as_far_as_it_goes),
        RIG_TEST(nothing_but_the_pump_reaches_memory_or_files_during_play),
        RIG_TEST(creating_a_player_survives_the_failure_of_each_allocation),
        RIG_TEST(the_audio_control_and_streaming_threads_run_at_once),
        RIG_TEST(the_streaming_thread_delivers_the_right_audio),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

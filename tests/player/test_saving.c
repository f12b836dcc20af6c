// Saved state: exact on the same music, by name on edited music, and refused on any other.
#include "player/random_music.h"

#include "base/random.h"
#include "base/thread.h"
#include "support/audio.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    STEPS = 30,
    SCORES = 10,
    MOMENTS = 20, // in each score
    STEPS_COMPARED = 4,
    BLOB_BYTES = 16384,
    HEADER_BYTES = 12
};

typedef struct blob {
    uint8_t bytes[BLOB_BYTES];
    size_t size;
} blob;

// A save, made `lead` frames before command `step` of a random script.
typedef struct moment {
    blob state;
    int64_t frame, lead;
    uint64_t dice;
} moment;

static const char *program;

static blob *save(void) {
    blob *saved = rig_allocate(1, sizeof *saved);
    assert_ok(atc_player_save(rig.player, saved->bytes, sizeof saved->bytes, &saved->size));
    return saved;
}

static void restore_in_new_player(const blob *saved) {
    rig_create();
    assert_ok(atc_player_restore(rig.player, saved->bytes, saved->size));
}

static void prepare_score(int32_t seed) {
    static const int32_t output_rates[] = {0, 12000, 0, 9001};
    random_score(seed);
    rig.options.sample_rate = output_rates[seed % 4];
    rig.storage = seed % 5 == 2 ? RIG_OGG : RIG_MEMORY;
}

// Saves at random moments, some straight after a command, without disturbing the script's dice.
static void play_and_save(moment *moments, uint64_t chance) {
    rig_start();
    for (int32_t step = 0; step < STEPS; step++) {
        const int64_t gap = random_below(1000);
        if (moments != NULL && step < MOMENTS) {
            const int64_t lead =
                step % 4 == 0 ? gap : (int64_t)(atc_random_next(&chance) % (uint64_t)(gap + 1));
            rig_until(rig.frame + gap - lead);
            moments[step] = (moment){*save(), rig.frame, lead, random_dice};
            rig_until(rig.frame + lead);
        } else {
            rig_until(rig.frame + gap);
        }
        assert_ok(random_command(rig.player));
    }
}

static void play_on(const moment *from) {
    restore_in_new_player(&from->state);
    random_dice = from->dice;
    rig_until(from->lead);
    for (int32_t step = 0; step < STEPS_COMPARED; step++) {
        assert_ok(random_command(rig.player));
        rig_until(rig.frame + random_below(1000));
    }
}

// What a whole run heard, for the process that checks the restores.
typedef struct journal {
    moment moments[MOMENTS];
    int32_t event_count;
    atc_event events[4096];
    float out[2 * STEPS * 1000];
} journal;

// Events are stamped a resampler's look-ahead early, so the run's are lined up from the end.
static bool same_events(const journal *whole, const moment *from) {
    int32_t at = 0;
    for (int32_t i = 0; i < rig.event_count; i++) {
        const atc_event *got = &rig.events[i];
        while (i == 0 && at < whole->event_count &&
               (whole->events[at].frame != from->frame + got->frame ||
                whole->events[at].type != got->type || whole->events[at].section != got->section)) {
            at++;
        }
        const atc_event *wanted = &whole->events[at];
        if (at++ >= whole->event_count || wanted->frame != from->frame + got->frame ||
            wanted->type != got->type || wanted->section != got->section ||
            wanted->bar != got->bar || wanted->beat != got->beat) {
            return false;
        }
    }
    return at == 0 || at == whole->event_count ||
           whole->events[at].frame >= from->frame + rig.frame;
}

static int check_journal(int32_t seed, const char *path) {
    journal *whole = (journal *)read_bytes(path, NULL);
    prepare_score(seed);
    int failures = 0;
    for (int32_t i = 0; i < MOMENTS; i++) {
        const moment *from = &whole->moments[i];
        play_on(from);
        // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-*): the very bits must agree
        if (memcmp(rig.out, whole->out + 2 * from->frame, (size_t)rig.frame * 2 * sizeof(float)) !=
                0 ||
            !same_events(whole, from) || rig.host.diagnostic_count != 0) {
            (void)fprintf(stderr, "score %d differs after the save at frame %d\n", seed,
                          (int)from->frame);
            failures++;
        }
    }
    free(whole);
    rig_reset(NULL);
    return failures;
}

static void check_in_new_process(int32_t seed, const journal *whole) {
    char number[16];
    (void)snprintf(number, sizeof number, "%d", (int)seed);
    const char *path = write_bytes("journal", whole, sizeof *whole);
    const pid_t child = fork();
    if (child == 0) {
        execl(program, program, number, path, (char *)NULL);
        _exit(127);
    }
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

// ATTACCA_TEST_SCORES asks for a longer search.
TEST(a_restore_in_a_new_process_goes_on_with_the_same_bits_and_events) {
    const char *asked = getenv("ATTACCA_TEST_SCORES");
    for (int32_t seed = 0; seed < (asked == NULL ? SCORES : strtol(asked, NULL, 10)); seed++) {
        prepare_score(seed);
        const uint64_t script = random_dice;
        play_and_save(NULL, 0);
        const rig_take unsaved = rig_keep();

        journal *whole = rig_allocate(1, sizeof *whole);
        random_dice = script;
        play_and_save(whole->moments, (uint64_t)seed);
        assert_same_take(unsaved, "saving changes nothing");
        assert_in_range(rig.event_count, 1, ATC_COUNT(whole->events));
        whole->event_count = rig.event_count;
        memcpy(whole->events, rig.events, (size_t)rig.event_count * sizeof *rig.events);
        memcpy(whole->out, rig.out, (size_t)rig.frame * 2 * sizeof(float));
        check_in_new_process(seed, whole);
    }
}

static void two_loops(void) {
    rig_loop("a", 4);
    rig_loop("b", 4);
    rig_parameter("x")->seek_speed = 0.1;
}

// In b at bar 2, beat 2, on the way back to a, with x seeking.
static blob *save_in_b(void) {
    two_loops();
    rig_start();
    rig_goto(1, "b", ATC_QUANTUM_BAR);
    rig_until(2 * BAR + BEAT);
    assert_ok(atc_player_set_now(rig.player, "x", 0.5F));
    assert_ok(atc_player_set(rig.player, "x", 1));
    rig_goto(rig.frame, "a", ATC_QUANTUM_SECTION_END);
    return save();
}

static blob outlive_rig(const blob *saved) {
    const blob copy = *saved;
    rig_reset(NULL);
    return copy;
}

TEST(a_state_is_small_and_tells_the_room_that_it_needs) {
    const blob *saved = save_in_b();
    assert_in_range(saved->size, HEADER_BYTES, 400);
    uint8_t tight[400];
    size_t size = 0;
    assert_int_equal(atc_player_save(rig.player, NULL, 0, &size), ATC_BUFFER_TOO_SMALL);
    assert_int_equal(size, saved->size);
    assert_int_equal(atc_player_save(rig.player, tight, size - 1, &size), ATC_BUFFER_TOO_SMALL);
    assert_ok(atc_player_save(rig.player, tight, size, &size));
    assert_memory_equal(tight, saved->bytes, size);
}

TEST(edited_music_resumes_by_section_id_and_beat) {
    const blob saved = outlive_rig(save_in_b());
    rig_loop("new", 1);
    rig_loop("b", 4, .tempo = 240);
    rig_loop("a", 2);
    rig_parameter("y");
    rig_parameter("x")->seek_speed = 0.1;
    restore_in_new_player(&saved);
    expect_diagnostic(&rig.host, "state-inexact");
    float target = 0;
    float value = 0;
    assert_ok(atc_player_get(rig.player, "x", &target, &value));
    assert_near(target, 1, 0);
    assert_near(value, 0.5, 0);

    // Beat 5 of 16, now of 2,000 frames each.
    rig_until(23 * BEAT);
    assert_events(FLOW, "0 section b, %d section a", 22 * BEAT);
    rig_hear("b", -10 * BEAT, .from = 0, .in = {0, TEN_MS});
    rig_hear("a", 22 * BEAT);
    assert_heard();
}

static void loops_with_a_rule_from(const char *from) {
    rig_loop("a", 4);
    rig_loop("b", 4);
    rig_loop("c", 4);
    rig_rule(from, "c", 1, ATC_QUANTUM_SECTION_END);
}

TEST(a_restored_transition_is_cancelled_if_its_rule_no_longer_applies) {
    loops_with_a_rule_from("a");
    rig_start();
    assert_ok(atc_player_set(rig.player, "go", 1));
    rig_until(BEAT);
    atc_pending pending;
    assert_true(atc_player_get_pending(rig.player, &pending));
    const blob saved = outlive_rig(save());

    loops_with_a_rule_from("b");
    restore_in_new_player(&saved);
    rig_until(BEAT);
    assert_int_equal(rig.host.diagnostic_count, 0);
    assert_false(atc_player_get_pending(rig.player, &pending));
    assert_int_equal(rig_event(ATC_EVENT_CANCELLED, 0).reason, ATC_REASON_CONDITION);
}

TEST(a_section_that_is_gone_gives_way_to_the_start) {
    const blob saved = outlive_rig(save_in_b());
    rig_loop("a", 4);
    rig_loop("c", 4);
    restore_in_new_player(&saved);
    assert_non_null(strstr(expect_diagnostic(&rig.host, "state-inexact")->message, "gone"));
    rig_until(BAR);
    rig_hear("a", 0);
    assert_heard_exactly();
}

TEST(other_music_is_refused_and_plays_on) {
    const blob nameless = outlive_rig(save_in_b());
    rig.def.uid = "mus_one";
    const blob named = outlive_rig(save_in_b());

    rig_loop("verse", 1);
    rig_start();
    assert_int_equal(atc_player_restore(rig.player, nameless.bytes, nameless.size),
                     ATC_WRONG_MUSIC);
    expect_diagnostic(&rig.host, "state-wrong-music");
    rig_until(BAR);
    rig_hear("verse", 0);
    assert_heard_exactly();

    rig_reset(NULL);
    rig.def.uid = "mus_two";
    two_loops();
    rig_start();
    assert_int_equal(atc_player_restore(rig.player, named.bytes, named.size), ATC_WRONG_MUSIC);
}

TEST(any_damage_or_cut_is_refused) {
    blob *saved = save_in_b();
    for (size_t i = 0; i < saved->size; i++) {
        assert_int_equal(atc_player_restore(rig.player, saved->bytes, i), ATC_INVALID_DATA);
        saved->bytes[i] ^= 4U;
        assert_int_equal(atc_player_restore(rig.player, saved->bytes, saved->size),
                         ATC_INVALID_DATA);
        saved->bytes[i] ^= 4U;
    }
    expect_diagnostic(&rig.host, "state-damaged");
}

static void seal(blob *forged) {
    uint64_t sum = forged->size;
    for (size_t i = HEADER_BYTES; i < forged->size; i++) {
        sum = atc_hash_combine(sum, forged->bytes[i]);
    }
    for (size_t i = 4; i < HEADER_BYTES; i++, sum >>= 8U) {
        forged->bytes[i] = (uint8_t)sum;
    }
}

TEST(a_newer_format_is_refused_by_name) {
    blob *saved = save_in_b();
    saved->bytes[HEADER_BYTES] += 2;
    seal(saved);
    assert_int_equal(atc_player_restore(rig.player, saved->bytes, saved->size), ATC_UNSUPPORTED);
    expect_diagnostic(&rig.host, "state-newer");
}

static void play_a_little(void) {
    blob again;
    for (int32_t step = 0; step < 3; step++) {
        float out[2 * 700];
        atc_event event;
        atc_player_render(rig.player, out, 700);
        assert_true(isfinite(audio_rms(out, 700)));
        while (atc_player_poll(rig.player, &event)) {
        }
        (void)rig_position();
        assert_ok(random_command(rig.player));
        assert_ok(atc_player_save(rig.player, again.bytes, sizeof again.bytes, &again.size));
    }
}

// Save games get edited. Whatever is accepted must play without a fault, and save again.
TEST(edited_bytes_under_a_right_checksum_are_refused_or_safe) {
    const char *asked = getenv("ATTACCA_TEST_SCORES");
    int32_t accepted = 0;
    int32_t refused = 0;
    for (int32_t seed = 0; seed < (asked == NULL ? 2 : strtol(asked, NULL, 10)); seed++) {
        random_score(seed);
        moment *moments = rig_allocate(MOMENTS, sizeof *moments);
        play_and_save(moments, 1);
        for (int32_t round = 0; round < 300; round++) {
            blob forged = moments[round % MOMENTS].state;
            for (int32_t edits = 1 + random_below(2); edits > 0; edits--) {
                uint8_t *byte =
                    &forged.bytes[HEADER_BYTES + random_below((int32_t)forged.size - HEADER_BYTES)];
                *byte = (uint8_t)(one_in(2) ? random_below(256) : *byte + 2 * random_below(3) - 2);
            }
            seal(&forged);
            const bool ok = atc_player_restore(rig.player, forged.bytes, forged.size) == ATC_OK;
            accepted += ok ? 1 : 0;
            refused += ok ? 0 : 1;
            if (ok) {
                play_a_little();
            }
        }
    }
    assert_true(accepted > 50 && refused > 50);
}

TEST(a_live_player_is_silent_until_the_restored_audio_is_read) {
    rig.storage = RIG_WAV;
    const blob *saved = save_in_b();
    rig.options.streaming = ATC_STREAMING_PUMPED;
    rig.options.entry_budget = 0;
    rig.block = 100;
    restore_in_new_player(saved);
    rig.hold = true;
    rig_until(700);
    rig.hold = false;
    rig_until(700 + BAR);
    rig_hear("b", 700 - BAR - BEAT, .from = 700);
    assert_heard_exactly();
    assert_int_equal(rig_stats().starved_frames, 0);
    assert_int_equal(rig_event(ATC_EVENT_BAR, 0).frame, 700 + 3 * BEAT);
}

TEST(restoring_over_and_over_keeps_memory_level_and_fails_cleanly) {
    const blob *saved = save_in_b();
    int64_t level = 0;
    for (int32_t round = 0; round < 40; round++) {
        rig.host.fail_allocation = rig.host.allocations + 1 + round / 2;
        const atc_status status = atc_player_restore(rig.player, saved->bytes, saved->size);
        assert_true(status == ATC_OK || (status == ATC_OUT_OF_MEMORY && round < 30));
        rig_until(rig.frame + 10);
        level = round == 30 ? rig.host.live_bytes : level;
        assert_true(round < 30 || rig.host.live_bytes == level);
    }
    assert_int_equal(rig_position().section, 1);
}

static atomic_bool rendering;

static void *render_until_told(void *player) {
    float out[2 * 64];
    while (atomic_load(&rendering)) {
        atc_player_render(player, out, 64);
        atc_sleep_microseconds(100);
    }
    return NULL;
}

TEST(saving_and_restoring_work_while_another_thread_renders_or_has_stopped) {
    rig.storage = RIG_WAV;
    rig.options.streaming = ATC_STREAMING_THREAD;
    two_loops();
    rig_start();
    pthread_t audio;
    atomic_store(&rendering, true);
    assert_int_equal(pthread_create(&audio, NULL, render_until_told, rig.player), 0);
    for (int32_t round = 1; round <= 30; round++) {
        if (round == 30) {
            atomic_store(&rendering, false);
            assert_int_equal(pthread_join(audio, NULL), 0);
        }
        assert_ok(atc_player_set_now(rig.player, "x", (float)round / 32));
        const blob *saved = save();
        assert_ok(atc_player_set_now(rig.player, "x", 0));
        assert_ok(atc_player_restore(rig.player, saved->bytes, saved->size));
        float target = 0;
        assert_ok(atc_player_get(rig.player, "x", &target, NULL));
        assert_near(target, round / 32.0, 0);
        atc_event event;
        while (atc_player_poll(rig.player, &event)) {
        }
    }
}

int main(int argc, char **argv) {
    program = argv[0];
    if (argc == 3) {
        return check_journal((int32_t)strtol(argv[1], NULL, 10), argv[2]);
    }
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_restore_in_a_new_process_goes_on_with_the_same_bits_and_events),
        RIG_TEST(a_state_is_small_and_tells_the_room_that_it_needs),
        RIG_TEST(edited_music_resumes_by_section_id_and_beat),
        RIG_TEST(a_restored_transition_is_cancelled_if_its_rule_no_longer_applies),
        RIG_TEST(a_section_that_is_gone_gives_way_to_the_start),
        RIG_TEST(other_music_is_refused_and_plays_on),
        RIG_TEST(any_damage_or_cut_is_refused),
        RIG_TEST(a_newer_format_is_refused_by_name),
        RIG_TEST(edited_bytes_under_a_right_checksum_are_refused_or_safe),
        RIG_TEST(a_live_player_is_silent_until_the_restored_audio_is_read),
        RIG_TEST(restoring_over_and_over_keeps_memory_level_and_fails_cleanly),
        RIG_TEST(saving_and_restoring_work_while_another_thread_renders_or_has_stopped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

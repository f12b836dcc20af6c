// Random scores and scripts: the output depends on them and on the seed, and on nothing else.
#include "player/random_music.h"

#include "support/audio.h"

#include <stdio.h>
#include <stdlib.h>

// No second thread runs here, so ThreadSanitizer only makes the search slow.
#ifdef __SANITIZE_THREAD__
#define SCORES 4
#else
#define SCORES 24
#endif

enum {
    STEPS = 40
};

static int64_t command_frames[STEPS];

static void play_script(uint64_t script, int64_t block, atc_cpu cpu) {
    random_dice = script;
    rig.block = block;
    rig.options.cpu = cpu;
    rig_start();
    for (int32_t step = 0; step < STEPS; step++) {
        // Now and then on the same frame as the last command, or close behind it.
        rig_until(rig.frame + random_below(one_in(4) ? 3 : 1000));
        command_frames[step] = rig.frame;
        assert_ok(random_command(rig.player));
    }
    // Left alone, the music may reach an end.
    assert_ok(atc_player_resume(rig.player));
    assert_ok(atc_player_set(rig.player, "go", 0));
    assert_ok(atc_player_goto(rig.player, random_last_section(), NULL));
    rig_until(rig.frame + 12000);
}

// After `stopped` or `finished` nothing sounds before the next command. Equal rates only, as a
// resampler rings.
static void check_silence_after_ends(int32_t seed) {
    for (int32_t i = 0; i < rig.event_count; i++) {
        const atc_event *event = &rig.events[i];
        int64_t until = rig.frame;
        for (int32_t step = STEPS - 1; step >= 0 && command_frames[step] >= event->frame; step--) {
            until = command_frames[step];
        }
        if ((event->type == ATC_EVENT_STOPPED || event->type == ATC_EVENT_FINISHED) &&
            audio_peak(rig.out + 2 * event->frame, until - event->frame) > 0) {
            fail_msg("score %d sounds after its end on frame %d", seed, (int)event->frame);
        }
    }
}

#define assert_same(take, seed, block, cpu)                                                  \
    do {                                                                                     \
        char label[96];                                                                      \
        (void)snprintf(label, sizeof label, "score %d, block %d, path %d, storage %d", seed, \
                       (int)(block), (int)(cpu), (int)rig.storage);                          \
        assert_same_take(take, label);                                                       \
    } while (0)

static void check_score(int32_t seed, uint32_t *event_types) {
    static const int32_t output_rates[] = {0, 12000, 0, 9001};
    static const int64_t blocks[] = {1, 64, 441, 4096};
    random_score(seed);
    rig.options.sample_rate = output_rates[seed % 4];
    const uint64_t script = random_dice;

    play_script(script, 0, ATC_CPU_BEST);
    const rig_take take = rig_keep();
    const double level = rig_level(0, rig.frame);
    assert_true(level > -60 && level < 12);
    if (rig.options.sample_rate == 0) {
        check_silence_after_ends(seed);
    }
    for (int32_t i = 0; i < rig.event_count; i++) {
        *event_types |= 1U << (unsigned)rig.events[i].type;
    }
    for (size_t i = 0; i < ATC_COUNT(blocks); i++) {
        play_script(script, blocks[i], ATC_CPU_BEST);
        assert_same(take, seed, blocks[i], ATC_CPU_BEST);
    }
    for (atc_cpu cpu = ATC_CPU_SCALAR; cpu <= ATC_CPU_NEON; cpu++) {
        if (atc_cpu_supported(cpu)) {
            play_script(script, 257, cpu);
            assert_same(take, seed, 257, cpu);
        }
    }
    rig.storage = RIG_WAV;
    rig.options.cpu = ATC_CPU_BEST;
    rig.options.entry_budget = one_in(2) ? 1 : 1U << 20U;
    rig_load();
    play_script(script, PICK(blocks) + 30, ATC_CPU_BEST);
    assert_same(take, seed, rig.block, ATC_CPU_BEST);

    // Live, only a command's cold destination may make a difference, and then by a miss.
    rig.options.streaming = ATC_STREAMING_PUMPED;
    rig.options.entry_budget = 16U << 20U;
    play_script(script, 128, ATC_CPU_BEST);
    if (rig_stats().starved_frames != 0) {
        fail_msg("score %d starves", seed);
    }
    if (rig_count(ATC_EVENT_MISSED) == 0) {
        assert_same(take, seed, 128, ATC_CPU_BEST);
    }
}

// ATTACCA_TEST_SCORES asks for a longer search.
TEST(every_block_size_code_path_and_storage_gives_the_same_bits_and_events) {
    const char *asked = getenv("ATTACCA_TEST_SCORES");
    const int32_t scores = asked == NULL ? SCORES : (int32_t)strtol(asked, NULL, 10);
    uint32_t event_types = 0;
    for (int32_t seed = 0; seed < scores; seed++) {
        check_score(seed, &event_types);
    }
    const uint32_t wanted = FLOW | GRID | ONLY(MARKER) | ONLY(SCHEDULED) | ONLY(CANCELLED);
    assert_int_equal(event_types & (wanted | ONLY(MISSED)), wanted);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(every_block_size_code_path_and_storage_gives_the_same_bits_and_events),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

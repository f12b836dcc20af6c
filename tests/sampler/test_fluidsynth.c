// Real music, dry, beside FluidSynth. ATTACCA_ALL_TUNES=1 plays all of every tune, on both banks.
#include "attacca/sampler.h"
#include "sampler/fluid_peer.h"
#include "support/audio.h"

#include <glob.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef ATC_SANITIZED
#define QUICK_SECONDS 3
#else
#define QUICK_SECONDS 15
#endif

// Seconds in which both are below 16 bits' last step do not count.
#define FLOOR_DB (-90.0)

// How much louder we are, in decibels.
typedef struct differences {
    double least, most, sum;
    int32_t seconds;
} differences;

static double level_of(const float *second) {
    return 20 * log10(audio_rms(second, SCORE_RATE) + 1e-12);
}

// FluidSynth ends a note when its key is struck again, and the next note-off then ends the new one.
// We give each note its length. This writes FluidSynth's reading into the score.
static void end_overlaps(midi_score *score) {
    atc_message *plain = calloc(2 * score->count + 1, sizeof *plain);
    assert_non_null(plain);
    bool held[ATC_MIDI_CHANNELS][128] = {{false}};
    size_t count = 0;
    for (size_t i = 0; i < score->count; i++) {
        atc_message message = score->messages[i];
        message.note_id = 0;
        if (message.type <= ATC_MESSAGE_NOTE_ON) {
            if (message.type == ATC_MESSAGE_NOTE_ON && held[message.channel][message.number]) {
                plain[count] = message;
                plain[count++].type = ATC_MESSAGE_NOTE_OFF;
            }
            held[message.channel][message.number] = message.type == ATC_MESSAGE_NOTE_ON;
        }
        plain[count++] = message;
    }
    free(score->messages);
    score->messages = plain;
    score->count = count;
}

static void compare_tune(const char *bank_path, atc_bank *bank, const char *path, size_t seconds,
                         differences *all) {
    static float ours[2 * SCORE_RATE];
    static float theirs[2 * SCORE_RATE];
    // On its grid, so that a note falls in the same second for both.
    midi_score score = score_open(path, FLUID_GRID);
    assert_true(score.count > 0);
    if (strcmp(bank_path, FLUID_BANK) == 0) { // its long, even notes show that difference
        end_overlaps(&score);
    }
    assert_ok(atc_bank_load_for(bank, score.messages, score.count));
    atc_sampler_options options = atc_sampler_options_defaults();
    options.dry = true;
    options.gain_db = -13; // near its own
    atc_instrument *sampler = NULL;
    assert_ok(atc_sampler_create(bank, &options, &sampler));
    fluid_peer *peer = fluid_peer_create(bank_path, options.polyphony, true);
    assert_non_null(peer);
    size_t our_next = 0;
    size_t their_next = 0;
    for (size_t i = 0; i < seconds && i * SCORE_RATE < score.frames; i++) {
        score_play(&score, &our_next, sampler, i * SCORE_RATE, ours, SCORE_RATE);
        fluid_peer_play(peer, &score, &their_next, i * SCORE_RATE, theirs, SCORE_RATE);
        if (fmax(level_of(ours), level_of(theirs)) < FLOOR_DB) {
            continue;
        }
        const double difference = level_of(ours) - level_of(theirs);
        if (all->seconds > 0 && fabs(difference - all->sum / all->seconds) > 1) {
            print_message("%s, second %zu: %+.2f dB\n", path, i, difference);
        }
        all->least = fmin(all->least, difference);
        all->most = fmax(all->most, difference);
        all->sum += difference;
        all->seconds++;
    }
    fluid_peer_destroy(peer);
    atc_instrument_destroy(sampler);
    score_close(&score);
}

static void compare_tunes(const char *bank_path, const char *pattern, size_t seconds) {
    test_host host;
    test_host_init(&host);
    atc_bank_options options = atc_bank_options_defaults();
    options.host = &host.host;
    options.on_demand = true;
    atc_bank *bank = NULL;
    assert_ok(atc_bank_open(bank_path, &options, &bank));
    glob_t tunes;
    assert_int_equal(glob(pattern, 0, NULL, &tunes), 0);
    differences all = {.least = INFINITY, .most = -INFINITY};
    for (size_t i = 0; i < tunes.gl_pathc; i++) {
        compare_tune(bank_path, bank, tunes.gl_pathv[i], seconds, &all);
    }
    print_message("%zu tunes, %d seconds: within %.2f dB after a gain of %+.2f dB\n",
                  tunes.gl_pathc, all.seconds, (all.most - all.least) / 2,
                  -(all.most + all.least) / 2);
    globfree(&tunes);
    atc_bank_close(bank);
    assert_true(all.seconds >= QUICK_SECONDS);
    assert_true(all.most - all.least <= 2);
}

TEST(each_second_is_within_a_decibel_after_one_gain) {
    if (getenv("ATTACCA_ALL_TUNES") != NULL) {
        compare_tunes(TIM_BANK, OPENMSX_FOLDER "*.mid", SIZE_MAX);
        compare_tunes(FLUID_BANK, OPENMSX_FOLDER "*.mid", SIZE_MAX);
    } else {
        compare_tunes(TIM_BANK, OPENMSX_FOLDER "[5hkt][4ae]*.mid", QUICK_SECONDS * 2);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_second_is_within_a_decibel_after_one_gain),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

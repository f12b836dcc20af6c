// The synthesizer that songs use, against one that oversamples every note four times.
#include "base/cpu.h"
#include "base/maths.h"
#include "synth/fm_presets.h"
#include "synth/fm_thrift.h"
#include "synth/synth_rig.h"

#include <complex.h>

enum {
    WINDOW = 2048,
    BINS = 20000 * WINDOW / SYNTH_RATE,
};

static synth_take thrifty_record(const atc_fm_options *options, int32_t block, double seconds,
                                 const atc_message *messages, size_t count) {
    atc_instrument *synth = NULL;
    assert_ok(atc_fm_create_thrifty(options, &synth));
    return synth_record(synth, block, seconds, messages, count);
}

// A Stockham transform of the windowed left side.
static void find_spectrum(const float *audio, double *magnitudes) {
    static double complex rows[2][WINDOW];
    double complex *from = rows[0];
    double complex *to = rows[1];
    for (int32_t i = 0; i < WINDOW; i++) {
        from[i] = audio[2 * i] * pow(sin(ATC_PI * i / WINDOW), 6);
    }
    for (int32_t half = WINDOW / 2, stride = 1; half > 0; half /= 2, stride *= 2) {
        for (int32_t p = 0; p < half; p++) {
            const double complex turn = cexp(-I * ATC_PI * p / half);
            for (int32_t q = 0; q < stride; q++) {
                const double complex a = from[q + stride * p];
                const double complex b = from[q + stride * (p + half)];
                to[q + stride * 2 * p] = a + b;
                to[q + stride * (2 * p + 1)] = (a - b) * turn;
            }
        }
        double complex *done = to;
        to = from;
        from = done;
    }
    for (int32_t i = 0; i < BINS; i++) {
        magnitudes[i] = cabs(from[i]);
    }
}

// In decibels, against the whole sound.
typedef struct likeness {
    double level;
    double change; // in the spectrum's magnitudes
    double folded; // what is found where the other has next to nothing
} likeness;

static likeness compare(const atc_fm_options *options, const atc_message *messages, size_t count) {
    const synth_take full = fm_record(options, 0.13, messages, count);
    const synth_take thrifty = thrifty_record(options, 480, 0.13, messages, count);
    double whole = 1e-30;
    likeness sums = {1e-30, 1e-60, 1e-60};
    for (int64_t frame = 0; frame + WINDOW <= full.frames; frame += WINDOW / 2) {
        double expected[BINS];
        double actual[BINS];
        find_spectrum(full.audio + 2 * frame, expected);
        find_spectrum(thrifty.audio + 2 * frame, actual);
        // From above the offset that feedback's delay makes.
        for (int32_t i = 4; i < BINS; i++) {
            whole += pow(expected[i], 2);
            sums.level += pow(actual[i], 2);
            sums.change += pow(actual[i] - expected[i], 2);
            sums.folded += pow(fmax(0, actual[i] - 10 * expected[i]), 2);
        }
    }
    return (likeness){synth_db(sums.level / whole) / 2, synth_db(sums.change / whole) / 2,
                      synth_db(sums.folded / whole) / 2};
}

TEST(every_preset_keeps_its_sound_on_every_key) {
    atc_fm_options options = atc_fm_options_defaults();
    for (int32_t i = 0; (options.preset = atc_fm_preset_name(i)) != NULL; i++) {
        // Noise comes out as other noise.
        const bool noisy = i > atc_fm_preset_find("organ") || i == atc_fm_preset_find("flute");
        for (int32_t key = 36; key <= (i == ATC_PRESET_KIT ? 82 : 108); key += 9) {
            const likeness found = compare(&options, SCORE(ON(0, key)));
            assert_near(found.level, 0, 0.5);
            assert_true(found.change < -18 && found.folded < (noisy ? -40 : -80));
        }
    }
}

// Only a note at the same rate gives the same waveform, since the filters delay it.
static bool is_fully_oversampled(const atc_fm_options *options, const atc_message *messages,
                                 size_t count) {
    const synth_take full = fm_record(options, 0.05, messages, count);
    const synth_take thrifty = thrifty_record(options, 480, 0.05, messages, count);
    return audio_snr(thrifty.audio, full.audio, full.frames) > 40;
}

TEST(corners_wild_feedback_and_wide_spectra_keep_the_full_rate) {
    atc_fm_voice voice = atc_fm_voice_defaults();
    voice.algorithm = 7;
    voice.operators[0].level = 1;
    const atc_fm_options options = fm_options_for(&voice);
    assert_false(is_fully_oversampled(&options, SCORE(ON(0, 70))));
    voice.operators[0].wave = ATC_FM_SAW;
    assert_true(is_fully_oversampled(&options, SCORE(ON(0, 70))));
    voice.operators[0].wave = ATC_FM_SINE;
    voice.feedback = 6;
    assert_true(is_fully_oversampled(&options, SCORE(ON(0, 45))));
    voice.feedback = 0;
    voice.algorithm = 5;
    voice.index = 16;
    voice.operators[0].ratio = 4;
    assert_true(is_fully_oversampled(&options, SCORE(ON(0, 70))));
}

TEST(a_note_bent_to_the_end_of_a_wide_range_does_not_fold) {
    atc_fm_options options = atc_fm_options_defaults();
    options.preset = "bell";
    const likeness found = compare(&options, SCORE(CC(0, 101, 0), CC(0, 100, 0), CC(0, 6, 36),
                                                   ON(0, 66), SEND(0.001, BEND, 0, 0, 8191)));
    assert_true(found.change < -40 && found.folded < -80);
}

TEST(notes_at_all_rates_give_the_same_bits_on_every_path_and_at_every_block_size) {
    atc_message score[200];
    for (int32_t i = 0; i < 100; i++) {
        // A pause lets the filters come to rest.
        const double at = i * 0.00137 + (i >= 50 ? 0.2 : 0);
        score[2 * i] =
            i == 49 ? SEND(at, RESET, 0, 0, 0) : SEND(at, PROGRAM, i % 10, i * 37 % 128, 0);
        score[2 * i + 1] = SEND(at, NOTE_ON, i % 10, 36 + i * 11 % 60, i == 49 ? 0 : 90);
    }
    atc_fm_options options = atc_fm_options_defaults();
    options.cpu = ATC_CPU_SCALAR;
    const synth_take first = thrifty_record(&options, 480, 0.4, score, ATC_COUNT(score));
    assert_true(audio_rms(first.audio, first.frames) > 0.02);
    static float expected[2 * SYNTH_RATE];
    const size_t bytes = (size_t)first.frames * sizeof(float[2]);
    memcpy(expected, first.audio, bytes);
    for (; options.cpu <= ATC_CPU_AVX2; options.cpu++) {
        for (int32_t block = 0; block < 2 && atc_cpu_supported(options.cpu); block++) {
            assert_memory_equal(thrifty_record(&options, block, 0.4, score, ATC_COUNT(score)).audio,
                                expected, bytes);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_preset_keeps_its_sound_on_every_key),
        cmocka_unit_test(corners_wild_feedback_and_wide_spectra_keep_the_full_rate),
        cmocka_unit_test(a_note_bent_to_the_end_of_a_wide_range_does_not_fold),
        cmocka_unit_test(
            notes_at_all_rates_give_the_same_bits_on_every_path_and_at_every_block_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

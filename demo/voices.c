#include "voices.h"

#include "base/maths.h"
#include "base/random.h"
#include "base/util.h"

#include <math.h>

enum {
    TABLE_SIZE = 2048,
    PARTIALS = 12,
    LONGEST_NOTE = 8 * DEMO_RATE,
    HIGHEST_HERTZ = 16000,
};

static float sound[LONGEST_NOTE];

static int64_t frames_of(double seconds) {
    return atc_min64((int64_t)(seconds * DEMO_RATE), LONGEST_NOTE);
}

// What a frame multiplies a level by, for it to fall 60 dB in `seconds`.
static double decay_in(double seconds) {
    return atc_exp(-6.91 / (seconds * DEMO_RATE));
}

static double ease(double x) {
    x = atc_clamp(x, 0, 1);
    return x * x * (3 - 2 * x);
}

static double sine(double turns) {
    static float table[TABLE_SIZE + 1];
    if (table[1] == 0) {
        for (int i = 0; i <= TABLE_SIZE; i++) {
            table[i] = (float)atc_sinpi(2.0 * i / TABLE_SIZE);
        }
    }
    const double place = (turns - (double)(int64_t)turns) * TABLE_SIZE;
    const int index = (int)place;
    return table[index] + (place - index) * (table[index + 1] - table[index]);
}

static void add(float *out, int64_t frames, double level, double pan) {
    const float left = (float)(level * atc_cospi((pan + 1) / 4));
    const float right = (float)(level * atc_sinpi((pan + 1) / 4));
    for (int64_t i = 0; i < frames; i++) {
        out[2 * i] += left * sound[i];
        out[2 * i + 1] += right * sound[i];
    }
}

// Bowed or blown: a fixed spectrum under an envelope.
typedef struct held_timbre {
    double corner_hertz; // harmonics fall away above this
    double evens;        // the level of the even ones
    double attack, release, vibrato;
} held_timbre;

static int64_t hold(const demo_note *note, const held_timbre *timbre, double hertz) {
    float wave[TABLE_SIZE + 1] = {0};
    for (int k = 1; k * hertz < fmin(6 * timbre->corner_hertz, HIGHEST_HERTZ); k++) {
        const double over = k * hertz / timbre->corner_hertz;
        const double level = (k % 2 == 0 ? timbre->evens : 1) / (k * (1 + over * over));
        for (int i = 0; i <= TABLE_SIZE; i++) {
            wave[i] += (float)(level * sine((double)k * i / TABLE_SIZE));
        }
    }
    uint64_t random = note->seed + (uint64_t)(hertz * 1000);
    const double wobble_hertz = 4.8 + atc_random_unit(&random);
    double phase = atc_random_unit(&random) * TABLE_SIZE;
    const int64_t frames = frames_of(note->seconds + timbre->release);
    for (int64_t i = 0; i < frames; i++) {
        const double time = (double)i / DEMO_RATE;
        const int index = (int)phase;
        sound[i] = (float)((wave[index] + (phase - index) * (wave[index + 1] - wave[index])) *
                           ease(time / timbre->attack) *
                           ease(1 - (time - note->seconds) / timbre->release));
        const double bend = 1 + timbre->vibrato * ease(time * 2.5) * sine(time * wobble_hertz);
        phase += hertz * bend * TABLE_SIZE / DEMO_RATE;
        phase -= phase >= TABLE_SIZE ? TABLE_SIZE : 0;
    }
    return frames;
}

// Plucked or struck: partials that die away, the high ones first.
static int64_t strike(const demo_note *note, const double *ratios, const double *levels,
                      double ring) {
    const int64_t frames = frames_of(ring);
    memset(sound, 0, (size_t)frames * sizeof *sound);
    for (int k = 0; k < PARTIALS && ratios[k] > 0 && ratios[k] * note->hertz < HIGHEST_HERTZ; k++) {
        const double seconds = ring / (0.6 + 0.4 * ratios[k]);
        const double decay = decay_in(seconds);
        const double turn = 2 * ratios[k] * note->hertz / DEMO_RATE;
        const double feedback = 2 * decay * atc_cospi(turn);
        double before = 0;
        double now = levels[k] * atc_sinpi(turn);
        for (int64_t i = 1; i < atc_min64(frames, frames_of(1.5 * seconds)); i++) {
            sound[i] += (float)now;
            const double next = feedback * now - decay * decay * before;
            before = now;
            now = next;
        }
    }
    for (int64_t i = 0; i < frames; i++) {
        sound[i] *= (float)(ease((double)i / 96) * ease((double)(frames - i) / 4800));
    }
    return frames;
}

// A skin whose pitch drops, and a band of noise.
typedef struct drum_timbre {
    double tone, tone_seconds;
    double noise, noise_seconds;
    double low_hertz, high_hertz; // of the noise
} drum_timbre;

static int64_t beat(const demo_note *note, const drum_timbre *timbre) {
    const int64_t frames = frames_of(1.2 * fmax(timbre->tone_seconds, timbre->noise_seconds));
    const double tone_decay = decay_in(timbre->tone_seconds);
    const double noise_decay = decay_in(timbre->noise_seconds);
    const double bend_decay = decay_in(0.12);
    const double open = 1 - atc_exp(-2 * ATC_PI * timbre->high_hertz / DEMO_RATE);
    const double shut = 1 - atc_exp(-2 * ATC_PI * timbre->low_hertz / DEMO_RATE);
    uint64_t random = note->seed;
    double tone = timbre->tone;
    double noise = timbre->noise;
    double bend = 1.2;
    double phase = 0;
    double smooth = 0;
    double rumble = 0;
    for (int64_t i = 0; i < frames; i++) {
        smooth += open * (2 * atc_random_unit(&random) - 1 - smooth);
        rumble += shut * (smooth - rumble);
        sound[i] = (float)((tone * sine(phase) + noise * (smooth - rumble)) * ease((double)i / 24));
        phase += note->hertz * (1 + bend) / DEMO_RATE;
        tone *= tone_decay;
        noise *= noise_decay;
        bend *= bend_decay;
    }
    return frames;
}

void demo_play(const demo_note *note, float *out, int64_t frames) {
    static const held_timbre held[] = {
        [DEMO_STRINGS] = {1300, 1, 0.3, 0.55, 0.002},
        [DEMO_BASS] = {380, 0.8, 0.012, 0.07, 0},
        [DEMO_FLUTE] = {900, 0.45, 0.05, 0.13, 0.005},
        [DEMO_HORN] = {1900, 1, 0.03, 0.1, 0.003},
    };
    static const drum_timbre drums[] = {
        {1, 0.45, 0.6, 0.05, 200, 2500},
        {0.45, 0.14, 1.6, 0.28, 900, 7000},
        {0, 0.01, 3, 0.09, 7000, 12000},
        {0, 0.01, 2, 2.2, 4500, 9000},
    };
    static const double harmonics[PARTIALS] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
    static const double harp[PARTIALS] = {1,    0.6,  0.4,  0.22, 0.1,  0.14,
                                          0.12, 0.08, 0.05, 0.02, 0.04, 0.03};
    static const double bell_ratios[PARTIALS] = {1, 2, 3.01, 4.16, 5.43};
    static const double bell[PARTIALS] = {1, 0.35, 0.2, 0.15, 0.08};

    int64_t length = 0;
    if (note->voice == DEMO_STRINGS) {
        // Two players, a little apart in pitch and in place.
        length = hold(note, &held[DEMO_STRINGS], note->hertz * 0.997);
        add(out, atc_min64(length, frames), note->level, -0.7);
        length = hold(note, &held[DEMO_STRINGS], note->hertz * 1.003);
        add(out, atc_min64(length, frames), note->level, 0.7);
        return;
    }
    if (note->voice == DEMO_HARP) {
        length = strike(note, harmonics, harp, 1.6);
    } else if (note->voice == DEMO_BELL) {
        length = strike(note, bell_ratios, bell, 3);
    } else if (note->voice >= DEMO_DRUM) {
        length = beat(note, &drums[note->voice - DEMO_DRUM]);
    } else {
        length = hold(note, &held[note->voice], note->hertz);
    }
    add(out, atc_min64(length, frames), note->level, note->pan);
}

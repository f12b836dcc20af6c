// What each built-in effect costs: on noise, on the silence after it, and while a knob turns.
#include "measure.h"

#include "base/cpu.h"
#include "base/host.h"
#include "base/random.h"
#include "effects/builtin.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    RATE = 48000,
    BLOCK = 256,
    BLOCKS = 40,
    ROUNDS = 25
};

// The least over the rounds, in nanoseconds a frame.
static double cost(atc_effect *effect, const atc_effect_type *type, float level, bool turning) {
    float noise[2][BLOCK];
    uint64_t seed = 1;
    for (int32_t i = 0; i < 2 * BLOCK; i++) {
        noise[i % 2][i / 2] = level * (float)(2 * atc_random_unit(&seed) - 1);
    }
    const atc_effect_context context = {.tempo = 120};
    const atc_effect_parameter *knob = &type->parameters[1];
    double least = INFINITY;
    for (int32_t round = 0; round < ROUNDS; round++) {
        const double start = thread_microseconds();
        for (int32_t block = 0; block < BLOCKS; block++) {
            float audio[2][BLOCK];
            memcpy(audio, noise, sizeof audio);
            if (turning) {
                atc_effect_set(effect, 1, block % 2 == 0 ? knob->minimum : knob->maximum);
            }
            atc_effect_process(effect, &context, audio[0], audio[1], BLOCK);
        }
        least = fmin(least, thread_microseconds() - start);
    }
    return least * 1000 / (BLOCK * BLOCKS);
}

// At its defaults the EQ is flat, and does nothing.
static void engage_eq(atc_effect *effect, const atc_effect_type *type) {
    static const char *const ids[] = {"lowCutOn", "lowShelfGain", "peak1Gain", "peak2Gain",
                                      "highShelfGain"};
    for (size_t i = 0; i < sizeof ids / sizeof *ids; i++) {
        atc_effect_set(effect, (uint32_t)atc_effect_parameter_find(type, ids[i]), 3);
    }
}

int main(void) {
    atc_host host;
    atc_effect_setup setup = {.host = &host, .sample_rate = RATE, .max_frames = BLOCK};
    require(atc_host_resolve(NULL, &host) == ATC_OK, "resolving the host");
    require(atc_cpu_resolve(ATC_CPU_BEST, &setup.cpu) == ATC_OK, "choosing the vector code");
    printf("%-12s %8s %8s %8s   (ns a stereo frame at 48 kHz; 208 is 1%% of a core)\n", "effect",
           "noise", "silence", "turning");
    for (int32_t i = 0; i < ATC_EFFECT_TYPE_COUNT; i++) {
        const atc_effect_type *type = &atc_effect_types[i];
        atc_effect *effect = NULL;
        require(atc_builtin_effect_create(type, &setup, &effect) == ATC_OK, type->id);
        if (strcmp(type->id, "eq") == 0) {
            engage_eq(effect, type);
        }
        const double noise = cost(effect, type, 1, false);
        const double silence = cost(effect, type, 0, false);
        printf("%-12s %8.1f %8.1f %8.1f\n", type->id, noise, silence, cost(effect, type, 1, true));
        atc_effect_destroy(effect);
    }
    return 0;
}

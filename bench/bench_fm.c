// The FM synthesizer's share of one core at 48 kHz in blocks of 10 ms, on each code path.
#include "attacca/synth.h"
#include "base/cpu.h"
#include "base/util.h"
#include "measure.h"

#include <math.h>
#include <stdio.h>

enum {
    BLOCK = 480,
    BLOCKS = 10, // in one timing
    TIMINGS = 40
};

typedef struct workload {
    const char *name;
    int32_t notes;
    atc_fm_quality quality;
    bool every_wave;
} workload;

// Feedback and vibrato make it as costly as a voice of sines can be.
static atc_instrument *start(const workload *work, atc_cpu cpu) {
    atc_fm_voice voices[8];
    for (int32_t i = 0; i < (int32_t)ATC_COUNT(voices); i++) {
        voices[i] = atc_fm_voice_defaults();
        require(atc_fm_preset_voice("brass", &voices[i]) == ATC_OK, "the preset");
        voices[i].algorithm = i;
        voices[i].lfo.delay = 0;
        for (int32_t op = 0; op < ATC_FM_OPERATORS; op++) {
            voices[i].operators[op].envelope.decay = 10;
            voices[i].operators[op].wave = (atc_fm_wave)(work->every_wave ? (i + op) % 9 : 0);
        }
    }
    atc_fm_options options = atc_fm_options_defaults();
    options.cpu = cpu;
    options.quality = work->quality;
    options.saturation = ATC_FM_TANH;
    options.voices = voices;
    options.voice_count = ATC_COUNT(voices);
    atc_instrument *synth = NULL;
    require(atc_fm_create(&options, &synth) == ATC_OK, "the synthesizer");
    for (int32_t i = 0; i < work->notes; i++) {
        const atc_message messages[] = {atc_message_make(ATC_MESSAGE_PROGRAM, 0, i % 8, 0),
                                        atc_message_make(ATC_MESSAGE_NOTE_ON, 0, 40 + i, 40)};
        atc_instrument_render(synth, messages, ATC_COUNT(messages), NULL, 0);
    }
    return synth;
}

// The least of many timings, in percent.
static double share_of_a_core(const workload *work, atc_cpu cpu) {
    atc_instrument *synth = start(work, cpu);
    float out[2 * BLOCK];
    double least = INFINITY;
    for (int32_t timing = 0; timing < TIMINGS; timing++) {
        const double before = thread_microseconds();
        for (int32_t block = 0; block < BLOCKS; block++) {
            atc_instrument_render(synth, NULL, 0, out, BLOCK);
        }
        least = fmin(least, thread_microseconds() - before);
    }
    atc_instrument_stats stats;
    atc_instrument_get_stats(synth, &stats);
    require(stats.voices == work->notes && out[0] != 0, "every note sounding");
    atc_instrument_destroy(synth);
    return 100 * least / (BLOCKS * 10000);
}

int main(void) {
    static const workload workloads[] = {{"32 notes, standard", 32, ATC_FM_STANDARD, false},
                                         {"32 notes, eco", 32, ATC_FM_ECO, false},
                                         {"32 notes, high", 32, ATC_FM_HIGH, false},
                                         {"32 notes, all waves", 32, ATC_FM_STANDARD, true},
                                         {"8 notes, standard", 8, ATC_FM_STANDARD, false},
                                         {"1 note, standard", 1, ATC_FM_STANDARD, false}};
    printf("FM synthesizer, percent of one core (goals for the first row: under 3, and 3 times as "
           "fast as scalar)\n");
    for (size_t i = 0; i < ATC_COUNT(workloads); i++) {
        const double scalar = share_of_a_core(&workloads[i], ATC_CPU_SCALAR);
        printf("  %-20s scalar %5.2f", workloads[i].name, scalar);
        for (atc_cpu cpu = ATC_CPU_SSE2; cpu <= ATC_CPU_NEON; cpu++) {
            if (atc_cpu_supported(cpu)) {
                const double share = share_of_a_core(&workloads[i], cpu);
                printf("   %s %5.2f (%.1fx)", atc_cpu_name(cpu), share, scalar / share);
            }
        }
        printf("\n");
    }
    return 0;
}

// The FM synthesizer's share of one core at 48 kHz in blocks of 10 ms, on each code path.
#include "attacca/arrangement.h"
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

// Sixteen layers that each strike two sixteenth notes, so that voices are stolen all the time.
static double share_of_an_arrangement(void) {
    const atc_project_event notes[] = {atc_project_note(1, 0, 0.5, 60, NULL),
                                       atc_project_note(2, 0, 0.5, 67, NULL)};
    char names[ATC_PROJECT_MAX_LAYERS][2] = {{0}};
    const char *members[ATC_PROJECT_MAX_LAYERS];
    atc_project_layer layers[ATC_PROJECT_MAX_LAYERS];
    for (int32_t i = 0; i < ATC_PROJECT_MAX_LAYERS; i++) {
        names[i][0] = (char)('a' + i);
        members[i] = names[i];
        layers[i] =
            (atc_project_layer){sizeof *layers, names[i], 0.25 + i / 512.0, notes, 2, 0, 0.1};
    }
    atc_project_def def = atc_project_def_defaults();
    def.layers = layers;
    def.layer_count = ATC_PROJECT_MAX_LAYERS;
    def.sections = &(atc_project_section){sizeof *def.sections, "all", members, def.layer_count};
    def.voices = &(atc_project_voice){sizeof *def.voices, "brass", NULL};
    def.section_count = def.voice_count = 1;
    def.initial_section = "all";
    def.sample_rate = 48000;
    def.polyphony = 32;
    atc_project *project = NULL;
    atc_arrangement *arrangement = NULL;
    require(atc_project_create(&def, NULL, &project) == ATC_OK &&
                atc_arrangement_create(project, NULL, &arrangement) == ATC_OK &&
                atc_arrangement_play(arrangement) == ATC_OK,
            "the arrangement");
    float out[2 * BLOCK];
    double least = INFINITY;
    for (int32_t timing = 0; timing < 10; timing++) {
        const double before = thread_microseconds();
        for (int32_t block = 0; block < 100; block++) {
            atc_arrangement_render(arrangement, out, BLOCK);
        }
        least = timing == 0 ? least : fmin(least, thread_microseconds() - before);
    }
    atc_arrangement_state state;
    require(atc_arrangement_get_state(arrangement, &state) == ATC_OK && state.voices == 32,
            "every voice sounding");
    atc_arrangement_destroy(arrangement);
    atc_project_close(project);
    return least / 10000;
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
    printf("  an arrangement of 16 layers, 240 notes a second on 32 voices: %.2f\n",
           share_of_an_arrangement());
    return 0;
}

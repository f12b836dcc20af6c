#include "effects/rig.h"

#include "base/cpu.h"
#include "base/host.h"

#include <stdio.h>
#include <string.h>

enum {
    LONGEST_BLOCK = 4096
};

atc_effect_setup rig_setup(const atc_host *host, int32_t rate) {
    atc_effect_setup setup = {.host = host, .sample_rate = rate, .max_frames = 1000};
    assert_ok(atc_cpu_resolve(ATC_CPU_BEST, &setup.cpu));
    return setup;
}

rig rig_open(const char *description, int32_t rate) {
    static atc_host host;
    assert_ok(atc_host_resolve(NULL, &host));
    char id[32];
    const int length = (int)strcspn(description, " ");
    (void)snprintf(id, sizeof id, "%.*s", length, description);
    rig bench = {.type = atc_effect_type_find(id), .rate = rate, .block = 256, .tempo = 120};
    const atc_effect_setup setup = rig_setup(&host, rate);
    assert_ok(atc_builtin_effect_create(bench.type, &setup, &bench.effect));
    rig_use(&bench, description + length);
    return bench;
}

void rig_use(const rig *bench, const char *parameters) {
    char id[32];
    int used = 0;
    while (sscanf(parameters, " %31[^= ]=%n", id, &used) == 1) {
        const int32_t index = atc_effect_parameter_find(bench->type, id);
        assert_true(index >= 0);
        char *end = NULL;
        atc_effect_set(bench->effect, (uint32_t)index, strtod(parameters + used, &end));
        parameters = end;
    }
}

void rig_run(rig *bench, float *audio, int32_t frames) {
    static float sides[2][LONGEST_BLOCK];
    for (int32_t done = 0; done < frames; done += bench->block) {
        const int32_t run = atc_min32(bench->block, frames - done);
        const double beats = (double)bench->frame / bench->rate * bench->tempo / 60;
        atc_effect_context context = {.tempo = bench->tempo,
                                      .position = bench->start + (bench->stopped ? 0 : beats),
                                      .playing = !bench->stopped};
        if (bench->side_chain != NULL) {
            context.side_chain[0] = context.side_chain[1] = bench->side_chain + bench->frame;
        }
        for (int32_t i = 0; i < 2 * run; i++) {
            sides[i % 2][i / 2] = audio[2 * done + i];
        }
        atc_effect_process(bench->effect, &context, sides[0], sides[1], run);
        for (int32_t i = 0; i < 2 * run; i++) {
            audio[2 * done + i] = sides[i % 2][i / 2];
        }
        bench->frame += run;
    }
}

void rig_close(const rig *bench) {
    atc_effect_destroy(bench->effect);
}

float *run_effect(const char *description, float *audio, int32_t frames) {
    rig bench = rig_open(description, RATE);
    rig_run(&bench, audio, frames);
    rig_close(&bench);
    return audio;
}

float *make_silence(int32_t frames) {
    float *audio = calloc(2 * (size_t)frames, sizeof *audio);
    if (audio == NULL) {
        abort();
    }
    return audio;
}

float *make_level(int32_t frames, float level) {
    float *audio = make_silence(frames);
    for (int32_t i = 0; i < 2 * frames; i++) {
        audio[i] = level;
    }
    return audio;
}

float *impulse_response(const char *description, int32_t frames) {
    float *audio = make_silence(frames);
    audio[0] = audio[1] = 1;
    return run_effect(description, audio, frames);
}

double decibels(double gain) {
    return 20 * log10(fabs(gain) + 1e-30);
}

double magnitude_at(const float *side, int32_t frames, double cycles_per_frame) {
    const double twice_cosine = 2 * cos(2 * ATC_PI * cycles_per_frame);
    double last = 0;
    double before = 0;
    for (int32_t i = 0; i < frames; i++) {
        const double next = side[2 * i] - before + twice_cosine * last;
        before = last;
        last = next;
    }
    return hypot(last - before * twice_cosine / 2, before * sin(2 * ATC_PI * cycles_per_frame));
}

double response_at(const char *description, int32_t rate, double hertz) {
    const float size = 0.001F; // too small to saturate
    const int32_t frames = rate / 2;
    float *audio = make_silence(frames);
    audio[0] = audio[1] = size;
    rig bench = rig_open(description, rate);
    rig_run(&bench, audio, frames);
    rig_close(&bench);
    const double gain = magnitude_at(audio, frames, hertz / rate) / size;
    free(audio);
    return decibels(gain);
}

int32_t loudest_frame(const float *side, int32_t frames) {
    int32_t loudest = 0;
    for (int32_t i = 1; i < frames; i++) {
        loudest = fabsf(side[2 * i]) > fabsf(side[2 * loudest]) ? i : loudest;
    }
    return loudest;
}

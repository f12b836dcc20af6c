// What the process boundary adds to an offline render through ZamVerb. The peer is the same plugin,
// called in this process by the same hosting code in the same blocks. The two take turns, and the
// figure is the median of the rounds' ratios: on a shared host one lucky round spoils a least time.
#include "measure.h"

#include "base/host.h"
#include "base/random.h"
#include "base/thread.h"
#include "plughost/pump.h"
#include "plugin/internal.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    RATE = 48000,
    ENGINE_BLOCK = 256,
    PLUGIN_BLOCK = 1024,
    FRAMES = 470 * PLUGIN_BLOCK, // 10 seconds
    ROUNDS = 25,
};

static const atc_effect_context start = {
    .tempo = 120, .numerator = 4, .denominator = 4, .playing = true};

static float noise[2][FRAMES], inside[2][FRAMES], outside[2][FRAMES];

// In milliseconds.
typedef struct cost {
    double elapsed, processor;
} cost;

static cost clocks(const atc_plugin *plugin) {
    clockid_t clock = 0;
    struct timespec spent = {0};
    if (plugin != NULL) {
        require(clock_getcpuclockid(plugin->child.pid, &clock) == 0 &&
                    clock_gettime(clock, &spent) == 0,
                "reading the other process's clock");
    }
    return (cost){(double)atc_clock_nanoseconds() / 1e6, process_microseconds() / 1e3 +
                                                             (double)spent.tv_sec * 1e3 +
                                                             (double)spent.tv_nsec / 1e6};
}

typedef struct rounds {
    double here[ROUNDS], there[ROUNDS];
} rounds;

static void print_rounds(const char *name, const char *clock, rounds *times) {
    double added[ROUNDS];
    for (int32_t i = 0; i < ROUNDS; i++) {
        added[i] = 100 * (times->there[i] / times->here[i] - 1);
    }
    const double middle = median(added, ROUNDS);
    printf("%-13s %-10s %8.1f %8.1f %+7.1f%%   %+.1f%% to %+.1f%%\n", name, clock,
           median(times->here, ROUNDS), median(times->there, ROUNDS), middle, added[ROUNDS / 4],
           added[3 * ROUNDS / 4]);
}

static void render_inside(atc_unit *unit) {
    atc_unit_on_audio_thread = true;
    for (int32_t at = 0; at < FRAMES; at += PLUGIN_BLOCK) {
        const atc_unit_block block = {PLUGIN_BLOCK, at,
                                      .context = atc_effect_context_after(&start, at, RATE)};
        const float *result[2];
        atc_unit_process(unit, &block, (const float *const[4]){noise[0] + at, noise[1] + at},
                         result);
        for (int32_t side = 0; side < 2; side++) {
            memcpy(inside[side] + at, result[side], sizeof(float[PLUGIN_BLOCK]));
        }
    }
    atc_unit_on_audio_thread = false;
}

static void render_outside(atc_effect *effect) {
    for (int32_t at = 0; at < FRAMES; at += ENGINE_BLOCK) {
        const atc_effect_context context = atc_effect_context_after(&start, at, RATE);
        for (int32_t side = 0; side < 2; side++) {
            memcpy(outside[side] + at, noise[side] + at, sizeof(float[ENGINE_BLOCK]));
        }
        atc_effect_process(effect, &context, outside[0] + at, outside[1] + at, ENGINE_BLOCK);
    }
}

static void require_the_same_sound(int32_t latency) {
    double difference = 0;
    for (int32_t i = 0; i < FRAMES - latency; i++) {
        difference = fmax(difference, fabsf(inside[0][i] - outside[0][i + latency]));
    }
    require(difference < 1e-5, "getting the same sound both ways");
}

static void compare(atc_plugins *plugins, const atc_host *host, const char *name) {
    const atc_plugin_info *info = NULL;
    require(atc_plugins_find_named(plugins, name, &info) == ATC_OK, "finding ZamVerb");
    const atc_plugin_request request = {
        .format = info->format,
        .class_id = info->class_id,
        .setup = {.host = host, .sample_rate = RATE, .max_frames = ENGINE_BLOCK, .offline = true}};
    atc_unit *unit = NULL;
    atc_effect *effect = NULL;
    atc_plugin *plugin = NULL;
    const cost opening = clocks(NULL);
    require(atc_unit_open(info, &(atc_unit_setup){RATE, PLUGIN_BLOCK, true}, &(atc_bytes){0},
                          &unit) == NULL,
            "loading ZamVerb here");
    const cost opened = clocks(NULL);
    require(atc_plugin_create_effect(plugins, &request, &effect, &plugin) == ATC_OK,
            "starting ZamVerb");
    const double start_up = clocks(NULL).elapsed - opened.elapsed;
    rounds elapsed;
    rounds processor;
    for (int32_t round = 0; round < ROUNDS; round++) {
        const cost first = clocks(plugin);
        render_inside(unit);
        const cost second = clocks(plugin);
        render_outside(effect);
        const cost third = clocks(plugin);
        elapsed.here[round] = second.elapsed - first.elapsed;
        elapsed.there[round] = third.elapsed - second.elapsed;
        processor.here[round] = second.processor - first.processor;
        processor.there[round] = third.processor - second.processor;
        require_the_same_sound(effect->latency);
    }
    print_rounds(name, "elapsed", &elapsed);
    print_rounds("", "processor", &processor);
    printf("%-13s loading    %8.1f %8.1f\n", "", opened.elapsed - opening.elapsed, start_up);
    atc_effect_destroy(effect);
    atc_unit_close(unit);
}

int main(void) {
    uint64_t seed = 1;
    for (int32_t i = 0; i < 2 * FRAMES; i++) {
        noise[i % 2][i / 2] = (float)(atc_random_unit(&seed) - 0.5) / 2;
    }
    atc_host host;
    atc_plugins *plugins = NULL;
    atc_plugins_options options = atc_plugins_options_defaults();
    options.program = ATTACCA_PROGRAM;
    require(atc_host_resolve(NULL, &host) == ATC_OK &&
                atc_plugins_create(&options, &plugins) == ATC_OK,
            "making a catalog");
    atc_flush_denormals();
    printf("10 s of noise through ZamVerb, in ms: the median of %d rounds. The target is +10%%.\n",
           ROUNDS);
    printf("%-24s %8s %8s %8s   %s\n", "", "here", "isolated", "added", "quartiles");
    compare(plugins, &host, "vst3:ZamVerb");
    compare(plugins, &host, "clap:ZamVerb");
    atc_plugins_destroy(plugins);
    return 0;
}

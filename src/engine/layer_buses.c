// The layers in adaptive play: each bus is filtered and then scaled, as a baked player's lanes are.
#include "engine/live.h"

#include "base/maths.h"

#include <math.h>

// For a moment after an edit, the song and the director's plan are of different versions.
static void match_layers(atc_live *live) {
    const atc_song_adaptive *adaptive = live->band->song->adaptive;
    for (int32_t i = 0; i < ATC_MAX_LAYERS; i++) {
        live->buses[i].layer =
            adaptive == NULL || i >= adaptive->layer_count
                ? -1
                : atc_plan_find_layer(live->audio->deck->director.plan, adaptive->layers[i].id);
    }
    live->buses_stale = false;
}

// What inserts are still ringing with is faded, before the music's last voice ends.
static float closing_gain(const atc_live *live, int32_t frame) {
    const int64_t left = live->closes_at - live->band->now - frame;
    const int32_t fade = atc_cut_frames(live->sample_rate);
    return left >= fade ? 1 : (float)atc_max64(left, 0) / (float)fade;
}

// A stinger that began before a reload is still the old director's.
static float duck_gain(const atc_audio_side *audio, int64_t now) {
    float gain = atc_ramp_value(&audio->deck->director.levels.duck, now);
    for (const atc_deck *deck = audio->leaving; deck != NULL; deck = deck->next_leaving) {
        gain = fminf(gain, atc_ramp_value(&deck->director.levels.duck, now));
    }
    return gain;
}

// Pairs of gain and cutoff.
static void draw_levels(const atc_live *live, int32_t bus, float *levels, int32_t frames) {
    const atc_director *director = &live->audio->deck->director;
    const int32_t index = bus == ATC_STINGER_BUS ? -1 : live->buses[bus].layer;
    const atc_layer_levels *layer = index < 0 ? NULL : &director->levels.layers[index];
    for (int32_t i = 0; i < frames; i++) {
        const int64_t now = director->now + i;
        float gain = closing_gain(live, i);
        gain *= bus == ATC_STINGER_BUS ? 1 : duck_gain(live->audio, now);
        if (layer != NULL) {
            gain *=
                atc_ramp_value(&layer->curves.ramp, now) * atc_ramp_value(&layer->manual.ramp, now);
        }
        levels[2 * i] = gain;
        levels[2 * i + 1] = layer == NULL ? 0 : layer->cutoff;
    }
}

static void filter_bus(atc_live *live, int32_t index, const float *levels, int32_t frames) {
    const atc_deck *deck = live->audio->deck;
    atc_layer_bus *bus = &live->buses[index];
    const atc_filter filter =
        bus->layer < 0 ? ATC_FILTER_NONE : deck->director.plan->layers[bus->layer].filter;
    if (filter == ATC_FILTER_NONE) {
        bus->filter = (atc_filter_state){0};
        return;
    }
    for (int32_t from = 0, to = 0; from < frames; from = to) {
        const float cutoff = levels[2 * from + 1];
        while (to < frames && levels[2 * to + 1] == cutoff) {
            to++;
        }
        if (bus->cutoff != cutoff) {
            bus->cutoff = cutoff;
            bus->coefficients = atc_filter_design(atc_exp(cutoff), live->sample_rate);
        }
        float *samples = live->band->buses[index] + 2 * from;
        const atc_filter_lane lane = {samples, samples, &bus->coefficients, &bus->filter, samples};
        deck->mixer.kernels->filter(&lane, 1, filter == ATC_FILTER_HIGHPASS,
                                    (int32_t)((live->band->now + from) % ATC_FILTER_FLUSH_FRAMES),
                                    to - from);
    }
}

static void add_bus(atc_live *live, int32_t bus, float *out, int32_t frames) {
    float *levels = live->band->scratch;
    draw_levels(live, bus, levels, frames);
    atc_delay_run(&live->lineup->levels[bus], levels, frames);
    if (bus != ATC_STINGER_BUS) {
        filter_bus(live, bus, levels, frames);
    }
    const float *samples = live->band->buses[bus];
    float peak = 0;
    for (int32_t i = 0; i < 2 * frames; i++) {
        const float sample = samples[i] * levels[i - i % 2];
        out[i] += sample;
        peak = fabsf(sample) > peak ? fabsf(sample) : peak;
    }
    atc_lane_mixer *mixer = &live->audio->deck->mixer;
    if (mixer->metering && bus != ATC_STINGER_BUS && live->buses[bus].layer >= 0) {
        float *highest = &mixer->peaks[live->buses[bus].layer];
        *highest = fmaxf(*highest, peak * live->band->master.gains[0]);
    }
}

void atc_live_mix_layers(atc_live *live, float *out, int32_t frames) {
    if (live->buses_stale) {
        match_layers(live);
    }
    memset(out, 0, (size_t)frames * sizeof(float[2]));
    for (int32_t bus = 0; bus < ATC_BUS_COUNT; bus++) {
        if (atc_has_bit(live->band->used_buses, bus)) {
            add_bus(live, bus, out, frames);
        }
    }
}

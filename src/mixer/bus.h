// A bus: a sum of voices with a gain, a pause and ducking. The audio thread's.
#ifndef ATC_MIXER_BUS_H
#define ATC_MIXER_BUS_H

#include "attacca/mixer.h"
#include "mixer/fader.h"

typedef struct atc_duck_settings {
    int32_t under; // a bus, or ATC_MASTER_BUS for none
    float threshold, floor;
    float attack_step, release_step; // in gain for each frame
    int32_t hold_frames;
} atc_duck_settings;

typedef struct atc_bus {
    atc_fader gain, presence; // a pause takes `presence` to 0
    bool paused;
    bool filled; // `samples` holds this span; otherwise it is silent
    atc_duck_settings duck;
    float duck_gain;
    int32_t hold_left;
    atc_span_buffer samples;
} atc_bus;

static inline bool atc_bus_frozen(const atc_bus *bus, int64_t now) {
    return bus->paused && atc_fader_frames_left(&bus->presence, now) == 0;
}

// The span's samples, to add to.
float *atc_bus_open(atc_bus *bus, int32_t frames);

// Applies the gain and the pause's ramp.
void atc_bus_scale(atc_bus *bus, const atc_mix_kernels *kernels, int64_t now, int32_t frames,
                   atc_span_buffer curves[static 2]);

// Follows the bus that it ducks under for a span. The result has the gains, in `curve` if they
// move.
atc_mix_input atc_bus_duck(atc_bus *bus, const atc_bus *under, int32_t frames, float *curve);

#endif

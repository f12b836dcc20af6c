// The controller: music that your code puts together from loose stems, on one fixed beat grid. Its
// calls are operations of its mixer, and mixer.h says how those are timed, reported and threaded.
#ifndef ATTACCA_CONTROLLER_H
#define ATTACCA_CONTROLLER_H

#include "attacca/mixer.h"

#ifdef __cplusplus
extern "C" {
#endif

// A steady tempo on a mixer's clock. Every line is worked out from the origin in whole numbers and
// rounded to the nearest frame, halves up, so it never drifts. No pause or sound affects it.
typedef struct atc_beat_grid {
    uint32_t size;
    int32_t sample_rate;
    double bpm;          // quarter notes per minute, 1 to 1,000; rounded to a thousandth
    int32_t numerator;   // 1 to 32
    int32_t denominator; // 1, 2, 4, 8, 16 or 32: the beat's unit
    int64_t origin;      // the frame of the first bar line, from 0
} atc_beat_grid;

static inline atc_beat_grid atc_beat_grid_defaults(void) {
    ATC_SIZED(atc_beat_grid, grid);
    grid.sample_rate = 48000;
    grid.bpm = 120;
    grid.numerator = 4;
    grid.denominator = 4;
    return grid;
}

// Any thread. Both give ATC_LIMIT_EXCEEDED for a frame beyond INT64_MAX.

// Beat 0 is the origin.
ATC_API atc_status atc_beat_grid_frame(const atc_beat_grid *grid, int64_t beat, int64_t *frame);

// The first beat or bar line strictly after `frame`, which is the origin for any frame before
// that. ATC_QUANTUM_IMMEDIATE gives `frame` itself.
ATC_API atc_status atc_beat_grid_after(const atc_beat_grid *grid, int64_t frame,
                                       atc_quantum quantum, int64_t *line);

typedef struct atc_controller atc_controller;

// The grid has the mixer's sample rate. On failure *controller is null.
ATC_API atc_status atc_controller_create(atc_mixer *mixer, const atc_beat_grid *grid, int32_t bus,
                                         atc_controller **controller);

// Its track plays on, and its waiting operations still apply. Null is fine.
ATC_API void atc_controller_destroy(atc_controller *controller);

// One stem of a track. It plays on while it is silent, and so returns in its place.
typedef struct atc_track_layer {
    uint32_t size;
    atc_sound *sound;
    float gain_db; // at full level; up to +24
    // Its gain rises evenly from 0 to full between these intensities, 0 to 1 and in order. Equal
    // ones make a step, which is on at that intensity and above.
    float intensity_from, intensity_to;
} atc_track_layer;

static inline atc_track_layer atc_track_layer_defaults(void) {
    ATC_SIZED(atc_track_layer, layer);
    return layer;
}

// 1 to ATC_MAX_LAYERS stems, of one sample rate and, where it is known, of one length.
typedef struct atc_track {
    uint32_t size;
    const atc_track_layer *layers;
    int32_t layer_count;
    bool loop; // as in atc_play_options
    int64_t loop_start, loop_end;
} atc_track;

static inline atc_track atc_track_defaults(void) {
    ATC_SIZED(atc_track, track);
    return track;
}

// In these, `moment` and `operation` may be null. Each acts on the track that is playing when it
// applies. Intensities are 0 to 1.

// Starts every stem from its first frame, fading in as the last track fades out. Without a voice
// for each, beside those that are still fading, it is rejected and the last track plays on.
ATC_API atc_status atc_controller_transition(atc_controller *controller, const atc_track *track,
                                             float intensity, const atc_moment *moment,
                                             atc_operation *operation);

// Changes the stems' gains, and nothing else.
ATC_API atc_status atc_controller_set_intensity(atc_controller *controller, float intensity,
                                                const atc_moment *moment, atc_operation *operation);

// Plays a sound once over the music. No transition or stop of the controller ends it.
ATC_API atc_status atc_controller_cue(atc_controller *controller, atc_sound *sound, float gain_db,
                                      const atc_moment *moment, atc_operation *operation);

// Fades out the track, and any earlier ones that are still fading.
ATC_API atc_status atc_controller_stop(atc_controller *controller, const atc_moment *moment,
                                       atc_operation *operation);

#ifdef __cplusplus
}
#endif

#endif

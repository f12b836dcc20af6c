// A gain that moves along one of the fade curves and then holds. Each frame's value comes from the
// move's own start, so it does not depend on the blocks.
#ifndef ATC_MIXER_FADER_H
#define ATC_MIXER_FADER_H

#include "player/lane_mixer.h"

typedef struct atc_move {
    int32_t frames;
    atc_fade_curve curve;
} atc_move;

typedef struct atc_fader {
    float from, to;
    int64_t start;
    atc_move move;
} atc_fader;

static inline atc_fader atc_fader_holding(float gain) {
    return (atc_fader){.from = gain, .to = gain};
}

// 0 once it holds.
static inline int64_t atc_fader_frames_left(const atc_fader *fader, int64_t now) {
    return atc_max64(fader->start + fader->move.frames - now, 0);
}

// Shortens a span so that the fader does not stop moving inside it.
static inline int32_t atc_fader_span(const atc_fader *fader, int64_t now, int32_t frames) {
    const int64_t left = atc_fader_frames_left(fader, now);
    return left > 0 && left < frames ? (int32_t)left : frames;
}

float atc_fader_value(const atc_fader *fader, int64_t now);

// Heads for `target` from wherever it is now.
void atc_fader_retarget(atc_fader *fader, int64_t now, float target, atc_move move);

// The same, unless it is on its way there and will arrive as soon. Games repeat a call every frame,
// which must not keep its fade from ending.
void atc_fader_aim(atc_fader *fader, int64_t now, float target, atc_move move);

// The product of two faders over a span: one gain while both hold, else a curve in `buffers[0]`.
atc_mix_input atc_fader_product(const atc_mix_kernels *kernels, const atc_fader *first,
                                const atc_fader *second, int64_t now, int32_t frames,
                                atc_span_buffer buffers[static 2]);

#endif

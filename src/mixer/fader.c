#include "mixer/fader.h"

#include <math.h>

// A fall runs through its curve backwards, so that a rise and a fall together make a crossfade.
static void draw(const atc_mix_kernels *kernels, const atc_fader *fader, int64_t now,
                 int32_t frames, float *curve) {
    const bool rises = fader->to > fader->from;
    const float step = 1.0F / (float)fader->move.frames;
    const atc_gain_line line = {rises ? 0.0F : 1.0F, rises ? step : -step,
                                (int32_t)(now - fader->start), atc_law_of(fader->move.curve)};
    kernels->draw(curve, &line, false, frames);
    const float low = rises ? fader->from : fader->to;
    const float range = fabsf(fader->to - fader->from);
    for (int32_t i = 0; i < 2 * frames; i++) {
        curve[i] = low + range * curve[i];
    }
}

float atc_fader_value(const atc_fader *fader, int64_t now) {
    if (atc_fader_frames_left(fader, now) == 0) {
        return fader->to;
    }
    alignas(ATC_ALIGNMENT) float curve[8];
    draw(&atc_mix_kernels_scalar, fader, now, 1, curve);
    return curve[0];
}

void atc_fader_retarget(atc_fader *fader, int64_t now, float target, atc_move move) {
    *fader = (atc_fader){atc_fader_value(fader, now), target, now, move};
}

void atc_fader_aim(atc_fader *fader, int64_t now, float target, atc_move move) {
    if (target != fader->to || move.frames < atc_fader_frames_left(fader, now)) {
        atc_fader_retarget(fader, now, target, move);
    }
}

atc_mix_input atc_fader_product(const atc_mix_kernels *kernels, const atc_fader *first,
                                const atc_fader *second, int64_t now, int32_t frames,
                                atc_span_buffer buffers[static 2]) {
    const atc_fader *faders[] = {first, second};
    float gain = 1;
    int32_t moving = 0;
    for (size_t i = 0; i < ATC_COUNT(faders); i++) {
        if (atc_fader_frames_left(faders[i], now) > 0 && faders[i]->from != faders[i]->to) {
            draw(kernels, faders[i], now, frames, buffers[moving++].samples);
        } else {
            gain *= faders[i]->to;
        }
    }
    if (moving == 0 || gain == 0) {
        return (atc_mix_input){.gain = gain};
    }
    float *curve = buffers[0].samples;
    for (int32_t i = 0; i < 2 * frames; i++) {
        curve[i] *= moving == 2 ? buffers[1].samples[i] : gain;
    }
    return (atc_mix_input){.curve = curve, .gain = 1};
}

#include "sampler/lfo.h"

static float wave_at(atc_lfo_wave wave, uint32_t phase) {
    static const float duties[] = {0.75F, 0.5F, 0.25F, 0.125F};
    const float turn = (float)(int32_t)(phase >> 8U) * 0x1p-24F;
    const float triangle = atc_lfo_triangle(phase);
    const float square = triangle * triangle;
    switch (wave) {
    case ATC_LFO_TRIANGLE:
        return triangle;
    case ATC_LFO_SINE: // within 2e-4
        return triangle * (1.570627F + square * (-0.643229F + square * 0.072602F));
    case ATC_LFO_RAMP_UP:
        return 2 * turn - 1;
    case ATC_LFO_RAMP_DOWN:
        return 1 - 2 * turn;
    default:
        return turn < duties[wave - ATC_LFO_PULSE_75] ? 1.0F : -1.0F;
    }
}

float atc_voice_lfo_shaped_level(const atc_voice_lfo *lfo, int64_t frame) {
    if (frame < lfo->wakes) {
        return 0;
    }
    const float awake = (float)(frame - lfo->wakes);
    const float level = wave_at(lfo->wave, atc_voice_lfo_phase(lfo, frame));
    return awake < lfo->fade_frames ? level * awake / lfo->fade_frames : level;
}

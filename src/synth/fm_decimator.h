// From the FM kernel's oversampled rate to the output's.
#ifndef ATC_SYNTH_FM_DECIMATOR_H
#define ATC_SYNTH_FM_DECIMATOR_H

#include "dsp/vector.h"
#include "synth/fm_lanes.h"

// Elliptic half-band filters, each the mean of two chains of all-pass sections. Unlike a filter of
// linear phase they answer at once, so there is no latency to make up for. The steep one passes
// 0.454 of the output rate; both keep what would fold into that 103 dB down.
#define SECTION(newer, older) \
    { older, older, newer, newer }
static const float steep[][4] = {
    SECTION(0.037588613F, 0.140128193F), SECTION(0.282692249F, 0.437978717F),
    SECTION(0.586234500F, 0.718596808F), SECTION(0.835636675F, 0.944698505F)};
static const float gentle[][4] = {SECTION(0.045629989F, 0.181047420F),
                                  SECTION(0.408605451F, 0.755630735F)};

// Four columns fill only half of a vector. The compiler drops the other half where it can.
ATC_ALWAYS_INLINE atc_v8 load_columns(const float *from) {
    return atc_v8_load_halves(from, from);
}

ATC_ALWAYS_INLINE void store_columns(float *to, size_t count, atc_v8 columns) {
    atc_fm_row all;
    atc_v8_store(all, columns);
    memcpy(to, all, count * sizeof *to);
}

// In place; `frames` is what comes out.
ATC_ALWAYS_INLINE void halve(atc_fm_halver *halver, const float (*sections)[4], int32_t count,
                             float *samples, int32_t frames) {
    atc_v8 memory[ATC_FM_MAX_SECTIONS + 1];
    ATC_UNROLL
    for (int32_t s = 0; s <= count; s++) {
        memory[s] = load_columns(halver->memory[s]);
    }
    for (int32_t frame = 0; frame < frames; frame++) {
        atc_v8 x = load_columns(samples + 4 * frame);
        ATC_UNROLL
        for (int32_t s = 0; s < count; s++) {
            const atc_v8 y = atc_v8_add(
                atc_v8_mul(atc_v8_sub(x, memory[s + 1]), load_columns(sections[s])), memory[s]);
            memory[s] = x;
            x = y;
        }
        memory[count] = x;
        store_columns(samples + 2 * frame, 2,
                      atc_v8_mul(atc_v8_splat(0.5F), atc_v8_add(x, atc_v8_high_pairs(x, x))));
    }
    ATC_UNROLL
    for (int32_t s = 0; s <= count; s++) {
        store_columns(halver->memory[s], 4, memory[s]);
    }
}

static void decimate(atc_fm_halver *halver, int32_t tier, float *mix, int32_t steps) {
    if (tier > 1) {
        halve(halver, gentle, ATC_COUNT(gentle), mix, steps);
    } else {
        halve(halver, steep, ATC_COUNT(steep), mix, steps);
    }
}

#endif

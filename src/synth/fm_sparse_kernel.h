// The FM operators when most lanes are empty: one note at a time, eight steps to a vector. Each
// sample goes through the same arithmetic as in fm_kernel.h, less the terms that are zero, so the
// bits are the same.
#ifndef ATC_SYNTH_FM_SPARSE_KERNEL_H
#define ATC_SYNTH_FM_SPARSE_KERNEL_H

#include "base/bits.h"
#include "synth/fm_waves.h"

enum {
    MOST_SPARSE_NOTES = 6, // to a group, on average
    SPAN = 8,              // steps in a vector
};

typedef struct lone_note {
    atc_fm_group *group;
    int32_t lane, steps;
    uint32_t sounding; // a bit for each operator whose output is not all zeros
    atc_v8 ages;       // of the first steps
    // An operator's envelope, until its output replaces that. One more span holds where it ends.
    _Alignas(32) float values[ATC_FM_OPERATORS][ATC_FM_MAX_STEPS + SPAN];
} lone_note;

// WebAssembly does without, to stay small. So does the scalar path, which tests compare with.
static bool is_sparse(const atc_fm_group *groups, int32_t group_count) {
#if defined(__wasm__) || !(defined(ATC_VECTOR_AVX2) || defined(ATC_VECTOR_SIMD128))
    group_count = -1;
#endif
    int32_t room = 0;
    for (int32_t i = 0; i < group_count; i++) {
        room += groups[i].used != 0 ? MOST_SPARSE_NOTES : 0;
        for (uint32_t rest = groups[i].used; rest != 0; rest &= rest - 1) {
            room--;
        }
    }
    return group_count >= 0 && room >= 0;
}

typedef struct lone_line {
    atc_v8 start, slope;
} lone_line;

ATC_ALWAYS_INLINE lone_line line_of(const atc_fm_line *line, int32_t lane) {
    return (lone_line){atc_v8_splat(line->start[lane]), atc_v8_splat(line->slope[lane])};
}

ATC_ALWAYS_INLINE void add_scaled(float *to, atc_v8 sum, lone_line gain, atc_v8 age) {
    atc_v8_store(to, mul_add(sum, mul_add(age, gain.slope, gain.start), atc_v8_load(to)));
}

// A power of the ratio would round differently, so each step takes its multiplication. A vector
// holds the four operators, and again half a span later.
static void trace_envelopes(lone_note *note) {
    const atc_fm_operator_lanes *ops = note->group->operators;
    const int32_t lane = note->lane;
    const float starts[] = {ops[0].envelope[lane], ops[1].envelope[lane], ops[2].envelope[lane],
                            ops[3].envelope[lane]};
    const float ratios[] = {ops[0].ratio[lane], ops[1].ratio[lane], ops[2].ratio[lane],
                            ops[3].ratio[lane]};
    const atc_v8 ratio = atc_v8_load_halves(ratios, ratios);
    const atc_v8 start = atc_v8_load_halves(starts, starts);
    atc_v8 at[SPAN + 1] = {start};
    ATC_UNROLL
    for (int32_t i = 0; i < SPAN / 2; i++) {
        at[0] = atc_v8_mul(at[0], ratio);
    }
    at[0] = atc_v8_low_halves(start, at[0]);
    for (int32_t step = 0; step <= note->steps; step += SPAN) {
        ATC_UNROLL
        for (int32_t i = 0; i < SPAN; i++) {
            at[i + 1] = atc_v8_mul(at[i], ratio);
        }
        const atc_v8 lows[] = {atc_v8_zip_low(at[0], at[1]), atc_v8_zip_low(at[2], at[3])};
        const atc_v8 highs[] = {atc_v8_zip_high(at[0], at[1]), atc_v8_zip_high(at[2], at[3])};
        atc_v8_store(note->values[0] + step, atc_v8_low_pairs(lows[0], lows[1]));
        atc_v8_store(note->values[1] + step, atc_v8_high_pairs(lows[0], lows[1]));
        atc_v8_store(note->values[2] + step, atc_v8_low_pairs(highs[0], highs[1]));
        atc_v8_store(note->values[3] + step, atc_v8_high_pairs(highs[0], highs[1]));
        at[0] = at[SPAN];
    }
}

// `noise` is read only for that wave.
ATC_ALWAYS_INLINE void run_lone_pass(lone_note *note, int32_t which, uint32_t shapes,
                                     uint32_t heard, const float *noise) {
    const atc_fm_operator_lanes *lanes = &note->group->operators[which];
    const int32_t lane = note->lane;
    const int32_t steps = note->steps;
    const lone_line speed = line_of(&lanes->speed, lane);
    const lone_line level = line_of(&lanes->level, lane);
    const atc_v8 phase = atc_v8_splat(lanes->phase[lane]);
    atc_v8 age = note->ages;
    for (int32_t step = 0; step < steps; step += SPAN) {
        atc_v8 turns = mul_add(age, mul_add(age, speed.slope, speed.start), phase);
        ATC_UNROLL
        for (int32_t from = 0; from < ATC_FM_OPERATORS - 1; from++) {
            turns = HAS(heard, from) ? atc_v8_add(atc_v8_load(note->values[from] + step), turns)
                                     : turns;
        }
        const atc_v8 wave =
            shape(atc_v8_splat(lanes->wave[lane]), shapes, wrap(turns), noise + step);
        float *out = note->values[which] + step;
        const atc_v8 gain = atc_v8_mul(atc_v8_load(out), mul_add(age, level.slope, level.start));
        atc_v8_store(out, atc_v8_mul(wave, gain));
        age = atc_v8_add(age, atc_v8_splat(SPAN));
    }
}

static void run_lone_operator(lone_note *note, int32_t which, float *noise) {
    atc_fm_operator_lanes *lanes = &note->group->operators[which];
    const int32_t lane = note->lane;
    const uint32_t wave = (uint32_t)lanes->wave[lane];
    if (wave == ATC_FM_NOISE) {
        make_lane_noise(lanes, lane, note->steps, noise, 1);
    }
    if (lanes->envelope[lane] == 0) {
        return;
    }
    lanes->envelope[lane] = note->values[which][note->steps];
    uint32_t heard = 0;
    for (int32_t from = 0; from < which; from++) {
        heard |= (uint32_t)(lanes->hears[from][lane] != 0) << from;
    }
    heard &= note->sounding;
    if (wave == ATC_FM_SINE) {
        run_lone_pass(note, which, 0, heard, noise);
    } else if (wave == ATC_FM_NOISE) {
        run_lone_pass(note, which, 1U << ATC_FM_NOISE, 0, noise);
    } else {
        run_lone_pass(note, which, 1U << wave, heard, noise);
    }
    note->sounding |= 1U << which;
}

// Adds to `left` and `right`. In a group with feedback, the first operator has been run.
static void run_lone_note(lone_note *note, float *noise, float *left, float *right) {
    const atc_fm_group *group = note->group;
    const int32_t lane = note->lane;
    const int32_t steps = note->steps;
    static const float counts[SPAN] = {0, 1, 2, 3, 4, 5, 6, 7};
    note->ages = atc_v8_add(atc_v8_load(counts), atc_v8_splat(group->age[lane]));
    trace_envelopes(note);
    note->sounding = group->feeding != 0;
    for (int32_t step = 0; group->feeding != 0 && step < steps; step += SPAN) {
        const float *first = (const float *)group->first + step * ATC_FM_LANES + lane;
        atc_fm_row span;
        ATC_UNROLL
        for (int32_t i = 0; i < SPAN; i++) {
            span[i] = first[i * ATC_FM_LANES];
        }
        atc_v8_store(note->values[0] + step, atc_v8_load(span));
    }
    uint32_t carriers = 0;
    for (int32_t i = 0; i < ATC_FM_OPERATORS; i++) {
        if (i > 0 || group->feeding == 0) {
            run_lone_operator(note, i, noise);
        }
        carriers |= (uint32_t)(group->operators[i].carries[lane] != 0) << i;
    }
    carriers &= note->sounding;
    const lone_line left_gain = line_of(&group->left, lane);
    const lone_line right_gain = line_of(&group->right, lane);
    atc_v8 age = note->ages;
    for (int32_t step = 0; step < steps; step += SPAN) {
        atc_v8 sum = atc_v8_load(note->values[ATC_FM_OPERATORS - 1] + step);
        ATC_UNROLL
        for (int32_t i = 0; i < ATC_FM_OPERATORS - 1; i++) {
            sum = HAS(carriers, i) ? atc_v8_add(atc_v8_load(note->values[i] + step), sum) : sum;
        }
        add_scaled(left + step, sum, left_gain, age);
        add_scaled(right + step, sum, right_gain, age);
        age = atc_v8_add(age, atc_v8_splat(SPAN));
    }
}

ATC_ALWAYS_INLINE atc_v8 add_four(const float *const *lanes, int32_t step) {
    return atc_v8_add(atc_v8_add(atc_v8_load(lanes[0] + step), atc_v8_load(lanes[1] + step)),
                      atc_v8_add(atc_v8_load(lanes[2] + step), atc_v8_load(lanes[3] + step)));
}

// Notes are added up lane by lane, and the lanes in pairs, as they are when a vector holds them.
static void run_sparse(atc_fm_group *groups, int32_t group_count, int32_t steps,
                       atc_fm_scratch *scratch) {
    static const float silence[ATC_FM_MAX_STEPS] = {0};
    const float *lefts[ATC_FM_LANES];
    const float *rights[ATC_FM_LANES];
    for (int32_t lane = 0; lane < ATC_FM_LANES; lane++) {
        lefts[lane] = rights[lane] = silence;
    }
    lone_note note;
    note.steps = steps;
    for (note.group = groups; note.group < groups + group_count; note.group++) {
        for (uint64_t rest = note.group->used; rest != 0;) {
            note.lane = atc_take_bit(&rest);
            float *left = (float *)scratch->left + note.lane * ATC_FM_MAX_STEPS;
            float *right = (float *)scratch->right + note.lane * ATC_FM_MAX_STEPS;
            if (lefts[note.lane] == silence) {
                lefts[note.lane] = memset(left, 0, sizeof silence);
                rights[note.lane] = memset(right, 0, sizeof silence);
            }
            run_lone_note(&note, (float *)scratch->outputs, left, right);
            note.group->age[note.lane] += (float)steps;
        }
    }
    for (int32_t step = 0; step < steps; step += SPAN) {
        const atc_v8 left = atc_v8_add(add_four(lefts, step), add_four(lefts + 4, step));
        const atc_v8 right = atc_v8_add(add_four(rights, step), add_four(rights + 4, step));
        const atc_v8 low = atc_v8_zip_low(left, right);
        const atc_v8 high = atc_v8_zip_high(left, right);
        atc_v8_store(scratch->mix + 2 * step, atc_v8_low_halves(low, high));
        atc_v8_store(scratch->mix + 2 * step + SPAN, atc_v8_high_halves(low, high));
    }
}

#endif

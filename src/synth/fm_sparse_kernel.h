// The FM operators when most lanes are empty: one note at a time, eight steps to a vector. Each
// sample goes through the same arithmetic as in fm_kernel.h, less the terms that are zero, so the
// bits are the same.
#ifndef ATC_SYNTH_FM_SPARSE_KERNEL_H
#define ATC_SYNTH_FM_SPARSE_KERNEL_H

#include "base/bits.h"
#include "synth/fm_waves.h"

enum {
    MOST_SPARSE_NOTES = 7, // to a group, on average
    SPAN = 8,              // steps in a vector
    BATCH = 4,             // notes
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

ATC_ALWAYS_INLINE atc_v8 along(lone_line line, atc_v8 age) {
    return mul_add(age, line.slope, line.start);
}

// Stores four steps of the four operators of two notes, a note in each half of the vectors.
// Returns the step after them.
ATC_ALWAYS_INLINE atc_v8 trace_pair(lone_note *pair, int32_t step, atc_v8 start, atc_v8 ratio) {
    atc_v8 at[SPAN / 2 + 1] = {start};
    ATC_UNROLL
    for (int32_t i = 0; i < SPAN / 2; i++) {
        at[i + 1] = atc_v8_mul(at[i], ratio);
    }
    const atc_v8 lows[] = {atc_v8_zip_low(at[0], at[1]), atc_v8_zip_low(at[2], at[3])};
    const atc_v8 highs[] = {atc_v8_zip_high(at[0], at[1]), atc_v8_zip_high(at[2], at[3])};
    const atc_v8 rows[] = {atc_v8_low_pairs(lows[0], lows[1]), atc_v8_high_pairs(lows[0], lows[1]),
                           atc_v8_low_pairs(highs[0], highs[1]),
                           atc_v8_high_pairs(highs[0], highs[1])};
    ATC_UNROLL
    for (int32_t i = 0; i < ATC_FM_OPERATORS; i++) {
        atc_v8_store_halves(pair[0].values[i] + step, pair[1].values[i] + step, rows[i]);
    }
    return at[SPAN / 2];
}

// A power of the ratio would round differently, so each step waits for its multiplication. The
// notes of a batch wait together.
static void trace_envelopes(lone_note *batch, int32_t steps) {
    float starts[BATCH * ATC_FM_OPERATORS];
    float ratios[BATCH * ATC_FM_OPERATORS];
    ATC_UNROLL
    for (int32_t i = 0; i < BATCH * ATC_FM_OPERATORS; i++) {
        const lone_note *note = &batch[i / ATC_FM_OPERATORS];
        starts[i] = note->group->operators[i % ATC_FM_OPERATORS].envelope[note->lane];
        ratios[i] = note->group->operators[i % ATC_FM_OPERATORS].ratio[note->lane];
    }
    atc_v8 first = atc_v8_load(starts);
    atc_v8 second = atc_v8_load(starts + ATC_FM_LANES);
    const int32_t end = atc_max32(steps + 1, (steps + SPAN - 1) / SPAN * SPAN);
    for (int32_t step = 0; step < end; step += SPAN / 2) {
        first = trace_pair(batch, step, first, atc_v8_load(ratios));
        second = trace_pair(batch + 2, step, second, atc_v8_load(ratios + ATC_FM_LANES));
    }
}

// `noise` is read only for that wave. A steady operator keeps its pitch and level.
ATC_ALWAYS_INLINE void run_lone_pass(lone_note *note, int32_t which, uint32_t shapes, bool steady,
                                     uint32_t heard, const float *noise) {
    const atc_fm_operator_lanes *lanes = &note->group->operators[which];
    const int32_t lane = note->lane;
    const int32_t steps = note->steps;
    const lone_line speed = line_of(&lanes->speed, lane);
    const lone_line level = line_of(&lanes->level, lane);
    const atc_v8 phase = atc_v8_splat(lanes->phase[lane]);
    atc_v8 age = note->ages;
    for (int32_t step = 0; step < steps; step += SPAN) {
        atc_v8 turns = mul_add(age, steady ? speed.start : along(speed, age), phase);
        ATC_UNROLL
        for (int32_t from = 0; from < ATC_FM_OPERATORS - 1; from++) {
            turns = HAS(heard, from) ? atc_v8_add(atc_v8_load(note->values[from] + step), turns)
                                     : turns;
        }
        const atc_v8 wave =
            shape(atc_v8_splat(lanes->wave[lane]), shapes, wrap(turns), noise + step);
        float *out = note->values[which] + step;
        const atc_v8 gain = atc_v8_mul(atc_v8_load(out), steady ? level.start : along(level, age));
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
    if (wave == ATC_FM_SINE && lanes->speed.slope[lane] == 0 && lanes->level.slope[lane] == 0) {
        run_lone_pass(note, which, 0, true, heard, noise);
    } else if (wave == ATC_FM_SINE) {
        run_lone_pass(note, which, 0, false, heard, noise);
    } else if (wave == ATC_FM_NOISE) {
        run_lone_pass(note, which, 1U << ATC_FM_NOISE, false, 0, noise);
    } else {
        run_lone_pass(note, which, 1U << wave, false, heard, noise);
    }
    note->sounding |= 1U << which;
}

// In a group with feedback, the first operator has been run.
static void run_lone_note(lone_note *note, float *noise) {
    const atc_fm_group *group = note->group;
    const int32_t lane = note->lane;
    const int32_t steps = note->steps;
    static const float counts[SPAN] = {0, 1, 2, 3, 4, 5, 6, 7};
    note->ages = atc_v8_add(atc_v8_load(counts), atc_v8_splat(group->age[lane]));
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
    for (int32_t i = group->feeding != 0; i < ATC_FM_OPERATORS; i++) {
        run_lone_operator(note, i, noise);
    }
}

static void add_lone_note(const lone_note *note, const float *left_before,
                          const float *right_before, float *left, float *right) {
    const atc_fm_group *group = note->group;
    const int32_t lane = note->lane;
    const int32_t steps = note->steps;
    uint32_t carriers = 0;
    for (int32_t i = 0; i < ATC_FM_OPERATORS; i++) {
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
        atc_v8_store(left + step,
                     mul_add(sum, along(left_gain, age), atc_v8_load(left_before + step)));
        atc_v8_store(right + step,
                     mul_add(sum, along(right_gain, age), atc_v8_load(right_before + step)));
        age = atc_v8_add(age, atc_v8_splat(SPAN));
    }
}

ATC_ALWAYS_INLINE atc_v8 add_four(const float *const *lanes, int32_t step) {
    return atc_v8_add(atc_v8_add(atc_v8_load(lanes[0] + step), atc_v8_load(lanes[1] + step)),
                      atc_v8_add(atc_v8_load(lanes[2] + step), atc_v8_load(lanes[3] + step)));
}

// Where each lane's notes are added up. Lanes without any point at silence.
typedef struct lane_sums {
    const float *lefts[ATC_FM_LANES], *rights[ATC_FM_LANES];
} lane_sums;

static void run_batch(lone_note *batch, int32_t count, atc_fm_scratch *scratch, lane_sums *sums) {
    for (int32_t i = count; i < BATCH; i++) {
        batch[i].group = batch->group;
        batch[i].lane = batch->lane;
    }
    trace_envelopes(batch, batch->steps);
    for (lone_note *note = batch; note < batch + count; note++) {
        float *left = (float *)scratch->left + note->lane * ATC_FM_MAX_STEPS;
        float *right = (float *)scratch->right + note->lane * ATC_FM_MAX_STEPS;
        run_lone_note(note, (float *)scratch->outputs);
        add_lone_note(note, sums->lefts[note->lane], sums->rights[note->lane], left, right);
        sums->lefts[note->lane] = left;
        sums->rights[note->lane] = right;
        note->group->age[note->lane] += (float)note->steps;
    }
}

// Notes are added up lane by lane, and the lanes in pairs, as they are when a vector holds them.
static void run_sparse(atc_fm_group *groups, int32_t group_count, int32_t steps,
                       atc_fm_scratch *scratch, float *mix) {
    static const float silence[ATC_FM_MAX_STEPS] = {0};
    lane_sums sums;
    for (int32_t lane = 0; lane < ATC_FM_LANES; lane++) {
        sums.lefts[lane] = sums.rights[lane] = silence;
    }
    lone_note batch[BATCH];
    int32_t count = 0;
    for (atc_fm_group *group = groups; group < groups + group_count; group++) {
        for (uint64_t rest = group->used; rest != 0;) {
            batch[count].group = group;
            batch[count].steps = steps;
            batch[count++].lane = atc_take_bit(&rest);
            if (count == BATCH) {
                run_batch(batch, count, scratch, &sums);
                count = 0;
            }
        }
    }
    if (count > 0) {
        run_batch(batch, count, scratch, &sums);
    }
    for (int32_t step = 0; step < steps; step += SPAN) {
        const atc_v8 left = atc_v8_add(add_four(sums.lefts, step), add_four(sums.lefts + 4, step));
        const atc_v8 right =
            atc_v8_add(add_four(sums.rights, step), add_four(sums.rights + 4, step));
        const atc_v8 low = atc_v8_zip_low(left, right);
        const atc_v8 high = atc_v8_zip_high(left, right);
        add_to(mix + 2 * step, atc_v8_low_halves(low, high));
        add_to(mix + 2 * step + SPAN, atc_v8_high_halves(low, high));
    }
}

#endif

// The FM operators, one note at a time and eight steps to a vector. Each operator makes a pass of
// its own, so that nothing waits for a modulator.
#include "base/bits.h"
#include "synth/fm_decimator.h"
#include "synth/fm_feedback_kernel.h"

typedef struct note_run {
    atc_fm_group *group;
    int32_t lane, steps;
    uint32_t sounding; // a bit for each operator whose output has been written
    atc_v8 ages;       // of the first span
    _Alignas(32) float outputs[ATC_FM_OPERATORS][ATC_FM_MAX_STEPS];
} note_run;

typedef struct lane_line {
    atc_v8 start, slope;
} lane_line;

ATC_ALWAYS_INLINE lane_line line_of(const atc_fm_line *line, int32_t lane) {
    return (lane_line){atc_v8_splat(line->start[lane]), atc_v8_splat(line->slope[lane])};
}

ATC_ALWAYS_INLINE atc_v8 along(lane_line line, atc_v8 age) {
    return mul_add(age, line.slope, line.start);
}

// `sum` plus the outputs of those of the first three operators that have a bit in `which`.
ATC_ALWAYS_INLINE atc_v8 add_outputs(atc_v8 sum, const note_run *note, uint32_t which,
                                     int32_t step) {
    ATC_UNROLL
    for (int32_t i = 0; i < ATC_FM_OPERATORS - 1; i++) {
        sum = HAS(which, i) ? atc_v8_add(atc_v8_load(note->outputs[i] + step), sum) : sum;
    }
    return sum;
}

typedef enum pass_kind {
    STEADY_SINE, // of one pitch and level, but for its envelope
    SINE,
    NOISE, // which is found where the output goes
    SHAPED,
} pass_kind;

ATC_ALWAYS_INLINE void run_pass(note_run *note, int32_t which, pass_kind kind) {
    atc_fm_operator_lanes *lanes = &note->group->operators[which];
    const int32_t lane = note->lane;
    const int32_t steps = note->steps;
    const uint32_t heard = lanes->modulators[lane] & note->sounding;
    const float wave = lanes->wave[lane];
    const lane_line speed = line_of(&lanes->speed, lane);
    const lane_line level = line_of(&lanes->level, lane);
    const atc_v8 phase = atc_v8_splat(lanes->phase[lane]);
    const atc_v8 ratio = atc_v8_splat(lanes->span_ratio[lane]);
    atc_v8 envelope = atc_v8_load(lanes->envelopes[lane]);
    atc_v8 before = envelope;
    atc_v8 age = note->ages;
    int32_t step = 0;
    for (; step < steps; step += ATC_FM_SPAN) {
        float *out = note->outputs[which] + step;
        const atc_v8 turns =
            mul_add(age, kind == STEADY_SINE ? speed.start : along(speed, age), phase);
        const atc_v8 x = wrap(add_outputs(turns, note, heard, step));
        const atc_v8 gain =
            atc_v8_mul(envelope, kind == STEADY_SINE ? level.start : along(level, age));
        if (kind == SHAPED) {
            const uint32_t shapes = 1U << (uint32_t)wave;
            atc_v8_store(out, atc_v8_mul(shape(atc_v8_splat(wave), shapes, x, out), gain));
        } else {
            atc_v8_store(out,
                         kind == NOISE ? atc_v8_mul(atc_v8_load(out), gain) : scaled_sine(x, gain));
        }
        before = envelope;
        envelope = atc_v8_mul(envelope, ratio);
        age = atc_v8_add(age, atc_v8_splat(ATC_FM_SPAN));
    }
    // The next call may begin inside the last span.
    float ends[2 * ATC_FM_SPAN];
    atc_v8_store(ends, before);
    atc_v8_store(ends + ATC_FM_SPAN, envelope);
    atc_v8_store(lanes->envelopes[lane], atc_v8_load(ends + ATC_FM_SPAN - (step - steps)));
    note->sounding |= 1U << which;
}

// The special passes give the samples that the general ones would, sooner. WebAssembly does without
// them to stay small, and so does the scalar path, which tests compare with.
#if !defined(__wasm__) && (defined(ATC_VECTOR_AVX2) || defined(ATC_VECTOR_SIMD128))
#define SPECIAL_PASSES true
#else
#define SPECIAL_PASSES false
#endif

static void run_operator(note_run *note, int32_t which) {
    atc_fm_operator_lanes *lanes = &note->group->operators[which];
    const int32_t lane = note->lane;
    const float wave = lanes->wave[lane];
    if (wave == ATC_FM_NOISE) {
        // The last span is not all written.
        atc_v8_store(note->outputs[which] + (note->steps - 1) / ATC_FM_SPAN * ATC_FM_SPAN,
                     atc_v8_splat(0));
        make_lane_noise(lanes, lane, note->steps, note->outputs[which], 1);
    }
    if (lanes->envelopes[lane][0] == 0) {
        return;
    }
    if (SPECIAL_PASSES && wave == ATC_FM_NOISE) {
        run_pass(note, which, NOISE);
    } else if (wave != ATC_FM_SINE) {
        run_pass(note, which, SHAPED);
    } else if (SPECIAL_PASSES && lanes->speed.slope[lane] == 0 && lanes->level.slope[lane] == 0) {
        run_pass(note, which, STEADY_SINE);
    } else {
        run_pass(note, which, SINE);
    }
}

static void take_feedback(note_run *note) {
    const float *first = (const float *)note->group->first + note->lane;
    for (int32_t step = 0; step < note->steps; step += ATC_FM_SPAN) {
        float span[ATC_FM_SPAN];
        ATC_UNROLL
        for (int32_t i = 0; i < ATC_FM_SPAN; i++) {
            span[i] = first[(step + i) * ATC_FM_LANES];
        }
        atc_v8_store(note->outputs[0] + step, atc_v8_load(span));
    }
}

static void add_note(note_run *note, float *left, float *right) {
    static const float counts[ATC_FM_SPAN] = {0, 1, 2, 3, 4, 5, 6, 7};
    atc_fm_group *group = note->group;
    const int32_t lane = note->lane;
    const int32_t steps = note->steps;
    note->ages = atc_v8_add(atc_v8_load(counts), atc_v8_splat(group->age[lane]));
    group->age[lane] += (float)steps;
    note->sounding = HAS(group->feeding, lane);
    if (note->sounding != 0) {
        take_feedback(note);
    }
    for (int32_t i = (int32_t)note->sounding; i < ATC_FM_OPERATORS; i++) {
        run_operator(note, i);
    }
    const uint32_t carriers = group->carriers[lane] & note->sounding;
    const lane_line left_gain = line_of(&group->left, lane);
    const lane_line right_gain = line_of(&group->right, lane);
    atc_v8 age = note->ages;
    for (int32_t step = 0; step < steps; step += ATC_FM_SPAN) {
        const atc_v8 last = HAS(carriers, ATC_FM_OPERATORS - 1)
                                ? atc_v8_load(note->outputs[ATC_FM_OPERATORS - 1] + step)
                                : atc_v8_splat(0);
        const atc_v8 sum = add_outputs(last, note, carriers, step);
        add_to(left + step, atc_v8_mul(sum, along(left_gain, age)));
        add_to(right + step, atc_v8_mul(sum, along(right_gain, age)));
        age = atc_v8_add(age, atc_v8_splat(ATC_FM_SPAN));
    }
}

static void run(atc_fm_group *groups, int32_t group_count, int32_t steps, float *mix) {
    _Alignas(32) float sides[2][ATC_FM_MAX_STEPS];
    ATC_UNROLL
    for (int32_t step = 0; step < ATC_FM_MAX_STEPS; step += ATC_FM_SPAN) {
        atc_v8_store(sides[0] + step, atc_v8_splat(0));
        atc_v8_store(sides[1] + step, atc_v8_splat(0));
    }
    run_feedback(groups, group_count, steps);
    note_run note;
    note.steps = steps;
    for (note.group = groups; note.group < groups + group_count; note.group++) {
        for (uint64_t rest = note.group->used; rest != 0;) {
            note.lane = atc_take_bit(&rest);
            add_note(&note, sides[0], sides[1]);
        }
    }
    for (int32_t step = 0; step < steps; step += ATC_FM_SPAN) {
        const atc_v8 left = atc_v8_load(sides[0] + step);
        const atc_v8 right = atc_v8_load(sides[1] + step);
        const atc_v8 low = atc_v8_zip_low(left, right);
        const atc_v8 high = atc_v8_zip_high(left, right);
        add_to(mix + 2 * step, atc_v8_low_halves(low, high));
        add_to(mix + 2 * step + ATC_FM_SPAN, atc_v8_high_halves(low, high));
    }
}

const atc_fm_kernel ATC_VECTOR_NAME(atc_fm_kernel) = {run, decimate};

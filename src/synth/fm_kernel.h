// The FM operators, eight notes at a time. Each operator makes a pass of its own, so that nothing
// waits for a modulator; only feedback has to, and there the groups take turns.
#include "synth/fm_decimator.h"
#include "synth/fm_sparse_kernel.h"
#include "synth/fm_waves.h"

ATC_ALWAYS_INLINE atc_v8 line_at(const atc_fm_line *line, atc_v8 age) {
    return mul_add(age, atc_v8_load(line->slope), atc_v8_load(line->start));
}

static void make_noise(atc_fm_operator_lanes *lanes, int32_t steps, atc_fm_row *out) {
    for (int32_t lane = 0; lane < ATC_FM_LANES; lane++) {
        if (lanes->noise_speed[lane] != 0) {
            make_lane_noise(lanes, lane, steps, (float *)out + lane, ATC_FM_LANES);
        }
    }
}

ATC_ALWAYS_INLINE atc_v8 phase_at(const atc_fm_operator_lanes *lanes, atc_v8 age) {
    return mul_add(age, line_at(&lanes->speed, age), atc_v8_load(lanes->phase));
}

// Operator `which` reads the outputs before its own, and finds its noise where it writes.
ATC_ALWAYS_INLINE void run_pass(atc_fm_group *group, int32_t which, uint32_t shapes, int32_t steps,
                                atc_fm_row *const *outputs) {
    atc_fm_operator_lanes *lanes = &group->operators[which];
    atc_v8 age = atc_v8_load(group->age);
    atc_v8 envelope = atc_v8_load(lanes->envelope);
    for (int32_t step = 0; step < steps; step++) {
        atc_v8 turns = phase_at(lanes, age);
        ATC_UNROLL
        for (int32_t from = 0; from < which; from++) {
            turns =
                mul_add(atc_v8_load(lanes->hears[from]), atc_v8_load(outputs[from][step]), turns);
        }
        float *out = outputs[which][step];
        const atc_v8 x = wrap(turns);
        const atc_v8 wave = shapes == 0 ? sine(x) : shape(atc_v8_load(lanes->wave), shapes, x, out);
        atc_v8_store(out, atc_v8_mul(wave, atc_v8_mul(envelope, line_at(&lanes->level, age))));
        envelope = atc_v8_mul(envelope, atc_v8_load(lanes->ratio));
        age = atc_v8_add(age, atc_v8_splat(1));
    }
    atc_v8_store(lanes->envelope, envelope);
}

static void run_shaped(atc_fm_group *group, int32_t which, int32_t steps,
                       atc_fm_row *const *outputs) {
    if (HAS(group->shapes[which], ATC_FM_NOISE)) {
        make_noise(&group->operators[which], steps, outputs[which]);
    }
    run_pass(group, which, group->shapes[which], steps, outputs);
}

ATC_ALWAYS_INLINE void run_operator(atc_fm_group *group, int32_t which, int32_t steps,
                                    atc_fm_row *const *outputs) {
    if (group->shapes[which] == 0) {
        run_pass(group, which, 0, steps, outputs);
    } else {
        run_shaped(group, which, steps, outputs);
    }
}

typedef struct feedback_loop {
    atc_v8 age, envelope, last, older;
} feedback_loop;

ATC_ALWAYS_INLINE feedback_loop open_loop(const atc_fm_group *group) {
    return (feedback_loop){atc_v8_load(group->age), atc_v8_load(group->operators[0].envelope),
                           atc_v8_load(group->last), atc_v8_load(group->older)};
}

ATC_ALWAYS_INLINE void close_loop(atc_fm_group *group, const feedback_loop *loop) {
    atc_v8_store(group->operators[0].envelope, loop->envelope);
    atc_v8_store(group->last, loop->last);
    atc_v8_store(group->older, loop->older);
}

ATC_ALWAYS_INLINE void step_loop(atc_fm_group *group, uint32_t shapes, int32_t step,
                                 feedback_loop *loop) {
    const atc_fm_operator_lanes *lanes = &group->operators[0];
    const atc_v8 age = loop->age;
    const atc_v8 x = wrap(atc_v8_add(atc_v8_add(phase_at(lanes, age), loop->older), loop->last));
    float *out = group->first[step];
    const atc_v8 wave = shapes == 0 ? sine(x) : shape(atc_v8_load(lanes->wave), shapes, x, out);
    atc_v8_store(out, atc_v8_mul(wave, atc_v8_mul(loop->envelope, line_at(&lanes->level, age))));
    loop->older = loop->last;
    const atc_v8 depth = atc_v8_mul(loop->envelope, line_at(&group->feedback, age));
    loop->last = shapes == 0 ? scaled_sine(x, depth) : atc_v8_mul(wave, depth);
    loop->envelope = atc_v8_mul(loop->envelope, atc_v8_load(lanes->ratio));
    loop->age = atc_v8_add(age, atc_v8_splat(1));
}

#ifdef __wasm__
#define FEW_LOOPS 1 // to stay small
#else
#define FEW_LOOPS 2
#endif

// One or two groups of sines. With so few to take turns, they are quicker kept in registers.
static void run_few_loops(atc_fm_group *const *groups, int32_t count, int32_t steps) {
    feedback_loop first = open_loop(groups[0]);
    feedback_loop last = open_loop(groups[count - 1]);
    for (int32_t step = 0; step < steps; step++) {
        step_loop(groups[0], 0, step, &first);
        if (count > 1) {
            step_loop(groups[1], 0, step, &last);
        }
    }
    close_loop(groups[count - 1], &last);
    close_loop(groups[0], &first);
}

static void run_feedback(atc_fm_group *groups, int32_t group_count, int32_t steps) {
    atc_fm_group *feeding[ATC_FM_MAX_GROUPS];
    int32_t count = 0;
    for (atc_fm_group *group = groups; group < groups + group_count; group++) {
        if (group->feeding == 0) {
            continue;
        }
        feeding[count++] = group;
        if (HAS(group->shapes[0], ATC_FM_NOISE)) {
            make_noise(&group->operators[0], steps, group->first);
        }
    }
    if (count > 0 && count <= FEW_LOOPS &&
        (feeding[0]->shapes[0] | feeding[count - 1]->shapes[0]) == 0) {
        run_few_loops(feeding, count, steps);
        return;
    }
    for (int32_t step = 0; count > 0 && step < steps; step++) {
        for (int32_t i = 0; i < count; i++) {
            feedback_loop loop = open_loop(feeding[i]);
            loop.age = atc_v8_add(loop.age, atc_v8_splat((float)step));
            step_loop(feeding[i], feeding[i]->shapes[0], step, &loop);
            close_loop(feeding[i], &loop);
        }
    }
}

static void run_group(atc_fm_group *group, int32_t steps, atc_fm_scratch *scratch) {
    atc_fm_row *const outputs[] = {group->first, scratch->outputs[0], scratch->outputs[1],
                                   scratch->outputs[2]};
    if (group->feeding == 0) {
        run_operator(group, 0, steps, outputs);
    }
    run_operator(group, 1, steps, outputs);
    run_operator(group, 2, steps, outputs);
    run_operator(group, 3, steps, outputs);

    atc_v8 age = atc_v8_load(group->age);
    for (int32_t step = 0; step < steps; step++) {
        atc_v8 sum = atc_v8_load(outputs[3][step]);
        ATC_UNROLL
        for (int32_t i = 0; i < ATC_FM_OPERATORS - 1; i++) {
            sum = mul_add(atc_v8_load(group->operators[i].carries), atc_v8_load(outputs[i][step]),
                          sum);
        }
        float *left = scratch->left[step];
        float *right = scratch->right[step];
        atc_v8_store(left, mul_add(sum, line_at(&group->left, age), atc_v8_load(left)));
        atc_v8_store(right, mul_add(sum, line_at(&group->right, age), atc_v8_load(right)));
        age = atc_v8_add(age, atc_v8_splat(1));
    }
    atc_v8_store(group->age, age);
}

ATC_ALWAYS_INLINE atc_v8 add_pairs(atc_v8 a, atc_v8 b) {
    return atc_v8_add(atc_v8_evens(a, b), atc_v8_odds(a, b));
}

// Each half holds the sums of four lanes: left and right at `step`, then at the next.
ATC_ALWAYS_INLINE atc_v8 add_lanes(const atc_fm_scratch *scratch, int32_t step) {
    return add_pairs(
        add_pairs(atc_v8_load(scratch->left[step]), atc_v8_load(scratch->right[step])),
        add_pairs(atc_v8_load(scratch->left[step + 1]), atc_v8_load(scratch->right[step + 1])));
}

static void run(atc_fm_group *groups, int32_t group_count, int32_t steps, atc_fm_scratch *scratch,
                float *mix) {
    run_feedback(groups, group_count, steps);
    if (is_sparse(groups, group_count)) {
        run_sparse(groups, group_count, steps, scratch, mix);
        return;
    }
    memset(scratch->left, 0, (size_t)steps * sizeof(atc_fm_row));
    memset(scratch->right, 0, (size_t)steps * sizeof(atc_fm_row));
    for (int32_t i = 0; i < group_count; i++) {
        if (groups[i].used != 0) {
            run_group(&groups[i], steps, scratch);
        }
    }
    for (int32_t step = 0; step < steps; step += 4) {
        const atc_v8 a = add_lanes(scratch, step);
        const atc_v8 b = add_lanes(scratch, step + 2);
        add_to(mix + 2 * step, atc_v8_add(atc_v8_low_halves(a, b), atc_v8_high_halves(a, b)));
    }
}

const atc_fm_kernel ATC_VECTOR_NAME(atc_fm_kernel) = {run, decimate};

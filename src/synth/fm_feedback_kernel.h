// The first operator of notes with feedback. Each step waits for the one before, so a vector holds
// one step of a group's eight notes, and the groups take turns.
#ifndef ATC_SYNTH_FM_FEEDBACK_KERNEL_H
#define ATC_SYNTH_FM_FEEDBACK_KERNEL_H

#include "synth/fm_waves.h"

ATC_ALWAYS_INLINE atc_v8 line_at(const atc_fm_line *line, atc_v8 age) {
    return mul_add(age, atc_v8_load(line->slope), atc_v8_load(line->start));
}

static void make_noise(atc_fm_group *group, int32_t steps) {
    atc_fm_operator_lanes *lanes = &group->operators[0];
    for (int32_t lane = 0; lane < ATC_FM_LANES; lane++) {
        if (HAS(group->feeding, lane) && lanes->noise_speed[lane] != 0) {
            make_lane_noise(lanes, lane, steps, (float *)group->first + lane, ATC_FM_LANES);
        }
    }
}

ATC_ALWAYS_INLINE atc_v8 phase_at(const atc_fm_operator_lanes *lanes, atc_v8 age) {
    return mul_add(age, line_at(&lanes->speed, age), atc_v8_load(lanes->phase));
}

typedef struct feedback_loop {
    atc_v8 age, envelope, last, older;
} feedback_loop;

ATC_ALWAYS_INLINE feedback_loop open_loop(const atc_fm_group *group) {
    return (feedback_loop){atc_v8_load(group->age), atc_v8_load(group->envelope),
                           atc_v8_load(group->last), atc_v8_load(group->older)};
}

ATC_ALWAYS_INLINE void close_loop(atc_fm_group *group, const feedback_loop *loop) {
    atc_v8_store(group->envelope, loop->envelope);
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
    loop->envelope = atc_v8_mul(loop->envelope, atc_v8_load(group->ratio));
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
        if (HAS(group->shapes, ATC_FM_NOISE)) {
            make_noise(group, steps);
        }
    }
    if (count > 0 && count <= FEW_LOOPS && (feeding[0]->shapes | feeding[count - 1]->shapes) == 0) {
        run_few_loops(feeding, count, steps);
        return;
    }
    for (int32_t step = 0; count > 0 && step < steps; step++) {
        for (int32_t i = 0; i < count; i++) {
            feedback_loop loop = open_loop(feeding[i]);
            loop.age = atc_v8_add(loop.age, atc_v8_splat((float)step));
            step_loop(feeding[i], feeding[i]->shapes, step, &loop);
            close_loop(feeding[i], &loop);
        }
    }
}

#endif

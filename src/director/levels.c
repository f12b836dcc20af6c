#include "director/internal.h"

static atc_level settled(float gain) {
    return (atc_level){.ramp = atc_ramp_holding(gain), .target = gain};
}

void atc_levels_settle(atc_director *director) {
    for (int32_t i = 0; i < director->plan->layer_count; i++) {
        const atc_plan_layer *layer = &director->plan->layers[i];
        atc_layer_levels *levels = &director->levels.layers[i];
        levels->curves = settled(atc_curve_gain(&director->parameters, layer));
        levels->cutoff = atc_curve_cutoff(&director->parameters, layer);
        levels->cutoff_ramp = atc_ramp_holding(levels->cutoff);
    }
    director->parameters.stale_volumes = 0;
    director->parameters.stale_cutoffs = 0;
}

static void ask_for(atc_level *level, float target, atc_quantum quantum, int32_t every,
                    double fade_beats) {
    level->waiting = target != level->ramp.to;
    level->target = target;
    level->quantum = quantum;
    level->every = every;
    level->fade_beats = fade_beats;
    level->at = ATC_NEVER;
}

void atc_director_set_layer(atc_director *director, int32_t layer, float gain,
                            const atc_plan_move *call) {
    atc_level *level = &director->levels.layers[layer].manual;
    const bool rises = gain > atc_ramp_value(&level->ramp, director->now);
    const double fade_beats = rises ? call->fade_in_beats : call->fade_out_beats;
    const bool timed = call->quantum > ATC_QUANTUM_IMMEDIATE || fade_beats > 0;
    if (director->phase == ATC_PHASE_IDLE || (director->phase == ATC_PHASE_STARTING && !timed)) {
        *level = settled(gain);
    } else {
        ask_for(level, gain,
                call->quantum == ATC_QUANTUM_DEFAULT ? ATC_QUANTUM_IMMEDIATE : call->quantum,
                call->every, fade_beats);
    }
    director->wake = director->now;
}

static int32_t fade_frames(const atc_director *director, const atc_level *level) {
    const int32_t shortest = atc_ramp_frames(director->plan->sample_rate);
    if (level->fade_beats <= 0 || director->current.section < 0) {
        return shortest;
    }
    const int64_t frame = director->now - director->current.origin;
    return atc_max32(1, atc_fade_frames(atc_current_section(director), frame, level->fade_beats));
}

static void run_level(atc_director *director, atc_level *level) {
    const int64_t now = director->now;
    if (level->waiting && director->phase != ATC_PHASE_STARTING) {
        if (level->at == ATC_NEVER || (director->timeline_moved && level->at > now)) {
            level->at = atc_projected_quantum(director, now, level->quantum, level->every);
        }
        if (level->at <= now) {
            atc_ramp_retarget(&level->ramp, now, level->target, fade_frames(director, level));
            level->waiting = false;
        }
        atc_wake_at(director, level->at);
    }
    atc_wake_at(director, level->ramp.end);
}

static void follow_curves(atc_director *director) {
    atc_parameters *parameters = &director->parameters;
    for (uint64_t rest = parameters->stale_volumes; rest != 0;) {
        const int32_t index = atc_take_bit(&rest);
        const atc_plan_layer *layer = &director->plan->layers[index];
        atc_level *level = &director->levels.layers[index].curves;
        const int64_t placed = level->waiting ? level->at : ATC_NEVER;
        ask_for(level, atc_curve_gain(parameters, layer), layer->quantum, layer->every,
                layer->fade_beats);
        level->at = placed;
    }
    for (uint64_t rest = parameters->stale_cutoffs; rest != 0;) {
        const int32_t index = atc_take_bit(&rest);
        atc_ramp *ramp = &director->levels.layers[index].cutoff_ramp;
        const float target = atc_curve_cutoff(parameters, &director->plan->layers[index]);
        if (target != ramp->to) {
            atc_ramp_retarget(ramp, director->now, target,
                              atc_ramp_frames(director->plan->sample_rate));
            director->levels.cutoffs_moving = true;
        }
    }
    parameters->stale_volumes = 0;
    parameters->stale_cutoffs = 0;
}

static void move_cutoffs(atc_director *director) {
    atc_levels *levels = &director->levels;
    levels->cutoffs_moving = false;
    for (int32_t i = 0; i < director->plan->layer_count; i++) {
        atc_layer_levels *layer = &levels->layers[i];
        layer->cutoff = atc_ramp_value(&layer->cutoff_ramp, director->now);
        levels->cutoffs_moving =
            levels->cutoffs_moving || atc_ramp_moving(&layer->cutoff_ramp, director->now);
    }
}

void atc_run_levels(atc_director *director, bool on_tick) {
    follow_curves(director);
    if (on_tick && director->levels.cutoffs_moving) {
        move_cutoffs(director);
    }
    for (int32_t i = 0; i < director->plan->layer_count; i++) {
        run_level(director, &director->levels.layers[i].curves);
        run_level(director, &director->levels.layers[i].manual);
    }
    atc_wake_at(director, director->levels.duck.end);
}

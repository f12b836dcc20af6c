// The director's commands and its step.
#include "director/internal.h"

enum {
    LOW_RATE_BELOW = 32000,
};

atc_status atc_director_init(atc_director *director, atc_arena *arena, const atc_plan *plan,
                             uint64_t seed, int32_t max_voices, atc_director_sink sink) {
    *director = (atc_director){
        .plan = plan,
        .sink = sink,
        .seed = seed,
        .tick_frames = plan->sample_rate < LOW_RATE_BELOW ? ATC_TICK_FRAMES / 4 : ATC_TICK_FRAMES,
        .current = {.section = -1, .voice = -1, .segment_to = -1},
        .next_voice = -1,
        .previous = -1,
        .voices = {.limit = max_voices},
        .levels = {.duck = atc_ramp_holding(1)},
        .sections =
            atc_arena_allocate(arena, (size_t)plan->section_count, sizeof(atc_section_memory)),
        .choices =
            atc_arena_allocate(arena, (size_t)plan->choice_state_count, sizeof(atc_choice_state)),
        .rules = atc_arena_allocate(arena, (size_t)plan->rule_count, sizeof(int32_t)),
        .pass_began_at = -1,
    };
    if (director->sections == NULL || director->choices == NULL || director->rules == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    ATC_TRY(atc_parameters_init(&director->parameters, arena, plan));
    const atc_plan_move call = atc_default_call();
    atc_request(director, ATC_REQUEST_NONE, -1, -1, &call);
    for (int32_t i = 0; i < plan->layer_count; i++) {
        atc_director_set_layer(director, i, 1, &call);
    }
    atc_levels_settle(director);
    return ATC_OK;
}

atc_event atc_event_about(const atc_director *director, atc_event_type type, int32_t section) {
    return (atc_event){
        .type = type,
        .frame = director->now,
        .name = section < 0 ? "" : director->plan->sections[section].id,
        .section = section,
        .rule = -1,
    };
}

void atc_emit(atc_director *director, atc_event event) {
    director->sink.emit(director->sink.context, &event);
}

static int32_t lateness(atc_director *director, int32_t voice) {
    return voice < 0 || director->sink.lateness == NULL
               ? 0
               : director->sink.lateness(director->sink.context, voice);
}

// If a voice is late, reports it and gives the next attempt a lead: 50 ms, doubling each time.
bool atc_misses(atc_director *director, int32_t voice, atc_retry *retry, int32_t section,
                int32_t rule) {
    const int32_t delay = lateness(director, voice);
    if (delay == 0) {
        return false;
    }
    const int64_t lead = director->plan->sample_rate / 20 * (int64_t)atc_bit(retry->misses);
    retry->not_before = director->now + delay + lead;
    retry->misses = atc_min32(retry->misses + 1, ATC_MOST_LEAD_DOUBLINGS);
    director->misses++;
    atc_event event = atc_event_about(director, ATC_EVENT_MISSED, section);
    event.rule = rule;
    event.reason = ATC_REASON_LATE_DATA;
    atc_emit(director, event);
    return true;
}

void atc_set_phase(atc_director *director, atc_phase phase) {
    director->phase = phase;
    director->entries++;
    director->wake = director->now;
}

// Starts a section out of silence on this frame: with its pickup, or rising from `entry` frames in.
void atc_start(atc_director *director, int32_t section, int64_t entry) {
    const int64_t now = director->now;
    const int64_t entered_at = now + (entry == 0 ? director->plan->sections[section].pickup : 0);
    const int32_t voice = atc_add_voice(director, section, entered_at - entry, now);
    if (entry > 0) {
        director->voices.slots[voice].rise =
            (atc_fade){now, atc_ramp_frames(director->plan->sample_rate), ATC_FADE_LINEAR};
    }
    atc_enter(director, voice, entered_at);
    atc_set_phase(director, ATC_PHASE_STARTING);
    director->start_retry_at = director->now;
    director->start_deadline = director->now + director->plan->sample_rate / 2;
}

void atc_director_cut(atc_director *director, int32_t fade_frames) {
    atc_cancel(director, ATC_REASON_COMMAND);
    if (atc_has_section(director)) {
        atc_leave(director);
    }
    for (uint64_t rest = director->voices.used; rest != 0;) {
        atc_voices_cut(&director->voices, atc_take_bit(&rest), director->now, fade_frames);
    }
    director->next_voice = -1;
    if (director->phase != ATC_PHASE_IDLE) {
        atc_set_phase(director, ATC_PHASE_STOPPING);
    }
}

void atc_director_play(atc_director *director, int32_t section, int64_t entry) {
    atc_director_cut(director, atc_cut_frames(director->plan->sample_rate));
    director->previous = -1;
    atc_start(director, section, atc_min64(entry, director->plan->sections[section].length - 1));
}

static bool same_call(const atc_plan_move *a, const atc_plan_move *b) {
    return a->quantum == b->quantum && a->every == b->every && a->entry == b->entry &&
           a->entry_marker == b->entry_marker && a->fade_curve == b->fade_curve &&
           a->fade_out_beats == b->fade_out_beats && a->fade_in_beats == b->fade_in_beats;
}

// Games repeat a call every frame; that must not keep pushing its boundary away.
static void replace_pending(atc_director *director, atc_request_kind kind, int32_t to,
                            const atc_plan_move *call) {
    const atc_transition *pending = &director->pending;
    if (pending->kind != kind || pending->to != to || !same_call(&pending->call, call)) {
        atc_cancel(director, ATC_REASON_COMMAND);
        atc_request(director, kind, to, -1, call);
    }
}

void atc_director_goto(atc_director *director, int32_t section, const atc_plan_move *call) {
    const int32_t to = section == ATC_TO_PREVIOUS ? director->previous : section;
    if (to < 0) {
        return;
    }
    if (director->phase == ATC_PHASE_FINISHING) {
        atc_start(director, to, 0);
    } else if (!atc_has_section(director)) {
        return;
    } else if (to == director->current.section || to == director->current.segment_to) {
        atc_cancel(director, ATC_REASON_COMMAND);
    } else {
        replace_pending(director, ATC_REQUEST_GOTO, to, call);
    }
}

void atc_director_stop(atc_director *director, const atc_plan_move *call) {
    if (atc_has_section(director)) {
        replace_pending(director, ATC_REQUEST_STOP, -1, call);
    } else if (director->phase == ATC_PHASE_FINISHING) {
        atc_set_phase(director, ATC_PHASE_STOPPING);
    }
}

void atc_director_set(atc_director *director, int32_t parameter, float value, bool now) {
    atc_parameters_set(&director->parameters, director->plan, parameter, value,
                       now || director->phase == ATC_PHASE_IDLE, director->now);
    director->wake = director->now;
}

void atc_director_reset_resume(atc_director *director, int32_t section) {
    for (int32_t i = 0; i < director->plan->section_count; i++) {
        if (section < 0 || i == section) {
            director->sections[i].left_at = 0;
        }
    }
    director->entries++;
    // A transition that is already on its way to the old place goes to the new one instead.
    int32_t rule = -1;
    const atc_transition pending = director->pending;
    if (pending.progress == ATC_PROGRESS_SCHEDULED && pending.to >= 0 &&
        (section < 0 || pending.to == section) && pending.entry > 0 &&
        atc_pending_move(director, &rule).entry == ATC_ENTRY_RESUME) {
        atc_cancel(director, ATC_REASON_COMMAND);
        atc_request(director, pending.kind, pending.to, pending.rule, &pending.call);
    }
}

static bool layers_sounding(const atc_director *director) {
    for (uint64_t rest = atc_voices_started(&director->voices, director->now); rest != 0;) {
        if (director->voices.slots[atc_take_bit(&rest)].stinger == ATC_STINGER_NONE) {
            return true;
        }
    }
    return false;
}

// Holds the first pass back until its audio is there, so that the music never starts with a gap.
static void try_start(atc_director *director) {
    atc_current *current = &director->current;
    if (director->now < director->start_retry_at) {
        return;
    }
    director->timeline_moved = true;
    const int32_t delay =
        director->now < director->start_deadline ? lateness(director, current->voice) : 0;
    if (delay == 0) {
        atc_set_phase(director, ATC_PHASE_PLAYING);
        director->tick_origin = director->now;
        if (!layers_sounding(director)) {
            atc_levels_settle(director);
        }
        return;
    }
    const int32_t wait = atc_max32(delay, ATC_TICK_FRAMES);
    atc_voices_shift(&director->voices, current->voice, wait);
    current->origin += wait;
    current->entered_at += wait;
    atc_skip_announcements_before(director, current->entered_at);
    director->pass_began_at = current->entered_at;
    director->start_retry_at += wait;
}

// Settles where the music goes on this frame. Each round that crosses a seam runs the rules again.
static void steer(atc_director *director) {
    for (;;) {
        if (director->phase == ATC_PHASE_STARTING) {
            try_start(director);
        }
        if (director->phase != ATC_PHASE_PLAYING) {
            return;
        }
        atc_run_rules(director);
        atc_advance_transition(director);
        atc_prepare_next_pass(director);
        if (atc_has_boundary(&director->pending) && director->pending.boundary <= director->now) {
            atc_land(director);
        } else if (atc_pass_end(director) <= director->now) {
            atc_continue(director);
        } else {
            return;
        }
    }
}

static void retire_voices(atc_director *director) {
    for (uint64_t rest = director->voices.used; rest != 0;) {
        const int32_t slot = atc_take_bit(&rest);
        const atc_voice *voice = &director->voices.slots[slot];
        if (voice->end <= director->now) {
            atc_voices_remove(&director->voices, slot);
            continue;
        }
        atc_wake_at(director, voice->start);
        atc_wake_at(director, voice->end);
        atc_wake_at(director, atc_fade_end(voice->rise));
        atc_wake_at(director, voice->fall.start);
    }
}

static void fall_silent(atc_director *director) {
    const bool stopped = director->phase == ATC_PHASE_STOPPING;
    atc_emit(director,
             atc_event_about(director, stopped ? ATC_EVENT_STOPPED : ATC_EVENT_FINISHED, -1));
    director->phase = ATC_PHASE_IDLE;
    director->entries++;
}

static int64_t frames_past_tick(const atc_director *director) {
    return (director->now - director->tick_origin) & (director->tick_frames - 1);
}

void atc_director_step(atc_director *director) {
    if (director->parameters.seeking && frames_past_tick(director) == 0) {
        atc_parameters_seek(&director->parameters, director->plan, director->now);
    }
    steer(director);
    atc_repeat_fading_passes(director);

    director->wake = ATC_NEVER;
    if (director->phase == ATC_PHASE_PLAYING) {
        atc_announce(director);
    }
    if (atc_has_boundary(&director->pending)) {
        atc_wake_at(director, director->pending.commit_at);
        atc_wake_at(director, director->pending.boundary);
    }
    atc_run_stingers(director);
    atc_run_levels(director, frames_past_tick(director) == 0);
    director->timeline_moved = false;
    retire_voices(director);

    if (director->phase >= ATC_PHASE_FINISHING && director->voices.used == 0) {
        fall_silent(director);
    }
    if (director->parameters.seeking || director->levels.cutoffs_moving) {
        atc_wake_at(director, director->now + director->tick_frames - frames_past_tick(director));
    }
}

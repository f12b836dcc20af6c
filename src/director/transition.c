// The pending transition, from its request to its boundary.
#include "director/internal.h"

static const double default_fade_out_beats = 0.5;

void atc_request(atc_director *director, atc_request_kind kind, int32_t to, int32_t rule,
                 const atc_plan_move *call) {
    director->pending = (atc_transition){
        .kind = kind,
        .to = to,
        .rule = rule,
        .call = *call,
        .voice = -1,
        .stinger_voice = -1,
        .tail_point = -1,
    };
    director->wake = director->now;
}

static atc_event pending_event(const atc_director *director, atc_event_type type,
                               atc_reason reason) {
    atc_event event = atc_event_about(director, type, director->pending.to);
    event.rule = director->pending.rule;
    event.reason = reason;
    return event;
}

static void unschedule(atc_director *director) {
    atc_transition *pending = &director->pending;
    const int32_t fade = atc_ramp_frames(director->plan->sample_rate);
    atc_voices_cut(&director->voices, pending->voice, director->now, fade);
    atc_voices_cut(&director->voices, pending->stinger_voice, director->now, fade);
    pending->voice = -1;
    pending->stinger_voice = -1;
    pending->progress = ATC_PROGRESS_NEW;
    director->timeline_moved = true;
}

static void forget(atc_director *director) {
    const atc_plan_move call = atc_default_call();
    atc_request(director, ATC_REQUEST_NONE, -1, -1, &call);
    director->parameters.rules_stale = true;
}

void atc_cancel(atc_director *director, atc_reason reason) {
    if (atc_has_boundary(&director->pending) && director->pending.kind != ATC_REQUEST_STOP) {
        atc_emit(director, pending_event(director, ATC_EVENT_CANCELLED, reason));
    }
    unschedule(director);
    forget(director);
}

// Where in its pass a boundary falls; the end counts as the full length.
static int64_t frame_in_pass(const atc_director *director, int64_t boundary) {
    const int64_t elapsed = boundary - director->current.origin;
    return elapsed <= 0 ? elapsed : (elapsed - 1) % atc_current_section(director)->length + 1;
}

static int64_t quantum_from(const atc_director *director, const atc_plan_move *move,
                            int64_t earliest) {
    return atc_quantum_from(atc_current_section(director), director->current.origin, earliest,
                            move->quantum, move->every);
}

// The earliest boundary so far, and what put it there.
typedef struct search {
    const atc_director *director;
    const atc_plan_move *move;
    int64_t boundary;
    atc_reason reason;
} search;

static void wait_until(search *found, int64_t earliest, atc_reason reason) {
    if (earliest > found->boundary) {
        found->boundary = quantum_from(found->director, found->move, earliest);
        found->reason = reason;
    }
}

// How much of the destination sounds before the boundary.
static int64_t pickup_at(const search *found, int32_t to) {
    const atc_director *director = found->director;
    if (found->move->segment >= 0) {
        return director->plan->sections[found->move->segment].pickup;
    }
    const int64_t left_at = frame_in_pass(director, found->boundary);
    const bool from_start = atc_entry_frame(director, found->move, to, left_at) == 0;
    return from_start ? director->plan->sections[to].pickup : 0;
}

static int64_t dwell_end(const atc_director *director, int32_t rule) {
    const atc_plan_section *section = atc_current_section(director);
    const double by_rule = director->plan->rules[rule].min_dwell_beats;
    const double beats = by_rule > section->min_dwell_beats ? by_rule : section->min_dwell_beats;
    if (beats <= 0) {
        return 0;
    }
    // Counted along the beat lines, so that a dwell of whole bars ends on a bar line.
    const atc_current *current = &director->current;
    const int64_t first_origin = current->origin - (current->pass - 1) * section->length;
    const double end = atc_grid_beat_at(section->grid, current->entered_at - first_origin) + beats;
    const int64_t passes = (int64_t)(end / section->length_beats);
    return first_origin + passes * section->length +
           atc_grid_frame_of_beat(section->grid, end - (double)passes * section->length_beats);
}

static search find_boundary(const atc_director *director, const atc_plan_move *move, int32_t to,
                            int32_t dwell_rule, int64_t not_before) {
    const int64_t now = director->now;
    const int64_t first_sound = atc_max64(now, not_before);
    search found = {director, move, quantum_from(director, move, now), ATC_REASON_NONE};
    if (to < 0 && move->quantum == ATC_QUANTUM_IMMEDIATE && now < director->current.entered_at) {
        found.boundary = now; // a stop does not sit through the first pickup
        return found;
    }
    wait_until(&found, director->current.entered_at + atc_ramp_frames(director->plan->sample_rate),
               ATC_REASON_JUST_ENTERED);
    wait_until(&found, first_sound, ATC_REASON_LATE_DATA);
    if (dwell_rule >= 0) {
        wait_until(&found, dwell_end(director, dwell_rule), ATC_REASON_DWELL);
    }
    if (move->stinger >= 0) {
        wait_until(&found, first_sound + director->plan->sections[move->stinger].pickup,
                   ATC_REASON_STINGER);
    }
    if (to >= 0 && found.boundary - pickup_at(&found, to) < first_sound) {
        // A sync entry has a pickup only where it wraps to the start, so the next quantum may do.
        wait_until(&found, found.boundary + 1, ATC_REASON_PICKUP);
        wait_until(&found, first_sound + pickup_at(&found, to), ATC_REASON_PICKUP);
    }
    return found;
}

bool atc_director_forecast(const atc_director *director, int32_t rule, int32_t *section,
                           int64_t *entry) {
    const atc_plan_move *move = &director->plan->rules[rule].move;
    *section = atc_rule_destination(director, rule);
    if (*section < 0) {
        return false;
    }
    int64_t left_at = 0;
    if (move->entry == ATC_ENTRY_SYNC) {
        const int32_t dwell_rule = director->plan->rules[rule].automatic ? rule : -1;
        left_at = frame_in_pass(director,
                                find_boundary(director, move, *section, dwell_rule, 0).boundary);
    }
    *entry = atc_entry_frame(director, move, *section, left_at);
    return true;
}

static int32_t tail_point_at(const atc_plan_section *section, int64_t frame) {
    for (int32_t i = 0; i < section->marker_count; i++) {
        if (section->markers[i].tail_point && section->markers[i].frame == frame) {
            return i;
        }
    }
    return -1;
}

// Decides how the current section is left, and returns how long `first` takes to rise.
static int32_t plan_fades(atc_director *director, const atc_plan_move *move, int32_t first,
                          int64_t first_entry) {
    atc_transition *pending = &director->pending;
    const atc_plan_section *from = atc_current_section(director);
    const int64_t left_at = frame_in_pass(director, pending->boundary);
    const int32_t tail_point = tail_point_at(from, left_at);
    const bool has_ending = left_at == from->length || tail_point >= 0;
    const bool rises = first >= 0 && move->fade_in_beats > 0;
    // A loop plays on under a crossfade, which would otherwise have a hole.
    const bool loops_on = from->passes != 1 && pending->boundary < atc_last_pass_end(director);

    pending->natural = has_ending && !(rises && loops_on);
    pending->tail_point = pending->natural ? tail_point : -1;
    pending->fall = ATC_NO_FADE;
    if (pending->natural) {
        return 0;
    }
    const int32_t rise =
        rises ? atc_fade_frames(&director->plan->sections[first], first_entry, move->fade_in_beats)
              : 0;
    int32_t fall = rise;
    if (move->fade_out_beats >= 0 || !has_ending) {
        fall = atc_fade_frames(from, left_at % from->length,
                               move->fade_out_beats < 0 ? default_fade_out_beats
                                                        : move->fade_out_beats);
    }
    pending->fall = (atc_fade){pending->boundary, fall, move->fade_curve};
    return move->fade_in_beats < 0 && first_entry > 0 ? fall : rise;
}

static void add_voices(atc_director *director, const atc_plan_move *move) {
    atc_transition *pending = &director->pending;
    const int64_t boundary = pending->boundary;
    pending->commit_at = boundary;
    if (pending->to < 0) {
        (void)plan_fades(director, move, -1, 0);
        return;
    }
    pending->entry =
        atc_entry_frame(director, move, pending->to, frame_in_pass(director, boundary));
    const int32_t first = move->segment >= 0 ? move->segment : pending->to;
    const int64_t first_entry = move->segment >= 0 ? 0 : pending->entry;
    const int32_t rise = plan_fades(director, move, first, first_entry);
    const int64_t start =
        boundary - (first_entry == 0 ? director->plan->sections[first].pickup : 0);
    pending->voice = atc_add_voice(director, first, boundary - first_entry, start);
    if (rise > 0) {
        director->voices.slots[pending->voice].rise = (atc_fade){start, rise, move->fade_curve};
    }
    pending->commit_at = start;
    if (move->stinger >= 0) {
        pending->stinger_voice = atc_add_stinger_voice(director, move->stinger, boundary);
        pending->commit_at = atc_min64(start, director->voices.slots[pending->stinger_voice].start);
    }
}

static void schedule(atc_director *director) {
    atc_transition *pending = &director->pending;
    int32_t rule = -1;
    const atc_plan_move move = atc_pending_move(director, &rule);
    pending->rule = rule;
    const search found =
        find_boundary(director, &move, pending->to, pending->kind == ATC_REQUEST_RULE ? rule : -1,
                      pending->retry.not_before);
    const bool fits = found.boundary <= atc_last_pass_end(director);
    pending->progress = fits ? ATC_PROGRESS_SCHEDULED : ATC_PROGRESS_DEFERRED;
    if (fits) {
        pending->boundary = found.boundary;
        add_voices(director, &move);
        director->timeline_moved = true;
    }
    if (pending->kind != ATC_REQUEST_STOP) {
        atc_event event =
            pending_event(director, fits ? ATC_EVENT_SCHEDULED : ATC_EVENT_DEFERRED, found.reason);
        event.at = fits ? found.boundary : 0;
        atc_emit(director, event);
    }
}

// The transition either sounds whole from here on, or not at all.
static void commit(atc_director *director) {
    atc_transition *pending = &director->pending;
    if (!atc_misses(director, pending->voice, &pending->retry, pending->to, pending->rule) &&
        !atc_misses(director, pending->stinger_voice, &pending->retry, pending->to,
                    pending->rule)) {
        pending->progress = ATC_PROGRESS_COMMITTED;
        if (pending->stinger_voice >= 0 && !atc_stinger_allowed(director, pending->stinger_voice)) {
            pending->stinger_voice = -1;
        }
        return;
    }
    unschedule(director);
    schedule(director);
}

void atc_advance_transition(atc_director *director) {
    atc_transition *pending = &director->pending;
    if (pending->kind == ATC_REQUEST_NONE) {
        return;
    }
    if (pending->progress == ATC_PROGRESS_NEW) {
        schedule(director);
    }
    if (pending->progress == ATC_PROGRESS_SCHEDULED && pending->commit_at <= director->now) {
        commit(director);
    }
}

static void release_current_voice(atc_director *director) {
    const atc_transition *pending = &director->pending;
    const atc_plan_section *from = atc_current_section(director);
    atc_voice *voice = &director->voices.slots[director->current.voice];
    if (!pending->natural) {
        voice->fall = pending->fall;
        voice->end = atc_min64(voice->end, atc_fade_end(pending->fall));
        voice->passes_after = atc_passes_left(director);
    } else if (pending->tail_point >= 0) {
        voice->tail_point = pending->tail_point;
        voice->end = director->now + from->markers[pending->tail_point].tail_frames;
        director->voices.changes++;
    }
}

void atc_land(atc_director *director) {
    const atc_transition landed = director->pending;
    release_current_voice(director);
    atc_leave(director);
    if (landed.stinger_voice >= 0) {
        director->voices.slots[landed.stinger_voice].stinger = ATC_STINGER_DUE;
    }
    forget(director);
    if (landed.voice < 0) {
        atc_set_phase(director, ATC_PHASE_STOPPING);
        return;
    }
    director->transitions++;
    atc_enter(director, landed.voice, director->now);
    if (director->current.section != landed.to) {
        director->current.segment_to = landed.to;
        director->current.segment_entry = landed.entry;
    }
}

#include "director/exact.h"

#include "director/internal.h"
#include "director/memory.h"

// Frames are stored as distances from `now`, which keeps them short. 0 stands for ATC_NEVER.
static void pass_frame(atc_archive *archive, int64_t *frame, int64_t now) {
    int64_t stored = *frame == ATC_NEVER ? 0 : *frame - now + (*frame >= now ? 1 : 0);
    atc_archive_int64(archive, &stored, -2 * ATC_MAX_CLOCK, ATC_MAX_CLOCK);
    *frame = stored == 0 ? ATC_NEVER : now + stored - (stored > 0 ? 1 : 0);
}

static void pass_past_or_near(atc_archive *archive, int64_t *frame, int64_t now) {
    pass_frame(archive, frame, now);
    atc_archive_require(archive, *frame != ATC_NEVER);
}

static void pass_index(atc_archive *archive, int32_t *index, int32_t count) {
    atc_archive_int32(archive, index, -1, count - 1);
}

static atc_quantum pass_quantum(atc_archive *archive, atc_quantum quantum, int32_t *every) {
    *every = atc_max32(1, atc_archive_small(archive, *every, INT32_MAX));
    return (atc_quantum)atc_archive_small(archive, (int32_t)quantum, ATC_QUANTUM_EXIT_MARKER);
}

static void pass_fade(atc_archive *archive, atc_fade *fade, int64_t now) {
    pass_frame(archive, &fade->start, now);
    if (fade->start != ATC_NEVER) {
        fade->frames = atc_archive_small(archive, fade->frames, ATC_MAX_FADE_FRAMES);
        fade->curve =
            (atc_fade_curve)atc_archive_small(archive, (int32_t)fade->curve, ATC_FADE_EXPONENTIAL);
    } else {
        *fade = ATC_NO_FADE;
    }
}

static void pass_retry(atc_archive *archive, atc_retry *retry, int64_t now) {
    retry->misses = atc_archive_small(archive, retry->misses, ATC_MOST_LEAD_DOUBLINGS);
    if (retry->misses > 0) {
        pass_past_or_near(archive, &retry->not_before, now);
    }
}

void atc_archive_ramp(atc_archive *archive, atc_ramp *ramp, int64_t now, float highest) {
    atc_ramp passed = *ramp;
    const int32_t left =
        atc_archive_small(archive, (int32_t)atc_max64(ramp->end - now, 0), ATC_MAX_FADE_FRAMES);
    atc_archive_float(archive, &passed.to, 0, highest);
    if (left == 0) {
        *ramp = atc_ramp_holding(passed.to);
        return;
    }
    const int32_t done =
        atc_archive_small(archive, (int32_t)(now - ramp->start), ATC_MAX_FADE_FRAMES);
    atc_archive_float(archive, &passed.from, 0, highest);
    *ramp = atc_ramp_holding(passed.from);
    atc_ramp_retarget(ramp, atc_max64(now - done, 0), passed.to, done + left);
}

static void pass_level(atc_archive *archive, atc_level *level, int64_t now, float highest) {
    atc_archive_ramp(archive, &level->ramp, now, highest);
    atc_archive_bool(archive, &level->waiting);
    if (!level->waiting) {
        level->target = level->ramp.to;
        return;
    }
    atc_archive_float(archive, &level->target, 0, highest);
    level->quantum = pass_quantum(archive, level->quantum, &level->every);
    atc_archive_double(archive, &level->fade_beats);
    atc_archive_require(archive, level->fade_beats <= ATC_MAX_FADE_BEATS);
    pass_frame(archive, &level->at, now);
}

static void pass_levels(atc_archive *archive, atc_director *director) {
    static const float highest_log_cutoff = 12;
    atc_levels *levels = &director->levels;
    for (int32_t i = 0; i < director->plan->layer_count; i++) {
        atc_layer_levels *layer = &levels->layers[i];
        pass_level(archive, &layer->curves, director->now, ATC_MAX_CURVE_GAIN);
        pass_level(archive, &layer->manual, director->now, ATC_MAX_GAIN);
        if (director->plan->layers[i].filter != ATC_FILTER_NONE) {
            atc_archive_ramp(archive, &layer->cutoff_ramp, director->now, highest_log_cutoff);
            atc_archive_float(archive, &layer->cutoff, 0, highest_log_cutoff);
        }
    }
    atc_archive_bool(archive, &levels->cutoffs_moving);
    atc_archive_ramp(archive, &levels->duck, director->now, 1);
    levels->duck_release = atc_archive_small(archive, levels->duck_release, ATC_MAX_FADE_FRAMES);
}

static void pass_parameters(atc_archive *archive, atc_director *director) {
    atc_parameters *parameters = &director->parameters;
    const int32_t all_layers = (int32_t)atc_bit(director->plan->layer_count) - 1;
    for (int32_t i = 0; i < director->plan->parameter_count; i++) {
        // The target is in the memory, which keeps the value to a float's precision only.
        atc_parameter *parameter = &parameters->all[i];
        const atc_plan_parameter *definition = &director->plan->parameters[i];
        bool seeking = parameter->value != parameter->target;
        atc_archive_bool(archive, &seeking);
        if (seeking) {
            atc_archive_double(archive, &parameter->value);
            pass_past_or_near(archive, &parameter->moved_at, director->now);
            atc_archive_require(archive, parameter->value >= definition->min &&
                                             parameter->value <= definition->max &&
                                             parameter->moved_at <= director->now);
            parameters->seeking = true;
        }
    }
    atc_archive_bool(archive, &parameters->rules_stale);
    parameters->stale_volumes =
        (uint32_t)atc_archive_small(archive, (int32_t)parameters->stale_volumes, all_layers);
    parameters->stale_cutoffs =
        (uint32_t)atc_archive_small(archive, (int32_t)parameters->stale_cutoffs, all_layers);
}

static void pass_tail_point(atc_archive *archive, int32_t *marker,
                            const atc_plan_section *section) {
    pass_index(archive, marker, section->marker_count);
    atc_archive_require(archive, *marker < 0 || section->markers[*marker].tail_point);
}

static void pass_voice(atc_archive *archive, const atc_director *director, atc_voice *voice) {
    const int64_t now = director->now;
    voice->section = atc_archive_small(archive, voice->section, director->plan->section_count - 1);
    const atc_plan_section *section = &director->plan->sections[voice->section];
    pass_past_or_near(archive, &voice->origin, now);
    pass_past_or_near(archive, &voice->start, now);
    pass_past_or_near(archive, &voice->end, now);
    pass_tail_point(archive, &voice->tail_point, section);
    pass_fade(archive, &voice->rise, now);
    pass_fade(archive, &voice->fall, now);
    pass_fade(archive, &voice->cut, now);
    atc_archive_int64(archive, &voice->passes_after, 0, ATC_NEVER);
    for (int32_t i = 0; i < section->stem_count; i++) {
        voice->takes[i] = (uint8_t)atc_archive_small(archive, voice->takes[i],
                                                     section->stems[i].choice.count - 1);
    }
    voice->stinger =
        (atc_stinger_stage)atc_archive_small(archive, (int32_t)voice->stinger, ATC_STINGER_SOUNDED);
    if (voice->stinger == ATC_STINGER_WAITING) {
        atc_archive_bool(archive, &voice->placed);
        voice->quantum = pass_quantum(archive, voice->quantum, &voice->every);
        pass_retry(archive, &voice->retry, now);
    }
    atc_archive_require(
        archive, (voice->stinger != ATC_STINGER_NONE) == (section->kind == ATC_KIND_STINGER) &&
                     voice->start >= voice->origin - section->pickup &&
                     voice->start <= voice->end &&
                     (voice->stinger == ATC_STINGER_NONE ||
                      voice->start == voice->origin - section->pickup) &&
                     (voice->passes_after == 0 ||
                      (voice->fall.start <= now && voice->origin + section->length >= now)));
}

static void pass_voices(atc_archive *archive, atc_director *director) {
    atc_voices *voices = &director->voices;
    atc_archive_bits(archive, &voices->used);
    atc_archive_require(archive,
                        voices->limit == ATC_MAX_VOICES || voices->used < atc_bit(voices->limit));
    for (uint64_t rest = voices->used; rest != 0 && !archive->failed;) {
        atc_voice *voice = &voices->slots[atc_take_bit(&rest)];
        pass_voice(archive, director, voice);
        if (atc_archive_reading(archive)) {
            voice->serial = ++voices->last_serial;
            voices->changes++;
        }
    }
    atc_archive_require(archive,
                        atc_waiting_stingers(voices) <= voices->limit - ATC_RESERVED_VOICES);
}

static void pass_current(atc_archive *archive, atc_director *director) {
    const atc_plan *plan = director->plan;
    atc_current *current = &director->current;
    pass_index(archive, &current->section, plan->section_count);
    pass_index(archive, &current->voice, ATC_MAX_VOICES);
    pass_index(archive, &director->next_voice, ATC_MAX_VOICES);
    pass_past_or_near(archive, &current->origin, director->now);
    pass_past_or_near(archive, &current->entered_at, director->now);
    pass_past_or_near(archive, &director->pass_began_at, director->now);
    atc_archive_int64(archive, &current->pass, 0, ATC_MAX_CLOCK);
    atc_archive_int64(archive, &current->passes_before, 0, current->pass);
    atc_archive_bool(archive, &current->announced);
    pass_index(archive, &current->segment_to, plan->section_count);
    atc_archive_int64(archive, &current->segment_entry, 0,
                      current->segment_to < 0 ? 0 : plan->sections[current->segment_to].length - 1);
    if (director->phase == ATC_PHASE_STARTING) {
        pass_past_or_near(archive, &director->start_deadline, director->now);
        pass_past_or_near(archive, &director->start_retry_at, director->now);
    }
}

static void pass_pending(atc_archive *archive, atc_director *director) {
    const atc_plan *plan = director->plan;
    atc_transition *pending = &director->pending;
    pending->kind =
        (atc_request_kind)atc_archive_small(archive, (int32_t)pending->kind, ATC_REQUEST_STOP);
    if (pending->kind == ATC_REQUEST_NONE) {
        return;
    }
    pending->progress = (atc_progress)atc_archive_small(archive, (int32_t)pending->progress,
                                                        ATC_PROGRESS_COMMITTED);
    pass_index(archive, &pending->to, plan->section_count);
    pass_index(archive, &pending->rule, plan->rule_count);
    atc_archive_call(archive, &pending->call);
    pass_retry(archive, &pending->retry, director->now);
    atc_archive_require(archive, director->current.section >= 0);
    if (atc_has_boundary(pending) && !archive->failed) {
        pass_past_or_near(archive, &pending->boundary, director->now);
        pass_past_or_near(archive, &pending->commit_at, director->now);
        pass_index(archive, &pending->voice, ATC_MAX_VOICES);
        pass_index(archive, &pending->stinger_voice, ATC_MAX_VOICES);
        atc_archive_int64(archive, &pending->entry, 0,
                          pending->to < 0 ? 0 : plan->sections[pending->to].length - 1);
        atc_archive_bool(archive, &pending->natural);
        pass_tail_point(archive, &pending->tail_point, atc_current_section(director));
        pass_fade(archive, &pending->fall, director->now);
    }
}

static bool is_playable(const atc_plan *plan, int32_t section) {
    return section >= 0 && plan->sections[section].kind == ATC_KIND_SECTION;
}

// Whether a slot holds a whole pass, untouched by any exit, in which `frame` lies.
static bool holds_pass(const atc_director *director, int32_t slot, int64_t frame) {
    if (!atc_has_bit(director->voices.used, slot)) {
        return false;
    }
    const atc_voice *voice = &director->voices.slots[slot];
    const atc_plan_section *section = &director->plan->sections[voice->section];
    return voice->stinger == ATC_STINGER_NONE && voice->cut.start == ATC_NEVER &&
           voice->fall.start == ATC_NEVER && voice->tail_point < 0 &&
           voice->end == voice->origin + section->length + section->tail &&
           frame >= voice->origin - section->pickup && frame <= voice->origin + section->length;
}

static bool current_is_sound(const atc_director *director) {
    const atc_current *current = &director->current;
    const bool starting = director->phase == ATC_PHASE_STARTING;
    if (!holds_pass(director, current->voice, starting ? current->entered_at : director->now)) {
        return false;
    }
    const atc_voice *voice = &director->voices.slots[current->voice];
    if (voice->section != current->section || voice->origin != current->origin ||
        current->pass < 1 ||
        current->pass > ATC_MAX_CLOCK / atc_current_section(director)->length ||
        atc_passes_left(director) < 0) {
        return false;
    }
    if (starting && (director->start_retry_at != voice->start || voice->start < director->now ||
                     director->next_voice >= 0 || atc_has_boundary(&director->pending))) {
        return false;
    }
    const bool in_segment = atc_current_section(director)->kind == ATC_KIND_TRANSITION;
    return in_segment ? is_playable(director->plan, current->segment_to) : current->segment_to < 0;
}

static bool next_is_sound(const atc_director *director) {
    if (director->next_voice < 0) {
        return true;
    }
    int32_t section = director->current.section;
    int64_t entry = 0;
    if (atc_passes_left(director) == 0 && !atc_section_after(director, &section, &entry)) {
        return false;
    }
    const int64_t seam = atc_pass_end(director);
    const atc_voice *voice = &director->voices.slots[director->next_voice];
    return holds_pass(director, director->next_voice, seam) && voice->section == section &&
           voice->origin == seam - entry;
}

static bool pending_is_sound(const atc_director *director) {
    const atc_transition *pending = &director->pending;
    const atc_plan *plan = director->plan;
    const bool stops = pending->kind == ATC_REQUEST_STOP;
    const int32_t markers = pending->to < 0 ? 0 : plan->sections[pending->to].marker_count;
    if ((stops ? pending->to >= 0 || pending->rule >= 0 : !is_playable(plan, pending->to)) ||
        (pending->kind == ATC_REQUEST_RULE &&
         (pending->rule < 0 || plan->rules[pending->rule].to == -1)) ||
        pending->call.entry_marker >= markers) {
        return false;
    }
    if (!atc_has_boundary(pending)) {
        return true;
    }
    const atc_voices *voices = &director->voices;
    if (pending->boundary < director->now || pending->boundary > atc_last_pass_end(director) ||
        pending->commit_at > pending->boundary ||
        (!pending->natural && pending->fall.start != pending->boundary) ||
        (pending->stinger_voice >= 0 &&
         (!atc_has_bit(voices->used, pending->stinger_voice) ||
          voices->slots[pending->stinger_voice].stinger != ATC_STINGER_BOUND ||
          voices->slots[pending->stinger_voice].end <= pending->boundary))) {
        return false;
    }
    if (stops || pending->voice < 0) {
        return stops && pending->voice < 0;
    }
    const int32_t first = voices->slots[pending->voice].section;
    return pending->voice != director->current.voice && pending->voice != director->next_voice &&
           holds_pass(director, pending->voice, pending->boundary) &&
           (first == pending->to || plan->sections[first].kind == ATC_KIND_TRANSITION);
}

static bool is_sound(const atc_director *director) {
    const bool nothing_pending = director->pending.kind == ATC_REQUEST_NONE;
    if (!atc_has_section(director)) {
        return nothing_pending && director->current.voice < 0 && director->next_voice < 0;
    }
    return current_is_sound(director) && next_is_sound(director) &&
           (nothing_pending || pending_is_sound(director));
}

// The memory has been read before this, at the same `now`.
void atc_archive_director(atc_archive *archive, atc_director *director) {
    int64_t since_tick_origin = (director->now - director->tick_origin) % ATC_TICK_FRAMES;
    atc_archive_int64(archive, &since_tick_origin, 0, ATC_TICK_FRAMES - 1);
    director->tick_origin = director->now - since_tick_origin;
    director->phase =
        (atc_phase)atc_archive_small(archive, (int32_t)director->phase, ATC_PHASE_STOPPING);
    atc_archive_bool(archive, &director->timeline_moved);
    pass_parameters(archive, director);
    pass_levels(archive, director);
    pass_voices(archive, director);
    pass_current(archive, director);
    pass_pending(archive, director);
    if (!atc_archive_reading(archive) || archive->failed) {
        return;
    }
    atc_archive_require(archive, is_sound(director));
    if (!archive->failed && atc_has_section(director)) {
        atc_list_rules(director);
        director->parameters.rules_stale = true; // the fingerprint leaves out when rules apply
        const bool starting = director->phase == ATC_PHASE_STARTING;
        atc_skip_announcements_before(director,
                                      starting ? director->current.entered_at : director->now);
    }
    director->entries++;
    director->wake = director->now;
}

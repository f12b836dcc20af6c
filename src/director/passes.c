// The current section, pass by pass, and what follows it when nothing intervenes.
#include "director/internal.h"

int32_t atc_director_next_take(const atc_director *director, const atc_plan_stem *stem) {
    return atc_choice_peek(&stem->choice, director->choices, director->seed);
}

static uint64_t essential_voices(const atc_director *director) {
    uint64_t essential = atc_bit(director->current.voice) | atc_bit(director->next_voice) |
                         atc_bit(director->pending.voice) |
                         atc_bit(director->pending.stinger_voice);
    for (uint64_t rest = director->voices.used; rest != 0;) {
        const int32_t slot = atc_take_bit(&rest);
        essential |=
            director->voices.slots[slot].stinger == ATC_STINGER_WAITING ? atc_bit(slot) : 0;
    }
    return essential;
}

int32_t atc_add_voice(atc_director *director, int32_t section, int64_t origin, int64_t start) {
    const atc_plan_section *definition = &director->plan->sections[section];
    const int32_t slot =
        atc_voices_take(&director->voices, essential_voices(director), director->now,
                        atc_cut_frames(director->plan->sample_rate));
    atc_voice *voice = &director->voices.slots[slot];
    voice->section = section;
    voice->origin = origin;
    voice->start = start;
    voice->end = origin + definition->length + definition->tail;
    for (int32_t i = 0; i < definition->stem_count; i++) {
        voice->takes[i] = (uint8_t)atc_director_next_take(director, &definition->stems[i]);
    }
    return slot;
}

void atc_remember_takes(atc_director *director, const atc_voice *voice) {
    const atc_plan_section *section = &director->plan->sections[voice->section];
    for (int32_t i = 0; i < section->stem_count; i++) {
        atc_choice_commit(&section->stems[i].choice, director->choices, voice->takes[i]);
    }
}

static void aim_at_beat(atc_director *director, int64_t beat) {
    const atc_plan_section *section = atc_current_section(director);
    atc_current *current = &director->current;
    current->next_beat = beat;
    current->next_beat_at =
        beat < section->beat_count
            ? current->origin + atc_grid_frame_of_beat(section->grid, (double)beat)
            : ATC_NEVER;
}

void atc_skip_announcements_before(atc_director *director, int64_t frame) {
    const atc_plan_section *section = atc_current_section(director);
    atc_current *current = &director->current;
    const int64_t in_pass = atc_max64(frame - current->origin, 0);
    aim_at_beat(director, in_pass == 0 ? 0 : atc_grid_first_beat_from(section->grid, in_pass));
    current->next_marker = 0;
    while (current->next_marker < section->marker_count &&
           section->markers[current->next_marker].frame < in_pass) {
        current->next_marker++;
    }
}

static void begin_pass(atc_director *director, int32_t slot, int64_t at) {
    const atc_voice *voice = &director->voices.slots[slot];
    director->current.voice = slot;
    director->current.origin = voice->origin;
    director->next_voice = -1;
    director->pass_began_at = at;
    director->timeline_moved = true;
    atc_remember_takes(director, voice);
    atc_skip_announcements_before(director, at);
}

// Makes a voice the current section, entered on frame `at`.
void atc_enter(atc_director *director, int32_t voice, int64_t at) {
    director->current = (atc_current){
        .section = director->voices.slots[voice].section,
        .entered_at = at,
        .pass = 1,
        .segment_to = -1,
    };
    begin_pass(director, voice, at);
    atc_list_rules(director);
    director->parameters.rules_stale = true;
    director->entries++;
}

void atc_leave(atc_director *director) {
    atc_current *current = &director->current;
    const atc_plan_section *section = atc_current_section(director);
    if (section->kind == ATC_KIND_SECTION) {
        const int64_t frame = director->now - current->origin;
        director->sections[current->section].left_at =
            frame > 0 && frame < section->length ? frame : 0;
        director->previous = current->section;
    }
    current->voice = -1;
}

int64_t atc_last_pass_end(const atc_director *director) {
    const atc_plan_section *section = atc_current_section(director);
    return section->passes == 0
               ? ATC_NEVER
               : atc_pass_end(director) + atc_passes_left(director) * section->length;
}

bool atc_section_after(const atc_director *director, int32_t *section, int64_t *entry) {
    const atc_plan_section *from = atc_current_section(director);
    if (director->current.segment_to >= 0) {
        *section = director->current.segment_to;
        *entry = director->current.segment_entry;
        return true;
    }
    if (from->then_choice.count == 0) {
        return false;
    }
    *section = from->then[atc_choice_peek(&from->then_choice, director->choices, director->seed)];
    *entry = 0;
    return true;
}

static void add_next_voice(atc_director *director) {
    const int64_t seam = atc_pass_end(director);
    int32_t next = director->current.section;
    int64_t entry = 0;
    if (seam == atc_last_pass_end(director) && !atc_section_after(director, &next, &entry)) {
        return;
    }
    const atc_plan_section *section = &director->plan->sections[next];
    const bool with_pickup =
        entry == 0 && (next != director->current.section || section->loop_pickup);
    const int64_t whole_start = seam - (with_pickup ? section->pickup : 0);
    const int64_t start = atc_max64(whole_start, director->now);
    director->next_voice = atc_add_voice(director, next, seam - entry, start);

    atc_voice *voice = &director->voices.slots[director->next_voice];
    const atc_fade rise = director->voices.slots[director->current.voice].rise;
    if (rise.start != ATC_NEVER && atc_fade_end(rise) > start) {
        voice->rise = rise;
    } else if (start > whole_start && start < seam) {
        // A pickup joined midway must not click, and must not soften the downbeat either.
        const int64_t frames =
            atc_min64(atc_ramp_frames(director->plan->sample_rate), seam - start);
        voice->rise = (atc_fade){start, (int32_t)frames, ATC_FADE_LINEAR};
    }
}

// Keeps the coming pass on the clock exactly while no transition takes its place.
void atc_prepare_next_pass(atc_director *director) {
    const bool superseded = atc_has_boundary(&director->pending) &&
                            director->pending.boundary <= atc_pass_end(director);
    if (superseded) {
        atc_voices_cut(&director->voices, director->next_voice, director->now,
                       atc_ramp_frames(director->plan->sample_rate));
        director->next_voice = -1;
    } else if (director->next_voice < 0) {
        add_next_voice(director);
    }
}

static void end_music(atc_director *director) {
    const atc_transition waiting = director->pending;
    atc_cancel(director, ATC_REASON_NONE);
    atc_leave(director);
    atc_set_phase(director, ATC_PHASE_FINISHING);
    if (waiting.kind != ATC_REQUEST_NONE && waiting.kind != ATC_REQUEST_RULE) {
        // A command holds until it lands, even where the music would have ended.
        if (waiting.to < 0) {
            atc_set_phase(director, ATC_PHASE_STOPPING);
        } else {
            atc_start(director, waiting.to, 0);
        }
    }
}

static void follow_then(atc_director *director) {
    const atc_plan_section *from = atc_current_section(director);
    const int32_t voice = director->next_voice;
    if (director->current.segment_to < 0) {
        atc_choice_commit(&from->then_choice, director->choices,
                          atc_choice_peek(&from->then_choice, director->choices, director->seed));
    }
    if (director->voices.slots[voice].section == director->current.section) {
        // A section that names itself is a loop: it is not entered anew, and its count starts over.
        director->current.passes_before = director->current.pass++;
        begin_pass(director, voice, director->now);
    } else {
        atc_leave(director);
        atc_enter(director, voice, director->now);
    }
    atc_transition *pending = &director->pending;
    if (pending->kind == ATC_REQUEST_RULE || pending->to == director->current.section) {
        atc_cancel(director, ATC_REASON_NONE);
    }
    pending->progress = ATC_PROGRESS_NEW;
}

// The current pass ends on this frame.
void atc_continue(atc_director *director) {
    if (director->now < atc_last_pass_end(director)) {
        director->current.pass++;
        begin_pass(director, director->next_voice, director->now);
    } else if (director->next_voice >= 0) {
        follow_then(director);
    } else {
        end_music(director);
    }
}

// A loop that was left midway plays on into its next passes until its fade is over.
void atc_repeat_fading_passes(atc_director *director) {
    for (uint64_t rest = director->voices.used; rest != 0;) {
        atc_voice *voice = &director->voices.slots[atc_take_bit(&rest)];
        if (voice->passes_after == 0 || voice->start > director->now) {
            continue;
        }
        const atc_voice before = *voice;
        const int64_t seam = before.origin + director->plan->sections[before.section].length;
        voice->passes_after = 0;
        if (seam >= atc_fade_end(before.fall)) {
            continue;
        }
        const int32_t slot = atc_add_voice(director, before.section, seam, seam);
        atc_voice *after = &director->voices.slots[slot];
        after->rise = before.rise;
        after->fall = before.fall;
        after->end = atc_min64(after->end, atc_fade_end(before.fall));
        after->passes_after = before.passes_after - 1;
        // Adding may have stolen a voice, and a pass that starts at once needs its own successor.
        rest = (rest & director->voices.used) | atc_bit(slot);
    }
}

static void announce_beat(atc_director *director) {
    const atc_grid_place place =
        atc_grid_place_of_beat(atc_current_section(director)->grid, director->current.next_beat);
    atc_event event = atc_event_about(director, ATC_EVENT_BAR, director->current.section);
    event.bar = (int32_t)place.bar + 1;
    event.beat = place.beat + 1;
    if (place.beat == 0) {
        atc_emit(director, event);
    }
    event.type = ATC_EVENT_BEAT;
    atc_emit(director, event);
    aim_at_beat(director, director->current.next_beat + 1);
}

// Reports what this frame holds, and wakes for the next such frame.
void atc_announce(atc_director *director) {
    const atc_plan_section *section = atc_current_section(director);
    atc_current *current = &director->current;
    if (!current->announced && current->entered_at <= director->now) {
        current->announced = true;
        atc_emit(director, atc_event_about(director, ATC_EVENT_SECTION, current->section));
    }
    if (current->next_beat_at <= director->now) {
        announce_beat(director);
    }
    for (; current->next_marker < section->marker_count; current->next_marker++) {
        const atc_plan_marker *marker = &section->markers[current->next_marker];
        if (current->origin + marker->frame > director->now) {
            atc_wake_at(director, current->origin + marker->frame);
            break;
        }
        atc_event event = atc_event_about(director, ATC_EVENT_MARKER, current->section);
        event.name = marker->name;
        atc_emit(director, event);
    }
    atc_wake_at(director, current->entered_at);
    atc_wake_at(director, current->next_beat_at);
    atc_wake_at(director, atc_pass_end(director));
}

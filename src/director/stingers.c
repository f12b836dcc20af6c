// Stingers, and the ducking of the music under them.
#include "director/internal.h"

int32_t atc_add_stinger_voice(atc_director *director, int32_t stinger, int64_t downbeat) {
    const int32_t slot = atc_add_voice(director, stinger, downbeat,
                                       downbeat - director->plan->sections[stinger].pickup);
    director->voices.slots[slot].stinger = ATC_STINGER_BOUND;
    return slot;
}

static void skip(atc_director *director, int32_t stinger, atc_reason reason) {
    atc_event event = atc_event_about(director, ATC_EVENT_SKIPPED, stinger);
    event.reason = reason;
    atc_emit(director, event);
}

int32_t atc_waiting_stingers(const atc_voices *voices) {
    int32_t count = 0;
    for (uint64_t rest = voices->used; rest != 0;) {
        count += voices->slots[atc_take_bit(&rest)].stinger == ATC_STINGER_WAITING ? 1 : 0;
    }
    return count;
}

static void shape_ends(atc_voice *voice, const atc_plan_section *section,
                       const atc_plan_move *call) {
    const atc_fade_curve curve =
        call->fade_curve == ATC_FADE_DEFAULT ? ATC_FADE_LINEAR : call->fade_curve;
    const int32_t rise =
        call->fade_in_beats > 0 ? atc_fade_frames(section, 0, call->fade_in_beats) : 0;
    const int32_t fall =
        call->fade_out_beats > 0 ? atc_fade_frames(section, 0, call->fade_out_beats) : 0;
    if (rise > 0) {
        voice->rise = (atc_fade){voice->start, rise, curve};
    }
    if (fall > 0) {
        const int32_t frames = (int32_t)atc_min64(fall, voice->end - voice->start);
        voice->fall = (atc_fade){voice->end - frames, frames, curve};
    }
}

void atc_director_stinger(atc_director *director, int32_t stinger, const atc_plan_move *call) {
    if (atc_waiting_stingers(&director->voices) >= director->voices.limit - ATC_RESERVED_VOICES) {
        skip(director, stinger, ATC_REASON_NO_VOICE);
        return;
    }
    // It is placed in the step, once all of this frame's commands have set the music's course.
    const atc_plan_section *section = &director->plan->sections[stinger];
    const int32_t slot = atc_add_stinger_voice(director, stinger, director->now + section->pickup);
    atc_voice *voice = &director->voices.slots[slot];
    const bool own_quantum = call->quantum != ATC_QUANTUM_DEFAULT;
    voice->stinger = ATC_STINGER_WAITING;
    voice->quantum = own_quantum ? call->quantum : section->quantum;
    voice->every = own_quantum ? call->every : section->every;
    shape_ends(voice, section, call);
    director->wake = director->now;
}

// Decides, once and for all, whether a stinger's voice may start. If not, the voice is removed.
bool atc_stinger_allowed(atc_director *director, int32_t slot) {
    const atc_voice *voice = &director->voices.slots[slot];
    const int64_t cooldown = director->plan->sections[voice->section].cooldown;
    atc_section_memory *memory = &director->sections[voice->section];
    if (cooldown > 0 && voice->origin < memory->cools_until) {
        skip(director, voice->section, ATC_REASON_COOLDOWN);
        atc_voices_remove(&director->voices, slot);
        return false;
    }
    memory->cools_until = cooldown > 0 ? voice->origin + cooldown : 0;
    atc_remember_takes(director, voice);
    return true;
}

static void place(atc_director *director, int32_t slot) {
    atc_voice *voice = &director->voices.slots[slot];
    const int64_t earliest =
        atc_max64(director->now, voice->retry.not_before) + (voice->origin - voice->start);
    const int64_t downbeat =
        atc_projected_quantum(director, earliest, voice->quantum, voice->every);
    atc_voices_shift(&director->voices, slot, downbeat - voice->origin);
    voice->placed = true;
}

static void run_waiting(atc_director *director, int32_t slot) {
    atc_voice *voice = &director->voices.slots[slot];
    const bool course_changed = director->timeline_moved && atc_has_section(director);
    if (!voice->placed || (course_changed && voice->start > director->now)) {
        place(director, slot);
    }
    if (voice->start > director->now) {
        return;
    }
    if (atc_misses(director, slot, &voice->retry, voice->section, -1)) {
        place(director, slot);
    } else if (atc_stinger_allowed(director, slot)) {
        voice->stinger = ATC_STINGER_DUE;
    }
}

// The music sits at the level of the deepest stinger whose pickup or body is sounding.
static void duck(atc_director *director) {
    const atc_plan_section *deepest = NULL;
    for (uint64_t rest = director->voices.used; rest != 0;) {
        const atc_voice *voice = &director->voices.slots[atc_take_bit(&rest)];
        const atc_plan_section *section = &director->plan->sections[voice->section];
        const int64_t body_end = atc_min64(voice->origin + section->length, voice->cut.start);
        if (voice->stinger != ATC_STINGER_NONE && section->duck_gain < 1 &&
            voice->start <= director->now && director->now < body_end) {
            deepest =
                deepest == NULL || section->duck_gain < deepest->duck_gain ? section : deepest;
            atc_wake_at(director, body_end);
        }
    }
    atc_levels *levels = &director->levels;
    const float target = deepest == NULL ? 1.0F : deepest->duck_gain;
    if (target == levels->duck.to) {
        return;
    }
    const bool deeper = deepest != NULL && target < levels->duck.to;
    const int64_t frames = deeper ? deepest->duck_attack : levels->duck_release;
    atc_ramp_retarget(&levels->duck, director->now, target,
                      (int32_t)atc_min64(frames, ATC_MAX_FADE_FRAMES));
    if (deepest != NULL) {
        levels->duck_release = (int32_t)atc_min64(deepest->duck_release, ATC_MAX_FADE_FRAMES);
    }
}

void atc_run_stingers(atc_director *director) {
    for (uint64_t rest = director->voices.used; rest != 0;) {
        const int32_t slot = atc_take_bit(&rest);
        atc_voice *voice = &director->voices.slots[slot];
        if (voice->stinger == ATC_STINGER_WAITING) {
            run_waiting(director, slot);
        }
        if (voice->stinger == ATC_STINGER_DUE && voice->origin <= director->now) {
            voice->stinger = ATC_STINGER_SOUNDED;
            atc_emit(director, atc_event_about(director, ATC_EVENT_STINGER, voice->section));
        } else if (voice->stinger == ATC_STINGER_DUE) {
            atc_wake_at(director, voice->origin);
        }
    }
    duck(director);
}

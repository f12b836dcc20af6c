#include "cli/endless.h"

#include "base/util.h"
#include "cli/music_facts.h"

enum {
    PASSES = 2,
    MOST_PASSES_WAITED = 256, // a deferred transition may never find room
};

typedef enum recurrence {
    NOT_YET_KNOWN = 0,
    RECURS,
    PASSES_BY,
} recurrence;

void atc_endless_init(atc_endless *endless, const atc_music *music, int64_t last_cue) {
    memset(endless, 0, sizeof *endless);
    endless->music = music;
    endless->last_cue = last_cue;
    endless->end = ATC_NEVER;
    endless->pass_began_at = -1;
}

// A section recurs if `then` leads back to it, and nowhere to an end.
static recurrence find_recurrence(const atc_music *music, int32_t start) {
    bool seen[ATC_MAX_SECTIONS] = {false};
    int32_t stack[ATC_MAX_SECTIONS + 1] = {start};
    for (int32_t depth = 1; depth > 0;) {
        const int32_t index = stack[--depth];
        const atc_section_info section = atc_section_at(music, index);
        if (atc_loops_for_ever(&section)) {
            seen[index] = true;
            continue;
        }
        if (section.then_count == 0) {
            return PASSES_BY;
        }
        for (int32_t i = 0; i < section.then_count; i++) {
            const int32_t next = atc_music_then(music, index, i);
            if (next >= 0 && !seen[next]) {
                seen[next] = true;
                stack[depth++] = next;
            }
        }
    }
    return seen[start] ? RECURS : PASSES_BY;
}

static bool recurs(atc_endless *endless, int32_t section) {
    if (endless->recurs[section] == NOT_YET_KNOWN) {
        endless->recurs[section] = (uint8_t)find_recurrence(endless->music, section);
    }
    return endless->recurs[section] == RECURS;
}

// Each rule is waited for once, or rules that lead to each other would never let the render end.
static void await_transition(atc_endless *endless, const atc_event *event) {
    const uint8_t stage = event->type == ATC_EVENT_SCHEDULED ? 1U : 2U;
    if (event->rule >= 0 && event->frame >= endless->last_cue) {
        if ((endless->waited_for[event->rule] & stage) != 0) {
            return;
        }
        endless->waited_for[event->rule] |= stage;
    }
    endless->waiting = true;
    endless->passes_waited = 0;
    endless->set_out_at = event->at == event->frame ? -1 : event->frame;
}

static void begin_pass(atc_endless *endless, const atc_event *event) {
    if (event->type == ATC_EVENT_SECTION && endless->waiting) {
        // A transition out of a section may be announced just before the section itself.
        endless->waiting = endless->set_out_at == event->frame;
        endless->passes = 0;
    }
    if (event->frame == endless->pass_began_at || event->frame < endless->last_cue) {
        return;
    }
    endless->pass_began_at = event->frame;
    if (endless->waiting && ++endless->passes_waited < MOST_PASSES_WAITED) {
        return;
    }
    if (recurs(endless, event->section) && ++endless->passes > PASSES) {
        endless->end = event->frame;
    }
}

void atc_endless_note(atc_endless *endless, const atc_event *event) {
    if (endless->end != ATC_NEVER) {
        return;
    }
    if (event->type == ATC_EVENT_SCHEDULED || event->type == ATC_EVENT_DEFERRED) {
        await_transition(endless, event);
    } else if (event->type == ATC_EVENT_CANCELLED) {
        endless->waiting = false;
    } else if (event->type == ATC_EVENT_SECTION ||
               (event->type == ATC_EVENT_BAR && event->bar == 1)) {
        begin_pass(endless, event);
    }
}

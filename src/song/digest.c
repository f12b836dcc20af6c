#include "song/digest.h"

#include "base/util.h"

enum {
    EVENTS_PER_STATE = 256
};

static void note_event(atc_chase *chase, int32_t channel, const atc_song_event *event) {
    if (event->type != ATC_MESSAGE_NOTE_ON) {
        const atc_message message =
            atc_message_make(event->type, channel, event->number, event->value);
        atc_chase_note(chase, &message);
    }
}

static atc_status follow_controllers(atc_song_digest *digest, const atc_song_event *events,
                                     int32_t count, int32_t changes, atc_arena *arena) {
    atc_chased_channel *states =
        atc_arena_allocate(arena, (size_t)(count / EVENTS_PER_STATE), sizeof *states);
    atc_song_program *programs = atc_arena_allocate(arena, (size_t)changes, sizeof *programs);
    if (states == NULL || programs == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    bool listed[1 + ATC_MIDI_NUMBERS][ATC_MIDI_NUMBERS] = {0};
    atc_chase chase;
    atc_chase_clear(&chase);
    for (int32_t i = 0; i < count; i++) {
        note_event(&chase, 0, &events[i]);
        const int32_t bank = (int32_t)chase.channels[0].controllers[ATC_CC_BANK];
        if (events[i].type == ATC_MESSAGE_PROGRAM && !listed[1 + bank][events[i].number]) {
            listed[1 + bank][events[i].number] = true;
            programs[digest->program_count++] = (atc_song_program){bank, events[i].number};
        }
        if ((i + 1) % EVENTS_PER_STATE == 0) {
            states[i / EVENTS_PER_STATE] = chase.channels[0];
        }
    }
    digest->states = states;
    digest->programs = programs;
    return ATC_OK;
}

atc_status atc_song_digest_init(atc_song_digest *digest, const atc_song_event *events,
                                int32_t count, atc_arena *arena) {
    *digest = (atc_song_digest){0};
    int32_t notes = 0;
    int32_t changes = 0;
    for (int32_t i = 0; i < count; i++) {
        const bool is_note = events[i].type == ATC_MESSAGE_NOTE_ON;
        digest->keys[events[i].number] |= is_note;
        notes += is_note;
        changes += events[i].type == ATC_MESSAGE_PROGRAM;
    }
    return notes == count ? ATC_OK : follow_controllers(digest, events, count, changes, arena);
}

void atc_song_chase(const atc_song_track *track, int32_t count, int32_t channel, atc_chase *chase) {
    if (track->digest->states == NULL) {
        return;
    }
    const int32_t steps = count / EVENTS_PER_STATE;
    if (steps > 0) {
        chase->channels[channel] = track->digest->states[steps - 1];
    }
    for (int32_t i = steps * EVENTS_PER_STATE; i < count; i++) {
        note_event(chase, channel, &track->events[i]);
    }
}

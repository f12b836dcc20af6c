#include "sequence/held.h"

void atc_held_start(atc_held_notes *held, atc_message on, atc_held_note note, atc_outbox *outbox) {
    if (held->count == held->capacity) {
        atc_held_end_next(held, outbox);
    }
    held->last_id = held->last_id % UINT32_MAX + 1;
    note.id = on.note_id = held->last_id;
    note.channel = on.channel;
    note.key = on.number;
    int32_t at = held->count++;
    for (; at > 0 && held->notes[at - 1].end <= note.end; at--) {
        held->notes[at] = held->notes[at - 1];
    }
    held->notes[at] = note;
    atc_outbox_put(outbox, on);
}

void atc_held_end_next(atc_held_notes *held, atc_outbox *outbox) {
    const atc_held_note *note = &held->notes[--held->count];
    atc_message off =
        atc_message_make(ATC_MESSAGE_NOTE_OFF, note->channel, note->key, note->release_velocity);
    off.note_id = note->id;
    atc_outbox_put(outbox, off);
}

void atc_held_end_through(atc_held_notes *held, int64_t end, atc_outbox *outbox) {
    while (held->count > 0 && atc_held_next_end(held) <= end) {
        atc_held_end_next(held, outbox);
    }
}

void atc_held_sort(atc_held_notes *held) {
    for (int32_t i = 1; i < held->count; i++) {
        const atc_held_note note = held->notes[i];
        int32_t at = i;
        for (; at > 0 && held->notes[at - 1].end < note.end; at--) {
            held->notes[at] = held->notes[at - 1];
        }
        held->notes[at] = note;
    }
}

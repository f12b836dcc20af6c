// Pairs note-ons with their note-offs.
#include "midi/file.h"
#include "synth/channels.h"

enum {
    NONE = -1,
    // How many held notes of one key are searched for one of the note-off's own track.
    SEARCH_DEPTH = 16,
};

// The held notes of one key, oldest first, linked through end_order until they end.
typedef struct key_notes {
    int32_t oldest, newest;
    int32_t held;    // counted by the first pass
    bool retriggers; // it lacks note-offs, so each note ends the one before
} key_notes;

typedef struct pairing {
    atc_midi_record *records;
    key_notes keys[ATC_MIDI_CHANNELS][ATC_MIDI_KEYS];
} pairing;

static bool ends_channel(const atc_message *message) {
    return message->type == ATC_MESSAGE_CONTROL &&
           (message->number == ATC_CC_SOUND_OFF || message->number >= ATC_CC_NOTES_OFF);
}

static void count_held(pairing *pairs, const atc_message *message) {
    key_notes *channel = pairs->keys[message->channel];
    if (message->type == ATC_MESSAGE_NOTE_ON) {
        channel[message->number].held++;
    } else if (message->type == ATC_MESSAGE_NOTE_OFF) {
        channel[message->number].held -= channel[message->number].held > 0;
    } else if (ends_channel(message)) {
        for (int32_t key = 0; key < ATC_MIDI_KEYS; key++) {
            channel[key].held = 0;
        }
    }
}

// Ends the note that follows `before` in the key's list, or the oldest for NONE.
static atc_midi_record *end_note(pairing *pairs, key_notes *key, int32_t before, int64_t tick,
                                 int32_t order) {
    int32_t *link = before == NONE ? &key->oldest : &pairs->records[before].end_order;
    atc_midi_record *note = &pairs->records[*link];
    if (*link == key->newest) {
        key->newest = before;
    }
    *link = note->end_order;
    note->end_order = order;
    note->event.duration = tick - note->event.tick;
    return note;
}

static int32_t end_all(pairing *pairs, key_notes *key, int64_t tick, int32_t order) {
    int32_t count = 0;
    for (; key->oldest != NONE; count++) {
        end_note(pairs, key, NONE, tick, order);
    }
    return count;
}

static void begin_note(pairing *pairs, key_notes *key, int32_t index) {
    atc_midi_record *note = &pairs->records[index];
    if (key->retriggers) {
        end_all(pairs, key, note->event.tick, index);
    }
    note->end_order = NONE;
    *(key->newest == NONE ? &key->oldest : &pairs->records[key->newest].end_order) = index;
    key->newest = index;
}

// The oldest note of the note-off's own track, or else the oldest of any.
static void apply_note_off(pairing *pairs, key_notes *key, int32_t index) {
    const atc_midi_event *off = &pairs->records[index].event;
    int32_t before = NONE;
    int32_t note = key->oldest;
    if (note == NONE) {
        return;
    }
    for (int32_t depth = 0; pairs->records[note].event.track != off->track; depth++) {
        before = note;
        note = pairs->records[note].end_order;
        if (note == NONE || depth == SEARCH_DEPTH) {
            before = NONE;
            break;
        }
    }
    end_note(pairs, key, before, off->tick, index)->event.release_velocity = off->message.value;
}

static void apply(pairing *pairs, int32_t index) {
    const atc_midi_event *event = &pairs->records[index].event;
    key_notes *channel = pairs->keys[event->message.channel];
    if (event->message.type == ATC_MESSAGE_NOTE_ON) {
        begin_note(pairs, &channel[event->message.number], index);
    } else if (event->message.type == ATC_MESSAGE_NOTE_OFF) {
        apply_note_off(pairs, &channel[event->message.number], index);
    } else if (ends_channel(&event->message)) {
        for (int32_t key = 0; key < ATC_MIDI_KEYS; key++) {
            end_all(pairs, &channel[key], event->tick, index);
        }
    }
}

static key_notes *key_at(pairing *pairs, int32_t index) {
    return &pairs->keys[index / ATC_MIDI_KEYS][index % ATC_MIDI_KEYS];
}

atc_status atc_midi_pair_notes(atc_midi_reader *reader) {
    atc_midi_file *file = reader->file;
    pairing *pairs = atc_allocate(&file->host, 1, sizeof *pairs);
    if (pairs == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    pairs->records = file->records;
    const int32_t count = (int32_t)reader->count;
    for (int32_t i = 0; i < count; i++) {
        if (file->records[i].event.meta == ATC_META_NONE) {
            count_held(pairs, &file->records[i].event.message);
        }
    }
    for (int32_t i = 0; i < ATC_MIDI_CHANNELS * ATC_MIDI_KEYS; i++) {
        key_notes *key = key_at(pairs, i);
        *key = (key_notes){NONE, NONE, .retriggers = key->held > 0};
    }
    for (int32_t i = 0; i < count; i++) {
        if (file->records[i].event.meta == ATC_META_NONE) {
            apply(pairs, i);
        }
    }
    int32_t unended = 0;
    for (int32_t i = 0; i < ATC_MIDI_CHANNELS * ATC_MIDI_KEYS; i++) {
        const int32_t ended = end_all(pairs, key_at(pairs, i), file->info.length, count);
        // Drum parts often do without note-offs.
        unended += i / ATC_MIDI_KEYS == ATC_MIDI_DRUM_CHANNEL ? 0 : ended;
    }
    atc_release(&file->host, pairs);
    if (unended > 0) {
        atc_report_warning(&reader->reporter, "midi-unended-notes", "give each note an end",
                           "notes with no note-off (%d) last until the file ends", (int)unended);
    }
    return ATC_OK;
}

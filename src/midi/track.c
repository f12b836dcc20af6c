// Reads the events of one track chunk.
#include "midi/file.h"

// A day at the highest tempo.
#define MAX_QUARTERS (ATC_MIDI_MAX_SECONDS / 60 * 1000)

typedef struct track_reader {
    atc_midi_reader *reader;
    const uint8_t *start, *next, *end;
    int64_t tick;
    uint8_t running_status; // it outlives meta and SysEx events, as real files assume
    bool ended, damaged, clamped, bad_sysex;
} track_reader;

static const uint8_t *take_bytes(track_reader *track, size_t count) {
    if (track->damaged || count > (size_t)(track->end - track->next)) {
        track->damaged = true;
        return NULL;
    }
    track->next += count;
    return track->next - count;
}

static uint8_t take_byte(track_reader *track) {
    const uint8_t *byte = take_bytes(track, 1);
    return byte == NULL ? 0 : *byte;
}

static uint32_t take_number(track_reader *track) {
    uint32_t number = 0;
    for (int32_t i = 0; i < 4; i++) {
        const uint8_t byte = take_byte(track);
        number = number << 7U | (byte & 0x7FU);
        if (byte < 0x80) {
            return number;
        }
    }
    track->damaged = true;
    return 0;
}

static atc_status add(track_reader *track, atc_midi_event event) {
    atc_midi_reader *reader = track->reader;
    reader->note_offs += event.meta == ATC_META_NONE && event.message.type == ATC_MESSAGE_NOTE_OFF;
    if (reader->note_offs > ATC_MIDI_MAX_EVENTS ||
        reader->count + 1 - reader->note_offs > ATC_MIDI_MAX_EVENTS) {
        return ATC_FAIL(&reader->reporter, ATC_LIMIT_EXCEEDED, "too-many-events",
                        "thin out its controllers or split the piece",
                        "the file has more than 1,048,576 events");
    }
    atc_midi_file *file = reader->file;
    atc_midi_record *records =
        atc_grow(&file->host, file->records, &reader->capacity, reader->count + 1, sizeof *records);
    if (records == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    file->records = records;
    event.track = file->info.track_count;
    event.tick = track->tick;
    records[reader->count] = (atc_midi_record){.event = event};
    reader->count++;
    return ATC_OK;
}

static atc_status add_with_data(track_reader *track, atc_midi_event event, const uint8_t *data,
                                size_t size) {
    void *copy = atc_arena_allocate_raw(&track->reader->file->arena, size, 1);
    if (copy == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    event.message.data = memcpy(copy, data, size);
    event.message.data_size = (uint32_t)size;
    return add(track, event);
}

static atc_status read_meta(track_reader *track) {
    atc_midi_event event = atc_midi_event_defaults();
    event.meta = take_byte(track);
    if (event.meta == ATC_META_END_OF_TRACK) {
        track->ended = true;
        return ATC_OK;
    }
    const size_t size = take_number(track);
    const uint8_t *data = take_bytes(track, size);
    if (data == NULL || event.meta >= ATC_MIDI_STATUS) {
        return ATC_OK;
    }
    if (!atc_meta_holds_text(event.meta)) {
        return add_with_data(track, event, data, size);
    }
    event.text = atc_midi_copy_text(&track->reader->file->arena, data, size);
    return event.text == NULL ? ATC_OUT_OF_MEMORY : add(track, event);
}

static atc_status append_sysex(atc_midi_reader *reader, const uint8_t *bytes, size_t size) {
    uint8_t *grown = atc_grow(&reader->file->host, reader->sysex, &reader->sysex_capacity,
                              reader->sysex_size + size, 1);
    if (grown == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    reader->sysex = grown;
    memcpy(grown + reader->sysex_size, bytes, size);
    reader->sysex_size += size;
    return ATC_OK;
}

// Adds the message gathered so far, if any, supplying its last byte where the file does not.
static atc_status close_sysex(track_reader *track) {
    static const uint8_t end = ATC_MIDI_SYSEX_END;
    atc_midi_reader *reader = track->reader;
    if (reader->sysex_size == 0) {
        return ATC_OK;
    }
    if (reader->sysex[reader->sysex_size - 1] != end) {
        ATC_TRY(append_sysex(reader, &end, 1));
    }
    const size_t size = reader->sysex_size;
    reader->sysex_size = 0;
    atc_midi_event event = atc_midi_event_defaults();
    if (!atc_midi_decode(reader->sysex, size, &event.message)) {
        track->bad_sysex = true;
        return ATC_OK;
    }
    return add_with_data(track, event, reader->sysex, size);
}

// A packet marked as the end continues an open message. With none open it holds raw bytes, of
// which we keep SysEx and leave out clocks and the like.
static atc_status read_sysex(track_reader *track, uint8_t status) {
    atc_midi_reader *reader = track->reader;
    const size_t size = take_number(track);
    const uint8_t *data = take_bytes(track, size);
    if (data == NULL) {
        return ATC_OK;
    }
    if (status == ATC_MIDI_SYSEX) {
        ATC_TRY(close_sysex(track));
        ATC_TRY(append_sysex(reader, &status, 1));
    } else if (reader->sysex_size == 0 && (size == 0 || data[0] != ATC_MIDI_SYSEX)) {
        return ATC_OK;
    }
    ATC_TRY(append_sysex(reader, data, size));
    return size > 0 && data[size - 1] == ATC_MIDI_SYSEX_END ? close_sysex(track) : ATC_OK;
}

static atc_status read_message(track_reader *track, uint8_t status) {
    uint8_t bytes[3] = {status};
    const size_t size = 1 + atc_midi_data_bytes(status);
    for (size_t i = 1; i < size; i++) {
        const uint8_t byte = take_byte(track);
        track->clamped |= byte >= ATC_MIDI_STATUS;
        bytes[i] = byte < ATC_MIDI_STATUS ? byte : 127;
    }
    atc_midi_event event = atc_midi_event_defaults();
    if (track->damaged || !atc_midi_decode(bytes, size, &event.message)) {
        return ATC_OK;
    }
    track->running_status = status;
    ATC_TRY(close_sysex(track));
    return add(track, event);
}

static atc_status read_event(track_reader *track) {
    const atc_midi_reader *reader = track->reader;
    const int64_t before = track->tick;
    track->tick += (int64_t)take_number(track) * reader->tick_scale;
    uint8_t status = take_byte(track);
    if (status < ATC_MIDI_STATUS && !track->damaged) {
        status = track->running_status;
        track->damaged = status == 0;
        track->next--;
    }
    atc_status result = ATC_OK;
    if (status == ATC_MIDI_META) {
        result = read_meta(track);
    } else if (status == ATC_MIDI_SYSEX || status == ATC_MIDI_SYSEX_END) {
        result = read_sysex(track, status);
    } else if (!track->damaged) {
        result = read_message(track, status);
    }
    if (track->damaged) {
        track->tick = before;
    }
    return result;
}

static void warn_of_faults(const track_reader *track) {
    atc_reporter *reporter = &track->reader->reporter;
    if (track->damaged) {
        atc_report_warning(reporter, "midi-damaged-track", "copy or export the file again",
                           "the track is cut short or damaged at its byte %ld; what comes before "
                           "that is kept",
                           (long)(track->next - track->start));
    } else if (!track->ended) {
        atc_report_warning(reporter, "midi-no-end-of-track", "export the file again",
                           "the track has no end-of-track event, so it ends with its last event");
    }
    if (track->clamped) {
        atc_report_warning(reporter, "midi-data-range", "export the file again",
                           "values above 127 are taken as 127");
    }
    if (track->bad_sysex) {
        atc_report_warning(reporter, "midi-bad-sysex", "export the file again",
                           "a SysEx message with bytes above 127 is left out");
    }
}

atc_status atc_midi_read_track(atc_midi_reader *reader, const uint8_t *bytes, size_t size,
                               int64_t start) {
    atc_midi_info *info = &reader->file->info;
    track_reader track = {reader, bytes, bytes, bytes + size, .tick = start};
    while (track.next < track.end && !track.ended && !track.damaged) {
        ATC_TRY(read_event(&track));
        if (track.tick / info->ppq > MAX_QUARTERS) {
            return atc_midi_refuse_length(reader);
        }
    }
    ATC_TRY(close_sysex(&track));
    warn_of_faults(&track);
    info->length = atc_max64(info->length, track.tick);
    return ATC_OK;
}

// Writes type 1 files.
#include "base/host.h"
#include "base/sized.h"
#include "midi/file.h"
#include "time/edges.h"

#include <math.h>

enum {
    RAMP_STEPS_PER_QUARTER = 8,
    SLOWEST_TEMPO = 0xFFFFFF, // microseconds per quarter note
    CLOCKS_PER_WHOLE_NOTE = 96,
};

// Among the entries of one tick, in this order.
typedef enum rank {
    RANK_MAP,
    RANK_NOTE_END,
    RANK_EVENT,
} rank;

// One event as the file will hold it: a head, then for SysEx and meta events a length and a body.
typedef struct entry {
    int32_t track;
    int64_t tick;
    rank rank;
    uint8_t head[7], head_size;
    const void *body; // or null
    size_t body_size;
} entry;

typedef struct writer {
    atc_midi_def def;
    atc_host host;
    atc_reporter reporter;
    entry *entries;
    atc_edge *order; // of the entries in the file
    size_t count, capacity;
    int32_t event; // the one being added
    uint8_t *out;
    size_t size, room;
} writer;

static atc_status make_room(writer *file, size_t more) {
    entry *grown =
        atc_grow(&file->host, file->entries, &file->capacity, file->count + more, sizeof *grown);
    file->entries = grown == NULL ? file->entries : grown;
    return grown == NULL ? ATC_OUT_OF_MEMORY : ATC_OK;
}

static atc_status add(writer *file, entry item) {
    if (file->count > (size_t)2 * ATC_MIDI_MAX_EVENTS) {
        return ATC_FAIL(&file->reporter, ATC_LIMIT_EXCEEDED, "too-many-events", "split the piece",
                        "the file would have more than 1,048,576 events");
    }
    ATC_TRY(make_room(file, 1));
    file->entries[file->count++] = item;
    return ATC_OK;
}

static atc_status refuse(writer *file, const char *fault) {
    atc_report_at(&file->reporter, "events[%d]", (int)file->event);
    return ATC_FAIL(&file->reporter, ATC_INVALID_DATA, "midi-event", "correct or remove the event",
                    "%s", fault);
}

static atc_status add_meta(writer *file, entry item, const atc_midi_event *event) {
    const bool text = atc_meta_holds_text(event->meta);
    if (event->meta < 0 || event->meta >= ATC_MIDI_STATUS || event->meta == ATC_META_END_OF_TRACK ||
        event->meta == ATC_META_TEMPO || event->meta == ATC_META_TIME_SIGNATURE) {
        return refuse(file, "the meta type is out of range, or one that the writer adds itself");
    }
    item.body = text ? event->text : event->message.data;
    item.body_size = text && event->text != NULL ? strlen(event->text) : event->message.data_size;
    if ((item.body == NULL && item.body_size > 0) || item.body_size > ATC_MIDI_MAX_BYTES) {
        return refuse(file, "the meta event's data is missing or larger than 32 MiB");
    }
    item.body = item.body == NULL ? "" : item.body;
    item.head[item.head_size++] = ATC_MIDI_META;
    item.head[item.head_size++] = (uint8_t)event->meta;
    return add(file, item);
}

static atc_status add_sysex(writer *file, entry item, const atc_message *message) {
    atc_message checked;
    if (message->data_size > ATC_MIDI_MAX_BYTES ||
        !atc_midi_decode(message->data, message->data_size, &checked) ||
        checked.type != ATC_MESSAGE_SYSEX) {
        return refuse(file, "the SysEx message is not 0xF0, bytes below 128, and 0xF7");
    }
    item.head[item.head_size++] = ATC_MIDI_SYSEX;
    item.body = (const uint8_t *)message->data + 1;
    item.body_size = message->data_size - 1;
    return add(file, item);
}

static atc_status add_message(writer *file, entry item, const atc_message *message) {
    item.head_size = (uint8_t)atc_midi_encode(message, item.head);
    return item.head_size == 0 ? refuse(file, "MIDI has no such message") : add(file, item);
}

static atc_status add_event(writer *file, const atc_midi_event *event) {
    if (event->track < 0 || event->track >= ATC_MIDI_MAX_TRACKS || event->tick < 0 ||
        event->tick > ATC_NEVER || event->duration < 0 || event->duration > ATC_NEVER) {
        return refuse(file, "the track, the tick or the duration is out of range");
    }
    entry item = {event->track, event->tick, .rank = RANK_EVENT};
    if (event->meta != ATC_META_NONE) {
        return add_meta(file, item, event);
    }
    if (event->message.type == ATC_MESSAGE_SYSEX) {
        return add_sysex(file, item, &event->message);
    }
    ATC_TRY(add_message(file, item, &event->message));
    if (!atc_midi_is_note(event)) {
        return ATC_OK;
    }
    const atc_message off = atc_message_make(ATC_MESSAGE_NOTE_OFF, event->message.channel,
                                             event->message.number, event->release_velocity);
    item.tick += event->duration;
    item.rank = event->duration > 0 ? RANK_NOTE_END : RANK_EVENT;
    return add_message(file, item, &off);
}

static int64_t tick_of(const writer *file, double quarter) {
    return (int64_t)(quarter * file->def.ppq + 0.5);
}

static atc_status add_tempo(writer *file, int64_t tick, double seconds_per_quarter) {
    if (seconds_per_quarter * 1e6 > SLOWEST_TEMPO + 0.5) {
        return ATC_FAIL(&file->reporter, ATC_UNSUPPORTED, "tempo-range", "keep to 3.6 BPM or more",
                        "a MIDI file cannot hold a tempo of %g BPM", 60 / seconds_per_quarter);
    }
    const uint32_t time = (uint32_t)fmin(seconds_per_quarter * 1e6 + 0.5, SLOWEST_TEMPO);
    return add(file, (entry){.tick = tick,
                             .head = {ATC_MIDI_META, ATC_META_TEMPO, 3, (uint8_t)(time >> 16U),
                                      (uint8_t)(time >> 8U), (uint8_t)time},
                             .head_size = 6});
}

// Each step lasts as long as its part of the ramp does.
static atc_status add_ramp(writer *file, const atc_tempo_segment *segment) {
    const atc_tempo_map *map = file->def.tempo_map;
    const double ppq = file->def.ppq;
    const int64_t step = atc_max64(1, file->def.ppq / RAMP_STEPS_PER_QUARTER);
    const int64_t end = tick_of(file, segment[1].quarter);
    for (int64_t tick = tick_of(file, segment->quarter); tick < end; tick += step) {
        const double from = (double)tick / ppq;
        const double to = (double)atc_min64(tick + step, end) / ppq;
        const double seconds =
            atc_tempo_map_seconds_of_quarter(map, to) - atc_tempo_map_seconds_of_quarter(map, from);
        ATC_TRY(add_tempo(file, tick, seconds / (to - from)));
    }
    return ATC_OK;
}

static atc_status add_maps(writer *file) {
    const atc_meter_map *meters = file->def.meter_map;
    for (int32_t i = 0; meters != NULL && i < meters->count; i++) {
        const atc_meter_segment *meter = &meters->segments[i];
        const uint8_t power = (uint8_t)__builtin_ctz((uint32_t)meter->denominator);
        const uint8_t click = (uint8_t)(CLOCKS_PER_WHOLE_NOTE / meter->denominator);
        ATC_TRY(add(file, (entry){.tick = tick_of(file, meter->quarter),
                                  .head = {ATC_MIDI_META, ATC_META_TIME_SIGNATURE, 4,
                                           (uint8_t)meter->numerator, power, click, 8},
                                  .head_size = 7}));
    }
    const atc_tempo_map *tempos = file->def.tempo_map;
    for (int32_t i = 0; tempos != NULL && i < tempos->count; i++) {
        const atc_tempo_segment *tempo = &tempos->segments[i];
        ATC_TRY(tempo->slope != 0 && i + 1 < tempos->count
                    ? add_ramp(file, tempo)
                    : add_tempo(file, tick_of(file, tempo->quarter), tempo->seconds_per_quarter));
    }
    return ATC_OK;
}

// By track, then tick, then rank: the sort is stable, so the least of them goes first.
static atc_status put_in_order(writer *file) {
    file->order = atc_allocate_raw(&file->host, file->count + 1, sizeof *file->order);
    if (file->order == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    for (size_t key = 0; key < 3; key++) {
        for (size_t i = 0; i < file->count; i++) {
            const int32_t index = key == 0 ? (int32_t)i : file->order[i].event;
            const entry *item = &file->entries[index];
            const int64_t keys[] = {item->rank, item->tick, item->track};
            file->order[i] = (atc_edge){keys[key], index};
        }
        ATC_TRY(atc_edges_sort(&file->host, file->order, file->count));
    }
    return ATC_OK;
}

static void put(writer *file, const void *bytes, size_t size) {
    if (size > 0 && file->size + size <= file->room) {
        memcpy(file->out + file->size, bytes, size);
    }
    file->size += size;
}

static void put_integer(writer *file, size_t value, uint32_t size) {
    while (size-- > 0) {
        put(file, &(uint8_t){(uint8_t)(value >> (8 * size))}, 1);
    }
}

static void put_number(writer *file, size_t value) {
    for (uint32_t shift = 21; shift > 0; shift -= 7) {
        if (value >> shift != 0) {
            put_integer(file, value >> shift | 0x80U, 1);
        }
    }
    put_integer(file, value & 0x7FU, 1);
}

static atc_status put_entry(writer *file, const entry *item, int64_t *tick) {
    if (item->tick - *tick > ATC_MIDI_MAX_NUMBER) {
        return ATC_FAIL(&file->reporter, ATC_LIMIT_EXCEEDED, "too-long", "use a coarser resolution",
                        "track %d rests for more than 268,435,455 ticks", (int)item->track);
    }
    put_number(file, (size_t)(item->tick - *tick));
    *tick = item->tick;
    put(file, item->head, item->head_size);
    if (item->body != NULL) {
        put_number(file, item->body_size);
        put(file, item->body, item->body_size);
    }
    return ATC_OK;
}

static atc_status put_track(writer *file, int32_t track, size_t *next) {
    put(file, "MTrk\0\0\0", 8);
    const size_t start = file->size;
    int64_t tick = 0;
    for (; *next < file->count && file->entries[file->order[*next].event].track == track; ++*next) {
        ATC_TRY(put_entry(file, &file->entries[file->order[*next].event], &tick));
    }
    const entry last = {track, atc_max64(tick, file->def.length),
                        .head = {ATC_MIDI_META, ATC_META_END_OF_TRACK, 0}, .head_size = 3};
    ATC_TRY(put_entry(file, &last, &tick));
    const size_t end = file->size;
    file->size = start - 4;
    put_integer(file, end - start, 4);
    file->size = end;
    return ATC_OK;
}

static atc_status write_all(writer *file) {
    ATC_TRY(add_maps(file));
    // A note takes two.
    ATC_TRY(make_room(file, 2 * (size_t)atc_min32(file->def.event_count, ATC_MIDI_MAX_EVENTS)));
    int32_t tracks = 1;
    for (int32_t i = 0; i < file->def.event_count; i++) {
        atc_midi_event event = atc_midi_event_defaults();
        ATC_TRY(atc_sized_read_at(&event, sizeof event, file->def.events, (size_t)i));
        file->event = i;
        ATC_TRY(add_event(file, &event));
        tracks = atc_max32(tracks, event.track + 1);
    }
    ATC_TRY(put_in_order(file));
    put(file, "MThd\0\0\0\6\0\1", 10);
    put_integer(file, (size_t)tracks, 2);
    put_integer(file, (size_t)file->def.ppq, 2);
    size_t next = 0;
    for (int32_t track = 0; track < tracks; track++) {
        ATC_TRY(put_track(file, track, &next));
    }
    return ATC_OK;
}

atc_status atc_midi_write(const atc_midi_def *def, void *out, size_t capacity, size_t *size) {
    writer file = {.def = atc_midi_def_defaults(), .out = out, .room = capacity};
    ATC_TRY(atc_sized_read(&file.def, sizeof file.def, def));
    ATC_TRY(atc_host_resolve(file.def.host, &file.host));
    if (def == NULL || size == NULL || (out == NULL && capacity > 0) || file.def.ppq < 1 ||
        file.def.ppq > ATC_MIDI_MAX_PPQ || file.def.event_count < 0) {
        return ATC_INVALID_ARGUMENT;
    }
    file.reporter.host = &file.host;
    const atc_status status = write_all(&file);
    atc_release(&file.host, file.entries);
    atc_release(&file.host, file.order);
    *size = status == ATC_OK ? file.size : 0;
    return *size > capacity ? ATC_BUFFER_TOO_SMALL : status;
}

// Opens a MIDI file, and answers questions about it.
#include "midi/file.h"

#include "base/bits.h"
#include "base/file.h"
#include "base/host.h"
#include "base/sized.h"
#include "time/edges.h"

// Room for as many records as a usual file of this size can hold, so that they are seldom moved.
static atc_status reserve_records(atc_midi_reader *reader, size_t size) {
    enum {
        NOTE_BYTES = 3 // a delay, a key and a velocity
    };
    atc_midi_file *file = reader->file;
    reader->capacity = (size_t)atc_min64((int64_t)size / NOTE_BYTES, ATC_MIDI_MAX_EVENTS);
    file->records = atc_allocate_raw(&file->host, reader->capacity, sizeof *file->records);
    return file->records == NULL ? ATC_OUT_OF_MEMORY : ATC_OK;
}

static atc_status reorder_records(atc_midi_reader *reader, const atc_edge *order) {
    atc_midi_file *file = reader->file;
    atc_midi_record *merged = atc_allocate_raw(&file->host, reader->count, sizeof *merged);
    if (merged == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    for (size_t i = 0; i < reader->count; i++) {
        merged[i] = (atc_midi_record){file->records[order[i].event].event, .order = (int32_t)i};
    }
    atc_release(&file->host, file->records);
    file->records = merged;
    reader->capacity = reader->count;
    return ATC_OK;
}

static atc_status merge_tracks(atc_midi_reader *reader) {
    const atc_midi_file *file = reader->file;
    atc_edge *order = atc_allocate_raw(&file->host, reader->count, sizeof *order);
    if (order == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    for (size_t i = 0; i < reader->count; i++) {
        order[i] = (atc_edge){file->records[i].event.tick, (int32_t)i};
    }
    atc_status status = atc_edges_sort(&file->host, order, reader->count);
    status = status == ATC_OK ? reorder_records(reader, order) : status;
    atc_release(&file->host, order);
    return status;
}

static bool is_for_channel(const atc_midi_event *event) {
    return event->meta == ATC_META_NONE && event->message.type != ATC_MESSAGE_SYSEX;
}

static bool is_marker(const atc_midi_event *event) {
    return event->meta == ATC_META_MARKER || event->meta == ATC_META_CUE;
}

// Drops the records that now live in notes and maps.
static void keep_events(atc_midi_reader *reader) {
    atc_midi_file *file = reader->file;
    for (size_t i = 0; i < reader->count; i++) {
        const atc_midi_event *event = &file->records[i].event;
        if (event->meta != ATC_META_TEMPO && event->meta != ATC_META_TIME_SIGNATURE &&
            (event->meta != ATC_META_NONE || event->message.type != ATC_MESSAGE_NOTE_OFF)) {
            file->info.marker_count += is_marker(event);
            file->records[file->info.event_count++] = file->records[i];
        }
    }
}

static void split_by_channel(atc_midi_file *file) {
    uint64_t used = 0;
    for (int32_t i = 0; i < file->info.event_count; i++) {
        const atc_midi_event *event = &file->records[i].event;
        used |= is_for_channel(event) ? atc_bit(event->message.channel) : 0;
    }
    for (int32_t i = 0; i < file->info.event_count; i++) {
        atc_midi_event *event = &file->records[i].event;
        if (is_for_channel(event)) {
            event->track = 1 + atc_count_bits(used & (atc_bit(event->message.channel) - 1));
        }
    }
    file->info.track_count += atc_count_bits(used);
}

static atc_status list_tracks_and_markers(atc_midi_file *file) {
    atc_midi_info *info = &file->info;
    file->tracks =
        atc_arena_allocate(&file->arena, (size_t)info->track_count, sizeof *file->tracks);
    file->markers =
        atc_arena_allocate(&file->arena, (size_t)info->marker_count, sizeof *file->markers);
    if (file->tracks == NULL || file->markers == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    for (int32_t i = 0; i < info->track_count; i++) {
        file->tracks[i].name = "";
    }
    int32_t *marker = file->markers;
    for (int32_t i = 0; i < info->event_count; i++) {
        const atc_midi_event *event = &file->records[i].event;
        atc_midi_track *track = &file->tracks[event->track];
        if (is_for_channel(event)) {
            track->channels |= 1U << event->message.channel;
            track->note_count += atc_midi_is_note(event);
            info->note_count += atc_midi_is_note(event);
        } else if (is_marker(event)) {
            *marker++ = i;
        } else if (event->meta == ATC_META_TRACK_NAME && track->name[0] == '\0') {
            track->name = event->text;
        }
    }
    info->name = file->tracks[0].name;
    return ATC_OK;
}

static atc_status read_all(atc_midi_reader *reader, const uint8_t *bytes, size_t size) {
    atc_midi_file *file = reader->file;
    ATC_TRY(reserve_records(reader, size));
    ATC_TRY(atc_midi_read_chunks(reader, bytes, size));
    ATC_TRY(merge_tracks(reader));
    ATC_TRY(atc_midi_build_maps(reader));
    ATC_TRY(atc_midi_pair_notes(reader));
    keep_events(reader);
    if (file->info.type == 0 && file->info.track_count == 1) {
        split_by_channel(file);
    }
    file->info.warning_count = reader->reporter.warnings;
    return list_tracks_and_markers(file);
}

static atc_status parse(const atc_host *host, const char *path, const void *bytes, size_t size,
                        atc_midi_file **result) {
    atc_midi_file *file = atc_allocate(host, 1, sizeof *file);
    if (file == NULL) {
        return atc_explain_memory(host, path, ATC_OUT_OF_MEMORY);
    }
    file->host = *host;
    file->arena.host = &file->host;
    atc_midi_reader reader = {.file = file, .reporter = {.host = host, .file = path}};
    const atc_status status = read_all(&reader, bytes, size);
    atc_release(host, reader.sysex);
    if (status != ATC_OK) {
        atc_midi_file_close(file);
        return atc_explain_memory(host, path, status);
    }
    *result = file;
    return ATC_OK;
}

static atc_status refuse_file(const atc_host *host, const char *path, atc_status status) {
    atc_reporter reporter = {.host = host, .file = path};
    if (status == ATC_LIMIT_EXCEEDED) {
        atc_report_error(&reporter, "file-too-large", "split the piece",
                         "the file is larger than 32 MiB");
    } else if (status == ATC_NOT_FOUND) {
        atc_report_error(&reporter, "file-not-found", "check the path", "there is no such file");
    } else if (status != ATC_OUT_OF_MEMORY) {
        atc_report_error(&reporter, "unreadable-file",
                         "check that it is a file, and that you may read it",
                         "the file cannot be read");
    }
    return atc_explain_memory(host, path, status);
}

static atc_status prepare(const void *source, const atc_host *given, atc_host *host,
                          atc_midi_file **file) {
    if (file == NULL) {
        return ATC_INVALID_ARGUMENT;
    }
    *file = NULL;
    return source == NULL ? ATC_INVALID_ARGUMENT : atc_host_resolve(given, host);
}

atc_status atc_midi_file_open(const char *path, const atc_host *host, atc_midi_file **file) {
    atc_host resolved;
    ATC_TRY(prepare(path, host, &resolved, file));
    char *bytes = NULL;
    size_t size = 0;
    atc_status status = atc_file_load(&resolved, path, ATC_MIDI_MAX_BYTES, &bytes, &size);
    if (status != ATC_OK) {
        return refuse_file(&resolved, path, status);
    }
    status = parse(&resolved, path, bytes, size, file);
    atc_release(&resolved, bytes);
    return status;
}

atc_status atc_midi_file_open_memory(const void *bytes, size_t size, const atc_host *host,
                                     atc_midi_file **file) {
    atc_host resolved;
    ATC_TRY(prepare(bytes, host, &resolved, file));
    return size > ATC_MIDI_MAX_BYTES ? refuse_file(&resolved, NULL, ATC_LIMIT_EXCEEDED)
                                     : parse(&resolved, NULL, bytes, size, file);
}

void atc_midi_file_close(atc_midi_file *file) {
    if (file != NULL) {
        const atc_host host = file->host;
        atc_arena_free(&file->arena);
        atc_release(&host, file->records);
        atc_release(&host, file);
    }
}

static bool in_range(int32_t index, int32_t count) {
    return index >= 0 && index < count;
}

static atc_status hand_out(void *theirs, size_t their_size, const void *ours, size_t our_size) {
    if (theirs == NULL) {
        return ATC_INVALID_ARGUMENT;
    }
    atc_sized_write(theirs, their_size, ours, our_size);
    return ATC_OK;
}

// The same for a struct that starts with its size, so that the caller can pass it back to us.
static atc_status hand_out_sized(void *theirs, size_t their_size, const void *ours,
                                 size_t our_size) {
    const uint32_t size = (uint32_t)their_size;
    ATC_TRY(hand_out(their_size < sizeof size ? NULL : theirs, their_size, ours, our_size));
    memcpy(theirs, &size, sizeof size);
    return ATC_OK;
}

atc_status atc_midi_file_info_sized(const atc_midi_file *file, atc_midi_info *info, size_t size) {
    return file == NULL ? ATC_INVALID_ARGUMENT : hand_out(info, size, &file->info, sizeof *info);
}

atc_status atc_midi_file_track_sized(const atc_midi_file *file, int32_t index,
                                     atc_midi_track *track, size_t size) {
    return file != NULL && in_range(index, file->info.track_count)
               ? hand_out(track, size, &file->tracks[index], sizeof *track)
               : ATC_INVALID_ARGUMENT;
}

atc_status atc_midi_file_event_sized(const atc_midi_file *file, int32_t index,
                                     atc_midi_event *event, size_t size) {
    return file != NULL && in_range(index, file->info.event_count)
               ? hand_out_sized(event, size, &file->records[index].event, sizeof *event)
               : ATC_INVALID_ARGUMENT;
}

atc_status atc_midi_file_marker_sized(const atc_midi_file *file, int32_t index,
                                      atc_midi_event *event, size_t size) {
    return file != NULL && in_range(index, file->info.marker_count)
               ? atc_midi_file_event_sized(file, file->markers[index], event, size)
               : ATC_INVALID_ARGUMENT;
}

atc_status atc_midi_file_tempo_sized(const atc_midi_file *file, int32_t index,
                                     atc_tempo_point *point, size_t size) {
    return file != NULL && in_range(index, file->info.tempo_count)
               ? hand_out_sized(point, size, &file->tempos[index], sizeof *point)
               : ATC_INVALID_ARGUMENT;
}

atc_status atc_midi_file_meter_sized(const atc_midi_file *file, int32_t index,
                                     atc_meter_point *point, size_t size) {
    return file != NULL && in_range(index, file->info.meter_count)
               ? hand_out_sized(point, size, &file->meters[index], sizeof *point)
               : ATC_INVALID_ARGUMENT;
}

const atc_tempo_map *atc_midi_file_tempo_map(const atc_midi_file *file) {
    return file == NULL ? NULL : &file->tempo_map;
}

const atc_meter_map *atc_midi_file_meter_map(const atc_midi_file *file) {
    return file == NULL ? NULL : &file->meter_map;
}

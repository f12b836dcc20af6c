// MIDI: Standard MIDI files, and messages as bytes.
//
// An open file never changes, so any thread may read it. What it returns lives as long as it does.
#ifndef ATTACCA_MIDI_H
#define ATTACCA_MIDI_H

#include "attacca/base.h"
#include "attacca/instrument.h"
#include "attacca/time.h"

#ifdef __cplusplus
extern "C" {
#endif

// ---- Messages

// Reads one whole message, status byte first. A SysEx message borrows `bytes`. False for anything
// else, such as a clock. Any thread.
ATC_API bool atc_midi_decode(const uint8_t *bytes, size_t size, atc_message *message);

// Writes a channel message, rounded to MIDI's steps, and returns its length. That is 0 for any
// other type (SysEx is bytes already), and for a channel or number out of range. Any thread.
ATC_API size_t atc_midi_encode(const atc_message *message, uint8_t bytes[3]);

// ---- Files

#define ATC_MIDI_MAX_BYTES 33554432
#define ATC_MIDI_MAX_EVENTS 1048576 // a note counts once
#define ATC_MIDI_MAX_TRACKS 4096
#define ATC_MIDI_MAX_SECONDS 86400

typedef struct atc_midi_file atc_midi_file;

// The types that have names here. Any other from 0 to 127 may occur too; 1 to 15 hold text.
typedef enum atc_midi_meta {
    ATC_META_NONE = -1,
    ATC_META_TEXT = 1,
    ATC_META_COPYRIGHT,
    ATC_META_TRACK_NAME,
    ATC_META_INSTRUMENT_NAME,
    ATC_META_LYRIC,
    ATC_META_MARKER,
    ATC_META_CUE,
    ATC_META_KEY_SIGNATURE = 0x59,
} atc_midi_meta;

// A message, a whole note, or a meta event. Tempos and time signatures are in the maps instead.
typedef struct atc_midi_event {
    uint32_t size;
    int32_t track; // from 0
    int64_t tick;
    int64_t duration;       // of a note, in ticks: its note-off is no event of its own
    float release_velocity; // of a note
    int32_t meta;           // an atc_midi_meta
    const char *text;       // of a meta event that holds text, as UTF-8; else empty
    atc_message message;    // other meta events use only its data and data_size
} atc_midi_event;

static inline atc_midi_event atc_midi_event_defaults(void) {
    ATC_SIZED(atc_midi_event, event);
    event.release_velocity = 64;
    event.meta = ATC_META_NONE;
    event.text = "";
    return event;
}

// Reads type 0, 1 or 2, plain or inside an RMID file. Blocks on file access. `host` is copied and
// may be null. On failure *file is null and a diagnostic gives the cause. A damaged track is a
// warning, and is kept up to the damage.
ATC_API atc_status atc_midi_file_open(const char *path, const atc_host *host, atc_midi_file **file);

// The same from memory, which it does not keep.
ATC_API atc_status atc_midi_file_open_memory(const void *bytes, size_t size, const atc_host *host,
                                             atc_midi_file **file);

// Null is fine.
ATC_API void atc_midi_file_close(atc_midi_file *file);

typedef struct atc_midi_info {
    const char *name; // the first track's; never null
    int32_t type;
    // Ticks per quarter note: the file's own, times the least whole number that makes it ATC_PPQ
    // or more. So tick / (double)ppq is exactly the position that the file means.
    int32_t ppq;
    int32_t file_ppq; // 0 if the file counts SMPTE frames
    int32_t track_count, event_count, note_count, marker_count;
    int32_t tempo_count, meter_count; // at least 1
    int32_t warning_count;
    int64_t length; // in ticks, to the end of the last track
    double seconds;
} atc_midi_info;

// A type 0 file has its meta events and SysEx in track 0, then a track for each channel in use.
typedef struct atc_midi_track {
    const char *name;  // never null
    uint32_t channels; // bit n is set if it has messages for channel n
    int32_t note_count;
} atc_midi_track;

// Call these through the wrappers below. An index out of range is ATC_INVALID_ARGUMENT.
ATC_API atc_status atc_midi_file_info_sized(const atc_midi_file *file, atc_midi_info *info,
                                            size_t size);
ATC_API atc_status atc_midi_file_track_sized(const atc_midi_file *file, int32_t index,
                                             atc_midi_track *track, size_t size);
ATC_API atc_status atc_midi_file_event_sized(const atc_midi_file *file, int32_t index,
                                             atc_midi_event *event, size_t size);
ATC_API atc_status atc_midi_file_marker_sized(const atc_midi_file *file, int32_t index,
                                              atc_midi_event *event, size_t size);
ATC_API atc_status atc_midi_file_tempo_sized(const atc_midi_file *file, int32_t index,
                                             atc_tempo_point *point, size_t size);
ATC_API atc_status atc_midi_file_meter_sized(const atc_midi_file *file, int32_t index,
                                             atc_meter_point *point, size_t size);

static inline atc_status atc_midi_file_get_info(const atc_midi_file *file, atc_midi_info *info) {
    return atc_midi_file_info_sized(file, info, sizeof *info);
}

static inline atc_status atc_midi_file_get_track(const atc_midi_file *file, int32_t index,
                                                 atc_midi_track *track) {
    return atc_midi_file_track_sized(file, index, track, sizeof *track);
}

// The events of all tracks, in order of tick, then track. The tracks of type 2 follow one another.
static inline atc_status atc_midi_file_get_event(const atc_midi_file *file, int32_t index,
                                                 atc_midi_event *event) {
    return atc_midi_file_event_sized(file, index, event, sizeof *event);
}

// Those of them that are markers or cues.
static inline atc_status atc_midi_file_get_marker(const atc_midi_file *file, int32_t index,
                                                  atc_midi_event *event) {
    return atc_midi_file_marker_sized(file, index, event, sizeof *event);
}

// The points of the tempo map and of the meter map.
static inline atc_status atc_midi_file_get_tempo(const atc_midi_file *file, int32_t index,
                                                 atc_tempo_point *point) {
    return atc_midi_file_tempo_sized(file, index, point, sizeof *point);
}

static inline atc_status atc_midi_file_get_meter(const atc_midi_file *file, int32_t index,
                                                 atc_meter_point *point) {
    return atc_midi_file_meter_sized(file, index, point, sizeof *point);
}

ATC_API const atc_tempo_map *atc_midi_file_tempo_map(const atc_midi_file *file);
ATC_API const atc_meter_map *atc_midi_file_meter_map(const atc_midi_file *file);

// ---- Writing

typedef struct atc_midi_def {
    uint32_t size;
    const atc_host *host; // may be null
    int32_t ppq;          // 1 to 32,767
    int64_t length;       // in ticks, if the piece goes on after its last event
    // In any order. On one tick of a track, notes end first and the rest keep their order.
    const atc_midi_event *events;
    int32_t event_count;
    // These go to track 0. Null means 120 BPM and 4/4. A ramp becomes a step every 32nd note.
    const atc_tempo_map *tempo_map;
    const atc_meter_map *meter_map;
} atc_midi_def;

static inline atc_midi_def atc_midi_def_defaults(void) {
    ATC_SIZED(atc_midi_def, def);
    def.ppq = ATC_PPQ;
    return def;
}

// Writes a type 1 file to `out` and its length to *size. If that is more than `capacity` the status
// is ATC_BUFFER_TOO_SMALL, so a first call with no room asks for the length.
ATC_API atc_status atc_midi_write(const atc_midi_def *def, void *out, size_t capacity,
                                  size_t *size);

#ifdef __cplusplus
}
#endif

#endif

// What the parts of the song's reader share. They follow formats/json.h: the first fault stays in
// the JSON document's status.
#ifndef ATC_SONG_READER_H
#define ATC_SONG_READER_H

#include "formats/manifest_parts.h"
#include "song/digest.h"

#include <stdatomic.h>

#define ATC_SONG_MAX_MEBIBYTES 128
#define ATC_SONG_MAX_NOTES 500000
#define ATC_SONG_MAX_TICK 1000000000000

extern const atc_range atc_range_tick, atc_range_signed_tick;

// By atc_message_type, with gaps for notes.
extern const char *const atc_song_event_types[ATC_MESSAGE_BEND + 1];

typedef struct atc_song_swing {
    double ratio; // 0.5 is straight
    int32_t unit; // the note value that is swung
} atc_song_swing;

// A track's clips and events. They hang on the tree's list of clips until an edit passes through
// it, so that a snapshot costs only what changed.
typedef struct atc_song_part {
    _Atomic int32_t holders;
    atc_host host;
    atc_arena arena;
    uint64_t key; // of what else they depend on
    atc_song_clip *clips;
    atc_song_event *events;
    int32_t clip_count, event_count, note_count;
    atc_song_digest digest;
} atc_song_part;

void atc_song_part_release(atc_song_part *part);

typedef struct atc_song_reader {
    atc_song *song;
    atc_song_adaptive *adaptive; // or null
    atc_song_section *sections;
    atc_song_marker *markers;
    atc_song_part **parts; // one for each track, or null
    atc_locator locator;
    atc_song_swing swing;
    uint64_t time_key; // changes with the resolution and the meter
} atc_song_reader;

// Makes a snapshot of a tree, which it leaves as it was but for the parts. The reporter's host is
// resolved. Unless `quiet`, it reports warnings as well as its failure.
atc_status atc_song_compile(struct json_object *root, const atc_reporter *reporter, bool quiet,
                            const atc_song **song);

// Points the document at a reporter with the limits of a song.
atc_json_document atc_song_json(atc_arena *arena, atc_reporter *reporter);

// These run in this order.
void atc_song_read_adaptive(atc_song_reader *reader, const atc_json *root);
void atc_song_read_time(atc_song_reader *reader, const atc_json *root);
void atc_song_read_tracks(atc_song_reader *reader, const atc_json *root);
void atc_song_place_sections(atc_song_reader *reader);

// Null for a track without clips, and on failure.
atc_song_part *atc_song_read_part(atc_song_reader *reader, const atc_json *track,
                                  atc_song_swing swing);
void atc_song_read_instrument(atc_song_reader *reader, const atc_json *track,
                              atc_song_instrument *instrument);
const atc_song_insert *atc_song_read_inserts(atc_song_reader *reader, const atc_json *owner,
                                             int32_t *count);
atc_song_swing atc_song_read_swing(const atc_json *owner, atc_song_swing fallback);

// A number that is held within its limits, rather than refused.
double atc_song_clamped(const atc_json *object, const char *field, double low, double high,
                        double fallback);
int64_t atc_song_ticks(const atc_json *object, const char *field, const atc_range *range,
                       int64_t fallback);
const char *atc_song_text(const atc_json *object, const char *field, const char *fallback);

// A path that is ready to open, or null.
const char *atc_song_file(atc_song_reader *reader, const atc_json *object);

#endif

// The kinds of file that play, render and info take. A new kind fills in an atc_file_kind and
// adds a row to kind.c; the commands need no change. Whatever fails here has said why.
#ifndef ATC_CLI_KIND_H
#define ATC_CLI_KIND_H

#include "attacca/player.h"
#include "check/check.h"
#include "cli/screen.h"

#include <stdio.h>

// Offline, audio is made in chunks of this many frames, whatever the block size.
#define ATC_CHUNK_FRAMES 16384

// A length that the piece decides.
#define ATC_OWN_LENGTH (-1)

// What the user asked to hear.
typedef struct atc_piece_request {
    const char *path;
    const char *script, *start; // or null
    const char *record;         // where `play` writes its commands as a script, or null
    FILE *explain;              // where `render` says why the music changes, or null
    const char *soundfont;      // or null for an installed one
    const char *plugin;         // that a MIDI file goes through, or null
    const char *midi_out;       // a port that `play` sends a MIDI file to instead, or null
    bool dry;                   // no reverb or chorus in a MIDI file
    bool timeline;              // of a song, even if it is adaptive
    double gain_db;             // of a MIDI file, on top of the sampler's own
    const atc_host *host;
    int32_t sample_rate; // 0 for the file's own
    uint64_t seed;
    atc_cpu cpu;
    double seconds; // negative when not given, like frames
    int64_t frames;
    size_t block; // the most frames in one call of the player
} atc_piece_request;

// In frames, or ATC_OWN_LENGTH.
int64_t atc_requested_length(const atc_piece_request *request, int32_t sample_rate);

typedef struct atc_event_sink {
    void *context;
    void (*take)(void *context, const atc_event *event);
} atc_event_sink;

// A piece on its way to a file. A kind's own state starts with this struct, as below.
typedef struct atc_offline_piece {
    int32_t sample_rate;
    // Fills a chunk of stereo and hands over its events. The last chunk is short, perhaps empty.
    atc_status (*render)(struct atc_offline_piece *piece, float *chunk, size_t *frames,
                         atc_event_sink events);
    void (*close)(struct atc_offline_piece *piece);
} atc_offline_piece;

// A piece on its way to a device. `render` runs on the device's thread, and the rest on the main
// one at the same time, with no lock between them.
typedef struct atc_live_piece {
    int32_t sample_rate;
    double latency_seconds; // set before the first `observe`
    void (*render)(struct atc_live_piece *piece, float *out, size_t frames); // audio thread
    // Notes the state for `draw`. Returns false once everything has been rendered.
    bool (*observe)(struct atc_live_piece *piece);
    void (*press)(struct atc_live_piece *piece, int key);
    void (*draw)(struct atc_live_piece *piece, atc_screen *screen);
    void (*print)(struct atc_live_piece *piece); // what is new, when there is no terminal
    atc_status (*close)(struct atc_live_piece *piece);
    // Null, unless the piece needs no device: then this starts and stops its own clock.
    void (*run)(struct atc_live_piece *piece, bool running);
} atc_live_piece;

typedef struct atc_file_kind {
    const char *const *suffixes; // ends with null
    atc_status (*describe)(const atc_piece_request *request, bool json);
    atc_status (*open_offline)(const atc_piece_request *request, atc_offline_piece **piece);
    atc_status (*open_live)(const atc_piece_request *request, atc_live_piece **piece);
    // Null if the kind has no checks. The request's host is the findings', so what a reader reports
    // to it becomes a problem. Fails, and says nothing, only if the check could not be done.
    atc_status (*check)(const atc_piece_request *request, const atc_check_options *options,
                        atc_findings *findings);
} atc_file_kind;

// Never null: a file with an unknown suffix is tried as music.
const atc_file_kind *atc_file_kind_of(const char *path);

bool atc_has_suffix(const char *path, const char *suffix);

#endif

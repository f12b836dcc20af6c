// The bake: turns an adaptive song into stems and a manifest, rendering only what has changed.
#ifndef ATC_BAKE_BAKE_H
#define ATC_BAKE_BAKE_H

#include "audiowrite/writer.h"
#include "engine/rack.h"

#include <limits.h>

// Remembers the hashes of banks and audio files for as long as their size and time stay the same.
// One thread at a time.
typedef struct atc_file_hashes atc_file_hashes;

// The host is resolved and outlives it. Null when memory runs out, which is fine for both uses.
atc_file_hashes *atc_file_hashes_create(const atc_host *host);
void atc_file_hashes_destroy(atc_file_hashes *hashes);

typedef struct atc_bake_progress {
    const char *stem;    // such as "combat/drums"; empty while another bake is being waited for
    int32_t done, total; // stems to render
    double fraction;
} atc_bake_progress;

typedef struct atc_bake_request {
    atc_rack_options rack; // its host hears of every problem, on the calling thread
    const char *output;    // the manifest; null for the song's own choice
    atc_audio_codec codec;
    int32_t jobs;            // 0 for every core
    atc_file_hashes *hashes; // or null
    // May be null. Called on the calling thread, about twenty times a second. False cancels.
    bool (*progress)(void *context, const atc_bake_progress *progress);
    void *progress_context;
} atc_bake_request;

static inline atc_bake_request atc_bake_request_defaults(void) {
    return (atc_bake_request){.codec = ATC_CODEC_VORBIS};
}

// A stem here is one layer of a section with its tail, a stinger, or one layer's tail at a marker.
typedef struct atc_bake_report {
    int32_t rendered, reused;
    int32_t files_written, files_deleted;
    int32_t files; // that the manifest lists
    uint64_t bytes;
    double seconds; // of audio in them
    bool cancelled;
} atc_bake_report;

// The manifest that a bake would write: the request's, the adaptive block's `output`, or the song's
// path ending in .mmusic. False if that is too long.
bool atc_bake_output(const atc_song *song, const atc_bake_request *request,
                     char path[static PATH_MAX]);

// The folder beside a manifest that its stems go to. False if that is too long.
bool atc_bake_stems_folder(const char *manifest, char path[static PATH_MAX]);

// Blocks until it is done. After a failure, which a cancel is too, the last bake stands as it was.
atc_status atc_bake(const atc_song *song, const atc_bake_request *request, atc_bake_report *report);

// Whether a bake would change nothing. It renders, writes and reports nothing.
bool atc_bake_is_current(const atc_song *song, const atc_bake_request *request);

#endif

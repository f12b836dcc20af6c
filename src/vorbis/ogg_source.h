// Ogg Vorbis files, streamed as sources or decoded whole.
#ifndef ATC_VORBIS_OGG_SOURCE_H
#define ATC_VORBIS_OGG_SOURCE_H

#include "plan/music.h"

// Opens a file as a source in the music's arena, as an atc_source_opener does. ATC_UNSUPPORTED,
// with nothing reported, leaves the file to another decoder: it is not Ogg Vorbis, or has more than
// two channels, another rate than `sample_rate` (0 for any), or a packet too large for a page.
// Damage after the headers is a warning and plays as silence. The source may have no frames.
atc_status atc_ogg_source_open(atc_music *music, atc_reporter *reporter, const char *path,
                               int32_t sample_rate, const atc_source **source,
                               char why[static 256]);

typedef struct atc_ogg_audio {
    float *samples; // interleaved, for atc_release
    int64_t frames;
    int32_t rate, channels;
    bool damaged; // some of it is lost, and silent
} atc_ogg_audio;

// Keeps tables from one file to the next, since a bank's samples mostly have the same headers.
// Start from `(atc_ogg_decoder){.arena = {.host = host}}` and end with atc_arena_free.
typedef struct atc_ogg_decoder {
    atc_arena arena;
    const struct atc_vorbis_setup *setups;
    atc_cpu cpu;
} atc_ogg_decoder;

// Decodes a whole file that is in memory. ATC_LIMIT_EXCEEDED if it has more than `max_frames`.
atc_status atc_ogg_decode(atc_ogg_decoder *decoder, const void *bytes, size_t size,
                          int64_t max_frames, atc_ogg_audio *audio);

#endif

// One audio file as the player sees it: stereo at the music's rate, cut into pages that each stand
// alone. A source never changes once it is open, so players on any thread share it.
#ifndef ATC_STREAM_SOURCE_H
#define ATC_STREAM_SOURCE_H

#include "attacca/base.h"

#define ATC_PAGE_BYTES 16384
#define ATC_PCM_PAGE_FRAMES 2048 // of interleaved stereo floats

typedef enum atc_source_kind {
    ATC_SOURCE_MEMORY, // `samples` holds all of it
    ATC_SOURCE_PCM,    // pages hold frames
    ATC_SOURCE_VORBIS, // pages hold packets, which render decodes
} atc_source_kind;

typedef struct atc_source atc_source;

// How pages get into memory. All of these may block and allocate, and none runs in a live render.
typedef struct atc_source_ops {
    // A reader is an open file and a place in it. It serves every source of its `container`.
    atc_status (*open_reader)(const atc_source *source, void **reader);
    void (*close_reader)(const atc_source *source, void *reader);
    // Fills `out`: ATC_PAGE_BYTES, aligned for floats. PCM is finite. With
    // `hurry`, a codec whose seeks are inexact may seek instead of decoding a long way up to the
    // page. After a failure, which plays as a gap, the reader is closed.
    atc_status (*read_page)(const atc_source *source, void *reader, int32_t page, bool hurry,
                            void *out);
    // Optional: a page that is always in memory and needs no reader; null if it is damaged.
    const void *(*resident_page)(const atc_source *source, int32_t page);
} atc_source_ops;

// Lives in the music's arena, as the first member of each kind's own struct.
struct atc_source {
    atc_source_kind kind;
    const atc_source_ops *ops; // null for ATC_SOURCE_MEMORY
    const void *container;     // the source itself, or the pack that holds it
    bool sequential;           // a reader is cheapest on the page after its last
    const char *path;          // for messages; as it was opened

    int64_t frames;
    int32_t page_count;
    int32_t file_rate, file_channels; // before conversion

    const float *samples;                  // ATC_SOURCE_MEMORY
    bool faint;                            // ATC_SOURCE_MEMORY: see ATC_FAINT
    const struct atc_vorbis_setup *vorbis; // ATC_SOURCE_VORBIS
    const int64_t *page_starts; // ATC_SOURCE_VORBIS: each page's first frame, rising from 0
};

static inline int32_t atc_pcm_page_count(int64_t frames) {
    return (int32_t)((frames + ATC_PCM_PAGE_FRAMES - 1) / ATC_PCM_PAGE_FRAMES);
}

// The page that holds `frame`, which must lie inside the source.
int32_t atc_source_page_of(const atc_source *source, int64_t frame);

// A page's first frame; for `page_count`, the source's length.
int64_t atc_source_page_start(const atc_source *source, int32_t page);

#endif

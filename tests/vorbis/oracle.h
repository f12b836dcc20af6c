// Ogg Vorbis files made by libvorbis, and libvorbisfile as the judge of our decoder.
#ifndef ATC_TESTS_VORBIS_ORACLE_H
#define ATC_TESTS_VORBIS_ORACLE_H

#include "support/testing.h"
#include "vorbis/ogg_source.h"

#include <ogg/ogg.h>

// Sanitized builds are many times slower, so they take less of the heavy work.
#ifdef ATC_SANITIZED
#define VORBIS_LIGHT 1
#else
#define VORBIS_LIGHT 0
#endif

// A file in memory. Start from `(ogg_bytes){0}`, and free `data`.
typedef struct ogg_bytes {
    uint8_t *data;
    size_t size;
} ogg_bytes;

void ogg_bytes_append(ogg_bytes *file, const void *bytes, size_t size);

// Appends the stream's finished pages, or with `flush` all that it holds.
void ogg_bytes_append_pages(ogg_bytes *file, ogg_stream_state *stream, bool flush);

typedef struct vorbis_recipe {
    int32_t frames;
    int32_t channels, rate; // 0 for stereo and 44,100
    double quality;         // from -1 to 10
    int32_t bit_rate;       // if not 0, held exactly, instead of a quality
    int32_t serial;         // also seeds the sound
    int32_t comment_bytes;
    int32_t granule_shift; // added to the granule of every audio page
    double boost;          // the sound is 1 + this times as loud
    int32_t page_packets;  // if not 0, the most that end in one page
} vorbis_recipe;

// Tones, noise, clicks and a silence, so that both block sizes and unused floors turn up.
ogg_bytes vorbis_encode_recipe(vorbis_recipe recipe);

// Our decoding of a whole file. Free `samples` with vorbis_free_audio.
atc_ogg_audio vorbis_decode_ours(ogg_bytes file, atc_cpu cpu);
void vorbis_free_audio(atc_ogg_audio audio);

// Writes a temporary file and opens it as a source.
const atc_source *vorbis_open_source(atc_music *music, const char *name, ogg_bytes file);

// A page with nothing readable after it, for free().
uint8_t *vorbis_read_page(const atc_source *source, int32_t page);

// Fails unless libvorbisfile gives as many frames, each within 1e-5. Returns the peak.
double vorbis_expect_agreement(ogg_bytes file, const char *name);

// Fails unless every code path gives the same bits.
void vorbis_expect_equal_paths(ogg_bytes file);

#endif

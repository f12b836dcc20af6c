// A passage rendered by itself, offline, on fresh instruments. The latency of its inserts and
// plugins is dropped, so each frame comes out where it was written.
#ifndef ATC_ENGINE_RENDITION_H
#define ATC_ENGINE_RENDITION_H

#include "engine/band.h"

typedef struct atc_rendition {
    atc_band *band;
    atc_song_cursor cursor;
    atc_reporter *reporter;
    int32_t late; // frames still to drop
} atc_rendition;

// Close it whether or not this fails. The reporter outlives it.
atc_status atc_rendition_open(atc_rendition *rendition, atc_rack *rack, const atc_passage *passage,
                              const atc_cast *cast, atc_reporter *reporter);
void atc_rendition_close(atc_rendition *rendition);

// The next frames: from the passage's start, and on into its tail. Fails if a plugin has.
atc_status atc_rendition_render(atc_rendition *rendition, float *out, int64_t frames);

// Whether the passage has ended, and all that follows would be silence.
bool atc_rendition_is_over(const atc_rendition *rendition);

// The song's loop as it sounds once it has gone round: the tail of each pass lies under the next,
// and the master's inserts act on that sum. The samples are for atc_release with the rack's host.
atc_status atc_render_seamless_loop(atc_rack *rack, const atc_song *song, atc_reporter *reporter,
                                    float **samples, int64_t *frames);

#endif

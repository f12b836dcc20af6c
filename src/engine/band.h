// A band is one version of a song, set up to sound: a strip for each track, summed into a bus for
// each layer with all their latencies made equal. The band for an edited song shares the
// instruments and effects that the edit left alone.
#ifndef ATC_ENGINE_BAND_H
#define ATC_ENGINE_BAND_H

#include "engine/cast.h"
#include "engine/context_log.h"
#include "engine/delay.h"
#include "engine/note_player.h"

#include <stdatomic.h>

// After the layers' buses.
#define ATC_STINGER_BUS ATC_MAX_LAYERS
#define ATC_BUS_COUNT (ATC_MAX_LAYERS + 1)

typedef struct atc_shared_effect {
    int32_t holders;
    atc_effect *effect; // null passes the sound through
    bool failed;
} atc_shared_effect;

typedef struct atc_strip_insert {
    const atc_song_insert *settings;
    atc_shared_effect *shared;   // null if it is left out
    bool inherited;              // from the band before, with other settings
    const struct atc_strip *key; // its side chain, or null
    atc_delay key_delay;         // lines that up with the sound that reaches the insert
} atc_strip_insert;

typedef struct atc_strip_clip {
    int32_t index; // among the track's audio clips
    const atc_song_clip *clip;
    atc_rack_audio audio;
    float gain;
    atc_clip_trail trail;
} atc_strip_clip;

// A track, or the master.
typedef struct atc_strip {
    const atc_song_track *track;    // null for the master
    const struct atc_strip *before; // its part in the band before, until that is adopted; or null
    atc_cast_role role;
    int32_t bus;
    atc_note_player *notes; // or null
    atc_strip_clip *clips;  // those that may sound, by rising index
    atc_strip_insert *inserts;
    int32_t clip_count, insert_count;
    int32_t latency;
    atc_delay clip_delay, delay;
    atc_delay key_wait; // before the inserts, for a side chain that comes later than the source
    float gains[2];
    bool may_sleep;  // it has no plugin or side chain, so silence in is silence out
    bool incomplete; // something could not be made

    atc_ramp faders[2];
    bool awake;       // its inserts are running
    int64_t heard_at; // when its source last was
    float clip_sum[2 * ATC_RACK_FRAMES];
    float source[2][ATC_RACK_FRAMES]; // before the inserts

    // For the control thread.
    _Atomic float peaks[2];
    atomic_bool failed; // a plugin has, while playing
} atc_strip;

typedef struct atc_band {
    atc_rack *rack;
    atc_arena arena;
    const atc_song *song;
    atc_strip *strips;
    int32_t strip_count;
    atc_strip master;
    int32_t latency;     // of the buses; the master adds its own
    uint32_t used_buses; // a bit for each
    bool metering;

    int64_t now;
    atc_context_log logs[3]; // of the music, the stingers and the master
    float scratch[2 * ATC_RACK_FRAMES];
    float buses[ATC_BUS_COUNT][2 * ATC_RACK_FRAMES];
} atc_band;

// Retains the song. With `only`, it loads no clip that is silent there. `before` may be null or
// playing. On failure *band is null.
atc_status atc_band_create(atc_rack *rack, const atc_song *song, const atc_cast *cast,
                           const atc_slice *only, const atc_band *before, atc_reporter *reporter,
                           atc_band **band);

// On the thread that created it. Null is fine.
void atc_band_destroy(atc_band *band);

// Null if it has none.
atc_strip *atc_band_find_strip(const atc_band *band, const char *track, bool stinger);

// Spares it following that clip from its start. Before it plays.
void atc_band_take_trail(atc_band *band, atc_clip_trail trail);

// Reports the first instrument or insert that has failed while playing, and warns once of each
// track with notes that made no sound. For a band that nothing is playing now.
atc_status atc_band_check(const atc_band *band, atc_reporter *reporter);

// ---- The audio thread's

// Takes over from the band that it was created after.
void atc_band_adopt(atc_band *band, const atc_band *before);

// For each block, of up to ATC_RACK_FRAMES, these come first. Releasing goes by the cursor's flags.
void atc_band_release(atc_band *band, const atc_song_cursor *cursor);
void atc_band_fade(atc_band *band, atc_song_cursor *cursor, float level, int32_t frames);
void atc_band_cut(atc_band *band, const atc_song_cursor *cursor); // null for every note

// Then this for each cursor, which it moves on. The block must not cross the passage's end.
void atc_band_play(atc_band *band, atc_song_cursor *cursor, int32_t frames);

// Then this, which fills the buses that are used. The contexts are the music's and the stingers'.
void atc_band_mix(atc_band *band, const atc_effect_context contexts[static 2], int32_t frames);

// Writes the plain sum of the buses.
void atc_band_sum(const atc_band *band, float *out, int32_t frames);

// In place: the master's inserts, unless `context` is null, and its volume. It moves the clock on.
void atc_band_master(atc_band *band, const atc_effect_context *context, float *mix, int32_t frames);

bool atc_band_is_sounding(const atc_band *band);

// Makes every insert forget its sound.
void atc_band_reset_inserts(atc_band *band);

#endif

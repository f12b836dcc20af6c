// What stands behind atc_engine.
#ifndef ATC_ENGINE_LIVE_H
#define ATC_ENGINE_LIVE_H

#include "base/triple_buffer.h"
#include "engine/band.h"
#include "engine/engine.h"
#include "player/player.h"
#include "song/json_text.h"

// One version of the song, as the audio thread is given it.
typedef struct atc_lineup {
    struct atc_lineup *newer; // the control thread's
    uint64_t version;
    atc_band *band;
    // Each layer's gain and cutoff, held back by the band's latency.
    atc_delay levels[ATC_BUS_COUNT];
} atc_lineup;

typedef enum atc_engine_command_type {
    ATC_ENGINE_ADOPT,
    ATC_ENGINE_SEEK,
    ATC_ENGINE_PLAY,
    ATC_ENGINE_STOP,
    ATC_ENGINE_SEND,
} atc_engine_command_type;

typedef struct atc_engine_command {
    atc_engine_command_type type;
    atc_lineup *lineup;
    double tick;
    atc_strip *strip;
    atc_message message;
} atc_engine_command;

typedef struct atc_live_cursor {
    atc_song_cursor at; // free while its serial is 0
    // The director's voice that it plays. A slot of -1 is the timeline's.
    uint32_t deck, voice;
    int32_t slot;
    int64_t fading_until; // on the band's clock
} atc_live_cursor;

typedef struct atc_layer_bus {
    int32_t layer; // in the director's plan, or -1
    float cutoff;
    atc_filter_coefficients coefficients;
    atc_filter_state filter;
} atc_layer_bus;

// The audio thread's.
typedef struct atc_live {
    atc_audio_side *audio;
    atc_lineup *lineup;
    atc_band *band;
    int32_t sample_rate;

    atc_live_cursor cursors[ATC_HAND_CHANNEL];
    uint32_t last_serial;
    int32_t last_channel;
    atc_effect_context contexts[2]; // the music's and the stingers'

    bool playing;              // the timeline is, or will once adaptive play has ended
    int64_t playhead;          // a frame of the timeline
    atc_live_cursor *timeline; // or null

    bool adaptive;
    int64_t closes_at; // when the last voice of music that is ending does; otherwise ATC_NEVER
    int64_t over_at;   // when adaptive play gives way, once it has no voices; otherwise ATC_NEVER
    // The voices that have been given a cursor, which may since have been taken from them.
    uint32_t followed_deck, followed[ATC_MAX_VOICES];
    const atc_live_cursor *current;
    bool buses_stale;
    atc_layer_bus buses[ATC_MAX_LAYERS];
} atc_live;

struct atc_engine {
    atc_host host;
    atc_arena arena;
    atc_rack *rack;
    bool offline;

    atc_ring commands;        // of atc_engine_command
    _Atomic uint64_t adopted; // the version that is playing: older ones may be freed
    atc_triple_buffer turns;
    atc_engine_state states[3];

    // The control thread's.
    atc_player *player;
    atc_lineup *oldest, *newest;
    atc_music *music;
    atc_text plan; // the adaptive block that `music` was made of, as a manifest

    alignas(ATC_ALIGNMENT) atc_live live;
};

// live.c
atc_performer atc_engine_performer(atc_engine *engine);
void atc_engine_publish(atc_engine *engine);
atc_live_cursor *atc_live_open(atc_live *live, const atc_passage *passage);
void atc_live_release(atc_live *live, atc_live_cursor *cursor);
void atc_live_close(atc_live *live, atc_live_cursor *cursor);

// The section with this id in the song that is playing, or -1.
int32_t atc_live_find_section(const atc_live *live, const char *id);

// preview.c. Makes the cursors match the director's voices, and returns for how many frames they
// do.
int64_t atc_live_follow_director(atc_live *live);

// layer_buses.c. Writes the sum of the band's buses, at the director's levels.
void atc_live_mix_layers(atc_live *live, float *out, int32_t frames);

// live_music.c. Gives null, and leaves `plan` alone, if the adaptive block still reads as `plan`.
atc_status atc_live_music(const atc_song *song, int32_t sample_rate, const atc_host *host,
                          atc_text *plan, atc_music **music);
atc_status atc_placeholder_music(int32_t sample_rate, const atc_host *host, atc_music **music);

#endif

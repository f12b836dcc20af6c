// The rack makes everything that a song plays through: instruments, inserts and the audio of clips.
// It keeps what they can share, so a bank is read once. Any number of threads may use it at once,
// but not the audio thread. Whatever fails here has told the reporter why.
#ifndef ATC_ENGINE_RACK_H
#define ATC_ENGINE_RACK_H

#include "base/report.h"
#include "effects/catalog.h"
#include "effects/effect.h"
#include "song/song.h"

// The longest block that an instrument or an insert is given.
#define ATC_RACK_FRAMES 256

// An instrument, and what a plugin needs beyond the public interface.
typedef struct atc_rack_instrument {
    atc_instrument *instrument; // null for a track without one
    int32_t latency;            // in frames; the same for life
    // The rest may be null.
    void *context;
    // Audio thread, before each block: the music at its first frame.
    void (*locate)(void *context, const atc_effect_context *music);
    // Audio thread. Why it cannot play, as a sentence for the user; null while it can.
    const char *(*failure)(const void *context);
} atc_rack_instrument;

#define ATC_PLUGIN_VERSION_SIZE 128

// Where plugins hook in. A plugin is sent channel 0 only, and may be given a block of no frames.
typedef struct atc_plugin_provider {
    void *context;
    // False if the plugin is not installed. It must not start the plugin.
    bool (*version)(void *context, const atc_song_plugin *plugin,
                    char version[static ATC_PLUGIN_VERSION_SIZE]);
    // These start it with its state. A failure puts its cause in `why`, as in "it is not
    // installed".
    atc_status (*create_instrument)(void *context, const atc_song_plugin *plugin,
                                    const atc_effect_setup *setup, atc_rack_instrument *instrument,
                                    char why[static 256]);
    atc_status (*create_effect)(void *context, const atc_song_plugin *plugin,
                                const atc_effect_setup *setup, atc_effect **effect,
                                char why[static 256]);
    // May be null. After an edit of nothing but the state, they give it to the plugin that the
    // audio thread is playing. False has a new one started instead.
    bool (*restate_instrument)(void *context, const atc_rack_instrument *instrument,
                               const atc_song_plugin *plugin);
    bool (*restate_effect)(void *context, atc_effect *effect, const atc_song_plugin *plugin);
} atc_plugin_provider;

typedef struct atc_rack_options {
    const atc_host *host; // copied; may be null
    atc_cpu cpu;
    const atc_plugin_provider *plugins; // outlives the rack; without it no plugin can play
} atc_rack_options;

typedef struct atc_rack atc_rack;

// `offline` tells plugins that nobody is waiting to hear them. On failure *rack is null.
atc_status atc_rack_create(const atc_rack_options *options, int32_t sample_rate, bool offline,
                           atc_rack **rack);

// After everything that it made. Null is fine.
void atc_rack_destroy(atc_rack *rack);

const atc_effect_setup *atc_rack_setup(const atc_rack *rack);
const atc_plugin_provider *atc_rack_plugins(const atc_rack *rack);

// A bank, a ZzFX sound or a clip's audio, which lasts until its last holder lets go.
typedef struct atc_rack_material atc_rack_material;

// Null is fine.
void atc_rack_let_go(atc_rack *rack, atc_rack_material *material);

// Whether its file has been saved again since it was read. False for null.
bool atc_rack_is_stale(const atc_rack_material *material);

// Whether it is a bank with a sample that cannot be read. False for null.
bool atc_rack_lacks_samples(const atc_rack_material *material);

// Frees what nothing holds.
void atc_rack_tidy(atc_rack *rack);

// End it with atc_instrument_destroy, and let go of *material, which may be null.
atc_status atc_rack_make_instrument(atc_rack *rack, const atc_song_track *track,
                                    atc_reporter *reporter, atc_rack_instrument *instrument,
                                    atc_rack_material **material);

// Loads what the track's notes need, and with `any_key` what a keyboard may ask for too. The
// instrument may be playing.
atc_status atc_rack_prepare(atc_rack *rack, atc_rack_material *material,
                            const atc_song_track *track, bool any_key, atc_reporter *reporter);

// *effect is null for an unknown built-in one. `owner` completes "an insert of ...".
atc_status atc_rack_make_insert(atc_rack *rack, const atc_song_insert *insert, const char *owner,
                                atc_reporter *reporter, atc_effect **effect);

// The value that a built-in effect uses.
double atc_insert_setting(const atc_song_insert *insert, const atc_effect_parameter *parameter);

// Gives an effect its insert's settings and bypass. Fit for the audio thread.
void atc_rack_adjust(atc_effect *effect, const atc_song_insert *insert);

// Interleaved stereo at the rack's rate.
typedef struct atc_rack_audio {
    const float *samples;
    int64_t frames;
    atc_rack_material *material; // to let go of
} atc_rack_audio;

atc_status atc_rack_load_audio(atc_rack *rack, const char *path, atc_reporter *reporter,
                               atc_rack_audio *audio);

#endif

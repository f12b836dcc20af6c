// A running plugin. It lives in a process of its own, and is played as an instrument or an insert.
//
// It works a fixed number of frames behind the audio thread, which counts as latency. Live, the
// audio thread never waits: what is late is silence, and a plugin that crashes, hangs or writes NaN
// is restarted with its last state. Offline it waits, and a failure is final.
#ifndef ATC_PLUGIN_PLUGIN_H
#define ATC_PLUGIN_PLUGIN_H

#include "attacca/instrument.h"
#include "effects/effect.h"
#include "plugin/catalog.h"

#define ATC_PLUGIN_REASON 256
#define ATC_PLUGIN_LOG_REMEDY "set ATTACCA_PLUGIN_LOG=1 to see what it prints"

typedef struct atc_plugin atc_plugin;

typedef struct atc_plugin_request {
    const char *format, *class_id;
    const char *state; // base64; null or empty for its defaults
    const char *owner; // for messages and the window's title, as in `track "Lead"`, or null
    atc_effect_setup setup;
    // A failure is reported to the setup's host, unless this has ATC_PLUGIN_REASON bytes for its
    // cause, as in "it is not installed".
    char *why;
} atc_plugin_request;

// The instrument or the effect owns the plugin, and destroying it ends the process. `plugin` may be
// null. One that is not installed is ATC_NOT_FOUND, with the error "plugin-missing"; one that does
// not load is ATC_IO_ERROR, with "plugin-failed".
atc_status atc_plugin_create_instrument(atc_plugins *plugins, const atc_plugin_request *request,
                                        atc_instrument **instrument, atc_plugin **plugin);
atc_status atc_plugin_create_effect(atc_plugins *plugins, const atc_plugin_request *request,
                                    atc_effect **effect, atc_plugin **plugin);

// Null for an effect that is null or built in.
atc_plugin *atc_plugin_of_effect(atc_effect *effect);

// ---- The audio thread

// For an instrument, before each render: where the music is. Otherwise it carries on as it was.
void atc_plugin_set_context(atc_plugin *plugin, const atc_effect_context *context);

// ---- Any thread

const atc_plugin_info *atc_plugin_info_of(const atc_plugin *plugin);

// In frames, the same for life. An effect's is also its `latency`.
int32_t atc_plugin_latency(const atc_plugin *plugin);

// Why it is silent, as a sentence that names it and as one like "it crashed"; null while it plays.
const char *atc_plugin_failure(const atc_plugin *plugin);
const char *atc_plugin_cause(const atc_plugin *plugin);

typedef struct atc_plugin_status {
    uint32_t revision;   // grows when its state has changed, as from its window; live only
    uint32_t restarts;   // that worked
    int64_t late_frames; // that were silent because it was too slow
    int32_t own_latency; // without the frames that it works behind
    bool has_window;     // a VST3 may still turn out to have none
    bool window_open;
} atc_plugin_status;

atc_plugin_status atc_plugin_status_of(const atc_plugin *plugin);

// ---- Any thread but the audio thread, which goes on meanwhile
//
// These wait for the plugin. They fail with ATC_IO_ERROR while it is down, and report nothing.

typedef struct atc_plugin_parameter {
    uint32_t id;
    const char *name, *text; // `text` is the value as the plugin shows it, such as "-6.0 dB"
    double value, minimum, maximum, default_value; // a VST3's run from 0 to 1
    int32_t steps;                                 // 0 if it is continuous, 1 for a switch
    bool read_only;
} atc_plugin_parameter;

// Those meant for people, with their present values, in `arena`.
atc_status atc_plugin_parameters(atc_plugin *plugin, atc_arena *arena,
                                 const atc_plugin_parameter **parameters, int32_t *count);

// A list of {"id", "name", "text", "value", "minimum", "maximum", "default", "steps",
// "readOnly"}, for json_object_put.
struct json_object *atc_plugin_parameters_json(const atc_plugin_parameter *parameters,
                                               int32_t count);

// Clamps the value. ATC_UNKNOWN_NAME if there is no such parameter to set.
atc_status atc_plugin_set_parameter(atc_plugin *plugin, uint32_t id, double value);

// Its state for a song, as base64 in `arena`. While it is down, this is the last that was known.
atc_status atc_plugin_save_state(atc_plugin *plugin, atc_arena *arena, const char **state);

// Follows a song's edit or undo. Does nothing if `state` is the last one given or saved. After a
// failure, which includes a change of latency, create the plugin anew.
atc_status atc_plugin_follow_state(atc_plugin *plugin, const char *state);

// Its own window, on X11. ATC_UNSUPPORTED if it has none, ATC_NOT_FOUND if there is no display.
atc_status atc_plugin_show_window(atc_plugin *plugin, bool shown);

// Tries again with a live plugin that failed so often that it was left stopped. Does not wait.
void atc_plugin_restart(atc_plugin *plugin);

#endif

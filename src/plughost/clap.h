// What the files that host CLAP share.
#ifndef ATC_PLUGHOST_CLAP_H
#define ATC_PLUGHOST_CLAP_H

#include "plughost/unit.h"

#include <clap/entry.h>
#include <clap/ext/audio-ports.h>
#include <clap/ext/gui.h>
#include <clap/ext/latency.h>
#include <clap/ext/note-ports.h>
#include <clap/ext/params.h>
#include <clap/ext/state.h>
#include <clap/ext/thread-check.h>
#include <clap/ext/timer-support.h>
#include <clap/plugin-factory.h>
#include <clap/stream.h>

typedef union atc_clap_event {
    clap_event_header_t header;
    clap_event_note_t note;
    clap_event_note_expression_t expression;
    clap_event_param_value_t parameter;
    clap_event_midi_t midi;
    clap_event_midi_sysex_t sysex;
    clap_event_transport_t transport;
} atc_clap_event;

typedef struct atc_clap {
    atc_unit unit;
    pthread_t main_thread;
    clap_host_t host;
    const clap_plugin_entry_t *entry;
    const clap_plugin_t *plugin;
    atomic_bool callback_wanted;
    clap_id timers_made;
    bool processing;
    bool takes_notes, takes_midi; // in CLAP's own events, and as MIDI's bytes
    clap_audio_buffer_t inputs[ATC_UNIT_BUSES], outputs[ATC_UNIT_BUSES];
    uint32_t event_count;
    atc_clap_event *events; // with room for a jump
} atc_clap;

static inline const void *atc_clap_extension(const atc_unit *unit, const char *id) {
    const clap_plugin_t *plugin = ((const atc_clap *)unit)->plugin;
    return plugin->get_extension(plugin, id);
}

// clap_host.c
void atc_clap_init_host(atc_clap *self);

// clap_state.c
bool atc_clap_save(atc_unit *unit, atc_bytes *state);
bool atc_clap_restore(atc_unit *unit, const atc_bytes *state);

// clap_process.c
void atc_clap_process(atc_unit *unit, const atc_unit_block *block);

#endif

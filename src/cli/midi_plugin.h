// The plugin that --plugin names: an instrument that plays a MIDI file, or an effect after the
// sampler.
#ifndef ATC_CLI_MIDI_PLUGIN_H
#define ATC_CLI_MIDI_PLUGIN_H

#include "cli/midi_piece.h"
#include "plugin/plugin.h"

// Sets the piece's `plugin`, and its instrument if the plugin is one.
atc_status atc_midi_plugin_open(atc_midi_piece *piece, const atc_piece_request *request);

// After the instrument is destroyed. Null is fine.
void atc_midi_plugin_close(struct atc_midi_plugin *plugin);

// Moves on by the plugin's latency, so that the output's frames are the file's.
void atc_midi_plugin_drop_latency(atc_midi_piece *piece);

void atc_midi_plugin_render(atc_midi_piece *piece, float *out, size_t frames);
bool atc_midi_plugin_is_sounding(const struct atc_midi_plugin *plugin);

// Reports a plugin that has failed. Null is fine.
atc_status atc_midi_plugin_check(const struct atc_midi_plugin *plugin);

#endif

// From a MIDI file to a song, and back. Both write their file whole or not at all, take a host
// that may be null, and report every failure.
#ifndef ATC_SONG_MIDI_H
#define ATC_SONG_MIDI_H

#include "attacca/midi.h"
#include "song/song.h"

// `bank` is the SoundFont for every track, or null for the FM presets.
atc_status atc_song_import_midi(const atc_midi_file *file, const char *bank, const char *path,
                                const atc_host *host);

atc_status atc_song_export_midi(const atc_song *song, const char *path, const atc_host *host);

#endif

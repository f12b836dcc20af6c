// The inside of a MIDI file, and the steps that read one.
#ifndef ATC_MIDI_FILE_H
#define ATC_MIDI_FILE_H

#include "base/memory.h"
#include "base/report.h"
#include "midi/format.h"
#include "time/meter.h"
#include "time/tempo.h"

typedef struct atc_midi_record {
    atc_midi_event event;
    int32_t order, end_order; // where it and its note-off stood among the merged tracks
} atc_midi_record;

struct atc_midi_file {
    atc_host host;
    atc_arena arena;
    atc_midi_info info;
    atc_midi_record *records; // not in the arena
    atc_midi_track *tracks;
    int32_t *markers; // indexes of records
    atc_tempo_point *tempos;
    atc_meter_point *meters;
    atc_tempo_map tempo_map;
    atc_meter_map meter_map;
    bool states_tempo, states_meter; // or else its maps are the defaults
};

// While a file is read, its records include note-offs, tempos and time signatures.
typedef struct atc_midi_reader {
    atc_midi_file *file;
    atc_reporter reporter;
    size_t count, capacity; // of file->records
    size_t note_offs;
    int32_t tick_scale; // our ticks for one of the file's
    double smpte_bpm;   // the one tempo of a file that counts frames; else 0
    uint8_t *sysex;     // a message that comes in packets
    size_t sysex_size, sysex_capacity;
} atc_midi_reader;

// Reads the header and every track, one after another.
atc_status atc_midi_read_chunks(atc_midi_reader *reader, const uint8_t *bytes, size_t size);

// Appends a track's records, from tick `start` on, and extends the file's length.
atc_status atc_midi_read_track(atc_midi_reader *reader, const uint8_t *bytes, size_t size,
                               int64_t start);

// These take the records merged. The first gives each note its duration.
atc_status atc_midi_pair_notes(atc_midi_reader *reader);
atc_status atc_midi_build_maps(atc_midi_reader *reader);

atc_status atc_midi_refuse_length(atc_midi_reader *reader);

// A copy of text up to its first zero byte: as it is if it is UTF-8, and else taken as Latin-1.
char *atc_midi_copy_text(atc_arena *arena, const uint8_t *bytes, size_t size);

#endif

// A MIDI file, ready to play through the instrument that the user chose.
#ifndef ATC_CLI_MIDI_PIECE_H
#define ATC_CLI_MIDI_PIECE_H

#include "attacca/sequence.h"
#include "cli/kind.h"

// A sound that still rings this long after the file's end is taken to be endless.
#define ATC_LONGEST_TAIL_SECONDS 30

typedef struct atc_midi_piece {
    atc_midi_file *file;
    atc_midi_info info;
    atc_timeline *timeline;
    atc_transport *transport; // playing
    atc_instrument *instrument;
    struct atc_midi_plugin *plugin; // or null
    bool live;
    int32_t sample_rate;
    int64_t origin; // the file's frame on which the output begins
    int64_t end;    // the output's frame on which the file ends

    // The next events to tell.
    int64_t beat_tick; // at ATC_PPQ
    int32_t marker;
} atc_midi_piece;

// Close it whether or not this fails.
atc_status atc_midi_piece_open(atc_midi_piece *piece, const atc_piece_request *request, bool live);
void atc_midi_piece_close(atc_midi_piece *piece);

// Audio thread.
void atc_midi_piece_render(atc_midi_piece *piece, float *out, size_t frames);
bool atc_midi_piece_is_sounding(const atc_midi_piece *piece);

// Hands over the bars, beats and markers before an output frame that were not told yet.
void atc_midi_piece_tell(atc_midi_piece *piece, int64_t until, atc_event_sink events);

// What the request asks for, with every sound that these messages need loaded.
atc_status atc_midi_choose_instrument(const atc_piece_request *request, const atc_message *messages,
                                      size_t message_count, int32_t sample_rate,
                                      atc_instrument **instrument);

#endif

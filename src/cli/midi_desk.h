// The terminal's view of a MIDI file that plays, and its keys. It is the transport's control
// thread, and shares nothing else with the audio thread.
#ifndef ATC_CLI_MIDI_DESK_H
#define ATC_CLI_MIDI_DESK_H

#include "cli/midi_piece.h"

typedef struct atc_midi_row {
    int32_t channel;
    const char *name; // of the first track with notes on it
    double level;     // 0 to 1: the latest velocity, falling away
    bool muted;
} atc_midi_row;

typedef struct atc_midi_desk {
    atc_midi_piece *piece;
    const char *title;
    atc_midi_row rows[ATC_MIDI_CHANNELS]; // the channels that have notes
    int32_t row_count, row;
    atc_transport_position position;
    double heard_seconds;
    int64_t observed_at; // nanoseconds
    double bpm;          // the user's, or 0
} atc_midi_desk;

void atc_midi_desk_init(atc_midi_desk *desk, atc_midi_piece *piece, const char *title);
void atc_midi_desk_observe(atc_midi_desk *desk, double latency_seconds);
void atc_midi_desk_press(atc_midi_desk *desk, int key);
void atc_midi_desk_draw(const atc_midi_desk *desk, atc_screen *screen);

#endif

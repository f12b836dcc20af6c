// What a run of messages leaves behind in an instrument, and the fewest messages that lead from one
// such state to another. Nothing here allocates.
#ifndef ATC_SEQUENCE_CHASE_H
#define ATC_SEQUENCE_CHASE_H

#include "sequence/outbox.h"
#include "synth/channels.h"

#define ATC_CHASED_PARAMETERS 64 // on each channel; later ones are not chased
#define ATC_CHASED_SYSEX 256     // to different addresses; the same

// The most that any one function here sends.
#define ATC_CHASE_MOST_MESSAGES \
    (1 + ATC_CHASED_SYSEX + ATC_MIDI_CHANNELS * (ATC_MIDI_NUMBERS + 8 * ATC_CHASED_PARAMETERS + 8))

typedef struct atc_chased_parameter {
    uint16_t number; // 14 bits, and one above them if it is not registered
    uint16_t value;
    bool fine; // its low seven bits were sent
} atc_chased_parameter;

// A controller or program that nothing has set is -1.
typedef struct atc_chased_channel {
    float controllers[ATC_MIDI_NUMBERS];
    float program, program_bank[2];
    float bend, pressure;
    bool mono, nrpn_selected;
    int32_t parameter_count;
    atc_chased_parameter parameters[ATC_CHASED_PARAMETERS];
} atc_chased_channel;

typedef struct atc_chased_sysex {
    uint64_t address, content; // hashes
    const void *data;          // borrowed, and read only by whoever is sent this state
    uint32_t size;
} atc_chased_sysex;

typedef struct atc_chase {
    atc_chased_channel channels[ATC_MIDI_CHANNELS];
    atc_midi_standard standard;
    bool begins_with_reset; // the first SysEx is one
    int32_t sysex_count;
    atc_chased_sysex sysex[ATC_CHASED_SYSEX];
} atc_chase;

// The state before any message.
void atc_chase_clear(atc_chase *chase);

void atc_chase_note(atc_chase *chase, const atc_message *message);

// Sends what differs, but for the pedals that hold notes, and makes `from` equal to `to`. What only
// `from` has set returns to General MIDI's default; SysEx is undone by a reset.
void atc_chase_move(atc_chase *from, const atc_chase *to, atc_outbox *outbox);

// Lifts, or presses again, the pedals that are down in this state, which stays as it is. Lift them
// before a move, and press them after it.
void atc_chase_pedals(const atc_chase *chase, bool down, atc_outbox *outbox);

#endif

// The voices of an instrument: who sounds, who is let go, and who makes room. The pool knows no
// audio. It tells its owner when a voice must end, and the owner says when it has fallen silent.
// After atc_voice_pool_init nothing allocates.
#ifndef ATC_SYNTH_VOICE_POOL_H
#define ATC_SYNTH_VOICE_POOL_H

#include "attacca/instrument.h"
#include "base/memory.h"

#define ATC_MAX_POLYPHONY 4096
#define ATC_VOICE_FADE_SECONDS 0.005
#define ATC_EVERY_CHANNEL (-1)

// A voice only moves down this list, and among equal priorities the lowest is stolen first.
typedef enum atc_pool_state {
    ATC_POOL_HELD = 0,
    ATC_POOL_PEDALLED, // its key is up
    ATC_POOL_RELEASED, // its tail rings
    ATC_POOL_CHOKED,
    ATC_POOL_FADING, // stolen or silenced: it has ATC_VOICE_FADE_SECONDS, outside the polyphony
} atc_pool_state;

// Who makes room, among the voices of the lowest priority.
typedef enum atc_pool_stealing {
    ATC_STEAL_QUIETEST_TAIL = 0, // or else the oldest
    ATC_STEAL_OLDEST_TAIL,       // likewise
    ATC_STEAL_OLDEST,
    ATC_STEAL_QUIETEST,
} atc_pool_stealing;

// What the voices of one note-on share.
typedef struct atc_pool_note {
    uint64_t serial; // rises with each note
    int64_t frame;   // of its note-on
    uint32_t id;
    uint8_t channel, key, priority;
} atc_pool_note;

// The first member of the owner's voice.
typedef struct atc_pool_voice {
    atc_pool_note note;
    atc_pool_state state;
    bool caught; // by the sostenuto pedal
    // The owner sets these.
    bool finished; // it is silent for good
    bool ignores_sustain, ignores_sostenuto;
    int64_t choked_by; // a choke group, or 0
    float level;       // of two tails, the quieter is stolen
} atc_pool_voice;

// The voice has just become released, choked or fading.
typedef void atc_pool_ending(void *owner, atc_pool_voice *voice);

typedef struct atc_voice_pool {
    atc_pool_voice **voices; // the first `count` sound, oldest first; the rest are free
    int32_t count, capacity;
    int32_t polyphony, fading;
    atc_pool_stealing stealing; // the owner may set it
    size_t voice_size;
    atc_pool_ending *ending;
    void *owner;
    uint64_t notes;
    bool sustain[ATC_MIDI_CHANNELS], sostenuto[ATC_MIDI_CHANNELS];
    int32_t peak;
    uint64_t stolen, dropped;
} atc_voice_pool;

// `voice_size` is that of the owner's struct.
atc_status atc_voice_pool_init(atc_voice_pool *pool, atc_arena *arena, int32_t polyphony,
                               size_t voice_size, atc_pool_ending *ending, void *owner);

// Begins a note on the owner's `frame`. An earlier one of this key that only a pedal holds is
// released, as a string is when it is struck again.
atc_pool_note atc_voice_pool_begin(atc_voice_pool *pool, const atc_message *note_on, int64_t frame);

// A zeroed, held voice for the note, stolen if need be. Null, and counted, when every voice has a
// higher priority or belongs to this note.
atc_pool_voice *atc_voice_pool_take(atc_voice_pool *pool, const atc_pool_note *note);

// Lifts the key of the note with this id or, for id 0, of the oldest that is held.
void atc_voice_pool_note_off(atc_voice_pool *pool, const atc_message *note_off);

void atc_voice_pool_sustain(atc_voice_pool *pool, int32_t channel, bool down);
void atc_voice_pool_sostenuto(atc_voice_pool *pool, int32_t channel, bool down);

// Chokes the other notes' voices in `group` on the note's channel, releasing ones too.
void atc_voice_pool_choke(atc_voice_pool *pool, const atc_pool_note *note, int64_t group);

// Moves one voice on to released, choked or fading, unless it is that far already.
void atc_voice_pool_end(atc_voice_pool *pool, atc_pool_voice *voice, atc_pool_state state);

// These take a channel or ATC_EVERY_CHANNEL. Pedals still hold the notes of lifted keys.
void atc_voice_pool_lift_keys(atc_voice_pool *pool, int32_t channel);
void atc_voice_pool_lift_pedals(atc_voice_pool *pool, int32_t channel);
void atc_voice_pool_end_all(atc_voice_pool *pool, int32_t channel, atc_pool_state state);

// Frees the finished voices. Call it on a grid of the owner's clock and not once a block, or who
// gets stolen would depend on the block size.
void atc_voice_pool_sweep(atc_voice_pool *pool);

void atc_voice_pool_get_stats(const atc_voice_pool *pool, atc_instrument_stats *stats);

#endif

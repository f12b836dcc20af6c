// What every bank format is read into. A region says which notes play which sample, and how. It is
// plain data that never changes once its bank is open.
#ifndef ATC_SAMPLER_REGION_H
#define ATC_SAMPLER_REGION_H

#include "synth/envelope.h"

#define ATC_REGION_ENVELOPES 3 // the first shapes the volume
#define ATC_REGION_LFOS 3

// An envelope's values. Levels are from 0 to 1.
enum {
    ATC_EG_DELAY = 0,
    ATC_EG_ATTACK,
    ATC_EG_HOLD,
    ATC_EG_DECAY, // like the release, for a fall through the whole range
    ATC_EG_RELEASE,
    ATC_EG_START,
    ATC_EG_SUSTAIN,
    ATC_EG_KEY_TO_HOLD, // added for each key below 60
    ATC_EG_KEY_TO_DECAY,
    ATC_EG_TO_PITCH, // cents at full level
    ATC_EG_TO_CUTOFF,
    ATC_EG_VALUES
};

enum {
    ATC_LFO_DELAY = 0,
    ATC_LFO_RATE,
    ATC_LFO_TO_PITCH, // cents at the peak
    ATC_LFO_TO_CUTOFF,
    ATC_LFO_TO_VOLUME, // decibels
    ATC_LFO_VALUES
};

// The numbers that modulations add to. A voice holds each sum within a sensible range.
enum {
    ATC_VALUE_START = 0, // these four are frames, added to the window when the note starts
    ATC_VALUE_END,
    ATC_VALUE_LOOP_START,
    ATC_VALUE_LOOP_END,
    ATC_VALUE_PITCH,        // cents
    ATC_VALUE_KEY_TO_PITCH, // cents for each key above the root
    ATC_VALUE_ATTENUATION,  // decibels
    ATC_VALUE_PAN,          // -1 to 1, at constant power
    ATC_VALUE_BALANCE,      // decibels off the left side or, if negative, the right
    ATC_VALUE_REVERB,       // 0 to 1
    ATC_VALUE_CHORUS,
    ATC_VALUE_CUTOFF,    // cents above key 0, so 6,900 is 440 Hz
    ATC_VALUE_RESONANCE, // decibels above a Butterworth response
    ATC_VALUE_ENVELOPES,
    ATC_VALUE_LFOS = ATC_VALUE_ENVELOPES + ATC_REGION_ENVELOPES * ATC_EG_VALUES,
    ATC_VALUE_COUNT = ATC_VALUE_LFOS + ATC_REGION_LFOS * ATC_LFO_VALUES,
    // Past the values lie links: sums that a later modulation of the same list reads.
    ATC_MAX_LINKS = 16
};

#define ATC_VALUE_EG(envelope, value) (ATC_VALUE_ENVELOPES + (envelope)*ATC_EG_VALUES + (value))
#define ATC_VALUE_LFO(lfo, value) (ATC_VALUE_LFOS + (lfo)*ATC_LFO_VALUES + (value))

// Each gives 0 to 1 over its range, unless said otherwise.
typedef enum atc_mod_source {
    ATC_FROM_NOTHING = 0, // always 1, whatever the curve
    ATC_FROM_VELOCITY,
    ATC_FROM_KEY,
    ATC_FROM_KEY_PRESSURE,
    ATC_FROM_CHANNEL_PRESSURE,
    ATC_FROM_CONTROLLER, // `index` says which
    ATC_FROM_BEND,
    ATC_FROM_BEND_RANGE,       // 127 semitones are 1
    ATC_FROM_MODULATION_RANGE, // the usual 50 cents are 1, and it may be more
    ATC_FROM_SOFT_PEDAL,       // as it was when the note began
    ATC_FROM_LINK,             // `index` says which
} atc_mod_source;

typedef enum atc_mod_curve {
    ATC_MOD_LINEAR = 0,
    ATC_MOD_CONCAVE, // 96 dB of it, reversed, make the amplitude the square of the source
    ATC_MOD_CONVEX,
    ATC_MOD_SWITCH,
} atc_mod_curve;

typedef struct atc_mod_input {
    uint8_t source, index; // an atc_mod_source
    uint8_t curve;         // an atc_mod_curve
    bool reversed;
    bool bipolar; // from -1 to 1, with the curve mirrored about the centre
} atc_mod_input;

// Adds offset + amount * input * scale to a value or a link.
typedef struct atc_modulation {
    atc_mod_input input, scale;
    uint8_t target;
    bool absolute; // of the product
    float amount, offset;
} atc_modulation;

typedef struct atc_modulation_list {
    const atc_modulation *at;
    int32_t count;
} atc_modulation_list;

typedef enum atc_loop_mode {
    ATC_LOOP_NONE = 0,
    ATC_LOOP_ALWAYS,
    ATC_LOOP_UNTIL_RELEASE,
    ATC_LOOP_ONE_SHOT, // no loop, and note-off is ignored
} atc_loop_mode;

typedef enum atc_region_filter {
    ATC_REGION_LOW_PASS = 0, // left out while it is fully open and has no resonance
    ATC_REGION_HIGH_PASS,
    ATC_REGION_BAND_PASS,
    ATC_REGION_NOTCH,
    ATC_REGION_LOW_PASS_ONE_POLE,
    ATC_REGION_HIGH_PASS_ONE_POLE,
} atc_region_filter;

#define ATC_KEY_0_HERTZ 8.17579891564F
#define ATC_CUTOFF_OPEN 13500.0F // cents: nearly 20 kHz

typedef enum atc_region_trigger {
    ATC_TRIGGER_ATTACK = 0,
    ATC_TRIGGER_FIRST,       // a note-on while no other key of the channel is down
    ATC_TRIGGER_LEGATO,      // a note-on while one is
    ATC_TRIGGER_RELEASE,     // the key and the sustain pedal are up; at the note-on's velocity
    ATC_TRIGGER_RELEASE_KEY, // the key is up, whatever the pedal
} atc_region_trigger;

// Where formats disagree about what the same values mean.
typedef struct atc_region_style {
    // Times are in cents of a second, LFO rates in cents above key 0, and the volume's sustain in
    // decibels down. Otherwise they are seconds, hertz and a level.
    bool logarithmic;
    bool resonance_lowers_gain;            // by half the height of its peak
    atc_envelope_curve modulation_attack;  // of the envelopes after the first
    float least_attenuation;               // decibels
    float shortest_note, shortest_release; // seconds
} atc_region_style;

// In a window, stands for the sample's own end or loop point.
#define ATC_AS_SAMPLE (-1)

// Frames of the sample. Ends are exclusive, and all are held within the audio when a note starts.
typedef struct atc_region_window {
    int32_t start, end, loop_start, loop_end;
} atc_region_window;

typedef struct atc_region {
    uint8_t low_key, high_key, low_velocity, high_velocity; // inclusive
    atc_region_trigger trigger;
    int32_t sample;  // an index into the bank's
    int32_t channel; // of the sample: a stereo one takes two regions
    atc_region_window window;
    atc_loop_mode loop_mode;
    atc_region_filter filter;
    int32_t root_key;
    int32_t forced_key, forced_velocity; // stand in for the note's once it is chosen, unless -1
    // Starting chokes the channel's voices whose `choked_by` is `group`; 0 is no group. They fall
    // through the whole range in `choke_seconds` or, if that is negative, by their own release.
    int64_t group, choked_by;
    float choke_seconds;
    const atc_region_style *style;
    atc_modulation_list modulations[2]; // both apply; two, so that regions can share each
    float values[ATC_VALUE_COUNT];
} atc_region;

#endif

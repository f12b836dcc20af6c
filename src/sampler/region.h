// What every bank format is read into. A region says which notes play which sample, and how. It is
// plain data that never changes once its bank is open.
#ifndef ATC_SAMPLER_REGION_H
#define ATC_SAMPLER_REGION_H

#include "sampler/rules.h"
#include "synth/envelope.h"

#define ATC_REGION_ENVELOPES 3 // the first shapes the volume
#define ATC_REGION_LFOS 4
#define ATC_REGION_BANDS 3 // of its equalizer
#define ATC_REGION_SMOOTHINGS 8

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
    ATC_LFO_FADE,  // seconds
    ATC_LFO_PHASE, // turns
    ATC_LFO_RATE,
    ATC_LFO_TO_PITCH, // cents at the peak
    ATC_LFO_TO_CUTOFF,
    ATC_LFO_TO_VOLUME, // decibels
    ATC_LFO_VALUES
};

enum {
    ATC_BAND_HERTZ = 0,
    ATC_BAND_OCTAVES,
    ATC_BAND_GAIN, // decibels
    ATC_BAND_VALUES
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
    ATC_VALUE_CUTOFF_2,
    ATC_VALUE_RESONANCE_2,
    ATC_VALUE_DELAY,     // seconds before all else
    ATC_VALUE_AMPLITUDE, // a factor, which may be negative
    ATC_VALUE_WIDTH,     // of a stereo sample: 1 as it is, 0 mono, -1 swapped
    ATC_VALUE_POSITION,  // a second pan, for stereo samples
    ATC_VALUE_BANDS,
    ATC_VALUE_ENVELOPES = ATC_VALUE_BANDS + ATC_REGION_BANDS * ATC_BAND_VALUES,
    ATC_VALUE_LFOS = ATC_VALUE_ENVELOPES + ATC_REGION_ENVELOPES * ATC_EG_VALUES,
    ATC_VALUE_COUNT = ATC_VALUE_LFOS + ATC_REGION_LFOS * ATC_LFO_VALUES,
    // Past the values lie links: sums that a later modulation of the same list reads.
    ATC_MAX_LINKS = 16
};

#define ATC_VALUE_BAND(band, value) (ATC_VALUE_BANDS + (band)*ATC_BAND_VALUES + (value))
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
    ATC_FROM_BEND_UP,          // each is 0 on the other side of the centre
    ATC_FROM_BEND_DOWN,
    ATC_FROM_RANDOM,       // drawn once a note for each `index`
    ATC_FROM_ALTERNATION,  // 0 and 1 in turn, from note to note
    ATC_FROM_HELD_SECONDS, // before a release trigger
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
    bool absolute;     // of the product
    bool multiplies;   // the value so far, and does not add to it
    uint8_t smoothing; // 0, or which of the voice's ramps it goes through, from 1
    float smoothing_seconds;
    float amount, offset;
    float step;         // unless 0, the product is rounded towards 0 to a multiple of it
    const float *table; // null, or 128 points that replace the input's curve
} atc_modulation;

typedef struct atc_modulation_list {
    const atc_modulation *at;
    int32_t count;
} atc_modulation_list;

typedef enum atc_loop_mode {
    ATC_LOOP_NONE = 0,
    ATC_LOOP_ALWAYS,
    ATC_LOOP_UNTIL_RELEASE,
    ATC_LOOP_ONE_SHOT,  // note-off is ignored, and `repeats` are of the whole window
    ATC_LOOP_AS_SAMPLE, // always, if the sample or the window has a loop
} atc_loop_mode;

typedef enum atc_filter_response {
    ATC_REGION_LOW_PASS = 0, // left out while it is fully open and has no resonance
    ATC_REGION_HIGH_PASS,
    ATC_REGION_BAND_PASS,
    ATC_REGION_NOTCH,
    ATC_REGION_ALL_PASS,
} atc_filter_response;

typedef struct atc_region_filter {
    uint8_t response; // an atc_filter_response
    uint8_t poles;    // 1, 2, 4 or 6; 0 for no filter
} atc_region_filter;

typedef enum atc_lfo_wave {
    ATC_LFO_TRIANGLE = 0,
    ATC_LFO_SINE,
    ATC_LFO_PULSE_75,
    ATC_LFO_SQUARE,
    ATC_LFO_PULSE_25,
    ATC_LFO_PULSE_12,
    ATC_LFO_RAMP_UP,
    ATC_LFO_RAMP_DOWN,
} atc_lfo_wave;

#define ATC_KEY_0_HERTZ 8.17579891564F
#define ATC_CUTOFF_OPEN 13500.0F // cents: nearly 20 kHz

typedef enum atc_region_trigger {
    ATC_TRIGGER_ATTACK = 0,
    ATC_TRIGGER_FIRST,       // a note-on while no other key of the channel is down
    ATC_TRIGGER_LEGATO,      // a note-on while one is
    ATC_TRIGGER_RELEASE,     // the key and the sustain pedal are up; at the note-on's velocity
    ATC_TRIGGER_RELEASE_KEY, // the key is up, whatever the pedal
    ATC_TRIGGER_CONTROLLER,  // see ATC_WHEN_MOVED
} atc_region_trigger;

// Where formats disagree about what the same values mean.
typedef struct atc_region_style {
    // Times are in cents of a second, LFO rates in cents above key 0, and the volume's sustain in
    // decibels down. Otherwise they are seconds, hertz and a level.
    bool logarithmic;
    int32_t envelopes, lfos;               // how many of each it can use
    bool resonance_lowers_gain;            // by half the height of its peak
    atc_envelope_curve modulation_attack;  // of the envelopes after the first
    float least_attenuation;               // decibels
    float shortest_note, shortest_release; // seconds
} atc_region_style;

// Stands for the sample's own end, loop point or root key.
#define ATC_AS_SAMPLE (-1)

// Frames of the sample. Ends are exclusive, and all are held within the audio when a note starts.
typedef struct atc_region_window {
    int32_t start, end, loop_start, loop_end;
} atc_region_window;

typedef struct atc_region {
    uint8_t low_key, high_key, low_velocity, high_velocity; // inclusive
    atc_region_trigger trigger;
    int32_t sample;  // an index into the bank's; a stereo one takes two voices
    int32_t repeats; // of the loop; 0 for no end
    atc_region_window window;
    atc_loop_mode loop_mode;
    atc_region_filter filters[2];
    uint8_t bands;                      // a bit for each band of the equalizer in use
    uint8_t lfo_waves[ATC_REGION_LFOS]; // each an atc_lfo_wave
    int32_t root_key;
    int32_t forced_key, forced_velocity; // stand in for the note's once it is chosen, unless -1
    // Starting chokes the channel's voices whose `choked_by` is `group`; 0 is no group. They fall
    // through the whole range in `choke_seconds` or, if that is negative, by their own release.
    int64_t group, choked_by;
    float choke_seconds;
    const atc_region_style *style;
    const atc_region_rules *rules;      // may be null
    atc_modulation_list modulations[2]; // both apply; two, so that regions can share each
    float values[ATC_VALUE_COUNT];
} atc_region;

static inline bool atc_region_follows_release(const atc_region *region) {
    return region->trigger == ATC_TRIGGER_RELEASE || region->trigger == ATC_TRIGGER_RELEASE_KEY;
}

#endif

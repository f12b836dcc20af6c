// One note of the FM synthesizer. About every millisecond, and on the exact frame of each message
// and each corner of an envelope or ramp, it works out where it is heading and sets its lane.
#ifndef ATC_SYNTH_FM_NOTE_H
#define ATC_SYNTH_FM_NOTE_H

#include "dsp/ramp.h"
#include "synth/fm_contour.h"
#include "synth/fm_lanes.h"
#include "synth/voice_pool.h"

#define ATC_FM_FLOOR_DB (-96.0)
#define ATC_FM_MAX_SECONDS 10.0 // of a ramp, or a stage of an envelope

// What can be moved while a note sounds.
typedef enum atc_fm_control {
    ATC_FM_PITCH = 0, // semitones
    ATC_FM_EXPRESSION,
    ATC_FM_GAIN,
    ATC_FM_PAN,
    ATC_FM_MODULATION,
    ATC_FM_FEEDBACK,
    ATC_FM_LFO_RATE,
    ATC_FM_AM_DEPTH,
    ATC_FM_PM_DEPTH,
    // One for each operator. Its frequency is fixed hertz + share * ratio * the note's.
    ATC_FM_LEVELS,
    ATC_FM_RATIOS = ATC_FM_LEVELS + ATC_FM_OPERATORS,
    ATC_FM_FIXED_HERTZ = ATC_FM_RATIOS + ATC_FM_OPERATORS,
    ATC_FM_SHARES = ATC_FM_FIXED_HERTZ + ATC_FM_OPERATORS,
    // From the channel.
    ATC_FM_CHANNEL_GAIN = ATC_FM_SHARES + ATC_FM_OPERATORS,
    ATC_FM_VOLUME,
    ATC_FM_CHANNEL_PAN,
    ATC_FM_BEND,       // semitones
    ATC_FM_PORTAMENTO, // semitones
    ATC_FM_VIBRATO,    // cents
    ATC_FM_FADE,
    ATC_FM_CONTROL_COUNT
} atc_fm_control;

typedef struct atc_fm_clock {
    int64_t now;
    int32_t sample_rate;
    double frame_seconds;
} atc_fm_clock;

typedef struct atc_fm_strike {
    const atc_fm_voice *voice;
    double key, hertz;
    double velocity; // 0 to 1
    double gain, pan;
    int32_t tier;
    bool one_shot; // plays to its end whenever the key comes up
} atc_fm_strike;

// A note at one instant, but for its envelopes, in its lane's units.
typedef struct atc_fm_pose {
    double speeds[ATC_FM_OPERATORS];
    float levels[ATC_FM_OPERATORS];
    float feedback, left, right;
} atc_fm_pose;

typedef struct atc_fm_note {
    atc_pool_voice pooled;
    atc_fm_strike strike;
    atc_fm_group *group;
    int32_t lane;
    uint32_t channel_revision;

    atc_ramp ramps[ATC_FM_CONTROL_COUNT];
    float controls[ATC_FM_CONTROL_COUNT]; // as of the latest pose
    uint32_t moving;                      // a bit for each ramp that may differ from its control
    atc_contour envelopes[ATC_FM_OPERATORS], pitch_envelope;
    double release_seconds[ATC_FM_OPERATORS];
    double speeds_per_hertz[ATC_FM_OPERATORS];
    float levels[ATC_FM_OPERATORS];
    float pan, pan_left, pan_right, feedback, feedback_turns; // remembered, to save working out

    // The stretch that the lane is playing.
    int64_t since, until;
    double phases[ATC_FM_OPERATORS], speeds[ATC_FM_OPERATORS], chirps[ATC_FM_OPERATORS];
    double lfo_phase, lfo_speed;
    atc_fm_pose last_pose;
    bool jumps; // the next stretch does not start from that pose
} atc_fm_note;

static inline int32_t atc_fm_frames(const atc_fm_clock *clock, double seconds) {
    return (int32_t)(seconds * clock->sample_rate + 0.5);
}

// The note comes zeroed from the pool. It makes no sound before its first update.
void atc_fm_note_start(atc_fm_note *note, const atc_fm_clock *clock, const atc_fm_strike *strike,
                       atc_fm_group *group, int32_t lane);

// Each of these makes an update due at once.
void atc_fm_note_set(atc_fm_note *note, const atc_fm_clock *clock, int32_t control, atc_ramp ramp);
void atc_fm_note_move(atc_fm_note *note, const atc_fm_clock *clock, int32_t control, double target,
                      double seconds);
void atc_fm_note_control(atc_fm_note *note, const atc_fm_clock *clock,
                         const atc_note_control *control);
void atc_fm_note_release(atc_fm_note *note, const atc_fm_clock *clock);

// Call it when `until` comes. Sets the lane for a stretch that ends by `limit`, or by `calm_limit`
// if little but its envelopes is moving; or marks the note finished.
void atc_fm_note_update(atc_fm_note *note, const atc_fm_clock *clock, int64_t limit,
                        int64_t calm_limit);

void atc_fm_lane_clear(atc_fm_group *group, int32_t lane);

// What an operator's envelope times are multiplied by on a key.
double atc_fm_time_scale(const atc_fm_operator *op, double key);

// An operator's level at the height of its envelope.
double atc_fm_peak_level(const atc_fm_operator *op, const atc_fm_strike *strike);

// A bit for each operator that modulates operator `which`.
uint32_t atc_fm_modulators(const atc_fm_voice *voice, int32_t which);

// A bit for each of a voice's operators that is heard.
uint32_t atc_fm_carriers(const atc_fm_voice *voice);

#endif

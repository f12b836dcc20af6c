#include "sampler/gestures.h"

#include "base/util.h"

#include <math.h>

#define MOST_SEMITONES 48
#define LONGEST_SECONDS 10

// What is too small to matter becomes 0, and stays clear of the subnormals.
static float within(double value, double low, double high) {
    return fabs(value) > 1e-6 ? (float)atc_clamp(value, low, high) : 0;
}

atc_note_gestures atc_note_gestures_start(const atc_note_extras *extras) {
    return (atc_note_gestures){.expression = atc_ramp_holding(1),
                               .gain = atc_ramp_holding(1),
                               .pan = atc_ramp_holding(within(extras->pan, -1, 1))};
}

void atc_note_gestures_control(atc_note_gestures *gestures, const atc_message *message, int64_t now,
                               float sample_rate) {
    const atc_note_control control = atc_note_control_of(message);
    const int32_t glide = (int32_t)(within(control.glide, 0, LONGEST_SECONDS) * sample_rate);
    const int32_t ramp = (int32_t)(within(control.ramp, 0, LONGEST_SECONDS) * sample_rate);
    if ((control.changes & ATC_NOTE_PITCH) != 0) {
        const float semitones = within(control.pitch, -MOST_SEMITONES, MOST_SEMITONES);
        atc_ramp_retarget(&gestures->pitch, now, semitones / 12, glide);
    }
    if ((control.changes & ATC_NOTE_EXPRESSION) != 0) {
        atc_ramp_retarget(&gestures->expression, now, within(control.expression, 0, 1), ramp);
    }
    if ((control.changes & ATC_NOTE_GAIN) != 0) {
        atc_ramp_retarget(&gestures->gain, now, within(control.gain, 0, 1), ramp);
    }
    if ((control.changes & ATC_NOTE_PAN) != 0) {
        atc_ramp_retarget(&gestures->pan, now, within(control.pan, -1, 1), ramp);
    }
}

static bool rests_at(const atc_ramp *ramp, float value) {
    return ramp->from == value && ramp->to == value;
}

bool atc_note_gestures_are_idle(const atc_note_gestures *gestures) {
    return rests_at(&gestures->pitch, 0) && rests_at(&gestures->expression, 1) &&
           rests_at(&gestures->gain, 1) && rests_at(&gestures->channel_gain, 1);
}

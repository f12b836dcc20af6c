#include "arrangement/fields.h"

#include <float.h>

#define RANGE(min, max, unit) \
    { min, max, false, "use a number from " #min " to " #max unit }
#define WHOLE(min, max, unit) \
    { min, max, true, "use a whole number from " #min " to " #max unit }

const atc_project_ranges atc_project_range = {
    .id = {1, 0x1p53 - 1, true, "use a whole number from 1 up"},
    .quarter = RANGE(0, 86400, " quarter notes"),
    .duration = {DBL_TRUE_MIN, ATC_PROJECT_MAX_QUARTERS, false,
                 "use more than 0 and up to 86400 quarter notes"},
    .key = RANGE(0, 127, ""),
    .unit = RANGE(0, 1, ""),
    .pan = RANGE(-1, 1, ""),
    .priority = WHOLE(0, 127, ""),
    .length = {1.0 / 1024, 256, false, "use 1/1024 to 256 quarter notes"},
    .sample_rate = WHOLE(8000, 96000, " Hz"),
    .polyphony = WHOLE(1, 32, ""),
    .hertz = RANGE(20, 20000, " Hz"),
    .cents = RANGE(-4800, 4800, " cents"),
};

#define AT(member) offsetof(atc_note_control, member)
const atc_control_field atc_control_fields[] = {
    {"amDepth", ATC_NOTE_AM_DEPTH, 1, AT(am_depth), RANGE(0, 1, "")},
    {"expression", ATC_NOTE_EXPRESSION, 1, AT(expression), RANGE(0, 1, "")},
    {"feedback", ATC_NOTE_FEEDBACK, 1, AT(feedback), RANGE(0, 7, "")},
    {"gain", ATC_NOTE_GAIN, 1, AT(gain), RANGE(0, 1, "")},
    {"glide", 0, 1, AT(glide), RANGE(0, 10, " seconds")},
    {"lfoRate", ATC_NOTE_LFO_RATE, 1, AT(lfo_rate), RANGE(0, 20, " Hz")},
    {"modulation", ATC_NOTE_MODULATION, 1, AT(modulation), RANGE(0, 2, "")},
    {.name = "operatorADSR", .change = ATC_NOTE_ENVELOPES},
    {"operatorFrequencies", ATC_NOTE_FREQUENCIES, 4, AT(frequencies), RANGE(1, 20000, " Hz")},
    {"operatorLevels", ATC_NOTE_LEVELS, 4, AT(levels), RANGE(0, 2, "")},
    {"operatorRatios", ATC_NOTE_RATIOS, 4, AT(ratios), RANGE(0.125, 32, "")},
    {"pan", ATC_NOTE_PAN, 1, AT(pan), RANGE(-1, 1, "")},
    {"pitch", ATC_NOTE_PITCH, 1, AT(pitch), RANGE(-48, 48, " semitones")},
    {"pmDepth", ATC_NOTE_PM_DEPTH, 1, AT(pm_depth), RANGE(0, 1200, " cents")},
    {"ramp", 0, 1, AT(ramp), RANGE(0, 10, " seconds")},
    {0}};

// A region as far as its opcodes have been read. A header starts from a copy of the one above it.
#ifndef ATC_SFZ_DRAFT_H
#define ATC_SFZ_DRAFT_H

#include "sfz/pool.h"
#include "sfz/samples.h"
#include "sfz/text.h"

#include <math.h>

#define ATC_SFZ_MAX_MODULATIONS 128 // of one region, like the next two
#define ATC_SFZ_MAX_CONDITIONS 64
#define ATC_SFZ_MAX_FADES 16
#define ATC_SFZ_CURVES 256

// The opcodes that are one number or word, which the region takes when its header ends.
typedef enum atc_sfz_setting {
    ATC_SFZ_LOW_KEY = 0,
    ATC_SFZ_HIGH_KEY,
    ATC_SFZ_ROOT_KEY,
    ATC_SFZ_LOW_VELOCITY,
    ATC_SFZ_HIGH_VELOCITY,
    ATC_SFZ_TRIGGER,
    ATC_SFZ_OFFSET,
    ATC_SFZ_END,
    ATC_SFZ_COUNT,
    ATC_SFZ_LOOP_MODE,
    ATC_SFZ_LOOP_START,
    ATC_SFZ_LOOP_END,
    ATC_SFZ_LOOP_COUNT,
    ATC_SFZ_LOOP_TYPE,
    ATC_SFZ_REVERSED,
    ATC_SFZ_INVERTED,
    ATC_SFZ_GROUP,
    ATC_SFZ_OFF_BY,
    ATC_SFZ_OFF_MODE,
    ATC_SFZ_OFF_TIME,
    ATC_SFZ_POLYPHONY, // or minus an atc_legato
    ATC_SFZ_KEY_POLYPHONY,
    ATC_SFZ_SELF_MASK,
    ATC_SFZ_PLAYS_WHEN_DEAD,
    ATC_SFZ_RELEASE_DECAY,
    ATC_SFZ_SUSTAIN,
    ATC_SFZ_SOSTENUTO,
    ATC_SFZ_TURNS,
    ATC_SFZ_TURN,
    ATC_SFZ_LOW_SWITCH,
    ATC_SFZ_HIGH_SWITCH,
    ATC_SFZ_FIRST_SWITCH,
    ATC_SFZ_PREVIOUS_VELOCITY,
    ATC_SFZ_VELOCITY_TRACK,
    ATC_SFZ_BEND_UP,
    ATC_SFZ_BEND_DOWN,
    ATC_SFZ_BEND_STEP_UP,
    ATC_SFZ_BEND_STEP_DOWN,
    ATC_SFZ_BEND_SMOOTHING,
    ATC_SFZ_FILTER, // see ATC_SFZ_FILTER_CODE
    ATC_SFZ_FILTER_2,
    ATC_SFZ_KEY_FADE_IS_LINEAR,
    ATC_SFZ_VELOCITY_FADE_IS_LINEAR,
    ATC_SFZ_CONTROLLER_FADE_IS_LINEAR,
    ATC_SFZ_VOLUME_TRACK, // each of these four is followed by its centre key
    ATC_SFZ_VOLUME_CENTRE,
    ATC_SFZ_PAN_TRACK,
    ATC_SFZ_PAN_CENTRE,
    ATC_SFZ_CUTOFF_TRACK,
    ATC_SFZ_CUTOFF_CENTRE,
    ATC_SFZ_CUTOFF_2_TRACK,
    ATC_SFZ_CUTOFF_2_CENTRE,
    ATC_SFZ_SETTINGS
} atc_sfz_setting;

#define ATC_SFZ_FILTER_CODE(response, poles) ((response)*8 + (poles))

enum {
    ATC_SFZ_OFF_FAST = 0,
    ATC_SFZ_OFF_NORMAL,
    ATC_SFZ_OFF_TIMED
};

// A crossfade. It has no padding, since its bytes are a key.
typedef struct atc_sfz_fade {
    uint8_t source, index; // as in an atc_mod_input
    uint8_t rising, linear;
    uint8_t low, high;
} atc_sfz_fade;

typedef struct atc_sfz_draft {
    char sample[ATC_SFZ_MAX_PATH];
    double settings[ATC_SFZ_SETTINGS]; // NAN until given, like the next two
    float values[ATC_VALUE_COUNT];     // in the region's units
    float velocity_curve[ATC_MIDI_NUMBERS];
    int32_t polyphony_header; // which header set the limit, from 1
    int32_t lfo_count, lfo_names[ATC_REGION_LFOS];
    uint8_t lfo_waves[ATC_REGION_LFOS];
    int32_t fade_count, condition_count, modulation_count;
    atc_sfz_fade fades[ATC_SFZ_MAX_FADES];
    atc_condition conditions[ATC_SFZ_MAX_CONDITIONS];
    atc_modulation modulations[ATC_SFZ_MAX_MODULATIONS];
} atc_sfz_draft;

// What holds for the whole instrument, or from a <control> header on.
typedef struct atc_sfz_shared {
    atc_arena *arena; // the bank's
    atc_sfz_pool lists, fade_tables, recipes;
    float *curves[ATC_SFZ_CURVES]; // made when first named, since a <curve> may come last
    const float *square;           // the usual curve of loudness, which no <curve> redraws
    char folder[ATC_SFZ_MAX_PATH]; // default_path
    int32_t note_offset, octave_offset;
    int32_t headers;
} atc_sfz_shared;

typedef struct atc_sfz_opcode {
    char name[ATC_SFZ_MAX_NAME +
              1]; // lower case, and without the underscores that versions differ in
    const char *value;
} atc_sfz_opcode;

typedef enum atc_sfz_outcome {
    ATC_SFZ_TAKEN = 0,
    ATC_SFZ_UNKNOWN,
    ATC_SFZ_BAD_VALUE,
    ATC_SFZ_TOO_MANY,
    ATC_SFZ_NO_MEMORY,
} atc_sfz_outcome;

// ---- words.c

// The rest of a name after `start`, or null.
const char *atc_sfz_after(const char *name, const char *start);

// Whether a name is `start` and a number below 1,000.
bool atc_sfz_numbered(const char *name, const char *start, int32_t *number);

// A number, or a note's name as its key. It is held within ±2^32, and a tiny one is 0.
bool atc_sfz_number(const char *value, double *number);

// The same, moved by the offsets of <control> and held within 127. Every key below 0 is -1.
bool atc_sfz_key(const atc_sfz_shared *shared, const char *value, double *key);

// ---- These three take the opcodes of settings.c, conditions.c and values.c.

atc_sfz_outcome atc_sfz_take_setting(atc_sfz_draft *draft, const atc_sfz_shared *shared,
                                     const atc_sfz_opcode *opcode);
atc_sfz_outcome atc_sfz_take_condition(atc_sfz_draft *draft, const atc_sfz_shared *shared,
                                       const atc_sfz_opcode *opcode);
atc_sfz_outcome atc_sfz_take_value(atc_sfz_draft *draft, atc_sfz_shared *shared,
                                   const atc_sfz_opcode *opcode);

// ---- curves.c. A table has 128 points and lives in the bank; null means that memory ran out.

float *atc_sfz_curve(atc_sfz_shared *shared, int32_t index);
const float *atc_sfz_fade_table(atc_sfz_shared *shared, atc_sfz_fade fade);

// Draws straight lines through the points that are not NAN. The ends default to 0 and 1.
void atc_sfz_join_points(const float *points, float *table);

// ---- modulations.c: the draft's own, and those that its settings imply.
atc_status atc_sfz_list_modulations(const atc_sfz_draft *draft, atc_sfz_shared *shared,
                                    atc_modulation_list *list);

// ---- region.c

void atc_sfz_draft_clear(atc_sfz_draft *draft);

typedef struct atc_sfz_region {
    atc_region region; // its sample is an index into `recipes`
    atc_region_rules rules;
} atc_sfz_region;

atc_status atc_sfz_make_region(const atc_sfz_draft *draft, atc_sfz_shared *shared,
                               atc_sfz_region *made);

static inline bool atc_sfz_has(const atc_sfz_draft *draft, atc_sfz_setting setting) {
    return !isnan(draft->settings[setting]);
}

static inline double atc_sfz_get(const atc_sfz_draft *draft, atc_sfz_setting setting,
                                 double otherwise) {
    return atc_sfz_has(draft, setting) ? draft->settings[setting] : otherwise;
}

#endif

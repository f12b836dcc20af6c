// The numbers in an FM voice: one table for checking a caller's struct, and for reading and writing
// JSON.
#ifndef ATC_SYNTH_FM_FIELDS_H
#define ATC_SYNTH_FM_FIELDS_H

#include "attacca/synth.h"
#include "plan/ranges.h"

typedef enum atc_fm_presence {
    ATC_FM_REQUIRED = 0,
    ATC_FM_OPTIONAL,
    ATC_FM_OR_ZERO, // optional, and 0 in the struct when absent, though that is out of range
} atc_fm_presence;

// A double in some struct. Lists of these end with a null name.
typedef struct atc_fm_field {
    const char *name; // in JSON
    size_t offset;
    const atc_range *range;
    int32_t since; // the first version that has it
    atc_fm_presence presence;
} atc_fm_field;

extern const atc_fm_field atc_fm_voice_fields[], atc_fm_operator_fields[],
    atc_fm_key_scale_fields[], atc_fm_envelope_fields[], atc_fm_lfo_fields[], atc_fm_pitch_fields[];
extern const atc_range atc_fm_range_eighth, atc_fm_range_key, atc_fm_range_unit;

static inline double atc_fm_field_get(const atc_fm_field *field, const void *owner) {
    double value = 0;
    memcpy(&value, (const char *)owner + field->offset, sizeof value);
    return value;
}

// Whether it is 1 to ATC_FM_MAX_NAME letters, digits, hyphens and underscores.
bool atc_fm_name_is_valid(const char *name);

// These report the first field that is out of range.
atc_status atc_fm_envelope_check(const atc_fm_envelope *envelope, atc_reporter *reporter,
                                 const atc_place *place);
atc_status atc_fm_voice_check(const atc_fm_voice *voice, atc_reporter *reporter,
                              const atc_place *place);

#endif

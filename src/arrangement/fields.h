// What the numbers of a project may be, for checking a caller's structs and for reading JSON.
#ifndef ATC_ARRANGEMENT_FIELDS_H
#define ATC_ARRANGEMENT_FIELDS_H

#include "attacca/arrangement.h"
#include "plan/ranges.h"

#define ATC_PROJECT_MAX_QUARTERS 86400
#define ATC_PROJECT_MAX_SECONDS 86400

// The controls that `ramp` applies to.
#define ATC_NOTE_RAMPED ((uint32_t)(ATC_NOTE_ENVELOPES - 1) & ~(uint32_t)ATC_NOTE_PITCH)

typedef struct atc_project_ranges {
    atc_range id, quarter, duration, key, unit, pan, priority, length, sample_rate, polyphony,
        hertz, cents;
} atc_project_ranges;

extern const atc_project_ranges atc_project_range;

// Doubles in an atc_note_control.
typedef struct atc_control_field {
    const char *name;
    uint32_t change; // its bit, or 0 for the two times
    int32_t count;   // 1, or one for each operator; 0 for the envelopes
    size_t offset;
    atc_range range;
} atc_control_field;

// In order of name, and then a null one.
#define ATC_CONTROL_FIELD_COUNT 15
extern const atc_control_field atc_control_fields[ATC_CONTROL_FIELD_COUNT + 1];

static inline double atc_control_field_get(const atc_control_field *field,
                                           const atc_note_control *control, int32_t index) {
    double value = 0;
    memcpy(&value, (const char *)control + field->offset + (size_t)index * sizeof value,
           sizeof value);
    return value;
}

static inline void atc_control_field_set(const atc_control_field *field, atc_note_control *control,
                                         int32_t index, double value) {
    memcpy((char *)control + field->offset + (size_t)index * sizeof value, &value, sizeof value);
}

#endif

// A JSON path as a chain of steps on the stack, which costs nothing until a diagnostic needs it.
#ifndef ATC_PLAN_PLACE_H
#define ATC_PLAN_PLACE_H

#include "base/report.h"

// A null place is the document itself.
typedef struct atc_place {
    const struct atc_place *parent;
    const char *field; // or null
    int32_t index;     // after the field; -1 for none
} atc_place;

// These live until the end of the enclosing block.
#define ATC_FIELD(parent, field) (&(const atc_place){(parent), (field), -1})
#define ATC_ITEM(parent, field, index) (&(const atc_place){(parent), (field), (index)})

// Sets the place of the diagnostics that follow, and returns the reporter.
atc_reporter *atc_at(atc_reporter *reporter, const atc_place *place);

// The innermost field's name.
const char *atc_place_field(const atc_place *place);

#endif

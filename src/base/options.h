// Checks of the numbers in a public options struct.
#ifndef ATC_BASE_OPTIONS_H
#define ATC_BASE_OPTIONS_H

#include "base/report.h"

typedef struct atc_option_range {
    const char *name;
    double value, low, high;
} atc_option_range;

// Refuses the first that is out of range, by name. `type` is the struct's name.
atc_status atc_check_options(atc_reporter *reporter, const char *type,
                             const atc_option_range *ranges, size_t count);

// Resolves the code path, or refuses one that cannot run here.
atc_status atc_check_cpu_option(atc_reporter *reporter, atc_cpu *cpu);

#endif

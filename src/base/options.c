#include "base/options.h"

#include "base/cpu.h"

#include <stdio.h>

atc_status atc_check_options(atc_reporter *reporter, const char *type,
                             const atc_option_range *ranges, size_t count) {
    for (const atc_option_range *range = ranges; range < ranges + count; range++) {
        if (!(range->value >= range->low && range->value <= range->high)) {
            char remedy[96];
            (void)snprintf(remedy, sizeof remedy, "start from %s_defaults()", type);
            atc_report_at(reporter, "%s.%s", type, range->name);
            return ATC_FAIL(reporter, ATC_INVALID_ARGUMENT, "bad-option", remedy,
                            "%s is %g, outside %.10g to %.10g", range->name, range->value,
                            range->low, range->high);
        }
    }
    return ATC_OK;
}

atc_status atc_check_cpu_option(atc_reporter *reporter, atc_cpu *cpu) {
    if (atc_cpu_resolve(*cpu, cpu) != ATC_OK) {
        return ATC_FAIL(reporter, ATC_UNSUPPORTED, "unsupported-cpu", "use ATC_CPU_BEST",
                        "the %s code path cannot run here", atc_cpu_name(*cpu));
    }
    return ATC_OK;
}

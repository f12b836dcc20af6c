#include "bridge.h"

const double *web_row(const double *values, size_t count) {
    static double row[16];
    return memcpy(row, values, count * sizeof *values);
}

static void report(void *context, const atc_diagnostic *diagnostic) {
    (void)context;
    web_report(diagnostic->severity, diagnostic->id, diagnostic->message, diagnostic->remedy);
}

atc_host web_host(void) {
    atc_host host = atc_host_defaults();
    host.report = report;
    return host;
}

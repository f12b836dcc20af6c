// One page that shows what a check found, with audio to hear it. It needs no script and no network.
#ifndef ATC_CHECK_REPORT_H
#define ATC_CHECK_REPORT_H

#include "check/check.h"

// Written whole or not at all; a failure is reported to `host`, which is resolved. The options'
// progress callback is used as in a check: cancelling sets `cancelled` and writes nothing.
atc_status atc_write_check_report(const atc_host *host, const char *path, const char *title,
                                  const atc_check_options *options, atc_findings *findings);

#endif

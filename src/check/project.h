// Finds what is wrong with an arrangement or a score.
#ifndef ATC_CHECK_PROJECT_H
#define ATC_CHECK_PROJECT_H

#include "attacca/arrangement.h"
#include "check/findings.h"

// Adds to `findings`. A problem in the project is no failure. Load it with their host to have the
// loader's diagnostics among them.
atc_status atc_check_project(atc_project *project, atc_findings *findings);

#endif

// What `attacca check` found, on standard output: for people and for programs.
#ifndef ATC_CLI_CHECK_OUTPUT_H
#define ATC_CLI_CHECK_OUTPUT_H

#include "check/findings.h"

void atc_print_findings(const atc_findings *findings, const char *path);
atc_status atc_print_findings_json(const atc_findings *findings);

#endif

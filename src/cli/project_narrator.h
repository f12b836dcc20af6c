// `render --explain` of an arrangement: when each change was asked for, and what became of it.
#ifndef ATC_CLI_PROJECT_NARRATOR_H
#define ATC_CLI_PROJECT_NARRATOR_H

#include "attacca/arrangement.h"

#include <stdio.h>

// Prints a line, or nothing for a bar or a beat.
void atc_project_narrate(FILE *out, const atc_arrangement_event *event, int32_t sample_rate);

#endif

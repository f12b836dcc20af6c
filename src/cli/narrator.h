// `render --explain`: a line for each thing that the director decides.
#ifndef ATC_CLI_NARRATOR_H
#define ATC_CLI_NARRATOR_H

#include "explain/explain.h"

#include <stdio.h>

// A zeroed one says nothing.
typedef struct atc_narrator {
    FILE *out;
    atc_player *player;
    atc_explainer explainer;
    struct atc_narrated_line *lines; // held back until it is known where the render ends
    size_t line_count, line_capacity;
    bool out_of_memory;
    bool fired[ATC_MAX_RULES], had_chance[ATC_MAX_RULES];
} atc_narrator;

// On an offline player, before its first render.
void atc_narrator_begin(atc_narrator *narrator, atc_player *player, FILE *out);

// Prints the lines up to frame `end` and, after the last, why other rules never fired.
atc_status atc_narrator_tell(atc_narrator *narrator, int64_t end, bool last);

void atc_narrator_end(atc_narrator *narrator);

#endif

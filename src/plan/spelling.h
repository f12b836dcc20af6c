// Guesses which known word a misspelt one was meant to be.
#ifndef ATC_PLAN_SPELLING_H
#define ATC_PLAN_SPELLING_H

#include "attacca/base.h"

typedef struct atc_guess {
    const char *written;
    const char *best; // null while nothing is close
    int32_t distance;
} atc_guess;

atc_guess atc_guess_begin(const char *written);

// Case, spaces, hyphens and underscores are free. Beyond those, a word of three letters or more may
// have one slip, and one of eight or more two.
void atc_guess_consider(atc_guess *guess, const char *known);

#endif

// Decimal numbers as text, the same in every locale.
#ifndef ATC_BASE_NUMBER_H
#define ATC_BASE_NUMBER_H

#include "attacca/base.h"

// Reads a finite decimal number such as -1.5 or 2e3, with nothing before or after it.
bool atc_parse_number(const char *text, double *number);

typedef struct atc_spelled_number {
    char text[32];
} atc_spelled_number;

// A finite number, with no more digits than it takes to read back the same.
atc_spelled_number atc_spell_number(double number);

#endif

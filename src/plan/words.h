// How manifests and scripts spell the enums that they share. Each table is indexed by its enum,
// whose default has no word.
#ifndef ATC_PLAN_WORDS_H
#define ATC_PLAN_WORDS_H

#include "attacca/definition.h"

extern const char *const atc_quantum_words[ATC_QUANTUM_EXIT_MARKER + 1];
extern const char *const atc_entry_words[ATC_ENTRY_MARKER + 1];
extern const char *const atc_fade_curve_words[ATC_FADE_EXPONENTIAL + 1];

#endif

#include "plan/words.h"

const char *const atc_quantum_words[] = {"",     "immediate",  "beat",      "bar",
                                         "bars", "sectionEnd", "exitMarker"};
const char *const atc_entry_words[] = {"", "start", "sync", "resume", "marker"};
const char *const atc_fade_curve_words[] = {"", "linear", "equalPower", "exponential"};

// Seeded choices for property tests.
#ifndef ATC_TESTS_DICE_H
#define ATC_TESTS_DICE_H

#include "base/random.h"

// From 0 to `count - 1`.
static inline int below(uint64_t *random, int count) {
    return (int)(atc_random_unit(random) * count);
}

#endif

// Copies public structs between the size that the caller compiled with and ours.
#ifndef ATC_BASE_SIZED_H
#define ATC_BASE_SIZED_H

#include "attacca/base.h"

// Lays the caller's struct over `ours`, which holds the defaults; null leaves them all. Fails when
// the struct did not come from its *_defaults() function.
atc_status atc_sized_read(void *ours, size_t our_size, const void *theirs);

// The same for element `index` of an array whose stride is its first element's size.
atc_status atc_sized_read_at(void *ours, size_t our_size, const void *array, size_t index);

// Fills the caller's struct; fields that only a newer header has become zero.
static inline void atc_sized_write(void *theirs, size_t their_size, const void *ours,
                                   size_t our_size) {
    if (their_size < our_size) {
        memcpy(theirs, ours, their_size);
        return;
    }
    memcpy(theirs, ours, our_size);
    if (their_size > our_size) {
        memset((char *)theirs + our_size, 0, their_size - our_size);
    }
}

#endif

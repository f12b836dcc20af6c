// Watches the C library's allocator, which json-c, libsndfile and stdio use in place of a host's.
#ifndef ATC_TESTS_HEAP_H
#define ATC_TESTS_HEAP_H

#include <stdbool.h>
#include <stdint.h>

// How often this thread has allocated or freed.
int64_t heap_calls(void);

// Blocks that all threads have allocated and not freed, from an arbitrary start.
int64_t heap_blocks(void);

// False under a sanitizer, whose allocator can be watched but not replaced.
bool heap_can_fail(void);

// Makes this thread's `nth` allocation from now fail; 0 for none. Returns whether the last one that
// was asked for did.
bool heap_fail(int64_t nth);

// While it is set, this thread's allocations neither fail nor count towards `nth`. Returns what it
// was before.
bool heap_spare(bool spare);

#endif

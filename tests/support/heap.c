#include "support/heap.h"

#include <errno.h>
#include <stdatomic.h>
#include <stddef.h>

static _Thread_local int64_t calls, countdown;
static _Thread_local bool failed, spared;
static _Atomic int64_t blocks;

int64_t heap_calls(void) {
    return calls;
}

int64_t heap_blocks(void) {
    return blocks;
}

bool heap_fail(int64_t nth) {
    const bool last = failed;
    countdown = nth;
    failed = false;
    return last;
}

bool heap_spare(bool spare) {
    const bool before = spared;
    spared = spare;
    return before;
}

static void count(const volatile void *block, int64_t change) {
    if (block != NULL) {
        calls++;
        atomic_fetch_add_explicit(&blocks, change, memory_order_relaxed);
    }
}

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the names are not ours
#ifdef ATC_SANITIZED

int __sanitizer_install_malloc_and_free_hooks(void (*allocated)(const volatile void *, size_t),
                                              void (*freed)(const volatile void *));

static void allocated(const volatile void *block, size_t size) {
    (void)size;
    count(block, 1);
}

static void freed(const volatile void *block) {
    count(block, -1);
}

__attribute__((constructor)) static void install(void) {
    (void)__sanitizer_install_malloc_and_free_hooks(allocated, freed);
}

bool heap_can_fail(void) {
    return false;
}

#else

// glibc lets a program replace these for every library that it loads.
#pragma GCC visibility push(default)
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t items, size_t size);
void *__libc_realloc(void *block, size_t size);
void *__libc_memalign(size_t alignment, size_t size);
void __libc_free(void *block);
void *malloc(size_t size);
void *calloc(size_t items, size_t size);
void *realloc(void *block, size_t size);
void *aligned_alloc(size_t alignment, size_t size);
int posix_memalign(void **block, size_t alignment, size_t size);
void free(void *block);
#pragma GCC visibility pop
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

bool heap_can_fail(void) {
    return true;
}

static bool fails(void) {
    if (spared || countdown == 0 || --countdown > 0) {
        return false;
    }
    errno = ENOMEM;
    failed = true;
    return true;
}

static void *counted(void *block) {
    count(block, 1);
    return block;
}

void *malloc(size_t size) {
    return fails() ? NULL : counted(__libc_malloc(size));
}

void *calloc(size_t items, size_t size) {
    return fails() ? NULL : counted(__libc_calloc(items, size));
}

void *realloc(void *block, size_t size) {
    if (size > 0 && fails()) {
        return NULL;
    }
    count(block, -1);
    return counted(__libc_realloc(block, size));
}

void *aligned_alloc(size_t alignment, size_t size) {
    return fails() ? NULL : counted(__libc_memalign(alignment, size));
}

int posix_memalign(void **block, size_t alignment, size_t size) {
    *block = aligned_alloc(alignment, size);
    return *block == NULL ? ENOMEM : 0;
}

void free(void *block) {
    count(block, -1);
    __libc_free(block);
}

#endif

// The main thread's timers and descriptors, through which a plugin runs its window.
#ifndef ATC_PLUGHOST_LOOP_H
#define ATC_PLUGHOST_LOOP_H

#include "attacca/base.h"

// A timer if its descriptor is negative. `object` and `key` are the caller's, and name the watch.
typedef struct atc_watch {
    void (*fire)(const struct atc_watch *watch, short events);
    void *object;
    int64_t key;
    int descriptor;
    short events; // poll's
    int64_t milliseconds;
} atc_watch;

#define ATC_ANY_KEY (-1)

// Both may be called while a watch fires, and say whether they did anything.
bool atc_loop_add(atc_watch watch);
bool atc_loop_remove(void (*fire)(const atc_watch *, short), const void *object, int64_t key);

// Waits a moment and fires what is due. Returns whether `descriptor` can be read.
bool atc_loop_turn(int descriptor);

#endif

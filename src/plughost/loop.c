#include "plughost/loop.h"

#include "base/thread.h"
#include "base/util.h"

#include <poll.h>

#define MOST_WATCHES 128
#define LONGEST_WAIT_MILLISECONDS 25
#define LONGEST_PERIOD_MILLISECONDS 86400000

// A slot is free while it has no `fire`.
static struct slot {
    atc_watch watch;
    int64_t due;
    bool polled; // false once the slot has changed hands
} slots[MOST_WATCHES];

static int64_t now_milliseconds(void) {
    return atc_clock_nanoseconds() / 1000000;
}

bool atc_loop_add(atc_watch watch) {
    watch.milliseconds = atc_max64(1, atc_min64(watch.milliseconds, LONGEST_PERIOD_MILLISECONDS));
    for (size_t i = 0; i < MOST_WATCHES; i++) {
        if (slots[i].watch.fire == NULL) {
            slots[i] = (struct slot){watch, now_milliseconds() + watch.milliseconds, false};
            return true;
        }
    }
    return false;
}

bool atc_loop_remove(void (*fire)(const atc_watch *, short), const void *object, int64_t key) {
    bool removed = false;
    for (size_t i = 0; i < MOST_WATCHES; i++) {
        const atc_watch *watch = &slots[i].watch;
        if (watch->fire == fire && watch->object == object &&
            (key == ATC_ANY_KEY || watch->key == key)) {
            slots[i] = (struct slot){0};
            removed = true;
        }
    }
    return removed;
}

bool atc_loop_turn(int descriptor) {
    struct pollfd polled[MOST_WATCHES + 1];
    int64_t wait = LONGEST_WAIT_MILLISECONDS;
    for (size_t i = 0; i < MOST_WATCHES; i++) {
        const atc_watch *watch = &slots[i].watch;
        slots[i].polled = watch->fire != NULL;
        polled[i] = (struct pollfd){slots[i].polled ? watch->descriptor : -1, watch->events, 0};
        if (slots[i].polled && watch->descriptor < 0) {
            wait = atc_min64(wait, slots[i].due - now_milliseconds());
        }
    }
    polled[MOST_WATCHES] = (struct pollfd){descriptor, POLLIN, 0};
    (void)poll(polled, ATC_COUNT(polled), (int)atc_max64(wait, 0));
    const int64_t now = now_milliseconds();
    for (size_t i = 0; i < MOST_WATCHES; i++) {
        const atc_watch watch = slots[i].watch;
        if ((polled[i].revents & POLLNVAL) != 0 && slots[i].polled) {
            slots[i] = (struct slot){0};
        } else if (slots[i].polled &&
                   (watch.descriptor < 0 ? now >= slots[i].due : polled[i].revents != 0)) {
            slots[i].due = now + watch.milliseconds;
            watch.fire(&watch, polled[i].revents);
        }
    }
    return polled[MOST_WATCHES].revents != 0;
}

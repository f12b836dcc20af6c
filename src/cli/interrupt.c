#include "cli/interrupt.h"

#include "base/util.h"

#include <signal.h>
#include <stdatomic.h>

static _Atomic int caught;

static void note_signal(int number) {
    caught = number;
}

void atc_interrupt_catch(void) {
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    // Without SA_RESTART, so that a write to a full pipe gives up too.
    struct sigaction action = {.sa_handler = note_signal};
    (void)sigemptyset(&action.sa_mask);
    for (size_t i = 0; i < ATC_COUNT(signals); i++) {
        struct sigaction before;
        if (sigaction(signals[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN) {
            (void)sigaction(signals[i], &action, NULL);
        }
    }
}

bool atc_interrupted(void) {
    return caught != 0;
}

void atc_interrupt_pass_on(void) {
    if (caught != 0) {
        (void)signal(caught, SIG_DFL);
        (void)raise(caught);
    }
}

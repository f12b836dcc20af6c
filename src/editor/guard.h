// Who may talk to the editor: a program on this machine that was given its URL, and no other site.
#ifndef ATC_EDITOR_GUARD_H
#define ATC_EDITOR_GUARD_H

#include "attacca/base.h"

#define ATC_SECRET_SIZE 33

typedef struct atc_guard {
    int32_t port;
    char token[ATC_SECRET_SIZE];
    // Buys the token, once. The browser is started with this, as anyone may read a command line.
    char ticket[ATC_SECRET_SIZE];
} atc_guard;

// False, with errno set, if the system has no randomness to give.
bool atc_guard_init(atc_guard *guard, int32_t port);

// Any header or argument may be null.
bool atc_guard_admits_site(const atc_guard *guard, const char *host, const char *origin);
bool atc_guard_admits_token(const atc_guard *guard, const char *authorization,
                            const char *argument);
bool atc_guard_take_ticket(atc_guard *guard, const char *ticket);

#endif

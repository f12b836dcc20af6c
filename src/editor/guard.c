#include "editor/guard.h"

#include "base/util.h"

#include <stdio.h>
#include <strings.h>
#include <sys/random.h>

static bool make_secret(char secret[static ATC_SECRET_SIZE]) {
    unsigned char bytes[ATC_SECRET_SIZE / 2];
    if (getentropy(bytes, sizeof bytes) != 0) {
        return false;
    }
    for (size_t i = 0; i < sizeof bytes; i++) {
        (void)snprintf(secret + 2 * i, 3, "%02x", bytes[i]);
    }
    return true;
}

bool atc_guard_init(atc_guard *guard, int32_t port) {
    guard->port = port;
    return make_secret(guard->token) && make_secret(guard->ticket);
}

// In a time that does not tell how much of it was right.
static bool matches(const char *secret, const char *given) {
    if (given == NULL || strlen(given) != ATC_SECRET_SIZE - 1) {
        return false;
    }
    unsigned difference = 0;
    for (size_t i = 0; i < ATC_SECRET_SIZE - 1; i++) {
        difference |= (unsigned char)(secret[i] ^ given[i]);
    }
    return difference == 0;
}

bool atc_guard_admits_site(const atc_guard *guard, const char *host, const char *origin) {
    static const char *const names[] = {"127.0.0.1", "localhost"};
    for (size_t i = 0; host != NULL && i < ATC_COUNT(names); i++) {
        char site[64];
        (void)snprintf(site, sizeof site, "http://%s:%d", names[i], (int)guard->port);
        if (strcasecmp(host, site + strlen("http://")) == 0) {
            return origin == NULL || strcasecmp(origin, site) == 0;
        }
    }
    return false;
}

bool atc_guard_admits_token(const atc_guard *guard, const char *authorization,
                            const char *argument) {
    static const char scheme[] = "Bearer ";
    return matches(guard->token, argument) ||
           (authorization != NULL && strncasecmp(authorization, scheme, strlen(scheme)) == 0 &&
            matches(guard->token, authorization + strlen(scheme)));
}

bool atc_guard_take_ticket(atc_guard *guard, const char *ticket) {
    const bool good = matches(guard->ticket, ticket);
    if (good) {
        memset(guard->ticket, 0, sizeof guard->ticket);
    }
    return good;
}

#include "support/terminal.h"

#include "base/thread.h"

#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

int open_terminal(int *user) {
    const int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    assert_true(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);
    *user = open(ptsname(terminal), O_RDWR | O_NOCTTY);
    return terminal;
}

void await_text(int terminal, const char *text) {
    static char seen[1 << 16];
    size_t size = 0;
    seen[0] = '\0';
    const int64_t deadline = atc_clock_nanoseconds() + (int64_t)PATIENCE_MILLISECONDS * 1000000;
    while (strstr(seen, text) == NULL && atc_clock_nanoseconds() < deadline) {
        if (size > sizeof seen / 2) {
            memmove(seen, seen + size - 1024, 1025);
            size = 1024;
        }
        if (poll(&(struct pollfd){terminal, POLLIN, 0}, 1, 100) > 0) {
            const ssize_t count = read(terminal, seen + size, sizeof seen - size - 1);
            assert_true(count > 0);
            size += (size_t)count;
            seen[size] = '\0';
            assert_null(strstr(seen, "\x1b[2J")); // only a user's text could hold this
        }
    }
    assert_contains(seen, text);
}

void type_then_await(int terminal, const char *keys, const char *text) {
    assert_int_equal(write(terminal, keys, strlen(keys)), strlen(keys));
    await_text(terminal, text);
}

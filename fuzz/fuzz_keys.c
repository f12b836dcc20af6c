// Whatever was typed, one plain letter later the terminal's reader knows an arrow again.
#include "fuzz.h"

#include "cli/terminal.h"

#include <limits.h>
#include <sys/ioctl.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char letter_then_up[] = "z\x1b[A";
    if (size > PIPE_BUF) {
        return -1; // more might not fit in the pipe
    }
    int ends[2];
    FUZZ_CHECK(pipe(ends) == 0 && dup2(ends[0], STDIN_FILENO) == STDIN_FILENO);
    FUZZ_CHECK(write(ends[1], data, size) == (ssize_t)size);
    FUZZ_CHECK(write(ends[1], letter_then_up, strlen(letter_then_up)) > 0);
    int key = ATC_KEY_NONE;
    for (int unread = 1; unread > 0;) {
        key = atc_terminal_read_key(0);
        FUZZ_CHECK(key >= ATC_KEY_NONE && key <= ATC_KEY_PAGE_DOWN);
        FUZZ_CHECK(ioctl(STDIN_FILENO, FIONREAD, &unread) == 0);
    }
    FUZZ_CHECK(key == ATC_KEY_UP);
    FUZZ_CHECK(close(ends[0]) == 0 && close(ends[1]) == 0);
    return 0;
}

#include "cli/terminal.h"

#include "base/thread.h"

#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

// The other screen, with no cursor and no wrapping, and back.
#define TAKE_OVER "\x1b[?1049h\x1b[?25l\x1b[?7l"
#define GIVE_BACK "\x1b[m\x1b[?7h\x1b[?25h\x1b[?1049l"

enum {
    ESCAPE = 0x1B,
    SEQUENCE_MILLISECONDS = 20,
};

static struct termios before;
static bool entered;
static _Atomic bool suspend_asked;

static void show(const char *bytes) {
    (void)fputs(bytes, stdout);
    (void)fflush(stdout);
    clearerr(stdout); // a picture that a signal cut short is simply drawn again
}

static void ask_suspend(int number) {
    (void)number;
    suspend_asked = true;
}

static void on_suspend(void (*handler)(int)) {
    struct sigaction action = {.sa_handler = handler};
    (void)sigemptyset(&action.sa_mask);
    (void)sigaction(SIGTSTP, &action, NULL);
}

bool atc_terminal_enter(void) {
    const char *type = getenv("TERM");
    const pid_t foreground = tcgetpgrp(STDIN_FILENO);
    if (!isatty(STDOUT_FILENO) || tcgetattr(STDIN_FILENO, &before) != 0 ||
        (foreground > 0 && foreground != getpgrp()) ||
        (type != NULL && strcmp(type, "dumb") == 0)) {
        return false;
    }
    struct termios keys = before;
    keys.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
    keys.c_iflag &= ~(tcflag_t)IXON;
    keys.c_cc[VMIN] = 1;
    keys.c_cc[VTIME] = 0;
    on_suspend(ask_suspend);
    (void)tcsetattr(STDIN_FILENO, TCSANOW, &keys);
    show(TAKE_OVER);
    entered = true;
    return true;
}

void atc_terminal_leave(void) {
    if (entered) {
        show(GIVE_BACK);
        (void)tcflush(STDIN_FILENO, TCIFLUSH);
        (void)tcsetattr(STDIN_FILENO, TCSANOW, &before);
        on_suspend(SIG_DFL);
    }
    entered = false;
}

bool atc_terminal_wants_suspend(void) {
    return suspend_asked;
}

void atc_terminal_suspend(void) {
    suspend_asked = false;
    (void)raise(SIGTSTP);
}

static int read_byte(int milliseconds) {
    struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
    unsigned char byte = 0;
    if (poll(&input, 1, milliseconds) > 0 && read(STDIN_FILENO, &byte, 1) != 1) {
        atc_sleep_microseconds(1000 * milliseconds); // a closed terminal is always "ready"
    }
    return byte;
}

// Reads what follows "ESC [" or "ESC O".
static int read_sequence(void) {
    static const struct {
        char letter, digit;
        int key;
    } keys[] = {
        {'A', 0, ATC_KEY_UP},          {'B', 0, ATC_KEY_DOWN},  {'C', 0, ATC_KEY_RIGHT},
        {'D', 0, ATC_KEY_LEFT},        {'H', 0, ATC_KEY_HOME},  {'F', 0, ATC_KEY_END},
        {'~', '1', ATC_KEY_HOME},      {'~', '4', ATC_KEY_END}, {'~', '5', ATC_KEY_PAGE_UP},
        {'~', '6', ATC_KEY_PAGE_DOWN},
    };
    int digit = 0;
    int letter = read_byte(SEQUENCE_MILLISECONDS);
    for (; letter >= ' ' && letter < '@'; letter = read_byte(SEQUENCE_MILLISECONDS)) {
        digit = digit == 0 ? letter : -1;
    }
    for (size_t i = 0; i < ATC_COUNT(keys); i++) {
        if (keys[i].letter == letter && (keys[i].digit == 0 || keys[i].digit == digit)) {
            return keys[i].key;
        }
    }
    return ATC_KEY_NONE;
}

int atc_terminal_read_key(int milliseconds) {
    const int byte = read_byte(milliseconds);
    if (byte != ESCAPE) {
        return byte == '\r' ? ATC_KEY_ENTER : byte;
    }
    const int kind = read_byte(SEQUENCE_MILLISECONDS);
    return kind == '[' || kind == 'O' ? read_sequence() : ATC_KEY_NONE;
}

void atc_terminal_begin_picture(atc_screen *screen) {
    struct winsize size = {0};
    (void)ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
    atc_screen_begin(screen, size.ws_row > 0 ? size.ws_row : 24,
                     size.ws_col > 0 ? size.ws_col : 80);
}

void atc_terminal_show(atc_screen *screen) {
    atc_screen_finish(screen);
    show(screen->bytes);
}

// The user's terminal, taken over for a full-screen view and given back as it was.
#ifndef ATC_CLI_TERMINAL_H
#define ATC_CLI_TERMINAL_H

#include "cli/screen.h"

// Other keys are their characters.
enum {
    ATC_KEY_NONE = 0,
    ATC_KEY_ENTER = '\n',
    ATC_KEY_UP = 256,
    ATC_KEY_DOWN,
    ATC_KEY_RIGHT,
    ATC_KEY_LEFT,
    ATC_KEY_HOME,
    ATC_KEY_END,
    ATC_KEY_PAGE_UP,
    ATC_KEY_PAGE_DOWN,
};

// Returns false, and changes nothing, unless input and output are a terminal that we have in the
// foreground.
bool atc_terminal_enter(void);

// Harmless when it was not entered.
void atc_terminal_leave(void);

// Whether Ctrl-Z was pressed. If so, leave, then call atc_terminal_suspend.
bool atc_terminal_wants_suspend(void);

// Returns when the shell continues the program.
void atc_terminal_suspend(void);

// Waits up to `milliseconds` for a key.
int atc_terminal_read_key(int milliseconds);

// Begins a picture of the terminal's present size, and shows a finished one.
void atc_terminal_begin_picture(atc_screen *screen);
void atc_terminal_show(atc_screen *screen);

#endif

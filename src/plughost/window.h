// The X11 window that a plugin draws in. The main thread makes these calls unless it is said.
#ifndef ATC_PLUGHOST_WINDOW_H
#define ATC_PLUGHOST_WINDOW_H

#include "plughost/unit.h"

// Returns an error, or null. One that is open is raised.
const char *atc_window_show(atc_unit *unit, const char *title);
void atc_window_hide(atc_unit *unit);

// Follows the user's resizing and closing, and the plugin's wishes.
void atc_window_idle(atc_unit *unit);

// Any thread.
bool atc_window_is_open(void);
void atc_window_ask_size(atc_view_size size);
void atc_window_ask_close(void);

#endif

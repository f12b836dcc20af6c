// The start page's ways to come by a document.
#ifndef ATC_EDITOR_START_H
#define ATC_EDITOR_START_H

#include "editor/call.h"

// Opens the file that the command line names, importing it first if it is MIDI. Says why it fails
// on standard error.
atc_status atc_start_with(atc_editor *editor, const char *path);

#endif

// The General MIDI bank to use when the user names none.
#ifndef ATC_CLI_FIND_BANK_H
#define ATC_CLI_FIND_BANK_H

#include "attacca/base.h"

// The path in ATTACCA_SOUNDFONT, or else that of the best bank among the system's data folders.
// Says why it fails.
atc_status atc_installed_bank(char path[static 4096]);

#endif

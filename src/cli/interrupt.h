// Ctrl-C and its kin, turned into a flag so that a command can clean up first.
#ifndef ATC_CLI_INTERRUPT_H
#define ATC_CLI_INTERRUPT_H

#include <stdbool.h>

// From now on the command must poll atc_interrupted.
void atc_interrupt_catch(void);
bool atc_interrupted(void);

// Ends the program by the signal that was caught, if any, so that a calling script stops too.
void atc_interrupt_pass_on(void);

#endif

// A pseudo-terminal, to use a program as a person would.
#ifndef ATC_TESTS_TERMINAL_H
#define ATC_TESTS_TERMINAL_H

#include "support/program.h"

#define PATIENCE_MILLISECONDS 30000

// Returns the test's end. *user is for program_options.terminal.
int open_terminal(int *user);

// Reads the terminal until `text` has appeared.
void await_text(int terminal, const char *text);
void type_then_await(int terminal, const char *keys, const char *text);

#endif

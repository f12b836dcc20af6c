// A command's options. One table serves parsing, --help, the man page and completion.
#ifndef ATC_CLI_OPTIONS_H
#define ATC_CLI_OPTIONS_H

#include "cli/text.h"

typedef struct atc_command {
    const char *name;
    const char *synopsis; // what follows the name, such as "FILE -o OUT [OPTIONS]"
    const char *summary;
    // `arguments` are those after the command's name, and end with null. Returns the exit status.
    int (*run)(const struct atc_command *command, char **arguments);
} atc_command;

// Exactly one of `flag`, `text`, `number`, `whole` and `choice` says where the value goes. It is
// left alone when the option is not given.
typedef struct atc_option {
    const char *name;  // such as "--rate"
    const char *value; // its name in the help, such as "HZ"; for a choice, "f32|s24|s16"
    const char *help;
    bool *flag;
    const char **text;
    double *number;
    uint64_t *whole;
    int32_t *choice;   // the index of the word in `value`
    double low, high;  // for `number` and `whole`; a `high` of 0 is no limit
    const char *alias; // such as "-o", or null
} atc_option;

typedef struct atc_syntax {
    const atc_option *options;
    size_t option_count;
    const char **file; // where the one argument that is not an option goes; null if there is none
    bool file_optional;
    const char *notes; // printed after the options by --help, or null
} atc_syntax;

// Returns true to carry on. Otherwise it has printed the help or an error, and the command should
// return *exit_status.
bool atc_parse_arguments(const atc_command *command, const atc_syntax *syntax, char **arguments,
                         int *exit_status);

// Shows a command's options to `visit`, and does not run it.
typedef void atc_syntax_visitor(const atc_command *command, const atc_syntax *syntax);
void atc_visit_syntax(const atc_command *command, atc_syntax_visitor *visit);

// Reports bad usage and returns ATC_EXIT_USAGE.
int atc_usage_error(const atc_command *command, const char *format, ...) ATC_PRINTF(2, 3);

// The code path that ATTACCA_CPU names. Reports one that is unknown or that cannot run here.
atc_status atc_cpu_from_environment(atc_cpu *cpu);

#endif

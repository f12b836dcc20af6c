// attacca manual: the man page, made from the commands' own tables.
#include "cli/commands.h"

#include <stdio.h>

// As text that roff takes literally, with a paragraph at each blank line.
static void print_roff(const char *text) {
    for (const char *at = text; *at != '\0'; at++) {
        const bool starts_line = at == text || at[-1] == '\n';
        if (starts_line && *at == '\n') {
            printf(".PP");
        } else if (starts_line && (*at == '.' || *at == '\'')) {
            printf("\\&");
        }
        if (*at == '-' || *at == '\\') {
            printf("\\%c", *at == '-' ? '-' : 'e');
        } else {
            putchar(*at);
        }
    }
}

static void print_option(const atc_option *option) {
    printf(".TP\n\\fB");
    if (option->alias != NULL) {
        print_roff(option->alias);
        printf("\\fR, \\fB");
    }
    print_roff(option->name);
    printf("\\fR \\fI");
    print_roff(option->value != NULL ? option->value : "");
    printf("\\fR\n");
    print_roff(option->help);
    putchar('\n');
}

static void print_command(const atc_command *command, const atc_syntax *syntax) {
    printf(".SS attacca %s ", command->name);
    print_roff(command->synopsis);
    putchar('\n');
    print_roff(command->summary);
    putchar('\n');
    for (size_t i = 0; i < syntax->option_count; i++) {
        print_option(&syntax->options[i]);
    }
    if (syntax->notes != NULL) {
        printf(".PP\n");
        print_roff(syntax->notes);
        putchar('\n');
    }
}

static int run_manual(const atc_command *command, char **arguments) {
    int exit_status = ATC_EXIT_OK;
    if (!atc_parse_arguments(command, &(atc_syntax){0}, arguments, &exit_status)) {
        return exit_status;
    }
    printf(".TH ATTACCA 1 \"\" \"attacca %s\"\n"
           ".SH NAME\nattacca \\- adaptive music for games\n"
           ".SH SYNOPSIS\n.B attacca\n.I COMMAND\n.RI [ ARGUMENTS ]\n"
           ".SH DESCRIPTION\n"
           "Imports, edits, plays, checks, bakes and packs the music that the Attacca library\n"
           "plays in a game.\n"
           "Results go to standard output, and messages and progress to standard error.\n"
           "A command that fails leaves no partial output, and keeps any earlier one.\n"
           ".SH COMMANDS\n",
           atc_version());
    for (size_t i = 0; atc_commands[i] != NULL; i++) {
        atc_visit_syntax(atc_commands[i], print_command);
    }
    printf(".SH ENVIRONMENT\n"
           ".TP\n.B ATTACCA_CPU\n"
           "The code path: scalar, sse2, avx2 or neon. Each gives the same samples.\n"
           ".TP\n.BR VST3_PATH \", \" CLAP_PATH\nMore folders to search for plugins.\n"
           ".SH EXIT STATUS\n0 when done, 1 for bad input or a failure, and 2 for bad usage.\n"
           ".SH SEE ALSO\nThe guides and the file formats, in share/doc/attacca.\n");
    return ATC_EXIT_OK;
}

const atc_command atc_command_manual = {
    "manual",
    "",
    "Print the man page; read it with `attacca manual | man -l -`.",
    run_manual,
};

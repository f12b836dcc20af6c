#include "cli/options.h"

#include "base/cpu.h"
#include "formats/words.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

int atc_usage_error(const atc_command *command, const char *format, ...) {
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    atc_cli_error(NULL, "", "%s", message);
    (void)fprintf(stderr, "usage: attacca %s %s\n`attacca %s --help` says more.\n", command->name,
                  command->synopsis, command->name);
    return ATC_EXIT_USAGE;
}

static void print_help(const atc_command *command, const atc_syntax *syntax) {
    printf("usage: attacca %s %s\n\n%s\n\n", command->name, command->synopsis, command->summary);
    for (size_t i = 0; i < syntax->option_count; i++) {
        const atc_option *option = &syntax->options[i];
        char spelling[64];
        (void)snprintf(spelling, sizeof spelling, "%s%s%s %s",
                       option->alias != NULL ? option->alias : "",
                       option->alias != NULL ? ", " : "", option->name,
                       option->value != NULL ? option->value : "");
        printf("  %-22s %s\n", spelling, option->help);
    }
    if (syntax->notes != NULL) {
        printf("\n%s\n", syntax->notes);
    }
}

// A command's table points into its own stack, so only its call to the parser can show it.
static atc_syntax_visitor *show_syntax = print_help;

void atc_visit_syntax(const atc_command *command, atc_syntax_visitor *visit) {
    show_syntax = visit;
    (void)command->run(command, (char *[]){"--help", NULL});
    show_syntax = print_help;
}

static bool spells(const char *name, const char *text, size_t length) {
    return name != NULL && strlen(name) == length && strncmp(name, text, length) == 0;
}

static const atc_option *find_option(const atc_syntax *syntax, const char *text, size_t length) {
    for (size_t i = 0; i < syntax->option_count; i++) {
        const atc_option *option = &syntax->options[i];
        if (spells(option->name, text, length) || spells(option->alias, text, length)) {
            return option;
        }
    }
    return NULL;
}

static int store_choice(const atc_command *command, const atc_option *option, const char *value) {
    const char *word = option->value;
    for (int32_t index = 0; *word != '\0'; index++) {
        const size_t length = strcspn(word, "|");
        if (spells(value, word, length)) {
            *option->choice = index;
            return ATC_EXIT_OK;
        }
        word += length + (word[length] == '|' ? 1 : 0);
    }
    return atc_usage_error(command, "%s must be %s, not \"%s\"", option->name, option->value,
                           value);
}

static int store_number(const atc_command *command, const atc_option *option, const char *value) {
    const bool whole = option->whole != NULL;
    if (whole ? !atc_parse_whole(value, option->whole) : !atc_parse_number(value, option->number)) {
        return atc_usage_error(command, "%s must be a %snumber, not \"%s\"", option->name,
                               whole ? "whole " : "", value);
    }
    const double number = whole ? (double)*option->whole : *option->number;
    if (number < option->low && option->high == 0) {
        return atc_usage_error(command, "%s must be at least %.15g, not %s", option->name,
                               option->low, value);
    }
    if (number < option->low || (option->high != 0 && number > option->high)) {
        return atc_usage_error(command, "%s must be from %.15g to %.15g, not %s", option->name,
                               option->low, option->high, value);
    }
    return ATC_EXIT_OK;
}

// Moves *arguments on to the option's value, if that is a word of its own.
static int take_option(const atc_command *command, const atc_syntax *syntax, char ***arguments) {
    const char *text = **arguments;
    const size_t length = strcspn(text, "=");
    const char *value = text[length] == '=' ? text + length + 1 : NULL;
    const atc_option *option = find_option(syntax, text, length);
    if (option == NULL) {
        return atc_usage_error(command, "%s has no option %.*s", command->name, (int)length, text);
    }
    if (option->flag != NULL) {
        *option->flag = true;
        return value == NULL ? ATC_EXIT_OK
                             : atc_usage_error(command, "%s takes no value", option->name);
    }
    const char *next = (*arguments)[1];
    if (value == NULL && next != NULL && strncmp(next, "--", 2) != 0) {
        value = *++*arguments;
    }
    if (value == NULL || *value == '\0') {
        return atc_usage_error(command, "%.*s needs a value", (int)length, text);
    }
    if (option->text != NULL) {
        *option->text = value;
        return ATC_EXIT_OK;
    }
    return option->choice != NULL ? store_choice(command, option, value)
                                  : store_number(command, option, value);
}

bool atc_parse_arguments(const atc_command *command, const atc_syntax *syntax, char **arguments,
                         int *exit_status) {
    *exit_status = ATC_EXIT_OK;
    bool options_ended = false;
    for (; *arguments != NULL && *exit_status == ATC_EXIT_OK; arguments++) {
        const char *text = *arguments;
        const bool is_option = !options_ended && text[0] == '-' && text[1] != '\0';
        if (is_option && (strcmp(text, "--help") == 0 || strcmp(text, "-h") == 0)) {
            show_syntax(command, syntax);
            return false;
        }
        if (is_option && strcmp(text, "--") == 0) {
            options_ended = true;
        } else if (is_option) {
            *exit_status = take_option(command, syntax, &arguments);
        } else if (syntax->file != NULL && *syntax->file == NULL) {
            *syntax->file = text;
        } else {
            *exit_status = atc_usage_error(command, "\"%s\" is one argument too many", text);
        }
    }
    if (*exit_status == ATC_EXIT_OK && syntax->file != NULL && *syntax->file == NULL &&
        !syntax->file_optional) {
        *exit_status = atc_usage_error(command, "%s needs a file", command->name);
    }
    return *exit_status == ATC_EXIT_OK;
}

atc_status atc_cpu_from_environment(atc_cpu *cpu) {
    const char *name = getenv("ATTACCA_CPU");
    *cpu = ATC_CPU_BEST;
    if (name == NULL || *name == '\0') {
        return ATC_OK;
    }
    for (int candidate = ATC_CPU_BEST; candidate <= ATC_CPU_NEON; candidate++) {
        if (strcmp(name, atc_cpu_name((atc_cpu)candidate)) != 0) {
            continue;
        }
        *cpu = (atc_cpu)candidate;
        if (!atc_cpu_supported(*cpu)) {
            return ATC_CLI_FAIL(ATC_UNSUPPORTED, NULL, "unset it to use the fastest code that can",
                                "ATTACCA_CPU asks for %s, which cannot run here", name);
        }
        return ATC_OK;
    }
    return ATC_CLI_FAIL(ATC_INVALID_ARGUMENT, NULL, "use scalar, sse2, avx2 or neon, or unset it",
                        "ATTACCA_CPU is \"%s\", which is not a code path", name);
}

// attacca completion: a shell's completion script, made from the commands' own tables.
#include "cli/commands.h"

#include <stdio.h>

// Inside single quotes. `escaped` lists the characters that need a backslash there.
static void print_quoted(const char *text, const char *escaped) {
    for (; *text != '\0'; text++) {
        if (*text == '\'') {
            printf("'\\''");
        } else {
            printf("%s%c", strchr(escaped, *text) != NULL ? "\\" : "", *text);
        }
    }
}

static void print_choices(const atc_option *option) {
    for (const char *at = option->value; *at != '\0'; at++) {
        putchar(*at == '|' ? ' ' : *at);
    }
}

static void bash_command(const atc_command *command, const atc_syntax *syntax) {
    printf("    %s)\n        options='--help", command->name);
    for (size_t i = 0; i < syntax->option_count; i++) {
        printf(" %s", syntax->options[i].name);
    }
    printf("'\n");
    for (size_t i = 0; i < syntax->option_count; i++) {
        if (syntax->options[i].choice != NULL) {
            printf("        [[ $3 == %s ]] && words='", syntax->options[i].name);
            print_choices(&syntax->options[i]);
            printf("'\n");
        }
    }
    printf("        ;;\n");
}

static void print_bash(void) {
    printf("_attacca() {\n    local options= words=\n    case ${COMP_WORDS[1]} in\n");
    for (size_t i = 0; atc_commands[i] != NULL; i++) {
        atc_visit_syntax(atc_commands[i], bash_command);
    }
    printf("    esac\n    [[ $2 == -* ]] && words=$options\n    ((COMP_CWORD == 1)) && words='");
    for (size_t i = 0; atc_commands[i] != NULL; i++) {
        printf("%s ", atc_commands[i]->name);
    }
    printf("--help --version'\n"
           "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$2\")\n"
           "}\ncomplete -o default -F _attacca attacca\n");
}

static void zsh_command(const atc_command *command, const atc_syntax *syntax) {
    printf("%s) _arguments --help", command->name);
    for (size_t i = 0; i < syntax->option_count; i++) {
        const atc_option *option = &syntax->options[i];
        printf(" \\\n    '%s[", option->name);
        print_quoted(option->help, "[]:\\");
        if (option->choice != NULL) {
            printf("]: :(");
            print_choices(option);
            printf(")'");
        } else {
            printf("]%s'", option->text != NULL ? ": :_files" : option->flag != NULL ? "" : ": :");
        }
    }
    printf(" '*: :_files' ;;\n");
}

static void print_zsh(void) {
    printf("#compdef attacca\nlocal -a commands=(\n");
    for (size_t i = 0; atc_commands[i] != NULL; i++) {
        printf("    '%s:", atc_commands[i]->name);
        print_quoted(atc_commands[i]->summary, "");
        printf("'\n");
    }
    printf(")\nif ((CURRENT == 2)); then\n    _describe command commands\n    return\nfi\n"
           "shift words\n((CURRENT--))\ncase $words[1] in\n");
    for (size_t i = 0; atc_commands[i] != NULL; i++) {
        atc_visit_syntax(atc_commands[i], zsh_command);
    }
    printf("esac\n");
}

static void fish_command(const atc_command *command, const atc_syntax *syntax) {
    printf("complete -c attacca -n __fish_use_subcommand -f -a %s -d '", command->name);
    print_quoted(command->summary, "\\");
    printf("'\n");
    for (size_t i = 0; i < syntax->option_count; i++) {
        const atc_option *option = &syntax->options[i];
        printf("complete -c attacca -n '__fish_seen_subcommand_from %s' -l %s", command->name,
               option->name + 2);
        if (option->choice != NULL) {
            printf(" -x -a '");
            print_choices(option);
            putchar('\'');
        } else if (option->flag == NULL) {
            printf(option->text != NULL ? " -r" : " -x");
        }
        printf(" -d '");
        print_quoted(option->help, "\\");
        printf("'\n");
    }
}

static void print_fish(void) {
    for (size_t i = 0; atc_commands[i] != NULL; i++) {
        atc_visit_syntax(atc_commands[i], fish_command);
    }
}

static int run_completion(const atc_command *command, char **arguments) {
    static void (*const printers[])(void) = {print_bash, print_zsh, print_fish};
    int32_t shell = 0;
    const atc_option options[] = {
        {"--shell", "bash|zsh|fish", "the shell (default: bash)", .choice = &shell},
    };
    const atc_syntax syntax = {options, ATC_COUNT(options), .file = NULL};
    int exit_status = ATC_EXIT_OK;
    if (atc_parse_arguments(command, &syntax, arguments, &exit_status)) {
        printers[shell]();
    }
    return exit_status;
}

const atc_command atc_command_completion = {
    "completion",
    "[--shell SHELL]",
    "Print the script that completes commands and options in a shell.",
    run_completion,
};

#include "cli/commands.h"
#include "cli/interrupt.h"
#include "plughost/serve.h"
#include "plugin/wire.h"

#include <signal.h>
#include <stdio.h>

const atc_command *const atc_commands[] = {
    &atc_command_import,     &atc_command_edit,
    &atc_command_play,       &atc_command_render,
    &atc_command_info,       &atc_command_check,
    &atc_command_bake,       &atc_command_pack,
    &atc_command_export,     &atc_command_plugins,
    &atc_command_ports,      &atc_command_manual,
    &atc_command_completion, NULL,
};

static void print_usage(FILE *stream) {
    (void)fputs("usage: attacca COMMAND [ARGUMENTS]\n\nAdaptive music for games.\n\n", stream);
    for (size_t i = 0; atc_commands[i] != NULL; i++) {
        (void)fprintf(stream, "  %-11s %s\n", atc_commands[i]->name, atc_commands[i]->summary);
    }
    (void)fputs("\n`attacca COMMAND --help` lists a command's options, and `attacca --version` the "
                "version.\n",
                stream);
}

static int run_command(const char *name, char **arguments) {
    for (size_t i = 0; atc_commands[i] != NULL; i++) {
        if (strcmp(name, atc_commands[i]->name) == 0) {
            return atc_commands[i]->run(atc_commands[i], arguments);
        }
    }
    return ATC_CLI_FAIL(ATC_EXIT_USAGE, NULL, "`attacca --help` lists the commands",
                        "\"%s\" is not a command", name);
}

static int run(int argc, char **argv) {
    if (argc < 2) {
        print_usage(stderr);
        return ATC_EXIT_USAGE;
    }
    if (strcmp(argv[1], "--version") == 0) {
        printf("attacca %s\n", atc_version());
        return ATC_EXIT_OK;
    }
    if (strcmp(argv[1], "help") == 0 && argc > 2) {
        return run_command(argv[2], (char *[]){"--help", NULL});
    }
    if (strcmp(argv[1], "help") == 0 || strcmp(argv[1], "--help") == 0 ||
        strcmp(argv[1], "-h") == 0) {
        print_usage(stdout);
        return ATC_EXIT_OK;
    }
    return run_command(argv[1], argv + 2);
}

int main(int argc, char **argv) {
    if (argc == 2 && strcmp(argv[1], ATC_WIRE_COMMAND) == 0) {
        atc_plughost_serve();
    }
    atc_text_init();
    // A closed pipe or a file size limit is then a failed write, which is cleaned up after.
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);

    int status = run(argc, argv);
    if ((fflush(stdout) != 0 || ferror(stdout)) && status == ATC_EXIT_OK) {
        status = ATC_CLI_FAIL(ATC_EXIT_FAILED, NULL, "", "cannot write to standard output");
    }
    if (status != ATC_EXIT_OK) {
        atc_interrupt_pass_on();
    }
    return status;
}

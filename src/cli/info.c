#include "cli/commands.h"
#include "cli/kind.h"

static int run_info(const atc_command *command, char **arguments) {
    atc_piece_request request = {0};
    bool json = false;
    const atc_option options[] = {
        {"--json", NULL, "print it as JSON", .flag = &json},
    };
    const atc_syntax syntax = {options, ATC_COUNT(options), .file = &request.path};
    int exit_status = ATC_EXIT_OK;
    if (!atc_parse_arguments(command, &syntax, arguments, &exit_status)) {
        return exit_status;
    }
    const bool done = atc_cpu_from_environment(&request.cpu) == ATC_OK &&
                      atc_file_kind_of(request.path)->describe(&request, json) == ATC_OK;
    return done ? ATC_EXIT_OK : ATC_EXIT_FAILED;
}

const atc_command atc_command_info = {
    "info",
    "FILE [--json]",
    "Describe a piece: its sections, layers, parameters and transitions.",
    run_info,
};

#include "cli/commands.h"
#include "device/midi_port.h"

static void print_port(void *context, int32_t number, const char *name) {
    (void)context;
    atc_print_line("%d  %s", (int)number, name);
}

static int run_ports(const atc_command *command, char **arguments) {
    int exit_status = ATC_EXIT_OK;
    if (!atc_parse_arguments(command, &(atc_syntax){0}, arguments, &exit_status)) {
        return exit_status;
    }
    if (atc_midi_port_list(print_port, NULL) == 0) {
        atc_cli_warning(NULL, "connect a device, or start a synthesizer",
                        "there are no MIDI output ports");
    }
    return ATC_EXIT_OK;
}

const atc_command atc_command_ports = {
    "ports",
    "",
    "List the MIDI ports that `play --midi-out` can send to.",
    run_ports,
};

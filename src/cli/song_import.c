// `attacca import` of a MIDI file.
#include "cli/song_kind.h"

#include "attacca/sampler.h"
#include "song/midi.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

static atc_status try_bank(const char *path) {
    atc_bank_options options = atc_bank_options_defaults();
    options.on_demand = true;
    atc_bank *bank = NULL;
    const atc_status status = atc_bank_open(path, &options, &bank);
    atc_bank_close(bank);
    return status;
}

static atc_status write_song(const char *input, const char *output, const char *bank) {
    ATC_TRY(bank == NULL ? ATC_OK : try_bank(bank));
    atc_midi_file *file = NULL;
    ATC_TRY(atc_midi_file_open(input, NULL, &file));
    const atc_status status = atc_song_import_midi(file, bank, output, NULL);
    atc_midi_file_close(file);
    return status;
}

int atc_import_midi_command(const atc_command *command, const char *input, const char *output,
                            const char *bank) {
    char beside[4096];
    if (output == NULL) {
        (void)snprintf(beside, sizeof beside, "%.*s.msong", (int)(strrchr(input, '.') - input),
                       input);
        output = beside;
        if (access(output, F_OK) == 0) {
            return ATC_CLI_FAIL(ATC_EXIT_FAILED, output, "name it with -o to replace it",
                                "this song exists, and importing would lose its edits");
        }
    }
    if (atc_file_kind_of(output) != &atc_song_kind) {
        return atc_usage_error(command, "-o must end in .msong, unlike \"%s\"", output);
    }
    if (write_song(input, output, bank) != ATC_OK ||
        atc_song_describe(&(atc_piece_request){.path = output}, false) != ATC_OK) {
        return ATC_EXIT_FAILED;
    }
    printf("\n");
    atc_print_line("Wrote %s.", output);
    return ATC_EXIT_OK;
}

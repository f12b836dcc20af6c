#include "cli/commands.h"
#include "cli/midi_kind.h"
#include "cli/song_play.h"
#include "song/midi.h"

static int run_export(const atc_command *command, char **arguments) {
    const char *input = NULL;
    const char *output = NULL;
    const atc_option options[] = {
        {"--output", "X.mid", "the MIDI file to write", .text = &output, .alias = "-o"},
    };
    const atc_syntax syntax = {options, ATC_COUNT(options), .file = &input};
    int exit_status = ATC_EXIT_OK;
    if (!atc_parse_arguments(command, &syntax, arguments, &exit_status)) {
        return exit_status;
    }
    if (output == NULL || !atc_is_midi_path(output)) {
        return atc_usage_error(command, "-o must name a file that ends in .mid");
    }
    const atc_song *song = NULL;
    const bool done = atc_open_named_song(input, &song) == ATC_OK &&
                      atc_song_export_midi(song, output, NULL) == ATC_OK;
    atc_song_release(song);
    return done ? ATC_EXIT_OK : ATC_EXIT_FAILED;
}

const atc_command atc_command_export = {
    "export",
    "SONG -o X.mid",
    "Write a song's notes, tempo and sections as a MIDI file.",
    run_export,
};

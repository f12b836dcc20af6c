#include "cli/commands.h"
#include "cli/import_table.h"
#include "cli/midi_kind.h"
#include "cli/song_kind.h"

#include <sys/stat.h>

static int import_folder(const atc_import_options *options, bool dry_run) {
    atc_import *import = NULL;
    if (atc_import_folder(options, &import) != ATC_OK) {
        return ATC_EXIT_FAILED;
    }
    const bool done = dry_run || atc_import_save(import) == ATC_OK;
    if (done) {
        atc_print_import(import);
        if (import->unchanged) {
            atc_print_line("%s is up to date.", import->manifest_path);
        } else if (import->existed) {
            atc_print_line("%s %s, keeping your edits.", dry_run ? "Would update" : "Updated",
                           import->manifest_path);
        } else {
            atc_print_line("%s %s.", dry_run ? "Would write" : "Wrote", import->manifest_path);
        }
    }
    atc_import_free(import);
    return done ? ATC_EXIT_OK : ATC_EXIT_FAILED;
}

static int run_import(const atc_command *command, char **arguments) {
    static const atc_import_reading readings[] = {ATC_IMPORT_AS_LAYERS, ATC_IMPORT_AS_SECTIONS};
    atc_import_options folder = {0};
    const char *input = NULL;
    const char *output = NULL;
    const char *meter = NULL;
    const char *bank = NULL;
    uint64_t bars = 0;
    int32_t reading = -1;
    bool dry_run = false;
    const atc_option options[] = {
        {"--output", "X.mmusic", "the manifest to write or update (default: in the folder)",
         .text = &output, .alias = "-o"},
        {"--tempo", "BPM", "quarter notes a minute", .number = &folder.tempo, .low = 1,
         .high = 1000},
        {"--meter", "3/4", "the time signature (default: 4/4)", .text = &meter},
        {"--bars", "N", "the length of every looping section", .whole = &bars, .low = 1,
         .high = 1e6},
        {"--pickup", "BEATS", "how much of each file comes before the downbeat",
         .number = &folder.pickup_beats, .high = 1024},
        {"--tail", "SECONDS", "how much of each file comes after the last bar",
         .number = &folder.tail_seconds, .high = 86400},
        {"--as", "layers|sections", "what files with a single name are", .choice = &reading},
        {"--dry-run", NULL, "print what it finds, and write nothing", .flag = &dry_run},
        {"--soundfont", "BANK", "for a MIDI file: the sounds (default: the FM presets)",
         .text = &bank},
    };
    const atc_syntax syntax = {
        options, ATC_COUNT(options), .file = &input,
        .notes =
            "Name stems like Theme_Combat_Drums.wav or Combat/Drums.wav. Importing again picks\n"
            "up new files and keeps what you changed in the manifest.\n"
            "A MIDI file becomes a song, and takes only -o X.msong and --soundfont."};
    int exit_status = ATC_EXIT_OK;
    if (!atc_parse_arguments(command, &syntax, arguments, &exit_status)) {
        return exit_status;
    }
    if (meter != NULL && !atc_import_parse_meter(meter, &folder.numerator, &folder.denominator)) {
        return atc_usage_error(command, "--meter must be like 3/4 or 7/8, unlike \"%s\"", meter);
    }
    if (atc_is_midi_path(input)) {
        const bool for_stems = folder.tempo != 0 || meter != NULL || bars != 0 ||
                               folder.pickup_beats != 0 || folder.tail_seconds != 0 ||
                               reading >= 0 || dry_run;
        return for_stems ? atc_usage_error(command, "a MIDI file takes only -o and --soundfont")
                         : atc_import_midi_command(command, input, output, bank);
    }
    struct stat about;
    if (stat(input, &about) == 0 && !S_ISDIR(about.st_mode)) {
        return ATC_CLI_FAIL(ATC_EXIT_FAILED, input,
                            "give the folder that the stems are in, or a .mid file",
                            "this is not a folder");
    }
    if (bank != NULL) {
        return atc_usage_error(command, "--soundfont is for a MIDI file");
    }
    if (output != NULL && !atc_has_suffix(output, ".mmusic") &&
        !atc_has_suffix(output, ".mfmusic")) {
        return atc_usage_error(command, "-o must end in .mmusic, unlike \"%s\"", output);
    }
    folder.folder = input;
    folder.manifest = output;
    folder.bars = (int32_t)bars;
    folder.reading = reading < 0 ? ATC_IMPORT_GUESS : readings[reading];
    return import_folder(&folder, dry_run);
}

const atc_command atc_command_import = {
    "import",
    "FOLDER [-o X.mmusic] [OPTIONS], or X.mid [-o X.msong]",
    "Make or update a manifest from a folder of stems, or a song from MIDI.",
    run_import,
};

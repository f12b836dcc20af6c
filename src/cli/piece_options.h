// The options that play and render share.
#ifndef ATC_CLI_PIECE_OPTIONS_H
#define ATC_CLI_PIECE_OPTIONS_H

#include "cli/inputs.h"
#include "cli/kind.h"
#include "cli/midi_kind.h"
#include "cli/options.h"

#define ATC_LONGEST_SECONDS 86400

typedef struct atc_piece_options {
    atc_piece_request request;
    uint64_t rate;
} atc_piece_options;

static inline atc_piece_options atc_piece_options_defaults(void) {
    return (atc_piece_options){.request = {.seconds = -1, .frames = -1, .block = ATC_CHUNK_FRAMES}};
}

// Rows for a table of options.
// clang-format off
#define ATC_PIECE_OPTIONS(piece)                                                                   \
    {"--script", "FILE", "timed commands; - for standard input", .text = &(piece).request.script},             \
    {"--start", "SECTION", "start here instead; in a MIDI file, a marker or a bar",                \
     .text = &(piece).request.start},                                                              \
    {"--seed", "N", "of the random choices (default 0)", .whole = &(piece).request.seed},          \
    {"--soundfont", "BANK", "for a MIDI file (default: an installed General MIDI bank)",           \
     .text = &(piece).request.soundfont},                                                          \
    {"--plugin", "NAME", "send a MIDI file through one that `attacca plugins` lists",              \
     .text = &(piece).request.plugin},                                                             \
    {"--dry", NULL, "no reverb or chorus in a MIDI file", .flag = &(piece).request.dry},           \
    {"--gain", "DB", "make a MIDI file louder or softer", .number = &(piece).request.gain_db,      \
     .low = -60, .high = 24},                                                                      \
    {"--timeline", NULL, "play a song from left to right, even if it is adaptive",                 \
     .flag = &(piece).request.timeline},                                                           \
    {"--rate", "HZ", "output sample rate (default: the file's own)", .whole = &(piece).rate,       \
     .low = ATC_MIN_SAMPLE_RATE, .high = ATC_MAX_SAMPLE_RATE},                                     \
    {"--seconds", "N", "exactly this long", .number = &(piece).request.seconds,                    \
     .high = ATC_LONGEST_SECONDS}
// clang-format on

// Completes the request once the options are parsed.
static inline atc_status atc_piece_options_finish(atc_piece_options *options) {
    options->request.sample_rate = (int32_t)options->rate;
    if (options->request.plugin != NULL && !atc_is_midi_path(options->request.path)) {
        return ATC_CLI_FAIL(ATC_INVALID_ARGUMENT, options->request.path,
                            "a song names its own plugins", "--plugin needs a MIDI file");
    }
    if ((options->request.soundfont != NULL || options->request.dry ||
         options->request.gain_db != 0) &&
        !atc_is_midi_path(options->request.path)) {
        atc_cli_warning(options->request.path, "leave them out",
                        "--soundfont, --dry and --gain change only a MIDI file");
    }
    if (options->request.script != NULL) {
        ATC_TRY(atc_inputs_take_piped_script(options->request.script));
    }
    return atc_cpu_from_environment(&options->request.cpu);
}

#endif

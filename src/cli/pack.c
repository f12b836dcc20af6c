#include "attacca/player.h"
#include "cli/bounce.h"
#include "cli/commands.h"
#include "cli/inputs.h"
#include "cli/interrupt.h"
#include "cli/midi_kind.h"
#include "cli/progress.h"
#include "cli/project_kind.h"
#include "cli/text.h"
#include "packer/packer.h"
#include "plan/music.h"

#include <math.h>
#include <stdio.h>

typedef struct watcher {
    atc_inputs inputs;
    atc_progress progress;
} watcher;

static atc_status watch(void *context, const char *stem, double fraction) {
    watcher *self = context;
    ATC_TRY(atc_inputs_check(&self->inputs));
    if (atc_interrupted()) {
        atc_progress_end(&self->progress);
        return ATC_CLI_FAIL(ATC_IO_ERROR, NULL, "", "interrupted; no file was written");
    }
    if (atc_progress_due(&self->progress)) {
        char name[128];
        (void)atc_text_fit(name, sizeof name, stem, 40);
        atc_progress_show(&self->progress, "packing", name, fraction);
    }
    return ATC_OK;
}

static void print_tally(atc_pack_tally tally, int32_t rate, const char *how) {
    if (tally.stems > 0) {
        char duration[32];
        char what[128];
        atc_format_duration(duration, (double)tally.frames / rate);
        (void)snprintf(what, sizeof what, "%d %s %s, lasting %s", (int)tally.stems,
                       tally.stems == 1 ? "stem" : "stems", how, duration);
        atc_print_bytes(tally.bytes, what);
    }
}

// Opens the pack as a game would. A device such as /dev/null gives nothing back to measure.
static void print_memory(const atc_pack_request *request) {
    atc_host quiet = atc_host_defaults();
    quiet.report = NULL;
    atc_music_options options = atc_music_options_defaults();
    options.host = &quiet;
    atc_player_options pumped = atc_player_options_defaults();
    pumped.streaming = ATC_STREAMING_PUMPED;
    atc_music *music = NULL;
    atc_player *player = NULL;
    atc_stats stats;
    if (atc_music_open(request->pack_path, &options, &music) == ATC_OK &&
        atc_player_create(music, &pumped, &player) == ATC_OK &&
        atc_player_get_stats(player, &stats) == ATC_OK) {
        printf("Memory at run time, streamed from the file:\n");
        atc_print_bytes(music->arena.bytes, "the music, with its decoder tables and seek indexes");
        atc_print_bytes(stats.memory_bytes, "at most for each player, with the default options");
    }
    atc_player_destroy(player);
    atc_music_close(music);
}

static void print_report(const atc_pack_request *request, const atc_pack_report *report) {
    char encoded[48];
    (void)snprintf(encoded, sizeof encoded, "encoded at quality %g", (double)request->quality);
    atc_print_line("%s: %llu bytes", request->pack_path, (unsigned long long)report->bytes);
    print_tally(report->copied, report->sample_rate, "of Vorbis, not re-encoded");
    print_tally(report->encoded, report->sample_rate, encoded);
    print_tally(report->pcm, report->sample_rate, "kept as PCM");
    atc_print_bytes(report->bytes - report->copied.bytes - report->encoded.bytes -
                        report->pcm.bytes,
                    "the definition and the tables");
    if (report->duplicates > 0) {
        printf("  %d more %s the same audio as one of these, and no room of %s own\n",
               (int)report->duplicates, report->duplicates == 1 ? "stem has" : "stems have",
               report->duplicates == 1 ? "its" : "their");
    }
    print_memory(request);
}

static int pack(atc_pack_request request) {
    watcher self = {0};
    if (atc_cpu_from_environment(&request.cpu) != ATC_OK) {
        return ATC_EXIT_FAILED;
    }
    atc_inputs_begin(&self.inputs, request.pack_path, request.header_path);
    request.host = &self.inputs.host;
    request.progress_context = &self;
    request.progress = watch;
    atc_interrupt_catch();
    self.progress = atc_progress_begin();
    atc_pack_report report;
    const atc_status status = atc_pack_music(&request, &report);
    atc_progress_end(&self.progress);
    if (status != ATC_OK) {
        return ATC_EXIT_FAILED;
    }
    print_report(&request, &report);
    return ATC_EXIT_OK;
}

static int run_pack(const atc_command *command, char **arguments) {
    atc_pack_request request = atc_pack_request_defaults();
    double quality = NAN;
    int32_t codec = 0;
    const atc_option options[] = {
        {"--output", "OUT", "the pack to write", .text = &request.pack_path, .alias = "-o"},
        {"--codec", "vorbis|pcm", "encode stems, or keep them without loss (default: vorbis)",
         .choice = &codec},
        {"--quality", "Q", "of Vorbis, from -1 to 10 (default: 5)", .number = &quality, .low = -1,
         .high = 10},
        {"--header", "FILE", "also write a C header of the music's names",
         .text = &request.header_path},
    };
    const atc_syntax syntax = {
        options, ATC_COUNT(options), .file = &request.manifest_path,
        .notes = "FILE is a .mmusic manifest or a .opm.json project.\n"
                 "Ogg Vorbis stems at the music's rate go in as they are, whatever the options."};
    int exit_status = ATC_EXIT_OK;
    if (!atc_parse_arguments(command, &syntax, arguments, &exit_status)) {
        return exit_status;
    }
    request.pcm = codec == 1;
    if (request.pack_path == NULL || atc_is_standard_stream(request.pack_path)) {
        return atc_usage_error(command, "pack needs -o and a file to write");
    }
    if (atc_is_standard_stream(request.header_path)) {
        return atc_usage_error(command, "--header needs a file, whose name the macros start with");
    }
    if (request.pcm && !isnan(quality)) {
        return atc_usage_error(command, "--quality does not apply to --codec pcm");
    }
    if (request.header_path != NULL && atc_same_output(request.pack_path, request.header_path)) {
        return atc_usage_error(command, "-o and --header both name \"%s\"", request.pack_path);
    }
    if (atc_file_kind_of(request.manifest_path) == &atc_project_kind) {
        const atc_status status =
            atc_project_pack_file(request.manifest_path, request.pack_path, request.header_path);
        return status == ATC_OK ? ATC_EXIT_OK : ATC_EXIT_FAILED;
    }
    if (atc_is_midi_path(request.manifest_path)) {
        atc_cli_error(request.manifest_path,
                      "`attacca import` it, then bake the song and pack that",
                      "a MIDI file cannot be packed");
        return ATC_EXIT_FAILED;
    }
    request.quality = isnan(quality) ? request.quality : (float)quality;
    return pack(request);
}

const atc_command atc_command_pack = {
    "pack",
    "FILE -o OUT.mpack [OPTIONS]",
    "Put a piece and its stems into one file to ship.",
    run_pack,
};

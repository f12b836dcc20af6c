#include "bake/bake.h"

#include "cli/commands.h"
#include "cli/interrupt.h"
#include "cli/json_output.h"
#include "cli/progress.h"
#include "cli/song_play.h"

#include <stdio.h>

enum {
    MOST_JOBS = 256
};

static bool watch(void *context, const atc_bake_progress *now) {
    atc_progress *progress = context;
    if (atc_progress_due(progress)) {
        char name[128];
        char detail[160];
        (void)atc_text_fit(name, sizeof name, now->stem, 32);
        (void)snprintf(detail, sizeof detail, "%s, %d of %d", name,
                       (int)atc_min32(now->done + 1, now->total), (int)now->total);
        atc_progress_show(progress, now->total == 0 ? "waiting" : "baking",
                          now->total == 0 ? "for another bake" : detail,
                          now->total == 0 ? -1 : now->fraction);
    }
    return !atc_interrupted();
}

static void report(void *context, const atc_diagnostic *diagnostic) {
    atc_progress_end(context);
    atc_report_to_stderr(NULL, diagnostic);
}

static atc_status print_json(const char *manifest, const atc_bake_report *done) {
    json_object *root = json_object_new_object();
    atc_output_put(root, "rendered", json_object_new_int(done->rendered));
    atc_output_put(root, "reused", json_object_new_int(done->reused));
    atc_output_put(root, "manifest", json_object_new_string(manifest));
    atc_output_put(root, "filesWritten", json_object_new_int(done->files_written));
    atc_output_put(root, "filesDeleted", json_object_new_int(done->files_deleted));
    atc_output_put(root, "files", json_object_new_int(done->files));
    atc_output_put(root, "bytes", json_object_new_uint64(done->bytes));
    atc_output_put(root, "seconds", atc_output_number(done->seconds, 9));
    return atc_output_print(root);
}

static void print_text(const char *manifest, const atc_bake_report *done) {
    char duration[32];
    char what[128];
    atc_print_line("%s: %d %s rendered, %d reused", manifest, (int)done->rendered,
                   done->rendered == 1 ? "stem" : "stems", (int)done->reused);
    atc_format_duration(duration, done->seconds);
    (void)snprintf(what, sizeof what, "in %d %s, lasting %s", (int)done->files,
                   done->files == 1 ? "file" : "files", duration);
    atc_print_bytes(done->bytes, what);
    if (done->files_deleted > 0) {
        atc_print_line("  %d old %s deleted", (int)done->files_deleted,
                       done->files_deleted == 1 ? "file" : "files");
    }
}

static atc_status check_current(const atc_song *song, const atc_bake_request *request,
                                const char *manifest) {
    if (!atc_bake_is_current(song, request)) {
        return ATC_CLI_FAIL(ATC_INVALID_DATA, manifest, "bake the song", "the bake is out of date");
    }
    atc_print_line("%s is up to date", manifest);
    return ATC_OK;
}

static atc_status bake(const atc_song *song, atc_bake_request request, bool json, bool check) {
    char manifest[PATH_MAX] = "";
    (void)atc_bake_output(song, &request, manifest);
    if (check) {
        return check_current(song, &request, manifest);
    }
    atc_progress progress = atc_progress_begin();
    atc_host host = atc_host_defaults();
    host.report = report;
    host.report_context = request.progress_context = &progress;
    request.rack.host = &host;
    request.progress = watch;
    atc_interrupt_catch();
    atc_bake_report done;
    const atc_status status = atc_bake(song, &request, &done);
    atc_progress_end(&progress);
    if (done.cancelled) {
        atc_cli_error(NULL, "", "interrupted; nothing was changed");
    }
    ATC_TRY(status);
    if (json) {
        return print_json(manifest, &done);
    }
    print_text(manifest, &done);
    return ATC_OK;
}

static int run_bake(const atc_command *command, char **arguments) {
    static const atc_audio_codec codecs[] = {ATC_CODEC_VORBIS, ATC_CODEC_FLAC, ATC_CODEC_WAV};
    atc_bake_request request = atc_bake_request_defaults();
    const char *path = NULL;
    int32_t codec = 0;
    uint64_t jobs = 0;
    bool json = false;
    bool check = false;
    const atc_option options[] = {
        {"--output", "X.mmusic", "the manifest (default: the song's choice, or beside it)",
         .text = &request.output, .alias = "-o"},
        {"--codec", "vorbis|flac|wav", "of the stems (default: vorbis); wav holds floats",
         .choice = &codec},
        {"--jobs", "N", "stems to render at once (default: one for each core)", .whole = &jobs,
         .low = 1, .high = MOST_JOBS},
        {"--json", NULL, "print the result as JSON", .flag = &json},
        {"--check", NULL, "write nothing, and fail if the bake is out of date", .flag = &check},
    };
    const atc_syntax syntax = {
        options, ATC_COUNT(options), .file = &path,
        .notes = "The stems go into X.stems beside the manifest. Only those that have changed are\n"
                 "rendered again, and a bake that fails or is interrupted changes nothing."};
    int exit_status = ATC_EXIT_OK;
    if (!atc_parse_arguments(command, &syntax, arguments, &exit_status)) {
        return exit_status;
    }
    if (json && check) {
        return atc_usage_error(command, "give --json or --check, not both");
    }
    request.codec = codecs[codec];
    request.jobs = (int32_t)jobs;
    atc_cpu cpu = ATC_CPU_BEST;
    const atc_song *song = NULL;
    if (atc_cpu_from_environment(&cpu) != ATC_OK || atc_open_named_song(path, &song) != ATC_OK) {
        return ATC_EXIT_FAILED;
    }
    request.rack = atc_cli_rack_options(NULL, cpu);
    const atc_status status = bake(song, request, json, check);
    atc_song_release(song);
    return status == ATC_OK ? ATC_EXIT_OK : ATC_EXIT_FAILED;
}

const atc_command atc_command_bake = {
    "bake",
    "SONG [-o X.mmusic] [OPTIONS]",
    "Render a song's sections and layers to stems and a manifest.",
    run_bake,
};

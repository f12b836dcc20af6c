#include "cli/song_play.h"

#include "base/host.h"
#include "cli/midi_kind.h"
#include "cli/plugin_catalog.h"
#include "cli/song_kind.h"
#include "cli/text.h"
#include "song/validate.h"

atc_rack_options atc_cli_rack_options(const atc_host *host, atc_cpu cpu) {
    return (atc_rack_options){.host = host, .cpu = cpu, .plugins = atc_cli_plugin_provider()};
}

atc_status atc_tell_if_out_of_memory(atc_status status) {
    if (status == ATC_OUT_OF_MEMORY) {
        atc_cli_error(NULL, "", "out of memory");
    }
    return status;
}

static bool is_adaptive(const atc_piece_request *request, const atc_song *song) {
    return song->adaptive != NULL && !request->timeline;
}

atc_status atc_open_named_song(const char *path, const atc_song **song) {
    *song = NULL;
    if (atc_file_kind_of(path) != &atc_song_kind) {
        return ATC_CLI_FAIL(ATC_INVALID_ARGUMENT, path,
                            atc_is_midi_path(path) ? "`attacca import` it to make one"
                                                   : "give a .msong file",
                            "this is not a song");
    }
    return atc_song_open(path, NULL, song);
}

// The engine itself names what it cannot play. An unknown effect stops only a bake.
static void pass_on_as_warning(void *context, const atc_diagnostic *diagnostic) {
    const atc_host *host = context;
    atc_diagnostic warning = *diagnostic;
    warning.severity = ATC_SEVERITY_WARNING;
    if (host->report != NULL && (diagnostic->severity == ATC_SEVERITY_WARNING ||
                                 strcmp(diagnostic->id, "unknown-effect") == 0)) {
        host->report(host->report_context, &warning);
    }
}

// Says what will not sound as it was written, such as a misspelt setting.
static atc_status warn_of_tracks(const atc_song *song, const atc_host *given) {
    atc_host host;
    ATC_TRY(atc_host_resolve(given, &host));
    atc_host filter = host;
    filter.report = pass_on_as_warning;
    filter.report_context = &host;
    atc_song_validate_tracks(song, &(atc_reporter){.host = &filter, .file = song->path});
    return ATC_OK;
}

static atc_status open_song(const atc_piece_request *request, const atc_song **song) {
    ATC_TRY(atc_song_open(request->path, request->host, song));
    const char *option = request->script != NULL    ? "--script"
                         : request->start != NULL   ? "--start"
                         : request->record != NULL  ? "--record"
                         : request->explain != NULL ? "--explain"
                                                    : NULL;
    if (option != NULL && !is_adaptive(request, *song)) {
        return ATC_CLI_FAIL(ATC_INVALID_ARGUMENT, request->path, "leave it out",
                            "%s is for adaptive play, and the song plays along its timeline",
                            option);
    }
    return warn_of_tracks(*song, request->host);
}

atc_status atc_song_open_offline(const atc_piece_request *request, atc_offline_piece **piece) {
    const atc_song *song = NULL;
    atc_status status = open_song(request, &song);
    if (status == ATC_OK) {
        status = is_adaptive(request, song) ? atc_adaptive_open_offline(request, song, piece)
                                            : atc_timeline_open_offline(request, song, piece);
    }
    atc_song_release(song);
    return status;
}

atc_status atc_song_open_live(const atc_piece_request *request, atc_live_piece **piece) {
    const atc_song *song = NULL;
    atc_status status = open_song(request, &song);
    if (status == ATC_OK) {
        status = is_adaptive(request, song) ? atc_adaptive_open_live(request, song, piece)
                                            : atc_timeline_open_live(request, song, piece);
    }
    atc_song_release(song);
    return status;
}

const atc_song *atc_song_watch_poll(atc_song_watch *watch, const atc_host *host,
                                    atc_engine *engine) {
    const atc_file_stamp stamp = atc_file_stamp_of(watch->path);
    // An editor that saves in place leaves the file empty for a moment.
    if (stamp.size == 0 || atc_same_stamp(stamp, watch->stamp)) {
        return NULL;
    }
    watch->stamp = stamp;
    const atc_song *song = NULL;
    if (atc_song_open(watch->path, host, &song) == ATC_OK &&
        (warn_of_tracks(song, host) != ATC_OK || atc_engine_set_song(engine, song) != ATC_OK)) {
        atc_song_release(song);
        return NULL;
    }
    return song;
}

#include "cli/song_play.h"

#include "cli/plugin_catalog.h"
#include "cli/text.h"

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
    return ATC_OK;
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
        atc_engine_set_song(engine, song) != ATC_OK) {
        atc_song_release(song);
        return NULL;
    }
    return song;
}

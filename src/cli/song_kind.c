#include "cli/song_kind.h"

#include "song/validate.h"

static atc_status check_song(const atc_piece_request *request, const atc_check_options *options,
                             atc_findings *findings) {
    const atc_song *song = NULL;
    atc_status status = atc_song_open(request->path, request->host, &song);
    if (status != ATC_OK) {
        return status != ATC_OUT_OF_MEMORY && findings->errors > 0 ? findings->status : status;
    }
    status = atc_song_check(song, options, findings);
    atc_song_release(song);
    return status;
}

static atc_status refuse_to_play(const atc_piece_request *request) {
    return ATC_CLI_FAIL(ATC_UNSUPPORTED, request->path, "export it to MIDI, and play that",
                        "a song cannot be played directly");
}

static atc_status open_offline(const atc_piece_request *request, atc_offline_piece **piece) {
    *piece = NULL;
    return refuse_to_play(request);
}

static atc_status open_live(const atc_piece_request *request, atc_live_piece **piece) {
    *piece = NULL;
    return refuse_to_play(request);
}

const atc_file_kind atc_song_kind = {
    .suffixes = (const char *const[]){".msong", ".mfsong", NULL},
    .describe = atc_song_describe,
    .open_offline = open_offline,
    .open_live = open_live,
    .check = check_song,
};

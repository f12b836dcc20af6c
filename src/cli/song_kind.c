#include "cli/song_kind.h"

#include "cli/song_play.h"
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

const atc_file_kind atc_song_kind = {
    .suffixes = (const char *const[]){".msong", ".mfsong", NULL},
    .describe = atc_song_describe,
    .open_offline = atc_song_open_offline,
    .open_live = atc_song_open_live,
    .check = check_song,
};

#include "cli/kind.h"

#include "attacca/midi.h"
#include "cli/midi_kind.h"
#include "cli/music_kind.h"
#include "cli/project_kind.h"
#include "cli/song_kind.h"
#include "formats/words.h"

#include <strings.h>

static atc_status check_music(const atc_piece_request *request, const atc_check_options *options,
                              atc_findings *findings) {
    return atc_check_file(request->path, request->cpu, options, findings);
}

static const atc_file_kind music_kind = {
    .suffixes = (const char *const[]){".mmusic", ".mfmusic", ".mpack", NULL},
    .describe = atc_music_describe,
    .open_offline = atc_music_open_offline,
    .open_live = atc_music_open_live,
    .check = check_music,
};

// Its problems are what the reader reports.
static atc_status check_midi(const atc_piece_request *request, const atc_check_options *options,
                             atc_findings *findings) {
    (void)options;
    atc_midi_file *file = NULL;
    const atc_status status = atc_midi_file_open(request->path, request->host, &file);
    atc_midi_file_close(file);
    return status == ATC_OK || (status != ATC_OUT_OF_MEMORY && findings->errors > 0)
               ? findings->status
               : status;
}

static const atc_file_kind midi_kind = {
    .suffixes = (const char *const[]){".mid", ".midi", ".smf", ".rmi", ".kar", NULL},
    .describe = atc_midi_describe,
    .open_offline = atc_midi_open_offline,
    .open_live = atc_midi_open_live,
    .check = check_midi,
};

static const atc_file_kind *const kinds[] = {
    &music_kind,
    &midi_kind,
    &atc_song_kind,
    &atc_project_kind,
};

bool atc_has_suffix(const char *path, const char *suffix) {
    const size_t length = strlen(path);
    return length >= strlen(suffix) && strcasecmp(path + length - strlen(suffix), suffix) == 0;
}

const atc_file_kind *atc_file_kind_of(const char *path) {
    if (atc_has_suffix(path, ".mpack") && atc_is_project_pack(path)) {
        return &atc_project_kind;
    }
    for (size_t i = 0; i < ATC_COUNT(kinds); i++) {
        for (const char *const *suffix = kinds[i]->suffixes; *suffix != NULL; suffix++) {
            if (atc_has_suffix(path, *suffix)) {
                return kinds[i];
            }
        }
    }
    return &music_kind;
}

int64_t atc_requested_length(const atc_piece_request *request, int32_t sample_rate) {
    if (request->seconds >= 0) {
        return atc_nearest_frame(request->seconds, sample_rate);
    }
    return request->frames >= 0 ? request->frames : ATC_OWN_LENGTH;
}

bool atc_is_midi_path(const char *path) {
    return atc_file_kind_of(path) == &midi_kind;
}

#include "cli/song_kind.h"

#include "cli/plugin_catalog.h"
#include "cli/song_play.h"
#include "song/validate.h"

#include <stdio.h>

// Only a warning, since stems that are reused need no plugin.
static void check_plugin(const atc_song_plugin *plugin, atc_reporter *reporter) {
    if (atc_plugins_find(atc_cli_plugins(), plugin->format, plugin->class_id) == NULL) {
        atc_report_warning(reporter, "plugin-missing", "install it to play or bake what uses it",
                           "the plugin \"%s\" %s", plugin->name,
                           atc_plugins_absence(atc_cli_plugins()));
    }
}

static void check_inserts(const atc_song_insert *inserts, int32_t count, const char *owner,
                          atc_reporter *reporter) {
    for (int32_t i = 0; i < count; i++) {
        if (inserts[i].builtin == NULL && !inserts[i].bypass) {
            atc_report_at(reporter, "%s.inserts[%d]", owner, (int)i);
            check_plugin(&inserts[i].plugin, reporter);
        }
    }
}

static void check_plugins(const atc_song *song, const atc_host *host) {
    atc_reporter reporter = {.host = host, .file = song->path};
    for (int32_t i = 0; i < song->track_count; i++) {
        const atc_song_track *track = &song->tracks[i];
        char owner[32];
        (void)snprintf(owner, sizeof owner, "tracks[%d]", (int)track->index);
        if (!track->mute && track->instrument.kind == ATC_SONG_PLUGIN) {
            atc_report_at(&reporter, "%s.instrument", owner);
            check_plugin(&track->instrument.plugin, &reporter);
        }
        check_inserts(track->inserts, track->mute ? 0 : track->insert_count, owner, &reporter);
    }
    check_inserts(song->master.inserts, song->master.insert_count, "master", &reporter);
}

static atc_status check_song(const atc_piece_request *request, const atc_check_options *options,
                             atc_findings *findings) {
    const atc_song *song = NULL;
    atc_status status = atc_song_open(request->path, request->host, &song);
    if (status != ATC_OK) {
        return status != ATC_OUT_OF_MEMORY && findings->errors > 0 ? findings->status : status;
    }
    check_plugins(song, &findings->host);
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

// What keeps a track from sounding as it was written.
#include "song/validate.h"

#include "base/file.h"
#include "effects/catalog.h"
#include "plan/place.h"
#include "synth/fm_presets.h"
#include "synth/zzfx.h"

static void check_file(const char *path, const atc_place *owner, atc_reporter *reporter) {
    atc_file file = {0};
    if (atc_file_open(reporter->host, path, &file) == ATC_OK) {
        atc_file_close(&file);
        return;
    }
    const char *slash = strrchr(path, '/');
    const char *name = slash == NULL ? path : slash + 1;
    atc_at(reporter, ATC_FIELD(owner, "file"));
    if (strncmp(name, "aud_", 4) == 0 && strchr(name, '.') == NULL) {
        atc_report_error(reporter, "asset-uid", "write the audio file's path instead",
                         "\"%s\" is an id in another editor's asset database, not a file", name);
    } else {
        atc_report_error(reporter, "missing-file",
                         "check the path, which starts at the song's folder",
                         "\"%s\" cannot be opened", path);
    }
}

static void check_instrument(const atc_song_track *track, const atc_place *parent,
                             atc_reporter *reporter) {
    const atc_song_instrument *instrument = &track->instrument;
    const atc_place *place = ATC_FIELD(parent, "instrument");
    atc_at(reporter, place);
    if (instrument->kind == ATC_SONG_SILENT && track->note_count > 0) {
        atc_report_warning(reporter, "no-instrument", "give it one, such as {\"builtin\": \"fm\"}",
                           "track \"%s\" has notes but no instrument, so it is silent",
                           track->name);
    } else if (instrument->kind == ATC_SONG_UNSUPPORTED) {
        atc_report_error(reporter, "unsupported-instrument",
                         "use \"fm\", \"zzfx\", \"sampler\" or a plugin, or mute the track",
                         "track \"%s\" has the instrument \"%s\", which is unsupported",
                         track->name, instrument->name);
    } else if (instrument->kind == ATC_SONG_SAMPLER) {
        check_file(instrument->file, place, reporter);
    } else if (instrument->preset != NULL && atc_fm_preset_find(instrument->preset) < 0) {
        atc_report_error(reporter, "unknown-preset", "the manual's page on instruments lists them",
                         "track \"%s\" has the FM preset \"%s\", which does not exist", track->name,
                         instrument->preset);
    } else if (instrument->kind == ATC_SONG_ZZFX) {
        atc_zzfx_params params;
        (void)atc_zzfx_parse(instrument->zzfx, atc_at(reporter, ATC_FIELD(place, "params")),
                             &params);
    }
}

static void check_setting(const atc_effect_type *type, const atc_song_setting *setting,
                          atc_reporter *reporter) {
    const int32_t index = atc_effect_parameter_find(type, setting->id);
    if (index < 0) {
        atc_report_warning(reporter, "unknown-setting", "the manual's page on effects lists them",
                           "the effect \"%s\" has no parameter \"%s\", so it is ignored", type->id,
                           setting->id);
        return;
    }
    const double used = atc_effect_parameter_clamp(&type->parameters[index], setting->value);
    if (used != setting->value) {
        atc_report_warning(reporter, "clamped-setting", "write a value that it takes",
                           "%s of \"%s\" is %.15g, so %.15g is used", setting->id, type->id,
                           setting->value, used);
    }
}

// It passes the sound through, which must not find its way into a stem.
static void report_unknown_effect(const atc_song_insert *insert, bool baked,
                                  atc_reporter *reporter) {
    static const char remedy[] = "the manual's page on effects lists them";
    if (baked && !insert->bypass) {
        atc_report_error(
            reporter, "unknown-effect", remedy,
            "there is no effect \"%s\", so the sound passes through and cannot be baked",
            insert->builtin);
    } else {
        atc_report_warning(reporter, "unknown-effect", remedy,
                           "there is no effect \"%s\", so the sound passes through",
                           insert->builtin);
    }
}

static void check_inserts(const atc_song_insert *inserts, int32_t count, bool baked,
                          const atc_place *owner, atc_reporter *reporter) {
    for (int32_t i = 0; i < count; i++) {
        const atc_song_insert *insert = &inserts[i];
        const atc_place *place = ATC_ITEM(owner, "inserts", i);
        const atc_effect_type *type =
            insert->builtin == NULL ? NULL : atc_effect_type_find(insert->builtin);
        if (insert->builtin != NULL && type == NULL) {
            report_unknown_effect(insert, baked, atc_at(reporter, ATC_FIELD(place, "builtin")));
        }
        for (int32_t j = 0; type != NULL && j < insert->setting_count; j++) {
            const atc_song_setting *setting = &insert->settings[j];
            check_setting(type, setting,
                          atc_at(reporter, ATC_FIELD(ATC_FIELD(place, "params"), setting->id)));
        }
    }
}

static void check_side_chains(const atc_song *song, const atc_song_track *track,
                              const atc_place *owner, atc_reporter *reporter) {
    for (int32_t i = 0; i < track->insert_count; i++) {
        const char *id = track->inserts[i].side_chain;
        if (id != NULL && atc_song_find_track(song, id) < 0) {
            atc_report_warning(
                atc_at(reporter, ATC_FIELD(ATC_ITEM(owner, "inserts", i), "sideChain")),
                "unknown-track", "give the id of a track",
                "there is no track \"%s\", so the insert has no side chain", id);
        }
    }
}

void atc_song_validate_tracks(const atc_song *song, atc_reporter *reporter) {
    for (int32_t i = 0; i < song->track_count; i++) {
        const atc_song_track *track = &song->tracks[i];
        const atc_place *place = ATC_ITEM(NULL, "tracks", track->index);
        // Muting is how a track that cannot play here is kept without stopping a bake.
        if (track->mute) {
            continue;
        }
        check_instrument(track, place, reporter);
        check_inserts(track->inserts, track->insert_count, song->adaptive != NULL, place, reporter);
        check_side_chains(song, track, place, reporter);
        for (int32_t j = 0; j < track->clip_count; j++) {
            const atc_song_clip *clip = &track->clips[j];
            if (clip->file != NULL) {
                check_file(clip->file, ATC_ITEM(place, "clips", clip->index), reporter);
            }
        }
    }
    check_inserts(song->master.inserts, song->master.insert_count, false, ATC_FIELD(NULL, "master"),
                  reporter);
}

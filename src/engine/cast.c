#include "engine/cast.h"

#include "base/util.h"

bool atc_track_is_audible(const atc_song *song, const atc_song_track *track) {
    return !track->mute && (track->solo || !song->any_solo);
}

static void add_keys(const atc_song *song, uint8_t *roles) {
    for (int32_t i = 0; i < song->track_count; i++) {
        for (int32_t j = 0; roles[i] == ATC_CAST_HEARD && j < song->tracks[i].insert_count; j++) {
            const atc_song_insert *insert = &song->tracks[i].inserts[j];
            const int32_t key = insert->bypass ? -1 : atc_song_find_track(song, insert->side_chain);
            if (key >= 0 && roles[key] == ATC_CAST_ABSENT) {
                roles[key] = ATC_CAST_KEY;
            }
        }
    }
}

int64_t atc_cast_stem(const atc_passage *passage, int32_t layer, atc_cast *cast) {
    const atc_song *song = passage->song;
    *cast = (atc_cast){0};
    for (int32_t i = 0; i < song->track_count; i++) {
        const atc_song_track *track = &song->tracks[i];
        if (!track->mute && (layer == ATC_EVERY_LAYER || track->layer == layer) &&
            atc_passage_first_sound(passage, track) != ATC_NEVER) {
            cast->roles[i] = ATC_CAST_HEARD;
        }
    }
    add_keys(song, cast->roles);
    int64_t first = ATC_NEVER;
    for (int32_t i = 0; i < song->track_count; i++) {
        if (cast->roles[i] != ATC_CAST_ABSENT) {
            first = atc_min64(first, atc_passage_first_sound(passage, &song->tracks[i]));
        }
    }
    return first;
}

static void cast_stingers(const atc_song *song, atc_cast *cast) {
    for (int32_t section = 0; section < song->adaptive->section_count; section++) {
        if (song->adaptive->sections[section].def.kind != ATC_KIND_STINGER) {
            continue;
        }
        const atc_passage passage = atc_section_passage(song, section, ATC_MAX_SAMPLE_RATE);
        for (int32_t i = 0; i < song->track_count; i++) {
            if (cast->roles[i] == ATC_CAST_HEARD &&
                atc_passage_first_sound(&passage, &song->tracks[i]) != ATC_NEVER) {
                cast->stinger_roles[i] = ATC_CAST_HEARD;
            }
        }
    }
    add_keys(song, cast->stinger_roles);
}

atc_cast atc_cast_song(const atc_song *song, bool adaptive, bool editable) {
    atc_cast cast = {.master = editable || !adaptive, .editable = editable};
    for (int32_t i = 0; i < song->track_count; i++) {
        if (editable || atc_track_is_audible(song, &song->tracks[i])) {
            cast.roles[i] = ATC_CAST_HEARD;
        }
    }
    add_keys(song, cast.roles);
    if (adaptive && song->adaptive != NULL) {
        cast_stingers(song, &cast);
    }
    return cast;
}

#include "song/reader.h"

#include "base/maths.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static int32_t find_layer(const atc_song_adaptive *adaptive, const char *name) {
    int32_t by_name = -1;
    for (int32_t i = 0; i < adaptive->layer_count; i++) {
        const atc_layer_def *layer = &adaptive->layers[i];
        if (strcmp(layer->id, name) == 0) {
            return i;
        }
        by_name =
            by_name < 0 && layer->name != NULL && strcmp(layer->name, name) == 0 ? i : by_name;
    }
    return by_name;
}

// Gives -1 for the implicit main layer.
static int32_t read_layer(const atc_song_adaptive *adaptive, const atc_json *track) {
    const char *name = atc_song_text(track, "layer", ATC_SONG_MAIN_LAYER);
    if (adaptive == NULL) {
        return 0;
    }
    const int32_t layer = find_layer(adaptive, name);
    if (layer >= 0 || strcmp(name, ATC_SONG_MAIN_LAYER) == 0) {
        return layer;
    }
    atc_report_warning(atc_at(track->document->reporter, ATC_FIELD(&track->place, "layer")),
                       "unknown-layer", "add it to the adaptive block's \"layers\"",
                       "there is no layer \"%s\", so the track is in the main layer", name);
    return find_layer(adaptive, ATC_SONG_MAIN_LAYER);
}

static void add_main_layer(atc_song_reader *reader, atc_json_document *document,
                           atc_song_track *tracks) {
    atc_song_adaptive *adaptive = reader->adaptive;
    bool needed = false;
    for (int32_t i = 0; i < reader->song->track_count; i++) {
        needed = needed || tracks[i].layer < 0;
    }
    atc_layer_def *layers =
        needed ? atc_json_allocate(document, adaptive->layer_count + 1, sizeof *layers) : NULL;
    if (layers == NULL) {
        return;
    }
    layers[0] = atc_layer_def_defaults();
    layers[0].id = ATC_SONG_MAIN_LAYER;
    layers[0].name = "Main";
    for (int32_t i = 0; i < adaptive->layer_count; i++) {
        layers[i + 1] = adaptive->layers[i];
    }
    adaptive->layers = layers;
    adaptive->layer_count++;
    adaptive->implicit_main = true;
    for (int32_t i = 0; i < reader->song->track_count; i++) {
        tracks[i].layer++;
    }
}

static void read_mix(const atc_json *json, atc_song_track *track) {
    track->mute = atc_json_flag(json, "mute", false);
    track->solo = atc_json_flag(json, "solo", false);
    track->volume_db = atc_song_clamped(json, "volumeDb", ATC_SILENCE_DB, 24, 0);
    track->pan = atc_song_clamped(json, "pan", -1, 1, 0);
    // The nearer side stays at unity, and the farther falls along a quarter sine.
    const double farther = sqrt(2) * atc_sinpi((1 - fabs(track->pan)) / 4);
    const float gain = (float)atc_gain_from_db(track->volume_db);
    track->left_gain = track->pan > 0 ? gain * (float)farther : gain;
    track->right_gain = track->pan < 0 ? gain * (float)farther : gain;
}

static int by_start(const void *left, const void *right) {
    const atc_song_clip *a = ((const atc_song_audio_clip *)left)->clip;
    const atc_song_clip *b = ((const atc_song_audio_clip *)right)->clip;
    return a->start != b->start ? (a->start > b->start) * 2 - 1 : a->index - b->index;
}

static void list_audio_clips(atc_json_document *document, atc_song_track *track) {
    atc_song_audio_clip *audio = atc_json_allocate(document, track->clip_count, sizeof *audio);
    if (audio == NULL || track->clips == NULL) {
        return;
    }
    int32_t count = 0;
    for (int32_t i = 0; i < track->clip_count; i++) {
        if (track->clips[i].file != NULL) {
            audio[count++].clip = &track->clips[i];
        }
    }
    qsort(audio, (size_t)count, sizeof *audio, by_start);
    for (int32_t i = count - 1; i >= 0; i--) {
        audio[i].reach = audio[i].clip->start + audio[i].clip->length;
        for (int32_t step = 1; step < atc_song_clip_run(i) && i + step < count; step *= 2) {
            audio[i].reach = atc_max64(audio[i].reach, audio[i + step].reach);
        }
    }
    track->audio_clips = audio;
    track->audio_clip_count = count;
}

// Paths and seconds depend on more than the part does, so each snapshot works them out.
static void adopt_clips(atc_song_reader *reader, const atc_json *json, const atc_song_part *part,
                        atc_song_track *track) {
    atc_song *song = reader->song;
    const atc_json list = atc_json_get(json, "clips");
    atc_song_clip *clips = atc_json_allocate(json->document, part->clip_count, sizeof *clips);
    for (int32_t i = 0; clips != NULL && i < part->clip_count; i++) {
        atc_song_clip *clip = &clips[i];
        *clip = part->clips[i];
        song->length = fmax(song->length, (double)(clip->start + clip->length));
        const atc_json item = atc_json_item(&list, clip->index);
        if (atc_json_has(&item, "file")) {
            const double bpm =
                atc_tempo_map_bpm_at(song->maps.tempo, (double)clip->start / song->ppq);
            clip->file = atc_song_file(reader, &item);
            clip->offset_seconds = (double)clip->offset / song->ppq * 60 / bpm;
        }
    }
    track->clips = clips;
    track->clip_count = part->clip_count;
    list_audio_clips(json->document, track);
    track->events = part->events;
    track->event_count = part->event_count;
    track->note_count = part->note_count;
    track->digest = &part->digest;
}

static bool is_repeated(const atc_song *song, const atc_json *json, const char *id) {
    for (int32_t i = 0; id[0] != '\0' && i < song->track_count; i++) {
        if (strcmp(song->tracks[i].id, id) == 0) {
            atc_report_warning(atc_at(json->document->reporter, ATC_FIELD(&json->place, "id")),
                               "duplicate-track", "give it an id of its own",
                               "an earlier track has the id \"%s\", so this one is skipped", id);
            return true;
        }
    }
    return false;
}

static bool read_track(atc_song_reader *reader, const atc_json *json, atc_song_track *track) {
    static const char *const fields[] = {"id",    "name",  "kind",    "color",      "volumeDb",
                                         "pan",   "mute",  "solo",    "instrument", "inserts",
                                         "clips", "layer", "channel", "swing",      NULL};
    static const char *const kinds[] = {"instrument", "audio"};
    static const atc_range channels = {1, ATC_MIDI_CHANNELS, true, "use a channel from 1 to 16"};
    atc_song *song = reader->song;
    if (!atc_json_object(json, fields)) {
        ATC_JSON_REFUSE(json, "wrong-type", "remove it from the list", "an item of tracks is null");
        return false;
    }
    track->index = json->place.index;
    track->id = atc_song_text(json, "id", "");
    if (is_repeated(song, json, track->id)) {
        return false;
    }
    char fallback[32];
    (void)snprintf(fallback, sizeof fallback, "Track %d", (int)track->index + 1);
    track->name = atc_song_text(json, "name", track->id);
    track->name = track->name[0] == '\0' ? atc_json_copy(json->document, fallback) : track->name;
    track->audio = atc_json_word(json, "kind", ATC_JSON_WORDS(kinds), 0) == 1;
    track->channel = atc_json_integer(json, "channel", &channels, 0) - 1;
    track->layer = read_layer(reader->adaptive, json);
    read_mix(json, track);
    song->any_solo = song->any_solo || track->solo;
    atc_song_read_instrument(reader, json, &track->instrument);
    track->inserts = atc_song_read_inserts(reader, json, &track->insert_count);
    atc_song_part *part =
        atc_song_read_part(reader, json, atc_song_read_swing(json, reader->swing));
    reader->parts[song->track_count] = part;
    static const atc_song_digest no_events;
    track->digest = &no_events;
    if (part != NULL) {
        adopt_clips(reader, json, part, track);
    }
    return true;
}

void atc_song_read_tracks(atc_song_reader *reader, const atc_json *root) {
    atc_song *song = reader->song;
    const atc_json list = atc_json_get(root, "tracks");
    const int32_t count = atc_json_count(&list, ATC_SONG_MAX_TRACKS, "tracks");
    atc_song_track *tracks = atc_json_allocate(root->document, count, sizeof *tracks);
    reader->parts = atc_json_allocate(root->document, count, sizeof(atc_song_part *));
    song->tracks = tracks;
    for (int32_t i = 0; i < count && root->document->status == ATC_OK; i++) {
        const atc_json item = atc_json_item(&list, i);
        const bool kept = read_track(reader, &item, &tracks[song->track_count]);
        song->track_count += kept;
    }
    if (root->document->status == ATC_OK && reader->adaptive != NULL) {
        add_main_layer(reader, root->document, tracks);
    }
}

int32_t atc_song_find_track(const atc_song *song, const char *id) {
    for (int32_t i = 0; id != NULL && i < song->track_count; i++) {
        if (strcmp(song->tracks[i].id, id) == 0) {
            return i;
        }
    }
    return -1;
}

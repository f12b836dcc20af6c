// A stem's hash is of what its instruments are sent, not of how the song says it. So moving a
// section, renaming a track or splitting a clip renders nothing.
#include "bake/file_hashes.h"
#include "bake/job.h"
#include "effects/catalog.h"
#include "song/tree.h"

#include <nettle/base16.h>
#include <stdio.h>

// Raised whenever the same inputs come to sound different.
enum {
    BAKE_VERSION = 2
};

typedef struct hasher {
    atc_bake_job *job;
    atc_bake_stem *stem;
    atc_slice slice;
    struct sha256_ctx hash;
} hasher;

static void add_bits(hasher *self, uint64_t bits) {
    uint8_t bytes[sizeof bits];
    for (size_t i = 0; i < sizeof bits; i++) {
        bytes[i] = (uint8_t)(bits >> (8 * i));
    }
    sha256_update(&self->hash, sizeof bytes, bytes);
}

static void add(hasher *self, double number) {
    uint64_t bits = 0;
    memcpy(&bits, &number, sizeof bits);
    add_bits(self, bits);
}

static void add_text(hasher *self, const char *text) {
    sha256_update(&self->hash, strlen(text) + 1, (const uint8_t *)text);
}

static void add_message(hasher *self, int64_t frame, int32_t type, int32_t number, float value) {
    add(self, (double)frame);
    add(self, type * ATC_MIDI_NUMBERS + number);
    add(self, value);
}

// A plugin that is not installed is taken to be the one that the last bake had, so that stems which
// are reused need no plugin.
static atc_status add_plugin(hasher *self, const atc_song_plugin *plugin) {
    atc_bake_job *job = self->job;
    char name[512];
    (void)snprintf(name, sizeof name, "%s:%s", plugin->format, plugin->class_id);
    atc_plugin_version **link = &job->plugins;
    while (*link != NULL && strcmp((*link)->plugin, name) != 0) {
        link = &(*link)->next;
    }
    if (*link == NULL) {
        atc_plugin_version *found = atc_arena_allocate(&job->arena, 1, sizeof *found);
        const char *kept = atc_arena_copy_text(&job->arena, name);
        if (found == NULL || kept == NULL) {
            return ATC_OUT_OF_MEMORY;
        }
        found->plugin = kept;
        const atc_plugin_provider *provider = job->request->rack.plugins;
        if (provider == NULL || !provider->version(provider->context, plugin, found->version)) {
            const char *last = atc_tree_as_text(atc_bake_recorded(job, "plugins", name));
            (void)snprintf(found->version, sizeof found->version, "%s", last == NULL ? "" : last);
        }
        *link = found;
    }
    add_text(self, name);
    add_text(self, (*link)->version);
    add_text(self, plugin->state);
    return ATC_OK;
}

static atc_status add_instrument(hasher *self, const atc_song_instrument *instrument) {
    add(self, instrument->kind);
    if (instrument->kind == ATC_SONG_PLUGIN) {
        return add_plugin(self, &instrument->plugin);
    }
    if (instrument->kind != ATC_SONG_SAMPLER) {
        add_text(self, instrument->json);
        return ATC_OK;
    }
    add(self, instrument->bank);
    add(self, instrument->program);
    return atc_hash_bank(self->job->hashes, instrument->file, &self->job->reporter, &self->hash);
}

static void add_events(hasher *self, const atc_song_track *track) {
    if (track->event_count > track->note_count) {
        atc_chase fresh;
        atc_chase chased;
        atc_message messages[ATC_CHASE_MOST_MESSAGES / ATC_MIDI_CHANNELS];
        atc_outbox outbox = {.messages = messages, .capacity = ATC_COUNT(messages)};
        atc_chase_clear(&fresh);
        atc_chase_clear(&chased);
        atc_slice_chase(&self->slice, track, 0, &chased);
        atc_chase_move(&fresh, &chased, &outbox);
        atc_chase_pedals(&chased, true, &outbox);
        for (const atc_message *sent = messages; sent < messages + outbox.count; sent++) {
            add_message(self, self->slice.from - 1, sent->type, sent->number, sent->value);
        }
    }
    for (atc_placed_event placed = {0}; atc_slice_next_event(&self->slice, track, &placed);) {
        const atc_song_event *event = placed.event;
        add_message(self, placed.frame, event->type, event->number, event->value);
        add(self, (double)atc_min64(placed.end, self->slice.to));
    }
}

static atc_status keep_trail(const hasher *self, atc_clip_trail trail) {
    atc_stem_trail *kept = atc_arena_allocate(&self->job->arena, 1, sizeof *kept);
    if (kept == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    *kept = (atc_stem_trail){self->stem->trails, trail};
    self->stem->trails = kept;
    return ATC_OK;
}

static atc_status add_clips(hasher *self, const atc_song_track *track) {
    atc_clip_trail **trails = &self->job->trails[track - self->job->song->tracks];
    if (*trails == NULL) {
        *trails =
            atc_arena_allocate(&self->job->arena, (size_t)track->audio_clip_count, sizeof **trails);
    }
    if (*trails == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    for (int32_t i = -1; (i = atc_slice_next_clip(&self->slice, track, i)) >= 0;) {
        const atc_song_clip *clip = track->audio_clips[i].clip;
        atc_placed_clip placed;
        if (atc_slice_clip(&self->slice, clip, &placed)) {
            add_text(self, "clip");
            add(self, (double)placed.from);
            add(self, (double)placed.to);
            add(self, (double)atc_clip_offset(self->slice.passage, clip, &(*trails)[i]));
            ATC_TRY((*trails)[i].frames > 0 ? keep_trail(self, (*trails)[i]) : ATC_OK);
            add(self, clip->gain_db);
            ATC_TRY(
                atc_hash_file(self->job->hashes, clip->file, &self->job->reporter, &self->hash));
        }
    }
    return ATC_OK;
}

// A side chain goes by its place among the stem's tracks.
static int32_t place_of_key(const hasher *self, const char *id) {
    const int32_t key = atc_song_find_track(self->job->song, id);
    int32_t place = -1;
    for (int32_t i = 0; i <= key; i++) {
        place += self->stem->cast.roles[i] != ATC_CAST_ABSENT;
    }
    return place;
}

static atc_status add_insert(hasher *self, const atc_song_insert *insert) {
    add_text(self, "insert");
    add(self, place_of_key(self, insert->side_chain));
    if (insert->builtin == NULL) {
        return add_plugin(self, &insert->plugin);
    }
    add_text(self, insert->builtin);
    const atc_effect_type *type = atc_effect_type_find(insert->builtin);
    for (int32_t i = 0; type != NULL && i < type->parameter_count; i++) {
        add(self, atc_insert_setting(insert, &type->parameters[i]));
    }
    return ATC_OK;
}

static atc_status add_track(hasher *self, const atc_song_track *track, atc_cast_role role) {
    add_text(self, "track");
    add(self, role);
    atc_report_at(&self->job->reporter, "tracks[%d]", (int)track->index);
    ATC_TRY(add_instrument(self, &track->instrument));
    add_events(self, track);
    ATC_TRY(add_clips(self, track));
    if (role == ATC_CAST_KEY) {
        return ATC_OK;
    }
    for (int32_t i = 0; i < track->insert_count; i++) {
        ATC_TRY(track->inserts[i].bypass ? ATC_OK : add_insert(self, &track->inserts[i]));
    }
    add_text(self, "fader");
    add(self, track->left_gain);
    add(self, track->right_gain);
    return ATC_OK;
}

static void add_maps(hasher *self, const atc_song_maps *maps) {
    add(self, maps->tempo_count);
    for (int32_t i = 0; i < maps->tempo_count; i++) {
        add(self, maps->tempos[i].quarter);
        add(self, maps->tempos[i].bpm);
        add(self, maps->tempos[i].curve);
        add(self, maps->tempos[i].end_bpm);
    }
    add(self, maps->meter_count);
    for (int32_t i = 0; i < maps->meter_count; i++) {
        add(self, maps->meters[i].bar);
        add(self, maps->meters[i].numerator);
        add(self, maps->meters[i].denominator);
    }
}

atc_status atc_bake_hash_inputs(atc_bake_job *job, atc_bake_stem *stem) {
    const atc_passage *passage = &stem->passage;
    hasher self = {
        .job = job, .stem = stem, .slice = atc_slice_of(passage, passage->from, passage->to)};
    sha256_init(&self.hash);
    add(&self, BAKE_VERSION);
    add(&self, job->format.codec);
    add(&self, job->format.sample_rate);
    add(&self, job->format.codec == ATC_CODEC_VORBIS ? job->format.quality : 0);
    add_text(&self, stem->key);
    add(&self, stem->kind);
    add(&self, (double)passage->from);
    add(&self, (double)passage->to);
    add(&self, (double)job->tail_frames);
    add(&self, job->song->master.gain);
    add_maps(&self, atc_passage_maps(passage));
    for (int32_t i = 0; i < job->song->track_count; i++) {
        if (stem->cast.roles[i] != ATC_CAST_ABSENT) {
            ATC_TRY(add_track(&self, &job->song->tracks[i], stem->cast.roles[i]));
        }
    }
    uint8_t digest[SHA256_DIGEST_SIZE];
    sha256_digest(&self.hash, sizeof digest, digest);
    base16_encode_update(stem->hash, sizeof digest, digest);
    return ATC_OK;
}

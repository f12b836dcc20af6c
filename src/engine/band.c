// Setting a band up, and taking it down.
#include "engine/band.h"

#include "base/maths.h"

#include <stdio.h>

typedef struct builder {
    atc_band *band;
    const atc_cast *cast;
    const atc_slice *only; // or null
    atc_reporter *reporter;
    atc_reporter quiet;
} builder;

static const atc_host *host_of(const atc_band *band) {
    return atc_rack_setup(band->rack)->host;
}

// What could not play before an edit has been reported.
static atc_reporter *reporter_for(builder *self, const atc_strip *strip) {
    return strip->before != NULL && strip->before->incomplete ? &self->quiet : self->reporter;
}

static atc_status tolerate(const builder *self, atc_strip *strip, atc_status status) {
    strip->incomplete |= status != ATC_OK;
    return self->cast->editable && status != ATC_OUT_OF_MEMORY ? ATC_OK : status;
}

static bool same_plugin(const atc_song_plugin *a, const atc_song_plugin *b) {
    return strcmp(a->format, b->format) == 0 && strcmp(a->class_id, b->class_id) == 0;
}

static bool can_keep_instrument(const atc_band *band, const atc_strip *strip) {
    if (strip->before->notes == NULL) {
        return false;
    }
    const atc_note_player *notes = strip->before->notes;
    const atc_song_instrument *old = &strip->before->track->instrument;
    const atc_song_instrument *wanted = &strip->track->instrument;
    const bool works = notes->made.instrument != NULL;
    // A plugin that did not start may have taken long over it, so it is not tried at every edit.
    if (strcmp(old->json, wanted->json) == 0) {
        return notes->is_plugin || (works && !atc_rack_is_stale(notes->material));
    }
    const atc_plugin_provider *plugins = atc_rack_plugins(band->rack);
    return works && notes->is_plugin && wanted->kind == ATC_SONG_PLUGIN &&
           same_plugin(&old->plugin, &wanted->plugin) && plugins->restate_instrument != NULL &&
           plugins->restate_instrument(plugins->context, &notes->made, &wanted->plugin);
}

static atc_status add_instrument(builder *self, atc_strip *strip) {
    atc_band *band = self->band;
    const atc_song_track *track = strip->track;
    atc_reporter *reporter = reporter_for(self, strip);
    if (track->instrument.kind == ATC_SONG_SILENT) {
        return ATC_OK;
    }
    const bool kept = strip->before != NULL && can_keep_instrument(band, strip);
    atc_note_player *notes =
        kept ? strip->before->notes : atc_allocate(host_of(band), 1, sizeof *notes);
    if (notes == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    strip->notes = notes;
    notes->holders++;
    if (!kept) {
        notes->is_plugin = track->instrument.kind == ATC_SONG_PLUGIN;
        atc_chase_clear(&notes->chase);
        ATC_TRY(
            atc_rack_make_instrument(band->rack, track, reporter, &notes->made, &notes->material));
    }
    strip->incomplete |= notes->made.instrument == NULL;
    strip->latency = notes->made.latency;
    if (kept && strip->before->track->events == track->events) {
        return ATC_OK;
    }
    return atc_rack_prepare(band->rack, notes->material, track, self->cast->editable, reporter);
}

// The next of the track's audio clips that the band needs, or -1.
static int32_t next_clip(const builder *self, const atc_song_track *track, int32_t index) {
    if (self->only == NULL) {
        return index + 1 < track->audio_clip_count ? index + 1 : -1;
    }
    do {
        index = atc_slice_next_clip(self->only, track, index);
    } while (index >= 0 &&
             !atc_slice_clip(self->only, track->audio_clips[index].clip, &(atc_placed_clip){0}));
    return index;
}

static atc_status add_clips(builder *self, atc_strip *strip) {
    const atc_song_track *track = strip->track;
    atc_reporter *reporter = reporter_for(self, strip);
    atc_arena *arena = &self->band->arena;
    size_t count = 0;
    for (int32_t i = -1; (i = next_clip(self, track, i)) >= 0;) {
        count++;
    }
    strip->clips = atc_arena_allocate(arena, count, sizeof *strip->clips);
    if (strip->clips == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    for (int32_t i = -1; (i = next_clip(self, track, i)) >= 0;) {
        const atc_song_clip *clip = track->audio_clips[i].clip;
        atc_strip_clip *added = &strip->clips[strip->clip_count++];
        *added = (atc_strip_clip){
            .index = i, .clip = clip, .gain = (float)atc_gain_from_db(clip->gain_db)};
        atc_report_at(reporter, "tracks[%d].clips[%d]", (int)track->index, (int)clip->index);
        ATC_TRY(
            tolerate(self, strip,
                     atc_rack_load_audio(self->band->rack, clip->file, reporter, &added->audio)));
    }
    return atc_delay_init(&strip->clip_delay, arena, strip->clip_count > 0 ? strip->latency : 0);
}

static bool can_keep_insert(const atc_band *band, const atc_strip_insert *old,
                            const atc_song_insert *wanted) {
    const atc_song_insert *was = old->settings;
    if (was->builtin != NULL || wanted->builtin != NULL) {
        return was->builtin != NULL && wanted->builtin != NULL &&
               strcmp(was->builtin, wanted->builtin) == 0;
    }
    const atc_plugin_provider *plugins = atc_rack_plugins(band->rack);
    return same_plugin(&was->plugin, &wanted->plugin) &&
           (strcmp(was->plugin.state, wanted->plugin.state) == 0 ||
            (old->shared->effect != NULL && plugins->restate_effect != NULL &&
             plugins->restate_effect(plugins->context, old->shared->effect, &wanted->plugin)));
}

static bool is_taken(const atc_strip *strip, const atc_shared_effect *shared) {
    for (int32_t i = 0; i < strip->insert_count; i++) {
        if (strip->inserts[i].shared == shared) {
            return true;
        }
    }
    return false;
}

// Inserts have no ids. Those that are written the same pair off first, then those of one kind.
static void inherit_inserts(const atc_band *band, atc_strip *strip, bool unchanged) {
    for (int32_t i = 0; strip->before != NULL && i < strip->insert_count; i++) {
        atc_strip_insert *insert = &strip->inserts[i];
        for (int32_t j = 0; insert->shared == NULL && j < strip->before->insert_count; j++) {
            const atc_strip_insert *old = &strip->before->inserts[j];
            if (old->shared != NULL && !is_taken(strip, old->shared) &&
                (unchanged ? strcmp(old->settings->json, insert->settings->json) == 0
                           : can_keep_insert(band, old, insert->settings))) {
                insert->shared = old->shared;
                insert->shared->holders++;
                insert->inherited = !unchanged;
            }
        }
    }
}

static void name_owner(const atc_strip *strip, int32_t insert, atc_reporter *reporter,
                       char owner[static 256]) {
    if (strip->track == NULL) {
        (void)snprintf(owner, 256, "the master");
        atc_report_at(reporter, "master.inserts[%d]", (int)insert);
    } else {
        (void)snprintf(owner, 256, "track \"%.200s\"", strip->track->name);
        atc_report_at(reporter, "tracks[%d].inserts[%d]", (int)strip->track->index, (int)insert);
    }
}

static atc_status make_insert(builder *self, atc_strip *strip, int32_t index) {
    atc_strip_insert *insert = &strip->inserts[index];
    insert->shared = atc_allocate(host_of(self->band), 1, sizeof *insert->shared);
    if (insert->shared == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    insert->shared->holders = 1;
    char owner[256];
    atc_reporter *reporter = reporter_for(self, strip);
    name_owner(strip, index, reporter, owner);
    const atc_status status = atc_rack_make_insert(self->band->rack, insert->settings, owner,
                                                   reporter, &insert->shared->effect);
    insert->shared->failed = status != ATC_OK;
    return tolerate(self, strip, status);
}

static int32_t insert_latency(const atc_strip_insert *insert) {
    const atc_shared_effect *shared = insert->shared;
    return shared != NULL && shared->effect != NULL ? shared->effect->latency : 0;
}

static atc_status add_inserts(builder *self, atc_strip *strip, const atc_song_insert *inserts,
                              int32_t count) {
    strip->inserts = atc_arena_allocate(&self->band->arena, (size_t)count, sizeof *strip->inserts);
    if (strip->inserts == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    for (; strip->insert_count < count; strip->insert_count++) {
        strip->inserts[strip->insert_count].settings = &inserts[strip->insert_count];
    }
    inherit_inserts(self->band, strip, true);
    inherit_inserts(self->band, strip, false);
    strip->may_sleep = true;
    for (int32_t i = 0; i < count; i++) {
        strip->may_sleep &=
            inserts[i].bypass || (inserts[i].builtin != NULL && inserts[i].side_chain == NULL);
        if (strip->inserts[i].shared == NULL && (self->cast->editable || !inserts[i].bypass)) {
            ATC_TRY(make_insert(self, strip, i));
        }
        const atc_shared_effect *shared = strip->inserts[i].shared;
        strip->incomplete |= shared != NULL && shared->failed;
        strip->latency += insert_latency(&strip->inserts[i]);
    }
    return ATC_OK;
}

static void set_gains(atc_strip *strip, float left, float right) {
    strip->gains[0] = left;
    strip->gains[1] = right;
    strip->faders[0] = atc_ramp_holding(left);
    strip->faders[1] = atc_ramp_holding(right);
}

static atc_status add_strip(builder *self, const atc_song_track *track, atc_cast_role role,
                            bool stinger, const atc_band *before) {
    atc_band *band = self->band;
    atc_strip *strip = &band->strips[band->strip_count++];
    strip->track = track;
    strip->role = role;
    strip->bus = stinger ? ATC_STINGER_BUS : atc_min32(track->layer, ATC_MAX_LAYERS - 1);
    strip->before = before == NULL ? NULL : atc_band_find_strip(before, track->id, stinger);
    ATC_TRY(tolerate(self, strip, add_instrument(self, strip)));
    ATC_TRY(add_clips(self, strip));
    if (role == ATC_CAST_KEY) {
        return ATC_OK;
    }
    const bool audible = !self->cast->editable || atc_track_is_audible(band->song, track);
    set_gains(strip, audible ? track->left_gain : 0, audible ? track->right_gain : 0);
    ATC_TRY(add_inserts(self, strip, track->inserts, track->insert_count));
    band->used_buses |= 1U << (uint32_t)strip->bus;
    return ATC_OK;
}

static int32_t source_latency(const atc_strip *strip) {
    return strip->notes == NULL ? 0 : strip->notes->made.latency;
}

// The strip's own sound reaches its first insert `late` frames behind.
static atc_status connect_keys(atc_band *band, atc_strip *strip, int32_t late) {
    int32_t wait = 0;
    for (int32_t i = 0, behind = late; i < strip->insert_count; i++) {
        atc_strip_insert *insert = &strip->inserts[i];
        const char *key = insert->settings->side_chain;
        insert->key =
            key == NULL ? NULL : atc_band_find_strip(band, key, strip->bus == ATC_STINGER_BUS);
        wait = atc_max32(wait, insert->key == NULL ? 0 : source_latency(insert->key) - behind);
        behind += insert_latency(insert);
    }
    for (int32_t i = 0, behind = late + wait; i < strip->insert_count; i++) {
        atc_strip_insert *insert = &strip->inserts[i];
        ATC_TRY(atc_delay_init(&insert->key_delay, &band->arena,
                               insert->key == NULL ? 0 : behind - source_latency(insert->key)));
        behind += insert_latency(insert);
    }
    strip->latency += wait;
    strip->may_sleep &= wait == 0;
    return atc_delay_init(&strip->key_wait, &band->arena, wait);
}

static atc_status line_up(atc_band *band) {
    for (atc_strip *strip = band->strips; strip < band->strips + band->strip_count; strip++) {
        ATC_TRY(connect_keys(band, strip, source_latency(strip)));
        band->latency = atc_max32(band->latency, strip->role == ATC_CAST_KEY ? 0 : strip->latency);
    }
    for (atc_strip *strip = band->strips; strip < band->strips + band->strip_count; strip++) {
        ATC_TRY(atc_delay_init(&strip->delay, &band->arena,
                               strip->role == ATC_CAST_KEY ? 0 : band->latency - strip->latency));
    }
    for (size_t i = 0; i < ATC_COUNT(band->logs); i++) {
        ATC_TRY(atc_context_log_init(&band->logs[i], &band->arena,
                                     band->latency + band->master.latency));
    }
    return ATC_OK;
}

static atc_status build(builder *self, const atc_band *before) {
    atc_band *band = self->band;
    const atc_song *song = band->song;
    const uint8_t *const roles[] = {self->cast->roles, self->cast->stinger_roles};
    const int32_t seats = 2 * song->track_count;
    size_t count = 0;
    for (int32_t i = 0; i < seats; i++) {
        count += roles[i % 2][i / 2] != ATC_CAST_ABSENT;
    }
    band->strips = atc_arena_allocate(&band->arena, count, sizeof *band->strips);
    if (band->strips == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    for (int32_t i = 0; i < seats; i++) {
        if (roles[i % 2][i / 2] != ATC_CAST_ABSENT) {
            ATC_TRY(add_strip(self, &song->tracks[i / 2], roles[i % 2][i / 2], i % 2 == 1, before));
        }
    }
    band->master.before = before == NULL ? NULL : &before->master;
    set_gains(&band->master, song->master.gain, song->master.gain);
    ATC_TRY(add_inserts(self, &band->master, song->master.inserts,
                        self->cast->master ? song->master.insert_count : 0));
    return line_up(band);
}

atc_status atc_band_create(atc_rack *rack, const atc_song *song, const atc_cast *cast,
                           const atc_slice *only, const atc_band *before, atc_reporter *reporter,
                           atc_band **band) {
    const atc_host *host = atc_rack_setup(rack)->host;
    *band = atc_allocate(host, 1, sizeof **band);
    if (*band == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    (*band)->rack = rack;
    (*band)->arena.host = host;
    (*band)->song = atc_song_retain(song);
    (*band)->metering = cast->editable;
    atc_host deaf = *host;
    deaf.report = NULL;
    const atc_status status =
        build(&(builder){*band, cast, only, reporter, {.host = &deaf}}, before);
    if (status != ATC_OK) {
        atc_band_destroy(*band);
        *band = NULL;
    }
    return status;
}

void atc_band_take_trail(atc_band *band, atc_clip_trail trail) {
    for (atc_strip *strip = band->strips; strip < band->strips + band->strip_count; strip++) {
        for (atc_strip_clip *clip = strip->clips; clip < strip->clips + strip->clip_count; clip++) {
            if (clip->clip == trail.clip) {
                clip->trail = trail;
            }
        }
    }
}

static void take_down(const atc_band *band, const atc_strip *strip) {
    if (strip->notes != NULL && --strip->notes->holders == 0) {
        atc_instrument_destroy(strip->notes->made.instrument);
        atc_rack_let_go(band->rack, strip->notes->material);
        atc_release(host_of(band), strip->notes);
    }
    for (int32_t i = 0; i < strip->clip_count; i++) {
        atc_rack_let_go(band->rack, strip->clips[i].audio.material);
    }
    for (int32_t i = 0; i < strip->insert_count; i++) {
        atc_shared_effect *shared = strip->inserts[i].shared;
        if (shared != NULL && --shared->holders == 0) {
            atc_effect_destroy(shared->effect);
            atc_release(host_of(band), shared);
        }
    }
}

void atc_band_destroy(atc_band *band) {
    if (band == NULL) {
        return;
    }
    for (int32_t i = 0; i < band->strip_count; i++) {
        take_down(band, &band->strips[i]);
    }
    take_down(band, &band->master);
    atc_arena_free(&band->arena);
    atc_song_release(band->song);
    atc_release(host_of(band), band);
}

atc_strip *atc_band_find_strip(const atc_band *band, const char *track, bool stinger) {
    for (atc_strip *strip = band->strips; strip < band->strips + band->strip_count; strip++) {
        if ((strip->bus == ATC_STINGER_BUS) == stinger && strcmp(strip->track->id, track) == 0) {
            return strip;
        }
    }
    return NULL;
}

static bool has_missed_notes(const atc_note_player *notes) {
    atc_instrument_stats stats = {0};
    if (!notes->is_plugin && notes->made.instrument != NULL) {
        atc_instrument_get_stats(notes->made.instrument, &stats);
    }
    return stats.missing_notes > 0;
}

static const char *instrument_failure(const atc_note_player *notes) {
    if (notes->made.failure != NULL) {
        return notes->made.failure(notes->made.context);
    }
    return atc_rack_lacks_samples(notes->material) && has_missed_notes(notes)
               ? "notes are silent, as its bank lacks samples"
               : NULL;
}

// A key that a whole bank or the kit has no sound for may be silent by design.
static void warn_of_missed_notes(const atc_strip *strip, atc_reporter *reporter) {
    if (strip->notes != NULL && !strip->notes->warned && has_missed_notes(strip->notes)) {
        strip->notes->warned = true;
        atc_report_at(reporter, "tracks[%d].instrument", (int)strip->track->index);
        atc_report_warning(reporter, "silent-notes", "move them into its range",
                           "track \"%s\" has notes that its instrument has no sound for",
                           strip->track->name);
    }
}

static atc_status check_strip(const atc_strip *strip, atc_reporter *reporter) {
    static const char remedy[] = "put that right, or leave it out";
    const char *why = strip->notes == NULL ? NULL : instrument_failure(strip->notes);
    if (why != NULL) {
        atc_report_at(reporter, "tracks[%d].instrument", (int)strip->track->index);
        return ATC_FAIL(reporter, ATC_IO_ERROR, "cannot-play", remedy,
                        "the instrument \"%s\" of track \"%s\" failed: %s",
                        strip->track->instrument.name, strip->track->name, why);
    }
    warn_of_missed_notes(strip, reporter);
    for (int32_t i = 0; i < strip->insert_count; i++) {
        const atc_shared_effect *shared = strip->inserts[i].shared;
        why = shared == NULL || shared->effect == NULL ? NULL : atc_effect_failure(shared->effect);
        if (why != NULL) {
            char owner[256];
            name_owner(strip, i, reporter, owner);
            return ATC_FAIL(reporter, ATC_IO_ERROR, "cannot-play", remedy,
                            "the effect \"%s\" of %s failed: %s",
                            strip->inserts[i].settings->plugin.name, owner, why);
        }
    }
    return ATC_OK;
}

atc_status atc_band_check(const atc_band *band, atc_reporter *reporter) {
    for (int32_t i = 0; i < band->strip_count; i++) {
        ATC_TRY(check_strip(&band->strips[i], reporter));
    }
    return check_strip(&band->master, reporter);
}

// The engine on the control thread.
#include "engine/live.h"

#include "base/host.h"
#include "plugin/plugin.h"
#include "song/reader.h"

enum {
    COMMAND_CAPACITY = 1024
};

static int32_t rate_of(const atc_engine *engine) {
    return atc_rack_setup(engine->rack)->sample_rate;
}

static void free_lineup(atc_engine *engine, atc_lineup *lineup) {
    if (lineup != NULL) {
        atc_band_destroy(lineup->band);
        atc_release(&engine->host, lineup);
    }
}

static atc_status make_lineup(atc_engine *engine, const atc_song *song, atc_lineup **made) {
    const atc_lineup *before = engine->newest;
    atc_lineup *lineup = *made = atc_allocate(&engine->host, 1, sizeof *lineup);
    if (lineup == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    lineup->version = before == NULL ? 0 : before->version + 1;
    const atc_cast cast = atc_cast_song(song, song->adaptive != NULL, !engine->offline);
    atc_reporter reporter = {.host = &engine->host, .file = song->path};
    ATC_TRY(atc_band_create(engine->rack, song, &cast, NULL, before == NULL ? NULL : before->band,
                            &reporter, &lineup->band));
    for (int32_t i = 0; i < ATC_BUS_COUNT; i++) {
        ATC_TRY(atc_delay_init(&lineup->levels[i], &lineup->band->arena, lineup->band->latency));
    }
    return ATC_OK;
}

static atc_status make_first_music(atc_engine *engine, const atc_song *song) {
    if (song->adaptive != NULL) {
        const atc_status status =
            atc_live_music(song, rate_of(engine), &engine->host, &engine->plan, &engine->music);
        if (status == ATC_OK || status == ATC_OUT_OF_MEMORY || engine->offline) {
            return status;
        }
    }
    return atc_placeholder_music(rate_of(engine), &engine->host, &engine->music);
}

static atc_status build(atc_engine *engine, const atc_song *song,
                        const atc_engine_options *options) {
    const int32_t rate =
        options->sample_rate != 0 ? options->sample_rate : song->render.sample_rate;
    if (rate < ATC_MIN_SAMPLE_RATE || rate > ATC_MAX_SAMPLE_RATE) {
        return ATC_INVALID_ARGUMENT;
    }
    ATC_TRY(atc_rack_create(&options->rack, rate, options->offline, &engine->rack));
    ATC_TRY(atc_ring_init(&engine->commands, &engine->arena, COMMAND_CAPACITY,
                          sizeof(atc_engine_command)));
    ATC_TRY(make_first_music(engine, song));
    ATC_TRY(make_lineup(engine, song, &engine->oldest));
    engine->newest = engine->oldest;
    atc_live *live = &engine->live;
    live->lineup = engine->newest;
    live->band = engine->newest->band;
    live->sample_rate = rate;
    live->last_channel = ATC_HAND_CHANNEL - 1;
    live->buses_stale = true;
    for (int32_t i = 0; i < ATC_MAX_LAYERS; i++) {
        live->buses[i].cutoff = -1;
    }
    atc_triple_init(&engine->turns);
    atc_engine_publish(engine);
    return ATC_OK;
}

atc_status atc_engine_create(const atc_song *song, const atc_engine_options *options,
                             atc_engine **engine) {
    *engine = NULL;
    atc_host host;
    ATC_TRY(atc_host_resolve(options->rack.host, &host));
    atc_engine *made = atc_allocate(&host, 1, sizeof *made);
    if (made == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    made->host = host;
    made->arena.host = made->plan.host = &made->host;
    made->offline = options->offline;
    const atc_status status = build(made, song, options);
    if (status != ATC_OK) {
        atc_engine_destroy(made);
        return status;
    }
    *engine = made;
    return ATC_OK;
}

static void free_lineups_before(atc_engine *engine, uint64_t version) {
    if (engine->oldest == NULL || engine->oldest->version >= version) {
        return;
    }
    while (engine->oldest != NULL && engine->oldest->version < version) {
        atc_lineup *lineup = engine->oldest;
        engine->oldest = lineup->newer;
        free_lineup(engine, lineup);
    }
    atc_rack_tidy(engine->rack);
}

void atc_engine_destroy(atc_engine *engine) {
    if (engine != NULL) {
        const atc_host host = engine->host;
        free_lineups_before(engine, UINT64_MAX);
        atc_rack_destroy(engine->rack);
        atc_music_close(engine->music);
        atc_text_free(&engine->plan);
        atc_arena_free(&engine->arena);
        atc_release(&host, engine);
    }
}

atc_music *atc_engine_music(atc_engine *engine) {
    return engine->music;
}

bool atc_engine_is_adaptive(const atc_engine *engine) {
    return engine->plan.bytes != NULL;
}

void atc_engine_attach(atc_engine *engine, atc_player *player) {
    engine->player = player;
    engine->live.audio = &player->audio;
    player->audio.performer = atc_engine_performer(engine);
}

static atc_status post(atc_engine *engine, atc_engine_command command) {
    atc_engine_command *place = atc_ring_reserve(&engine->commands);
    if (place == NULL) {
        return ATC_QUEUE_FULL;
    }
    *place = command;
    atc_ring_commit(&engine->commands);
    return ATC_OK;
}

// Whoever edits has the song's problems listed, so they are not reported here at each edit.
static atc_status reload_music(atc_engine *engine, const atc_song *song) {
    atc_host quiet = engine->host;
    quiet.report = NULL;
    atc_music *music = NULL;
    atc_status status = ATC_OK;
    if (song->adaptive != NULL) {
        status = atc_live_music(song, rate_of(engine), &quiet, &engine->plan, &music);
    } else if (engine->plan.bytes != NULL) {
        status = atc_placeholder_music(rate_of(engine), &quiet, &music);
    }
    if (music == NULL) {
        return status == ATC_OUT_OF_MEMORY ? status : ATC_OK;
    }
    status = atc_player_reload(engine->player, music);
    atc_music_close(status == ATC_OK ? engine->music : music);
    engine->music = status == ATC_OK ? music : engine->music;
    if (status != ATC_OK || song->adaptive == NULL) {
        atc_text_free(&engine->plan);
    }
    return status;
}

atc_status atc_engine_set_song(atc_engine *engine, const atc_song *song) {
    free_lineups_before(engine, atomic_load(&engine->adopted));
    if (atc_ring_reserve(&engine->commands) == NULL) {
        return ATC_QUEUE_FULL;
    }
    atc_lineup *lineup = NULL;
    atc_status status = make_lineup(engine, song, &lineup);
    status = status == ATC_OK ? reload_music(engine, song) : status;
    if (status != ATC_OK) {
        free_lineup(engine, lineup);
        return status;
    }
    engine->newest->newer = lineup;
    engine->newest = lineup;
    return post(engine, (atc_engine_command){.type = ATC_ENGINE_ADOPT, .lineup = lineup});
}

atc_status atc_engine_seek(atc_engine *engine, double tick) {
    if (!(tick >= 0 && tick <= ATC_SONG_MAX_TICK)) {
        return ATC_INVALID_ARGUMENT;
    }
    return post(engine, (atc_engine_command){.type = ATC_ENGINE_SEEK, .tick = tick});
}

// In this order, since a render takes the engine's commands before the player's.
atc_status atc_engine_play(atc_engine *engine) {
    ATC_TRY(atc_player_stop_now(engine->player));
    return post(engine, (atc_engine_command){.type = ATC_ENGINE_PLAY});
}

atc_status atc_engine_stop(atc_engine *engine) {
    return post(engine, (atc_engine_command){.type = ATC_ENGINE_STOP});
}

atc_status atc_engine_send(atc_engine *engine, const char *track, const atc_message *message) {
    if (track == NULL || message->type > ATC_MESSAGE_BEND || message->number >= ATC_MIDI_NUMBERS) {
        return ATC_INVALID_ARGUMENT;
    }
    atc_strip *strip = atc_band_find_strip(engine->newest->band, track, false);
    if (strip == NULL || strip->notes == NULL) {
        return strip == NULL ? ATC_UNKNOWN_NAME : ATC_OK;
    }
    return post(engine,
                (atc_engine_command){.type = ATC_ENGINE_SEND,
                                     .strip = strip,
                                     .message = atc_message_make(message->type, 0, message->number,
                                                                 message->value)});
}

atc_engine_state atc_engine_get_state(atc_engine *engine) {
    free_lineups_before(engine, atomic_load(&engine->adopted));
    return engine->states[atc_triple_latest(&engine->turns)];
}

// A track has two strips if it plays in a stinger. Start from null.
static atc_strip *next_strip_of(atc_band *band, int32_t track, atc_strip *strip) {
    if (track == ATC_ENGINE_MASTER) {
        return strip == NULL ? &band->master : NULL;
    }
    for (strip = strip == NULL ? band->strips : strip + 1; strip < band->strips + band->strip_count;
         strip++) {
        if (strip->track - band->song->tracks == track) {
            return strip;
        }
    }
    return NULL;
}

void atc_engine_take_peaks(atc_engine *engine, int32_t track, float peaks[static 2]) {
    peaks[0] = peaks[1] = 0;
    for (atc_strip *strip = NULL; (strip = next_strip_of(engine->newest->band, track, strip));) {
        for (int32_t side = 0; side < 2; side++) {
            const float peak = atomic_exchange(&strip->peaks[side], 0);
            peaks[side] = peak > peaks[side] ? peak : peaks[side];
        }
    }
}

bool atc_engine_has_failed(atc_engine *engine, int32_t track) {
    for (atc_strip *strip = NULL; (strip = next_strip_of(engine->newest->band, track, strip));) {
        if (strip->incomplete || atomic_load(&strip->failed)) {
            return true;
        }
    }
    return false;
}

atc_plugin *atc_engine_plugin(atc_engine *engine, const char *track, int32_t insert) {
    const atc_band *band = engine->newest->band;
    const atc_strip *strip =
        track == NULL ? &band->master : atc_band_find_strip(band, track, false);
    if (strip == NULL || insert >= strip->insert_count) {
        return NULL;
    }
    if (insert < 0) {
        return strip->notes != NULL && strip->notes->is_plugin ? strip->notes->made.context : NULL;
    }
    const atc_shared_effect *shared = strip->inserts[insert].shared;
    return shared != NULL ? atc_plugin_of_effect(shared->effect) : NULL;
}

atc_status atc_engine_check(atc_engine *engine) {
    const atc_band *band = engine->newest->band;
    return atc_band_check(band, &(atc_reporter){.host = &engine->host, .file = band->song->path});
}

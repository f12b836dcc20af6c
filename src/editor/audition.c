#include "editor/audition.h"

#include "editor/editor.h"
#include "player/player.h"

#include <json-c/json.h>

static void note_beat(void *context, const atc_director *director, const atc_event *event) {
    atc_sounding *sounding = context;
    (void)director;
    if (event->type == ATC_EVENT_BEAT &&
        sounding->beat_count < (int32_t)ATC_COUNT(sounding->beats) &&
        atomic_load(sounding->clicking)) {
        sounding->beats[sounding->beat_count++] = *event;
    }
}

static void render(void *context, float *out, size_t frames) {
    atc_sounding *sounding = context;
    const int64_t start = sounding->frame;
    sounding->frame += (int64_t)frames;
    sounding->beat_count = 0;
    atc_player_render(sounding->player, out, frames);
    for (int32_t i = 0; i < sounding->beat_count; i++) {
        const atc_event *beat = &sounding->beats[i];
        atc_click_mix(&sounding->click, out, start, atc_min64(beat->frame, sounding->frame));
        atc_click_strike(&sounding->click, beat->frame, beat->beat == 1);
    }
    atc_click_mix(&sounding->click, out, start, sounding->frame);
}

static atc_status make_sounding(atc_editor *editor, atc_music *music, atc_sounding **made) {
    atc_player_options options = atc_player_options_defaults();
    options.sample_rate = ATC_OUTPUT_RATE;
    options.cpu = editor->cpu;
    options.latency_seconds = editor->output.has_device ? editor->output.device.latency_seconds : 0;
    atc_player *player = NULL;
    ATC_TRY(atc_player_create(music, &options, &player));
    atc_sounding *sounding = atc_allocate(&editor->quiet, 1, sizeof *sounding);
    if (sounding == NULL) {
        atc_player_destroy(player);
        return ATC_OUT_OF_MEMORY;
    }
    sounding->player = player;
    sounding->clicking = &editor->audition.clicking;
    atc_click_init(&sounding->click, ATC_OUTPUT_RATE);
    player->audio.tap = (atc_tap){sounding, note_beat};
    (void)atc_player_set_metering(player, true);
    *made = sounding;
    return ATC_OK;
}

// Null empties the slot.
static void install(atc_editor *editor, int32_t slot, atc_sounding *sounding) {
    atc_sounding *old = editor->audition.soundings[slot];
    if (old == NULL && sounding == NULL) {
        return;
    }
    atc_output_set(&editor->output, slot,
                   (atc_output_source){sounding == NULL ? NULL : render, sounding});
    editor->audition.soundings[slot] = sounding;
    editor->audition.seam.waiting = false;
    if (old != NULL) {
        atc_player_destroy(old->player);
        atc_release(&editor->quiet, old);
    }
}

static void copy_parameters(atc_player *from, atc_player *to) {
    const atc_plan *plan = &atc_player_music(from)->plan;
    for (int32_t i = 0; i < plan->parameter_count; i++) {
        float value = 0;
        (void)atc_player_get_index(from, i, &value, NULL);
        const int32_t index =
            atc_parameter_counterpart(plan, i, &atc_player_music(to)->plan, &value);
        if (index >= 0) {
            (void)atc_player_set_index_now(to, index, value);
        }
    }
}

// Unlike a reload, which waits for the next pass, this is heard at once, behind a short dip.
static atc_status take_over(atc_editor *editor, int32_t slot, atc_music *music) {
    const atc_sounding *old = editor->audition.soundings[slot];
    atc_sounding *sounding = NULL;
    atc_position at = {0};
    ATC_TRY(make_sounding(editor, music, &sounding));
    if (old != NULL) {
        copy_parameters(old->player, sounding->player);
        (void)atc_player_get_position(old->player, &at);
    }
    if (at.state == ATC_STATE_PLAYING || at.state == ATC_STATE_PAUSED) {
        (void)atc_player_play_from(sounding->player, at.name,
                                   atc_max64((int64_t)(at.seconds * music->plan.sample_rate), 0));
    }
    if (at.state == ATC_STATE_PAUSED) {
        (void)atc_player_pause(sounding->player);
    }
    install(editor, slot, sounding);
    return ATC_OK;
}

static void start_engine(atc_editor *editor, const atc_song *song) {
    atc_audition *audition = &editor->audition;
    const atc_engine_options options = {.rack = atc_editor_rack(editor, &editor->noticing)};
    atc_sounding *sounding = NULL;
    if (atc_engine_create(song, &options, &audition->engine) != ATC_OK ||
        make_sounding(editor, atc_engine_music(audition->engine), &sounding) != ATC_OK) {
        atc_engine_destroy(audition->engine);
        audition->engine = NULL;
        return;
    }
    atc_engine_attach(audition->engine, sounding->player);
    install(editor, ATC_TARGET_LIVE, sounding);
}

void atc_audition_follow(atc_editor *editor) {
    atc_audition *audition = &editor->audition;
    const atc_song *song = atc_work_song(&editor->work);
    if (editor->work.kind == ATC_PATH_ARRANGEMENT) {
        atc_arranging_follow(editor);
    } else if (song != NULL && audition->engine == NULL) {
        start_engine(editor, song);
    } else if (song != NULL) {
        audition->engine_behind = atc_engine_set_song(audition->engine, song) == ATC_QUEUE_FULL;
    }
}

void atc_audition_follow_manifest(atc_editor *editor) {
    if (editor->work.kind == ATC_PATH_MANIFEST && editor->work.music != NULL) {
        (void)take_over(editor, ATC_TARGET_LIVE, editor->work.music);
    }
}

atc_status atc_audition_load_bake(atc_editor *editor, const atc_host *host) {
    atc_music_options options = atc_music_options_defaults();
    options.host = host;
    options.cpu = editor->cpu;
    atc_music *music = NULL;
    ATC_TRY(atc_music_open(editor->work.bake_path, &options, &music));
    music->host = editor->quiet;
    const atc_status status = take_over(editor, ATC_TARGET_BAKED, music);
    atc_music_close(music);
    return status;
}

atc_player *atc_audition_player(const atc_audition *audition) {
    const atc_sounding *sounding =
        audition->target < ATC_TARGET_FIRST_GAME ? audition->soundings[audition->target] : NULL;
    return sounding == NULL ? NULL : sounding->player;
}

void atc_audition_aim(atc_editor *editor, int32_t target) {
    atc_audition *audition = &editor->audition;
    atc_player *old = atc_audition_player(audition);
    if (target == audition->target) {
        return;
    }
    atc_games_watch(&editor->games, audition->target, false);
    atc_games_watch(&editor->games, target, true);
    audition->target = target;
    audition->seam.waiting = false;
    if (old != NULL && atc_audition_player(audition) != NULL) {
        copy_parameters(old, atc_audition_player(audition));
    }
    (void)atc_player_stop_now(old);
    if (audition->engine != NULL) {
        (void)atc_engine_stop(audition->engine);
    }
    if (target != ATC_TARGET_BAKED) {
        install(editor, ATC_TARGET_BAKED, NULL);
    }
}

void atc_audition_tend(atc_editor *editor) {
    atc_audition *audition = &editor->audition;
    atc_output_collect(&editor->output);
    if (audition->engine_behind) {
        atc_audition_follow(editor);
    }
    for (size_t i = 0; i < ATC_COUNT(audition->soundings); i++) {
        atc_event event;
        while (audition->soundings[i] != NULL &&
               atc_player_poll(audition->soundings[i]->player, &event)) {
            audition->seam.waiting = audition->seam.waiting && event.type != ATC_EVENT_RELOADED;
        }
    }
    if (audition->seam.waiting) {
        atc_seam_tend(&audition->seam, atc_audition_player(audition));
    }
}

void atc_audition_close(atc_editor *editor) {
    atc_audition *audition = &editor->audition;
    atc_games_watch(&editor->games, audition->target, false);
    install(editor, ATC_TARGET_LIVE, NULL);
    install(editor, ATC_TARGET_BAKED, NULL);
    atc_engine_destroy(audition->engine);
    atc_arranging_close(editor);
    memset(audition, 0, sizeof *audition);
}

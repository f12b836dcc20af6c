// The `now` event: where the target is, and how loud.
#include "editor/editor.h"
#include "song/tree.h"

#include <json-c/json.h>
#include <math.h>

// Below -100 dB a meter shows nothing, and sending it would keep the events coming for ever.
static void put_peaks(json_object *parent, const char *key, const float peaks[static 2]) {
    json_object *pair = atc_put_list(parent, key);
    for (size_t side = 0; side < 2; side++) {
        atc_put_number(pair, NULL, isfinite(peaks[side]) ? round(peaks[side] * 1e5) / 1e5 : 0);
    }
}

static json_object *describe_target(atc_editor *editor) {
    const atc_audition *audition = &editor->audition;
    const atc_game *game = atc_games_find(&editor->games, audition->target);
    atc_player *player = atc_audition_player(audition);
    atc_overview overview = {.state = ATC_STATE_STOPPED};
    if (game != NULL && game->now != NULL) {
        return atc_tree_copy(game->now);
    }
    if (player != NULL) {
        (void)atc_player_get_overview(player, &overview);
    }
    json_object *now = atc_describe_overview(&overview);
    if (audition->arrangement != NULL) {
        atc_arranging_describe(audition, now);
    }
    return now;
}

static const atc_song_section *section_of(const atc_song *song, const char *id) {
    for (int32_t i = 0; song->adaptive != NULL && i < song->adaptive->section_count; i++) {
        if (atc_same_text(song->adaptive->sections[i].def.id, id)) {
            return &song->adaptive->sections[i];
        }
    }
    return NULL;
}

// What lies past the section's end is in a later pass.
static double tick_in(const atc_song *song, const atc_song_section *section, double seconds) {
    const int64_t start = atc_song_frame(song, section->downbeat, ATC_OUTPUT_RATE);
    const double length = (double)(atc_song_frame(song, section->end, ATC_OUTPUT_RATE) - start);
    const double slack = ATC_OUTPUT_RATE / 20.0;
    double frames = atc_clamp(seconds, -ATC_MAX_SECONDS, ATC_MAX_SECONDS) * ATC_OUTPUT_RATE;
    frames = frames > length + slack && length > 0 ? fmod(frames - slack, length) + slack : frames;
    return atc_song_tick_at(song, start + llround(fmin(frames, length)), ATC_OUTPUT_RATE);
}

static void describe_timeline(atc_editor *editor, const atc_song *song, json_object *now) {
    const atc_engine_state state = atc_engine_get_state(editor->audition.engine);
    const double quarter = state.tick / song->ppq;
    const atc_meter_place place =
        atc_meter_map_place(song->maps.meter, (int64_t)(quarter * ATC_PPQ));
    if (state.mode == ATC_ENGINE_TIMELINE) {
        const bool paused = atc_same_text(atc_tree_text(now, "state"), "paused");
        atc_put_text(now, "state", paused ? "paused" : "playing");
        atc_put_flag(now, "adaptive", false);
    }
    atc_put_number(now, "tick", state.tick);
    atc_put_number(now, "bar", (double)place.bar);
    atc_put_number(now, "beat", place.beat);
    atc_put_number(now, "tempo", atc_tempo_map_bpm_at(song->maps.tempo, quarter));
}

static void place_in_song(atc_editor *editor, const atc_song *song, json_object *now) {
    const atc_song_section *section = section_of(song, atc_tree_text(now, "section"));
    json_object *pending = atc_tree_field(now, "pending");
    const double seconds = atc_tree_number(now, "seconds", 0);
    const double wait = atc_tree_number(pending, "seconds", -1);
    if (section != NULL) {
        atc_put_number(now, "tick", tick_in(song, section, seconds));
    } else if (editor->audition.engine != NULL && editor->audition.target == ATC_TARGET_LIVE) {
        describe_timeline(editor, song, now);
    }
    if (section != NULL && wait >= 0) {
        atc_put_number(pending, "tick", round(tick_in(song, section, seconds + wait)));
    }
}

json_object *atc_now_describe(atc_editor *editor) {
    const atc_audition *audition = &editor->audition;
    const atc_song *song = atc_work_song(&editor->work);
    atc_output_collect(&editor->output); // first, so that the rest is no older than the frame
    json_object *now = describe_target(editor);
    if (audition->target >= ATC_TARGET_FIRST_GAME) {
        atc_put_number(now, "target", audition->target);
    } else {
        atc_put_text(now, "target", audition->target == ATC_TARGET_LIVE ? "live" : "baked");
    }
    atc_put_flag(now, "adaptive", true);
    atc_put_flag(now, "recording", editor->recording.track != NULL);
    atc_put_flag(now, "click", atomic_load(&audition->clicking));
    atc_put_text(now, "tick", NULL);
    atc_put_text(atc_tree_field(now, "pending"), "tick", NULL);
    if (song != NULL) {
        place_in_song(editor, song, now);
    }
    json_object *tracks = atc_put_list(now, "tracks");
    const bool metered = audition->engine != NULL && audition->target == ATC_TARGET_LIVE;
    for (int32_t i = 0; song != NULL && metered && i < song->track_count; i++) {
        float peaks[2] = {0};
        atc_engine_take_peaks(audition->engine, i, peaks);
        while (atc_tree_count(tracks) < song->tracks[i].index && tracks != NULL) {
            put_peaks(tracks, NULL, (float[2]){0});
        }
        put_peaks(tracks, NULL, peaks);
    }
    put_peaks(now, "master", editor->output.peaks);
    memset(editor->output.peaks, 0, sizeof editor->output.peaks);
    // The frame alone is news twice a second, so that an idle page has little to draw.
    const double told = atc_tree_number(editor->told.now, "frame", -ATC_OUTPUT_RATE);
    atc_put_number(now, "frame", told);
    if ((double)editor->output.frames - told > ATC_OUTPUT_RATE / 2.0 ||
        told < (double)editor->command_frame || editor->call != NULL ||
        !json_object_equal(now, editor->told.now)) {
        atc_put_number(now, "frame", (double)editor->output.frames);
    }
    return now;
}

// The route that plays and steers.
#include "editor/editor.h"
#include "editor/routes.h"
#include "song/reader.h"

#include <json-c/json.h>

static atc_status aim(atc_call *call) {
    static const char *const words[] = {"live", "baked"};
    static const atc_range games = {ATC_TARGET_FIRST_GAME, INT32_MAX, true, "use a game's id"};
    atc_editor *editor = call->editor;
    atc_json_require(&call->request, "target");
    const atc_json given = atc_json_get(&call->request, "target");
    const int32_t target = atc_json_type_of(&given) == ATC_JSON_NUMBER
                               ? (int32_t)atc_json_as_number(&given, &games, 0)
                               : atc_json_as_word(&given, ATC_JSON_WORDS(words), 0);
    ATC_TRY(atc_call_read(call));
    if (target >= ATC_TARGET_FIRST_GAME && atc_games_find(&editor->games, target) == NULL) {
        return ATC_REFUSE(call, "no-game", "start it again", "that game is not linked");
    }
    if (target == ATC_TARGET_BAKED && editor->audition.target != target) {
        if (!editor->work.baked) {
            return ATC_REFUSE(call, "no-bake", "bake the song first", "there is no bake to play");
        }
        ATC_TRY(atc_audition_load_bake(editor, &call->host));
    }
    atc_recording_finish(editor);
    atc_audition_aim(editor, target);
    return ATC_OK;
}

static atc_status set_click(atc_call *call) {
    atomic_store(&call->editor->audition.clicking, atc_json_flag(&call->request, "on", true));
    return atc_call_read(call);
}

static atc_status seek(atc_call *call) {
    const double tick = atc_json_number(&call->request, "tick", &atc_range_tick, -1);
    ATC_TRY(atc_call_read(call));
    atc_recording_finish(call->editor);
    return tick < 0 ? ATC_OK : atc_engine_seek(call->editor->audition.engine, tick);
}

static atc_status play_timeline(atc_call *call) {
    atc_audition *audition = &call->editor->audition;
    ATC_TRY(seek(call));
    atc_audition_aim(call->editor, ATC_TARGET_LIVE);
    audition->seam.waiting = false;
    ATC_TRY(atc_player_resume(atc_audition_player(audition)));
    return atc_engine_play(audition->engine);
}

static const char *read_track(atc_call *call) {
    const atc_song *song = atc_work_song(&call->editor->work);
    atc_json_require(&call->request, "track");
    const char *id = atc_json_text(&call->request, "track");
    const atc_json field = atc_json_get(&call->request, "track");
    if (id != NULL && atc_song_find_track(song, id) < 0) {
        ATC_JSON_REFUSE(&field, "unknown-name", "use a track's id", "there is no track \"%s\"", id);
    }
    return id;
}

static atc_status play_note(atc_call *call) {
    static const atc_range numbers = {0, 127, true, "use a whole number from 0 to 127"};
    const char *track = read_track(call);
    const int32_t pitch = atc_json_integer(&call->request, "pitch", &numbers, 60);
    const int32_t velocity = atc_json_integer(&call->request, "velocity", &numbers, 100);
    ATC_TRY(atc_call_read(call));
    const atc_message message = atc_message_make(
        velocity > 0 ? ATC_MESSAGE_NOTE_ON : ATC_MESSAGE_NOTE_OFF, 0, pitch, (float)velocity);
    return atc_recording_play(call->editor, track, &message, 0);
}

static atc_status choose_input(atc_call *call) {
    const char *port = atc_json_text(&call->request, "port");
    const char *track = port == NULL ? "" : read_track(call);
    ATC_TRY(atc_call_read(call));
    return atc_recording_listen(call->editor, track, port, &call->reporter);
}

static atc_status record(atc_call *call) {
    const char *track = read_track(call);
    ATC_TRY(play_timeline(call));
    return atc_recording_begin(call->editor, track);
}

static atc_status hear_seam(atc_call *call) {
    atc_player *player = atc_audition_player(&call->editor->audition);
    atc_recording_finish(call->editor);
    return player == NULL ? ATC_UNSUPPORTED : atc_seam_play(call, player);
}

static atc_status set_tempo(atc_call *call) {
    atc_arrangement *arrangement = call->editor->audition.arrangement;
    atc_json_require(&call->request, "bpm");
    const double bpm = atc_json_number(&call->request, "bpm", &atc_range_tempo, 120);
    ATC_TRY(atc_call_read(call));
    return arrangement == NULL ? ATC_UNSUPPORTED : atc_arrangement_set_tempo(arrangement, bpm);
}

static atc_status steer(atc_call *call, const atc_steer *wanted) {
    atc_editor *editor = call->editor;
    atc_audition *audition = &editor->audition;
    atc_game *game = atc_games_find(&editor->games, audition->target);
    if (game != NULL) {
        atc_channel_send(&game->channel, json_object_get(call->request.value));
        return ATC_OK;
    }
    if (audition->arrangement != NULL) {
        return atc_arranging_command(call, wanted);
    }
    if (atc_audition_player(audition) == NULL) {
        return ATC_REFUSE(call, "no-music", "see the problems", "the music cannot play as it is");
    }
    if (wanted->verb == ATC_VERB_PLAY || wanted->verb == ATC_VERB_STOP) {
        audition->seam.waiting = false;
        atc_recording_finish(editor);
    }
    if (wanted->verb == ATC_VERB_STOP && audition->engine != NULL) {
        ATC_TRY(atc_engine_stop(audition->engine));
    }
    return atc_steer_player(atc_audition_player(audition), wanted);
}

static atc_status run(atc_call *call, const char *word, const atc_steer *wanted) {
    static const struct {
        const char *word;
        atc_status (*run)(atc_call *call);
        bool needs_engine;
    } commands[] = {
        {"target", aim, false},     {"click", set_click, false},
        {"seam", hear_seam, false}, {"tempo", set_tempo, false},
        {"seek", seek, true},       {"playTimeline", play_timeline, true},
        {"note", play_note, true},  {"input", choose_input, true},
        {"record", record, true},
    };
    for (size_t i = 0; i < ATC_COUNT(commands); i++) {
        if (strcmp(word, commands[i].word) == 0) {
            return commands[i].needs_engine && call->editor->audition.engine == NULL
                       ? ATC_UNSUPPORTED
                       : commands[i].run(call);
        }
    }
    if (wanted->verb == ATC_VERB_OTHER) {
        return ATC_REFUSE(call, "unknown-command", "", "there is no command \"%s\"", word);
    }
    return steer(call, wanted);
}

// A buffer may be under way that has not seen it, the next applies it, and positions lag two more.
static void promise_frame(atc_call *call) {
    atc_editor *editor = call->editor;
    const int64_t buffer = atc_max32(editor->output.device.buffer_frames, ATC_OUTPUT_BLOCK);
    atc_output_collect(&editor->output);
    editor->command_frame = editor->output.frames + 5 * buffer;
    atc_put_number(call->reply, "frame", (double)editor->command_frame);
}

atc_status atc_route_command(atc_call *call) {
    atc_json_require(&call->request, "command");
    const char *word = atc_json_text(&call->request, "command");
    const atc_steer wanted = atc_steer_read(&call->request);
    ATC_TRY(atc_call_read(call));
    atc_work_review(call->editor);
    const atc_status status = run(call, word, &wanted);
    if (status == ATC_UNKNOWN_NAME && atc_first_error(call->problems) == NULL) {
        return ATC_REFUSE(call, "unknown-name", "", "the music that plays has no \"%s\"",
                          wanted.label != NULL  ? wanted.label
                          : wanted.name != NULL ? wanted.name
                                                : "such section");
    }
    if (status == ATC_UNSUPPORTED && atc_first_error(call->problems) == NULL) {
        return ATC_REFUSE(call, "wrong-kind", "", "\"%s\" does not apply to what is playing", word);
    }
    promise_frame(call);
    return status;
}

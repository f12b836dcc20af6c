#include "cli/performance.h"

#include "base/thread.h"
#include "cli/music_facts.h"
#include "cli/song_play.h"
#include "cli/text.h"
#include "formats/words.h"
#include "plan/music.h"

enum {
    RAMPS_PER_SECOND = 200, // a pause or a cut takes 5 ms
    FRAMES_PER_NAP = 64,
    NAP_MICROSECONDS = 2000,
    SPARE_COMMANDS = 1024,
    MOST_COMMANDS = 1 << 20,
    RECORDED_COMMANDS = 1 << 16,
};

// Rounds up.
static int64_t output_frames(const atc_performance *performance, int64_t music_frames) {
    return (music_frames * performance->sample_rate + performance->music_rate - 1) /
           performance->music_rate;
}

static int64_t ramp_end(const atc_performance *performance, int64_t frame) {
    const int32_t ramp = (performance->music_rate + RAMPS_PER_SECOND - 1) / RAMPS_PER_SECOND;
    return frame + performance->delay + output_frames(performance, ramp);
}

static void note_stinger(atc_performance *performance, const char *id, int64_t frame,
                         bool with_pickup) {
    const atc_music *music = atc_player_music(performance->player);
    const atc_section_info stinger = atc_section_at(music, atc_music_find_section(music, id));
    const int64_t frames =
        (with_pickup ? stinger.pickup_frames : 0) + stinger.length_frames + stinger.tail_frames;
    performance->stinger_end =
        atc_max64(performance->stinger_end, frame + output_frames(performance, frames));
}

static void note_command(atc_performance *performance, const atc_script_command *command) {
    const int64_t now = command->frame;
    const bool paused = performance->paused_at != ATC_NEVER;
    switch (command->verb) {
    case ATC_SCRIPT_PLAY:
        performance->started_at = now;
        performance->silent_at = ATC_NEVER;
        performance->paused_at = ATC_NEVER;
        break;
    case ATC_SCRIPT_RESUME:
        if (paused && performance->stinger_end > ramp_end(performance, performance->paused_at)) {
            performance->stinger_end += now - performance->paused_at;
        }
        performance->paused_at = ATC_NEVER;
        break;
    case ATC_SCRIPT_PAUSE:
        performance->paused_at = paused ? performance->paused_at : now;
        break;
    case ATC_SCRIPT_STINGER:
        note_stinger(performance, command->name, now + performance->delay, true);
        break;
    case ATC_SCRIPT_STOP_NOW:
        performance->stinger_end = atc_min64(performance->stinger_end, ramp_end(performance, now));
        performance->paused_at = ATC_NEVER;
        break;
    default:
        break;
    }
}

static void note_event(atc_performance *performance, const atc_event *event) {
    if (event->type == ATC_EVENT_STOPPED || event->type == ATC_EVENT_FINISHED) {
        performance->silent_at = event->frame;
        performance->stinger_end = 0;
    } else if (event->type == ATC_EVENT_SECTION) {
        performance->silent_at = ATC_NEVER;
    } else if (event->type == ATC_EVENT_STINGER) {
        note_stinger(performance, event->name, event->frame, false);
    }
}

static void apply(atc_performance *performance, const atc_script_command *command) {
    const atc_status status = atc_script_apply(command, performance->player);
    if (status != ATC_OK && performance->failure == ATC_OK) {
        performance->failure = status;
        performance->failed_line = command->line;
    }
}

static void note_commands_before(atc_performance *performance, int64_t frame) {
    const atc_script_command *commands = performance->script.commands;
    while (performance->noted < performance->sent && commands[performance->noted].frame < frame) {
        note_command(performance, &commands[performance->noted++]);
    }
}

static void take_events(atc_performance *performance, atc_event_sink events) {
    atc_event event;
    while (atc_player_poll(performance->player, &event)) {
        note_commands_before(performance, event.frame - performance->delay + 1);
        note_event(performance, &event);
        events.take(events.context, &event);
    }
    note_commands_before(performance, performance->frame);
}

static bool is_set(const atc_script_command *command) {
    return command->verb == ATC_SCRIPT_SET || command->verb == ATC_SCRIPT_SET_NOW;
}

static atc_status start(atc_performance *performance, const char *section) {
    const atc_script *script = &performance->script;
    if (script->recording.present) {
        performance->silent_at = 0;
        return ATC_OK;
    }
    for (size_t i = 0; i < script->count && script->commands[i].frame == 0; i++) {
        if (is_set(&script->commands[i])) {
            apply(performance, &script->commands[i]);
        }
    }
    ATC_TRY(atc_player_play(performance->player, section));
    for (; performance->sent < script->count; performance->sent++) {
        const atc_script_command *command = &script->commands[performance->sent];
        if (command->frame > 0) {
            break;
        }
        if (!is_set(command)) {
            apply(performance, command);
        }
    }
    return ATC_OK;
}

// Finds the script's last revivals, and returns the most commands on one frame.
static int32_t survey_script(atc_performance *performance) {
    const atc_script_command *commands = performance->script.commands;
    size_t most = 0;
    for (size_t i = 0, first = 0; i < performance->script.count; i++) {
        const atc_script_verb verb = commands[i].verb;
        if (verb == ATC_SCRIPT_PLAY || verb == ATC_SCRIPT_STINGER) {
            performance->silence_ends_before = i + 1;
        }
        if (verb == ATC_SCRIPT_PLAY || verb == ATC_SCRIPT_RESUME || verb == ATC_SCRIPT_STOP_NOW) {
            performance->pause_ends_before = i + 1;
        }
        while (commands[first].frame < commands[i].frame) {
            first++;
        }
        most = i + 1 - first > most ? i + 1 - first : most;
    }
    return (int32_t)most;
}

static atc_status check_start(const atc_music *music, const atc_piece_request *request) {
    if (request->start == NULL) {
        return ATC_OK;
    }
    const int32_t index = atc_music_find_section(music, request->start);
    if (index < 0 || atc_section_at(music, index).kind != ATC_KIND_SECTION) {
        return ATC_CLI_FAIL(ATC_UNKNOWN_NAME, request->path, "`attacca info` lists the sections",
                            "--start names \"%s\", which is %s", request->start,
                            index < 0 ? "not a section" : "a stinger or a transition segment");
    }
    return ATC_OK;
}

static atc_status create_player(atc_performance *performance, const atc_piece_request *request,
                                atc_streaming streaming) {
    const int32_t commands = survey_script(performance);
    atc_player_options options = atc_player_options_defaults();
    options.sample_rate = performance->sample_rate;
    const atc_script_recording *recording = &performance->script.recording;
    options.seed = recording->present ? recording->seed : request->seed;
    options.cpu = request->cpu;
    options.streaming = streaming;
    options.max_voices = recording->present ? recording->max_voices : options.max_voices;
    options.record_capacity = request->record != NULL ? RECORDED_COMMANDS : 0;
    options.command_capacity = atc_min32(commands + SPARE_COMMANDS, MOST_COMMANDS);
    // An event may tell of a command a moment before the command has left its queue.
    options.timed_capacity = options.command_capacity;
    performance->most_waiting = (size_t)options.timed_capacity - SPARE_COMMANDS / 2;
    // Room for a bar, a beat and two markers on every frame of the longest block.
    options.event_capacity = 4 * ATC_CHUNK_FRAMES;
    ATC_TRY(atc_player_create(performance->music, &options, &performance->player));
    atc_stats stats;
    ATC_TRY(atc_player_get_stats(performance->player, &stats));
    performance->delay = output_frames(performance, stats.look_ahead_frames);
    return start(performance, request->start);
}

atc_music_options atc_performance_music_options(const atc_piece_request *request) {
    atc_music_options options = atc_music_options_defaults();
    options.host = request->host;
    options.cpu = request->cpu;
    return options;
}

atc_status atc_performance_open(atc_performance *performance, atc_music *music,
                                const atc_piece_request *request, atc_streaming streaming) {
    *performance = (atc_performance){
        .music = music,
        .block = request->block,
        .silent_at = ATC_NEVER,
        .paused_at = ATC_NEVER,
    };
    ATC_TRY(check_start(performance->music, request));
    performance->music_rate = atc_info_of(performance->music).sample_rate;
    performance->sample_rate =
        request->sample_rate != 0 ? request->sample_rate : performance->music_rate;
    if (request->script != NULL) {
        ATC_TRY(atc_script_open(request->script, performance->music, request->sample_rate,
                                request->host, &performance->script));
        performance->sample_rate = performance->script.sample_rate;
    }
    const atc_status status = create_player(performance, request, streaming);
    if (status != ATC_OK) {
        atc_cli_error(request->path, "", "cannot start a player: %s", atc_status_text(status));
    }
    return status;
}

atc_status atc_performance_open_song(atc_performance *performance, const atc_song *song,
                                     const atc_piece_request *request, atc_streaming streaming) {
    const atc_engine_options options = {.rack = atc_cli_rack_options(request->host, request->cpu),
                                        .offline = streaming == ATC_STREAMING_OFFLINE};
    *performance = (atc_performance){0};
    atc_engine *engine = NULL;
    ATC_TRY(atc_tell_if_out_of_memory(atc_engine_create(song, &options, &engine)));
    atc_music_retain(atc_engine_music(engine));
    atc_status status = ATC_INVALID_DATA;
    performance->music = atc_engine_music(engine);
    if (atc_engine_is_adaptive(engine)) {
        status = atc_performance_open(performance, performance->music, request, streaming);
    }
    performance->engine = engine;
    if (status == ATC_OK) {
        atc_engine_attach(engine, performance->player);
    }
    return status;
}

int64_t atc_performance_latency(const atc_performance *performance) {
    if (performance->engine == NULL) {
        return 0;
    }
    const double frames = atc_engine_get_state(performance->engine).latency;
    return atc_nearest_frame(frames / performance->music_rate, performance->sample_rate);
}

void atc_performance_close(atc_performance *performance) {
    atc_player_destroy(performance->player);
    atc_engine_destroy(performance->engine);
    atc_script_free(&performance->script);
    atc_music_close(performance->music);
}

static bool is_waiting_to_start(const atc_performance *performance) {
    atc_position now;
    return atc_player_get_position_at(performance->player, performance->frame, &now) == ATC_OK &&
           now.state == ATC_STATE_PLAYING && now.pass == 1 &&
           now.section_frame <= -atc_section_at(performance->music, now.section).pickup_frames;
}

int64_t atc_performance_await_start(atc_performance *performance, float first[static 2]) {
    // The player gives up waiting after half a second of frames.
    do {
        if (performance->frame % FRAMES_PER_NAP == 1) {
            atc_sleep_microseconds(NAP_MICROSECONDS);
        }
        atc_player_render(performance->player, first, 1);
        performance->frame++;
    } while (is_waiting_to_start(performance) && performance->frame < performance->sample_rate);
    const int64_t origin = performance->frame - 1;
    for (size_t i = performance->sent; i < performance->script.count; i++) {
        performance->script.commands[i].frame += origin;
    }
    return origin;
}

// Gives the player the commands before a frame, as many as it has room for.
static void send_before(atc_performance *performance, int64_t frame) {
    const atc_script *script = &performance->script;
    for (; performance->sent < script->count &&
           performance->sent - performance->noted < performance->most_waiting;
         performance->sent++) {
        const atc_script_command *command = &script->commands[performance->sent];
        if (command->frame >= frame) {
            break;
        }
        (void)atc_player_at(performance->player, command->frame);
        apply(performance, command);
    }
    (void)atc_player_at(performance->player, ATC_NOW);
}

void atc_performance_render(atc_performance *performance, float *out, size_t frames,
                            atc_event_sink events) {
    const atc_script *script = &performance->script;
    const int64_t end = performance->frame + (int64_t)frames;
    while (performance->frame < end) {
        int64_t until = atc_min64(performance->frame + (int64_t)performance->block, end);
        send_before(performance, until);
        if (performance->sent < script->count) {
            // Past the limit of commands on one frame, the rest come a frame late.
            until = atc_min64(until, atc_max64(script->commands[performance->sent].frame,
                                               performance->frame + 1));
        }
        atc_player_render(performance->player, out, (size_t)(until - performance->frame));
        out += 2 * (until - performance->frame);
        performance->frame = until;
        take_events(performance, events);
    }
}

void atc_performance_follow(atc_performance *performance, int64_t lead, atc_event_sink events) {
    atc_stats stats = {0};
    (void)atc_player_get_stats(performance->player, &stats);
    performance->frame = stats.frames;
    take_events(performance, events);
    send_before(performance, performance->frame + lead);
}

int64_t atc_performance_end(const atc_performance *performance) {
    // Until a play is heard, the state and the events are still those of what came before it.
    atc_position now;
    if (performance->frame <= performance->started_at + 2 * performance->delay ||
        atc_player_get_position_at(performance->player, performance->frame, &now) != ATC_OK) {
        return ATC_NEVER;
    }
    int64_t end = ATC_NEVER;
    const bool silent =
        performance->silent_at != ATC_NEVER && (now.state == ATC_STATE_STOPPED || now.section < 0);
    if (silent && performance->noted >= performance->silence_ends_before) {
        end = atc_max64(performance->silent_at, performance->stinger_end);
    }
    if (now.state == ATC_STATE_PAUSED && performance->noted >= performance->pause_ends_before &&
        performance->paused_at != ATC_NEVER) {
        end = atc_min64(end, ramp_end(performance, performance->paused_at));
    }
    return end < performance->frame ? end : ATC_NEVER;
}

int64_t atc_performance_last_cue(const atc_performance *performance) {
    const atc_script *script = &performance->script;
    const int64_t frame = script->count > 0 ? script->commands[script->count - 1].frame : 0;
    return frame > 0 ? frame + performance->delay : 0;
}

atc_status atc_performance_check(const atc_performance *performance) {
    if (performance->failure != ATC_OK) {
        atc_cli_error(NULL, "", "line %d of the script failed: %s", (int)performance->failed_line,
                      atc_status_text(performance->failure));
    }
    return performance->failure;
}

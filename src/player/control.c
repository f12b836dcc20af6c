// The control thread's calls: each checks its arguments and queues a command.
#include "player/player.h"

#include "base/random.h"
#include "base/sized.h"

#include <math.h>

static const atc_plan *plan_of(const atc_player *player) {
    return &player->control.deck->music->plan;
}

atc_status atc_player_queue(atc_player *player, const atc_command *command) {
    atc_command *queued = atc_ring_reserve(&player->commands);
    if (queued == NULL) {
        player->control.dropped_commands++;
        return ATC_QUEUE_FULL;
    }
    *queued = *command;
    atc_ring_commit(&player->commands);
    return ATC_OK;
}

static atc_status queue_when_due(atc_player *player, const atc_command *command) {
    atc_control_side *control = &player->control;
    if (control->due == ATC_NOW) {
        return atc_player_queue(player, command);
    }
    atc_timed_command *queued = atc_ring_reserve(&player->timed);
    if (queued == NULL) {
        control->dropped_commands++;
        return ATC_QUEUE_FULL;
    }
    *queued = (atc_timed_command){control->due, *command};
    atc_ring_commit(&player->timed);
    control->last_due = control->due;
    return ATC_OK;
}

atc_status atc_player_at(atc_player *player, int64_t frame) {
    if (player == NULL || (frame != ATC_NOW && frame < player->control.last_due)) {
        return ATC_INVALID_ARGUMENT;
    }
    player->control.due = frame;
    return ATC_OK;
}

static atc_status send_now(atc_player *player, atc_command_type type, int32_t index) {
    return atc_player_queue(
        player, &(atc_command){.type = type, .index = index, .deck = player->control.deck});
}

atc_status atc_player_cancel_timed(atc_player *player) {
    if (player == NULL) {
        return ATC_INVALID_ARGUMENT;
    }
    ATC_TRY(send_now(player, ATC_COMMAND_CANCEL_TIMED, (int32_t)atc_ring_written(&player->timed)));
    player->control.due = ATC_NOW;
    player->control.last_due = 0;
    return ATC_OK;
}

static atc_status send(atc_player *player, atc_command_type type, int32_t index, float value,
                       const atc_plan_move *call) {
    if (player == NULL) {
        return ATC_INVALID_ARGUMENT;
    }
    const atc_command command = {.type = type,
                                 .index = index,
                                 .value = value,
                                 .call = call == NULL ? atc_default_call() : *call,
                                 .deck = player->control.deck};
    return queue_when_due(player, &command);
}

// Games repeat their calls every frame, so each name is reported once.
static atc_status unknown(atc_player *player, const char *id, const char *what, const char *name) {
    atc_control_side *control = &player->control;
    const uint64_t hash = atc_hash_combine(atc_hash_text(id), atc_hash_text(name));
    for (int32_t i = 0; i < control->warned_count; i++) {
        if (control->warned[i] == hash) {
            return ATC_UNKNOWN_NAME;
        }
    }
    if (control->warned_count < ATC_WARNED_NAMES) {
        control->warned[control->warned_count++] = hash;
        atc_reporter reporter = {.host = &player->host, .file = control->deck->music->path};
        atc_report_warning(&reporter, id, "`attacca info` lists the names", "there is no %s \"%s\"",
                           what, name);
    }
    return ATC_UNKNOWN_NAME;
}

static atc_status find_section(atc_player *player, const char *name, atc_section_kind kind,
                               int32_t *section) {
    if (player == NULL || name == NULL) {
        return ATC_INVALID_ARGUMENT;
    }
    *section = atc_plan_find_section(plan_of(player), name);
    if (*section >= 0 && plan_of(player)->sections[*section].kind == kind) {
        return ATC_OK;
    }
    return kind == ATC_KIND_STINGER ? unknown(player, "unknown-stinger", "stinger", name)
                                    : unknown(player, "unknown-section", "playable section", name);
}

static atc_status find_parameter(atc_player *player, const char *name, int32_t *parameter) {
    if (player == NULL || name == NULL) {
        return ATC_INVALID_ARGUMENT;
    }
    *parameter = atc_plan_find_parameter(plan_of(player), name);
    return *parameter >= 0 ? ATC_OK : unknown(player, "unknown-parameter", "parameter", name);
}

static bool valid_fade(double beats) {
    return beats == ATC_UNSET || (beats >= 0 && beats <= ATC_MAX_FADE_BEATS);
}

// `destination` is the section whose markers the timing may name, or negative.
static atc_status read_timing(atc_player *player, const atc_timing *given, int32_t destination,
                              atc_plan_move *call) {
    atc_timing timing = atc_timing_defaults();
    ATC_TRY(atc_sized_read(&timing, sizeof timing, given));
    if (player == NULL || (uint32_t)timing.quantum > ATC_QUANTUM_EXIT_MARKER || timing.every < 0 ||
        (uint32_t)timing.fade_curve > ATC_FADE_EXPONENTIAL ||
        (uint32_t)timing.entry > ATC_ENTRY_MARKER || !valid_fade(timing.fade_out_beats) ||
        !valid_fade(timing.fade_in_beats)) {
        return ATC_INVALID_ARGUMENT;
    }
    *call = atc_default_call();
    call->quantum = timing.quantum;
    call->every = timing.quantum == ATC_QUANTUM_BARS ? atc_max32(timing.every, 1) : 1;
    call->fade_out_beats = timing.fade_out_beats;
    call->fade_in_beats = timing.fade_in_beats;
    call->fade_curve = timing.fade_curve;
    call->entry = timing.entry_marker == NULL ? timing.entry : ATC_ENTRY_MARKER;
    if (call->entry != ATC_ENTRY_MARKER) {
        return ATC_OK;
    }
    if (timing.entry_marker == NULL || destination < 0) {
        return ATC_INVALID_ARGUMENT;
    }
    call->entry_marker =
        atc_plan_find_marker(&plan_of(player)->sections[destination], timing.entry_marker);
    return call->entry_marker >= 0
               ? ATC_OK
               : unknown(player, "unknown-marker", "marker", timing.entry_marker);
}

atc_status atc_player_play(atc_player *player, const char *section) {
    return player == NULL ? ATC_INVALID_ARGUMENT : atc_player_play_from(player, section, 0);
}

atc_status atc_player_play_from(atc_player *player, const char *section, int64_t entry) {
    int32_t index = plan_of(player)->start;
    if (section != NULL) {
        ATC_TRY(find_section(player, section, ATC_KIND_SECTION, &index));
    }
    return queue_when_due(player, &(atc_command){.type = ATC_COMMAND_PLAY,
                                                 .index = index,
                                                 .delay = (int32_t)atc_min64(entry, INT32_MAX),
                                                 .call = atc_default_call(),
                                                 .deck = player->control.deck});
}

atc_status atc_player_goto(atc_player *player, const char *section, const atc_timing *timing) {
    int32_t index = ATC_TO_PREVIOUS;
    if (section == NULL || strcmp(section, ATC_PREVIOUS) != 0) {
        ATC_TRY(find_section(player, section, ATC_KIND_SECTION, &index));
    }
    atc_plan_move call;
    ATC_TRY(read_timing(player, timing, index, &call));
    return send(player, ATC_COMMAND_GOTO, index, 0, &call);
}

atc_status atc_player_stinger(atc_player *player, const char *stinger, const atc_timing *timing) {
    int32_t index = -1;
    atc_plan_move call;
    ATC_TRY(find_section(player, stinger, ATC_KIND_STINGER, &index));
    ATC_TRY(read_timing(player, timing, -1, &call));
    return send(player, ATC_COMMAND_STINGER, index, 0, &call);
}

atc_status atc_player_stop(atc_player *player, const atc_timing *timing) {
    atc_plan_move call;
    ATC_TRY(read_timing(player, timing, -1, &call));
    return send(player, ATC_COMMAND_STOP, -1, 0, &call);
}

atc_status atc_player_stop_now(atc_player *player) {
    return send(player, ATC_COMMAND_STOP_NOW, -1, 0, NULL);
}

atc_status atc_player_pause(atc_player *player) {
    return send(player, ATC_COMMAND_PAUSE, -1, 0, NULL);
}

atc_status atc_player_resume(atc_player *player) {
    return send(player, ATC_COMMAND_RESUME, -1, 0, NULL);
}

atc_status atc_player_reset_resume(atc_player *player, const char *section) {
    int32_t index = -1;
    if (section != NULL) {
        ATC_TRY(find_section(player, section, ATC_KIND_SECTION, &index));
    }
    return send(player, ATC_COMMAND_RESET_RESUME, index, 0, NULL);
}

static bool has_parameter(const atc_player *player, int32_t parameter) {
    return player != NULL && parameter >= 0 && parameter < plan_of(player)->parameter_count;
}

static atc_status set_value(atc_player *player, atc_command_type type, int32_t parameter,
                            float value) {
    if (!has_parameter(player, parameter) || isnan(value)) {
        return ATC_INVALID_ARGUMENT;
    }
    const float target = atc_parameter_conform(&plan_of(player)->parameters[parameter], value);
    const atc_guest *guest = &player->control.guest;
    if (guest->context != NULL && guest->withholds(guest->context, parameter, target)) {
        return ATC_OK;
    }
    ATC_TRY(send(player, type, parameter, target, NULL));
    player->control.deck->targets[parameter] = target;
    return ATC_OK;
}

atc_status atc_player_set_index(atc_player *player, int32_t parameter, float value) {
    return set_value(player, ATC_COMMAND_SET, parameter, value);
}

atc_status atc_player_set_index_now(atc_player *player, int32_t parameter, float value) {
    return set_value(player, ATC_COMMAND_SET_NOW, parameter, value);
}

atc_status atc_player_set(atc_player *player, const char *parameter, float value) {
    int32_t index = -1;
    ATC_TRY(find_parameter(player, parameter, &index));
    return set_value(player, ATC_COMMAND_SET, index, value);
}

atc_status atc_player_set_now(atc_player *player, const char *parameter, float value) {
    int32_t index = -1;
    ATC_TRY(find_parameter(player, parameter, &index));
    return set_value(player, ATC_COMMAND_SET_NOW, index, value);
}

atc_status atc_player_set_label(atc_player *player, const char *parameter, const char *label) {
    int32_t index = -1;
    ATC_TRY(find_parameter(player, parameter, &index));
    if (label == NULL) {
        return ATC_INVALID_ARGUMENT;
    }
    const int32_t value = atc_plan_find_label(&plan_of(player)->parameters[index], label);
    return value < 0 ? unknown(player, "unknown-label", "label", label)
                     : set_value(player, ATC_COMMAND_SET, index, (float)value);
}

atc_status atc_player_get_index(atc_player *player, int32_t parameter, float *target,
                                float *value) {
    if (!has_parameter(player, parameter)) {
        return ATC_INVALID_ARGUMENT;
    }
    atc_deck *deck = player->control.deck;
    if (target != NULL) {
        *target = deck->targets[parameter];
    }
    if (value != NULL) {
        *value = atomic_load_explicit(&deck->values[parameter], memory_order_relaxed);
    }
    return ATC_OK;
}

atc_status atc_player_get(atc_player *player, const char *parameter, float *target, float *value) {
    int32_t index = -1;
    ATC_TRY(find_parameter(player, parameter, &index));
    return atc_player_get_index(player, index, target, value);
}

static atc_status send_level(atc_player *player, atc_command_type type, int32_t index,
                             float decibels, const atc_plan_move *call) {
    if (isnan(decibels)) {
        return ATC_INVALID_ARGUMENT;
    }
    return send(player, type, index, (float)atc_clamp(decibels, ATC_SILENCE_DB, ATC_MAX_GAIN_DB),
                call);
}

atc_status atc_player_set_volume(atc_player *player, float decibels) {
    return send_level(player, ATC_COMMAND_VOLUME, -1, decibels, NULL);
}

atc_status atc_player_set_layer(atc_player *player, const char *layer, float decibels,
                                const atc_timing *timing) {
    atc_plan_move call;
    ATC_TRY(read_timing(player, timing, -1, &call));
    if (layer == NULL) {
        return ATC_INVALID_ARGUMENT;
    }
    const int32_t index = atc_plan_find_layer(plan_of(player), layer);
    return index < 0 ? unknown(player, "unknown-layer", "layer", layer)
                     : send_level(player, ATC_COMMAND_LAYER, index, decibels, &call);
}

atc_status atc_player_set_metering(atc_player *player, bool enabled) {
    return player == NULL ? ATC_INVALID_ARGUMENT
                          : send_now(player, ATC_COMMAND_METERING, enabled ? 1 : 0);
}

atc_status atc_player_replay_late(atc_player *player, int32_t check, int32_t delay) {
    if (player == NULL || check < 0 || delay < 1 || delay > ATC_MAX_DELAY) {
        return ATC_INVALID_ARGUMENT;
    }
    const atc_command command = {
        .type = ATC_COMMAND_LATE, .index = check, .delay = delay, .deck = player->control.deck};
    return queue_when_due(player, &command);
}

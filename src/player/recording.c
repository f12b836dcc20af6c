// The commands that a player was given, as a script.
#include "player/player.h"

#include "plan/words.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

void atc_player_record(atc_player *player, const atc_command *command) {
    if (player->options.record_capacity == 0 || command->type == ATC_COMMAND_METERING ||
        command->type == ATC_COMMAND_CANCEL_TIMED) {
        return;
    }
    atc_timed_command *recorded = atc_ring_reserve(&player->recorded);
    if (recorded == NULL) {
        atomic_store_explicit(&player->recording_lost, true, memory_order_relaxed);
        return;
    }
    *recorded = (atc_timed_command){player->audio.output_frame, *command};
    recorded->command.deck = player->audio.deck;
    atc_ring_commit(&player->recorded);
}

// Text that counts on past its capacity, so that a line which does not fit can be taken back.
typedef struct page {
    char *text;
    size_t capacity, length;
} page;

static void put_char(page *out, char character) {
    if (out->length < out->capacity) {
        out->text[out->length] = character;
    }
    out->length++;
}

// A game's locale may print a decimal comma.
ATC_PRINTF(2, 3)
static void put(page *out, const char *format, ...) {
    char piece[96];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(piece, sizeof piece, format, arguments);
    va_end(arguments);
    for (const char *next = piece; *next != '\0'; next++) {
        put_char(out, (char)(*next == ',' ? '.' : *next));
    }
}

static void put_name(page *out, const char *before, const char *name) {
    put(out, "%s\"", before);
    for (; *name != '\0'; name++) {
        if (*name == '"' || *name == '\\') {
            put_char(out, '\\');
        }
        put_char(out, *name);
    }
    put_char(out, '"');
}

static void put_call(page *out, const atc_plan *plan, const atc_command *command) {
    const atc_plan_move *call = &command->call;
    if (call->quantum != ATC_QUANTUM_DEFAULT) {
        put(out, " %s", atc_quantum_words[call->quantum]);
    }
    if (call->quantum == ATC_QUANTUM_BARS) {
        put(out, " every=%d", (int)call->every);
    }
    if (call->fade_out_beats >= 0) {
        put(out, " fadeOut=%.17g", call->fade_out_beats);
    }
    if (call->fade_in_beats >= 0) {
        put(out, " fadeIn=%.17g", call->fade_in_beats);
    }
    if (call->fade_curve != ATC_FADE_DEFAULT && command->type != ATC_COMMAND_LAYER) {
        put(out, " curve=%s", atc_fade_curve_words[call->fade_curve]);
    }
    if (command->type == ATC_COMMAND_GOTO && call->entry == ATC_ENTRY_MARKER) {
        put_name(out, " marker=", plan->sections[command->index].markers[call->entry_marker].name);
    } else if (command->type == ATC_COMMAND_GOTO && call->entry != ATC_ENTRY_DEFAULT) {
        put(out, " entry=%s", atc_entry_words[call->entry]);
    }
}

static void put_arguments(page *out, const atc_plan *plan, const atc_command *command) {
    switch (command->type) {
    case ATC_COMMAND_SET:
    case ATC_COMMAND_SET_NOW:
        if (plan->parameters[command->index].label_count > 0) {
            put_name(out, " ", plan->parameters[command->index].name);
            put_name(out, " ", plan->parameters[command->index].labels[(int32_t)command->value]);
            break;
        }
        put_name(out, " ", plan->parameters[command->index].name);
        put(out, " %.9g", (double)command->value);
        break;
    case ATC_COMMAND_LAYER:
        put_name(out, " ", plan->layers[command->index].id);
        put(out, " %.9g", (double)command->value);
        break;
    case ATC_COMMAND_VOLUME:
        put(out, " %.9g", (double)command->value);
        break;
    case ATC_COMMAND_LATE:
        put(out, " %d %d", (int)command->index, (int)command->delay);
        break;
    default:
        if (command->index == ATC_TO_PREVIOUS) {
            put(out, " " ATC_PREVIOUS);
        } else if (command->index >= 0) {
            put_name(out, " ", plan->sections[command->index].id);
        }
    }
}

static void put_line(page *out, const atc_timed_command *recorded) {
    static const char *const verbs[] = {
        [ATC_COMMAND_SET] = "set",           [ATC_COMMAND_SET_NOW] = "set-now",
        [ATC_COMMAND_PLAY] = "play",         [ATC_COMMAND_GOTO] = "goto",
        [ATC_COMMAND_STINGER] = "stinger",   [ATC_COMMAND_STOP] = "stop",
        [ATC_COMMAND_STOP_NOW] = "stop-now", [ATC_COMMAND_PAUSE] = "pause",
        [ATC_COMMAND_RESUME] = "resume",     [ATC_COMMAND_RESET_RESUME] = "reset-resume",
        [ATC_COMMAND_VOLUME] = "volume",     [ATC_COMMAND_LAYER] = "layer",
        [ATC_COMMAND_LATE] = "late",
    };
    const atc_command *command = &recorded->command;
    if (command->type == ATC_COMMAND_RELOAD || command->type == ATC_COMMAND_RESTORE) {
        put(out, "# %" PRId64 "f: a %s here cannot be replayed\n", recorded->frame,
            command->type == ATC_COMMAND_RELOAD ? "reload" : "restore");
        return;
    }
    put(out, "%" PRId64 "f %s", recorded->frame, verbs[command->type]);
    put_arguments(out, &command->deck->music->plan, command);
    if (command->type != ATC_COMMAND_LATE) {
        put_call(out, &command->deck->music->plan, command);
    }
    put_char(out, '\n');
}

static bool put_next_line(atc_player *player, page *out) {
    const atc_player_options *options = &player->options;
    const atc_timed_command *recorded = atc_ring_peek(&player->recorded);
    if (!player->control.recording_begun) {
        put(out, "0f recording rate=%d seed=%" PRIu64 " voices=%d\n", (int)options->sample_rate,
            options->seed, (int)options->max_voices);
    } else if (recorded != NULL) {
        put_line(out, recorded);
    }
    if (out->length >= out->capacity || (player->control.recording_begun && recorded == NULL)) {
        return false;
    }
    if (player->control.recording_begun) {
        atc_ring_pop(&player->recorded);
    }
    player->control.recording_begun = true;
    return true;
}

atc_status atc_player_read_recording(atc_player *player, char *text, size_t capacity,
                                     size_t *length) {
    if (player == NULL || text == NULL || length == NULL || capacity == 0 ||
        player->options.record_capacity == 0) {
        return ATC_INVALID_ARGUMENT;
    }
    page out = {text, capacity, 0};
    *length = 0;
    while (put_next_line(player, &out)) {
        *length = out.length;
    }
    text[*length] = '\0';
    if (*length == 0 && out.length > 0) {
        return ATC_BUFFER_TOO_SMALL;
    }
    return atomic_exchange(&player->recording_lost, false) ? ATC_QUEUE_FULL : ATC_OK;
}

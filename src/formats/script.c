#include "formats/script.h"

#include "base/host.h"
#include "director/voices.h"
#include "formats/script_line.h"
#include "plan/music.h"
#include "player/command.h"

#include <stdlib.h>

static int compare_commands(const void *left, const void *right) {
    const atc_script_command *a = left;
    const atc_script_command *b = right;
    if (a->frame != b->frame) {
        return a->frame < b->frame ? -1 : 1;
    }
    return a->line - b->line;
}

static atc_status read_recording(atc_script *script, const atc_words *words, int32_t asked_rate,
                                 atc_reporter *reporter) {
    static const char *const keys[] = {"rate", "seed", "voices"};
    uint64_t values[ATC_COUNT(keys)] = {0};
    bool valid = words->count == 2 + (int32_t)ATC_COUNT(keys) && script->count == 0 &&
                 !script->recording.present;
    for (size_t i = 0; valid && i < ATC_COUNT(keys); i++) {
        const atc_word *word = &words->items[2 + i];
        valid = word->key != NULL && strcmp(word->key, keys[i]) == 0 &&
                atc_parse_whole(word->text, &values[i]);
    }
    if (!valid || values[0] < ATC_MIN_SAMPLE_RATE || values[0] > ATC_MAX_SAMPLE_RATE ||
        values[2] < ATC_MIN_VOICES || values[2] > ATC_MAX_VOICES) {
        return ATC_FAIL(reporter, ATC_INVALID_DATA, "script-recording",
                        "keep one recording in a file, with its first line as the player wrote it",
                        "a recording begins with one line, `0f recording rate=HZ seed=N voices=N`");
    }
    script->sample_rate = (int32_t)values[0];
    script->recording = (atc_script_recording){true, values[1], (int32_t)values[2]};
    if (asked_rate != 0 && asked_rate != script->sample_rate) {
        return ATC_FAIL(reporter, ATC_INVALID_DATA, "script-recording", "leave out --rate",
                        "it was recorded at %d Hz, and cannot be replayed at %d Hz",
                        (int)script->sample_rate, (int)asked_rate);
    }
    return ATC_OK;
}

typedef struct script_reader {
    atc_script *script;
    const atc_music *music;
    int32_t asked_rate;
} script_reader;

static atc_status add_line(void *context, const atc_words *words, atc_reporter *reporter) {
    const script_reader *reader = context;
    atc_script *script = reader->script;
    if (words->count > 1 && strcmp(words->items[1].text, "recording") == 0) {
        return read_recording(script, words, reader->asked_rate, reporter);
    }
    atc_script_command command;
    ATC_TRY(atc_script_read_line(words, reader->music, script->sample_rate, reporter, &command));
    command.line = reporter->line;
    atc_script_command *commands = atc_grow(&script->host, script->commands, &script->capacity,
                                            script->count + 1, sizeof command);
    if (commands == NULL) {
        return ATC_FAIL(reporter, ATC_OUT_OF_MEMORY, "out-of-memory", "", "out of memory");
    }
    script->commands = commands;
    commands[script->count++] = command;
    return ATC_OK;
}

atc_status atc_script_open(const char *path, const atc_music *music, int32_t sample_rate,
                           const atc_host *host, atc_script *script) {
    *script = (atc_script){.sample_rate = sample_rate != 0 ? sample_rate : music->plan.sample_rate};
    ATC_TRY(atc_host_resolve(host, &script->host));
    const atc_status status = atc_script_read_lines(&script->host, path, add_line,
                                                    &(script_reader){script, music, sample_rate});
    if (status != ATC_OK) {
        atc_script_free(script);
    } else if (script->count > 1) {
        qsort(script->commands, script->count, sizeof *script->commands, compare_commands);
    }
    return status;
}

void atc_script_free(atc_script *script) {
    if (script->commands != NULL) {
        atc_release(&script->host, script->commands);
    }
    *script = (atc_script){0};
}

atc_status atc_script_apply(const atc_script_command *command, atc_player *player) {
    switch (command->verb) {
    case ATC_SCRIPT_SET:
        return atc_player_set(player, command->name, command->value);
    case ATC_SCRIPT_SET_NOW:
        return atc_player_set_now(player, command->name, command->value);
    case ATC_SCRIPT_GOTO:
        return atc_player_goto(player, command->name, &command->timing);
    case ATC_SCRIPT_STINGER:
        return atc_player_stinger(player, command->name, &command->timing);
    case ATC_SCRIPT_PAUSE:
        return atc_player_pause(player);
    case ATC_SCRIPT_RESUME:
        return atc_player_resume(player);
    case ATC_SCRIPT_STOP:
        return atc_player_stop(player, &command->timing);
    case ATC_SCRIPT_STOP_NOW:
        return atc_player_stop_now(player);
    case ATC_SCRIPT_PLAY:
        return atc_player_play(player, command->name);
    case ATC_SCRIPT_VOLUME:
        return atc_player_set_volume(player, command->value);
    case ATC_SCRIPT_LAYER:
        return atc_player_set_layer(player, command->name, command->value, &command->timing);
    case ATC_SCRIPT_RESET_RESUME:
        return atc_player_reset_resume(player, command->name);
    case ATC_SCRIPT_LATE:
        return atc_player_replay_late(player, command->index, command->delay);
    }
    return ATC_INVALID_ARGUMENT;
}

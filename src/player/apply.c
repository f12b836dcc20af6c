// Commands reaching the audio side, and events leaving it.
#include "player/player.h"

#include "base/maths.h"
#include "director/memory.h"

static void queue_event(void *context, atc_deck *deck, const atc_event *event) {
    atc_player *player = context;
    atc_audio_side *audio = &player->audio;
    atc_event stamped = *event;
    stamped.frame = atc_output_frame_of(audio, deck, event->frame);
    if (event->type == ATC_EVENT_SCHEDULED) {
        stamped.at = atc_output_frame_of(audio, deck, event->at);
    }
    if (audio->tap.see != NULL) {
        audio->tap.see(audio->tap.context, &deck->director, &stamped);
    }
    if (deck != audio->deck) {
        stamped.section = atc_plan_find_section(&audio->deck->music->plan, event->name);
    }
    atc_queued_event *queued = atc_ring_reserve(&player->events);
    if (queued == NULL) {
        audio->dropped_events++;
        return;
    }
    *queued = (atc_queued_event){stamped, audio->deck};
    atc_ring_commit(&player->events);
}

// Requests leave when the render ends, so no audio can arrive before that. Checks come in the same
// order in a replay, where a number is enough to say which were late.
static int32_t lateness(void *context, bool ready) {
    atc_player *player = context;
    atc_audio_side *audio = &player->audio;
    atc_command late = {.type = ATC_COMMAND_LATE, .index = audio->checks};
    audio->checks = late.index == INT32_MAX ? 0 : late.index + 1;
    const atc_late_check *replayed = &audio->late[late.index % ATC_LATE_CHECKS];
    if (!ready) {
        late.delay = (int32_t)atc_min64(audio->render_end - audio->output.mix_frame, ATC_MAX_DELAY);
    } else if (replayed->check == late.index) {
        late.delay = replayed->delay;
    }
    if (late.delay > 0) {
        atc_player_record(player, &late);
    }
    return late.delay;
}

atc_deck_sink atc_player_sink(atc_player *player) {
    return (atc_deck_sink){player, queue_event, lateness};
}

// With nothing to hear there is no click to hide, and a ramp would only soften what starts next.
static void move_level(atc_audio_side *audio, atc_ramp *ramp, float target, int32_t frames) {
    const atc_director *director = &audio->deck->director;
    const bool audible = !atc_output_frozen(&audio->output) &&
                         (director->phase == ATC_PHASE_PLAYING || atc_director_sounding(director));
    if (target != ramp->to) {
        atc_ramp_retarget(ramp, audio->output.mix_frame, target, audible ? frames : 0);
    }
}

static void resume(atc_audio_side *audio, int32_t frames) {
    if (audio->output.paused) {
        audio->output.paused = false;
        move_level(audio, &audio->output.presence, 1, frames);
    }
}

// A paused player is already silent, so there the cut is instant.
static void cut(atc_audio_side *audio, int32_t frames) {
    const int32_t fade = atc_output_frozen(&audio->output) ? 0 : frames;
    atc_director_cut(&audio->deck->director, fade);
    for (atc_deck *deck = audio->leaving; deck != NULL; deck = deck->next_leaving) {
        atc_director_cut(&deck->director, fade);
    }
    resume(audio, frames);
}

static void apply(atc_player *player, const atc_command *command) {
    atc_audio_side *audio = &player->audio;
    atc_director *director = &audio->deck->director;
    const int32_t cut_frames = atc_cut_frames(director->plan->sample_rate);
    switch (command->type) {
    case ATC_COMMAND_SET:
    case ATC_COMMAND_SET_NOW:
        atc_director_set(director, command->index, command->value,
                         command->type == ATC_COMMAND_SET_NOW);
        break;
    case ATC_COMMAND_PLAY:
        cut(audio, cut_frames);
        atc_director_play(director, command->index, command->delay);
        break;
    case ATC_COMMAND_GOTO:
        atc_director_goto(director, command->index, &command->call);
        break;
    case ATC_COMMAND_STINGER:
        atc_director_stinger(director, command->index, &command->call);
        break;
    case ATC_COMMAND_STOP:
        atc_director_stop(director, &command->call);
        break;
    case ATC_COMMAND_STOP_NOW:
        cut(audio, cut_frames);
        break;
    case ATC_COMMAND_PAUSE:
        move_level(audio, &audio->output.presence, 0, cut_frames);
        audio->output.paused = true;
        break;
    case ATC_COMMAND_RESUME:
        resume(audio, cut_frames);
        break;
    case ATC_COMMAND_RESET_RESUME:
        atc_director_reset_resume(director, command->index);
        break;
    case ATC_COMMAND_VOLUME:
        move_level(audio, &audio->output.volume, (float)atc_gain_from_db(command->value),
                   atc_ramp_frames(director->plan->sample_rate));
        break;
    case ATC_COMMAND_LAYER:
        atc_director_set_layer(director, command->index, (float)atc_gain_from_db(command->value),
                               &command->call);
        break;
    case ATC_COMMAND_METERING:
        audio->deck->mixer.metering = command->index != 0;
        break;
    case ATC_COMMAND_CANCEL_TIMED:
        while (!atc_ring_passed(&player->timed, (uint32_t)command->index)) {
            atc_ring_pop(&player->timed);
        }
        break;
    case ATC_COMMAND_LATE:
        audio->late[command->index % ATC_LATE_CHECKS] =
            (atc_late_check){command->index, command->delay};
        break;
    case ATC_COMMAND_RELOAD:
        atc_player_name_heir(player, command->deck);
        break;
    case ATC_COMMAND_RESTORE:
        atc_player_adopt_restored(player, command->deck);
        break;
    }
}

static bool translate_section(atc_command *command, const atc_plan *from, const atc_plan *to) {
    if (command->index < 0) {
        return true;
    }
    const atc_plan_section *section = &from->sections[command->index];
    command->index = atc_section_of_kind(to, section->id, section->kind);
    if (command->index < 0 && command->type == ATC_COMMAND_PLAY) {
        command->index = to->start;
    }
    if (command->index >= 0 && command->call.entry_marker >= 0) {
        command->call.entry_marker = atc_plan_find_marker(
            &to->sections[command->index], section->markers[command->call.entry_marker].name);
        command->call.entry = command->call.entry_marker < 0 ? ATC_ENTRY_START : ATC_ENTRY_MARKER;
    }
    return command->index >= 0;
}

// The game goes by the old music until it hears of a reload. False if the thing named is gone.
static bool translate(atc_command *command, const atc_plan *from, const atc_plan *to) {
    switch (command->type) {
    case ATC_COMMAND_SET:
    case ATC_COMMAND_SET_NOW:
        command->index = atc_parameter_counterpart(from, command->index, to, &command->value);
        return command->index >= 0;
    case ATC_COMMAND_LAYER:
        command->index = atc_plan_find_layer(to, from->layers[command->index].id);
        return command->index >= 0;
    case ATC_COMMAND_PLAY:
    case ATC_COMMAND_GOTO:
    case ATC_COMMAND_STINGER:
    case ATC_COMMAND_RESET_RESUME:
        return translate_section(command, from, to);
    default:
        return true;
    }
}

// Games set their parameters every frame, mostly to what they already are.
static bool changes_nothing(const atc_director *director, const atc_command *command) {
    if (command->type != ATC_COMMAND_SET && command->type != ATC_COMMAND_SET_NOW) {
        return false;
    }
    const atc_parameter *parameter = &director->parameters.all[command->index];
    const bool jumps = command->type == ATC_COMMAND_SET_NOW || director->phase == ATC_PHASE_IDLE;
    return parameter->target == command->value && (!jumps || parameter->value == parameter->target);
}

static void deliver(atc_player *player, atc_command *command) {
    atc_deck *deck = player->audio.deck;
    const bool applies = command->deck == deck ||
                         translate(command, &command->deck->music->plan, &deck->music->plan);
    if (applies && !changes_nothing(&deck->director, command)) {
        if (command->type != ATC_COMMAND_LATE) {
            atc_player_record(player, command);
        }
        apply(player, command);
    }
}

// Only those that are waiting now, so that a busy control thread cannot keep a render from ending.
void atc_player_apply_commands(atc_player *player) {
    for (uint32_t waiting = atc_ring_waiting(&player->commands); waiting > 0; waiting--) {
        deliver(player, atc_ring_peek(&player->commands));
        atc_ring_pop(&player->commands);
    }
}

int64_t atc_player_apply_timed(atc_player *player) {
    for (uint32_t waiting = atc_ring_waiting(&player->timed); waiting > 0; waiting--) {
        atc_timed_command *timed = atc_ring_peek(&player->timed);
        if (timed->frame > player->audio.output_frame) {
            return timed->frame;
        }
        deliver(player, &timed->command);
        atc_ring_pop(&player->timed);
    }
    return ATC_NEVER;
}

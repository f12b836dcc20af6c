// The audio thread's side of the player.
#include "player/player.h"

#include "base/maths.h"

static int64_t output_frame_of(const atc_audio_side *audio, const atc_deck *deck, int64_t frame) {
    return atc_converter_to_output(&audio->converter,
                                   audio->mix_frame + frame - deck->director.now);
}

static void queue_event(void *context, atc_deck *deck, const atc_event *event) {
    atc_player *player = context;
    atc_event *queued = atc_ring_reserve(&player->events);
    if (queued == NULL) {
        player->audio.dropped_events++;
        return;
    }
    *queued = *event;
    queued->frame = output_frame_of(&player->audio, deck, event->frame);
    if (event->type == ATC_EVENT_SCHEDULED) {
        queued->at = output_frame_of(&player->audio, deck, event->at);
    }
    atc_ring_commit(&player->events);
}

static bool in_time(void *context, bool ready) {
    (void)context;
    return ready;
}

atc_deck_sink atc_player_sink(atc_player *player) {
    return (atc_deck_sink){player, queue_event, in_time};
}

// With nothing to hear there is no click to hide, and a ramp would only soften what starts next.
static void move_level(atc_audio_side *audio, atc_ramp *ramp, float target, int32_t frames) {
    const atc_director *director = &audio->deck->director;
    // Between two passes of a section with no tail, no voice has both begun and not ended.
    const bool audible = !atc_player_frozen(audio) &&
                         (director->phase == ATC_PHASE_PLAYING || atc_director_sounding(director));
    if (target != ramp->to) {
        atc_ramp_retarget(ramp, audio->mix_frame, target, audible ? frames : 0);
    }
}

static void resume(atc_audio_side *audio, int32_t frames) {
    if (audio->paused) {
        audio->paused = false;
        move_level(audio, &audio->presence, 1, frames);
    }
}

// A paused player is already silent, so there the cut is instant.
static void cut(atc_audio_side *audio, int32_t frames) {
    atc_director_cut(&audio->deck->director, atc_player_frozen(audio) ? 0 : frames);
    resume(audio, frames);
}

void atc_player_apply(atc_player *player, const atc_command *command) {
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
        atc_director_play(director, command->index);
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
        move_level(audio, &audio->presence, 0, cut_frames);
        audio->paused = true;
        break;
    case ATC_COMMAND_RESUME:
        resume(audio, cut_frames);
        break;
    case ATC_COMMAND_RESET_RESUME:
        atc_director_reset_resume(director, command->index);
        break;
    case ATC_COMMAND_VOLUME:
        move_level(audio, &audio->volume, (float)atc_gain_from_db(command->value),
                   atc_ramp_frames(director->plan->sample_rate));
        break;
    case ATC_COMMAND_LAYER:
        atc_director_set_layer(director, command->index, (float)atc_gain_from_db(command->value),
                               &command->call);
        break;
    case ATC_COMMAND_METERING:
        audio->deck->mixer.metering = command->index != 0;
        break;
    }
}

// Only those that are waiting now, so that a busy control thread cannot keep a render from ending.
static void apply_commands(atc_player *player) {
    for (uint32_t waiting = atc_ring_waiting(&player->commands); waiting > 0; waiting--) {
        atc_player_apply(player, atc_ring_peek(&player->commands));
        atc_ring_pop(&player->commands);
    }
}

static int32_t until_end(const atc_ramp *ramp, int64_t now, int32_t frames) {
    return atc_ramp_moving(ramp, now) ? (int32_t)atc_min64(frames, ramp->end - now) : frames;
}

// Mixes as many of the frames as nothing changes in, and returns how many that was.
static int32_t mix_span(atc_player *player, float *out, int32_t frames) {
    atc_audio_side *audio = &player->audio;
    const int64_t now = audio->mix_frame;
    const bool frozen = atc_player_frozen(audio);
    if (!frozen) {
        frames = atc_min32(frames, atc_deck_step(audio->deck));
        frames = until_end(&audio->volume, now, until_end(&audio->presence, now, frames));
    }
    atc_player_note_course(player);
    memset(out, 0, (size_t)frames * 2 * sizeof(float));
    if (!frozen) {
        atc_deck_mix(audio->deck, out, frames);
        atc_apply_ramps(audio->deck->mixer.kernels, out, frames, now, &audio->volume,
                        &audio->presence, &audio->curve);
    }
    audio->mix_frame += frames;
    return frames;
}

static void mix(atc_player *player, float *out, int64_t frames) {
    for (int64_t done = 0; done < frames;) {
        done +=
            mix_span(player, out + 2 * done, (int32_t)atc_min64(frames - done, ATC_SPAN_FRAMES));
    }
}

static void mix_and_convert(atc_player *player, float *out, int64_t frames) {
    atc_audio_side *audio = &player->audio;
    atc_converter *converter = &audio->converter;
    for (int64_t done = 0; done < frames; done += converter->chunk) {
        const int64_t first = audio->output_frame + done;
        const int32_t count = (int32_t)atc_min64(frames - done, converter->chunk);
        mix(player, atc_converter_make_room(converter, first, audio->mix_frame),
            atc_converter_mixed_by(converter, first + count) - audio->mix_frame);
        atc_resampler_run(converter->resampler, converter->window, converter->window_first,
                          out + 2 * done, first, count);
    }
}

void atc_player_render(atc_player *player, float *out, size_t frames) {
    if (out == NULL || frames == 0) {
        return;
    }
    if (player == NULL) {
        memset(out, 0, frames * 2 * sizeof(float));
        return;
    }
    atc_audio_side *audio = &player->audio;
    const int64_t block_start = audio->output_frame;
    apply_commands(player);
    if (audio->converter.resampler == NULL) {
        mix(player, out, (int64_t)frames);
    } else {
        mix_and_convert(player, out, (int64_t)frames);
    }
    audio->output_frame += (int64_t)frames;
    atc_deck_finish_render(audio->deck, (int32_t)atc_min64((int64_t)frames, ATC_READY_FRAMES));
    atc_player_publish(player, block_start);
}

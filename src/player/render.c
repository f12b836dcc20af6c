// The render function.
#include "player/player.h"

static int32_t until_end(const atc_ramp *ramp, int64_t now, int32_t frames) {
    return atc_ramp_moving(ramp, now) ? (int32_t)atc_min64(frames, ramp->end - now) : frames;
}

// Settles this frame on every deck, and returns how many frames nothing changes in.
static int32_t step(atc_player *player, int32_t frames) {
    atc_audio_side *audio = &player->audio;
    int32_t steady = atc_deck_step(audio->deck);
    if (audio->heir != NULL && atc_player_hand_over(player)) {
        steady = atc_deck_step(audio->deck);
    }
    for (atc_deck *deck = audio->leaving; deck != NULL; deck = deck->next_leaving) {
        steady = atc_min32(steady, atc_deck_step(deck));
    }
    if (audio->performer.step != NULL) {
        steady = atc_min32(steady, audio->performer.step(audio->performer.context));
    }
    const atc_output *output = &audio->output;
    steady = until_end(&output->presence, output->mix_frame, atc_min32(steady, frames));
    return until_end(&output->volume, output->mix_frame, steady);
}

static void mix_decks(atc_audio_side *audio, float *out, int32_t frames) {
    for (atc_deck *deck = audio->leaving; deck != NULL; deck = deck->next_leaving) {
        atc_deck_mix(deck, out, frames);
    }
    atc_deck_mix(audio->deck, out, frames);
}

static void perform(atc_audio_side *audio, float *out, int32_t frames) {
    audio->performer.mix(audio->performer.context, out, frames);
    for (atc_deck *deck = audio->leaving; deck != NULL; deck = deck->next_leaving) {
        deck->director.now += frames;
    }
    audio->deck->director.now += frames;
}

static int32_t mix_span(atc_player *player, float *out, int32_t frames) {
    atc_audio_side *audio = &player->audio;
    atc_output *output = &audio->output;
    const bool frozen = atc_output_frozen(output);
    frames = frozen ? frames : step(player, frames);
    atc_player_note_course(player);
    memset(out, 0, (size_t)frames * 2 * sizeof(float));
    if (!frozen) {
        if (audio->performer.mix != NULL) {
            perform(audio, out, frames);
        } else {
            mix_decks(audio, out, frames);
        }
        atc_apply_ramps(audio->deck->mixer.kernels, out, frames, output->mix_frame, &output->volume,
                        &output->presence, &audio->curve);
    }
    output->mix_frame += frames;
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
        const int64_t first = audio->output_frame + audio->clock_shift + done;
        const int32_t count = (int32_t)atc_min64(frames - done, converter->chunk);
        mix(player, atc_converter_make_room(converter, first, audio->output.mix_frame),
            atc_converter_mixed_by(converter, first + count) - audio->output.mix_frame);
        atc_resampler_run(converter->resampler, converter->window, converter->window_first,
                          out + 2 * done, first, count);
    }
}

static bool waits_for_restored_audio(atc_audio_side *audio) {
    if (audio->output_frame >= audio->hold_until) {
        return false;
    }
    const atc_director *director = &audio->deck->director;
    for (uint64_t rest = director->voices.used; rest != 0;) {
        const int32_t slot = atc_take_bit(&rest);
        const bool due = director->voices.slots[slot].start <
                         director->now + audio->deck->lanes.pool.read_ahead / 4;
        if (due && !atc_deck_voice_ready(audio->deck, slot)) {
            return true;
        }
    }
    audio->hold_until = 0;
    return false;
}

static void serve_save_request(atc_player *player) {
    if (atomic_load_explicit(&player->save_request, memory_order_relaxed) == NULL) {
        return;
    }
    atc_archive *archive = atomic_exchange(&player->save_request, NULL);
    if (archive != NULL) {
        atc_player_write_state(player, archive);
        atomic_store(&player->save_done, true);
    }
}

static void render_between_commands(atc_player *player, float *out, int64_t frames) {
    atc_audio_side *audio = &player->audio;
    if (waits_for_restored_audio(audio)) {
        memset(out, 0, (size_t)frames * 2 * sizeof(float));
        audio->clock_shift -= frames;
    } else if (audio->converter.resampler == NULL) {
        mix(player, out, frames);
    } else {
        mix_and_convert(player, out, frames);
    }
    audio->output_frame += frames;
}

static void render(atc_player *player, float *out, int64_t frames) {
    atc_audio_side *audio = &player->audio;
    const int64_t block_start = audio->output_frame;
    if (audio->performer.begin != NULL) {
        audio->performer.begin(audio->performer.context);
    }
    atc_player_apply_commands(player);
    serve_save_request(player);
    audio->render_end =
        atc_converter_mixed_by(&audio->converter, block_start + audio->clock_shift + frames);
    while (audio->output_frame < block_start + frames) {
        const int64_t until = atc_min64(atc_player_apply_timed(player), block_start + frames);
        render_between_commands(player, out + 2 * (audio->output_frame - block_start),
                                until - audio->output_frame);
    }

    const int32_t elapsed = (int32_t)atc_min64(frames, ATC_READY_FRAMES);
    atc_deck_finish_render(audio->deck, elapsed);
    atc_player_tend_other_decks(player, elapsed);
    atc_player_publish(player, block_start);
    atc_player_retire_silent_decks(player);
}

void atc_player_render(atc_player *player, float *out, size_t frames) {
    if (out == NULL || frames == 0) {
        return;
    }
    // The control thread takes the audio side only to save a player that had stopped rendering.
    int nobody = ATC_OWNER_NONE;
    if (player == NULL ||
        !atomic_compare_exchange_strong_explicit(&player->owner, &nobody, ATC_OWNER_RENDER,
                                                 memory_order_acquire, memory_order_relaxed)) {
        memset(out, 0, frames * 2 * sizeof(float));
        return;
    }
    atomic_store_explicit(&player->render_thread, atc_thread_identity(), memory_order_relaxed);
    render(player, out, (int64_t)frames);
    atomic_store_explicit(&player->owner, ATC_OWNER_NONE, memory_order_release);
}

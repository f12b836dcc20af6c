// Pulling a sound from the game's callback, through a resampler if its rate differs.
#include "mixer/sound.h"

static void rewind_callback(atc_sound *sound) {
    if (sound->callback.rewind != NULL) {
        sound->callback.rewind(sound->callback.context);
    }
    sound->state.since_rewind = 0;
}

void atc_callback_restart(atc_sound *sound) {
    atc_callback_state *state = &sound->state;
    rewind_callback(sound);
    state->pulled = 0;
    state->given = 0;
    state->end = ATC_NEVER;
    atc_converter_refill(&state->converter, NULL, 0, 0);
}

// Silence follows the end.
static void pull(atc_sound *sound, bool loop, float *out, int64_t frames) {
    atc_callback_state *state = &sound->state;
    int64_t done = 0;
    while (done < frames && state->end == ATC_NEVER) {
        const int64_t left =
            sound->own_frames > 0 ? sound->own_frames - state->since_rewind : ATC_NEVER;
        const size_t asked = (size_t)atc_min64(frames - done, left);
        const size_t said = sound->callback.read(sound->callback.context, out + 2 * done, asked);
        const int64_t count = (int64_t)(said < asked ? said : asked);
        done += count;
        state->since_rewind += count;
        if (said >= asked && count < left) {
            continue;
        }
        if (loop && sound->callback.rewind != NULL && state->since_rewind > 0) {
            rewind_callback(sound);
        } else {
            state->end = atc_converter_to_output(&state->converter, state->pulled + done);
        }
    }
    memset(out + 2 * done, 0, (size_t)(frames - done) * 2 * sizeof(float));
    state->pulled += frames;
}

int32_t atc_callback_read(atc_sound *sound, bool loop, float *out, int32_t frames) {
    atc_callback_state *state = &sound->state;
    atc_converter *converter = &state->converter;
    if (converter->resampler == NULL) {
        pull(sound, loop, out, frames);
    }
    for (int32_t done = 0; converter->resampler != NULL && done < frames;
         done += converter->chunk) {
        const int64_t first = state->given + done;
        const int32_t count = atc_min32(frames - done, converter->chunk);
        float *room = atc_converter_make_room(converter, first, state->pulled);
        pull(sound, loop, room, atc_converter_mixed_by(converter, first + count) - state->pulled);
        atc_resampler_run(converter->resampler, converter->window, converter->window_first,
                          out + 2 * done, first, count);
    }
    state->given += frames;
    return (int32_t)atc_min64(frames, state->end - (state->given - frames));
}

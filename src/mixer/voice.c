#include "mixer/voice.h"

float atc_voice_gain_at(const atc_mixer_voice *voice, float intensity) {
    if (intensity >= voice->intensity_to || intensity <= voice->intensity_from) {
        return intensity >= voice->intensity_to ? voice->full_gain : 0;
    }
    return (float)(voice->full_gain * ((double)intensity - voice->intensity_from) /
                   ((double)voice->intensity_to - voice->intensity_from));
}

int32_t atc_voice_span(const atc_mixer_voice *voice, int32_t frames) {
    frames = atc_fader_span(&voice->gain, voice->clock, frames);
    frames = atc_fader_span(&voice->presence, voice->clock, frames);
    return voice->sound->source == NULL ? frames
                                        : (int32_t)atc_min64(frames, voice->end - voice->position);
}

static atc_block read_piece(atc_mixer_voice *voice, int64_t frame, int32_t most) {
    const atc_sound *sound = voice->sound;
    if (frame >= sound->head_frames) {
        return atc_stream_read(voice->stream, frame, most);
    }
    return (atc_block){sound->head + 2 * frame, frame, atc_min64(frame + most, sound->head_frames),
                       sound->faint};
}

// In place if the frames lie together, else gathered in `buffer`.
static atc_block read_stored(atc_mixer_voice *voice, float *buffer, int32_t frames) {
    atc_block whole = {buffer, voice->position, voice->position + frames, false};
    for (int64_t frame = whole.first; frame < whole.end;) {
        const atc_block piece = read_piece(voice, frame, (int32_t)(whole.end - frame));
        if (piece.first == whole.first && piece.end == whole.end) {
            return piece;
        }
        atc_block_copy(piece, buffer + 2 * (frame - whole.first));
        whole.faint = whole.faint || piece.faint;
        frame = piece.end;
    }
    return whole;
}

static atc_block advance_stored(atc_mixer_voice *voice, atc_mixer_scratch *scratch, int32_t frames,
                                bool audible) {
    atc_stream *stream = voice->stream;
    if (stream != NULL) {
        atc_stream_expect(stream, voice->sound, voice->position,
                          voice->loop ? voice->loop_start : -1);
    }
    const atc_block block =
        audible ? read_stored(voice, scratch->samples.samples, frames) : (atc_block){0};
    if (stream != NULL) {
        scratch->starved_frames += stream->pool.starved_frames;
        stream->pool.starved_frames = 0;
    }
    voice->position += frames;
    if (voice->position == voice->end) {
        voice->position = voice->loop_start;
        voice->ended = !voice->loop;
    }
    return block;
}

int32_t atc_voice_mix(atc_mixer_voice *voice, atc_mixer_scratch *scratch, float *out,
                      int32_t frames) {
    float *buffer = scratch->samples.samples;
    atc_mix_input input = atc_fader_product(scratch->kernels, &voice->gain, &voice->presence,
                                            voice->clock, frames, scratch->curves);
    atc_block block = {.samples = buffer, .faint = true};
    if (voice->sound->source != NULL) {
        block = advance_stored(voice, scratch, frames, input.gain != 0);
    } else {
        frames = atc_callback_read(voice->sound, voice->loop, buffer, frames);
        voice->ended = voice->sound->state.given >= voice->sound->state.end;
    }
    input.samples = block.samples;
    if (input.samples != NULL && input.gain != 0 && frames > 0) {
        if (block.faint && (input.curve != NULL || input.gain != 1)) {
            scratch->kernels->scale(buffer, &(atc_mix_input){.samples = block.samples, .gain = 1},
                                    frames);
            input.samples = buffer;
        }
        scratch->kernels->add(out, &input, 1, NULL, frames);
    }
    voice->clock += frames;
    voice->ended = voice->ended ||
                   (voice->leaving && atc_fader_frames_left(&voice->presence, voice->clock) == 0);
    return frames;
}

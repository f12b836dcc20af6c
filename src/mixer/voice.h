// One sound as it plays. The control thread prepares it, and from then on it is the audio thread's.
#ifndef ATC_MIXER_VOICE_H
#define ATC_MIXER_VOICE_H

#include "mixer/fader.h"
#include "mixer/stream.h"

typedef struct atc_mixer_voice {
    atc_sound *sound;
    atc_stream *stream; // null unless it streams
    struct atc_mixer_request *request;
    bool loop;
    int64_t loop_start, end; // in the mixer's frames, like `position`
    float full_gain, intensity_from, intensity_to;

    int64_t position;
    int64_t clock; // stands still while its bus is frozen
    atc_fader gain, presence;
    bool leaving; // it ends when `presence` holds
    bool ended;
} atc_mixer_voice;

// What mixing a span needs beside the voices.
typedef struct atc_mixer_scratch {
    const atc_mix_kernels *kernels;
    atc_span_buffer samples, curves[2];
    uint64_t starved_frames;
} atc_mixer_scratch;

float atc_voice_gain_at(const atc_mixer_voice *voice, float intensity);

// Shortens a span so that no fade of the voice ends inside it, nor its audio.
int32_t atc_voice_span(const atc_mixer_voice *voice, int32_t frames);

// Adds a span to `out`, and returns how many of its frames came before the voice's end.
int32_t atc_voice_mix(atc_mixer_voice *voice, atc_mixer_scratch *scratch, float *out,
                      int32_t frames);

#endif

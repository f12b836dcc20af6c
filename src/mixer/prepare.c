// Turning a track into voices, with all that they will need.
#include "mixer/mixer.h"

#include "base/maths.h"

atc_status atc_read_gain(float decibels, float *gain) {
    if (!(decibels <= ATC_MAX_GAIN_DB)) {
        return ATC_INVALID_ARGUMENT;
    }
    *gain = (float)atc_gain_from_db(decibels);
    return ATC_OK;
}

// Why the layers cannot play together, or null.
static const char *find_mismatch(const atc_mixer *mixer, const atc_track *track) {
    int64_t length = 0;
    for (const atc_track_layer *layer = track->layers; layer < track->layers + track->layer_count;
         layer++) {
        const atc_sound *sound = layer->sound;
        if (sound == NULL || sound->mixer != mixer ||
            sound->mixer_rate != mixer->options.sample_rate) {
            return "a sound is null or belongs to another mixer";
        }
        if (!(layer->intensity_from >= 0 && layer->intensity_from <= layer->intensity_to &&
              layer->intensity_to <= 1)) {
            return "a layer's intensities must rise within 0 to 1";
        }
        if (sound->own_rate != track->layers->sound->own_rate) {
            return "the stems have different sample rates";
        }
        if (sound->own_frames != 0 && length != 0 && sound->own_frames != length) {
            return "the stems have different lengths";
        }
        length = sound->own_frames != 0 ? sound->own_frames : length;
        for (const atc_track_layer *earlier = track->layers;
             sound->source == NULL && earlier < layer; earlier++) {
            if (earlier->sound == sound) {
                return "one callback cannot be two stems";
            }
        }
    }
    return NULL;
}

static const char *find_bad_loop(const atc_track *track, const atc_sound *sound) {
    if (!track->loop) {
        return NULL;
    }
    if (sound->source == NULL) {
        const bool whole = track->loop_start == 0 && track->loop_end == 0;
        return whole && (sound->callback.rewind != NULL || sound->own_frames == 0)
                   ? NULL
                   : "a callback can only loop whole, and needs a rewind to";
    }
    const int64_t end = track->loop_end != 0 ? track->loop_end : sound->own_frames;
    return track->loop_start >= 0 && track->loop_start < end && end <= sound->own_frames
               ? NULL
               : "the loop must lie inside the sound";
}

static int64_t mixer_frame(const atc_sound *sound, int64_t own_frame) {
    return (own_frame * sound->mixer_rate + sound->own_rate / 2) / sound->own_rate;
}

static atc_status prepare_stored(atc_mixer *mixer, atc_mixer_voice *voice, const atc_track *track) {
    const atc_sound *sound = voice->sound;
    voice->end = sound->source->frames;
    if (track->loop) {
        voice->loop_start = atc_min64(mixer_frame(sound, track->loop_start), voice->end - 1);
    }
    if (track->loop && track->loop_end != 0) {
        voice->end = atc_min64(
            atc_max64(mixer_frame(sound, track->loop_end), voice->loop_start + 1), voice->end);
    }
    if (voice->end <= sound->head_frames) {
        return ATC_OK;
    }
    atc_arena *arena = &voice->request->arena;
    voice->stream = atc_arena_allocate(arena, 1, sizeof *voice->stream);
    if (voice->stream == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    const bool offline = mixer->options.streaming == ATC_STREAMING_OFFLINE;
    ATC_TRY(atc_stream_init(voice->stream, arena, sound, offline ? 0 : mixer->read_ahead));
    return offline ? ATC_OK : atc_mixer_add_stream(mixer, voice->stream);
}

atc_status atc_request_add_voices(atc_mixer *mixer, atc_mixer_request *request,
                                  const atc_track *track, float intensity) {
    const char *fault = find_mismatch(mixer, track);
    for (int32_t i = 0; fault == NULL && i < track->layer_count; i++) {
        fault = find_bad_loop(track, track->layers[i].sound);
    }
    if (fault != NULL) {
        atc_reporter reporter = {.host = &mixer->host};
        return ATC_FAIL(&reporter, ATC_INVALID_ARGUMENT, "bad-track", "see attacca/controller.h",
                        "%s", fault);
    }
    request->voices =
        atc_arena_allocate(&request->arena, (size_t)track->layer_count, sizeof *request->voices);
    if (request->voices == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    for (const atc_track_layer *layer = track->layers; layer < track->layers + track->layer_count;
         layer++) {
        atc_mixer_voice *voice = &request->voices[request->voice_count++];
        *voice = (atc_mixer_voice){.sound = layer->sound,
                                   .request = request,
                                   .loop = track->loop,
                                   .intensity_from = layer->intensity_from,
                                   .intensity_to = layer->intensity_to};
        atomic_fetch_add(&layer->sound->holders, 1);
        ATC_TRY(atc_read_gain(layer->gain_db, &voice->full_gain));
        voice->gain = atc_fader_holding(atc_voice_gain_at(voice, intensity));
        if (layer->sound->source != NULL) {
            ATC_TRY(prepare_stored(mixer, voice, track));
        }
    }
    return ATC_OK;
}

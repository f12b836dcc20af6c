// The mixer's render function.
#include "mixer/mixer.h"

static int32_t steady_frames(const atc_mixer *mixer, int32_t frames) {
    const atc_mixer_audio *audio = &mixer->audio;
    for (const atc_bus *bus = audio->buses; bus < audio->buses + mixer->options.bus_count; bus++) {
        frames = atc_fader_span(&bus->gain, audio->elapsed, frames);
        frames = atc_fader_span(&bus->presence, audio->elapsed, frames);
    }
    for (int32_t i = 0; i < audio->voice_count; i++) {
        if (!atc_mixer_frozen(audio, audio->voices[i]->request->bus)) {
            frames = atc_voice_span(audio->voices[i], frames);
        }
    }
    return frames;
}

static void mix_voices(atc_mixer_audio *audio, int32_t frames) {
    for (int32_t i = 0; i < audio->voice_count; i++) {
        atc_mixer_voice *voice = audio->voices[i];
        atc_mixer_request *request = voice->request;
        if (!atc_mixer_frozen(audio, request->bus)) {
            const int32_t sounded = atc_voice_mix(
                voice, &audio->scratch, atc_bus_open(&audio->buses[request->bus], frames), frames);
            request->frame = atc_max64(request->frame, audio->frame + sounded);
        }
    }
}

// Every bus is scaled before any is ducked, so that their order does not matter.
static void sum_buses(atc_mixer *mixer, int32_t frames) {
    atc_mixer_audio *audio = &mixer->audio;
    atc_mixer_scratch *scratch = &audio->scratch;
    atc_bus *master = &audio->buses[ATC_MASTER_BUS];
    const atc_bus *end = audio->buses + mixer->options.bus_count;
    for (atc_bus *bus = master + 1; bus < end; bus++) {
        atc_bus_scale(bus, scratch->kernels, audio->elapsed, frames, scratch->curves);
    }
    for (atc_bus *bus = master + 1; bus < end; bus++) {
        const atc_mix_input input =
            atc_bus_duck(bus, &audio->buses[bus->duck.under], frames, scratch->curves[0].samples);
        if (bus->filled) {
            scratch->kernels->add(atc_bus_open(master, frames), &input, 1, NULL, frames);
        }
    }
    atc_bus_scale(master, scratch->kernels, audio->elapsed, frames, scratch->curves);
}

static int32_t mix_span(atc_mixer *mixer, float *out, int32_t frames) {
    atc_mixer_audio *audio = &mixer->audio;
    frames = steady_frames(mixer, (int32_t)atc_min64(frames, atc_mixer_apply_due(mixer)));
    for (int32_t i = 0; i < mixer->options.bus_count; i++) {
        audio->buses[i].filled = false;
    }
    mix_voices(audio, frames);
    sum_buses(mixer, frames);
    memcpy(out, atc_bus_open(&audio->buses[ATC_MASTER_BUS], frames),
           (size_t)frames * 2 * sizeof(float));
    audio->frame += frames;
    audio->elapsed += frames;
    atc_mixer_retire(mixer);
    return frames;
}

void atc_mixer_render(atc_mixer *mixer, float *out, size_t frames) {
    frames = out == NULL ? 0 : frames;
    size_t done = 0;
    if (mixer != NULL) {
        atc_mixer_audio *audio = &mixer->audio;
        atc_mixer_receive(mixer);
        while (done < frames && audio->frame < INT64_MAX) {
            const size_t most = frames - done < ATC_SPAN_FRAMES ? frames - done : ATC_SPAN_FRAMES;
            const int32_t count = mix_span(mixer, out + 2 * done, (int32_t)most);
            if (audio->limiter != NULL) {
                atc_limiter_process(audio->limiter, out + 2 * done, out + 2 * done + 1, 2, count);
            }
            done += (size_t)count;
        }
        atomic_store_explicit(&mixer->rendered_until, audio->frame, memory_order_relaxed);
        atomic_store_explicit(&mixer->voices_playing, audio->voice_count, memory_order_relaxed);
        atomic_store_explicit(&mixer->starved_frames, audio->scratch.starved_frames,
                              memory_order_relaxed);
    }
    if (done < frames) {
        memset(out + 2 * done, 0, (frames - done) * 2 * sizeof(float));
    }
}

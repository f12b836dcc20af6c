// A ZzFX sound's rendered keys, which threads add and read without a lock.
#include "base/host.h"
#include "base/maths.h"
#include "base/memory.h"
#include "synth/channels.h"
#include "synth/zzfx.h"

#include <stdatomic.h>

struct atc_zzfx_sound {
    atc_host host;
    atomic_int holders;
    atc_zzfx_params params;
    int32_t frames; // of every key
    _Atomic(float *) keys[ATC_MIDI_NUMBERS];
};

atc_status atc_zzfx_open(const char *params, const atc_host *host, atc_zzfx_sound **sound) {
    if (sound == NULL) {
        return ATC_INVALID_ARGUMENT;
    }
    *sound = NULL;
    if (params == NULL) {
        return ATC_INVALID_ARGUMENT;
    }
    atc_host resolved;
    ATC_TRY(atc_host_resolve(host, &resolved));
    atc_reporter reporter = {.host = &resolved};
    atc_zzfx_params parsed;
    ATC_TRY(atc_zzfx_parse(params, &reporter, &parsed));
    atc_zzfx_sound *made = atc_allocate(&resolved, 1, sizeof *made);
    if (made == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    made->host = resolved;
    made->params = parsed;
    made->frames = atc_zzfx_frames(&parsed);
    atomic_init(&made->holders, 1);
    *sound = made;
    return ATC_OK;
}

atc_status atc_zzfx_prepare(atc_zzfx_sound *sound, int32_t key) {
    if (sound == NULL || key < 0 || key >= ATC_MIDI_NUMBERS) {
        return ATC_INVALID_ARGUMENT;
    }
    if (atomic_load(&sound->keys[key]) != NULL) {
        return ATC_OK;
    }
    float *samples = atc_allocate(&sound->host, (size_t)sound->frames + 1, sizeof *samples);
    if (samples == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    // Octaves are exact, as the last bit of the frequency shows in the noise.
    const int32_t steps = key + 3;
    const int32_t octaves = steps / 12;
    atc_zzfx_params params = sound->params;
    params.at[ATC_ZZFX_FREQUENCY] = 440.0 / 64 * (1 << octaves) * atc_pow(2, (steps % 12) / 12.0);
    atc_zzfx_generate(&params, samples);
    float *absent = NULL;
    if (!atomic_compare_exchange_strong(&sound->keys[key], &absent, samples)) {
        atc_release(&sound->host, samples);
    }
    return ATC_OK;
}

const float *atc_zzfx_samples(const atc_zzfx_sound *sound, int32_t key, int32_t *frames) {
    *frames = sound->frames;
    return atomic_load_explicit(&sound->keys[key], memory_order_acquire);
}

const atc_host *atc_zzfx_host(const atc_zzfx_sound *sound) {
    return &sound->host;
}

void atc_zzfx_retain(atc_zzfx_sound *sound) {
    atomic_fetch_add_explicit(&sound->holders, 1, memory_order_relaxed);
}

void atc_zzfx_close(atc_zzfx_sound *sound) {
    if (sound == NULL || atomic_fetch_sub_explicit(&sound->holders, 1, memory_order_acq_rel) > 1) {
        return;
    }
    const atc_host host = sound->host;
    for (int32_t key = 0; key < ATC_MIDI_NUMBERS; key++) {
        atc_release(&host, atomic_load(&sound->keys[key]));
    }
    atc_release(&host, sound);
}

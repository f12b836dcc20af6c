#include "editor/output.h"

#include "base/thread.h"
#include "base/util.h"

#include <math.h>
#include <stdlib.h>

enum {
    HEARD_FRAMES = 30 * ATC_OUTPUT_RATE,
    TRANSIT_FRAMES = 1 << 18,
    FADE_WAIT_MILLISECONDS = 100,
    // After a longer stall the clock goes on from there.
    MOST_LATE_NANOSECONDS = 200000000,
};

enum {
    STEADY,
    FADING,
    FADED
};

static void add_source(atc_editor_output *output, int32_t slot, float *out, size_t frames) {
    const atc_output_source *source = &output->sources[slot];
    const int fade = atomic_load(&output->fades[slot]);
    if (source->render == NULL || fade == FADED) {
        return;
    }
    float part[2 * ATC_OUTPUT_BLOCK];
    source->render(source->context, part, frames);
    for (size_t i = 0; i < frames; i++) {
        const float gain = fade == FADING ? 1 - (float)i / (float)frames : 1;
        out[2 * i] += gain * part[2 * i];
        out[2 * i + 1] += gain * part[2 * i + 1];
    }
    if (fade == FADING) {
        atomic_store(&output->fades[slot], FADED);
    }
}

static void render(void *context, float *out, size_t frames) {
    atc_editor_output *output = context;
    memset(out, 0, 2 * frames * sizeof *out);
    for (size_t done = 0; done < frames; done += ATC_OUTPUT_BLOCK) {
        for (int32_t slot = 0; slot < ATC_OUTPUT_SOURCES; slot++) {
            add_source(output, slot, out + 2 * done,
                       frames - done < ATC_OUTPUT_BLOCK ? frames - done : ATC_OUTPUT_BLOCK);
        }
    }
    float *kept = NULL;
    for (size_t i = 0; i < frames && (kept = atc_ring_reserve(&output->sounded)) != NULL; i++) {
        memcpy(kept, out + 2 * i, 2 * sizeof *out);
        atc_ring_commit(&output->sounded);
    }
}

static void *keep_time(void *context) {
    atc_editor_output *output = context;
    int64_t due = atc_clock_nanoseconds();
    while (!atomic_load(&output->closing)) {
        float block[2 * ATC_OUTPUT_BLOCK];
        (void)pthread_mutex_lock(&output->clock_lock);
        render(output, block, ATC_OUTPUT_BLOCK);
        (void)pthread_mutex_unlock(&output->clock_lock);
        const int64_t now = atc_clock_nanoseconds();
        due = atc_max64(due, now - MOST_LATE_NANOSECONDS) +
              (int64_t)ATC_OUTPUT_BLOCK * 1000000000 / ATC_OUTPUT_RATE;
        atc_sleep_microseconds((int32_t)atc_max64((due - now) / 1000, 100));
    }
    return NULL;
}

atc_status atc_output_open(atc_editor_output *output, const atc_host *host) {
    memset(output, 0, sizeof *output);
    output->arena.host = host;
    output->device = (atc_audio_device){.sample_rate = ATC_OUTPUT_RATE,
                                        .buffer_frames = ATC_OUTPUT_BLOCK,
                                        .render = render,
                                        .context = output};
    output->heard = atc_arena_allocate_raw(&output->arena, HEARD_FRAMES, 2 * sizeof(float));
    if (output->heard != NULL && atc_ring_init(&output->sounded, &output->arena, TRANSIT_FRAMES,
                                               2 * sizeof(float)) == ATC_OK) {
        output->has_device = atc_audio_device_open(&output->device);
        if (output->has_device) {
            atc_audio_device_run(&output->device, true);
            return ATC_OK;
        }
        if (pthread_mutex_init(&output->clock_lock, NULL) == 0 &&
            pthread_create(&output->clock, NULL, keep_time, output) == 0) {
            return ATC_OK;
        }
    }
    atc_arena_free(&output->arena);
    return ATC_OUT_OF_MEMORY;
}

void atc_output_close(atc_editor_output *output) {
    if (output->has_device) {
        atc_audio_device_close(&output->device);
    } else {
        atomic_store(&output->closing, true);
        (void)pthread_join(output->clock, NULL);
        (void)pthread_mutex_destroy(&output->clock_lock);
    }
    atc_arena_free(&output->arena);
}

static void let_run(atc_editor_output *output, bool running) {
    if (output->has_device) {
        atc_audio_device_run(&output->device, running);
    } else {
        (void)(running ? pthread_mutex_unlock : pthread_mutex_lock)(&output->clock_lock);
    }
}

void atc_output_set(atc_editor_output *output, int32_t slot, atc_output_source source) {
    if (output->sources[slot].render != NULL) {
        atomic_store(&output->fades[slot], FADING);
        for (int32_t i = 0;
             i < FADE_WAIT_MILLISECONDS && atomic_load(&output->fades[slot]) != FADED; i++) {
            atc_sleep_microseconds(1000);
        }
    }
    let_run(output, false);
    output->sources[slot] = source;
    atomic_store(&output->fades[slot], STEADY);
    let_run(output, true);
}

void atc_output_collect(atc_editor_output *output) {
    for (uint32_t count = atc_ring_waiting(&output->sounded); count > 0; count--) {
        float *frame = output->heard + 2 * (output->frames++ % HEARD_FRAMES);
        memcpy(frame, atc_ring_peek(&output->sounded), 2 * sizeof *frame);
        atc_ring_pop(&output->sounded);
        output->peaks[0] = fmaxf(output->peaks[0], fabsf(frame[0]));
        output->peaks[1] = fmaxf(output->peaks[1], fabsf(frame[1]));
    }
}

float *atc_output_heard(atc_editor_output *output, int64_t *first, size_t *frames) {
    atc_output_collect(output);
    *first = atc_min64(atc_max64(*first, output->frames - HEARD_FRAMES), output->frames);
    *frames = (size_t)(output->frames - *first);
    float *samples = calloc(2 * *frames + 1, sizeof *samples);
    for (size_t i = 0; samples != NULL && i < *frames; i++) {
        memcpy(samples + 2 * i, output->heard + 2 * (((size_t)*first + i) % HEARD_FRAMES),
               2 * sizeof *samples);
    }
    return samples;
}

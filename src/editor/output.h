// Where the editor's sound goes: to the device, or without one to a clock that keeps time. It sums
// a few sources, and keeps the last half minute.
#ifndef ATC_EDITOR_OUTPUT_H
#define ATC_EDITOR_OUTPUT_H

#include "base/ring.h"
#include "device/audio_device.h"

#include <pthread.h>

#define ATC_OUTPUT_RATE 48000
#define ATC_OUTPUT_BLOCK 512
#define ATC_OUTPUT_SOURCES 2

typedef struct atc_output_source {
    void (*render)(void *context, float *out, size_t frames); // null for silence
    void *context;
} atc_output_source;

typedef struct atc_editor_output {
    atc_audio_device device;
    bool has_device;
    pthread_t clock;
    pthread_mutex_t clock_lock;
    atomic_bool closing;

    atc_output_source sources[ATC_OUTPUT_SOURCES];
    _Atomic int fades[ATC_OUTPUT_SOURCES];
    atc_arena arena;
    atc_ring sounded; // of stereo frames, on their way to `heard`

    // The control thread's.
    float *heard;
    int64_t frames; // so far
    float peaks[2]; // since they were last cleared
} atc_editor_output;

// It must stay where it is until it is closed. After a failure there is nothing to close.
atc_status atc_output_open(atc_editor_output *output, const atc_host *host);
void atc_output_close(atc_editor_output *output);

// Fades the old source out. Once this returns, that is not rendered again.
void atc_output_set(atc_editor_output *output, int32_t slot, atc_output_source source);

// Brings the control thread's fields up to date. Call it several times a second.
void atc_output_collect(atc_editor_output *output);

// The frames from *first on, or from the oldest that is kept, for free(). Null without memory.
float *atc_output_heard(atc_editor_output *output, int64_t *first, size_t *frames);

#endif

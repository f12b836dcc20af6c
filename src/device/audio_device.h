// The default sound device, as stereo floats. SDL converts only if the hardware differs.
#ifndef ATC_DEVICE_AUDIO_DEVICE_H
#define ATC_DEVICE_AUDIO_DEVICE_H

#include "attacca/base.h"

typedef struct atc_audio_device {
    // Yours to fill in. `render` runs on the device's thread.
    int32_t sample_rate;
    int32_t buffer_frames;
    void (*render)(void *context, float *out, size_t frames);
    void *context;

    uint32_t id;
    double latency_seconds; // an estimate: SDL does not tell
    char why[256];          // it did not open
} atc_audio_device;

// Opens it paused. A driver that makes no sound counts as no device, unless SDL_AUDIODRIVER asks
// for it. The struct must not move until it is closed.
bool atc_audio_device_open(atc_audio_device *device);
void atc_audio_device_close(atc_audio_device *device);

void atc_audio_device_run(atc_audio_device *device, bool running);

#endif

#include "device/audio_device.h"

#include <SDL.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

static void SDLCALL fill(void *context, Uint8 *bytes, int size) {
    atc_audio_device *device = context;
    device->render(device->context, (float *)(void *)bytes, (size_t)size / (2 * sizeof(float)));
}

static bool is_unasked_for_silence(const char *driver) {
    const char *asked = SDL_getenv("SDL_AUDIODRIVER");
    const bool silent = strcmp(driver, "dummy") == 0 || strcmp(driver, "disk") == 0;
    return silent && (asked == NULL || strstr(asked, driver) == NULL);
}

static const char *try_to_open(atc_audio_device *device) {
    (void)SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    (void)SDL_SetHint("SDL_AUDIO_DEVICE_APP_NAME", "Attacca");
    if (SDL_Init(SDL_INIT_AUDIO) != 0) {
        return SDL_GetError();
    }
    if (is_unasked_for_silence(SDL_GetCurrentAudioDriver())) {
        return "only a silent driver is available";
    }
    const SDL_AudioSpec wanted = {
        .freq = device->sample_rate,
        .format = AUDIO_F32SYS,
        .channels = 2,
        .samples = (Uint16)device->buffer_frames,
        .callback = fill,
        .userdata = device,
    };
    device->id = SDL_OpenAudioDevice(NULL, 0, &wanted, NULL, 0);
    // One buffer is playing while the next is made.
    device->latency_seconds = 2.0 * device->buffer_frames / device->sample_rate;
    return device->id == 0 ? SDL_GetError() : NULL;
}

bool atc_audio_device_open(atc_audio_device *device) {
    // ALSA prints a page about each card that it does not find.
    const int messages = dup(STDERR_FILENO);
    const int nowhere = open("/dev/null", O_WRONLY);
    if (messages >= 0 && nowhere >= 0) {
        (void)dup2(nowhere, STDERR_FILENO);
    }
    const char *why = try_to_open(device);
    if (messages >= 0) {
        (void)dup2(messages, STDERR_FILENO);
        (void)close(messages);
    }
    if (nowhere >= 0) {
        (void)close(nowhere);
    }
    if (why != NULL) {
        (void)snprintf(device->why, sizeof device->why, "%s", why);
        SDL_Quit();
    }
    return why == NULL;
}

void atc_audio_device_close(atc_audio_device *device) {
    SDL_CloseAudioDevice(device->id);
    SDL_Quit();
}

void atc_audio_device_run(atc_audio_device *device, bool running) {
    SDL_PauseAudioDevice(device->id, running ? 0 : 1);
}

#include "outputs.h"

#include <math.h>
#include <sndfile.h>
#include <stdio.h>

#define BLOCK_FRAMES 512

static bool complain(const char *what, const char *why) {
    (void)fprintf(stderr, "drum_machine: %s: %s\n", what, why);
    return false;
}

// The sound device and the file both pull through here.
static void SDLCALL pull_audio(void *context, Uint8 *bytes, int size) {
    output *self = context;
    atc_transport_render(self->transport, self->kit, (float *)(void *)bytes,
                         (size_t)size / (2 * sizeof(float)));
}

bool output_to_speakers(output *self) {
    const SDL_AudioSpec wanted = {.freq = SAMPLE_RATE,
                                  .format = AUDIO_F32SYS,
                                  .channels = 2,
                                  .samples = BLOCK_FRAMES,
                                  .callback = pull_audio,
                                  .userdata = self};
    self->kit = kit_create();
    if (self->kit != NULL && SDL_Init(SDL_INIT_AUDIO) == 0) {
        self->speakers = SDL_OpenAudioDevice(NULL, 0, &wanted, NULL, 0);
    }
    if (self->speakers == 0) {
        return complain("no sound device; try --wav or --midi-out", SDL_GetError());
    }
    SDL_PauseAudioDevice(self->speakers, 0);
    return true;
}

static size_t send_block(output *self, size_t frames) {
    atc_transport_block block;
    atc_transport_advance(self->transport, frames, &block);
    for (size_t i = 0; i < block.message_count; i++) {
        uint8_t bytes[3];
        const size_t size = atc_midi_encode(&block.messages[i], bytes);
        (void)rtmidi_out_send_message(self->port, bytes, (int)size);
    }
    return block.frames;
}

// Every millisecond, advances by the frames that the clock says have passed.
static int SDLCALL send_midi(void *context) {
    output *self = context;
    const Uint64 start = SDL_GetPerformanceCounter();
    const double frames_per_count = SAMPLE_RATE / (double)SDL_GetPerformanceFrequency();
    for (Uint64 frame = 0; SDL_AtomicGet(&self->closing) == 0; SDL_Delay(1)) {
        const Uint64 now =
            (Uint64)((double)(SDL_GetPerformanceCounter() - start) * frames_per_count);
        while (frame < now) {
            frame += send_block(self, (size_t)(now - frame));
        }
    }
    return 0;
}

static bool open_port(RtMidiOutPtr port, const char *wanted) {
    const unsigned count = port->ok ? rtmidi_get_port_count(port) : 0;
    for (unsigned i = 0; i < count; i++) {
        char name[256];
        if (rtmidi_get_port_name(port, i, name, &(int){sizeof name}) > 0 &&
            strstr(name, wanted) != NULL) {
            rtmidi_open_port(port, i, "out");
            return port->ok;
        }
    }
    return false;
}

bool output_to_midi(output *self, const char *name) {
    enum RtMidiApi systems[8];
    const int count = rtmidi_get_compiled_api(systems, 8);
    for (int i = 0; i < count && self->port == NULL; i++) {
        self->port = rtmidi_out_create(systems[i], "Drum machine");
        if (!open_port(self->port, name)) {
            rtmidi_out_free(self->port);
            self->port = NULL;
        }
    }
    if (self->port == NULL) {
        return complain(name, "no such MIDI port; `attacca ports` lists them");
    }
    self->sender = SDL_CreateThread(send_midi, "MIDI", self);
    return self->sender != NULL || complain("no thread", SDL_GetError());
}

void output_close(output *self) {
    SDL_CloseAudioDevice(self->speakers);
    SDL_AtomicSet(&self->closing, 1);
    SDL_WaitThread(self->sender, NULL);
    if (self->port != NULL) {
        (void)atc_transport_stop(self->transport);
        (void)send_block(self, 0); // the note-offs of whatever was held
        SDL_Delay(100);            // closing drops what the driver has not passed on
        rtmidi_out_free(self->port);
    }
    atc_instrument_destroy(self->kit);
    atc_transport_destroy(self->transport);
}

static bool write_block(output *self, SNDFILE *file, long frames) {
    float block[2 * BLOCK_FRAMES];
    frames = frames < BLOCK_FRAMES ? frames : BLOCK_FRAMES;
    pull_audio(self, (Uint8 *)block, (int)(2 * sizeof(float)) * (int)frames);
    return sf_writef_float(file, block, frames) == frames;
}

bool write_wav(const pattern *steps, int bars, const char *path) {
    SF_INFO format = {
        .samplerate = SAMPLE_RATE, .channels = 2, .format = SF_FORMAT_WAV | SF_FORMAT_FLOAT};
    SNDFILE *file = sf_open(path, SFM_WRITE, &format);
    if (file == NULL) {
        return complain(path, sf_strerror(NULL));
    }
    output offline = {pattern_start(steps), .kit = kit_create()};
    bool written = offline.transport != NULL && offline.kit != NULL;
    // Rounded down, so that the next bar's first hit is never part of it.
    long left = (long)floor(bars * 4 * 60.0 * SAMPLE_RATE / steps->bpm);
    for (; written && left > 0; left -= BLOCK_FRAMES) {
        written = write_block(&offline, file, left);
    }
    (void)atc_transport_stop(offline.transport);
    while (written && atc_instrument_is_sounding(offline.kit)) {
        written = write_block(&offline, file, BLOCK_FRAMES);
    }
    output_close(&offline);
    return (sf_close(file) == 0 && written) || complain(path, "cannot be written");
}

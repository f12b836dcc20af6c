// OpenAL Soft as a stem mixer, set up as cheaply as it can be: a loopback device, direct channels,
// and its own low-pass on the filtered lanes.
#ifndef ATC_BENCH_OPENAL_PEER_H
#define ATC_BENCH_OPENAL_PEER_H

#define AL_ALEXT_PROTOTYPES
#include <AL/al.h>
#include <AL/alc.h>
#include <AL/alext.h>
#include <AL/efx.h>

#include <stdbool.h>

#define PEER_LANES 16
#define PEER_BUFFERS 3 // for each lane

typedef struct openal_peer {
    ALCdevice *device;
    ALCcontext *context;
    ALuint sources[PEER_LANES];
    ALuint buffers[PEER_LANES][PEER_BUFFERS];
    ALuint lowpass;
} openal_peer;

// Odd lanes are filtered.
void peer_open(openal_peer *peer, int output_rate);
void peer_close(openal_peer *peer);

// The first half of the lanes fades out as `progress` goes from 0 to 1, and the second half in.
void peer_crossfade(openal_peer *peer, float progress, float layer_gain);

void peer_set_lowpass(openal_peer *peer, float high_gain);
void peer_render(openal_peer *peer, float *out, int frames);

#endif

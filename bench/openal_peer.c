#include "openal_peer.h"

#include "measure.h"

void peer_open(openal_peer *peer, int output_rate) {
    const ALCint attributes[] = {ALC_FORMAT_CHANNELS_SOFT,
                                 ALC_STEREO_SOFT,
                                 ALC_FORMAT_TYPE_SOFT,
                                 ALC_FLOAT_SOFT,
                                 ALC_FREQUENCY,
                                 output_rate,
                                 ALC_OUTPUT_LIMITER_SOFT,
                                 ALC_FALSE,
                                 ALC_MAX_AUXILIARY_SENDS,
                                 0,
                                 0};
    peer->device = alcLoopbackOpenDeviceSOFT(NULL);
    require(peer->device != NULL, "opening OpenAL's loopback device");
    peer->context = alcCreateContext(peer->device, attributes);
    require(peer->context != NULL && alcMakeContextCurrent(peer->context),
            "creating OpenAL's context");
    alGenSources(PEER_LANES, peer->sources);
    alGenFilters(1, &peer->lowpass);
    alFilteri(peer->lowpass, AL_FILTER_TYPE, AL_FILTER_LOWPASS);
    for (int lane = 0; lane < PEER_LANES; lane++) {
        alSourcei(peer->sources[lane], AL_DIRECT_CHANNELS_SOFT, AL_TRUE);
        alGenBuffers(PEER_BUFFERS, peer->buffers[lane]);
    }
    peer_set_lowpass(peer, 0.2F);
    require(alGetError() == AL_NO_ERROR, "setting up OpenAL's sources");
}

void peer_close(openal_peer *peer) {
    for (int lane = 0; lane < PEER_LANES; lane++) {
        ALint state = 0;
        alGetSourcei(peer->sources[lane], AL_SOURCE_STATE, &state);
        require(state == AL_PLAYING && alGetError() == AL_NO_ERROR,
                "keeping OpenAL's lanes sounding");
        alDeleteSources(1, &peer->sources[lane]);
        alDeleteBuffers(PEER_BUFFERS, peer->buffers[lane]);
    }
    alDeleteFilters(1, &peer->lowpass);
    (void)alcMakeContextCurrent(NULL);
    alcDestroyContext(peer->context);
    (void)alcCloseDevice(peer->device);
}

void peer_crossfade(openal_peer *peer, float progress, float layer_gain) {
    alDeferUpdatesSOFT();
    for (int lane = 0; lane < PEER_LANES; lane++) {
        alSourcef(peer->sources[lane], AL_GAIN,
                  layer_gain * (lane < PEER_LANES / 2 ? 1 - progress : progress));
    }
    alProcessUpdatesSOFT();
}

void peer_set_lowpass(openal_peer *peer, float high_gain) {
    alFilterf(peer->lowpass, AL_LOWPASS_GAINHF, high_gain);
    for (int lane = 1; lane < PEER_LANES; lane += 2) {
        alSourcei(peer->sources[lane], AL_DIRECT_FILTER, (ALint)peer->lowpass);
    }
}

void peer_render(openal_peer *peer, float *out, int frames) {
    alcRenderSamplesSOFT(peer->device, out, frames);
}

#include "sampler/fluid_peer.h"

#include <fluidsynth.h>
#include <stdlib.h>

struct fluid_peer {
    fluid_settings_t *settings;
    fluid_synth_t *synth;
};

fluid_peer *fluid_peer_create(const char *bank, int32_t polyphony, bool dry) {
    fluid_peer *peer = calloc(1, sizeof *peer);
    if (peer == NULL) {
        return NULL;
    }
    const char *no_drivers[] = {NULL};
    fluid_audio_driver_register(no_drivers);
    fluid_set_log_function(FLUID_WARN, NULL, NULL);
    peer->settings = new_fluid_settings();
    fluid_settings_setnum(peer->settings, "synth.sample-rate", SCORE_RATE);
    fluid_settings_setint(peer->settings, "synth.polyphony", polyphony);
    fluid_settings_setint(peer->settings, "synth.reverb.active", !dry);
    fluid_settings_setint(peer->settings, "synth.chorus.active", !dry);
    fluid_settings_setint(peer->settings, "synth.cpu-cores", 1);
    fluid_settings_setint(peer->settings, "synth.threadsafe-api", 0);
    fluid_settings_setint(peer->settings, "synth.lock-memory", 0);
    peer->synth = new_fluid_synth(peer->settings);
    if (peer->synth == NULL || fluid_synth_sfload(peer->synth, bank, 1) == FLUID_FAILED) {
        fluid_peer_destroy(peer);
        return NULL;
    }
    fluid_synth_set_interp_method(peer->synth, -1, FLUID_INTERP_4THORDER);
    return peer;
}

void fluid_peer_destroy(fluid_peer *peer) {
    delete_fluid_synth(peer->synth);
    delete_fluid_settings(peer->settings);
    free(peer);
}

static void send(fluid_synth_t *synth, const atc_message *message) {
    const int value = (int)message->value;
    switch (message->type) {
    case ATC_MESSAGE_NOTE_OFF:
        fluid_synth_noteoff(synth, message->channel, message->number);
        break;
    case ATC_MESSAGE_NOTE_ON:
        // It rounds pitches down to whole cents, so that 6,699.999 plays a cent flat and layers in
        // unison beat at another rate. Half a cent makes it round to the nearest.
        fluid_synth_set_gen(synth, message->channel, GEN_FINETUNE, 0.5F);
        fluid_synth_noteon(synth, message->channel, message->number, value);
        break;
    case ATC_MESSAGE_KEY_PRESSURE:
        fluid_synth_key_pressure(synth, message->channel, message->number, value);
        break;
    case ATC_MESSAGE_CONTROL:
        fluid_synth_cc(synth, message->channel, message->number, value);
        break;
    case ATC_MESSAGE_PROGRAM:
        fluid_synth_program_change(synth, message->channel, message->number);
        break;
    case ATC_MESSAGE_CHANNEL_PRESSURE:
        fluid_synth_channel_pressure(synth, message->channel, value);
        break;
    case ATC_MESSAGE_BEND:
        fluid_synth_pitch_bend(synth, message->channel, value + 8192);
        break;
    case ATC_MESSAGE_SYSEX:
        fluid_synth_sysex(synth, (const char *)message->data + 1, (int)message->data_size - 2, NULL,
                          NULL, NULL, 0);
        break;
    default:
        break;
    }
}

void fluid_peer_play(fluid_peer *peer, const midi_score *score, size_t *next, size_t first,
                     float *out, size_t frames) {
    for (size_t done = 0; done < frames;) {
        while (*next < score->count && score->messages[*next].offset <= first + done) {
            send(peer->synth, &score->messages[(*next)++]);
        }
        size_t until = frames;
        if (*next < score->count && score->messages[*next].offset < first + frames) {
            until = score->messages[*next].offset - first;
        }
        float *to = out + 2 * done;
        fluid_synth_write_float(peer->synth, (int)(until - done), to, 0, 2, to, 1, 2);
        done = until;
    }
}

int32_t fluid_peer_voices(const fluid_peer *peer) {
    return fluid_synth_get_active_voice_count(peer->synth);
}

// Plays a ZzFX sound's rendered keys.
#include "base/maths.h"
#include "base/sized.h"
#include "synth/note_messages.h"
#include "synth/zzfx.h"

#include <math.h>

#define RELEASE_SECONDS 0.03
#define MAX_POLYPHONY 256

typedef struct zzfx_voice {
    atc_pool_voice pooled;
    const float *samples;
    int32_t frames;
    double position, speed;
    double velocity, semitones, pan;
    atc_ramp fade, expression, left, right;
} zzfx_voice;

typedef struct zzfx {
    atc_zzfx_sound *sound;
    atc_arena arena;
    int32_t sample_rate;
    int64_t now;
    atc_midi_channels channels;
    atc_ramp channel_gains[ATC_MIDI_CHANNELS];
    atc_voice_pool pool;
    uint64_t missing_notes;
} zzfx;

static int32_t frames_in(const zzfx *synth, double seconds) {
    return (int32_t)(seconds * synth->sample_rate + 0.5);
}

static void ending(void *owner, atc_pool_voice *voice) {
    const zzfx *synth = owner;
    const double seconds =
        voice->state == ATC_POOL_RELEASED ? RELEASE_SECONDS : ATC_VOICE_FADE_SECONDS;
    atc_ramp_retarget(&((zzfx_voice *)voice)->fade, synth->now, 0, frames_in(synth, seconds));
}

static void steer(const zzfx *synth, atc_ramp *ramp, double target, int32_t frames) {
    if (ramp->to != (float)target) {
        atc_ramp_retarget(ramp, synth->now, (float)target, frames);
    }
}

static void follow_channel(const zzfx *synth, zzfx_voice *voice) {
    const atc_pool_note *note = &voice->pooled.note;
    const atc_midi_channel *channel = &synth->channels.at[note->channel];
    const float *controllers = channel->controllers;
    const double volume = synth->channels.master_volume * (controllers[ATC_CC_VOLUME] / 127.0) *
                          (controllers[ATC_CC_EXPRESSION] / 127.0);
    const double gain = voice->velocity * volume * volume * sqrt(2);
    const double pan = atc_clamp(voice->pan + (controllers[ATC_CC_PAN] - 64) / 63, -1, 1);
    const int32_t frames = note->frame == synth->now ? 0 : frames_in(synth, ATC_VOICE_FADE_SECONDS);
    steer(synth, &voice->left, gain * atc_sinpi((1 - pan) / 4), frames);
    steer(synth, &voice->right, gain * atc_sinpi((1 + pan) / 4), frames);
    const double semitones = voice->semitones +
                             channel->bend / 8192 * atc_channel_bend_semitones(channel) +
                             atc_channels_cents(&synth->channels, note->channel, note->key) / 100;
    voice->speed = atc_pow(2, semitones / 12) * ATC_ZZFX_RATE / synth->sample_rate;
}

static void note_on(zzfx *synth, const atc_message *message) {
    int32_t frames = 0;
    const float *samples = atc_zzfx_samples(synth->sound, message->number, &frames);
    if (samples == NULL) {
        synth->missing_notes++;
        return;
    }
    const atc_pool_note note = atc_voice_pool_begin(&synth->pool, message, synth->now);
    zzfx_voice *voice = (zzfx_voice *)atc_voice_pool_take(&synth->pool, &note);
    if (voice == NULL) {
        return;
    }
    const atc_note_extras extras = atc_note_extras_of(message);
    voice->samples = samples;
    voice->frames = frames;
    voice->velocity = message->value / 127.0;
    voice->semitones = extras.semitones;
    voice->pan = extras.pan;
    voice->fade = voice->expression = atc_ramp_holding(1);
    follow_channel(synth, voice);
}

static void control_notes(const zzfx *synth, const atc_message *message) {
    const atc_note_control control = atc_note_control_of(message);
    for (int32_t i = 0; (control.changes & ATC_NOTE_EXPRESSION) && i < synth->pool.count; i++) {
        zzfx_voice *voice = (zzfx_voice *)synth->pool.voices[i];
        if (atc_note_is_meant(&voice->pooled.note, message)) {
            atc_ramp_retarget(&voice->expression, synth->now,
                              (float)fmin(fmax(control.expression, 0), 1),
                              frames_in(synth, fmin(fmax(control.ramp, 0), 10)));
        }
    }
}

static void reset_gains(zzfx *synth) {
    for (int32_t i = 0; i < ATC_MIDI_CHANNELS; i++) {
        synth->channel_gains[i] = atc_ramp_holding(1);
    }
}

static void receive(void *context, atc_message message) {
    zzfx *synth = context;
    if (message.type == ATC_MESSAGE_NOTE_CONTROL) {
        control_notes(synth, &message);
        return;
    }
    if (message.type == ATC_MESSAGE_CHANNEL_GAIN && message.channel < ATC_MIDI_CHANNELS) {
        atc_channel_gain_move(&synth->channel_gains[message.channel], synth->now, &message);
        return;
    }
    if (!atc_message_tidy(&message)) {
        return;
    }
    atc_channels_apply(&synth->channels, &message);
    if (message.type == ATC_MESSAGE_NOTE_ON) {
        note_on(synth, &message);
        return;
    }
    atc_voice_pool_obey(&synth->pool, &synth->channels, &message);
    for (int32_t i = 0; i < synth->pool.count; i++) {
        zzfx_voice *voice = (zzfx_voice *)synth->pool.voices[i];
        if (message.type == ATC_MESSAGE_RESET) {
            // It fades from the level that it had.
            const atc_ramp *gain = &synth->channel_gains[voice->pooled.note.channel];
            voice->expression = atc_ramp_holding(atc_ramp_value(&voice->expression, synth->now) *
                                                 atc_ramp_value(gain, synth->now));
        } else if (voice->pooled.state != ATC_POOL_FADING) {
            follow_channel(synth, voice);
        }
    }
    if (message.type == ATC_MESSAGE_RESET) {
        reset_gains(synth);
    }
}

static bool has_ended(const zzfx_voice *voice, int64_t now) {
    return voice->position >= voice->frames ||
           (voice->fade.to == 0 && !atc_ramp_moving(&voice->fade, now));
}

static void play_voice(const zzfx *synth, zzfx_voice *shared, float *restrict out, int64_t frames) {
    zzfx_voice voice = *shared;
    const atc_ramp channel_gain = synth->channel_gains[voice.pooled.note.channel];
    int64_t now = synth->now;
    for (; now < synth->now + frames && !has_ended(&voice, now); now++, out += 2) {
        const int32_t whole = (int32_t)voice.position;
        const float *pair = voice.samples + whole;
        const float sample = (pair[0] + (pair[1] - pair[0]) * (float)(voice.position - whole)) *
                             atc_ramp_value(&voice.fade, now) *
                             atc_ramp_value(&voice.expression, now) *
                             atc_ramp_value(&channel_gain, now);
        out[0] += sample * atc_ramp_value(&voice.left, now);
        out[1] += sample * atc_ramp_value(&voice.right, now);
        voice.position += voice.speed;
    }
    shared->position = voice.position;
    shared->pooled.finished = has_ended(&voice, now);
}

// A voice is found to have ended on its very frame, so sweeping here suits every block size.
static void play(void *context, float *out, int64_t frames) {
    zzfx *synth = context;
    memset(out, 0, (size_t)frames * 2 * sizeof *out);
    atc_voice_pool_sweep(&synth->pool);
    for (int32_t i = 0; i < synth->pool.count; i++) {
        play_voice(synth, (zzfx_voice *)synth->pool.voices[i], out, frames);
    }
    atc_voice_pool_sweep(&synth->pool);
    synth->now += frames;
}

static void render(void *context, const atc_instrument_block *block) {
    atc_render_between_messages(context, block, play, receive);
}

static bool is_sounding(const void *context) {
    return ((const zzfx *)context)->pool.count > 0;
}

static void get_stats(const void *context, atc_instrument_stats *stats) {
    const zzfx *synth = context;
    atc_voice_pool_get_stats(&synth->pool, stats);
    stats->missing_notes = synth->missing_notes;
}

static void destroy(void *context) {
    zzfx *synth = context;
    atc_zzfx_sound *sound = synth->sound;
    atc_arena_free(&synth->arena);
    atc_release(atc_zzfx_host(sound), synth);
    atc_zzfx_close(sound);
}

atc_status atc_zzfx_create(atc_zzfx_sound *sound, const atc_zzfx_options *options,
                           atc_instrument **synth) {
    if (synth == NULL) {
        return ATC_INVALID_ARGUMENT;
    }
    *synth = NULL;
    atc_zzfx_options ours = atc_zzfx_options_defaults();
    ATC_TRY(atc_sized_read(&ours, sizeof ours, options));
    if (sound == NULL || ours.polyphony > MAX_POLYPHONY) {
        return ATC_INVALID_ARGUMENT;
    }
    zzfx *made = atc_allocate(atc_zzfx_host(sound), 1, sizeof *made);
    if (made == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    atc_zzfx_retain(sound);
    made->sound = sound;
    made->arena.host = atc_zzfx_host(sound);
    made->sample_rate = ours.sample_rate;
    atc_channels_init(&made->channels, 0, 0, atc_full_volume_controllers);
    reset_gains(made);

    atc_instrument_def def = atc_instrument_def_defaults();
    def.host = atc_zzfx_host(sound);
    def.sample_rate = ours.sample_rate;
    def.context = made;
    def.render = render;
    def.is_sounding = is_sounding;
    def.get_stats = get_stats;
    def.destroy = destroy;
    atc_status status = atc_voice_pool_init(&made->pool, &made->arena, ours.polyphony,
                                            sizeof(zzfx_voice), ending, made);
    made->pool.stealing = ATC_STEAL_OLDEST;
    if (status == ATC_OK) {
        status = atc_instrument_create(&def, synth);
    }
    if (status != ATC_OK) {
        destroy(made);
    }
    return status;
}

// How the FM synthesizer answers messages.
#include "base/bits.h"
#include "base/maths.h"
#include "synth/fm.h"
#include "synth/fm_presets.h"
#include "synth/note_messages.h"

#include <math.h>

#define SMOOTHING_SECONDS 0.005
#define CHOKE_SECONDS 0.02
#define MAX_PORTAMENTO_SECONDS 2.0

void atc_fm_reset_gains(atc_fm *fm) {
    for (int32_t i = 0; i < ATC_MIDI_CHANNELS; i++) {
        fm->channel_gains[i] = atc_ramp_holding(1);
    }
}

void atc_fm_free_lanes(atc_fm *fm) {
    uint8_t live[ATC_FM_TIERS][ATC_FM_MAX_GROUPS] = {0};
    atc_voice_pool_sweep(&fm->pool);
    for (int32_t i = 0; i < fm->pool.count; i++) {
        const atc_fm_note *note = atc_fm_note_at(fm, i);
        const int32_t tier = note->strike.tier;
        if (note->group != NULL) {
            live[tier][note->group - fm->tiers[tier].groups] |= (uint8_t)(1U << note->lane);
        }
    }
    for (int32_t index = 0; index < ATC_FM_TIERS; index++) {
        atc_fm_tier *tier = &fm->tiers[index];
        int32_t count = 0;
        for (int32_t i = 0; i < tier->group_count; i++) {
            for (uint64_t dead = tier->groups[i].used & ~(uint32_t)live[index][i]; dead != 0;) {
                atc_fm_lane_clear(&tier->groups[i], atc_take_bit(&dead));
            }
            count = live[index][i] != 0 ? i + 1 : count;
        }
        tier->group_count = count;
    }
}

void atc_fm_ending(void *owner, atc_pool_voice *voice) {
    const atc_fm *fm = owner;
    atc_fm_note *note = (atc_fm_note *)voice;
    if (voice->state != ATC_POOL_RELEASED) {
        atc_fm_note_move(note, &fm->clock, ATC_FM_FADE, 0,
                         voice->state == ATC_POOL_CHOKED ? CHOKE_SECONDS : ATC_VOICE_FADE_SECONDS);
    } else if (!note->strike.one_shot) {
        atc_fm_note_release(note, &fm->clock);
    }
}

static void steer(const atc_fm *fm, atc_fm_note *note, atc_fm_control control, float target,
                  double seconds) {
    if (note->ramps[control].to != target) {
        atc_fm_note_move(note, &fm->clock, (int32_t)control, target, seconds);
    }
}

static float vibrato_range(const atc_midi_channel *channel) {
    return (float)channel->registered[ATC_RPN_MODULATION_RANGE] * 100 / 128;
}

// Levels are smoothed, but not in a note that is only now beginning.
static void follow_channel(const atc_fm *fm, atc_fm_note *note) {
    const atc_pool_note *id = &note->pooled.note;
    const atc_midi_channel *channel = &fm->channels.at[id->channel];
    const float *controllers = channel->controllers;
    const double seconds = id->frame == fm->clock.now ? 0 : SMOOTHING_SECONDS;
    const float volume = fm->channels.master_volume * (controllers[ATC_CC_VOLUME] / 127) *
                         (controllers[ATC_CC_EXPRESSION] / 127);
    const float bend = channel->bend / 8192 * atc_channel_bend_semitones(channel);
    note->channel_revision = channel->revision;
    steer(fm, note, ATC_FM_VOLUME, volume * volume, seconds);
    steer(fm, note, ATC_FM_CHANNEL_PAN, fmaxf((controllers[ATC_CC_PAN] - 64) / 63, -1), seconds);
    steer(fm, note, ATC_FM_VIBRATO, controllers[ATC_CC_MODULATION] / 127 * vibrato_range(channel),
          seconds);
    steer(fm, note, ATC_FM_BEND,
          bend + atc_channels_cents(&fm->channels, id->channel, id->key) / 100, 0);
}

// Between two keys, the offset is interpolated in cents.
static double hertz_of(const atc_fm *fm, double key) {
    const int32_t below = atc_min32((int32_t)key, ATC_MIDI_NUMBERS - 2);
    const double cents =
        fm->key_cents[below] + (key - below) * (fm->key_cents[below + 1] - fm->key_cents[below]);
    return fm->reference_hz * atc_pow(2, (key - 69) / 12 + cents / 1200);
}

// False when there is nothing to play.
static bool plan_strike(const atc_fm *fm, const atc_message *message, atc_fm_strike *strike,
                        int32_t *choke_group) {
    const atc_midi_channel *channel = &fm->channels.at[message->channel];
    const atc_note_extras extras = atc_note_extras_of(message);
    *strike = (atc_fm_strike){
        .key = message->number, .velocity = message->value / 127.0, .gain = 1, .pan = extras.pan};
    int32_t voice = extras.voice;
    if (fm->choice == ATC_FM_BY_PROGRAM) {
        const int32_t program = channel->program < fm->voice_count ? channel->program : 0;
        voice = voice < 0 ? program : voice;
    } else if (fm->choice == ATC_FM_ONE_PRESET) {
        voice = fm->preset;
    } else if (voice < 0) {
        voice =
            (int32_t)(channel->drums ? ATC_PRESET_KIT : atc_fm_program_preset(channel->program));
    }
    if (fm->choice != ATC_FM_BY_PROGRAM && voice == ATC_PRESET_KIT) {
        const atc_fm_drum *drum = atc_fm_drum_at(message->number);
        if (drum == NULL) {
            return false;
        }
        voice = (int32_t)drum->preset;
        strike->key = drum->key;
        strike->gain = drum->gain;
        strike->pan += drum->pan;
        strike->one_shot = true;
        *choke_group = drum->choke_group;
    }
    if (voice >= fm->voice_count) {
        return false;
    }
    strike->voice = &fm->voices[voice];
    strike->key = atc_clamp(strike->key + extras.semitones, 0, ATC_MIDI_NUMBERS - 1);
    strike->hertz = hertz_of(fm, strike->key);
    return true;
}

// It allows for the most that the channel, as it is set up now, could raise the note.
static int32_t tier_for(const atc_fm *fm, const atc_message *message, const atc_fm_strike *strike) {
    if (fm->choose_tier == NULL) {
        return fm->highest_tier;
    }
    const atc_midi_channel *channel = &fm->channels.at[message->channel];
    const float semitones = atc_channel_bend_semitones(channel) +
                            (float)atc_max32(0, channel->glide_key - message->number);
    const float cents = 100 * semitones + vibrato_range(channel) +
                        atc_channels_cents(&fm->channels, message->channel, message->number);
    return fm->choose_tier(strike, cents, fm->clock.sample_rate, fm->highest_tier);
}

// The lowest free lane, which keeps the groups full. There is one for each voice of the pool.
static void start_in_free_lane(atc_fm *fm, atc_fm_note *note, const atc_fm_strike *strike) {
    atc_fm_free_lanes(fm);
    atc_fm_tier *tier = &fm->tiers[strike->tier];
    atc_fm_group *group = tier->groups;
    while (group->used == (1U << ATC_FM_LANES) - 1) {
        group++;
    }
    tier->group_count = atc_max32(tier->group_count, (int32_t)(group - tier->groups) + 1);
    fm->busy_tier = atc_max32(fm->busy_tier, strike->tier);
    uint64_t unused = ~group->used;
    atc_fm_note_start(note, &fm->clock, strike, group, atc_take_bit(&unused));
}

static void note_on(atc_fm *fm, const atc_message *message) {
    const atc_midi_channel *channel = &fm->channels.at[message->channel];
    atc_fm_strike strike;
    int32_t choke_group = 0;
    if (!plan_strike(fm, message, &strike, &choke_group)) {
        fm->missing_notes++;
        return;
    }
    if (channel->mono) {
        atc_voice_pool_end_all(&fm->pool, message->channel, ATC_POOL_RELEASED);
    }
    const atc_pool_note id = atc_voice_pool_begin(&fm->pool, message, fm->clock.now);
    atc_voice_pool_choke(&fm->pool, &id, choke_group);
    atc_fm_note *note = (atc_fm_note *)atc_voice_pool_take(&fm->pool, &id);
    if (note == NULL) {
        return;
    }
    note->pooled.choked_by = choke_group;
    strike.tier = tier_for(fm, message, &strike);
    start_in_free_lane(fm, note, &strike);
    atc_fm_note_set(note, &fm->clock, ATC_FM_CHANNEL_GAIN, fm->channel_gains[message->channel]);
    follow_channel(fm, note);
    if (channel->glide_key >= 0 && !strike.one_shot) {
        const double time = channel->controllers[ATC_CC_PORTAMENTO_TIME] / 127;
        atc_fm_note_move(note, &fm->clock, ATC_FM_PORTAMENTO, channel->glide_key - id.key, 0);
        atc_fm_note_move(note, &fm->clock, ATC_FM_PORTAMENTO, 0,
                         MAX_PORTAMENTO_SECONDS * time * time);
    }
    fm->ringing = true;
}

static void control_notes(atc_fm *fm, const atc_message *message) {
    const atc_note_control control = atc_note_control_of(message);
    for (int32_t i = 0; i < fm->pool.count; i++) {
        if (atc_note_is_meant(&fm->pool.voices[i]->note, message)) {
            atc_fm_note_control(atc_fm_note_at(fm, i), &fm->clock, &control);
        }
    }
}

static void move_channel_gain(atc_fm *fm, const atc_message *message) {
    atc_ramp *gain = &fm->channel_gains[message->channel];
    atc_channel_gain_move(gain, fm->clock.now, message);
    for (int32_t i = 0; i < fm->pool.count; i++) {
        if (fm->pool.voices[i]->note.channel == message->channel) {
            atc_fm_note_set(atc_fm_note_at(fm, i), &fm->clock, ATC_FM_CHANNEL_GAIN, *gain);
        }
    }
}

void atc_fm_receive(void *context, atc_message message) {
    atc_fm *fm = context;
    fm->due = fm->clock.now;
    if (message.type == ATC_MESSAGE_NOTE_CONTROL) {
        control_notes(fm, &message);
        return;
    }
    if (message.type == ATC_MESSAGE_CHANNEL_GAIN && message.channel < ATC_MIDI_CHANNELS) {
        move_channel_gain(fm, &message);
        return;
    }
    if (!atc_message_tidy(&message)) {
        return;
    }
    atc_channels_apply(&fm->channels, &message);
    if (message.type == ATC_MESSAGE_NOTE_ON) {
        note_on(fm, &message);
        return;
    }
    atc_voice_pool_obey(&fm->pool, &fm->channels, &message);
    if (message.type == ATC_MESSAGE_RESET) {
        atc_fm_reset_gains(fm);
    }
    for (int32_t i = 0; i < fm->pool.count; i++) {
        atc_fm_note *note = atc_fm_note_at(fm, i);
        if (note->pooled.state != ATC_POOL_FADING &&
            note->channel_revision != fm->channels.at[note->pooled.note.channel].revision) {
            follow_channel(fm, note);
        }
    }
}

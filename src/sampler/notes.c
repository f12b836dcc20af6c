// Chooses the regions that a key plays as it goes down and as it comes up, and those of
// controllers.
#include "sampler/sampler.h"

#include "base/bits.h"
#include "base/random.h"

static float velocity_for(const atc_region *region, const atc_strike *struck) {
    const bool previous = region->rules != NULL && region->rules->takes_previous_velocity &&
                          struck->previous_key >= 0;
    return previous ? struck->previous_velocity : struck->velocity;
}

static bool answers(atc_sampler *sampler, const atc_region *region, const atc_strike *struck) {
    if (!atc_has_bit(struck->triggers, (int32_t)region->trigger) ||
        (struck->controller < 0 &&
         (struck->note.key < region->low_key || struck->note.key > region->high_key)) ||
        (region->rules != NULL && !atc_sampler_rules_allow(sampler, region, struck))) {
        return false;
    }
    const int32_t velocity = atc_max32(1, (int32_t)(velocity_for(region, struck) + 0.5F));
    return velocity >= region->low_velocity && velocity <= region->high_velocity;
}

static void start_voices(atc_sampler *sampler, const atc_region *region,
                         const atc_sample_audio *audio, const atc_strike *struck) {
    const atc_region_rules *rules = region->rules;
    const bool keyless = struck->controller >= 0;
    const int32_t root_key = region->root_key == ATC_AS_SAMPLE ? audio->root_key : region->root_key;
    const atc_mod_note note = {
        .key = (float)(keyless ? root_key : struck->note.key),
        .velocity = velocity_for(region, struck),
        .struck_key = struck->note.key,
        .soft = atc_channel_is_on(&sampler->stage.channels.at[struck->note.channel], ATC_CC_SOFT),
        .odd = sampler->odd_note,
        .held_seconds = struck->held_seconds,
        .random = rules == NULL ? 0 : atc_hash_combine(struck->random, (uint64_t)rules->index)};
    for (int32_t channel = 0; channel < audio->channels; channel++) {
        atc_pool_voice *voice = atc_voice_pool_take(&sampler->pool, &struck->note);
        if (voice == NULL) {
            return;
        }
        atc_sampled_voice_start((atc_sampled_voice *)voice, &sampler->stage, region, audio, channel,
                                &note, &struck->extras);
        voice->ignores_sustain = rules != NULL && rules->ignores_sustain;
        voice->ignores_sostenuto = rules != NULL && rules->ignores_sostenuto;
        if (keyless) {
            voice->note.key = ATC_MIDI_NUMBERS; // no note-off is meant for it
        } else if (atc_region_follows_release(region)) {
            atc_voice_pool_end(&sampler->pool, voice, ATC_POOL_RELEASED);
        }
    }
}

// False if it has no audio.
static bool start_region(atc_sampler *sampler, const atc_region *region, const atc_strike *struck) {
    if (region->rules != NULL && !atc_sampler_make_room(sampler, region, struck)) {
        return true;
    }
    atc_voice_pool_choke(&sampler->pool, &struck->note, region->group);
    const atc_sample_audio *audio = atc_bank_audio(sampler->bank, region->sample);
    if (audio == NULL || audio->frames == 0) {
        return false;
    }
    start_voices(sampler, region, audio, struck);
    return true;
}

static const atc_preset *preset_for(const atc_sampler *sampler, int32_t channel, int32_t named) {
    const atc_midi_channel *own = &sampler->stage.channels.at[channel];
    const atc_preset *preset = atc_bank_preset_at(sampler->bank, named);
    return preset != NULL ? preset : atc_bank_choose(sampler->bank, own->bank_number, own->program);
}

// False if there was nothing to play.
static bool play(atc_sampler *sampler, const atc_strike *struck) {
    const atc_preset *preset = preset_for(sampler, struck->note.channel, struck->extras.voice);
    bool played = false;
    for (int32_t i = 0; i < preset->region_count; i++) {
        if (answers(sampler, &preset->regions[i], struck)) {
            played = start_region(sampler, &preset->regions[i], struck) || played;
        }
    }
    return played;
}

static bool is_switch(const atc_region_rules *rules, int32_t key) {
    for (int32_t i = 0; rules != NULL && i < rules->condition_count; i++) {
        const atc_condition *condition = &rules->conditions[i];
        const bool held =
            condition->kind == ATC_WHEN_KEY_DOWN || condition->kind == ATC_WHEN_KEY_UP;
        if ((held && condition->low == (float)key) ||
            (condition->kind == ATC_WHEN_LAST_SWITCH && key >= rules->low_switch &&
             key <= rules->high_switch)) {
            return true;
        }
    }
    return false;
}

static bool strikes_a_switch(const atc_sampler *sampler, const atc_strike *struck) {
    const atc_preset *preset = preset_for(sampler, struck->note.channel, struck->extras.voice);
    for (int32_t i = 0; i < preset->region_count; i++) {
        if (is_switch(preset->regions[i].rules, struck->note.key)) {
            return true;
        }
    }
    return false;
}

// Fills in what the channel's other keys decide.
static void look_back(const atc_sampler_key *keys, atc_strike *struck) {
    bool legato = false;
    uint64_t latest = 0;
    for (int32_t i = 0; i < ATC_MIDI_NUMBERS; i++) {
        legato = legato || (keys[i].down && i != struck->note.key);
        if (keys[i].note.serial > latest) {
            latest = keys[i].note.serial;
            struck->previous_key = i;
            struck->previous_velocity = keys[i].velocity;
        }
    }
    struck->triggers |= atc_bit(legato ? ATC_TRIGGER_LEGATO : ATC_TRIGGER_FIRST);
}

static atc_strike strike_of(atc_sampler *sampler, atc_pool_note note, float velocity,
                            uint64_t triggers) {
    return (atc_strike){.note = note,
                        .extras = atc_note_extras_defaults(),
                        .triggers = triggers,
                        .velocity = velocity,
                        .key_pressure = sampler->keys[note.channel][note.key].pressure,
                        .previous_key = -1,
                        .controller = -1,
                        .random = atc_random_next(&sampler->random)};
}

void atc_sampler_note_on(atc_sampler *sampler, const atc_message *message) {
    atc_sampler_key *keys = sampler->keys[message->channel];
    if (sampler->stage.channels.at[message->channel].mono) {
        atc_voice_pool_end_all(&sampler->pool, message->channel, ATC_POOL_RELEASED);
    }
    atc_strike struck =
        strike_of(sampler, atc_voice_pool_begin(&sampler->pool, message, sampler->stage.now),
                  message->value, atc_bit(ATC_TRIGGER_ATTACK));
    struck.extras = atc_note_extras_of(message);
    look_back(keys, &struck);
    atc_sampler_key *key = &keys[message->number];
    *key = (atc_sampler_key){.note = struck.note,
                             .velocity = message->value,
                             .semitones = (float)struck.extras.semitones,
                             .pan = (float)struck.extras.pan,
                             .preset = struck.extras.voice,
                             .down = true};
    key->sounded = play(sampler, &struck);
    sampler->missing_notes += !key->sounded && !strikes_a_switch(sampler, &struck);
    sampler->odd_note = !sampler->odd_note;
}

static bool has_died(const atc_sampler *sampler, const atc_sampler_key *key) {
    for (int32_t i = 0; i < sampler->pool.count; i++) {
        const atc_pool_voice *voice = sampler->pool.voices[i];
        if (voice->note.serial == key->note.serial && !voice->finished) {
            return false;
        }
    }
    return key->sounded;
}

static void play_release(atc_sampler *sampler, const atc_sampler_key *key, uint64_t triggers) {
    if (!preset_for(sampler, key->note.channel, key->preset)->has_release_triggers) {
        return;
    }
    atc_strike struck = strike_of(sampler, key->note, key->velocity, triggers);
    struck.note.serial = ++sampler->pool.notes;
    struck.note.frame = sampler->stage.now;
    struck.extras.voice = key->preset;
    struck.extras.semitones = key->semitones;
    struck.extras.pan = key->pan;
    struck.held_seconds =
        (float)(sampler->stage.now - key->note.frame) / sampler->stage.sample_rate;
    struck.dead = has_died(sampler, key);
    (void)play(sampler, &struck);
}

void atc_sampler_note_off(atc_sampler *sampler, const atc_message *message) {
    atc_sampler_key *key = &sampler->keys[message->channel][message->number];
    const bool was_down = key->down;
    key->down = false;
    atc_sampler_slur_back(sampler, message->channel, message->number);
    atc_voice_pool_note_off(&sampler->pool, message);
    if (was_down) {
        key->pedalled = sampler->pool.sustain[message->channel];
        play_release(sampler, key,
                     atc_bit(ATC_TRIGGER_RELEASE_KEY) |
                         (key->pedalled ? 0 : atc_bit(ATC_TRIGGER_RELEASE)));
    }
}

void atc_sampler_sustain(atc_sampler *sampler, int32_t channel, bool down) {
    atc_voice_pool_sustain(&sampler->pool, channel, down);
    for (int32_t number = 0; !down && number < ATC_MIDI_NUMBERS; number++) {
        atc_sampler_key *key = &sampler->keys[channel][number];
        if (key->pedalled) {
            key->pedalled = false;
            play_release(sampler, key, atc_bit(ATC_TRIGGER_RELEASE));
        }
    }
}

void atc_sampler_controller_moved(atc_sampler *sampler, int32_t channel, int32_t controller) {
    if (!preset_for(sampler, channel, -1)->has_controller_triggers) {
        return;
    }
    for (int32_t i = 0; i < sampler->pool.count; i++) {
        atc_sampled_voice *voice = atc_sampler_voice(sampler, i);
        if (voice->region->trigger == ATC_TRIGGER_CONTROLLER &&
            voice->pooled.note.channel == channel &&
            !atc_sampler_controller_holds(sampler, voice->region, channel)) {
            atc_voice_pool_end(&sampler->pool, &voice->pooled, ATC_POOL_RELEASED);
        }
    }
    const atc_pool_note note = {
        .serial = ++sampler->pool.notes, .frame = sampler->stage.now, .channel = (uint8_t)channel};
    atc_strike struck = strike_of(sampler, note, 127, atc_bit(ATC_TRIGGER_CONTROLLER));
    struck.controller = controller;
    (void)play(sampler, &struck);
}

// Chooses the regions that a key plays as it goes down and as it comes up.
#include "sampler/sampler.h"

#include "base/bits.h"

typedef struct strike {
    atc_pool_note note;
    float velocity;
    atc_note_extras extras;
    uint64_t triggers; // a bit for each atc_region_trigger that applies
} strike;

static bool answers(const atc_region *region, const strike *struck) {
    const int32_t velocity = atc_max32(1, (int32_t)(struck->velocity + 0.5F));
    return struck->note.key >= region->low_key && struck->note.key <= region->high_key &&
           velocity >= region->low_velocity && velocity <= region->high_velocity &&
           atc_has_bit(struck->triggers, (int32_t)region->trigger);
}

// False if it has no audio.
static bool start_region(atc_sampler *sampler, const atc_region *region, const strike *struck) {
    atc_voice_pool_choke(&sampler->pool, &struck->note, region->group);
    const atc_sample_audio *audio = atc_bank_audio(sampler->bank, region->sample);
    if (audio == NULL || audio->frames == 0 || region->channel >= audio->channels) {
        return false;
    }
    atc_pool_voice *voice = atc_voice_pool_take(&sampler->pool, &struck->note);
    if (voice != NULL) {
        atc_sampled_voice_start((atc_sampled_voice *)voice, &sampler->stage, region, audio,
                                struck->velocity, &struck->extras);
        if (region->trigger >= ATC_TRIGGER_RELEASE) { // no note-off will come for it
            atc_voice_pool_end(&sampler->pool, voice, ATC_POOL_RELEASED);
        }
    }
    return true;
}

// False if there was nothing to play.
static bool play(atc_sampler *sampler, const strike *struck) {
    const atc_midi_channel *channel = &sampler->stage.channels.at[struck->note.channel];
    const atc_preset *preset = atc_bank_preset_at(sampler->bank, struck->extras.voice);
    if (preset == NULL) {
        preset = atc_bank_choose(sampler->bank, channel->bank_number, channel->program);
    }
    bool played = false;
    for (int32_t i = 0; i < preset->region_count; i++) {
        if (answers(&preset->regions[i], struck)) {
            played = start_region(sampler, &preset->regions[i], struck) || played;
        }
    }
    return played;
}

static bool is_another_key_down(const atc_sampler_key *keys, int32_t key) {
    for (int32_t i = 0; i < ATC_MIDI_NUMBERS; i++) {
        if (keys[i].down && i != key) {
            return true;
        }
    }
    return false;
}

void atc_sampler_note_on(atc_sampler *sampler, const atc_message *message) {
    atc_sampler_key *keys = sampler->keys[message->channel];
    const bool legato = is_another_key_down(keys, message->number);
    keys[message->number] =
        (atc_sampler_key){.velocity = message->value, .priority = message->priority, .down = true};
    if (sampler->stage.channels.at[message->channel].mono) {
        atc_voice_pool_end_all(&sampler->pool, message->channel, ATC_POOL_RELEASED);
    }
    const strike struck = {.note =
                               atc_voice_pool_begin(&sampler->pool, message, sampler->stage.now),
                           .velocity = message->value,
                           .extras = atc_note_extras_of(message),
                           .triggers = atc_bit(ATC_TRIGGER_ATTACK) |
                                       atc_bit(legato ? ATC_TRIGGER_LEGATO : ATC_TRIGGER_FIRST)};
    sampler->missing_notes += !play(sampler, &struck);
}

static void play_release(atc_sampler *sampler, int32_t channel, int32_t number, uint64_t triggers) {
    const atc_sampler_key *key = &sampler->keys[channel][number];
    const strike struck = {.note = {.serial = ++sampler->pool.notes,
                                    .frame = sampler->stage.now,
                                    .channel = (uint8_t)channel,
                                    .key = (uint8_t)number,
                                    .priority = key->priority},
                           .velocity = key->velocity,
                           .extras = atc_note_extras_defaults(),
                           .triggers = triggers};
    (void)play(sampler, &struck);
}

void atc_sampler_note_off(atc_sampler *sampler, const atc_message *message) {
    atc_voice_pool_note_off(&sampler->pool, message);
    atc_sampler_key *key = &sampler->keys[message->channel][message->number];
    if (key->down) {
        key->down = false;
        key->pedalled = sampler->pool.sustain[message->channel];
        play_release(sampler, message->channel, message->number,
                     atc_bit(ATC_TRIGGER_RELEASE_KEY) |
                         (key->pedalled ? 0 : atc_bit(ATC_TRIGGER_RELEASE)));
    }
}

void atc_sampler_sustain(atc_sampler *sampler, int32_t channel, bool down) {
    atc_voice_pool_sustain(&sampler->pool, channel, down);
    for (int32_t number = 0; !down && number < ATC_MIDI_NUMBERS; number++) {
        if (sampler->keys[channel][number].pedalled) {
            sampler->keys[channel][number].pedalled = false;
            play_release(sampler, channel, number, atc_bit(ATC_TRIGGER_RELEASE));
        }
    }
}

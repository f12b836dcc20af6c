// The limits that regions set on their own voices, inside the pool's.
#include "sampler/sampler.h"

static bool is_kin(const atc_sampled_voice *voice, const atc_region *region, int32_t channel) {
    return voice->pooled.note.channel == channel && voice->pooled.state < ATC_POOL_CHOKED &&
           !voice->pooled.finished && voice->region->rules != NULL &&
           voice->region->rules->family == region->rules->family;
}

// Both sides of a stereo sample, and every layer.
static void choke_note(atc_sampler *sampler, const atc_sampled_voice *one) {
    for (int32_t i = 0; i < sampler->pool.count; i++) {
        atc_sampled_voice *voice = atc_sampler_voice(sampler, i);
        if (voice->pooled.note.serial == one->pooled.note.serial &&
            is_kin(voice, one->region, one->pooled.note.channel)) {
            atc_voice_pool_end(&sampler->pool, &voice->pooled, ATC_POOL_CHOKED);
        }
    }
}

// Tails go before held notes, and the oldest first. False when there is nothing more to do.
static bool choke_one(atc_sampler *sampler, const atc_region *region, const atc_strike *struck,
                      bool of_key) {
    const atc_region_rules *rules = region->rules;
    const atc_sampled_voice *victim = NULL;
    int32_t count = 0;
    for (int32_t i = 0; i < sampler->pool.count; i++) {
        const atc_sampled_voice *voice = atc_sampler_voice(sampler, i);
        const atc_pool_voice *pooled = &voice->pooled;
        if (voice->side > 0 || !is_kin(voice, region, struck->note.channel) ||
            pooled->note.serial == struck->note.serial ||
            (of_key && pooled->note.key != struck->note.key)) {
            continue;
        }
        count++;
        const bool spared =
            of_key && rules->spares_louder && voice->note.velocity > struck->velocity;
        if (!spared && (victim == NULL || pooled->state > victim->pooled.state)) {
            victim = voice;
        }
    }
    if (victim == NULL || count < (of_key ? rules->key_polyphony : rules->polyphony)) {
        return false;
    }
    choke_note(sampler, victim);
    return true;
}

// Null if none of the region's keys is down.
static const atc_pool_note *leading_note(const atc_sampler_key *keys, const atc_region *region) {
    const atc_legato legato = region->rules->legato;
    const atc_pool_note *leader = NULL;
    for (int32_t i = region->low_key; i <= region->high_key; i++) {
        if (keys[i].down && (leader == NULL || legato == ATC_LEGATO_HIGH ||
                             (legato == ATC_LEGATO_LAST && keys[i].note.serial > leader->serial))) {
            leader = &keys[i].note;
        }
    }
    return leader;
}

static bool slur(atc_sampler *sampler, atc_sampled_voice *voice) {
    const atc_pool_note *leader =
        leading_note(sampler->keys[voice->pooled.note.channel], voice->region);
    if (leader != NULL) {
        atc_sampled_voice_slur(voice, &sampler->stage, leader);
    }
    return leader != NULL;
}

bool atc_sampler_make_room(atc_sampler *sampler, const atc_region *region,
                           const atc_strike *struck) {
    const atc_region_rules *rules = region->rules;
    bool slurred = false;
    for (int32_t i = 0; rules->legato != ATC_LEGATO_NONE && i < sampler->pool.count; i++) {
        atc_sampled_voice *voice = atc_sampler_voice(sampler, i);
        if (voice->region == region && voice->pooled.state == ATC_POOL_HELD &&
            is_kin(voice, region, struck->note.channel)) {
            slurred = slur(sampler, voice) || slurred;
        }
    }
    while (!slurred && rules->key_polyphony > 0 && choke_one(sampler, region, struck, true)) {
    }
    while (!slurred && rules->polyphony > 0 && choke_one(sampler, region, struck, false)) {
    }
    return !slurred;
}

void atc_sampler_slur_back(atc_sampler *sampler, int32_t channel, int32_t key) {
    for (int32_t i = 0; i < sampler->pool.count; i++) {
        atc_sampled_voice *voice = atc_sampler_voice(sampler, i);
        const atc_region_rules *rules = voice->region->rules;
        if (rules != NULL && rules->legato != ATC_LEGATO_NONE &&
            voice->pooled.state == ATC_POOL_HELD && voice->pooled.note.channel == channel &&
            voice->pooled.note.key == key) {
            (void)slur(sampler, voice);
        }
    }
}

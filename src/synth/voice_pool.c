#include "synth/voice_pool.h"

#include "base/util.h"

enum {
    LEAST_FADING_ROOM = 8
};

atc_status atc_voice_pool_init(atc_voice_pool *pool, atc_arena *arena, int32_t polyphony,
                               size_t voice_size, atc_pool_ending *ending, void *owner) {
    if (polyphony < 1 || polyphony > ATC_MAX_POLYPHONY) {
        return ATC_INVALID_ARGUMENT;
    }
    // Room for a chord to steal every voice at once.
    const int32_t capacity = polyphony + atc_max32(polyphony, LEAST_FADING_ROOM);
    *pool = (atc_voice_pool){.capacity = capacity,
                             .polyphony = polyphony,
                             .voice_size = voice_size,
                             .ending = ending,
                             .owner = owner};
    pool->voices = atc_arena_allocate(arena, (size_t)capacity, sizeof(atc_pool_voice *));
    char *memory = atc_arena_allocate(arena, (size_t)capacity, voice_size);
    if (pool->voices == NULL || memory == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    for (int32_t i = 0; i < capacity; i++) {
        pool->voices[i] = (void *)(memory + (size_t)i * voice_size);
    }
    return ATC_OK;
}

void atc_voice_pool_end(atc_voice_pool *pool, atc_pool_voice *voice, atc_pool_state state) {
    if (voice->state < state) {
        voice->state = state;
        pool->fading += state == ATC_POOL_FADING;
        pool->ending(pool->owner, voice);
    }
}

void atc_voice_pool_sweep(atc_voice_pool *pool) {
    int32_t kept = 0;
    for (int32_t i = 0; i < pool->count; i++) {
        atc_pool_voice *voice = pool->voices[i];
        if (voice->finished) {
            pool->fading -= voice->state == ATC_POOL_FADING;
        } else {
            pool->voices[i] = pool->voices[kept];
            pool->voices[kept++] = voice;
        }
    }
    pool->count = kept;
}

static bool is_on(const atc_pool_voice *voice, int32_t channel) {
    return channel == ATC_EVERY_CHANNEL || voice->note.channel == channel;
}

static bool is_key(const atc_pool_voice *voice, const atc_message *message) {
    return voice->note.channel == message->channel && voice->note.key == message->number;
}

atc_pool_note atc_voice_pool_begin(atc_voice_pool *pool, const atc_message *note_on,
                                   int64_t frame) {
    for (int32_t i = 0; i < pool->count; i++) {
        if (pool->voices[i]->state == ATC_POOL_PEDALLED && is_key(pool->voices[i], note_on)) {
            atc_voice_pool_end(pool, pool->voices[i], ATC_POOL_RELEASED);
        }
    }
    return (atc_pool_note){.serial = ++pool->notes,
                           .frame = frame,
                           .id = note_on->note_id,
                           .channel = note_on->channel,
                           .key = note_on->number,
                           .priority = note_on->priority};
}

static bool is_missed_less(atc_pool_stealing stealing, const atc_pool_voice *voice,
                           const atc_pool_voice *older) {
    if (voice->note.priority != older->note.priority) {
        return voice->note.priority < older->note.priority;
    }
    if (stealing == ATC_STEAL_OLDEST || stealing == ATC_STEAL_QUIETEST) {
        return stealing == ATC_STEAL_QUIETEST && voice->level < older->level;
    }
    if (voice->state != older->state) {
        return voice->state > older->state;
    }
    return stealing == ATC_STEAL_QUIETEST_TAIL && voice->state != ATC_POOL_HELD &&
           voice->level < older->level;
}

static bool steal(atc_voice_pool *pool, const atc_pool_note *note) {
    atc_pool_voice *victim = NULL;
    for (int32_t i = 0; i < pool->count; i++) {
        atc_pool_voice *voice = pool->voices[i];
        if (voice->state != ATC_POOL_FADING && voice->note.priority <= note->priority &&
            voice->note.serial != note->serial &&
            (victim == NULL || is_missed_less(pool->stealing, voice, victim))) {
            victim = voice;
        }
    }
    if (victim == NULL) {
        return false;
    }
    pool->stolen++;
    atc_voice_pool_end(pool, victim, ATC_POOL_FADING);
    // One that has not sounded yet needs no fade.
    victim->finished = victim->finished || victim->note.frame == note->frame;
    return true;
}

// Only a storm of notes within one fade gets this far.
static void cut_quietest_fade(atc_voice_pool *pool) {
    atc_pool_voice *quietest = NULL;
    for (int32_t i = 0; i < pool->count; i++) {
        atc_pool_voice *voice = pool->voices[i];
        if (voice->state == ATC_POOL_FADING &&
            (quietest == NULL || voice->level < quietest->level)) {
            quietest = voice;
        }
    }
    if (quietest != NULL) {
        quietest->finished = true;
    }
    atc_voice_pool_sweep(pool);
}

static bool is_full(const atc_voice_pool *pool) {
    return pool->count - pool->fading >= pool->polyphony;
}

atc_pool_voice *atc_voice_pool_take(atc_voice_pool *pool, const atc_pool_note *note) {
    if (is_full(pool) || pool->count == pool->capacity) {
        atc_voice_pool_sweep(pool);
    }
    if (is_full(pool) && !steal(pool, note)) {
        pool->dropped++;
        return NULL;
    }
    if (pool->count == pool->capacity) {
        atc_voice_pool_sweep(pool);
    }
    if (pool->count == pool->capacity) {
        cut_quietest_fade(pool);
    }
    atc_pool_voice *voice = pool->voices[pool->count++];
    memset(voice, 0, pool->voice_size);
    voice->note = *note;
    pool->peak = atc_max32(pool->peak, pool->count - pool->fading);
    return voice;
}

static void release_unless_pedalled(atc_voice_pool *pool, atc_pool_voice *voice) {
    if (voice->state == ATC_POOL_PEDALLED && !voice->caught &&
        (voice->ignores_sustain || !pool->sustain[voice->note.channel])) {
        atc_voice_pool_end(pool, voice, ATC_POOL_RELEASED);
    }
}

static void lift_key(atc_voice_pool *pool, atc_pool_voice *voice) {
    if (voice->state == ATC_POOL_HELD) {
        voice->state = ATC_POOL_PEDALLED;
        release_unless_pedalled(pool, voice);
    }
}

void atc_voice_pool_note_off(atc_voice_pool *pool, const atc_message *note_off) {
    uint64_t serial = 0;
    for (int32_t i = 0; i < pool->count; i++) {
        atc_pool_voice *voice = pool->voices[i];
        if (serial == 0 && voice->state == ATC_POOL_HELD && is_key(voice, note_off) &&
            (note_off->note_id == 0 || note_off->note_id == voice->note.id)) {
            serial = voice->note.serial;
        }
        if (voice->note.serial == serial) {
            lift_key(pool, voice);
        }
    }
}

void atc_voice_pool_sustain(atc_voice_pool *pool, int32_t channel, bool down) {
    pool->sustain[channel] = down;
    for (int32_t i = 0; i < pool->count; i++) {
        release_unless_pedalled(pool, pool->voices[i]);
    }
}

void atc_voice_pool_sostenuto(atc_voice_pool *pool, int32_t channel, bool down) {
    if (pool->sostenuto[channel] == down) {
        return;
    }
    pool->sostenuto[channel] = down;
    for (int32_t i = 0; i < pool->count; i++) {
        atc_pool_voice *voice = pool->voices[i];
        if (is_on(voice, channel)) {
            voice->caught = down && voice->state == ATC_POOL_HELD && !voice->ignores_sostenuto;
            release_unless_pedalled(pool, voice);
        }
    }
}

void atc_voice_pool_choke(atc_voice_pool *pool, const atc_pool_note *note, int64_t group) {
    for (int32_t i = 0; group != 0 && i < pool->count; i++) {
        atc_pool_voice *voice = pool->voices[i];
        if (voice->choked_by == group && is_on(voice, note->channel) &&
            voice->note.serial != note->serial) {
            atc_voice_pool_end(pool, voice, ATC_POOL_CHOKED);
        }
    }
}

void atc_voice_pool_lift_keys(atc_voice_pool *pool, int32_t channel) {
    for (int32_t i = 0; i < pool->count; i++) {
        if (is_on(pool->voices[i], channel)) {
            lift_key(pool, pool->voices[i]);
        }
    }
}

void atc_voice_pool_lift_pedals(atc_voice_pool *pool, int32_t channel) {
    for (int32_t each = 0; each < ATC_MIDI_CHANNELS; each++) {
        if (channel == ATC_EVERY_CHANNEL || channel == each) {
            atc_voice_pool_sostenuto(pool, each, false);
            atc_voice_pool_sustain(pool, each, false);
        }
    }
}

void atc_voice_pool_end_all(atc_voice_pool *pool, int32_t channel, atc_pool_state state) {
    for (int32_t i = 0; i < pool->count; i++) {
        if (is_on(pool->voices[i], channel)) {
            atc_voice_pool_end(pool, pool->voices[i], state);
        }
    }
}

void atc_voice_pool_get_stats(const atc_voice_pool *pool, atc_instrument_stats *stats) {
    stats->voices = pool->count - pool->fading;
    stats->peak_voices = pool->peak;
    stats->stolen_voices = pool->stolen;
    stats->dropped_voices = pool->dropped;
}

#include "director/voices.h"

// Slots kept free, so that a stolen voice has time to fade.
enum {
    SPARE_SLOTS = 2
};

static int32_t oldest(const atc_voices *voices, uint64_t among) {
    int32_t found = -1;
    while (among != 0) {
        const int32_t slot = atc_take_bit(&among);
        if (found < 0 || voices->slots[slot].start < voices->slots[found].start) {
            found = slot;
        }
    }
    return found;
}

static void make_room(atc_voices *voices, uint64_t essential, int64_t now, int32_t cut_frames) {
    uint64_t going = 0;
    for (uint64_t rest = voices->used; rest != 0;) {
        const int32_t slot = atc_take_bit(&rest);
        going |= voices->slots[slot].cut.start == ATC_NEVER ? 0 : atc_bit(slot);
    }
    const uint64_t staying = voices->used & ~going;
    if (atc_count_bits(staying) >= voices->limit - SPARE_SLOTS && (staying & ~essential) != 0) {
        atc_voices_cut(voices, oldest(voices, staying & ~essential), now, cut_frames);
        voices->stolen++;
    }
    if (atc_count_bits(voices->used) >= voices->limit) {
        atc_voices_remove(voices, oldest(voices, going != 0 ? going : voices->used & ~essential));
    }
}

int32_t atc_voices_take(atc_voices *voices, uint64_t essential, int64_t now, int32_t cut_frames) {
    make_room(voices, essential, now, cut_frames);
    uint64_t free_slots = ~voices->used;
    const int32_t slot = atc_take_bit(&free_slots);
    voices->used |= atc_bit(slot);
    voices->changes++;
    voices->slots[slot] = (atc_voice){
        .serial = ++voices->last_serial,
        .tail_point = -1,
        .rise = ATC_NO_FADE,
        .fall = ATC_NO_FADE,
        .cut = ATC_NO_FADE,
    };
    return slot;
}

void atc_voices_remove(atc_voices *voices, int32_t slot) {
    voices->used &= ~atc_bit(slot);
    voices->changes++;
}

void atc_voices_cut(atc_voices *voices, int32_t slot, int64_t now, int32_t frames) {
    if (slot < 0) {
        return;
    }
    atc_voice *voice = &voices->slots[slot];
    if (voice->start >= now || frames == 0) {
        atc_voices_remove(voices, slot);
        return;
    }
    if (voice->cut.start == ATC_NEVER) {
        voice->cut = (atc_fade){now, frames, ATC_FADE_LINEAR};
    }
    // One that is already being cut more slowly is well on its way down, and just ends sooner.
    voice->end = atc_min64(voice->end, now + frames);
    voice->passes_after = 0;
    if (voice->stinger != ATC_STINGER_NONE) {
        voice->stinger = ATC_STINGER_SOUNDED;
    }
}

void atc_voices_shift(atc_voices *voices, int32_t slot, int64_t frames) {
    atc_voice *voice = &voices->slots[slot];
    voice->origin += frames;
    voice->start += frames;
    voice->end += frames;
    voice->rise.start += voice->rise.start == ATC_NEVER ? 0 : frames;
    voice->fall.start += voice->fall.start == ATC_NEVER ? 0 : frames;
    voices->changes++;
}

uint64_t atc_voices_started(const atc_voices *voices, int64_t now) {
    uint64_t started = 0;
    for (uint64_t rest = voices->used; rest != 0;) {
        const int32_t slot = atc_take_bit(&rest);
        const atc_voice *voice = &voices->slots[slot];
        started |= voice->start < now && now < voice->end ? atc_bit(slot) : 0;
    }
    return started;
}

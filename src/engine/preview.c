// Adaptive play: a cursor for each of the director's voices, where a baked player has lanes.
#include "engine/live.h"

#include "base/maths.h"

enum {
    FADE_STEP_FRAMES = 64, // a fade is drawn as straight lines this long
    QUIET_CHECK_FRAMES = 256,
};

// The deck in charge, then those whose tails are ringing.
static atc_deck *next_deck(const atc_audio_side *audio, const atc_deck *deck) {
    return deck == audio->deck ? audio->leaving : deck->next_leaving;
}

static const atc_director *director_of(const atc_live *live, const atc_live_cursor *cursor) {
    for (const atc_deck *deck = live->audio->deck; deck != NULL;
         deck = next_deck(live->audio, deck)) {
        const atc_voices *voices = &deck->director.voices;
        if (deck->generation == cursor->deck && atc_has_bit(voices->used, cursor->slot) &&
            voices->slots[cursor->slot].serial == cursor->voice) {
            return &deck->director;
        }
    }
    return NULL;
}

static void bind(atc_live_cursor *cursor, atc_deck *deck, int32_t slot, atc_live *live) {
    cursor->deck = deck->generation;
    cursor->slot = slot;
    cursor->voice = deck->director.voices.slots[slot].serial;
    if (deck == live->audio->deck) {
        live->followed[slot] = cursor->voice;
    }
}

static int32_t section_of(const atc_live *live, const atc_director *director, int32_t slot) {
    return atc_live_find_section(live,
                                 director->plan->sections[director->voices.slots[slot].section].id);
}

// A new director starts on its levels, which would be a click in the middle of a pass.
static void glide_levels(atc_director *director, const atc_director *before) {
    for (int32_t i = 0; i < director->plan->layer_count; i++) {
        const int32_t old = atc_plan_find_layer(before->plan, director->plan->layers[i].id);
        atc_ramp *gain = &director->levels.layers[i].curves.ramp;
        const float target = gain->to;
        *gain = old < 0 ? *gain : before->levels.layers[old].curves.ramp;
        if (gain->to != target) {
            atc_ramp_retarget(gain, director->now, target,
                              atc_ramp_frames(director->plan->sample_rate));
        }
    }
}

// After a reload, the pass that was playing goes on as the new director's, with its notes held.
static void change_decks(atc_live *live) {
    atc_deck *deck = live->audio->deck;
    const atc_director *director = &deck->director;
    live->followed_deck = deck->generation;
    memset(live->followed, 0, sizeof live->followed);
    live->buses_stale = true;
    if (!atc_has_section(director)) {
        return;
    }
    if (live->audio->leaving != NULL) {
        glide_levels(&deck->director, &live->audio->leaving->director);
    }
    const int32_t section = section_of(live, director, director->current.voice);
    for (atc_live_cursor *cursor = live->cursors; cursor < live->cursors + ATC_HAND_CHANNEL;
         cursor++) {
        if (cursor->at.serial != 0 && cursor->slot >= 0 && !cursor->at.released &&
            !cursor->at.leaving && cursor->at.passage.section == section &&
            cursor->at.frame < cursor->at.passage.to && director_of(live, cursor) == NULL) {
            bind(cursor, deck, director->current.voice, live);
            return;
        }
    }
}

static double fade_gain(atc_fade fade, int64_t frame, bool rises) {
    if (frame < fade.start) {
        return 1;
    }
    const double done =
        frame >= atc_fade_end(fade) ? 1 : (double)(frame - fade.start) / fade.frames;
    const double gain = rises ? done : 1 - done;
    if (fade.curve == ATC_FADE_EQUAL_POWER) {
        return atc_sinpi(gain / 2);
    }
    return fade.curve == ATC_FADE_EXPONENTIAL ? gain * gain : gain;
}

static float level_at(const atc_voice *voice, int64_t frame) {
    return (float)(fade_gain(voice->rise, frame, true) * fade_gain(voice->fall, frame, false) *
                   fade_gain(voice->cut, frame, false));
}

static void draw_fades(atc_live *live, atc_live_cursor *cursor, const atc_voice *voice,
                       int64_t now) {
    const atc_fade fades[] = {voice->rise, voice->fall, voice->cut};
    int64_t until = ATC_NEVER;
    for (size_t i = 0; i < ATC_COUNT(fades); i++) {
        if (now >= fades[i].start && now < atc_fade_end(fades[i])) {
            until = atc_min64(until, atc_min64(atc_fade_end(fades[i]), now + FADE_STEP_FRAMES));
        }
    }
    if (until != ATC_NEVER) {
        until = atc_min64(until, voice->end);
        atc_band_fade(live->band, &cursor->at, level_at(voice, until), (int32_t)(until - now));
        cursor->fading_until = live->band->now + until - now;
    }
}

// Returns for how many frames the cursor can be left alone.
static int64_t follow_voice(atc_live *live, atc_live_cursor *cursor, const atc_director *director) {
    const atc_voice *voice = &director->voices.slots[cursor->slot];
    const atc_plan_section *section = &director->plan->sections[voice->section];
    atc_song_cursor *at = &cursor->at;
    at->frame = director->now - voice->origin;
    at->passage.to =
        voice->tail_point < 0 ? section->length : section->markers[voice->tail_point].frame;
    if (at->frame >= at->passage.to) {
        atc_live_release(live, cursor);
    }
    if (!at->leaving && atc_min64(voice->fall.start, voice->cut.start) <= director->now) {
        at->leaving = true;
        atc_band_release(live->band, at);
    }
    if (cursor->fading_until <= live->band->now) {
        draw_fades(live, cursor, voice, director->now);
    }
    if (director == &live->audio->deck->director && atc_has_section(director) &&
        director->current.voice == cursor->slot) {
        live->current = cursor;
    }
    const int64_t fading = cursor->fading_until - live->band->now;
    return atc_min64(at->released ? ATC_NEVER : at->passage.to - at->frame,
                     fading > 0 ? fading : ATC_NEVER);
}

// A deck that has handed over starts nothing but stingers, which come due on their first frame.
static bool needs_cursor(const atc_live *live, const atc_deck *deck, int32_t slot) {
    const atc_voice *voice = &deck->director.voices.slots[slot];
    if (deck != live->audio->deck) {
        return voice->start == deck->director.now;
    }
    return voice->start <= deck->director.now && live->followed[slot] != voice->serial;
}

static int64_t open_cursors(atc_live *live, atc_deck *deck) {
    const atc_director *director = &deck->director;
    int64_t frames = ATC_NEVER;
    for (uint64_t rest = director->voices.used; rest != 0;) {
        const int32_t slot = atc_take_bit(&rest);
        const int32_t section =
            needs_cursor(live, deck, slot) ? section_of(live, director, slot) : -1;
        if (section >= 0) {
            const atc_voice *voice = &director->voices.slots[slot];
            const atc_passage passage =
                atc_section_passage(live->band->song, section, live->sample_rate);
            atc_live_cursor *cursor = atc_live_open(live, &passage);
            bind(cursor, deck, slot, live);
            cursor->at.stinger = director->plan->sections[voice->section].kind == ATC_KIND_STINGER;
            cursor->at.level = atc_ramp_holding(level_at(voice, director->now));
            frames = atc_min64(frames, follow_voice(live, cursor, director));
        }
    }
    return frames;
}

// Frames until the last voice ends, or 0 with none. `ringing` is whether all are in their tails.
static int64_t survey_voices(const atc_live *live, bool *ringing) {
    int64_t left = 0;
    *ringing = true;
    for (const atc_deck *deck = live->audio->deck; deck != NULL;
         deck = next_deck(live->audio, deck)) {
        const atc_director *director = &deck->director;
        for (uint64_t rest = director->voices.used; rest != 0;) {
            const atc_voice *voice = &director->voices.slots[atc_take_bit(&rest)];
            left = atc_max64(left, voice->end - director->now);
            *ringing &= voice->start < director->now;
        }
    }
    for (int32_t i = 0; i < ATC_HAND_CHANNEL; i++) {
        *ringing &= live->cursors[i].at.serial == 0 || live->cursors[i].at.released;
    }
    return left;
}

static void end_voices_after_this_frame(atc_live *live) {
    for (atc_deck *deck = live->audio->deck; deck != NULL; deck = next_deck(live->audio, deck)) {
        atc_director *director = &deck->director;
        for (uint64_t rest = director->voices.used; rest != 0;) {
            director->voices.slots[atc_take_bit(&rest)].end = director->now + 1;
        }
        director->wake = director->now + 1;
    }
}

// The plan allows every tail its longest, so music that is ending is over as soon as it is quiet.
static int64_t follow_ending(atc_live *live, int64_t left, bool ringing) {
    const int64_t now = live->band->now;
    live->closes_at = now + left;
    if (left > 0) {
        const int64_t phase = now % QUIET_CHECK_FRAMES;
        if (phase == 0 && ringing && !atc_band_is_sounding(live->band)) {
            end_voices_after_this_frame(live);
            return 1;
        }
        return QUIET_CHECK_FRAMES - phase;
    }
    if (live->over_at == ATC_NEVER) {
        atc_band_cut(live->band, NULL);
        live->over_at = now + live->band->latency + atc_ramp_frames(live->sample_rate);
    }
    if (now < live->over_at) {
        return live->over_at - now;
    }
    atc_band_reset_inserts(live->band);
    live->adaptive = false;
    return ATC_NEVER;
}

static int64_t follow_mode(atc_live *live) {
    const bool has_section = atc_has_section(&live->audio->deck->director);
    bool ringing = false;
    const int64_t left = survey_voices(live, &ringing);
    live->playing &= !has_section;
    // A stinger may play over the timeline.
    if (has_section || (left > 0 && !live->playing)) {
        live->adaptive = true;
        live->closes_at = live->over_at = ATC_NEVER;
    }
    return live->adaptive && !has_section ? follow_ending(live, left, ringing) : ATC_NEVER;
}

int64_t atc_live_follow_director(atc_live *live) {
    if (live->followed_deck != live->audio->deck->generation) {
        change_decks(live);
    }
    int64_t frames = ATC_NEVER;
    live->current = NULL;
    for (atc_live_cursor *cursor = live->cursors; cursor < live->cursors + ATC_HAND_CHANNEL;
         cursor++) {
        const bool follows = cursor->at.serial != 0 && cursor->slot >= 0;
        const atc_director *director = follows ? director_of(live, cursor) : NULL;
        if (director != NULL) {
            frames = atc_min64(frames, follow_voice(live, cursor, director));
        } else if (follows) {
            atc_live_close(live, cursor);
        }
    }
    for (atc_deck *deck = live->audio->deck; deck != NULL; deck = next_deck(live->audio, deck)) {
        frames = atc_min64(frames, open_cursors(live, deck));
    }
    return atc_min64(frames, follow_mode(live));
}

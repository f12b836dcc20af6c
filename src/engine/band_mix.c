// A band on the audio thread.
#include "engine/band.h"

#include <math.h>
#include <stdlib.h>

enum {
    FADER_MOVES_PER_SECOND = 100,
    SLEEP_GRID_FRAMES = 1024,
    SLEEP_AFTER_SECONDS = 2, // as long as a compressor can take to let go
};

static atc_strip *strips_end(const atc_band *band) {
    return band->strips + band->strip_count;
}

static int32_t rate_of(const atc_band *band) {
    return atc_rack_setup(band->rack)->sample_rate;
}

static atc_effect *effect_of(const atc_strip *strip, int32_t insert) {
    const atc_shared_effect *shared = strip->inserts[insert].shared;
    return shared == NULL ? NULL : shared->effect;
}

static void adopt_strip(const atc_band *band, atc_strip *strip) {
    const atc_strip *before = strip->before;
    if (before == NULL) {
        return;
    }
    for (int32_t i = 0; i < strip->insert_count; i++) {
        if (strip->inserts[i].inherited) {
            atc_rack_adjust(effect_of(strip, i), strip->inserts[i].settings);
        }
    }
    for (int32_t side = 0; side < 2; side++) {
        strip->faders[side] = before->faders[side];
        if (strip->gains[side] != before->gains[side]) {
            atc_ramp_retarget(&strip->faders[side], band->now, strip->gains[side],
                              rate_of(band) / FADER_MOVES_PER_SECOND);
        }
    }
    strip->awake = before->awake;
    strip->heard_at = before->heard_at;
    for (int32_t i = 0; i < atc_min32(strip->insert_count, before->insert_count); i++) {
        atc_delay_adopt(&strip->inserts[i].key_delay, &before->inserts[i].key_delay);
    }
    atc_delay_adopt(&strip->key_wait, &before->key_wait);
    atc_delay_adopt(&strip->delay, &before->delay);
    atc_delay_adopt(&strip->clip_delay, &before->clip_delay);
}

void atc_band_adopt(atc_band *band, const atc_band *before) {
    band->now = before->now;
    for (size_t i = 0; i < ATC_COUNT(band->logs); i++) {
        atc_context_log_adopt(&band->logs[i], &before->logs[i]);
    }
    for (atc_strip *strip = band->strips; strip < strips_end(band); strip++) {
        adopt_strip(band, strip);
    }
    adopt_strip(band, &band->master);
}

static bool follows(const atc_strip *strip, const atc_song_cursor *cursor) {
    return cursor == NULL || (strip->bus == ATC_STINGER_BUS) == cursor->stinger;
}

static bool plays_notes(const atc_note_player *notes, const atc_song_cursor *cursor) {
    return !cursor->released && !(cursor->leaving && notes->is_plugin);
}

void atc_band_release(atc_band *band, const atc_song_cursor *cursor) {
    for (atc_strip *strip = band->strips; strip < strips_end(band); strip++) {
        if (strip->notes != NULL && !plays_notes(strip->notes, cursor)) {
            atc_note_player_release(strip->notes, cursor);
        }
    }
}

void atc_band_fade(atc_band *band, atc_song_cursor *cursor, float level, int32_t frames) {
    atc_ramp_retarget(&cursor->level, band->now, level, frames);
    for (atc_strip *strip = band->strips; strip < strips_end(band); strip++) {
        if (strip->notes != NULL && follows(strip, cursor)) {
            atc_note_player_fade(strip->notes, cursor, level, frames);
        }
    }
}

void atc_band_cut(atc_band *band, const atc_song_cursor *cursor) {
    for (atc_strip *strip = band->strips; strip < strips_end(band); strip++) {
        if (strip->notes != NULL && follows(strip, cursor)) {
            atc_note_player_cut(strip->notes, cursor);
        }
    }
}

static void add_clip(atc_strip *strip, atc_strip_clip *clip, const atc_slice *slice,
                     const atc_ramp *level, int64_t now) {
    atc_placed_clip placed;
    if (!atc_slice_clip(slice, clip->clip, &placed)) {
        return;
    }
    const int64_t offset = atc_clip_offset(slice->passage, clip->clip, &clip->trail);
    const int64_t to = atc_min64(placed.to, clip->audio.frames - offset);
    for (int64_t frame = atc_max64(placed.from, -offset); frame < to; frame++) {
        const int64_t at = frame - slice->from;
        const float gain = clip->gain * atc_ramp_value(level, now + at);
        const float *samples = &clip->audio.samples[2 * (frame + offset)];
        strip->clip_sum[2 * at] += samples[0] * gain;
        strip->clip_sum[2 * at + 1] += samples[1] * gain;
    }
}

static int compare_clip(const void *index, const void *clip) {
    return *(const int32_t *)index - ((const atc_strip_clip *)clip)->index;
}

void atc_band_play(atc_band *band, atc_song_cursor *cursor, int32_t frames) {
    const int64_t from = cursor->frame;
    cursor->frame += frames;
    if (from >= cursor->passage.to) {
        return;
    }
    const atc_slice slice = atc_slice_of(&cursor->passage, from, cursor->frame);
    for (atc_strip *strip = band->strips; strip < strips_end(band); strip++) {
        if (!follows(strip, cursor)) {
            continue;
        }
        if (strip->notes != NULL && plays_notes(strip->notes, cursor)) {
            atc_note_player_play(strip->notes, strip->track, cursor, &slice, band->now);
        }
        for (int32_t i = -1; (i = atc_slice_next_clip(&slice, strip->track, i)) >= 0;) {
            atc_strip_clip *clip =
                bsearch(&i, strip->clips, (size_t)strip->clip_count, sizeof *clip, compare_clip);
            if (clip != NULL) {
                add_clip(strip, clip, &slice, &cursor->level, band->now);
            }
        }
    }
}

static void split(float sides[static 2][ATC_RACK_FRAMES], const float *pairs, int32_t frames) {
    for (int32_t i = 0; i < frames; i++) {
        sides[0][i] = pairs[2 * i];
        sides[1][i] = pairs[2 * i + 1];
    }
}

static void render_source(atc_strip *strip, const atc_effect_context *context, int32_t frames) {
    float pairs[2 * ATC_RACK_FRAMES];
    const size_t bytes = (size_t)frames * sizeof(float[2]);
    if (strip->notes != NULL) {
        atc_note_player_render(strip->notes, context, pairs, frames);
    } else {
        memset(pairs, 0, bytes);
    }
    if (strip->clip_count > 0) {
        atc_delay_run(&strip->clip_delay, strip->clip_sum, frames);
        for (int32_t i = 0; i < 2 * frames; i++) {
            pairs[i] += strip->clip_sum[i];
        }
        memset(strip->clip_sum, 0, bytes);
    }
    split(strip->source, pairs, frames);
}

static void delay_sides(atc_delay *delay, const float *left, const float *right,
                        float sides[static 2][ATC_RACK_FRAMES], int32_t frames) {
    float pairs[2 * ATC_RACK_FRAMES] = {0};
    for (int32_t i = 0; i < frames; i++) {
        pairs[2 * i] = left[i];
        pairs[2 * i + 1] = right[i];
    }
    atc_delay_run(delay, pairs, frames);
    split(sides, pairs, frames);
}

// Frames [from, to) of the block. Each insert is told the context of the sound that reaches it,
// which is `late` frames behind at first.
static void run_inserts(const atc_band *band, const atc_strip *strip, const atc_context_log *log,
                        int32_t late, float sides[static 2][ATC_RACK_FRAMES], int32_t from,
                        int32_t to) {
    for (int32_t i = 0; from < to && i < strip->insert_count; i++) {
        atc_effect *effect = effect_of(strip, i);
        const atc_strip *key = strip->inserts[i].key;
        float keyed[2][ATC_RACK_FRAMES];
        if (effect == NULL) {
            continue;
        }
        if (key != NULL) {
            delay_sides(&strip->inserts[i].key_delay, key->source[0] + from, key->source[1] + from,
                        keyed, to - from);
        }
        for (int32_t at = from, run = 0; at < to; at += run) {
            atc_effect_context heard;
            run = atc_min32(to - at, atc_context_log_read(log, at - late, rate_of(band), &heard));
            heard.side_chain[0] = key == NULL ? NULL : keyed[0] + (at - from);
            heard.side_chain[1] = key == NULL ? NULL : keyed[1] + (at - from);
            atc_effect_process(effect, &heard, sides[0] + at, sides[1] + at, run);
        }
        late += effect->latency;
    }
}

static bool inserts_are_sounding(const atc_strip *strip) {
    for (int32_t i = 0; i < strip->insert_count; i++) {
        if (effect_of(strip, i) != NULL && atc_effect_is_sounding(effect_of(strip, i))) {
            return true;
        }
    }
    return false;
}

static void reset_inserts(atc_strip *strip) {
    for (int32_t i = 0; i < strip->insert_count; i++) {
        if (effect_of(strip, i) != NULL) {
            atc_effect_reset(effect_of(strip, i));
        }
    }
    strip->awake = false;
}

static bool is_silent(const atc_strip *strip, int32_t frame) {
    return strip->source[0][frame] == 0 && strip->source[1][frame] == 0;
}

// Most tracks are silent most of the time. Their inserts fall asleep on a fixed grid, and wake on
// the first frame of sound, so neither depends on the blocks.
static void run_or_sleep(const atc_band *band, atc_strip *strip,
                         float sides[static 2][ATC_RACK_FRAMES], int32_t frames) {
    const atc_context_log *log = &band->logs[strip->bus == ATC_STINGER_BUS];
    const int32_t wait = strip->key_wait.count / 2;
    const int32_t late = wait + (strip->notes == NULL ? 0 : strip->notes->made.latency);
    if (wait > 0) {
        delay_sides(&strip->key_wait, sides[0], sides[1], sides, frames);
    }
    if (!strip->may_sleep) {
        strip->awake = true;
        run_inserts(band, strip, log, late, sides, 0, frames);
        return;
    }
    for (int32_t from = 0, to = 0; from < frames; from = to) {
        const int64_t now = band->now + from;
        if (strip->awake && now % SLEEP_GRID_FRAMES == 0 &&
            now - strip->heard_at > (int64_t)SLEEP_AFTER_SECONDS * rate_of(band) &&
            !inserts_are_sounding(strip)) {
            reset_inserts(strip);
        }
        to = (int32_t)atc_min64(frames, from + SLEEP_GRID_FRAMES - now % SLEEP_GRID_FRAMES);
        int32_t end = to;
        while (end > from && is_silent(strip, end - 1)) {
            end--;
        }
        if (end > from) {
            while (!strip->awake && is_silent(strip, from)) {
                from++;
            }
            strip->awake = true;
            strip->heard_at = band->now + end;
        }
        if (strip->awake) {
            run_inserts(band, strip, log, late, sides, from, to);
        }
    }
}

static void note_failures(atc_strip *strip) {
    const atc_rack_instrument *made = strip->notes == NULL ? NULL : &strip->notes->made;
    bool failed = made != NULL && made->failure != NULL && made->failure(made->context) != NULL;
    for (int32_t i = 0; i < strip->insert_count; i++) {
        failed |= effect_of(strip, i) != NULL && atc_effect_failure(effect_of(strip, i)) != NULL;
    }
    atomic_store_explicit(&strip->failed, failed, memory_order_relaxed);
}

static void run_faders(const atc_band *band, atc_strip *strip,
                       float sides[static 2][ATC_RACK_FRAMES], float *pairs, int32_t frames) {
    const float targets[] = {strip->faders[0].to, strip->faders[1].to};
    for (int32_t i = 0; i < frames; i++) {
        pairs[2 * i] = sides[0][i] * targets[0];
        pairs[2 * i + 1] = sides[1][i] * targets[1];
    }
    for (int32_t side = 0; side < 2; side++) {
        const atc_ramp fader = strip->faders[side];
        const int32_t moving = (int32_t)atc_min64(frames, atc_max64(0, fader.end - band->now));
        for (int32_t i = 0; i < moving; i++) {
            pairs[2 * i + side] = sides[side][i] * atc_ramp_value(&fader, band->now + i);
        }
        float peak = 0;
        for (int32_t i = 0; band->metering && i < frames; i++) {
            peak = fabsf(pairs[2 * i + side]) > peak ? fabsf(pairs[2 * i + side]) : peak;
        }
        if (peak > atomic_load_explicit(&strip->peaks[side], memory_order_relaxed)) {
            atomic_store_explicit(&strip->peaks[side], peak, memory_order_relaxed);
        }
    }
}

static void add_to_bus(atc_band *band, atc_strip *strip, int32_t frames) {
    float sides[2][ATC_RACK_FRAMES];
    float *pairs = band->scratch;
    memcpy(sides, strip->source, sizeof sides);
    const bool was_awake = strip->awake;
    run_or_sleep(band, strip, sides, frames);
    note_failures(strip);
    // A strip that fell asleep in this block may have sounded before that.
    if (!was_awake && !strip->awake && !atc_delay_is_sounding(&strip->delay)) {
        return;
    }
    run_faders(band, strip, sides, pairs, frames);
    atc_delay_run(&strip->delay, pairs, frames);
    float *bus = band->buses[strip->bus];
    for (int32_t i = 0; i < 2 * frames; i++) {
        bus[i] += pairs[i];
    }
}

static bool uses_bus(const atc_band *band, int32_t bus) {
    return (band->used_buses >> (uint32_t)bus & 1U) != 0;
}

void atc_band_mix(atc_band *band, const atc_effect_context contexts[static 2], int32_t frames) {
    for (int32_t bus = 0; bus < ATC_BUS_COUNT; bus++) {
        if (uses_bus(band, bus)) {
            memset(band->buses[bus], 0, (size_t)frames * sizeof(float[2]));
        }
    }
    for (int32_t i = 0; i < 2; i++) {
        atc_context_log_write(&band->logs[i], &contexts[i], frames, rate_of(band));
    }
    // Every source first, since any may be a side chain.
    for (atc_strip *strip = band->strips; strip < strips_end(band); strip++) {
        render_source(strip, &contexts[strip->bus == ATC_STINGER_BUS], frames);
    }
    for (atc_strip *strip = band->strips; strip < strips_end(band); strip++) {
        if (strip->role == ATC_CAST_HEARD) {
            add_to_bus(band, strip, frames);
        }
    }
}

void atc_band_sum(const atc_band *band, float *out, int32_t frames) {
    memset(out, 0, (size_t)frames * sizeof(float[2]));
    for (int32_t bus = 0; bus < ATC_BUS_COUNT; bus++) {
        for (int32_t i = 0; uses_bus(band, bus) && i < 2 * frames; i++) {
            out[i] += band->buses[bus][i];
        }
    }
}

void atc_band_master(atc_band *band, const atc_effect_context *context, float *mix,
                     int32_t frames) {
    float sides[2][ATC_RACK_FRAMES] = {0};
    split(sides, mix, frames);
    if (context != NULL) {
        atc_context_log_write(&band->logs[2], context, frames, rate_of(band));
        run_inserts(band, &band->master, &band->logs[2], band->latency, sides, 0, frames);
        note_failures(&band->master);
    }
    run_faders(band, &band->master, sides, mix, frames);
    band->now += frames;
}

static bool strip_is_sounding(const atc_strip *strip) {
    return inserts_are_sounding(strip) ||
           (strip->notes != NULL && atc_note_player_is_sounding(strip->notes)) ||
           atc_delay_is_sounding(&strip->clip_delay) || atc_delay_is_sounding(&strip->key_wait) ||
           atc_delay_is_sounding(&strip->delay);
}

bool atc_band_is_sounding(const atc_band *band) {
    for (atc_strip *strip = band->strips; strip < strips_end(band); strip++) {
        if (strip->role == ATC_CAST_HEARD && strip_is_sounding(strip)) {
            return true;
        }
    }
    return strip_is_sounding(&band->master);
}

void atc_band_reset_inserts(atc_band *band) {
    for (atc_strip *strip = band->strips; strip < strips_end(band); strip++) {
        reset_inserts(strip);
    }
    reset_inserts(&band->master);
}

#include "player/lanes.h"

enum {
    PRIME_WITHIN_FRAMES = 2048,
    FRAMES_PER_PRIMED_LANE = 64
};

atc_status atc_lanes_init(atc_lanes *lanes, atc_arena *arena, const atc_plan *plan,
                          const atc_source *const *sources, int32_t source_count,
                          int32_t max_voices, atc_cpu cpu) {
    for (int32_t i = 0; i < plan->section_count; i++) {
        lanes->width = atc_max32(lanes->width, plan->sections[i].stem_count);
    }
    atc_lane *all =
        atc_arena_allocate(arena, (size_t)max_voices * (size_t)lanes->width, sizeof *all);
    if (all == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    for (int32_t slot = 0; slot < max_voices; slot++) {
        lanes->voices[slot].lanes = all + slot * lanes->width;
    }
    // One voice's worth more, for the tails that are primed while their bodies still play.
    return atc_cursor_pool_init(&lanes->pool, arena, sources, source_count,
                                (max_voices + 1) * lanes->width, cpu);
}

// Puts a source's frame 0 on section frame `at`, and ends it at `limit` if it lasts that long.
static void open_part(atc_part *part, const atc_cursor_pool *pool, int32_t source, int64_t at,
                      int64_t limit) {
    const int64_t frames = source < 0 ? 0 : pool->sources[source]->frames;
    *part = (atc_part){.from = at, .to = atc_min64(at + frames, limit), .offset = -at};
    atc_cursor_open(&part->cursor, pool, source);
}

static void open_voice(atc_lanes *lanes, const atc_director *director, int32_t slot) {
    const atc_voice *voice = &director->voices.slots[slot];
    const atc_plan_section *section = &director->plan->sections[voice->section];
    atc_voice_lanes *open = &lanes->voices[slot];
    *open =
        (atc_voice_lanes){open->lanes, section->stem_count, voice->serial, -1, 1, director->now};
    for (int32_t i = 0; i < section->stem_count; i++) {
        const atc_plan_take *take = &section->stems[i].takes[voice->takes[i]];
        atc_lane *lane = &open->lanes[i];
        *lane = (atc_lane){.layer = section->stems[i].layer};
        open_part(&lane->parts[ATC_BODY], &lanes->pool, take->body, -take->entry,
                  take->has_tail ? section->length : ATC_NEVER);
        open_part(&lane->parts[ATC_TAIL], &lanes->pool, take->has_tail ? take->tail : -1,
                  section->length, ATC_NEVER);
    }
    lanes->open |= atc_bit(slot);
}

static void switch_to_marker_tails(atc_lanes *lanes, const atc_director *director, int32_t slot) {
    const atc_voice *voice = &director->voices.slots[slot];
    const atc_plan_marker *marker =
        &director->plan->sections[voice->section].markers[voice->tail_point];
    atc_voice_lanes *open = &lanes->voices[slot];
    open->tail_point = voice->tail_point;
    for (int32_t i = 0; i < open->count; i++) {
        atc_part *parts = open->lanes[i].parts;
        atc_cursor_release(&parts[ATC_BODY].cursor, &lanes->pool);
        atc_cursor_release(&parts[ATC_TAIL].cursor, &lanes->pool);
        parts[ATC_BODY].to = atc_min64(parts[ATC_BODY].to, marker->frame);
        open_part(&parts[ATC_TAIL], &lanes->pool, marker->tails[i], marker->frame, ATC_NEVER);
    }
}

static void let_ring(atc_filter_state *ringing, const atc_filter_state *ended, float gain) {
    for (int32_t side = 0; side < 2; side++) {
        ringing->band[side] += ended->band[side] * gain;
        ringing->low[side] += ended->low[side] * gain;
    }
}

static void close_voice(atc_lanes *lanes, const atc_director *director, int32_t slot) {
    const atc_voice *voice = &director->voices.slots[slot];
    const atc_voice_lanes *open = &lanes->voices[slot];
    const bool played_out = voice->serial == open->serial && voice->end == director->now &&
                            atc_fade_end(voice->fall) > director->now &&
                            voice->cut.start == ATC_NEVER;
    for (int32_t i = 0; i < open->count; i++) {
        atc_lane *lane = &open->lanes[i];
        if (played_out && lane->layer >= 0) {
            let_ring(&lanes->ringing[lane->layer], &lane->filter, open->last_gain);
        }
        atc_cursor_release(&lane->parts[ATC_BODY].cursor, &lanes->pool);
        atc_cursor_release(&lane->parts[ATC_TAIL].cursor, &lanes->pool);
    }
    lanes->open &= ~atc_bit(slot);
}

bool atc_lanes_follow(atc_lanes *lanes, const atc_director *director) {
    const atc_voices *voices = &director->voices;
    if (lanes->changes_seen == voices->changes) {
        return false;
    }
    lanes->changes_seen = voices->changes;
    for (uint64_t rest = lanes->open | voices->used; rest != 0;) {
        const int32_t slot = atc_take_bit(&rest);
        const bool used = atc_has_bit(voices->used, slot);
        if (atc_has_bit(lanes->open, slot) &&
            (!used || lanes->voices[slot].serial != voices->slots[slot].serial)) {
            close_voice(lanes, director, slot);
        }
        if (used && !atc_has_bit(lanes->open, slot)) {
            open_voice(lanes, director, slot);
        }
        if (used && lanes->voices[slot].tail_point != voices->slots[slot].tail_point) {
            switch_to_marker_tails(lanes, director, slot);
        }
    }
    if (voices->used == 0) {
        memset(lanes->ringing, 0, sizeof lanes->ringing);
    }
    return true;
}

// What is left to play of a part, on the music clock.
typedef struct stretch {
    int64_t start, end;
    int64_t to_source; // added to a frame of the clock
} stretch;

static stretch left_to_play(const atc_part *part, const atc_voice *voice, int64_t now) {
    return (stretch){
        .start = atc_max64(atc_max64(now, voice->start), voice->origin + part->from),
        .end = atc_min64(voice->end, voice->origin + part->to),
        .to_source = part->offset - voice->origin,
    };
}

static int64_t reach_of(const atc_part *part, const atc_cursor_pool *pool, int64_t frames) {
    return atc_source_reach(pool->sources[part->cursor.source], frames, ATC_REACH_PLAYING);
}

static void read_part_ahead(atc_part *part, atc_cursor_pool *pool, stretch left, int64_t now,
                            int64_t frames) {
    if (left.start >= left.end) {
        atc_cursor_release(&part->cursor, pool);
        return;
    }
    const int64_t horizon = now + reach_of(part, pool, frames);
    if (left.start <= horizon) {
        const int64_t until =
            atc_min64(left.end, atc_max64(horizon, left.start + ATC_READY_FRAMES));
        atc_cursor_expect(&part->cursor, pool, left.start + left.to_source, until + left.to_source,
                          left.start);
    }
}

static void read_voice_ahead(atc_lanes *lanes, const atc_director *director, int32_t slot,
                             int64_t frames) {
    const atc_voice_lanes *open = &lanes->voices[slot];
    for (int32_t i = 0; i < open->count * ATC_PART_COUNT; i++) {
        atc_part *part = &open->lanes[i / ATC_PART_COUNT].parts[i % ATC_PART_COUNT];
        read_part_ahead(part, &lanes->pool,
                        left_to_play(part, &director->voices.slots[slot], director->now),
                        director->now, frames);
    }
}

void atc_lanes_read_ahead(atc_lanes *lanes, const atc_director *director) {
    const int32_t sharing = atc_max32(atc_count_bits(lanes->open), ATC_STREAMING_VOICES);
    const int64_t frames = lanes->pool.read_ahead * ATC_STREAMING_VOICES / sharing;
    for (uint64_t rest = lanes->open; rest != 0;) {
        read_voice_ahead(lanes, director, atc_take_bit(&rest), frames);
    }
}

bool atc_lanes_ready(atc_lanes *lanes, const atc_director *director, int32_t slot) {
    const atc_voice *voice = &director->voices.slots[slot];
    const atc_voice_lanes *open = &lanes->voices[slot];
    const int64_t horizon = atc_max64(director->now, voice->start) + ATC_READY_FRAMES;
    // Pages that are due sooner than this were asked for at short notice. It stays within what is
    // kept of a ready place, which must never count as cold.
    const int64_t notice =
        atc_min64(lanes->pool.read_ahead * 3 / 4, atc_head_frames(director->plan) * 15 / 8);
    for (int32_t i = 0; i < open->count * ATC_PART_COUNT; i++) {
        atc_part *part = &open->lanes[i / ATC_PART_COUNT].parts[i % ATC_PART_COUNT];
        const stretch left = left_to_play(part, voice, director->now);
        if (left.start >= left.end) {
            continue;
        }
        const int64_t until = atc_min64(left.end, horizon);
        const int64_t in_time = open->opened_at + reach_of(part, &lanes->pool, notice);
        if (left.start < until &&
            !atc_cursor_ready(&part->cursor, &lanes->pool, left.start + left.to_source,
                              until + left.to_source)) {
            return false;
        }
        if (left.start < in_time &&
            atc_cursor_is_cold(&part->cursor, &lanes->pool, left.start + left.to_source,
                               in_time + left.to_source)) {
            return false;
        }
    }
    return true;
}

static bool layer_is_silent(const atc_director *director, int32_t layer) {
    if (layer < 0) {
        return false;
    }
    const atc_layer_levels *levels = &director->levels.layers[layer];
    return levels->curves.ramp.to == 0 || levels->manual.ramp.to == 0;
}

static bool prime_part(atc_lanes *lanes, atc_part *part, const atc_voice *voice, int64_t now) {
    if (part->cursor.source < 0 || part->cursor.decoder != NULL ||
        lanes->pool.sources[part->cursor.source]->kind != ATC_SOURCE_VORBIS) {
        return false;
    }
    const stretch left = left_to_play(part, voice, now);
    return left.start > now && left.start < atc_min64(left.end, now + PRIME_WITHIN_FRAMES) &&
           atc_cursor_fetch(&part->cursor, &lanes->pool, left.start + left.to_source, left.start);
}

void atc_lanes_prime(atc_lanes *lanes, const atc_director *director, int32_t frames_rendered) {
    // Every lane that is open must still find a decoder when its turn comes.
    const int32_t in_use = lanes->pool.decoder_count - lanes->pool.free_decoder_count;
    int32_t allowed =
        atc_min32(1 + frames_rendered / FRAMES_PER_PRIMED_LANE,
                  lanes->pool.decoder_count - in_use - atc_count_bits(lanes->open) * lanes->width);
    for (uint64_t rest = lanes->open; rest != 0 && allowed > 0;) {
        const int32_t slot = atc_take_bit(&rest);
        const atc_voice *voice = &director->voices.slots[slot];
        const int64_t seam = voice->origin + director->plan->sections[voice->section].length;
        const int64_t next = voice->start > director->now ? voice->start : seam;
        if (next <= director->now || next >= director->now + PRIME_WITHIN_FRAMES) {
            continue;
        }
        for (int32_t i = 0; i < lanes->voices[slot].count && allowed > 0; i++) {
            atc_lane *lane = &lanes->voices[slot].lanes[i];
            atc_part *part = &lane->parts[next == seam ? ATC_TAIL : ATC_BODY];
            if (!layer_is_silent(director, lane->layer) &&
                prime_part(lanes, part, voice, director->now)) {
                allowed--;
            }
        }
    }
}

// Copies the part's share of the frames into `out`. False if there was no sound in it.
static bool gather_part(atc_lane *lane, atc_part *part, atc_cursor_pool *pool, int64_t frame,
                        int32_t frames, int64_t now, float *out) {
    const atc_block *block = &part->cursor.block;
    const int64_t end = atc_min64(frame + frames, part->to) + part->offset;
    bool sounded = false;
    for (int64_t at = atc_max64(frame, part->from) + part->offset; at < end;) {
        if ((at < block->first || at >= block->end) &&
            !atc_cursor_fetch(&part->cursor, pool, at, now)) {
            pool->starved_frames += (uint64_t)(end - at);
            break;
        }
        const int64_t count = atc_min64(end, block->end) - at;
        if (block->samples != NULL) {
            memcpy(out + 2 * (at - part->offset - frame), block->samples + 2 * (at - block->first),
                   (size_t)count * 2 * sizeof(float));
            sounded = true;
            lane->faint = lane->faint || block->faint;
        }
        at += count;
    }
    if (frame + frames >= part->to) {
        atc_cursor_release(&part->cursor, pool);
    }
    return sounded;
}

const float *atc_lane_read(atc_lane *lane, atc_cursor_pool *pool, int64_t frame, int32_t frames,
                           int64_t now, float *scratch) {
    atc_part *body = &lane->parts[ATC_BODY];
    atc_part *tail = &lane->parts[ATC_TAIL];
    const atc_part *part = frame < body->to ? body : tail;
    const atc_block *block = &part->cursor.block;
    const int64_t at = frame + part->offset;
    lane->faint = block->faint;
    // A part's last frames are gathered, which is where it gives its decoder back.
    if (frame >= part->from && frame + frames < part->to && at >= block->first &&
        at + frames <= block->end) {
        return block->samples == NULL ? NULL : block->samples + 2 * (at - block->first);
    }
    const bool in_body = frame < body->to && frame + frames > body->from;
    const bool in_tail = frame < tail->to && frame + frames > tail->from;
    if (!in_body && !in_tail) {
        return NULL;
    }
    lane->faint = false;
    memset(scratch, 0, (size_t)frames * 2 * sizeof(float));
    const bool body_sounded = in_body && gather_part(lane, body, pool, frame, frames, now, scratch);
    const bool tail_sounded = in_tail && gather_part(lane, tail, pool, frame, frames, now, scratch);
    return body_sounded || tail_sounded ? scratch : NULL;
}

void atc_lane_rest(atc_lane *lane, atc_cursor_pool *pool) {
    lane->filter = (atc_filter_state){0};
    atc_cursor_rest(&lane->parts[ATC_BODY].cursor, pool);
    atc_cursor_rest(&lane->parts[ATC_TAIL].cursor, pool);
}

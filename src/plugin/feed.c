#include "plugin/feed.h"

#include "base/util.h"

// Magnitudes as a float's bits, which sort the same way and put infinity and NaN on top.
#define QUIET_BITS 0x35800000 // 2^-20, or -120 dB
#define WILD_BITS 0x49800000  // 2^20

void atc_feed_fail(atc_feed *feed, atc_plugin_fault fault) {
    int none = ATC_FAULT_NONE;
    (void)atomic_compare_exchange_strong(&feed->fault, &none, (int)fault);
}

static bool is_up(const atc_feed *feed) {
    return atomic_load(&feed->fault) == ATC_FAULT_NONE &&
           atomic_load(&feed->restarts) == feed->restarts_seen;
}

bool atc_feed_resume(atc_feed *feed) {
    if (atomic_load(&feed->fault) != ATC_FAULT_NONE || is_up(feed)) {
        return false;
    }
    feed->restarts_seen = atomic_load(&feed->restarts);
    feed->blocks_written = feed->events_written = 0;
    feed->block = (atc_wire_block){0};
    feed->valid_from = feed->frame;
    return true;
}

static void wake_host(atc_feed *feed) {
    feed->woken_at = feed->frame;
    if (atomic_exchange(&feed->wire->host_asleep, 0) != 0) {
        atc_wire_wake(&feed->wire->blocks_written);
    }
}

// Offline only. The supervisor ends the wait if the plugin dies or hangs.
static void wait_for(atc_feed *feed, int64_t frame) {
    atc_wire *wire = feed->wire;
    for (;;) {
        atomic_store(&wire->wake_program_at, frame);
        const uint32_t seen = atomic_load(&wire->blocks_taken);
        if (atomic_load(&wire->frames_done) >= frame || !is_up(feed)) {
            return;
        }
        wake_host(feed);
        atc_wire_sleep(&wire->blocks_taken, seen, 20);
    }
}

static void submit(atc_feed *feed) {
    atc_wire *wire = feed->wire;
    if (feed->block.frames == 0) {
        return;
    }
    if (feed->offline &&
        feed->blocks_written - atomic_load(&wire->blocks_taken) >= ATC_WIRE_BLOCKS - 1) {
        wait_for(feed, feed->block.frame);
    }
    if (is_up(feed) && feed->blocks_written - atomic_load(&wire->blocks_taken) < ATC_WIRE_BLOCKS) {
        wire->blocks[feed->blocks_written++ % ATC_WIRE_BLOCKS] = feed->block;
        atomic_store(&wire->events_written, feed->events_written);
        atomic_store(&wire->blocks_written, feed->blocks_written);
    }
    feed->block = (atc_wire_block){0};
}

static void keep_sounding(atc_feed *feed, int64_t frame) {
    feed->sounds_until = atc_max64(feed->sounds_until, frame + feed->tail);
}

static bool has_room(const atc_feed *feed, uint32_t events) {
    return feed->events_written - atomic_load(&feed->wire->events_taken) <=
           ATC_WIRE_EVENTS - events;
}

static bool make_room(atc_feed *feed, uint32_t events) {
    if (feed->offline && !has_room(feed, events)) {
        wait_for(feed, feed->frame - feed->block.frames);
    }
    // Leaving an event out could leave a note hanging.
    if (is_up(feed) && !has_room(feed, events)) {
        atc_feed_fail(feed, ATC_FAULT_FLOODED);
    }
    return is_up(feed);
}

void atc_feed_event(atc_feed *feed, atc_wire_event event, int32_t offset) {
    if (make_room(feed, 1)) {
        event.frame = feed->frame + offset;
        feed->wire->events[feed->events_written++ % ATC_WIRE_EVENTS] = event;
        keep_sounding(feed, event.frame + feed->lead + feed->latency);
    }
}

void atc_feed_sysex(atc_feed *feed, const uint8_t *bytes, size_t size, int32_t offset) {
    atc_wire_event part = {0};
    const size_t each = sizeof part.bytes;
    if (size > ATC_WIRE_MAX_SYSEX || !make_room(feed, (uint32_t)((size + each - 1) / each))) {
        return;
    }
    for (size_t at = 0; at < size; at += each) {
        const bool last = size - at <= each;
        part.type = last ? ATC_MESSAGE_SYSEX : ATC_WIRE_SYSEX_PART;
        part.number = (uint8_t)(last ? size - at : each);
        memcpy(part.bytes, bytes + at, part.number);
        atc_feed_event(feed, part, offset);
    }
}

static bool is_only_a_jump(const atc_effect_context *last, const atc_effect_context *next) {
    return last->playing && next->tempo == last->tempo && next->numerator == last->numerator &&
           next->denominator == last->denominator;
}

// Ends the block that is being gathered, unless it can go on under the next context.
static void meet_context(atc_feed *feed, const atc_effect_context *next) {
    atc_wire_block *block = &feed->block;
    const atc_effect_context *last = block->jump_offset > 0 ? &block->jump : &block->context;
    const bool same_buses = (next->side_chain[0] != NULL) == block->side_chain;
    if (same_buses && (feed->cuts == ATC_CUTS_NONE ||
                       atc_effect_context_continues(last, block->frames - block->jump_offset, next,
                                                    feed->sample_rate))) {
        return;
    }
    if (same_buses && feed->cuts == ATC_CUTS_NO_JUMPS && block->jump_offset == 0 &&
        is_only_a_jump(last, next)) {
        block->jump_offset = block->frames;
        block->jump = *next;
        block->jump.side_chain[0] = block->jump.side_chain[1] = NULL;
    } else {
        submit(feed);
    }
}

// Whether any sample's magnitude reaches `bits`: the sum then carries into the sign.
static bool reaches(float *const audio[2], int32_t frames, uint32_t bits) {
    uint32_t carried = 0;
    for (int32_t side = 0; side < 2; side++) {
        for (int32_t i = 0; i < frames; i++) {
            uint32_t sample = 0;
            memcpy(&sample, audio[side] + i, sizeof sample);
            carried |= (sample & 0x7FFFFFFFU) + (0x80000000U - bits);
        }
    }
    return carried >= 0x80000000U;
}

// Sound usually shows in its first few frames.
static bool is_audible(float *const audio[2], int32_t frames) {
    return reaches(audio, atc_min32(frames, 8), QUIET_BITS) || reaches(audio, frames, QUIET_BITS);
}

static void give(atc_feed *feed, const atc_effect_context *context, int32_t offset,
                 float *const audio[2], int32_t frames) {
    if (feed->block.frames == 0) {
        feed->block.frame = feed->frame;
        feed->block.side_chain = context->side_chain[0] != NULL;
        feed->block.context = atc_effect_context_after(context, offset, feed->sample_rate);
        feed->block.context.side_chain[0] = feed->block.context.side_chain[1] = NULL;
    }
    for (int32_t side = 0; side < 2 && audio != NULL; side++) {
        atc_wire_write(feed->wire->input[side], feed->frame, audio[side], frames);
    }
    for (int32_t side = 0; side < 2 && feed->block.side_chain; side++) {
        atc_wire_write(feed->wire->input[2 + side], feed->frame, context->side_chain[side] + offset,
                       frames);
    }
    feed->frame += frames;
    feed->block.frames += frames;
    if (audio != NULL && is_audible(audio, frames)) {
        keep_sounding(feed, feed->frame + feed->lead + feed->latency);
    }
    if (feed->block.frames == feed->block_frames) {
        submit(feed);
    }
}

static void silence(float *const audio[2], int32_t from, int32_t to) {
    for (int32_t side = 0; side < 2 && from < to; side++) {
        memset(audio[side] + from, 0, (size_t)(to - from) * sizeof(float));
    }
}

static void take(atc_feed *feed, float *const audio[2], int32_t frames) {
    const int64_t end = feed->frame - feed->lead;
    const int64_t start = end - frames;
    // Waiting for half the lead, not for one block, lets both sides work in long stretches.
    if (feed->offline && end > feed->valid_from && atomic_load(&feed->wire->frames_done) < end) {
        wait_for(feed, feed->frame - feed->lead / 2);
    }
    const int64_t valid = atc_min64(atc_max64(feed->valid_from, start), end);
    const int64_t done = atc_min64(atc_max64(atomic_load(&feed->wire->frames_done), valid), end);
    const int32_t from = (int32_t)(valid - start);
    const int32_t to = (int32_t)(done - start);
    silence(audio, 0, from);
    silence(audio, to, frames);
    for (int32_t side = 0; side < 2; side++) {
        atc_wire_read(feed->wire->output[side], valid, audio[side] + from, to - from);
    }
    if (reaches(audio, frames, WILD_BITS)) {
        atc_feed_fail(feed, ATC_FAULT_NAN);
    }
    if (!is_up(feed)) {
        silence(audio, 0, frames);
    } else if (to < frames) {
        atomic_fetch_add(&feed->late_frames, frames - to);
    } else if (is_audible(audio, frames)) {
        keep_sounding(feed, feed->frame);
    }
}

void atc_feed_process(atc_feed *feed, const atc_effect_context *context, bool has_input,
                      float *const audio[2], int32_t frames) {
    if (frames > 0 && feed->block.frames > 0) {
        meet_context(feed, context);
    }
    for (int32_t done = 0, run = 0; done < frames; done += run) {
        run = atc_min32(frames - done, feed->block_frames - feed->block.frames);
        float *const part[2] = {audio[0] + done, audio[1] + done};
        give(feed, context, done, has_input ? part : NULL, run);
        if (feed->offline && feed->frame - feed->woken_at >= feed->lead / 2) {
            wake_host(feed);
        }
        take(feed, part, run);
    }
    if (!feed->offline && feed->blocks_written != atomic_load(&feed->wire->blocks_taken)) {
        wake_host(feed);
    } else if (feed->offline && atomic_load(&feed->wire->latency) != (uint32_t)feed->latency) {
        atc_feed_fail(feed, ATC_FAULT_LATENCY);
    }
}

void atc_feed_reset(atc_feed *feed) {
    submit(feed);
    feed->block.reset = feed->frame > 0;
    feed->valid_from = feed->frame;
    feed->sounds_until = 0;
}

bool atc_feed_is_sounding(const atc_feed *feed) {
    return feed->frame < feed->sounds_until && is_up(feed);
}

// Moves a sequencer through one block. Whatever changes the course of play is a boundary: a block
// ends on its frame, and the next one crosses it before it describes itself.
#include "sequence/sequencer.h"
#include "time/segments.h"

#define OFF_BEAT_VELOCITY 0.7F

static int64_t position_of(const atc_sequencer *self, double quarter) {
    return atc_floor_to_whole(quarter * self->clock.per_quarter + 0.5);
}

// A map's point counts from the position nearest to it.
static double quarter_in_maps(const atc_sequencer *self, int64_t position) {
    return ((double)position + 0.5) / self->clock.per_quarter;
}

static int64_t next_tempo_change(const atc_sequencer *self, int64_t position) {
    const int64_t live = atc_live_tempo_next(&self->live_tempo, position);
    if (atc_live_tempo_at(&self->live_tempo, position) != 0) {
        return live;
    }
    const double mapped = atc_tempo_map_next_change(&self->score.timeline->tempo_map,
                                                    quarter_in_maps(self, position));
    return atc_min64(live, atc_max64(position + 1, position_of(self, mapped)));
}

static int64_t next_signature(const atc_sequencer *self, int64_t position) {
    const atc_meter_map *map = &self->score.timeline->meter_map;
    const atc_meter_segment *next =
        ATC_SEGMENT_AT(map, quarter, quarter_in_maps(self, position)) + 1;
    return next == map->segments + map->count
               ? ATC_NEVER
               : atc_max64(position + 1, position_of(self, next->quarter));
}

// Where the loop returns, or else just past the last position that an event can have.
static int64_t end_of_pass(const atc_sequencer *self) {
    return self->looping ? self->score.loop_end * ATC_TICK
                         : self->score.timeline->length * ATC_TICK + self->grooves.reach + 1;
}

static int64_t next_boundary(const atc_sequencer *self) {
    const int64_t here = self->played.position;
    const int64_t mapped = atc_min64(next_tempo_change(self, here), next_signature(self, here));
    return atc_max64(here, atc_min64(mapped, atc_min64(end_of_pass(self), self->groove_settles)));
}

static atc_stretch next_pass(const atc_sequencer *self) {
    const atc_score *score = &self->score;
    atc_stretch next = self->pass;
    next.from = score->loop_start;
    next.shift = (score->loop_end - score->loop_start) * ATC_TICK;
    next.earliest = atc_max64(score->loop_start * ATC_TICK, next.earliest) - next.shift;
    next.pass++;
    return next;
}

static void aim(atc_sequencer *self, int64_t position, int64_t frames) {
    const int64_t offset = atc_beat_clock_frame(&self->clock, position) - self->frame;
    self->outbox.offset = (uint32_t)atc_max64(self->outbox.offset, atc_min64(offset, frames));
}

static void end_notes_through(atc_sequencer *self, int64_t position, int64_t frames) {
    while (atc_held_next_end(&self->held) <= position) {
        aim(self, atc_held_next_end(&self->held), frames);
        atc_held_end_next(&self->held, &self->outbox);
    }
}

static void send_cue(atc_sequencer *self, const atc_cue *cue) {
    const atc_timeline *timeline = self->score.timeline;
    atc_message message = timeline->messages[cue->event];
    message.value = cue->value;
    if (message.type == ATC_MESSAGE_NOTE_ON) {
        const atc_held_note note = {cue->end, timeline->note_ends[cue->event].velocity,
                                    .tick = timeline->starts.at[cue->event].tick,
                                    .end_tick = cue->end_tick};
        atc_held_start(&self->held, message, note, &self->outbox);
    } else {
        atc_chase_note(&self->sent, &message);
        atc_outbox_put(&self->outbox, message);
    }
}

static void gather(const atc_sequencer *self, atc_batch *batch) {
    const atc_timeline *timeline = self->score.timeline;
    batch->after = self->played;
    batch->count = 0;
    atc_scan_starts(timeline, &self->grooves, &self->pass, batch);
    if (self->grooves.reach > 0) {
        atc_scan_starts(timeline, &self->grooves, &self->last_pass, batch);
    }
    if (self->grooves.reach > 0 && self->looping) {
        const atc_stretch next = next_pass(self);
        atc_scan_starts(timeline, &self->grooves, &next, batch);
    }
}

// Sends all that lies before `limit`, unless the outbox fills up first.
static bool send_until(atc_sequencer *self, int64_t limit, int64_t frames) {
    atc_batch batch;
    batch.limit = limit;
    do {
        gather(self, &batch);
        for (int32_t i = 0; i < batch.count; i++) {
            const atc_cue *cue = &batch.cues[i];
            if (atc_sequencer_is_full(self)) {
                return false;
            }
            end_notes_through(self, cue->mark.position, frames);
            aim(self, cue->mark.position, frames);
            send_cue(self, cue);
            self->played = cue->mark;
        }
    } while (batch.count == ATC_BATCH_CUES);
    end_notes_through(self, limit - 1, frames);
    if (limit > self->played.position) {
        self->played = atc_mark_before(limit);
    }
    return true;
}

static void return_to_loop_start(atc_sequencer *self) {
    const int64_t start = self->score.loop_start * ATC_TICK;
    const int64_t end = self->score.loop_end * ATC_TICK;
    const int64_t length = end - start;
    atc_held_end_through(&self->held, end, &self->outbox);
    for (int32_t i = 0; i < self->held.count; i++) {
        self->held.notes[i].end -= length;
    }
    atc_chase_pedals(&self->sent, false, &self->outbox);
    atc_chase_move(&self->sent, self->score.at_loop_start, &self->outbox);
    atc_chase_pedals(&self->sent, true, &self->outbox);

    self->last_pass = self->pass;
    self->last_pass.shift = -length;
    self->pass = next_pass(self);
    self->pass.shift = 0;
    if (self->groove_settles != ATC_NEVER) {
        self->groove_settles -= length;
        self->grooves.change -= length;
    }
    atc_live_tempo_carry_back(&self->live_tempo, start);
    atc_beat_clock_jump(&self->clock, end, start);
    self->played = atc_mark_before(start);
    self->position = start;
}

static void follow_live_tempo(atc_sequencer *self) {
    const double bpm = atc_live_tempo_at(&self->live_tempo, self->played.position);
    if (bpm != self->clock.bpm) {
        atc_beat_clock_retune(&self->clock, self->played.position, self->clock.map, bpm);
    }
}

static void cross_boundary(atc_sequencer *self) {
    if (self->played.position >= self->groove_settles) {
        atc_sequencer_settle_groove(self);
    } else if (self->played.position >= end_of_pass(self)) {
        if (self->looping) {
            return_to_loop_start(self);
        } else {
            atc_sequencer_halt(self, ATC_TRANSPORT_FINISHED);
        }
    }
}

// Crosses the boundaries that fall on the present frame, and returns the frames until the next.
static int64_t clear_the_way(atc_sequencer *self) {
    while (self->state == ATC_TRANSPORT_PLAYING) {
        follow_live_tempo(self);
        const int64_t boundary = next_boundary(self);
        const int64_t frames = atc_beat_clock_frame(&self->clock, boundary) - self->frame;
        if (frames > 0 && boundary > self->played.position) {
            return frames;
        }
        if (!send_until(self, boundary, 0) || atc_sequencer_is_full(self)) {
            return 0;
        }
        cross_boundary(self);
    }
    return ATC_NEVER;
}

static void catch_up(atc_sequencer *self) {
    self->position = atc_max64(self->position, self->played.position);
}

static int64_t play(atc_sequencer *self, int64_t frames, atc_transport_position *start) {
    self->at_rest = false;
    frames = atc_min64(frames, clear_the_way(self));
    catch_up(self);
    *start = atc_sequencer_describe(self);
    if (self->state != ATC_TRANSPORT_PLAYING || frames == 0) {
        return frames;
    }
    const int64_t limit = atc_beat_clock_first_from(&self->clock, self->frame + frames);
    if (!send_until(self, atc_min64(limit, next_boundary(self)), frames)) {
        frames = self->outbox.offset;
    }
    self->frame += frames;
    self->position = atc_beat_clock_position(&self->clock, self->frame);
    catch_up(self);
    return frames;
}

static int64_t frames_to_click(const atc_count_in *count) {
    return atc_floor_to_whole(count->struck * count->beat_frames + 0.5) - count->frame;
}

static void click(atc_sequencer *self) {
    atc_count_in *count = &self->count_in;
    atc_held_end_through(&self->held, ATC_NEVER, &self->outbox);
    if (count->struck == count->beats) {
        atc_sequencer_roll(self);
        return;
    }
    count->struck++;
    atc_message note = count->click;
    const bool on_bar = (count->beats - count->struck) % count->beats_per_bar == count->last_beat;
    note.value *= on_bar ? 1 : OFF_BEAT_VELOCITY;
    if (note.value > 0) {
        atc_held_start(&self->held, note, (atc_held_note){.release_velocity = 64}, &self->outbox);
    }
}

int64_t atc_sequencer_advance(atc_sequencer *self, int64_t frames, atc_transport_position *start) {
    atc_count_in *count = &self->count_in;
    if (frames > 0 && self->state == ATC_TRANSPORT_COUNTING_IN && frames_to_click(count) == 0) {
        click(self);
    }
    if (frames > 0 && self->state == ATC_TRANSPORT_PLAYING) {
        return play(self, frames, start);
    }
    *start = atc_sequencer_describe(self);
    if (self->state == ATC_TRANSPORT_COUNTING_IN) {
        frames = atc_min64(frames, frames_to_click(count));
        count->frame += frames;
    }
    return frames;
}

atc_transport_position atc_sequencer_describe(const atc_sequencer *self) {
    const atc_score *score = &self->score;
    const atc_timeline *timeline = score->timeline;
    // The return may be due on this very frame.
    const bool returns = self->looping && self->position >= score->loop_end * ATC_TICK;
    const int64_t position = returns ? score->loop_start * ATC_TICK : self->position;
    const double quarter = atc_beat_clock_quarter(&self->clock, position);
    const double mapped = quarter_in_maps(self, position);
    const double live = atc_live_tempo_at(&self->live_tempo, returns ? ATC_NEVER : position);
    const atc_tempo_segment *tempo = ATC_SEGMENT_AT(&timeline->tempo_map, quarter, mapped);
    const int64_t next_tempo = next_tempo_change(self, position);
    const int64_t common_tick = atc_floor_to_whole(mapped * ATC_PPQ);
    const atc_meter_place place = atc_meter_map_place(&timeline->meter_map, common_tick);
    const int64_t bar_tick =
        atc_meter_map_quantize(&timeline->meter_map, common_tick, ATC_METER_BAR, ATC_ROUND_FLOOR);
    const atc_count_in *count = &self->count_in;
    const bool counting = self->state == ATC_TRANSPORT_COUNTING_IN;
    return (atc_transport_position){
        .state = self->state,
        .tick = position / ATC_TICK,
        .quarter = quarter,
        .seconds = atc_tempo_map_seconds_of_quarter(&timeline->tempo_map, quarter),
        .bpm = live != 0 ? live : tempo->bpm + tempo->slope * (quarter - tempo->quarter),
        .next_tempo_change =
            next_tempo == ATC_NEVER ? INFINITY : atc_beat_clock_quarter(&self->clock, next_tempo),
        .bar = place.bar,
        .beat = place.beat,
        .numerator = place.numerator,
        .denominator = place.denominator,
        .bar_quarter = (double)bar_tick / ATC_PPQ,
        .looping = self->looping,
        .loop_start = score->loop_start,
        .loop_end = score->loop_end,
        .pass = self->pass.pass + returns,
        .count_in = counting ? count->beats - atc_max32(count->struck - 1, 0) : 0,
        .held_notes = self->held.count,
    };
}

// What each command does to a sequencer.
#include "sequence/sequencer.h"

static int32_t ppq_of(const atc_sequencer *self) {
    return self->score.timeline->ppq;
}

void atc_sequencer_settle_groove(atc_sequencer *self) {
    atc_grooves *grooves = &self->grooves;
    const int64_t old_reach = atc_groove_reach(&grooves->after, ppq_of(self));
    grooves->before = grooves->after;
    grooves->change = -ATC_NEVER;
    grooves->reach = old_reach;
    self->groove_settles = ATC_NEVER;
    if (!self->groove_waits) {
        return;
    }
    self->groove_waits = false;
    grooves->after = self->next_groove;
    grooves->reach = atc_groove_reach(&grooves->after, ppq_of(self));
    if (!self->at_rest) {
        grooves->reach = atc_max64(grooves->reach, old_reach);
        grooves->change = self->played.position + grooves->reach + 1;
        self->groove_settles = grooves->change + old_reach;
    }
}

void atc_sequencer_set_groove(atc_sequencer *self, const atc_groove *groove) {
    self->next_groove = *groove;
    self->groove_waits = true;
    if (self->groove_settles == ATC_NEVER) {
        atc_sequencer_settle_groove(self);
    }
}

static void fit_pass_to_loop(atc_sequencer *self) {
    const atc_score *score = &self->score;
    self->pass.to = self->looping ? score->loop_end : ATC_NEVER;
    // No event may stray further than the next pass.
    self->pass.latest =
        self->looping ? (2 * score->loop_end - score->loop_start) * ATC_TICK - 1 : ATC_NEVER;
}

static bool loop_lies_ahead(const atc_sequencer *self) {
    return self->score.loop_start < self->score.loop_end &&
           self->played.position < self->score.loop_end * ATC_TICK;
}

static void locate(atc_sequencer *self, int64_t tick) {
    const atc_timeline *timeline = self->score.timeline;
    self->position = tick * ATC_TICK;
    self->played = atc_mark_before(self->position);
    self->at_rest = true;
    self->clock = atc_beat_clock_make(&timeline->tempo_map, timeline->ppq, self->clock.sample_rate);
    self->frame = atc_beat_clock_frame(&self->clock, self->position);
    self->pass = (atc_stretch){.from = tick, .earliest = self->position};
    self->last_pass = (atc_stretch){0};
    self->looping = loop_lies_ahead(self);
    fit_pass_to_loop(self);
    atc_sequencer_settle_groove(self);
}

void atc_sequencer_init(atc_sequencer *self, atc_score score, int32_t sample_rate) {
    self->score = score;
    self->clock.sample_rate = sample_rate;
    self->grooves.after = atc_groove_defaults();
    atc_chase_clear(&self->sent);
    locate(self, 0);
}

void atc_sequencer_halt(atc_sequencer *self, atc_transport_state state) {
    atc_held_end_through(&self->held, ATC_NEVER, &self->outbox);
    if (self->state == ATC_TRANSPORT_PLAYING) {
        atc_chase_pedals(&self->sent, false, &self->outbox);
    }
    self->state = state;
}

void atc_sequencer_roll(atc_sequencer *self) {
    atc_chase_pedals(&self->sent, true, &self->outbox);
    self->state = ATC_TRANSPORT_PLAYING;
}

static bool is_running(const atc_sequencer *self) {
    return self->state == ATC_TRANSPORT_PLAYING || self->state == ATC_TRANSPORT_COUNTING_IN;
}

void atc_sequencer_play(atc_sequencer *self, int32_t count_in_beats) {
    if (is_running(self)) {
        return;
    }
    if (count_in_beats == 0) {
        atc_sequencer_roll(self);
        return;
    }
    const atc_transport_position here = atc_sequencer_describe(self);
    self->count_in = (atc_count_in){
        .click = self->count_in.click,
        .beats = count_in_beats,
        .beats_per_bar = here.numerator,
        .last_beat = (here.beat - 2 + here.numerator) % here.numerator,
        .beat_frames = 240.0 * self->clock.sample_rate / (here.bpm * here.denominator),
    };
    self->state = ATC_TRANSPORT_COUNTING_IN;
}

void atc_sequencer_pause(atc_sequencer *self) {
    if (is_running(self)) {
        atc_sequencer_halt(self, ATC_TRANSPORT_PAUSED);
    }
}

void atc_sequencer_seek(atc_sequencer *self, int64_t tick, const atc_chase *there) {
    const atc_transport_state state = self->state;
    atc_sequencer_halt(self, state == ATC_TRANSPORT_FINISHED ? ATC_TRANSPORT_PAUSED : state);
    atc_chase_move(&self->sent, there, &self->outbox);
    locate(self, tick);
    if (state == ATC_TRANSPORT_PLAYING) {
        atc_sequencer_roll(self);
    }
}

void atc_sequencer_stop(atc_sequencer *self, const atc_chase *at_start) {
    atc_sequencer_halt(self, ATC_TRANSPORT_STOPPED);
    atc_live_tempo_carry_back(&self->live_tempo, 0);
    atc_sequencer_seek(self, 0, at_start);
}

void atc_sequencer_set_tempo(atc_sequencer *self, double bpm) {
    atc_live_tempo_set(&self->live_tempo, self->position, bpm);
}

// Where a held note now ends, or -1 if it is gone. Of twins, it is the one whose end is nearest.
static int64_t end_tick_of(const atc_sequencer *self, const atc_held_note *note) {
    const atc_timeline *timeline = self->score.timeline;
    const int64_t cut = note->tick < self->pass.to ? self->pass.to : ATC_NEVER;
    int64_t best = -1;
    int64_t least = ATC_NEVER;
    for (int32_t i = atc_edges_find(&timeline->starts, note->tick);
         i < timeline->starts.count && timeline->starts.at[i].tick == note->tick && least > 0;
         i++) {
        const atc_message *message = &timeline->messages[i];
        const int64_t end = atc_min64(timeline->note_ends[i].tick, cut);
        const int64_t distance = atc_max64(end - note->end_tick, note->end_tick - end);
        if (message->type == ATC_MESSAGE_NOTE_ON && message->channel == note->channel &&
            message->number == note->key && distance < least) {
            best = end;
            least = distance;
        }
    }
    return best;
}

static void refit_held_notes(atc_sequencer *self) {
    for (int32_t i = 0; i < self->held.count; i++) {
        atc_held_note *note = &self->held.notes[i];
        const int64_t end_tick = end_tick_of(self, note);
        note->end = end_tick < 0 ? -ATC_NEVER : note->end + (end_tick - note->end_tick) * ATC_TICK;
        note->end_tick = end_tick;
    }
    atc_held_sort(&self->held);
    atc_held_end_through(&self->held, self->played.position - 1, &self->outbox);
}

void atc_sequencer_set_score(atc_sequencer *self, atc_score score, const atc_chase *at_start) {
    const atc_score old = self->score;
    self->score = score;
    if (score.timeline->ppq != old.timeline->ppq) {
        self->live_tempo.count = 0;
        atc_sequencer_stop(self, at_start);
        return;
    }
    atc_beat_clock_retune(&self->clock, self->position, &score.timeline->tempo_map,
                          self->clock.bpm);
    const bool same_loop = score.loop_start == old.loop_start && score.loop_end == old.loop_end;
    self->looping = same_loop ? self->looping : loop_lies_ahead(self);
    fit_pass_to_loop(self);
    if (self->state == ATC_TRANSPORT_PLAYING) {
        refit_held_notes(self);
    }
}

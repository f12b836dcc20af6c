#include "sequence/tape.h"

#include "base/util.h"

#include <stdlib.h>

void tape_free(tape *self) {
    free(self->at);
    *self = (tape){0};
}

static void record(tape *self, const atc_message *messages, size_t count, size_t frames) {
    if (self->count + count > self->capacity) {
        self->capacity = 2 * (self->count + count);
        taped *grown = realloc(self->at, self->capacity * sizeof *grown);
        if (grown == NULL) {
            abort();
        }
        self->at = grown;
    }
    for (size_t i = 0; i < count; i++) {
        assert_true(messages[i].offset <= frames);
        assert_true(i == 0 || messages[i].offset >= messages[i - 1].offset);
        self->at[self->count++] = (taped){self->frame + messages[i].offset, messages[i]};
    }
    self->frame += (int64_t)frames;
}

void tape_run(tape *self, atc_transport *transport, int64_t frames, int64_t block) {
    const int64_t end = self->frame + frames;
    do {
        atc_transport_block got;
        atc_transport_advance(transport, (size_t)atc_min64(block, end - self->frame), &got);
        record(self, got.messages, got.message_count, got.frames);
    } while (self->frame < end);
}

void tape_query(tape *self, const atc_timeline *timeline, atc_timeline_range range,
                int64_t frames) {
    static atc_message messages[65536];
    for (const int64_t end = self->frame + frames; self->frame < end;) {
        range.start = self->frame;
        range.frames = (uint32_t)atc_min64(range.frames, end - self->frame);
        size_t count = 0;
        assert_ok(atc_timeline_query(timeline, &range, messages, ATC_COUNT(messages), &count));
        assert_true(count == 0 || messages[count - 1].offset < range.frames);
        record(self, messages, count, range.frames);
    }
}

taped tape_find(const tape *self, atc_message_type type, size_t index) {
    for (size_t i = 0; i < self->count; i++) {
        if (self->at[i].message.type == type && index-- == 0) {
            return self->at[i];
        }
    }
    fail_msg("too few messages of type %d", (int)type);
    return (taped){0};
}

size_t tape_count(const tape *self, atc_message_type type) {
    size_t count = 0;
    for (size_t i = 0; i < self->count; i++) {
        count += self->at[i].message.type == type;
    }
    return count;
}

void expect_notes_paired(const tape *self) {
    int32_t *sounding = calloc(self->count + 1, sizeof *sounding);
    for (size_t i = 0; i < self->count; i++) {
        const atc_message *message = &self->at[i].message;
        const int32_t note = 1 + message->channel * 256 + message->number;
        if (message->type <= ATC_MESSAGE_NOTE_ON) {
            const bool on = message->type == ATC_MESSAGE_NOTE_ON;
            assert_in_range(message->note_id, 1, self->count);
            assert_int_equal(sounding[message->note_id], on ? 0 : note);
            sounding[message->note_id] = on ? note : -1;
        }
    }
    assert_int_equal(tape_count(self, ATC_MESSAGE_NOTE_ON), tape_count(self, ATC_MESSAGE_NOTE_OFF));
    free(sounding);
}

void expect_same_tape(const tape *a, const tape *b) {
    for (size_t i = 0; i < a->count && i < b->count; i++) {
        const atc_message *x = &a->at[i].message;
        const atc_message *y = &b->at[i].message;
        if (a->at[i].frame != b->at[i].frame || x->type != y->type || x->channel != y->channel ||
            x->number != y->number || x->value != y->value) {
            fail_msg("message %zu: type %d number %d on frame %ld, and type %d number %d on %ld", i,
                     x->type, x->number, (long)a->at[i].frame, y->type, y->number,
                     (long)b->at[i].frame);
        }
    }
    assert_int_equal(a->count, b->count);
}

atc_timeline *make_timeline(const atc_timeline_event *events, size_t count, double bpm,
                            int64_t length) {
    atc_tempo_point point = atc_tempo_point_defaults();
    point.bpm = bpm;
    atc_tempo_map *map = NULL;
    assert_ok(atc_tempo_map_create(&point, 1, NULL, &map));
    atc_timeline_def def = atc_timeline_def_defaults();
    def.events = events;
    def.event_count = (int32_t)count;
    def.tempo_map = map;
    def.length = length;
    atc_timeline *timeline = NULL;
    assert_ok(atc_timeline_create(&def, &timeline));
    atc_tempo_map_destroy(map);
    return timeline;
}

atc_timeline_event make_event(int64_t tick, atc_message_type type, int32_t channel, int32_t number,
                              float value) {
    atc_timeline_event event = atc_timeline_event_defaults();
    event.tick = tick;
    event.message = atc_message_make(type, channel, number, value);
    return event;
}

// The transport's two threads. The control thread does all that allocates or takes long, such as
// chasing, and sends the result to the sequencer through a ring.
#include "base/host.h"
#include "base/ring.h"
#include "base/sized.h"
#include "base/triple_buffer.h"
#include "sequence/sequencer.h"

enum {
    MOST_CAPACITY = 65536,
    MOST_COUNT_IN_BEATS = 64,
    MOST_BPM = 1000,
};

// What a command lends to the audio thread.
typedef struct parcel {
    struct parcel *next;
    uint64_t last_command; // it may be freed once this one, from 1, is done with
    atc_timeline *timeline;
    atc_chase chase;
} parcel;

typedef enum verb {
    PLAY,
    PAUSE,
    STOP,
    SEEK,
    SET_TEMPO,
    SET_GROOVE,
    SET_SCORE
} verb;

typedef struct command {
    verb verb;
    int64_t number; // of beats, or a tick
    double bpm;
    const atc_chase *chase;
    atc_score score;
    atc_groove groove;
} command;

struct atc_transport {
    atc_host host;
    atc_arena arena;
    atc_chase at_start;
    atc_ring commands;
    atc_triple_buffer latest;
    atc_transport_position positions[3];
    _Atomic uint64_t done; // commands whose messages the user no longer has

    // The control thread's.
    alignas(ATC_ALIGNMENT) uint64_t sent;
    parcel *score, *retired;
    int64_t loop_start, loop_end;

    // The audio thread's.
    alignas(ATC_ALIGNMENT) uint64_t applied;
    atc_sequencer sequencer;
};

// ---- The audio thread

static void apply(atc_transport *transport, const command *order) {
    atc_sequencer *sequencer = &transport->sequencer;
    switch (order->verb) {
    case PLAY:
        atc_sequencer_play(sequencer, (int32_t)order->number);
        break;
    case PAUSE:
        atc_sequencer_pause(sequencer);
        break;
    case STOP:
        atc_sequencer_stop(sequencer, &transport->at_start);
        break;
    case SEEK:
        atc_sequencer_seek(sequencer, order->number, order->chase);
        break;
    case SET_TEMPO:
        atc_sequencer_set_tempo(sequencer, order->bpm);
        break;
    case SET_GROOVE:
        atc_sequencer_set_groove(sequencer, &order->groove);
        break;
    case SET_SCORE:
        atc_sequencer_set_score(sequencer, order->score, &transport->at_start);
        break;
    }
}

static void publish(atc_transport *transport) {
    transport->positions[transport->latest.writing] = atc_sequencer_describe(&transport->sequencer);
    atc_triple_publish(&transport->latest);
}

void atc_transport_advance_sized(atc_transport *transport, size_t frames,
                                 atc_transport_block *block, size_t size) {
    atc_sequencer *sequencer = &transport->sequencer;
    atomic_store_explicit(&transport->done, transport->applied, memory_order_release);
    sequencer->outbox.count = sequencer->outbox.offset = 0;
    for (uint32_t left = atc_ring_waiting(&transport->commands);
         left > 0 && !atc_sequencer_is_full(sequencer); left--) {
        apply(transport, atc_ring_peek(&transport->commands));
        atc_ring_pop(&transport->commands);
        transport->applied++;
    }
    const int64_t most = frames < INT32_MAX ? (int64_t)frames : INT32_MAX;
    atc_transport_block ours = {.messages = sequencer->outbox.messages};
    ours.frames = (size_t)atc_sequencer_advance(
        sequencer, atc_sequencer_is_full(sequencer) ? 0 : most, &ours.position);
    ours.message_count = sequencer->outbox.count;
    atc_sized_write(block, size, &ours, sizeof ours);
    publish(transport);
}

void atc_transport_render(atc_transport *transport, atc_instrument *instrument, float *out,
                          size_t frames) {
    size_t done = 0;
    do {
        atc_transport_block block;
        atc_transport_advance(transport, frames - done, &block);
        atc_instrument_render(instrument, block.messages, block.message_count,
                              done == 0 ? out : out + 2 * done, block.frames);
        done += block.frames;
    } while (done < frames || atc_sequencer_is_full(&transport->sequencer));
}

// ---- The control thread

static parcel *pack(atc_transport *transport, atc_timeline *timeline, int64_t tick) {
    parcel *packed = atc_allocate(&transport->host, 1, sizeof *packed);
    if (packed != NULL) {
        atc_timeline_hold(timeline);
        packed->timeline = timeline;
        atc_timeline_chase(timeline, tick, &packed->chase);
    }
    return packed;
}

// The last command that was sent is the last to use it.
static void retire(atc_transport *transport, parcel *packed) {
    packed->last_command = transport->sent;
    packed->next = transport->retired;
    transport->retired = packed;
}

static void free_retired(atc_transport *transport, uint64_t done) {
    for (parcel **link = &transport->retired; *link != NULL;) {
        parcel *packed = *link;
        if (packed->last_command > done) {
            link = &packed->next;
        } else {
            *link = packed->next;
            atc_timeline_close(packed->timeline);
            atc_release(&transport->host, packed);
        }
    }
}

static void tidy_up(atc_transport *transport) {
    free_retired(transport, atomic_load_explicit(&transport->done, memory_order_acquire));
}

static atc_status make_room(atc_transport *transport, bool valid) {
    if (transport == NULL || !valid) {
        return ATC_INVALID_ARGUMENT;
    }
    tidy_up(transport);
    return atc_ring_reserve(&transport->commands) == NULL ? ATC_QUEUE_FULL : ATC_OK;
}

static void post(atc_transport *transport, command order) {
    *(command *)atc_ring_reserve(&transport->commands) = order;
    atc_ring_commit(&transport->commands);
    transport->sent++;
}

static atc_status send(atc_transport *transport, bool valid, command order) {
    ATC_TRY(make_room(transport, valid));
    post(transport, order);
    return ATC_OK;
}

static bool is_between(int64_t number, int64_t low, int64_t high) {
    return number >= low && number <= high;
}

atc_status atc_transport_play(atc_transport *transport, int32_t count_in_beats) {
    return send(transport, is_between(count_in_beats, 0, MOST_COUNT_IN_BEATS),
                (command){.verb = PLAY, .number = count_in_beats});
}

atc_status atc_transport_pause(atc_transport *transport) {
    return send(transport, true, (command){.verb = PAUSE});
}

atc_status atc_transport_stop(atc_transport *transport) {
    return send(transport, true, (command){.verb = STOP});
}

atc_status atc_transport_set_tempo(atc_transport *transport, double bpm) {
    return send(transport, bpm == 0 || (bpm >= 1 && bpm <= MOST_BPM),
                (command){.verb = SET_TEMPO, .bpm = bpm});
}

atc_status atc_transport_set_groove(atc_transport *transport, const atc_groove *groove) {
    command order = {.verb = SET_GROOVE};
    ATC_TRY(atc_groove_read(&order.groove, groove));
    return send(transport, true, order);
}

atc_status atc_transport_seek(atc_transport *transport, int64_t tick) {
    ATC_TRY(make_room(transport, is_between(tick, 0, ATC_TIMELINE_MAX_TICK)));
    parcel *packed = pack(transport, transport->score->timeline, tick);
    if (packed == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    post(transport, (command){.verb = SEEK, .number = tick, .chase = &packed->chase});
    retire(transport, packed);
    return ATC_OK;
}

static atc_status set_score(atc_transport *transport, atc_timeline *timeline, int64_t loop_start,
                            int64_t loop_end) {
    parcel *packed = pack(transport, timeline, loop_start);
    if (packed == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    post(transport,
         (command){.verb = SET_SCORE, .score = {timeline, loop_start, loop_end, &packed->chase}});
    retire(transport, transport->score);
    transport->score = packed;
    transport->loop_start = loop_start;
    transport->loop_end = loop_end;
    return ATC_OK;
}

atc_status atc_transport_set_loop(atc_transport *transport, int64_t start, int64_t end) {
    ATC_TRY(make_room(transport, start >= 0 && is_between(end, start, ATC_TIMELINE_MAX_TICK)));
    return set_score(transport, transport->score->timeline, start, end);
}

atc_status atc_transport_set_timeline(atc_transport *transport, atc_timeline *timeline) {
    ATC_TRY(make_room(transport, timeline != NULL));
    return timeline->ppq == transport->score->timeline->ppq
               ? set_score(transport, timeline, transport->loop_start, transport->loop_end)
               : set_score(transport, timeline, 0, 0);
}

atc_status atc_transport_position_sized(atc_transport *transport, atc_transport_position *position,
                                        size_t size) {
    if (transport == NULL || position == NULL) {
        return ATC_INVALID_ARGUMENT;
    }
    tidy_up(transport);
    atc_sized_write(position, size, &transport->positions[atc_triple_latest(&transport->latest)],
                    sizeof *position);
    return ATC_OK;
}

static bool are_valid(const atc_transport_options *options) {
    return is_between(options->sample_rate, ATC_MIN_SAMPLE_RATE, ATC_MAX_SAMPLE_RATE) &&
           is_between(options->max_notes, 1, MOST_CAPACITY) &&
           is_between(options->command_capacity, 1, MOST_CAPACITY) &&
           is_between(options->click_channel, 0, ATC_MIDI_CHANNELS - 1) &&
           is_between(options->click_key, 0, ATC_MIDI_NUMBERS - 1) &&
           options->click_velocity >= 0 && options->click_velocity <= 127;
}

static atc_status equip(atc_transport *transport, atc_timeline *timeline,
                        const atc_transport_options *options) {
    atc_sequencer *sequencer = &transport->sequencer;
    atc_arena *arena = &transport->arena;
    ATC_TRY(atc_ring_init(&transport->commands, arena, (uint32_t)options->command_capacity,
                          sizeof(command)));
    sequencer->held.capacity = options->max_notes;
    sequencer->held.notes =
        atc_arena_allocate(arena, (size_t)options->max_notes, sizeof(atc_held_note));
    sequencer->outbox.capacity = atc_sequencer_most_messages(options->max_notes);
    sequencer->outbox.messages =
        atc_arena_allocate(arena, sequencer->outbox.capacity, sizeof(atc_message));
    transport->score = pack(transport, timeline, 0);
    if (sequencer->held.notes == NULL || sequencer->outbox.messages == NULL ||
        transport->score == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    sequencer->count_in.click = atc_message_make(ATC_MESSAGE_NOTE_ON, options->click_channel,
                                                 options->click_key, options->click_velocity);
    atc_chase_clear(&transport->at_start);
    atc_sequencer_init(sequencer, (atc_score){.timeline = timeline}, options->sample_rate);
    atomic_init(&transport->done, 0);
    atc_triple_init(&transport->latest);
    publish(transport);
    return ATC_OK;
}

atc_status atc_transport_create(atc_timeline *timeline, const atc_transport_options *options,
                                atc_transport **transport) {
    if (transport == NULL) {
        return ATC_INVALID_ARGUMENT;
    }
    *transport = NULL;
    atc_transport_options ours = atc_transport_options_defaults();
    atc_host host;
    ATC_TRY(atc_sized_read(&ours, sizeof ours, options));
    ATC_TRY(atc_host_resolve(ours.host, &host));
    if (timeline == NULL || !are_valid(&ours)) {
        return ATC_INVALID_ARGUMENT;
    }
    atc_transport *created = atc_allocate(&host, 1, sizeof *created);
    if (created == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    created->host = host;
    created->arena.host = &created->host;
    const atc_status status = equip(created, timeline, &ours);
    if (status != ATC_OK) {
        atc_transport_destroy(created);
        return status;
    }
    *transport = created;
    return ATC_OK;
}

void atc_transport_destroy(atc_transport *transport) {
    if (transport == NULL) {
        return;
    }
    if (transport->score != NULL) {
        retire(transport, transport->score);
    }
    free_retired(transport, UINT64_MAX);
    const atc_host host = transport->host;
    atc_arena_free(&transport->arena);
    atc_release(&host, transport);
}

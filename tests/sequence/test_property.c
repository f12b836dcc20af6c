// What must hold for any timeline under any commands. ATTACCA_ROUNDS asks for a longer run.
#include "base/random.h"
#include "base/util.h"
#include "midi/corpus.h"
#include "sequence/tape.h"
#include "synth/channels.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

#ifdef ATC_SANITIZED
#define SANITIZED true
#else
#define SANITIZED false
#endif

#define LENGTH 4000
#define RATE 8000

static uint64_t rounds(uint64_t usual) {
    const char *asked = getenv("ATTACCA_ROUNDS");
    return asked != NULL ? strtoull(asked, NULL, 10) : usual / (SANITIZED ? 8 : 1);
}

static int32_t below(uint64_t *random, int32_t limit) {
    return (int32_t)(atc_random_next(random) % (uint64_t)limit);
}

// Half lie on a grid, so that many coincide.
static int64_t random_tick(uint64_t *random) {
    return below(random, 2) == 0 ? below(random, LENGTH) : 240 * below(random, LENGTH / 240);
}

static atc_timeline_event random_event(uint64_t *random) {
    static const uint8_t controllers[] = {0,  1,  6,  6,  7,   11,  32,  38,  64,  66,  91,
                                          96, 97, 98, 99, 100, 100, 101, 101, 121, 126, 127};
    static const uint8_t sysex[][11] = {
        {0xF0, 0x41, 0x10, 0x42, 0x12, 0x40, 0x00, 0x7F, 0x00, 0x41, 0xF7},
        {0xF0, 0x7F, 0x7F, 0x04, 0x01, 0x00, 0x40, 0xF7},
        {0xF0, 0x7F, 0x7F, 0x04, 0x01, 0x00, 0x20, 0xF7},
        {0xF0, 0x7F, 0x7F, 0x04, 0x04, 0x00, 0x42, 0xF7}};
    const int64_t tick = random_tick(random);
    const int32_t channel = below(random, 2) * 9;
    const int32_t kind = below(random, 40);
    if (kind < 16) {
        const int64_t duration = random_tick(random) / 4;
        return atc_timeline_note(tick, duration, channel, below(random, 4), 100);
    }
    if (kind < 39) {
        static const atc_message_type others[] = {ATC_MESSAGE_PROGRAM, ATC_MESSAGE_BEND,
                                                  ATC_MESSAGE_CHANNEL_PRESSURE};
        const int32_t number = controllers[below(random, ATC_COUNT(controllers))];
        const int32_t value = below(random, number == ATC_CC_RPN ? 1 : 4);
        return make_event(tick, kind < 19 ? others[kind - 16] : ATC_MESSAGE_CONTROL, channel,
                          number, (float)(number == 64 || number == 66 ? 42 * value : value));
    }
    const int32_t which = below(random, 4);
    atc_timeline_event event = make_event(tick, ATC_MESSAGE_SYSEX, 0, 0, 0);
    event.message.data = sysex[which];
    event.message.data_size = which == 0 ? 11 : 8;
    return event;
}

static atc_timeline *random_timeline(uint64_t *random, const atc_host *host) {
    atc_timeline_event events[300];
    atc_tempo_point points[4];
    for (size_t i = 0; i < ATC_COUNT(events); i++) {
        events[i] = random_event(random);
    }
    for (int32_t i = 0; i < 4; i++) {
        points[i] = atc_tempo_point_defaults();
        points[i].quarter = i * 2 / 3.0;
        points[i].bpm = 200 + below(random, 800);
        points[i].curve = i < 3 && below(random, 3) == 0 ? ATC_TEMPO_LINEAR : ATC_TEMPO_STEP;
    }
    atc_tempo_map *map = NULL;
    assert_ok(
        atc_tempo_map_create(points, 1 + 3 * (points[0].curve || below(random, 2)), NULL, &map));
    atc_timeline_def def = atc_timeline_def_defaults();
    def.host = host;
    def.events = events;
    def.event_count = 1 + below(random, ATC_COUNT(events));
    def.tempo_map = map;
    atc_timeline *timeline = NULL;
    assert_ok(atc_timeline_create(&def, &timeline));
    atc_tempo_map_destroy(map);
    return timeline;
}

static atc_groove random_groove(uint64_t *random) {
    atc_groove groove = atc_groove_defaults();
    if (below(random, 4) > 0) {
        groove.swing_step = 0.25 * below(random, 3);
        groove.swing_ratio = 0.05 + 0.9 * atc_random_unit(random);
        groove.quantize_step = below(random, 2) / 3.0;
        groove.humanize_time = below(random, 2) * 0.1;
        groove.humanize_velocity = below(random, 2) * 40;
        groove.seed = atc_random_next(random);
    }
    return groove;
}

static atc_transport *transport_of(atc_timeline *timeline, const atc_host *host, int32_t notes) {
    atc_transport_options options = atc_transport_options_defaults();
    options.host = host;
    options.sample_rate = RATE;
    options.max_notes = notes;
    atc_transport *transport = NULL;
    assert_ok(atc_transport_create(timeline, &options, &transport));
    return transport;
}

static atc_status random_command(uint64_t *random, atc_transport *transport, const atc_host *host) {
    const int64_t tick = random_tick(random);
    switch (below(random, 12)) {
    case 0:
        return atc_transport_pause(transport);
    case 1:
        return atc_transport_stop(transport);
    case 2:
        return atc_transport_seek(transport, tick);
    case 3:
        return atc_transport_set_loop(transport, tick / 2, tick / 2 + random_tick(random) / 2);
    case 4:
        return atc_transport_set_loop(transport, tick, tick + below(random, 50));
    case 5:
        return atc_transport_set_tempo(transport, below(random, 11) * 99.9);
    case 6: {
        const atc_groove groove = random_groove(random);
        return atc_transport_set_groove(transport, &groove);
    }
    case 7: {
        atc_timeline *timeline = random_timeline(random, host);
        const atc_status status = atc_transport_set_timeline(transport, timeline);
        atc_timeline_close(timeline);
        return status;
    }
    default:
        return atc_transport_play(transport, below(random, 6) == 0);
    }
}

static tape perform(uint64_t seed, int64_t block) {
    test_host host;
    test_host_init(&host);
    atc_timeline *timeline = random_timeline(&seed, &host.host);
    atc_transport *transport = transport_of(timeline, &host.host, seed % 4 == 0 ? 3 : 256);
    atc_timeline_close(timeline);
    tape heard = {0};
    for (int32_t i = 0; i < 40; i++) {
        assert_ok(random_command(&seed, transport, &host.host));
        const int64_t allocations = host.allocations;
        const int64_t live = host.live_allocations;
        tape_run(&heard, transport, below(&seed, 2) == 0 ? below(&seed, 2000) : 0, block);
        assert_true(host.allocations == allocations && host.live_allocations == live);
    }
    assert_ok(atc_transport_pause(transport));
    tape_run(&heard, transport, 1, 1);
    atc_transport_destroy(transport);
    assert_int_equal(host.live_allocations, 0);
    return heard;
}

static void expect_pedals_up(const tape *heard) {
    float pedals[ATC_MIDI_CHANNELS] = {0};
    for (size_t i = 0; i < heard->count; i++) {
        const atc_message *message = &heard->at[i].message;
        const bool control = message->type == ATC_MESSAGE_CONTROL;
        if (control && (message->number == ATC_CC_SUSTAIN || message->number == ATC_CC_RESET)) {
            pedals[message->channel] = message->number == ATC_CC_RESET ? 0 : message->value;
        } else if (message->type == ATC_MESSAGE_SYSEX && message->data_size == 11) {
            memset(pedals, 0, sizeof pedals);
        }
    }
    assert_true(pedals[0] == 0 && pedals[9] == 0);
}

TEST(no_note_sticks_and_block_size_changes_nothing) {
    size_t notes = 0;
    for (uint64_t seed = 0; seed < rounds(200); seed++) {
        tape whole = perform(seed, 4096);
        tape pieces = perform(seed, seed % 8 == 0 ? 1 : 2 + (int64_t)seed % 97);
        expect_notes_paired(&whole);
        expect_pedals_up(&whole);
        expect_same_tape(&whole, &pieces);
        notes += tape_count(&whole, ATC_MESSAGE_NOTE_ON);
        tape_free(&whole);
        tape_free(&pieces);
    }
    assert_true(notes > 50 * rounds(200));
}

// The transport adds only the lifting of pedals at the end.
static void expect_query_like_transport(atc_timeline *timeline, const atc_groove *groove,
                                        int64_t frames, uint32_t block) {
    atc_transport *transport = transport_of(timeline, NULL, 4096);
    assert_ok(atc_transport_set_groove(transport, groove));
    assert_ok(atc_transport_play(transport, 0));
    tape played = {0};
    tape queried = {0};
    tape_run(&played, transport, frames, 4096);
    atc_timeline_range range = atc_timeline_range_defaults();
    range.sample_rate = RATE;
    range.frames = block;
    range.groove = groove;
    tape_query(&queried, timeline, range, frames);
    expect_notes_paired(&played);
    expect_notes_paired(&queried);
    while (played.count > queried.count && played.at[played.count - 1].message.value == 0) {
        played.count--;
    }
    expect_same_tape(&played, &queried);
    tape_free(&played);
    tape_free(&queried);
    atc_transport_destroy(transport);
}

TEST(a_query_agrees_with_the_transport) {
    for (uint64_t seed = 0; seed < rounds(200); seed++) {
        uint64_t random = seed;
        atc_timeline *timeline = random_timeline(&random, NULL);
        const atc_groove groove = random_groove(&random);
        expect_query_like_transport(timeline, &groove, 2 * RATE,
                                    1 + (uint32_t)(seed * seed % 5000));
        atc_timeline_close(timeline);
    }
}

static void listen(atc_midi_channels *channels, const atc_message *messages, size_t count) {
    for (size_t i = 0; i < count; i++) {
        atc_message message = messages[i];
        if (atc_message_tidy(&message)) {
            atc_channels_apply(channels, &message);
        }
    }
}

static void expect_same_channel(const atc_midi_channel *a, const atc_midi_channel *b,
                                bool same_banks) {
    assert_true(a->program == b->program && a->bank_number == b->bank_number);
    assert_true(a->bend == b->bend && a->pressure == b->pressure && a->mono == b->mono);
    for (int32_t i = 0; i < ATC_RPN_COUNT; i++) {
        assert_true(a->registered[i] == b->registered[i] || i == 3 || i == 4);
    }
    assert_memory_equal(a->scale_cents, b->scale_cents, sizeof a->scale_cents);
    for (int32_t i = same_banks ? 0 : 1; i < ATC_CC_SOUND_OFF; i++) {
        const bool passing = i == ATC_CC_DATA || i == ATC_CC_DATA_FINE || i == ATC_CC_DATA_UP ||
                             i == ATC_CC_DATA_DOWN || i == ATC_CC_PORTAMENTO_KEY;
        if (!passing && a->controllers[i] != b->controllers[i]) {
            fail_msg("controller %d is %g, not %g", i, a->controllers[i], b->controllers[i]);
        }
    }
}

// Seeks to and fro with one instrument, and compares it each time with one that heard it all.
static void expect_seeks_to_chase(atc_timeline *timeline, uint64_t random, int32_t seeks) {
    static atc_midi_channels chased;
    static atc_midi_channels played;
    atc_timeline_info info;
    assert_ok(atc_timeline_get_info(timeline, &info));
    atc_transport *transport = transport_of(timeline, NULL, 256);
    atc_channels_init(&chased, 0, -1, NULL);
    for (int32_t seek = 0; seek < seeks; seek++) {
        const int64_t bar_9 = 32 * (int64_t)info.ppq;
        const int64_t tick = seek == 0 ? bar_9 : below(&random, (int32_t)info.length + 1);
        assert_ok(atc_transport_seek(transport, tick));
        assert_ok(atc_transport_play(transport, 0));
        atc_transport_block block;
        atc_transport_advance(transport, 0, &block);
        listen(&chased, block.messages, block.message_count);
        atc_channels_init(&played, 0, -1, NULL);
        atc_timeline_event event;
        for (int32_t i = 0;
             atc_timeline_get_event(timeline, i, &event) == ATC_OK && event.tick < tick; i++) {
            listen(&played, &event.message, 1);
        }
        assert_true(chased.master_volume == played.master_volume);
        assert_true(chased.master_coarse_cents == played.master_coarse_cents);
        for (int32_t i = 0; i < ATC_MIDI_CHANNELS; i++) {
            expect_same_channel(&chased.at[i], &played.at[i], played.standard != ATC_STANDARD_GM2);
        }
        atc_transport_advance(transport, 500, &block);
        listen(&chased, block.messages, block.message_count);
    }
    atc_transport_destroy(transport);
}

TEST(a_seek_leaves_what_playing_would) {
    for (uint64_t seed = 0; seed < rounds(200); seed++) {
        uint64_t random = seed;
        atc_timeline *timeline = random_timeline(&random, NULL);
        expect_seeks_to_chase(timeline, random, 12);
        atc_timeline_close(timeline);
    }
}

static void play_file(const char *path, const atc_midi_file *file) {
    atc_midi_info info;
    assert_ok(atc_midi_file_get_info(file, &info));
    atc_timeline *timeline = NULL;
    assert_ok(atc_timeline_from_midi(file, NULL, &timeline));
    expect_query_like_transport(timeline, NULL, (int64_t)(info.seconds * RATE) + 2, RATE);
    expect_seeks_to_chase(timeline, atc_hash_text(strrchr(path, '/')), SANITIZED ? 2 : 8);
    atc_timeline_close(timeline);
}

TEST(every_real_file_plays_and_seeks) {
    for_each_midi_file(play_file);
}

typedef struct audio_thread {
    atc_transport *transport;
    atomic_bool ending;
    int64_t sounding, notes, bad_sysex;
} audio_thread;

static _Thread_local bool on_audio_thread;

static void *trapping_allocate(void *context, size_t bytes) {
    (void)context;
    if (on_audio_thread) {
        abort();
    }
    return malloc(bytes);
}

static void trapping_release(void *context, void *memory) {
    (void)context;
    if (on_audio_thread) {
        abort();
    }
    free(memory);
}

static void count_messages(void *context, const atc_instrument_block *block) {
    audio_thread *self = context;
    for (size_t i = 0; i < block->message_count; i++) {
        const atc_message *message = &block->messages[i];
        const bool on = message->type == ATC_MESSAGE_NOTE_ON;
        self->notes += on;
        self->sounding += on - (message->type == ATC_MESSAGE_NOTE_OFF);
        self->bad_sysex += message->data_size > 0 && *(const uint8_t *)message->data != 0xF0;
    }
    memset(block->out, 0, 2 * block->frames * sizeof *block->out);
}

static void *run_audio(void *context) {
    audio_thread *self = context;
    atc_instrument_def def = atc_instrument_def_defaults();
    def.sample_rate = RATE;
    def.context = self;
    def.render = count_messages;
    atc_instrument *instrument = NULL;
    if (atc_instrument_create(&def, &instrument) != ATC_OK) {
        abort();
    }
    on_audio_thread = true;
    float out[2 * 256];
    for (bool last = false; !last; (void)sched_yield()) {
        last = atomic_load(&self->ending);
        atc_transport_render(self->transport, instrument, out, 256);
    }
    atc_instrument_destroy(instrument);
    return NULL;
}

TEST(two_threads_share_a_transport) {
    atc_host host = atc_host_defaults();
    host.allocate = trapping_allocate;
    host.release = trapping_release;
    uint64_t random = 1;
    atc_timeline *timeline = random_timeline(&random, &host);
    audio_thread audio = {.transport = transport_of(timeline, &host, 256)};
    atc_timeline_close(timeline);
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, run_audio, &audio), 0);
    for (int32_t i = 0; i < 1500; i++) {
        const atc_status status = random_command(&random, audio.transport, &host);
        assert_true(status == ATC_OK || status == ATC_QUEUE_FULL);
        atc_transport_position now;
        assert_ok(atc_transport_get_position(audio.transport, &now));
        assert_true(now.tick >= 0 && (!now.looping || now.tick < now.loop_end));
        (void)sched_yield();
    }
    while (atc_transport_stop(audio.transport) == ATC_QUEUE_FULL) {
        (void)sched_yield();
    }
    atomic_store(&audio.ending, true);
    assert_int_equal(pthread_join(thread, NULL), 0);
    assert_true(audio.notes > 0 && audio.sounding == 0 && audio.bad_sysex == 0);
    atc_transport_destroy(audio.transport);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_note_sticks_and_block_size_changes_nothing),
        cmocka_unit_test(a_query_agrees_with_the_transport),
        cmocka_unit_test(a_seek_leaves_what_playing_would),
        cmocka_unit_test(every_real_file_plays_and_seeks),
        cmocka_unit_test(two_threads_share_a_transport),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

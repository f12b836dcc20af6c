// Timelines, grooves and the transport, on cases whose right frames are known. At 120 BPM and
// 48 kHz a tick is 25 frames.
#include "base/util.h"
#include "sequence/tape.h"
#include "support/faults.h"

#include <math.h>
#include <stdlib.h>

#define ON ATC_MESSAGE_NOTE_ON
#define OFF ATC_MESSAGE_NOTE_OFF
#define CONTROL ATC_MESSAGE_CONTROL
#define BEAT ((int64_t)ATC_PPQ)
#define BEAT_FRAMES ((int64_t)24000)

static tape heard;
static atc_timeline *timeline;
static atc_transport *transport;

static int clean_up(void **state) {
    (void)state;
    atc_transport_destroy(transport);
    atc_timeline_close(timeline);
    transport = NULL;
    timeline = NULL;
    tape_free(&heard);
    return 0;
}

static void load(const atc_timeline_event *events, size_t count, double bpm, int32_t rate) {
    (void)clean_up(NULL);
    timeline = make_timeline(events, count, bpm, 64 * BEAT);
    atc_transport_options options = atc_transport_options_defaults();
    options.sample_rate = rate;
    assert_ok(atc_transport_create(timeline, &options, &transport));
}

static void start(const atc_timeline_event *events, size_t count) {
    load(events, count, 120, 48000);
    assert_ok(atc_transport_play(transport, 0));
}

// Sixteen short notes, `step` apart, on keys from 0.
static void start_steps(int64_t step) {
    atc_timeline_event events[16];
    for (int32_t i = 0; i < 16; i++) {
        events[i] = atc_timeline_note(i * step, step / 4, 0, i, 100);
    }
    start(events, ATC_COUNT(events));
}

static void run(int64_t frames) {
    tape_run(&heard, transport, frames, 441);
}

static atc_transport_position position(void) {
    atc_transport_position now;
    assert_ok(atc_transport_get_position(transport, &now));
    return now;
}

#define expect_frame(type, index, expected) \
    assert_int_equal(tape_find(&heard, type, index).frame, expected)

static atc_groove swing(double step, double ratio) {
    atc_groove groove = atc_groove_defaults();
    groove.swing_step = step;
    groove.swing_ratio = ratio;
    return groove;
}

static void query(const atc_groove *groove, int64_t frames) {
    atc_timeline_range range = atc_timeline_range_defaults();
    range.frames = 64;
    range.groove = groove;
    tape_free(&heard);
    tape_query(&heard, timeline, range, frames);
}

TEST(positions_swing_and_rescale) {
    assert_near(atc_swing(0.25, 0.5, 2.0 / 3), 1.0 / 3, 1e-15);
    assert_near(atc_swing(0.5, 0.5, 2.0 / 3), 2.0 / 3, 1e-15);
    assert_near(atc_swing(-0.25, 0.5, 2.0 / 3), 5.0 / 6 - 1, 1e-15);
    assert_true(atc_swing(3, 0.5, 0.9) == 3 && atc_swing(0.3, 0, 0.9) == 0.3);
    assert_int_equal(atc_rescale_ticks(96, 384, 960), 240);
    assert_int_equal(atc_rescale_ticks(1, 384, 960), 3);
    assert_int_equal(atc_rescale_ticks(-1, 384, 960), -2);
    assert_int_equal(atc_rescale_ticks(INT64_MAX / 16, 65536, 65536), INT64_MAX / 16);
}

TEST(tick_720_at_140_bpm_is_frame_14175) {
    const atc_timeline_event note = atc_timeline_note(720, 720, 0, 60, 100);
    load(&note, 1, 140, 44100);
    assert_ok(atc_transport_play(transport, 0));
    tape_run(&heard, transport, 30000, 1);
    expect_frame(ON, 0, 14175);
    expect_frame(OFF, 0, 28350);
}

TEST(any_payload_is_copied_and_delivered) {
    struct cue {
        double brightness;
        char lamp[8];
    } cue = {0.5, "torch"};
    atc_timeline_event event = make_event(4, (atc_message_type)ATC_MESSAGE_USER, 0, 0, 0);
    event.message.data = &cue;
    event.message.data_size = sizeof cue;
    start(&event, 1);
    cue.brightness = 0;
    atc_transport_block block;
    atc_transport_advance(transport, 512, &block);
    assert_true(block.message_count == 1 && block.messages[0].offset == 100);
    const struct cue *delivered = block.messages[0].data;
    assert_true(delivered->brightness == 0.5);
    assert_string_equal(delivered->lamp, "torch");
}

TEST(a_query_finds_what_the_groove_moves_into_its_range) {
    start_steps(BEAT / 4);
    atc_groove groove = swing(0.5, 2.0 / 3);
    query(&groove, BEAT_FRAMES);
    expect_frame(ON, 1, 8000);
    expect_frame(OFF, 1, 10000);
    expect_frame(ON, 2, 16000);
    expect_frame(ON, 3, 20000);

    groove = atc_groove_defaults();
    groove.quantize_step = 1;
    groove.quantize_strength = 0.5;
    query(&groove, BEAT_FRAMES);
    expect_frame(ON, 1, 3000);
    expect_frame(OFF, 1, 4500);
    expect_frame(ON, 3, 21000);

    atc_timeline_range range = atc_timeline_range_defaults();
    range.frames = BEAT_FRAMES;
    atc_message first;
    size_t count = 0;
    assert_int_equal(atc_timeline_query(timeline, &range, &first, 1, &count), ATC_BUFFER_TOO_SMALL);
    assert_true(count == 8 && first.type == ON);
}

TEST(humanize_is_bounded_and_follows_its_seed) {
    start_steps(BEAT);
    atc_groove groove = atc_groove_defaults();
    groove.humanize_time = 0.05;
    groove.humanize_velocity = 10;
    int64_t sums[3] = {0};
    for (size_t take = 0; take < 3; take++) {
        groove.seed = take / 2;
        query(&groove, 16 * BEAT_FRAMES);
        for (size_t i = 0; i < 16; i++) {
            const taped on = tape_find(&heard, ON, i);
            assert_near(on.frame, (int64_t)i * BEAT_FRAMES, 1200);
            assert_near(on.message.value, 100, 10);
            assert_true(on.message.value != 100);
            expect_frame(OFF, i, on.frame + BEAT_FRAMES / 4);
            sums[take] += on.frame;
        }
    }
    assert_true(sums[0] == sums[1] && sums[1] != sums[2]);
}

TEST(an_event_swung_past_the_loop_end_sounds_once_each_pass) {
    const int64_t blocks[] = {1, 64, 441, 4096};
    const atc_timeline_event note = atc_timeline_note(480, 60, 0, 60, 100);
    const atc_groove groove = swing(0.5, 0.75);
    for (size_t i = 0; i < ATC_COUNT(blocks); i++) {
        start(&note, 1);
        assert_ok(atc_transport_set_groove(transport, &groove));
        assert_ok(atc_transport_set_loop(transport, 0, 600));
        tape_run(&heard, transport, 4 * 15000, blocks[i]);
        assert_int_equal(heard.count, 6);
        for (size_t pass = 0; pass < 3; pass++) {
            expect_frame(ON, pass, 18000 + 15000 * pass);
            expect_frame(OFF, pass, 18750 + 15000 * pass);
        }
        expect_notes_paired(&heard);
    }
}

TEST(loops_cut_notes_and_do_not_drift) {
    const atc_timeline_event note = atc_timeline_note(0, 4 * BEAT, 0, 60, 100);
    load(&note, 1, 133, 44100);
    assert_ok(atc_transport_set_loop(transport, 0, BEAT));
    assert_ok(atc_transport_play(transport, 0));
    tape_run(&heard, transport, (int64_t)44100 * 3600 + 1, 1 << 20);
    expect_frame(OFF, 0, 19895);
    expect_frame(ON, 1, 19895);
    expect_frame(ON, 133 * 60, (int64_t)44100 * 3600);
    assert_int_equal(position().pass, 133 * 60);
}

TEST(a_moving_groove_loses_and_repeats_nothing) {
    start_steps(BEAT / 4);
    assert_ok(atc_transport_set_loop(transport, 0, 4 * BEAT));
    for (int64_t i = 0; heard.frame < 40 * BEAT_FRAMES + 3000; i++) {
        atc_groove groove = swing(0.25, i % 3 == 0 ? 0.3 : 0.7);
        groove.humanize_time = 0.02 * (double)(i % 2);
        assert_ok(atc_transport_set_groove(transport, &groove));
        run(333);
    }
    assert_int_equal(tape_count(&heard, ON), 161);
    for (size_t i = 0; i < 161; i++) {
        assert_int_equal(tape_find(&heard, ON, i).message.number, i % 16);
    }
}

TEST(a_live_tempo_leaves_the_past_as_played) {
    start_steps(BEAT);
    run(BEAT_FRAMES * 3 / 2);
    assert_ok(atc_transport_set_tempo(transport, 60));
    run(4 * BEAT_FRAMES);
    expect_frame(ON, 2, 60000);
    expect_frame(ON, 3, 108000);
    tape_free(&heard);
    assert_ok(atc_transport_seek(transport, 0));
    run(1);
    assert_true(position().bpm == 120 && position().next_tempo_change == 1.5);
    run(5 * BEAT_FRAMES);
    expect_frame(ON, 1, 24000);
    expect_frame(ON, 3, 108000);

    // A stop, like a new pass, starts with the latest tempo.
    assert_ok(atc_transport_stop(transport));
    assert_ok(atc_transport_set_loop(transport, 0, 2 * BEAT));
    assert_ok(atc_transport_play(transport, 0));
    tape_free(&heard);
    run(2 * BEAT_FRAMES);
    assert_ok(atc_transport_set_tempo(transport, 240));
    run(2 * BEAT_FRAMES);
    expect_frame(ON, 1, 48000);
    expect_frame(ON, 3, 72000);
    assert_ok(atc_transport_set_tempo(transport, 0));
    run(0);
    assert_true(position().bpm == 120);
}

TEST(blocks_end_where_their_position_stops_holding) {
    atc_tempo_point tempos[] = {atc_tempo_point_defaults(), atc_tempo_point_defaults()};
    tempos[1].quarter = 1;
    tempos[1].bpm = 60;
    atc_meter_point meters[] = {atc_meter_point_defaults(), atc_meter_point_defaults()};
    meters[0].numerator = meters[1].bar = 2;
    meters[1].denominator = 8;
    atc_tempo_map *tempo_map = NULL;
    atc_meter_map *meter_map = NULL;
    assert_ok(atc_tempo_map_create(tempos, 2, NULL, &tempo_map));
    assert_ok(atc_meter_map_create(meters, 2, NULL, &meter_map));
    atc_timeline_def def = atc_timeline_def_defaults();
    def.tempo_map = tempo_map;
    def.meter_map = meter_map;
    start(NULL, 0);
    atc_timeline_close(timeline);
    assert_ok(atc_timeline_create(&def, &timeline));
    atc_tempo_map_destroy(tempo_map);
    atc_meter_map_destroy(meter_map);
    assert_ok(atc_transport_set_timeline(transport, timeline));
    assert_ok(atc_transport_set_loop(transport, 0, 3 * BEAT));
    const struct {
        size_t frames;
        double quarter, bpm, bar_quarter;
        int32_t denominator, pass;
    } blocks[] = {{24000, 0, 120, 0, 4, 0},
                  {48000, 1, 60, 0, 4, 0},
                  {48000, 2, 60, 2, 8, 0},
                  {24000, 0, 120, 0, 4, 1}};
    for (size_t i = 0; i < ATC_COUNT(blocks); i++) {
        atc_transport_block block;
        atc_transport_advance(transport, 100000, &block);
        const atc_transport_position *at = &block.position;
        assert_int_equal(block.frames, blocks[i].frames);
        assert_true(at->quarter == blocks[i].quarter && at->bpm == blocks[i].bpm);
        assert_true(at->bar_quarter == blocks[i].bar_quarter && at->pass == blocks[i].pass);
        assert_true(at->denominator == blocks[i].denominator && at->looping);
    }
}

TEST(a_count_in_clicks_and_then_plays) {
    start_steps(BEAT);
    assert_ok(atc_transport_stop(transport));
    assert_ok(atc_transport_play(transport, 4));
    run(BEAT_FRAMES + 1);
    assert_true(position().state == ATC_TRANSPORT_COUNTING_IN && position().count_in == 3);
    assert_int_equal(position().tick, 0);
    run(3 * BEAT_FRAMES + BEAT_FRAMES / 2);
    expect_frame(ON, 3, 3 * BEAT_FRAMES);
    expect_frame(ON, 4, 4 * BEAT_FRAMES);
    assert_true(tape_find(&heard, ON, 0).message.value > tape_find(&heard, ON, 1).message.value);
    assert_int_equal(tape_find(&heard, ON, 3).message.channel, 9);
    assert_int_equal(tape_find(&heard, ON, 4).message.channel, 0);
    expect_notes_paired(&heard);
}

TEST(a_pause_lifts_keys_and_pedals_and_loses_no_time) {
    const atc_timeline_event events[] = {make_event(0, CONTROL, 0, 64, 127),
                                         atc_timeline_note(0, BEAT, 0, 60, 100),
                                         atc_timeline_note(BEAT, BEAT, 0, 62, 100)};
    start(events, ATC_COUNT(events));
    run(1001);
    assert_ok(atc_transport_pause(transport));
    run(500);
    assert_ok(atc_transport_play(transport, 0));
    run(65 * BEAT_FRAMES);
    expect_frame(OFF, 0, 1001);
    expect_frame(ON, 1, BEAT_FRAMES + 500);
    const int64_t pedal_frames[] = {0, 1001, 1501, 64 * BEAT_FRAMES + 500};
    for (size_t i = 0; i < 4; i++) {
        expect_frame(CONTROL, i, pedal_frames[i]);
        assert_true(tape_find(&heard, CONTROL, i).message.value == (i % 2 == 0 ? 127 : 0));
    }
    assert_int_equal(position().state, ATC_TRANSPORT_FINISHED);
}

TEST(an_edit_ends_or_refits_the_held_notes) {
    const atc_timeline_event before[] = {atc_timeline_note(0, BEAT, 0, 60, 100),
                                         atc_timeline_note(1, BEAT, 0, 62, 100),
                                         atc_timeline_note(2, BEAT, 0, 64, 100)};
    const atc_timeline_event longer = atc_timeline_note(1, 2 * BEAT, 0, 62, 100);
    start(before, ATC_COUNT(before));
    run(1000);
    atc_timeline *edited = NULL;
    assert_ok(atc_timeline_edit(timeline, 0, 2, &longer, 1, &edited));
    assert_ok(atc_transport_set_timeline(transport, edited));
    atc_timeline_close(edited);
    run(3 * BEAT_FRAMES);
    expect_frame(OFF, 0, 1000);
    expect_frame(OFF, 1, BEAT_FRAMES + 50);
    expect_frame(OFF, 2, 2 * BEAT_FRAMES + 25);
    expect_notes_paired(&heard);
}

TEST(a_crowded_tick_is_delivered_whole_and_in_order) {
    enum {
        COUNT = 10000
    };
    static atc_timeline_event events[COUNT];
    for (int32_t i = 0; i < COUNT; i++) {
        events[i] = atc_timeline_note(7, 7, i % 16, i % 127, 100);
    }
    start(events, COUNT);
    run(1000);
    assert_int_equal(heard.count, 2 * COUNT);
    for (size_t i = 0, ons = 0; i < heard.count; i++) {
        if (heard.at[i].message.type == ON) {
            assert_true(heard.at[i].frame == 175 && heard.at[i].message.number == ons++ % 127);
        }
    }
    expect_notes_paired(&heard);
}

TEST(bad_calls_are_refused) {
    test_host host;
    test_host_init(&host);
    const atc_timeline_event events[] = {atc_timeline_note(0, 1, 0, 60, 100),
                                         make_event(0, OFF, 0, 60, 0)};
    atc_timeline_def def = atc_timeline_def_defaults();
    def.host = &host.host;
    def.events = events;
    def.event_count = 2;
    atc_timeline *refused = NULL;
    assert_int_equal(atc_timeline_create(&def, &refused), ATC_INVALID_DATA);
    assert_string_equal(expect_diagnostic(&host, "timeline-event")->place, "events[1]");
    start(events, 1);
    const atc_groove groove = swing(0.5, 1);
    assert_int_equal(atc_transport_set_groove(transport, &groove), ATC_INVALID_ARGUMENT);
    assert_int_equal(atc_transport_set_tempo(transport, NAN), ATC_INVALID_ARGUMENT);
    assert_int_equal(atc_transport_set_loop(transport, 2, 1), ATC_INVALID_ARGUMENT);
    assert_int_equal(atc_transport_seek(transport, -1), ATC_INVALID_ARGUMENT);
    for (int32_t i = 1; i < 256; i++) {
        assert_ok(atc_transport_seek(transport, i));
    }
    assert_int_equal(atc_transport_pause(transport), ATC_QUEUE_FULL);
    run(0);
    assert_int_equal(position().tick, 255);
}

static atc_status use_everything(const atc_host *host) {
    atc_timeline_event event = atc_timeline_note(0, 1, 0, 60, 100);
    static const char payload[100000];
    event.message.data = payload;
    event.message.data_size = sizeof payload;
    atc_timeline_def def = atc_timeline_def_defaults();
    atc_transport_options options = atc_transport_options_defaults();
    def.host = options.host = host;
    ATC_TRY(atc_timeline_create(&def, &timeline));
    ATC_TRY(atc_transport_create(timeline, &options, &transport));
    atc_timeline *edited = NULL;
    ATC_TRY(atc_timeline_edit(timeline, 0, 0, &event, 1, &edited));
    const atc_status status = atc_transport_set_timeline(transport, edited);
    atc_timeline_close(edited);
    return status == ATC_OK ? atc_transport_seek(transport, 1) : status;
}

static atc_status use_and_clean_up(const atc_host *host, const char *path) {
    (void)path;
    const atc_status status = use_everything(host);
    (void)clean_up(NULL);
    return status;
}

TEST(every_allocation_may_fail) {
    (void)clean_up(NULL);
    fail_each(use_and_clean_up, .silent = true);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(positions_swing_and_rescale),
        cmocka_unit_test(tick_720_at_140_bpm_is_frame_14175),
        cmocka_unit_test(any_payload_is_copied_and_delivered),
        cmocka_unit_test(a_query_finds_what_the_groove_moves_into_its_range),
        cmocka_unit_test(humanize_is_bounded_and_follows_its_seed),
        cmocka_unit_test(an_event_swung_past_the_loop_end_sounds_once_each_pass),
        cmocka_unit_test(loops_cut_notes_and_do_not_drift),
        cmocka_unit_test(a_moving_groove_loses_and_repeats_nothing),
        cmocka_unit_test(a_live_tempo_leaves_the_past_as_played),
        cmocka_unit_test(blocks_end_where_their_position_stops_holding),
        cmocka_unit_test(a_count_in_clicks_and_then_plays),
        cmocka_unit_test(a_pause_lifts_keys_and_pedals_and_loses_no_time),
        cmocka_unit_test(an_edit_ends_or_refits_the_held_notes),
        cmocka_unit_test(a_crowded_tick_is_delivered_whole_and_in_order),
        cmocka_unit_test(bad_calls_are_refused),
        cmocka_unit_test(every_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, clean_up);
}

// Reading and writing Standard MIDI files.
#include "midi/corpus.h"

#include <stdlib.h>

static test_host host;

static atc_midi_file *open_bytes(const midi_bytes *bytes) {
    test_host_init(&host);
    atc_midi_file *file = NULL;
    assert_ok(atc_midi_file_open_memory(bytes->bytes, bytes->size, &host.host, &file));
    return file;
}

static atc_midi_info info_of(const atc_midi_file *file) {
    atc_midi_info info;
    assert_ok(atc_midi_file_get_info(file, &info));
    return info;
}

static atc_midi_event event_of(const atc_midi_file *file, int32_t index) {
    atc_midi_event event;
    assert_ok(atc_midi_file_get_event(file, index, &event));
    return event;
}

static double seconds_of(const atc_midi_file *file, int64_t tick) {
    return atc_tempo_map_seconds_of_quarter(atc_midi_file_tempo_map(file),
                                            (double)tick / info_of(file).ppq);
}

static void expect_note(const atc_midi_file *file, int32_t index, int key, double start,
                        double end) {
    const atc_midi_event event = event_of(file, index);
    assert_int_equal(event.message.type, ATC_MESSAGE_NOTE_ON);
    assert_int_equal(event.message.number, key);
    assert_near(seconds_of(file, event.tick), start, 1e-12);
    assert_near(seconds_of(file, event.tick + event.duration), end, 1e-12);
}

TEST(running_status_outlives_meta_and_sysex) {
    midi_bytes bytes = midi_header(1, 1, 96);
    midi_add_track(&bytes, 0, 0x90, 60, 100, 0, 0xFF, 6, 1, 'A', 96, 60, 0, 0, 0xF0, 2, 1, 0xF7, 0,
                   62, 100, 96, 62, 0, 0, MIDI_END);
    atc_midi_file *file = open_bytes(&bytes);
    expect_note(file, 0, 60, 0, 0.5);
    expect_note(file, 3, 62, 0.5, 1);
    assert_memory_equal(event_of(file, 2).message.data, "\xF0\x01\xF7", 3);
    atc_midi_event marker;
    assert_ok(atc_midi_file_get_marker(file, 0, &marker));
    assert_string_equal(marker.text, "A");
    assert_int_equal(host.diagnostic_count, 0);
    atc_midi_file_close(file);
}

TEST(smpte_time_ignores_tempo) {
    midi_bytes bytes = midi_header(1, 1, (256 - 25) * 256 + 40);
    midi_add_track(&bytes, 0, 0xFF, 0x51, 3, 3, 0, 0, 0x87, 0x68, 0x90, 60, 100, 1, 60, 0, 0,
                   MIDI_END);
    atc_midi_file *file = open_bytes(&bytes);
    expect_note(file, 0, 60, 1, 1.001);
    atc_midi_file_close(file);
}

TEST(type_2_tracks_play_in_turn) {
    midi_bytes bytes = midi_header(2, 2, 96);
    midi_add_track(&bytes, 0, 0x90, 60, 100, 96, 60, 0, 96, MIDI_END);
    midi_add_track(&bytes, 0, 0x90, 62, 100, 96, 62, 0, 0, MIDI_END);
    atc_midi_file *file = open_bytes(&bytes);
    expect_note(file, 1, 62, 1, 1.5);
    atc_midi_file_close(file);
}

TEST(type_0_in_rmid_has_a_track_for_each_channel) {
    midi_bytes inner = midi_header(0, 1, 96);
    midi_add_track(&inner, 0, 0x99, 36, 100, 0, 0x92, 60, 100, 9, 60, 0, 0, MIDI_END);
    midi_bytes bytes = {.bytes = "RIFF\0\0\0\0RMIDDISP\1\0\0\0x\0data", .size = 30};
    bytes.bytes[26] = (uint8_t)inner.size;
    memcpy(bytes.bytes + bytes.size, inner.bytes, inner.size);
    bytes.size += inner.size;
    atc_midi_file *file = open_bytes(&bytes);
    assert_int_equal(info_of(file).track_count, 3);
    assert_int_equal(event_of(file, 0).track, 2);
    assert_int_equal(event_of(file, 1).track, 1);
    atc_midi_file_close(file);
}

TEST(a_tempo_in_any_track_governs_all) {
    midi_bytes bytes = midi_header(1, 2, 96);
    midi_add_track(&bytes, 48, 0x90, 60, 100, 96, 60, 0, 0, MIDI_END);
    midi_add_track(&bytes, 96, 0xFF, 0x51, 3, 0x0F, 0x42, 0x40, 0, MIDI_END);
    atc_midi_file *file = open_bytes(&bytes);
    expect_note(file, 0, 60, 0.25, 1);
    atc_midi_file_close(file);
}

TEST(a_fine_resolution_is_kept) {
    midi_bytes bytes = midi_header(1, 1, 15360);
    midi_add_track(&bytes, 1, 0x90, 60, 100, 2, 60, 0, 0, MIDI_END);
    atc_midi_file *file = open_bytes(&bytes);
    assert_int_equal(info_of(file).ppq, 15360);
    expect_note(file, 0, 60, 0.5 / 15360, 1.5 / 15360);
    atc_midi_file_close(file);
}

TEST(a_missing_end_warns_and_latin_1_becomes_utf_8) {
    midi_bytes bytes = midi_header(1, 1, 96);
    midi_add_track(&bytes, 0, 0xFF, 3, 4, 'F', 'l', 0xFB, 't', 0, 0x90, 60, 100, 96, 60, 0);
    atc_midi_file *file = open_bytes(&bytes);
    assert_string_equal(info_of(file).name, "Fl\xC3\xBBt");
    assert_int_equal(expect_diagnostic(&host, "midi-no-end-of-track")->severity,
                     ATC_SEVERITY_WARNING);
    expect_note(file, 1, 60, 0, 0.5);
    atc_midi_file_close(file);
}

TEST(overlapping_notes_end_oldest_first) {
    midi_bytes bytes = midi_header(1, 1, 96);
    midi_add_track(&bytes, 0, 0x90, 60, 100, 48, 60, 90, 48, 60, 0, 96, 60, 0, 0, MIDI_END);
    atc_midi_file *file = open_bytes(&bytes);
    expect_note(file, 0, 60, 0, 0.5);
    expect_note(file, 1, 60, 0.25, 1);
    atc_midi_file_close(file);
}

TEST(a_signature_inside_a_bar_cuts_it_short) {
    midi_bytes bytes = midi_header(1, 1, 96);
    midi_add_track(&bytes, 96, 0xFF, 0x58, 4, 6, 3, 24, 8, 0, MIDI_END);
    atc_midi_file *file = open_bytes(&bytes);
    const atc_meter_place place = atc_meter_map_place(atc_midi_file_meter_map(file), ATC_PPQ);
    assert_true(place.bar == 2 && place.beat == 1 && place.numerator == 6);
    atc_midi_file_close(file);
}

static void expect_refusal(const void *bytes, size_t size, atc_status status, const char *id) {
    test_host_init(&host);
    atc_midi_file *file = NULL;
    assert_int_equal(atc_midi_file_open_memory(bytes, size, &host.host, &file), status);
    assert_null(file);
    expect_diagnostic(&host, id);
    assert_int_equal(host.live_allocations, 0);
}

TEST(what_is_not_midi_or_past_a_limit_is_refused) {
    const char *names[] = {"midi/test-not-a-midi-file.mid", "midi/test-empty-file.mid"};
    for (size_t i = 0; i < 2; i++) {
        size_t size = 0;
        char *text = read_bytes(data_path(names[i]), &size);
        expect_refusal(text, size, ATC_INVALID_DATA, "not-midi");
        free(text);
    }
    midi_bytes bytes = midi_header(1, 1, 0);
    expect_refusal(bytes.bytes, bytes.size, ATC_INVALID_DATA, "midi-division");
    bytes = midi_header(1, 1, 96);
    midi_add_track(&bytes, 0xFF, 0xFF, 0xFF, 0x7F, MIDI_END);
    expect_refusal(bytes.bytes, bytes.size, ATC_LIMIT_EXCEEDED, "too-long");
}

static void expect_same_event(const atc_midi_event *a, const atc_midi_event *b) {
    assert_true(a->tick == b->tick && a->duration == b->duration && a->track == b->track);
    assert_true(a->meta == b->meta && a->release_velocity == b->release_velocity);
    assert_string_equal(a->text, b->text);
    assert_memory_equal(&a->message, &b->message, offsetof(atc_message, data));
    assert_memory_equal(a->message.data, b->message.data, a->message.data_size);
}

static atc_midi_file *write_and_read(const atc_midi_def *def) {
    size_t size = 0;
    assert_int_equal(atc_midi_write(def, NULL, 0, &size), ATC_BUFFER_TOO_SMALL);
    void *bytes = malloc(size);
    assert_ok(atc_midi_write(def, bytes, size, &size));
    atc_midi_file *file = NULL;
    assert_ok(atc_midi_file_open_memory(bytes, size, NULL, &file));
    free(bytes);
    return file;
}

static void round_trip(const char *path, const atc_midi_file *file) {
    (void)path;
    const atc_midi_info info = info_of(file);
    atc_midi_event *events = calloc((size_t)info.event_count + 1, sizeof *events);
    for (int32_t i = 0; i < info.event_count; i++) {
        events[i] = event_of(file, i);
    }
    atc_midi_def def = atc_midi_def_defaults();
    def.ppq = info.ppq;
    def.length = info.length;
    def.events = events;
    def.event_count = info.event_count;
    def.tempo_map = atc_midi_file_tempo_map(file);
    def.meter_map = atc_midi_file_meter_map(file);
    atc_midi_file *copy = write_and_read(&def);
    const atc_midi_info copied = info_of(copy);
    assert_true(copied.type == 1 && copied.warning_count == 0 && copied.seconds == info.seconds);
    assert_true(copied.event_count == info.event_count && copied.meter_count == info.meter_count);
    // A type 0 file's events change order within a tick, as they now lie in several tracks.
    for (int32_t track = 0; track < info.track_count; track++) {
        for (int32_t i = 0, j = 0; i < info.event_count; i++) {
            atc_midi_event event = {.track = -1};
            while (events[i].track == track && event.track != track) {
                event = event_of(copy, j++);
            }
            if (event.track == track) {
                expect_same_event(&events[i], &event);
            }
        }
    }
    atc_midi_file_close(copy);
    free(events);
}

TEST(every_real_file_survives_being_written) {
    for_each_midi_file(round_trip);
}

TEST(a_written_ramp_keeps_its_length) {
    atc_tempo_point points[] = {atc_tempo_point_defaults(), atc_tempo_point_defaults()};
    points[0].bpm = 90;
    points[0].curve = ATC_TEMPO_LINEAR;
    points[1].quarter = 4;
    atc_tempo_map *map = NULL;
    assert_ok(atc_tempo_map_create(points, 2, NULL, &map));
    atc_midi_def def = atc_midi_def_defaults();
    def.tempo_map = map;
    atc_midi_file *file = write_and_read(&def);
    assert_near(seconds_of(file, 4 * ATC_PPQ), 2.301456579614, 2e-6);
    atc_midi_file_close(file);
    atc_tempo_map_destroy(map);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(running_status_outlives_meta_and_sysex),
        cmocka_unit_test(smpte_time_ignores_tempo),
        cmocka_unit_test(type_2_tracks_play_in_turn),
        cmocka_unit_test(type_0_in_rmid_has_a_track_for_each_channel),
        cmocka_unit_test(a_tempo_in_any_track_governs_all),
        cmocka_unit_test(a_fine_resolution_is_kept),
        cmocka_unit_test(a_missing_end_warns_and_latin_1_becomes_utf_8),
        cmocka_unit_test(overlapping_notes_end_oldest_first),
        cmocka_unit_test(a_signature_inside_a_bar_cuts_it_short),
        cmocka_unit_test(what_is_not_midi_or_past_a_limit_is_refused),
        cmocka_unit_test(every_real_file_survives_being_written),
        cmocka_unit_test(a_written_ramp_keeps_its_length),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

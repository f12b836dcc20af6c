// Packs that are damaged, cut short or from the future, and hosts that fail.
#include "pack/packing.h"

#include "plan/music.h"
#include "support/audio.h"
#include "support/program.h"

#include <glob.h>
#include <stdio.h>

enum {
    LENGTH = 30 * BAR
};

static void expect_refusal(pack_range pack, pack_way way, atc_status status, const char *id) {
    assert_int_equal(pack_open(pack, way), status);
    assert_null(rig.music);
    assert_int_equal(expect_diagnostic(&rig.host, id)->severity, ATC_SEVERITY_ERROR);
    assert_int_equal(rig.host.diagnostic_count, 1);
    assert_int_equal(rig.host.live_allocations + rig.host.open_files, 0);
}

static void play_all(void) {
    rig_start();
    rig_until(LENGTH);
}

// The recording is `whole`, but for one stretch in which it is `rest`.
static void expect_one_gap(rig_take whole, rig_take rest, int64_t longest) {
    int64_t first = 0;
    int64_t end = 2 * LENGTH;
    while (first < end && rig.out[first] == whole.out[first]) {
        first++;
    }
    while (end > first && rig.out[end - 1] == whole.out[end - 1]) {
        end--;
    }
    assert_true(first > 0 && end < 2 * LENGTH);
    assert_in_range(end - first, 2, 2 * longest);
    for (int64_t i = first; i < end; i++) {
        assert_true(rig.out[i] == rest.out[i]);
    }
}

TEST(a_damaged_page_costs_one_gap_in_one_lane) {
    rig_stem(rig_loop("a", 30), "other", LENGTH);
    for (rig.storage = RIG_WAV; rig.storage <= RIG_OGG; rig.storage++) {
        const pack_range pack = pack_made(pack_request());
        assert_ok(pack_open(pack, BY_PATH));
        const int64_t longest = 2 * atc_source_page_start(rig.music->sources[0], 1);
        assert_true(longest < LENGTH);
        play_all();
        const rig_take whole = rig_keep();
        rig_create();
        assert_ok(atc_player_set_layer(rig.player, "main", ATC_SILENCE_DB, NULL));
        assert_ok(atc_player_play(rig.player, NULL));
        rig_until(LENGTH);
        const rig_take rest = rig_keep();

        const pack_range audio = pack_chunk(pack, ATC_PACK_AUDIO);
        audio.data[audio.size / 4] ^= 0x40U;
        for (pack_way way = BY_PATH; way < PACK_WAYS; way++) {
            assert_ok(pack_open(pack, way));
            play_all();
            expect_one_gap(whole, rest, longest);
            const bool at_once = way == BY_MEMORY && rig.storage == RIG_OGG;
            assert_contains(
                expect_diagnostic(&rig.host, at_once ? "damaged-audio" : "stem-read-failed")
                    ->message,
                "0-a.");
        }
    }
}

TEST(a_pack_that_is_replaced_after_opening_plays_silence_not_other_audio) {
    rig_loop("a", 30);
    rig_clip *clip = rig_find("a");
    const atc_pack_request request = pack_request();
    assert_ok(atc_pack_music(&request, NULL));
    pack_open_path(request.pack_path);
    clip->samples[0] = 0.7F;
    assert_ok(atc_pack_music(&request, NULL));
    play_all();
    assert_true(audio_peak(rig.out, LENGTH) == 0);
    expect_diagnostic(&rig.host, "stem-read-failed");
}

TEST(a_pack_cut_short_anywhere_is_refused) {
    const pack_range pack = pack_bytes(FORMAT1("music.mpack"));
    for (size_t size = 4; size < pack.size; size += size < 64 ? 1 : 211) {
        expect_refusal(pack_part(pack, 0, size), (pack_way)(size % PACK_WAYS), ATC_INVALID_DATA,
                       "truncated-pack");
    }
    expect_refusal(pack_part(pack, 0, pack.size - 1), BY_PATH, ATC_INVALID_DATA, "truncated-pack");
    expect_refusal(pack_part(pack, 0, 0), BY_MEMORY, ATC_INVALID_DATA, "not-a-pack");
}

TEST(damage_anywhere_outside_the_audio_is_refused) {
    const pack_range pack = pack_bytes(FORMAT1("music.mpack"));
    const pack_range audio = pack_chunk(pack, ATC_PACK_AUDIO);
    for (uint8_t *at = pack.data + ATC_PACK_SIGNATURE_BYTES; at < pack.data + pack.size; at++) {
        at += at == audio.data ? audio.size : 0;
        *at ^= 0x10U;
        expect_refusal(pack, BY_MEMORY, ATC_INVALID_DATA, "damaged-pack");
        *at ^= 0x10U;
    }
}

TEST(files_that_stand_in_for_a_pack_are_named_for_what_they_are) {
    atc_music_options options = atc_music_options_defaults();
    options.host = &rig.host.host;
    const char *path =
        write_text("lfs.mpack", "version https://git-lfs.github.com/spec/v1\noid 0\n");
    assert_int_equal(atc_music_open(path, &options, &rig.music), ATC_INVALID_DATA);
    assert_contains(expect_diagnostic(&rig.host, "not-a-pack")->remedy, "git lfs pull");
    assert_int_equal(atc_music_open(temp_path("no.mpack"), &options, &rig.music), ATC_NOT_FOUND);
    expect_diagnostic(&rig.host, "file-not-found");
    assert_int_equal(atc_music_open_memory(NULL, 9, &options, &rig.music), ATC_INVALID_ARGUMENT);

    const pack_range pack = pack_bytes(FORMAT1("music.mpack"));
    memmove(pack.data + 4, pack.data + 5, pack.size - 5);
    expect_refusal(pack, BY_PATH, ATC_INVALID_DATA, "damaged-pack");
    assert_contains(rig.host.diagnostics[0].message, "line ends");
}

TEST(padding_after_a_pack_is_ignored) {
    const pack_range pack = pack_bytes(FORMAT1("music.mpack"));
    const pack_range padded = {rig_allocate(pack.size + 2048, 1), pack.size + 2048};
    memcpy(padded.data, pack.data, pack.size);
    assert_ok(pack_open(padded, BY_CALLBACKS));
    assert_int_equal(rig.host.diagnostic_count, 0);
}

TEST(a_newer_pack_plays_with_a_warning_unless_it_needs_a_newer_reader) {
    const pack_range pack = pack_bytes(FORMAT1("music.mpack"));
    pack.data[ATC_PACK_HEADER_VERSION] = ATC_PACK_VERSION + 1;
    pack_reseal(pack);
    assert_ok(pack_open(pack, BY_PATH));
    assert_int_equal(expect_diagnostic(&rig.host, "newer-format")->severity, ATC_SEVERITY_WARNING);
    assert_int_equal(rig.music->warning_count, 1);
    pack.data[ATC_PACK_HEADER_OLDEST_READER] = ATC_PACK_VERSION + 1;
    pack_reseal(pack);
    expect_refusal(pack, BY_PATH, ATC_UNSUPPORTED, "newer-pack");
}

static atc_status read_music(const char *bytes, size_t size, atc_music_def *def) {
    atc_host host;
    assert_ok(atc_host_resolve(NULL, &host));
    atc_arena arena = {.host = &host};
    const atc_status status = atc_record_read(&arena, &atc_music_schema,
                                              (atc_pack_bytes){(const uint8_t *)bytes, size}, def);
    atc_arena_free(&arena);
    return status;
}
#define READ_MUSIC(bytes, def) read_music(bytes, sizeof(bytes) - 1, def)

TEST(unknown_fields_are_skipped_absent_ones_keep_their_defaults_and_malformed_ones_are_refused) {
    atc_music_def def;
    assert_ok(READ_MUSIC("\x06\x02u\0"      // 1: "u"
                         "\x10\x0E"         // 4: 7
                         "\x78\xFF\x01"     // 30: an integer
                         "\x7D--------"     // 31: a double
                         "\x82\x01\x03xyz", // 32: bytes
                         &def));
    assert_string_equal(def.uid, "u");
    assert_int_equal(def.numerator, 7);
    assert_int_equal(def.denominator, 4);
    assert_int_equal(READ_MUSIC("\x06\x01u", &def), ATC_INVALID_DATA);        // no zero byte
    assert_int_equal(READ_MUSIC("\x06\x09u\0", &def), ATC_INVALID_DATA);      // past the end
    assert_int_equal(READ_MUSIC("\x10\x02\x10\x02", &def), ATC_INVALID_DATA); // twice
    assert_int_equal(READ_MUSIC("\x04\x02", &def), ATC_INVALID_DATA);         // another type
    assert_int_equal(READ_MUSIC("\x1E\x04\xFF\xFF\xFF\x7F", &def), ATC_INVALID_DATA); // a count
}

// The byte after `before` in the table of stems.
static uint8_t *find_in_table(pack_range pack, const char *before, size_t size) {
    const pack_range table = pack_chunk(pack, ATC_PACK_STEMS);
    size_t at = 0;
    while (at + size < table.size && memcmp(table.data + at, before, size) != 0) {
        at++;
    }
    assert_true(at + size < table.size);
    return table.data + at + size;
}

TEST(a_stem_in_an_unknown_codec_costs_its_lane_and_one_that_makes_no_sense_is_refused) {
    const pack_range pack = pack_bytes(FORMAT1("music.mpack"));
    uint8_t *codec = find_in_table(pack, "s16.wav\0\x08", 9);
    const uint8_t was = *codec;
    *codec = 100;
    pack_reseal(pack);
    assert_ok(pack_open(pack, BY_PATH));
    assert_contains(expect_diagnostic(&rig.host, "broken-stem")->message, "s16.wav");
    assert_int_equal(rig.music->missing_files, 1);
    *codec = was;
    codec[2] = 6; // three channels
    pack_reseal(pack);
    expect_refusal(pack, BY_PATH, ATC_INVALID_DATA, "damaged-pack");
}

TEST(opening_survives_the_failure_of_each_allocation_and_read) {
    const pack_range pack = pack_bytes(FORMAT1("music.mpack"));
    for (pack_way way = BY_PATH; way < PACK_WAYS; way++) {
        rig_unload();
        rig.host.allocations = rig.host.reads = rig.host.fail_allocation = 0;
        assert_ok(pack_open(pack, way));
        const int64_t allocations = rig.host.allocations;
        const int64_t reads = rig.host.reads;
        assert_true(allocations > 3 && (reads > 3 || way != BY_PATH));
        for (int64_t i = 1; i <= allocations; i++) {
            rig.host.fail_allocation = rig.host.allocations + i;
            expect_refusal(pack, way, ATC_OUT_OF_MEMORY, "out-of-memory");
        }
        for (int64_t i = 1; i <= reads; i++) {
            rig.host.fail_read = rig.host.reads + i;
            expect_refusal(pack, way, ATC_IO_ERROR, "unreadable-file");
        }
        rig.host.fail_read = 0;
    }
}

static void expect_earlier_files_alone(void) {
    glob_t found;
    assert_int_equal(glob(temp_path("out/*"), 0, NULL, &found), 0);
    (void)glob(temp_path("out/.??*"), GLOB_APPEND, NULL, &found);
    assert_int_equal(found.gl_pathc, 1);
    globfree(&found);
    assert_int_equal(pack_bytes(temp_path("out/music.mpack")).size, strlen("earlier"));
    assert_int_equal(rig.host.live_allocations + rig.host.open_files, 0);
}

static atc_pack_request request_over_earlier_pack(void) {
    atc_pack_request request = atc_pack_request_defaults();
    request.host = &rig.host.host;
    request.manifest_path = FORMAT1("music.mmusic");
    request.pack_path = write_text("out/music.mpack", "earlier");
    request.header_path = temp_path("out/music.h");
    return request;
}

// A failure that the readers of audio files get round must not change the pack.
static void pack_while_failing(_Atomic int64_t *count, _Atomic int64_t *failing) {
    atc_pack_request request = request_over_earlier_pack();
    *count = 0;
    const pack_range good = pack_made(request);
    const int64_t total = *count;
    assert_true(total > 10);
    for (int64_t i = 1; i <= total; i++) {
        (void)remove(request.header_path);
        request = request_over_earlier_pack();
        rig.host.diagnostic_count = 0;
        *failing = *count + i;
        if (atc_pack_music(&request, NULL) == ATC_OK) {
            const pack_range made = pack_bytes(request.pack_path);
            assert_true(made.size == good.size && memcmp(made.data, good.data, good.size) == 0);
        } else {
            assert_true(rig.host.diagnostic_count > 0);
            expect_earlier_files_alone();
        }
    }
    *failing = 0;
}

TEST(packing_survives_the_failure_of_each_allocation_and_read) {
    pack_while_failing(&rig.host.allocations, &rig.host.fail_allocation);
    pack_while_failing(&rig.host.reads, &rig.host.fail_read);
}

typedef struct countdown {
    int32_t calls;
    double fraction;
} countdown;

static atc_status count_down(void *context, const char *stem, double fraction) {
    countdown *self = context;
    assert_non_null(stem);
    assert_true(fraction >= self->fraction && fraction <= 1);
    self->fraction = fraction;
    return --self->calls == 0 ? ATC_QUEUE_FULL : ATC_OK;
}

TEST(progress_rises_to_1_and_can_stop_the_work_at_any_point) {
    atc_pack_request request = request_over_earlier_pack();
    (void)remove(request.header_path);
    request.progress = count_down;
    for (int32_t calls = 1;; calls++) {
        countdown left = {calls, 0};
        request.progress_context = &left;
        const atc_status status = atc_pack_music(&request, NULL);
        if (status == ATC_OK) {
            assert_true(calls > 8 && left.fraction == 1);
            return;
        }
        assert_int_equal(status, ATC_QUEUE_FULL);
        expect_earlier_files_alone();
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_damaged_page_costs_one_gap_in_one_lane),
        RIG_TEST(a_pack_that_is_replaced_after_opening_plays_silence_not_other_audio),
        RIG_TEST(a_pack_cut_short_anywhere_is_refused),
        RIG_TEST(damage_anywhere_outside_the_audio_is_refused),
        RIG_TEST(files_that_stand_in_for_a_pack_are_named_for_what_they_are),
        RIG_TEST(padding_after_a_pack_is_ignored),
        RIG_TEST(a_newer_pack_plays_with_a_warning_unless_it_needs_a_newer_reader),
        RIG_TEST(
            unknown_fields_are_skipped_absent_ones_keep_their_defaults_and_malformed_ones_are_refused),
        RIG_TEST(a_stem_in_an_unknown_codec_costs_its_lane_and_one_that_makes_no_sense_is_refused),
        RIG_TEST(opening_survives_the_failure_of_each_allocation_and_read),
        RIG_TEST(packing_survives_the_failure_of_each_allocation_and_read),
        RIG_TEST(progress_rises_to_1_and_can_stop_the_work_at_any_point),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

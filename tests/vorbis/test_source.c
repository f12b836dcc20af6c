// Ogg files as sources: seeking, sharing, storing their pages elsewhere, and running out of things.
#include "vorbis/constructed.h"

#include "base/crc.h"
#include "base/random.h"
#include "vorbis/page.h"
#include "vorbis/setup.h"
#include "vorbis/stream.h"

#include <stdlib.h>

static atc_music *begin_music(test_host *host) {
    test_host_init(host);
    atc_music_options options = atc_music_options_defaults();
    options.host = &host->host;
    atc_music *music = NULL;
    assert_ok(atc_music_begin(NULL, &options, &music));
    return music;
}

typedef struct lane {
    atc_vorbis_stream *stream;
    void *scratch;
} lane;

static void *dirty_memory(atc_music *music, size_t bytes) {
    return memset(atc_arena_allocate_raw(&music->arena, bytes, 1), 0xFF, bytes);
}

static lane make_lane(atc_music *music, const atc_source *source) {
    void *memory = dirty_memory(music, atc_vorbis_stream_bytes(source));
    return (lane){atc_vorbis_stream_init(memory, source, music->cpu),
                  dirty_memory(music, atc_vorbis_scratch_bytes(source))};
}

static atc_vorbis_block expect_block(lane reading, const atc_source *source, const uint8_t *data,
                                     int64_t frame, const atc_ogg_audio *whole) {
    const int32_t page = atc_source_page_of(source, frame);
    const atc_vorbis_block block =
        atc_vorbis_stream_read(reading.stream, reading.scratch, page, data, frame);
    assert_in_range(block.frames, 1, atc_source_page_start(source, page + 1) - frame);
    for (int32_t i = 0; i < 2 * block.frames; i++) {
        const float *expected = whole->samples + (frame + i / 2) * whole->channels;
        const void *sample = expected + i % whole->channels;
        if (memcmp((const void *)(block.samples + i), sample, sizeof(float)) != 0) {
            fail_msg("frame %ld differs, read from %ld", (long)(frame + i / 2), (long)frame);
        }
    }
    return block;
}

static void expect_exact_seeks(ogg_bytes file, int32_t seeks) {
    test_host host;
    atc_music *music = begin_music(&host);
    const atc_source *source = vorbis_open_source(music, "seeks.ogg", file);
    const atc_ogg_audio whole = vorbis_decode_ours(file, ATC_CPU_BEST);
    assert_int_equal(source->frames, whole.frames);
    assert_true(source->page_count >= 2);
    const lane reading = make_lane(music, source);
    uint64_t random = 1;
    for (int32_t i = 0; i < seeks; i++) {
        // Both ends of every page come first.
        int64_t frame = i < 2 * source->page_count
                            ? atc_source_page_start(source, (i + 1) / 2) - i % 2
                            : (int64_t)(atc_random_next(&random) % (uint64_t)source->frames);
        for (int32_t reads = 0; reads < 2 && frame < source->frames; reads++) {
            uint8_t *data = vorbis_read_page(source, atc_source_page_of(source, frame));
            const atc_vorbis_block block = expect_block(reading, source, data, frame, &whole);
            assert_in_range(block.packets, reads, 2 - reads);
            frame += block.frames;
            free(data);
        }
    }
    vorbis_free_audio(whole);
    atc_music_close(music);
    free(file.data);
}

TEST(seeking_equals_straight_decoding) {
    const vorbis_recipe stereo = {120000, .quality = 9, .granule_shift = -700};
    expect_exact_seeks(vorbis_encode_recipe(stereo), VORBIS_LIGHT ? 200 : 1000);
    expect_exact_seeks(vorbis_encode_recipe((vorbis_recipe){250000, 1, .quality = 4}), 100);
    vorbis_design design = vorbis_designs[5];
    design.packet_count = 300;
    expect_exact_seeks(vorbis_construct(design, 1), 50);
}

// What a pack does: each packet is kept once, and the pages are read in place.
TEST(pages_are_overlapping_ranges_of_one_sequence) {
    test_host host;
    atc_music *music = begin_music(&host);
    const ogg_bytes file = vorbis_encode_recipe((vorbis_recipe){100000, .quality = 10});
    const atc_source *loose = vorbis_open_source(music, "loose.ogg", file);
    const atc_ogg_audio whole = vorbis_decode_ours(file, ATC_CPU_BEST);
    const atc_vorbis_page *pages = atc_vorbis_pages(loose);
    ogg_bytes sequence = {0};
    for (int32_t i = 0; i < loose->page_count; i++) {
        uint8_t *data = vorbis_read_page(loose, i);
        assert_int_equal(pages[i].shared > 0, i > 0);
        ogg_bytes_append(&sequence, data + pages[i].shared,
                         (size_t)pages[i].bytes - pages[i].shared);
        free(data);
    }
    assert_true(sequence.size < file.size);

    atc_vorbis_source stored = {*loose, pages};
    const atc_vorbis_setup *setups = NULL;
    assert_ok(atc_vorbis_setup_share(&music->arena, &setups, loose->vorbis->headers,
                                     loose->vorbis->header_bytes, &stored.source.vorbis));
    const lane reading = make_lane(music, &stored.source);
    const uint8_t *end = sequence.data;
    for (int64_t page = 0, frame = 0; page < loose->page_count; page++) {
        end += pages[page].bytes - pages[page].shared;
        while (frame < atc_source_page_start(loose, (int32_t)page + 1)) {
            const atc_vorbis_block block =
                expect_block(reading, &stored.source, end - pages[page].bytes, frame, &whole);
            assert_int_equal(block.packets, frame == 0 ? 2 : 1);
            frame += block.frames;
        }
    }
    free(sequence.data);
    vorbis_free_audio(whole);
    free(file.data);
    atc_music_close(music);
}

static const atc_source *open_recipe(atc_music *music, vorbis_recipe recipe) {
    const ogg_bytes file = vorbis_encode_recipe(recipe);
    const atc_source *source = vorbis_open_source(music, "recipe.ogg", file);
    free(file.data);
    return source;
}

TEST(stems_with_equal_headers_share_tables) {
    test_host host;
    atc_music *music = begin_music(&host);
    const atc_source *first = open_recipe(music, (vorbis_recipe){3000, .quality = 5});
    const uint64_t table_bytes = music->table_bytes;
    assert_in_range(table_bytes, 20000, 200000);
    const atc_source *second =
        open_recipe(music, (vorbis_recipe){5000, .quality = 5, .serial = 9, .comment_bytes = 99});
    assert_ptr_equal(second->vorbis, first->vorbis);
    assert_int_equal(music->table_bytes, table_bytes);

    const atc_source *other = open_recipe(music, (vorbis_recipe){3000, .quality = 2});
    assert_ptr_not_equal(other->vorbis, first->vorbis);
    assert_ptr_equal(other->vorbis->transforms[1], first->vorbis->transforms[1]);
    assert_true(music->table_bytes > table_bytes && music->index_bytes > 0);

    // The lowest quality has the longest blocks.
    const atc_source *lowest = open_recipe(music, (vorbis_recipe){3000, .quality = -1});
    assert_true(atc_vorbis_stream_bytes(lowest) + (size_t)4 * ATC_PAGE_BYTES < 96000);
    atc_music_close(music);
}

static atc_status open_and_read(atc_music *music, const char *path) {
    atc_reporter reporter = {.host = &music->host};
    const atc_source *source = NULL;
    char why[256];
    ATC_TRY(atc_ogg_source_open(music, &reporter, path, 44100, &source, why));
    void *reader = NULL;
    ATC_TRY(source->ops->open_reader(source, &reader));
    float page[ATC_PAGE_BYTES / sizeof(float)];
    const atc_status status = source->ops->read_page(source, reader, 0, false, page);
    source->ops->close_reader(source, reader);
    return status;
}

static atc_status decode_whole(atc_music *music, ogg_bytes file) {
    atc_ogg_decoder decoder = {.arena = {.host = &music->host}};
    atc_ogg_audio audio;
    const atc_status status = atc_ogg_decode(&decoder, file.data, file.size, 5000, &audio);
    atc_release(&music->host, audio.samples);
    atc_arena_free(&decoder.arena);
    return status;
}

TEST(each_allocation_and_read_may_fail) {
    const ogg_bytes file = vorbis_encode_recipe((vorbis_recipe){5000, .comment_bytes = 200000});
    const char *path = write_bytes("failing.ogg", file.data, file.size);
    enum {
        OPENING_MEMORY,
        DECODING_MEMORY,
        READING
    };
    for (int32_t kind = OPENING_MEMORY; kind <= READING; kind++) {
        for (int64_t nth = 1, reached = 1; reached; nth++) {
            test_host host;
            atc_music *music = begin_music(&host);
            _Atomic int64_t *count = kind == READING ? &host.reads : &host.allocations;
            const int64_t failing = *count + nth;
            *(kind == READING ? &host.fail_read : &host.fail_allocation) = failing;
            const atc_status status =
                kind == DECODING_MEMORY ? decode_whole(music, file) : open_and_read(music, path);
            reached = *count >= failing;
            assert_true(reached || nth > 4);
            const atc_status failure = kind == READING ? ATC_IO_ERROR : ATC_OUT_OF_MEMORY;
            assert_int_equal(status, reached ? failure : ATC_OK);
            atc_music_close(music);
            assert_int_equal(host.live_allocations, 0);
            assert_int_equal(host.open_files, 0);
        }
    }
    free(file.data);
}

static void expect_refusal(ogg_bytes file, atc_status expected) {
    test_host host;
    atc_music *music = begin_music(&host);
    assert_int_equal(open_and_read(music, write_bytes("other.ogg", file.data, file.size)),
                     expected);
    assert_int_equal(host.diagnostic_count, 0);
    atc_music_close(music);
    free(file.data);
}

static ogg_bytes stream_of(const void *packet_bytes, long size) {
    ogg_bytes file = {0};
    ogg_bytes copy = {0};
    ogg_bytes_append(&copy, packet_bytes, (size_t)size);
    ogg_stream_state stream;
    ogg_stream_init(&stream, 1);
    for (int32_t i = 0; i < 3; i++) {
        ogg_stream_packetin(&stream, &(ogg_packet){.packet = copy.data, .bytes = size});
    }
    ogg_bytes_append_pages(&file, &stream, true);
    ogg_stream_clear(&stream);
    free(copy.data);
    return file;
}

TEST(other_files_are_left_to_other_decoders) {
    expect_refusal(vorbis_encode_recipe((vorbis_recipe){500, .channels = 3}), ATC_UNSUPPORTED);
    expect_refusal(vorbis_encode_recipe((vorbis_recipe){500, .rate = 48000}), ATC_UNSUPPORTED);
    expect_refusal(stream_of("OpusHead\1\2 and the rest of its first packet", 40), ATC_UNSUPPORTED);
    for (size_t size = 0; size <= 40; size += 40) {
        ogg_bytes wave = {0};
        ogg_bytes_append(&wave, "RIFF....WAVEfmt and so on, for forty bytes", size);
        expect_refusal(wave, ATC_UNSUPPORTED);
    }
    vorbis_design padded = vorbis_designs[3];
    padded.packet_count = 3;
    padded.padded_size = ATC_VORBIS_MAX_PACKET_BYTES;
    expect_refusal(vorbis_construct(padded, 1), ATC_OK);
    padded.padded_size++;
    expect_refusal(vorbis_construct(padded, 1), ATC_UNSUPPORTED);

    ogg_bytes headless = vorbis_encode_recipe((vorbis_recipe){.frames = 500});
    headless.data[1000] ^= 1U;
    expect_refusal(headless, ATC_INVALID_DATA);
}

TEST(a_whole_decode_keeps_to_its_limit) {
    test_host host;
    atc_music *music = begin_music(&host);
    const ogg_bytes file = vorbis_encode_recipe((vorbis_recipe){.frames = 5001});
    assert_int_equal(decode_whole(music, file), ATC_LIMIT_EXCEEDED);
    free(file.data);
    atc_music_close(music);
}

TEST(a_file_replaced_while_it_plays_is_not_misread) {
    test_host host;
    atc_music *music = begin_music(&host);
    const atc_source *source = open_recipe(music, (vorbis_recipe){9000, .serial = 1});
    open_recipe(music, (vorbis_recipe){20000, .serial = 2});
    void *reader = NULL;
    assert_ok(source->ops->open_reader(source, &reader));
    float page[ATC_PAGE_BYTES / sizeof(float)];
    assert_int_equal(source->ops->read_page(source, reader, 0, false, page), ATC_INVALID_DATA);
    source->ops->close_reader(source, reader);
    atc_music_close(music);
}

TEST(the_checksum_is_oggs) {
    // The published check value of CRC-32/CKSUM, which is this one inverted.
    assert_int_equal(~atc_crc32(0, "123456789", 9), 0x765E7680U);
    const char text[] = "long enough for two rounds of sixteen bytes, and some more";
    const uint32_t whole = atc_crc32(1, text, sizeof text);
    for (size_t cut = 0; cut < sizeof text; cut++) {
        assert_int_equal(atc_crc32(atc_crc32(1, text, cut), text + cut, sizeof text - cut), whole);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(seeking_equals_straight_decoding),
        cmocka_unit_test(pages_are_overlapping_ranges_of_one_sequence),
        cmocka_unit_test(stems_with_equal_headers_share_tables),
        cmocka_unit_test(each_allocation_and_read_may_fail),
        cmocka_unit_test(other_files_are_left_to_other_decoders),
        cmocka_unit_test(a_whole_decode_keeps_to_its_limit),
        cmocka_unit_test(a_file_replaced_while_it_plays_is_not_misread),
        cmocka_unit_test(the_checksum_is_oggs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

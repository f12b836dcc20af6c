// Ogg files as they turn up: tagged, trimmed, multiplexed, chained, cut short and damaged.
#include "vorbis/oracle.h"

#include "base/random.h"

#include <math.h>
#include <stdlib.h>

enum {
    FRAMES = 50000,
    PAGE_PACKETS = 6,
    LONG_FRAMES = 1024,
    HEADER_PAGES = 2,
};

static const vorbis_recipe plain = {FRAMES, .quality = 3, .serial = 1,
                                    .page_packets = PAGE_PACKETS};
static ogg_bytes clean;
static atc_ogg_audio expected;

static int encode_clean_file(void **state) {
    (void)state;
    clean = vorbis_encode_recipe(plain);
    expected = vorbis_decode_ours(clean, ATC_CPU_BEST);
    return 0;
}

static int free_clean_file(void **state) {
    (void)state;
    free(clean.data);
    vorbis_free_audio(expected);
    return 0;
}

static ogg_bytes copy_of(ogg_bytes file) {
    ogg_bytes copy = {0};
    ogg_bytes_append(&copy, file.data, file.size);
    return copy;
}

// Past the last page, the header is null.
static ogg_page page_of(ogg_bytes file, int32_t number) {
    for (uint8_t *at = file.data; at < file.data + file.size; number--) {
        ogg_page page = {at, 27 + at[26], at + 27 + at[26], 0};
        for (const uint8_t *size = at + 27; size < page.body; size++) {
            page.body_len += *size;
        }
        if (number == 0) {
            return page;
        }
        at = page.body + page.body_len;
    }
    return (ogg_page){0};
}

static void append_page(ogg_bytes *file, ogg_page page) {
    if (page.header != NULL) {
        ogg_bytes_append(file, page.header, (size_t)(page.header_len + page.body_len));
    }
}

static int32_t count_pages(ogg_bytes file) {
    int32_t count = 0;
    while (page_of(file, count).header != NULL) {
        count++;
    }
    return count;
}

// The one warning that opening gives, or none for a null id.
static void expect_warning(ogg_bytes file, const char *id) {
    test_host host;
    test_host_init(&host);
    atc_music_options options = atc_music_options_defaults();
    options.host = &host.host;
    atc_music *music = NULL;
    assert_ok(atc_music_begin(NULL, &options, &music));
    vorbis_open_source(music, "stem.ogg", file);
    assert_int_equal(host.diagnostic_count, id != NULL);
    if (id != NULL) {
        assert_non_null(strstr(expect_diagnostic(&host, id)->message, "stem.ogg"));
    }
    atc_music_close(music);
}

// The file holds the clean one's frames from `first`, `copies` times over.
static void expect_frames(ogg_bytes file, int64_t first, int64_t frames, int32_t copies,
                          const char *warning) {
    const atc_ogg_audio audio = vorbis_decode_ours(file, ATC_CPU_BEST);
    assert_int_equal(audio.frames, frames * copies);
    for (int32_t i = 0; i < copies; i++) {
        assert_memory_equal(audio.samples + 2 * frames * i, expected.samples + 2 * first,
                            2 * (size_t)frames * sizeof(float));
    }
    expect_warning(file, warning);
    vorbis_free_audio(audio);
    free(file.data);
}

TEST(tags_and_cover_art_change_nothing) {
    vorbis_recipe pictured = plain;
    pictured.comment_bytes = 1500000;
    ogg_bytes file = vorbis_encode_recipe(pictured);
    expect_frames(copy_of(file), 0, FRAMES, 1, NULL);
    file.data[100000] ^= 1U;
    expect_frames(file, 0, FRAMES, 1, NULL);

    static const uint8_t tag[10 + 16384 + 100] = "ID3\4\0\0\0\1\0\0OggS\0\2";
    ogg_bytes tagged = {0};
    ogg_bytes_append(&tagged, tag, sizeof tag);
    ogg_bytes_append(&tagged, clean.data, clean.size);
    ogg_bytes_append(&tagged, "TAG, as some players append", 27);
    expect_frames(tagged, 0, FRAMES, 1, NULL);
}

TEST(the_first_granule_trims_the_start_or_sets_the_origin) {
    static const int32_t shifts[] = {-1, -100, -2500, 1, 48000000};
    for (size_t i = 0; i < ATC_COUNT(shifts); i++) {
        vorbis_recipe shifted = plain;
        shifted.granule_shift = shifts[i];
        shifted.page_packets = 0;
        const int32_t trim = atc_max32(-shifts[i], 0);
        expect_frames(vorbis_encode_recipe(shifted), trim, FRAMES - trim, 1, NULL);
    }
}

// Cuts every page up so that each holds one segment, and so longer packets span pages.
TEST(packets_may_span_pages) {
    vorbis_recipe rich = {20000, .quality = 10, .page_packets = 1};
    const ogg_bytes whole = vorbis_encode_recipe(rich);
    ogg_bytes cut = {0};
    uint32_t sequence = 0;
    for (int32_t number = 0, count = count_pages(whole); number < count; number++) {
        const ogg_page page = page_of(whole, number);
        uint8_t *body = page.body;
        for (int32_t i = 0; i < page.header[26]; i++, sequence++) {
            uint8_t header[28];
            memcpy(header, page.header, 27);
            const bool last = i == page.header[26] - 1;
            header[5] = (uint8_t)((last ? header[5] : 0) | (i > 0 && page.header[26 + i] == 255));
            memset(header + 6, 0xFF, last || number < HEADER_PAGES ? 0 : 8);
            header[18] = (uint8_t)sequence;
            header[19] = (uint8_t)(sequence >> 8U);
            header[26] = 1;
            header[27] = page.header[27 + i];
            ogg_page_checksum_set(&(ogg_page){header, sizeof header, body, header[27]});
            ogg_bytes_append(&cut, header, sizeof header);
            ogg_bytes_append(&cut, body, header[27]);
            body += header[27];
        }
    }
    assert_true((int32_t)sequence > 2 * count_pages(whole));
    assert_true(vorbis_expect_agreement(cut, "single segments") > 0.2);
    expect_warning(cut, NULL);
    free(cut.data);
    free(whole.data);
}

TEST(rounded_granules_do_not_break_the_audio) {
    const ogg_bytes file = copy_of(clean);
    for (int32_t i = HEADER_PAGES + 1; i < count_pages(file) - 1; i++) {
        ogg_page page = page_of(file, i);
        page.header[6] ^= 0x15U;
        ogg_page_checksum_set(&page);
    }
    expect_frames(file, 0, FRAMES, 1, NULL);
}

TEST(other_logical_streams_are_passed_over) {
    const ogg_bytes video =
        vorbis_encode_recipe((vorbis_recipe){9000, .serial = 2, .page_packets = 2});
    ogg_page first = page_of(video, 0);
    first.body[1] = 't';
    ogg_page_checksum_set(&first);
    const ogg_bytes dub =
        vorbis_encode_recipe((vorbis_recipe){9000, .serial = 3, .page_packets = 2});
    ogg_bytes file = {0};
    for (int32_t i = 0; i < 100; i++) {
        append_page(&file, page_of(video, i));
        append_page(&file, page_of(clean, i));
        append_page(&file, page_of(dub, i));
    }
    expect_frames(file, 0, FRAMES, 1, NULL);
    free(dub.data);
    free(video.data);
}

TEST(chained_streams_play_in_turn_while_their_headers_are_equal) {
    ogg_bytes file = copy_of(clean);
    ogg_bytes_append(&file, clean.data, clean.size);
    expect_frames(copy_of(file), 0, FRAMES, 2, NULL);
    const ogg_bytes other = vorbis_encode_recipe((vorbis_recipe){3000, 1, 22050, .serial = 5});
    ogg_bytes_append(&file, other.data, other.size);
    expect_frames(file, 0, FRAMES, 2, "chained-audio");
    free(other.data);
}

TEST(a_truncated_file_plays_its_whole_pages) {
    for (int32_t number = HEADER_PAGES; number < HEADER_PAGES + 3; number++) {
        ogg_bytes file = copy_of(clean);
        const ogg_page last_whole = page_of(file, number - 1);
        file.size = (size_t)(page_of(file, number).body - file.data) + 10;
        expect_frames(file, 0, ogg_page_granulepos(&last_whole), 1, "truncated-audio");
    }
}

// Outside one stretch of at most `longest` frames, the audio is the clean file's, and in its place.
// Returns the peak inside the stretch.
static float expect_one_gap(ogg_bytes file, int64_t longest) {
    const atc_ogg_audio audio = vorbis_decode_ours(file, ATC_CPU_BEST);
    assert_int_equal(audio.frames, FRAMES);
    int64_t first = FRAMES;
    int64_t last = 0;
    float peak = 0.0F;
    for (int64_t i = 0; i < 2 * audio.frames; i++) {
        if (audio.samples[i] != expected.samples[i]) {
            assert_true(isfinite(audio.samples[i]));
            first = atc_min64(first, i / 2);
            last = i / 2;
            peak = fmaxf(peak, fabsf(audio.samples[i]));
        }
    }
    assert_true(last - first < longest);
    vorbis_free_audio(audio);
    return peak;
}

TEST(a_damaged_or_missing_page_is_one_silent_gap) {
    const int32_t count = count_pages(clean);
    for (int32_t number = HEADER_PAGES; number < count - 1; number++) {
        ogg_bytes damaged = copy_of(clean);
        page_of(damaged, number).body[1] ^= 0x40U;
        ogg_bytes missing = {0};
        for (int32_t i = 0; i < count; i++) {
            append_page(&missing, page_of(clean, i == number ? count : i));
        }
        // A trimmed last page cannot be placed without the one before it.
        const int32_t longest = (number == count - 2 ? 2 : 1) * (PAGE_PACKETS + 1) * LONG_FRAMES;
        assert_near(expect_one_gap(damaged, longest), 0, 0);
        assert_near(expect_one_gap(missing, longest), 0, 0);
        expect_warning(damaged, "damaged-audio");
        free(damaged.data);
        free(missing.data);
    }
}

// The damage came before the checksum, so only the decoder can notice it.
TEST(a_damaged_packet_moves_nothing_and_is_seldom_loud) {
    uint64_t random = 3;
    int32_t loud = 0;
    const int32_t trials = VORBIS_LIGHT ? 50 : 400;
    for (int32_t trial = 0; trial < trials; trial++) {
        const ogg_bytes file = copy_of(clean);
        ogg_page page = page_of(file, HEADER_PAGES + 1 + trial % (count_pages(file) - 5));
        if (page.header == NULL) {
            abort();
        }
        // Each page starts with a packet. Its first bits give its kind and size, and then its
        // floor.
        const uint64_t reach = trial % 4 == 0 ? 2 : 8U * page.header[27];
        for (int32_t flips = trial % 4 == 3 ? 50 : 1; flips > 0; flips--) {
            const uint64_t bit =
                atc_random_next(&random) % (trial % 4 == 1 && reach > 200 ? 200 : reach);
            page.body[bit / 8] ^= (uint8_t)(1U << bit % 8);
        }
        ogg_page_checksum_set(&page);
        const float peak = expect_one_gap(file, (int64_t)(PAGE_PACKETS + 2) * LONG_FRAMES);
        assert_true(peak <= 4.0F);
        loud += peak > 1.5F;
        free(file.data);
    }
    assert_in_range(loud, 0, trials / 50 + 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tags_and_cover_art_change_nothing),
        cmocka_unit_test(the_first_granule_trims_the_start_or_sets_the_origin),
        cmocka_unit_test(packets_may_span_pages),
        cmocka_unit_test(rounded_granules_do_not_break_the_audio),
        cmocka_unit_test(other_logical_streams_are_passed_over),
        cmocka_unit_test(chained_streams_play_in_turn_while_their_headers_are_equal),
        cmocka_unit_test(a_truncated_file_plays_its_whole_pages),
        cmocka_unit_test(a_damaged_or_missing_page_is_one_silent_gap),
        cmocka_unit_test(a_damaged_packet_moves_nothing_and_is_seldom_loud),
    };
    return cmocka_run_group_tests(tests, encode_clean_file, free_clean_file);
}

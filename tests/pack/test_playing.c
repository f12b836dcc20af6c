// A pack plays what its manifest plays.
#include "pack/packing.h"

#include "pack/container.h"
#include "plan/music.h"
#include "player/random_music.h"
#include "support/audio.h"
#include "vorbis/constructed.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef ATC_SANITIZED
#define SCORES 3
#else
#define SCORES 9
#endif

static void play_until(int64_t frame) {
    rig_start();
    rig_until(frame);
}

static void play_theme(void) {
    rig.block = 4096;
    rig_start();
    rig_set(30000, "intensity", 0.3F);
    rig_set(60000, "area", 1);
    rig_set(120000, "intensity", 1);
    rig_set(150000, "area", 2);
    rig_until(260000);
    assert_int_equal(rig_stats().transitions, 2);
}

TEST(a_real_piece_gives_the_same_bits_however_its_pack_is_opened) {
    atc_pack_request request = atc_pack_request_defaults();
    request.manifest_path = data_path("oaml-theme/theme.mmusic");
    request.pack_path = temp_path("theme.mpack");
    atc_pack_report report;
    assert_ok(atc_pack_music(&request, &report));
    const pack_range pack = pack_bytes(request.pack_path);
    assert_int_equal(report.bytes, pack.size);
    assert_int_equal(report.copied.stems, 12);
    assert_in_range(pack.size, 3000000, 3170923); // at most the 12 files, which 18 stems name

    pack_open_path(request.manifest_path);
    play_theme();
    assert_true(rig_level(0, rig.frame) > -40);
    const rig_take take = rig_keep();
    for (pack_way way = BY_PATH; way < PACK_WAYS; way++) {
        assert_ok(pack_open(pack, way));
        play_theme();
        assert_same_take(take, "the pack");
        assert_int_equal(rig.host.diagnostic_count, 0);
    }
}

static void play_randomly(uint64_t script) {
    random_dice = script;
    rig_start();
    for (int32_t step = 0; step < 40; step++) {
        rig_until(rig.frame + random_below(1000));
        assert_ok(random_command(rig.player));
    }
}

TEST(random_music_gives_the_same_bits_and_events) {
    const char *asked = getenv("ATTACCA_TEST_SCORES");
    const int32_t scores = asked == NULL ? SCORES : (int32_t)strtol(asked, NULL, 10);
    for (int32_t seed = 0; seed < scores; seed++) {
        random_score(seed);
        rig.storage = (rig_storage)(seed % 3);
        const uint64_t script = random_dice;
        play_randomly(script);
        const rig_take take = rig_keep();
        const pack_range pack = pack_made(pack_request());
        for (pack_way way = BY_PATH; way < PACK_WAYS; way++) {
            rig.preload = (seed / 3 + (int32_t)way) % 3 == 0;
            assert_ok(pack_open(pack, way));
            play_randomly(script);
            assert_same_take(take, "the pack");
        }
    }
}

static void play_format1(const char *path) {
    pack_open_path(path);
    assert_int_equal(rig.host.diagnostic_count, 0);
    rig_start();
    rig_set(9000, "x", 2);
    rig_set(9000, "area", 1);
    rig_set(30000, "x", -1);
    rig_set(30000, "area", 2);
    rig_until(60000);
}

TEST(a_pack_of_format_1_still_plays_like_its_manifest) {
    play_format1(FORMAT1("music.mmusic"));
    assert_true(rig_count(ATC_EVENT_STINGER) > 0);
    const rig_take take = rig_keep();
    play_format1(FORMAT1("music.mpack"));
    assert_same_take(take, "format 1");
}

// Counts the declarators between a struct's braces, but for its size.
static size_t count_members(const char *at) {
    size_t count = 0;
    for (; *at != '}'; at++) {
        at += strncmp(at, "//", 2) == 0 ? strcspn(at, "\n") : 0;
        count += *at == ';' || *at == ',' ? 1 : 0;
    }
    return count - 1;
}

static size_t count_declared(const char *path, const char *opening) {
    char *text = read_bytes(path, NULL);
    size_t count = 0;
    for (const char *at = text; (at = strstr(at, opening)) != NULL; at++) {
        count += count_members(at);
    }
    free(text);
    return count;
}

static size_t count_stored(const atc_schema *schema) {
    bool stored[ATC_MAX_RECORD_STRUCT] = {0};
    for (size_t tag = 1; tag < schema->field_count; tag++) {
        stored[schema->fields[tag].offset] = stored[schema->fields[tag].partner] = true;
    }
    size_t count = 0;
    for (size_t offset = 1; offset < schema->size; offset++) {
        count += stored[offset] ? 1 : 0;
    }
    return count;
}

// A member that is added to a definition needs a tag in src/pack/schemas.c.
TEST(every_member_of_a_definition_has_a_tag) {
    const atc_schema *schemas[64] = {&atc_music_schema};
    size_t stored = 0;
    for (size_t i = 0; schemas[i] != NULL; i++) {
        stored += count_stored(schemas[i]);
        for (size_t tag = 1; tag < schemas[i]->field_count; tag++) {
            size_t slot = 0;
            while (schemas[slot] != NULL && schemas[slot] != schemas[i]->fields[tag].items) {
                slot++;
            }
            schemas[slot] = schemas[i]->fields[tag].items;
        }
    }
    const char *definition = ATC_SOURCE_DIR "/include/attacca/definition.h";
    assert_int_equal(stored,
                     count_declared(definition, "_def {") -
                         count_declared(definition, "atc_samples_def {") +
                         count_declared(ATC_SOURCE_DIR "/include/attacca/time.h", "_point {"));
}

TEST(pcm_takes_the_least_room_that_loses_nothing) {
    static const struct {
        float scale;
        bool mono;
        uint64_t frame_bytes;
    } cases[] = {
        {32768, false, 4}, {32768, true, 2}, {8388608, false, 6}, {0, true, 4}, {0, false, 8}};
    rig_loop("a", 1);
    float *samples = rig_find("a")->samples;
    for (size_t c = 0; c < ATC_COUNT(cases); c++) {
        const float scale = cases[c].scale;
        for (int32_t i = 0; i < 2 * BAR; i++) {
            const float wave = i < 2 ? -1 : 0.99F * sinf((float)(cases[c].mono ? i / 2 * 2 : i));
            samples[i] = scale == 0 ? 1.5F * wave : (float)(int32_t)(wave * scale) / scale;
        }
        const atc_pack_request request = pack_request();
        atc_pack_report report;
        assert_ok(atc_pack_music(&request, &report));
        assert_int_equal(report.pcm.bytes, BAR * cases[c].frame_bytes + 2 * ATC_PACK_CRC_BYTES);
        pack_open_path(request.pack_path);
        play_until(BAR);
        assert_memory_equal(rig.out, samples, 2 * BAR * sizeof(float));
    }
}

TEST(a_stem_at_another_rate_keeps_its_downbeat) {
    rig_loop("a", 1);
    rig_clip *clip = rig_find("a");
    clip->audio.sample_rate = 11025;
    clip->stem->entry_frames = 441;
    for (rig.storage = RIG_MEMORY; rig.storage <= RIG_OGG; rig.storage++) {
        rig_load();
        play_until(2 * BAR);
        assert_events(ONLY(BAR), "320 bar 1, 4320 bar 1");
        const rig_take take = rig_keep();
        assert_ok(pack_open(pack_made(pack_request()), BY_PATH));
        play_until(2 * BAR);
        assert_same_take(take, "converted");
    }
}

TEST(encoded_stems_keep_their_length_and_place_and_follow_the_quality) {
    rig_clip *clip = rig_stem(rig_section("a", .bare = true), "main", 9001);
    rig_fill_sine(clip, 443, 0.5);
    atc_pack_request request = pack_request();
    request.pcm = false;
    double snr[2];
    for (int32_t i = 0; i < 2; i++) {
        request.quality = i == 0 ? 0 : 9;
        assert_ok(pack_open(pack_made(request), BY_MEMORY));
        assert_int_equal(rig.music->sources[0]->kind, ATC_SOURCE_VORBIS);
        assert_int_equal(rig.music->sources[0]->frames, 9001);
        play_until(9001);
        snr[i] = audio_snr(rig.out, clip->samples, 9001);
    }
    assert_true(snr[0] > 20 && snr[1] > snr[0] + 3);
    for (clip->audio.frames = 1; clip->audio.frames < 600; clip->audio.frames *= 4) {
        assert_ok(pack_open(pack_made(request), BY_PATH));
        assert_int_equal(rig.music->sources[0]->frames, clip->audio.frames);
    }
}

TEST(equal_audio_is_stored_once_and_equal_names_stay_apart) {
    float *noise = make_noise(2 * BAR, 1, 0.25);
    atc_section_def *section = rig_loop("a", 1);
    rig_find("a")->path = write_wav("one/stem.wav", noise, BAR, RATE);
    rig_stem(section, "copy", BAR)->path = write_wav("two/stem.wav", noise, BAR, RATE);
    rig_stem(section, "other", BAR)->path = write_wav("three/stem.wav", noise + 2, BAR, RATE);
    rig_stem(section, "empty", BAR)->path = write_wav("empty.wav", noise, 0, RATE);
    rig_stem(section, "nothing", BAR)->path = write_ogg("empty.ogg", noise, 0, RATE);
    free(noise);
    rig.storage = RIG_WAV;
    play_until(BAR);
    const rig_take take = rig_keep();
    const atc_pack_request request = pack_request();
    atc_pack_report report;
    assert_ok(atc_pack_music(&request, &report));
    assert_int_equal(report.pcm.frames, 2 * BAR);
    assert_in_range(report.bytes, 2 * BAR * 8, 2 * BAR * 8 + 1000);
    pack_open_path(request.pack_path);
    play_until(BAR);
    assert_same_take(take, "shared");
}

// Gaps, trimmed ends and odd block sizes all shape the index.
TEST(odd_and_damaged_ogg_files_play_the_same_from_a_pack) {
    for (size_t i = 0; i < vorbis_design_count + 4; i++) {
        rig_reset(NULL);
        const int32_t shift = i % 2 == 0 ? -100 : 3000;
        const ogg_bytes file = i < vorbis_design_count
                                   ? vorbis_construct(vorbis_designs[i], i)
                                   : vorbis_encode_recipe((vorbis_recipe){
                                         30000, .granule_shift = shift, .page_packets = 3});
        if (i >= vorbis_design_count + 2) {
            file.data[file.size * 3 / 4] ^= 1U;
        }
        rig_stem(rig_section("a", .bare = true), "main", 1)->path =
            write_bytes("odd.ogg", file.data, file.size);
        free(file.data);
        rig.def.sample_rate = 0;
        rig.storage = RIG_OGG;
        play_until(32000);
        const rig_take take = rig_keep();
        assert_ok(pack_open(pack_made(pack_request()), i % 2 == 0 ? BY_MEMORY : BY_PATH));
        play_until(32000);
        assert_same_take(take, "odd");
    }
}

static void play_with_a_rest(uint64_t packets[static 3]) {
    rig_start();
    rig_set(2 * BAR, "x", 1);
    rig_until(3 * BAR);
    packets[0] = rig_stats().decoded_packets;
    rig_set(7 * BAR + 123, "x", 0);
    packets[1] = rig_stats().decoded_packets;
    rig_until(9 * BAR);
    packets[2] = rig_stats().decoded_packets;
}

TEST(a_silent_layer_decodes_nothing_and_returns_with_the_bits_of_a_preloaded_one) {
    rig_loop("a", 10);
    rig_parameter("x");
    rig_curve("main", ATC_TARGET_VOLUME, "x", 0, ATC_SILENCE_DB);
    rig.storage = RIG_OGG;
    const pack_range pack = pack_made(pack_request());
    uint64_t packets[3];
    rig.preload = true;
    play_with_a_rest(packets);
    assert_true(rig_level(7 * BAR + 123, 8 * BAR) > -20);
    const rig_take preloaded = rig_keep();
    rig.preload = false;
    rig.options.streaming = ATC_STREAMING_PUMPED;
    for (pack_way way = BY_PATH; way <= PACK_WAYS; way++) {
        if (way == PACK_WAYS) {
            rig_load();
        } else {
            assert_ok(pack_open(pack, way));
        }
        play_with_a_rest(packets);
        assert_same_take(preloaded, "streamed");
        assert_true(packets[0] > 0 && packets[1] == packets[0] && packets[2] > packets[1]);
    }
}

TEST(vorbis_in_memory_plays_where_it_lies) {
    rig_loop("a", 10);
    rig.storage = RIG_OGG;
    const pack_range pack = pack_made(pack_request());
    rig.options.streaming = ATC_STREAMING_PUMPED;
    rig.hold = true;
    assert_ok(pack_open(pack, BY_MEMORY));
    play_until(10 * BAR);
    assert_true(rig_level(9 * BAR, 10 * BAR) > -20);
    assert_int_equal(rig_stats().starved_frames + rig_stats().entry_bytes, 0);
}

TEST(other_chunks_are_passed_over_and_can_be_loaded_by_their_tag) {
    rig_loop("a", 1);
    atc_pack_request request = pack_request();
    const atc_pack_extra extras[] = {{"NONE", {0}}, {"NOTE", {(const uint8_t *)"hello", 6}}};
    request.extras = extras;
    request.extra_count = 2;
    const pack_range made = pack_made(request);
    assert_ok(pack_open(made, BY_PATH));
    play_until(BAR);
    rig_hear("a");
    assert_heard_exactly();
    assert_int_equal(rig.host.diagnostic_count, 0);

    atc_reporter reporter = {.host = &rig.music->host};
    atc_pack pack;
    atc_pack_bytes note;
    assert_ok(
        atc_pack_open(&pack, (atc_pack_origin){reporter.host, request.pack_path, {0}}, &reporter));
    assert_ok(atc_pack_load(&pack, "NOTE", "a note", &note));
    assert_string_equal((const char *)note.data, "hello");
    assert_int_equal(atc_pack_load(&pack, "MORE", "more", &note), ATC_INVALID_DATA);
    expect_diagnostic(&rig.host, "missing-chunk");
    atc_pack_close(&pack);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_real_piece_gives_the_same_bits_however_its_pack_is_opened),
        RIG_TEST(random_music_gives_the_same_bits_and_events),
        RIG_TEST(a_pack_of_format_1_still_plays_like_its_manifest),
        RIG_TEST(every_member_of_a_definition_has_a_tag),
        RIG_TEST(pcm_takes_the_least_room_that_loses_nothing),
        RIG_TEST(a_stem_at_another_rate_keeps_its_downbeat),
        RIG_TEST(encoded_stems_keep_their_length_and_place_and_follow_the_quality),
        RIG_TEST(equal_audio_is_stored_once_and_equal_names_stay_apart),
        RIG_TEST(odd_and_damaged_ogg_files_play_the_same_from_a_pack),
        RIG_TEST(a_silent_layer_decodes_nothing_and_returns_with_the_bits_of_a_preloaded_one),
        RIG_TEST(vorbis_in_memory_plays_where_it_lies),
        RIG_TEST(other_chunks_are_passed_over_and_can_be_loaded_by_their_tag),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

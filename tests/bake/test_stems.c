// What a bake's stems hold.
#include "bake/oven.h"
#include "effects/catalog.h"
#include "engine/rendition.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define HASH "????????"

static atc_music *open_baked(const char *name) {
    test_host_init(&stage_host);
    atc_music_options options = atc_music_options_defaults();
    options.host = &stage_host.host;
    atc_music *music = NULL;
    assert_ok(atc_music_open(temp_path(name), &options, &music));
    assert_int_equal(stage_host.diagnostic_count, 0);
    return music;
}

static atc_section_info section_of(const atc_music *music, const char *id) {
    atc_section_info info;
    assert_ok(atc_music_get_section(music, atc_music_find_section(music, id), &info));
    return info;
}

// For free().
static float *play_baked(const char *name, const char *section, int64_t frames) {
    atc_music *music = open_baked(name);
    atc_player_options options = atc_player_options_defaults();
    options.streaming = ATC_STREAMING_OFFLINE;
    atc_player *player = NULL;
    assert_ok(atc_player_create(music, &options, &player));
    assert_ok(atc_player_play(player, section));
    float *out = calloc((size_t)frames, sizeof(float[2]));
    atc_player_render(player, out, (size_t)frames);
    atc_player_destroy(player);
    atc_music_close(music);
    return out;
}

TEST(the_theme_bakes_to_its_known_lengths_and_plays) {
    atc_bake_request request = oven_request();
    request.output = temp_path("theme.mmusic");
    atc_bake_report report;
    assert_ok(try_bake(data_path("songs/adaptive_theme.mfsong"), &request, &report));
    assert_int_equal(report.rendered, 8);
    static const struct {
        const char *id, *stem;
        int64_t frames;
    } sections[] = {{"intro", "theme.stems/intro.main." HASH ".wav", 164571},
                    {"explore", "theme.stems/explore.perc." HASH ".wav", 329143},
                    {"combat", "theme.stems/combat.lead." HASH ".wav", 329143},
                    {"hit", "theme.stems/hit." HASH ".wav", 82286}};
    atc_music *music = open_baked("theme.mmusic");
    for (size_t i = 0; i < ATC_COUNT(sections); i++) {
        int64_t frames = 0;
        free(read_stem(sections[i].stem, &frames));
        assert_int_equal(frames, sections[i].frames);
        assert_int_equal(section_of(music, sections[i].id).length_frames, sections[i].frames);
    }
    atc_music_close(music);
    assert_null(find_file("theme.stems/intro.perc.*"));
    char *manifest = read_bytes(request.output, NULL);
    assert_non_null(strstr(manifest, "\"perc\": null"));
    free(manifest);
    float *out = play_baked("theme.mmusic", NULL, 200000);
    assert_true(audio_rms(out + 2 * 164571, 30000) > 0.05);
    free(out);
}

static void add_stem(float *sum, int64_t at, const char *pattern) {
    int64_t frames = 0;
    float *stem = read_stem(pattern, &frames);
    for (int64_t i = 0; i < 2 * frames; i++) {
        sum[2 * at + i] += stem[i];
    }
    free(stem);
}

TEST(a_sections_stems_sum_to_its_mix_and_their_tails_go_on_from_them) {
    const char *path =
        write_suite("sum.msong", "{'builtin':'chorus'},{'builtin':'limiter'}", 77, 1);
    (void)bake(path);
    const atc_song *song = open_song(path);
    atc_passage passage = atc_section_passage(song, 1, RATE);
    assert_int_equal(passage.from, -1943);
    assert_int_equal(passage.to, 15547);
    const int64_t length = passage.to - passage.from;
    float *sum = calloc((size_t)length + RATE, sizeof(float[2]));
    add_stem(sum, -passage.from, "sum.stems/explore.main." HASH ".wav");
    add_stem(sum, 0, "sum.stems/explore.lead." HASH ".wav");
    add_stem(sum, length, "sum.stems/explore.main." HASH ".tail.wav");
    add_stem(sum, length, "sum.stems/explore.lead." HASH ".tail.wav");

    atc_rack *rack = NULL;
    atc_cast cast;
    atc_rendition whole;
    atc_reporter reporter = {.host = &stage_host.host};
    float *mix = calloc((size_t)length + RATE, sizeof(float[2]));
    assert_ok(atc_rack_create(&(atc_rack_options){0}, RATE, true, &rack));
    assert_int_equal(atc_cast_stem(&passage, ATC_EVERY_LAYER, &cast), passage.from);
    assert_ok(atc_rendition_open(&whole, rack, &passage, &cast, &reporter));
    assert_ok(atc_rendition_render(&whole, mix, length + RATE));
    assert_true(audio_peak(mix + 2 * length, 50) > 0.01);
    assert_near(farthest_apart(sum, mix, length + 100), 0, 1e-6);
    assert_near(farthest_apart(sum, mix, length + RATE), 0, 1e-4);
    atc_rendition_close(&whole);
    atc_rack_destroy(rack);
    atc_song_release(song);
    free(sum);
    free(mix);
}

#define ONE_SECTION \
    "'adaptive':{'start':'a','tailSeconds':1,'sections':[{'id':'a','start':3840,'end':7680}]}"

static int64_t loudest_frame(const float *audio, int64_t frames) {
    int64_t loudest = 0;
    for (int64_t frame = 0; frame < frames; frame++) {
        loudest = fabsf(audio[2 * frame]) > fabsf(audio[2 * loudest]) ? frame : loudest;
    }
    return loudest;
}

TEST(an_impulse_through_every_effect_and_a_latent_plugin_lands_on_frame_0) {
    for (int32_t i = 0; i < ATC_EFFECT_TYPE_COUNT; i++) {
        const char *id = atc_effect_types[i].id;
        // The filter's own response peaks a little later, so it is heard dry.
        (void)bake(write_song(
            "impulse.msong",
            "{'tempo':1000,'tracks':[{'id':'t','instrument':{" PROBE(
                "probe",
                "100") "},"
                       "'inserts':[{'builtin':'%s','params':{%s}},{" PROBE(
                           "probe",
                           "333") "}],"
                                  "'clips':[{'start':3840,'length':960,'notes':[{'length':1}]}]}],"
                                  "'adaptive':{'start':'a','tailSeconds':0,'sections':[{'id':'a','"
                                  "start':3840,'end':7680}]}}",
            id,
            strcmp(id, "filter") == 0       ? "'cutoff':20000"
            : strcmp(id, "distortion") == 0 ? "'tone':20000"
            : strcmp(id, "gate") == 0       ? "'attack':0.05"
                                            : ""));
        int64_t frames = 0;
        float *stem = read_stem("impulse.stems/a.main." HASH ".wav", &frames);
        assert_int_equal(frames, 11520);
        if (loudest_frame(stem, frames) != 0 || stem[0] == 0) {
            fail_msg("%s peaks on frame %d", id, (int)loudest_frame(stem, frames));
        }
        free(stem);
    }
    assert_true(probes.offline);
    assert_int_equal(probes.alive, 0);
}

TEST(a_section_that_ends_with_the_pedal_down_has_a_tail_that_decays_and_is_trimmed) {
    (void)bake(write_song(
        "pedal.msong",
        "{" SONG_HEAD "'tracks':[{'id':'t'," ORGAN ",'clips':[{'length':9000,"
        "'notes':[{'start':3840,'length':100}],'events':["
        "{'type':'control','start':10,'controller':64,'value':127}]}]}]," ONE_SECTION "}"));
    int64_t frames = 0;
    float *body = read_stem("pedal.stems/a.main." HASH ".wav", &frames);
    assert_int_equal(frames, BAR);
    assert_true(audio_peak(body + 2 * (BAR - 100), 100) > 0.1); // the pedal was chased
    float *tail = read_stem("pedal.stems/a.main." HASH ".tail.wav", &frames);
    // From -17 dB, 96 dB in 50 ms reach -90 dB after 38 ms; 10 ms more are kept.
    assert_near(frames, 0.048 * RATE, 25);
    assert_true(audio_peak(tail, 30) > 0.05);
    assert_near(audio_peak(tail + 2 * (frames - 1), 1), 0, 0);
    free(body);
    free(tail);
}

TEST(a_tail_is_faded_where_tail_seconds_cuts_it_and_a_silent_one_is_not_written) {
    const atc_bake_report report = bake(write_song(
        "cut.msong",
        "{" SONG_HEAD "'tracks':[{'id':'t'," ORGAN
        ",'inserts':[{'builtin':'delay','params':{'feedback':95}}],"
        "'clips':[{'length':9000,'notes':[{'start':3840,'length':3840}]}]},"
        "{'id':'u'," ORGAN
        ",'layer':'dry','solo':true,'clips':[{'length':9000,'notes':[{'start':3840}]}]},"
        "{'id':'m'," ORGAN
        ",'layer':'muted','mute':true,'clips':[{'length':9000,'notes':[{'start':3840}]}]}],"
        "'adaptive':{'start':'a','tailSeconds':0.5,'layers':[{'id':'dry'},{'id':'muted'}],"
        "'sections':[{'id':'a','start':3840,'end':7680}]}}"));
    assert_int_equal(report.rendered, 2);
    assert_int_equal(report.files, 3);
    assert_null(find_file("cut.stems/a.dry.*.tail.wav"));
    int64_t frames = 0;
    float *tail = read_stem("cut.stems/a.main." HASH ".tail.wav", &frames);
    assert_int_equal(frames, RATE / 2);
    assert_true(audio_peak(tail + 2 * (frames - 8), 8) <
                audio_peak(tail + 2 * (frames - 160), 80) / 5);
    free(tail);
}

TEST(a_note_a_few_milliseconds_early_is_heard_when_its_section_is_entered) {
    (void)bake(write_song(
        "early.msong",
        "{" SONG_HEAD "'tracks':[{'id':'t','instrument':{" PROBE(
            "probe", "50") "},'clips':[{'length':9000,"
                           "'notes':[{'start':0,'length':10},{'start':3820,'length':500}]}]}],"
                           "'adaptive':{'start':'z','sections':[{'id':'z','start':0,'end':3840},{'"
                           "id':'a','start':3840,'end':7680}]}}"));
    float *entered = play_baked("early.mmusic", "a", BAR);
    float *before = play_baked("early.mmusic", "z", BAR);
    assert_near(entered[0], 1, 0);
    assert_near(entered[2 * 999 + 1], 1, 0);
    assert_near(entered[2 * 1000 + 1], 0, 0);
    assert_near(audio_peak(before + 2 * 20, BAR - 20), 0, 0);
    atc_music *music = open_baked("early.mmusic");
    assert_int_equal(section_of(music, "a").pickup_frames, 40);
    atc_music_close(music);
    free(entered);
    free(before);
}

TEST(a_clip_across_three_sections_comes_out_whole) {
    enum {
        LENGTH = 3 * 7773 // where the timeline has 23,320
    };
    float *noise = make_noise(4 * BAR, 1, 0.5);
    (void)write_wav("long.wav", noise, 4 * BAR, RATE);
    (void)bake(write_song(
        "clip.msong",
        "{'tempo':247,'render':{'sampleRate':8000},'tracks':[{'id':'t','kind':'audio','clips':["
        "{'length':15000,'file':'long.wav'}]}],'adaptive':{'start':'a','sections':["
        "{'id':'a','start':0,'end':3840,'then':'b'},{'id':'b','start':3840,'end':7680,'then':'c'},"
        "{'id':'c','start':7680,'end':11520}]}}"));
    float *out = play_baked("clip.mmusic", NULL, LENGTH + 100);
    assert_near(farthest_apart(out, noise, LENGTH), 0, 0);
    assert_near(audio_peak(out + 2 * LENGTH, 100), 0, 0);
    free(noise);
    free(out);
}

TEST(every_codec_gives_exact_lengths_and_awkward_ids_give_plain_names) {
    const char *path = write_song(
        "odd.msong",
        "{" SONG_HEAD "'tracks':[{'id':'t'," ORGAN
        ",'layer':'../é','volumeDb':24,'clips':[{'length':9000,"
        "'notes':[{'length':3840}]}]}],'adaptive':{'start':'-a/b','layers':[{'id':'../é'}],"
        "'sections':[{'id':'-a/b','start':0,'end':3840}]}}");
    static const char *const patterns[] = {"odd.stems/_a_b._____." HASH ".wav",
                                           "odd.stems/_a_b._____." HASH ".flac",
                                           "odd.stems/_a_b._____." HASH ".ogg"};
    atc_bake_request request = oven_request();
    for (int32_t codec = ATC_CODEC_WAV; codec <= ATC_CODEC_VORBIS; codec++) {
        atc_bake_report report;
        int64_t frames = 0;
        request.codec = (atc_audio_codec)codec;
        test_host_init(&stage_host);
        assert_ok(try_bake(path, &request, &report));
        assert_int_equal(stage_host.diagnostic_count, codec == ATC_CODEC_FLAC); // that it clipped
        free(read_stem(patterns[codec], &frames));
        assert_int_equal(frames, BAR);
        atc_music_close(open_baked("odd.mmusic"));
    }
}

TEST(a_sampler_plays_its_programs) {
    static const char bank[] = "/usr/share/sounds/sf2/TimGM6mb.sf2";
    FILE *installed = fopen(bank, "rb");
    if (installed == NULL || fclose(installed) != 0) {
        skip();
    }
    (void)bake(write_song(
        "gm.msong",
        "{" SONG_HEAD
        "'tracks':[{'id':'t','instrument':{'builtin':'sampler','file':'%s','program':19},"
        "'clips':[{'length':7680,'notes':[{},{'start':3840}],'events':[{'type':'program','start':"
        "3000,'value':56}]}]}],"
        "'adaptive':{'start':'a','sections':[{'id':'a','start':0,'end':3840},{'id':'b','start':"
        "3840,'end':7680}]}}",
        bank));
    float *baked[] = {play_baked("gm.mmusic", "a", BEAT), play_baked("gm.mmusic", "b", BEAT)};
    assert_true(audio_rms(baked[0], BEAT) > 1e-3 && audio_rms(baked[1], BEAT) > 1e-3);
    assert_true(audio_snr(baked[0], baked[1], BEAT) < 3);
    // Live, the channels come round again with the programs of earlier passes on them.
    const stage live = live_open(temp_path("gm.msong"));
    for (int32_t pass = 0; pass < 20; pass++) {
        assert_ok(atc_player_play(live.player, pass % 3 == 0 ? "b" : "a"));
        float *out = live_render(live, BEAT);
        assert_true(audio_snr(out + 200, baked[pass % 3 == 0] + 200, BEAT - 100) > 30);
        free(out);
    }
    live_close(live);
    free(baked[0]);
    free(baked[1]);
}

TEST(every_setting_of_the_adaptive_block_reaches_the_manifest) {
    static const char *const kept[] = {
        "'riseSpeed': 2, 'fallSpeed': 3",
        "'kind': 'discrete', 'min': -1, 'max': 5, 'default': 2",
        "'filter': 'highpass', 'quantize': 'bars', 'every': 2, 'fadeBeats': 1.5",
        "'loopPickup': false",
        "'loopCount': 3",
        "{'shuffle': [{'to': 'a'}, {'to': 'b', 'weight': 4}]}",
        "'minDwellBeats': 6",
        "'tempo': 90",
        "{'beat': 0, 'bpm': 100, 'curve': 'linear', 'endBpm': 110}",
        "{'bar': 2, 'timeSignature': [2, 4]}",
        "'cooldownSeconds': 7",
        "'duckDb': -8",
        "'duckAttackSeconds': 0.25",
        "'duckReleaseSeconds': 0.75",
        "'quantize': 'immediate'",
        "{'name': 'm', 'frame': 5333, 'exit': false}",
        "'when': {'any': [{'parameter': 'p', 'op': '<=', 'value': 0.5}]}, 'entry': {'marker': 'm'}",
        "'when': {}, 'entry': 'resume', 'fadeOutBeats': 0, 'fadeInBeats': 1",
        "'fadeCurve': 'exponential', 'minDwellBeats': 9",
        "'except': ['b'], 'to': 'b'",
        "'shape': 'smooth', 'points': [[0, 20], [1, 900]]"};
    (void)bake(write_song(
        "all.msong",
        "{" SONG_HEAD
        "'adaptive':{'start':'a','parameters':[{'name':'p','riseSpeed':2,'fallSpeed':3},"
        "{'name':'q','kind':'discrete','min':-1,'max':5,'default':2}],"
        "'layers':[{'id':'l','filter':'highpass','quantize':'bars','every':2,'fadeBeats':1.5}],"
        "'curves':[{'layer':'l','target':'cutoff','parameter':'p','shape':'smooth','points':[[0,20]"
        ",[1,900]]}],"
        "'sections':[{'id':'a','start':0,'end':3840,'tempo':90,'loopPickup':false,'loopCount':3,'"
        "minDwellBeats':6,"
        " 'then':{'shuffle':['a',{'to':'b','weight':4}]}},"
        "{'id':'b','start':3840,'end':9600,'tempoMap':[{'beat':0,'bpm':100,'curve':'linear','"
        "endBpm':110},{'beat':2,'bpm':80}],"
        " 'meterMap':[{'bar':1,'timeSignature':[4,4]},{'bar':2,'timeSignature':[2,4]}]},"
        "{'id':'s','kind':'stinger','start':9600,'end':13440,'quantize':'immediate','"
        "cooldownSeconds':7,'duckDb':-8,"
        " 'duckAttackSeconds':0.25,'duckReleaseSeconds':0.75}],'markers':[{'id':'m','name':'m','"
        "tick':960}],"
        "'transitions':[{'to':'a','when':{'any':[{'parameter':'p','op':'<=','value':0.5}]},'entry':"
        "{'marker':'m'}},"
        "{'except':'b','to':'b','when':{},'entry':'resume','fadeOutBeats':0,'fadeInBeats':1,'"
        "fadeCurve':'"
        "exponential','minDwellBeats':9}]}}"));
    char *manifest = read_bytes(temp_path("all.mmusic"), NULL);
    for (char *quote = manifest; (quote = strchr(quote, '"')) != NULL;) {
        *quote = '\'';
    }
    for (size_t i = 0; i < ATC_COUNT(kept); i++) {
        if (strstr(manifest, kept[i]) == NULL) {
            fail_msg("%s is not in %s", kept[i], manifest);
        }
    }
    free(manifest);
    atc_music_close(open_baked("all.mmusic"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(the_theme_bakes_to_its_known_lengths_and_plays),
        STAGE_TEST(a_sections_stems_sum_to_its_mix_and_their_tails_go_on_from_them),
        STAGE_TEST(an_impulse_through_every_effect_and_a_latent_plugin_lands_on_frame_0),
        STAGE_TEST(a_section_that_ends_with_the_pedal_down_has_a_tail_that_decays_and_is_trimmed),
        STAGE_TEST(a_tail_is_faded_where_tail_seconds_cuts_it_and_a_silent_one_is_not_written),
        STAGE_TEST(a_note_a_few_milliseconds_early_is_heard_when_its_section_is_entered),
        STAGE_TEST(a_clip_across_three_sections_comes_out_whole),
        STAGE_TEST(every_codec_gives_exact_lengths_and_awkward_ids_give_plain_names),
        STAGE_TEST(a_sampler_plays_its_programs),
        STAGE_TEST(every_setting_of_the_adaptive_block_reaches_the_manifest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// The compiler on C structs, with files that are only lengths.
#include "plan/music.h"
#include "plan/spelling.h"
#include "support/audio.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

// One section with one stem, and one of every other part.
static struct {
    test_host host;
    atc_music_options options;
    atc_music_def def;
    atc_section_def sections[2];
    atc_stem_def stems[2];
    atc_samples_def samples;
    atc_marker_def marker;
    atc_parameter_def parameter;
    atc_curve_def curve;
    double points[4];
    atc_rule_def rule;
    atc_comparison_def comparison;
    int32_t opens;
    atc_music *music;
} the;

static atc_status open_reader(const atc_source *source, void **reader) {
    (void)source;
    *reader = NULL;
    the.host.open_files++;
    return ATC_OK;
}

static void close_reader(const atc_source *source, void *reader) {
    (void)source;
    (void)reader;
    the.host.open_files--;
}

// Sample n has the value n.
static atc_status read_page(const atc_source *source, void *reader, int32_t page, bool hurry,
                            void *out) {
    (void)source;
    (void)reader;
    assert_false(hurry);
    for (int32_t i = 0; i < 2 * ATC_PCM_PAGE_FRAMES; i++) {
        ((float *)out)[i] = (float)(page * 2 * ATC_PCM_PAGE_FRAMES + i);
    }
    return ++the.host.reads == the.host.fail_read ? ATC_IO_ERROR : ATC_OK;
}

// A path is "FRAMES" or "FRAMES@RATE", with the frames at the music's rate.
static atc_status open_fake(void *context, atc_music *music, atc_reporter *reporter,
                            const char *path, int32_t sample_rate, const atc_source **source,
                            char why[static 256]) {
    static const atc_source_ops ops = {open_reader, close_reader, read_page, NULL};
    (void)context;
    (void)reporter;
    (void)sample_rate;
    the.opens++;
    char *end = NULL;
    const int64_t frames = strtoll(path, &end, 10);
    if (end == path) {
        (void)snprintf(why, 256, "it has 6 channels");
        return ATC_UNSUPPORTED;
    }
    atc_source *fake = atc_arena_allocate(&music->arena, 1, sizeof *fake);
    assert_non_null(fake);
    *fake = (atc_source){
        .kind = ATC_SOURCE_PCM,
        .ops = &ops,
        .path = path,
        .frames = frames,
        .page_count = (int32_t)((frames + ATC_PCM_PAGE_FRAMES - 1) / ATC_PCM_PAGE_FRAMES),
        .file_rate = *end == '@' ? (int32_t)strtol(end + 1, NULL, 10) : 48000,
    };
    *source = fake;
    return ATC_OK;
}

static void reset(void) {
    atc_music_close(the.music);
    assert_int_equal(the.host.live_allocations, 0);
    memset(&the, 0, sizeof the);
    test_host_init(&the.host);
    the.options = atc_music_options_defaults();
    the.options.host = &the.host.host;
    for (int32_t i = 0; i < 2; i++) {
        the.stems[i] = atc_stem_def_defaults();
        the.sections[i] = atc_section_def_defaults();
        the.sections[i].id = i == 0 ? "a" : "b";
        the.sections[i].stems = &the.stems[i];
        the.sections[i].stem_count = 1;
    }
    the.stems[0].path = "100000";
    the.stems[1].path = "5000";
    the.samples = atc_samples_def_defaults();
    the.marker = atc_marker_def_defaults();
    the.sections[0].markers = &the.marker;
    the.sections[0].marker_count = 1;
    the.parameter = atc_parameter_def_defaults();
    the.parameter.name = "heat";
    the.curve = atc_curve_def_defaults();
    the.curve.layer = "main";
    the.curve.parameter = "heat";
    the.curve.points = the.points;
    the.curve.point_count = 2;
    the.comparison = atc_comparison_def_defaults();
    the.comparison.parameter = "heat";
    the.rule = atc_rule_def_defaults();
    the.rule.to = "a";
    the.rule.any = &the.comparison;
    the.rule.any_count = 1;
    the.def = atc_music_def_defaults();
    the.def.tempo = 120;
    the.def.sections = the.sections;
    the.def.parameters = &the.parameter;
    the.def.curves = &the.curve;
    the.def.rules = &the.rule;
    the.def.section_count = the.def.parameter_count = the.def.curve_count = the.def.rule_count = 1;
}

static atc_status compile(void) {
    static const atc_source_opener opener = {.open = open_fake};
    ATC_TRY(atc_music_begin(NULL, &the.options, &the.music));
    return atc_music_compile(the.music, &the.def, &the.options, &opener);
}

static const atc_plan_section *first_section(void) {
    const atc_status status = compile();
    assert_string_equal(the.host.diagnostics[0].message, "");
    assert_ok(status);
    return &the.music->plan.sections[0];
}

static void expect_error(atc_status status, const char *id, const char *place) {
    assert_int_equal(compile(), status);
    assert_string_equal(expect_diagnostic(&the.host, id)->place, place);
    assert_int_equal(the.host.diagnostic_count, 1);
    reset();
}

TEST(every_real_number_refuses_nan_and_infinities_by_name) {
    atc_section_def *section = &the.sections[0];
    const struct {
        double *field;
        const char *place;
    } numbers[] = {
        {&the.def.tempo, "tempo"},
        {&the.parameter.min, "parameters[0].min"},
        {&the.parameter.max, "parameters[0].max"},
        {&the.parameter.default_value, "parameters[0].default"},
        {&the.parameter.seek_speed, "parameters[0].seekSpeed"},
        {&the.parameter.rise_speed, "parameters[0].riseSpeed"},
        {&the.parameter.fall_speed, "parameters[0].fallSpeed"},
        {&section->tempo, "sections[0].tempo"},
        {&section->pickup_beats, "sections[0].pickupBeats"},
        {&section->min_dwell_beats, "sections[0].minDwellBeats"},
        {&section->cooldown_seconds, "sections[0].cooldownSeconds"},
        {&section->duck_db, "sections[0].duckDb"},
        {&section->duck_attack_seconds, "sections[0].duckAttackSeconds"},
        {&section->duck_release_seconds, "sections[0].duckReleaseSeconds"},
        {&the.stems[0].weight, "sections[0].stems.main.weight"},
        {&the.marker.beat, "sections[0].markers[0].beat"},
        {&the.points[3], "curves[0].points[1][1]"},
        {&the.comparison.value, "transitions[0].when.any[0].value"},
        {&the.rule.fade_in_beats, "transitions[0].fadeInBeats"},
        {&the.rule.fade_out_beats, "transitions[0].fadeOutBeats"},
        {&the.rule.min_dwell_beats, "transitions[0].minDwellBeats"},
    };
    static const double bad[] = {NAN, INFINITY, -INFINITY, 1e300};
    reset();
    for (size_t i = 0; i < ATC_COUNT(numbers) * ATC_COUNT(bad); i++) {
        *numbers[i / ATC_COUNT(bad)].field = bad[i % ATC_COUNT(bad)];
        expect_error(ATC_INVALID_DATA, "out-of-range", numbers[i / ATC_COUNT(bad)].place);
    }
}

TEST(integers_enums_counts_and_sizes_are_checked) {
    atc_section_def *section = &the.sections[0];
    const struct {
        void *field;
        int32_t value;
        atc_status status;
        const char *id, *place;
    } faults[] = {
        {&the.def.sample_rate, -1, ATC_INVALID_DATA, "out-of-range", "sampleRate"},
        {&the.def.denominator, 0, ATC_INVALID_DATA, "out-of-range", "timeSignature[1]"},
        {&section->bars, INT32_MAX, ATC_INVALID_DATA, "out-of-range", "sections[0].bars"},
        {&section->loop_count, -1, ATC_INVALID_DATA, "out-of-range", "sections[0].loopCount"},
        {&section->kind, 3, ATC_INVALID_DATA, "invalid-value", "sections[0].kind"},
        {&section->then_order, -1, ATC_INVALID_DATA, "invalid-value", "sections[0].then"},
        {&the.stems[0].order, 3, ATC_INVALID_DATA, "invalid-value", "sections[0].stems.main.order"},
        {&the.parameter.kind, 3, ATC_INVALID_DATA, "invalid-value", "parameters[0].kind"},
        {&the.curve.target, 2, ATC_INVALID_DATA, "invalid-value", "curves[0].target"},
        {&the.rule.quantum, 7, ATC_INVALID_DATA, "invalid-value", "transitions[0].quantize"},
        {&the.rule.entry, 5, ATC_INVALID_DATA, "invalid-value", "transitions[0].entry"},
        {&the.comparison.op, 6, ATC_INVALID_DATA, "invalid-value", "transitions[0].when.any[0].op"},
        {&the.def.section_count, 4097, ATC_LIMIT_EXCEEDED, "limit-exceeded", "sections"},
        {&the.def.rule_count, 4097, ATC_LIMIT_EXCEEDED, "limit-exceeded", "transitions"},
        {&the.def.parameter_count, 257, ATC_LIMIT_EXCEEDED, "limit-exceeded", "parameters"},
        {&the.def.curve_count, -1, ATC_INVALID_ARGUMENT, "invalid-struct", "curves"},
        {&the.def.layer_count, 1, ATC_INVALID_ARGUMENT, "invalid-struct", "layers"},
        {&the.def.size, 0, ATC_INVALID_ARGUMENT, "invalid-struct", ""},
        {&the.marker.size, 0, ATC_INVALID_ARGUMENT, "invalid-struct", "sections[0].markers[0]"},
    };
    reset();
    for (size_t i = 0; i < ATC_COUNT(faults); i++) {
        memcpy(faults[i].field, &faults[i].value, sizeof(int32_t));
        expect_error(faults[i].status, faults[i].id, faults[i].place);
    }
}

TEST(a_struct_from_an_older_header_takes_the_newer_defaults) {
    reset();
    the.rule.size = offsetof(atc_rule_def, fade_out_beats);
    the.rule.fade_out_beats = 3;
    (void)first_section();
    assert_true(the.music->plan.rules[0].move.fade_out_beats == ATC_UNSET);
}

TEST(length_is_frames_then_bars_then_the_stems) {
    static const struct {
        int64_t frames;
        int32_t bars;
        int64_t length, tail, beat_count;
        double beats;
    } cases[] = {
        {0, 0, 100000, 0, 5, 100000 / 24000.0},
        {0, 1, 96000, 4000, 4, 4},
        {0, 2, 192000, 0, 8, 8},
        {95999, 1, 95999, 4001, 4, 4},
        {96001, 1, 96001, 3999, 4, 4},
        {96480, 1, 96480, 3520, 4, 4.02},
        {96481, 1, 96481, 3519, 5, 96481 / 24000.0},
        {96480, 0, 96480, 3520, 5, 4.02},
        {1, 0, 1, 99999, 1, 1 / 24000.0},
    };
    for (size_t i = 0; i < ATC_COUNT(cases); i++) {
        reset();
        the.sections[0].length_frames = cases[i].frames;
        the.sections[0].bars = cases[i].bars;
        const atc_plan_section *section = first_section();
        assert_int_equal(section->length, cases[i].length);
        assert_int_equal(section->tail, cases[i].tail);
        assert_int_equal(section->beat_count, cases[i].beat_count);
        assert_near(section->length_beats, cases[i].beats, 1e-9);
        atc_section_info info;
        assert_ok(atc_music_get_section(the.music, 0, &info));
        assert_near(info.bars, cases[i].beats / 4, 1e-9);
    }
}

TEST(an_entry_is_its_own_frames_converted_or_the_pickup_beats) {
    reset();
    the.def.sample_rate = 44100;
    the.def.tempo = 96;
    the.sections[0].pickup_beats = 1;
    the.sections[0].stem_count = 2;
    the.stems[1].layer = "lead";
    the.stems[1].path = "50000@22050";
    the.stems[1].entry_frames = 20000;
    const atc_plan_section *section = first_section();
    assert_int_equal(section->stems[0].takes[0].entry, 27563);
    assert_int_equal(section->stems[1].takes[0].entry, 40000);
    assert_int_equal(section->pickup, 40000);
    assert_int_equal(section->length, 100000 - 27563);
}

TEST(each_file_is_opened_once_and_a_broken_one_is_named_once) {
    reset();
    the.def.section_count = 2;
    the.stems[0].path = the.stems[1].path = "surround.wav";
    the.stems[0].tail_path = "0";
    the.stems[1].tail_path = "7";
    assert_ok(compile());
    assert_int_equal(the.opens, 3);
    assert_int_equal(the.host.diagnostic_count, 1);
    assert_string_equal(expect_diagnostic(&the.host, "broken-stem")->message,
                        "\"surround.wav\" cannot be played (it has 6 channels), so layer \"main\" "
                        "of section \"a\" is silent");
    const atc_plan_take *take = the.music->plan.sections[0].stems[0].takes;
    assert_true(take->body == -1 && take->tail == -1 && take->has_tail);
    atc_music_info info;
    assert_ok(atc_music_get_info(the.music, &info));
    assert_true(info.file_count == 2 && info.missing_files == 1 && the.music->source_count == 1);
}

TEST(an_unknown_parameter_stops_a_rule_and_an_unknown_stinger_does_not) {
    reset();
    the.rule.stinger = "gone";
    assert_ok(compile());
    assert_true(the.music->plan.rules[0].to == 0 && the.music->plan.rules[0].move.stinger == -1);
    reset();
    the.comparison.parameter = "gone";
    assert_ok(compile());
    assert_true(the.music->plan.rules[0].to == -1 && !the.music->plan.rules[0].automatic);
}

TEST(a_point_lies_exactly_on_the_float_that_a_game_sets) {
    reset();
    the.points[2] = 0.4;
    (void)first_section();
    assert_true(the.music->plan.layers[0].curves[0].points[1].x == (double)0.4F);
}

TEST(an_id_wins_over_a_name_and_indexes_are_checked) {
    reset();
    the.def.section_count = 2;
    the.sections[0].name = "b";
    the.sections[1].name = "Boss";
    (void)first_section();
    assert_int_equal(atc_music_find_section(the.music, "b"), 1);
    assert_int_equal(atc_music_find_section(the.music, "Boss"), 1);
    assert_int_equal(atc_music_find_section(the.music, NULL), -1);
    assert_int_equal(atc_music_find_layer(the.music, "main"), 0);
    assert_int_equal(atc_music_find_parameter(the.music, "cold"), -1);
    assert_int_equal(atc_music_then(the.music, 0, 0), -1);
    atc_marker_info marker;
    assert_ok(atc_music_get_marker(the.music, 0, 0, &marker));
    assert_int_equal(atc_music_get_marker(the.music, 0, 1, &marker), ATC_INVALID_ARGUMENT);
    assert_int_equal(atc_music_get_marker(the.music, 2, 0, &marker), ATC_INVALID_ARGUMENT);
}

static void use_samples(const float *samples, int64_t frames) {
    the.samples.samples = samples;
    the.samples.frames = frames;
    the.stems[0].path = NULL;
    the.stems[0].samples = &the.samples;
}

TEST(samples_are_copied_once_as_clean_stereo) {
    static const float mono[] = {0.5F, NAN, -INFINITY, 1e-40F, -2};
    static const float stereo[] = {0.5F, 0.5F, 0, 0, 0, 0, 1e-40F, 1e-40F, -2, -2};
    reset();
    use_samples(mono, 5);
    the.samples.channels = 1;
    the.stems[0].tail_samples = &the.samples;
    assert_int_equal(first_section()->length, 5);
    assert_int_equal(the.music->source_count, 1);
    assert_int_equal((uintptr_t)the.music->sources[0]->samples % 64, 0);
    assert_memory_equal(the.music->sources[0]->samples, stereo, sizeof stereo);
    reset();
    use_samples(NULL, 5);
    expect_error(ATC_INVALID_ARGUMENT, "invalid-struct", "sections[0].stems.main");
}

TEST(samples_at_another_rate_are_converted_in_place_and_time) {
    float *given = make_sine(4410, 44100, 1000, 0.5);
    float *expected = make_sine(4800, 48000, 1000, 0.5);
    reset();
    use_samples(given, 4410);
    the.samples.sample_rate = 44100;
    the.def.sample_rate = 48000;
    assert_int_equal(first_section()->length, 4800);
    assert_true(audio_snr(the.music->sources[0]->samples + 800, expected + 800, 4000) > 100);
    free(given);
    free(expected);
}

TEST(only_the_named_sections_are_preloaded) {
    static const char *const names[] = {"b"};
    reset();
    the.def.section_count = 2;
    the.options.preload_sections = names;
    the.options.preload_section_count = 1;
    (void)first_section();
    const atc_source *loaded = the.music->sources[1];
    assert_true(the.music->sources[0]->kind == ATC_SOURCE_PCM && loaded->kind == ATC_SOURCE_MEMORY);
    assert_true(the.music->preloaded_bytes == 40000 && (uintptr_t)loaded->samples % 64 == 0);
    for (int32_t i = 0; i < 10000; i++) {
        assert_true(loaded->samples[i] == (float)i);
    }
    assert_int_equal(the.host.open_files, 0);
}

TEST(a_file_that_fails_to_preload_streams) {
    reset();
    the.options.preload = true;
    the.host.fail_read = 2;
    assert_ok(compile());
    (void)expect_diagnostic(&the.host, "broken-stem");
    assert_true(the.music->sources[0]->kind == ATC_SOURCE_PCM && the.host.open_files == 0);
}

TEST(a_guess_forgives_case_and_a_slip_or_two) {
    static const char *const cases[][3] = {
        {"fade_out_beats", "fadeOutBeats", "near"},
        {"quantise", "quantize", "near"},
        {"stmes", "stems", "near"},
        {"tranistion", "transitions", "near"},
        {"notes", "name", NULL},
        {"b1", "a1", NULL},
    };
    for (size_t i = 0; i < ATC_COUNT(cases); i++) {
        atc_guess guess = atc_guess_begin(cases[i][0]);
        atc_guess_consider(&guess, cases[i][1]);
        assert_ptr_equal(guess.best, cases[i][2] == NULL ? NULL : cases[i][1]);
    }
}

static int close_last(void **state) {
    (void)state;
    reset();
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_real_number_refuses_nan_and_infinities_by_name),
        cmocka_unit_test(integers_enums_counts_and_sizes_are_checked),
        cmocka_unit_test(a_struct_from_an_older_header_takes_the_newer_defaults),
        cmocka_unit_test(length_is_frames_then_bars_then_the_stems),
        cmocka_unit_test(an_entry_is_its_own_frames_converted_or_the_pickup_beats),
        cmocka_unit_test(each_file_is_opened_once_and_a_broken_one_is_named_once),
        cmocka_unit_test(an_unknown_parameter_stops_a_rule_and_an_unknown_stinger_does_not),
        cmocka_unit_test(a_point_lies_exactly_on_the_float_that_a_game_sets),
        cmocka_unit_test(an_id_wins_over_a_name_and_indexes_are_checked),
        cmocka_unit_test(samples_are_copied_once_as_clean_stereo),
        cmocka_unit_test(samples_at_another_rate_are_converted_in_place_and_time),
        cmocka_unit_test(only_the_named_sections_are_preloaded),
        cmocka_unit_test(a_file_that_fails_to_preload_streams),
        cmocka_unit_test(a_guess_forgives_case_and_a_slip_or_two),
    };
    return cmocka_run_group_tests(tests, NULL, close_last);
}

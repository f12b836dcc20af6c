// SFZ text as people write it, and the reader's limits.
#include "base/random.h"
#include "sfz/probe.h"
#include "support/audio.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static test_host host;

static void write_tone(const char *name, double hertz) {
    float *sine = make_sine(4800, LISTENING_RATE, hertz, TAKE_MARK);
    write_wav(name, sine, 4800, LISTENING_RATE);
    free(sine);
}

static atc_status open_and_close(const char *path) {
    atc_bank_options options = atc_bank_options_defaults();
    options.host = &host.host;
    atc_bank *bank = NULL;
    const atc_status status = atc_bank_open(path, &options, &bank);
    assert_true((bank != NULL) == (status == ATC_OK));
    atc_bank_close(bank);
    assert_int_equal(host.live_allocations, 0);
    assert_int_equal(host.open_files, 0);
    return status;
}

static const test_diagnostic *expect(const char *text, atc_status status, const char *id) {
    test_host_init(&host);
    assert_int_equal(open_and_close(write_text("case.sfz", text)), status);
    return expect_diagnostic(&host, id);
}

// Keys from 60 up play these, in cents above TAKE_HERTZ, and nothing is reported.
static void check_keys(const char *path, const double *cents, int32_t count) {
    take *own = take_open(path, take_options());
    assert_int_equal(own->host.diagnostic_count, 0);
    for (int32_t i = 0; i < count; i++) {
        take_on(own, 60 + i, 127);
        assert_near(take_cents(own), cents[i], 0.5);
        take_off(own, 60 + i);
    }
    take_end(own);
}

TEST(paths_resolve_with_backslashes_spaces_and_the_wrong_case) {
    write_tone("Kit/Soft Hits/Low tom #1.wav", 480);
    write_tone("Kit/Hard/Low tom #1.wav", 960);
    check_keys(write_text("Kit/kit.SFZ", "<global> loop_mode=loop_continuous ampeg_release=0\n"
                                         "<control> default_path=soft hits\\\n"
                                         "<region> sample=LOW TOM #1.WAV key=60\n"
                                         "<control> default_path=..\\kit\\HARD\n"
                                         "<region> key=61 sample=Low tom #1.wav   // hard\n"),
               (const double[]){0, 1200}, 2);
}

TEST(text_reads_the_same_however_it_was_saved) {
    write_tone("caf\xC3\xA9.wav", 480);
    static const char *const texts[] = {
        "<region>\nsample=caf\xC3\xA9.wav\ntune=50\n",
        "\xEF\xBB\xBF<region>\r\nsample=caf\xC3\xA9.wav\r\ntune=50",
        "// old\r<region>\rsample=caf\xE9.wav\rtune=50\r\x1A",
        "<group>tune=+50.0<region>sample=caf\xC3\xA9.wav<group>tune=7",
        "<REGION>\tSample = caf\xC3\xA9.wav \t Tune = 50 /* tune=1\n tune=2 */ //* tune=3",
    };
    for (size_t i = 0; i < sizeof texts / sizeof texts[0]; i++) {
        check_keys(write_text("saved.sfz", texts[i]), (const double[]){50}, 1);
    }
}

TEST(headers_inherit_and_a_new_one_forgets_its_sibling) {
    write_tone("tone.wav", 480);
    check_keys(
        write_text("levels.sfz",
                   "<global> sample=tone.wav loop_mode=loop_continuous tune=1 global_tune=100\n"
                   "<region> key=60 <group> tune=2 <region> key=61\n"
                   "<master> tune=3 <region> key=62 <group> group_tune=20 <region> key=63 tune=4\n"
                   "<region> key=64 <group> <region> key=65 <master> <group> <region> key=f#4\n"
                   "<global> <region> key=G4 sample=tone.wav\n"),
        (const double[]){101, 102, 103, 124, 123, 103, 101, 0}, 8);
}

TEST(includes_and_definitions_expand_anywhere) {
    write_tone("piano/samples/tone_1.wav", 480);
    write_text("piano/parts/names.sfzh", "#define $T 10 // cents\n#define $TUNE 2$T\n#define $N 1");
    write_text("piano/parts/key.sfzh", "key=$KEY #include \"parts/sample.sfzh\"");
    write_text("piano/parts/sample.sfzh", "sample=samples/tone_$N.wav loop_mode=loop_continuous");
    check_keys(
        write_text("piano/piano.sfz",
                   "#include \"Parts\\names.sfzh\"\n#define $PART key\n"
                   "<control> set_cc$N=127\n"
                   "#define $KEY 60 <region> #include \"parts/$PART.sfzh\" tune=$TUNE\n"
                   "#define $KEY c#4\n<region> tune_oncc$N=$T #include \"parts/key.sfzh\"\n"),
        (const double[]){210, 10}, 2);
}

TEST(the_root_key_may_come_from_the_sample) {
    CHECK_PROBES({"<region> sample=mono 400 looped.wav pitch_keycenter=sample", "n65 @0.3", CENTS,
                  -165, 2, 0});
}

TEST(general_midi_controllers_apply_unless_the_region_has_its_own_use) {
    CHECK_PROBES(
        {"<region> sample=440.wav", "n60 c7:64 c11:64 @0.3", LEVEL, -23.8, 0.1, 0},
        {"<region> sample=440.wav amplitude_oncc7=100", "n60 c7:63.5 @0.3", LEVEL, -6, 0.1, 0},
        {"<region> sample=440.wav", "n60 c10:0 @0.3", LEVEL_RIGHT, SILENT, 0, 0},
        {"<region> sample=440.wav", "c101:0 c100:0 c6:7 n60 b-8192 @0.3", CENTS, -700, 1, 0},
        {"<region> sample=440.wav loprog=3", "n60 g3 n61 @0.3", CENTS, 100, 1, 0},
        {"<region> sample=440.wav sw_vel=previous", "n50:64 o50 n60 @0.3", LEVEL, -11.9, 0.1, 0},
        {"<region> sample=440.wav key=60 off_by=1 off_time=1 <region> sample=*silence key=61 "
         "group=1",
         "n60 @0.1 n61 @0.35", LEVEL, -24, 0.2, 0},
        {"<group> polyphony=1 sample=440.wav <region> key=60 <region> key=61 <group> <region> "
         "key=62 sample=440.wav",
         "n62 n60 n61 @0.1", VOICES, 4, 0, 0});
}

TEST(sends_reach_the_effects) {
    for (int32_t send = 0; send < 3; send++) {
        char text[128];
        (void)snprintf(text, sizeof text, "<region> sample=*saw effect%d=50", send);
        atc_sampler_options options = take_options();
        options.dry = false;
        take *own = take_open(write_text("sends.sfz", text), options);
        probe_play(own, "n60 @0.2 o60 @0.5");
        assert_int_equal(level_db(own->audio, 0, 0.4, 0.1) > -80, send == 1);
        assert_int_equal(own->audio[9600] != own->audio[9601], send > 0);
        take_end(own);
    }
}

TEST(each_ignored_opcode_is_named_once_with_its_place) {
    write_text("more.sfzh", "\n\nsync_beats=4 label_cc1=Soft sw_label=Long notes");
    expect("<region> sample=*sine bitred=1\n<region> sample=*sine bitred=2 #include \"more.sfzh\"\n"
           "tune=1,5 fil_type=comb\noops\n<effect> type=delay\n<region> sample=*sine hibpm=90",
           ATC_OK, "ignored-opcode");
    static const char *const named[] = {"bitred",   "sync_beats", "\"1,5\"", "\"comb\"",
                                        "\"oops\"", "<effect>",   "type",    "hibpm"};
    static const int32_t lines[] = {1, 3, 3, 3, 4, 5, 5, 6};
    assert_int_equal(host.diagnostic_count, 8);
    for (int32_t i = 0; i < 8; i++) {
        assert_non_null(strstr(host.diagnostics[i].message, named[i]));
        assert_int_equal(host.diagnostics[i].line, lines[i]);
        assert_non_null(strstr(host.diagnostics[i].file, i == 1 ? "more.sfzh" : "case.sfz"));
    }
}

TEST(a_missing_or_bad_sample_is_named_and_the_rest_plays) {
    write_text("broken.wav", "not audio");
    take *own =
        take_open(write_text("gaps.sfz", "<region> sample=gone.wav <region> sample=broken.wav "
                                         "<region> key=1 <region> sample=*sine"),
                  take_options());
    assert_non_null(strstr(expect_diagnostic(&own->host, "missing-sample")->message, "gone.wav"));
    assert_non_null(strstr(expect_diagnostic(&own->host, "bad-sample")->message, "broken.wav"));
    expect_diagnostic(&own->host, "no-sample");
    take_on(own, 69, 127);
    assert_near(take_cents(own), 1200 * log2(440 / TAKE_HERTZ), 0.1);
    take_end(own);
    expect("// nothing", ATC_OK, "empty-bank");
}

TEST(broken_text_is_refused_with_its_cause) {
    assert_int_equal(expect("\n#include \"gone.sfzh\"", ATC_NOT_FOUND, "unreadable-file")->line, 2);
    expect("#include gone.sfzh", ATC_INVALID_DATA, "bad-include");
    expect("#define KEY 60", ATC_INVALID_DATA, "bad-define");
    expect("<region> /* sample=*sine", ATC_INVALID_DATA, "open-comment");
    write_text("back.sfzh", "#include \"case.sfz\"");
    expect("#include \"back.sfzh\"", ATC_INVALID_DATA, "include-cycle");
    assert_int_equal(open_and_close(write_bytes("wide.sfz", "\xFF\xFE<\0r\0", 6)),
                     ATC_INVALID_DATA);
    expect_diagnostic(&host, "not-text");
}

static char *repeat(const char *start, const char *piece, size_t times) {
    const size_t length = strlen(piece);
    char *text = malloc(strlen(start) + times * length + 1);
    assert_non_null(text);
    char *end = stpcpy(text, start);
    for (size_t i = 0; i < times; i++) {
        end = stpcpy(end, piece);
    }
    return text;
}

static void expect_limit(char *text, const char *id) {
    expect(text, ATC_LIMIT_EXCEEDED, id);
    free(text);
}

TEST(limits_are_refused) {
    for (int32_t i = 0; i <= 32; i++) {
        char name[32];
        char text[64];
        (void)snprintf(name, sizeof name, "deep%d.sfzh", i);
        (void)snprintf(text, sizeof text, i < 32 ? "#include \"deep%d.sfzh\"" : "// %d", i + 1);
        write_text(name, text);
    }
    expect("#include \"deep1.sfzh\"", ATC_OK, "empty-bank");
    expect("#include \"deep0.sfzh\"", ATC_LIMIT_EXCEEDED, "too-many-includes");
    expect_limit(repeat("#define $A 0123456789\n", "#define $A $A$A\n", 40), "too-much-text");
    expect_limit(repeat("<group> sample=*sine ", "<region>", 262145), "too-many-regions");
    expect("<region> sample=*sine lfo1_freq=1 lfo2_freq=1 lfo3_freq=1 lfo4_freq=1 lfo5_freq=1",
           ATC_OK, "crowded-region");
}

static const char *write_varied(void) {
    write_tone("Varied/Tone.wav", 480);
    write_text("Varied/part.sfzh", "sample=tone.wav loop_start=10 loop_end=$END");
    return write_text("Varied/varied.sfz",
                      "#define $END 109\n<global> effect1=20 amp_velcurve_64=0.8 pitch_oncc1=300 "
                      "pitch_smoothcc1=20 pitch_curvecc1=7\n"
                      "<region> #include \"part.sfzh\" loop_count=9 fil_type=lpf_6p cutoff=900 "
                      "fillfo_freq=7 fillfo_depth=900 pitch_random=90\n"
                      "<region> #include \"part.sfzh\" loop_type=alternate direction=reverse "
                      "eq1_gain=9 xfin_hicc1=99 polyphony=legato_last\n"
                      "<region> sample=*saw trigger=release delay_random=0.01 group=1 polyphony=2 "
                      "width=30 seq_length=2\n"
                      "<region> sample=*noise on_locc1=64 off_by=1 lfo1_wave=3 lfo1_freq=30 "
                      "lfo1_volume=6 unknown=1\n"
                      "<curve> v064=1 v127=0");
}

TEST(any_allocation_or_read_may_fail) {
    const char *path = write_varied();
    test_host_init(&host);
    assert_ok(open_and_close(path));
    const int64_t allocations = host.allocations;
    const int64_t reads = host.reads;
    int64_t refusals = 0;
    for (int64_t i = 1; i <= allocations + reads; i++) {
        test_host_init(&host);
        host.fail_allocation = i <= allocations ? i : 0;
        host.fail_read = i <= allocations ? 0 : i - allocations;
        const atc_status status = open_and_close(path);
        assert_true(status == ATC_OK ||
                    status == (i <= allocations ? ATC_OUT_OF_MEMORY : ATC_IO_ERROR));
        refusals += status != ATC_OK;
    }
    assert_true(refusals >= allocations + reads - 2); // the list of named opcodes is dispensable
}

TEST(blocks_and_code_paths_change_no_bit) {
    enum {
        STEPS = 120,
        STEP = 211
    };
    static float first[2 * STEPS * STEP];
    static const size_t blocks[] = {STEP, 1, 7, 64};
    const char *path = write_varied();
    for (size_t round = 0; round < 4; round++) {
        atc_sampler_options options = take_options();
        options.dry = false;
        options.cpu = round == 1 ? ATC_CPU_SCALAR : ATC_CPU_BEST;
        take *own = take_open(path, options);
        const int64_t allocations = own->host.allocations;
        uint64_t random = 1;
        for (size_t frame = 0; frame < (size_t)STEPS * STEP;) {
            const uint64_t draw = frame % STEP == 0 ? atc_random_next(&random) >> 8U : 0;
            static const atc_message_type types[] = {ATC_MESSAGE_NOTE_ON, ATC_MESSAGE_NOTE_OFF,
                                                     ATC_MESSAGE_CONTROL};
            const atc_message message =
                atc_message_make(types[draw % 3], 0, draw % 3 == 2 ? 1 : 58 + (int32_t)(draw % 5),
                                 (float)(draw % 127));
            const size_t left = STEP - frame % STEP;
            const size_t count = blocks[round] < left ? blocks[round] : left;
            atc_instrument_render(own->sampler, &message, draw != 0, own->audio + 2 * frame, count);
            frame += count;
        }
        if (round == 0) {
            memcpy(first, own->audio, sizeof first);
            assert_true(audio_rms(first, (int64_t)STEPS * STEP) > 0.05);
        }
        assert_memory_equal(first, own->audio, sizeof first);
        assert_int_equal(own->host.allocations, allocations);
        take_end(own);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(paths_resolve_with_backslashes_spaces_and_the_wrong_case),
        cmocka_unit_test(text_reads_the_same_however_it_was_saved),
        cmocka_unit_test(headers_inherit_and_a_new_one_forgets_its_sibling),
        cmocka_unit_test(includes_and_definitions_expand_anywhere),
        cmocka_unit_test(the_root_key_may_come_from_the_sample),
        cmocka_unit_test(general_midi_controllers_apply_unless_the_region_has_its_own_use),
        cmocka_unit_test(sends_reach_the_effects),
        cmocka_unit_test(each_ignored_opcode_is_named_once_with_its_place),
        cmocka_unit_test(a_missing_or_bad_sample_is_named_and_the_rest_plays),
        cmocka_unit_test(broken_text_is_refused_with_its_cause),
        cmocka_unit_test(limits_are_refused),
        cmocka_unit_test(any_allocation_or_read_may_fail),
        cmocka_unit_test(blocks_and_code_paths_change_no_bit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

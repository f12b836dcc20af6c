// Opening and loading banks: good, damaged, too large, and while they play.
#include "sampler/bank.h"
#include "sampler/score.h"
#include "sampler/take.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>

static test_host host;

static atc_bank_options options_of(bool on_demand) {
    test_host_init(&host);
    atc_bank_options options = atc_bank_options_defaults();
    options.host = &host.host;
    options.on_demand = on_demand;
    return options;
}

// Frees `file`.
static const char *save(ogg_bytes file) {
    const char *path = write_bytes("bank.sf2", file.data, file.size);
    free(file.data);
    return path;
}

static void expect_refusal(const char *path, atc_status status, const char *id) {
    const atc_bank_options options = options_of(false);
    atc_bank *bank = NULL;
    assert_int_equal(atc_bank_open(path, &options, &bank), status);
    assert_null(bank);
    assert_string_equal(expect_diagnostic(&host, id)->file, path);
    assert_int_equal(host.live_allocations + host.open_files, 0);
}

static atc_bank_info info_of(const atc_bank *bank) {
    atc_bank_info info;
    assert_ok(atc_bank_get_info(bank, &info));
    return info;
}

TEST(bad_zones_are_named_and_the_rest_plays) {
    sf2_builder bank = take_bank();
    sf2_add_sample(&bank, (const float[]){0}, 0, 0, 0);
    sf2_add_vorbis(&bank, (ogg_bytes){(uint8_t[]){"not Vorbis"}, 10}, 0, 0);
    sf2_add_instrument(&bank, "flute");
    sf2_add_zone(&bank, GEN_SAMPLE, 77);
    sf2_add_zone(&bank, GEN_SAMPLE, 3);
    sf2_add_zone(&bank, GEN_SAMPLE, 4);
    sf2_add_zone(&bank, GEN_CENTS, 50); // a global zone may only come first
    sf2_add_zone(&bank, 999, 1, GEN_MODE, 1, GEN_SAMPLE, SINE);
    sf2_add_preset(&bank, "winds", 0, 0);
    sf2_add_zone(&bank, GEN_INSTRUMENT, 0);
    sf2_add_zone(&bank, GEN_INSTRUMENT, 1);
    take *own = take_start(&bank);
    static const char *const expected[] = {
        "zone 1 of instrument \"flute\" is left out: there is no sample 77",
        "zone 2 of instrument \"flute\" is left out: sample \"sample 3\" is empty",
        "zone 2 of preset \"winds\" is left out: there is no instrument 1",
        "sample \"sample 4\" cannot be decoded, and stays silent"};
    assert_int_equal(own->host.diagnostic_count, 4);
    for (int32_t i = 0; i < 4; i++) {
        assert_string_equal(own->host.diagnostics[i].message, expected[i]);
        assert_int_equal(own->host.diagnostics[i].severity, ATC_SEVERITY_WARNING);
    }
    take_on(own, 60, 127);
    assert_near(take_cents(own), 0, 0.1);
    take_end(own);
}

TEST(a_loop_past_the_audio_is_clamped_with_a_warning) {
    sf2_builder bank = {0};
    sf2_add_sample(&bank, (const float[]){0, 0.5F, 0, -0.5F}, 4, 0, 5);
    sf2_add_instrument(&bank, "whistle");
    sf2_add_zone(&bank, GEN_MODE, 1, GEN_SAMPLE, 0);
    take *own = take_start(&bank);
    expect_diagnostic(&own->host, "bad-loop");
    take_on(own, 60, 127);
    take_until(own, 0.1);
    assert_near(tone_db(own->audio, 0, 0.05, 0.05, 12000), TAKE_DB, 0.01);
    take_end(own);
}

TEST(warnings_stop_at_twenty) {
    sf2_builder bank = take_bank();
    sf2_add_instrument(&bank, "broken");
    for (int32_t i = 0; i < 100; i++) {
        sf2_add_zone(&bank, GEN_SAMPLE, i);
    }
    take *own = take_start(&bank);
    assert_int_equal(own->host.diagnostic_count, ATC_MAX_BANK_WARNINGS + 1);
    take_end(own);
}

TEST(what_is_no_whole_bank_is_refused_with_its_cause) {
    expect_refusal(temp_path("absent.sf2"), ATC_NOT_FOUND, "unreadable-bank");
    expect_refusal(write_text("empty.sf2", ""), ATC_INVALID_DATA, "not-a-bank");
    expect_refusal(write_text("page.sf2", "<html>Not found</html>"), ATC_INVALID_DATA,
                   "not-a-bank");
    ogg_bytes file = sf2_make_varied(false);
    for (size_t size = 20; size < file.size; size += 97) {
        expect_refusal(write_bytes("cut.sf2", file.data, size), ATC_INVALID_DATA, "truncated-bank");
    }
    file.data[32] = 1;
    expect_refusal(save(file), ATC_UNSUPPORTED, "bank-version");
    sf2_builder bank = take_bank();
    expect_refusal(save(sf2_finish(&bank)), ATC_INVALID_DATA, "empty-bank");
}

TEST(limits_are_refused_before_the_memory_is_taken) {
    for (int32_t zones = 600; zones <= 3000; zones += 2400) {
        sf2_builder bank = take_bank();
        sf2_add_instrument(&bank, "many");
        for (int32_t i = 0; i < zones; i++) {
            sf2_add_zone(&bank, GEN_SAMPLE, SINE);
        }
        sf2_add_preset(&bank, "many more", 0, 0);
        for (int32_t i = 0; i < zones; i++) {
            sf2_add_zone(&bank, GEN_INSTRUMENT, 0);
        }
        expect_refusal(save(sf2_finish(&bank)), ATC_LIMIT_EXCEEDED, "too-many-regions");
    }
    for (int32_t compressed = 0; compressed < 2; compressed++) {
        atc_bank_options options = options_of(true);
        options.memory_limit = 2000;
        atc_bank *bank = NULL;
        assert_ok(atc_bank_open(save(sf2_make_varied(compressed == 1)), &options, &bank));
        assert_ok(atc_bank_load_preset(bank, 0, 1));
        assert_int_equal(atc_bank_load_all(bank), ATC_LIMIT_EXCEEDED);
        expect_diagnostic(&host, "bank-too-large");
        assert_int_equal(info_of(bank).loaded_bytes, 1200);
        atc_bank_close(bank);
        assert_int_equal(host.live_allocations, 0);
    }
}

TEST(only_the_presets_in_use_are_decoded) {
    const atc_bank_options options = options_of(true);
    atc_bank *bank = NULL;
    assert_ok(atc_bank_open(save(sf2_make_varied(true)), &options, &bank));
    assert_string_equal(info_of(bank).name, "Café");
    assert_int_equal(info_of(bank).region_count, 8);
    assert_int_equal(info_of(bank).loaded_samples, 0);
    const atc_message messages[] = {atc_message_make(ATC_MESSAGE_PROGRAM, 0, 1, 0),
                                    atc_message_make(ATC_MESSAGE_CONTROL, 0, 0, 5),
                                    atc_message_make(ATC_MESSAGE_PROGRAM, 0, 2, 0),
                                    atc_message_make(ATC_MESSAGE_NOTE_ON, 0, 60, 100),
                                    atc_message_make(ATC_MESSAGE_NOTE_ON, 1, 60, 100)};
    assert_ok(atc_bank_load_for(bank, messages, 4));
    assert_ok(atc_bank_load_for(bank, messages, 4));
    assert_int_equal(info_of(bank).loaded_bytes, 20 * sizeof(float));
    assert_int_equal(host.diagnostic_count, 1);
    expect_diagnostic(&host, "missing-preset");
    for (int32_t i = 0; i < 5; i++) {
        atc_preset_info preset;
        assert_ok(atc_bank_get_preset(bank, i, &preset));
        assert_int_equal(preset.loaded, i == 2);
    }
    atc_instrument *sampler = NULL;
    assert_ok(atc_sampler_create(bank, NULL, &sampler));
    atc_instrument_render(sampler, messages, 5, NULL, 0);
    atc_instrument_stats stats;
    atc_instrument_get_stats(sampler, &stats);
    assert_true(stats.voices == 1 && stats.missing_notes == 1);
    assert_ok(atc_bank_load_all(bank));
    assert_int_equal(host.open_files, 0);
    atc_instrument_destroy(sampler);
    atc_bank_close(bank);
}

TEST(any_allocation_or_read_may_fail) {
    const char *path = save(sf2_make_varied(true));
    for (int32_t reads = 0; reads < 2; reads++) {
        atc_status status = ATC_IO_ERROR;
        for (int64_t n = 1; status != ATC_OK; n++) {
            const atc_bank_options options = options_of(false);
            *(reads ? &host.fail_read : &host.fail_allocation) = n;
            atc_bank *bank = NULL;
            atc_instrument *sampler = NULL;
            status = atc_bank_open(path, &options, &bank);
            status = status == ATC_OK ? atc_sampler_create(bank, NULL, &sampler) : status;
            if ((reads ? host.reads : host.allocations) >= n) {
                assert_int_equal(status, reads ? ATC_IO_ERROR : ATC_OUT_OF_MEMORY);
            }
            atc_instrument_destroy(sampler);
            atc_bank_close(bank);
            assert_int_equal(host.live_allocations + host.open_files, 0);
        }
    }
}

TEST(options_out_of_range_are_refused) {
    atc_bank *bank = NULL;
    assert_ok(atc_bank_open(save(sf2_make_varied(false)), NULL, &bank));
    atc_sampler_options options[5];
    for (int32_t i = 0; i < 5; i++) {
        options[i] = atc_sampler_options_defaults();
    }
    options[0].sample_rate = 7999;
    options[1].polyphony = 0;
    options[2].polyphony = 4097;
    options[3].gain_db = NAN;
    options[4].program = 128;
    for (int32_t i = 0; i < 5; i++) {
        atc_instrument *sampler = NULL;
        assert_int_equal(atc_sampler_create(bank, &options[i], &sampler), ATC_INVALID_ARGUMENT);
    }
    atc_bank_close(bank);
}

static void *load_all(void *bank) {
    return atc_bank_load_all(bank) == ATC_OK ? bank : NULL;
}

TEST(a_bank_loads_while_it_plays) {
    const atc_bank_options options = options_of(true);
    atc_bank *bank = NULL;
    atc_instrument *sampler = NULL;
    assert_ok(atc_bank_open(save(sf2_make_varied(true)), &options, &bank));
    assert_ok(atc_sampler_create(bank, NULL, &sampler));
    pthread_t loader;
    assert_int_equal(pthread_create(&loader, NULL, load_all, bank), 0);
    const atc_message note = atc_message_make(ATC_MESSAGE_NOTE_ON, 0, 60, 100);
    float out[2 * 480];
    for (int32_t i = 0; i < 50; i++) {
        atc_instrument_render(sampler, &note, 1, out, 16);
    }
    void *result = NULL;
    assert_int_equal(pthread_join(loader, &result), 0);
    assert_non_null(result);
    atc_bank_close(bank);
    atc_instrument_render(sampler, &note, 1, out, 480);
    assert_true(level_db(out, 0, 0, 0.01) > -60);
    atc_instrument_destroy(sampler);
    assert_int_equal(host.live_allocations, 0);
}

TEST(debians_banks_open_without_a_warning) {
    static const char *const paths[] = {TIM_BANK, FLUID_BANK};
    for (int32_t i = 0; i < 2; i++) {
        const atc_bank_options options = options_of(true);
        atc_bank *bank = NULL;
        assert_ok(atc_bank_open(paths[i], &options, &bank));
        assert_true(info_of(bank).preset_count > 128);
        assert_ok(atc_bank_load_preset(bank, 0, 73));
        assert_in_range(info_of(bank).loaded_samples, 1, 20);
        assert_int_equal(host.diagnostic_count, 0);
        atc_bank_close(bank);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_zones_are_named_and_the_rest_plays),
        cmocka_unit_test(a_loop_past_the_audio_is_clamped_with_a_warning),
        cmocka_unit_test(warnings_stop_at_twenty),
        cmocka_unit_test(what_is_no_whole_bank_is_refused_with_its_cause),
        cmocka_unit_test(limits_are_refused_before_the_memory_is_taken),
        cmocka_unit_test(only_the_presets_in_use_are_decoded),
        cmocka_unit_test(any_allocation_or_read_may_fail),
        cmocka_unit_test(options_out_of_range_are_refused),
        cmocka_unit_test(a_bank_loads_while_it_plays),
        cmocka_unit_test(debians_banks_open_without_a_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

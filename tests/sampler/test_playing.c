// The sampler as an instrument: timing, General MIDI, pedals, stealing, and sameness.
#include "base/random.h"
#include "sampler/take.h"

#include <math.h>
#include <stdlib.h>

#define SILENT(own) assert_true(take_level(own) < -150)

static take *start_plain(int32_t sample, int32_t release, int32_t polyphony) {
    sf2_builder bank = take_bank();
    sf2_add_instrument(&bank, "plain");
    sf2_add_zone(&bank, GEN_MODE, 1, GEN_RELEASE, release, GEN_SAMPLE, sample);
    atc_sampler_options options = take_options();
    options.polyphony = polyphony;
    return take_start_with(&bank, options);
}

static take *start_sine(void) {
    return start_plain(SINE, -12000, 16);
}

static void send_sysex(take *own, const char *bytes, uint32_t size) {
    take_send(own, (atc_message){.type = ATC_MESSAGE_SYSEX, .data = bytes, .data_size = size});
}

static void send_rpn(take *own, int32_t number, float coarse, float fine) {
    take_control(own, 101, 0);
    take_control(own, 100, (float)number);
    take_control(own, 6, coarse);
    take_control(own, 38, fine);
}

TEST(notes_start_and_end_on_their_frames) {
    for (uint32_t offset = 1; offset < 140; offset += 3) {
        take *own = start_plain(PLATEAU, -4800, 16);
        atc_message messages[] = {atc_message_make(ATC_MESSAGE_NOTE_ON, 0, 60, 127),
                                  atc_message_make(ATC_MESSAGE_NOTE_OFF, 0, 60, 0)};
        messages[0].offset = offset;
        messages[1].offset = 1000 + offset;
        atc_instrument_render(own->sampler, messages, 2, own->audio, 5000);
        const float *left = own->audio + 2 * offset;
        assert_true(left[-2] == 0 && left[0] > 0);
        assert_true(left[2 * 1000] == left[2 * 999] && left[2 * 1001] < left[2 * 1000]);
        assert_true(left[2 * 3999] > 0 && left[2 * 4000] == 0);
        take_end(own);
    }
}

TEST(a_note_of_no_length_is_heard) {
    take *own = start_sine();
    take_on(own, 60, 127);
    take_off(own, 60);
    SILENT(own);
    assert_near(level_db(own->audio, 0, 0.002, 0.008), TAKE_DB, 0.1);
    take_end(own);
}

TEST(overlapping_notes_of_one_key_each_last_their_length) {
    take *own = start_sine();
    take_on(own, 60, 127);
    assert_near(take_level(own), 0, 0.01);
    take_on(own, 60, 63.5F); // in phase, at a quarter of the amplitude
    assert_near(take_level(own), 20 * log10(1.25), 0.01);
    take_off(own, 60);
    assert_near(take_level(own), 20 * log10(0.25), 0.01);
    take_off(own, 60);
    SILENT(own);
    take_end(own);
}

TEST(pedals_hold_soften_and_leave_held_keys_sounding) {
    take *own = start_sine();
    take_control(own, 64, 127);
    take_on(own, 72, 127);
    take_off(own, 72);
    assert_near(take_cents(own), 1200, 0.1);
    take_on(own, 60, 127);
    take_control(own, 64, 0);
    assert_near(take_cents(own), 0, 0.1);
    take_control(own, 66, 127);
    take_on(own, 72, 127);
    take_off(own, 72);
    take_off(own, 60);
    take_control(own, 67, 127);
    assert_near(take_cents(own), 0, 0.1);
    assert_near(take_level(own), 0, 0.01);
    take_control(own, 66, 0);
    SILENT(own);
    take_on(own, 60, 127);
    assert_near(take_level(own), -4, 0.01);
    take_end(own);
}

TEST(no_way_of_stopping_leaves_a_voice_or_a_pedal) {
    static const atc_message_type types[] = {ATC_MESSAGE_RELEASE_ALL, ATC_MESSAGE_SILENCE_ALL,
                                             ATC_MESSAGE_RESET};
    for (int32_t i = 0; i < 5; i++) {
        take *own = start_plain(PLATEAU, -2400, 16);
        take_on(own, 60, 127);
        take_control(own, 64, i < 3 ? 127 : 0);
        take_until(own, 0.1);
        take_send(own, i < 3 ? atc_message_make(types[i], 0, 0, 0)
                             : atc_message_make(ATC_MESSAGE_CONTROL, 0, i == 3 ? 120 : 123, 0));
        take_until(own, 0.11);
        assert_int_equal(atc_instrument_is_sounding(own->sampler), i == 0 || i == 4);
        assert_true(largest_step(own->audio, 0.05, 0.06) < TAKE_MARK / 240);
        take_on(own, 60, 127);
        take_off(own, 60);
        take_until(own, 0.4);
        assert_false(atc_instrument_is_sounding(own->sampler));
        take_end(own);
    }
}

TEST(a_stolen_voice_fades_in_five_milliseconds) {
    take *own = start_plain(PLATEAU, 0, 1);
    take_on(own, 60, 127);
    take_until(own, 0.1003);
    take_on(own, 60, 1);
    take_until(own, 0.11);
    assert_true(largest_step(own->audio, 0.05, 0.06) < TAKE_MARK / 240);
    assert_true(own->audio[2 * frame_at(0.1028)] > 0.15 && own->audio[2 * frame_at(0.1054)] < 1e-4);
    assert_int_equal(take_stats(own).stolen_voices, 1);
    take_end(own);
}

TEST(controllers_set_level_and_place_without_clicks) {
    take *own = start_plain(PLATEAU, 0, 16);
    take_on(own, 60, 127);
    const double full = take_level(own);
    take_until(own, 0.1 + 63.0 / LISTENING_RATE); // a frame before a step of the grid
    take_control(own, 7, 63.5F);
    take_control(own, 11, 63.5F);
    assert_near(take_level(own) - full, -24.08, 0.01);
    assert_true(largest_step(own->audio, 0.05, 0.1) < TAKE_MARK / 32);
    send_sysex(own, "\xF0\x7F\x7F\x04\x01\x40\x3F\xF7", 8);
    assert_near(take_level(own) - full, -36.12, 0.01);
    take_control(own, 8, 96);
    assert_near(take_level(own) - full, -48.16, 0.01);
    take_end(own);
}

TEST(registered_parameters_set_bend_range_tuning_and_vibrato_depth) {
    take *own = start_sine();
    take_on(own, 60, 127);
    take_send(own, atc_message_make(ATC_MESSAGE_BEND, 0, 0, -4096));
    assert_near(take_cents(own), -100, 0.1);
    send_rpn(own, 0, 12, 50);
    assert_near(take_cents(own), -625, 0.1);
    take_control(own, 121, 0);
    take_control(own, 6, 3); // no parameter is selected now
    send_rpn(own, 1, 80, 0);
    send_rpn(own, 2, 67, 0);
    assert_near(take_cents(own), 325, 0.1);
    send_rpn(own, 5, 2, 0);
    take_control(own, 1, 127);
    take_until(own, 0.6);
    double highest = 0;
    for (int32_t i = 0; i < 100; i++) {
        highest = fmax(highest, cents_above(own->audio, 0.35 + 0.002 * i, 0.004, TAKE_HERTZ));
    }
    assert_near(highest, 525, 8);
    take_end(own);
}

TEST(mono_mode_with_portamento_glides_from_the_last_key) {
    take *own = start_sine();
    take_control(own, 126, 1);
    take_control(own, 65, 127);
    take_control(own, 5, 4); // 512 ms
    take_on(own, 60, 127);
    assert_near(take_cents(own), 0, 0.1);
    take_on(own, 72, 127);
    take_until(own, 0.65);
    assert_near(cents_above(own->audio, 0.346, 0.02, TAKE_HERTZ), 600, 4);
    assert_near(take_cents(own), 1200, 0.1);
    assert_int_equal(take_stats(own).voices, 1);
    take_end(own);
}

// Each preset of the bank below is known by its tuning.
static double chosen(take *own, int32_t channel, float coarse, float fine, int32_t program) {
    take_send(own, atc_message_make(ATC_MESSAGE_SILENCE_ALL, 0, 0, 0));
    if (program >= 0) {
        take_send(own, atc_message_make(ATC_MESSAGE_CONTROL, channel, 0, coarse));
        take_send(own, atc_message_make(ATC_MESSAGE_CONTROL, channel, 32, fine));
        take_send(own, atc_message_make(ATC_MESSAGE_PROGRAM, channel, program, 0));
    }
    take_send(own, atc_message_make(ATC_MESSAGE_NOTE_ON, channel, 60, 127));
    return take_cents(own);
}

static sf2_builder bank_of_programs(void) {
    static const int32_t presets[][2] = {{128, 0}, {0, 5}, {0, 0}, {8, 5}, {128, 16}, {0, 5}};
    sf2_builder bank = take_bank();
    sf2_add_instrument(&bank, "plain");
    sf2_add_zone(&bank, GEN_MODE, 1, GEN_SAMPLE, SINE);
    for (int32_t i = 0; i < 6; i++) {
        sf2_add_preset(&bank, "tuned", presets[i][0], presets[i][1]);
        sf2_add_zone(&bank, GEN_CENTS, i, GEN_INSTRUMENT, 0);
    }
    return bank;
}

TEST(programs_banks_and_drums_follow_the_standard_in_force) {
    sf2_builder bank = bank_of_programs();
    take *own = take_start(&bank);
    assert_near(chosen(own, 0, 0, 0, -1), 2, 0.1);
    assert_near(chosen(own, 9, 0, 0, -1), 0, 0.1);
    assert_near(chosen(own, 9, 0, 0, 16), 4, 0.1);
    assert_near(chosen(own, 9, 0, 0, 17), 0, 0.1);
    assert_near(chosen(own, 0, 0, 0, 5), 1, 0.1);
    assert_near(chosen(own, 0, 8, 0, 5), 3, 0.1);
    assert_near(chosen(own, 0, 9, 0, 5), 1, 0.1);
    assert_near(chosen(own, 0, 8, 0, 4), 2, 0.1);
    send_sysex(own, "\xF0\x41\x10\x42\x12\x40\x12\x15\x01\x18\xF7", 11); // GS: part 2 is drums
    assert_near(chosen(own, 1, 0, 0, 16), 4, 0.1);
    send_sysex(own, "\xF0\x7E\x7F\x09\x01\xF7", 6); // General MIDI has no banks
    assert_near(chosen(own, 1, 8, 0, 5), 1, 0.1);
    send_sysex(own, "\xF0\x43\x10\x4C\x00\x00\x7E\x00\xF7", 9); // XG
    assert_near(chosen(own, 1, 0, 8, 5), 3, 0.1);
    assert_near(chosen(own, 1, 127, 0, 16), 4, 0.1);
    send_sysex(own, "\xF0\x7E\x7F\x09\x03\xF7", 6); // General MIDI 2
    assert_near(chosen(own, 9, 121, 8, 5), 3, 0.1);
    assert_near(chosen(own, 2, 120, 0, 16), 4, 0.1);
    take_end(own);

    bank = bank_of_programs();
    atc_sampler_options options = take_options();
    options.bank_number = 8;
    options.program = 5;
    own = take_start_with(&bank, options);
    assert_near(chosen(own, 9, 0, 0, -1), 3, 0.1);
    take_end(own);
}

TEST(a_note_takes_extras_and_controls_and_its_channel_a_gain) {
    sf2_builder bank = bank_of_programs();
    take *own = take_start(&bank);
    atc_note_extras extras = atc_note_extras_defaults();
    extras.voice = 3;
    extras.semitones = 0.5;
    extras.pan = -1;
    atc_message message = {.type = ATC_MESSAGE_NOTE_ON,
                           .number = 60,
                           .value = 127,
                           .note_id = 7,
                           .data = &extras,
                           .data_size = sizeof extras};
    take_send(own, message);
    assert_near(take_cents(own), 53, 0.1);
    assert_near(take_level(own), 3.01, 0.01);
    atc_note_control control = atc_note_control_defaults();
    control.changes = ATC_NOTE_PITCH | ATC_NOTE_GAIN | ATC_NOTE_EXPRESSION | ATC_NOTE_PAN;
    control.glide = control.ramp = 0.2;
    control.pitch = 2;
    control.gain = control.expression = 0.5;
    message.type = ATC_MESSAGE_NOTE_CONTROL;
    message.data = &control;
    message.data_size = sizeof control;
    take_send(own, message);
    control.pitch = 9;
    message.note_id = 8;
    take_send(own, message);
    assert_near(take_cents(own), 53 + 75, 2);
    take_until(own, 0.4);
    assert_near(take_cents(own), 253, 0.1);
    take_send(own, atc_message_channel_gain(0, 3, 9600));
    assert_near(take_level(own), -12.04 + 20 * log10(1.75), 0.05);
    take_until(own, 0.7);
    assert_near(take_level(own), -12.04 + 20 * log10(3), 0.01);
    take_end(own);
}

TEST(pitch_and_time_do_not_depend_on_the_sample_rate) {
    sf2_builder bank = take_bank();
    sf2_add_instrument(&bank, "slow");
    sf2_add_zone(&bank, GEN_MODE, 1, GEN_ATTACK, 0, GEN_SAMPLE, SINE);
    atc_sampler_options options = take_options();
    options.sample_rate = 2 * LISTENING_RATE;
    take *own = take_start_with(&bank, options);
    take_on(own, 60, 127);
    take_until(own, 1.1);
    assert_near(level_db(own->audio, 0, 0.98, 0.04), TAKE_DB - 6.02, 0.02);
    assert_near(take_cents(own), -1200, 0.1);
    take_end(own);
}

enum {
    STORM_FRAMES = 24000,
    STORM_MESSAGES = 500
};

static void make_storm(atc_message *messages, uint64_t seed) {
    static const uint8_t controllers[] = {1, 5, 7, 10, 11, 64, 65, 66, 91, 93, 120, 121, 123};
    static const uint8_t types[] = {0, 0, 0, 1, 1, 1, 1, 2, 3, 3, 3, 4, 5, 6, 12};
    uint32_t offset = 0;
    for (int32_t i = 0; i < STORM_MESSAGES; i++) {
        const uint64_t bits = atc_random_next(&seed);
        atc_message *message = &messages[i];
        offset += bits % 3 == 0 ? (uint32_t)(bits / 3 % 240) : 0;
        *message = (atc_message){.offset = offset,
                                 .type = types[atc_random_next(&seed) % sizeof types],
                                 .channel = (uint8_t)(7 + atc_random_next(&seed) % 3),
                                 .number = (uint8_t)(atc_random_next(&seed) % 16 * 8 + 1),
                                 .value = (float)atc_random_unit(&seed) * 127};
        if (message->type == ATC_MESSAGE_CONTROL) {
            message->number = controllers[atc_random_next(&seed) % sizeof controllers];
        } else if (message->type == ATC_MESSAGE_PROGRAM) {
            message->number %= 3;
        } else if (message->type == ATC_MESSAGE_CHANNEL_GAIN) {
            message->value /= 100;
            message->note_id = 300;
        }
    }
}

// A `block` of 0 stands for random sizes, 0 among them.
static void play_storm(atc_bank *bank, const test_host *host, uint64_t seed, atc_cpu cpu,
                       uint32_t block, float *out) {
    static atc_message messages[STORM_MESSAGES];
    make_storm(messages, seed);
    atc_sampler_options options = atc_sampler_options_defaults();
    options.cpu = cpu;
    options.polyphony = seed % 2 == 0 ? 6 : 64;
    atc_instrument *sampler = NULL;
    assert_ok(atc_sampler_create(bank, &options, &sampler));
    const int64_t calls = host->allocations + host->live_allocations + host->reads;
    size_t next = 0;
    for (uint32_t done = 0; done < STORM_FRAMES;) {
        uint32_t frames = block > 0 ? block : (uint32_t)(atc_random_next(&seed) % 150);
        frames = frames < STORM_FRAMES - done ? frames : STORM_FRAMES - done;
        const size_t first = next;
        for (; next < STORM_MESSAGES && messages[next].offset <= done + frames - (block > 0);
             next++) {
            messages[next].offset -= done;
        }
        atc_instrument_render(sampler, messages + first, next - first, out + 2 * done, frames);
        done += frames;
    }
    assert_int_equal(host->allocations + host->live_allocations + host->reads, calls);
    atc_instrument_stats stats;
    atc_instrument_get_stats(sampler, &stats);
    assert_true(options.polyphony == 6 ? stats.stolen_voices > 20 : stats.peak_voices > 16);
    atc_instrument_destroy(sampler);
}

TEST(blocks_and_code_paths_change_no_bit_and_render_allocates_nothing) {
    static float expected[2 * STORM_FRAMES];
    static float actual[2 * STORM_FRAMES];
    static const uint32_t blocks[] = {0, 1, 7, 64, 480};
    test_host host;
    test_host_init(&host);
    const ogg_bytes file = sf2_make_varied(true);
    atc_bank_options options = atc_bank_options_defaults();
    options.host = &host.host;
    atc_bank *bank = NULL;
    assert_ok(atc_bank_open(write_bytes("varied.sf3", file.data, file.size), &options, &bank));
    free(file.data);
    for (uint64_t seed = 0; seed < (VORBIS_LIGHT ? 2 : 8); seed++) {
        play_storm(bank, &host, seed, ATC_CPU_SCALAR, STORM_FRAMES, expected);
        assert_true(level_db(expected, 0, 0, 0.5) > -60 && level_db(expected, 0, 0, 0.5) < 20);
        for (size_t i = 0; i < 7; i++) {
            const atc_cpu cpu = i < 5 ? ATC_CPU_BEST : (i == 5 ? ATC_CPU_SSE2 : ATC_CPU_SCALAR);
            if (atc_cpu_supported(cpu)) {
                play_storm(bank, &host, seed, cpu, blocks[i < 5 ? i : 0], actual);
                assert_memory_equal(actual, expected, sizeof actual);
            }
        }
    }
    atc_bank_close(bank);
}

TEST(echoes_ring_after_the_last_voice_and_then_end) {
    sf2_builder bank = take_bank();
    sf2_add_instrument(&bank, "wet");
    sf2_add_zone(&bank, GEN_MODE, 1, GEN_REVERB, 500, GEN_CHORUS, 500, GEN_SAMPLE, SINE);
    take *own = take_start_with(&bank, atc_sampler_options_defaults());
    assert_false(atc_instrument_is_sounding(own->sampler));
    take_on(own, 60, 127);
    take_until(own, 0.1);
    take_off(own, 60);
    take_until(own, 0.3);
    assert_true(take_stats(own).voices == 0 && atc_instrument_is_sounding(own->sampler));
    assert_true(take_level(own) > -60);
    take_until(own, 3.9);
    assert_false(atc_instrument_is_sounding(own->sampler));
    assert_true(take_level(own) < -190);
    take_end(own);
}

TEST(nonsense_in_messages_is_ignored_or_held_in_range) {
    take *own = start_sine();
    take_on(own, 60, 1e9F);
    take_on(own, 200, 127);
    take_on(own, 61, NAN);
    take_control(own, 7, NAN);
    take_control(own, 255, 0);
    take_send(own, atc_message_make(ATC_MESSAGE_NOTE_ON, 16, 60, 127));
    take_send(own, atc_message_channel_gain(99, 0, 0));
    take_send(own, atc_message_channel_gain(0, NAN, 0));
    take_send(own, (atc_message){.type = ATC_MESSAGE_NOTE_CONTROL, .number = 60});
    take_send(own, (atc_message){.type = 200});
    send_sysex(own, NULL, 9);
    send_sysex(own, "\xF0\x7F\x7F\x04\x01", 5);
    assert_near(take_level(own), 0, 0.01);
    take_end(own);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(notes_start_and_end_on_their_frames),
        cmocka_unit_test(a_note_of_no_length_is_heard),
        cmocka_unit_test(overlapping_notes_of_one_key_each_last_their_length),
        cmocka_unit_test(pedals_hold_soften_and_leave_held_keys_sounding),
        cmocka_unit_test(no_way_of_stopping_leaves_a_voice_or_a_pedal),
        cmocka_unit_test(a_stolen_voice_fades_in_five_milliseconds),
        cmocka_unit_test(controllers_set_level_and_place_without_clicks),
        cmocka_unit_test(registered_parameters_set_bend_range_tuning_and_vibrato_depth),
        cmocka_unit_test(mono_mode_with_portamento_glides_from_the_last_key),
        cmocka_unit_test(programs_banks_and_drums_follow_the_standard_in_force),
        cmocka_unit_test(a_note_takes_extras_and_controls_and_its_channel_a_gain),
        cmocka_unit_test(pitch_and_time_do_not_depend_on_the_sample_rate),
        cmocka_unit_test(blocks_and_code_paths_change_no_bit_and_render_allocates_nothing),
        cmocka_unit_test(echoes_ring_after_the_last_voice_and_then_end),
        cmocka_unit_test(nonsense_in_messages_is_ignored_or_held_in_range),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

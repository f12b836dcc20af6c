#include "sampler/take.h"

#include "base/maths.h"
#include "support/heap.h"

#include <stdlib.h>

sf2_builder take_bank(void) {
    sf2_builder builder = {0};
    float sine[200];
    float plateau[200];
    float stairs[100];
    for (int32_t i = 0; i < 200; i++) {
        sine[i] = (float)(TAKE_MARK * atc_sinpi(i / 50.0));
        plateau[i] = (float)TAKE_MARK;
        stairs[i / 2] = (float)(i - i % 2 + 2) / 512;
    }
    sf2_add_sample(&builder, sine, 200, 100, 200);
    sf2_add_sample(&builder, plateau, 200, 100, 200);
    sf2_add_sample(&builder, stairs, 100, 20, 30);
    return builder;
}

atc_sampler_options take_options(void) {
    atc_sampler_options options = atc_sampler_options_defaults();
    options.dry = true;
    options.gain_db = 0;
    return options;
}

take *take_open(const char *path, atc_sampler_options options) {
    static take own;
    test_host_init(&own.host);
    own.frames = 0;
    atc_bank_options bank_options = atc_bank_options_defaults();
    bank_options.host = &own.host.host;
    assert_ok(atc_bank_open(path, &bank_options, &own.bank));
    assert_ok(atc_sampler_create(own.bank, &options, &own.sampler));
    for (int32_t channel = 0; channel < ATC_MIDI_CHANNELS; channel++) {
        take_send(&own, atc_message_make(ATC_MESSAGE_CONTROL, channel, 7, 127));
    }
    return &own;
}

take *take_start_with(sf2_builder *builder, atc_sampler_options options) {
    const ogg_bytes file = sf2_finish(builder);
    const char *path = write_bytes("take.sf2", file.data, file.size);
    free(file.data);
    return take_open(path, options);
}

take *take_start(sf2_builder *builder) {
    return take_start_with(builder, take_options());
}

void take_end(take *own) {
    atc_bank_close(own->bank);
    atc_instrument_destroy(own->sampler);
    assert_int_equal(own->host.live_allocations, 0);
    assert_int_equal(own->host.open_files, 0);
}

void take_send(take *own, atc_message message) {
    atc_instrument_render(own->sampler, &message, 1, NULL, 0);
}

void take_until(take *own, double time) {
    assert_true(time <= TAKE_SECONDS && frame_at(time) >= own->frames);
    const int64_t calls = heap_calls();
    atc_instrument_render(own->sampler, NULL, 0, own->audio + 2 * own->frames,
                          frame_at(time) - own->frames);
    assert_int_equal(heap_calls(), calls);
    own->frames = frame_at(time);
}

atc_instrument_stats take_stats(const take *own) {
    atc_instrument_stats stats;
    atc_instrument_get_stats(own->sampler, &stats);
    return stats;
}

void take_on(take *own, int32_t key, float velocity) {
    take_send(own, atc_message_make(ATC_MESSAGE_NOTE_ON, 0, key, velocity));
}

void take_off(take *own, int32_t key) {
    take_send(own, atc_message_make(ATC_MESSAGE_NOTE_OFF, 0, key, 64));
}

void take_control(take *own, int32_t controller, float value) {
    take_send(own, atc_message_make(ATC_MESSAGE_CONTROL, 0, controller, value));
}

void take_program(take *own, int32_t program) {
    take_send(own, atc_message_make(ATC_MESSAGE_PROGRAM, 0, program, 0));
}

static double play_on(take *own) {
    const double from = (double)own->frames / LISTENING_RATE;
    take_until(own, from + 0.1);
    return from + 0.05;
}

double take_level(take *own) {
    return level_db(own->audio, 0, play_on(own), 0.05) - TAKE_DB;
}

double take_cents(take *own) {
    return cents_above(own->audio, play_on(own), 0.05, TAKE_HERTZ);
}

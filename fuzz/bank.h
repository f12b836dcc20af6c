// Opens the input as a bank. If it opens, it plays, with messages from its own last bytes.
#ifndef ATC_FUZZ_BANK_H
#define ATC_FUZZ_BANK_H

#include "fuzz.h"

#include "attacca/sampler.h"

#include <math.h>

enum {
    MAX_PRESETS = 6,
    FRAMES = 100,
    BORROWED_MESSAGES = 8
};

typedef struct input {
    const uint8_t *data;
    size_t size;
} input;

static atc_status open_file(void *context, const char *path, void **file, uint64_t *bytes) {
    // Any other name is the input again, so that it can include itself.
    static const uint8_t wav[244] = "RIFF\xEC\0\0\0WAVEfmt "
                                    "\x10\0\0\0\1\0\2\0\x40\x1F\0\0\0\x7D\0\0\4\0\x10\0data\xC8\0\0"
                                    "\0some sound, and then silence";
    static input sample = {wav, sizeof wav};
    input *given = strstr(path, ".wav") != NULL ? &sample : context;
    *file = given;
    *bytes = given->size;
    return ATC_OK;
}

static atc_status read_file(void *context, void *file, uint64_t offset, void *out, size_t bytes) {
    (void)context;
    const input *given = file;
    FUZZ_CHECK(offset <= given->size && bytes <= given->size - offset);
    memcpy(out, given->data + offset, bytes);
    return ATC_OK;
}

static void close_file(void *context, void *file) {
    (void)context;
    (void)file;
}

static void count_errors(void *context, const atc_diagnostic *diagnostic) {
    *(int32_t *)context += diagnostic->severity == ATC_SEVERITY_ERROR;
}

static void render(atc_instrument *sampler, atc_message message, size_t frames) {
    float out[2 * FRAMES];
    atc_instrument_render(sampler, &message, 1, out, frames);
    for (size_t i = 0; i < 2 * frames; i++) {
        FUZZ_CHECK(isfinite(out[i]));
    }
}

static void play(atc_bank *bank, const input *given) {
    atc_sampler_options options = atc_sampler_options_defaults();
    options.sample_rate = 8000;
    options.polyphony = 6;
    options.dry = given->size % 2 == 0;
    atc_instrument *sampler = NULL;
    FUZZ_CHECK(atc_sampler_create(bank, &options, &sampler) == ATC_OK);
    atc_note_extras extras = atc_note_extras_defaults();
    for (extras.voice = 0; extras.voice < MAX_PRESETS; extras.voice++) {
        atc_message note = atc_message_make(ATC_MESSAGE_NOTE_ON, 0, 10 + 23 * extras.voice, 100);
        note.data = &extras;
        note.data_size = sizeof extras;
        render(sampler, note, FRAMES);
    }
    render(sampler, atc_message_make(ATC_MESSAGE_CONTROL, 0, 1, 100), FRAMES);
    render(sampler, atc_message_make(ATC_MESSAGE_NOTE_OFF, 0, 56, 0), FRAMES);
    for (size_t i = 1; i <= BORROWED_MESSAGES && 3 * i <= given->size; i++) {
        const uint8_t *bytes = given->data + given->size - 3 * i;
        atc_message message = atc_message_make(bytes[0] % 16, 0, bytes[1], bytes[2]);
        message.data = bytes;
        message.data_size = message.type == ATC_MESSAGE_SYSEX ? 3 * (uint32_t)i : 0;
        render(sampler, message, 5);
    }
    render(sampler, atc_message_make(ATC_MESSAGE_RELEASE_ALL, 0, 0, 0), FRAMES);
    render(sampler, atc_message_make(ATC_MESSAGE_SILENCE_ALL, 0, 0, 0), FRAMES);
    render(sampler, atc_message_make(ATC_MESSAGE_SILENCE_ALL, 0, 0, 0), FRAMES);
    atc_instrument_stats stats;
    atc_instrument_get_stats(sampler, &stats);
    FUZZ_CHECK(stats.voices == 0 && !(options.dry && atc_instrument_is_sounding(sampler)));
    atc_instrument_destroy(sampler);
}

static void fuzz_bank(const char *path, const uint8_t *data, size_t size) {
    input given = {data, size};
    int32_t errors = 0;
    atc_host host = atc_host_defaults();
    host.file_context = &given;
    host.open_file = open_file;
    host.read_file = read_file;
    host.close_file = close_file;
    host.report_context = &errors;
    host.report = count_errors;
    atc_bank_options options = atc_bank_options_defaults();
    options.host = &host;
    options.memory_limit = 1U << 18U;
    atc_bank *bank = NULL;
    const atc_status status = atc_bank_open(path, &options, &bank);
    FUZZ_CHECK((status == ATC_OK) == (errors == 0));
    if (status == ATC_OK) {
        play(bank, &given);
    }
    atc_bank_close(bank);
}

#endif

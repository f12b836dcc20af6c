// Reads a bank's audio, a preset at a time.
#include "sampler/bank.h"
#include "synth/note_messages.h"

#include <inttypes.h>
#include <math.h>

// Smaller samples could turn subnormal under a voice's gain, and slow it down.
#define FAINTEST 1e-10F

static void mend_loop(atc_bank *bank, const atc_sample *sample, atc_sample_audio *audio) {
    const int32_t start = atc_min32(audio->loop_start, audio->loop_end);
    const int32_t end = atc_max32(audio->loop_start, audio->loop_end);
    if (sample->looped && (start != audio->loop_start || start < 0 || end > audio->frames)) {
        ATC_BANK_WARN(bank, "bad-loop", "set the loop again in a sample editor",
                      "sample \"%s\" has %d frames but loops from %d to %d, so the loop is moved "
                      "inside it",
                      sample->name, audio->frames, audio->loop_start, audio->loop_end);
    }
    audio->loop_start = atc_max32(0, atc_min32(start, audio->frames));
    audio->loop_end = atc_max32(0, atc_min32(end, audio->frames));
}

static atc_status explain(atc_bank *bank, const atc_sample *sample, atc_status status) {
    if (status == ATC_LIMIT_EXCEEDED) {
        return ATC_FAIL(&bank->reporter, status, "bank-too-large",
                        "load only the presets in use, or raise memory_limit",
                        "sample \"%s\" would take the bank's audio past %" PRIu64 " bytes",
                        sample->name, bank->memory_limit);
    }
    return ATC_FAIL(&bank->reporter, status, "unreadable-sample", "",
                    "cannot load sample \"%s\": %s", sample->name, atc_status_text(status));
}

static atc_status load_sample(atc_bank *bank, int32_t index) {
    atc_sample *sample = &bank->samples[index];
    if (sample->loaded) {
        return ATC_OK;
    }
    const uint64_t room = (bank->memory_limit - bank->loaded_bytes) / sizeof(float);
    atc_sample_audio audio = {0};
    const atc_status status = bank->format->load_sample(
        bank, index, atc_min64((int64_t)room, ATC_MAX_SAMPLE_FRAMES), &audio);
    if (status == ATC_INVALID_DATA) {
        ATC_BANK_WARN(bank, "bad-sample", "replace the sample",
                      "sample \"%s\" cannot be decoded, and stays silent", sample->name);
        audio = (atc_sample_audio){0};
    } else if (status != ATC_OK) {
        return explain(bank, sample, status);
    } else {
        mend_loop(bank, sample, &audio);
    }
    const size_t floats = (size_t)audio.frames * (size_t)audio.channels;
    for (size_t i = 0; i < floats; i++) {
        audio.data[i] = fabsf(audio.data[i]) < FAINTEST ? 0 : audio.data[i];
    }
    sample->audio = audio;
    atomic_store_explicit(&sample->loaded, true, memory_order_release);
    bank->loaded_bytes += floats * sizeof(float);
    bank->loaded_samples++;
    return ATC_OK;
}

static atc_status load_regions(atc_bank *bank, const atc_preset *preset) {
    for (int32_t i = 0; i < preset->region_count; i++) {
        ATC_TRY(load_sample(bank, preset->regions[i].sample));
    }
    return ATC_OK;
}

static void name_substitute(atc_bank *bank, int32_t bank_number, int32_t program,
                            const atc_preset *preset) {
    const int32_t choice = atc_min32(bank_number, ATC_DRUM_BANK) * ATC_MIDI_NUMBERS + program;
    uint8_t *named = &bank->substitutes_named[choice / 8];
    const uint8_t bit = (uint8_t)(1U << (uint32_t)(choice % 8));
    if ((*named & bit) == 0) {
        *named |= bit;
        ATC_BANK_WARN(bank, "missing-preset", "choose another program, or a bank that has it",
                      "there is no program %d in bank %d, so \"%s\" plays instead", program,
                      bank_number, preset->name);
    }
}

atc_status atc_bank_load_preset(atc_bank *bank, int32_t bank_number, int32_t program) {
    if (bank == NULL || bank_number < 0 || program < 0 || program >= ATC_MIDI_NUMBERS) {
        return ATC_INVALID_ARGUMENT;
    }
    const atc_preset *preset = atc_bank_choose(bank, bank_number, program);
    // A bank of one sound is meant to play whatever is asked for.
    if (bank->preset_count > 1 &&
        (preset->bank_number != bank_number || preset->program != program)) {
        name_substitute(bank, bank_number, program, preset);
    }
    return load_regions(bank, preset);
}

atc_status atc_bank_load_for(atc_bank *bank, const atc_message *messages, size_t message_count) {
    if (bank == NULL || (messages == NULL && message_count > 0)) {
        return ATC_INVALID_ARGUMENT;
    }
    atc_midi_channels channels;
    atc_channels_init(&channels, 0, -1, bank->first_controllers);
    int32_t loaded[ATC_MIDI_CHANNELS] = {0}; // each channel's last choice, from 1
    for (size_t i = 0; i < message_count; i++) {
        atc_message message = messages[i];
        if (!atc_message_tidy(&message)) {
            continue;
        }
        atc_channels_apply(&channels, &message);
        if (message.type != ATC_MESSAGE_NOTE_ON) {
            continue;
        }
        const atc_midi_channel *channel = &channels.at[message.channel];
        const int32_t choice = channel->bank_number * ATC_MIDI_NUMBERS + channel->program + 1;
        const atc_preset *named = atc_bank_preset_at(bank, atc_note_extras_of(&message).voice);
        if (named != NULL) {
            ATC_TRY(load_regions(bank, named));
        } else if (loaded[message.channel] != choice) {
            loaded[message.channel] = choice;
            ATC_TRY(atc_bank_load_preset(bank, channel->bank_number, channel->program));
        }
    }
    return ATC_OK;
}

atc_status atc_bank_load_all(atc_bank *bank) {
    if (bank == NULL) {
        return ATC_INVALID_ARGUMENT;
    }
    for (int32_t i = 0; i < bank->preset_count; i++) {
        ATC_TRY(load_regions(bank, &bank->presets[i]));
    }
    atc_bank_close_format(bank);
    return ATC_OK;
}

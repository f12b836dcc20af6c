#include "synth/sysex.h"

#include "base/util.h"

enum {
    ANY = -1,
    NOTES_IN_OCTAVE = 12
};

#define PATTERN(...) (const int16_t[]){__VA_ARGS__}, ATC_COUNT(((const int16_t[]){__VA_ARGS__}))
#define UNIVERSAL(...) PATTERN(0xF0, 0x7E, ANY, __VA_ARGS__)
#define REAL_TIME(...) PATTERN(0xF0, 0x7F, ANY, __VA_ARGS__)
#define GS(...) PATTERN(0xF0, 0x41, ANY, 0x42, 0x12, __VA_ARGS__)
#define XG(...) PATTERN(0xF0, 0x43, ANY, 0x4C, __VA_ARGS__)

// The `values` bytes after the pattern, or null if the message is another or is cut short.
static const uint8_t *match(const atc_message *message, size_t values, const int16_t *pattern,
                            size_t length) {
    const uint8_t *bytes = message->data;
    if (bytes == NULL || message->data_size < length + values) {
        return NULL;
    }
    for (size_t i = 0; i < length + values; i++) {
        if (i < length && pattern[i] != ANY ? bytes[i] != pattern[i] : bytes[i] > 0x7F) {
            return NULL;
        }
    }
    return bytes + length;
}

bool atc_sysex_is_reset(const atc_message *message, atc_midi_standard *standard) {
    if (match(message, 0, UNIVERSAL(0x09, 0x01))) {
        *standard = ATC_STANDARD_GM;
    } else if (match(message, 0, UNIVERSAL(0x09, 0x03))) {
        *standard = ATC_STANDARD_GM2;
    } else if (match(message, 0, XG(0x00, 0x00, 0x7E)) || match(message, 0, XG(0x00, 0x00, 0x7F))) {
        *standard = ATC_STANDARD_XG;
    } else if (match(message, 0, UNIVERSAL(0x09, 0x02)) ||
               match(message, 0, GS(0x40, 0x00, 0x7F)) || match(message, 0, GS(0x00, 0x00, 0x7F))) {
        *standard = ATC_STANDARD_GS;
    } else {
        return false;
    }
    return true;
}

static void set_drums(atc_midi_channel *channel, bool drums) {
    channel->drums = drums;
    channel->bank_number = drums ? ATC_PERCUSSION_BANK : 0;
}

static void set_scale(atc_midi_channel *channel, const uint8_t *values, bool wide) {
    for (int32_t i = 0; i < NOTES_IN_OCTAVE; i++) {
        channel->scale_cents[i] =
            wide ? (float)(values[2 * i] * 128 + values[2 * i + 1] - 8192) * (100.0F / 8192)
                 : (float)(values[i] - 64);
    }
}

static void apply_scale_tuning(atc_midi_channels *channels, const atc_message *message, bool wide) {
    const int16_t form = wide ? 0x09 : 0x08;
    const size_t size = 3 + (wide ? 2U : 1U) * NOTES_IN_OCTAVE;
    const uint8_t *values = match(message, size, UNIVERSAL(0x08, form));
    values = values != NULL ? values : match(message, size, REAL_TIME(0x08, form));
    for (uint32_t i = 0; values != NULL && i < ATC_MIDI_CHANNELS; i++) {
        if ((values[2 - i / 7] >> (i % 7)) % 2 != 0) {
            set_scale(&channels->at[i], values + 3, wide);
        }
    }
}

static void apply_device_control(atc_midi_channels *channels, const atc_message *message) {
    const uint8_t *values = match(message, 3, REAL_TIME(0x04));
    if (values == NULL) {
        return;
    }
    const int32_t value = values[2] * 128 + values[1];
    if (values[0] == 0x01) {
        channels->master_volume = (float)atc_min32(value, 127 * 128) / (127 * 128);
    } else if (values[0] == 0x03) {
        channels->master_fine_cents = (float)(value - 8192) * (100.0F / 8192);
    } else if (values[0] == 0x04) {
        channels->master_coarse_cents = (float)(values[2] - 64) * 100;
    }
}

static void apply_gs_part(atc_midi_channels *channels, const atc_message *message) {
    const uint8_t *values = match(message, 3, GS(0x40));
    if (values == NULL || values[0] / 16 != 1) {
        return;
    }
    // The drum part is numbered first.
    const int32_t part = values[0] % 16;
    atc_midi_channel *channel = &channels->at[part == 0 ? 9 : part - (part < 10)];
    if (values[1] == 0x15) {
        set_drums(channel, values[2] != 0);
    } else if (match(message, NOTES_IN_OCTAVE, GS(0x40, ANY, 0x40))) {
        set_scale(channel, values + 2, false);
    }
}

void atc_sysex_apply(atc_midi_channels *channels, const atc_message *message) {
    apply_device_control(channels, message);
    apply_scale_tuning(channels, message, false);
    apply_scale_tuning(channels, message, true);
    apply_gs_part(channels, message);

    const uint8_t *volume = match(message, 1, GS(0x40, 0x00, 0x04));
    volume = volume != NULL ? volume : match(message, 1, XG(0x00, 0x00, 0x04));
    if (volume != NULL) {
        channels->master_volume = (float)*volume / 127;
    }
    const uint8_t *part = match(message, 3, XG(0x08));
    if (part != NULL && part[0] < ATC_MIDI_CHANNELS && part[1] == 0x07) {
        set_drums(&channels->at[part[0]], part[2] != 0);
        channels->at[part[0]].controllers[ATC_CC_BANK] = part[2] != 0 ? 127 : 0;
    }
    for (int32_t i = 0; i < ATC_MIDI_CHANNELS; i++) {
        channels->at[i].revision++;
    }
}

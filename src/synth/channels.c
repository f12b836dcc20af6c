#include "synth/channels.h"

#include "base/util.h"
#include "synth/sysex.h"

#include <math.h>

enum {
    DRUM_CHANNEL = 9,
    CENTRE = 8192,
    GM2_DRUMS = 120,
    GM2_MELODY = 121,
    XG_EFFECTS_KIT = 126,
    XG_DRUMS = 127
};

float atc_controller_default(int32_t controller) {
    if (atc_controller_selects(controller)) {
        return 127; // no parameter
    }
    switch (controller) {
    case ATC_CC_VOLUME:
        return 100;
    case ATC_CC_BALANCE:
    case ATC_CC_PAN:
        return 64;
    case ATC_CC_EXPRESSION:
        return 127;
    case ATC_CC_REVERB:
        return 40;
    default:
        return controller >= ATC_CC_FIRST_SOUND && controller <= ATC_CC_LAST_SOUND ? 64 : 0;
    }
}

static float first_value(const atc_midi_channels *channels, int32_t controller) {
    return channels->first_controllers == NULL || atc_controller_selects(controller)
               ? atc_controller_default(controller)
               : channels->first_controllers[controller];
}

// The ones that the MIDI association's practice RP-015 names: volume, pan and sends stay.
bool atc_controller_resets(int32_t controller) {
    return controller == ATC_CC_MODULATION || controller == ATC_CC_EXPRESSION ||
           (controller >= ATC_CC_SUSTAIN && controller <= ATC_CC_SOFT) ||
           atc_controller_selects(controller);
}

static void reset_controllers(const atc_midi_channels *channels, atc_midi_channel *channel) {
    for (int32_t controller = 0; controller < ATC_MIDI_NUMBERS; controller++) {
        if (atc_controller_resets(controller)) {
            channel->controllers[controller] = first_value(channels, controller);
        }
    }
    memset(channel->key_pressures, 0, sizeof channel->key_pressures);
    channel->pressure = 0;
    channel->bend = 0;
    channel->glide_once = false;
}

static void reset(atc_midi_channels *channels, atc_midi_standard standard) {
    channels->standard = standard;
    channels->master_volume = 1;
    channels->master_fine_cents = 0;
    channels->master_coarse_cents = 0;
    for (int32_t i = 0; i < ATC_MIDI_CHANNELS; i++) {
        atc_midi_channel *channel = &channels->at[i];
        const int32_t general_bank = i == DRUM_CHANNEL ? ATC_PERCUSSION_BANK : 0;
        *channel = (atc_midi_channel){
            .revision = channel->revision + 1,
            .registered = {[ATC_RPN_BEND_RANGE] = 2 * 128,
                           [ATC_RPN_FINE_TUNING] = CENTRE,
                           [ATC_RPN_COARSE_TUNING] = CENTRE,
                           [ATC_RPN_MODULATION_RANGE] = 64},
            .bank_number = channels->first_program < 0 ? general_bank : channels->first_bank_number,
            .program = atc_max32(channels->first_program, 0),
            .glide_key = -1,
            .last_key = -1,
        };
        for (int32_t controller = 0; controller < ATC_MIDI_NUMBERS; controller++) {
            channel->controllers[controller] = first_value(channels, controller);
        }
        channel->drums = channel->bank_number == ATC_PERCUSSION_BANK;
        if (channel->drums) {
            channel->controllers[ATC_CC_BANK] = standard == ATC_STANDARD_XG ? XG_DRUMS : 0;
        } else if (channel->bank_number < ATC_MIDI_NUMBERS) {
            channel->controllers[ATC_CC_BANK] = (float)channel->bank_number;
        }
    }
}

void atc_channels_init(atc_midi_channels *channels, int32_t bank_number, int32_t program,
                       const float *controllers) {
    *channels = (atc_midi_channels){.first_bank_number = bank_number,
                                    .first_program = program,
                                    .first_controllers = controllers};
    reset(channels, ATC_STANDARD_GS);
}

bool atc_message_tidy(atc_message *message) {
    if (message->type == ATC_MESSAGE_SYSEX) {
        atc_midi_standard standard = ATC_STANDARD_GS;
        if (atc_sysex_is_reset(message, &standard)) {
            message->type = ATC_MESSAGE_RESET;
        }
        return true;
    }
    if (message->type > ATC_MESSAGE_SYSEX) {
        return message->type <= ATC_MESSAGE_RESET;
    }
    const bool bend = message->type == ATC_MESSAGE_BEND;
    const bool numbered = message->type <= ATC_MESSAGE_PROGRAM;
    if (message->channel >= ATC_MIDI_CHANNELS || isnan(message->value) ||
        (numbered && message->number >= ATC_MIDI_NUMBERS)) {
        return false;
    }
    message->value = (float)atc_clamp(message->value, bend ? -CENTRE : 0, bend ? CENTRE - 1 : 127);
    if (fabsf(message->value) < 1e-6F) {
        message->value = 0;
    }
    if (message->type == ATC_MESSAGE_NOTE_ON && message->value == 0) {
        message->type = ATC_MESSAGE_NOTE_OFF;
        message->value = 64;
    }
    return true;
}

static void change_program(atc_midi_standard standard, atc_midi_channel *channel, int32_t program) {
    const int32_t coarse = (int32_t)channel->controllers[ATC_CC_BANK];
    const int32_t fine = (int32_t)channel->controllers[ATC_CC_BANK_FINE];
    int32_t bank_number = standard == ATC_STANDARD_GM ? 0 : coarse;
    if (standard == ATC_STANDARD_XG) {
        channel->drums = coarse >= XG_EFFECTS_KIT;
        bank_number = coarse == 0 ? fine : coarse;
    } else if (standard == ATC_STANDARD_GM2 && (coarse == GM2_DRUMS || coarse == GM2_MELODY)) {
        channel->drums = coarse == GM2_DRUMS;
        bank_number = fine;
    }
    channel->bank_number = channel->drums ? ATC_PERCUSSION_BANK : bank_number;
    channel->program = program;
}

static void enter_data(atc_midi_channel *channel, int32_t controller, int32_t value) {
    const int32_t parameter = (int32_t)channel->controllers[ATC_CC_RPN_FINE];
    if (channel->nrpn_selected || channel->controllers[ATC_CC_RPN] >= 1 ||
        parameter >= ATC_RPN_COUNT) {
        return;
    }
    int32_t *data = &channel->registered[parameter];
    const int32_t unit = parameter == ATC_RPN_COARSE_TUNING ? 128 : 1;
    if (controller == ATC_CC_DATA) {
        *data = value * 128;
    } else if (controller == ATC_CC_DATA_FINE) {
        *data = *data - *data % 128 + value;
    } else {
        *data += controller == ATC_CC_DATA_UP ? unit : -unit;
        *data = atc_max32(0, atc_min32(*data, 2 * CENTRE - 1));
    }
}

static void control(const atc_midi_channels *channels, atc_midi_channel *channel,
                    int32_t controller, float value) {
    channel->controllers[controller] = value;
    switch (controller) {
    case ATC_CC_DATA:
    case ATC_CC_DATA_FINE:
    case ATC_CC_DATA_UP:
    case ATC_CC_DATA_DOWN:
        enter_data(channel, controller, (int32_t)value);
        break;
    case ATC_CC_NRPN:
    case ATC_CC_NRPN_FINE:
    case ATC_CC_RPN:
    case ATC_CC_RPN_FINE:
        channel->nrpn_selected = controller <= ATC_CC_NRPN;
        break;
    case ATC_CC_PORTAMENTO_KEY:
        channel->last_key = (int32_t)value;
        channel->glide_once = true;
        break;
    case ATC_CC_RESET:
        reset_controllers(channels, channel);
        break;
    case ATC_CC_MONO:
    case ATC_CC_POLY:
        channel->mono = controller == ATC_CC_MONO;
        break;
    default:
        break;
    }
}

static void strike(atc_midi_channel *channel, int32_t key) {
    const bool glides = channel->glide_once || atc_channel_is_on(channel, ATC_CC_PORTAMENTO);
    channel->glide_key = glides && !channel->drums ? channel->last_key : -1;
    channel->glide_once = false;
    channel->last_key = key;
    if (channel->key_pressures[key] != 0) {
        channel->key_pressures[key] = 0;
        channel->revision++;
    }
}

static void apply_to_channel(atc_midi_channels *channels, const atc_message *message) {
    atc_midi_channel *channel = &channels->at[message->channel];
    switch (message->type) {
    case ATC_MESSAGE_NOTE_ON:
        strike(channel, message->number);
        return;
    case ATC_MESSAGE_PROGRAM:
        change_program(channels->standard, channel, message->number);
        return;
    case ATC_MESSAGE_KEY_PRESSURE:
        channel->key_pressures[message->number] = message->value;
        break;
    case ATC_MESSAGE_CONTROL:
        control(channels, channel, message->number, message->value);
        break;
    case ATC_MESSAGE_CHANNEL_PRESSURE:
        channel->pressure = message->value;
        break;
    case ATC_MESSAGE_BEND:
        channel->bend = message->value;
        break;
    default:
        return;
    }
    channel->revision++;
}

void atc_channels_apply(atc_midi_channels *channels, const atc_message *message) {
    if (message->type < ATC_MESSAGE_SYSEX) {
        apply_to_channel(channels, message);
    } else if (message->type == ATC_MESSAGE_SYSEX) {
        atc_sysex_apply(channels, message);
    } else if (message->type == ATC_MESSAGE_RESET) {
        atc_midi_standard standard = ATC_STANDARD_GS;
        (void)atc_sysex_is_reset(message, &standard);
        reset(channels, standard);
    } else {
        for (int32_t i = 0; i < ATC_MIDI_CHANNELS; i++) {
            channels->at[i].controllers[ATC_CC_SUSTAIN] = 0;
            channels->at[i].controllers[ATC_CC_SOSTENUTO] = 0;
            channels->at[i].revision++;
        }
    }
}

float atc_channels_cents(const atc_midi_channels *channels, int32_t channel, int32_t key) {
    const atc_midi_channel *own = &channels->at[channel];
    const int32_t semitones = own->registered[ATC_RPN_COARSE_TUNING] / 128 - 64;
    const float fine = (float)(own->registered[ATC_RPN_FINE_TUNING] - CENTRE) * (100.0F / CENTRE);
    const float shared = channels->master_coarse_cents + channels->master_fine_cents;
    return (float)semitones * 100 + fine + (own->drums ? 0 : shared + own->scale_cents[key % 12]);
}

#include "sequence/chase.h"

#include "base/random.h"
#include "base/util.h"
#include "midi/format.h"
#include "synth/sysex.h"

enum {
    UNSET = -1,
    NO_PARAMETER = 0x3FFF,
    NOT_REGISTERED = 0x4000,
    CENTRE = 8192,
    CC_HOLD_2 = 69,
};

static const uint8_t pedals[] = {ATC_CC_SUSTAIN, ATC_CC_SOSTENUTO, CC_HOLD_2};
static const uint8_t bank_selects[] = {ATC_CC_BANK, ATC_CC_BANK_FINE};

// ---- Listening

void atc_chase_clear(atc_chase *chase) {
    for (int32_t i = 0; i < ATC_MIDI_CHANNELS; i++) {
        atc_chased_channel *channel = &chase->channels[i];
        *channel = (atc_chased_channel){.program = UNSET, .program_bank = {UNSET, UNSET}};
        for (int32_t number = 0; number < ATC_MIDI_NUMBERS; number++) {
            channel->controllers[number] = UNSET;
        }
    }
    chase->standard = ATC_STANDARD_GS;
    chase->begins_with_reset = false;
    chase->sysex_count = 0;
}

static int32_t selected_parameter(const atc_chased_channel *channel) {
    const float *fine =
        &channel->controllers[channel->nrpn_selected ? ATC_CC_NRPN_FINE : ATC_CC_RPN_FINE];
    const int32_t number =
        (fine[1] < 0 ? 127 : (int32_t)fine[1]) * 128 + (fine[0] < 0 ? 127 : (int32_t)fine[0]);
    return number + (channel->nrpn_selected ? NOT_REGISTERED : 0);
}

static int32_t find_parameter(const atc_chased_channel *channel, int32_t number) {
    int32_t index = 0;
    while (index < channel->parameter_count && channel->parameters[index].number != number) {
        index++;
    }
    return index;
}

static atc_chased_parameter default_parameter(int32_t number) {
    atc_chased_parameter parameter = {(uint16_t)number, CENTRE, false};
    if (number == ATC_RPN_MODULATION_RANGE) {
        parameter.value = 64;
        parameter.fine = true;
    } else if (number == ATC_RPN_BEND_RANGE) {
        parameter.value = 2 * 128;
    } else if (number > ATC_RPN_COARSE_TUNING && number < ATC_RPN_MODULATION_RANGE) {
        parameter.value = 0; // the tuning program and bank
    }
    return parameter;
}

static void enter_data(atc_chased_channel *channel, int32_t controller, int32_t value) {
    const int32_t number = selected_parameter(channel);
    const int32_t index = find_parameter(channel, number);
    if (number % NOT_REGISTERED == NO_PARAMETER || index == ATC_CHASED_PARAMETERS) {
        return;
    }
    atc_chased_parameter *parameter = &channel->parameters[index];
    if (index == channel->parameter_count) {
        channel->parameter_count++;
        *parameter = default_parameter(number);
    }
    const int32_t unit = number == ATC_RPN_COARSE_TUNING ? 128 : 1;
    int32_t data = parameter->value + (controller == ATC_CC_DATA_UP ? unit : -unit);
    if (controller == ATC_CC_DATA) {
        data = value * 128;
    } else if (controller == ATC_CC_DATA_FINE) {
        data = parameter->value / 128 * 128 + value;
    }
    parameter->value = (uint16_t)atc_max32(0, atc_min32(data, 2 * CENTRE - 1));
    parameter->fine = controller != ATC_CC_DATA;
}

static bool is_data_entry(int32_t number) {
    return number == ATC_CC_DATA || number == ATC_CC_DATA_FINE || number == ATC_CC_DATA_UP ||
           number == ATC_CC_DATA_DOWN;
}

static void note_control(atc_chased_channel *channel, int32_t number, float value) {
    if (is_data_entry(number)) {
        enter_data(channel, number, (int32_t)value);
    } else if (number == ATC_CC_RESET) {
        for (int32_t i = 0; i < ATC_MIDI_NUMBERS; i++) {
            channel->controllers[i] = atc_controller_resets(i) ? UNSET : channel->controllers[i];
        }
        channel->bend = channel->pressure = 0;
    } else if (number >= ATC_CC_MONO) {
        channel->mono = number == ATC_CC_MONO;
    } else if (number < ATC_CC_SOUND_OFF && number != ATC_CC_PORTAMENTO_KEY) {
        channel->controllers[number] = value;
        if (atc_controller_selects(number)) {
            channel->nrpn_selected = number <= ATC_CC_NRPN;
        }
    }
}

static uint64_t hash_bytes(const uint8_t *bytes, size_t count, uint64_t hash) {
    for (size_t i = 0; i < count; i++) {
        hash = atc_hash_combine(hash, bytes[i]);
    }
    return hash;
}

// How many first bytes say what a message sets, so that a later one with the same replaces it.
static size_t address_size(const uint8_t *bytes, size_t size) {
    enum {
        ROLAND = 0x41,
        YAMAHA = 0x43,
        REAL_TIME = 0x7F,
        DEVICE_CONTROL = 4
    };
    if (size == 8 && bytes[1] == REAL_TIME && bytes[3] == DEVICE_CONTROL) {
        return 5;
    }
    if (size > 8 && (bytes[1] == ROLAND || bytes[1] == YAMAHA)) {
        return bytes[1] == ROLAND ? 8 : 7;
    }
    return size;
}

static int32_t find_sysex(const atc_chase *chase, uint64_t address) {
    int32_t index = 0;
    while (index < chase->sysex_count && chase->sysex[index].address != address) {
        index++;
    }
    return index;
}

static void note_sysex(atc_chase *chase, const atc_message *message) {
    const uint32_t size = message->data_size;
    const uint64_t address = hash_bytes(message->data, address_size(message->data, size), size);
    const int32_t index = find_sysex(chase, address);
    if (index < chase->sysex_count) {
        memmove(&chase->sysex[index], &chase->sysex[index + 1],
                (size_t)(--chase->sysex_count - index) * sizeof *chase->sysex);
    }
    if (chase->sysex_count < ATC_CHASED_SYSEX) {
        chase->sysex[chase->sysex_count++] =
            (atc_chased_sysex){address, hash_bytes(message->data, size, 0), message->data, size};
    }
}

static void note_system(atc_chase *chase, const atc_message *message) {
    if (message->type == ATC_MESSAGE_RESET) {
        atc_chase_clear(chase);
        chase->begins_with_reset = atc_sysex_is_reset(message, &chase->standard);
    }
    if (message->type == ATC_MESSAGE_SYSEX ||
        (message->type == ATC_MESSAGE_RESET && chase->begins_with_reset)) {
        note_sysex(chase, message);
        return;
    }
    for (int32_t i = 0; i < ATC_MIDI_CHANNELS; i++) {
        for (size_t pedal = 0; pedal < ATC_COUNT(pedals); pedal++) {
            chase->channels[i].controllers[pedals[pedal]] = UNSET;
        }
    }
}

void atc_chase_note(atc_chase *chase, const atc_message *message) {
    atc_message tidy = *message;
    if (tidy.type <= ATC_MESSAGE_KEY_PRESSURE || tidy.type > ATC_MESSAGE_RESET ||
        !atc_message_tidy(&tidy)) {
        return;
    }
    if (tidy.type >= ATC_MESSAGE_SYSEX) {
        note_system(chase, &tidy);
        return;
    }
    atc_chased_channel *channel = &chase->channels[tidy.channel];
    if (tidy.type == ATC_MESSAGE_CONTROL) {
        note_control(channel, tidy.number, tidy.value);
    } else if (tidy.type == ATC_MESSAGE_PROGRAM) {
        channel->program = tidy.number;
        channel->program_bank[0] = channel->controllers[ATC_CC_BANK];
        channel->program_bank[1] = channel->controllers[ATC_CC_BANK_FINE];
    } else {
        *(tidy.type == ATC_MESSAGE_BEND ? &channel->bend : &channel->pressure) = tidy.value;
    }
}

// ---- Sending

typedef struct channel_move {
    int32_t index;
    atc_midi_standard standard;
    atc_chased_channel *from;
    const atc_chased_channel *to;
    atc_outbox *outbox;
} channel_move;

static void send(const channel_move *move, atc_message_type type, int32_t number, float value) {
    atc_outbox_put(move->outbox, atc_message_make(type, move->index, number, value));
}

static float default_value(const channel_move *move, int32_t number) {
    const bool drums = move->index == ATC_MIDI_DRUM_CHANNEL;
    if (number == ATC_CC_BANK && move->standard == ATC_STANDARD_GM2) {
        return drums ? 120 : 121;
    }
    if (number == ATC_CC_BANK && move->standard == ATC_STANDARD_XG) {
        return drums ? 127 : 0;
    }
    return atc_controller_default(number);
}

static void send_control(const channel_move *move, int32_t number, float value) {
    send(move, ATC_MESSAGE_CONTROL, number, value < 0 ? default_value(move, number) : value);
    move->from->controllers[number] = value;
}

static void move_control(const channel_move *move, int32_t number, float value) {
    if (move->from->controllers[number] != value) {
        send_control(move, number, value);
    }
}

static void move_program(const channel_move *move, bool again) {
    const atc_chased_channel *from = move->from;
    const atc_chased_channel *to = move->to;
    if ((again && to->program >= 0) || from->program != to->program ||
        from->program_bank[0] != to->program_bank[0] ||
        from->program_bank[1] != to->program_bank[1]) {
        for (size_t i = 0; i < ATC_COUNT(bank_selects); i++) {
            move_control(move, bank_selects[i], to->program_bank[i]);
        }
        send(move, ATC_MESSAGE_PROGRAM, atc_max32((int32_t)to->program, 0), 0);
    }
}

static void send_parameter(const channel_move *move, atc_chased_parameter parameter) {
    move->from->nrpn_selected = parameter.number >= NOT_REGISTERED;
    const int32_t select = move->from->nrpn_selected ? ATC_CC_NRPN : ATC_CC_RPN;
    const int32_t number = parameter.number % NOT_REGISTERED / 128;
    const int32_t value = parameter.value / 128;
    send_control(move, select, (float)number);
    send_control(move, select - 1, (float)(parameter.number % 128));
    send(move, ATC_MESSAGE_CONTROL, ATC_CC_DATA, (float)value);
    if (parameter.fine) {
        send(move, ATC_MESSAGE_CONTROL, ATC_CC_DATA_FINE, (float)(parameter.value % 128));
    }
}

static void move_parameters(const channel_move *move) {
    const atc_chased_channel *from = move->from;
    const atc_chased_channel *to = move->to;
    for (int32_t i = 0; i < from->parameter_count; i++) {
        if (find_parameter(to, from->parameters[i].number) == to->parameter_count) {
            send_parameter(move, default_parameter(from->parameters[i].number));
        }
    }
    for (int32_t i = 0; i < to->parameter_count; i++) {
        const int32_t old = find_parameter(from, to->parameters[i].number);
        if (old == from->parameter_count ||
            from->parameters[old].value != to->parameters[i].value) {
            send_parameter(move, to->parameters[i]);
        }
    }
    // The kind that is selected last is the one that later data goes to.
    const int32_t idle = to->nrpn_selected ? ATC_CC_RPN : ATC_CC_NRPN;
    const int32_t live = to->nrpn_selected ? ATC_CC_NRPN : ATC_CC_RPN;
    const size_t before = move->outbox->count;
    move_control(move, idle, to->controllers[idle]);
    move_control(move, idle - 1, to->controllers[idle - 1]);
    if (move->outbox->count > before || selected_parameter(from) != selected_parameter(to)) {
        send_control(move, live, to->controllers[live]);
        send_control(move, live - 1, to->controllers[live - 1]);
    }
}

static void move_channel(const channel_move *move, bool after_sysex) {
    const atc_chased_channel *to = move->to;
    move_program(move, after_sysex);
    for (int32_t number = 0; number < ATC_CC_SOUND_OFF; number++) {
        if (move->from->controllers[number] != to->controllers[number] &&
            !atc_controller_selects(number) && memchr(pedals, number, sizeof pedals) == NULL) {
            send_control(move, number, to->controllers[number]);
        }
    }
    move_parameters(move);
    if (move->from->mono != to->mono) {
        send(move, ATC_MESSAGE_CONTROL, to->mono ? ATC_CC_MONO : ATC_CC_POLY, to->mono ? 1 : 0);
    }
    if (move->from->bend != to->bend) {
        send(move, ATC_MESSAGE_BEND, 0, to->bend);
    }
    if (move->from->pressure != to->pressure) {
        send(move, ATC_MESSAGE_CHANNEL_PRESSURE, 0, to->pressure);
    }
}

static bool needs_reset(const atc_chase *from, const atc_chase *to) {
    for (int32_t i = 0; i < from->sysex_count; i++) {
        if (find_sysex(to, from->sysex[i].address) == to->sysex_count) {
            return true;
        }
    }
    return to->begins_with_reset &&
           (!from->begins_with_reset || from->sysex[0].content != to->sysex[0].content);
}

void atc_chase_move(atc_chase *from, const atc_chase *to, atc_outbox *outbox) {
    const size_t before = outbox->count;
    if (needs_reset(from, to)) {
        atc_chase_clear(from);
        if (!to->begins_with_reset) {
            atc_outbox_put(outbox, atc_message_make(ATC_MESSAGE_RESET, 0, 0, 0));
        }
    }
    for (int32_t i = 0; i < to->sysex_count; i++) {
        const atc_chased_sysex *sysex = &to->sysex[i];
        const int32_t old = find_sysex(from, sysex->address);
        if (old == from->sysex_count || from->sysex[old].content != sysex->content) {
            atc_outbox_put(outbox, (atc_message){.type = ATC_MESSAGE_SYSEX,
                                                 .data = sysex->data,
                                                 .data_size = sysex->size});
        }
    }
    const bool after_sysex = outbox->count > before;
    for (int32_t i = 0; i < ATC_MIDI_CHANNELS; i++) {
        move_channel(&(channel_move){i, to->standard, &from->channels[i], &to->channels[i], outbox},
                     after_sysex);
    }
    *from = *to;
}

void atc_chase_pedals(const atc_chase *chase, bool down, atc_outbox *outbox) {
    for (int32_t i = 0; i < ATC_MIDI_CHANNELS; i++) {
        for (size_t pedal = 0; pedal < ATC_COUNT(pedals); pedal++) {
            const float value = chase->channels[i].controllers[pedals[pedal]];
            if (value > 0) {
                atc_outbox_put(outbox, atc_message_make(ATC_MESSAGE_CONTROL, i, pedals[pedal],
                                                        down ? value : 0));
            }
        }
    }
}

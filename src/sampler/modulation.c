#include "sampler/modulation.h"

#include <math.h>

typedef struct sources {
    const atc_mod_note *note;
    const atc_midi_channel *channel;
    float links[ATC_MAX_LINKS];
} sources;

// MIDI's centre, 64, lies above the middle of its range. Steps count from there, and the last one
// is doubled so that 127 reaches the end.
static float from_seven_bits(float value, bool bipolar) {
    if (!bipolar) {
        return value / 127;
    }
    return (value > 126 ? 2 * value - 126 : value) / 128;
}

static float read_source(const sources *from, atc_mod_input input) {
    const atc_midi_channel *channel = from->channel;
    switch ((atc_mod_source)input.source) {
    case ATC_FROM_VELOCITY:
        return from_seven_bits(from->note->velocity, input.bipolar);
    case ATC_FROM_KEY:
        return from_seven_bits(from->note->key, input.bipolar);
    case ATC_FROM_KEY_PRESSURE:
        return from_seven_bits(channel->key_pressures[from->note->struck_key], input.bipolar);
    case ATC_FROM_CHANNEL_PRESSURE:
        return from_seven_bits(channel->pressure, input.bipolar);
    case ATC_FROM_CONTROLLER:
        return from_seven_bits(channel->controllers[input.index], input.bipolar);
    case ATC_FROM_BEND:
        return 0.5F + channel->bend / 16384;
    case ATC_FROM_BEND_RANGE:
        return atc_channel_bend_semitones(channel) / 127;
    case ATC_FROM_MODULATION_RANGE:
        return (float)channel->registered[ATC_RPN_MODULATION_RANGE] / 64;
    case ATC_FROM_SOFT_PEDAL:
        return from->note->soft ? 1.0F : 0.0F;
    case ATC_FROM_LINK:
        return (float)atc_clamp(from->links[input.index], 0, 1);
    case ATC_FROM_NOTHING:
        break;
    }
    return 1;
}

static float bend_by(atc_mod_curve curve, float x) {
    if (curve == ATC_MOD_LINEAR || x <= 0 || x >= 1) {
        return x;
    }
    return curve == ATC_MOD_CONVEX ? atc_convex(x) : 1 - atc_convex(1 - x);
}

static float read_input(const sources *from, atc_mod_input input) {
    if (input.source == ATC_FROM_NOTHING) {
        return 1;
    }
    const float source = read_source(from, input);
    if (input.curve == ATC_MOD_SWITCH) {
        const float off = input.bipolar ? -1.0F : 0.0F;
        return (source >= 0.5F) != input.reversed ? 1 : off;
    }
    const float x = input.reversed ? 1 - source : source;
    if (!input.bipolar) {
        return bend_by(input.curve, x);
    }
    return x >= 0.5F ? bend_by(input.curve, 2 * x - 1) : -bend_by(input.curve, 1 - 2 * x);
}

void atc_modulate(float *values, atc_modulation_list list, const atc_mod_note *note,
                  const atc_midi_channel *channel) {
    sources from = {.note = note, .channel = channel};
    for (int32_t i = 0; i < list.count; i++) {
        const atc_modulation *each = &list.at[i];
        const float product =
            each->amount * read_input(&from, each->input) * read_input(&from, each->scale);
        const float output = each->offset + (each->absolute ? fabsf(product) : product);
        if (each->target < ATC_VALUE_COUNT) {
            values[each->target] += output;
        } else {
            from.links[each->target - ATC_VALUE_COUNT] += output;
        }
    }
}

#include "sampler/modulation.h"

#include "base/random.h"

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
    case ATC_FROM_BEND_UP:
        return channel->bend > 0 ? channel->bend / 8191 : 0;
    case ATC_FROM_BEND_DOWN:
        return channel->bend < 0 ? channel->bend / -8192 : 0;
    case ATC_FROM_RANDOM:
        return (float)(atc_hash_combine(from->note->random, input.index) >> 40U) * 0x1p-24F;
    case ATC_FROM_ALTERNATION:
        return from->note->odd ? 1.0F : 0.0F;
    case ATC_FROM_HELD_SECONDS:
        return from->note->held_seconds;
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

static float look_up(const sources *from, atc_mod_input input, const float *table) {
    const float place = (float)atc_clamp(read_source(from, input), 0, 1) * 127;
    const int32_t below = atc_min32((int32_t)place, 126);
    return table[below] + (table[below + 1] - table[below]) * (place - (float)below);
}

static float smooth(const atc_modulation *modulation, const atc_mod_moment *moment, float output) {
    atc_mod_smoothings *smoothings = moment->smoothings;
    atc_ramp *ramp = &smoothings->ramps[modulation->smoothing - 1];
    if (output != ramp->to) {
        atc_ramp_retarget(ramp, moment->now, output,
                          (int32_t)(modulation->smoothing_seconds * moment->smoothing_rate));
        smoothings->until = atc_max64(smoothings->until, ramp->end);
    }
    return atc_ramp_value(ramp, moment->now);
}

static float output_of(const sources *from, const atc_modulation *each) {
    const float input = each->table == NULL ? read_input(from, each->input)
                                            : look_up(from, each->input, each->table);
    float product = each->amount * input * read_input(from, each->scale);
    if (each->step > 0) {
        product = each->step * truncf(product / each->step * 1.00001F);
    }
    return each->offset + (each->absolute ? fabsf(product) : product);
}

void atc_modulate(float *values, atc_modulation_list list, const atc_mod_moment *moment) {
    sources from = {.note = moment->note, .channel = moment->channel};
    for (int32_t i = 0; i < list.count; i++) {
        const atc_modulation *each = &list.at[i];
        float output = output_of(&from, each);
        if (each->smoothing != 0) {
            output = smooth(each, moment, output);
        }
        if (each->multiplies) {
            values[each->target] = (float)atc_clamp(values[each->target] * output, -1e6, 1e6);
        } else if (each->target < ATC_VALUE_COUNT) {
            values[each->target] += output;
        } else {
            from.links[each->target - ATC_VALUE_COUNT] += output;
        }
    }
}

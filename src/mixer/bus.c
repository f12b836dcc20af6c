#include "mixer/bus.h"

#include <math.h>

float *atc_bus_open(atc_bus *bus, int32_t frames) {
    if (!bus->filled) {
        memset(bus->samples.samples, 0, (size_t)frames * 2 * sizeof(float));
        bus->filled = true;
    }
    return bus->samples.samples;
}

void atc_bus_scale(atc_bus *bus, const atc_mix_kernels *kernels, int64_t now, int32_t frames,
                   atc_span_buffer curves[static 2]) {
    if (!bus->filled) {
        return;
    }
    atc_mix_input input =
        atc_fader_product(kernels, &bus->gain, &bus->presence, now, frames, curves);
    input.samples = bus->samples.samples;
    bus->filled = input.gain != 0;
    if (bus->filled && (input.curve != NULL || input.gain != 1)) {
        kernels->scale(bus->samples.samples, &input, frames);
    }
}

atc_mix_input atc_bus_duck(atc_bus *bus, const atc_bus *under, int32_t frames, float *curve) {
    const atc_duck_settings *duck = &bus->duck;
    const float *trigger =
        duck->under != ATC_MASTER_BUS && under->filled ? under->samples.samples : NULL;
    if (trigger == NULL && bus->hold_left == 0 && bus->duck_gain == 1) {
        return (atc_mix_input){.samples = bus->samples.samples, .gain = 1};
    }
    for (int32_t i = 0; i < 2 * frames; i += 2) {
        const bool loud = trigger != NULL && (fabsf(trigger[i]) > duck->threshold ||
                                              fabsf(trigger[i + 1]) > duck->threshold);
        const float target = loud || bus->hold_left > 0 ? duck->floor : 1;
        bus->hold_left = loud ? duck->hold_frames : atc_max32(bus->hold_left - 1, 0);
        bus->duck_gain = bus->duck_gain > target
                             ? fmaxf(bus->duck_gain - duck->attack_step, target)
                             : fminf(bus->duck_gain + duck->release_step, target);
        curve[i] = bus->duck_gain;
        curve[i + 1] = bus->duck_gain;
    }
    return (atc_mix_input){bus->samples.samples, curve, 1};
}

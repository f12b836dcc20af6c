#include "sampler/sf2_generators.h"

#define VOLUME(value) ATC_VALUE_EG(0, ATC_EG_##value)
#define MODULATION(value) ATC_VALUE_EG(1, ATC_EG_##value)
#define WOBBLE(value) ATC_VALUE_LFO(0, ATC_LFO_##value)
#define VIBRATO(value) ATC_VALUE_LFO(1, ATC_LFO_##value)

enum {
    INSTANT = -12000,
    NRPN_SOUNDFONT = 120,
    NRPN_CENTRE = 8192
};

const atc_sf2_generator atc_sf2_generators[ATC_SF2_GENERATORS] = {
    [0] = {ATC_VALUE_START, 1, 0, 1},
    [1] = {ATC_VALUE_END, 1, 0, 1},
    [2] = {ATC_VALUE_LOOP_START, 1, 0, 1},
    [3] = {ATC_VALUE_LOOP_END, 1, 0, 1},
    [4] = {ATC_VALUE_START, 32768, 0, 1},
    [5] = {WOBBLE(TO_PITCH), 1, 0, 2},
    [ATC_SF2_VIBRATO_TO_PITCH] = {VIBRATO(TO_PITCH), 1, 0, 2},
    [7] = {MODULATION(TO_PITCH), 1, 0, 2},
    [8] = {ATC_VALUE_CUTOFF, 1, 13500, 2},
    [9] = {ATC_VALUE_RESONANCE, 0.1F, 0, 1},
    [10] = {WOBBLE(TO_CUTOFF), 1, 0, 2},
    [11] = {MODULATION(TO_CUTOFF), 1, 0, 2},
    [12] = {ATC_VALUE_END, 32768, 0, 1},
    [13] = {WOBBLE(TO_VOLUME), 0.1F, 0, 1},
    [ATC_SF2_CHORUS] = {ATC_VALUE_CHORUS, 0.001F, 0, 1},
    [ATC_SF2_REVERB] = {ATC_VALUE_REVERB, 0.001F, 0, 1},
    [ATC_SF2_PAN] = {ATC_VALUE_PAN, 0.002F, 0, 1},
    [21] = {WOBBLE(DELAY), 1, INSTANT, 2},
    [22] = {WOBBLE(RATE), 1, 0, 4},
    [23] = {VIBRATO(DELAY), 1, INSTANT, 2},
    [24] = {VIBRATO(RATE), 1, 0, 4},
    [25] = {MODULATION(DELAY), 1, INSTANT, 2},
    [26] = {MODULATION(ATTACK), 1, INSTANT, 2},
    [27] = {MODULATION(HOLD), 1, INSTANT, 2},
    [28] = {MODULATION(DECAY), 1, INSTANT, 2},
    [29] = {MODULATION(SUSTAIN), -0.001F, 0, 1}, // down from 1
    [30] = {MODULATION(RELEASE), 1, INSTANT, 2},
    [31] = {MODULATION(KEY_TO_HOLD), 1, 0, 1},
    [32] = {MODULATION(KEY_TO_DECAY), 1, 0, 1},
    [33] = {VOLUME(DELAY), 1, INSTANT, 2},
    [34] = {VOLUME(ATTACK), 1, INSTANT, 2},
    [35] = {VOLUME(HOLD), 1, INSTANT, 2},
    [36] = {VOLUME(DECAY), 1, INSTANT, 2},
    [37] = {VOLUME(SUSTAIN), 0.1F, 0, 1},
    [38] = {VOLUME(RELEASE), 1, INSTANT, 2},
    [39] = {VOLUME(KEY_TO_HOLD), 1, 0, 1},
    [40] = {VOLUME(KEY_TO_DECAY), 1, 0, 1},
    [ATC_SF2_KEY_RANGE] = {.usual = 127 * 256},
    [ATC_SF2_VELOCITY_RANGE] = {.usual = 127 * 256},
    [45] = {ATC_VALUE_LOOP_START, 32768, 0, 1},
    [ATC_SF2_KEY] = {.usual = -1},
    [ATC_SF2_VELOCITY] = {.usual = -1},
    [ATC_SF2_ATTENUATION] = {ATC_VALUE_ATTENUATION, 0.1F, 0, 1},
    [50] = {ATC_VALUE_LOOP_END, 32768, 0, 1},
    [51] = {ATC_VALUE_PITCH, 100, 0, 1},
    [ATC_SF2_FINE_TUNE] = {ATC_VALUE_PITCH, 1, 0, 1},
    [56] = {ATC_VALUE_KEY_TO_PITCH, 1, 100, 1},
    [ATC_SF2_ROOT_KEY] = {.usual = -1},
};

static void enter_data(atc_sf2_nrpn *nrpn, const atc_midi_channel *channel, float *offsets) {
    nrpn->amounts[nrpn->generator] = (int32_t)channel->controllers[ATC_CC_DATA] * 128 +
                                     (int32_t)channel->controllers[ATC_CC_DATA_FINE] - NRPN_CENTRE;
    memset(offsets, 0, ATC_VALUE_COUNT * sizeof *offsets);
    for (int32_t i = 0; i < ATC_SF2_GENERATORS; i++) {
        const atc_sf2_generator *generator = &atc_sf2_generators[i];
        offsets[generator->target] +=
            (float)(nrpn->amounts[i] * generator->nrpn_steps) * generator->unit;
    }
}

void atc_sf2_nrpn_control(atc_sf2_nrpn *nrpn, const atc_midi_channel *channel, int32_t controller,
                          float *offsets) {
    if (controller == ATC_CC_NRPN_FINE) {
        // From 100 up it adds to the number that follows, which no generator is high enough for.
        const int32_t number = (int32_t)channel->controllers[ATC_CC_NRPN_FINE];
        nrpn->generator = nrpn->hundreds ? ATC_SF2_GENERATORS : number;
        nrpn->hundreds = number >= 100;
    } else if (controller == ATC_CC_DATA && channel->nrpn_selected &&
               (int32_t)channel->controllers[ATC_CC_NRPN] == NRPN_SOUNDFONT &&
               nrpn->generator < ATC_SF2_GENERATORS) {
        enter_data(nrpn, channel, offsets);
    }
}

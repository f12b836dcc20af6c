// What SoundFont's generators mean in a region, and the NRPNs that move them.
#ifndef ATC_SAMPLER_SF2_GENERATORS_H
#define ATC_SAMPLER_SF2_GENERATORS_H

#include "sampler/region.h"
#include "synth/channels.h"

// The ones that need more than the table.
enum {
    ATC_SF2_VIBRATO_TO_PITCH = 6,
    ATC_SF2_CHORUS = 15,
    ATC_SF2_REVERB = 16,
    ATC_SF2_PAN = 17,
    ATC_SF2_INSTRUMENT = 41,
    ATC_SF2_KEY_RANGE = 43,
    ATC_SF2_VELOCITY_RANGE = 44,
    ATC_SF2_KEY = 46,
    ATC_SF2_VELOCITY = 47,
    ATC_SF2_ATTENUATION = 48,
    ATC_SF2_FINE_TUNE = 52,
    ATC_SF2_SAMPLE = 53,
    ATC_SF2_SAMPLE_MODES = 54,
    ATC_SF2_EXCLUSIVE_CLASS = 57,
    ATC_SF2_ROOT_KEY = 58,
    ATC_SF2_GENERATORS = 59
};

typedef struct atc_sf2_generator {
    uint8_t target;     // a region's value
    float unit;         // what 1 adds to it; 0 for a generator that is no value
    int16_t usual;      // in an instrument that does not set it
    uint8_t nrpn_steps; // what 1 of an NRPN is worth
} atc_sf2_generator;

extern const atc_sf2_generator atc_sf2_generators[ATC_SF2_GENERATORS];

// One channel's part in SoundFont's scheme of NRPNs. It starts out zeroed.
typedef struct atc_sf2_nrpn {
    int32_t generator;
    bool hundreds; // the number being chosen is 100 or more
    int32_t amounts[ATC_SF2_GENERATORS];
} atc_sf2_nrpn;

// Follows a controller that the channel has just taken, and keeps ATC_VALUE_COUNT offsets.
void atc_sf2_nrpn_control(atc_sf2_nrpn *nrpn, const atc_midi_channel *channel, int32_t controller,
                          float *offsets);

#endif

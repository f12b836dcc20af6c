// An FM synthesizer that oversamples each note only as far as its spectrum calls for.
#ifndef ATC_SYNTH_FM_THRIFT_H
#define ATC_SYNTH_FM_THRIFT_H

#include "attacca/synth.h"

// As atc_fm_create, with the options' quality as the most. A note's rate is chosen as it begins,
// and allows for MIDI's messages but not for note controls.
atc_status atc_fm_create_thrifty(const atc_fm_options *options, atc_instrument **synth);

#endif

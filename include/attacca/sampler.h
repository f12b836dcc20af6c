// The sampler: a General MIDI instrument that plays a bank of sampled sounds.
//
// A bank's presets never change, so any number of samplers on any threads may share it. Their
// audio is read when you ask for it, which you may do while they play.
#ifndef ATTACCA_SAMPLER_H
#define ATTACCA_SAMPLER_H

#include "attacca/base.h"
#include "attacca/instrument.h"

#ifdef __cplusplus
extern "C" {
#endif

// The bank number of drum kits.
#define ATC_DRUM_BANK 128

typedef struct atc_bank atc_bank;

typedef struct atc_bank_options {
    uint32_t size;
    const atc_host *host;  // copied; samplers of this bank use it too
    bool on_demand;        // read no audio now, and leave that to the atc_bank_load calls
    uint64_t memory_limit; // bytes of decoded audio; a load that needs more is refused
    atc_cpu cpu;           // for decoding
} atc_bank_options;

static inline atc_bank_options atc_bank_options_defaults(void) {
    ATC_SIZED(atc_bank_options, options);
    options.memory_limit = (uint64_t)4 << 30U;
    return options;
}

// Opens a SoundFont, plain (.sf2) or compressed (.sf3), or an SFZ instrument (.sfz), which is a
// bank of one preset. Blocks on file access. `options` may be null. On failure *bank is null and a
// diagnostic gives the cause. A bad zone, opcode or sample is a warning: the rest plays.
// attacca::sequencing, which reads no audio files, opens only SoundFonts.
ATC_API atc_status atc_bank_open(const char *path, const atc_bank_options *options,
                                 atc_bank **bank);

// Gives up your hold on the bank, which is freed once its last sampler is gone too. Null is fine.
ATC_API void atc_bank_close(atc_bank *bank);

// These read the audio of presets in a bank that was opened on demand. They block on file access:
// call them off the audio thread, one at a time for each bank. What is loaded stays loaded. A note
// whose audio is not loaded is silent, and counted in atc_instrument_stats.missing_notes.

// Loads the preset that a sampler would play for this choice. Where the bank lacks it, that is the
// same program in bank 0, or the first drum kit, or else the first preset, with one warning.
ATC_API atc_status atc_bank_load_preset(atc_bank *bank, int32_t bank_number, int32_t program);

// Loads every preset that a new sampler would play, given these messages in this order. Their
// offsets do not matter.
ATC_API atc_status atc_bank_load_for(atc_bank *bank, const atc_message *messages,
                                     size_t message_count);

ATC_API atc_status atc_bank_load_all(atc_bank *bank);

typedef struct atc_bank_info {
    const char *name; // never null; lives as long as the bank
    int32_t preset_count, region_count, sample_count;
    int32_t loaded_samples;
    uint64_t loaded_bytes;
} atc_bank_info;

typedef struct atc_preset_info {
    const char *name;
    int32_t bank_number, program;
    int32_t region_count;
    bool loaded;
} atc_preset_info;

// Call these through the wrappers below.
ATC_API atc_status atc_bank_info_sized(const atc_bank *bank, atc_bank_info *info, size_t size);
ATC_API atc_status atc_bank_preset_sized(const atc_bank *bank, int32_t index, atc_preset_info *info,
                                         size_t size);

// Any thread.
static inline atc_status atc_bank_get_info(const atc_bank *bank, atc_bank_info *info) {
    return atc_bank_info_sized(bank, info, sizeof *info);
}

// Any thread. Presets are in order of bank number, then program.
static inline atc_status atc_bank_get_preset(const atc_bank *bank, int32_t index,
                                             atc_preset_info *info) {
    return atc_bank_preset_sized(bank, index, info, sizeof *info);
}

typedef struct atc_sampler_options {
    uint32_t size;
    int32_t sample_rate; // 8,000 to 192,000
    int32_t polyphony;   // voices, 1 to 4,096; a note takes one for each sample that it plays
    float gain_db;       // up to +24; the default leaves a General MIDI piece room below full scale
    bool dry;            // no reverb or chorus
    atc_cpu cpu;
    uint64_t seed; // of every random choice
    // A preset for all 16 channels to start with, drum channel included. With a program of -1 they
    // start as General MIDI says: drums on channel 9 (from 0), and program 0 on the others.
    int32_t bank_number, program;
} atc_sampler_options;

static inline atc_sampler_options atc_sampler_options_defaults(void) {
    ATC_SIZED(atc_sampler_options, options);
    options.sample_rate = 48000;
    options.polyphony = 256;
    options.gain_db = -10;
    options.program = -1;
    return options;
}

// Allocates all that playing will need. The sampler keeps the bank alive; end it with
// atc_instrument_destroy. `options` may be null. On failure *sampler is null.
ATC_API atc_status atc_sampler_create(atc_bank *bank, const atc_sampler_options *options,
                                      atc_instrument **sampler);

#ifdef __cplusplus
}
#endif

#endif

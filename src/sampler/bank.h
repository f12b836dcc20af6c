// A bank's insides, and what the reader of a format fills in.
#ifndef ATC_SAMPLER_BANK_H
#define ATC_SAMPLER_BANK_H

#include "attacca/sampler.h"
#include "base/memory.h"
#include "base/report.h"
#include "sampler/region.h"
#include "synth/channels.h"

#include <stdatomic.h>

#define ATC_MAX_REGIONS 262144
#define ATC_MAX_SAMPLE_FRAMES (1 << 30)
#define ATC_MAX_BANK_WARNINGS 20

typedef struct atc_sample_audio {
    float *data; // finite, one channel after another; from atc_allocate_raw
    int32_t frames, channels, rate;
    int32_t loop_start, loop_end; // exclusive; equal if it has no loop
    int32_t root_key;
    bool loop_is_guess; // the file has none, so it is the whole sample
} atc_sample_audio;

typedef struct atc_sample {
    const char *name;
    bool looped;            // a region relies on its own loop, so a bad one deserves a warning
    atomic_bool loaded;     // publishes `audio`
    atc_sample_audio audio; // has no frames if it could not be read
} atc_sample;

typedef struct atc_preset {
    const char *name;
    int32_t bank_number, program;
    const atc_region *regions;
    int32_t region_count;
    bool has_release_triggers, has_controller_triggers;
} atc_preset;

typedef struct atc_bank_format {
    // Fills in the bank from `name` to `context`, in its arena, and reports why if it cannot. It
    // need not read any audio.
    atc_status (*read)(atc_bank *bank, const char *path);
    // Reports no error. More than `max_floats` is ATC_LIMIT_EXCEEDED. ATC_INVALID_DATA leaves the
    // sample silent, with a warning.
    atc_status (*load_sample)(atc_bank *bank, int32_t index, int64_t max_floats,
                              atc_sample_audio *audio);
    // Frees what only loading needs. Called once, when all is loaded or the bank ends, and also
    // after a failed read. May be null.
    void (*close)(atc_bank *bank);
} atc_bank_format;

struct atc_bank {
    const char *name;
    atc_preset *presets; // at least one; sorted after the read, and the first of equals plays
    atc_sample *samples;
    int32_t preset_count, sample_count;
    const float *first_controllers; // null, or as for atc_channels_init
    void *context;                  // the format's own

    atc_host host;
    atc_arena arena;
    atc_reporter reporter;
    atc_cpu cpu;                   // resolved
    const atc_bank_format *format; // null once it is closed
    uint64_t memory_limit;
    int32_t region_count;
    atomic_int holders, loaded_samples;
    _Atomic uint64_t loaded_bytes;
    uint8_t substitutes_named[(ATC_DRUM_BANK + 1) * ATC_MIDI_NUMBERS / 8];
};

// atc_bank_open, for a format of the caller's choice.
atc_status atc_bank_open_as(const atc_bank_format *format, const char *path,
                            const atc_bank_options *options, atc_bank **bank);

// Whether another warning may be reported. At the limit it says, once, that the rest are left out.
bool atc_bank_may_warn(atc_bank *bank);

#define ATC_BANK_WARN(bank, ...) \
    (atc_bank_may_warn(bank) ? atc_report_warning(&(bank)->reporter, __VA_ARGS__) : (void)0)

// Takes a hold, for atc_bank_close.
void atc_bank_hold(atc_bank *bank);

// Never null: see atc_bank_load_preset for the substitutes.
const atc_preset *atc_bank_choose(const atc_bank *bank, int32_t bank_number, int32_t program);

// Null for an index out of range.
static inline const atc_preset *atc_bank_preset_at(const atc_bank *bank, int32_t index) {
    return index >= 0 && index < bank->preset_count ? &bank->presets[index] : NULL;
}

// Any thread. Null unless it is loaded.
static inline const atc_sample_audio *atc_bank_audio(const atc_bank *bank, int32_t index) {
    atc_sample *sample = &bank->samples[index];
    return atomic_load_explicit(&sample->loaded, memory_order_acquire) ? &sample->audio : NULL;
}

// Lets the format go, unless that is done already.
void atc_bank_close_format(atc_bank *bank);

#endif

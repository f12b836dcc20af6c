// Makes a region of each pair of a preset's zone and an instrument's zone that share some notes.
#include "sampler/sf2.h"

#include "sampler/sf2_samples.h"
#include "sampler/sf2_zones.h"

// The hardware that banks were voiced on applied this much of the attenuation that they state.
#define ATTENUATION_SHARE 0.4F
#define CHOKE_SECONDS 0.3F

enum {
    MAX_PAIRS = 16 * ATC_MAX_REGIONS
};

static const atc_region_style style = {
    .logarithmic = true,
    .envelopes = 2,
    .lfos = 2,
    .resonance_lowers_gain = true,
    .modulation_attack = ATC_ENVELOPE_CONVEX,
    .shortest_note = 0.01F, // drum parts often have notes of no length
    .shortest_release = 1.0F / 64,
};

typedef struct bounds {
    uint8_t low, high;
} bounds;

static bounds overlap(const atc_sf2_zone *outer, const atc_sf2_zone *inner, int32_t generator) {
    const uint16_t a = (uint16_t)outer->amounts[generator];
    const uint16_t b = (uint16_t)inner->amounts[generator];
    return (bounds){(uint8_t)atc_max32(a % 256, b % 256), (uint8_t)atc_min32(a / 256, b / 256)};
}

static bool share_notes(const atc_sf2_zone *outer, const atc_sf2_zone *inner) {
    const bounds keys = overlap(outer, inner, ATC_SF2_KEY_RANGE);
    const bounds velocities = overlap(outer, inner, ATC_SF2_VELOCITY_RANGE);
    return keys.low <= keys.high && velocities.low <= velocities.high;
}

static int32_t number_or(int32_t amount, int32_t otherwise) {
    return amount >= 0 && amount < ATC_MIDI_NUMBERS ? amount : otherwise;
}

static void add_values(const atc_sf2_zone *outer, const atc_sf2_zone *inner, float *values) {
    values[ATC_VALUE_EG(1, ATC_EG_SUSTAIN)] = 1;
    for (int32_t i = 0; i < ATC_SF2_GENERATORS; i++) {
        const atc_sf2_generator *generator = &atc_sf2_generators[i];
        const bool instruments_own = generator->target <= ATC_VALUE_LOOP_END;
        const int32_t amount = inner->amounts[i] + (instruments_own ? 0 : outer->amounts[i]);
        values[generator->target] += (float)amount * generator->unit;
    }
    values[ATC_VALUE_ATTENUATION] *= ATTENUATION_SHARE;
}

static void make_region(atc_bank *bank, const atc_sf2_zone *outer, const atc_sf2_zone *inner,
                        atc_region *region) {
    static const atc_loop_mode modes[4] = {ATC_LOOP_NONE, ATC_LOOP_ALWAYS, ATC_LOOP_NONE,
                                           ATC_LOOP_UNTIL_RELEASE};
    const atc_sf2_sample sample = atc_sf2_sample_at(bank->context, inner->target);
    const bounds keys = overlap(outer, inner, ATC_SF2_KEY_RANGE);
    const bounds velocities = overlap(outer, inner, ATC_SF2_VELOCITY_RANGE);
    *region = (atc_region){
        .low_key = keys.low,
        .high_key = keys.high,
        .low_velocity = velocities.low,
        .high_velocity = velocities.high,
        .sample = inner->target,
        .window = {0, ATC_AS_SAMPLE, ATC_AS_SAMPLE, ATC_AS_SAMPLE},
        .loop_mode = modes[(uint16_t)inner->amounts[ATC_SF2_SAMPLE_MODES] % 4],
        .filters = {{ATC_REGION_LOW_PASS, 2}},
        .root_key = number_or(inner->amounts[ATC_SF2_ROOT_KEY], sample.root_key),
        .forced_key = number_or(inner->amounts[ATC_SF2_KEY], -1),
        .forced_velocity = number_or(inner->amounts[ATC_SF2_VELOCITY], -1),
        .group = inner->amounts[ATC_SF2_EXCLUSIVE_CLASS],
        .choked_by = inner->amounts[ATC_SF2_EXCLUSIVE_CLASS],
        .choke_seconds = CHOKE_SECONDS,
        .style = &style,
        .modulations = {inner->modulations, outer->modulations},
        .values = {[ATC_VALUE_PITCH] = (float)sample.cents, [ATC_VALUE_AMPLITUDE] = 1},
    };
    add_values(outer, inner, region->values);
    if (region->loop_mode != ATC_LOOP_NONE) {
        bank->samples[inner->target].looped = true;
    }
}

// Returns how many there are. With null `regions` it only counts.
static int32_t make_regions(atc_bank *bank, const atc_sf2_group *preset,
                            const atc_sf2_group *instruments, atc_region *regions) {
    int32_t count = 0;
    for (int32_t i = 0; i < preset->zone_count; i++) {
        const atc_sf2_zone *outer = &preset->zones[i];
        const atc_sf2_group *instrument = &instruments[outer->target];
        for (int32_t j = 0; j < instrument->zone_count; j++) {
            if (share_notes(outer, &instrument->zones[j])) {
                if (regions != NULL) {
                    make_region(bank, outer, &instrument->zones[j], &regions[count]);
                }
                count++;
            }
        }
    }
    return count;
}

// More than ATC_MAX_REGIONS if even counting them would take too long.
static int32_t count_regions(atc_bank *bank, const atc_sf2_group *presets,
                             const atc_sf2_group *instruments) {
    int64_t pairs = 0;
    int32_t count = 0;
    for (int32_t i = 0; i < bank->preset_count; i++) {
        for (int32_t j = 0; j < presets[i].zone_count; j++) {
            pairs += instruments[presets[i].zones[j].target].zone_count;
        }
        if (pairs > MAX_PAIRS) {
            return MAX_PAIRS;
        }
        count += make_regions(bank, &presets[i], instruments, NULL);
    }
    return count;
}

static atc_status read_presets(atc_bank *bank, const atc_sf2_file *file, atc_arena *scratch) {
    const atc_sf2_group *instruments = NULL;
    const atc_sf2_group *presets = NULL;
    ATC_TRY(atc_sf2_read_groups(bank, &file->instruments, scratch, &instruments));
    ATC_TRY(atc_sf2_read_groups(bank, &file->presets, scratch, &presets));
    bank->preset_count = atc_max32(file->presets.headers.count - 1, 0);
    const int32_t region_count = count_regions(bank, presets, instruments);
    if (region_count == 0) {
        return ATC_FAIL(&bank->reporter, ATC_INVALID_DATA, "empty-bank",
                        "add a preset in a SoundFont editor",
                        "the SoundFont has no preset that plays a sample");
    }
    if (region_count > ATC_MAX_REGIONS) {
        return ATC_FAIL(&bank->reporter, ATC_LIMIT_EXCEEDED, "too-many-regions", "split the bank",
                        "the presets' and instruments' zones make more than %d regions",
                        ATC_MAX_REGIONS);
    }
    bank->presets =
        atc_arena_allocate(&bank->arena, (size_t)bank->preset_count, sizeof *bank->presets);
    atc_region *regions =
        atc_arena_allocate_raw(&bank->arena, (size_t)region_count, sizeof *regions);
    if (bank->presets == NULL || regions == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    for (int32_t i = 0; i < bank->preset_count; i++) {
        const uint8_t *fields = atc_sf2_record(&file->presets.headers, i) + ATC_SF2_NAME_BYTES;
        bank->presets[i] =
            (atc_preset){.name = presets[i].name,
                         .program = atc_sf2_word(fields),
                         .bank_number = atc_sf2_word(fields + 2),
                         .regions = regions,
                         .region_count = make_regions(bank, &presets[i], instruments, regions)};
        regions += bank->presets[i].region_count;
    }
    return ATC_OK;
}

static atc_status name_samples(atc_bank *bank, const atc_sf2_file *file) {
    const int32_t count = atc_max32(file->samples.count - 1, 0);
    bank->samples = atc_arena_allocate(&bank->arena, (size_t)count, sizeof *bank->samples);
    if (bank->samples == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    bank->sample_count = count;
    for (int32_t i = 0; i < count; i++) {
        bank->samples[i].name =
            atc_sf2_name(bank, atc_sf2_record(&file->samples, i), ATC_SF2_NAME_BYTES);
        if (bank->samples[i].name == NULL) {
            return ATC_OUT_OF_MEMORY;
        }
    }
    return ATC_OK;
}

static atc_status read_bank(atc_bank *bank, const char *path) {
    atc_sf2_file *file = atc_arena_allocate(&bank->arena, 1, sizeof *file);
    if (file == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    bank->context = file;
    ATC_TRY(atc_sf2_file_open(file, bank, path));
    ATC_TRY(name_samples(bank, file));
    atc_arena scratch = {.host = &bank->host};
    const atc_status status = read_presets(bank, file, &scratch);
    atc_arena_free(&scratch);
    return status;
}

static void close_bank(atc_bank *bank) {
    if (bank->context != NULL) {
        atc_sf2_file_close(bank->context, &bank->host);
    }
}

const atc_bank_format atc_sf2_format = {read_bank, atc_sf2_load_sample, close_bank};

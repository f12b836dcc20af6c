#include "sampler/sf2_zones.h"

#include "sampler/sf2_modulators.h"
#include "sampler/sf2_samples.h"

#define MEND "mend it in a SoundFont editor"

typedef struct range {
    int32_t first, end;
} range;

typedef struct zone_reader {
    atc_bank *bank;
    const atc_sf2_file *file;
    const atc_sf2_level *level;
    bool presets;
    const char *kind;
    // Records are used once each and in order, which bounds the work on a damaged file.
    int32_t next_bag, next_generator, next_modulator;
    atc_sf2_zone usual, global;
    atc_sf2_modulators usual_modulators, global_modulators, modulators;
    atc_sf2_zone *next_zone;
} zone_reader;

// The records of `into` between the index at `offset` of one record and that of the next.
static bool take_range(const atc_sf2_table *from, int32_t index, int32_t offset,
                       const atc_sf2_table *into, int32_t *next, range *taken) {
    *taken = (range){atc_sf2_word(atc_sf2_record(from, index) + offset),
                     atc_sf2_word(atc_sf2_record(from, index + 1) + offset)};
    if (taken->first == taken->end) {
        return true;
    }
    if (taken->first < *next || taken->end < taken->first || taken->end > into->count) {
        return false;
    }
    *next = taken->end;
    return true;
}

static void read_generators(const zone_reader *reader, range records, atc_sf2_zone *zone) {
    const int32_t last = reader->presets ? ATC_SF2_INSTRUMENT : ATC_SF2_SAMPLE;
    for (int32_t i = records.first; i < records.end && zone->target < 0; i++) {
        const uint8_t *bytes = atc_sf2_record(&reader->level->generators, i);
        const int32_t generator = atc_sf2_word(bytes);
        if (generator == last) {
            zone->target = atc_sf2_word(bytes + 2);
        } else if (generator < ATC_SF2_GENERATORS) {
            zone->amounts[generator] = (int16_t)atc_sf2_short(bytes + 2);
        }
    }
}

static bool check_target(zone_reader *reader, const atc_sf2_group *group, int32_t number,
                         int32_t target) {
    atc_bank *bank = reader->bank;
    if (target >=
        (reader->presets ? reader->file->instruments.headers.count - 1 : bank->sample_count)) {
        ATC_BANK_WARN(bank, "bad-zone", MEND, "zone %d of %s \"%s\" is left out: there is no %s %d",
                      number, reader->kind, group->name, reader->presets ? "instrument" : "sample",
                      target);
        return false;
    }
    const char *fault = reader->presets ? NULL : atc_sf2_sample_at(reader->file, target).fault;
    if (fault != NULL) {
        ATC_BANK_WARN(bank, "bad-zone", MEND, "zone %d of %s \"%s\" is left out: sample \"%s\" %s",
                      number, reader->kind, group->name, bank->samples[target].name, fault);
    }
    return fault == NULL;
}

static atc_status add_modulators(zone_reader *reader, const atc_sf2_group *group, range records,
                                 atc_sf2_modulators *set, atc_sf2_zone *zone) {
    if (!atc_sf2_merge_modulators(set, &reader->level->modulators, records.first, records.end)) {
        ATC_BANK_WARN(reader->bank, "too-many-modulators", MEND,
                      "a zone of %s \"%s\" has more than %d modulators, and the rest are left out",
                      reader->kind, group->name, ATC_SF2_MAX_MODULATORS);
    }
    return atc_sf2_compile_modulators(set, &reader->bank->arena, &zone->modulations);
}

// `number` counts from 1 in its group.
static atc_status read_zone(zone_reader *reader, atc_sf2_group *group, int32_t bag,
                            int32_t number) {
    const atc_sf2_level *level = reader->level;
    range generators;
    range modulators;
    if (bag + 1 >= level->bags.count ||
        !take_range(&level->bags, bag, 0, &level->generators, &reader->next_generator,
                    &generators) ||
        !take_range(&level->bags, bag, 2, &level->modulators, &reader->next_modulator,
                    &modulators)) {
        ATC_BANK_WARN(reader->bank, "bad-zone", MEND,
                      "zone %d of %s \"%s\" is left out: its records are out of order", number,
                      reader->kind, group->name);
        return ATC_OK;
    }
    atc_sf2_zone zone = reader->global;
    read_generators(reader, generators, &zone);
    if (zone.target < 0 && number == 1) {
        reader->global = zone;
        return modulators.first == modulators.end
                   ? ATC_OK
                   : add_modulators(reader, group, modulators, &reader->global_modulators,
                                    &reader->global);
    }
    if (zone.target < 0 || !check_target(reader, group, number, zone.target)) {
        return ATC_OK;
    }
    if (modulators.first < modulators.end) {
        reader->modulators = reader->global_modulators;
        ATC_TRY(add_modulators(reader, group, modulators, &reader->modulators, &zone));
    }
    *reader->next_zone++ = zone;
    group->zone_count++;
    return ATC_OK;
}

static atc_status read_group(zone_reader *reader, int32_t index, atc_sf2_group *group) {
    const atc_sf2_level *level = reader->level;
    group->name =
        atc_sf2_name(reader->bank, atc_sf2_record(&level->headers, index), ATC_SF2_NAME_BYTES);
    if (group->name == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    group->zones = reader->next_zone;
    range bags;
    if (!take_range(&level->headers, index, ATC_SF2_NAME_BYTES + (reader->presets ? 4 : 0),
                    &level->bags, &reader->next_bag, &bags)) {
        ATC_BANK_WARN(reader->bank, "bad-zone", MEND,
                      "%s \"%s\" is silent: its zones are out of order", reader->kind, group->name);
        return ATC_OK;
    }
    reader->global = reader->usual;
    reader->global_modulators = reader->usual_modulators;
    for (int32_t bag = bags.first; bag < bags.end; bag++) {
        ATC_TRY(read_zone(reader, group, bag, bag - bags.first + 1));
    }
    return ATC_OK;
}

// A preset's amounts are added to an instrument's, so they start from nothing.
static atc_status set_usual(zone_reader *reader) {
    reader->usual.target = -1;
    for (int32_t i = 0; i < ATC_SF2_GENERATORS; i++) {
        if (!reader->presets || atc_sf2_generators[i].unit == 0) {
            reader->usual.amounts[i] = atc_sf2_generators[i].usual;
        }
    }
    if (reader->presets) {
        return ATC_OK;
    }
    atc_sf2_default_modulators(&reader->usual_modulators);
    return atc_sf2_compile_modulators(&reader->usual_modulators, &reader->bank->arena,
                                      &reader->usual.modulations);
}

atc_status atc_sf2_read_groups(atc_bank *bank, const atc_sf2_level *level, atc_arena *scratch,
                               const atc_sf2_group **groups) {
    const int32_t count = atc_max32(level->headers.count - 1, 0);
    zone_reader *reader = atc_arena_allocate(scratch, 1, sizeof *reader);
    atc_sf2_group *read = atc_arena_allocate(scratch, (size_t)count, sizeof *read);
    atc_sf2_zone *zones = atc_arena_allocate_raw(
        scratch, (size_t)atc_min32(level->bags.count, UINT16_MAX), sizeof *zones);
    if (reader == NULL || read == NULL || zones == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    reader->bank = bank;
    reader->file = bank->context;
    reader->level = level;
    reader->presets = level == &reader->file->presets;
    reader->kind = reader->presets ? "preset" : "instrument";
    reader->next_zone = zones;
    ATC_TRY(set_usual(reader));
    for (int32_t i = 0; i < count; i++) {
        ATC_TRY(read_group(reader, i, &read[i]));
    }
    *groups = read;
    return ATC_OK;
}

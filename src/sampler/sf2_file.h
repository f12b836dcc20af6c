// A SoundFont's chunks: its tables of records in memory, and where its audio lies in the file.
#ifndef ATC_SAMPLER_SF2_FILE_H
#define ATC_SAMPLER_SF2_FILE_H

#include "base/file.h"
#include "sampler/bank.h"
#include "vorbis/ogg_source.h"

#define ATC_SF2_MAX_TABLE_BYTES (16 << 20) // all of them together
#define ATC_SF2_NAME_BYTES 20

typedef struct atc_sf2_table {
    const uint8_t *bytes;
    int32_t count, record_size; // the last record only marks the end
} atc_sf2_table;

// Presets and instruments have the same four tables.
typedef struct atc_sf2_level {
    atc_sf2_table headers, bags, modulators, generators;
} atc_sf2_level;

typedef struct atc_sf2_extent {
    uint64_t offset, size;
} atc_sf2_extent;

typedef struct atc_sf2_file {
    atc_file file;
    uint8_t *tables;
    atc_sf2_level presets, instruments;
    atc_sf2_table samples;
    atc_sf2_extent audio, low_bytes; // the second makes it 24-bit, unless it is empty
    atc_ogg_decoder decoder;
} atc_sf2_file;

// Also names the bank. Close the file after a failure too.
atc_status atc_sf2_file_open(atc_sf2_file *file, atc_bank *bank, const char *path);
void atc_sf2_file_close(atc_sf2_file *file, const atc_host *host);

// A name as UTF-8 in the bank's arena, or null when memory runs out.
const char *atc_sf2_name(atc_bank *bank, const uint8_t *bytes, size_t size);

static inline const uint8_t *atc_sf2_record(const atc_sf2_table *table, int32_t index) {
    return table->bytes + (size_t)index * (size_t)table->record_size;
}

static inline uint16_t atc_sf2_word(const uint8_t *bytes) {
    return (uint16_t)(bytes[0] + 256 * bytes[1]);
}

static inline int32_t atc_sf2_short(const uint8_t *bytes) {
    return (int32_t)(atc_sf2_word(bytes) ^ 0x8000U) - 0x8000;
}

static inline uint32_t atc_sf2_long(const uint8_t *bytes) {
    return atc_sf2_word(bytes) + 65536U * atc_sf2_word(bytes + 2);
}

#endif

// A compact byte stream that one function can both write and read: each call writes the value
// behind its pointer, or fills it in. Any fault sets `failed`, after which reads give safe values.
#ifndef ATC_BASE_ARCHIVE_H
#define ATC_BASE_ARCHIVE_H

#include "attacca/base.h"

typedef struct atc_archive {
    const uint8_t *in; // reading, if not null
    uint8_t *out;
    size_t size; // of `in` or `out`
    size_t at;   // when writing it runs on past `size`, to tell the room needed
    bool failed;
} atc_archive;

static inline atc_archive atc_archive_writer(void *out, size_t size) {
    return (atc_archive){.out = out, .size = out == NULL ? 0 : size};
}

static inline atc_archive atc_archive_reader(const void *in, size_t size) {
    return (atc_archive){.in = in, .size = size};
}

static inline bool atc_archive_reading(const atc_archive *archive) {
    return archive->in != NULL;
}

// Fails the archive unless what was read holds together.
static inline void atc_archive_require(atc_archive *archive, bool condition) {
    archive->failed = archive->failed || (atc_archive_reading(archive) && !condition);
}

// Integers are base-128, low digits first, with the sign in the lowest bit. Reading one that is out
// of range fails and gives `low`.
void atc_archive_bits(atc_archive *archive, uint64_t *value);
void atc_archive_int64(atc_archive *archive, int64_t *value, int64_t low, int64_t high);
void atc_archive_int32(atc_archive *archive, int32_t *value, int32_t low, int32_t high);
void atc_archive_bool(atc_archive *archive, bool *value);

// For enums and counts: returns the value written or read, from 0 to `high`.
int32_t atc_archive_small(atc_archive *archive, int32_t value, int32_t high);

// IEEE bits, little-endian. Reading one that is not finite fails and gives 0, and a float that is
// read is held to its range.
void atc_archive_float(atc_archive *archive, float *value, float low, float high);
void atc_archive_double(atc_archive *archive, double *value);

// Ends in a zero byte. What is read points into the archive.
void atc_archive_text(atc_archive *archive, const char **text);

#endif

#include "base/archive.h"

#include <math.h>

static uint8_t pass_byte(atc_archive *archive, uint8_t byte) {
    if (!atc_archive_reading(archive)) {
        if (archive->at < archive->size) {
            archive->out[archive->at] = byte;
        }
        archive->at++;
        return byte;
    }
    atc_archive_require(archive, archive->at < archive->size);
    return archive->failed ? 0 : archive->in[archive->at++];
}

void atc_archive_bits(atc_archive *archive, uint64_t *value) {
    uint64_t rest = atc_archive_reading(archive) ? 0 : *value;
    uint64_t passed = 0;
    for (uint32_t shift = 0; shift < 64; shift += 7, rest >>= 7U) {
        const uint8_t byte =
            pass_byte(archive, (uint8_t)((rest & 0x7FU) | (rest > 0x7FU ? 0x80U : 0)));
        passed |= (uint64_t)(byte & 0x7FU) << shift;
        if (byte < 0x80U) {
            break;
        }
    }
    *value = passed;
}

void atc_archive_int64(atc_archive *archive, int64_t *value, int64_t low, int64_t high) {
    const int64_t given = atc_archive_reading(archive) ? 0 : *value;
    uint64_t folded = given < 0 ? ~((uint64_t)given << 1U) : (uint64_t)given << 1U;
    atc_archive_bits(archive, &folded);
    const int64_t half = (int64_t)(folded >> 1U);
    const int64_t passed = (folded & 1U) == 0 ? half : -half - 1;
    atc_archive_require(archive, passed >= low && passed <= high);
    *value = archive->failed ? low : passed;
}

void atc_archive_int32(atc_archive *archive, int32_t *value, int32_t low, int32_t high) {
    int64_t wide = atc_archive_reading(archive) ? 0 : *value;
    atc_archive_int64(archive, &wide, low, high);
    *value = (int32_t)wide;
}

int32_t atc_archive_small(atc_archive *archive, int32_t value, int32_t high) {
    atc_archive_int32(archive, &value, 0, high);
    return value;
}

void atc_archive_bool(atc_archive *archive, bool *value) {
    *value = atc_archive_small(archive, !atc_archive_reading(archive) && *value ? 1 : 0, 1) == 1;
}

static uint64_t pass_fixed(atc_archive *archive, uint64_t bits, size_t bytes) {
    uint64_t passed = 0;
    for (size_t i = 0; i < bytes; i++) {
        passed |= (uint64_t)pass_byte(archive, (uint8_t)(bits >> (8 * i))) << (8 * i);
    }
    return passed;
}

void atc_archive_float(atc_archive *archive, float *value, float low, float high) {
    uint32_t bits = 0;
    memcpy(&bits, value, sizeof bits);
    bits = (uint32_t)pass_fixed(archive, bits, sizeof bits);
    memcpy(value, &bits, sizeof bits);
    atc_archive_require(archive, isfinite(*value));
    if (atc_archive_reading(archive)) {
        *value = fminf(fmaxf(archive->failed ? 0 : *value, low), high);
    }
}

void atc_archive_double(atc_archive *archive, double *value) {
    uint64_t bits = 0;
    memcpy(&bits, value, sizeof bits);
    bits = pass_fixed(archive, bits, sizeof bits);
    memcpy(value, &bits, sizeof bits);
    atc_archive_require(archive, isfinite(*value));
    *value = archive->failed ? 0 : *value;
}

void atc_archive_text(atc_archive *archive, const char **text) {
    if (!atc_archive_reading(archive)) {
        for (const char *next = *text; pass_byte(archive, (uint8_t)*next) != 0; next++) {
        }
        return;
    }
    const char *start = (const char *)archive->in + archive->at;
    while (pass_byte(archive, 0) != 0) {
    }
    *text = archive->failed ? "" : start;
}

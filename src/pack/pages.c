#include "pack/pages.h"

#include "base/crc.h"

#include <math.h>

static atc_status open_reader(const atc_source *source, void **reader) {
    const atc_pack_origin *origin = source->container;
    atc_file *file = atc_allocate(origin->host, 1, sizeof *file);
    const atc_status status = file == NULL ? ATC_OUT_OF_MEMORY : atc_pack_origin_open(origin, file);
    if (status != ATC_OK) {
        atc_release(origin->host, file);
        return status;
    }
    *reader = file;
    return ATC_OK;
}

static void close_reader(const atc_source *source, void *reader) {
    atc_file_close(reader);
    atc_release(((const atc_pack_origin *)source->container)->host, reader);
}

static atc_status read_packets(const atc_source *source, void *file, int32_t page, bool hurry,
                               void *out) {
    (void)hurry;
    const atc_pack_source *stem = (const atc_pack_source *)source;
    const atc_pack_place place = stem->places[page];
    const size_t size = stem->paged.pages[page].bytes;
    ATC_TRY(atc_pack_origin_read(source->container, file, stem->offset + place.offset, out, size));
    return atc_crc32(ATC_PACK_CRC_SEED, out, size) == place.crc ? ATC_OK : ATC_INVALID_DATA;
}

static const void *find_packets(const atc_source *source, int32_t page) {
    const atc_pack_source *stem = (const atc_pack_source *)source;
    const atc_pack_origin *origin = source->container;
    const uint32_t offset = stem->places[page].offset;
    return offset == ATC_PACK_DAMAGED ? NULL : origin->memory.data + stem->offset + offset;
}

ATC_ALWAYS_INLINE float sample_at(const uint8_t *from, int32_t codec) {
    const int32_t bytes = atc_pack_sample_bytes(codec);
    const uint32_t bits = (uint32_t)atc_get_little(from, bytes);
    if (codec != ATC_PACK_F32) {
        const uint32_t sign = 1U << (8 * bytes - 1);
        return (float)((int32_t)(bits ^ sign) - (int32_t)sign) / atc_pack_full_scale(codec);
    }
    float sample = 0;
    memcpy(&sample, &bits, sizeof sample);
    return isfinite(sample) ? sample : 0;
}

ATC_ALWAYS_INLINE void widen(const uint8_t *restrict from, int32_t codec, int32_t channels,
                             int32_t frames, float *restrict out) {
    const int32_t step = atc_pack_sample_bytes(codec);
    if (channels == 2) {
        for (int32_t i = 0; i < 2 * frames; i++) {
            out[i] = sample_at(from + i * step, codec);
        }
        return;
    }
    for (int32_t i = 0; i < frames; i++) {
        out[2 * i] = out[2 * i + 1] = sample_at(from + i * step, codec);
    }
}

static atc_status read_samples(const atc_source *source, void *file, int32_t page, bool hurry,
                               void *out) {
    (void)hurry;
    const atc_pack_source *stem = (const atc_pack_source *)source;
    const int32_t channels = source->file_channels;
    const size_t frame_bytes = (size_t)channels * (size_t)atc_pack_sample_bytes(stem->codec);
    const size_t stride = ATC_PCM_PAGE_FRAMES * frame_bytes + ATC_PACK_CRC_BYTES;
    const int32_t frames =
        (int32_t)(atc_source_page_start(source, page + 1) - atc_source_page_start(source, page));
    const size_t size = (size_t)frames * frame_bytes;
    uint8_t stored[ATC_PAGE_BYTES + ATC_PACK_CRC_BYTES];
    ATC_TRY(atc_pack_origin_read(source->container, file, stem->offset + (uint64_t)page * stride,
                                 stored, size + ATC_PACK_CRC_BYTES));
    if (atc_crc32(atc_pack_page_seed(stem->salt, page), stored, size) !=
        atc_get_little(stored + size, ATC_PACK_CRC_BYTES)) {
        return ATC_INVALID_DATA;
    }
    // A constant codec lets each loop be vectorised.
    if (stem->codec == ATC_PACK_S16) {
        widen(stored, ATC_PACK_S16, channels, frames, out);
    } else if (stem->codec == ATC_PACK_S24) {
        widen(stored, ATC_PACK_S24, channels, frames, out);
    } else {
        widen(stored, ATC_PACK_F32, channels, frames, out);
    }
    return ATC_OK;
}

const atc_source_ops atc_pack_sample_ops = {open_reader, close_reader, read_samples, NULL};
const atc_source_ops atc_pack_vorbis_ops = {open_reader, close_reader, read_packets, NULL};
const atc_source_ops atc_pack_resident_ops = {NULL, NULL, NULL, find_packets};

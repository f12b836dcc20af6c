#include "vorbis/ogg.h"

#include "base/crc.h"
#include "base/memory.h"
#include "vorbis/bits.h"

enum {
    HEADER_BYTES = 27,
    CHECKSUM_OFFSET = 22,
    FULL_SEGMENT = 255,
    BUFFER_BYTES = 128 << 10, // twice the largest page
    ID3_HEADER_BYTES = 10,
    MAX_TAGS = 8,
    MAX_PADDING = 4096,
};

// With the version, which is the terminating zero.
static const uint8_t capture[5] = "OggS";

atc_status atc_ogg_find_start(const atc_file *file, uint64_t *offset) {
    uint8_t head[MAX_PADDING];
    uint64_t start = 0;
    for (int32_t tags = 0; tags < MAX_TAGS && start + HEADER_BYTES <= file->size; tags++) {
        const size_t size = (size_t)atc_min64(sizeof head, (int64_t)(file->size - start));
        ATC_TRY(atc_file_read(file, start, head, size));
        if (memcmp(head, "ID3", 3) != 0) {
            for (size_t at = 0; at + HEADER_BYTES <= size; at++) {
                if (memcmp(head + at, capture, sizeof capture) == 0 && head[at + 5] == 2) {
                    *offset = start + at;
                    return ATC_OK;
                }
            }
            break;
        }
        uint64_t tag_bytes = 0;
        for (int32_t i = 6; i < ID3_HEADER_BYTES; i++) {
            tag_bytes = tag_bytes << 7U | (head[i] & 0x7FU);
        }
        start += ID3_HEADER_BYTES + tag_bytes;
    }
    return ATC_UNSUPPORTED;
}

atc_status atc_ogg_open(atc_ogg_reader *reader, const atc_file *file, uint64_t start,
                        uint64_t end) {
    *reader = (atc_ogg_reader){
        .file = file,
        .next = start,
        .end = end,
        .capacity = end - start < BUFFER_BYTES ? (size_t)(end - start) : BUFFER_BYTES,
        .buffer_offset = start,
        .patience = 4 * (end - start) + BUFFER_BYTES,
    };
    reader->buffer = atc_allocate_raw(file->host, reader->capacity, 1);
    return reader->buffer == NULL ? ATC_OUT_OF_MEMORY : ATC_OK;
}

void atc_ogg_close(atc_ogg_reader *reader) {
    atc_release(reader->file->host, reader->buffer);
    reader->buffer = NULL;
}

// Points at the next `size` bytes, or at nothing if the range ends before them.
static atc_status peek(atc_ogg_reader *reader, size_t size, const uint8_t **bytes) {
    const uint64_t left = reader->end - reader->next;
    *bytes = NULL;
    if (size > left) {
        return ATC_OK;
    }
    if (reader->next + size > reader->buffer_offset + reader->held) {
        reader->buffer_offset = reader->next;
        reader->held = left < reader->capacity ? (size_t)left : reader->capacity;
        ATC_TRY(atc_file_read(reader->file, reader->next, reader->buffer, reader->held));
    }
    *bytes = reader->buffer + (reader->next - reader->buffer_offset);
    return ATC_OK;
}

static uint32_t checksum(const uint8_t *page, size_t size) {
    static const uint8_t blank[4] = {0};
    const size_t after = CHECKSUM_OFFSET + sizeof blank;
    const uint32_t head = atc_crc32(atc_crc32(0, page, CHECKSUM_OFFSET), blank, sizeof blank);
    return atc_crc32(head, page + after, size - after);
}

// Leaves `page` as it is unless a sound one comes next.
static atc_status try_page(atc_ogg_reader *reader, atc_ogg_page *page) {
    const uint8_t *bytes = NULL;
    ATC_TRY(peek(reader, HEADER_BYTES, &bytes));
    if (bytes == NULL || memcmp(bytes, capture, sizeof capture) != 0) {
        return ATC_OK;
    }
    const size_t segments = bytes[HEADER_BYTES - 1];
    size_t size = HEADER_BYTES + segments;
    ATC_TRY(peek(reader, size, &bytes));
    for (size_t i = 0; bytes != NULL && i < segments; i++) {
        size += bytes[HEADER_BYTES + i];
    }
    ATC_TRY(peek(reader, size, &bytes));
    if (bytes == NULL || checksum(bytes, size) != atc_vorbis_load32(bytes + CHECKSUM_OFFSET)) {
        reader->patience -= size < reader->patience ? size : reader->patience;
        return ATC_OK;
    }
    const uint64_t granule = atc_vorbis_load64(bytes + 6);
    *page = (atc_ogg_page){
        .offset = reader->next,
        .end = reader->next + size,
        .granule = granule < ATC_NEVER ? (int64_t)granule : -1,
        .serial = atc_vorbis_load32(bytes + 14),
        .sequence = atc_vorbis_load32(bytes + 18),
        .checksum = atc_vorbis_load32(bytes + CHECKSUM_OFFSET),
        .continues = (bytes[5] & 1U) != 0,
        .is_first = (bytes[5] & 2U) != 0,
        .is_last = (bytes[5] & 4U) != 0,
        .segment_count = (int32_t)segments,
        .lacing = bytes + HEADER_BYTES,
        .body = bytes + HEADER_BYTES + segments,
    };
    return ATC_OK;
}

atc_status atc_ogg_next_page(atc_ogg_reader *reader, atc_ogg_page *page) {
    *page = (atc_ogg_page){0};
    for (; reader->next < reader->end && reader->patience > 0; reader->next++) {
        ATC_TRY(try_page(reader, page));
        if (page->body != NULL) {
            reader->next = page->end;
            break;
        }
    }
    return ATC_OK;
}

bool atc_ogg_next_piece(const atc_ogg_page *page, atc_ogg_piece *piece) {
    const int32_t first = piece->next_segment;
    *piece = (atc_ogg_piece){
        .bytes = first == 0 ? page->body : piece->bytes + piece->size,
        .starts = first > 0 || !page->continues,
        .segment = first,
        .next_segment = first,
    };
    while (piece->next_segment < page->segment_count && !piece->ends) {
        const int32_t size = page->lacing[piece->next_segment++];
        piece->size += size;
        piece->ends = size < FULL_SEGMENT;
    }
    return first < page->segment_count;
}

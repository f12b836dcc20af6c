#include "import/metadata.h"

#include "base/util.h"
#include "formats/words.h"

#include <math.h>
#include <strings.h>

enum {
    MAX_PARTS = 65536, // chunks, blocks, pages or comments looked at
    ACID_ONE_SHOT = 1,
    FLAC_COMMENTS = 4,
    OPUS_RATE = 48000,
};

static uint32_t little_endian(const unsigned char *at) {
    return (uint32_t)at[3] << 24U | (uint32_t)at[2] << 16U | (uint32_t)at[1] << 8U | at[0];
}

static void read_acid(const unsigned char *chunk, atc_loop_metadata *metadata) {
    const uint32_t bits = little_endian(chunk + 20);
    float tempo = 0;
    memcpy(&tempo, &bits, sizeof tempo);
    if ((little_endian(chunk) & ACID_ONE_SHOT) != 0 || !(tempo >= 1 && tempo <= 1000)) {
        return;
    }
    metadata->tempo = round((double)tempo * 1000) / 1000;
    metadata->quarters = little_endian(chunk + 12);
    const uint32_t unit = little_endian(chunk + 16) & 0xFFFFU;
    const uint32_t beats = little_endian(chunk + 16) >> 16U;
    if (beats >= 1 && beats <= 32 && unit >= 1 && unit <= 32 && (unit & (unit - 1)) == 0) {
        metadata->numerator = (int32_t)beats;
        metadata->denominator = (int32_t)unit;
    }
}

// The first loop follows 36 bytes of header. Its end is the last frame that plays.
static void read_smpl(const unsigned char *chunk, atc_loop_metadata *metadata) {
    if (little_endian(chunk + 28) > 0 && little_endian(chunk + 48) > 0) {
        metadata->has_loop = true;
        metadata->loop_start = little_endian(chunk + 44);
        metadata->loop_end = (int64_t)little_endian(chunk + 48) + 1;
        metadata->loop_source = ATC_FROM_SMPL;
    }
}

static void read_chunks(const atc_file *file, atc_loop_metadata *metadata) {
    unsigned char head[8];
    unsigned char chunk[60];
    uint64_t long_size = 0; // of an RF64 file's audio
    uint64_t at = 12;
    for (int32_t i = 0; i < MAX_PARTS && atc_file_read(file, at, head, 8) == ATC_OK; i++) {
        uint64_t size = little_endian(head + 4);
        const size_t known = size < sizeof chunk ? (size_t)size : sizeof chunk;
        if (atc_file_read(file, at + 8, chunk, known) != ATC_OK) {
            return;
        }
        if (memcmp(head, "acid", 4) == 0 && known >= 24) {
            read_acid(chunk, metadata);
        } else if (memcmp(head, "smpl", 4) == 0 && known >= 60) {
            read_smpl(chunk, metadata);
        } else if (memcmp(head, "ds64", 4) == 0 && known >= 16) {
            long_size =
                (uint64_t)(little_endian(chunk + 12) & 0xFFFFU) << 32U | little_endian(chunk + 8);
        } else if (memcmp(head, "data", 4) == 0 && size == UINT32_MAX) {
            size = long_size;
        }
        at += 8 + size + size % 2;
    }
}

// The bytes of a FLAC block, or of successive Ogg pages.
typedef struct byte_stream {
    const atc_file *file;
    uint64_t at, left;
    int32_t pages_allowed;
} byte_stream;

static bool turn_page(byte_stream *stream) {
    unsigned char head[27];
    unsigned char sizes[255];
    if (stream->pages_allowed-- <= 0 ||
        atc_file_read(stream->file, stream->at, head, sizeof head) != ATC_OK ||
        memcmp(head, "OggS", 4) != 0 ||
        atc_file_read(stream->file, stream->at + sizeof head, sizes, head[26]) != ATC_OK) {
        return false;
    }
    stream->at += sizeof head + head[26];
    for (int32_t i = 0; i < head[26]; i++) {
        stream->left += sizes[i];
    }
    return true;
}

// Skips the bytes if `out` is null.
static bool take(byte_stream *stream, unsigned char *out, uint64_t size) {
    for (uint64_t done = 0; done < size;) {
        if (stream->left == 0 && !turn_page(stream)) {
            return false;
        }
        const uint64_t part = size - done < stream->left ? size - done : stream->left;
        if (out != NULL &&
            atc_file_read(stream->file, stream->at, out + done, (size_t)part) != ATC_OK) {
            return false;
        }
        stream->at += part;
        stream->left -= part;
        done += part;
    }
    return true;
}

// If the comment is LOOPkey=N or LOOP_key=N, sets *value.
static void read_tag(const char *comment, const char *key, int64_t *value) {
    if (strncasecmp(comment, "LOOP", 4) != 0) {
        return;
    }
    comment += comment[4] == '_' || comment[4] == '-' ? 5 : 4;
    uint64_t number = 0;
    if (strncasecmp(comment, key, strlen(key)) == 0 &&
        atc_parse_whole(comment + strlen(key), &number) && number < UINT64_C(1) << 40U) {
        *value = (int64_t)number;
    }
}

static void read_comments(byte_stream *stream, atc_loop_metadata *metadata) {
    unsigned char word[4] = {0};
    if (!take(stream, word, 4) || !take(stream, NULL, little_endian(word)) ||
        !take(stream, word, 4)) {
        return;
    }
    int64_t start = -1;
    int64_t length = 0;
    int64_t end = 0;
    for (int64_t left = atc_min64(little_endian(word), MAX_PARTS); left > 0; left--) {
        unsigned char comment[48] = {0};
        if (!take(stream, word, 4) ||
            !take(stream, little_endian(word) < sizeof comment ? comment : NULL,
                  little_endian(word))) {
            break;
        }
        read_tag((const char *)comment, "START=", &start);
        read_tag((const char *)comment, "LENGTH=", &length);
        read_tag((const char *)comment, "END=", &end);
    }
    metadata->has_loop = start >= 0 || length > 0 || end > 0;
    metadata->loop_start = atc_max64(start, 0);
    metadata->loop_end = length > 0 ? metadata->loop_start + length : end;
    metadata->loop_source = ATC_FROM_LOOP_TAGS;
}

// The comments begin the second page.
static void read_ogg(const atc_file *file, int32_t sample_rate, atc_loop_metadata *metadata) {
    byte_stream stream = {file, .pages_allowed = MAX_PARTS};
    unsigned char magic[7] = {0};
    if (!turn_page(&stream) || !take(&stream, NULL, stream.left) || !take(&stream, magic, 7)) {
        return;
    }
    if (memcmp(magic, "\3vorbis", 7) == 0) {
        read_comments(&stream, metadata);
    } else if (memcmp(magic, "OpusTag", 7) == 0 && take(&stream, NULL, 1)) {
        read_comments(&stream, metadata);
        metadata->loop_start = metadata->loop_start * sample_rate / OPUS_RATE;
        metadata->loop_end = metadata->loop_end * sample_rate / OPUS_RATE;
    }
}

static void read_flac(const atc_file *file, atc_loop_metadata *metadata) {
    unsigned char head[4] = {0};
    uint64_t at = 4;
    for (int32_t i = 0;
         i < MAX_PARTS && head[0] < 0x80U && atc_file_read(file, at, head, 4) == ATC_OK; i++) {
        const uint32_t size = (uint32_t)head[1] << 16U | (uint32_t)head[2] << 8U | head[3];
        if ((head[0] & 0x7FU) == FLAC_COMMENTS) {
            read_comments(&(byte_stream){file, at + 4, size, 0}, metadata);
            return;
        }
        at += 4 + size;
    }
}

// The readers above take any failure for the file's end, so the host's own are noted on the way.
static atc_status read_and_note(void *context, void *file, uint64_t offset, void *out,
                                size_t bytes) {
    const atc_status status = atc_file_read(file, offset, out, bytes);
    if (status != ATC_OK) {
        *(atc_status *)context = status;
    }
    return status;
}

atc_loop_metadata atc_loop_metadata_read(const atc_file *opened, int32_t sample_rate) {
    atc_loop_metadata metadata = {0};
    atc_file inner = *opened;
    const atc_host noting = {.file_context = &metadata.status, .read_file = read_and_note};
    const atc_file *file = &(atc_file){&noting, &inner, inner.size};
    char magic[4] = {0};
    (void)atc_file_read(file, 0, magic, 4);
    if (memcmp(magic, "RIFF", 4) == 0 || memcmp(magic, "RF64", 4) == 0) {
        read_chunks(file, &metadata);
    } else if (memcmp(magic, "OggS", 4) == 0) {
        read_ogg(file, sample_rate, &metadata);
    } else if (memcmp(magic, "fLaC", 4) == 0) {
        read_flac(file, &metadata);
    }
    return metadata;
}

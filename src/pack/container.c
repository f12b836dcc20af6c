#include "pack/container.h"

#include "base/crc.h"

#define COPY_AGAIN "copy it again, or make it anew with `attacca pack`"

atc_status atc_pack_origin_open(const atc_pack_origin *origin, atc_file *file) {
    *file = (atc_file){.size = origin->memory.size};
    return origin->memory.data != NULL ? ATC_OK : atc_file_open(origin->host, origin->path, file);
}

static bool lies_inside(uint64_t offset, uint64_t size, uint64_t whole) {
    return offset <= whole && size <= whole - offset;
}

atc_status atc_pack_origin_read(const atc_pack_origin *origin, const atc_file *file,
                                uint64_t offset, void *out, size_t bytes) {
    if (origin->memory.data == NULL) {
        return atc_file_read(file, offset, out, bytes);
    }
    if (!lies_inside(offset, bytes, origin->memory.size)) {
        return ATC_INVALID_DATA;
    }
    memcpy(out, origin->memory.data + offset, bytes);
    return ATC_OK;
}

atc_status atc_pack_fail(const atc_pack *pack, atc_status status, const char *what) {
    if (status == ATC_INVALID_DATA) {
        atc_report_error(pack->reporter, "damaged-pack", COPY_AGAIN, "the pack is damaged in %s",
                         what);
    } else if (status == ATC_LIMIT_EXCEEDED) {
        atc_report_error(pack->reporter, "too-large", "split the music into several packs",
                         "%s is too large to load", what);
    } else if (status == ATC_NOT_FOUND) {
        atc_report_error(pack->reporter, "file-not-found", "check the path",
                         "there is no such file");
    } else if (status != ATC_OK && status != ATC_OUT_OF_MEMORY) {
        atc_report_error(pack->reporter, "unreadable-file",
                         "check that it is a file, and that you may read it", "cannot read %s: %s",
                         what, atc_status_text(status));
    }
    return status;
}

static atc_status load(atc_pack *pack, atc_pack_chunk chunk, atc_pack_bytes *bytes) {
    if (!lies_inside(chunk.offset, chunk.size, pack->size)) {
        return ATC_INVALID_DATA;
    }
    if (chunk.size > ATC_PACK_MAX_TABLE_BYTES) {
        return ATC_LIMIT_EXCEEDED;
    }
    const size_t size = (size_t)chunk.size;
    uint8_t *data = atc_arena_allocate_raw(&pack->arena, size, 1);
    if (data == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    ATC_TRY(atc_pack_origin_read(&pack->origin, &pack->file, chunk.offset, data, size));
    *bytes = (atc_pack_bytes){data, size};
    return atc_crc32(ATC_PACK_CRC_SEED, data, size) == chunk.crc ? ATC_OK : ATC_INVALID_DATA;
}

static atc_status check_magic(const atc_pack *pack, const uint8_t *header, size_t size) {
    if (size < ATC_PACK_SIGNATURE_BYTES ||
        memcmp(header, ATC_PACK_MAGIC, ATC_PACK_SIGNATURE_BYTES) != 0) {
        static const char pointer[] = "version https://git-lfs";
        const bool stand_in =
            size >= sizeof pointer && !memcmp(header, pointer, sizeof pointer - 1);
        return ATC_FAIL(pack->reporter, ATC_INVALID_DATA, "not-a-pack",
                        stand_in ? "run `git lfs pull`" : "make one with `attacca pack`",
                        "this is %s", stand_in ? "a Git LFS pointer, not the pack" : "not a pack");
    }
    if (size < ATC_PACK_HEADER_BYTES) {
        return ATC_FAIL(pack->reporter, ATC_INVALID_DATA, "truncated-pack", COPY_AGAIN,
                        "the pack is cut short inside its header");
    }
    if (memcmp(header, ATC_PACK_MAGIC, ATC_PACK_MAGIC_BYTES) != 0) {
        return ATC_FAIL(pack->reporter, ATC_INVALID_DATA, "damaged-pack",
                        "copy it again, as a binary file",
                        "the pack is damaged, as if its line ends had been converted");
    }
    return ATC_OK;
}

static atc_status check_header(atc_pack *pack, const uint8_t *header) {
    if (atc_crc32(ATC_PACK_CRC_SEED, header, ATC_PACK_HEADER_CRC) !=
        atc_get_little(header + ATC_PACK_HEADER_CRC, 4)) {
        return atc_pack_fail(pack, ATC_INVALID_DATA, "its header");
    }
    pack->version = (int32_t)atc_get_little(header + ATC_PACK_HEADER_VERSION, 2);
    pack->size = atc_get_little(header + ATC_PACK_HEADER_SIZE, 8);
    const int32_t needed = (int32_t)atc_get_little(header + ATC_PACK_HEADER_OLDEST_READER, 2);
    if (needed > ATC_PACK_VERSION) {
        return ATC_FAIL(pack->reporter, ATC_UNSUPPORTED, "newer-pack",
                        "update Attacca, or pack the music again with this version",
                        "the pack needs a reader of format %d, and this one reads format %d",
                        (int)needed, ATC_PACK_VERSION);
    }
    if (pack->size > pack->file.size) {
        return ATC_FAIL(pack->reporter, ATC_INVALID_DATA, "truncated-pack", COPY_AGAIN,
                        "the pack is cut short: it has %llu of its %llu bytes",
                        (unsigned long long)pack->file.size, (unsigned long long)pack->size);
    }
    if (pack->version > ATC_PACK_VERSION) {
        atc_report_warning(pack->reporter, "newer-format", "update Attacca to hear all of it",
                           "format %d is newer than %d, so only what is understood plays",
                           (int)pack->version, ATC_PACK_VERSION);
    }
    return ATC_OK;
}

static atc_pack_chunk chunk_of(const uint8_t *entry) {
    return (atc_pack_chunk){atc_get_little(entry + ATC_PACK_ENTRY_OFFSET, 8),
                            atc_get_little(entry + ATC_PACK_ENTRY_SIZE, 8),
                            (uint32_t)atc_get_little(entry + ATC_PACK_ENTRY_CRC, 4)};
}

static atc_status load_directory(atc_pack *pack, const uint8_t *header) {
    const atc_pack_chunk directory = {
        atc_get_little(header + ATC_PACK_HEADER_DIRECTORY, 8),
        atc_get_little(header + ATC_PACK_HEADER_CHUNK_COUNT, 4) * ATC_PACK_ENTRY_BYTES,
        (uint32_t)atc_get_little(header + ATC_PACK_HEADER_DIRECTORY_CRC, 4)};
    ATC_TRY(load(pack, directory, &pack->directory));
    for (size_t at = 0; at < pack->directory.size; at += ATC_PACK_ENTRY_BYTES) {
        const atc_pack_chunk chunk = chunk_of(pack->directory.data + at);
        if (!lies_inside(chunk.offset, chunk.size, pack->size)) {
            return ATC_INVALID_DATA;
        }
    }
    return ATC_OK;
}

atc_status atc_pack_open(atc_pack *pack, atc_pack_origin origin, atc_reporter *reporter) {
    *pack = (atc_pack){.origin = origin, .reporter = reporter, .arena = {.host = origin.host}};
    ATC_TRY(atc_pack_fail(pack, atc_pack_origin_open(&origin, &pack->file), "the file"));
    uint8_t header[ATC_PACK_HEADER_BYTES] = {0};
    const size_t size = pack->file.size < sizeof header ? (size_t)pack->file.size : sizeof header;
    ATC_TRY(atc_pack_fail(pack, atc_pack_origin_read(&origin, &pack->file, 0, header, size),
                          "its header"));
    ATC_TRY(check_magic(pack, header, size));
    ATC_TRY(check_header(pack, header));
    return atc_pack_fail(pack, load_directory(pack, header), "its directory");
}

void atc_pack_close(atc_pack *pack) {
    atc_file_close(&pack->file);
    atc_arena_free(&pack->arena);
}

bool atc_pack_find(const atc_pack *pack, const char *tag, atc_pack_chunk *chunk) {
    for (size_t at = 0; at < pack->directory.size; at += ATC_PACK_ENTRY_BYTES) {
        if (memcmp(pack->directory.data + at, tag, 4) == 0) {
            *chunk = chunk_of(pack->directory.data + at);
            return true;
        }
    }
    return false;
}

atc_status atc_pack_load(atc_pack *pack, const char *tag, const char *what, atc_pack_bytes *bytes) {
    atc_pack_chunk chunk;
    if (atc_pack_find(pack, tag, &chunk)) {
        return atc_pack_fail(pack, load(pack, chunk, bytes), what);
    }
    const char *remedy = "pack it again";
    if (strcmp(tag, ATC_PACK_MUSIC) == 0 && atc_pack_find(pack, ATC_PACK_PROJECT, &chunk)) {
        remedy = "it holds an arrangement, so open it as one";
    } else if (strcmp(tag, ATC_PACK_PROJECT) == 0 && atc_pack_find(pack, ATC_PACK_MUSIC, &chunk)) {
        remedy = "it holds stems and no arrangement, so open it as music";
    }
    return ATC_FAIL(pack->reporter, ATC_INVALID_DATA, "missing-chunk", remedy, "the pack lacks %s",
                    what);
}

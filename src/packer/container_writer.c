#include "packer/container_writer.h"

#include "base/crc.h"

static atc_status patch_header(atc_pack_writer *writer, const uint8_t *header) {
    const atc_status status = atc_atomic_file_patch(writer->file, 0, header, ATC_PACK_HEADER_BYTES);
    if (status == ATC_UNSUPPORTED) {
        atc_report_error(&writer->reporter, "cannot-write", "write it to a file",
                         "a pack cannot be written to a pipe");
    }
    return status;
}

atc_status atc_pack_writer_open(atc_pack_writer *writer, const atc_host *host, const char *path) {
    static const uint8_t blank[ATC_PACK_HEADER_BYTES] = {0};
    *writer = (atc_pack_writer){.reporter = {.host = host, .file = path},
                                .directory = {.host = host},
                                .size = sizeof blank,
                                .chunk_crc = ATC_PACK_CRC_SEED};
    ATC_TRY(atc_atomic_file_open(host, path, &writer->file));
    ATC_TRY(atc_atomic_file_write(writer->file, blank, sizeof blank));
    // Finds a pipe before the work is done.
    return patch_header(writer, blank);
}

void atc_pack_writer_close(atc_pack_writer *writer) {
    atc_atomic_file_abort(writer->file);
    atc_release(writer->directory.host, writer->directory.data);
    *writer = (atc_pack_writer){0};
}

atc_status atc_pack_writer_add(atc_pack_writer *writer, const void *bytes, size_t size) {
    writer->size += size;
    writer->chunk_size += size;
    writer->chunk_crc = atc_crc32(writer->chunk_crc, bytes, size);
    return size == 0 ? ATC_OK : atc_atomic_file_write(writer->file, bytes, size);
}

atc_status atc_pack_writer_end_chunk(atc_pack_writer *writer, const char *tag) {
    uint8_t entry[ATC_PACK_ENTRY_BYTES];
    memcpy(entry, tag, ATC_PACK_ENTRY_CRC);
    atc_put_little(entry + ATC_PACK_ENTRY_CRC, writer->chunk_crc, 4);
    atc_put_little(entry + ATC_PACK_ENTRY_OFFSET, writer->size - writer->chunk_size, 8);
    atc_put_little(entry + ATC_PACK_ENTRY_SIZE, writer->chunk_size, 8);
    atc_pack_buffer_add(&writer->directory, entry, sizeof entry);
    writer->chunk_size = 0;
    writer->chunk_crc = ATC_PACK_CRC_SEED;
    return writer->directory.status;
}

atc_status atc_pack_writer_add_table(atc_pack_writer *writer, const char *tag,
                                     atc_pack_bytes bytes) {
    if (bytes.size > ATC_PACK_MAX_TABLE_BYTES) {
        return ATC_FAIL(&writer->reporter, ATC_LIMIT_EXCEEDED, "too-large",
                        "split the music into several packs",
                        "the chunk %.4s would be larger than 256 MiB", tag);
    }
    ATC_TRY(atc_pack_writer_add(writer, bytes.data, bytes.size));
    return atc_pack_writer_end_chunk(writer, tag);
}

atc_status atc_pack_writer_finish(atc_pack_writer *writer) {
    const atc_pack_buffer *directory = &writer->directory;
    ATC_TRY(atc_pack_writer_add(writer, directory->data, directory->size));
    uint8_t header[ATC_PACK_HEADER_BYTES] = ATC_PACK_MAGIC;
    atc_put_little(header + ATC_PACK_HEADER_VERSION, ATC_PACK_VERSION, 2);
    atc_put_little(header + ATC_PACK_HEADER_OLDEST_READER, 1, 2);
    atc_put_little(header + ATC_PACK_HEADER_CHUNK_COUNT, directory->size / ATC_PACK_ENTRY_BYTES, 4);
    atc_put_little(header + ATC_PACK_HEADER_SIZE, writer->size, 8);
    atc_put_little(header + ATC_PACK_HEADER_DIRECTORY, writer->size - directory->size, 8);
    atc_put_little(header + ATC_PACK_HEADER_DIRECTORY_CRC, writer->chunk_crc, 4);
    atc_put_little(header + ATC_PACK_HEADER_CRC,
                   atc_crc32(ATC_PACK_CRC_SEED, header, ATC_PACK_HEADER_CRC), 4);
    ATC_TRY(patch_header(writer, header));
    return atc_atomic_file_sync(writer->file);
}

atc_status atc_pack_writer_commit(atc_pack_writer *writer) {
    atc_atomic_file *file = writer->file;
    writer->file = NULL;
    return atc_atomic_file_commit(file);
}

// Writes a pack's chunks, whatever they hold, and then its directory and header.
#ifndef ATC_PACKER_CONTAINER_WRITER_H
#define ATC_PACKER_CONTAINER_WRITER_H

#include "audiowrite/atomic_file.h"
#include "base/report.h"
#include "packer/record_writer.h"

// Its functions report every failure but ATC_OUT_OF_MEMORY.
typedef struct atc_pack_writer {
    atc_reporter reporter;
    atc_atomic_file *file;
    atc_pack_buffer directory;
    uint64_t size;       // so far
    uint64_t chunk_size; // of the chunk under way
    uint32_t chunk_crc;
} atc_pack_writer;

// The host is resolved. Close it even if this fails.
atc_status atc_pack_writer_open(atc_pack_writer *writer, const atc_host *host, const char *path);

// Leaves no file unless it was committed. Safe on a zeroed writer.
void atc_pack_writer_close(atc_pack_writer *writer);

// A chunk is everything that was added since the last one ended. Its tag has four letters.
atc_status atc_pack_writer_add(atc_pack_writer *writer, const void *bytes, size_t size);
atc_status atc_pack_writer_end_chunk(atc_pack_writer *writer, const char *tag);

// A whole chunk that readers load at once, and so of at most ATC_PACK_MAX_TABLE_BYTES.
atc_status atc_pack_writer_add_table(atc_pack_writer *writer, const char *tag,
                                     atc_pack_bytes bytes);

// The first completes the pack on disk, and the second gives it its name.
atc_status atc_pack_writer_finish(atc_pack_writer *writer);
atc_status atc_pack_writer_commit(atc_pack_writer *writer);

#endif

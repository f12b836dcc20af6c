// A pack as a list of chunks, whatever they hold.
#ifndef ATC_PACK_CONTAINER_H
#define ATC_PACK_CONTAINER_H

#include "base/file.h"
#include "base/memory.h"
#include "base/report.h"
#include "pack/layout.h"

// Where a pack's bytes are: in memory, or else in the file at `path`.
typedef struct atc_pack_origin {
    const atc_host *host; // resolved
    const char *path;
    atc_pack_bytes memory;
} atc_pack_origin;

// Leaves `file` closed for a pack in memory.
atc_status atc_pack_origin_open(const atc_pack_origin *origin, atc_file *file);

// A range past the end is ATC_INVALID_DATA.
atc_status atc_pack_origin_read(const atc_pack_origin *origin, const atc_file *file,
                                uint64_t offset, void *out, size_t bytes);

typedef struct atc_pack_chunk {
    uint64_t offset, size; // inside the pack
    uint32_t crc;
} atc_pack_chunk;

// A pack while its tables are read. Its functions report every failure but ATC_OUT_OF_MEMORY.
typedef struct atc_pack {
    atc_pack_origin origin;
    atc_reporter *reporter;
    atc_file file;
    atc_arena arena; // of what has been loaded
    int32_t version;
    uint64_t size;
    atc_pack_bytes directory;
} atc_pack;

// Reads and checks the header and the directory. Close it even if this fails.
atc_status atc_pack_open(atc_pack *pack, atc_pack_origin origin, atc_reporter *reporter);
void atc_pack_close(atc_pack *pack);

// The first chunk with a four-letter tag; false if there is none.
bool atc_pack_find(const atc_pack *pack, const char *tag, atc_pack_chunk *chunk);

// Reads a chunk that must be there, and checks it. It lasts until the pack is closed. `what` is for
// messages, as in "its table of stems".
atc_status atc_pack_load(atc_pack *pack, const char *tag, const char *what, atc_pack_bytes *bytes);

// Reports a failure to read or to make sense of `what`, and is `status`.
atc_status atc_pack_fail(const atc_pack *pack, atc_status status, const char *what);

#endif

// Writes structs as the records that pack/record.h reads.
#ifndef ATC_PACKER_RECORD_WRITER_H
#define ATC_PACKER_RECORD_WRITER_H

#include "attacca/definition.h"
#include "pack/record.h"

// Start from `{.host = host}`, and give `data` to atc_release. After a failure it takes no more.
typedef struct atc_pack_buffer {
    const atc_host *host;
    uint8_t *data;
    size_t size, capacity;
    atc_status status;
} atc_pack_buffer;

void atc_pack_buffer_add(atc_pack_buffer *buffer, const void *bytes, size_t size);

// Gives the name under which a definition's audio is stored. It has a path or samples.
typedef struct atc_audio_namer {
    void *context;
    atc_status (*name)(void *context, const char *path, const atc_samples_def *samples,
                       const char **name);
} atc_audio_namer;

// The structs have this build's layout. `namer` may be null if the schema has no audio.
atc_status atc_record_write(atc_pack_buffer *buffer, const atc_schema *schema, const void *record,
                            const atc_audio_namer *namer);

#endif

// Packs the rig's score, and gives packs to the rig to play.
#ifndef ATC_TESTS_PACK_PACKING_H
#define ATC_TESTS_PACK_PACKING_H

#include "pack/reseal.h"
#include "packer/packer.h"
#include "player/rig.h"

#define FORMAT1(name) (ATC_SOURCE_DIR "/tests/stored/every-field/" name)

typedef enum pack_way {
    BY_PATH,
    BY_CALLBACKS,
    BY_MEMORY,
    PACK_WAYS
} pack_way;

// Writes the score's stems, and asks for them to be packed without loss into a temporary file.
atc_pack_request pack_request(void);

// These bytes last until rig_reset, and are not aligned.
pack_range pack_bytes(const char *path);
pack_range pack_made(atc_pack_request request);
pack_range pack_copy(pack_range pack);

// Replaces the rig's music, and forgets earlier diagnostics. The file's name has no suffix.
atc_status pack_open(pack_range pack, pack_way way);
void pack_open_path(const char *path);

#endif

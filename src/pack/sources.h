// A pack's stems, as sources.
#ifndef ATC_PACK_SOURCES_H
#define ATC_PACK_SOURCES_H

#include "pack/container.h"
#include "plan/music.h"
#include "plan/names.h"

// Lasts as long as the pack is open. The sources themselves are the music's.
typedef struct atc_pack_sources {
    atc_pack_stems table;
    const atc_source **sources; // null where the codec is unknown
    atc_names names;
} atc_pack_sources;

// Reads and checks the table of stems. The pack's origin must last as long as the music.
atc_status atc_pack_sources_load(atc_pack *pack, atc_music *music, atc_pack_sources *loaded);

// Finds them by name.
atc_source_opener atc_pack_opener(atc_pack_sources *loaded);

#endif

// Puts audio into a pack's audio chunk, and keeps the table that describes it.
#ifndef ATC_PACKER_STEM_STORE_H
#define ATC_PACKER_STEM_STORE_H

#include "packer/container_writer.h"
#include "packer/packer.h"
#include "plan/names.h"
#include "stream/source.h"

// Fill in the first group, and zero the rest.
typedef struct atc_stem_store {
    const atc_pack_request *request;
    atc_pack_writer *writer;
    atc_arena *arena;
    atc_reporter *reporter;
    int64_t total_frames; // of all that will be added, for progress
    atc_pack_report report;

    atc_pack_buffer stems, setups; // arrays of atc_pack_stem and atc_pack_setup
    atc_pack_buffer sources;       // of const atc_source *, one for each stem
    atc_names names;
    atc_names contents; // a digest of the audio, to the first stem that has it
    int64_t done_frames;
} atc_stem_store;

// Stores a source at `report.sample_rate`, which must outlive the store, under a name of its own
// that is made from the last part of its path.
atc_status atc_stem_store_add(atc_stem_store *store, const atc_source *source, const char **name);

// Ends the audio chunk, and writes the table.
atc_status atc_stem_store_finish(atc_stem_store *store);

void atc_stem_store_free(atc_stem_store *store);

#endif

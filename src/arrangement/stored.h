// A project in a pack.
#ifndef ATC_ARRANGEMENT_STORED_H
#define ATC_ARRANGEMENT_STORED_H

#include "arrangement/project.h"
#include "pack/container.h"
#include "pack/record.h"

// The record in the chunk ATC_PACK_PROJECT.
typedef struct atc_stored_project {
    atc_project_def def;
    int32_t cent_pairs; // in def.key_cents: 64, or none
} atc_stored_project;

extern const atc_schema atc_stored_project_schema;

// Reports every failure but ATC_OUT_OF_MEMORY.
atc_status atc_project_unpack(atc_pack_origin origin, atc_reporter *reporter,
                              atc_project **project);

#endif

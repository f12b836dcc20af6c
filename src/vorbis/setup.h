// The tables that a Vorbis stream's headers describe. They never change once they are built.
#ifndef ATC_VORBIS_SETUP_H
#define ATC_VORBIS_SETUP_H

#include "vorbis/floor.h"
#include "vorbis/residue.h"
#include "vorbis/transform.h"

// "Headers" here are the identification packet, which has this size, and straight after it the
// setup packet. The comment packet plays no part.
#define ATC_VORBIS_IDENTIFICATION_BYTES 30
#define ATC_VORBIS_MAX_HEADER_BYTES (1 << 20)

typedef struct atc_vorbis_format {
    int32_t channels, rate;
    int32_t bins[2]; // half the samples of a short and of a long block
} atc_vorbis_format;

typedef struct atc_vorbis_mapping {
    const atc_vorbis_floor *floors[2];     // by channel
    const atc_vorbis_residue *residues[2]; // by channel
    bool together;                         // one residue codes both channels
    int32_t first_channel;                 // otherwise, the one whose residue comes first
    int32_t coupling_count;
    uint8_t magnitudes[256]; // each coupling's magnitude channel; the other is its angle
} atc_vorbis_mapping;

typedef struct atc_vorbis_mode {
    bool is_long;
    const atc_vorbis_mapping *mapping;
} atc_vorbis_mode;

typedef struct atc_vorbis_setup {
    atc_vorbis_format format;
    uint32_t mode_count, mode_bits;
    const atc_vorbis_mode *modes;
    const atc_vorbis_transform *transforms[2];
    atc_product_table gains;

    const uint8_t *headers; // with the bit rate hints cleared
    size_t header_bytes;
    const struct atc_vorbis_setup *older; // in the same arena
    size_t bytes_with_older;
} atc_vorbis_setup;

// Reads an identification packet. ATC_INVALID_DATA if it is not one.
atc_status atc_vorbis_identify(const uint8_t packet[static ATC_VORBIS_IDENTIFICATION_BYTES],
                               atc_vorbis_format *format);

bool atc_vorbis_setup_matches(const atc_vorbis_setup *setup, const uint8_t *headers,
                              size_t header_bytes);

// Finds the set-up with these headers in the list that starts at `*newest` (null at first), or
// builds it in `arena` and adds it. Time and memory are bounded whatever the bytes: ATC_UNSUPPORTED
// for more than two channels or for tables far larger than any encoder's. A music's list is its
// `vorbis_setups`; add what its arena grows by to its `table_bytes`.
atc_status atc_vorbis_setup_share(atc_arena *arena, const atc_vorbis_setup **newest,
                                  const uint8_t *headers, size_t header_bytes,
                                  const atc_vorbis_setup **setup);

#endif

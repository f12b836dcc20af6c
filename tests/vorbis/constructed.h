// Valid Vorbis streams that use the parts of the format that no current encoder does.
#ifndef ATC_TESTS_VORBIS_CONSTRUCTED_H
#define ATC_TESTS_VORBIS_CONSTRUCTED_H

#include "vorbis/oracle.h"

typedef struct vorbis_design {
    uint32_t channels;
    uint32_t short_power, long_power; // of the block sizes
    uint32_t floor0_order;            // 0 for floor 1
    uint32_t residue_type;
    uint32_t couplings;   // they alternate in direction
    bool odd_dimensions;  // vectors of 3, 5 and 6 in partitions of 30
    bool two_submaps;     // the right channel's comes first
    bool cut_short;       // every other packet loses its end
    int32_t packet_count; // 0 for enough to try every pair of block sizes
    int32_t padded_size;  // if not 0, the bytes in every packet, up to 9,000
} vorbis_design;

// Every block size, both floors and all three residues.
extern const vorbis_design vorbis_designs[];
extern const size_t vorbis_design_count;

// The packets are random bits, which libvorbis reads to tell where each one ends.
ogg_bytes vorbis_construct(vorbis_design design, uint64_t seed);

#endif

// Residues: the fine structure of a block's spectrum. It is cut into partitions, each of a class,
// and each of up to eight passes adds vectors from the book that the class names.
#ifndef ATC_VORBIS_RESIDUE_H
#define ATC_VORBIS_RESIDUE_H

#include "vorbis/codebook.h"

typedef struct atc_vorbis_residue {
    uint32_t type;
    int32_t begin, end, partition_size;
    int32_t class_count, pass_count;
    bool regular; // shaped as encoders shape it, which residue_kernel.h relies on
    const atc_vorbis_book *class_book;
    const uint8_t *class_words;          // the classes that each of its entries stands for
    const atc_vorbis_book *const *books; // by pass, then class; null where nothing is added
} atc_vorbis_residue;

// The vectors that one residue codes in one packet. They start as zeros.
typedef struct atc_vorbis_bundle {
    float *vectors[2];
    int32_t count, length;
    uint8_t *classes[2]; // working memory: `length` bytes each, and 8 more
} atc_vorbis_bundle;

void atc_vorbis_read_residue(atc_vorbis_parser *parser, atc_vorbis_residue *residue);

static inline int32_t atc_vorbis_partitions(const atc_vorbis_residue *residue, int32_t length) {
    return atc_max32(atc_min32(residue->end, length) - residue->begin, 0) / residue->partition_size;
}

// Decodes a residue of any shape, up to the last whole code if the packet ends early.
void atc_vorbis_decode_residue(const atc_vorbis_residue *residue, atc_vorbis_bits *bits,
                               const atc_vorbis_bundle *bundle);

#endif

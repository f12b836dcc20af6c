// Decodes regular residues, eight bins at a time. Part of packet_kernel.h.
#ifndef ATC_VORBIS_RESIDUE_KERNEL_H
#define ATC_VORBIS_RESIDUE_KERNEL_H

#include "dsp/vector.h"
#include "vorbis/residue.h"

// Throughout, enough bits for one look-up are held. So the first look-up after a refill need not
// wait for the refill, and only the codes' lengths set the pace.
ATC_ALWAYS_INLINE size_t first_symbol(atc_vorbis_bits *bits, const atc_vorbis_book *book) {
    const size_t index = bits->window & book->mask;
    atc_vorbis_refill(bits);
    return atc_vorbis_symbol_at(bits, book, index);
}

// Up to three times after each first_symbol.
ATC_ALWAYS_INLINE size_t next_symbol(atc_vorbis_bits *bits, const atc_vorbis_book *book) {
    return atc_vorbis_symbol_at(bits, book, bits->window & book->mask);
}

ATC_ALWAYS_INLINE void accumulate(float *to, atc_v8 values) {
    atc_v8_store(to, atc_v8_add(atc_v8_load(to), values));
}

ATC_ALWAYS_INLINE void add_partition(atc_vorbis_bits *bits, const atc_vorbis_book *book,
                                     float *restrict to, int32_t size) {
    const float *vectors = book->vectors;
    const float *end = to + size;
    if (book->dimensions == 2) {
        do {
            const float *a = vectors + 2 * first_symbol(bits, book);
            const float *b = vectors + 2 * next_symbol(bits, book);
            const float *c = vectors + 2 * next_symbol(bits, book);
            const float *d = vectors + 2 * next_symbol(bits, book);
            accumulate(to, atc_v8_load_pairs(a, b, c, d));
        } while ((to += 8) < end);
    } else if (book->dimensions == 4) {
        do {
            const float *a = vectors + 4 * first_symbol(bits, book);
            const float *b = vectors + 4 * next_symbol(bits, book);
            accumulate(to, atc_v8_load_halves(a, b));
        } while ((to += 8) < end);
    } else if (book->dimensions == 1) {
        do {
            to[0] += vectors[first_symbol(bits, book)];
            to[1] += vectors[next_symbol(bits, book)];
            to[2] += vectors[next_symbol(bits, book)];
            to[3] += vectors[next_symbol(bits, book)];
        } while ((to += 4) < end);
    } else {
        do {
            accumulate(to, atc_v8_load(vectors + 8 * first_symbol(bits, book)));
        } while ((to += 8) < end);
    }
}

// False, with nonsense in the vectors, if the packet ends early.
ATC_ALWAYS_INLINE bool decode_passes(const atc_vorbis_residue *residue, atc_vorbis_bits *bits,
                                     const atc_vorbis_bundle *bundle, int32_t count) {
    const int32_t partitions = atc_vorbis_partitions(residue, bundle->length);
    const int32_t size = residue->partition_size;
    const size_t per_word = residue->class_book->dimensions;
    atc_vorbis_refill(bits);
    for (int32_t pass = 0; pass < residue->pass_count; pass++) {
        const atc_vorbis_book *const *books = residue->books + pass * residue->class_count;
        int32_t classified = pass == 0 ? 0 : partitions;
        for (int32_t at = 0; at < partitions; at++) {
            if (at == classified) {
                for (int32_t i = 0; i < count; i++) {
                    const size_t word = first_symbol(bits, residue->class_book);
                    memcpy(bundle->classes[i] + at, residue->class_words + word * per_word, 8);
                }
                classified += (int32_t)per_word;
            }
            for (int32_t i = 0; i < count; i++) {
                const atc_vorbis_book *book = books[bundle->classes[i][at]];
                if (book != NULL) {
                    add_partition(bits, book, bundle->vectors[i] + residue->begin + at * size,
                                  size);
                }
                if (bits->next > bits->end + 8) {
                    return false;
                }
            }
        }
    }
    return !atc_vorbis_overran(bits);
}

static void decode_residue(const atc_vorbis_residue *residue, atc_vorbis_bits *shared,
                           const atc_vorbis_bundle *bundle) {
    if (residue->regular) {
        atc_vorbis_bits bits = *shared;
        if (bundle->count == 1 ? decode_passes(residue, &bits, bundle, 1)
                               : decode_passes(residue, &bits, bundle, 2)) {
            *shared = bits;
            return;
        }
        // An encoder may cut a packet short to hold a bit rate. That is rare, so start again.
        for (int32_t i = 0; i < bundle->count; i++) {
            memset(bundle->vectors[i], 0, (size_t)bundle->length * sizeof(float));
        }
    }
    atc_vorbis_decode_residue(residue, shared, bundle);
}

#endif

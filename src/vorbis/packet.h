// Decoding one audio packet, on each code path.
#ifndef ATC_VORBIS_PACKET_H
#define ATC_VORBIS_PACKET_H

#include "vorbis/page.h"
#include "vorbis/setup.h"

// No sample is louder than this, 12 dB over full scale. Damage that came before the checksum and
// leaves a packet well formed cannot be told from loud music, so it is limited only by this.
#define ATC_VORBIS_PEAK 4.0F

// What a packet takes over from the one before it.
typedef struct atc_vorbis_overlap {
    float *samples; // half a long block's bins for each channel
    bool is_long;
} atc_vorbis_overlap;

typedef struct atc_vorbis_kernel {
    // Writes the frames from the middle of the last block to the middle of this one, as interleaved
    // stereo, and updates `overlap`. With a null `out` it only sets `overlap`.
    void (*decode)(const atc_vorbis_setup *setup, atc_vorbis_packet packet,
                   atc_vorbis_overlap *overlap, void *scratch, float *out);
} atc_vorbis_kernel;

extern const atc_vorbis_kernel atc_vorbis_kernel_scalar;
extern const atc_vorbis_kernel atc_vorbis_kernel_simd128;
extern const atc_vorbis_kernel atc_vorbis_kernel_avx2;

// Scratch memory is two residues, two spectra with a cache line to spare, and the packet's copy.
// Partition classes borrow the spectra's room.
#define ATC_VORBIS_SPECTRUM_SPARE 16

static inline size_t atc_vorbis_packet_scratch_bytes(const atc_vorbis_setup *setup) {
    const size_t floats = 4 * (size_t)setup->format.bins[1] + (size_t)2 * ATC_VORBIS_SPECTRUM_SPARE;
    return floats * sizeof(float) + ATC_VORBIS_MAX_PACKET_BYTES + ATC_VORBIS_RECORD_HEADER_BYTES +
           ATC_VORBIS_SLACK_BYTES;
}

#endif

// Decodes an audio packet. Compiled once for each code path.
#include "vorbis/floor_kernel.h"
#include "vorbis/overlap_kernel.h"
#include "vorbis/packet.h"
#include "vorbis/residue_kernel.h"
#include "vorbis/spectrum_kernel.h"
#include "vorbis/transform_kernel.h"

typedef struct block {
    const atc_vorbis_setup *setup;
    const atc_vorbis_mapping *mapping;
    bool is_long;
    int32_t channels, bins;
    int32_t coded_bins; // the residues are zero from here on
    bool sounding[2], interleaved;
    float *residues;   // the channels in turn, or interleaved
    float *spectra[2]; // first floors, then spectra, then folded blocks
    atc_vorbis_bits bits;
    atc_vorbis_envelope envelopes[2];
} block;

static void clear(float *floats, int32_t count) {
    memset(floats, 0, (size_t)count * sizeof(float));
}

// False if this is not the kind of packet that its record says it is.
static bool decode_mode(block *b) {
    const uint32_t start = atc_vorbis_take(&b->bits, 1 + b->setup->mode_bits);
    const uint32_t mode = start >> 1U;
    if ((start & 1U) != 0 || mode >= b->setup->mode_count ||
        b->setup->modes[mode].is_long != b->is_long) {
        return false;
    }
    b->mapping = b->setup->modes[mode].mapping;
    // A long block names its neighbours' sizes, which the records tell more reliably.
    atc_vorbis_take(&b->bits, b->is_long ? 2 : 0);
    return true;
}

// False if the whole block is silent.
static bool decode_floors(block *b) {
    for (int32_t i = 0; i < b->channels; i++) {
        const atc_vorbis_floor *floor = b->mapping->floors[i];
        b->sounding[i] = floor->type == 0
                             ? atc_vorbis_decode_floor0(&floor->filter, &b->bits, &b->envelopes[i])
                             : decode_posts(&floor->lines, &b->bits, b->envelopes[i].posts);
        if (atc_vorbis_overran(&b->bits)) {
            return false;
        }
    }
    return b->sounding[0] || b->sounding[1];
}

// Decodes the residue that covers `count` channels from `first`.
static void decode_bundle(block *b, int32_t first, int32_t count) {
    const atc_vorbis_residue *residue = b->mapping->residues[first];
    atc_vorbis_bundle bundle = {.length = b->bins,
                                .classes = {(uint8_t *)b->spectra[0], (uint8_t *)b->spectra[1]}};
    b->interleaved = count == 2 && residue->type == 2;
    if (b->interleaved) {
        bundle.vectors[bundle.count++] = b->residues;
        bundle.length *= 2;
    }
    for (int32_t i = first; i < first + count && !b->interleaved; i++) {
        if (b->sounding[i] || b->mapping->coupling_count > 0) {
            bundle.vectors[bundle.count++] = b->residues + i * b->bins;
        }
    }
    if (bundle.count > 0) {
        decode_residue(residue, &b->bits, &bundle);
        const int32_t end = b->interleaved ? (residue->end + 1) / 2 : residue->end;
        b->coded_bins = atc_max32(b->coded_bins, atc_min32((end + 7) / 8 * 8, b->bins));
    }
}

static void decode_residues(block *b) {
    clear(b->residues, b->channels * b->bins);
    if (b->mapping->together) {
        decode_bundle(b, 0, 2);
        return;
    }
    for (int32_t i = 0; i < b->channels; i++) {
        decode_bundle(b, i ^ b->mapping->first_channel, 1);
    }
}

// Returns the energy, which is about 1 for a sine at full scale.
static float make_spectra(block *b) {
    const atc_vorbis_mapping *mapping = b->mapping;
    const int32_t bins = b->coded_bins;
    for (int32_t i = 0; i < b->channels; i++) {
        const atc_vorbis_floor *floor = mapping->floors[i];
        if (!b->sounding[i]) {
            clear(b->spectra[i], bins);
        } else if (floor->type == 0) {
            atc_vorbis_draw_floor0(&floor->filter, &b->envelopes[i], b->is_long, bins,
                                   b->spectra[i]);
        } else {
            draw_lines(&floor->lines, &b->setup->gains, b->envelopes[i].posts, bins, b->spectra[i]);
        }
        clear(b->spectra[i] + bins, b->bins - bins);
    }
    if (b->channels == 1) {
        return shape_mono(b->residues, b->spectra[0], bins);
    }
    if (b->interleaved && mapping->coupling_count == 1 && mapping->magnitudes[0] == 0) {
        return shape_usual(b->residues, b->spectra[0], b->spectra[1], bins);
    }
    return shape_stereo(mapping, b->residues, b->interleaved ? NULL : b->residues + b->bins,
                        b->spectra, bins);
}

// Damage sends the reader astray, so that it rarely stops where the packet does. The format allows
// both a packet that is cut short and one with more after it, so those play unless they are loud.
static float energy_limit(const atc_vorbis_bits *bits) {
    const int64_t left = atc_vorbis_bits_left(bits);
    if (left < 0) {
        return 0.5F;
    }
    for (const uint8_t *at = bits->end - left / 8; at < bits->end; at++) {
        if (*at != 0) {
            return 1.0F / 64;
        }
    }
    return 2 * ATC_VORBIS_PEAK * ATC_VORBIS_PEAK;
}

// False if the block is silent or damaged.
static bool decode_spectra(block *b) {
    if (!decode_mode(b) || !decode_floors(b)) {
        return false;
    }
    decode_residues(b);
    return make_spectra(b) <= energy_limit(&b->bits);
}

static void add_overlap(const block *b, atc_vorbis_overlap *overlap, float *out) {
    const int32_t *sizes = b->setup->format.bins;
    const int32_t half = b->bins / 2;
    const int32_t right = b->channels - 1;
    if (out != NULL) {
        const half_block old = {{overlap->samples, overlap->samples + right * sizes[1] / 2},
                                sizes[overlap->is_long] / 4};
        const half_block new = {{b->spectra[0] + half, b->spectra[right] + half}, half / 2};
        overlap_blocks(old, new, b->setup->transforms[overlap->is_long && b->is_long]->window, out);
    }
    for (int32_t i = 0; i < b->channels; i++) {
        memcpy(overlap->samples + i * sizes[1] / 2, b->spectra[i], (size_t)half * sizeof(float));
    }
    overlap->is_long = b->is_long;
}

static void decode(const atc_vorbis_setup *setup, atc_vorbis_packet packet,
                   atc_vorbis_overlap *overlap, void *scratch, float *out) {
    block b; // the envelopes are too large to clear for nothing
    memset(&b, 0, offsetof(block, envelopes));
    b.setup = setup;
    b.is_long = packet.is_long;
    b.channels = setup->format.channels == 1 ? 1 : 2;
    b.bins = setup->format.bins[packet.is_long];
    b.residues = scratch;
    b.spectra[0] = b.residues + 2 * b.bins;
    b.spectra[1] = b.spectra[0] + b.bins + ATC_VORBIS_SPECTRUM_SPARE;

    uint8_t *copy = (uint8_t *)(b.spectra[1] + b.bins + ATC_VORBIS_SPECTRUM_SPARE);
    memcpy(copy, packet.bytes, (size_t)packet.size);
    memset(copy + packet.size, 0, ATC_VORBIS_SLACK_BYTES);
    b.bits = (atc_vorbis_bits){.next = copy, .end = copy + packet.size};

    const bool sounds = decode_spectra(&b);
    for (int32_t i = 0; i < b.channels; i++) {
        if (sounds && b.sounding[i]) {
            invert(setup->transforms[b.is_long], b.spectra[i], b.residues);
        } else {
            clear(b.spectra[i], b.bins);
        }
    }
    add_overlap(&b, overlap, out);
}

const atc_vorbis_kernel ATC_VECTOR_NAME(atc_vorbis_kernel) = {decode};

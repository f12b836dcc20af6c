// Turns residues into spectra: undoes channel coupling and applies the floors. Part of
// packet_kernel.h. Counts of bins are multiples of 8.
#ifndef ATC_VORBIS_SPECTRUM_KERNEL_H
#define ATC_VORBIS_SPECTRUM_KERNEL_H

#include "dsp/vector.h"
#include "vorbis/setup.h"

typedef struct stereo {
    atc_v8 sides[2];
} stereo;

ATC_ALWAYS_INLINE stereo load_interleaved(const float *from) {
    const atc_v8 a = atc_v8_load_halves(from, from + 8);
    const atc_v8 b = atc_v8_load_halves(from + 4, from + 12);
    return (stereo){{atc_v8_evens(a, b), atc_v8_odds(a, b)}};
}

// The sign of the angle says which channel equals the magnitude; the other lies toward zero from
// it.
ATC_ALWAYS_INLINE stereo uncoupled(atc_v8 magnitude, atc_v8 angle) {
    const atc_v8 size = atc_v8_abs(angle);
    const atc_v8 half = atc_v8_if_positive(magnitude, atc_v8_splat(0.5F), atc_v8_splat(-0.5F));
    return (stereo){{atc_v8_add(magnitude, atc_v8_mul(atc_v8_sub(angle, size), half)),
                     atc_v8_sub(magnitude, atc_v8_mul(atc_v8_add(angle, size), half))}};
}

// Multiplies eight bins of a floor by their residue, and adds their squares to `energy`.
ATC_ALWAYS_INLINE atc_v8 shape(float *floor, atc_v8 residue, atc_v8 energy) {
    const atc_v8 bins = atc_v8_mul(atc_v8_load(floor), residue);
    atc_v8_store(floor, bins);
    return atc_v8_add(energy, atc_v8_mul(bins, bins));
}

// A channel's sum of squares, on average; infinite or NaN if a bin is.
ATC_ALWAYS_INLINE float mean_energy(stereo energy, int32_t channels) {
    float parts[8];
    atc_v8_store(parts, atc_v8_add(energy.sides[0], energy.sides[1]));
    const float low = (parts[0] + parts[1]) + (parts[2] + parts[3]);
    const float high = (parts[4] + parts[5]) + (parts[6] + parts[7]);
    return (low + high) / (float)channels;
}

// What nearly every stereo file needs, in one pass: interleaved, and coupled once, left first.
static float shape_usual(const float *residue, float *left, float *right, int32_t bins) {
    stereo energy = {{atc_v8_splat(0.0F), atc_v8_splat(0.0F)}};
    for (ptrdiff_t at = 0; at < bins; at += 8) {
        const stereo coded = load_interleaved(residue + 2 * at);
        const stereo plain = uncoupled(coded.sides[0], coded.sides[1]);
        energy.sides[0] = shape(left + at, plain.sides[0], energy.sides[0]);
        energy.sides[1] = shape(right + at, plain.sides[1], energy.sides[1]);
    }
    return mean_energy(energy, 2);
}

static float shape_mono(const float *residue, float *floor, int32_t bins) {
    stereo energy = {{atc_v8_splat(0.0F), atc_v8_splat(0.0F)}};
    for (ptrdiff_t at = 0; at < bins; at += 8) {
        energy.sides[0] = shape(floor + at, atc_v8_load(residue + at), energy.sides[0]);
    }
    return mean_energy(energy, 1);
}

// `right_residue` is null if `residue` holds both channels, interleaved.
static float shape_stereo(const atc_vorbis_mapping *mapping, const float *residue,
                          const float *right_residue, float *const *floors, int32_t bins) {
    stereo energy = {{atc_v8_splat(0.0F), atc_v8_splat(0.0F)}};
    for (ptrdiff_t at = 0; at < bins; at += 8) {
        stereo pair = right_residue == NULL
                          ? load_interleaved(residue + 2 * at)
                          : (stereo){{atc_v8_load(residue + at), atc_v8_load(right_residue + at)}};
        for (int32_t i = mapping->coupling_count - 1; i >= 0; i--) {
            if (mapping->magnitudes[i] == 0) {
                pair = uncoupled(pair.sides[0], pair.sides[1]);
            } else {
                const stereo swapped = uncoupled(pair.sides[1], pair.sides[0]);
                pair = (stereo){{swapped.sides[1], swapped.sides[0]}};
            }
        }
        energy.sides[0] = shape(floors[0] + at, pair.sides[0], energy.sides[0]);
        energy.sides[1] = shape(floors[1] + at, pair.sides[1], energy.sides[1]);
    }
    return mean_energy(energy, 2);
}

#endif

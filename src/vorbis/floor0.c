// No encoder has written floor 0 since 2002, so this is plain rather than quick.
#include "vorbis/floor.h"

#include "base/maths.h"

#include <math.h>

static double bark(double hertz) {
    return 13.1 * atc_atan(0.00074 * hertz) + 2.24 * atc_atan(1.85e-8 * hertz * hertz) +
           0.0001 * hertz;
}

static const float *map_bins(atc_vorbis_parser *parser, int32_t bins, double rate, double bands) {
    float *cosines = atc_vorbis_allocate(parser, parser->tables, (size_t)bins, sizeof(float));
    const double scale = cosines == NULL ? 0.0 : bands / bark(rate / 2);
    for (int32_t i = 0; cosines != NULL && i < bins; i++) {
        const double band = atc_clamp(floor(bark(rate * i / (2 * bins)) * scale), 0, bands - 1);
        cosines[i] = (float)atc_cospi(band / bands);
    }
    return cosines;
}

void atc_vorbis_read_floor0(atc_vorbis_parser *parser, atc_vorbis_floor0 *floor) {
    floor->order = atc_vorbis_field(parser, 8);
    const uint32_t rate = atc_vorbis_field(parser, 16);
    const uint32_t bands = atc_vorbis_field(parser, 16);
    floor->amplitude_bits = atc_vorbis_field(parser, 6);
    floor->amplitude_offset = atc_vorbis_field(parser, 8);
    floor->book_count = atc_vorbis_field(parser, 4) + 1;
    atc_vorbis_require(parser, floor->order > 0 && rate > 0 && bands > 0, ATC_INVALID_DATA);
    atc_vorbis_require(parser, floor->amplitude_bits <= 32, ATC_UNSUPPORTED);
    for (uint32_t i = 0; i < floor->book_count; i++) {
        floor->books[i] = atc_vorbis_vector_book(parser, atc_vorbis_field(parser, 8));
    }
    for (int32_t i = 0; i < 2; i++) {
        floor->cosines[i] = map_bins(parser, parser->bins[i], rate, bands);
    }
}

bool atc_vorbis_decode_floor0(const atc_vorbis_floor0 *floor, atc_vorbis_bits *bits,
                              atc_vorbis_envelope *envelope) {
    envelope->filter.amplitude = atc_vorbis_take(bits, floor->amplitude_bits);
    if (envelope->filter.amplitude == 0) {
        return false;
    }
    const uint32_t number = atc_vorbis_take(bits, atc_vorbis_width(floor->book_count));
    const atc_vorbis_book *book = number < floor->book_count ? floor->books[number] : NULL;
    if (book == NULL) {
        return false;
    }
    float *angles = envelope->filter.angles;
    for (uint32_t count = 0; count < floor->order && !atc_vorbis_overran(bits);) {
        const float base = count == 0 ? 0.0F : angles[count - 1];
        const float *vector = book->vectors + atc_vorbis_symbol(bits, book) * book->dimensions;
        for (uint32_t i = 0; i < book->dimensions && count < floor->order; i++) {
            angles[count++] = base + vector[i];
        }
    }
    return true;
}

// The inverse of the filter's gain at the angle whose cosine is given.
static double attenuation(const double *roots, uint32_t order, double cosine) {
    double products[2] = {1.0, 1.0};
    for (uint32_t i = 0; i < order; i++) {
        products[i % 2] *= 2 * (roots[i] - cosine);
    }
    const double even = products[0] * products[0];
    const double odd = products[1] * products[1];
    return sqrt(order % 2 == 1 ? (1 - cosine * cosine) * odd + even / 4
                               : (1 - cosine) / 2 * odd + (1 + cosine) / 2 * even);
}

void atc_vorbis_draw_floor0(const atc_vorbis_floor0 *floor, const atc_vorbis_envelope *envelope,
                            bool is_long, int32_t bins, float *curve) {
    double roots[ATC_VORBIS_MAX_ORDER];
    for (uint32_t i = 0; i < floor->order; i++) {
        roots[i] = atc_cospi(envelope->filter.angles[i] / ATC_PI);
    }
    const double offset = floor->amplitude_offset;
    const double level =
        envelope->filter.amplitude * offset / (double)((UINT64_C(1) << floor->amplitude_bits) - 1U);
    const float *cosines = floor->cosines[is_long];
    for (int32_t i = 0; i < bins; i++) {
        if (i > 0 && cosines[i] == cosines[i - 1]) {
            curve[i] = curve[i - 1];
            continue;
        }
        const double divisor = attenuation(roots, floor->order, cosines[i]);
        const double decibels = level / (divisor > 1e-9 ? divisor : 1e-9) - offset;
        curve[i] = (float)atc_exp(0.11512925 * atc_clamp(decibels, -200, 200));
    }
}

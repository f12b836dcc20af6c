// Designs the filter: a Kaiser-windowed sinc, flat to 20/44.1 of the lower rate, that stops all
// that would fold back into that band.
#include "dsp/resampler.h"

#include "base/cpu.h"
#include "base/maths.h"
#include "base/util.h"
#include "dsp/resampler_table.h"

#include <math.h>

// The filter's length in frames of the lower rate, and the window that suits it. From 48 to
// 44.1 kHz this makes 84 taps, which with a group's shifts just fill eleven vectors.
#define LENGTH 77.0
#define KAISER_BETA 11.2

enum {
    GROUP = ATC_RESAMPLER_GROUP,
    LARGEST_EXACT_TABLE = 65536, // coefficients
    INTERPOLATED_PHASES = 640,   // per frame of the lower rate
    SHORT_CYCLE = 64
};

typedef struct filter {
    double cutoff; // as a share of the input's Nyquist frequency
    int32_t reach;
} filter;

// The Bessel function I0 of twice the square root of x.
static double bessel(double x) {
    double sum = 1;
    double term = 1;
    for (int32_t k = 1; term > sum * 1e-11; k++) {
        term *= x / (k * k);
        sum += term;
    }
    return sum;
}

// Up to a constant factor, at a distance in input frames.
static double response(filter f, double distance) {
    const double edge = distance / f.reach;
    const double x = f.cutoff * distance;
    const double sinc = x == 0 ? ATC_PI : atc_sinpi(x) / x;
    return sinc * bessel(KAISER_BETA * KAISER_BETA / 4 * (1 - edge * edge));
}

// Writes the taps for an output `phase` past an input frame, from column `shift` on, scaled to
// unity gain at 0 Hz. Each eight columns lie `stride` after the eight before.
static void fill_row(filter f, double phase, float *row, int32_t shift, int32_t stride) {
    double sum = 0;
    for (int32_t i = shift; i < shift + 2 * f.reach; i++) {
        float *tap = &row[i / 8 * stride + i % 8];
        *tap = (float)response(f, i - shift - f.reach + 1 - phase);
        sum += *tap;
    }
    for (int32_t i = shift; i < shift + 2 * f.reach; i++) {
        float *tap = &row[i / 8 * stride + i % 8];
        const double scaled = *tap / sum;
        *tap = fabs(scaled) < 1e-10 ? 0 : (float)scaled;
    }
}

static int32_t divide_up(int32_t value, int32_t divisor) {
    return (value + divisor - 1) / divisor;
}

static int32_t exact_width(const atc_resampler *r) {
    return 8 * divide_up(2 * r->reach + divide_up((GROUP - 1) * r->cycle_in, r->cycle_out), 8);
}

static atc_status fill_exact(atc_resampler *r, atc_arena *arena, filter f) {
    r->width = exact_width(r);
    const int32_t groups = divide_up(r->cycle_out, GROUP);
    float *table =
        atc_arena_allocate(arena, (size_t)groups * GROUP, (size_t)r->width * sizeof *table);
    int32_t *starts = atc_arena_allocate(arena, (size_t)groups, sizeof *starts);
    if (table == NULL || starts == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    for (int32_t i = 0; i < r->cycle_out; i++) {
        const int32_t group = i / GROUP;
        const int32_t position = i * r->cycle_in;
        starts[group] = group * GROUP * r->cycle_in / r->cycle_out;
        fill_row(f, (double)(position % r->cycle_out) / r->cycle_out,
                 table + group * GROUP * r->width + i % GROUP * 8,
                 position / r->cycle_out - starts[group], 8 * GROUP);
    }
    r->table = table;
    r->group_starts = starts;
    return ATC_OK;
}

static atc_status fill_interpolated(atc_resampler *r, atc_arena *arena, filter f) {
    r->width = 8 * divide_up(2 * r->reach, 8);
    r->phases = (int32_t)ceil(INTERPOLATED_PHASES * f.cutoff);
    float *table =
        atc_arena_allocate(arena, (size_t)r->phases + 1, (size_t)r->width * sizeof *table);
    if (table == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    for (int32_t i = 0; i <= r->phases; i++) {
        fill_row(f, (double)i / r->phases, table + i * r->width, 0, 8);
    }
    r->table = table;
    return ATC_OK;
}

static int32_t common_divisor(int32_t a, int32_t b) {
    while (b != 0) {
        const int32_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

atc_status atc_resampler_create(atc_arena *arena, int32_t in_rate, int32_t out_rate, atc_cpu cpu,
                                const atc_resampler **resampler) {
    const int32_t lower = atc_min32(in_rate, out_rate);
    if (lower < ATC_MIN_SAMPLE_RATE || atc_max32(in_rate, out_rate) > ATC_MAX_SAMPLE_RATE) {
        return ATC_INVALID_ARGUMENT;
    }
    atc_resampler *r = atc_arena_allocate(arena, 1, sizeof *r);
    if (r == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    const filter f = {(double)lower / in_rate, (int32_t)ceil(LENGTH / 2 * in_rate / lower)};
    const int32_t common = common_divisor(in_rate, out_rate);
    // A short cycle is repeated so that its last group is full too.
    const int32_t repeats = out_rate / common < SHORT_CYCLE ? GROUP : 1;
    r->kernel = ATC_CPU_PICK(cpu, atc_resample);
    r->cycle_in = in_rate / common * repeats;
    r->cycle_out = out_rate / common * repeats;
    r->reach = f.reach;
    const bool exact = r->cycle_out <= LARGEST_EXACT_TABLE / exact_width(r);
    ATC_TRY(exact ? fill_exact(r, arena, f) : fill_interpolated(r, arena, f));
    *resampler = r;
    return ATC_OK;
}

int32_t atc_resampler_reach(const atc_resampler *resampler) {
    return resampler->reach;
}

void atc_resampler_run(const atc_resampler *resampler, const float *in, int64_t in_first,
                       float *out, int64_t out_first, int32_t frames) {
    if (frames > 0) {
        resampler->kernel(resampler, in, in_first, out, out_first, frames);
    }
}

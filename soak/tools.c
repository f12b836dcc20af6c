#include "soak.h"

#include "base/random.h"
#include "base/util.h"
#include "support/heap.h"

#include <math.h>

static uint64_t dice;

void soak_seed(void) {
    dice = soak.seed;
}

int32_t soak_below(int32_t limit) {
    return (int32_t)(atc_random_next(&dice) % (uint64_t)limit);
}

float soak_unit(void) {
    return (float)atc_random_unit(&dice);
}

int32_t soak_block(void) {
    static const int32_t usual[] = {480, 512, MOST_FRAMES};
    const int32_t choice = soak_below(4);
    return choice < 3 ? usual[choice] : 1 + soak_below(MOST_FRAMES);
}

int64_t soak_frames(void) {
    return (int64_t)(soak.hours * 3600 * DEVICE_RATE);
}

int64_t soak_next_lull(int64_t frame) {
    return frame + atc_min64(soak_frames() / 4, 600 * DEVICE_RATE);
}

int64_t soak_scale(int64_t count, int64_t numerator, int64_t denominator) {
    return count / denominator * numerator +
           (2 * (count % denominator) * numerator + denominator) / (2 * denominator);
}

// Magnitudes sort as their bits do, with NaN above all, and this way the loop is vectorized.
float soak_peak(const float *samples, int32_t frames) {
    int32_t most = 0;
    for (int32_t i = 0; i < 2 * frames; i++) {
        int32_t bits = 0;
        memcpy(&bits, &samples[i], sizeof bits);
        most = atc_max32(most, bits & INT32_MAX);
    }
    float peak = 0;
    memcpy(&peak, &most, sizeof peak);
    assert_true(peak < 16);
    return peak;
}

void soak_check_memory(soak_memory *memory, const test_host *host) {
    if (memory->lulls++ == 0) {
        *memory = (soak_memory){1, host->live_bytes, heap_blocks(), host->open_files};
    }
    assert_in_range(host->live_bytes, 1, memory->bytes);
    assert_true(heap_blocks() <= memory->blocks);
    assert_in_range(host->open_files, 0, memory->files);
}

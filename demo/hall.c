// Eight delay lines that feed each other through a Householder reflection.
#include "hall.h"

#include "base/maths.h"
#include "voices.h"

#include <string.h>

#define SECONDS 1.9 // to fall 60 dB

enum {
    LINES = 8,
    RING = 4096,
};

void demo_add_hall(float *samples, int64_t frames, float amount) {
    static const int64_t delays[LINES] = {1171, 1429, 1741, 2063, 2399, 2791, 3253, 3761};
    static float lines[RING][LINES];
    memset(lines, 0, sizeof lines);
    float gains[LINES];
    float damped[LINES] = {0};
    for (int k = 0; k < LINES; k++) {
        gains[k] = (float)atc_exp(-6.91 * (double)delays[k] / (SECONDS * DEMO_RATE));
    }
    for (int64_t i = 0; i < frames; i++) {
        float sum = 0;
        for (int k = 0; k < LINES; k++) {
            damped[k] += 0.6F * (gains[k] * lines[(i + RING - delays[k]) % RING][k] - damped[k]);
            sum += damped[k];
        }
        float *frame = samples + 2 * i;
        for (int k = 0; k < LINES; k++) {
            // The tiny offset keeps a dying tail out of the slow, denormal range.
            const float input = (k % 4 < 2 ? frame[k % 2] : -frame[k % 2]) + 1e-15F;
            lines[i % RING][k] = input + damped[(k + 3) % LINES] - sum * 2 / LINES;
        }
        frame[0] += amount * (damped[0] - damped[2] + damped[5] - damped[7]);
        frame[1] += amount * (damped[1] - damped[3] + damped[4] - damped[6]);
    }
}

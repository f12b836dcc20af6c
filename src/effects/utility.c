#include "effects/indexes.h"
#include "effects/processor.h"
#include "effects/quick_maths.h"

typedef struct utility {
    atc_processor base;
    double polarities[2], width, gains[2];
} utility;

static void update(atc_processor *base, uint32_t changed) {
    (void)changed;
    utility *self = (utility *)base;
    const double *values = base->values;
    self->polarities[0] = 1 - 2 * values[UTILITY_INVERT_LEFT];
    self->polarities[1] = 1 - 2 * values[UTILITY_INVERT_RIGHT];
    self->width = values[UTILITY_WIDTH] / 100 * (1 - values[UTILITY_MONO]);
    const double pan = values[UTILITY_PAN] / 100;
    self->gains[0] = self->gains[1] = atc_quick_gain(values[UTILITY_GAIN]);
    self->gains[pan > 0 ? 0 : 1] *= sqrt(2) * atc_cospi((1 + fabs(pan)) / 4); // as on a track
}

static void run(atc_processor *base, const atc_span *span) {
    const utility *self = (const utility *)base;
    for (int32_t i = 0; i < span->frames; i++) {
        const double *in = span->audio[i].side;
        const atc_stereo wide = atc_stereo_widen(
            (atc_stereo){{in[0] * self->polarities[0], in[1] * self->polarities[1]}}, self->width);
        span->audio[i] =
            (atc_stereo){{wide.side[0] * self->gains[0], wide.side[1] * self->gains[1]}};
    }
}

const atc_algorithm atc_utility_algorithm = {.size = sizeof(utility), .update = update, .run = run};

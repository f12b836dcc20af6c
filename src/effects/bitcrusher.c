#include "effects/indexes.h"
#include "effects/processor.h"
#include "effects/quick_maths.h"

typedef struct bitcrusher {
    atc_processor base;
    double levels; // from silence to full scale
    struct {
        double frames_left;
        atc_stereo held;
    } state;
} bitcrusher;

static void update(atc_processor *base, uint32_t changed) {
    (void)changed;
    ((bitcrusher *)base)->levels = atc_quick_exp2(base->values[BITCRUSHER_BITS] - 1);
    base->hidden_seconds = (base->values[BITCRUSHER_DOWNSAMPLE] - 1) / base->rate;
}

static void run(atc_processor *base, const atc_span *span) {
    bitcrusher *self = (bitcrusher *)base;
    for (int32_t i = 0; i < span->frames; i++) {
        if (self->state.frames_left <= 0) {
            self->state.frames_left += base->values[BITCRUSHER_DOWNSAMPLE];
            for (int32_t side = 0; side < 2; side++) {
                self->state.held.side[side] =
                    atc_quick_round(span->audio[i].side[side] * self->levels) / self->levels;
            }
        }
        self->state.frames_left--;
        span->audio[i] = self->state.held;
    }
}

const atc_algorithm atc_bitcrusher_algorithm = {ATC_WITH_STATE(bitcrusher), .update = update,
                                                .run = run};

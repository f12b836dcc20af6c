#include "sequence/groove.h"

#include "base/random.h"
#include "base/sized.h"
#include "time/segments.h"

#define LEAST_RATIO 0.05
#define MOST_RATIO 0.95
#define MOST_QUARTERS 16

int64_t atc_rescale_ticks(int64_t tick, int32_t from_ppq, int32_t to_ppq) {
    if (from_ppq < 1 || to_ppq < 1) {
        return tick;
    }
    const int64_t quarters = atc_floor_divide(tick, from_ppq);
    if (quarters > ATC_NEVER / to_ppq || quarters < -ATC_NEVER / to_ppq) {
        return tick < 0 ? -ATC_NEVER : ATC_NEVER;
    }
    return quarters * to_ppq + ((tick - quarters * from_ppq) * to_ppq + from_ppq / 2) / from_ppq;
}

// The shift is greatest between the two steps of a pair, and falls evenly to nothing either side.
static double swing_shift(double position, double step, double ratio) {
    const double pairs = position / (2 * step);
    if (!(step > 0 && isfinite(step) && isfinite(pairs)) || isnan(ratio)) {
        return 0;
    }
    const double into = position - floor(pairs) * 2 * step;
    return (2 * atc_clamp(ratio, LEAST_RATIO, MOST_RATIO) - 1) * (step - fabs(into - step));
}

double atc_swing(double position, double step, double ratio) {
    return position + swing_shift(position, step, ratio);
}

static bool within(double value, double low, double high) {
    return value >= low && value <= high;
}

atc_status atc_groove_read(atc_groove *groove, const atc_groove *theirs) {
    *groove = atc_groove_defaults();
    ATC_TRY(atc_sized_read(groove, sizeof *groove, theirs));
    const bool valid = within(groove->quantize_step, 0, MOST_QUARTERS) &&
                       within(groove->quantize_strength, 0, 1) &&
                       within(groove->swing_step, 0, MOST_QUARTERS) &&
                       within(groove->swing_ratio, LEAST_RATIO, MOST_RATIO) &&
                       within(groove->humanize_time, 0, MOST_QUARTERS) &&
                       within(groove->humanize_velocity, 0, 127);
    return valid ? ATC_OK : ATC_INVALID_ARGUMENT;
}

int64_t atc_groove_reach(const atc_groove *groove, int32_t ppq) {
    const double quarters = groove->quantize_step / 2 * groove->quantize_strength +
                            fabs(2 * groove->swing_ratio - 1) * groove->swing_step +
                            groove->humanize_time;
    // A tick more covers every rounding.
    return quarters == 0 ? 0 : (int64_t)(quarters * ppq * ATC_TICK) + ATC_TICK;
}

static int64_t positions(double ticks) {
    return atc_floor_to_whole(ticks * ATC_TICK + 0.5);
}

static int64_t move(const atc_groove *groove, int32_t ppq, int64_t tick, double pull) {
    const double swung =
        swing_shift((double)tick + pull, groove->swing_step * ppq, groove->swing_ratio);
    return tick * ATC_TICK + positions(pull + swung);
}

// Between -1 and 1, and more often near 0, as a player's errors are.
static double stray(uint64_t *random) {
    const double first = atc_random_unit(random);
    return first - atc_random_unit(random);
}

atc_placement atc_groove_place(const atc_groove *groove, int32_t ppq, const atc_message *message,
                               int64_t tick, int64_t end_tick, int64_t pass) {
    if (message->type != ATC_MESSAGE_NOTE_ON) {
        const int64_t start = move(groove, ppq, tick, 0);
        return (atc_placement){start, start, message->value};
    }
    const double line = atc_quantize((double)tick, groove->quantize_step * ppq, ATC_ROUND_NEAREST);
    const double pull = (line - (double)tick) * groove->quantize_strength;
    uint64_t random = atc_hash_combine(groove->seed, (uint64_t)pass);
    random = atc_hash_combine(random, (uint64_t)tick << 16U | (uint64_t)message->channel << 8U |
                                          message->number);
    const int64_t late = positions(stray(&random) * groove->humanize_time * ppq);
    atc_placement placed = {move(groove, ppq, tick, pull) + late, .value = message->value};
    placed.end = atc_max64(placed.start, move(groove, ppq, end_tick, pull) + late);
    if (groove->humanize_velocity != 0) {
        placed.value =
            (float)atc_clamp(message->value + stray(&random) * groove->humanize_velocity, 1, 127);
    }
    return placed;
}

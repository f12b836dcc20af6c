// Each frame needs some gain or less. The least need within the look-ahead is held, released, and
// smoothed by two moving averages that together span the look-ahead. So every term in the average
// that meets a frame is at most its need. Gains are whole numbers, whose sums never drift.
#include "dsp/limiter.h"

#include "base/maths.h"

#include <float.h>
#include <math.h>
#include <string.h>

// Small enough that both sums stay exact in a double at the highest rate.
#define UNITY (INT64_C(1) << 36)

typedef struct moving_sum {
    int64_t *terms;
    int64_t sum;
    int32_t length, place;
} moving_sum;

typedef struct need {
    int64_t gain, frame;
} need;

struct atc_limiter {
    int32_t sample_rate, latency;
    double ceiling, release_pole;
    float *delayed; // `latency` frames
    int32_t delay_place;
    need *needs; // a queue, rising in gain and in time
    uint32_t need_mask, first_need, end_need;
    int64_t frame, reduction;
    moving_sum sums[2];
};

int32_t atc_limiter_latency(int32_t sample_rate) {
    return (3 * sample_rate + 500) / 1000;
}

atc_limiter *atc_limiter_create(atc_arena *arena, int32_t sample_rate,
                                atc_limiter_settings settings) {
    const int32_t latency = atc_limiter_latency(sample_rate);
    uint32_t queue_length = 1;
    while (queue_length < (uint32_t)latency + 2) {
        queue_length *= 2;
    }
    atc_limiter *limiter = atc_arena_allocate(arena, 1, sizeof *limiter);
    float *delayed = atc_arena_allocate(arena, 2 * (size_t)latency, sizeof *delayed);
    need *needs = atc_arena_allocate(arena, queue_length, sizeof *needs);
    int64_t *terms = atc_arena_allocate(arena, (size_t)latency + 2, sizeof *terms);
    if (limiter == NULL || delayed == NULL || needs == NULL || terms == NULL) {
        return NULL;
    }
    const int32_t first = latency / 2 + 1;
    *limiter = (atc_limiter){
        .sample_rate = sample_rate,
        .latency = latency,
        .delayed = delayed,
        .needs = needs,
        .need_mask = queue_length - 1,
        .sums = {{.terms = terms, .length = first},
                 {.terms = terms + first, .length = latency + 2 - first}},
    };
    atc_limiter_set(limiter, settings);
    atc_limiter_clear(limiter);
    return limiter;
}

void atc_limiter_set(atc_limiter *limiter, atc_limiter_settings settings) {
    limiter->ceiling = settings.ceiling;
    const double frames = (double)settings.release_seconds * limiter->sample_rate;
    limiter->release_pole = frames > 0 ? atc_exp(-1 / frames) : 0;
}

void atc_limiter_clear(atc_limiter *limiter) {
    memset(limiter->delayed, 0, 2 * (size_t)limiter->latency * sizeof(float));
    limiter->first_need = limiter->end_need;
    limiter->reduction = 0;
    int64_t term = UNITY;
    for (int32_t i = 0; i < 2; i++) {
        moving_sum *sum = &limiter->sums[i];
        for (int32_t k = 0; k < sum->length; k++) {
            sum->terms[k] = term;
        }
        term *= sum->length;
        sum->sum = term;
    }
}

static inline int64_t slide(moving_sum *sum, int64_t term) {
    sum->sum += term - sum->terms[sum->place];
    sum->terms[sum->place] = term;
    sum->place = sum->place + 1 == sum->length ? 0 : sum->place + 1;
    return sum->sum;
}

static inline int64_t least_need(atc_limiter *limiter, double peak) {
    need *needs = limiter->needs;
    const uint32_t mask = limiter->need_mask;
    if (peak > limiter->ceiling) {
        const int64_t gain = (int64_t)(limiter->ceiling / peak * (double)UNITY);
        while (limiter->end_need != limiter->first_need &&
               needs[(limiter->end_need - 1) & mask].gain >= gain) {
            limiter->end_need--;
        }
        needs[limiter->end_need++ & mask] = (need){gain, limiter->frame};
    }
    if (limiter->first_need == limiter->end_need) {
        return UNITY;
    }
    const need least = needs[limiter->first_need & mask];
    limiter->first_need += limiter->frame - least.frame >= limiter->latency;
    return least.gain;
}

static inline float finite_or_zero(float sample) {
    return fabsf(sample) <= FLT_MAX ? sample : 0;
}

void atc_limiter_process(atc_limiter *limiter, float *left, float *right, int32_t stride,
                         int32_t frames) {
    atc_limiter local = *limiter; // which the stores below cannot alias
    const int64_t whole = UNITY * local.sums[0].length * local.sums[1].length;
    for (ptrdiff_t at = 0; at < (ptrdiff_t)frames * stride; at += stride) {
        const float in[2] = {finite_or_zero(left[at]), finite_or_zero(right[at])};
        const float peak = fabsf(in[0]) > fabsf(in[1]) ? fabsf(in[0]) : fabsf(in[1]);
        const int64_t needed = UNITY - least_need(&local, peak);
        const int64_t excess = local.reduction - needed;
        local.reduction =
            excess > 0 ? needed + (int64_t)((double)excess * local.release_pole) : needed;
        const int64_t sum = slide(&local.sums[1], slide(&local.sums[0], UNITY - local.reduction));

        float *delayed = local.delayed + 2 * local.delay_place;
        if (sum == whole) {
            left[at] = delayed[0];
            right[at] = delayed[1];
        } else {
            const double gain = (double)sum / (double)whole;
            left[at] = (float)(delayed[0] * gain);
            right[at] = (float)(delayed[1] * gain);
        }
        delayed[0] = in[0];
        delayed[1] = in[1];
        local.delay_place = local.delay_place + 1 == local.latency ? 0 : local.delay_place + 1;
        local.frame++;
    }
    *limiter = local;
}

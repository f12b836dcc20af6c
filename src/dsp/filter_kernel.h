// The filter across lanes, part of the mixer's kernels. A filter's feedback keeps it from being
// vectorised along time, so a vector holds one frame of four stereo lanes, and two such quartets
// run together to hide the feedback's latency.
#ifndef ATC_DSP_FILTER_KERNEL_H
#define ATC_DSP_FILTER_KERNEL_H

#include "dsp/mix.h"
#include "dsp/vector.h"

#include <stddef.h>

enum {
    QUARTET = 4,
    LINE_FLOATS = 16,        // in a cache line
    FILTER_FETCH_AHEAD = 256 // floats
};

typedef struct quartet {
    atc_v8 keep, feed, leak, high_d, high_band;
    atc_v8 band, low;
    const float *in[QUARTET];
    float *out[QUARTET];
} quartet;

typedef struct fetch_pair {
    const float *in, *also;
} fetch_pair;

// A hint only, so the address may lie past the audio.
ATC_ALWAYS_INLINE void atc_prefetch(const float *samples, int32_t at) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): pointer arithmetic may not leave the array
    __builtin_prefetch((const void *)((uintptr_t)samples + sizeof(float) * (size_t)at));
}

// Four floats from each of four lanes, as the vector of their first pairs and of their second.
ATC_ALWAYS_INLINE void load_pairs(const float *const from[QUARTET], int32_t at, atc_v8 *first,
                                  atc_v8 *second) {
    const atc_v8 even = atc_v8_load_halves(from[0] + at, from[2] + at);
    const atc_v8 odd = atc_v8_load_halves(from[1] + at, from[3] + at);
    *first = atc_v8_low_pairs(even, odd);
    *second = atc_v8_high_pairs(even, odd);
}

ATC_ALWAYS_INLINE void store_pairs(float *const to[QUARTET], int32_t at, atc_v8 first,
                                   atc_v8 second) {
    atc_v8_store_halves(to[0] + at, to[2] + at, atc_v8_low_pairs(first, second));
    atc_v8_store_halves(to[1] + at, to[3] + at, atc_v8_high_pairs(first, second));
}

// A quartet that is short of lanes repeats its last one, which then gets the same result twice.
ATC_ALWAYS_INLINE const atc_filter_lane *member(const atc_filter_lane *lanes, int32_t count,
                                                int32_t index) {
    return &lanes[atc_min32(index, count - 1)];
}

ATC_ALWAYS_INLINE void gather(quartet *q, const atc_filter_lane *lanes, int32_t count) {
    const float *coefficients[QUARTET];
    const float *states[QUARTET];
    for (int32_t i = 0; i < QUARTET; i++) {
        const atc_filter_lane *lane = member(lanes, count, i);
        coefficients[i] = (const float *)lane->coefficients;
        states[i] = (const float *)lane->state;
        q->in[i] = lane->in;
        q->out[i] = lane->out;
    }
    atc_v8 unused;
    load_pairs(coefficients, 0, &q->keep, &q->feed);
    load_pairs(coefficients, 4, &q->leak, &unused);
    load_pairs(coefficients, 8, &q->high_d, &q->high_band);
    load_pairs(states, 0, &q->band, &q->low);
}

ATC_ALWAYS_INLINE void scatter(const quartet *q, const atc_filter_lane *lanes, int32_t count) {
    float *states[QUARTET];
    for (int32_t i = 0; i < QUARTET; i++) {
        states[i] = (float *)member(lanes, count, i)->state;
    }
    store_pairs(states, 0, q->band, q->low);
}

ATC_ALWAYS_INLINE atc_v8 filter_frame(quartet *q, bool highpass, atc_v8 input) {
    const atc_v8 band = q->band;
    const atc_v8 low = q->low;
    const atc_v8 d = atc_v8_sub(input, low);
    q->band = atc_v8_add(atc_v8_mul(q->keep, band), atc_v8_mul(q->feed, d));
    q->low = atc_v8_add(atc_v8_add(low, atc_v8_mul(q->feed, band)), atc_v8_mul(q->leak, d));
    return highpass ? atc_v8_add(atc_v8_mul(q->high_d, d), atc_v8_mul(q->high_band, band))
                    : atc_v8_mul(atc_v8_add(low, q->low), atc_v8_splat(0.5F));
}

ATC_ALWAYS_INLINE void filter_two_frames(quartet *q, bool highpass, int32_t at) {
    atc_v8 first;
    atc_v8 second;
    load_pairs(q->in, at, &first, &second);
    first = filter_frame(q, highpass, first);
    second = filter_frame(q, highpass, second);
    store_pairs(q->out, at, first, second);
}

ATC_ALWAYS_INLINE void filter_one_frame(quartet *q, bool highpass, int32_t at) {
    float frame[2 * QUARTET];
    for (int32_t i = 0; i < QUARTET; i++) {
        memcpy(frame + 2 * i, q->in[i] + at, 2 * sizeof(float));
    }
    atc_v8_store(frame, filter_frame(q, highpass, atc_v8_load(frame)));
    for (int32_t i = 0; i < QUARTET; i++) {
        memcpy(q->out[i] + at, frame + 2 * i, 2 * sizeof(float));
    }
}

// Each turn of the loop fetches for one lane, which comes to a cache line of each per line used.
ATC_ALWAYS_INLINE void fetch_ahead(const fetch_pair *streams, int32_t at) {
    const fetch_pair *pair = &streams[(uint32_t)at / (LINE_FLOATS / QUARTET) % QUARTET];
    atc_prefetch(pair->in, at + FILTER_FETCH_AHEAD);
    atc_prefetch(pair->also, at + FILTER_FETCH_AHEAD);
}

ATC_ALWAYS_INLINE void flush(quartet *q) {
    q->band = atc_v8_zero_below(q->band, atc_v8_splat(ATC_FILTER_FLUSH_BELOW));
    q->low = atc_v8_zero_below(q->low, atc_v8_splat(ATC_FILTER_FLUSH_BELOW));
}

// Filters floats [at, end) of one quartet, or of two.
ATC_ALWAYS_INLINE void filter_stretch(quartet *a, quartet *b, const fetch_pair *streams, bool both,
                                      bool highpass, int32_t at, int32_t end) {
    for (; at + 4 <= end; at += 4) {
        fetch_ahead(streams, at);
        filter_two_frames(a, highpass, at);
        if (both) {
            fetch_ahead(streams + QUARTET, at);
            filter_two_frames(b, highpass, at);
        }
    }
    if (at < end) {
        filter_one_frame(a, highpass, at);
        if (both) {
            filter_one_frame(b, highpass, at);
        }
    }
}

ATC_ALWAYS_INLINE void filter_quartets(const atc_filter_lane *lanes, int32_t count, bool both,
                                       bool highpass, int32_t since_flush, int32_t frames) {
    fetch_pair streams[2 * QUARTET];
    for (int32_t i = 0; i < 2 * QUARTET; i++) {
        streams[i] = (fetch_pair){member(lanes, count, i)->in, member(lanes, count, i)->also_fetch};
    }
    quartet a;
    quartet b;
    gather(&a, lanes, count);
    gather(&b, lanes + (both ? QUARTET : 0), count - (both ? QUARTET : 0));
    for (int32_t done = 0, flush_at = ATC_FILTER_FLUSH_FRAMES - since_flush; done < frames;
         flush_at += ATC_FILTER_FLUSH_FRAMES) {
        const int32_t until = atc_min32(frames, flush_at);
        filter_stretch(&a, &b, streams, both, highpass, 2 * done, 2 * until);
        done = until;
        if (done == flush_at) {
            flush(&a);
            flush(&b);
        }
    }
    scatter(&a, lanes, count);
    if (both) {
        scatter(&b, lanes + QUARTET, count - QUARTET);
    }
}

ATC_ALWAYS_INLINE void filter_alike(const atc_filter_lane *lanes, int32_t count, bool highpass,
                                    int32_t since_flush, int32_t frames) {
    for (; count > QUARTET; lanes += 2 * QUARTET, count -= 2 * QUARTET) {
        filter_quartets(lanes, count, true, highpass, since_flush, frames);
    }
    if (count > 0) {
        filter_quartets(lanes, count, false, highpass, since_flush, frames);
    }
}

static void filter_lanes(const atc_filter_lane *lanes, int32_t count, bool highpass,
                         int32_t since_flush, int32_t frames) {
    if (highpass) {
        filter_alike(lanes, count, true, since_flush, frames);
    } else {
        filter_alike(lanes, count, false, since_flush, frames);
    }
}

#endif

#include "sampler/playhead.h"

#define SHORTEST_LOOP 2

static int32_t place_of(int32_t given, int32_t samples_own, float offset, int32_t limit) {
    return (int32_t)atc_clamp((given == ATC_AS_SAMPLE ? samples_own : given) + (double)offset, 0,
                              limit);
}

static bool wants_loop(const atc_playhead *head, const atc_region *region,
                       const atc_sample_audio *audio) {
    switch (region->loop_mode) {
    case ATC_LOOP_NONE:
        return false;
    case ATC_LOOP_ONE_SHOT:
        return region->repeats > 0;
    case ATC_LOOP_AS_SAMPLE:
        return region->window.loop_end != ATC_AS_SAMPLE ||
               (!audio->loop_is_guess && audio->loop_end <= head->end);
    default:
        return true;
    }
}

void atc_playhead_start(atc_playhead *head, const atc_region *region, const atc_sample_audio *audio,
                        int32_t channel, const float *values) {
    const atc_region_window *window = &region->window;
    head->data = audio->data + (size_t)channel * (size_t)audio->frames;
    head->end = place_of(window->end, audio->frames, values[ATC_VALUE_END], audio->frames);
    const int32_t start = place_of(window->start, 0, values[ATC_VALUE_START], head->end);
    head->loop_start = start;
    head->loop_end = head->end;
    if (region->loop_mode != ATC_LOOP_ONE_SHOT) {
        head->loop_start = place_of(window->loop_start, audio->loop_start,
                                    values[ATC_VALUE_LOOP_START], head->end);
        head->loop_end =
            place_of(window->loop_end, audio->loop_end, values[ATC_VALUE_LOOP_END], head->end);
    }
    head->position = (uint64_t)start << 32U;
    head->repeats = region->repeats;
    head->looping = wants_loop(head, region, audio) &&
                    head->loop_end - head->loop_start >= SHORTEST_LOOP && start < head->loop_end;
}

static void copy(float *to, const float *from, int32_t count) {
    memcpy(to, from, (size_t)count * sizeof *to);
}

static void unroll_repeats(const atc_playhead *head, float *out, int32_t count) {
    int32_t frame = atc_playhead_frame(head);
    int32_t repeats = head->repeats;
    for (int32_t i = 0; i < count; i++, frame++) {
        if (frame == head->loop_end && repeats > 0) {
            frame = head->loop_start;
            repeats--;
        }
        out[i] = frame < head->end ? head->data[frame] : 0;
    }
}

// Lays out `count` frames as they will be heard, from the one before the position, so that the
// kernel need know nothing of loops and ends.
static void unroll(const atc_playhead *head, float *out, int32_t count) {
    const int32_t frame = atc_playhead_frame(head);
    const int32_t before =
        (head->wrapped && frame == head->loop_start ? head->loop_end : frame) - 1;
    out[0] = before >= 0 && before < head->end ? head->data[before] : 0;
    if (head->looping && head->repeats > 0) {
        unroll_repeats(head, out + 1, count - 1);
        return;
    }
    const int32_t limit = head->looping ? head->loop_end : head->end;
    int32_t done = 1 + atc_max32(0, atc_min32(limit - frame, count - 1));
    if (done > 1) {
        copy(out + 1, head->data + frame, done - 1);
    }
    if (!head->looping) {
        memset(out + done, 0, (size_t)(count - done) * sizeof *out);
        return;
    }
    float *turns = out + done;
    const int32_t wanted = count - done;
    done = atc_min32(head->loop_end - head->loop_start, wanted);
    copy(turns, head->data + head->loop_start, done);
    for (; done < wanted; done *= 2) {
        copy(turns + done, turns, atc_min32(done, wanted - done));
    }
}

static void advance(atc_playhead *head, int32_t frames) {
    head->position += head->step * (uint64_t)frames;
    const int32_t frame = atc_playhead_frame(head);
    if (head->looping && frame >= head->loop_end) {
        const int32_t length = head->loop_end - head->loop_start;
        int32_t turns = (frame - head->loop_start) / length;
        if (head->repeats > 0) {
            turns = atc_min32(turns, head->repeats);
            head->repeats -= turns;
            head->looping = head->repeats > 0;
        }
        head->position -= (uint64_t)(turns * length) << 32U;
        head->wrapped = true;
    }
}

void atc_playhead_read(atc_playhead *head, const atc_row_kernels *kernels, float *scratch,
                       float *out, int32_t frames) {
    const int32_t frame = atc_playhead_frame(head);
    const uint32_t fraction = (uint32_t)head->position;
    const uint64_t last = ((uint64_t)frames - 1) | 7U;
    const int32_t taps = (int32_t)((fraction + head->step * last) >> 32U) + 4;
    const float *source = scratch;
    if (frame > (head->wrapped ? head->loop_start : 0) &&
        frame - 1 + taps <= (head->looping ? head->loop_end : head->end)) {
        source = head->data + frame - 1;
    } else {
        unroll(head, scratch, taps);
    }
    kernels->interpolate(out, source, fraction, head->step, frames);
    advance(head, frames);
}

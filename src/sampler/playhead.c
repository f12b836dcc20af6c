#include "sampler/playhead.h"

static void copy(float *to, const float *from, int32_t count) {
    memcpy(to, from, (size_t)count * sizeof *to);
}

// Lays out `count` frames as they will be heard, from the one before the position, so that the
// kernel need know nothing of loops and ends.
static void unroll(const atc_playhead *head, float *out, int32_t count) {
    const int32_t frame = atc_playhead_frame(head);
    const int32_t before =
        (head->wrapped && frame == head->loop_start ? head->loop_end : frame) - 1;
    out[0] = before >= 0 && before < head->end ? head->data[before] : 0;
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
        const int32_t past = frame - head->loop_start;
        head->position -= (uint64_t)(past - past % (head->loop_end - head->loop_start)) << 32U;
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

#include "engine/context_log.h"

#include "base/util.h"

enum {
    FRAMES_PER_CHANGE = 64, // a ramp moves less often than this
    SPARE_CHANGES = 16,
    LONGEST_SPAN = 1 << 30,
};

typedef struct atc_context_change {
    int64_t frame;
    atc_effect_context context;
} atc_context_change;

atc_status atc_context_log_init(atc_context_log *log, atc_arena *arena, int32_t frames) {
    *log = (atc_context_log){.capacity = frames / FRAMES_PER_CHANGE + SPARE_CHANGES};
    log->changes = atc_arena_allocate(arena, (size_t)log->capacity, sizeof *log->changes);
    return log->changes != NULL ? ATC_OK : ATC_OUT_OF_MEMORY;
}

static atc_context_change *change_at(const atc_context_log *log, int64_t index) {
    return &log->changes[index % log->capacity];
}

void atc_context_log_adopt(atc_context_log *log, const atc_context_log *before) {
    log->count = atc_min64(before->count, atc_min64(log->capacity, before->capacity));
    for (int64_t i = 0; i < log->count; i++) {
        log->changes[i] = *change_at(before, before->count - log->count + i);
    }
    log->end = before->end;
}

void atc_context_log_write(atc_context_log *log, const atc_effect_context *context, int32_t frames,
                           int32_t sample_rate) {
    log->present = *context;
    log->start = log->end;
    log->end += frames;
    const atc_context_change *last = log->count > 0 ? change_at(log, log->count - 1) : NULL;
    if (last == NULL || log->start - last->frame > LONGEST_SPAN ||
        !atc_effect_context_continues(&last->context, (int32_t)(log->start - last->frame), context,
                                      sample_rate)) {
        *change_at(log, log->count++) = (atc_context_change){log->start, *context};
    }
}

int32_t atc_context_log_read(const atc_context_log *log, int32_t offset, int32_t sample_rate,
                             atc_effect_context *context) {
    const int64_t frame = log->start + offset;
    const int64_t oldest = atc_max64(0, log->count - log->capacity);
    int64_t index = log->count - 1;
    while (index > oldest && change_at(log, index)->frame > frame) {
        index--;
    }
    if (index == log->count - 1) {
        *context = atc_effect_context_after(&log->present, offset, sample_rate);
        return LONGEST_SPAN;
    }
    const atc_context_change *change = change_at(log, index);
    *context =
        atc_effect_context_after(&change->context, (int32_t)(frame - change->frame), sample_rate);
    return (int32_t)(change_at(log, index + 1)->frame - frame);
}

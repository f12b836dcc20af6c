// Where the music has lately been. An insert behind a plugin hears it thousands of frames late, and
// must meet each change of tempo and each jump as late.
#ifndef ATC_ENGINE_CONTEXT_LOG_H
#define ATC_ENGINE_CONTEXT_LOG_H

#include "effects/effect.h"

typedef struct atc_context_log {
    struct atc_context_change *changes; // a ring
    int64_t capacity, count;
    int64_t start, end;         // of the latest block
    atc_effect_context present; // at `start`
} atc_context_log;

// To look back as far as `frames`.
atc_status atc_context_log_init(atc_context_log *log, atc_arena *arena, int32_t frames);

// The rest are the audio thread's.
void atc_context_log_adopt(atc_context_log *log, const atc_context_log *before);
void atc_context_log_write(atc_context_log *log, const atc_effect_context *context, int32_t frames,
                           int32_t sample_rate);

// The context `offset` frames from the start of the latest block. Returns for how many it holds.
int32_t atc_context_log_read(const atc_context_log *log, int32_t offset, int32_t sample_rate,
                             atc_effect_context *context);

#endif

// Hands the latest of some state from one thread to another. There are three copies: the writer and
// the reader each own one and swap it for the third, so neither ever waits. This keeps the indexes.
#ifndef ATC_BASE_TRIPLE_BUFFER_H
#define ATC_BASE_TRIPLE_BUFFER_H

#include <stdatomic.h>
#include <stdint.h>

#define ATC_TRIPLE_FRESH 4U

typedef struct atc_triple_buffer {
    uint32_t writing, reading;
    _Atomic uint32_t spare; // an index, plus ATC_TRIPLE_FRESH
} atc_triple_buffer;

static inline void atc_triple_init(atc_triple_buffer *buffer) {
    buffer->writing = 0;
    buffer->reading = 1;
    atomic_init(&buffer->spare, 2);
}

// Writer: the copy at `writing` is complete.
static inline void atc_triple_publish(atc_triple_buffer *buffer) {
    buffer->writing = atomic_exchange_explicit(&buffer->spare, buffer->writing | ATC_TRIPLE_FRESH,
                                               memory_order_acq_rel) &
                      ~ATC_TRIPLE_FRESH;
}

// Reader: the index of the latest copy, which is the reader's until its next call.
static inline uint32_t atc_triple_latest(atc_triple_buffer *buffer) {
    if ((atomic_load_explicit(&buffer->spare, memory_order_relaxed) & ATC_TRIPLE_FRESH) != 0) {
        buffer->reading =
            atomic_exchange_explicit(&buffer->spare, buffer->reading, memory_order_acq_rel) &
            ~ATC_TRIPLE_FRESH;
    }
    return buffer->reading;
}

#endif

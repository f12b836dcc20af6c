// The messages of one block, on their way to an instrument.
#ifndef ATC_SEQUENCE_OUTBOX_H
#define ATC_SEQUENCE_OUTBOX_H

#include "attacca/instrument.h"

// Its owner makes room for the worst case, as a message that does not fit is lost.
typedef struct atc_outbox {
    atc_message *messages;
    size_t count, capacity;
    uint32_t offset; // given to the messages that follow
} atc_outbox;

static inline void atc_outbox_put(atc_outbox *outbox, atc_message message) {
    if (outbox->count < outbox->capacity) {
        message.offset = outbox->offset;
        outbox->messages[outbox->count++] = message;
    }
}

#endif

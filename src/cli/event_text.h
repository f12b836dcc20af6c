// Events as text.
#ifndef ATC_CLI_EVENT_TEXT_H
#define ATC_CLI_EVENT_TEXT_H

#include "attacca/player.h"

typedef atc_status atc_text_writer(void *context, const char *text);

// One line of JSON; nothing for a type that event files leave out.
atc_status atc_event_write_json(const atc_event *event, atc_text_writer *write, void *context);

// A line for people, such as "0:07.50  section combat".
void atc_event_describe(char *out, size_t capacity, const atc_event *event, int32_t sample_rate);

// Whether an event belongs to output that ends on frame `end`.
static inline bool atc_event_precedes(const atc_event *event, int64_t end) {
    const bool final = event->type == ATC_EVENT_STOPPED || event->type == ATC_EVENT_FINISHED;
    return event->frame < end || (final && event->frame == end);
}

#endif

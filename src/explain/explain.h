// Why the music does what it does, in a musician's words.
#ifndef ATC_EXPLAIN_EXPLAIN_H
#define ATC_EXPLAIN_EXPLAIN_H

#include "director/director.h"

// Text that is cut short when it is full. A zeroed one is empty.
typedef struct atc_sentence {
    char text[1024];
    size_t length;
} atc_sentence;

void atc_say(atc_sentence *sentence, const char *format, ...) ATC_PRINTF(2, 3);

// "rule 2 (explore to combat)", counted from 1.
void atc_say_rule(atc_sentence *sentence, const atc_plan *plan, int32_t rule);

// Each comparison of a rule's condition that holds, or each that does not, with the values.
void atc_say_condition(atc_sentence *sentence, const atc_director *director, int32_t rule,
                       bool holding);

typedef struct atc_explained_transition {
    bool due;
    int64_t lands_at;
    int32_t rule; // or -1
} atc_explained_transition;

// What an explanation remembers from one event to the next. Start from `{.rate = ...}`.
typedef struct atc_explainer {
    int32_t rate; // of the events' frames
    atc_explained_transition coming;
    // The one before: a section's rule may fire ahead of the event that announces the section.
    atc_explained_transition overtaken;
    bool in_segment;
} atc_explainer;

// Call it as the director emits each event. One that needs no explaining leaves the sentence empty.
void atc_explain_event(atc_explainer *explainer, const atc_director *director,
                       const atc_event *event, atc_sentence *sentence);

#endif

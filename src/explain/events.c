// The director's events in words.
#include "explain/explain.h"

#include "director/internal.h"

#include <inttypes.h>

static void say_request(atc_sentence *sentence, const atc_director *director,
                        const atc_event *event) {
    if (director->pending.kind == ATC_REQUEST_RULE) {
        atc_say_rule(sentence, director->plan, event->rule);
    } else {
        atc_say(sentence, "the goto to %s", event->name);
    }
}

// The rules from `first` on that would fire if nothing stood in their way.
static void say_true_rules(atc_sentence *sentence, const atc_director *director, int32_t first,
                           const char *obstacle) {
    for (int32_t i = 0; i < director->rule_count; i++) {
        const int32_t index = director->rules[i];
        const atc_plan_rule *rule = &director->plan->rules[index];
        if (index >= first && rule->automatic && atc_rule_destination(director, index) >= 0 &&
            atc_condition_holds(&director->parameters, rule)) {
            atc_say(sentence, " The condition of ");
            atc_say_rule(sentence, director->plan, index);
            atc_say(sentence, " is true too, but %s.", obstacle);
        }
    }
}

static void say_quantum(atc_sentence *sentence, const atc_plan_move *move) {
    static const char *const words[] = {
        "a bar line",        "its first chance",         "a beat", "a bar line", "a bar line",
        "the section's end", "an exit marker or the end"};
    if (move->quantum == ATC_QUANTUM_BARS && move->every > 1) {
        atc_say(sentence, "a multiple of %d bars", (int)move->every);
    } else {
        atc_say(sentence, "%s", words[move->quantum]);
    }
}

static void say_delay(atc_sentence *sentence, atc_reason reason) {
    static const char *const words[] = {
        [ATC_REASON_PICKUP] = "the pickup needs room",
        [ATC_REASON_STINGER] = "the stinger's pickup needs room",
        [ATC_REASON_JUST_ENTERED] = "the section has only just begun",
        [ATC_REASON_DWELL] = "the section has not played for its minimum dwell",
        [ATC_REASON_LATE_DATA] = "its audio must be read first",
    };
    if (reason != ATC_REASON_NONE && (size_t)reason < ATC_COUNT(words)) {
        atc_say(sentence, "; it cannot take an earlier one, as %s", words[reason]);
    }
}

static void explain_request(atc_explainer *explainer, const atc_director *director,
                            const atc_event *event, atc_sentence *sentence) {
    const bool by_rule = director->pending.kind == ATC_REQUEST_RULE;
    int32_t rule = -1;
    const atc_plan_move move = atc_pending_move(director, &rule);
    say_request(sentence, director, event);
    if (by_rule) {
        atc_say(sentence, " fires: ");
        atc_say_condition(sentence, director, rule, true);
    } else if (rule >= 0) {
        atc_say(sentence, " follows ");
        atc_say_rule(sentence, director->plan, rule);
    } else {
        atc_say(sentence, " has no rule of its own");
    }
    if (director->current.entered_at == director->now && explainer->coming.due &&
        explainer->coming.lands_at == event->frame) {
        explainer->overtaken = explainer->coming;
    }
    explainer->coming = (atc_explained_transition){event->type == ATC_EVENT_SCHEDULED, event->at,
                                                   by_rule ? rule : -1};
    if (event->type == ATC_EVENT_DEFERRED) {
        atc_say(sentence, ". It must wait for the next section, as this one ends before ");
        say_quantum(sentence, &move);
    } else if (event->at == event->frame) {
        atc_say(sentence, ". It lands at once");
    } else {
        atc_say(sentence, ". It waits %.2f s for ",
                (double)(event->at - event->frame) / explainer->rate);
        say_quantum(sentence, &move);
        atc_say(sentence, ", on frame %" PRId64, event->at);
    }
    say_delay(sentence, event->reason);
    atc_say(sentence, ".");
    say_true_rules(sentence, director, by_rule ? rule + 1 : 0,
                   by_rule ? "the first true rule wins" : "a goto holds until it lands");
}

static void explain_cancellation(const atc_director *director, const atc_event *event,
                                 atc_sentence *sentence) {
    say_request(sentence, director, event);
    atc_say(sentence, " is cancelled: ");
    if (event->reason == ATC_REASON_CONDITION) {
        atc_say_condition(sentence, director, event->rule, false);
    } else if (event->reason == ATC_REASON_EARLIER_RULE) {
        atc_say(sentence, "an earlier rule has come true");
    } else {
        atc_say(sentence, "a goto, stop or play takes its place");
    }
    atc_say(sentence, ".");
}

static void explain_section(atc_explainer *explainer, const atc_director *director,
                            const atc_event *event, atc_sentence *sentence) {
    const bool segment = atc_current_section(director)->kind == ATC_KIND_TRANSITION;
    const bool overtaken =
        explainer->overtaken.due && explainer->overtaken.lands_at == event->frame;
    atc_explained_transition *cause = overtaken ? &explainer->overtaken : &explainer->coming;
    const bool landed = cause->due && cause->lands_at <= event->frame;
    atc_say(sentence, "%s begins", event->name);
    if (landed && cause->rule >= 0) {
        atc_say(sentence, ", by ");
        atc_say_rule(sentence, director->plan, cause->rule);
    } else if (landed) {
        atc_say(sentence, ", by the goto");
    } else if (explainer->in_segment) {
        atc_say(sentence, ", as the segment has ended");
    } else if (director->previous >= 0) {
        atc_say(sentence, ", as the `then` of %s", director->plan->sections[director->previous].id);
    }
    atc_say(sentence, segment ? ". No rule runs during a segment." : ".");
    cause->due = cause->due && !landed;
    explainer->in_segment = segment;
}

void atc_explain_event(atc_explainer *explainer, const atc_director *director,
                       const atc_event *event, atc_sentence *sentence) {
    switch (event->type) {
    case ATC_EVENT_SCHEDULED:
    case ATC_EVENT_DEFERRED:
        explain_request(explainer, director, event, sentence);
        break;
    case ATC_EVENT_CANCELLED:
        explainer->coming.due = false;
        explain_cancellation(director, event, sentence);
        break;
    case ATC_EVENT_SECTION:
        explain_section(explainer, director, event, sentence);
        break;
    case ATC_EVENT_MISSED:
        atc_say(sentence, "%s misses its place, as its audio was not read in time.", event->name);
        break;
    case ATC_EVENT_STINGER:
        atc_say(sentence, "the stinger %s sounds.", event->name);
        break;
    case ATC_EVENT_SKIPPED:
        atc_say(sentence, "the stinger %s is skipped, as %s.", event->name,
                event->reason == ATC_REASON_COOLDOWN ? "its cooldown has not run out"
                                                     : "too much is sounding");
        break;
    case ATC_EVENT_STOPPED:
        atc_say(sentence, "the music has stopped.");
        break;
    case ATC_EVENT_FINISHED:
        atc_say(sentence, "the music has finished, as its last section has no loop and no `then`.");
        break;
    default:
        break;
    }
}

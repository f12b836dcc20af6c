// Rules and their conditions in words.
#include "explain/explain.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void atc_say(atc_sentence *sentence, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(sentence->text + sentence->length, sizeof sentence->text - sentence->length,
                    format, arguments);
    va_end(arguments);
    sentence->length = strlen(sentence->text);
}

void atc_say_rule(atc_sentence *sentence, const atc_plan *plan, int32_t rule) {
    const atc_plan_rule *said = &plan->rules[rule];
    atc_say(sentence, "rule %d (", (int)rule + 1);
    if (said->from_any && said->except_count == 0) {
        atc_say(sentence, "anywhere ");
    } else if (said->from_count == 1) {
        atc_say(sentence, "%s ", plan->sections[said->from[0]].id);
    }
    atc_say(sentence, "to %s)",
            said->to >= 0 ? plan->sections[said->to].id : "the previous section");
}

// With the fewest digits that tell it from `other`, as a seek passes a threshold by very little. It
// never has more than it takes to write it, so that a threshold reads as in the manifest.
static void say_value(atc_sentence *sentence, const atc_plan_parameter *parameter, float value,
                      float other) {
    if (value >= 0 && value < (float)parameter->label_count && value == (float)(int32_t)value) {
        atc_say(sentence, "%s", parameter->labels[(int32_t)value]);
        return;
    }
    char texts[2][32];
    int digits = 4;
    do {
        (void)snprintf(texts[0], sizeof texts[0], "%.*g", digits, (double)value);
        (void)snprintf(texts[1], sizeof texts[1], "%.*g", digits, (double)other);
    } while (strcmp(texts[0], texts[1]) == 0 && value != other && strtof(texts[0], NULL) != value &&
             ++digits <= 9);
    atc_say(sentence, "%s", texts[0]);
}

static void say_comparison(atc_sentence *sentence, const atc_director *director,
                           const atc_plan_comparison *comparison, bool holds) {
    static const char *const words[] = {"", "", "below ", "at most ", "above ", "at least "};
    const atc_plan_parameter *parameter = &director->plan->parameters[comparison->parameter];
    const float value = (float)director->parameters.all[comparison->parameter].value;
    atc_say(sentence, "%s is ", parameter->name);
    say_value(sentence, parameter, value, comparison->value);
    const bool equality = comparison->op == ATC_EQUAL || comparison->op == ATC_NOT_EQUAL;
    if (!equality || value != comparison->value) {
        atc_say(sentence, ", which is %s%s", holds && !equality ? "" : "not ",
                words[comparison->op]);
        say_value(sentence, parameter, comparison->value, value);
    }
}

void atc_say_condition(atc_sentence *sentence, const atc_director *director, int32_t rule,
                       bool holding) {
    const atc_plan_rule *said = &director->plan->rules[rule];
    int32_t count = said->all_count + said->any_count;
    for (int32_t i = 0; i < said->any_count && !holding; i++) {
        if (atc_comparison_holds(&director->parameters, &said->any[i])) {
            count = said->all_count;
        }
    }
    const char *joint = "";
    for (int32_t i = 0; i < count; i++) {
        const atc_plan_comparison *comparison =
            i < said->all_count ? &said->all[i] : &said->any[i - said->all_count];
        if (atc_comparison_holds(&director->parameters, comparison) == holding) {
            atc_say(sentence, "%s", joint);
            say_comparison(sentence, director, comparison, holding);
            joint = ", and ";
        }
    }
    if (count == 0) {
        atc_say(sentence, "it is always true");
    }
}

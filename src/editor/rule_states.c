// Why each rule is or is not firing, from what any target tells of itself.
#include "editor/editor.h"
#include "explain/explain.h"
#include "plan/music.h"
#include "song/tree.h"

#include <json-c/json.h>

typedef struct situation {
    atc_director director; // just its plan and parameters
    atc_parameter values[ATC_MAX_PARAMETERS];
    int32_t section; // the start while nothing plays
    int32_t winner;  // so far, or -1
    bool commanded;  // a goto or a stop is pending
} situation;

static const char *judge(situation *here, int32_t index, atc_sentence *why) {
    const atc_plan *plan = here->director.plan;
    const atc_plan_rule *rule = &plan->rules[index];
    const atc_plan_section *section = &plan->sections[here->section];
    if (rule->to == -1) {
        atc_say(why, "it names something that is not there");
        return "broken";
    }
    if (!rule->automatic) {
        atc_say(why, "it has no condition, so it only serves the game's goto");
        return "manual";
    }
    if (section->kind == ATC_KIND_TRANSITION) {
        atc_say(why, "no rule runs during the segment %s", section->name);
        return "elsewhere";
    }
    if (!atc_rule_leaves(rule, here->section) || rule->to == here->section) {
        atc_say(why, "the music is %sin %s", rule->to == here->section ? "already " : "",
                section->name);
        return "elsewhere";
    }
    const bool holds = atc_condition_holds(&here->director.parameters, rule);
    atc_say_condition(why, &here->director, index, holds);
    if (!holds) {
        return "unmet";
    }
    if (here->commanded) {
        atc_say(why, ", but a command holds until it lands");
        return "shadowed";
    }
    if (here->winner >= 0 && here->winner != index) {
        atc_say(why, ", but ");
        atc_say_rule(why, plan, here->winner);
        atc_say(why, " comes first");
        return "shadowed";
    }
    here->winner = index;
    return "firing";
}

static void read_values(situation *here, json_object *parameters) {
    const atc_plan *plan = here->director.plan;
    for (int32_t i = 0; i < plan->parameter_count; i++) {
        here->values[i].value = plan->parameters[i].initial;
    }
    for (int32_t i = 0; i < atc_tree_count(parameters); i++) {
        json_object *parameter = json_object_array_get_idx(parameters, (size_t)i);
        const int32_t index = atc_plan_find_parameter(plan, atc_tree_text(parameter, "name"));
        if (index >= 0) {
            here->values[index].value =
                (float)atc_clamp(atc_tree_number(parameter, "value", 0),
                                 plan->parameters[index].min, plan->parameters[index].max);
        }
    }
    here->director.parameters.all = here->values;
}

json_object *atc_rules_describe(const atc_editor *editor, json_object *now) {
    json_object *rules = json_object_new_array();
    if (editor->work.music == NULL) {
        return rules;
    }
    const atc_plan *plan = &editor->work.music->plan;
    const char *playing = atc_tree_text(now, "section");
    json_object *pending = atc_tree_field(now, "pending");
    const double rule = atc_tree_number(pending, "rule", -1);
    const bool by_rule =
        rule >= 0 && rule < plan->rule_count && plan->rules[(int32_t)rule].automatic;
    situation here = {.director.plan = plan,
                      .section = playing == NULL ? -1 : atc_plan_find_section(plan, playing),
                      .winner = by_rule ? (int32_t)rule : -1,
                      .commanded = pending != NULL && !by_rule};
    here.section = here.section < 0 ? plan->start : here.section;
    read_values(&here, atc_tree_field(now, "parameters"));
    for (int32_t i = 0; i < plan->rule_count; i++) {
        atc_sentence why = {0};
        json_object *item = atc_put_object(rules, NULL);
        atc_put_text(item, "state", judge(&here, i, &why));
        atc_put_text(item, "why", why.text);
    }
    return rules;
}

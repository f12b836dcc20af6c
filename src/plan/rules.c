#include "plan/compiler.h"

static const char never_fires[] = "the rule never fires";

typedef struct section_set {
    int32_t *rising;
    int32_t count;
    bool has_star;
} section_set;

// `otherwise` is what comes of a name that is unknown.
static atc_status compile_set(atc_compiler *compiler, const atc_place *place,
                              const char *const *names, int32_t name_count, const char *otherwise,
                              section_set *set) {
    ATC_TRY(atc_check_list(compiler,
                           (atc_list){place, "sections", names, name_count, ATC_MAX_SECTIONS}));
    atc_ranked *order = NULL;
    ATC_NEW(&compiler->scratch, order, name_count);
    int32_t count = 0;
    for (int32_t i = 0; i < name_count; i++) {
        if (names[i] != NULL && strcmp(names[i], "*") == 0) {
            set->has_star = true;
            continue;
        }
        const atc_reference name = {ATC_ITEM(place, NULL, i), names[i], otherwise, 0};
        int32_t index = -1;
        ATC_TRY(atc_resolve_section(compiler, ATC_KIND_SECTION, name, &index));
        if (index >= 0) {
            order[count++] = (atc_ranked){index, index};
        }
    }
    atc_sort_ranked(order, count);
    ATC_NEW(&compiler->music->arena, set->rising, count);
    for (int32_t i = 0; i < count; i++) {
        if (i == 0 || order[i].index != order[i - 1].index) {
            set->rising[set->count++] = order[i].index;
        }
    }
    return ATC_OK;
}

static atc_status compile_from(atc_compiler *compiler, const atc_place *place,
                               const atc_rule_def *def, atc_plan_rule *rule) {
    section_set from = {0};
    section_set except = {0};
    ATC_TRY(compile_set(compiler, ATC_FIELD(place, "from"), def->from, def->from_count,
                        "the rule never fires from it", &from));
    ATC_TRY(compile_set(compiler, ATC_FIELD(place, "except"), def->except, def->except_count,
                        "the rule goes without that exception", &except));
    const atc_plan_rule anywhere = {
        .from_any = true, .except = except.rising, .except_count = except.count};
    if (!except.has_star && (def->from_count == 0 || from.has_star)) {
        *rule = anywhere;
        return ATC_OK;
    }
    for (int32_t i = 0; !except.has_star && i < from.count; i++) {
        if (atc_rule_leaves(&anywhere, from.rising[i])) {
            from.rising[rule->from_count++] = from.rising[i];
        }
    }
    rule->from = from.rising;
    if (rule->from_count == 0 && (from.count > 0 || except.has_star)) {
        ATC_WARN(compiler, ATC_FIELD(place, "except"), "impossible-rule",
                 "take a section out of \"except\", or remove the rule",
                 "it covers every section that the rule could leave, so %s", never_fires);
    }
    return ATC_OK;
}

// A comparison that cannot work has parameter -1.
static atc_status compile_comparison(atc_compiler *compiler, const atc_place *place,
                                     const atc_comparison_def *def, atc_plan_comparison *out) {
    ATC_TRY(atc_check_enum(compiler, place, "op", def->op, ATC_GREATER_OR_EQUAL));
    out->op = def->op;
    if (def->label == NULL) {
        ATC_TRY(atc_check_number(compiler, place, "value", def->value, &atc_range_value));
        out->value = (float)def->value;
    }
    const atc_reference parameter = {ATC_FIELD(place, "parameter"), def->parameter, never_fires, 0};
    ATC_TRY(atc_resolve(compiler, ATC_NOUN_PARAMETER, parameter, &out->parameter));
    if (def->label != NULL && out->parameter >= 0) {
        const atc_reference label = {ATC_FIELD(place, "value"), def->label, never_fires,
                                     out->parameter};
        int32_t index = -1;
        ATC_TRY(atc_resolve(compiler, ATC_NOUN_LABEL, label, &index));
        out->value = (float)index;
        out->parameter = index < 0 ? -1 : out->parameter;
    }
    return ATC_OK;
}

// Clears `*works` when one of them cannot work.
static atc_status compile_comparisons(atc_compiler *compiler, const atc_place *list,
                                      const atc_comparison_def *given, int32_t count,
                                      const atc_plan_comparison **out, bool *works) {
    const atc_comparison_def *defs = NULL;
    ATC_READ_LIST(compiler, atc_comparison_def, defs, list, "comparisons", given, count,
                  ATC_MAX_ITEMS);
    atc_plan_comparison *comparisons = NULL;
    ATC_NEW(&compiler->music->arena, comparisons, count);
    for (int32_t i = 0; i < count; i++) {
        ATC_TRY(compile_comparison(compiler, ATC_ITEM(list, NULL, i), &defs[i], &comparisons[i]));
        *works &= comparisons[i].parameter >= 0;
    }
    *out = comparisons;
    return ATC_OK;
}

static atc_status compile_entry(atc_compiler *compiler, const atc_place *place,
                                const atc_rule_def *def, atc_plan_rule *rule) {
    static const char otherwise[] = "the rule enters at the start";
    ATC_TRY(atc_check_enum(compiler, place, "entry", def->entry, ATC_ENTRY_MARKER));
    atc_plan_move *move = &rule->move;
    const bool at_marker = def->entry == ATC_ENTRY_MARKER ||
                           (def->entry == ATC_ENTRY_DEFAULT && def->entry_marker != NULL);
    move->entry = at_marker || def->entry == ATC_ENTRY_DEFAULT ? ATC_ENTRY_START : def->entry;
    move->entry_marker = -1;
    if (!at_marker) {
        return ATC_OK;
    }
    const atc_place *entry = ATC_FIELD(place, "entry");
    ATC_TRY(atc_check_given(compiler, entry, "marker", def->entry_marker));
    const atc_reference marker = {ATC_FIELD(entry, "marker"), def->entry_marker, otherwise,
                                  rule->to};
    if (rule->to == ATC_TO_PREVIOUS) {
        ATC_WARN(compiler, marker.place, "unknown-marker",
                 "name the destination, or use \"resume\"",
                 "marker \"%s\" cannot be looked up in \"" ATC_PREVIOUS "\", so %s", marker.name,
                 otherwise);
    } else if (rule->to >= 0) {
        ATC_TRY(atc_resolve(compiler, ATC_NOUN_MARKER, marker, &move->entry_marker));
    }
    if (move->entry_marker >= 0) {
        move->entry = ATC_ENTRY_MARKER;
    }
    return ATC_OK;
}

static atc_status resolve_extra(atc_compiler *compiler, const atc_place *place, const char *name,
                                atc_section_kind kind, int32_t *index) {
    *index = -1;
    if (name == NULL || name[0] == '\0') {
        return ATC_OK;
    }
    return atc_resolve_section(compiler, kind,
                               (atc_reference){place, name, "the rule plays without it", 0}, index);
}

static atc_status compile_move(atc_compiler *compiler, const atc_place *place,
                               const atc_rule_def *def, atc_plan_move *move) {
    ATC_TRY(atc_check_quantum(compiler, place, def->quantum, def->every));
    ATC_TRY(atc_check_enum(compiler, place, "fadeCurve", def->fade_curve, ATC_FADE_EXPONENTIAL));
    ATC_TRY(atc_check_optional(compiler, place, "fadeOutBeats", def->fade_out_beats, ATC_UNSET,
                               &atc_range_short_beats));
    ATC_TRY(atc_check_optional(compiler, place, "fadeInBeats", def->fade_in_beats, ATC_UNSET,
                               &atc_range_short_beats));
    move->quantum = def->quantum == ATC_QUANTUM_DEFAULT ? ATC_QUANTUM_BAR : def->quantum;
    move->every = def->every;
    move->fade_curve = def->fade_curve == ATC_FADE_DEFAULT ? ATC_FADE_LINEAR : def->fade_curve;
    move->fade_out_beats = def->fade_out_beats;
    move->fade_in_beats = def->fade_in_beats;
    ATC_TRY(resolve_extra(compiler, ATC_FIELD(place, "segment"), def->segment, ATC_KIND_TRANSITION,
                          &move->segment));
    return resolve_extra(compiler, ATC_FIELD(place, "stinger"), def->stinger, ATC_KIND_STINGER,
                         &move->stinger);
}

static void mark_parameters(atc_compiler *compiler, const atc_plan_comparison *comparisons,
                            int32_t count) {
    for (int32_t i = 0; i < count; i++) {
        compiler->parameters[comparisons[i].parameter].in_rules = true;
    }
}

static atc_status compile_rule(atc_compiler *compiler, const atc_place *place,
                               const atc_rule_def *def, atc_plan_rule *rule) {
    ATC_TRY(compile_from(compiler, place, def, rule));
    ATC_TRY(atc_check_given(compiler, place, "to", def->to));
    rule->to = ATC_TO_PREVIOUS;
    if (strcmp(def->to, ATC_PREVIOUS) != 0) {
        const atc_reference to = {ATC_FIELD(place, "to"), def->to, never_fires, 0};
        ATC_TRY(atc_resolve_section(compiler, ATC_KIND_SECTION, to, &rule->to));
    }
    bool works = rule->to != -1 && (rule->from_any || rule->from_count > 0);
    const atc_place *when = ATC_FIELD(place, "when");
    ATC_TRY(compile_comparisons(compiler, ATC_FIELD(when, "all"), def->all, def->all_count,
                                &rule->all, &works));
    ATC_TRY(compile_comparisons(compiler, ATC_FIELD(when, "any"), def->any, def->any_count,
                                &rule->any, &works));
    ATC_TRY(atc_check_number(compiler, place, "minDwellBeats", def->min_dwell_beats,
                             &atc_range_position));
    rule->min_dwell_beats = def->min_dwell_beats;
    ATC_TRY(compile_move(compiler, place, def, &rule->move));
    ATC_TRY(compile_entry(compiler, place, def, rule));
    if (!works) {
        rule->to = -1;
        return ATC_OK;
    }
    rule->all_count = def->all_count;
    rule->any_count = def->any_count;
    rule->automatic = def->always || def->all_count > 0 || def->any_count > 0;
    mark_parameters(compiler, rule->all, rule->all_count);
    mark_parameters(compiler, rule->any, rule->any_count);
    return ATC_OK;
}

atc_status atc_compile_rules(atc_compiler *compiler) {
    const int32_t count = compiler->def.rule_count;
    const atc_rule_def *defs = NULL;
    ATC_READ_LIST(compiler, atc_rule_def, defs, ATC_FIELD(NULL, "transitions"), "rules",
                  compiler->def.rules, count, ATC_MAX_RULES);
    atc_plan_rule *rules = NULL;
    ATC_NEW(&compiler->music->arena, rules, count);
    for (int32_t i = 0; i < count; i++) {
        ATC_TRY(compile_rule(compiler, ATC_ITEM(NULL, "transitions", i), &defs[i], &rules[i]));
    }
    compiler->plan->rules = rules;
    compiler->plan->rule_count = count;
    return ATC_OK;
}

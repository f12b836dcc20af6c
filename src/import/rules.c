#include "import/rules.h"

// The first label has no rule, so `goto` works until the game sets the parameter.
#define NO_STATE "Any"

// A segment, with one place that it leads to.
typedef struct bridge {
    const char *id, *from, *to;
} bridge;

// A state is a family, with the introductions that lead to it.
typedef struct state_map {
    atc_import_job *job;
    const atc_import_section *sections;
    int32_t count;        // of those that are neither stingers nor segments, which come first
    int32_t first_ending; // they come last among those
    const char **states;  // of each
    atc_index named;      // by id, and by family
    atc_index members;    // by state
    bridge *bridges;
    int32_t bridge_count;
    atc_index crossings; // the bridges, by where they come from and the state that they lead to
} state_map;

// The first section of that family or id.
static int32_t find_section(const state_map *map, const char *name) {
    return atc_index_first(&map->named, atc_text_key(name));
}

static state_map map_states(atc_import_job *job) {
    const atc_import_section *sections = job->result.sections;
    state_map map = {job, sections, .named.job = job, .members.job = job, .crossings.job = job};
    atc_index ids = {.job = job};
    for (int32_t i = 0; i < job->result.section_count && sections[i].role <= ATC_ROLE_ENDING; i++) {
        atc_index_add(&ids, atc_text_key(sections[i].id), i);
        atc_index_add(&map.named, atc_text_key(sections[i].id), i);
        if (strcmp(sections[i].id, sections[i].family) != 0) {
            atc_index_add(&map.named, atc_text_key(sections[i].family), i);
        }
        map.count++;
        map.first_ending += sections[i].role != ATC_ROLE_ENDING;
    }
    map.states = atc_job_allocate(job, (size_t)map.count, sizeof(char *));
    for (int32_t i = 0; i < map.count; i++) {
        const bool leads_on = sections[i].role == ATC_ROLE_INTRO && sections[i].then != NULL;
        map.states[i] =
            sections[leads_on ? atc_index_first(&ids, atc_text_key(sections[i].then)) : i].family;
        atc_index_add(&map.members, atc_text_key(map.states[i]), i);
    }
    return map;
}

// The first section of each family.
static bool heads_state(const state_map *map, int32_t index) {
    const char *family = map->sections[index].family;
    return map->states[index] == family && find_section(map, family) == index;
}

// `from` is null for anywhere.
static atc_key crossing(const char *from, const char *state) {
    return atc_hash_combine(from == NULL ? 1 : atc_text_key(from), atc_text_key(state));
}

static bool has_bridge(const state_map *map, int32_t from, const char *state) {
    return atc_index_count(&map->crossings, crossing(NULL, state)) > 0 ||
           atc_index_count(&map->crossings, crossing(map->sections[from].id, state)) > 0 ||
           atc_index_count(&map->crossings, crossing(map->sections[from].family, state)) > 0;
}

// So that has_bridge finds those from `first` on.
static void open_bridges(state_map *map, int32_t first) {
    for (int32_t i = first; i < map->bridge_count; i++) {
        const char *state = map->states[find_section(map, map->bridges[i].to)];
        atc_index_add(&map->crossings, crossing(map->bridges[i].from, state), i);
    }
}

// A family's way out leads to each place that no other segment does.
static void list_bridges(state_map *map) {
    atc_import_job *job = map->job;
    for (int32_t i = map->count; i < job->result.section_count; i++) {
        const atc_import_section *segment = &map->sections[i];
        if (segment->to != NULL) {
            *ATC_APPEND(job, map->bridges, map->bridge_count) =
                (bridge){segment->id, segment->from, segment->to};
        }
    }
    open_bridges(map, 0);
    const int32_t named = map->bridge_count;
    for (int32_t i = map->count; i < job->result.section_count; i++) {
        const atc_import_section *way = &map->sections[i];
        for (int32_t j = 0; way->to == NULL && way->from != NULL && j < map->count; j++) {
            const char *to = map->sections[j].family;
            if (to != way->from && heads_state(map, j) &&
                !has_bridge(map, find_section(map, way->from), to)) {
                *ATC_APPEND(job, map->bridges, map->bridge_count) =
                    (bridge){way->id, way->from, to};
            }
        }
    }
    open_bridges(map, named);
}

// Whether segments already lead to the state from everywhere but an ending, so that a plain rule
// would hardly fire.
static bool is_bridged(const state_map *map, const char *state) {
    const bool from_anywhere = atc_index_count(&map->crossings, crossing(NULL, state)) > 0;
    for (int32_t i = 0; !from_anywhere && i < map->first_ending; i++) {
        if (map->states[i] != state && !has_bridge(map, i, state)) {
            return false;
        }
    }
    return true;
}

// What a rule to `state` leaves: `only`, or else anywhere but a family itself and the endings.
static const char *spell_sources(const state_map *map, const char *state, const char *only) {
    const atc_group named = only == NULL ? atc_index_find(&map->members, atc_text_key(state))
                                         : atc_index_find(&map->named, atc_text_key(only));
    if (only == NULL && named.count == 1) {
        return "";
    }
    atc_job_list ids = {.job = map->job};
    for (int32_t i = 0; i < named.count; i++) {
        ATC_ADD(&ids, "%s", atc_job_quote(map->job, map->sections[named.items[i]].id));
    }
    for (int32_t i = map->first_ending; only == NULL && i < map->count; i++) {
        if (map->states[i] != state) {
            ATC_ADD(&ids, "%s", atc_job_quote(map->job, map->sections[i].id));
        }
    }
    return atc_job_format(map->job, "\"%s\": [%s], ", only == NULL ? "except" : "from",
                          atc_job_join(&ids, ", "));
}

static const char *label_of(atc_import_job *job, const char *state) {
    return atc_job_quote(job, strcmp(state, NO_STATE) == 0 ? NO_STATE " section" : state);
}

static const char *spell_condition(atc_import_job *job, const char *state) {
    return atc_job_format(job, "\"when\": {\"all\": [{\"parameter\": \"state\", \"value\": %s}]}",
                          label_of(job, state));
}

// One rule for the parameter, and one without a condition for `goto`.
static void add_segment_rules(const state_map *map, const bridge *segment, bool with_states,
                              atc_job_list *rules) {
    atc_import_job *job = map->job;
    const int32_t to = find_section(map, segment->to);
    const char *state = map->states[to];
    const char *rule = atc_job_format(
        job, "%s\"to\": %s, \"segment\": %s", spell_sources(map, state, segment->from),
        atc_job_quote(job, map->sections[to].id), atc_job_quote(job, segment->id));
    if (with_states &&
        (segment->from == NULL || map->states[find_section(map, segment->from)] != state)) {
        ATC_ADD(rules, "{%s,\n     %s}", rule, spell_condition(job, state));
    }
    ATC_ADD(rules, "{%s}", rule);
}

static void add_plain_rule(const state_map *map, const atc_import_section *head,
                           atc_job_list *rules) {
    ATC_ADD(rules, "{%s\"to\": %s, \"quantize\": \"%s\",\n     %s}",
            spell_sources(map, head->family, NULL), atc_job_quote(map->job, head->id),
            head->role == ATC_ROLE_ENDING ? "sectionEnd" : "bar",
            spell_condition(map->job, head->family));
}

const atc_import_section *atc_import_add_rules(const atc_import_section *opening,
                                               atc_job_list *parameters, atc_job_list *rules) {
    state_map map = map_states(rules->job);
    list_bridges(&map);
    atc_job_list labels = {.job = map.job};
    for (int32_t i = 0; i < map.count; i++) {
        if (heads_state(&map, i)) {
            ATC_ADD(&labels, "%s", label_of(map.job, map.states[i]));
        }
    }
    // Those from one place come before those from anywhere.
    for (int32_t i = 0; i < 2 * map.bridge_count; i++) {
        const bridge *segment = &map.bridges[i % map.bridge_count];
        if ((segment->from != NULL) == (i < map.bridge_count)) {
            add_segment_rules(&map, segment, labels.count > 1, rules);
        }
    }
    if (labels.count > 1) {
        ATC_ADD(parameters, "{\"name\": \"state\", \"labels\": [\"" NO_STATE "\", %s]}",
                atc_job_join(&labels, ", "));
    }
    for (int32_t i = 0; labels.count > 1 && i < map.count; i++) {
        if (heads_state(&map, i) && !is_bridged(&map, map.states[i])) {
            add_plain_rule(&map, &map.sections[i], rules);
        }
    }
    return &map.sections[atc_index_first(&map.members, atc_text_key(opening->family))];
}

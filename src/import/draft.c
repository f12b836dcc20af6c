// Writes the manifest that the folder alone gives, laid out for a person to edit.
#include "import/job.h"

enum {
    LINE_WIDTH = 100
};

// The first label has no rule, so `goto` works until the game sets the parameter.
#define NO_STATE "Any"

// Items that are joined by commas.
typedef struct text_list {
    atc_import_job *job;
    const char **items;
    int32_t count;
} text_list;

#define ADD(list, ...)                                        \
    (*ATC_APPEND((list)->job, (list)->items, (list)->count) = \
         atc_job_format((list)->job, __VA_ARGS__))

static const char *join(const text_list *list, const char *between) {
    atc_job_text text = {.job = list->job};
    atc_job_append(&text, "", 0);
    for (int32_t i = 0; i < list->count; i++) {
        atc_job_print(&text, "%s%s", i == 0 ? "" : between, list->items[i]);
    }
    return text.text;
}

// A field of a section: on one line if it fits, and otherwise an item a line.
static const char *section_field(const char *name, const char *brackets, const text_list *items) {
    const char *line = atc_job_format(items->job, "\"%s\": %c%s%c", name, brackets[0],
                                      join(items, ", "), brackets[1]);
    return strlen(line) + 7 <= LINE_WIDTH
               ? line
               : atc_job_format(items->job, "\"%s\": %c\n       %s\n     %c", name, brackets[0],
                                join(items, ",\n       "), brackets[1]);
}

static void add_block(text_list *fields, const char *name, const text_list *items) {
    if (items->count > 0) {
        ADD(fields, "\"%s\": [\n    %s\n  ]", name, join(items, ",\n    "));
    }
}

static const char *quoted_path(atc_import_job *job, const char *path) {
    return atc_job_quote(job, atc_job_format(job, "%s%s", job->prefix, path));
}

static const char *spell_take(atc_import_job *job, const atc_import_stem *stem) {
    const char *body = quoted_path(job, stem->path);
    if (stem->entry_frames > 0) {
        body = atc_job_format(job, "{\"path\": %s, \"entryFrames\": %lld}", body,
                              (long long)stem->entry_frames);
    }
    if (stem->tail_path != NULL) {
        return atc_job_format(job, "{\"body\": %s, \"tail\": %s}", body,
                              quoted_path(job, stem->tail_path));
    }
    return stem->spare_frame ? atc_job_format(job, "{\"body\": %s, \"dropTail\": true}", body)
                             : body;
}

static const char *spell_stems(atc_import_job *job, const atc_import_section *section) {
    text_list stems = {.job = job};
    for (int32_t layer = 0; layer < job->result.layer_count; layer++) {
        text_list takes = {.job = job};
        for (int32_t i = 0; i < section->stem_count; i++) {
            if (section->stems[i].layer == layer) {
                ADD(&takes, "%s", spell_take(job, &section->stems[i]));
            }
        }
        if (takes.count > 0) {
            ADD(&stems, takes.count > 1 ? "%s: {\"takes\": [%s]}" : "%s: %s",
                atc_job_quote(job, job->result.layers[layer].id), join(&takes, ", "));
        }
    }
    return section_field("stems", "{}", &stems);
}

static const char *spell_meter(atc_import_job *job, const atc_meter_point *meter) {
    return atc_job_format(job, "\"timeSignature\": [%d, %d]", meter->numerator, meter->denominator);
}

static void add_maps(text_list *lines, const atc_import_section *section) {
    atc_import_job *job = lines->job;
    text_list tempos = {.job = job};
    text_list meters = {.job = job};
    text_list markers = {.job = job};
    for (int32_t i = 1; i < section->tempo_count; i++) {
        ADD(&tempos, "{\"beat\": %s, \"bpm\": %s}", atc_job_number(job, section->tempos[i].quarter),
            atc_job_number(job, section->tempos[i].bpm));
    }
    for (int32_t i = 1; i < section->meter_count; i++) {
        ADD(&meters, "{\"bar\": %d, %s}", section->meters[i].bar,
            spell_meter(job, &section->meters[i]));
    }
    for (int32_t i = 0; i < section->marker_count; i++) {
        const char *name = section->markers[i].name;
        ADD(&markers, "{\"name\": %s, \"beat\": %s%s}", atc_job_quote(job, name),
            atc_job_number(job, section->markers[i].beat),
            strncmp(atc_name_key(job, name), "exit", 4) == 0 ? ", \"exit\": true" : "");
    }
    const text_list *const lists[] = {&tempos, &meters, &markers};
    static const char *const names[] = {"tempoMap", "meterMap", "markers"};
    for (size_t i = 0; i < ATC_COUNT(lists); i++) {
        if (lists[i]->count > 0) {
            ADD(lines, "%s", section_field(names[i], "[]", lists[i]));
        }
    }
}

// `usual` has the music's own tempo and meter.
static const char *spell_section(atc_import_job *job, const atc_import_section *section,
                                 const atc_import_section *usual) {
    text_list head = {.job = job};
    ADD(&head, "\"id\": %s", atc_job_quote(job, section->id));
    if (section->role >= ATC_ROLE_TRANSITION) {
        ADD(&head, "\"kind\": \"%s\"",
            section->role == ATC_ROLE_STINGER ? "stinger" : "transition");
    }
    if (section->tempos[0].bpm != usual->tempos[0].bpm) {
        ADD(&head, "\"tempo\": %s", atc_job_number(job, section->tempos[0].bpm));
    }
    if (memcmp(section->meters, usual->meters, sizeof *usual->meters) != 0) {
        ADD(&head, "%s", spell_meter(job, section->meters));
    }
    if (section->bars > 0) {
        ADD(&head, "\"bars\": %d", section->bars);
    }
    if (section->length_frames > 0) {
        ADD(&head, "\"lengthFrames\": %lld", (long long)section->length_frames);
    }
    if (section->pickup_beats > 0) {
        ADD(&head, "\"pickupBeats\": %s", atc_job_number(job, section->pickup_beats));
    }
    if (section->then != NULL) {
        ADD(&head, "\"then\": %s", atc_job_quote(job, section->then));
    } else if (section->role == ATC_ROLE_LOOP) {
        ADD(&head, "\"loop\": true");
    }
    if (section->pickup_once) {
        ADD(&head, "\"loopPickup\": false");
    }
    text_list lines = {.job = job};
    ADD(&lines, "%s", join(&head, ", "));
    add_maps(&lines, section);
    ADD(&lines, "%s", spell_stems(job, section));
    return atc_job_format(job, "{%s}", join(&lines, ",\n     "));
}

// Alternative mixes switch at one intensity and fade over time, so that their gains always add up
// to 1 and the music never rests on a blend of two.
static void add_layer(const atc_import_layer *layer, text_list *layers, text_list *curves) {
    atc_import_job *job = layers->job;
    const char *id = atc_job_quote(job, layer->id);
    const char *enters = atc_job_number(job, layer->enters);
    const char *reaches = atc_job_number(job, layer->reaches);
    text_list points = {.job = job};
    if (layer->group == NULL && layer->reaches > 0) {
        // Straight in decibels from -80, it would be inaudible for most of the way.
        ADD(&points, "[%s, -80], [%s, -18], [%s, 0]", enters,
            atc_job_number(job, layer->enters + (layer->reaches - layer->enters) / 4), reaches);
    }
    if (layer->group != NULL && layer->enters > 0) {
        ADD(&points, "[%s, -80], [%s, 0]", enters, enters);
    }
    if (layer->group != NULL && layer->reaches < 1) {
        ADD(&points, "[%s, 0], [%s, -80]", reaches, reaches);
    }
    ADD(layers, "{\"id\": %s%s}", id, layer->group == NULL ? "" : ", \"fadeBeats\": 2");
    if (points.count > 0) {
        ADD(curves, "{\"layer\": %s, \"parameter\": \"intensity\", \"points\": [%s]}", id,
            join(&points, ", "));
    }
}

static bool is_playable(const atc_import_section *section) {
    return section->role <= ATC_ROLE_ENDING;
}

static bool is_named(const atc_import_section *section, const char *name) {
    return is_playable(section) &&
           (atc_same_text(section->family, name) || atc_same_text(section->id, name));
}

// The first section of that family or id.
static const atc_import_section *find_section(const atc_import *result, const char *name) {
    for (int32_t i = 0; i < result->section_count; i++) {
        if (is_named(&result->sections[i], name)) {
            return &result->sections[i];
        }
    }
    return NULL;
}

// An introduction belongs with what it leads to.
static const char *state_of(const atc_import *result, const atc_import_section *section) {
    for (int32_t i = 0; section->role == ATC_ROLE_INTRO && i < result->section_count; i++) {
        if (result->sections[i].id == section->then) {
            return result->sections[i].family;
        }
    }
    return section->family;
}

static const char *label_of(atc_import_job *job, const char *state) {
    return atc_job_quote(job, strcmp(state, NO_STATE) == 0 ? NO_STATE " section" : state);
}

// The `from` of a rule that leads to `state`, from `only` or from anywhere else.
static const char *spell_sources(atc_import_job *job, const char *state, const char *only) {
    const atc_import *result = &job->result;
    int32_t own = 0;
    for (int32_t i = 0; i < result->section_count && is_playable(&result->sections[i]); i++) {
        own += state_of(result, &result->sections[i]) == state;
    }
    if (only == NULL && own == 1) {
        return "";
    }
    text_list sources = {.job = job};
    for (int32_t i = 0; i < result->section_count && is_playable(&result->sections[i]); i++) {
        const atc_import_section *section = &result->sections[i];
        if (only == NULL ? state_of(result, section) != state : is_named(section, only)) {
            if (section->role != ATC_ROLE_ENDING || only != NULL) {
                ADD(&sources, "%s", atc_job_quote(job, section->id));
            }
        }
    }
    return atc_job_format(job, "\"from\": [%s], ", join(&sources, ", "));
}

static const char *spell_condition(atc_import_job *job, const char *state) {
    return atc_job_format(job, "\"when\": {\"all\": [{\"parameter\": \"state\", \"value\": %s}]}",
                          label_of(job, state));
}

// One rule for the parameter, and one without a condition for `goto`.
static void add_segment_rules(text_list *rules, const atc_import_section *segment,
                              bool with_states) {
    atc_import_job *job = rules->job;
    const atc_import_section *to = find_section(&job->result, segment->to);
    const char *state = state_of(&job->result, to);
    const char *rule = atc_job_format(job, "%s\"to\": %s, \"segment\": %s",
                                      spell_sources(job, state, segment->from),
                                      atc_job_quote(job, to->id), atc_job_quote(job, segment->id));
    const atc_import_section *from = find_section(&job->result, segment->from);
    if (with_states && (from == NULL || state_of(&job->result, from) != state)) {
        ADD(rules, "{%s,\n     %s}", rule, spell_condition(job, state));
    }
    ADD(rules, "{%s}", rule);
}

// The first section of each family.
static bool heads_state(const atc_import *result, const atc_import_section *section) {
    return is_playable(section) && state_of(result, section) == section->family &&
           find_section(result, section->family) == section;
}

// The segments, each with a place that it leads to.
typedef struct bridge_list {
    atc_import_section *items;
    int32_t count;
} bridge_list;

static bool has_bridge(const atc_import *result, bridge_list bridges,
                       const atc_import_section *from, const char *state) {
    for (int32_t i = 0; i < bridges.count; i++) {
        const atc_import_section *segment = &bridges.items[i];
        if (state_of(result, find_section(result, segment->to)) == state &&
            (segment->from == NULL || is_named(from, segment->from))) {
            return true;
        }
    }
    return false;
}

// A family's way out leads to each place that no other segment does.
static bridge_list list_bridges(atc_import_job *job) {
    const atc_import *result = &job->result;
    bridge_list bridges = {0};
    for (int32_t i = 0; i < result->section_count; i++) {
        if (result->sections[i].to != NULL) {
            *ATC_APPEND(job, bridges.items, bridges.count) = result->sections[i];
        }
    }
    const bridge_list named = bridges;
    for (int32_t i = 0; i < result->section_count; i++) {
        atc_import_section way = result->sections[i];
        const atc_import_section *from = way.to == NULL ? find_section(result, way.from) : NULL;
        for (int32_t j = 0; from != NULL && j < result->section_count; j++) {
            way.to = result->sections[j].family;
            if (way.to != way.from && heads_state(result, &result->sections[j]) &&
                !has_bridge(result, named, from, way.to)) {
                *ATC_APPEND(job, bridges.items, bridges.count) = way;
            }
        }
    }
    return bridges;
}

// Whether segments already lead to the family from everywhere, so that a plain rule would never
// fire.
static bool is_bridged(const atc_import *result, bridge_list bridges, const char *state) {
    for (int32_t i = 0; i < result->section_count && is_playable(&result->sections[i]); i++) {
        const atc_import_section *section = &result->sections[i];
        const bool bridged = state_of(result, section) == state ||
                             section->role == ATC_ROLE_ENDING ||
                             has_bridge(result, bridges, section, state);
        if (!bridged) {
            return false;
        }
    }
    return true;
}

static void add_rules(text_list *parameters, text_list *rules) {
    atc_import_job *job = rules->job;
    const atc_import *result = &job->result;
    text_list labels = {.job = job};
    text_list plain = {.job = job};
    const bridge_list bridges = list_bridges(job);
    for (int32_t i = 0; i < result->section_count && is_playable(&result->sections[i]); i++) {
        const atc_import_section *section = &result->sections[i];
        const char *state = section->family;
        if (!heads_state(result, section)) {
            continue;
        }
        ADD(&labels, "%s", label_of(job, state));
        const char *sources = spell_sources(job, state, NULL);
        if (!is_bridged(result, bridges, state)) {
            ADD(&plain, "{%s\"to\": %s, \"quantize\": \"%s\",%s%s}", sources,
                atc_job_quote(job, section->id),
                section->role == ATC_ROLE_ENDING ? "sectionEnd" : "bar", "\n     ",
                spell_condition(job, state));
        }
    }
    // Those from one place come before those from anywhere.
    for (int32_t i = 0; i < 2 * bridges.count; i++) {
        const atc_import_section *section = &bridges.items[i % bridges.count];
        if ((section->from != NULL) == (i < bridges.count)) {
            add_segment_rules(rules, section, labels.count > 1);
        }
    }
    if (labels.count > 1) {
        ADD(parameters, "{\"name\": \"state\", \"labels\": [\"" NO_STATE "\", %s]}",
            join(&labels, ", "));
        for (int32_t i = 0; i < plain.count; i++) {
            ADD(rules, "%s", plain.items[i]);
        }
    }
}

const char *atc_import_draft(atc_import_job *job, const char *uid) {
    const atc_import *result = &job->result;
    // The music starts with the first section, unless that is a later family's introduction.
    const atc_import_section *start = result->sections;
    const atc_import_section *usual = atc_import_opening(result);
    usual = usual == NULL ? start : usual;
    for (int32_t i = result->section_count - 1; i >= 0; i--) {
        const atc_import_section *section = &result->sections[i];
        start =
            is_playable(section) && state_of(result, section) == usual->family ? section : start;
    }

    text_list parameters = {.job = job};
    text_list layers = {.job = job};
    text_list sections = {.job = job};
    text_list curves = {.job = job};
    text_list rules = {.job = job};
    ADD(&parameters, "{\"name\": \"intensity\", \"default\": 1, \"seekSpeed\": 0.5}");
    for (int32_t i = 0; i < result->layer_count; i++) {
        if (result->layers[i].in_music) {
            add_layer(&result->layers[i], &layers, &curves);
        }
    }
    for (int32_t i = 0; i < result->section_count; i++) {
        ADD(&sections, "%s", spell_section(job, &result->sections[i], usual));
    }
    add_rules(&parameters, &rules);

    text_list fields = {.job = job};
    ADD(&fields, "\"format\": 1");
    if (uid != NULL) {
        ADD(&fields, "\"uid\": %s", atc_job_quote(job, uid));
    }
    ADD(&fields, "\"sampleRate\": %d", result->sample_rate);
    ADD(&fields, "\"tempo\": %s", atc_job_number(job, usual->tempos[0].bpm));
    ADD(&fields, "%s", spell_meter(job, usual->meters));
    ADD(&fields, "\"start\": %s", atc_job_quote(job, start->id));
    add_block(&fields, "parameters", &parameters);
    add_block(&fields, "layers", &layers);
    add_block(&fields, "sections", &sections);
    add_block(&fields, "curves", &curves);
    add_block(&fields, "transitions", &rules);
    return atc_job_format(job, "{\n  %s\n}\n", join(&fields, ",\n  "));
}

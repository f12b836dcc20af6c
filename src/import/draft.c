// Writes the manifest that the folder alone gives, laid out for a person to edit.
#include "import/rules.h"

enum {
    LINE_WIDTH = 100
};

// A field of a section: on one line if it fits, and otherwise an item a line.
static const char *section_field(const char *name, const char *brackets,
                                 const atc_job_list *items) {
    const char *line = atc_job_format(items->job, "\"%s\": %c%s%c", name, brackets[0],
                                      atc_job_join(items, ", "), brackets[1]);
    return strlen(line) + 7 <= LINE_WIDTH
               ? line
               : atc_job_format(items->job, "\"%s\": %c\n       %s\n     %c", name, brackets[0],
                                atc_job_join(items, ",\n       "), brackets[1]);
}

static void add_block(atc_job_list *fields, const char *name, const atc_job_list *items) {
    if (items->count > 0) {
        ATC_ADD(fields, "\"%s\": [\n    %s\n  ]", name, atc_job_join(items, ",\n    "));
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
    if (stem->tail != NULL) {
        return atc_job_format(job, "{\"body\": %s, \"tail\": %s}", body,
                              quoted_path(job, stem->tail->path));
    }
    return stem->spare_frame ? atc_job_format(job, "{\"body\": %s, \"dropTail\": true}", body)
                             : body;
}

// The section's lowest layer after that one, or INT32_MAX.
static int32_t layer_after(const atc_import_section *section, int32_t layer) {
    int32_t next = INT32_MAX;
    for (int32_t i = 0; i < section->stem_count; i++) {
        next = section->stems[i].layer > layer ? atc_min32(next, section->stems[i].layer) : next;
    }
    return next;
}

static const char *spell_stems(atc_import_job *job, const atc_import_section *section) {
    atc_job_list stems = {.job = job};
    for (int32_t layer = -1; (layer = layer_after(section, layer)) != INT32_MAX;) {
        atc_job_list takes = {.job = job};
        for (int32_t i = 0; i < section->stem_count; i++) {
            if (section->stems[i].layer == layer) {
                ATC_ADD(&takes, "%s", spell_take(job, &section->stems[i]));
            }
        }
        ATC_ADD(&stems, takes.count > 1 ? "%s: {\"takes\": [%s]}" : "%s: %s",
                atc_job_quote(job, job->result.layers[layer].id), atc_job_join(&takes, ", "));
    }
    return section_field("stems", "{}", &stems);
}

static const char *spell_meter(atc_import_job *job, const atc_meter_point *meter) {
    return atc_job_format(job, "\"timeSignature\": [%d, %d]", meter->numerator, meter->denominator);
}

static void add_maps(atc_job_list *lines, const atc_import_section *section) {
    atc_import_job *job = lines->job;
    atc_job_list tempos = {.job = job};
    atc_job_list meters = {.job = job};
    atc_job_list markers = {.job = job};
    for (int32_t i = 1; i < section->tempo_count; i++) {
        ATC_ADD(&tempos, "{\"beat\": %s, \"bpm\": %s}",
                atc_job_number(job, section->tempos[i].quarter),
                atc_job_number(job, section->tempos[i].bpm));
    }
    for (int32_t i = 1; i < section->meter_count; i++) {
        ATC_ADD(&meters, "{\"bar\": %d, %s}", section->meters[i].bar,
                spell_meter(job, &section->meters[i]));
    }
    for (int32_t i = 0; i < section->marker_count; i++) {
        const char *name = section->markers[i].name;
        ATC_ADD(&markers, "{\"name\": %s, \"beat\": %s%s}", atc_job_quote(job, name),
                atc_job_number(job, section->markers[i].beat),
                strncmp(atc_name_key(job, name), "exit", 4) == 0 ? ", \"exit\": true" : "");
    }
    const atc_job_list *const lists[] = {&tempos, &meters, &markers};
    static const char *const names[] = {"tempoMap", "meterMap", "markers"};
    for (size_t i = 0; i < ATC_COUNT(lists); i++) {
        if (lists[i]->count > 0) {
            ATC_ADD(lines, "%s", section_field(names[i], "[]", lists[i]));
        }
    }
}

// `usual` has the music's own tempo and meter.
static const char *spell_section(atc_import_job *job, const atc_import_section *section,
                                 const atc_import_section *usual) {
    atc_job_list head = {.job = job};
    ATC_ADD(&head, "\"id\": %s", atc_job_quote(job, section->id));
    if (section->role >= ATC_ROLE_TRANSITION) {
        ATC_ADD(&head, "\"kind\": \"%s\"",
                section->role == ATC_ROLE_STINGER ? "stinger" : "transition");
    }
    if (section->tempos[0].bpm != usual->tempos[0].bpm) {
        ATC_ADD(&head, "\"tempo\": %s", atc_job_number(job, section->tempos[0].bpm));
    }
    if (memcmp(section->meters, usual->meters, sizeof *usual->meters) != 0) {
        ATC_ADD(&head, "%s", spell_meter(job, section->meters));
    }
    if (section->bars > 0) {
        ATC_ADD(&head, "\"bars\": %d", section->bars);
    }
    if (section->length_frames > 0) {
        ATC_ADD(&head, "\"lengthFrames\": %lld", (long long)section->length_frames);
    }
    if (section->pickup_beats > 0) {
        ATC_ADD(&head, "\"pickupBeats\": %s", atc_job_number(job, section->pickup_beats));
    }
    if (section->then != NULL) {
        ATC_ADD(&head, "\"then\": %s", atc_job_quote(job, section->then));
    } else if (section->role == ATC_ROLE_LOOP) {
        ATC_ADD(&head, "\"loop\": true");
    }
    if (section->pickup_once) {
        ATC_ADD(&head, "\"loopPickup\": false");
    }
    atc_job_list lines = {.job = job};
    ATC_ADD(&lines, "%s", atc_job_join(&head, ", "));
    add_maps(&lines, section);
    ATC_ADD(&lines, "%s", spell_stems(job, section));
    return atc_job_format(job, "{%s}", atc_job_join(&lines, ",\n     "));
}

// Alternative mixes switch at one intensity and fade over time, so that their gains always add up
// to 1 and the music never rests on a blend of two.
static void add_layer(const atc_import_layer *layer, atc_job_list *layers, atc_job_list *curves) {
    atc_import_job *job = layers->job;
    const char *id = atc_job_quote(job, layer->id);
    const char *enters = atc_job_number(job, layer->enters);
    const char *reaches = atc_job_number(job, layer->reaches);
    atc_job_list points = {.job = job};
    if (layer->group == NULL && layer->reaches > 0) {
        // Straight in decibels from -80, it would be inaudible for most of the way.
        ATC_ADD(&points, "[%s, -80], [%s, -18], [%s, 0]", enters,
                atc_job_number(job, layer->enters + (layer->reaches - layer->enters) / 4), reaches);
    }
    if (layer->group != NULL && layer->enters > 0) {
        ATC_ADD(&points, "[%s, -80], [%s, 0]", enters, enters);
    }
    if (layer->group != NULL && layer->reaches < 1) {
        ATC_ADD(&points, "[%s, 0], [%s, -80]", reaches, reaches);
    }
    ATC_ADD(layers, "{\"id\": %s%s}", id, layer->group == NULL ? "" : ", \"fadeBeats\": 2");
    if (points.count > 0) {
        ATC_ADD(curves, "{\"layer\": %s, \"parameter\": \"intensity\", \"points\": [%s]}", id,
                atc_job_join(&points, ", "));
    }
}

const char *atc_import_draft(atc_import_job *job, const char *uid) {
    const atc_import *result = &job->result;
    const atc_import_section *usual = atc_import_opening(result);
    usual = usual == NULL ? result->sections : usual;

    atc_job_list parameters = {.job = job};
    atc_job_list layers = {.job = job};
    atc_job_list sections = {.job = job};
    atc_job_list curves = {.job = job};
    atc_job_list rules = {.job = job};
    ATC_ADD(&parameters, "{\"name\": \"intensity\", \"default\": 1, \"seekSpeed\": 0.5}");
    for (int32_t i = 0; i < result->layer_count; i++) {
        if (result->layers[i].in_music) {
            add_layer(&result->layers[i], &layers, &curves);
        }
    }
    for (int32_t i = 0; i < result->section_count; i++) {
        ATC_ADD(&sections, "%s", spell_section(job, &result->sections[i], usual));
    }
    const atc_import_section *start = atc_import_add_rules(usual, &parameters, &rules);

    atc_job_list fields = {.job = job};
    ATC_ADD(&fields, "\"format\": 1");
    if (uid != NULL) {
        ATC_ADD(&fields, "\"uid\": %s", atc_job_quote(job, uid));
    }
    ATC_ADD(&fields, "\"sampleRate\": %d", result->sample_rate);
    ATC_ADD(&fields, "\"tempo\": %s", atc_job_number(job, usual->tempos[0].bpm));
    ATC_ADD(&fields, "%s", spell_meter(job, usual->meters));
    ATC_ADD(&fields, "\"start\": %s", atc_job_quote(job, start->id));
    add_block(&fields, "parameters", &parameters);
    add_block(&fields, "layers", &layers);
    add_block(&fields, "sections", &sections);
    add_block(&fields, "curves", &curves);
    add_block(&fields, "transitions", &rules);
    return atc_job_format(job, "{\n  %s\n}\n", atc_job_join(&fields, ",\n  "));
}

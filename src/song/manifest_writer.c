#include "song/manifest_writer.h"

#include "base/number.h"
#include "formats/manifest.h"
#include "formats/manifest_parts.h"

// ---- JSON

static void break_line(atc_json_writer *writer) {
    atc_text_add(writer->text, "\n");
    for (int32_t i = 0; i < writer->depth; i++) {
        atc_text_add(writer->text, "  ");
    }
}

static void begin_value(atc_json_writer *writer, const char *key) {
    if (writer->flat_from > 0) {
        atc_text_add(writer->text, writer->empty ? "" : ", ");
    } else if (writer->depth > 0) {
        atc_text_add(writer->text, writer->empty ? "" : ",");
        break_line(writer);
    }
    writer->empty = false;
    if (key != NULL) {
        atc_text_add_quoted(writer->text, key);
        atc_text_add(writer->text, ": ");
    }
}

static void write_literal(atc_json_writer *writer, const char *key, const char *literal) {
    begin_value(writer, key);
    atc_text_add(writer->text, literal);
}

void atc_write_open(atc_json_writer *writer, const char *key, char bracket, bool on_one_line) {
    write_literal(writer, key, (char[]){bracket, '\0'});
    writer->depth++;
    writer->flat_from = writer->flat_from == 0 && on_one_line ? writer->depth : writer->flat_from;
    writer->empty = true;
}

void atc_write_close(atc_json_writer *writer, char bracket) {
    writer->depth--;
    if (writer->flat_from == 0 && !writer->empty) {
        break_line(writer);
    }
    writer->flat_from = writer->flat_from > writer->depth ? 0 : writer->flat_from;
    writer->empty = false;
    atc_text_add(writer->text, (char[]){bracket, '\0'});
}

void atc_write_string(atc_json_writer *writer, const char *key, const char *text) {
    if (text != NULL) {
        begin_value(writer, key);
        atc_text_add_quoted(writer->text, text);
    }
}

void atc_write_number(atc_json_writer *writer, const char *key, double number) {
    write_literal(writer, key, atc_spell_number(number).text);
}

static void write_unless(atc_json_writer *writer, const char *key, double number, double usual) {
    if (number != usual) {
        atc_write_number(writer, key, number);
    }
}

static void write_pair(atc_json_writer *writer, const char *key, double first, double second) {
    atc_write_open(writer, key, '[', true);
    atc_write_number(writer, NULL, first);
    atc_write_number(writer, NULL, second);
    atc_write_close(writer, ']');
}

static void write_names(atc_json_writer *writer, const char *key, const char *const *names,
                        int32_t count) {
    if (count > 0) {
        atc_write_open(writer, key, '[', true);
        for (int32_t i = 0; i < count; i++) {
            atc_write_string(writer, NULL, names[i]);
        }
        atc_write_close(writer, ']');
    }
}

typedef void item_writer(atc_json_writer *writer, const void *item);

// A list of objects, each on a line.
static void write_items(atc_json_writer *writer, const char *key, const void *items, int32_t count,
                        size_t size, item_writer *write) {
    if (count > 0) {
        atc_write_open(writer, key, '[', false);
        for (int32_t i = 0; i < count; i++) {
            atc_write_open(writer, NULL, '{', true);
            write(writer, (const char *)items + (size_t)i * size);
            atc_write_close(writer, '}');
        }
        atc_write_close(writer, ']');
    }
}

#define WRITE_ITEMS(writer, key, items, count, write) \
    write_items(writer, key, items, count, sizeof *(items), write)

// ---- The parts of a manifest

static void write_quantum(atc_json_writer *writer, atc_quantum quantum, int32_t every) {
    atc_write_string(writer, "quantize", atc_manifest_quanta[quantum]);
    write_unless(writer, "every", every, 1);
}

static void write_parameter(atc_json_writer *writer, const void *item) {
    const atc_parameter_def *def = item;
    atc_write_string(writer, "name", def->name);
    atc_write_string(
        writer, "kind",
        atc_manifest_parameter_kinds[def->label_count > 0 ? ATC_PARAMETER_LABELED : def->kind]);
    if (def->label_count == 0) {
        atc_write_number(writer, "min", def->min);
        atc_write_number(writer, "max", def->max);
    }
    write_names(writer, "labels", def->labels, def->label_count);
    atc_write_number(writer, "default", def->default_value);
    write_unless(writer, "seekSpeed", def->seek_speed, 0);
    write_unless(writer, "riseSpeed", def->rise_speed, ATC_UNSET);
    write_unless(writer, "fallSpeed", def->fall_speed, ATC_UNSET);
}

static void write_layer(atc_json_writer *writer, const void *item) {
    const atc_layer_def *def = item;
    atc_write_string(writer, "id", def->id);
    atc_write_string(writer, "name", def->name);
    atc_write_string(writer, "filter",
                     def->filter == ATC_FILTER_NONE ? NULL : atc_manifest_filters[def->filter]);
    write_quantum(writer, def->quantum, def->every);
    write_unless(writer, "fadeBeats", def->fade_beats, 0);
}

static void write_curve(atc_json_writer *writer, const void *item) {
    const atc_curve_def *def = item;
    atc_write_string(writer, "layer", def->layer);
    atc_write_string(writer, "target", atc_manifest_targets[def->target]);
    atc_write_string(writer, "parameter", def->parameter);
    atc_write_string(writer, "shape", atc_manifest_shapes[def->shape]);
    atc_write_open(writer, "points", '[', true);
    for (int32_t i = 0; i < def->point_count; i++) {
        write_pair(writer, NULL, def->points[2 * i], def->points[2 * i + 1]);
    }
    atc_write_close(writer, ']');
}

static void write_comparison(atc_json_writer *writer, const void *item) {
    const atc_comparison_def *def = item;
    atc_write_string(writer, "parameter", def->parameter);
    atc_write_string(writer, "op", atc_manifest_operators[def->op]);
    if (def->label != NULL) {
        atc_write_string(writer, "value", def->label);
    } else {
        atc_write_number(writer, "value", def->value);
    }
}

static void write_rule(atc_json_writer *writer, const void *item) {
    const atc_rule_def *def = item;
    write_names(writer, "from", def->from, def->from_count);
    write_names(writer, "except", def->except, def->except_count);
    atc_write_string(writer, "to", def->to);
    if (def->always || def->all_count > 0 || def->any_count > 0) {
        atc_write_open(writer, "when", '{', true);
        WRITE_ITEMS(writer, "all", def->all, def->all_count, write_comparison);
        WRITE_ITEMS(writer, "any", def->any, def->any_count, write_comparison);
        atc_write_close(writer, '}');
    }
    write_quantum(writer, def->quantum, def->every);
    if (def->entry == ATC_ENTRY_MARKER) {
        atc_write_open(writer, "entry", '{', true);
        atc_write_string(writer, "marker", def->entry_marker);
        atc_write_close(writer, '}');
    } else {
        atc_write_string(writer, "entry", atc_manifest_entries[def->entry]);
    }
    write_unless(writer, "fadeOutBeats", def->fade_out_beats, ATC_UNSET);
    write_unless(writer, "fadeInBeats", def->fade_in_beats, ATC_UNSET);
    atc_write_string(writer, "fadeCurve", atc_manifest_fade_curves[def->fade_curve]);
    atc_write_string(writer, "segment", def->segment);
    atc_write_string(writer, "stinger", def->stinger);
    write_unless(writer, "minDwellBeats", def->min_dwell_beats, 0);
}

static void write_tempo_point(atc_json_writer *writer, const void *item) {
    const atc_tempo_point *point = item;
    atc_write_number(writer, "beat", point->quarter);
    atc_write_number(writer, "bpm", point->bpm);
    atc_write_string(writer, "curve", point->curve == ATC_TEMPO_LINEAR ? "linear" : NULL);
    write_unless(writer, "endBpm", point->end_bpm, 0);
}

static void write_meter_point(atc_json_writer *writer, const void *item) {
    const atc_meter_point *point = item;
    atc_write_number(writer, "bar", point->bar);
    write_pair(writer, "timeSignature", point->numerator, point->denominator);
}

static void write_choice(atc_json_writer *writer, const void *item) {
    const atc_choice_def *def = item;
    atc_write_string(writer, "to", def->section);
    write_unless(writer, "weight", def->weight, 1);
}

static void write_settings(atc_json_writer *writer, const atc_section_def *def) {
    const atc_section_def usual = atc_section_def_defaults();
    atc_write_string(writer, "id", def->id);
    atc_write_string(writer, "name", def->name);
    atc_write_string(writer, "kind", atc_manifest_section_kinds[def->kind]);
    write_unless(writer, "bars", def->bars, 0);
    write_unless(writer, "lengthFrames", (double)def->length_frames, 0);
    write_unless(writer, "pickupBeats", def->pickup_beats, 0);
    write_unless(writer, "tempo", def->tempo, 0);
    if (def->numerator != 0) {
        write_pair(writer, "timeSignature", def->numerator, def->denominator);
    }
    WRITE_ITEMS(writer, "tempoMap", def->tempo_map, def->tempo_point_count, write_tempo_point);
    WRITE_ITEMS(writer, "meterMap", def->meter_map, def->meter_point_count, write_meter_point);
    write_literal(writer, "loop", def->loop ? "true" : "false");
    if (!def->loop_pickup) {
        write_literal(writer, "loopPickup", "false");
    }
    write_unless(writer, "loopCount", def->loop_count, 0);
    atc_write_string(writer, "then", def->then_choice_count > 0 ? NULL : def->then);
    if (def->then_choice_count > 0) {
        atc_write_open(writer, "then", '{', true);
        WRITE_ITEMS(writer, atc_manifest_orders[def->then_order], def->then_choices,
                    def->then_choice_count, write_choice);
        atc_write_close(writer, '}');
    }
    write_unless(writer, "minDwellBeats", def->min_dwell_beats, 0);
    write_quantum(writer, def->quantum, def->every);
    write_unless(writer, "cooldownSeconds", def->cooldown_seconds, 0);
    write_unless(writer, "duckDb", def->duck_db, 0);
    write_unless(writer, "duckAttackSeconds", def->duck_attack_seconds, usual.duck_attack_seconds);
    write_unless(writer, "duckReleaseSeconds", def->duck_release_seconds,
                 usual.duck_release_seconds);
}

typedef struct manifest_job {
    atc_json_writer writer;
    const atc_music_def *music;
    const atc_manifest_extras *extras;
} manifest_job;

static void write_file(manifest_job *job, const char *key, const char *path, bool with_frames,
                       int64_t entry_frames) {
    if (path != NULL) {
        atc_write_open(&job->writer, key, '{', true);
        atc_write_string(&job->writer, "path", path);
        if (with_frames && job->extras != NULL) {
            atc_write_number(&job->writer, "frames",
                             (double)job->extras->frames_of(job->extras->context, path));
        }
        write_unless(&job->writer, "entryFrames", (double)entry_frames, ATC_UNSET);
        atc_write_close(&job->writer, '}');
    }
}

// A layer that has no audio here is listed as null.
static void write_silent_layers(manifest_job *job, const atc_stem_def *stems, int32_t count) {
    for (int32_t i = 0; i < job->music->layer_count; i++) {
        const char *layer = job->music->layers[i].id;
        int32_t stem = 0;
        while (stem < count && strcmp(stems[stem].layer, layer) != 0) {
            stem++;
        }
        if (stem == count) {
            write_literal(&job->writer, layer, "null");
        }
    }
}

static void write_marker(manifest_job *job, const atc_marker_def *def) {
    atc_json_writer *writer = &job->writer;
    atc_write_open(writer, NULL, '{', !def->tail_point);
    atc_write_string(writer, "name", def->name);
    atc_write_number(writer, def->frame == ATC_UNSET ? "beat" : "frame",
                     def->frame == ATC_UNSET ? def->beat : (double)def->frame);
    write_literal(writer, "exit", def->exit ? "true" : "false");
    if (def->tail_point) {
        atc_write_open(writer, "tails", '{', false);
        for (int32_t i = 0; i < def->tail_count; i++) {
            write_file(job, def->tails[i].layer, def->tails[i].tail_path, true, ATC_UNSET);
        }
        write_silent_layers(job, def->tails, def->tail_count);
        atc_write_close(writer, '}');
    }
    atc_write_close(writer, '}');
}

static void write_section(manifest_job *job, const atc_section_def *def) {
    atc_json_writer *writer = &job->writer;
    const bool stinger = def->kind == ATC_KIND_STINGER;
    atc_write_open(writer, NULL, '{', false);
    write_settings(writer, def);
    atc_write_open(writer, "markers", '[', false);
    for (int32_t i = 0; i < def->marker_count; i++) {
        write_marker(job, &def->markers[i]);
    }
    atc_write_close(writer, ']');
    atc_write_open(writer, "stems", '{', false);
    for (const atc_stem_def *stem = def->stems; stem != NULL && stem < def->stems + def->stem_count;
         stem++) {
        atc_write_open(writer, stem->layer, '{', false);
        write_file(job, "body", stem->path, stinger, stem->entry_frames);
        write_file(job, "tail", stem->tail_path, true, ATC_UNSET);
        atc_write_close(writer, '}');
    }
    if (!stinger) {
        write_silent_layers(job, def->stems, def->stem_count);
    }
    atc_write_close(writer, '}');
    atc_write_close(writer, '}');
}

atc_status atc_manifest_write(const atc_music_def *def, const atc_manifest_extras *extras,
                              atc_text *text) {
    manifest_job job = {{.text = text}, def, extras};
    atc_json_writer *writer = &job.writer;
    atc_write_open(writer, NULL, '{', false);
    atc_write_number(writer, "format", ATC_MANIFEST_FORMAT);
    atc_write_string(writer, "uid", def->uid);
    atc_write_string(writer, "song", extras == NULL ? NULL : extras->song);
    write_unless(writer, "sampleRate", def->sample_rate, 0);
    write_unless(writer, "tempo", def->tempo, 0);
    write_pair(writer, "timeSignature", def->numerator, def->denominator);
    atc_write_string(writer, "start", def->start);
    WRITE_ITEMS(writer, "parameters", def->parameters, def->parameter_count, write_parameter);
    WRITE_ITEMS(writer, "layers", def->layers, def->layer_count, write_layer);
    atc_write_open(writer, "sections", '[', false);
    for (int32_t i = 0; i < def->section_count; i++) {
        write_section(&job, &def->sections[i]);
    }
    atc_write_close(writer, ']');
    WRITE_ITEMS(writer, "curves", def->curves, def->curve_count, write_curve);
    WRITE_ITEMS(writer, "transitions", def->rules, def->rule_count, write_rule);
    if (extras != NULL) {
        extras->write_more(extras->context, writer);
    }
    atc_write_close(writer, '}');
    atc_text_add(text, "\n");
    return text->failed ? ATC_OUT_OF_MEMORY : ATC_OK;
}

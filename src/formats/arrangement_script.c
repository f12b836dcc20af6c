#include "formats/arrangement_script.h"

#include "arrangement/arrangement.h"
#include "arrangement/fields.h"
#include "formats/script_text.h"
#include "plan/music.h"
#include "plan/words.h"

#include <stdio.h>
#include <stdlib.h>

#define REFUSE(reader, ...) ATC_FAIL((reader)->reporter, ATC_INVALID_DATA, __VA_ARGS__)
#define INFO_REMEDY "`attacca info` lists the project's names"
#define SHORTEST_STEP (1.0 / 1024)

typedef struct line_reader {
    const atc_project *project;
    int32_t sample_rate;
    atc_arrangement_script *script;
    atc_reporter *reporter;
    atc_arrangement_line line;
    atc_tempo_point points[ATC_MAX_WORDS];
} line_reader;

typedef atc_status word_reader(line_reader *reader, const char *text);

static atc_status read_section(line_reader *reader, const char *text) {
    const int32_t index = atc_project_find_section(reader->project, text);
    if (index < 0) {
        return REFUSE(reader, "unknown-section", INFO_REMEDY, "there is no section \"%s\"", text);
    }
    reader->line.name = reader->project->def.sections[index].name;
    return ATC_OK;
}

static atc_status read_layer(line_reader *reader, const char *text) {
    const int32_t index = atc_project_find_layer(reader->project, text);
    if (index < 0) {
        return REFUSE(reader, "unknown-layer", INFO_REMEDY, "there is no layer \"%s\"", text);
    }
    reader->line.name = reader->project->def.layers[index].name;
    return ATC_OK;
}

static atc_status read_switch(line_reader *reader, const char *text) {
    reader->line.value = strcmp(text, "on") == 0;
    if (reader->line.value == 0 && strcmp(text, "off") != 0) {
        return REFUSE(reader, "script-syntax", "write on or off; the gain command sets its level",
                      "a layer cannot be \"%s\"", text);
    }
    return ATC_OK;
}

static atc_status read_gain(line_reader *reader, const char *text) {
    return atc_script_read_number(reader->reporter, text, "the gain", 0, 1, &reader->line.value);
}

static atc_status read_tempo(line_reader *reader, const char *text) {
    return atc_script_read_number(reader->reporter, text, "the tempo", 1, 1000,
                                  &reader->line.value);
}

static atc_status read_ratio(line_reader *reader, const char *text) {
    return atc_script_read_number(reader->reporter, text, "the ratio", 0.05, 0.95,
                                  &reader->line.value);
}

static atc_status read_step(line_reader *reader, const char *text) {
    return atc_script_read_number(reader->reporter, text, "the step in quarter notes",
                                  SHORTEST_STEP, 16, &reader->line.step);
}

static atc_status read_fade(line_reader *reader, const char *text) {
    return atc_script_read_number(reader->reporter, text, "the fade in seconds", 0,
                                  ATC_ARRANGEMENT_MAX_FADE_SECONDS,
                                  &reader->line.change.fade_seconds);
}

static atc_status read_quantum(line_reader *reader, const char *text) {
    atc_change *change = &reader->line.change;
    for (atc_quantum quantum = ATC_QUANTUM_IMMEDIATE; quantum <= ATC_QUANTUM_BAR; quantum++) {
        if (strcmp(text, atc_quantum_words[quantum]) == 0) {
            change->quantum = quantum;
            return ATC_OK;
        }
    }
    const atc_project_def *def = &reader->project->def;
    uint64_t bars = 0;
    if (strncmp(text, "bars:", 5) == 0 && atc_parse_whole(text + 5, &bars)) {
        change->quarters = (double)bars * 4 * def->numerator / def->denominator;
    } else if (!atc_parse_number(text, &change->quarters)) {
        return REFUSE(reader, "unknown-quantum",
                      "use immediate, beat, bar, bars:N or a number of quarter notes",
                      "\"%s\" is not a quantum", text);
    }
    if (change->quarters < SHORTEST_STEP || change->quarters > 256) {
        return REFUSE(reader, "script-range", "",
                      "the quantum must be 1/1024 to 256 quarter notes, not %s", text);
    }
    return ATC_OK;
}

// QUARTER:BPM, or QUARTER:BPM:linear for a ramp to the next.
static atc_status read_point(line_reader *reader, const char *text) {
    char parts[3][32] = {"", "", ""};
    int length = 0;
    (void)sscanf(text, "%31[^:]:%31[^:]%n:%31s%n", parts[0], parts[1], &length, parts[2], &length);
    const bool ramp = strcmp(parts[2], "linear") == 0;
    if (length == 0 || text[length] != '\0' || (!ramp && parts[2][0] != '\0')) {
        return REFUSE(reader, "script-syntax", "write it like 4:120, or 0:90:linear for a ramp",
                      "\"%s\" is not a tempo point", text);
    }
    atc_tempo_point *point = &reader->points[reader->line.point_count++];
    *point = atc_tempo_point_defaults();
    point->curve = ramp ? ATC_TEMPO_LINEAR : ATC_TEMPO_STEP;
    ATC_TRY(atc_script_read_number(reader->reporter, parts[0], "the position", 0,
                                   ATC_PROJECT_MAX_QUARTERS, &point->quarter));
    return atc_script_read_number(reader->reporter, parts[1], "the tempo", 1, 1000, &point->bpm);
}

typedef struct command_form {
    const char *word;
    const char *usage;
    int32_t required;
    word_reader *arguments[5]; // and then a null
} command_form;

static const command_form forms[] = {
    [ATC_VERB_GOTO] = {"goto",
                       "write TIME goto SECTION [QUANTUM [SECONDS]] [notes=preserve]",
                       1,
                       {read_section, read_quantum, read_fade}},
    [ATC_VERB_LAYER] = {"layer",
                        "write TIME layer NAME on|off [QUANTUM [SECONDS]] [notes=preserve]",
                        2,
                        {read_layer, read_switch, read_quantum, read_fade}},
    [ATC_VERB_GAIN] = {"gain",
                       "write TIME gain LAYER GAIN [QUANTUM [SECONDS]]",
                       2,
                       {read_layer, read_gain, read_quantum, read_fade}},
    [ATC_VERB_TEMPO] = {"tempo", "write TIME tempo BPM", 1, {read_tempo}},
    [ATC_VERB_TEMPO_MAP] = {"tempo-map",
                            "write TIME tempo-map [QUARTER:BPM[:linear]...]",
                            0,
                            {read_point}},
    [ATC_VERB_SWING] = {"swing", "write TIME swing RATIO [STEP]", 1, {read_ratio, read_step}},
    [ATC_VERB_PLAY] = {"play", "write TIME play", 0, {NULL}},
    [ATC_VERB_RESUME] = {"resume", "write TIME resume", 0, {NULL}},
    [ATC_VERB_PAUSE] = {"pause", "write TIME pause", 0, {NULL}},
    [ATC_VERB_STOP] = {"stop", "write TIME stop; to fade first, go to an empty section", 0, {NULL}},
    [ATC_VERB_STOP_NOW] = {"stop-now", "write TIME stop-now", 0, {NULL}},
};

static atc_status read_arguments(line_reader *reader, const atc_words *words) {
    const atc_arrangement_verb verb = reader->line.verb;
    const command_form *form = &forms[verb];
    int32_t taken = 0;
    for (const atc_word *word = &words->items[2]; word < words->items + words->count; word++) {
        word_reader *read = form->arguments[verb == ATC_VERB_TEMPO_MAP ? 0 : taken];
        if (word->key == NULL && read != NULL) {
            ATC_TRY(read(reader, word->text));
            taken++;
        } else if (word->key != NULL && verb <= ATC_VERB_LAYER && strcmp(word->key, "notes") == 0 &&
                   strcmp(word->text, "preserve") == 0) {
            reader->line.change.preserve_notes = true;
        } else {
            return REFUSE(reader, "script-syntax", form->usage, "%s does not take \"%s%s%s\" here",
                          form->word, word->key != NULL ? word->key : "",
                          word->key != NULL ? "=" : "", word->text);
        }
    }
    if (taken < form->required) {
        return REFUSE(reader, "script-syntax", form->usage, "%s lacks an argument", form->word);
    }
    return ATC_OK;
}

static atc_status add_line(void *context, const atc_words *words, atc_reporter *reporter) {
    line_reader *reader = context;
    atc_arrangement_script *script = reader->script;
    atc_arrangement_line *line = &reader->line;
    reader->reporter = atc_at(reporter, NULL);
    *line = (atc_arrangement_line){
        .line = reporter->line, .step = 0.5, .change = atc_change_defaults()};
    int32_t verb = 0;
    ATC_TRY(atc_script_read_time(reporter, &words->items[0], reader->sample_rate, &line->frame));
    ATC_TRY(atc_script_read_verb(reporter, words, forms, ATC_COUNT(forms), sizeof *forms, &verb));
    line->verb = (atc_arrangement_verb)verb;
    ATC_TRY(read_arguments(reader, words));
    if (line->point_count > 0) {
        atc_project_tempo tempo;
        ATC_TRY(atc_project_tempo_take(&script->arena, reporter, reader->points, line->point_count,
                                       &tempo));
        line->points = tempo.points;
    }
    atc_arrangement_line *lines = atc_grow(script->arena.host, script->lines, &script->capacity,
                                           script->count + 1, sizeof *line);
    if (lines == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    script->lines = lines;
    lines[script->count++] = *line;
    return ATC_OK;
}

static int by_frame(const void *left, const void *right) {
    const atc_arrangement_line *a = left;
    const atc_arrangement_line *b = right;
    return a->frame == b->frame ? a->line - b->line : (a->frame > b->frame) - (a->frame < b->frame);
}

atc_status atc_arrangement_script_open(const char *path, const atc_project *project,
                                       int32_t sample_rate, atc_arrangement_script *script) {
    *script = (atc_arrangement_script){.arena = {.host = &project->host}};
    line_reader reader = {.project = project, .sample_rate = sample_rate, .script = script};
    const atc_status status = atc_script_read_lines(&project->host, path, add_line, &reader);
    if (status == ATC_OUT_OF_MEMORY) {
        atc_report_out_of_memory(&(atc_reporter){.host = &project->host, .file = path});
    }
    if (status != ATC_OK) {
        atc_arrangement_script_free(script);
    } else if (script->count > 1) {
        qsort(script->lines, script->count, sizeof *script->lines, by_frame);
    }
    return status;
}

void atc_arrangement_script_free(atc_arrangement_script *script) {
    if (script->arena.host != NULL) {
        atc_release(script->arena.host, script->lines);
        atc_arena_free(&script->arena);
    }
    *script = (atc_arrangement_script){0};
}

const char *atc_arrangement_verb_word(atc_arrangement_verb verb) {
    return forms[verb].word;
}

atc_status atc_arrangement_line_apply(const atc_arrangement_line *line,
                                      atc_arrangement *arrangement) {
    const atc_project_def *def = &arrangement->project->def;
    switch (line->verb) {
    case ATC_VERB_GOTO:
        return atc_arrangement_switch_section(arrangement, line->name, &line->change);
    case ATC_VERB_LAYER:
        return atc_arrangement_set_layer(arrangement, line->name, line->value > 0, &line->change);
    case ATC_VERB_GAIN:
        return atc_arrangement_set_layer_gain(arrangement, line->name, line->value, &line->change);
    case ATC_VERB_TEMPO:
        return atc_arrangement_set_tempo(arrangement, line->value);
    case ATC_VERB_TEMPO_MAP:
        return line->point_count > 0
                   ? atc_arrangement_set_tempo_map(arrangement, line->points, line->point_count)
                   : atc_arrangement_set_tempo_map(arrangement, def->tempo_map,
                                                   def->tempo_point_count);
    case ATC_VERB_SWING:
        return atc_arrangement_set_swing(arrangement, line->step, line->value);
    case ATC_VERB_PLAY:
    case ATC_VERB_RESUME:
        return atc_arrangement_play(arrangement);
    case ATC_VERB_PAUSE:
        return atc_arrangement_pause(arrangement);
    case ATC_VERB_STOP:
        return atc_arrangement_stop(arrangement);
    case ATC_VERB_STOP_NOW:
        return atc_arrangement_stop_now(arrangement);
    }
    return ATC_INVALID_ARGUMENT;
}

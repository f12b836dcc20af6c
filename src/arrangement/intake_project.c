// Checks and copies a definition's settings, voices, layers and sections.
#include "arrangement/fields.h"
#include "arrangement/intake.h"
#include "base/sized.h"
#include "synth/channels.h"
#include "synth/fm_fields.h"
#include "time/points.h"

#include <stdlib.h>

#define CHECK(field, value, range) \
    ATC_TRY(atc_check_range(intake->reporter, ATC_FIELD(place, field), (double)(value), &(range)))

static atc_status take_settings(const atc_intake *intake) {
    static const atc_range one_of_two = {0, 1, true, "use ATC_FM_TANH or ATC_FM_SOFT_KNEE"};
    static const atc_range one_of_three = {0, 2, true, "use one of its enum's values"};
    atc_project_def *def = &intake->project->def;
    const atc_place *place = ATC_FIELD(NULL, "settings");
    CHECK("sampleRate", def->sample_rate, atc_project_range.sample_rate);
    CHECK("quality", def->quality, one_of_three);
    CHECK("maxVoices", def->polyphony, atc_project_range.polyphony);
    CHECK("mixGain", def->mix_gain, atc_project_range.unit);
    CHECK("stealing", def->stealing, one_of_three);
    CHECK("saturation", def->saturation, one_of_two);
    place = ATC_FIELD(place, "tuning");
    CHECK("referenceHz", def->reference_hz, atc_project_range.hertz);
    double *cents = atc_arena_allocate(&intake->project->arena, ATC_MIDI_NUMBERS, sizeof *cents);
    if (cents == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    for (int32_t key = 0; def->key_cents != NULL && key < ATC_MIDI_NUMBERS; key++) {
        cents[key] = def->key_cents[key];
        ATC_TRY(atc_check_range(intake->reporter, ATC_ITEM(place, "offsets", key), cents[key],
                                &atc_project_range.cents));
    }
    def->key_cents = cents;
    return ATC_OK;
}

static atc_status take_time(const atc_intake *intake) {
    atc_project *project = intake->project;
    atc_project_def *def = &project->def;
    ATC_TRY(atc_project_tempo_take(&project->arena, intake->reporter, def->tempo_map,
                                   def->tempo_point_count, &project->tempo));
    def->tempo_map = project->tempo.points;
    def->tempo_point_count = project->tempo.count;
    return atc_check_signature(atc_at(intake->reporter, ATC_FIELD(NULL, "timeSignature")),
                               def->numerator, def->denominator);
}

static atc_status take_name(const atc_intake *intake, const atc_place *place, const char *kind,
                            bool taken, const char **name) {
    if (*name == NULL || !atc_fm_name_is_valid(*name)) {
        return ATC_FAIL(atc_at(intake->reporter, place), ATC_INVALID_DATA, "invalid-value",
                        "use 1 to 64 letters, digits, _ and -", "a %s cannot be named \"%.80s\"",
                        kind, *name == NULL ? "" : *name);
    }
    if (taken) {
        return ATC_FAIL(atc_at(intake->reporter, place), ATC_INVALID_DATA, "duplicate-name",
                        "rename one of them", "two %ss are named \"%s\"", kind, *name);
    }
    *name = atc_arena_copy_text(&intake->project->arena, *name);
    return *name == NULL ? ATC_OUT_OF_MEMORY : ATC_OK;
}

static int by_name(const void *left, const void *right) {
    const char *a = ((const atc_project_voice *)left)->name;
    const char *b = ((const atc_project_voice *)right)->name;
    return strcmp(a == NULL ? "" : a, b == NULL ? "" : b);
}

static atc_status take_voice(const atc_intake *intake, atc_project_voice *named, bool taken,
                             atc_fm_voice *voice) {
    // JavaScript programs read these files too, and cannot keep such keys.
    static const char *const reserved[] = {"__proto__", "constructor", "prototype"};
    ATC_TRY(take_name(intake, ATC_FIELD(NULL, "voices"), "voice", taken, &named->name));
    const atc_place *place = ATC_FIELD(ATC_FIELD(NULL, "voices"), named->name);
    for (size_t i = 0; i < ATC_COUNT(reserved); i++) {
        if (strcmp(named->name, reserved[i]) == 0) {
            return ATC_FAIL(atc_at(intake->reporter, place), ATC_INVALID_DATA, "invalid-value",
                            "rename it", "the name \"%s\" is reserved", named->name);
        }
    }
    *voice = atc_fm_voice_defaults();
    if (named->voice == NULL && atc_fm_preset_voice(named->name, voice) != ATC_OK) {
        return ATC_FAIL(atc_at(intake->reporter, place), ATC_INVALID_DATA, "unknown-preset",
                        "give the voice, or a preset's name", "no FM preset is the voice \"%s\"",
                        named->name);
    }
    if (atc_sized_read(voice, sizeof *voice, named->voice) != ATC_OK ||
        memchr(voice->name, '\0', sizeof voice->name) == NULL ||
        (voice->name[0] != '\0' && !atc_fm_name_is_valid(voice->name))) {
        return ATC_FAIL(atc_at(intake->reporter, place), ATC_INVALID_DATA, "invalid-value",
                        "start from atc_fm_voice_defaults, and use letters, digits, _ and -",
                        "the voice's size or its own name is wrong");
    }
    named->voice = voice;
    return atc_fm_voice_check(voice, intake->reporter, place);
}

static atc_status take_voices(const atc_intake *intake) {
    atc_project *project = intake->project;
    const atc_project_voice usual = atc_project_voice_defaults();
    const int32_t count = project->def.voice_count;
    void *copy = NULL;
    ATC_TRY(atc_intake_copy(&project->arena, intake->reporter, ATC_FIELD(NULL, "voices"),
                            (atc_intake_list){project->def.voices, count, ATC_FM_MAX_VOICES,
                                              "voices", &usual, sizeof usual},
                            &copy));
    atc_project_voice *named = copy;
    atc_fm_voice *voices = atc_arena_allocate(&project->arena, (size_t)count, sizeof *voices);
    if (voices == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    qsort(named, (size_t)count, sizeof *named, by_name);
    for (int32_t i = 0; i < count; i++) {
        const bool taken = i > 0 && by_name(&named[i - 1], &named[i]) == 0;
        ATC_TRY(take_voice(intake, &named[i], taken, &voices[i]));
    }
    project->def.voices = named;
    project->voices = voices;
    return ATC_OK;
}

static atc_status take_layer(atc_intake *intake, int32_t index, atc_project_layer *layer) {
    atc_project *project = intake->project;
    const atc_place *place = ATC_ITEM(NULL, "layers", index);
    ATC_TRY(take_name(intake, ATC_FIELD(place, "name"), "layer",
                      atc_project_find_layer(project, layer->name) < index, &layer->name));
    CHECK("length", layer->length, atc_project_range.length);
    CHECK("voicePriority", layer->priority, atc_project_range.priority);
    CHECK("gain", layer->gain, atc_project_range.unit);
    ATC_TRY(atc_intake_events(intake, place, layer->length, &layer->events, layer->event_count));
    atc_pattern *pattern = &project->patterns[project->pattern_count++];
    *pattern = (atc_pattern){.length = layer->length, .priority = layer->priority};
    return atc_intake_pattern(intake, place, layer->events, layer->event_count, pattern);
}

static atc_status take_section(const atc_intake *intake, int32_t index,
                               atc_project_section *section) {
    atc_project *project = intake->project;
    const atc_place *place = ATC_ITEM(NULL, "sections", index);
    ATC_TRY(take_name(intake, ATC_FIELD(place, "name"), "section",
                      atc_project_find_section(project, section->name) < index, &section->name));
    ATC_TRY(atc_check_count(intake->reporter, ATC_FIELD(place, "layers"), section->layer_count,
                            ATC_PROJECT_MAX_LAYERS, "layers"));
    const char **names = atc_arena_allocate(&project->arena, ATC_PROJECT_MAX_LAYERS, sizeof *names);
    if (names == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    int32_t count = 0;
    for (int32_t i = 0; i < section->layer_count; i++) {
        const char *name = section->layers == NULL ? NULL : section->layers[i];
        const int32_t layer = atc_project_find_layer(project, name);
        if (layer < 0) {
            return atc_intake_unknown(intake, ATC_ITEM(place, "layers", i), "layer", name);
        }
        if (!atc_has_layer(project->members[index], layer)) {
            project->members[index] |= 1U << layer;
            names[count++] = project->def.layers[layer].name;
        }
    }
    section->layers = names;
    section->layer_count = count;
    return ATC_OK;
}

static atc_status take_arrangement(atc_intake *intake) {
    atc_project *project = intake->project;
    atc_project_def *def = &project->def;
    const atc_project_layer layer = atc_project_layer_defaults();
    const atc_project_section section = atc_project_section_defaults();
    void *layers = NULL;
    void *sections = NULL;
    ATC_TRY(atc_intake_copy(&project->arena, intake->reporter, ATC_FIELD(NULL, "layers"),
                            (atc_intake_list){def->layers, def->layer_count, ATC_PROJECT_MAX_LAYERS,
                                              "layers", &layer, sizeof layer},
                            &layers));
    ATC_TRY(atc_intake_copy(&project->arena, intake->reporter, ATC_FIELD(NULL, "sections"),
                            (atc_intake_list){def->sections, def->section_count,
                                              ATC_PROJECT_MAX_SECTIONS, "sections", &section,
                                              sizeof section},
                            &sections));
    def->layers = layers;
    def->sections = sections;
    def->events = NULL;
    for (int32_t i = 0; i < def->layer_count; i++) {
        ATC_TRY(take_layer(intake, i, (atc_project_layer *)layers + i));
    }
    for (int32_t i = 0; i < def->section_count; i++) {
        ATC_TRY(take_section(intake, i, (atc_project_section *)sections + i));
    }
    project->initial_section = atc_project_find_section(project, def->initial_section);
    if (project->initial_section < 0) {
        return atc_intake_unknown(intake, ATC_FIELD(NULL, "initialSection"), "section",
                                  def->initial_section);
    }
    def->initial_section = def->sections[project->initial_section].name;
    return ATC_OK;
}

static atc_status take_score(atc_intake *intake) {
    atc_project *project = intake->project;
    atc_project_def *def = &project->def;
    def->layers = NULL;
    def->sections = NULL;
    project->initial_section = -1;
    project->pattern_count = 1;
    ATC_TRY(atc_intake_events(intake, NULL, 0, &def->events, def->event_count));
    return atc_intake_pattern(intake, NULL, def->events, def->event_count, &project->patterns[0]);
}

static atc_status take_project(atc_intake *intake, const atc_project_def *theirs) {
    atc_project_def *def = &intake->project->def;
    *def = atc_project_def_defaults();
    if (theirs == NULL || atc_sized_read(def, sizeof *def, theirs) != ATC_OK) {
        return ATC_FAIL(atc_at(intake->reporter, NULL), ATC_INVALID_ARGUMENT, "struct-size",
                        "start it from atc_project_def_defaults", "the definition is missing");
    }
    const bool score = def->layer_count == 0;
    if (score ? def->section_count != 0 || def->initial_section != NULL : def->event_count != 0) {
        return ATC_FAIL(atc_at(intake->reporter, ATC_FIELD(NULL, "layers")), ATC_INVALID_DATA,
                        "invalid-value", "give 1 to 16 layers with sections, or else events",
                        "the project is neither an arrangement nor a score");
    }
    ATC_TRY(take_settings(intake));
    ATC_TRY(take_time(intake));
    ATC_TRY(take_voices(intake));
    return score ? take_score(intake) : take_arrangement(intake);
}

atc_status atc_project_compile(const atc_project_def *def, atc_reporter *reporter,
                               atc_project **project) {
    *project = NULL;
    atc_project *made = atc_allocate(reporter->host, 1, sizeof *made);
    if (made == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    made->host = *reporter->host;
    made->arena.host = &made->host;
    atomic_init(&made->holders, 1);
    const atc_status status = take_project(&(atc_intake){made, reporter, 0}, def);
    if (status == ATC_OK) {
        *project = made;
    } else {
        atc_project_close(made);
    }
    return status;
}

// `attacca info` of an arrangement or a score.
#include "arrangement/project.h"
#include "cli/json_output.h"
#include "cli/project_kind.h"
#include "cli/text.h"
#include "formats/json_build.h"
#include "formats/project_json.h"

#include <math.h>

// Where a score's last note is let go.
static double score_quarters(const atc_project *project) {
    double end = 0;
    for (int32_t i = 0; i < project->patterns[0].note_count; i++) {
        end = fmax(end, project->patterns[0].notes[i].end);
    }
    return end;
}

static double score_seconds(const atc_project *project) {
    return atc_tempo_map_seconds_of_quarter(&project->tempo.map, score_quarters(project));
}

static void print_summary(const atc_project *project) {
    const atc_project_def *def = &project->def;
    printf("%s in %d/%d at %.6g BPM", atc_project_is_score(project) ? "Score" : "Arrangement",
           (int)def->numerator, (int)def->denominator, def->tempo_map[0].bpm);
    if (def->tempo_point_count > 1) {
        printf(" to %.6g BPM, with %d tempo points", def->tempo_map[def->tempo_point_count - 1].bpm,
               (int)def->tempo_point_count);
    }
    printf("\nFM synthesizer at %d Hz, %s quality, notes at once: %d\n\nVoices ",
           (int)def->sample_rate, atc_quality_words.words[def->quality], (int)def->polyphony);
    for (int32_t i = 0; i < def->voice_count; i++) {
        printf("%s %s", i > 0 ? "," : "", def->voices[i].name);
    }
    printf("\n");
    if (atc_project_is_score(project)) {
        char time[32];
        atc_format_duration(time, score_seconds(project));
        printf("Length  %s before the tails, quarter notes: %g, notes: %d\n", time,
               score_quarters(project), (int)project->patterns[0].note_count);
    }
}

static void print_arrangement(const atc_project *project) {
    const atc_project_def *def = &project->def;
    printf("\nQuarters   Notes  Gain  Priority  Layer\n");
    for (int32_t i = 0; i < def->layer_count; i++) {
        const atc_project_layer *layer = &def->layers[i];
        printf("%8.6g  %6d  %4.2f  %8d  %s\n", layer->length, (int)project->patterns[i].note_count,
               layer->gain, (int)layer->priority, layer->name);
    }
    printf("\nSections\n");
    for (int32_t i = 0; i < def->section_count; i++) {
        const atc_project_section *section = &def->sections[i];
        printf("  %s%s:", section->name, i == project->initial_section ? " (initial)" : "");
        for (int32_t member = 0; member < section->layer_count; member++) {
            printf("%s %s", member > 0 ? "," : "", section->layers[member]);
        }
        printf("%s\n", section->layer_count == 0 ? " silence" : "");
    }
}

static void put_arrangement(json_object *root, const atc_project *project) {
    const atc_project_def *def = &project->def;
    atc_put_text(root, "initialSection", def->initial_section);
    json_object *layers = atc_put_list(root, "layers");
    for (int32_t i = 0; i < def->layer_count; i++) {
        json_object *layer = atc_put_object(layers, NULL);
        atc_put_text(layer, "name", def->layers[i].name);
        atc_put_number(layer, "length", def->layers[i].length);
        atc_put_number(layer, "notes", project->patterns[i].note_count);
        atc_put_number(layer, "gain", def->layers[i].gain);
        atc_put_number(layer, "voicePriority", def->layers[i].priority);
    }
    json_object *sections = atc_put_list(root, "sections");
    for (int32_t i = 0; i < def->section_count; i++) {
        json_object *section = atc_put_object(sections, NULL);
        atc_put_text(section, "name", def->sections[i].name);
        json_object *members = atc_put_list(section, "layers");
        for (int32_t member = 0; member < def->sections[i].layer_count; member++) {
            atc_put_text(members, NULL, def->sections[i].layers[member]);
        }
    }
}

static json_object *as_json(const atc_project *project) {
    const atc_project_def *def = &project->def;
    json_object *root = json_object_new_object();
    atc_put_text(root, "kind", atc_project_is_score(project) ? "score" : "arrangement");
    atc_put_number(root, "sampleRate", def->sample_rate);
    atc_put_number(root, "tempo", def->tempo_map[0].bpm);
    atc_put_number(root, "tempoPoints", def->tempo_point_count);
    json_object *signature = atc_put_list(root, "timeSignature");
    atc_put_number(signature, NULL, def->numerator);
    atc_put_number(signature, NULL, def->denominator);
    atc_put_text(root, "quality", atc_quality_words.words[def->quality]);
    atc_put_number(root, "maxVoices", def->polyphony);
    json_object *voices = atc_put_list(root, "voices");
    for (int32_t i = 0; i < def->voice_count; i++) {
        atc_put_text(voices, NULL, def->voices[i].name);
    }
    if (atc_project_is_score(project)) {
        atc_put_number(root, "notes", project->patterns[0].note_count);
        atc_put_number(root, "length", score_quarters(project));
        atc_put_number(root, "seconds", score_seconds(project));
    } else {
        put_arrangement(root, project);
    }
    return root;
}

atc_status atc_project_describe(const atc_piece_request *request, bool json) {
    atc_project *project = NULL;
    ATC_TRY(atc_project_open(request->path, request->host, &project));
    atc_status status = ATC_OK;
    if (json) {
        status = atc_output_print(as_json(project));
    } else {
        print_summary(project);
        if (!atc_project_is_score(project)) {
            print_arrangement(project);
        }
    }
    atc_project_close(project);
    return status;
}

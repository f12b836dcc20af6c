// Each section is played on an instrument that only counts its notes.
#include "check/project.h"

#include "arrangement/project.h"

#include <math.h>
#include <stdio.h>

enum {
    RATE = ATC_MIN_SAMPLE_RATE,
    BLOCK = 1024,
    PASSES = 2,        // of the longest layer, so that notes across its seam count
    MOST_SECONDS = 600 // of a section
};

// A score's notes may overlap the next by the frame that their length is rounded up to.
typedef struct note_counter {
    int32_t held, most;
    int32_t before; // held on the frame before
} note_counter;

static void count_notes(void *context, const atc_instrument_block *block) {
    note_counter *counter = context;
    for (size_t i = 0; i < block->message_count; i++) {
        counter->held += (block->messages[i].type == ATC_MESSAGE_NOTE_ON) -
                         (block->messages[i].type == ATC_MESSAGE_NOTE_OFF);
    }
    if (block->frames > 0) {
        const int32_t lasting =
            block->frames > 1 ? counter->held : atc_min32(counter->held, counter->before);
        counter->most = atc_max32(counter->most, lasting);
        counter->before = counter->held;
    }
    memset(block->out, 0, 2 * block->frames * sizeof *block->out);
}

static int64_t frames_to_play(const atc_project *project, uint32_t layers) {
    double quarters = 0;
    for (int32_t i = 0; i < project->pattern_count; i++) {
        const atc_pattern *pattern = &project->patterns[i];
        if (atc_has_layer(layers, i) && pattern->note_count > 0) {
            quarters = fmax(quarters, fmax(PASSES * pattern->length,
                                           pattern->notes[pattern->note_count - 1].quarter));
        }
    }
    const int64_t frames = atc_tempo_map_frame_of_quarter(&project->tempo.map, quarters, RATE);
    return atc_project_is_score(project) ? frames + 2
                                         : atc_min64(frames + 2, (int64_t)MOST_SECONDS * RATE);
}

// `section` is -1 for a score.
static atc_status play(atc_project *project, int32_t section, atc_instrument *instrument,
                       atc_arrangement_state *state) {
    atc_layer_instrument routes[ATC_PROJECT_MAX_LAYERS];
    for (int32_t i = 0; i < project->pattern_count; i++) {
        routes[i] = (atc_layer_instrument){
            sizeof *routes, section < 0 ? NULL : project->def.layers[i].name, instrument, i, true};
    }
    atc_arrangement_options options = atc_arrangement_options_defaults();
    options.sample_rate = RATE;
    options.instruments = routes;
    options.instrument_count = project->pattern_count;
    atc_arrangement *arrangement = NULL;
    ATC_TRY(atc_arrangement_create(project, &options, &arrangement));
    if (section >= 0) {
        (void)atc_arrangement_switch_section(arrangement, project->def.sections[section].name,
                                             NULL);
    }
    (void)atc_arrangement_play(arrangement);
    float out[2 * BLOCK];
    for (int64_t left = frames_to_play(project, section < 0 ? 1 : project->members[section]);
         left > 0; left -= BLOCK) {
        atc_arrangement_render(arrangement, out, (size_t)atc_min64(left, BLOCK));
    }
    const atc_status status = atc_arrangement_get_state(arrangement, state);
    atc_arrangement_destroy(arrangement);
    return status;
}

static atc_problem problem_at(const char *place, const char *id, const char *remedy) {
    atc_problem problem = atc_problem_of(id, remedy);
    problem.place = place;
    return problem;
}

static atc_status check_voices(atc_project *project, int32_t section, atc_findings *findings) {
    note_counter counter = {0};
    atc_instrument_def def = atc_instrument_def_defaults();
    def.host = &project->host;
    def.sample_rate = RATE;
    def.context = &counter;
    def.render = count_notes;
    atc_instrument *instrument = NULL;
    atc_arrangement_state state;
    ATC_TRY(atc_instrument_create(&def, &instrument));
    const atc_status status = play(project, section, instrument, &state);
    atc_instrument_destroy(instrument);
    ATC_TRY(status);

    char place[32] = "events";
    char what[96] = "the score";
    if (section >= 0) {
        (void)snprintf(place, sizeof place, "sections[%d]", (int)section);
        (void)snprintf(what, sizeof what, "\"%s\"", project->def.sections[section].name);
    }
    if (counter.most > project->def.polyphony) {
        atc_findings_add(
            findings,
            problem_at(place, "too-few-voices",
                       "raise settings.maxVoices, or protect what matters with voicePriority"),
            "%s holds %d notes at once, and maxVoices is %d", what, (int)counter.most,
            (int)project->def.polyphony);
    }
    if (state.skipped_notes > 0) {
        atc_problem problem = problem_at(place, "too-dense", "thin the notes out");
        problem.severity = ATC_SEVERITY_ERROR;
        atc_findings_add(findings, problem,
                         "%s starts more than 128 notes of one layer in 10 ms, and skips the rest",
                         what);
    }
    return ATC_OK;
}

static void check_layers(const atc_project *project, atc_findings *findings) {
    uint32_t used = 0;
    for (int32_t i = 0; i < project->def.section_count; i++) {
        used |= project->members[i];
    }
    for (int32_t i = 0; i < project->def.layer_count; i++) {
        const char *name = project->def.layers[i].name;
        char place[32];
        (void)snprintf(place, sizeof place, "layers[%d]", (int)i);
        if (!atc_has_layer(used, i)) {
            atc_findings_add(findings,
                             problem_at(place, "unused-layer",
                                        "add it to a section, unless the game turns it on"),
                             "\"%s\" is in no section", name);
        }
        if (project->patterns[i].note_count == 0) {
            atc_findings_add(findings,
                             problem_at(place, "silent-layer", "give it notes, or remove it"),
                             "\"%s\" has no note that sounds", name);
        }
    }
}

atc_status atc_check_project(atc_project *project, atc_findings *findings) {
    check_layers(project, findings);
    for (int32_t i = atc_project_is_score(project) ? -1 : 0; i < project->def.section_count; i++) {
        ATC_TRY(check_voices(project, i, findings));
    }
    return findings->status;
}

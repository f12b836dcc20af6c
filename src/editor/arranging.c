// Playing an arrangement project.
#include "editor/editor.h"

#include <json-c/json.h>
#include <math.h>

#define GAIN_SECONDS 0.03

static void render(void *arrangement, float *out, size_t frames) {
    atc_arrangement_render(arrangement, out, frames);
}

void atc_arranging_close(atc_editor *editor) {
    atc_audition *audition = &editor->audition;
    if (audition->arrangement != NULL) {
        atc_output_set(&editor->output, ATC_TARGET_LIVE, (atc_output_source){0});
    }
    atc_arrangement_destroy(audition->arrangement);
    atc_project_close(audition->project);
    audition->arrangement = NULL;
    audition->project = NULL;
}

void atc_arranging_follow(atc_editor *editor) {
    atc_audition *audition = &editor->audition;
    atc_arrangement_state state = {0};
    if (audition->keeping) {
        return;
    }
    if (audition->arrangement != NULL) {
        (void)atc_arrangement_get_state(audition->arrangement, &state);
    }
    atc_arranging_close(editor);
    atc_arrangement_options options = atc_arrangement_options_defaults();
    options.sample_rate = ATC_OUTPUT_RATE;
    options.cpu = editor->cpu;
    atc_text text = {.host = &editor->quiet};
    atc_document_write(editor->work.document, false, &text);
    if (!text.failed &&
        atc_project_parse(text.bytes, text.size, &editor->noticing, &audition->project) == ATC_OK &&
        atc_arrangement_create(audition->project, &options, &audition->arrangement) == ATC_OK) {
        if (state.state == ATC_STATE_PLAYING) {
            (void)atc_arrangement_play(audition->arrangement);
        }
        atc_output_set(&editor->output, ATC_TARGET_LIVE,
                       (atc_output_source){render, audition->arrangement});
    }
    atc_text_free(&text);
}

static atc_status change_layer(const atc_call *call, atc_arrangement *arrangement,
                               const atc_steer *steer, atc_change change) {
    if (atc_json_has(&call->request, "on")) {
        ATC_TRY(atc_arrangement_set_layer(arrangement, steer->name, steer->on, &change));
    }
    change.quantum = steer->quantum == ATC_QUANTUM_DEFAULT ? ATC_QUANTUM_IMMEDIATE : steer->quantum;
    change.fade_seconds = GAIN_SECONDS;
    return steer->value < 0
               ? ATC_OK
               : atc_arrangement_set_layer_gain(arrangement, steer->name, steer->value, &change);
}

atc_status atc_arranging_command(atc_call *call, const atc_steer *steer) {
    atc_arrangement *arrangement = call->editor->audition.arrangement;
    atc_change change = atc_change_defaults();
    change.quantum = steer->quantum;
    switch (steer->verb) {
    case ATC_VERB_PLAY:
        ATC_TRY(atc_arrangement_stop_now(arrangement));
        ATC_TRY(steer->name == NULL
                    ? ATC_OK
                    : atc_arrangement_switch_section(arrangement, steer->name, NULL));
        return atc_arrangement_play(arrangement);
    case ATC_VERB_RESUME:
        return atc_arrangement_play(arrangement);
    case ATC_VERB_PAUSE:
        return atc_arrangement_pause(arrangement);
    case ATC_VERB_STOP:
        return atc_arrangement_stop(arrangement);
    case ATC_VERB_GOTO:
        return atc_arrangement_switch_section(arrangement, steer->name, &change);
    case ATC_VERB_LAYER:
        return change_layer(call, arrangement, steer, change);
    default:
        return ATC_UNSUPPORTED;
    }
}

atc_status atc_arranging_keep(atc_editor *editor) {
    atc_project *project = NULL;
    size_t length = 0;
    const char *patch = "[]";
    ATC_TRY(atc_arrangement_capture(editor->audition.arrangement, &project));
    (void)atc_project_write(project, NULL, 0, &length);
    char *text = atc_allocate(&editor->quiet, length + 1, 1);
    atc_status status =
        text == NULL ? ATC_OUT_OF_MEMORY : atc_project_write(project, text, length + 1, &length);
    status = status == ATC_OK ? atc_document_replace(editor->work.document, text, length,
                                                     "Keep as played", &patch)
                              : status;
    editor->audition.keeping = true;
    atc_work_changed(editor, patch);
    editor->audition.keeping = false;
    atc_release(&editor->quiet, text);
    atc_project_close(project);
    return status;
}

static void describe_pending(atc_arrangement *arrangement, const atc_arrangement_state *state,
                             json_object *now) {
    atc_arrangement_event change;
    for (int32_t i = 0; atc_arrangement_get_pending(arrangement, i, &change); i++) {
        if (change.change == ATC_CHANGE_SECTION) {
            json_object *pending = atc_put_object(now, "pending");
            atc_put_text(pending, "section", change.name);
            atc_put_text(pending, "rule", NULL);
            atc_put_number(pending, "seconds",
                           fmax(0, change.quarter - state->quarter) * 60 / state->bpm);
        }
    }
}

void atc_arranging_describe(const atc_audition *audition, json_object *now) {
    atc_arrangement_event event;
    while (atc_arrangement_poll(audition->arrangement, &event)) {
    }
    atc_arrangement_state state = {0};
    atc_project_section section = {0};
    atc_project_layer layer;
    (void)atc_arrangement_get_state(audition->arrangement, &state);
    (void)atc_project_get_section(audition->project, state.section, &section);
    atc_put_text(now, "state", atc_state_word(state.state));
    atc_put_text(now, "section", section.name);
    atc_put_number(now, "bar", (double)state.bar);
    atc_put_number(now, "beat", state.beat);
    atc_put_number(now, "tempo", state.bpm);
    describe_pending(audition->arrangement, &state, now);
    json_object *layers = atc_put_list(now, "layers");
    for (int32_t i = 0; atc_project_get_layer(audition->project, i, &layer) == ATC_OK; i++) {
        json_object *item = atc_put_object(layers, NULL);
        atc_put_text(item, "id", layer.name);
        atc_put_flag(item, "on", (state.target_layers >> (uint32_t)i & 1U) != 0);
        atc_put_float(item, "gain", state.gains[i]);
        atc_put_number(item, "cutoff", 0);
        atc_put_number(item, "peak", 0);
    }
}

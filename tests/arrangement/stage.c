#include "arrangement/stage.h"

#include <stdlib.h>

stage the;

atc_status stage_parse(const char *json, const atc_host *host, atc_project **project) {
    char *text = strdup(json);
    assert_non_null(text);
    for (char *quote = strchr(text, '\''); quote != NULL; quote = strchr(quote, '\'')) {
        *quote = '"';
    }
    const atc_status status = atc_project_parse(text, strlen(text), host, project);
    free(text);
    return status;
}

static void note_messages(void *context, const atc_instrument_block *block) {
    (void)context;
    for (size_t i = 0;
         i < block->message_count && the.message_count < (int32_t)ATC_COUNT(the.messages); i++) {
        the.messages[the.message_count++] =
            (heard_message){the.probe_frame + block->messages[i].offset, block->messages[i]};
    }
    for (size_t i = 0; i < 2 * block->frames; i++) {
        block->out[i] = 1;
    }
    the.probe_frame += (int64_t)block->frames;
}

void stage_close(void) {
    atc_arrangement_destroy(the.arrangement);
    atc_instrument_destroy(the.probe);
    atc_project_close(the.project);
    the.arrangement = NULL;
    the.probe = NULL;
    the.project = NULL;
    assert_int_equal(the.host.live_allocations, 0);
}

void stage_load(const char *json) {
    stage_close();
    test_host_init(&the.host);
    the.frame = the.probe_frame = the.message_count = the.event_count = 0;
    the.block = 1000;
    if (stage_parse(json, &the.host.host, &the.project) != ATC_OK) {
        fail_msg("%s: %s", the.host.diagnostics[0].place, the.host.diagnostics[0].message);
    }
    atc_instrument_def def = atc_instrument_def_defaults();
    def.render = note_messages;
    assert_ok(atc_instrument_create(&def, &the.probe));
}

void stage_start(const atc_arrangement_options *options) {
    assert_ok(atc_arrangement_create(the.project, options, &the.arrangement));
    assert_ok(atc_arrangement_play(the.arrangement));
}

void stage_open(const char *json) {
    stage_load(json);
    stage_start(NULL);
}

void stage_probe(const char *json) {
    stage_load(json);
    atc_layer_instrument routes[ATC_PROJECT_MAX_LAYERS];
    atc_arrangement_options options = atc_arrangement_options_defaults();
    options.instruments = routes;
    atc_project_layer layer = atc_project_layer_defaults();
    for (int32_t i = 0; atc_project_get_layer(the.project, i, &layer) == ATC_OK || i == 0; i++) {
        routes[options.instrument_count++] =
            (atc_layer_instrument){sizeof *routes, layer.name, the.probe, i, true};
    }
    stage_start(&options);
}

void stage_run(int64_t frame) {
    static float spare[2 * SYNTH_RATE];
    do {
        const int64_t count = atc_min64(frame - the.frame, the.block);
        const bool kept = the.frame + count <= STAGE_FRAMES;
        atc_arrangement_render(the.arrangement, kept ? the.audio + 2 * the.frame : spare,
                               (size_t)count);
        the.frame += count;
        for (atc_arrangement_event event; atc_arrangement_poll(the.arrangement, &event);) {
            if (the.event_count < (int32_t)ATC_COUNT(the.events)) {
                the.events[the.event_count++] = event;
            }
        }
    } while (the.frame < frame);
}

atc_arrangement_state stage_state(void) {
    atc_arrangement_state state;
    assert_ok(atc_arrangement_get_state(the.arrangement, &state));
    return state;
}

double stage_level(int32_t key, int64_t frame) {
    const synth_take take = {.audio = the.audio, .frames = the.frame};
    return synth_partial(take, 1000 * pow(2, (key - 69) / 12.0), (double)frame / SYNTH_RATE, 0.01) /
           STAGE_LEVEL;
}

void check_frames(int32_t layer, int32_t type, const int64_t *frames, size_t count,
                  const char *file, int line) {
    size_t found = 0;
    for (int32_t i = 0; i < (layer < 0 ? the.event_count : the.message_count); i++) {
        const atc_message *message = &the.messages[i].message;
        if (layer < 0 ? (int32_t)the.events[i].type != type
                      : message->channel != layer || message->type != type) {
            continue;
        }
        const int64_t frame = layer < 0 ? the.events[i].frame : the.messages[i].frame;
        check_near((double)frame, found < count ? (double)frames[found] : -1, 0, "the frame", file,
                   line);
        found++;
    }
    check_near((double)found, (double)count, 0, "the count", file, line);
}

atc_arrangement_event stage_event(atc_arrangement_event_type type) {
    for (int32_t i = the.event_count - 1; i >= 0; i--) {
        if (the.events[i].type == type) {
            return the.events[i];
        }
    }
    fail_msg("there is no event of type %d", (int)type);
    return (atc_arrangement_event){0};
}

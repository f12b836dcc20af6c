#include "editor/client.h"
#include "plugin/hosting.h"

#include <stdlib.h>

#define AT "'at': '/tracks/0/instrument'"

static json_object *item_named(json_object *list, const char *field, const char *name) {
    for (size_t i = 0; i < json_object_array_length(list); i++) {
        json_object *item = json_object_array_get_idx(list, i);
        if (strcmp(json_at(item, field), name) == 0) {
            return item;
        }
    }
    fail_msg("there is no %s", name);
    return NULL;
}

static json_object *level_control(const editor *server) {
    return item_named(json_object_object_get(editor_call(server, "plugin", "{" AT "}"), "controls"),
                      "/label", "'Level'");
}

static double loudest_note(const editor *server) {
    double peak = 0;
    for (int32_t waited = 0; peak == 0; be_patient(&waited, "the note")) {
        const int64_t from = editor_frame(server);
        (void)editor_call(server, "command", "{'command': 'note', 'track': 'lead', 'pitch': 60}");
        float *heard = editor_heard(server, from, editor_frame(server) - from + EDITOR_RATE / 5);
        peak = audio_peak(heard, EDITOR_RATE / 5);
        free(heard);
        waited += 20;
    }
    return peak;
}

TEST(a_plugin_is_chosen_set_undone_and_saved) {
    const char *path = write_json("a.msong", "{'tracks': [{'id': 'lead'}]}");
    editor server = editor_start_with(WORDS(path, "--no-browser"),
                                      WORDS("XDG_CACHE_HOME", getenv("XDG_CACHE_HOME")));
    json_object *instruments =
        json_object_object_get(editor_call(&server, "plugins", "{}"), "instruments");
    (void)editor_refusal(&server, 400, "plugin-missing", "plugin", "{" AT "}");
    (void)editor_call(&server, "edit",
                      "{'action': 'update', 'at': '/tracks/0', 'fields': {'instrument': %s}}",
                      json_at(item_named(instruments, "/name", "'DPF Probe'"), "/value"));
    char id[32];
    (void)snprintf(id, sizeof id, "%s", json_at(level_control(&server), "/id"));
    const double full = loudest_note(&server);
    (void)editor_call(&server, "plugin", "{" AT ", 'set': {%s: 0.5}, 'gesture': 7}", id);
    (void)editor_call(&server, "plugin", "{" AT ", 'set': {%s: 0.25}, 'gesture': 7}", id);
    assert_near(loudest_note(&server), full / 4, 1e-3);
    (void)editor_refusal(&server, 400, "unknown-name", "plugin", "{" AT ", 'set': {'level': 1}}");
    (void)editor_call(&server, "undo", "{}");
    assert_json(level_control(&server), "/value", "1");
    (void)editor_call(&server, "redo", "{}");
    (void)editor_call(&server, "save", "{}");
    (void)editor_call(&server, "revert", "{}");
    assert_json(level_control(&server), "/value", "0.25");

    const int stream = editor_listen(&server);
    (void)next_event(stream, "state");
    for (int32_t restarts = 0; restarts <= 5; restarts++) {
        (void)editor_call(&server, "command", "{'command': 'note', 'track': 'lead', 'pitch': %d}",
                          PROBE_CRASH);
        assert_json(next_event(stream, "notice"), "/id",
                    restarts < 5 ? "'plugin-failed'" : "'plugin-stopped'");
        if (restarts == 5) { // asking for its controls gives it another chance
            (void)editor_refusal(&server, 400, "plugin-missing", "plugin", "{" AT "}");
        }
        assert_json(next_event(stream, "notice"), "/id", "'plugin-restarted'");
    }
    assert_json(editor_state(&server), "/document/dirty", "false");
    assert_int_equal(close(stream), 0);
    (void)editor_stop(&server);
}

int main(void) {
    use_test_plugins();
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_plugin_is_chosen_set_undone_and_saved)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

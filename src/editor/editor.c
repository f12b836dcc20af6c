#include "editor/editor.h"

#include "base/random.h"
#include "base/thread.h"
#include "editor/routes.h"

#include <json-c/json.h>

static void answer(void *context, const atc_diagnostic *diagnostic) {
    const atc_editor *editor = context;
    if (editor->call != NULL) {
        editor->call->host.report(editor->call->host.report_context, diagnostic);
    }
}

// What cannot play is reported again with each edit, which the user need not be.
static void notice(void *context, const atc_diagnostic *diagnostic) {
    atc_editor *editor = context;
    const uint64_t hash = atc_hash_text(diagnostic->message);
    for (size_t i = 0; i < ATC_COUNT(editor->noticed); i++) {
        if (editor->noticed[i] == hash) {
            return;
        }
    }
    editor->noticed[editor->notice_count++ % ATC_COUNT(editor->noticed)] = hash;
    if (editor->events.listeners == NULL) {
        atc_report_to_stderr(NULL, diagnostic);
    }
    atc_events_send(&editor->events, "notice", atc_problem_json(diagnostic));
}

atc_editor *atc_editor_create(atc_folders *folders, atc_cpu cpu) {
    atc_editor *editor = atc_allocate(&folders->system, 1, sizeof *editor);
    if (editor == NULL || atc_output_open(&editor->output, &folders->system) != ATC_OK) {
        atc_release(&folders->system, editor);
        return NULL;
    }
    editor->folders = folders;
    editor->cpu = cpu;
    editor->quiet = editor->answering = editor->noticing = atc_folders_host(folders);
    editor->answering.report_context = editor->noticing.report_context = editor;
    editor->answering.report = answer;
    editor->noticing.report = notice;
    editor->events.host = &folders->system;
    editor->games.listener = -1;
    editor->told.problems = json_object_new_array();
    atc_cli_plugins_expect(atc_max32(editor->output.device.buffer_frames, ATC_OUTPUT_BLOCK));
    return editor;
}

void atc_editor_destroy(atc_editor *editor) {
    atc_recording_finish(editor);
    atc_editor_plugins_store(editor);
    atc_recovery_write(editor);
    atc_work_close(editor);
    atc_games_close(&editor->games);
    atc_output_close(&editor->output);
    atc_waveforms_free(editor);
    json_object *const told[] = {editor->told.document, editor->told.problems, editor->told.now,
                                 editor->told.rules,    editor->told.games,    editor->told.job};
    for (size_t i = 0; i < ATC_COUNT(told); i++) {
        json_object_put(told[i]);
    }
    atc_release(&editor->folders->system, editor);
}

static void tell_news(atc_editor *editor) {
    atc_events *events = &editor->events;
    atc_events_update(events, "games", &editor->told.games, atc_games_describe(editor));
    json_object *now = atc_now_describe(editor);
    atc_events_update(events, "rules", &editor->told.rules, atc_rules_describe(editor, now));
    atc_events_update(events, "now", &editor->told.now, now);
}

int32_t atc_editor_tick(atc_editor *editor) {
    const int64_t now = atc_clock_nanoseconds();
    atc_recording_tend(editor);
    atc_games_tend(editor);
    atc_audition_tend(editor);
    atc_work_tend(editor, now);
    if (now >= editor->next_frame) {
        editor->next_frame = now + ATC_MILLISECONDS(30);
        atc_job_tend(editor);
        atc_editor_plugins_tend(editor);
        tell_news(editor);
    }
    if (now >= editor->next_look) {
        editor->next_look = now + ATC_MILLISECONDS(1000);
        atc_work_look_at_file(editor);
        atc_sources_look(editor);
        atc_events_probe(&editor->events);
    }
    return editor->recording.port != NULL ? 1 : 10;
}

json_object *atc_editor_state(atc_editor *editor) {
    atc_work_review(editor);
    atc_job_tend(editor);
    tell_news(editor);
    json_object *state = json_object_new_object();
    atc_put_number(state, "protocol", ATC_EDITOR_PROTOCOL);
    atc_put_text(state, "version", atc_version());
    json_object *folders = atc_put_list(state, "folders");
    for (int32_t i = 0; i < editor->folders->opened_count; i++) {
        atc_put_text(folders, NULL, editor->folders->opened[i]);
    }
    json_object *audio = atc_put_object(state, "audio");
    atc_put_flag(audio, "device", editor->output.has_device);
    atc_put_text(audio, "why", editor->output.has_device ? "" : editor->output.device.why);
    atc_put_number(audio, "sampleRate", ATC_OUTPUT_RATE);
    (void)atc_put(state, "linkPort",
                  editor->games.listener < 0 ? NULL : json_object_new_int(editor->games.port));
    const atc_document *document = editor->work.document;
    (void)atc_put(state, "document", atc_work_describe(editor));
    (void)atc_put(state, "content",
                  document == NULL ? NULL : json_object_get(atc_document_tree(document)));
    (void)atc_put(state, "problems", json_object_get(editor->told.problems));
    (void)atc_put(state, "now", json_object_get(editor->told.now));
    (void)atc_put(state, "rules", json_object_get(editor->told.rules));
    (void)atc_put(state, "games", json_object_get(editor->told.games));
    (void)atc_put(state, "job", json_object_get(editor->told.job));
    return state;
}

atc_status atc_route_state(atc_call *call) {
    json_object_put(call->reply);
    call->reply = atc_editor_state(call->editor);
    return ATC_OK;
}

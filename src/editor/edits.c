// Changes to the document.
#include "base/thread.h"
#include "editor/editor.h"
#include "editor/routes.h"
#include "song/tree.h"

#include <json-c/json.h>
#include <stdio.h>

void atc_work_changed(atc_editor *editor, const char *patch) {
    atc_work *work = &editor->work;
    if (strcmp(patch, "[]") == 0) {
        return;
    }
    json_object_put(editor->told.document);
    editor->told.document = atc_work_describe(editor);
    atc_text event = {.host = &editor->quiet};
    atc_text_add(&event, "{\"patch\":");
    atc_text_add(&event, patch);
    atc_text_add(&event, ",\"document\":");
    atc_text_add_json(&event, editor->told.document);
    atc_text_add(&event, "}");
    atc_events_send_text(&editor->events, "patch", event.failed ? NULL : event.bytes);
    atc_text_free(&event);

    const int64_t now = atc_clock_nanoseconds();
    work->review_due = now + ATC_MILLISECONDS(150);
    // A large song takes several frames to write, which a drag would feel.
    work->uncopied_since = work->recovery_due != 0 ? work->uncopied_since : now;
    work->recovery_due =
        atc_min64(now + ATC_MILLISECONDS(1000), work->uncopied_since + ATC_MILLISECONDS(10000));
    atc_audition_follow(editor);
}

atc_status atc_work_edit(atc_editor *editor, json_object *action) {
    atc_text text = {.host = &editor->quiet};
    const char *patch = "[]";
    atc_text_add_json(&text, action);
    json_object_put(action);
    const atc_status status =
        text.failed ? ATC_OUT_OF_MEMORY
                    : atc_document_edit(editor->work.document, text.bytes, text.size, &patch);
    atc_text_free(&text);
    atc_work_changed(editor, patch);
    return status;
}

static double revision_of(const atc_call *call) {
    return (double)atc_document_get_state(call->editor->work.document).revision;
}

static atc_status conclude(atc_call *call, const char *patch) {
    atc_work_changed(call->editor, patch);
    atc_put_number(call->reply, "revision", revision_of(call));
    return ATC_OK;
}

atc_status atc_route_edit(atc_call *call) {
    static const atc_range revisions = {0, 9e15, true, "use the document's revision"};
    const double based_on =
        atc_json_number(&call->request, "revision", &revisions, revision_of(call));
    ATC_TRY(atc_call_read(call));
    if (based_on != revision_of(call)) {
        return ATC_REFUSE(call, "stale-revision", "make the edit again",
                          "the document has changed in the meantime");
    }
    const char *patch = NULL;
    ATC_TRY(atc_document_edit(call->editor->work.document, call->body, call->size, &patch));
    return conclude(call, patch);
}

atc_status atc_route_undo(atc_call *call) {
    const char *patch = NULL;
    ATC_TRY(atc_document_undo(call->editor->work.document, &patch));
    return conclude(call, patch);
}

atc_status atc_route_redo(atc_call *call) {
    const char *patch = NULL;
    ATC_TRY(atc_document_redo(call->editor->work.document, &patch));
    return conclude(call, patch);
}

static void keep_parameter(json_object *actions, json_object *parameters, json_object *playing) {
    for (int32_t i = 0; i < atc_tree_count(parameters); i++) {
        json_object *parameter = json_object_array_get_idx(parameters, (size_t)i);
        if (atc_same_text(atc_tree_text(parameter, "name"), atc_tree_text(playing, "name"))) {
            char place[48];
            (void)snprintf(place, sizeof place, "/adaptive/parameters/%d", (int)i);
            json_object *action = atc_put_object(actions, NULL);
            atc_put_text(action, "action", "update");
            atc_put_text(action, "at", place);
            atc_put_number(atc_put_object(action, "fields"), "default",
                           atc_tree_number(playing, "target", 0));
        }
    }
}

atc_status atc_route_keep(atc_call *call) {
    atc_editor *editor = call->editor;
    if (editor->work.kind == ATC_PATH_ARRANGEMENT) {
        ATC_TRY(atc_arranging_keep(editor));
        return conclude(call, "[]");
    }
    json_object *now = atc_now_describe(editor);
    json_object *playing = atc_tree_field(now, "parameters");
    json_object *batch = json_object_new_object();
    atc_put_text(batch, "action", "batch");
    atc_put_text(batch, "label", "Set as defaults");
    json_object *actions = atc_put_list(batch, "actions");
    json_object *adaptive = atc_tree_field(atc_document_tree(editor->work.document), "adaptive");
    for (int32_t i = 0; i < atc_tree_count(playing); i++) {
        keep_parameter(actions, atc_tree_field(adaptive, "parameters"),
                       json_object_array_get_idx(playing, (size_t)i));
    }
    json_object_put(now);
    ATC_TRY(atc_work_edit(editor, batch));
    return conclude(call, "[]");
}

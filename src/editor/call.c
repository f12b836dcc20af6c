#include "editor/call.h"

#include "editor/editor.h"
#include "song/tree.h"

#include <json-c/json.h>
#include <microhttpd.h>

enum {
    MOST_PROBLEMS = 500
};

json_object *atc_problem_json(const atc_diagnostic *diagnostic) {
    json_object *problem = json_object_new_object();
    atc_put_text(problem, "severity",
                 diagnostic->severity == ATC_SEVERITY_ERROR ? "error" : "warning");
    atc_put_text(problem, "id", diagnostic->id);
    atc_put_text(problem, "message", diagnostic->message);
    atc_put_text(problem, "remedy", diagnostic->remedy);
    atc_put_text(problem, "place", diagnostic->place);
    if (diagnostic->line > 0) {
        atc_put_number(problem, "line", diagnostic->line);
    }
    return problem;
}

// Errors have more room, so that a flood of warnings cannot hide them.
static void collect(void *list, const atc_diagnostic *diagnostic) {
    if (atc_tree_count(list) <
        MOST_PROBLEMS * (diagnostic->severity == ATC_SEVERITY_ERROR ? 2 : 1)) {
        (void)atc_put(list, NULL, atc_problem_json(diagnostic));
    }
}

atc_host atc_collecting_host(const atc_host *host, json_object *list) {
    atc_host collecting = *host;
    collecting.report_context = list;
    collecting.report = collect;
    return collecting;
}

void atc_collect_findings(json_object *list, const atc_findings *findings) {
    for (size_t i = 0; i < findings->count; i++) {
        const atc_problem *problem = &findings->problems[i];
        collect(list, &(atc_diagnostic){.severity = problem->severity,
                                        .id = problem->id,
                                        .line = problem->line,
                                        .place = problem->place,
                                        .message = problem->message,
                                        .remedy = problem->remedy});
    }
}

json_object *atc_first_error(json_object *list) {
    for (int32_t i = 0; i < atc_tree_count(list); i++) {
        json_object *problem = json_object_array_get_idx(list, (size_t)i);
        if (atc_same_text(atc_tree_text(problem, "severity"), "error")) {
            return problem;
        }
    }
    return NULL;
}

void atc_call_begin(atc_call *call, atc_editor *editor, const char *body, size_t size) {
    *call = (atc_call){.editor = editor,
                       .body = size == 0 ? "{}" : body,
                       .size = size == 0 ? 2 : size,
                       .reporter.host = &call->host,
                       .arena.host = &call->host,
                       .json = {.arena = &call->arena, .reporter = &call->reporter},
                       .reply = json_object_new_object(),
                       .problems = json_object_new_array()};
    call->host = atc_collecting_host(&editor->quiet, call->problems);
    (void)atc_path_format(call->document_path, "%s", editor->work.path);
}

void atc_call_run(atc_call *call, const atc_route *route) {
    call->status = atc_json_parse(&call->json, call->body, call->size);
    call->request = atc_json_root(&call->json);
    if (call->status == ATC_OK && route->needs_document && call->document_path[0] == '\0') {
        call->status = ATC_REFUSE(call, "no-document", "open a file first", "nothing is open");
    }
    call->status = call->status == ATC_OK ? route->run(call) : call->status;
}

void atc_call_end(atc_call *call) {
    atc_json_close(&call->json);
    atc_arena_free(&call->arena);
    json_object_put(call->reply);
    json_object_put(call->problems);
}

static unsigned http_status(atc_status status, const char *id) {
    static const char *const conflicts[] = {"unsaved-changes", "changed-outside", "stale-revision",
                                            "no-document",     "file-exists",     "busy"};
    for (size_t i = 0; i < ATC_COUNT(conflicts); i++) {
        if (atc_same_text(id, conflicts[i])) {
            return MHD_HTTP_CONFLICT;
        }
    }
    if (atc_same_text(id, "outside-folders")) {
        return MHD_HTTP_FORBIDDEN;
    }
    if (status == ATC_IO_ERROR || status == ATC_OUT_OF_MEMORY) {
        return MHD_HTTP_INTERNAL_SERVER_ERROR;
    }
    return status == ATC_NOT_FOUND ? MHD_HTTP_NOT_FOUND : MHD_HTTP_BAD_REQUEST;
}

unsigned atc_call_conclude(atc_call *call) {
    if (call->status == ATC_OK) {
        return MHD_HTTP_OK;
    }
    if (atc_first_error(call->problems) == NULL) {
        atc_report_error(&call->reporter, "failed", "", "%s", atc_status_text(call->status));
    }
    json_object *error = atc_first_error(call->problems);
    json_object_put(call->reply);
    call->reply = json_object_new_object();
    (void)atc_put(call->reply, "error", json_object_get(error));
    (void)atc_put(call->reply, "problems", json_object_get(call->problems));
    return http_status(call->status, atc_tree_text(error, "id"));
}

atc_status atc_call_path(atc_call *call, const char *field, const char *fallback,
                         char path[static PATH_MAX]) {
    if (fallback == NULL) {
        atc_json_require(&call->request, field);
    }
    const char *given = atc_json_text(&call->request, field);
    ATC_TRY(atc_call_read(call));
    return atc_folders_resolve(call->editor->folders, given == NULL ? fallback : given,
                               &call->reporter, path);
}

// One request to a route, and the problems that the page is told of.
#ifndef ATC_EDITOR_CALL_H
#define ATC_EDITOR_CALL_H

#include "check/findings.h"
#include "editor/folders.h"
#include "formats/json.h"
#include "formats/json_build.h"

typedef struct atc_editor atc_editor;

typedef struct atc_call {
    atc_editor *editor; // an errand leaves all of it alone but what is said to be for any thread
    char document_path[PATH_MAX]; // empty on the start page
    const char *body;
    size_t size;

    atc_host host; // reads within the folders, and reports to `problems`
    atc_reporter reporter;
    atc_arena arena;
    atc_json_document json;
    atc_json request;

    struct json_object *reply, *problems;
    atc_status status;
} atc_call;

typedef struct atc_route {
    const char *name;
    atc_status (*run)(atc_call *call);
    bool needs_document;
    bool errand; // it may be slow, so it runs on another thread
} atc_route;

// Null for an unknown name.
const atc_route *atc_route_find(const char *name);

// The call stays where it is until it ends, and so does the body, which a zero byte follows.
void atc_call_begin(atc_call *call, atc_editor *editor, const char *body, size_t size);
void atc_call_run(atc_call *call, const atc_route *route);
void atc_call_end(atc_call *call);

// The HTTP status of a call that has run. After a failure it makes `reply` say why.
unsigned atc_call_conclude(atc_call *call);

#define ATC_REFUSE(call, ...) ATC_FAIL(&(call)->reporter, ATC_INVALID_ARGUMENT, __VA_ARGS__)

// The first fault in the fields that have been read.
static inline atc_status atc_call_read(const atc_call *call) {
    return call->json.status;
}

// A field as atc_folders_resolve makes it. Without a fallback the field is required.
atc_status atc_call_path(atc_call *call, const char *field, const char *fallback,
                         char path[static PATH_MAX]);

// A problem as the protocol has it.
struct json_object *atc_problem_json(const atc_diagnostic *diagnostic);

// A host like `host` that adds what it is told to a list, up to a limit.
atc_host atc_collecting_host(const atc_host *host, struct json_object *list);
void atc_collect_findings(struct json_object *list, const atc_findings *findings);

// The first error of such a list, or null.
struct json_object *atc_first_error(struct json_object *list);

#endif

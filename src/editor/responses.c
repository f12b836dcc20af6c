#include "editor/responses.h"

#include "base/file.h"
#include "cli/kind.h"
#include "editor/call.h"
#include "editor/embedded.h"
#include "song/json_text.h"

#include <json-c/json.h>
#include <stdlib.h>

enum MHD_Result atc_respond(struct MHD_Connection *connection, unsigned status, const char *type,
                            struct MHD_Response *response) {
    const char *const headers[][2] = {
        {"Content-Type", type},
        {"Cache-Control", "no-store"},
        {"X-Content-Type-Options", "nosniff"},
        {"Referrer-Policy", "no-referrer"},
        {"Cross-Origin-Resource-Policy", "same-origin"},
        {"Content-Security-Policy", "default-src 'self'; img-src 'self' data:; object-src 'none'; "
                                    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
    };
    if (response == NULL) {
        return MHD_NO;
    }
    bool whole = true;
    for (size_t i = 0; i < ATC_COUNT(headers); i++) {
        whole = whole && MHD_add_response_header(response, headers[i][0], headers[i][1]) == MHD_YES;
    }
    const enum MHD_Result result =
        whole ? MHD_queue_response(connection, status, response) : MHD_NO;
    MHD_destroy_response(response);
    return result;
}

static struct MHD_Response *copy_of(const void *bytes, size_t size) {
    void *copy = malloc(size + 1);
    return copy == NULL ? NULL
                        : MHD_create_response_from_buffer(size, memcpy(copy, bytes, size),
                                                          MHD_RESPMEM_MUST_FREE);
}

enum MHD_Result atc_respond_json(struct MHD_Connection *connection, const atc_host *host,
                                 unsigned status, json_object *body) {
    atc_text text = {.host = host};
    atc_text_add_json(&text, body);
    struct MHD_Response *response = text.failed ? NULL : copy_of(text.bytes, text.size);
    atc_text_free(&text);
    return atc_respond(connection, status, "application/json", response);
}

enum MHD_Result atc_respond_refusal(struct MHD_Connection *connection, const atc_host *host,
                                    unsigned status, const char *id, const char *message) {
    json_object *body = json_object_new_object();
    json_object *error = atc_put(body, "error",
                                 atc_problem_json(&(atc_diagnostic){.severity = ATC_SEVERITY_ERROR,
                                                                    .id = id,
                                                                    .place = "",
                                                                    .message = message,
                                                                    .remedy = ""}));
    (void)atc_put(atc_put_list(body, "problems"), NULL, json_object_get(error));
    const enum MHD_Result result = atc_respond_json(connection, host, status, body);
    json_object_put(body);
    return result;
}

static const char *type_of(const char *name) {
    static const char *const types[][2] = {
        {".html", "text/html; charset=utf-8"},
        {".js", "text/javascript; charset=utf-8"},
        {".css", "text/css; charset=utf-8"},
        {".svg", "image/svg+xml"},
        {".woff2", "font/woff2"},
    };
    for (size_t i = 0; i < ATC_COUNT(types); i++) {
        if (atc_has_suffix(name, types[i][0])) {
            return types[i][1];
        }
    }
    return "text/plain; charset=utf-8";
}

static struct MHD_Response *page_file(const atc_host *host, const char *name) {
    const char *folder = getenv("ATTACCA_EDITOR_PAGE");
    char path[PATH_MAX];
    char *bytes = NULL;
    size_t size = 0;
    if (folder != NULL && strchr(name, '/') == NULL &&
        atc_path_format(path, "%s/%s", folder, name) &&
        atc_file_load(host, path, INT32_MAX, &bytes, &size) == ATC_OK) {
        struct MHD_Response *response = copy_of(bytes, size);
        atc_release(host, bytes);
        return response;
    }
    for (const atc_embedded_file *file = atc_embedded_page; file->name != NULL; file++) {
        if (strcmp(file->name, name) == 0) {
            return copy_of(file->bytes, file->size);
        }
    }
    return NULL;
}

enum MHD_Result atc_respond_page(struct MHD_Connection *connection, const atc_host *host,
                                 const char *url) {
    const char *name = url[0] != '/' || url[1] == '\0' ? "index.html" : url + 1;
    struct MHD_Response *response = page_file(host, name);
    if (response == NULL) {
        return atc_respond_refusal(connection, host, MHD_HTTP_NOT_FOUND, "not-found",
                                   atc_embedded_page[0].name == NULL
                                       ? "this program was built without the editor's page"
                                       : "the page has no such file");
    }
    return atc_respond(connection, MHD_HTTP_OK, type_of(name), response);
}

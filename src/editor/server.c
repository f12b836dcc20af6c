#include "editor/server.h"

#include "base/thread.h"
#include "editor/editor.h"
#include "editor/responses.h"
#include "formats/words.h"
#include "link/channel.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define API "/api/"

enum {
    MOST_CONNECTIONS = 128,
    IDLE_SECONDS = 120,
};

typedef struct exchange {
    struct MHD_Connection *connection;
    const atc_route *route;
    char *body;
    size_t size, capacity;
    bool called;
    atc_call call;
    struct exchange *next; // among the errands that wait
} exchange;

struct atc_server {
    atc_editor *editor;
    const atc_host *host;
    atc_guard guard;
    struct MHD_Daemon *daemon;
    atc_worker *runner;
    exchange *errands; // the first is the runner's while `running` is set
    bool first_started;
    _Atomic(exchange *) running;
};

static const char *header(struct MHD_Connection *connection, const char *name) {
    return MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
}

static const char *argument(struct MHD_Connection *connection, const char *name) {
    return MHD_lookup_connection_value(connection, MHD_GET_ARGUMENT_KIND, name);
}

static void run_errand(void *context) {
    atc_server *server = context;
    exchange *errand = atomic_load(&server->running);
    if (errand != NULL) {
        atc_call_run(&errand->call, errand->route);
        atomic_store(&server->running, NULL);
    }
}

static void tend_errands(atc_server *server) {
    if (server->errands != NULL && server->first_started && atomic_load(&server->running) == NULL) {
        MHD_resume_connection(server->errands->connection);
        server->errands = server->errands->next;
        server->first_started = false;
    }
    if (server->errands != NULL && !server->first_started) {
        server->first_started = true;
        atomic_store(&server->running, server->errands);
        atc_worker_wake(server->runner);
    }
}

static enum MHD_Result refuse_size(const atc_server *server, struct MHD_Connection *connection) {
    return atc_respond_refusal(connection, server->host, MHD_HTTP_CONTENT_TOO_LARGE,
                               "limit-exceeded", "a request may have at most 8 MiB");
}

static enum MHD_Result answer(atc_server *server, exchange *request) {
    if (request->size > ATC_MAX_REQUEST_BYTES) {
        return refuse_size(server, request->connection);
    }
    if (!request->called) {
        request->called = true;
        atc_call_begin(&request->call, server->editor, request->body, request->size);
        if (request->route->errand) {
            exchange **last = &server->errands;
            while (*last != NULL) {
                last = &(*last)->next;
            }
            *last = request;
            MHD_suspend_connection(request->connection);
            return MHD_YES;
        }
        server->editor->call = &request->call;
        atc_call_run(&request->call, request->route);
        server->editor->call = NULL;
    }
    const unsigned status = atc_call_conclude(&request->call);
    return atc_respond_json(request->connection, server->host, status, request->call.reply);
}

// A body that did not state its length can be answered only at its end, if that comes soon.
static enum MHD_Result take_body(const atc_server *server, exchange *request, const char *bytes,
                                 size_t size) {
    const size_t before = request->size;
    request->size += size;
    if (request->size > ATC_MAX_REQUEST_BYTES) {
        return request->size / 2 > ATC_MAX_REQUEST_BYTES ? MHD_NO : MHD_YES;
    }
    char *grown = atc_grow(server->host, request->body, &request->capacity, request->size + 1, 1);
    if (grown == NULL) {
        return MHD_NO;
    }
    request->body = grown;
    memcpy(grown + before, bytes, size);
    return MHD_YES;
}

static enum MHD_Result give_heard(const atc_server *server, struct MHD_Connection *connection) {
    uint64_t from = 0;
    const char *given = argument(connection, "from");
    if (given != NULL && (!atc_parse_whole(given, &from) || from > ATC_NEVER)) {
        return atc_respond_refusal(connection, server->host, MHD_HTTP_BAD_REQUEST, "invalid-value",
                                   "\"from\" must be a frame");
    }
    int64_t first = (int64_t)from;
    size_t frames = 0;
    float *samples = atc_output_heard(&server->editor->output, &first, &frames);
    struct MHD_Response *response =
        samples == NULL ? NULL
                        : MHD_create_response_from_buffer(2 * frames * sizeof *samples, samples,
                                                          MHD_RESPMEM_MUST_FREE);
    char text[24];
    (void)snprintf(text, sizeof text, "%lld", (long long)first);
    if (response != NULL) {
        (void)MHD_add_response_header(response, "Attacca-First-Frame", text);
    }
    return atc_respond(connection, MHD_HTTP_OK, "application/octet-stream", response);
}

static enum MHD_Result begin_api(atc_server *server, struct MHD_Connection *connection,
                                 const char *name, const char *method, void **state) {
    const bool get = strcmp(method, MHD_HTTP_METHOD_GET) == 0;
    if (!atc_guard_admits_token(&server->guard, header(connection, "Authorization"),
                                argument(connection, "token"))) {
        return atc_respond_refusal(connection, server->host, MHD_HTTP_FORBIDDEN, "wrong-token",
                                   "open the URL that `attacca edit` printed");
    }
    if (get && strcmp(name, "events") == 0) {
        return atc_respond(connection, MHD_HTTP_OK, "text/event-stream",
                           atc_events_listen(&server->editor->events, connection,
                                             atc_editor_state(server->editor)));
    }
    if (get && strcmp(name, "heard") == 0) {
        return give_heard(server, connection);
    }
    const atc_route *route = atc_route_find(name);
    if (route == NULL) {
        return atc_respond_refusal(connection, server->host, MHD_HTTP_NOT_FOUND, "unknown-route",
                                   "there is no such route");
    }
    if (strcmp(method, MHD_HTTP_METHOD_POST) != 0 && !(get && strcmp(name, "state") == 0)) {
        return atc_respond_refusal(connection, server->host, MHD_HTTP_METHOD_NOT_ALLOWED,
                                   "wrong-method", "this route takes POST");
    }
    uint64_t length = 0;
    const char *stated = header(connection, "Content-Length");
    if (stated != NULL && (!atc_parse_whole(stated, &length) || length > ATC_MAX_REQUEST_BYTES)) {
        return refuse_size(server, connection);
    }
    exchange *request = atc_allocate(server->host, 1, sizeof *request);
    if (request == NULL) {
        return MHD_NO;
    }
    request->connection = connection;
    request->route = route;
    *state = request;
    return MHD_YES;
}

static enum MHD_Result redeem_ticket(atc_server *server, struct MHD_Connection *connection) {
    if (!atc_guard_take_ticket(&server->guard, argument(connection, "ticket"))) {
        return atc_respond_refusal(connection, server->host, MHD_HTTP_FORBIDDEN, "wrong-token",
                                   "open the URL that `attacca edit` printed");
    }
    char place[64];
    (void)snprintf(place, sizeof place, "/?token=%s", server->guard.token);
    struct MHD_Response *response =
        MHD_create_response_from_buffer(0, NULL, MHD_RESPMEM_PERSISTENT);
    if (response != NULL) {
        (void)MHD_add_response_header(response, "Location", place);
    }
    return atc_respond(connection, MHD_HTTP_SEE_OTHER, "text/plain", response);
}

static enum MHD_Result handle(void *context, struct MHD_Connection *connection, const char *url,
                              const char *method, const char *version, const char *bytes,
                              size_t *size, void **state) {
    atc_server *server = context;
    (void)version;
    if (server->editor->events.ending) {
        return MHD_NO;
    }
    if (*state != NULL) {
        const size_t count = *size;
        *size = 0;
        return count > 0 ? take_body(server, *state, bytes, count) : answer(server, *state);
    }
    if (!atc_guard_admits_site(&server->guard, header(connection, "Host"),
                               header(connection, "Origin"))) {
        return atc_respond_refusal(connection, server->host, MHD_HTTP_FORBIDDEN, "wrong-site",
                                   "the editor answers its own page only");
    }
    if (strncmp(url, API, strlen(API)) == 0) {
        return begin_api(server, connection, url + strlen(API), method, state);
    }
    if (strcmp(method, MHD_HTTP_METHOD_GET) != 0 && strcmp(method, MHD_HTTP_METHOD_HEAD) != 0) {
        return atc_respond_refusal(connection, server->host, MHD_HTTP_METHOD_NOT_ALLOWED,
                                   "wrong-method", "the page takes GET");
    }
    return strcmp(url, "/launch") == 0 ? redeem_ticket(server, connection)
                                       : atc_respond_page(connection, server->host, url);
}

static void end_exchange(void *context, struct MHD_Connection *connection, void **state,
                         enum MHD_RequestTerminationCode reason) {
    const atc_server *server = context;
    exchange *request = *state;
    (void)connection;
    (void)reason;
    if (request != NULL) {
        if (request->called) {
            atc_call_end(&request->call);
        }
        atc_release(server->host, request->body);
        atc_release(server->host, request);
        *state = NULL;
    }
}

atc_server *atc_server_start(atc_editor *editor, int32_t port) {
    const atc_host *host = &editor->folders->system;
    const int listener = atc_listen_on_loopback(&port);
    atc_server *server = listener < 0 ? NULL : atc_allocate(host, 1, sizeof *server);
    if (server != NULL && atc_guard_init(&server->guard, port) &&
        atc_worker_start(host, run_errand, server, &server->runner) == ATC_OK) {
        server->editor = editor;
        server->host = host;
        server->daemon = MHD_start_daemon(
            MHD_USE_AUTO | MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL, handle, server,
            MHD_OPTION_LISTEN_SOCKET, listener, MHD_OPTION_NOTIFY_COMPLETED, end_exchange, server,
            MHD_OPTION_CONNECTION_LIMIT, (unsigned)MOST_CONNECTIONS, MHD_OPTION_CONNECTION_TIMEOUT,
            (unsigned)IDLE_SECONDS, MHD_OPTION_END);
        if (server->daemon != NULL) {
            return server;
        }
        atc_worker_stop(server->runner);
    }
    if (listener >= 0) {
        (void)close(listener);
    }
    atc_release(host, server);
    return NULL;
}

void atc_server_stop(atc_server *server) {
    atc_worker_stop(server->runner);
    for (exchange *errand = server->errands; errand != NULL; errand = errand->next) {
        MHD_resume_connection(errand->connection);
    }
    atc_events_end(&server->editor->events);
    (void)MHD_run(server->daemon);
    MHD_stop_daemon(server->daemon);
    atc_release(server->host, server);
}

const atc_guard *atc_server_guard(const atc_server *server) {
    return &server->guard;
}

void atc_server_serve(atc_server *server, int32_t milliseconds) {
    (void)MHD_run_wait(server->daemon, server->errands != NULL ? 1 : milliseconds);
    tend_errands(server);
}

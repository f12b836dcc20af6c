#include "editor/client.h"

#include "base/thread.h"

#include <netinet/in.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <unistd.h>

enum {
    KEPT = 64,
    TEXT_BYTES = 16384,
    PAUSE_MICROSECONDS = 10000,
};

static struct {
    char *text;
    json_object *json;
} kept[KEPT];

static json_object *keep(char *text, json_object *json) {
    static size_t next;
    free(kept[next].text);
    json_object_put(kept[next].json);
    kept[next].text = text;
    kept[next].json = json;
    next = (next + 1) % KEPT;
    return json;
}

static char *swap(char *text, char from, char to) {
    for (char *at = strchr(text, from); at != NULL; at = strchr(at, from)) {
        *at = to;
    }
    return text;
}

void be_patient(int32_t *waited, const char *what) {
    if (++*waited > 60000000 / PAUSE_MICROSECONDS) {
        fail_msg("waited in vain for %s", what);
    }
    atc_sleep_microseconds(PAUSE_MICROSECONDS);
}

editor editor_start_with(const char *const *arguments, const char *const *environment) {
    const char *words[16] = {ATTACCA_PROGRAM, "edit", "--port", "0"};
    const char *settings[16] = {"SDL_AUDIODRIVER", "none", "XDG_CACHE_HOME", temp_path("cache")};
    for (size_t i = 0; arguments[i] != NULL; i++) {
        words[4 + i] = arguments[i];
    }
    for (size_t i = 0; environment != NULL && environment[i] != NULL; i++) {
        settings[4 + i] = environment[i];
    }
    editor server = {.run = program_start(words, &(program_options){.environment = settings})};
    for (int32_t waited = 0; server.port == 0; be_patient(&waited, "the editor's address")) {
        static const char start[] = "http://127.0.0.1:";
        char *out =
            access(server.run.out_path, R_OK) == 0 ? read_bytes(server.run.out_path, NULL) : NULL;
        if (out != NULL && strchr(out, '\n') != NULL) {
            char *rest = NULL;
            assert_memory_equal(out, start, strlen(start));
            server.port = (int32_t)strtol(out + strlen(start), &rest, 10);
            assert_int_equal(sscanf(rest, "/?token=%63[0-9a-f]\n", server.token), 1);
        }
        free(out);
    }
    return server;
}

editor editor_start(const char *path) {
    return editor_start_with(WORDS(path, "--no-browser"), NULL);
}

program_run editor_stop(const editor *server) {
    assert_int_equal(kill(server->run.pid, SIGTERM), 0);
    return assert_exit(program_wait(server->run), 0);
}

void editor_crash(const editor *server) {
    assert_int_equal(kill(server->run.pid, SIGKILL), 0);
    assert_exit(program_wait(server->run), 128 + SIGKILL);
}

int connect_to_port(int32_t port) {
    const struct sockaddr_in address = {.sin_family = AF_INET,
                                        .sin_port = htons((uint16_t)port),
                                        .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    const struct timeval patience = {.tv_sec = 60};
    const int descriptor = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    assert_int_equal(setsockopt(descriptor, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience),
                     0);
    assert_int_equal(connect(descriptor, (const struct sockaddr *)&address, sizeof address), 0);
    return descriptor;
}

// A server that has heard enough may hang up.
void send_bytes(int socket, const void *bytes, size_t size) {
    (void)send(socket, bytes, size, MSG_NOSIGNAL);
}

reply read_reply(int socket) {
    char *text = NULL;
    size_t size = 0;
    FILE *all = open_memstream(&text, &size);
    char part[TEXT_BYTES];
    for (ssize_t count = 0; (count = recv(socket, part, sizeof part, 0)) > 0;) {
        assert_int_equal(fwrite(part, 1, (size_t)count, all), count);
    }
    assert_int_equal(fclose(all), 0);
    assert_int_equal(close(socket), 0);
    char *gap = strstr(text, "\r\n\r\n");
    reply answer = {.head = text, .body = ""};
    if (gap != NULL) {
        gap[2] = '\0';
        answer.status = (int)strtol(text + strlen("HTTP/1.1 "), NULL, 10);
        answer.body = gap + 4;
        answer.size = size - (size_t)(answer.body - text);
    }
    answer.json = keep(
        text, strstr(text, "application/json") == NULL ? NULL : json_tokener_parse(answer.body));
    return answer;
}

#define FORMAT(text, last)                                                            \
    char text[TEXT_BYTES];                                                            \
    va_list arguments;                                                                \
    va_start(arguments, last);                                                        \
    assert_in_range(vsnprintf(text, TEXT_BYTES, last, arguments), 0, TEXT_BYTES - 1); \
    va_end(arguments)

reply editor_request(const editor *server, const char *body, const char *head, ...) {
    FORMAT(text, head);
    char ending[64];
    (void)snprintf(ending, sizeof ending, "Connection: close\r\nContent-Length: %zu\r\n\r\n",
                   strlen(body));
    const int socket = connect_to_port(server->port);
    send_bytes(socket, text, strlen(text));
    send_bytes(socket, ending, strlen(ending));
    send_bytes(socket, body, strlen(body));
    return read_reply(socket);
}

static reply post(const editor *server, const char *route, char *body, int status) {
    const reply answer = editor_request(
        server, swap(body, '\'', '"'),
        "POST /api/%s HTTP/1.1\r\nHost: 127.0.0.1:%d\r\nAuthorization: Bearer %s\r\n", route,
        (int)server->port, server->token);
    if (answer.status != status || answer.json == NULL) {
        fail_msg("%s %s gave %d %s\n%s", route, body, answer.status, answer.body,
                 read_bytes(server->run.err_path, NULL));
    }
    return answer;
}

json_object *editor_call(const editor *server, const char *route, const char *body, ...) {
    FORMAT(text, body);
    return post(server, route, text, 200).json;
}

json_object *editor_refusal(const editor *server, int status, const char *id, const char *route,
                            const char *body, ...) {
    FORMAT(text, body);
    json_object *failure = post(server, route, text, status).json;
    json_object *found = NULL;
    assert_int_equal(json_pointer_get(failure, "/error/id", &found), 0);
    assert_string_equal(json_object_get_string(found), id);
    return failure;
}

const char *json_at(json_object *root, const char *pointer) {
    static char text[TEXT_BYTES];
    json_object *found = NULL;
    if (json_pointer_get(root, pointer, &found) != 0) {
        return "absent";
    }
    (void)snprintf(text, sizeof text, "%s",
                   json_object_to_json_string_ext(found, JSON_C_TO_STRING_NOSLASHESCAPE));
    return swap(text, '"', '\'');
}

double number_at(json_object *root, const char *pointer) {
    char *end = NULL;
    const double number = strtod(json_at(root, pointer), &end);
    if (*end != '\0') {
        fail_msg("%s is %s", pointer, json_at(root, pointer));
    }
    return number;
}

bool has_problem(json_object *root, const char *pointer, const char *id) {
    char field[96];
    (void)snprintf(field, sizeof field, "'id':'%s'", id);
    return strstr(json_at(root, pointer), field) != NULL;
}

json_object *editor_state(const editor *server) {
    return editor_call(server, "state", "{}");
}

json_object *editor_await(const editor *server, const char *pointer, const char *expected) {
    for (int32_t waited = 0;;) {
        json_object *state = editor_state(server);
        char what[512];
        if (strcmp(json_at(state, pointer), expected) == 0) {
            return state;
        }
        (void)snprintf(what, sizeof what, "%s to be %s, not %.200s", pointer, expected,
                       json_at(state, pointer));
        be_patient(&waited, what);
    }
}

json_object *editor_job(const editor *server, const char *kind, const char *outcome) {
    (void)editor_call(server, "job", "{'kind':'%s'}", kind);
    json_object *state = editor_state(server);
    for (int32_t waited = 0; strcmp(json_at(state, "/job/state"), "'running'") == 0;
         state = editor_state(server)) {
        be_patient(&waited, "the job's end");
    }
    if (strstr(json_at(state, "/job/state"), outcome) == NULL) {
        fail_msg("the job is %s", json_at(state, "/job"));
    }
    return state;
}

int64_t editor_frame(const editor *server) {
    return (int64_t)number_at(editor_state(server), "/now/frame");
}

float *editor_heard(const editor *server, int64_t from, int64_t frames) {
    const size_t size = 2 * (size_t)frames * sizeof(float);
    for (int32_t waited = 0; editor_frame(server) < from + frames;) {
        be_patient(&waited, "the sound");
    }
    const reply answer = editor_request(
        server, "", "GET /api/heard?from=%lld&token=%s HTTP/1.1\r\nHost: localhost:%d\r\n",
        (long long)from, server->token, (int)server->port);
    char first[64];
    (void)snprintf(first, sizeof first, "Attacca-First-Frame: %lld\r", (long long)from);
    assert_contains(answer.head, first);
    assert_true(answer.size >= size);
    float *samples = malloc(size);
    assert_non_null(samples);
    return memcpy(samples, answer.body, size);
}

int editor_listen(const editor *server) {
    char head[256];
    const int stream = connect_to_port(server->port);
    (void)snprintf(head, sizeof head,
                   "GET /api/events?token=%s HTTP/1.0\r\nHost: 127.0.0.1:%d\r\n\r\n", server->token,
                   (int)server->port);
    send_bytes(stream, head, strlen(head));
    return stream;
}

static char *read_line(int stream) {
    char *text = NULL;
    size_t size = 0;
    FILE *line = open_memstream(&text, &size);
    for (const char *end = NULL; end == NULL;) {
        char part[TEXT_BYTES];
        ssize_t count = recv(stream, part, sizeof part, MSG_PEEK);
        assert_true(count > 0);
        end = memchr(part, '\n', (size_t)count);
        count = recv(stream, part, (size_t)(end == NULL ? count : end + 1 - part), 0);
        assert_int_equal(fwrite(part, 1, (size_t)count, line), count);
    }
    assert_int_equal(fclose(line), 0);
    return text;
}

json_object *next_event(int stream, const char *name) {
    char wanted[64];
    (void)snprintf(wanted, sizeof wanted, "event: %s\n", name);
    const int64_t deadline = atc_clock_nanoseconds() + 60000000000;
    for (bool found = false; !found;) {
        char *line = read_line(stream);
        found = strcmp(line, wanted) == 0;
        free(line);
        assert_true(atc_clock_nanoseconds() < deadline);
    }
    char *data = read_line(stream);
    assert_memory_equal(data, "data: ", strlen("data: "));
    return keep(data, json_tokener_parse(data + strlen("data: ")));
}

const char *write_json(const char *name, const char *text) {
    char *copy = strdup(text);
    const char *path = write_text(name, swap(copy, '\'', '"'));
    free(copy);
    return path;
}

json_object *read_json(const char *path) {
    char *text = read_bytes(path, NULL);
    return keep(text, json_tokener_parse(text));
}

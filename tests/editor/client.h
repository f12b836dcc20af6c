// Runs `attacca edit`, and talks to it as its page does.
#ifndef ATC_TESTS_EDITOR_CLIENT_H
#define ATC_TESTS_EDITOR_CLIENT_H

#include "base/util.h"
#include "support/program.h"

#include <json-c/json.h>

#define EDITOR_RATE 48000

typedef struct editor {
    program_run run;
    int32_t port;
    char token[64];
} editor;

// Opens a file or a folder on free ports, with no sound device. `environment` may be null.
editor editor_start(const char *path);
editor editor_start_with(const char *const *arguments, const char *const *environment);

// As with Ctrl-C. Fails unless it ends well.
program_run editor_stop(const editor *server);
void editor_crash(const editor *server);

// To a port of the editor's.
int connect_to_port(int32_t port);
void send_bytes(int socket, const void *bytes, size_t size);

// These live until a few dozen more have come.
typedef struct reply {
    int status; // 0 if it hung up
    const char *head, *body;
    size_t size;
    json_object *json; // or null
} reply;

// Reads until the server closes, and closes too.
reply read_reply(int socket);

// Sends a request whose head, without its last empty line, is given.
reply editor_request(const editor *server, const char *body, const char *head, ...)
    ATC_PRINTF(3, 4);

// In a body, ' stands for ". `editor_call` fails unless the route succeeds, and `editor_refusal`
// unless it gives that status and error.
json_object *editor_call(const editor *server, const char *route, const char *body, ...)
    ATC_PRINTF(3, 4);
json_object *editor_refusal(const editor *server, int status, const char *id, const char *route,
                            const char *body, ...) ATC_PRINTF(5, 6);

// The value at a JSON Pointer as plain JSON, with ' for "; "absent" if there is none.
const char *json_at(json_object *root, const char *pointer);
double number_at(json_object *root, const char *pointer);
#define assert_json(root, pointer, expected) assert_string_equal(json_at(root, pointer), expected)

// The id of a problem in a list.
bool has_problem(json_object *root, const char *pointer, const char *id);

json_object *editor_state(const editor *server);

// Asks for the state until that holds, and gives it.
json_object *editor_await(const editor *server, const char *pointer, const char *expected);

// Runs a job to its end, and gives the state.
json_object *editor_job(const editor *server, const char *kind, const char *outcome);

// Waits until it has sounded that many frames from `from` on, and gives them for free().
float *editor_heard(const editor *server, int64_t from, int64_t frames);
int64_t editor_frame(const editor *server);

// The stream of events. `next_event` passes over those of other names, and gives one's data.
int editor_listen(const editor *server);
json_object *next_event(int stream, const char *name);

// Writes a temporary file, with " for '.
const char *write_json(const char *name, const char *text);
json_object *read_json(const char *path);

// Sleeps a moment, or fails the test once it has been called for a minute since *waited was 0.
void be_patient(int32_t *waited, const char *what);

#endif

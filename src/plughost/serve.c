#include "plughost/serve.h"

#include "plughost/loop.h"
#include "plughost/pump.h"
#include "plughost/window.h"

#include <fcntl.h>
#include <json-c/json.h>
#include <nettle/base64.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct server {
    atc_wire *wire;
    atc_unit *unit;
    atc_pump *pump;
    char *title;
    bool closed;
} server;

// Each returns an error, or null.
typedef const char *handler(server *self, const json_object *request, json_object *reply);

static const char *decode_state(const json_object *request, atc_bytes *state) {
    const char *text = atc_wire_text(request, "state");
    const size_t length = strlen(text);
    state->capacity = BASE64_DECODE_LENGTH(length) + 1;
    state->data = atc_must(malloc(state->capacity));
    struct base64_decode_ctx decoder;
    base64_decode_init(&decoder);
    const bool valid = base64_decode_update(&decoder, &state->size, state->data, length, text) &&
                       base64_decode_final(&decoder);
    return valid ? NULL : "has a saved state that is not base64";
}

static const char *scan(server *self, const json_object *request, json_object *reply) {
    (void)self;
    json_object *list = atc_must(json_object_new_array());
    (void)json_object_object_add(reply, "plugins", list);
    const atc_unit_format *format = atc_unit_format_named(atc_wire_text(request, "format"));
    return format != NULL ? format->scan(atc_wire_text(request, "path"), list)
                          : "is of an unknown format";
}

static const char *load(server *self, const json_object *request, json_object *reply) {
    const atc_plugin_info info = {.format = atc_wire_text(request, "format"),
                                  .class_id = atc_wire_text(request, "classId"),
                                  .path = atc_wire_text(request, "path")};
    const atc_unit_setup setup = {(int32_t)atc_wire_number(request, "sampleRate"),
                                  (int32_t)atc_wire_number(request, "blockFrames"),
                                  atc_wire_number(request, "offline") != 0};
    self->wire = atc_must(atc_wire_map(ATC_WIRE_MEMORY));
    (void)close(ATC_WIRE_MEMORY);
    self->title = atc_must(strdup(atc_wire_text(request, "title")));
    atc_bytes state = {0};
    atc_unit *unit = NULL;
    const char *error = decode_state(request, &state);
    error = error != NULL ? error : atc_unit_open(&info, &setup, &state, &unit);
    free(state.data);
    if (error == NULL) {
        self->unit = unit;
        self->pump = atc_pump_start(unit, self->wire, (int32_t)atc_wire_number(request, "lead"));
        atc_wire_put_number(reply, "latency", unit->format->latency(unit));
        atc_wire_put_number(reply, "tail", unit->format->tail(unit));
        atc_wire_put_number(reply, "cuts", unit->cuts);
        atc_wire_put_number(reply, "window", unit->format->may_have_view(unit));
    }
    return error;
}

static void catch_up(server *self) {
    atc_pump_settle(self->pump);
    self->unit->format->idle(self->unit);
}

static const char *save(server *self, const json_object *request, json_object *reply) {
    (void)request;
    catch_up(self);
    atc_bytes state = {0};
    const bool saved = self->unit->format->save(self->unit, &state);
    if (saved && state.size > 0) {
        char *text = atc_must(calloc(BASE64_ENCODE_RAW_LENGTH(state.size) + 1, 1));
        base64_encode_raw(text, state.size, state.data);
        atc_wire_put_text(reply, "state", text);
        free(text);
    }
    free(state.data);
    return saved ? NULL : "gave no state";
}

static const char *restore(server *self, const json_object *request, json_object *reply) {
    (void)reply;
    catch_up(self);
    atc_bytes state = {0};
    const char *error = decode_state(request, &state);
    if (error == NULL) {
        error = state.size > 0 ? atc_unit_restore(self->unit, &state) : "must be loaded again";
    }
    free(state.data);
    return error;
}

static const char *list_parameters(server *self, const json_object *request, json_object *reply) {
    (void)request;
    catch_up(self);
    atc_unit *unit = self->unit;
    atc_arena arena = {.host = &unit->host};
    const int32_t count = atc_max32(unit->format->parameter_count(unit), 0);
    atc_plugin_parameter *list = atc_must(atc_arena_allocate(&arena, (size_t)count, sizeof *list));
    int32_t shown = 0;
    for (int32_t i = 0; i < count; i++) {
        shown += unit->format->parameter(unit, i, &arena, &list[shown]);
    }
    (void)json_object_object_add(reply, "parameters", atc_plugin_parameters_json(list, shown));
    atc_arena_free(&arena);
    return NULL;
}

static const char *set(server *self, const json_object *request, json_object *reply) {
    (void)reply;
    atc_unit *unit = self->unit;
    atc_arena arena = {.host = &unit->host};
    const uint32_t id = (uint32_t)atc_wire_number(request, "id");
    atc_plugin_parameter parameter = {0};
    bool found = false;
    for (int32_t i = 0, count = unit->format->parameter_count(unit); i < count && !found; i++) {
        found = unit->format->parameter(unit, i, &arena, &parameter) && parameter.id == id;
    }
    atc_arena_free(&arena);
    if (!found || parameter.read_only) {
        return "has no such parameter";
    }
    unit->format->set(
        unit, id,
        atc_clamp(atc_wire_number(request, "value"), parameter.minimum, parameter.maximum));
    return NULL;
}

static const char *show(server *self, const json_object *request, json_object *reply) {
    (void)request;
    (void)reply;
    return atc_window_show(self->unit, self->title);
}

static const char *hide(server *self, const json_object *request, json_object *reply) {
    (void)request;
    (void)reply;
    atc_window_hide(self->unit);
    return NULL;
}

static const char *close_unit(server *self, const json_object *request, json_object *reply) {
    (void)hide(self, request, reply);
    atc_pump_hold(self->pump);
    self->unit->format->deactivate(self->unit);
    self->unit->format->close(self->unit);
    self->closed = true;
    return NULL;
}

static void idle(server *self) {
    atc_unit *unit = self->unit;
    if (unit == NULL || self->closed) {
        return;
    }
    unit->format->idle(unit);
    atc_window_idle(unit);
    if (atomic_exchange(&unit->restart_wanted, false)) {
        atc_pump_hold(self->pump);
        unit->format->deactivate(unit);
        if (unit->format->activate(unit) != NULL) {
            abort();
        }
        atc_pump_release(self->pump);
    }
    atomic_fetch_add(&self->wire->changes, atomic_exchange(&unit->changes, 0));
    atomic_store(&self->wire->window_open, atc_window_is_open());
    atomic_store(&self->wire->latency, unit->format->latency(unit));
}

static bool answer(server *self) {
    static const struct {
        const char *name;
        handler *handle;
        bool needs_unit;
    } handlers[] = {
        {"scan", scan, false},      {"load", load, false}, {"save", save, true},
        {"restore", restore, true}, {"set", set, true},    {"parameters", list_parameters, true},
        {"show", show, true},       {"hide", hide, true},  {"close", close_unit, true},
    };
    json_object *request = atc_wire_receive(ATC_WIRE_SOCKET, NULL);
    if (request == NULL) {
        return false;
    }
    json_object *reply = atc_must(json_object_new_object());
    const char *error = "was asked for something unknown";
    for (size_t i = 0; i < ATC_COUNT(handlers); i++) {
        if (strcmp(atc_wire_text(request, "do"), handlers[i].name) == 0 &&
            handlers[i].needs_unit == (self->unit != NULL)) {
            error = handlers[i].handle(self, request, reply);
        }
    }
    json_object_put(request);
    if (error != NULL) {
        atc_wire_put_text(reply, "error", error);
    }
    idle(self);
    return atc_wire_send(ATC_WIRE_SOCKET, reply, NULL);
}

// Ends what the plugin has started too: those are in the group that this process leads.
static _Noreturn void end_all(void) {
    (void)kill(-getpid(), SIGKILL);
    _exit(EXIT_SUCCESS);
}

// For when the program has gone and the plugin has taken the main thread.
static void *end_with_program(void *context) {
    while (poll(&(struct pollfd){.fd = ATC_WIRE_SOCKET}, 1, -1) < 1) {
    }
    end_all();
    return context;
}

void atc_plughost_serve(void) {
    struct stat facts;
    pthread_t thread;
    if (fstat(ATC_WIRE_SOCKET, &facts) != 0 || !S_ISSOCK(facts.st_mode) ||
        pthread_create(&thread, NULL, end_with_program, NULL) != 0) {
        return;
    }
    (void)fcntl(ATC_WIRE_SOCKET, F_SETFD, FD_CLOEXEC);
    (void)signal(SIGTTOU, SIG_IGN); // it may print to the terminal from outside its group
    (void)prctl(PR_SET_NAME, "attacca-plugin"); // or `top` would call it "exe"
    static server self;
    while (!atc_loop_turn(ATC_WIRE_SOCKET) || answer(&self)) {
        idle(&self);
    }
    end_all();
}

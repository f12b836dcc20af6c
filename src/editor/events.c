#include "editor/events.h"

#include <json-c/json.h>
#include <microhttpd.h>

enum {
    BLOCK_BYTES = 64 << 10,
    // A page this far behind is cut off. It gets the whole state when it calls again.
    MOST_WAITING = 64 << 20,
};

typedef struct atc_listener {
    atc_events *events;
    struct atc_listener *next;
    struct MHD_Connection *connection;
    atc_text waiting;
    size_t sent;
    bool suspended;
} atc_listener;

static void wake(atc_listener *listener) {
    if (listener->suspended) {
        listener->suspended = false;
        MHD_resume_connection(listener->connection);
    }
}

static void add_event(atc_listener *listener, const char *name, const char *json) {
    atc_text *text = &listener->waiting;
    text->failed = text->failed || json == NULL || text->size > MOST_WAITING;
    atc_text_add(text, "event: ");
    atc_text_add(text, name);
    atc_text_add(text, "\ndata: ");
    atc_text_add(text, json == NULL ? "" : json);
    atc_text_add(text, "\n\n");
    wake(listener);
}

static ssize_t give(void *context, uint64_t position, char *out, size_t capacity) {
    atc_listener *listener = context;
    (void)position;
    if (listener->waiting.failed || listener->events->ending) {
        return MHD_CONTENT_READER_END_OF_STREAM;
    }
    const size_t left = listener->waiting.size - listener->sent;
    if (left == 0) {
        atc_text_cut(&listener->waiting, 0);
        listener->sent = 0;
        listener->suspended = true;
        MHD_suspend_connection(listener->connection);
        return 0;
    }
    const size_t count = left < capacity ? left : capacity;
    memcpy(out, listener->waiting.bytes + listener->sent, count);
    listener->sent += count;
    return (ssize_t)count;
}

static void forget(void *context) {
    atc_listener *listener = context;
    atc_listener **link = &listener->events->listeners;
    while (*link != listener) {
        link = &(*link)->next;
    }
    *link = listener->next;
    atc_text_free(&listener->waiting);
    atc_release(listener->events->host, listener);
}

static atc_text text_of(const atc_events *events, json_object *data) {
    atc_text text = {.host = events->host};
    atc_text_add_json(&text, data);
    json_object_put(data);
    if (text.failed) {
        atc_text_free(&text);
    }
    return text;
}

struct MHD_Response *atc_events_listen(atc_events *events, struct MHD_Connection *connection,
                                       json_object *state) {
    atc_text text = text_of(events, state);
    atc_listener *listener = atc_allocate(events->host, 1, sizeof *listener);
    struct MHD_Response *response =
        listener == NULL ? NULL
                         : MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, BLOCK_BYTES, give,
                                                             listener, forget);
    if (response == NULL) {
        atc_release(events->host, listener);
    } else {
        *listener =
            (atc_listener){events, events->listeners, connection, .waiting.host = events->host};
        events->listeners = listener;
        atc_text_add(&listener->waiting, "retry: 1000\n");
        add_event(listener, "state", text.bytes);
    }
    atc_text_free(&text);
    return response;
}

void atc_events_send_text(atc_events *events, const char *name, const char *json) {
    for (atc_listener *listener = events->listeners; listener != NULL; listener = listener->next) {
        add_event(listener, name, json);
    }
}

void atc_events_send(atc_events *events, const char *name, json_object *data) {
    if (events->listeners == NULL) {
        json_object_put(data);
        return;
    }
    atc_text text = text_of(events, data);
    atc_events_send_text(events, name, text.bytes);
    atc_text_free(&text);
}

void atc_events_update(atc_events *events, const char *name, json_object **last,
                       json_object *data) {
    if (!json_object_equal(*last, data)) {
        atc_events_send(events, name, json_object_get(data));
    }
    json_object_put(*last);
    *last = data;
}

void atc_events_probe(atc_events *events) {
    for (atc_listener *listener = events->listeners; listener != NULL; listener = listener->next) {
        atc_text_add(&listener->waiting, ":\n\n");
        wake(listener);
    }
}

void atc_events_end(atc_events *events) {
    events->ending = true;
    atc_events_probe(events);
}

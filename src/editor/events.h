// The pages that listen, and the server-sent events that wait for each.
#ifndef ATC_EDITOR_EVENTS_H
#define ATC_EDITOR_EVENTS_H

#include "song/json_text.h"

struct MHD_Connection;

// Start from `{.host = ...}`.
typedef struct atc_events {
    const atc_host *host;
    struct atc_listener *listeners;
    bool ending;
} atc_events;

// A response that streams the event `state`, which it takes over, and then every later one. Null
// when memory runs out.
struct MHD_Response *atc_events_listen(atc_events *events, struct MHD_Connection *connection,
                                       struct json_object *state);

// Takes `data` over.
void atc_events_send(atc_events *events, const char *name, struct json_object *data);
void atc_events_send_text(atc_events *events, const char *name, const char *json);

// Sends `data`, and makes it *last, unless that is the same. Takes it over.
void atc_events_update(atc_events *events, const char *name, struct json_object **last,
                       struct json_object *data);

// A page that has gone is noticed only by writing to it.
void atc_events_probe(atc_events *events);

// Lets every stream end.
void atc_events_end(atc_events *events);

#endif

// The editor's HTTP server. It has no thread of its own but the one for errands.
#ifndef ATC_EDITOR_SERVER_H
#define ATC_EDITOR_SERVER_H

#include "editor/call.h"
#include "editor/guard.h"

#define ATC_MAX_REQUEST_BYTES (8 << 20)

typedef struct atc_server atc_server;

// Listens on 127.0.0.1; port 0 is any free one. Null, with errno set, on failure.
atc_server *atc_server_start(atc_editor *editor, int32_t port);
void atc_server_stop(atc_server *server);

const atc_guard *atc_server_guard(const atc_server *server);

// Answers what has come, waiting at most this long for it.
void atc_server_serve(atc_server *server, int32_t milliseconds);

#endif

// One end of a link: JSON objects, one a line, over a loopback socket. Nothing here ever waits.
#ifndef ATC_LINK_CHANNEL_H
#define ATC_LINK_CHANNEL_H

#include "formats/json.h"

// Rises only with a change that the other end could not ignore.
#define ATC_LINK_VERSION 1

// Of a line, and of what may wait to be sent.
#define ATC_CHANNEL_BYTES (256 << 10)

typedef struct atc_channel_bytes {
    char *data;
    size_t size, capacity;
} atc_channel_bytes;

// Start from `{.host = ...}`. Any failure closes it.
typedef struct atc_channel {
    const atc_host *host;
    bool open;
    int socket;
    atc_channel_bytes incoming, outgoing;
} atc_channel;

// A socket that listens on 127.0.0.1, or -1 with errno set. A *port of 0 becomes a free one.
int atc_listen_on_loopback(int32_t *port);

void atc_channel_connect(atc_channel *channel, int32_t port);
void atc_channel_accept(atc_channel *channel, int listener);
void atc_channel_close(atc_channel *channel);

// Takes `message` over.
void atc_channel_send(atc_channel *channel, struct json_object *message);

// Sends what waits, and gives `handle` each message that has come. It returns false to hang up.
void atc_channel_exchange(atc_channel *channel,
                          bool (*handle)(void *context, const atc_json *message), void *context);

// The first message each way. `role` is "game" or "editor".
struct json_object *atc_link_greeting(const char *role);

// The version in the greeting of that role; 0 for any other message.
int32_t atc_link_greeted(const atc_json *message, const char *role);

#endif

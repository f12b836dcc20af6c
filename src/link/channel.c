#include "link/channel.h"

#ifndef _WIN32

#include "formats/json_build.h"

#include <errno.h>
#include <fcntl.h>
#include <json-c/json.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    READ_BYTES = 16384
};

static struct sockaddr_in loopback(int32_t port) {
    return (struct sockaddr_in){.sin_family = AF_INET,
                                .sin_port = htons((uint16_t)port),
                                .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
}

static int prepared(int descriptor) {
    const int on = 1;
    if (descriptor >= 0) {
        (void)fcntl(descriptor, F_SETFL, O_NONBLOCK);
        (void)fcntl(descriptor, F_SETFD, FD_CLOEXEC);
        (void)setsockopt(descriptor, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    }
    return descriptor;
}

int atc_listen_on_loopback(int32_t *port) {
    const int on = 1;
    const int listener = prepared(socket(AF_INET, SOCK_STREAM, 0));
    struct sockaddr_in address = loopback(*port);
    socklen_t size = sizeof address;
    if (listener < 0) {
        return -1;
    }
    if (setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) != 0 ||
        bind(listener, (struct sockaddr *)&address, size) != 0 ||
        listen(listener, SOMAXCONN) != 0 ||
        getsockname(listener, (struct sockaddr *)&address, &size) != 0) {
        const int cause = errno;
        (void)close(listener);
        errno = cause;
        return -1;
    }
    *port = ntohs(address.sin_port);
    return listener;
}

static void adopt(atc_channel *channel, int descriptor) {
    atc_channel_close(channel);
    channel->socket = prepared(descriptor);
    channel->open = descriptor >= 0;
}

void atc_channel_connect(atc_channel *channel, int32_t port) {
    const struct sockaddr_in address = loopback(port);
    adopt(channel, socket(AF_INET, SOCK_STREAM, 0));
    if (channel->open &&
        connect(channel->socket, (const struct sockaddr *)&address, sizeof address) != 0 &&
        errno != EINPROGRESS) {
        atc_channel_close(channel);
    }
}

void atc_channel_accept(atc_channel *channel, int listener) {
    adopt(channel, accept(listener, NULL, NULL));
}

void atc_channel_close(atc_channel *channel) {
    if (channel->open) {
        (void)close(channel->socket);
    }
    atc_release(channel->host, channel->incoming.data);
    atc_release(channel->host, channel->outgoing.data);
    *channel = (atc_channel){.host = channel->host};
}

// Room for `more` bytes at the end; null, with the channel closed, if there can be none.
static char *room(atc_channel *channel, atc_channel_bytes *bytes, size_t more) {
    char *grown =
        !channel->open || bytes->size + more > ATC_CHANNEL_BYTES
            ? NULL
            : atc_grow(channel->host, bytes->data, &bytes->capacity, bytes->size + more, 1);
    if (grown == NULL) {
        atc_channel_close(channel);
        return NULL;
    }
    bytes->data = grown;
    return grown + bytes->size;
}

static void consume(atc_channel_bytes *bytes, size_t count) {
    bytes->size -= count;
    memmove(bytes->data, bytes->data + count, bytes->size);
}

// Whether a transfer moved anything. An end or a failure closes the channel.
static bool moved(atc_channel *channel, ssize_t count) {
    if (count == 0 || (count < 0 && errno != EAGAIN && errno != EINTR && errno != ENOTCONN)) {
        atc_channel_close(channel);
    }
    return count > 0;
}

static void flush(atc_channel *channel) {
    atc_channel_bytes *bytes = &channel->outgoing;
    if (bytes->size > 0) {
        const ssize_t count = send(channel->socket, bytes->data, bytes->size, MSG_NOSIGNAL);
        if (moved(channel, count)) {
            consume(bytes, (size_t)count);
        }
    }
}

void atc_channel_send(atc_channel *channel, json_object *message) {
    size_t size = 0;
    const char *text = json_object_to_json_string_length(message, JSON_C_TO_STRING_PLAIN, &size);
    char *end =
        message == NULL || text == NULL ? NULL : room(channel, &channel->outgoing, size + 1);
    if (end != NULL) {
        memcpy(end, text, size);
        end[size] = '\n';
        channel->outgoing.size += size + 1;
        flush(channel);
    }
    json_object_put(message);
}

static bool deliver(const atc_channel *channel, size_t size,
                    bool (*handle)(void *context, const atc_json *message), void *context) {
    atc_host quiet = *channel->host;
    quiet.report = NULL;
    atc_arena arena = {.host = &quiet};
    atc_reporter reporter = {.host = &quiet};
    atc_json_document document = {.arena = &arena, .reporter = &reporter};
    channel->incoming.data[size] = '\0';
    bool kept = atc_json_parse(&document, channel->incoming.data, size) == ATC_OK;
    if (kept) {
        const atc_json message = atc_json_root(&document);
        kept = handle(context, &message);
    }
    atc_json_close(&document);
    atc_arena_free(&arena);
    return kept;
}

void atc_channel_exchange(atc_channel *channel,
                          bool (*handle)(void *context, const atc_json *message), void *context) {
    atc_channel_bytes *bytes = &channel->incoming;
    flush(channel);
    char *end = room(channel, bytes, READ_BYTES);
    const ssize_t count = end == NULL ? 0 : recv(channel->socket, end, READ_BYTES, 0);
    if (!moved(channel, count)) {
        return;
    }
    bytes->size += (size_t)count;
    while (channel->open && (end = memchr(bytes->data, '\n', bytes->size)) != NULL) {
        const size_t size = (size_t)(end - bytes->data);
        if (deliver(channel, size, handle, context) && channel->open) {
            consume(bytes, size + 1);
        } else {
            atc_channel_close(channel);
        }
    }
}

json_object *atc_link_greeting(const char *role) {
    json_object *greeting = json_object_new_object();
    atc_put_text(greeting, "attacca", role);
    atc_put_number(greeting, "link", ATC_LINK_VERSION);
    return greeting;
}

int32_t atc_link_greeted(const atc_json *message, const char *role) {
    static const atc_range versions = {1, INT32_MAX, true, ""};
    const char *said = atc_json_text(message, "attacca");
    return said != NULL && strcmp(said, role) == 0 ? atc_json_integer(message, "link", &versions, 0)
                                                   : 0;
}

#endif

#include "plugin/wire.h"

#include "base/util.h"
#include "song/json_text.h"

#include <errno.h>
#include <fcntl.h>
#include <json-c/json.h>
#include <linux/futex.h>
#include <math.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define LARGEST_MESSAGE (256U << 20U)

int atc_wire_create(void) {
    const int descriptor = memfd_create("attacca-plugin", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    // If a plugin could shrink the memory, touching it would end the program.
    if (descriptor >= 0 && (ftruncate(descriptor, sizeof(atc_wire)) != 0 ||
                            fcntl(descriptor, F_ADD_SEALS, F_SEAL_SHRINK) != 0)) {
        (void)close(descriptor);
        return -1;
    }
    return descriptor;
}

atc_wire *atc_wire_map(int descriptor) {
    void *memory = mmap(NULL, sizeof(atc_wire), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_POPULATE,
                        descriptor, 0);
    return memory == MAP_FAILED ? NULL : memory; // NOLINT(performance-no-int-to-ptr)
}

void atc_wire_unmap(atc_wire *wire) {
    if (wire != NULL) {
        (void)munmap(wire, sizeof *wire);
    }
}

void atc_wire_write(float ring[static ATC_WIRE_FRAMES], int64_t frame, const float *samples,
                    int32_t frames) {
    for (int32_t done = 0, run = 0; done < frames; done += run) {
        const int32_t at = (int32_t)((frame + done) & (ATC_WIRE_FRAMES - 1));
        run = atc_min32(frames - done, ATC_WIRE_FRAMES - at);
        if (samples != NULL) {
            memcpy(ring + at, samples + done, (size_t)run * sizeof(float));
        } else {
            memset(ring + at, 0, (size_t)run * sizeof(float));
        }
    }
}

void atc_wire_read(const float ring[static ATC_WIRE_FRAMES], int64_t frame, float *samples,
                   int32_t frames) {
    for (int32_t done = 0, run = 0; done < frames; done += run) {
        const int32_t at = (int32_t)((frame + done) & (ATC_WIRE_FRAMES - 1));
        run = atc_min32(frames - done, ATC_WIRE_FRAMES - at);
        memcpy(samples + done, ring + at, (size_t)run * sizeof(float));
    }
}

// A futex has no state of its own that a plugin could damage, as a semaphore would.
void atc_wire_sleep(_Atomic uint32_t *counter, uint32_t seen, int32_t milliseconds) {
    const struct timespec span = {milliseconds / 1000, milliseconds % 1000 * 1000000L};
    (void)syscall(SYS_futex, counter, FUTEX_WAIT, seen, &span, NULL, 0);
}

void atc_wire_wake(_Atomic uint32_t *counter) {
    (void)syscall(SYS_futex, counter, FUTEX_WAKE, 1, NULL, NULL, 0);
}

// Sends `from`, or else receives `into`.
static bool transfer(int socket, const void *from, void *into, size_t size,
                     const atc_patience *patience) {
    for (size_t done = 0; done < size;) {
        const ssize_t moved =
            from != NULL
                ? send(socket, (const char *)from + done, size - done, MSG_DONTWAIT | MSG_NOSIGNAL)
                : recv(socket, (char *)into + done, size - done, MSG_DONTWAIT);
        if (moved > 0) {
            done += (size_t)moved;
        } else if (moved == 0 || (errno != EAGAIN && errno != EINTR) ||
                   (patience != NULL && !patience->lasts(patience->context))) {
            return false;
        } else {
            (void)poll(&(struct pollfd){socket, from != NULL ? POLLOUT : POLLIN, 0}, 1, 50);
        }
    }
    return true;
}

bool atc_wire_send(int socket, json_object *message, const atc_patience *patience) {
    size_t size = 0;
    const char *text = json_object_to_json_string_length(
        message, JSON_C_TO_STRING_PLAIN | JSON_C_TO_STRING_NOSLASHESCAPE, &size);
    const bool sent = text != NULL && transfer(socket, &size, NULL, sizeof size, patience) &&
                      transfer(socket, text, NULL, size, patience);
    json_object_put(message);
    return sent;
}

json_object *atc_wire_receive(int socket, const atc_patience *patience) {
    size_t size = 0;
    if (!transfer(socket, NULL, &size, sizeof size, patience) || size > LARGEST_MESSAGE) {
        return NULL;
    }
    char *text = calloc(size + 1, 1);
    json_object *message = text != NULL && transfer(socket, NULL, text, size, patience)
                               ? json_tokener_parse(text)
                               : NULL;
    free(text);
    return message;
}

json_object *atc_wire_message(const char *field, const char *text) {
    json_object *message = json_object_new_object();
    atc_wire_put_text(message, field, text);
    return message;
}

void atc_wire_put_text(json_object *message, const char *field, const char *text) {
    atc_put_text(message, field, text != NULL ? text : "");
}

void atc_wire_put_number(json_object *message, const char *field, double number) {
    atc_put_number(message, field, isfinite(number) ? number : 0);
}

static json_object *field_of(const json_object *message, const char *field, json_type type) {
    json_object *value = NULL;
    (void)json_object_object_get_ex(message, field, &value);
    return json_object_is_type(value, type) ? value : NULL;
}

const char *atc_wire_text(const json_object *message, const char *field) {
    json_object *text = field_of(message, field, json_type_string);
    return text != NULL ? json_object_get_string(text) : "";
}

double atc_wire_number(const json_object *message, const char *field) {
    const double number = json_object_get_double(json_object_object_get(message, field));
    return isfinite(number) ? number : 0;
}

int32_t atc_wire_count(const json_object *message, const char *field) {
    const json_object *list = field_of(message, field, json_type_array);
    return list != NULL ? (int32_t)json_object_array_length(list) : 0;
}

json_object *atc_wire_item(const json_object *message, const char *field, int32_t index) {
    const json_object *list = field_of(message, field, json_type_array);
    return list != NULL ? json_object_array_get_idx(list, (size_t)index) : NULL;
}

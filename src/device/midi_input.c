#include "attacca/midi.h"
#include "base/host.h"
#include "base/ring.h"
#include "base/thread.h"
#include "device/midi_system.h"

enum {
    WAITING_MESSAGES = 4096
};

typedef struct arrival {
    atc_message message;
    int64_t time;
} arrival;

struct atc_midi_input {
    atc_ring arrivals;
    atc_host host;
    atc_arena arena;
    RtMidiPtr client;
};

int32_t atc_midi_input_list(atc_port_visitor *visit, void *context) {
    return atc_midi_list(ATC_MIDI_IN, visit, context);
}

// On the driver's thread.
static void receive(double interval, const unsigned char *bytes, size_t size, void *context) {
    atc_midi_input *input = context;
    arrival *next = atc_ring_reserve(&input->arrivals);
    (void)interval;
    if (next != NULL && atc_midi_decode(bytes, size, &next->message) &&
        next->message.type <= ATC_MESSAGE_BEND) {
        next->time = atc_clock_nanoseconds();
        atc_ring_commit(&input->arrivals);
    }
}

atc_status atc_midi_input_open(const char *wanted, atc_reporter *reporter, atc_midi_input **input) {
    atc_host host;
    ATC_TRY(atc_host_resolve(NULL, &host));
    atc_midi_input *made = atc_allocate(&host, 1, sizeof *made);
    if (made == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    made->host = host;
    made->arena.host = &made->host;
    atc_status status =
        atc_ring_init(&made->arrivals, &made->arena, WAITING_MESSAGES, sizeof(arrival));
    status =
        status == ATC_OK ? atc_midi_open(ATC_MIDI_IN, wanted, reporter, &made->client) : status;
    if (status != ATC_OK) {
        atc_arena_free(&made->arena);
        atc_release(&host, made);
        return status;
    }
    rtmidi_in_set_callback(made->client, receive, made);
    *input = made;
    return ATC_OK;
}

void atc_midi_input_close(atc_midi_input *input) {
    if (input != NULL) {
        const atc_host host = input->host;
        rtmidi_close_port(input->client);
        rtmidi_in_free(input->client);
        atc_arena_free(&input->arena);
        atc_release(&host, input);
    }
}

bool atc_midi_input_next(atc_midi_input *input, atc_message *message, double *age) {
    const arrival *oldest = atc_ring_peek(&input->arrivals);
    if (oldest != NULL) {
        *message = oldest->message;
        *age = (double)(atc_clock_nanoseconds() - oldest->time) * 1e-9;
        atc_ring_pop(&input->arrivals);
    }
    return oldest != NULL;
}

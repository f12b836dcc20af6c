#include "device/midi_system.h"

#include "device/hush.h"

#include <stdio.h>

#define CLIENT_NAME "Attacca"

enum {
    MOST_SYSTEMS = 8,
    NAME_BYTES = 512,
    QUEUED_MESSAGES = 16, // until a callback takes them
};

typedef struct port_address {
    enum RtMidiApi system;
    unsigned index;
    int32_t number;
    char name[NAME_BYTES];
} port_address;

static void disconnect(atc_midi_direction direction, RtMidiPtr client) {
    (direction == ATC_MIDI_IN ? rtmidi_in_free : rtmidi_out_free)(client);
}

// Null if the system is not there.
static RtMidiPtr connect_to(atc_midi_direction direction, enum RtMidiApi system) {
    const int messages = atc_hush();
    RtMidiPtr client = direction == ATC_MIDI_IN
                           ? rtmidi_in_create(system, CLIENT_NAME, QUEUED_MESSAGES)
                           : rtmidi_out_create(system, CLIENT_NAME);
    atc_unhush(messages);
    if (client != NULL && !client->ok) {
        disconnect(direction, client);
        return NULL;
    }
    return client;
}

static unsigned count_ports(RtMidiPtr client) {
    const int messages = atc_hush();
    const unsigned count = client == NULL ? 0 : rtmidi_get_port_count(client);
    atc_unhush(messages);
    return client != NULL && client->ok ? count : 0;
}

static int32_t visit_ports(atc_midi_direction direction,
                           void (*visit)(void *context, const port_address *port), void *context) {
    enum RtMidiApi systems[MOST_SYSTEMS];
    const int system_count = rtmidi_get_compiled_api(systems, MOST_SYSTEMS);
    port_address port = {0};
    for (int i = 0; i < system_count; i++) {
        RtMidiPtr client = connect_to(direction, systems[i]);
        const unsigned count = count_ports(client);
        port.system = systems[i];
        for (port.index = 0; port.index < count; port.index++) {
            if (rtmidi_get_port_name(client, port.index, port.name, &(int){NAME_BYTES}) > 0) {
                port.number++;
                visit(context, &port);
            }
        }
        if (client != NULL) {
            disconnect(direction, client);
        }
    }
    return port.number;
}

typedef struct listing {
    atc_port_visitor *visit;
    void *context;
} listing;

static void list_port(void *context, const port_address *port) {
    const listing *list = context;
    list->visit(list->context, port->number, port->name);
}

int32_t atc_midi_list(atc_midi_direction direction, atc_port_visitor *visit, void *context) {
    return visit_ports(direction, list_port, &(listing){visit, context});
}

typedef struct search {
    const char *wanted;
    port_address found;
    bool exact;
    int32_t partial_matches;
} search;

static void match_port(void *context, const port_address *port) {
    search *self = context;
    char number[16];
    (void)snprintf(number, sizeof number, "%d", (int)port->number);
    const bool numeric = self->wanted[strspn(self->wanted, "0123456789")] == '\0';
    const bool exact = strcmp(numeric ? number : port->name, self->wanted) == 0;
    if (!self->exact && (exact || (!numeric && strstr(port->name, self->wanted) != NULL))) {
        self->found = *port;
        self->exact = exact;
        self->partial_matches++;
    }
}

static atc_status find_port(atc_midi_direction direction, const char *wanted,
                            atc_reporter *reporter, port_address *port) {
    search self = {.wanted = wanted};
    if (visit_ports(direction, match_port, &self) == 0) {
        return ATC_FAIL(reporter, ATC_NOT_FOUND, "no-midi-ports",
                        "connect a device, or start a synthesizer", "there are no MIDI %s ports",
                        direction == ATC_MIDI_IN ? "input" : "output");
    }
    if (!self.exact && self.partial_matches != 1) {
        return ATC_FAIL(reporter, ATC_UNKNOWN_NAME, "midi-port",
                        direction == ATC_MIDI_IN ? "choose one that is listed"
                                                 : "`attacca ports` lists them",
                        "\"%s\" matches %s MIDI port", wanted,
                        self.partial_matches == 0 ? "no" : "more than one");
    }
    *port = self.found;
    return ATC_OK;
}

atc_status atc_midi_open(atc_midi_direction direction, const char *wanted, atc_reporter *reporter,
                         RtMidiPtr *client) {
    port_address address;
    ATC_TRY(find_port(direction, wanted, reporter, &address));
    *client = connect_to(direction, address.system);
    if (*client != NULL) {
        rtmidi_open_port(*client, address.index, direction == ATC_MIDI_IN ? "in" : "out");
        if ((*client)->ok) {
            return ATC_OK;
        }
        disconnect(direction, *client);
    }
    return ATC_FAIL(reporter, ATC_IO_ERROR, "midi-port", "close whatever else is using it",
                    "cannot open the MIDI port \"%s\"", address.name);
}

// What the program and a plugin's process share: audio and events in memory, and requests as JSON
// on a socket. Both ends are one build, so nothing here is a stored format.
#ifndef ATC_PLUGIN_WIRE_H
#define ATC_PLUGIN_WIRE_H

#include "attacca/instrument.h"
#include "effects/effect.h"

#include <stdalign.h>
#include <stdatomic.h>

// The hidden command of `attacca`, and the descriptors that it is started with.
#define ATC_WIRE_COMMAND "plugin-host"
#define ATC_WIRE_SOCKET 3
#define ATC_WIRE_MEMORY 4

// The rings' sizes, each a power of two.
#define ATC_WIRE_FRAMES 65536
#define ATC_WIRE_BLOCKS 4096
#define ATC_WIRE_EVENTS 16384

#define ATC_WIRE_MAX_SYSEX 65536

// Event types besides those of atc_message_type up to SysEx.
enum {
    ATC_WIRE_PARAMETER = 200,
    ATC_WIRE_SYSEX_PART, // more of the message follows, and ATC_MESSAGE_SYSEX ends it
};

typedef struct atc_wire_event {
    int64_t frame;
    uint8_t type, channel, number; // for SysEx, `number` counts the bytes
    uint32_t parameter;
    union {
        double value;
        uint8_t bytes[8];
    };
} atc_wire_event;

typedef struct atc_wire_block {
    int64_t frame;
    int32_t frames;
    bool reset, side_chain;
    atc_effect_context context; // its pointers are null
    int32_t jump_offset;        // where `jump` takes over from it, or 0
    atc_effect_context jump;
} atc_wire_block;

// Which changes of context cut an insert's block short. Some convolvers pass a short block dry.
typedef enum atc_wire_cuts {
    ATC_CUTS_ALL,
    ATC_CUTS_NO_JUMPS, // it can be told of a jump or a stop inside a block
    ATC_CUTS_NONE,     // it has said that it needs no context
} atc_wire_cuts;

// A plugin can overwrite any of this, so the program takes no index or size from it.
typedef struct atc_wire {
    alignas(ATC_ALIGNMENT) _Atomic uint32_t blocks_written;
    _Atomic uint32_t events_written;
    alignas(ATC_ALIGNMENT) _Atomic uint32_t blocks_taken;
    _Atomic uint32_t events_taken;
    _Atomic int64_t frames_done;
    // Who is asleep, so that neither side makes a system call while both are busy.
    alignas(ATC_ALIGNMENT) _Atomic int64_t wake_program_at;
    _Atomic uint32_t host_asleep;
    alignas(ATC_ALIGNMENT) _Atomic uint32_t changes; // of the plugin's state, or perhaps of it
    _Atomic uint32_t window_open, latency;

    atc_wire_block blocks[ATC_WIRE_BLOCKS];
    atc_wire_event events[ATC_WIRE_EVENTS];
    // By frame. The inputs are left, right, and the side chain's two.
    alignas(ATC_ALIGNMENT) float input[4][ATC_WIRE_FRAMES];
    float output[2][ATC_WIRE_FRAMES];
} atc_wire;

// Returns a descriptor for new shared memory, or -1.
int atc_wire_create(void);

// Null on failure, which atc_wire_unmap accepts.
atc_wire *atc_wire_map(int descriptor);
void atc_wire_unmap(atc_wire *wire);

// Null samples are silence.
void atc_wire_write(float ring[static ATC_WIRE_FRAMES], int64_t frame, const float *samples,
                    int32_t frames);
void atc_wire_read(const float ring[static ATC_WIRE_FRAMES], int64_t frame, float *samples,
                   int32_t frames);

// Sleeps while the counter holds `seen`, until it is woken. Waking never waits.
void atc_wire_sleep(_Atomic uint32_t *counter, uint32_t seen, int32_t milliseconds);
void atc_wire_wake(_Atomic uint32_t *counter);

// ---- Requests and replies

struct json_object;

// A request names its job in "do". A reply may hold an "error", worded to follow the plugin's name.
#define ATC_WIRE_NO_DISPLAY "has no display to open its window on"

// Asked whenever the socket has been idle for a moment. A null one waits for ever.
typedef struct atc_patience {
    bool (*lasts)(void *context);
    void *context;
} atc_patience;

// Frees the message.
bool atc_wire_send(int socket, struct json_object *message, const atc_patience *patience);

// Null if the other end has gone or makes no sense, or patience ran out.
struct json_object *atc_wire_receive(int socket, const atc_patience *patience);

// An object whose one field holds a text.
struct json_object *atc_wire_message(const char *field, const char *text);

// What a plugin leaves null is put as empty, and what is not finite as 0.
void atc_wire_put_text(struct json_object *message, const char *field, const char *text);
void atc_wire_put_number(struct json_object *message, const char *field, double number);

// What is absent is empty, or 0.
const char *atc_wire_text(const struct json_object *message, const char *field);
double atc_wire_number(const struct json_object *message, const char *field);
int32_t atc_wire_count(const struct json_object *message, const char *field);
struct json_object *atc_wire_item(const struct json_object *message, const char *field,
                                  int32_t index);

#endif

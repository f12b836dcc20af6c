// A plugin of either format, loaded into this process. The process holds one and is disposable, so
// code here ends it when memory runs out, and frees nothing after a failed load.
#ifndef ATC_PLUGHOST_UNIT_H
#define ATC_PLUGHOST_UNIT_H

#include "base/ring.h"
#include "base/util.h"
#include "plugin/plugin.h"
#include "plugin/wire.h"

#include <pthread.h>

// The struct whose member a plugin has been handed.
#define ATC_OWNER(pointer, type, member) ((type *)((char *)(pointer)-offsetof(type, member)))

#define ATC_UNIT_EDITS 4096
#define ATC_UNIT_EVENTS (ATC_WIRE_EVENTS + ATC_UNIT_EDITS)

// An event type: a parameter that was changed on the main thread, which therefore knows its value.
#define ATC_UNIT_EDIT 210

typedef struct atc_unit_setup {
    int32_t sample_rate, block_frames;
    bool offline;
} atc_unit_setup;

typedef struct atc_unit_event {
    atc_message message; // its type may also be ATC_WIRE_PARAMETER or ATC_UNIT_EDIT
    uint32_t parameter;
    double value;
} atc_unit_event;

typedef struct atc_unit_block {
    int32_t frames;
    int64_t steady_frame; // never jumps back
    atc_effect_context context;
    const atc_unit_event *events;
    int32_t event_count;
    int32_t jump_offset; // as in atc_wire_block
    atc_effect_context jump;
} atc_unit_block;

typedef struct atc_unit_edit {
    uint32_t parameter;
    double value;
} atc_unit_edit;

#define ATC_UNIT_BUSES 128

// The buffers of one direction. The first bus is the main one, and the second input the side chain.
typedef struct atc_buses {
    int32_t count;
    struct atc_bus {
        int32_t channel_count;
        float **channels;
    } buses[ATC_UNIT_BUSES];
} atc_buses;

typedef struct atc_bytes {
    uint8_t *data; // for free()
    size_t size, capacity;
} atc_bytes;

typedef struct atc_view_size {
    int32_t width, height;
} atc_view_size;

typedef struct atc_unit atc_unit;

// All but `process` and `reset` belong to the main thread. An error follows the plugin's name in a
// sentence.
typedef struct atc_unit_format {
    const char *name;
    size_t size; // of its struct, which starts with an atc_unit
    // Each returns an error, or null. A scan adds to a JSON list with atc_unit_list.
    const char *(*scan)(const char *bundle, struct json_object *list);
    const char *(*open)(atc_unit *unit, const char *bundle, const char *class_id);
    const char *(*activate)(atc_unit *unit); // lays out the buses too
    void (*deactivate)(atc_unit *unit);
    void (*close)(atc_unit *unit);
    void (*idle)(atc_unit *unit);

    void (*process)(atc_unit *unit, const atc_unit_block *block);
    void (*reset)(atc_unit *unit);
    uint32_t (*latency)(atc_unit *unit);
    uint32_t (*tail)(atc_unit *unit);

    bool (*save)(atc_unit *unit, atc_bytes *state);
    bool (*restore)(atc_unit *unit, const atc_bytes *state);
    int32_t (*parameter_count)(atc_unit *unit);
    // False for one that is hidden. Its texts are in `arena`.
    bool (*parameter)(atc_unit *unit, int32_t index, atc_arena *arena,
                      atc_plugin_parameter *parameter);
    void (*set)(atc_unit *unit, uint32_t parameter, double value);

    bool (*may_have_view)(atc_unit *unit);
    bool (*create_view)(atc_unit *unit, atc_view_size *size, bool *resizable);
    bool (*attach_view)(atc_unit *unit, unsigned long window);
    void (*resize_view)(atc_unit *unit, atc_view_size wanted);
    void (*destroy_view)(atc_unit *unit);
} atc_unit_format;

extern const atc_unit_format atc_unit_vst3, atc_unit_clap;

struct atc_unit {
    const atc_unit_format *format;
    atc_unit_setup setup;
    atc_host host;
    atc_arena arena;
    atc_buses inputs, outputs;
    atc_wire_cuts cuts;
    pthread_mutex_t edit_lock; // some plugins report edits from threads of their own
    atc_ring edits;            // for the audio thread
    _Atomic uint32_t changes;  // grows when the state may have changed
    atomic_bool restart_wanted;
};

// Whether this thread is making the calls that belong to the audio thread.
extern _Thread_local bool atc_unit_on_audio_thread;

// Null if there is no such format.
const atc_unit_format *atc_unit_format_named(const char *name);

// Returns an error, or null and a unit that is active. `state` may be empty.
const char *atc_unit_open(const atc_plugin_info *info, const atc_unit_setup *setup,
                          const atc_bytes *state, atc_unit **opened);
void atc_unit_close(atc_unit *unit);

// Returns an error, or null.
const char *atc_unit_restore(atc_unit *unit, const atc_bytes *state);

// The audio thread. Returns how many there were.
int32_t atc_unit_take_edits(atc_unit *unit, atc_unit_event events[static ATC_UNIT_EDITS]);

// `audio` is left, right and the side chain's two, each of which may be null for silence. The
// result is in the unit's own buffers.
void atc_unit_process(atc_unit *unit, const atc_unit_block *block, const float *const audio[4],
                      const float *result[2]);

// ---- For the formats

void *atc_must(void *allocated);
void atc_bytes_write(atc_bytes *bytes, size_t at, const void *data, size_t size);

// Whole numbers of `size` bytes, little-endian.
void atc_bytes_add_number(atc_bytes *bytes, uint64_t number, size_t size);
uint64_t atc_bytes_number_at(const atc_bytes *bytes, size_t at, size_t size);

// Loads a bundle's library. On failure *error says why.
void *atc_unit_load_library(const char *bundle, const char **error);

// For a pointer to a function, which C cannot convert from dlsym's. False if there is none.
bool atc_unit_find_function(void *library, const char *name, void *function);

// Valid UTF-8 from a text of at most `capacity` units, in `arena`. `text` may be null.
const char *atc_unit_text(atc_arena *arena, const char *text, size_t capacity);
const char *atc_unit_wide_text(atc_arena *arena, const int16_t *text, size_t capacity);

void atc_unit_list(struct json_object *list, const atc_plugin_info *info);
void atc_unit_add_bus(atc_unit *unit, atc_buses *buses, int32_t channel_count);
void atc_unit_send_edit(atc_unit *unit, uint32_t parameter, double value);

#endif

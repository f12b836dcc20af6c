// What the files that host VST3 share. An object is a pointer to its table of functions.
#ifndef ATC_PLUGHOST_VST3_H
#define ATC_PLUGHOST_VST3_H

#include "plughost/unit.h"

// The headers use these without `struct`.
typedef struct v3_event_handler v3_event_handler;
typedef struct v3_timer_handler v3_timer_handler;
typedef struct v3_attribute_list v3_attribute_list;

#include <travesty/audio_processor.h>
#include <travesty/component.h>
#include <travesty/edit_controller.h>
#include <travesty/factory.h>
#include <travesty/host.h>

// They inherit by a nameless member, which the compiler drops without -fms-extensions.
_Static_assert(sizeof(struct v3_plugin_base) == 5 * sizeof(void *), "use -fms-extensions");

// The controllers, then channel pressure and bend.
enum {
    ATC_VST3_PRESSURE = 128,
    ATC_VST3_BEND,
    ATC_VST3_CONTROLLERS,
};

#define ATC_VST3_NO_PARAMETER UINT32_MAX

typedef struct atc_vst3_module {
    void *library;
    struct v3_plugin_factory **factory;
} atc_vst3_module;

typedef struct atc_vst3 {
    atc_unit unit;
    atc_vst3_module module;
    struct v3_component **component;
    struct v3_audio_processor **processor;
    struct v3_edit_controller **controller; // may be null, or the component itself
    bool separate_controller;
    struct v3_connection_point **points[2];
    struct v3_plugin_view **view;
    const struct v3_component_handler *handler;
    const struct v3_component_handler2 *handler2;

    uint32_t latency; // when it was activated
    atomic_int restart_flags;
    atc_ring echoes; // of atc_unit_edit: values that the controller has yet to hear of
    bool takes_events;
    v3_param_id mapped[ATC_MIDI_CHANNELS][ATC_VST3_CONTROLLERS];
    v3_param_id program;
    int32_t program_steps;
    struct atc_vst3_traffic *traffic;
} atc_vst3;

// ---- vst3_objects.c

// Null if the object, which may be null, lacks the interface.
void *atc_vst3_query(void *object, const v3_tuid id);
void atc_vst3_release(void *object);

// For our objects: the answer to a query, and the counting of one that outlives the plugin.
v3_result atc_vst3_offer(void *self, const v3_tuid own, const v3_tuid asked, void **object);
uint32_t atc_vst3_uncounted(void *self);

// The first three functions of such an object's table.
#define ATC_VST3_UNCOUNTED(query) \
    .query_interface = (query), .ref = atc_vst3_uncounted, .unref = atc_vst3_uncounted

// Defines a query for an object that has one interface.
#define ATC_VST3_QUERY(name, id)                                            \
    static v3_result name(void *self, const v3_tuid asked, void **object) { \
        return atc_vst3_offer(self, id, asked, object);                     \
    }

struct v3_funknown **atc_vst3_application(void);

// ---- vst3_module.c

const char *atc_vst3_load(const char *bundle, atc_vst3_module *module);
void atc_vst3_unload(const atc_vst3_module *module);
const char *atc_vst3_scan(const char *bundle, struct json_object *list);

// Null if the module has no such plugin.
struct v3_component **atc_vst3_create(const atc_vst3_module *module, const char *class_id);

// ---- vst3_state.c

bool atc_vst3_save(atc_unit *unit, atc_bytes *state);
bool atc_vst3_restore(atc_unit *unit, const atc_bytes *state);

// Tells a new controller where the component stands.
void atc_vst3_share_state(atc_vst3 *self);

// ---- vst3_process.c

void atc_vst3_prepare_traffic(atc_vst3 *self);
void atc_vst3_process(atc_unit *unit, const atc_unit_block *block);

// ---- vst3_view.c

void *atc_vst3_run_loop(void);
bool atc_vst3_create_view(atc_unit *unit, atc_view_size *size, bool *resizable);
bool atc_vst3_attach_view(atc_unit *unit, unsigned long window);
void atc_vst3_resize_view(atc_unit *unit, atc_view_size wanted);
void atc_vst3_destroy_view(atc_unit *unit);

#endif

// A CLAP plugin's life on the main thread.
#include "plughost/clap.h"

#include "base/host.h"

#include <dlfcn.h>
#include <math.h>
#include <stdio.h>

// From CLAP's specification: the packaged headers leave these extensions out.
#define RENDER_ID "clap.render"
#define TAIL_ID "clap.tail"
typedef struct plugin_render {
    bool (*needs_real_time)(const clap_plugin_t *plugin);
    bool (*set_offline)(const clap_plugin_t *plugin, int32_t offline);
} plugin_render;
typedef struct plugin_tail {
    uint32_t (*get)(const clap_plugin_t *plugin);
} plugin_tail;

static const clap_plugin_t *plugin_of(const atc_unit *unit) {
    return ((const atc_clap *)unit)->plugin;
}

static const clap_plugin_factory_t *load(const char *bundle, const clap_plugin_entry_t **entry,
                                         const char **error) {
    void *library = atc_unit_load_library(bundle, error);
    if (library == NULL) {
        return NULL;
    }
    *entry = dlsym(library, "clap_entry");
    if (*entry == NULL || !clap_version_is_compatible((*entry)->clap_version)) {
        *error = "is not a CLAP plugin";
        return NULL;
    }
    const clap_plugin_factory_t *factory =
        (*entry)->init(bundle) ? (*entry)->get_factory(CLAP_PLUGIN_FACTORY_ID) : NULL;
    *error = factory != NULL ? NULL : "refused to start";
    return factory;
}

static bool is_instrument(const clap_plugin_descriptor_t *descriptor) {
    for (const char **feature = descriptor->features; feature != NULL && *feature != NULL;
         feature++) {
        if (strcmp(*feature, CLAP_PLUGIN_FEATURE_INSTRUMENT) == 0) {
            return true;
        }
    }
    return false;
}

static const char *scan(const char *bundle, struct json_object *list) {
    const char *error = NULL;
    const clap_plugin_entry_t *entry = NULL;
    const clap_plugin_factory_t *factory = load(bundle, &entry, &error);
    atc_host host;
    (void)atc_host_resolve(NULL, &host);
    atc_arena arena = {.host = &host};
    for (uint32_t i = 0; factory != NULL && i < factory->get_plugin_count(factory); i++) {
        const clap_plugin_descriptor_t *found = factory->get_plugin_descriptor(factory, i);
        if (found != NULL && found->id != NULL) {
            atc_unit_list(
                list,
                &(atc_plugin_info){.format = atc_unit_clap.name,
                                   .class_id = atc_unit_text(&arena, found->id, CLAP_PATH_SIZE),
                                   .name = atc_unit_text(&arena, found->name, CLAP_NAME_SIZE),
                                   .vendor = atc_unit_text(&arena, found->vendor, CLAP_NAME_SIZE),
                                   .version = atc_unit_text(&arena, found->version, CLAP_NAME_SIZE),
                                   .path = bundle,
                                   .instrument = is_instrument(found)});
        }
    }
    atc_arena_free(&arena);
    return error;
}

static const char *open_plugin(atc_unit *unit, const char *bundle, const char *class_id) {
    atc_clap *self = (atc_clap *)unit;
    const char *error = NULL;
    const clap_plugin_factory_t *factory = load(bundle, &self->entry, &error);
    if (factory == NULL) {
        return error;
    }
    atc_clap_init_host(self);
    unit->cuts = ATC_CUTS_NO_JUMPS;
    self->events =
        atc_must(atc_arena_allocate_raw(&unit->arena, ATC_UNIT_EVENTS + 1, sizeof *self->events));
    self->plugin = factory->create_plugin(factory, &self->host, class_id);
    if (self->plugin == NULL || !self->plugin->init(self->plugin)) {
        return "could not be created";
    }
    const plugin_render *render = atc_clap_extension(unit, RENDER_ID);
    if (render != NULL) {
        (void)render->set_offline(self->plugin, unit->setup.offline);
    }
    return NULL;
}

static void read_ports(atc_unit *unit, bool input, atc_buses *buses) {
    const clap_plugin_audio_ports_t *ports = atc_clap_extension(unit, CLAP_EXT_AUDIO_PORTS);
    buses->count = 0;
    for (uint32_t i = 0; ports != NULL && i < ports->count(plugin_of(unit), input); i++) {
        clap_audio_port_info_t port = {0};
        (void)ports->get(plugin_of(unit), i, input, &port);
        atc_unit_add_bus(unit, buses, (int32_t)port.channel_count);
    }
}

static const char *activate(atc_unit *unit) {
    atc_clap *self = (atc_clap *)unit;
    read_ports(unit, true, &unit->inputs);
    read_ports(unit, false, &unit->outputs);
    const clap_plugin_note_ports_t *notes = atc_clap_extension(unit, CLAP_EXT_NOTE_PORTS);
    clap_note_port_info_t port = {0};
    if (notes != NULL && notes->count(self->plugin, true) > 0) {
        (void)notes->get(self->plugin, 0, true, &port);
    }
    self->takes_midi =
        (port.supported_dialects & (CLAP_NOTE_DIALECT_MIDI | CLAP_NOTE_DIALECT_MIDI_MPE)) != 0;
    self->takes_notes = (port.supported_dialects & CLAP_NOTE_DIALECT_CLAP) != 0 &&
                        (!self->takes_midi || port.preferred_dialect == CLAP_NOTE_DIALECT_CLAP);
    return self->plugin->activate(self->plugin, unit->setup.sample_rate, 1,
                                  (uint32_t)unit->setup.block_frames)
               ? NULL
               : "refused to play at this sample rate";
}

static void deactivate(atc_unit *unit) {
    atc_clap *self = (atc_clap *)unit;
    if (self->processing) {
        atc_unit_on_audio_thread = true;
        self->plugin->stop_processing(self->plugin);
        atc_unit_on_audio_thread = false;
        self->processing = false;
    }
    self->plugin->deactivate(self->plugin);
}

static void close_plugin(atc_unit *unit) {
    const atc_clap *self = (atc_clap *)unit;
    self->plugin->destroy(self->plugin);
    self->entry->deinit();
}

static void idle(atc_unit *unit) {
    atc_clap *self = (atc_clap *)unit;
    if (atomic_exchange(&self->callback_wanted, false)) {
        self->plugin->on_main_thread(self->plugin);
    }
}

static void reset(atc_unit *unit) {
    plugin_of(unit)->reset(plugin_of(unit));
}

static uint32_t latency(atc_unit *unit) {
    const clap_plugin_latency_t *extension = atc_clap_extension(unit, CLAP_EXT_LATENCY);
    return extension != NULL ? extension->get(plugin_of(unit)) : 0;
}

static uint32_t tail(atc_unit *unit) {
    const plugin_tail *extension = atc_clap_extension(unit, TAIL_ID);
    return extension != NULL ? extension->get(plugin_of(unit)) : 0;
}

// ---- Parameters

static int32_t parameter_count(atc_unit *unit) {
    const clap_plugin_params_t *extension = atc_clap_extension(unit, CLAP_EXT_PARAMS);
    return extension != NULL ? (int32_t)extension->count(plugin_of(unit)) : 0;
}

static bool describe_parameter(atc_unit *unit, int32_t index, atc_arena *arena,
                               atc_plugin_parameter *parameter) {
    const clap_plugin_params_t *extension = atc_clap_extension(unit, CLAP_EXT_PARAMS);
    clap_param_info_t info = {0};
    if (!extension->get_info(plugin_of(unit), (uint32_t)index, &info) ||
        (info.flags & CLAP_PARAM_IS_HIDDEN) != 0) {
        return false;
    }
    double value = info.default_value;
    (void)extension->get_value(plugin_of(unit), info.id, &value);
    char text[CLAP_NAME_SIZE] = "";
    if (!extension->value_to_text(plugin_of(unit), info.id, value, text, sizeof text)) {
        (void)snprintf(text, sizeof text, "%g", value);
    }
    const double span = fmin(fabs(info.max_value - info.min_value), INT32_MAX);
    *parameter = (atc_plugin_parameter){
        .id = info.id,
        .name = atc_unit_text(arena, info.name, sizeof info.name),
        .text = atc_unit_text(arena, text, sizeof text),
        .value = value,
        .minimum = info.min_value,
        .maximum = info.max_value,
        .default_value = info.default_value,
        .steps = (info.flags & CLAP_PARAM_IS_STEPPED) != 0 ? (int32_t)span : 0,
        .read_only = (info.flags & CLAP_PARAM_IS_READONLY) != 0,
    };
    return true;
}

// ---- The window

static const clap_plugin_gui_t *view_of(const atc_unit *unit) {
    return atc_clap_extension(unit, CLAP_EXT_GUI);
}

static bool may_have_view(atc_unit *unit) {
    return view_of(unit) != NULL &&
           view_of(unit)->is_api_supported(plugin_of(unit), CLAP_WINDOW_API_X11, false);
}

static bool create_view(atc_unit *unit, atc_view_size *size, bool *resizable) {
    const clap_plugin_gui_t *view = view_of(unit);
    if (!view->create(plugin_of(unit), CLAP_WINDOW_API_X11, false)) {
        return false;
    }
    uint32_t width = 640;
    uint32_t height = 480;
    *resizable = view->can_resize(plugin_of(unit));
    (void)view->get_size(plugin_of(unit), &width, &height);
    *size = (atc_view_size){(int32_t)width, (int32_t)height};
    return true;
}

static bool attach_view(atc_unit *unit, unsigned long window) {
    if (!view_of(unit)->set_parent(plugin_of(unit),
                                   &(clap_window_t){.api = CLAP_WINDOW_API_X11, .x11 = window})) {
        return false;
    }
    (void)view_of(unit)->show(plugin_of(unit));
    return true;
}

static void resize_view(atc_unit *unit, atc_view_size wanted) {
    uint32_t width = (uint32_t)wanted.width;
    uint32_t height = (uint32_t)wanted.height;
    (void)view_of(unit)->adjust_size(plugin_of(unit), &width, &height);
    (void)view_of(unit)->set_size(plugin_of(unit), width, height);
}

static void destroy_view(atc_unit *unit) {
    (void)view_of(unit)->hide(plugin_of(unit));
    view_of(unit)->destroy(plugin_of(unit));
    atc_unit_send_edit(unit, CLAP_INVALID_ID, 0); // for a block that takes its last edits
}

const atc_unit_format atc_unit_clap = {
    .name = "clap",
    .size = sizeof(atc_clap),
    .scan = scan,
    .open = open_plugin,
    .activate = activate,
    .deactivate = deactivate,
    .close = close_plugin,
    .idle = idle,
    .process = atc_clap_process,
    .reset = reset,
    .latency = latency,
    .tail = tail,
    .save = atc_clap_save,
    .restore = atc_clap_restore,
    .parameter_count = parameter_count,
    .parameter = describe_parameter,
    .set = atc_unit_send_edit,
    .may_have_view = may_have_view,
    .create_view = create_view,
    .attach_view = attach_view,
    .resize_view = resize_view,
    .destroy_view = destroy_view,
};

// A VST3's life on the main thread.
#include "plughost/vst3.h"

#include <stdio.h>
#include <stdlib.h>

#define STEREO (V3_SPEAKER_L | V3_SPEAKER_R)

// ---- What the controller tells us

static v3_result mark_gesture(void *handler, v3_param_id parameter) {
    (void)handler;
    (void)parameter;
    return V3_OK;
}

static v3_result perform_edit(void *handler, v3_param_id parameter, double value) {
    atc_unit_send_edit(&ATC_OWNER(handler, atc_vst3, handler)->unit, parameter, value);
    return V3_OK;
}

static v3_result restart_component(void *handler, int32_t flags) {
    atomic_fetch_or(&ATC_OWNER(handler, atc_vst3, handler)->restart_flags, flags);
    return V3_OK;
}

static v3_result set_dirty(void *handler, v3_bool dirty) {
    atomic_fetch_add(&ATC_OWNER(handler, atc_vst3, handler2)->unit.changes, dirty != 0);
    return V3_OK;
}

static v3_result refuse_editor(void *handler, const char *name) {
    (void)handler;
    (void)name;
    return V3_FALSE;
}

static v3_result mark_group(void *handler) {
    (void)handler;
    return V3_OK;
}

static v3_result query_handler(void *handler, const v3_tuid asked, void **object) {
    return v3_tuid_match(asked, v3_component_handler2_iid)
               ? atc_vst3_offer(&ATC_OWNER(handler, atc_vst3, handler)->handler2, asked, asked,
                                object)
               : atc_vst3_offer(handler, v3_component_handler_iid, asked, object);
}

static v3_result query_handler2(void *handler, const v3_tuid asked, void **object) {
    return query_handler(&ATC_OWNER(handler, atc_vst3, handler2)->handler, asked, object);
}

static const struct v3_component_handler handler_functions = {
    ATC_VST3_UNCOUNTED(query_handler), .begin_edit = mark_gesture, .perform_edit = perform_edit,
    .end_edit = mark_gesture, .restart_component = restart_component};

static const struct v3_component_handler2 handler2_functions = {
    ATC_VST3_UNCOUNTED(query_handler2), .set_dirty = set_dirty,
    .request_open_editor = refuse_editor, .start_group_edit = mark_group,
    .finish_group_edit = mark_group};

// ---- Opening and closing

static struct v3_edit_controller **create_controller(const atc_vst3 *self) {
    struct v3_plugin_factory **factory = self->module.factory;
    v3_tuid class_id = {0};
    void *created = NULL;
    if ((*self->component)->get_controller_class_id(self->component, class_id) != V3_OK ||
        (*factory)->create_instance(factory, class_id, v3_edit_controller_iid, &created) != V3_OK ||
        created == NULL) {
        return NULL;
    }
    struct v3_edit_controller **controller = created;
    return (*controller)->initialize(controller, atc_vst3_application()) == V3_OK ? controller
                                                                                  : NULL;
}

static void connect_controller(atc_vst3 *self) {
    self->controller = atc_vst3_query(self->component, v3_edit_controller_iid);
    if (self->controller == NULL) {
        self->controller = create_controller(self);
        self->separate_controller = self->controller != NULL;
    }
    if (self->controller != NULL) {
        self->handler = &handler_functions;
        self->handler2 = &handler2_functions;
        (void)(*self->controller)->set_component_handler(self->controller, (void *)&self->handler);
    }
    if (self->separate_controller) {
        struct v3_connection_point ***points = self->points;
        points[0] = atc_vst3_query(self->component, v3_connection_point_iid);
        points[1] = atc_vst3_query(self->controller, v3_connection_point_iid);
        for (size_t i = 0; i < 2 && points[0] != NULL && points[1] != NULL; i++) {
            (void)(*points[i])->connect(points[i], points[1 - i]);
        }
        atc_vst3_share_state(self);
    }
}

// One that does not say may need it.
static bool needs_context(const atc_vst3 *self) {
    struct v3_process_context_requirements **needs =
        atc_vst3_query(self->processor, v3_process_context_requirements_iid);
    const bool needed = needs == NULL || (*needs)->get_process_context_requirements(needs) != 0;
    atc_vst3_release(needs);
    return needed;
}

static const char *open_plugin(atc_unit *unit, const char *bundle, const char *class_id) {
    atc_vst3 *self = (atc_vst3 *)unit;
    const char *error = atc_vst3_load(bundle, &self->module);
    if (error != NULL) {
        return error;
    }
    if (atc_ring_init(&self->echoes, &unit->arena, ATC_UNIT_EDITS, sizeof(atc_unit_edit)) !=
        ATC_OK) {
        abort();
    }
    atc_vst3_prepare_traffic(self);
    self->component = atc_vst3_create(&self->module, class_id);
    if (self->component == NULL ||
        (*self->component)->initialize(self->component, atc_vst3_application()) != V3_OK) {
        return "could not be created";
    }
    self->processor = atc_vst3_query(self->component, v3_audio_processor_iid);
    if (self->processor == NULL ||
        (*self->processor)->can_process_sample_size(self->processor, V3_SAMPLE_32) != V3_OK) {
        return "cannot process 32-bit sound";
    }
    unit->cuts = needs_context(self) ? ATC_CUTS_ALL : ATC_CUTS_NONE;
    connect_controller(self);
    return NULL;
}

static void close_plugin(atc_unit *unit) {
    atc_vst3 *self = (atc_vst3 *)unit;
    struct v3_connection_point ***points = self->points;
    for (size_t i = 0; i < 2 && points[0] != NULL && points[1] != NULL; i++) {
        (void)(*points[i])->disconnect(points[i], points[1 - i]);
    }
    atc_vst3_release(points[0]);
    atc_vst3_release(points[1]);
    if (self->controller != NULL) {
        (void)(*self->controller)->set_component_handler(self->controller, NULL);
        if (self->separate_controller) {
            (void)(*self->controller)->terminate(self->controller);
        }
    }
    atc_vst3_release(self->controller);
    atc_vst3_release(self->processor);
    (void)(*self->component)->terminate(self->component);
    atc_vst3_release(self->component);
    atc_vst3_unload(&self->module);
}

// ---- Activating

static int32_t count_buses(const atc_vst3 *self, int32_t direction) {
    return atc_min32((*self->component)->get_bus_count(self->component, V3_AUDIO, direction),
                     ATC_UNIT_BUSES);
}

// With `stereo`, asks for that on the main buses; otherwise confirms the plugin's own layout.
static bool arrange_buses(const atc_vst3 *self, bool stereo) {
    struct v3_audio_processor **processor = self->processor;
    v3_speaker_arrangement layouts[2][ATC_UNIT_BUSES] = {0};
    for (int32_t direction = V3_INPUT; direction <= V3_OUTPUT; direction++) {
        for (int32_t i = 0; i < count_buses(self, direction); i++) {
            (void)(*processor)
                ->get_bus_arrangement(processor, direction, i, &layouts[direction][i]);
        }
        layouts[direction][0] = stereo ? STEREO : layouts[direction][0];
    }
    return (*processor)
               ->set_bus_arrangements(processor, layouts[V3_INPUT], count_buses(self, V3_INPUT),
                                      layouts[V3_OUTPUT], count_buses(self, V3_OUTPUT)) == V3_OK;
}

// Buses that are not used still get buffers, which plugins count on.
static void activate_buses(atc_vst3 *self, int32_t direction, int32_t used, atc_buses *buses) {
    struct v3_component **component = self->component;
    buses->count = 0;
    for (int32_t i = 0; i < count_buses(self, direction); i++) {
        struct v3_bus_info info = {0};
        (void)(*component)->get_bus_info(component, V3_AUDIO, direction, i, &info);
        (void)(*component)
            ->activate_bus(component, V3_AUDIO, direction, i,
                           i < used || (info.flags & V3_DEFAULT_ACTIVE) != 0);
        (void)(*component)->get_bus_info(component, V3_AUDIO, direction, i, &info);
        atc_unit_add_bus(&self->unit, buses, info.channel_count);
    }
}

static int32_t parameter_count(atc_unit *unit) {
    struct v3_edit_controller **controller = ((atc_vst3 *)unit)->controller;
    return controller != NULL ? (*controller)->get_parameter_count(controller) : 0;
}

static bool read_parameter(const atc_vst3 *self, int32_t index, struct v3_param_info *info) {
    *info = (struct v3_param_info){0};
    return (*self->controller)->get_parameter_info(self->controller, index, info) == V3_OK;
}

static void map_controllers(atc_vst3 *self) {
    struct v3_midi_mapping **mapping =
        self->takes_events ? atc_vst3_query(self->controller, v3_midi_mapping_iid) : NULL;
    for (int16_t channel = 0; channel < ATC_MIDI_CHANNELS; channel++) {
        for (int16_t number = 0; number < (int16_t)ATC_VST3_CONTROLLERS; number++) {
            v3_param_id *id = &self->mapped[channel][number];
            if (mapping == NULL || (*mapping)->get_midi_controller_assignment(
                                       mapping, 0, channel, number, id) != V3_OK) {
                *id = ATC_VST3_NO_PARAMETER;
            }
        }
    }
    atc_vst3_release(mapping);
    self->program_steps = 0;
    for (int32_t i = 0; i < parameter_count(&self->unit) && self->program_steps == 0; i++) {
        struct v3_param_info info;
        if (read_parameter(self, i, &info) && (info.flags & V3_PARAM_PROGRAM_CHANGE) != 0) {
            self->program = info.param_id;
            self->program_steps = info.step_count;
        }
    }
}

static uint32_t latency(atc_unit *unit) {
    struct v3_audio_processor **processor = ((atc_vst3 *)unit)->processor;
    return (*processor)->get_latency_samples(processor);
}

static const char *activate(atc_unit *unit) {
    atc_vst3 *self = (atc_vst3 *)unit;
    struct v3_component **component = self->component;
    if (!arrange_buses(self, true)) {
        (void)arrange_buses(self, false);
    }
    activate_buses(self, V3_INPUT, 2, &unit->inputs);
    activate_buses(self, V3_OUTPUT, 1, &unit->outputs);
    self->takes_events = (*component)->get_bus_count(component, V3_EVENT, V3_INPUT) > 0;
    if (self->takes_events) {
        (void)(*component)->activate_bus(component, V3_EVENT, V3_INPUT, 0, true);
    }
    struct v3_process_setup setup = {unit->setup.offline ? V3_OFFLINE : V3_REALTIME, V3_SAMPLE_32,
                                     unit->setup.block_frames, unit->setup.sample_rate};
    if ((*self->processor)->setup_processing(self->processor, &setup) != V3_OK ||
        (*component)->set_active(component, true) != V3_OK) {
        return "refused to play at this sample rate";
    }
    map_controllers(self);
    self->latency = latency(unit);
    atomic_store(&self->restart_flags, 0);
    (void)(*self->processor)->set_processing(self->processor, true);
    return NULL;
}

static void deactivate(atc_unit *unit) {
    const atc_vst3 *self = (atc_vst3 *)unit;
    (void)(*self->processor)->set_processing(self->processor, false);
    (void)(*self->component)->set_active(self->component, false);
}

static void reset(atc_unit *unit) {
    struct v3_audio_processor **processor = ((atc_vst3 *)unit)->processor;
    (void)(*processor)->set_processing(processor, false);
    (void)(*processor)->set_processing(processor, true);
}

static uint32_t tail(atc_unit *unit) {
    struct v3_audio_processor **processor = ((atc_vst3 *)unit)->processor;
    return (*processor)->get_tail_samples(processor);
}

static void idle(atc_unit *unit) {
    atc_vst3 *self = (atc_vst3 *)unit;
    for (uint32_t left = atc_ring_waiting(&self->echoes); left > 0; left--) {
        const atc_unit_edit *echo = atc_ring_peek(&self->echoes);
        if (self->controller != NULL) {
            (void)(*self->controller)
                ->set_parameter_normalised(self->controller, echo->parameter, echo->value);
        }
        atc_ring_pop(&self->echoes);
    }
    const int32_t flags = atomic_exchange(&self->restart_flags, 0);
    if ((flags & (V3_RESTART_RELOAD_COMPONENT | V3_RESTART_IO_CHANGED |
                  V3_RESTART_MIDI_CC_ASSIGNMENT_CHANGED)) != 0 ||
        ((flags & V3_RESTART_LATENCY_CHANGED) != 0 && latency(unit) != self->latency)) {
        atomic_store(&unit->restart_wanted, true);
    }
    atomic_fetch_add(&unit->changes, flags != 0);
}

// ---- Parameters

// One that is there only to carry a controller. A real one that is also mapped can be automated.
static bool stands_in(const atc_vst3 *self, const struct v3_param_info *info) {
    for (size_t channel = 0; channel < ATC_MIDI_CHANNELS; channel++) {
        for (size_t number = 0; number < ATC_VST3_CONTROLLERS; number++) {
            if (self->mapped[channel][number] == info->param_id) {
                return (info->flags & V3_PARAM_CAN_AUTOMATE) == 0;
            }
        }
    }
    return false;
}

static bool describe_parameter(atc_unit *unit, int32_t index, atc_arena *arena,
                               atc_plugin_parameter *parameter) {
    const atc_vst3 *self = (atc_vst3 *)unit;
    struct v3_edit_controller **controller = self->controller;
    struct v3_param_info info;
    if (!read_parameter(self, index, &info) || (info.flags & V3_PARAM_IS_HIDDEN) != 0 ||
        stands_in(self, &info)) {
        return false;
    }
    const double value = (*controller)->get_parameter_normalised(controller, info.param_id);
    v3_str_128 shown = {0};
    (void)(*controller)->get_parameter_string_for_value(controller, info.param_id, value, shown);
    const char *units = atc_unit_wide_text(arena, info.units, ATC_COUNT(info.units));
    char text[1024];
    (void)snprintf(text, sizeof text, "%s%s%s", atc_unit_wide_text(arena, shown, ATC_COUNT(shown)),
                   units[0] != '\0' ? " " : "", units);
    *parameter = (atc_plugin_parameter){
        .id = info.param_id,
        .name = atc_unit_wide_text(arena, info.title, ATC_COUNT(info.title)),
        .text = atc_must(atc_arena_copy_text(arena, text)),
        .value = value,
        .maximum = 1,
        .default_value = info.default_normalised_value,
        .steps = info.step_count,
        .read_only = (info.flags & V3_PARAM_READ_ONLY) != 0,
    };
    return true;
}

static void set(atc_unit *unit, uint32_t parameter, double value) {
    struct v3_edit_controller **controller = ((atc_vst3 *)unit)->controller;
    (void)(*controller)->set_parameter_normalised(controller, parameter, value);
    atc_unit_send_edit(unit, parameter, value);
}

// Only creating a view would tell, and that can be slow.
static bool may_have_view(atc_unit *unit) {
    return ((atc_vst3 *)unit)->controller != NULL;
}

const atc_unit_format atc_unit_vst3 = {
    .name = "vst3",
    .size = sizeof(atc_vst3),
    .scan = atc_vst3_scan,
    .open = open_plugin,
    .activate = activate,
    .deactivate = deactivate,
    .close = close_plugin,
    .idle = idle,
    .process = atc_vst3_process,
    .reset = reset,
    .latency = latency,
    .tail = tail,
    .save = atc_vst3_save,
    .restore = atc_vst3_restore,
    .parameter_count = parameter_count,
    .parameter = describe_parameter,
    .set = set,
    .may_have_view = may_have_view,
    .create_view = atc_vst3_create_view,
    .attach_view = atc_vst3_attach_view,
    .resize_view = atc_vst3_resize_view,
    .destroy_view = atc_vst3_destroy_view,
};

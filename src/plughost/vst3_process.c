// One block of a VST3: its events, parameter changes and context.
#include "plughost/vst3.h"

#include <math.h>

#define MOST_QUEUES (ATC_MIDI_CHANNELS * ATC_VST3_CONTROLLERS + 1024)
#define MOST_POINTS 512 // only the memory that is used is ever touched
#define CLOCKS_PER_QUARTER 24

typedef struct queue {
    const struct v3_param_value_queue *functions;
    v3_param_id parameter;
    int32_t count;
    int32_t offsets[MOST_POINTS];
    double values[MOST_POINTS];
} queue;

typedef struct changes {
    const struct v3_param_changes *functions;
    int32_t count;
    queue queues[MOST_QUEUES];
} changes;

typedef struct event_list {
    const struct v3_event_list *functions;
    uint32_t count;
    struct v3_event *events; // null in the list that takes the plugin's own, and drops them
} event_list;

struct atc_vst3_traffic {
    changes changes_in, changes_out;
    event_list events_in, events_out;
    struct v3_event events[ATC_UNIT_EVENTS];
    struct v3_audio_bus_buffers inputs[ATC_UNIT_BUSES], outputs[ATC_UNIT_BUSES];
};

// ---- Parameter changes

static v3_param_id get_parameter(void *object) {
    return ((queue *)object)->parameter;
}

static int32_t count_points(void *object) {
    return ((queue *)object)->count;
}

static v3_result get_point(void *object, int32_t index, int32_t *offset, double *value) {
    const queue *self = object;
    if (index < 0 || index >= self->count) {
        return V3_INVALID_ARG;
    }
    *offset = self->offsets[index];
    *value = self->values[index];
    return V3_OK;
}

// A full queue keeps the newest value in its last place.
static v3_result add_point(void *object, int32_t offset, double value, int32_t *index) {
    queue *self = object;
    self->count = atc_min32(self->count + 1, MOST_POINTS);
    self->offsets[self->count - 1] = offset;
    self->values[self->count - 1] = value;
    if (index != NULL) {
        *index = self->count - 1;
    }
    return V3_OK;
}

static int32_t count_queues(void *object) {
    return ((changes *)object)->count;
}

static struct v3_param_value_queue **get_queue(void *object, int32_t index) {
    changes *self = object;
    return index >= 0 && index < self->count ? (void *)&self->queues[index] : NULL;
}

ATC_VST3_QUERY(query_queue, v3_param_value_queue_iid)

static struct v3_param_value_queue **add_queue(void *object, v3_param_id *parameter,
                                               int32_t *index) {
    static const struct v3_param_value_queue functions = {
        ATC_VST3_UNCOUNTED(query_queue), .get_param_id = get_parameter,
        .get_point_count = count_points, .get_point = get_point, .add_point = add_point};
    changes *self = object;
    int32_t at = 0;
    while (at < self->count && self->queues[at].parameter != *parameter) {
        at++;
    }
    if (at == self->count && at < MOST_QUEUES) {
        queue *added = &self->queues[self->count++];
        added->functions = &functions;
        added->parameter = *parameter;
        added->count = 0;
    }
    if (index != NULL) {
        *index = at;
    }
    return get_queue(self, at);
}

// ---- Events

static uint32_t count_events(void *object) {
    return ((event_list *)object)->count;
}

static v3_result get_event(void *object, int32_t index, struct v3_event *event) {
    const event_list *self = object;
    if (index < 0 || (uint32_t)index >= self->count) {
        return V3_INVALID_ARG;
    }
    *event = self->events[index];
    return V3_OK;
}

static v3_result drop_event(void *object, struct v3_event *event) {
    (void)object;
    (void)event;
    return V3_OK;
}

ATC_VST3_QUERY(query_changes, v3_param_changes_iid)
ATC_VST3_QUERY(query_events, v3_event_list_iid)

void atc_vst3_prepare_traffic(atc_vst3 *self) {
    static const struct v3_param_changes change_functions = {
        ATC_VST3_UNCOUNTED(query_changes), .get_param_count = count_queues,
        .get_param_data = get_queue, .add_param_data = add_queue};
    static const struct v3_event_list event_functions = {
        ATC_VST3_UNCOUNTED(query_events), .get_event_count = count_events, .get_event = get_event,
        .add_event = drop_event};
    struct atc_vst3_traffic *traffic =
        atc_must(atc_arena_allocate_raw(&self->unit.arena, 1, sizeof *traffic));
    traffic->changes_in.functions = traffic->changes_out.functions = &change_functions;
    traffic->events_in = (event_list){&event_functions, 0, traffic->events};
    traffic->events_out = (event_list){&event_functions, 0, NULL};
    self->traffic = traffic;
}

static void change(atc_vst3 *self, v3_param_id parameter, uint32_t offset, double value) {
    void *found = parameter != ATC_VST3_NO_PARAMETER
                      ? add_queue(&self->traffic->changes_in, &parameter, NULL)
                      : NULL;
    if (found != NULL) {
        (void)add_point(found, (int32_t)offset, atc_clamp(value, 0, 1), NULL);
    }
}

static void echo(atc_vst3 *self, v3_param_id parameter, double value) {
    atc_unit_edit *edit =
        parameter != ATC_VST3_NO_PARAMETER ? atc_ring_reserve(&self->echoes) : NULL;
    if (edit != NULL) {
        *edit = (atc_unit_edit){parameter, atc_clamp(value, 0, 1)};
        atc_ring_commit(&self->echoes);
    }
}

static void add_event(atc_vst3 *self, const atc_message *message,
                      const atc_effect_context *context) {
    // Rounded up, since some plugins cut off the fraction when they scale it back.
    const float level = fminf(1, nextafterf(message->value / 127, message->value));
    const int16_t channel = message->channel;
    const int16_t key = message->number;
    struct v3_event event = {.sample_offset = (int32_t)message->offset,
                             .ppq_position =
                                 atc_effect_context_after(context, (int32_t)message->offset,
                                                          self->unit.setup.sample_rate)
                                     .position};
    if (message->type == ATC_MESSAGE_NOTE_ON) {
        event.type = V3_EVENT_NOTE_ON;
        event.note_on = (struct v3_event_note_on){channel, key, .velocity = level, .note_id = -1};
    } else if (message->type == ATC_MESSAGE_NOTE_OFF) {
        event.type = V3_EVENT_NOTE_OFF;
        event.note_off = (struct v3_event_note_off){channel, key, level, .note_id = -1};
    } else if (message->type == ATC_MESSAGE_KEY_PRESSURE) {
        event.type = V3_EVENT_POLY_PRESSURE;
        event.poly_pressure = (struct v3_event_poly_pressure){channel, key, level, -1};
    } else {
        event.type = V3_EVENT_DATA;
        event.data = (struct v3_event_data){message->data_size, 0, message->data};
    }
    if (self->takes_events) {
        self->traffic->events[self->traffic->events_in.count++] = event;
    }
}

// VST3 has no controllers: each stands for a parameter that the plugin has named.
static void translate(atc_vst3 *self, const atc_unit_event *event,
                      const atc_effect_context *context) {
    const atc_message *message = &event->message;
    const v3_param_id *mapped = self->mapped[message->channel % ATC_MIDI_CHANNELS];
    switch (message->type) {
    case ATC_MESSAGE_CONTROL:
        change(self, mapped[message->number % 128], message->offset, message->value / 127.0);
        break;
    case ATC_MESSAGE_CHANNEL_PRESSURE:
        change(self, mapped[ATC_VST3_PRESSURE], message->offset, message->value / 127.0);
        break;
    case ATC_MESSAGE_BEND:
        change(self, mapped[ATC_VST3_BEND], message->offset, (message->value + 8192.0) / 16384);
        break;
    case ATC_MESSAGE_PROGRAM:
        if (message->number <= self->program_steps && self->program_steps > 0) {
            const double value = (double)message->number / self->program_steps;
            change(self, self->program, message->offset, value);
            echo(self, self->program, value);
        }
        break;
    case ATC_WIRE_PARAMETER:
        change(self, event->parameter, message->offset, event->value);
        echo(self, event->parameter, event->value);
        break;
    case ATC_UNIT_EDIT:
        change(self, event->parameter, message->offset, event->value);
        break;
    default:
        add_event(self, message, context);
        break;
    }
}

// ---- The block

static struct v3_process_context context_of(const atc_unit_block *block, double rate) {
    const atc_effect_context *context = &block->context;
    const double clocks = context->position * CLOCKS_PER_QUARTER;
    const double clock_frames = 60 * rate / (context->tempo * CLOCKS_PER_QUARTER);
    return (struct v3_process_context){
        .state = V3_PROCESS_CTX_PROJECT_TIME_VALID | V3_PROCESS_CTX_TEMPO_VALID |
                 V3_PROCESS_CTX_BAR_POSITION_VALID | V3_PROCESS_CTX_CYCLE_VALID |
                 V3_PROCESS_CTX_TIME_SIG_VALID | V3_PROCESS_CTX_CONT_TIME_VALID |
                 V3_PROCESS_CTX_NEXT_CLOCK_VALID |
                 (context->playing ? V3_PROCESS_CTX_PLAYING : 0U) |
                 (context->looping ? V3_PROCESS_CTX_CYCLE_ACTIVE : 0U),
        .sample_rate = rate,
        .project_time_in_samples = llround(context->seconds * rate),
        .continuous_time_in_samples = block->steady_frame,
        .project_time_quarters = context->position,
        .bar_position_quarters = context->bar_start,
        .cycle_start_quarters = context->loop_start,
        .cycle_end_quarters = context->loop_end,
        .bpm = context->tempo,
        .time_sig_numerator = context->numerator,
        .time_sig_denom = context->denominator,
        .samples_to_next_clock = (int32_t)lround((round(clocks) - clocks) * clock_frames),
    };
}

static void point_at(const atc_buses *buses, struct v3_audio_bus_buffers *buffers) {
    for (int32_t i = 0; i < buses->count; i++) {
        buffers[i] = (struct v3_audio_bus_buffers){.num_channels = buses->buses[i].channel_count,
                                                   .channel_buffers_32 = buses->buses[i].channels};
    }
}

void atc_vst3_process(atc_unit *unit, const atc_unit_block *block) {
    atc_vst3 *self = (atc_vst3 *)unit;
    struct atc_vst3_traffic *traffic = self->traffic;
    traffic->changes_in.count = traffic->changes_out.count = 0;
    traffic->events_in.count = 0;
    for (int32_t i = 0; i < block->event_count; i++) {
        translate(self, &block->events[i], &block->context);
    }
    point_at(&unit->inputs, traffic->inputs);
    point_at(&unit->outputs, traffic->outputs);
    struct v3_process_context context = context_of(block, unit->setup.sample_rate);
    struct v3_process_data data = {
        .process_mode = unit->setup.offline ? V3_OFFLINE : V3_REALTIME,
        .symbolic_sample_size = V3_SAMPLE_32,
        .nframes = block->frames,
        .num_input_buses = unit->inputs.count,
        .num_output_buses = unit->outputs.count,
        .inputs = unit->inputs.count > 0 ? traffic->inputs : NULL,
        .outputs = unit->outputs.count > 0 ? traffic->outputs : NULL,
        .input_params = (void *)&traffic->changes_in,
        .output_params = (void *)&traffic->changes_out,
        .input_events = (void *)&traffic->events_in,
        .output_events = (void *)&traffic->events_out,
        .ctx = &context,
    };
    (void)(*self->processor)->process(self->processor, &data);
    for (int32_t i = 0; i < traffic->changes_out.count; i++) {
        const queue *changed = &traffic->changes_out.queues[i];
        if (changed->count > 0) {
            echo(self, changed->parameter, changed->values[changed->count - 1]);
        }
    }
}

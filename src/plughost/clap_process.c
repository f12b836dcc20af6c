// One block of a CLAP plugin.
#include "plughost/clap.h"

#include "attacca/midi.h"
#include "plughost/window.h"

#include <math.h>
#include <stdlib.h>

#define ALL_SOUND_OFF 120

static atc_clap_event *add(atc_clap *self, uint16_t type, size_t size, uint32_t offset) {
    atc_clap_event *event = &self->events[self->event_count++];
    memset(event, 0, sizeof *event);
    event->header =
        (clap_event_header_t){(uint32_t)size, offset, CLAP_CORE_EVENT_SPACE_ID, type, 0};
    return event;
}

static void add_note(atc_clap *self, uint16_t type, const atc_message *message, int16_t key) {
    clap_event_note_t *note = &add(self, type, sizeof *note, message->offset)->note;
    note->note_id = -1;
    note->channel = message->channel;
    note->key = key;
    note->velocity = message->value / 127.0;
}

// For a plugin that takes no MIDI, bend and pressure become expressions of the channel's notes.
static void add_expression(atc_clap *self, const atc_message *message) {
    const bool bend = message->type == ATC_MESSAGE_BEND;
    clap_event_note_expression_t *event =
        &add(self, CLAP_EVENT_NOTE_EXPRESSION, sizeof *event, message->offset)->expression;
    event->expression_id = bend ? CLAP_NOTE_EXPRESSION_TUNING : CLAP_NOTE_EXPRESSION_PRESSURE;
    event->note_id = -1;
    event->channel = message->channel;
    event->key = (int16_t)(message->type == ATC_MESSAGE_KEY_PRESSURE ? message->number : -1);
    event->value = bend ? message->value * 2 / 8192.0 : message->value / 127.0;
}

static void add_midi(atc_clap *self, const atc_message *message) {
    uint8_t bytes[3] = {0};
    if (message->type == ATC_MESSAGE_SYSEX) {
        clap_event_midi_sysex_t *event =
            &add(self, CLAP_EVENT_MIDI_SYSEX, sizeof *event, message->offset)->sysex;
        event->buffer = message->data;
        event->size = message->data_size;
    } else if (atc_midi_encode(message, bytes) > 0) {
        clap_event_midi_t *event =
            &add(self, CLAP_EVENT_MIDI, sizeof *event, message->offset)->midi;
        memcpy(event->data, bytes, sizeof bytes);
    }
}

static void add_message(atc_clap *self, const atc_message *message) {
    const uint8_t type = message->type;
    if (self->takes_notes && type <= ATC_MESSAGE_NOTE_ON) {
        add_note(self, type == ATC_MESSAGE_NOTE_ON ? CLAP_EVENT_NOTE_ON : CLAP_EVENT_NOTE_OFF,
                 message, message->number);
    } else if (self->takes_notes && type == ATC_MESSAGE_CONTROL &&
               message->number == ALL_SOUND_OFF) {
        add_note(self, CLAP_EVENT_NOTE_CHOKE, message, -1);
    } else if (self->takes_midi) {
        add_midi(self, message);
    } else if (self->takes_notes && (type == ATC_MESSAGE_BEND || type == ATC_MESSAGE_KEY_PRESSURE ||
                                     type == ATC_MESSAGE_CHANNEL_PRESSURE)) {
        add_expression(self, message);
    }
}

static void add_parameter(atc_clap *self, const atc_unit_event *change) {
    clap_event_param_value_t *event =
        &add(self, CLAP_EVENT_PARAM_VALUE, sizeof *event, change->message.offset)->parameter;
    event->param_id = change->parameter;
    event->note_id = event->port_index = event->channel = event->key = -1;
    event->value = change->value;
}

static uint32_t count_events(const clap_input_events_t *list) {
    return ((const atc_clap *)list->ctx)->event_count;
}

static const clap_event_header_t *get_event(const clap_input_events_t *list, uint32_t index) {
    const atc_clap *self = list->ctx;
    return index < self->event_count ? &self->events[index].header : NULL;
}

// Meters send values too, so these count as edits only while the user can make any.
static bool take_event(const clap_output_events_t *list, const clap_event_header_t *event) {
    if (event->space_id == CLAP_CORE_EVENT_SPACE_ID && event->type == CLAP_EVENT_PARAM_VALUE &&
        atc_window_is_open()) {
        atomic_fetch_add(&((atc_unit *)list->ctx)->changes, 1);
    }
    return true;
}

static int64_t fixed_point(double value) {
    return llround(value * (double)CLAP_BEATTIME_FACTOR);
}

static clap_event_transport_t transport_of(const atc_effect_context *context) {
    const double quarter = 60 / context->tempo;
    return (clap_event_transport_t){
        .header = {sizeof(clap_event_transport_t), 0, CLAP_CORE_EVENT_SPACE_ID,
                   CLAP_EVENT_TRANSPORT, 0},
        .flags = CLAP_TRANSPORT_HAS_TEMPO | CLAP_TRANSPORT_HAS_BEATS_TIMELINE |
                 CLAP_TRANSPORT_HAS_SECONDS_TIMELINE | CLAP_TRANSPORT_HAS_TIME_SIGNATURE |
                 (context->playing ? CLAP_TRANSPORT_IS_PLAYING : 0U) |
                 (context->looping ? CLAP_TRANSPORT_IS_LOOP_ACTIVE : 0U),
        .song_pos_beats = fixed_point(context->position),
        .song_pos_seconds = fixed_point(context->seconds),
        .tempo = context->tempo,
        .loop_start_beats = fixed_point(context->loop_start),
        .loop_end_beats = fixed_point(context->loop_end),
        .loop_start_seconds =
            fixed_point(context->seconds + (context->loop_start - context->position) * quarter),
        .loop_end_seconds =
            fixed_point(context->seconds + (context->loop_end - context->position) * quarter),
        .bar_start = fixed_point(context->bar_start),
        .bar_number = context->bar,
        .tsig_num = (uint16_t)context->numerator,
        .tsig_denom = (uint16_t)context->denominator,
    };
}

static void point_at(const atc_buses *buses, clap_audio_buffer_t *buffers) {
    for (int32_t i = 0; i < buses->count; i++) {
        buffers[i] =
            (clap_audio_buffer_t){.data32 = buses->buses[i].channels,
                                  .channel_count = (uint32_t)buses->buses[i].channel_count};
    }
}

// Among the other events, which are in order of time.
static void add_jump(atc_clap *self, const atc_unit_block *block) {
    const uint32_t offset = (uint32_t)block->jump_offset;
    uint32_t at = self->event_count++;
    for (; at > 0 && self->events[at - 1].header.time >= offset; at--) {
        self->events[at] = self->events[at - 1];
    }
    self->events[at].transport = transport_of(&block->jump);
    self->events[at].header.time = offset;
}

void atc_clap_process(atc_unit *unit, const atc_unit_block *block) {
    atc_clap *self = (atc_clap *)unit;
    if (!self->processing && !(self->processing = self->plugin->start_processing(self->plugin))) {
        abort();
    }
    self->event_count = 0;
    for (int32_t i = 0; i < block->event_count; i++) {
        const atc_unit_event *event = &block->events[i];
        if (event->message.type <= ATC_MESSAGE_SYSEX) {
            add_message(self, &event->message);
        } else if (event->parameter != CLAP_INVALID_ID) {
            add_parameter(self, event);
        }
    }
    if (block->jump_offset > 0) {
        add_jump(self, block);
    }
    point_at(&unit->inputs, self->inputs);
    point_at(&unit->outputs, self->outputs);
    const clap_event_transport_t transport = transport_of(&block->context);
    const clap_process_t process = {
        .steady_time = block->steady_frame,
        .frames_count = (uint32_t)block->frames,
        .transport = &transport,
        .audio_inputs = self->inputs,
        .audio_outputs = self->outputs,
        .audio_inputs_count = (uint32_t)unit->inputs.count,
        .audio_outputs_count = (uint32_t)unit->outputs.count,
        .in_events = &(clap_input_events_t){self, count_events, get_event},
        .out_events = &(clap_output_events_t){unit, take_event},
    };
    // Silence in place of a block that failed would end up in a stem.
    if (self->plugin->process(self->plugin, &process) == CLAP_PROCESS_ERROR) {
        abort();
    }
}

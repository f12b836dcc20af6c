#include "sequence/timeline.h"

#include "base/host.h"
#include "base/report.h"
#include "base/sized.h"

// Events at our own size, in the order given.
typedef struct draft {
    atc_host host;
    atc_timeline_def def;
    atc_timeline_event *events;
    int32_t count;
} draft;

static atc_status begin_draft(draft *self, const atc_host *host, int64_t most) {
    ATC_TRY(atc_host_resolve(host, &self->host));
    if (most > ATC_TIMELINE_MAX_EVENTS) {
        return ATC_FAIL(&(atc_reporter){.host = &self->host}, ATC_LIMIT_EXCEEDED, "too-many-events",
                        "split the piece", "the timeline has more than 4,194,304 events");
    }
    self->events = atc_allocate_raw(&self->host, (size_t)most + 1, sizeof *self->events);
    return self->events == NULL ? ATC_OUT_OF_MEMORY : ATC_OK;
}

static const char *fault_of(const atc_timeline_event *event) {
    const atc_message *message = &event->message;
    if (event->tick < 0 || event->tick > ATC_TIMELINE_MAX_TICK || event->duration < 0 ||
        event->duration > ATC_TIMELINE_MAX_TICK - event->tick) {
        return "the tick or the duration is out of range";
    }
    if (message->type == ATC_MESSAGE_NOTE_OFF ||
        (message->type == ATC_MESSAGE_NOTE_ON && !(message->value > 0))) {
        return "it is a note-off, but a note is a note-on with a velocity and a duration";
    }
    return message->data == NULL && message->data_size > 0 ? "its data is missing" : NULL;
}

static atc_status add_given(draft *self, const atc_timeline_event *events, int32_t count) {
    for (int32_t i = 0; i < count; i++) {
        atc_timeline_event event = atc_timeline_event_defaults();
        ATC_TRY(atc_sized_read_at(&event, sizeof event, events, (size_t)i));
        const char *fault = fault_of(&event);
        if (fault != NULL) {
            atc_reporter reporter = {.host = &self->host};
            atc_report_at(&reporter, "events[%d]", (int)i);
            return ATC_FAIL(&reporter, ATC_INVALID_DATA, "timeline-event",
                            "correct or remove the event", "%s", fault);
        }
        self->events[self->count++] = event;
    }
    return ATC_OK;
}

static void *copy_of(atc_timeline *timeline, const void *items, size_t count, size_t item_size) {
    void *copy = atc_arena_allocate_raw(&timeline->arena, count, item_size);
    return copy == NULL ? NULL : memcpy(copy, items, count * item_size);
}

static atc_status copy_maps(atc_timeline *timeline, const atc_timeline_def *def) {
    const atc_tempo_point tempo = atc_tempo_point_defaults();
    const atc_meter_point meter = atc_meter_point_defaults();
    atc_tempo_segment steady;
    atc_meter_segment common;
    atc_tempo_map tempos =
        def->tempo_map != NULL ? *def->tempo_map : atc_tempo_map_build(&steady, &tempo, 1);
    atc_meter_map meters =
        def->meter_map != NULL ? *def->meter_map : atc_meter_map_build(&common, &meter, 1);
    tempos.segments = copy_of(timeline, tempos.segments, (size_t)tempos.count, sizeof steady);
    meters.segments = copy_of(timeline, meters.segments, (size_t)meters.count, sizeof common);
    timeline->tempo_map = tempos;
    timeline->meter_map = meters;
    return tempos.segments == NULL || meters.segments == NULL ? ATC_OUT_OF_MEMORY : ATC_OK;
}

static atc_status store_event(atc_timeline *timeline, int32_t index,
                              const atc_timeline_event *event) {
    atc_message message = event->message;
    const bool note = message.type == ATC_MESSAGE_NOTE_ON;
    const int64_t end = event->tick + (note ? event->duration : 0);
    message.offset = message.note_id = 0;
    message.data =
        message.data_size == 0 ? NULL : copy_of(timeline, message.data, message.data_size, 1);
    timeline->starts.at[index].event = index;
    timeline->messages[index] = message;
    timeline->note_ends[index] = (atc_note_end){end, event->release_velocity};
    timeline->length = atc_max64(timeline->length, end);
    if (note) {
        timeline->ends.at[timeline->ends.count++] = (atc_edge){end, index};
    }
    return message.data == NULL && message.data_size > 0 ? ATC_OUT_OF_MEMORY : ATC_OK;
}

static atc_status store_events(atc_timeline *timeline, const draft *self) {
    const size_t count = (size_t)self->count;
    atc_edge *starts = atc_arena_allocate_raw(&timeline->arena, 2 * count, sizeof *starts);
    timeline->messages = atc_arena_allocate_raw(&timeline->arena, count, sizeof(atc_message));
    timeline->note_ends = atc_arena_allocate_raw(&timeline->arena, count, sizeof(atc_note_end));
    if (starts == NULL || timeline->messages == NULL || timeline->note_ends == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    timeline->starts = (atc_edges){starts, self->count};
    timeline->ends.at = starts + count;
    for (int32_t i = 0; i < self->count; i++) {
        starts[i] = (atc_edge){self->events[i].tick, i};
    }
    ATC_TRY(atc_edges_sort(&self->host, starts, count));
    for (int32_t i = 0; i < self->count; i++) {
        ATC_TRY(store_event(timeline, i, &self->events[starts[i].event]));
    }
    return atc_edges_sort(&self->host, timeline->ends.at, (size_t)timeline->ends.count);
}

// Ends the draft, whatever `status` its events were added with.
static atc_status finish(draft *self, atc_status status, atc_timeline **result) {
    atc_timeline *timeline = NULL;
    if (status == ATC_OK) {
        timeline = atc_allocate(&self->host, 1, sizeof *timeline);
        status = ATC_OUT_OF_MEMORY;
    }
    if (timeline != NULL) {
        timeline->host = self->host;
        timeline->arena.host = &timeline->host;
        atomic_init(&timeline->holders, 1);
        timeline->ppq = self->def.ppq;
        timeline->given_length = timeline->length = self->def.length;
        status = copy_maps(timeline, &self->def);
        status = status == ATC_OK ? store_events(timeline, self) : status;
    }
    atc_release(&self->host, self->events);
    if (status != ATC_OK) {
        atc_timeline_close(timeline);
        return status;
    }
    *result = timeline;
    return ATC_OK;
}

static atc_status clear_result(const void *source, atc_timeline **result) {
    if (result != NULL) {
        *result = NULL;
    }
    return source == NULL || result == NULL ? ATC_INVALID_ARGUMENT : ATC_OK;
}

static bool is_list(const atc_timeline_event *events, int32_t count) {
    return count == 0 || (count > 0 && events != NULL);
}

atc_status atc_timeline_create(const atc_timeline_def *def, atc_timeline **timeline) {
    ATC_TRY(clear_result(def, timeline));
    draft self = {.def = atc_timeline_def_defaults()};
    ATC_TRY(atc_sized_read(&self.def, sizeof self.def, def));
    if (self.def.ppq < 1 || self.def.ppq > ATC_TIMELINE_MAX_PPQ || self.def.length < 0 ||
        self.def.length > ATC_TIMELINE_MAX_TICK ||
        !is_list(self.def.events, self.def.event_count)) {
        return ATC_INVALID_ARGUMENT;
    }
    ATC_TRY(begin_draft(&self, self.def.host, self.def.event_count));
    return finish(&self, add_given(&self, self.def.events, self.def.event_count), timeline);
}

atc_status atc_timeline_from_midi(const atc_midi_file *file, const atc_host *host,
                                  atc_timeline **timeline) {
    ATC_TRY(clear_result(file, timeline));
    atc_midi_info info;
    ATC_TRY(atc_midi_file_get_info(file, &info));
    draft self = {.def = {.ppq = info.ppq,
                          .length = info.length,
                          .tempo_map = atc_midi_file_tempo_map(file),
                          .meter_map = atc_midi_file_meter_map(file)}};
    ATC_TRY(begin_draft(&self, host, info.event_count));
    atc_midi_event event;
    for (int32_t i = 0; atc_midi_file_get_event(file, i, &event) == ATC_OK; i++) {
        if (event.meta == ATC_META_NONE) {
            self.events[self.count++] =
                (atc_timeline_event){sizeof *self.events, event.release_velocity, event.tick,
                                     event.duration, event.message};
        }
    }
    return finish(&self, ATC_OK, timeline);
}

static atc_timeline_event event_at(const atc_timeline *timeline, int32_t index) {
    const int64_t tick = timeline->starts.at[index].tick;
    const atc_note_end end = timeline->note_ends[index];
    return (atc_timeline_event){sizeof(atc_timeline_event), end.velocity, tick, end.tick - tick,
                                timeline->messages[index]};
}

atc_status atc_timeline_edit(const atc_timeline *timeline, int64_t from, int64_t to,
                             const atc_timeline_event *events, int32_t event_count,
                             atc_timeline **edited) {
    ATC_TRY(clear_result(timeline, edited));
    if (to < from || !is_list(events, event_count)) {
        return ATC_INVALID_ARGUMENT;
    }
    draft self = {.def = {.ppq = timeline->ppq,
                          .length = timeline->given_length,
                          .tempo_map = &timeline->tempo_map,
                          .meter_map = &timeline->meter_map}};
    const int32_t first = atc_edges_find(&timeline->starts, from);
    const int32_t last = atc_edges_find(&timeline->starts, to);
    const int64_t kept = timeline->starts.count - (last - first);
    ATC_TRY(begin_draft(&self, &timeline->host, kept + event_count));
    for (int32_t i = 0; i < timeline->starts.count; i++) {
        if (i < first || i >= last) {
            self.events[self.count++] = event_at(timeline, i);
        }
    }
    return finish(&self, add_given(&self, events, event_count), edited);
}

void atc_timeline_hold(atc_timeline *timeline) {
    atomic_fetch_add_explicit(&timeline->holders, 1, memory_order_relaxed);
}

void atc_timeline_close(atc_timeline *timeline) {
    if (timeline != NULL &&
        atomic_fetch_sub_explicit(&timeline->holders, 1, memory_order_acq_rel) == 1) {
        const atc_host host = timeline->host;
        atc_arena_free(&timeline->arena);
        atc_release(&host, timeline);
    }
}

atc_status atc_timeline_info_sized(const atc_timeline *timeline, atc_timeline_info *info,
                                   size_t size) {
    if (timeline == NULL || info == NULL) {
        return ATC_INVALID_ARGUMENT;
    }
    const atc_timeline_info ours = {timeline->ppq,        timeline->starts.count,
                                    timeline->length,     timeline->messages,
                                    &timeline->tempo_map, &timeline->meter_map};
    atc_sized_write(info, size, &ours, sizeof ours);
    return ATC_OK;
}

atc_status atc_timeline_event_sized(const atc_timeline *timeline, int32_t index,
                                    atc_timeline_event *event, size_t size) {
    if (timeline == NULL || event == NULL || index < 0 || index >= timeline->starts.count) {
        return ATC_INVALID_ARGUMENT;
    }
    atc_timeline_event ours = event_at(timeline, index);
    ours.size = (uint32_t)size;
    atc_sized_write(event, size, &ours, sizeof ours);
    return ATC_OK;
}

int32_t atc_edges_find(const atc_edges *edges, int64_t tick) {
    int32_t low = 0;
    for (int32_t high = edges->count; low < high;) {
        const int32_t middle = low + (high - low) / 2;
        if (edges->at[middle].tick < tick) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

void atc_timeline_chase(const atc_timeline *timeline, int64_t tick, atc_chase *chase) {
    atc_chase_clear(chase);
    const int32_t count = atc_edges_find(&timeline->starts, tick);
    for (int32_t i = 0; i < count; i++) {
        atc_chase_note(chase, &timeline->messages[i]);
    }
}

// Checks each event by itself.
#include "arrangement/fields.h"
#include "arrangement/intake.h"
#include "base/sized.h"
#include "synth/fm_fields.h"

#define REFUSE(intake, place, ...) \
    ATC_FAIL(atc_at((intake)->reporter, place), ATC_INVALID_DATA, __VA_ARGS__)
#define CHECK(field, value, range)                                                      \
    ATC_TRY(atc_check_range(intake->reporter, ATC_FIELD(place, field), (double)(value), \
                            &atc_project_range.range))

static atc_status take_field(const atc_intake *intake, const atc_place *place,
                             const atc_control_field *field, const atc_note_control *theirs,
                             atc_note_control *ours) {
    for (int32_t i = 0; i < field->count; i++) {
        const double value = atc_control_field_get(field, theirs, i);
        if (value != 0 || field->change != ATC_NOTE_FREQUENCIES) {
            ATC_TRY(atc_check_range(intake->reporter,
                                    ATC_ITEM(place, field->name, field->count > 1 ? i : -1), value,
                                    &field->range));
        }
        atc_control_field_set(field, ours, i, value);
    }
    for (int32_t i = 0; field->change == ATC_NOTE_ENVELOPES && i < ATC_FM_OPERATORS; i++) {
        ATC_TRY(atc_fm_envelope_check(&theirs->envelopes[i], intake->reporter,
                                      ATC_ITEM(place, field->name, i)));
        ours->envelopes[i] = theirs->envelopes[i];
    }
    return ATC_OK;
}

static atc_status check_changes(const atc_intake *intake, const atc_place *place,
                                const atc_note_control *control, bool in_layer) {
    if (control->changes == 0 || control->changes >= 2 * ATC_NOTE_ENVELOPES) {
        return REFUSE(intake, place, "invalid-value", "give one such as expression or pitch",
                      "the control changes nothing that is known");
    }
    if (in_layer && (control->changes & ATC_NOTE_GAIN)) {
        return REFUSE(intake, ATC_FIELD(place, "gain"), "reserved-control", "use expression",
                      "a note's gain belongs to its layer");
    }
    if (control->glide != 0 && !(control->changes & ATC_NOTE_PITCH)) {
        return REFUSE(intake, ATC_FIELD(place, "glide"), "invalid-value",
                      "add a pitch, or remove it", "there is no pitch to glide to");
    }
    if (control->ramp != 0 && !(control->changes & ATC_NOTE_RAMPED)) {
        return REFUSE(intake, ATC_FIELD(place, "ramp"), "invalid-value",
                      "remove it; a pitch takes a glide", "there is nothing to ramp");
    }
    return ATC_OK;
}

// Only the fields that count are kept.
static atc_status take_control(const atc_intake *intake, const atc_place *place, bool in_layer,
                               const atc_note_control **control) {
    atc_note_control theirs = atc_note_control_defaults();
    if (atc_sized_read(&theirs, sizeof theirs, *control) != ATC_OK) {
        theirs.changes = 0;
    }
    ATC_TRY(check_changes(intake, place, &theirs, in_layer));
    atc_note_control *ours = atc_arena_allocate(&intake->project->arena, 1, sizeof *ours);
    if (ours == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    ours->size = sizeof *ours;
    ours->changes = theirs.changes;
    for (const atc_control_field *field = atc_control_fields; field->name != NULL; field++) {
        if (field->change == 0 || (theirs.changes & field->change)) {
            ATC_TRY(take_field(intake, place, field, &theirs, ours));
        }
    }
    *control = ours;
    return ATC_OK;
}

static atc_status take_note(const atc_intake *intake, const atc_place *place, double length,
                            atc_project_event *note) {
    CHECK("duration", note->duration, duration);
    CHECK("note", note->key, key);
    CHECK("velocity", note->velocity, unit);
    CHECK("pan", note->pan, pan);
    CHECK("voicePriority", note->priority, priority);
    if (length > 0 && note->quarter >= length) {
        return REFUSE(intake, ATC_FIELD(place, "beat"), "out-of-range",
                      "start it earlier, or lengthen the layer",
                      "the note starts at %.15g, outside a loop of %.15g", note->quarter, length);
    }
    const char *name = note->voice == NULL ? ATC_DEFAULT_VOICE : note->voice;
    const int32_t voice = atc_project_find_voice(intake->project, name);
    if (voice < 0) {
        return atc_intake_unknown(intake, ATC_FIELD(place, "voice"), "voice", name);
    }
    note->voice = intake->project->def.voices[voice].name;
    note->control = NULL;
    return ATC_OK;
}

static atc_status take_event(const atc_intake *intake, const atc_place *place, double length,
                             atc_project_event *event) {
    static const atc_range types = {0, ATC_PROJECT_STOP, true, "use an atc_project_event_type"};
    ATC_TRY(atc_check_range(intake->reporter, ATC_FIELD(place, "type"), event->type, &types));
    CHECK("id", event->id, id);
    CHECK("beat", event->quarter, quarter);
    if (event->type == ATC_PROJECT_NOTE) {
        ATC_TRY(take_note(intake, place, length, event));
    } else {
        const atc_project_event given = *event;
        *event = atc_project_note(given.id, given.quarter, 0, 0, NULL);
        event->type = given.type;
        if (given.type == ATC_PROJECT_CONTROL) {
            event->control = given.control;
            ATC_TRY(
                take_control(intake, ATC_FIELD(place, "controls"), length > 0, &event->control));
        }
    }
    const double end = event->quarter + event->duration;
    if (end > ATC_PROJECT_MAX_QUARTERS ||
        atc_tempo_map_seconds_of_quarter(&intake->project->tempo.map, end) >
            ATC_PROJECT_MAX_SECONDS) {
        return ATC_FAIL(atc_at(intake->reporter, place), ATC_LIMIT_EXCEEDED, "limit-exceeded",
                        "end it sooner",
                        "the event reaches past the limit of 86400 quarter notes or 24 hours");
    }
    return ATC_OK;
}

atc_status atc_intake_events(atc_intake *intake, const atc_place *owner, double length,
                             const atc_project_event **events, int32_t count) {
    const atc_place *place = ATC_FIELD(owner, "events");
    const atc_project_event usual = atc_project_event_defaults();
    ATC_TRY(atc_check_count(intake->reporter, place, (int64_t)intake->events + count,
                            ATC_PROJECT_MAX_EVENTS, "events"));
    void *copy = NULL;
    ATC_TRY(atc_intake_copy(
        &intake->project->arena, intake->reporter, place,
        (atc_intake_list){*events, count, ATC_PROJECT_MAX_EVENTS, "events", &usual, sizeof usual},
        &copy));
    intake->events += count;
    *events = copy;
    for (int32_t i = 0; i < count; i++) {
        ATC_TRY(
            take_event(intake, ATC_ITEM(place, NULL, i), length, (atc_project_event *)copy + i));
    }
    return ATC_OK;
}

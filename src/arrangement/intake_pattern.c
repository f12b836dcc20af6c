// Turns a list of events into notes that know their ends and their controls.
#include "arrangement/intake.h"
#include "synth/fm_note.h"

#include <math.h>
#include <stdlib.h>

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

// An event, at the time when it counts.
typedef struct entry {
    const atc_project_event *event;
    double quarter;
} entry;

// Each note comes before all that names it.
static int by_note(const void *left, const void *right) {
    const atc_project_event *a = ((const entry *)left)->event;
    const atc_project_event *b = ((const entry *)right)->event;
    if (a->id != b->id) {
        return ORDER(a->id, b->id);
    }
    return a->type != b->type ? ORDER(a->type, b->type) : ORDER(a, b);
}

static int by_time(const void *left, const void *right) {
    const entry *a = left;
    const entry *b = right;
    return a->quarter != b->quarter ? ORDER(a->quarter, b->quarter) : ORDER(a->event, b->event);
}

static int by_onset(const void *left, const void *right) {
    const atc_pattern_note *a = left;
    const atc_pattern_note *b = right;
    return a->quarter != b->quarter ? ORDER(a->quarter, b->quarter)
                                    : ORDER(a->event->id, b->event->id);
}

static double longest_release(const atc_fm_voice *voice, const atc_pattern_note *note) {
    double longest = 0;
    for (int32_t i = 0; i < ATC_FM_OPERATORS; i++) {
        double release = voice->operators[i].envelope.release;
        for (int32_t c = 0; c < note->control_count; c++) {
            release = fmax(release, note->controls[c].control->envelopes[i].release);
        }
        longest =
            fmax(longest, release * atc_fm_time_scale(&voice->operators[i], note->event->key));
    }
    return fmin(longest, ATC_FM_MAX_SECONDS);
}

// `entries` are a note and then `count` events that name it. Its controls go to `controls`.
static atc_pattern_note join(const atc_project *project, entry *entries, int32_t count,
                             atc_pattern_control *controls) {
    const atc_project_event *event = entries[0].event;
    atc_pattern_note note = {.quarter = event->quarter,
                             .end = event->quarter + event->duration,
                             .event = event,
                             .controls = controls,
                             .voice = atc_project_find_voice(project, event->voice)};
    for (int32_t i = 1; i <= count; i++) {
        entries[i].quarter = fmax(entries[i].event->quarter, note.quarter);
    }
    qsort(entries + 1, (size_t)count, sizeof *entries, by_time);
    for (int32_t i = 1; i <= count; i++) {
        if (entries[i].event->type == ATC_PROJECT_CONTROL) {
            controls[note.control_count++] =
                (atc_pattern_control){entries[i].quarter, entries[i].event->control};
        } else if (entries[i].quarter < note.end) {
            note.end = entries[i].quarter;
            note.stopped = true;
        }
    }
    note.release_seconds = longest_release(&project->voices[note.voice], &note);
    return note;
}

static atc_status check_ids(atc_reporter *reporter, const atc_place *owner,
                            const atc_project_event *events, const entry *entries, int32_t count) {
    for (int32_t i = 0; i < count; i++) {
        const atc_project_event *event = entries[i].event;
        const bool first = i == 0 || entries[i - 1].event->id != event->id;
        if (first == (event->type == ATC_PROJECT_NOTE)) {
            continue;
        }
        (void)atc_at(reporter,
                     ATC_FIELD(ATC_ITEM(owner, "events", (int32_t)(event - events)), "id"));
        return first ? ATC_FAIL(reporter, ATC_INVALID_DATA, "unknown-note",
                                "give the id of a note in the same list", "there is no note %lld",
                                (long long)event->id)
                     : ATC_FAIL(reporter, ATC_INVALID_DATA, "duplicate-note",
                                "give each note an id of its own", "two notes have the id %lld",
                                (long long)event->id);
    }
    return ATC_OK;
}

static atc_status build(atc_project *project, entry *entries, int32_t count, atc_pattern *pattern) {
    size_t of_type[ATC_PROJECT_STOP + 1] = {0};
    for (int32_t i = 0; i < count; i++) {
        of_type[entries[i].event->type]++;
    }
    atc_pattern_note *notes =
        atc_arena_allocate(&project->arena, of_type[ATC_PROJECT_NOTE], sizeof *notes);
    atc_pattern_control *controls =
        atc_arena_allocate(&project->arena, of_type[ATC_PROJECT_CONTROL], sizeof *controls);
    if (notes == NULL || controls == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    for (int32_t first = 0, end = 1; first < count; first = end++) {
        while (end < count && entries[end].event->type != ATC_PROJECT_NOTE) {
            end++;
        }
        const atc_pattern_note note = join(project, entries + first, end - first - 1, controls);
        controls += note.control_count;
        if (note.event->velocity > 0 && !(note.stopped && note.end == note.quarter)) {
            notes[pattern->note_count++] = note;
        }
    }
    qsort(notes, (size_t)pattern->note_count, sizeof *notes, by_onset);
    pattern->notes = notes;
    return ATC_OK;
}

atc_status atc_intake_pattern(const atc_intake *intake, const atc_place *owner,
                              const atc_project_event *events, int32_t count,
                              atc_pattern *pattern) {
    atc_project *project = intake->project;
    entry *entries = atc_allocate(&project->host, (size_t)count + 1, sizeof *entries);
    if (entries == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    for (int32_t i = 0; i < count; i++) {
        entries[i].event = &events[i];
    }
    qsort(entries, (size_t)count, sizeof *entries, by_note);
    atc_status status = check_ids(intake->reporter, owner, events, entries, count);
    if (status == ATC_OK) {
        status = build(project, entries, count, pattern);
    }
    atc_release(&project->host, entries);
    return status;
}

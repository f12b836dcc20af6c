#include "cli/project_recorder.h"

#include "arrangement/arrangement.h"
#include "base/number.h"
#include "cli/text.h"
#include "plan/words.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

// Each note writes out what has been obeyed, so little more than a full queue is ever held.
#define ROOM (2 * ATC_ARRANGEMENT_MAX_PENDING)
#define NUMBER(value) atc_spell_number(value).text

atc_status atc_project_recorder_open(atc_project_recorder *recorder, const char *path,
                                     atc_arrangement *arrangement) {
    const atc_host *host = recorder->arena.host = &arrangement->project->host;
    recorder->sample_rate = arrangement->performer.sample_rate;
    recorder->lines = atc_arena_allocate(&recorder->arena, 2, sizeof(atc_ring));
    if (recorder->lines == NULL) {
        return ATC_CLI_FAIL(ATC_OUT_OF_MEMORY, NULL, "", "out of memory");
    }
    recorder->frames = recorder->lines + 1;
    ATC_TRY(atc_ring_init(recorder->lines, &recorder->arena, ROOM, sizeof(atc_arrangement_line)));
    ATC_TRY(atc_ring_init(recorder->frames, &recorder->arena, ROOM, sizeof(int64_t)));
    arrangement->obeyed = recorder->frames;
    return atc_atomic_file_open(host, path, &recorder->file);
}

// A failure to write shows when the file is committed.
ATC_PRINTF(2, 3) static void put(atc_atomic_file *file, const char *format, ...) {
    char text[128];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    (void)atc_atomic_file_write(file, text, strlen(text));
}

static void put_change(atc_atomic_file *file, const atc_arrangement_line *line) {
    const atc_change *change = &line->change;
    put(file, " %s", line->name);
    if (line->verb == ATC_VERB_LAYER) {
        put(file, " %s", line->value > 0 ? "on" : "off");
    } else if (line->verb == ATC_VERB_GAIN) {
        put(file, " %s", NUMBER(line->value));
    }
    const atc_quantum quantum =
        change->quantum == ATC_QUANTUM_DEFAULT ? ATC_QUANTUM_BAR : change->quantum;
    put(file, " %s", change->quarters > 0 ? NUMBER(change->quarters) : atc_quantum_words[quantum]);
    if (change->fade_seconds > 0) {
        put(file, " %s", NUMBER(change->fade_seconds));
    }
    put(file, "%s", change->preserve_notes ? " notes=preserve" : "");
}

static void put_arguments(atc_atomic_file *file, const atc_arrangement_line *line) {
    if (line->verb <= ATC_VERB_GAIN) {
        put_change(file, line);
    } else if (line->verb == ATC_VERB_TEMPO) {
        put(file, " %s", NUMBER(line->value));
    } else if (line->verb == ATC_VERB_SWING) {
        put(file, " %s %s", NUMBER(line->value), NUMBER(line->step));
    }
    for (int32_t i = 0; i < line->point_count; i++) {
        const atc_tempo_point *point = &line->points[i];
        put(file, " %s:%s%s", NUMBER(point->quarter), NUMBER(point->bpm),
            point->curve == ATC_TEMPO_LINEAR ? ":linear" : "");
    }
}

// Microseconds single out a frame at every rate, and keep their meaning at another.
static void write_obeyed(atc_project_recorder *recorder) {
    for (const int64_t *frame; (frame = atc_ring_peek(recorder->frames)) != NULL;) {
        const atc_arrangement_line *line = atc_ring_peek(recorder->lines);
        put(recorder->file, "%.6f %s", (double)*frame / recorder->sample_rate,
            atc_arrangement_verb_word(line->verb));
        put_arguments(recorder->file, line);
        put(recorder->file, "\n");
        atc_ring_pop(recorder->lines);
        atc_ring_pop(recorder->frames);
    }
}

void atc_project_recorder_note(atc_project_recorder *recorder, const atc_arrangement_line *line) {
    if (recorder->file != NULL) {
        *(atc_arrangement_line *)atc_ring_reserve(recorder->lines) = *line;
        atc_ring_commit(recorder->lines);
        write_obeyed(recorder);
    }
}

atc_status atc_project_recorder_close(atc_project_recorder *recorder, int64_t frames) {
    atc_status status = ATC_OK;
    if (recorder->file != NULL && frames > 0) {
        write_obeyed(recorder);
        put(recorder->file, "# it played for --frames %" PRId64 " at --rate %d\n", frames,
            (int)recorder->sample_rate);
        status = atc_atomic_file_commit(recorder->file);
    } else {
        atc_atomic_file_abort(recorder->file);
    }
    if (recorder->arena.host != NULL) {
        atc_arena_free(&recorder->arena);
    }
    return status;
}

// Scripts for arrangements: a game's calls, one timed command a line. docs/arrangements.md has the
// commands.
#ifndef ATC_FORMATS_ARRANGEMENT_SCRIPT_H
#define ATC_FORMATS_ARRANGEMENT_SCRIPT_H

#include "attacca/arrangement.h"
#include "base/memory.h"

typedef enum atc_arrangement_verb {
    ATC_VERB_GOTO,
    ATC_VERB_LAYER,
    ATC_VERB_GAIN,
    ATC_VERB_TEMPO,
    ATC_VERB_TEMPO_MAP,
    ATC_VERB_SWING,
    // From here on, the transport.
    ATC_VERB_PLAY,
    ATC_VERB_RESUME,
    ATC_VERB_PAUSE,
    ATC_VERB_STOP,
    ATC_VERB_STOP_NOW,
} atc_arrangement_verb;

typedef struct atc_arrangement_line {
    int64_t frame;
    int32_t line;
    atc_arrangement_verb verb;
    const char *name; // the project's own
    double value;     // a gain, a tempo, a swing ratio, or 1 or 0 for a layer
    double step;      // of a swing
    atc_change change;
    const atc_tempo_point *points;
    int32_t point_count; // 0 for the project's own tempo map
} atc_arrangement_line;

// In order of frame, and of line within a frame. A zeroed one is empty.
typedef struct atc_arrangement_script {
    atc_arena arena;
    atc_arrangement_line *lines;
    size_t count, capacity;
} atc_arrangement_script;

// Checks every name against the project, which must outlive the script and lends it its host. On
// failure the script is empty and a diagnostic gives the line.
atc_status atc_arrangement_script_open(const char *path, const atc_project *project,
                                       int32_t sample_rate, atc_arrangement_script *script);
void atc_arrangement_script_free(atc_arrangement_script *script);

const char *atc_arrangement_verb_word(atc_arrangement_verb verb);

// Makes the line's call, whatever its frame. Control thread.
atc_status atc_arrangement_line_apply(const atc_arrangement_line *line,
                                      atc_arrangement *arrangement);

#endif

// `play --record` of an arrangement: each command, written once it is known where it applied.
#ifndef ATC_CLI_PROJECT_RECORDER_H
#define ATC_CLI_PROJECT_RECORDER_H

#include "audiowrite/atomic_file.h"
#include "base/ring.h"
#include "formats/arrangement_script.h"

// A zeroed one records nothing.
typedef struct atc_project_recorder {
    atc_ring *lines, *frames; // as sent, and as obeyed
    atc_arena arena;
    atc_atomic_file *file;
    int32_t sample_rate;
} atc_project_recorder;

// Before the arrangement's first command. From then on, note every one that it accepts.
atc_status atc_project_recorder_open(atc_project_recorder *recorder, const char *path,
                                     atc_arrangement *arrangement);
void atc_project_recorder_note(atc_project_recorder *recorder, const atc_arrangement_line *line);

// After the last render. The file appears only if `frames` were rendered.
atc_status atc_project_recorder_close(atc_project_recorder *recorder, int64_t frames);

#endif

// The files that a command reads, stems too: no output may replace one, and one may be a pipe.
#ifndef ATC_CLI_INPUTS_H
#define ATC_CLI_INPUTS_H

#include "attacca/base.h"

typedef struct atc_inputs {
    atc_host host; // to open everything through
    atc_host libc;
    const char *outputs[2];
    _Atomic(const char *) endangered; // an output that is also an input
} atc_inputs;

// Whether a path is "-", for standard input or output. Null is not.
bool atc_is_standard_stream(const char *path);

// Either output may be null, or "-" for standard output. `inputs` must not move afterwards.
void atc_inputs_begin(atc_inputs *inputs, const char *output, const char *second_output);

// Fails with a message if an output has been opened as an input.
atc_status atc_inputs_check(const atc_inputs *inputs);

// If a script's path is a pipe, a device or "-", reads it to its end, and from then on every
// atc_inputs opens it like a file.
atc_status atc_inputs_take_piped_script(const char *path);

#endif

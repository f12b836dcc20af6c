#include "cli/inputs.h"

#include "base/host.h"
#include "cli/bounce.h"
#include "cli/text.h"
#include "formats/script_text.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

// Kept, because a pipe gives its text once and `play --fallback` opens the piece twice.
static struct {
    const char *path;
    size_t size;
    char bytes[ATC_MAX_SCRIPT_BYTES + 1]; // one too many, so that the reader sees its limit passed
} piped;

bool atc_is_standard_stream(const char *path) {
    return path != NULL && strcmp(path, "-") == 0;
}

atc_status atc_inputs_take_piped_script(const char *path) {
    const bool standard = atc_is_standard_stream(path);
    struct stat about;
    if (!standard &&
        (stat(path, &about) != 0 || !(S_ISFIFO(about.st_mode) || S_ISCHR(about.st_mode)))) {
        return ATC_OK;
    }
    FILE *stream = standard ? stdin : fopen(path, "rb");
    piped.path = path;
    piped.size = stream == NULL ? 0 : fread(piped.bytes, 1, sizeof piped.bytes, stream);
    const int error = stream == NULL || ferror(stream) ? errno : 0;
    if (stream != NULL && !standard) {
        (void)fclose(stream);
    }
    return error == 0 ? ATC_OK
                      : ATC_CLI_FAIL(ATC_IO_ERROR, path, "give the path of a text file",
                                     "cannot read the script: %s", strerror(error));
}

static atc_status open_input(void *context, const char *path, void **file, uint64_t *bytes) {
    atc_inputs *inputs = context;
    if (piped.path != NULL && strcmp(path, piped.path) == 0) {
        *file = &piped;
        *bytes = piped.size;
        return ATC_OK;
    }
    ATC_TRY(inputs->libc.open_file(NULL, path, file, bytes));
    for (size_t i = 0; i < ATC_COUNT(inputs->outputs); i++) {
        const char *output = inputs->outputs[i];
        if (output != NULL && !atc_is_standard_stream(output) && atc_same_output(path, output)) {
            inputs->endangered = output;
        }
    }
    return ATC_OK;
}

static atc_status read_input(void *context, void *file, uint64_t offset, void *out, size_t bytes) {
    if (file != &piped) {
        return ((atc_inputs *)context)->libc.read_file(NULL, file, offset, out, bytes);
    }
    memcpy(out, piped.bytes + offset, bytes);
    return ATC_OK;
}

static void close_input(void *context, void *file) {
    if (file != &piped) {
        ((atc_inputs *)context)->libc.close_file(NULL, file);
    }
}

void atc_inputs_begin(atc_inputs *inputs, const char *output, const char *second_output) {
    *inputs = (atc_inputs){.outputs = {output, second_output}};
    (void)atc_host_resolve(NULL, &inputs->libc);
    inputs->host = inputs->libc;
    inputs->host.file_context = inputs;
    inputs->host.open_file = open_input;
    inputs->host.read_file = read_input;
    inputs->host.close_file = close_input;
}

atc_status atc_inputs_check(const atc_inputs *inputs) {
    const char *endangered = inputs->endangered;
    return endangered == NULL
               ? ATC_OK
               : ATC_CLI_FAIL(ATC_INVALID_ARGUMENT, endangered, "choose another name",
                              "the output would overwrite this file, which is an input");
}

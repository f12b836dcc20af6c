// Any script is refused, or else each of its lines is a call that an arrangement accepts.
#include "fuzz.h"

#include "attacca/arrangement.h"
#include "formats/arrangement_script.h"

static const char project_text[] =
    "{\"version\":1,\"voices\":{},\"initialSection\":\"a\","
    "\"layers\":[{\"name\":\"x\",\"length\":1,\"events\":[]}],"
    "\"sections\":[{\"name\":\"a\",\"layers\":[\"x\"]},{\"name\":\"b\",\"layers\":[]}]}";

typedef struct input {
    const uint8_t *data;
    size_t size;
} input;

static atc_status open_input(void *context, const char *path, void **file, uint64_t *bytes) {
    (void)path;
    *file = context;
    *bytes = ((const input *)context)->size;
    return ATC_OK;
}

static atc_status read_input(void *context, void *file, uint64_t offset, void *out, size_t bytes) {
    (void)file;
    memcpy(out, ((const input *)context)->data + offset, bytes);
    return ATC_OK;
}

static void close_input(void *context, void *file) {
    (void)context;
    (void)file;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const atc_host host = {sizeof host, .file_context = &(input){data, size},
                           .open_file = open_input, .read_file = read_input,
                           .close_file = close_input};
    atc_project *project = NULL;
    atc_arrangement *arrangement = NULL;
    atc_arrangement_script script;
    FUZZ_CHECK(atc_project_parse(project_text, sizeof project_text - 1, &host, &project) == ATC_OK);
    if (atc_arrangement_script_open("script", project, 44100, &script) == ATC_OK) {
        FUZZ_CHECK(atc_arrangement_create(project, NULL, &arrangement) == ATC_OK);
    }
    for (size_t i = 0; i < script.count; i++) {
        const atc_status status = atc_arrangement_line_apply(&script.lines[i], arrangement);
        FUZZ_CHECK(status == ATC_OK || status == ATC_QUEUE_FULL);
        float out[2 * 100];
        atc_arrangement_render(arrangement, out, 100);
    }
    atc_arrangement_script_free(&script);
    atc_arrangement_destroy(arrangement);
    atc_project_close(project);
    return 0;
}

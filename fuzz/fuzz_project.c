// Any text or pack is refused with a reason, or else plays finite samples and has a canonical text
// that reads back as itself.
#include "fuzz.h"

#include "../tests/pack/reseal.h"
#include "attacca/arrangement.h"
#include "base/util.h"

#include <math.h>

static void count_error(void *context, const atc_diagnostic *diagnostic) {
    *(int *)context += diagnostic->severity == ATC_SEVERITY_ERROR;
}

static void play(atc_project *project) {
    atc_arrangement *arrangement = NULL;
    atc_change change = atc_change_defaults();
    change.quantum = ATC_QUANTUM_IMMEDIATE;
    change.fade_seconds = 0.001;
    FUZZ_CHECK(atc_arrangement_create(project, NULL, &arrangement) == ATC_OK);
    FUZZ_CHECK(atc_arrangement_play(arrangement) == ATC_OK);
    FUZZ_CHECK(atc_arrangement_set_tempo(arrangement, 1000) == ATC_OK);
    for (int32_t i = 0; i < 3; i++) {
        float out[2 * 200];
        atc_arrangement_render(arrangement, out, ATC_COUNT(out) / 2);
        for (size_t at = 0; at < ATC_COUNT(out); at++) {
            FUZZ_CHECK(isfinite(out[at]));
        }
        atc_project_section section;
        if (atc_project_get_section(project, i, &section) == ATC_OK) {
            FUZZ_CHECK(atc_arrangement_switch_section(arrangement, section.name, &change) ==
                       ATC_OK);
        }
    }
    atc_arrangement_destroy(arrangement);
}

static void write_and_read(const atc_project *project) {
    static char first[1 << 20];
    static char second[sizeof first];
    size_t length = 0;
    atc_project *again = NULL;
    if (atc_project_write(project, first, sizeof first, &length) == ATC_OK) {
        FUZZ_CHECK(atc_project_parse(first, length, NULL, &again) == ATC_OK);
        FUZZ_CHECK(atc_project_write(again, second, sizeof second, &length) == ATC_OK);
        FUZZ_CHECK(strcmp(first, second) == 0);
    }
    atc_project_close(again);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    int errors = 0;
    atc_host host = atc_host_defaults();
    host.report = count_error;
    host.report_context = &errors;
    uint8_t *copy = fuzz_copy(data, size);
    const bool packed = size > 0 && data[0] == (uint8_t)ATC_PACK_MAGIC[0];
    if (packed) {
        pack_reseal((pack_range){copy, size});
    }
    atc_project *project = NULL;
    const atc_status status = packed ? atc_project_open_memory(copy, size, &host, &project)
                                     : atc_project_parse((const char *)copy, size, &host, &project);
    free(copy);
    FUZZ_CHECK((status == ATC_OK) == (errors == 0));
    if (status == ATC_OK) {
        play(project);
        write_and_read(project);
    }
    atc_project_close(project);
    return 0;
}

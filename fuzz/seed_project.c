#include "fuzz.h"

#include "arrangement/stage.h"

int main(void) {
    static const char *const paths[] = {ATC_SOURCE_DIR "/tests/stored/every-field/project.opm.json",
                                        ATC_SOURCE_DIR "/tests/stored/every-field/project.mpack"};
    size_t size = 0;
    for (size_t i = 0; i < ATC_COUNT(paths); i++) {
        char *bytes = read_bytes(paths[i], &size);
        fuzz_write_seed(bytes, size);
        free(bytes);
    }
    char text[4096];
    stage_load(
        SCORE_WITH(NOTE(1, 0, 0.1, 60) "," CONTROL(1, 0.05, "'gain':0.5") "," STOP(1, 0.07), ""));
    FUZZ_CHECK(atc_project_write(the.project, text, sizeof text, &size) == ATC_OK);
    fuzz_write_seed(text, size);
    stage_close();
    return 0;
}

#include "midi/corpus.h"

#include <glob.h>
#include <stdio.h>

static size_t visit_all(const char *pattern,
                        void (*visit)(const char *path, const atc_midi_file *file)) {
    glob_t found;
    assert_int_equal(glob(pattern, 0, NULL, &found), 0);
    size_t count = 0;
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *path = found.gl_pathv[i];
        if (strstr(path, "test-not-a-midi-file") != NULL ||
            strstr(path, "test-empty-file") != NULL) {
            continue;
        }
        atc_host quiet = atc_host_defaults();
        quiet.report = NULL;
        atc_midi_file *file = NULL;
        if (atc_midi_file_open(path, &quiet, &file) != ATC_OK) {
            fail_msg("%s does not open", path);
        }
        visit(path, file);
        atc_midi_file_close(file);
        count++;
    }
    globfree(&found);
    return count;
}

void for_each_midi_file(void (*visit)(const char *path, const atc_midi_file *file)) {
    char pattern[1024];
    assert_true(snprintf(pattern, sizeof pattern, "%s/*.mid", data_path("midi")) > 0);
    assert_int_equal(visit_all(pattern, visit), 54);
    assert_int_equal(visit_all("/usr/share/games/openttd/baseset/openmsx/*.mid", visit), 31);
}

void midi_add_chunk(midi_bytes *file, const char *tag, const uint8_t *body, size_t size) {
    const uint8_t length[] = {0, 0, (uint8_t)(size / 256), (uint8_t)size};
    assert_true(file->size + 8 + size <= sizeof file->bytes);
    memcpy(file->bytes + file->size, tag, 4);
    memcpy(file->bytes + file->size + 4, length, 4);
    memcpy(file->bytes + file->size + 8, body, size);
    file->size += 8 + size;
}

midi_bytes midi_header(int32_t type, int32_t tracks, int32_t division) {
    const uint8_t header[] = {
        0, (uint8_t)type, 0, (uint8_t)tracks, (uint8_t)(division / 256), (uint8_t)division};
    midi_bytes file = {0};
    midi_add_chunk(&file, "MThd", header, sizeof header);
    return file;
}

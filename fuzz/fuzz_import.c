// Reads an input as each thing that an import parses by itself: an audio file's loop metadata, a
// file's name, and a manifest that must be written back as it was.
#include "fuzz.h"

#include "base/host.h"
#include "import/tree.h"

static atc_status read_file(void *context, void *file, uint64_t offset, void *out, size_t bytes) {
    (void)context;
    memcpy(out, (const uint8_t *)file + offset, bytes);
    return ATC_OK;
}

static void ignore(void *context, const atc_diagnostic *diagnostic) {
    (void)context;
    (void)diagnostic;
}

static void read_texts(atc_import_job *job, const char *text, size_t size) {
    const atc_stem_name name = atc_stem_name_read(job, atc_job_copy(job, text, strnlen(text, 255)));
    FUZZ_CHECK(name.tempo >= 0 && name.tempo <= 1000 && name.numerator <= 32);
    atc_node *root = NULL;
    if (atc_tree_parse(job, "input.mmusic", text, size, &root) == ATC_OK) {
        FUZZ_CHECK(strcmp(atc_tree_print(job, root, false), text) == 0);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static atc_import_job job;
    job = (atc_import_job){.arena.host = &job.host, .reporter.host = &job.host};
    FUZZ_CHECK(atc_host_resolve(NULL, &job.host) == ATC_OK);
    job.host.read_file = read_file;
    job.host.report = ignore;
    FUZZ_CHECK(setjmp(job.out_of_memory) == 0);

    const atc_file file = {&job.host, fuzz_copy(data, size), size};
    const atc_loop_metadata stated = atc_loop_metadata_read(&file, 44100);
    FUZZ_CHECK(stated.loop_start >= 0 && stated.loop_end >= 0 && stated.tempo <= 1000);
    free(file.handle);

    read_texts(&job, atc_job_copy(&job, (const char *)data, size), size);
    atc_arena_free(&job.arena);
    return 0;
}

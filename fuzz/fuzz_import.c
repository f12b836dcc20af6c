// Reads an input as each thing that an import parses by itself: an audio file's loop metadata, a
// file's name, and a manifest that must be written back as it was. A form feed parts a manifest
// from the record of its last import, and the two are merged with a new one.
#include "fuzz.h"

#include "base/host.h"
#include "import/merge.h"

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

static void merge(atc_import_job *job, char *text) {
    static const char fresh[] =
        "{'tempo': 90, 'start': 'calm', 'parameters': [{'name': 'state', 'labels': ['Calm', "
        "'War']}],"
        "'layers': [{'id': 'pad'}, {'id': 'lead'}], 'sections': ["
        "{'id': 'calm', 'bars': 2, 'stems': {'pad': 'a_v2.wav', 'lead': 'b.wav'}},"
        "{'id': 'war', 'bars': 1, 'stems': {'pad': 'c.wav'}}],"
        "'transitions': [{'except': ['calm'], 'to': 'war', 'when': {'all': [{'parameter': 'state', "
        "'value': "
        "'War'}]}}]}";
    char *record = strchr(text, '\f');
    if (record != NULL) {
        *record++ = '\0';
    }
    const char *base = record != NULL ? record : fresh;
    atc_versions versions = {0};
    if (atc_tree_parse(job, "edited", text, strlen(text), &versions.edited) != ATC_OK ||
        atc_tree_parse(job, "base", base, strlen(base), &versions.base) != ATC_OK ||
        atc_node_get(versions.base, "sections") == NULL) {
        return;
    }
    FUZZ_CHECK(atc_tree_parse(job, "fresh", fresh, strlen(fresh), &versions.fresh) == ATC_OK);
    if (record == NULL) {
        atc_import_adopt(job, versions);
    }
    atc_import_align(job, versions);
    atc_import_merge(job, versions);
    (void)atc_tree_print(job, versions.edited, false);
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
    merge(&job, atc_job_copy(&job, (const char *)data, size));
    atc_arena_free(&job.arena);
    return 0;
}

#include "import/folder.h"

#include <sndfile.h>
#include <stdio.h>
#include <stdlib.h>

test_host import_host;
static int folder_number;
static atc_import *latest;

static const char *relative(const char *name) {
    static char path[512];
    (void)snprintf(path, sizeof path, "%d/piece/%s", folder_number, name);
    return path;
}

const char *in_folder(const char *name) {
    return temp_path(relative(name));
}

const char *begin_folder(void) {
    folder_number++;
    return in_folder("");
}

const char *add_stem(const char *name, int64_t frames, float level) {
    float *samples = calloc((size_t)frames + 1, 2 * sizeof *samples);
    assert_non_null(samples);
    for (int64_t i = 0; i < 2 * frames; i++) {
        samples[i] = level;
    }
    const char *path = write_audio_as(relative(name), samples, frames, STEM_RATE, 2,
                                      SF_FORMAT_WAV | SF_FORMAT_FLOAT);
    free(samples);
    return path;
}

static void put_word(FILE *file, uint32_t word) {
    for (uint32_t i = 0; i < 4; i++) {
        (void)fputc((int)(word >> (8 * i) & 0xFFU), file);
    }
}

void add_chunk(const char *path, const char *id, const uint32_t *words, size_t count) {
    FILE *file = fopen(path, "r+b");
    assert_non_null(file);
    (void)fseek(file, 0, SEEK_END);
    (void)fputs(id, file);
    put_word(file, (uint32_t)(4 * count));
    for (size_t i = 0; i < count; i++) {
        put_word(file, words[i]);
    }
    const long size = ftell(file);
    (void)fseek(file, 4, SEEK_SET);
    put_word(file, (uint32_t)size - 8);
    assert_int_equal(fclose(file), 0);
}

void add_smpl(const char *path, uint32_t first, uint32_t last) {
    add_chunk(path, "smpl", (uint32_t[15]){[3] = 60, [7] = 1, [11] = first, [12] = last}, 15);
}

void make_folder(const char *names) {
    (void)begin_folder();
    for (char name[256]; *names != '\0'; names += *names == '|') {
        const size_t length = strcspn(names, "|");
        (void)snprintf(name, sizeof name, "%.*s", (int)length, names);
        (void)add_stem(name, STEM_BAR / 8, 0.25F);
        names += length;
    }
}

static atc_status import_folder(atc_import_options options) {
    atc_import_free(latest);
    assert_int_equal(import_host.live_allocations, 0);
    test_host_init(&import_host);
    options.host = &import_host.host;
    options.folder = in_folder("");
    options.manifest = in_folder("music.mmusic");
    return atc_import_folder(&options, &latest);
}

atc_import *try_import(atc_import_options options) {
    (void)import_folder(options);
    return latest;
}

atc_import *import_and_save(atc_import_options options) {
    if (import_folder(options) != ATC_OK) {
        fail_msg("%s", import_host.diagnostics[0].message);
    }
    assert_ok(atc_import_save(latest));
    return latest;
}

const test_diagnostic *import_fails(atc_import_options options, const char *id) {
    assert_int_not_equal(import_folder(options), ATC_OK);
    assert_null(latest);
    return expect_diagnostic(&import_host, id);
}

static int compare_texts(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

const char *outline_of(const atc_import *import) {
    static char text[2048];
    FILE *out = fmemopen(text, sizeof text, "w");
    assert_non_null(out);
    for (int32_t i = 0; i < import->section_count; i++) {
        const atc_import_section *section = &import->sections[i];
        (void)fprintf(out, "%s%s%s", i == 0 ? "" : " ",
                      (const char *[]){"", "", "", ">", "!"}[section->role], section->id);
        const char *layers[2 * ATC_MAX_LAYERS];
        for (int32_t j = 0; j < section->stem_count; j++) {
            layers[j] = import->layers[section->stems[j].layer].id;
        }
        qsort((void *)layers, (size_t)section->stem_count, sizeof layers[0], compare_texts);
        for (int32_t j = 0; j < section->stem_count; j++) {
            (void)fprintf(out, "%c%s", j == 0 ? '(' : ',', layers[j]);
        }
        (void)fputc(')', out);
    }
    (void)fclose(out);
    return text;
}

const char *manifest_text(void) {
    static char *text;
    free(text);
    return text = read_bytes(in_folder("music.mmusic"), NULL);
}

void edit_manifest(const char *from, const char *to) {
    static char edited[16384];
    const char *text = manifest_text();
    assert_contains(text, from);
    const char *at = strstr(text, from);
    (void)snprintf(edited, sizeof edited, "%.*s%s%s", (int)(at - text), text, to,
                   at + strlen(from));
    (void)write_text(relative("music.mmusic"), edited);
}

const float *play_manifest(const char *script, int64_t frames) {
    char count[32];
    (void)snprintf(count, sizeof count, "%lld", (long long)frames);
    const program_run run =
        assert_exit(run_attacca("render", in_folder("music.mmusic"), "--script",
                                write_text("game.script", script), "--frames", count, "-o", "-"),
                    0);
    assert_string_equal(run.err, "");
    assert_int_equal(run.out_size, 8 * frames);
    return (const float *)(const void *)run.out;
}

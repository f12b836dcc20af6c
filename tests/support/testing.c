#include "support/testing.h"

#include "base/file.h"
#include "base/host.h"
#include "base/memory.h"
#include "base/system.h"
#include "base/util.h"

#include <ftw.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static atc_host libc_host;
static atc_arena paths = {.host = &libc_host};
static char temp_folder[512];

void check_near(double actual, double expected, double tolerance, const char *text,
                const char *file, int line) {
    if (!(fabs(actual - expected) <= tolerance)) {
        print_error("%s is %.12g, not %.12g within %g\n", text, actual, expected, tolerance);
        _fail(file, line);
    }
}

static int remove_entry(const char *path, const struct stat *about, int type, struct FTW *walk) {
    (void)about;
    (void)type;
    (void)walk;
    return remove(path);
}

static void remove_temp_folder(void) {
    (void)nftw(temp_folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

static char *join(const char *folder, const char *name) {
    assert_ok(atc_host_resolve(NULL, &libc_host));
    const size_t size = strlen(folder) + strlen(name) + 2;
    char *path = atc_arena_allocate(&paths, size, 1);
    assert_non_null(path);
    (void)snprintf(path, size, "%s/%s", folder, name);
    return path;
}

const char *temp_path(const char *name) {
    if (temp_folder[0] == '\0') {
        const char *root = getenv("TMPDIR");
        (void)snprintf(temp_folder, sizeof temp_folder, "%s/attacca-test-XXXXXX",
                       root == NULL ? "/tmp" : root);
        assert_non_null(mkdtemp(temp_folder));
        assert_int_equal(atexit(remove_temp_folder), 0);
    }
    char *path = join(temp_folder, name);
    for (char *slash = strchr(path + strlen(temp_folder) + 1, '/'); slash != NULL;
         slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        (void)mkdir(path, 0700);
        *slash = '/';
    }
    return path;
}

const char *data_path(const char *name) {
    const char *folder = getenv("ATTACCA_TEST_DATA");
    if (folder == NULL) {
        folder = ATC_SOURCE_DIR "/../shared/data";
    }
    if (access(folder, R_OK) != 0) {
        skip();
    }
    return join(folder, name);
}

const char *write_bytes(const char *name, const void *bytes, size_t size) {
    const char *path = temp_path(name);
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
    return path;
}

const char *write_text(const char *name, const char *text) {
    return write_bytes(name, text, strlen(text));
}

char *read_bytes(const char *path, size_t *size) {
    assert_ok(atc_host_resolve(NULL, &libc_host));
    atc_file file;
    assert_ok(atc_file_open(&libc_host, path, &file));
    char *bytes = calloc(file.size + 1, 1);
    assert_non_null(bytes);
    assert_ok(atc_file_read(&file, 0, bytes, file.size));
    if (size != NULL) {
        *size = file.size;
    }
    atc_file_close(&file);
    return bytes;
}

// Each block starts with its size, padded to keep malloc's alignment.
static void *counted_allocate(void *context, size_t bytes) {
    test_host *host = context;
    if (++host->allocations == host->fail_allocation) {
        return NULL;
    }
    size_t *block = malloc(bytes + 2 * sizeof(size_t));
    if (block == NULL) {
        return NULL;
    }
    block[0] = bytes;
    host->live_allocations++;
    host->live_bytes += (int64_t)bytes;
    return block + 2;
}

static void counted_release(void *context, void *memory) {
    test_host *host = context;
    size_t *block = (size_t *)memory - 2;
    host->live_allocations--;
    host->live_bytes -= (int64_t)block[0];
    free(block);
}

static atc_host stdio_files(void) {
    atc_host files = atc_host_defaults();
    atc_file_use_system(&files);
    return files;
}

static atc_status counted_open(void *context, const char *path, void **file, uint64_t *bytes) {
    ATC_TRY(stdio_files().open_file(NULL, path, file, bytes));
    ((test_host *)context)->open_files++;
    return ATC_OK;
}

static atc_status counted_read(void *context, void *file, uint64_t offset, void *out,
                               size_t bytes) {
    test_host *host = context;
    if (++host->reads == host->fail_read) {
        return ATC_IO_ERROR;
    }
    return stdio_files().read_file(NULL, file, offset, out, bytes);
}

static void counted_close(void *context, void *file) {
    ((test_host *)context)->open_files--;
    stdio_files().close_file(NULL, file);
}

static void keep_diagnostic(void *context, const atc_diagnostic *diagnostic) {
    test_host *host = context;
    const size_t index = (size_t)host->diagnostic_count++;
    if (index >= ATC_COUNT(host->diagnostics)) {
        return;
    }
    test_diagnostic *kept = &host->diagnostics[index];
    kept->severity = diagnostic->severity;
    kept->line = diagnostic->line;
    (void)snprintf(kept->id, sizeof kept->id, "%s", diagnostic->id);
    (void)snprintf(kept->file, sizeof kept->file, "%s", diagnostic->file);
    (void)snprintf(kept->place, sizeof kept->place, "%s", diagnostic->place);
    (void)snprintf(kept->message, sizeof kept->message, "%s", diagnostic->message);
    (void)snprintf(kept->remedy, sizeof kept->remedy, "%s", diagnostic->remedy);
}

void test_host_init(test_host *host) {
    memset(host, 0, sizeof *host);
    host->host = (atc_host){
        .size = sizeof(atc_host),
        .memory_context = host,
        .allocate = counted_allocate,
        .release = counted_release,
        .file_context = host,
        .open_file = counted_open,
        .read_file = counted_read,
        .close_file = counted_close,
        .report_context = host,
        .report = keep_diagnostic,
    };
}

const test_diagnostic *expect_diagnostic(const test_host *host, const char *id) {
    const int32_t kept = atc_min32(host->diagnostic_count, (int32_t)ATC_COUNT(host->diagnostics));
    for (int32_t i = 0; i < kept; i++) {
        if (strcmp(host->diagnostics[i].id, id) == 0) {
            return &host->diagnostics[i];
        }
    }
    for (int32_t i = 0; i < kept; i++) {
        print_error("got %s: %s\n", host->diagnostics[i].id, host->diagnostics[i].message);
    }
    fail_msg("no diagnostic with the id %s", id);
    return &host->diagnostics[0];
}

#include "bake/file_hashes.h"

#include "attacca/sampler.h"
#include "base/file.h"
#include "base/random.h"
#include "engine/file_stamp.h"

#include <strings.h>

enum {
    READ_BYTES = 1 << 16,
    BUCKETS = 1024,
};

typedef struct named_file {
    struct named_file *next;
    char path[];
} named_file;

typedef struct known_file {
    struct known_file *next;
    bool hashed, listed;
    atc_file_stamp stamp;
    uint8_t digest[SHA256_DIGEST_SIZE];
    named_file *named; // what loading it as a bank opens, once `listed`
    char path[];
} known_file;

struct atc_file_hashes {
    const atc_host *host;
    atc_arena arena;
    known_file *files[BUCKETS]; // by the hash of their paths
    known_file *listing;
    bool naming_only; // samples are opened, to learn their paths, but not read
    bool out_of_memory;
    uint8_t buffer[READ_BYTES];
};

atc_file_hashes *atc_file_hashes_create(const atc_host *host) {
    atc_file_hashes *hashes = atc_allocate(host, 1, sizeof *hashes);
    if (hashes != NULL) {
        hashes->host = hashes->arena.host = host;
    }
    return hashes;
}

void atc_file_hashes_destroy(atc_file_hashes *hashes) {
    if (hashes != NULL) {
        atc_arena_free(&hashes->arena);
        atc_release(hashes->host, hashes);
    }
}

static known_file *find(atc_file_hashes *hashes, const char *path) {
    known_file **bucket = &hashes->files[atc_hash_text(path) % BUCKETS];
    known_file *file = *bucket;
    while (file != NULL && strcmp(file->path, path) != 0) {
        file = file->next;
    }
    if (file == NULL) {
        file = atc_arena_allocate(&hashes->arena, 1, sizeof *file + strlen(path) + 1);
        if (file != NULL) {
            memcpy(file->path, path, strlen(path) + 1);
            file->next = *bucket;
            *bucket = file;
        }
    }
    return file;
}

static atc_status read_digest(atc_file_hashes *hashes, known_file *known) {
    struct sha256_ctx hash;
    sha256_init(&hash);
    atc_file file = {0};
    atc_status status = atc_file_open(hashes->host, known->path, &file);
    for (uint64_t at = 0; status == ATC_OK && at < file.size; at += READ_BYTES) {
        const size_t bytes = file.size - at < READ_BYTES ? (size_t)(file.size - at) : READ_BYTES;
        status = atc_file_read(&file, at, hashes->buffer, bytes);
        sha256_update(&hash, status == ATC_OK ? bytes : 0, hashes->buffer);
    }
    atc_file_close(&file);
    sha256_digest(&hash, sizeof known->digest, known->digest);
    return status;
}

static atc_status add_digest(atc_file_hashes *hashes, const char *path, struct sha256_ctx *hash,
                             known_file **found) {
    known_file *file = *found = find(hashes, path);
    if (file == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    const atc_file_stamp stamp = atc_file_stamp_of(path);
    if (!file->hashed || !atc_same_stamp(file->stamp, stamp)) {
        file->hashed = file->listed = false;
        ATC_TRY(read_digest(hashes, file));
        file->hashed = true;
        file->stamp = stamp;
    }
    sha256_update(hash, sizeof file->digest, file->digest);
    return ATC_OK;
}

static atc_status tell(atc_status status, const char *path, atc_reporter *reporter) {
    if (status != ATC_OK && status != ATC_OUT_OF_MEMORY) {
        atc_report_error(reporter, "cannot-read", "restore the file", "\"%s\" cannot be read: %s",
                         path, atc_status_text(status));
    }
    return status;
}

atc_status atc_hash_file(atc_file_hashes *hashes, const char *path, atc_reporter *reporter,
                         struct sha256_ctx *hash) {
    known_file *file = NULL;
    return tell(add_digest(hashes, path, hash, &file), path, reporter);
}

// A file that is missing is listed too, so that its return is a change.
static atc_status open_and_list(void *context, const char *path, void **file, uint64_t *bytes) {
    atc_file_hashes *hashes = context;
    named_file **link = &hashes->listing->named;
    while (*link != NULL && strcmp((*link)->path, path) != 0) {
        link = &(*link)->next;
    }
    if (*link == NULL) {
        *link = atc_arena_allocate(&hashes->arena, 1, sizeof **link + strlen(path) + 1);
        if (*link == NULL) {
            hashes->out_of_memory = true;
            return ATC_OUT_OF_MEMORY;
        }
        memcpy((*link)->path, path, strlen(path) + 1);
    }
    return hashes->host->open_file(hashes->host->file_context, path, file, bytes);
}

static atc_status read_listed(void *context, void *file, uint64_t offset, void *out, size_t bytes) {
    const atc_file_hashes *hashes = context;
    const atc_host *host = hashes->host;
    return hashes->naming_only ? ATC_INVALID_DATA
                               : host->read_file(host->file_context, file, offset, out, bytes);
}

static void close_listed(void *context, void *file) {
    const atc_host *host = ((atc_file_hashes *)context)->host;
    host->close_file(host->file_context, file);
}

// A bank that does not open is left for the rendering to report.
static atc_status list_files(atc_file_hashes *hashes, known_file *bank) {
    atc_host host = *hashes->host;
    host.report = NULL;
    host.file_context = hashes;
    host.open_file = open_and_list;
    host.read_file = read_listed;
    host.close_file = close_listed;
    atc_bank_options options = atc_bank_options_defaults();
    options.host = &host;
    options.on_demand = true;
    hashes->listing = bank;
    hashes->out_of_memory = false;
    bank->named = NULL;
    atc_bank *opened = NULL;
    atc_status status = atc_bank_open(bank->path, &options, &opened);
    hashes->naming_only = true;
    status = status == ATC_OK ? atc_bank_load_all(opened) : status;
    hashes->naming_only = false;
    atc_bank_close(opened);
    bank->listed = status != ATC_OUT_OF_MEMORY && !hashes->out_of_memory;
    return bank->listed ? ATC_OK : ATC_OUT_OF_MEMORY;
}

atc_status atc_hash_bank(atc_file_hashes *hashes, const char *path, atc_reporter *reporter,
                         struct sha256_ctx *hash) {
    known_file *bank = NULL;
    ATC_TRY(tell(add_digest(hashes, path, hash, &bank), path, reporter));
    const char *suffix = strrchr(path, '.');
    if (suffix != NULL && (strcasecmp(suffix, ".sf2") == 0 || strcasecmp(suffix, ".sf3") == 0)) {
        return ATC_OK;
    }
    // An included file that has changed may name other samples.
    for (const named_file *named = bank->named; named != NULL; named = named->next) {
        const known_file *file = find(hashes, named->path);
        bank->listed &= file != NULL && atc_same_stamp(file->stamp, atc_file_stamp_of(named->path));
    }
    ATC_TRY(bank->listed ? ATC_OK : list_files(hashes, bank));
    for (const named_file *named = bank->named; named != NULL; named = named->next) {
        known_file *file = NULL;
        const atc_status status = add_digest(hashes, named->path, hash, &file);
        ATC_TRY(status == ATC_NOT_FOUND ? ATC_OK : tell(status, named->path, reporter));
    }
    return ATC_OK;
}

#include "base/file.h"

#include "base/memory.h"
#include "base/util.h"

atc_status atc_file_open(const atc_host *host, const char *path, atc_file *file) {
    *file = (atc_file){0};
    ATC_TRY(host->open_file(host->file_context, path, &file->handle, &file->size));
    file->host = host;
    return ATC_OK;
}

atc_status atc_file_read(const atc_file *file, uint64_t offset, void *out, size_t bytes) {
    if (offset > file->size || bytes > file->size - offset) {
        return ATC_INVALID_DATA;
    }
    if (bytes == 0) {
        return ATC_OK;
    }
    return file->host->read_file(file->host->file_context, file->handle, offset, out, bytes);
}

void atc_file_close(atc_file *file) {
    if (file->host != NULL) {
        file->host->close_file(file->host->file_context, file->handle);
        *file = (atc_file){0};
    }
}

static atc_status read_whole(const atc_file *file, size_t limit, char **data, size_t *size) {
    if (file->size > limit) {
        return ATC_LIMIT_EXCEEDED;
    }
    const size_t bytes = (size_t)file->size;
    char *text = atc_allocate_raw(file->host, bytes + 1, 1);
    if (text == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    const atc_status status = atc_file_read(file, 0, text, bytes);
    if (status != ATC_OK) {
        atc_release(file->host, text);
        return status;
    }
    text[bytes] = '\0';
    *data = text;
    *size = bytes;
    return ATC_OK;
}

atc_status atc_file_load(const atc_host *host, const char *path, size_t limit, char **data,
                         size_t *size) {
    atc_file file;
    ATC_TRY(atc_file_open(host, path, &file));
    const atc_status status = read_whole(&file, limit, data, size);
    atc_file_close(&file);
    return status;
}

#include "base/host.h"

#include "base/sized.h"
#include "base/system.h"
#include "base/util.h"

#include <stdlib.h>

static void *libc_allocate(void *context, size_t bytes) {
    (void)context;
    return malloc(bytes);
}

static void libc_release(void *context, void *memory) {
    (void)context;
    free(memory);
}

atc_status atc_host_resolve(const atc_host *given, atc_host *host) {
    *host = atc_host_defaults();
    ATC_TRY(atc_sized_read(host, sizeof *host, given));
    if (host->allocate == NULL && host->release == NULL) {
        host->allocate = libc_allocate;
        host->release = libc_release;
    }
    if (host->open_file == NULL && host->read_file == NULL && host->close_file == NULL) {
        atc_file_use_system(host);
    }
    const bool complete = host->allocate != NULL && host->release != NULL &&
                          host->open_file != NULL && host->read_file != NULL &&
                          host->close_file != NULL;
    return complete ? ATC_OK : ATC_INVALID_ARGUMENT;
}

#include "audiowrite/atomic_file.h"

#include "base/memory.h"
#include "base/report.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MAX_LINKS = 40
};

struct atc_atomic_file {
    const atc_host *host;
    atc_status status;
    FILE *stream;             // null once synced
    int inherited;            // the descriptor that the path names, or -1
    char target[PATH_MAX];    // with links followed
    char temporary[PATH_MAX]; // empty when writing directly
    char path[];              // as given
};

static const char *remedy_for(int error) {
    switch (error) {
    case ENOENT:
    case ENOTDIR:
        return "create its folder first";
    case EISDIR:
        return "name a file inside it";
    case ENOSPC:
    case EDQUOT:
        return "free some space";
    default:
        return "choose a place that you can write to";
    }
}

// Records the outcome of a system call, and returns the file's status.
static atc_status check(atc_atomic_file *file, bool succeeded) {
    if (!succeeded && file->status == ATC_OK) {
        const int error = errno;
        char cause[128] = "";
        (void)strerror_r(error, cause, sizeof cause);
        atc_reporter reporter = {.host = file->host, .file = file->path};
        file->status = ATC_FAIL(&reporter, ATC_IO_ERROR, "cannot-write", remedy_for(error),
                                "cannot write the file (%s)", cause);
    }
    return file->status;
}

// Replaces the last part of a path, or all of it if `name` is absolute.
static bool replace_name(char path[static PATH_MAX], const char *name) {
    const char *slash = strrchr(path, '/');
    const size_t kept = slash == NULL || name[0] == '/' ? 0 : (size_t)(slash + 1 - path);
    errno = ENAMETOOLONG;
    return (size_t)snprintf(path + kept, PATH_MAX - kept, "%s", name) < PATH_MAX - kept;
}

static int descriptor_named(const char *path) {
    if (fnmatch("/dev/fd/[0-9]*", path, FNM_PATHNAME) != 0 &&
        fnmatch("/proc/self/fd/[0-9]*", path, FNM_PATHNAME) != 0) {
        return -1;
    }
    char *end = NULL;
    const long number = strtol(strrchr(path, '/') + 1, &end, 10);
    return *end == '\0' && number <= INT_MAX ? (int)number : -1;
}

// Unlike realpath, this follows a link to a file that does not exist yet.
static bool find_target(atc_atomic_file *file) {
    char link[PATH_MAX];
    const char *next = file->path;
    for (int links = 0; links < MAX_LINKS; links++) {
        if (!replace_name(file->target, next)) {
            return false;
        }
        const ssize_t length = readlink(file->target, link, sizeof link - 1);
        file->inherited = descriptor_named(file->target);
        if (length < 0 || file->inherited >= 0) {
            return true;
        }
        link[length] = '\0';
        next = link;
    }
    errno = ELOOP;
    return false;
}

// Unlike mkstemp, this gives a new file the permissions that the user's umask asks for.
static int create_temporary(atc_atomic_file *file, mode_t mode) {
    static atomic_uint serial;
    int descriptor = -1;
    do {
        char name[64];
        (void)snprintf(name, sizeof name, ".attacca-%ld-%u.tmp", (long)getpid(), serial++);
        memcpy(file->temporary, file->target, PATH_MAX);
        if (replace_name(file->temporary, name)) {
            descriptor = open(file->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        }
    } while (descriptor < 0 && errno == EEXIST);
    if (descriptor < 0) {
        file->temporary[0] = '\0';
    }
    return descriptor;
}

void atc_atomic_file_sweep(const char *path) {
    static const char prefix[] = ".attacca-";
    char folder[PATH_MAX];
    (void)snprintf(folder, sizeof folder, "%s", path);
    DIR *listing = replace_name(folder, ".") ? opendir(folder) : NULL;
    if (listing == NULL) {
        return;
    }
    for (const struct dirent *entry = NULL; (entry = readdir(listing)) != NULL;) {
        const bool ours = fnmatch(".attacca-[1-9]*-*.tmp", entry->d_name, 0) == 0;
        const long owner = ours ? strtol(entry->d_name + strlen(prefix), NULL, 10) : 0;
        if (ours && owner <= INT_MAX && kill((pid_t)owner, 0) != 0 && errno == ESRCH) {
            (void)unlinkat(dirfd(listing), entry->d_name, 0);
        }
    }
    (void)closedir(listing);
}

static int open_descriptor(atc_atomic_file *file) {
    struct stat earlier;
    const bool replacing = stat(file->path, &earlier) == 0;
    if (replacing && !S_ISREG(earlier.st_mode)) {
        return open(file->path, O_WRONLY | O_CLOEXEC);
    }
    // A rename would get past a file's write protection.
    if ((replacing ? access(file->path, W_OK) != 0 : errno != ENOENT) || !find_target(file)) {
        return -1;
    }
    if (file->inherited >= 0) {
        return fcntl(file->inherited, F_DUPFD_CLOEXEC, 0);
    }
    const int descriptor = create_temporary(file, replacing ? 0600 : 0666);
    if (descriptor >= 0 && replacing) {
        // Only root can give a file away, and some file systems have no permissions.
        if (fchown(descriptor, earlier.st_uid, earlier.st_gid) != 0 &&
            fchown(descriptor, (uid_t)-1, earlier.st_gid) != 0) {
            earlier.st_mode &= ~(mode_t)S_IWGRP;
        }
        (void)fchmod(descriptor, earlier.st_mode & 0777U);
    }
    return descriptor;
}

atc_status atc_atomic_file_open(const atc_host *host, const char *path, atc_atomic_file **file) {
    *file = NULL;
    const size_t path_size = strlen(path) + 1;
    atc_atomic_file *opened = atc_allocate(host, 1, sizeof *opened + path_size);
    if (opened == NULL) {
        atc_reporter reporter = {.host = host, .file = path};
        return ATC_FAIL(&reporter, ATC_OUT_OF_MEMORY, "out-of-memory", "", "out of memory");
    }
    opened->host = host;
    opened->inherited = -1;
    memcpy(opened->path, path, path_size);
    const int descriptor = open_descriptor(opened);
    opened->stream = descriptor < 0 ? NULL : fdopen(descriptor, "wb");
    const atc_status status = check(opened, opened->stream != NULL);
    if (status != ATC_OK) {
        if (descriptor >= 0) {
            (void)close(descriptor);
        }
        atc_atomic_file_abort(opened);
        return status;
    }
    *file = opened;
    return ATC_OK;
}

atc_status atc_atomic_file_write(atc_atomic_file *file, const void *bytes, size_t size) {
    ATC_TRY(file->status);
    return check(file, size == 0 || fwrite(bytes, 1, size, file->stream) == size);
}

atc_status atc_atomic_file_patch(atc_atomic_file *file, uint64_t offset, const void *bytes,
                                 size_t size) {
    ATC_TRY(check(file, fflush(file->stream) == 0));
    if (file->inherited >= 0) {
        return ATC_UNSUPPORTED; // it may be appending to other output
    }
    const ssize_t written = pwrite(fileno(file->stream), bytes, size, (off_t)offset);
    return written < 0 && errno == ESPIPE ? ATC_UNSUPPORTED : check(file, written == (ssize_t)size);
}

atc_status atc_atomic_file_sync(atc_atomic_file *file) {
    if (file->stream != NULL) {
        // Devices and some network file systems cannot sync.
        (void)check(file, fflush(file->stream) == 0 &&
                              (fsync(fileno(file->stream)) == 0 || errno == EINVAL));
        (void)check(file, fclose(file->stream) == 0);
        file->stream = NULL;
    }
    return file->status;
}

// Makes the new name survive a power cut. The file is whole either way, so a failure is no error.
static void sync_folder(char path[static PATH_MAX]) {
    const int folder = replace_name(path, ".") ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (folder >= 0) {
        (void)fsync(folder);
        (void)close(folder);
    }
}

atc_status atc_atomic_file_commit(atc_atomic_file *file) {
    if (atc_atomic_file_sync(file) == ATC_OK && file->temporary[0] != '\0' &&
        check(file, rename(file->temporary, file->target) == 0) == ATC_OK) {
        file->temporary[0] = '\0';
        sync_folder(file->target);
    }
    const atc_status status = file->status;
    atc_atomic_file_abort(file);
    return status;
}

void atc_atomic_file_abort(atc_atomic_file *file) {
    if (file == NULL) {
        return;
    }
    if (file->stream != NULL) {
        (void)fclose(file->stream);
    }
    if (file->temporary[0] != '\0') {
        (void)unlink(file->temporary);
    }
    atc_release(file->host, file);
}

atc_status atc_atomic_file_save(const atc_host *host, const char *path, const void *bytes,
                                size_t size) {
    atc_atomic_file *file = NULL;
    ATC_TRY(atc_atomic_file_open(host, path, &file));
    (void)atc_atomic_file_write(file, bytes, size);
    return atc_atomic_file_commit(file);
}

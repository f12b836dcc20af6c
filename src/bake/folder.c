#include "bake/folder.h"

#include "audiowrite/atomic_file.h"
#include "base/thread.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    WAIT_MICROSECONDS = 20000
};

bool atc_bake_delete(const atc_bake_job *job, const char *name) {
    char path[PATH_MAX];
    atc_bake_path(job, name, path);
    return unlink(path) == 0 || errno == ENOENT;
}

static void sweep_temporaries(const atc_bake_job *job) {
    char path[PATH_MAX];
    atc_bake_path(job, "", path);
    atc_atomic_file_sweep(path);
    atc_atomic_file_sweep(job->manifest);
}

// The bake before may have removed the folder as it left.
static bool is_still_there(const atc_bake_job *job, int descriptor) {
    struct stat held;
    struct stat named;
    return fstat(descriptor, &held) == 0 && stat(job->folder, &named) == 0 &&
           held.st_ino == named.st_ino;
}

static atc_status refuse(atc_bake_job *job) {
    const int error = errno;
    char cause[128] = "";
    (void)strerror_r(error, cause, sizeof cause);
    return ATC_FAIL(&((atc_reporter){.host = &job->host, .file = job->folder}), ATC_IO_ERROR,
                    "cannot-write",
                    error == ENOENT ? "create the manifest's folder first"
                                    : "choose a place that you can write to",
                    "cannot make the stems' folder (%s)", cause);
}

// The system drops the lock of a bake that dies. Where a file system has no locks, it does without.
atc_status atc_bake_enter_folder(atc_bake_job *job, int *lock, bool *cancelled) {
    const atc_bake_request *request = job->request;
    struct stat about;
    for (;;) {
        if (mkdir(job->folder, 0777) != 0 && errno != EEXIST) {
            return refuse(job);
        }
        *lock = open(job->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
        if (*lock < 0 && lstat(job->folder, &about) == 0) {
            return refuse(job);
        }
        const bool locked = *lock >= 0 && flock(*lock, LOCK_EX | LOCK_NB) == 0;
        if (*lock >= 0 && (locked || errno != EWOULDBLOCK) && is_still_there(job, *lock)) {
            if (locked) {
                sweep_temporaries(job);
            }
            return ATC_OK;
        }
        if (*lock >= 0) {
            (void)close(*lock);
        }
        *cancelled =
            request->progress != NULL &&
            !request->progress(request->progress_context, &(atc_bake_progress){.stem = ""});
        if (*cancelled) {
            return ATC_IO_ERROR;
        }
        atc_sleep_microseconds(WAIT_MICROSECONDS);
    }
}

void atc_bake_leave_folder(const atc_bake_job *job, int lock) {
    (void)rmdir(job->folder);
    (void)flock(lock, LOCK_UN);
    (void)close(lock);
}

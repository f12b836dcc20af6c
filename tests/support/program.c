#include "support/program.h"

#include "base/host.h"
#include "base/memory.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

static atc_host libc_host;
static atc_arena captured = {.host = &libc_host};

static void become(const char *const *arguments, const program_options *options, int out, int err) {
#ifdef __linux__
    (void)prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
    for (const char *const *pair = options->environment; pair != NULL && *pair != NULL; pair += 2) {
        (void)setenv(pair[0], pair[1], 1);
    }
    if (options->file_size_limit > 0) {
        const rlim_t bytes = (rlim_t)options->file_size_limit;
        (void)setrlimit(RLIMIT_FSIZE, &(struct rlimit){bytes, bytes});
    }
    const int output = options->output != 0 ? options->output : out;
    (void)dup2(options->terminal != 0 ? options->terminal : open("/dev/null", O_RDONLY), 0);
    (void)dup2(options->terminal != 0 ? options->terminal : output, 1);
    (void)dup2(err, 2);
    (void)signal(SIGINT, SIG_DFL);
    char *const *writable = NULL; // exec only reads them, whatever its prototype says
    memcpy(&writable, &arguments, sizeof writable);
    execvp(arguments[0], writable);
    _exit(127);
}

static int create_capture(const char **path) {
    static int count;
    char name[64];
    (void)snprintf(name, sizeof name, "captured/%d", count++);
    *path = temp_path(name);
    const int file = open(*path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    assert_true(file >= 0);
    return file;
}

program_run program_start(const char *const *arguments, const program_options *options) {
    program_run run = {0};
    const int out = create_capture(&run.out_path);
    const int err = create_capture(&run.err_path);
    run.pid = fork();
    if (run.pid == 0) {
        become(arguments, options != NULL ? options : &(program_options){0}, out, err);
    }
    assert_true(run.pid > 0);
    (void)close(out);
    (void)close(err);
    return run;
}

static const char *read_capture(const char *path, size_t *size) {
    assert_ok(atc_host_resolve(NULL, &libc_host));
    char *bytes = read_bytes(path, size);
    char *kept = atc_arena_allocate(&captured, *size + 1, 1);
    assert_non_null(kept);
    memcpy(kept, bytes, *size);
    free(bytes);
    return kept;
}

program_run program_wait(program_run run) {
    int status = 0;
    assert_int_equal(waitpid(run.pid, &status, 0), run.pid);
    run.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    size_t err_size = 0;
    run.out = read_capture(run.out_path, &run.out_size);
    run.err = read_capture(run.err_path, &err_size);
    return run;
}

program_run check_exit(program_run run, int status, const char *file, int line) {
    if (run.status != status) {
        print_error("exit status %d, not %d, after:\n%s", run.status, status, run.err);
        _fail(file, line);
    }
    return run;
}

void check_contains(const char *text, const char *part, const char *file, int line) {
    if (strstr(text, part) == NULL) {
        print_error("\"%s\" is not in:\n%s\n", part, text);
        _fail(file, line);
    }
}

#include "plugin/child.h"

#include "base/thread.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#define HURRIED_SECONDS 1

// Plugins print freely, and the program's standard output may be carrying audio.
static void arrange_descriptors(posix_spawn_file_actions_t *actions, int socket, int memory) {
    (void)posix_spawn_file_actions_adddup2(actions, socket, ATC_WIRE_SOCKET);
    if (memory >= 0) {
        (void)posix_spawn_file_actions_adddup2(actions, memory, ATC_WIRE_MEMORY);
    }
    (void)posix_spawn_file_actions_addclosefrom_np(actions, ATC_WIRE_MEMORY + (memory >= 0));
    (void)posix_spawn_file_actions_addopen(actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    if (getenv("ATTACCA_PLUGIN_LOG") == NULL) {
        (void)posix_spawn_file_actions_addopen(actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    }
    (void)posix_spawn_file_actions_adddup2(actions, STDERR_FILENO, STDOUT_FILENO);
}

static int spawn(pid_t *pid, const char *program, int socket, int memory) {
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t none;
    (void)sigemptyset(&none);
    (void)posix_spawn_file_actions_init(&actions);
    (void)posix_spawnattr_init(&attributes);
    arrange_descriptors(&actions, socket, memory);
    // In a group of its own, it does not take the terminal's Ctrl-C for a crash.
    (void)posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
    (void)posix_spawnattr_setsigmask(&attributes, &none);
    char *const arguments[] = {"attacca", ATC_WIRE_COMMAND, NULL};
    const int error = posix_spawn(pid, program, &actions, &attributes, arguments, environ);
    (void)posix_spawn_file_actions_destroy(&actions);
    (void)posix_spawnattr_destroy(&attributes);
    return error;
}

bool atc_child_start(atc_child *child, const atc_plugins_options *options, int memory) {
    *child = (atc_child){.socket = -1};
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        return false;
    }
    // A copy out of the way, since the original may have the number that the socket takes.
    const int moved = memory >= 0 ? fcntl(memory, F_DUPFD_CLOEXEC, ATC_WIRE_MEMORY + 1) : -1;
    pid_t pid = 0;
    const int error = spawn(&pid, options->program, ends[1], moved);
    (void)close(ends[1]);
    if (moved >= 0) {
        (void)close(moved);
    }
    if (error != 0) {
        (void)close(ends[0]);
        errno = error;
        return false;
    }
    *child = (atc_child){pid, ends[0], options};
    return true;
}

bool atc_child_is_overdue(const atc_plugins_options *options, int64_t since, double seconds) {
    const double waited = (double)(atc_clock_nanoseconds() - since) / 1e9;
    return waited > seconds ||
           (waited > HURRIED_SECONDS && options->hurried != NULL && options->hurried());
}

typedef struct deadline {
    const atc_child *child;
    const atc_patience *patience;
    int64_t since;
    double seconds;
    bool passed;
} deadline;

static bool before_deadline(void *context) {
    deadline *limit = context;
    limit->passed = atc_child_is_overdue(limit->child->options, limit->since, limit->seconds);
    return !limit->passed && !atc_child_has_ended(limit->child) &&
           (limit->patience == NULL || limit->patience->lasts(limit->patience->context));
}

atc_child_reply atc_child_call(atc_child *child, struct json_object *request, double seconds,
                               const atc_patience *patience) {
    deadline limit = {child, patience, atc_clock_nanoseconds(), seconds, false};
    const atc_patience waiting = {before_deadline, &limit};
    atc_child_reply reply = {0};
    if (atc_wire_send(child->socket, request, &waiting)) {
        reply.message = atc_wire_receive(child->socket, &waiting);
    }
    reply.timed_out = limit.passed;
    return reply;
}

// It is left unreaped, so that its number cannot pass to another process before it is stopped.
bool atc_child_has_ended(const atc_child *child) {
    siginfo_t info = {0};
    return child->pid == 0 ||
           waitid(P_PID, (id_t)child->pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0 ||
           info.si_pid != 0;
}

void atc_child_stop(atc_child *child) {
    if (child->pid != 0) {
        (void)kill(child->pid, SIGKILL);
        (void)kill(-child->pid, SIGKILL);
        while (waitpid(child->pid, NULL, 0) < 0 && errno == EINTR) {
        }
        (void)close(child->socket);
        *child = (atc_child){.socket = -1};
    }
}

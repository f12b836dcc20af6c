#include "attacca/link.h"
#include "cli/commands.h"
#include "cli/interrupt.h"
#include "editor/editor.h"
#include "editor/server.h"
#include "editor/start.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>

#ifdef __APPLE__
#define BROWSER_OPENER "open"
#else
#define BROWSER_OPENER "xdg-open"
#endif

#define NO_PORT UINT64_MAX

extern char **environ;

typedef struct edit_options {
    const char *file, *folder;
    uint64_t port, link_port;
    bool no_browser;
    atc_cpu cpu;
} edit_options;

static pid_t start_browser(const atc_guard *guard) {
    char url[128];
    (void)snprintf(url, sizeof url, "http://127.0.0.1:%d/launch?ticket=%s", (int)guard->port,
                   guard->ticket);
    pid_t child = 0;
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    (void)posix_spawn_file_actions_init(&actions);
    (void)posix_spawn_file_actions_addopen(&actions, 1, "/dev/null", O_WRONLY, 0);
    // In a group of its own, so that Ctrl-C does not take the browser with it.
    (void)posix_spawnattr_init(&attributes);
    (void)posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    if (posix_spawnp(&child, BROWSER_OPENER, &actions, &attributes,
                     (char *[]){BROWSER_OPENER, url, NULL}, environ) != 0) {
        atc_cli_warning(NULL, "open the address yourself", "cannot start a browser");
        child = 0;
    }
    (void)posix_spawnattr_destroy(&attributes);
    (void)posix_spawn_file_actions_destroy(&actions);
    return child;
}

// Asking for any free port for the page asks the same for the link.
static bool open_link(atc_editor *editor, const edit_options *options) {
    const bool chosen = options->link_port != NO_PORT;
    const int32_t port = chosen               ? (int32_t)options->link_port
                         : options->port == 0 ? 0
                                              : ATC_LINK_PORT;
    if (atc_games_listen(&editor->games, port)) {
        return true;
    }
    if (chosen || !atc_games_listen(&editor->games, 0)) {
        return ATC_CLI_FAIL(false, NULL, "choose another with --link-port",
                            "cannot listen for games on port %d: %s", (int)port, strerror(errno));
    }
    atc_cli_warning(NULL, "give a game that port, or close the other editor",
                    "port %d is taken, so the link listens on %d", (int)port,
                    (int)editor->games.port);
    return true;
}

static int serve(atc_editor *editor, const edit_options *options, const char *path) {
    const int32_t port = options->port == NO_PORT ? 0 : (int32_t)options->port;
    atc_server *server = atc_server_start(editor, port);
    if (server == NULL) {
        return ATC_CLI_FAIL(ATC_EXIT_FAILED, NULL, "choose another with --port",
                            "cannot listen on port %d: %s", (int)port, strerror(errno));
    }
    if (!open_link(editor, options) || (path != NULL && atc_start_with(editor, path) != ATC_OK)) {
        atc_server_stop(server);
        return ATC_EXIT_FAILED;
    }
    const atc_guard *guard = atc_server_guard(server);
    atc_interrupt_catch();
    printf("http://127.0.0.1:%d/?token=%s\n", (int)guard->port, guard->token);
    (void)fflush(stdout);
    (void)fputs("The editor runs until you press Ctrl-C.\n", stderr);
    pid_t browser = options->no_browser ? 0 : start_browser(guard);
    while (!atc_interrupted()) {
        atc_server_serve(server, atc_editor_tick(editor));
        browser = browser != 0 && waitpid(browser, NULL, WNOHANG) == 0 ? browser : 0;
    }
    atc_server_stop(server);
    return ATC_EXIT_OK;
}

static bool open_folder(atc_folders *folders, const char *path) {
    return atc_folders_open(folders, path) ||
           ATC_CLI_FAIL(false, path, "check the name", "cannot open the folder: %s",
                        strerror(errno));
}

static int edit(atc_folders *folders, const edit_options *options) {
    const char *given = options->file == NULL ? "." : options->file;
    char path[PATH_MAX];
    char folder[PATH_MAX];
    struct stat about;
    if (realpath(given, path) == NULL || stat(path, &about) != 0) {
        return ATC_CLI_FAIL(ATC_EXIT_FAILED, given,
                            "check the name, or leave it out to start a song", "cannot open it: %s",
                            strerror(errno));
    }
    const bool is_file = !S_ISDIR(about.st_mode);
    (void)atc_path_format(folder, "%.*s", is_file ? (int)(atc_path_name(path) - path) : PATH_MAX,
                          path);
    if (!open_folder(folders, folder) ||
        (options->folder != NULL && !open_folder(folders, options->folder))) {
        return ATC_EXIT_FAILED;
    }
    atc_editor *editor = atc_editor_create(folders, options->cpu);
    if (editor == NULL) {
        return ATC_CLI_FAIL(ATC_EXIT_FAILED, NULL, "", "out of memory");
    }
    const int status = serve(editor, options, is_file ? path : NULL);
    if (editor->work.document != NULL && atc_document_get_state(editor->work.document).dirty) {
        atc_cli_warning(editor->work.path, "edit it again to recover them",
                        "it has unsaved changes");
    }
    atc_editor_destroy(editor);
    return status;
}

static int run_edit(const atc_command *command, char **arguments) {
    edit_options given = {.port = NO_PORT, .link_port = NO_PORT};
    const atc_option options[] = {
        {"--port", "N", "of the page (default: a free one); 0 frees the link's port too",
         .whole = &given.port, .high = UINT16_MAX},
        {"--link-port", "N", "on which games find the editor (default: 27480)",
         .whole = &given.link_port, .high = UINT16_MAX},
        {"--folder", "FOLDER", "another folder that the editor may read and write",
         .text = &given.folder},
        {"--no-browser", NULL, "just print the address", .flag = &given.no_browser},
    };
    const atc_syntax syntax = {
        options, ATC_COUNT(options), .file = &given.file, .file_optional = true,
        .notes =
            "FILE is a song, a manifest, an arrangement, a MIDI file to import, or a folder to\n"
            "start in. The editor keeps to that folder, or the file's, or else the current one."};
    int exit_status = ATC_EXIT_OK;
    if (!atc_parse_arguments(command, &syntax, arguments, &exit_status)) {
        return exit_status;
    }
    if (atc_cpu_from_environment(&given.cpu) != ATC_OK) {
        return ATC_EXIT_FAILED;
    }
    atc_folders folders;
    atc_folders_init(&folders);
    exit_status = edit(&folders, &given);
    atc_folders_free(&folders);
    return exit_status;
}

const atc_command atc_command_edit = {
    "edit",
    "[FILE] [--port N] [--no-browser] [OPTIONS]",
    "Compose, wire, audition and bake in the browser, and tune a running game.",
    run_edit,
};

#include "editor/client.h"
#include "editor/pieces.h"
#include "editor/server.h"
#include "support/audio.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static editor server;

static int start(void **state) {
    (void)state;
    (void)write_stem_piece("home-outside");
    (void)write_song_piece("home-outside");
    server = editor_start(write_stem_piece("home"));
    return 0;
}

static int stop(void **state) {
    (void)state;
    (void)editor_stop(&server);
    return 0;
}

static void assert_listens_on_loopback_alone(int32_t port) {
    char wanted[64];
    char line[512];
    int32_t listeners = 0;
    (void)snprintf(wanted, sizeof wanted, ":%04X 00000000:0000 0A", (unsigned)port);
    FILE *sockets = fopen("/proc/net/tcp", "r");
    assert_non_null(sockets);
    while (fgets(line, sizeof line, sockets) != NULL) {
        if (strstr(line, wanted) != NULL) {
            assert_contains(line, ": 0100007F:");
            listeners++;
        }
    }
    assert_int_equal(fclose(sockets), 0);
    assert_int_equal(listeners, 1);
}

TEST(both_ports_are_on_loopback) {
    assert_listens_on_loopback_alone(server.port);
    assert_listens_on_loopback_alone((int32_t)number_at(editor_state(&server), "/linkPort"));
}

TEST(each_run_has_its_own_token) {
    const editor other = editor_start(temp_path("home"));
    assert_int_equal(strlen(other.token), 32);
    assert_string_not_equal(other.token, server.token);
    assert_int_equal(editor_request(&server, "",
                                    "GET /api/state?token=%s HTTP/1.1\r\nHost: 127.0.0.1:%d\r\n",
                                    other.token, (int)server.port)
                         .status,
                     403);
    (void)editor_stop(&other);
}

TEST(a_taken_port_is_an_error) {
    char port[16];
    (void)snprintf(port, sizeof port, "%d", (int)server.port);
    const program_options silent = {.environment = WORDS("SDL_AUDIODRIVER", "none")};
    const program_run run = assert_exit(
        program_wait(program_start(WORDS(ATTACCA_PROGRAM, "edit", temp_path("home"), "--port", port,
                                         "--link-port", "0", "--no-browser"),
                                   &silent)),
        1);
    assert_contains(run.err, "cannot listen on port");
    assert_string_equal(run.out, "");
}

TEST(everything_under_api_needs_the_token) {
    static const char *const routes[] = {"state", "events",  "heard", "files", "edit",
                                         "save",  "command", "close", "",      "nothing"};
    static const char *const methods[] = {"GET", "POST", "OPTIONS", "DELETE"};
    char nearly[3][80];
    (void)snprintf(nearly[0], sizeof nearly[0], "%.31s", server.token);
    (void)snprintf(nearly[1], sizeof nearly[1], "%.31sx", server.token);
    (void)snprintf(nearly[2], sizeof nearly[2], "%s0", server.token);
    for (size_t i = 0; i < ATC_COUNT(routes) * ATC_COUNT(methods); i++) {
        const char *route = routes[i % ATC_COUNT(routes)];
        const char *method = methods[i / ATC_COUNT(routes)];
        const char *wrong = nearly[i % ATC_COUNT(nearly)];
        const reply without =
            editor_request(&server, "", "%s /api/%s HTTP/1.1\r\nHost: 127.0.0.1:%d\r\n", method,
                           route, (int)server.port);
        assert_int_equal(without.status, 403);
        assert_json(without.json, "/error/id", "'wrong-token'");
        assert_int_equal(editor_request(&server, "",
                                        "%s /api/%s?token=%s HTTP/1.1\r\nHost: "
                                        "127.0.0.1:%d\r\nAuthorization: Bearer %s\r\n",
                                        method, route, wrong, (int)server.port, wrong)
                             .status,
                         403);
    }
    assert_json(editor_state(&server), "/document/kind", "'manifest'");
}

static int status_from(const char *path, const char *host, int32_t host_port, const char *origin,
                       int32_t origin_port) {
    char headers[256] = "";
    if (origin != NULL) {
        (void)snprintf(headers, sizeof headers, "Origin: %s:%d\r\n", origin, (int)origin_port);
    }
    const reply answer =
        editor_request(&server, "", "GET %s?token=%s HTTP/1.1\r\nHost: %s:%d\r\n%s", path,
                       server.token, host, (int)host_port, headers);
    assert_null(strstr(answer.head, "Access-Control"));
    return answer.status;
}

TEST(other_sites_are_refused_even_with_the_token) {
    const int32_t port = server.port;
    assert_int_equal(status_from("/api/state", "127.0.0.1", port, "http://127.0.0.1", port), 200);
    assert_int_equal(status_from("/api/state", "localhost", port, "http://localhost", port), 200);
    for (const char *const *path = WORDS("/api/state", "/api/events", "/"); *path != NULL; path++) {
        assert_int_equal(status_from(*path, "other.invalid", port, NULL, 0), 403);
        assert_int_equal(status_from(*path, "localhost.other.invalid", port, NULL, 0), 403);
        assert_int_equal(status_from(*path, "127.0.0.1", port + 1, NULL, 0), 403);
        assert_int_equal(status_from(*path, "127.0.0.1", port, "http://other.invalid", port), 403);
        assert_int_equal(status_from(*path, "127.0.0.1", port, "http://127.0.0.1", port + 1), 403);
    }
    assert_int_equal(
        editor_request(&server, "", "GET /api/state?token=%s HTTP/1.0\r\n", server.token).status,
        403);
    assert_int_equal(
        editor_request(&server, "",
                       "GET /api/state?token=%s HTTP/1.1\r\nHost: localhost:%d\r\nOrigin: null\r\n",
                       server.token, (int)port)
            .status,
        403);
}

TEST(only_post_changes_anything) {
    assert_int_equal(status_from("/api/close", "localhost", server.port, NULL, 0), 405);
    (void)editor_refusal(&server, 404, "unknown-route", "nothing", "{}");
}

static int begin_post(const char *length_header) {
    char head[256];
    const int socket = connect_to_port(server.port);
    (void)snprintf(head, sizeof head,
                   "POST /api/state?token=%s HTTP/1.1\r\nHost: localhost:%d\r\nConnection: "
                   "close\r\n%s\r\n\r\n",
                   server.token, (int)server.port, length_header);
    send_bytes(socket, head, strlen(head));
    return socket;
}

static int status_of_chunks(size_t mebibytes) {
    static char spaces[1 << 20];
    memset(spaces, ' ', sizeof spaces);
    const int socket = begin_post("Transfer-Encoding: chunked");
    for (size_t i = 0; i < mebibytes; i++) {
        send_bytes(socket, "100000\r\n", 8);
        send_bytes(socket, spaces, sizeof spaces);
        send_bytes(socket, "\r\n", 2);
    }
    send_bytes(socket, "2\r\n{}\r\n0\r\n\r\n", 12);
    return read_reply(socket).status;
}

TEST(requests_are_limited) {
    const size_t limit = ATC_MAX_REQUEST_BYTES >> 20U;
    assert_int_equal(read_reply(begin_post("Content-Length: 8388609")).status, 413);
    assert_int_equal(status_of_chunks(1), 200);
    assert_int_equal(status_of_chunks(limit), 413);
    assert_int_equal(status_of_chunks(2 * limit + 1), 0);
    static char header[100000] = "X-Long: ";
    memset(header + strlen(header), 'a', sizeof header - 16);
    const int socket = connect_to_port(server.port);
    send_bytes(socket, "GET / HTTP/1.1\r\n", 16);
    send_bytes(socket, header, strlen(header));
    assert_int_not_equal(read_reply(socket).status, 200);
    assert_json(editor_state(&server), "/protocol", "1");
}

TEST(bad_bodies_get_a_cause) {
    (void)editor_refusal(&server, 400, "syntax", "edit", "{'action'");
    (void)editor_refusal(&server, 400, "wrong-encoding", "open", "{'path': '\xff'}");
    (void)editor_refusal(&server, 400, "wrong-type", "open", "{'path': 3}");
    (void)editor_refusal(&server, 400, "missing-field", "command", "{}");
    (void)editor_refusal(&server, 400, "unknown-command", "command", "{'command': 'dance'}");
    (void)editor_refusal(&server, 400, "out-of-range", "peaks",
                         "{'path': 'calm.wav', 'columns': 8193}");
}

TEST(the_page_is_the_bundle_and_no_other_file) {
    const reply page =
        editor_request(&server, "", "GET / HTTP/1.1\r\nHost: localhost:%d\r\n", (int)server.port);
    assert_contains(page.head, "Content-Security-Policy: default-src 'self';");
    assert_contains(page.head, "frame-ancestors 'none'");
    assert_contains(page.head, "Referrer-Policy: no-referrer");
    assert_null(strstr(page.body, server.token));
    assert_contains(page.body,
                    page.status == 200 ? "editor.js" : "built without the editor's page");
    for (const char *const *path =
             WORDS("/theme.mmusic", "/../home/theme.mmusic", "/%2e%2e/home/theme.mmusic",
                   temp_path("home/theme.mmusic"));
         *path != NULL; path++) {
        assert_int_equal(status_from(*path, "localhost", server.port, NULL, 0), 404);
    }
}

TEST(paths_that_lead_outside_are_refused) {
    assert_int_equal(symlink(temp_path("home-outside"), temp_path("home/door")), 0);
    const char *const *folders = WORDS(temp_path("home-outside"), "../home-outside", "door",
                                       "none/../../home-outside", "door/../home-outside");
    for (; *folders != NULL; folders++) {
        (void)editor_refusal(&server, 403, "outside-folders", "files", "{'path': '%s'}", *folders);
        (void)editor_refusal(&server, 403, "outside-folders", "import", "{'path': '%s'}", *folders);
        (void)editor_refusal(&server, 403, "outside-folders", "import",
                             "{'path': '.', 'output': '%s/new.mmusic'}", *folders);
        (void)editor_refusal(&server, 403, "outside-folders", "open", "{'path': '%s/theme.msong'}",
                             *folders);
        (void)editor_refusal(&server, 403, "outside-folders", "new", "{'path': '%s/new.msong'}",
                             *folders);
        (void)editor_refusal(&server, 403, "outside-folders", "demo", "{'path': '%s/new.msong'}",
                             *folders);
        (void)editor_refusal(&server, 403, "outside-folders", "peaks",
                             "{'path': '%s/calm.wav', 'columns': 1}", *folders);
        (void)editor_refusal(&server, 403, "outside-folders", "job",
                             "{'kind': 'pack', 'output': '%s/new.mpack'}", *folders);
    }
    (void)editor_refusal(&server, 404, "unreadable-bank", "presets", "{'path': '%s'}",
                         temp_path("home-outside/calm.wav"));
    assert_int_equal(symlink(temp_path("home-outside/new.mpack"), temp_path("home/theme.mpack")),
                     0);
    (void)editor_refusal(&server, 403, "outside-folders", "job", "{'kind': 'pack'}");
    for (const char *const *name =
             WORDS("home-outside/new.msong", "home-outside/new.mpack", "home-outside/new.mmusic");
         *name != NULL; name++) {
        assert_int_not_equal(access(temp_path(*name), F_OK), 0);
    }
    json_object *listing = editor_call(&server, "files", "{}");
    assert_json(listing, "/parent", "null");
    assert_null(strstr(json_at(listing, "/entries"), "door"));
}

TEST(a_document_cannot_reach_outside_until_that_folder_is_opened) {
    const char *path = write_json(
        "home/reach.mmusic",
        "{'tempo': 960, 'sections': [{'id': 'a', 'stems': {'pad': '../home-outside/calm.wav'}}]}");
    const editor closed = editor_start(path);
    assert_true(has_problem(editor_state(&closed), "/problems", "missing-stem"));
    assert_true(has_problem(editor_state(&closed), "/problems", "outside-folders"));
    (void)editor_job(&closed, "pack", "failed");
    (void)editor_stop(&closed);
    const editor open =
        editor_start_with(WORDS(path, "--no-browser", "--folder", temp_path("home-outside")), NULL);
    assert_false(has_problem(editor_state(&open), "/problems", "missing-stem"));
    (void)editor_job(&open, "pack", "done");
    (void)editor_stop(&open);
}

TEST(a_song_cannot_be_baked_or_backed_up_outside) {
    const char *secret = write_text("home-outside/precious", "precious");
    const editor song = editor_start(write_song_piece("studio"));
    assert_int_equal(symlink(secret, temp_path("studio/.theme.msong.unsaved")), 0);
    assert_int_equal(symlink(temp_path("home-outside"), temp_path("studio/theme.stems")), 0);
    (void)editor_refusal(&song, 403, "outside-folders", "job", "{'kind': 'bake'}");
    assert_int_equal(unlink(temp_path("studio/theme.stems")), 0);
    assert_int_equal(symlink(secret, temp_path("studio/theme.stems/calm.pad.ogg")), 0);
    (void)editor_refusal(&song, 403, "outside-folders", "job", "{'kind': 'pack'}");
    (void)editor_call(&song, "edit",
                      "{'action': 'update', 'at': '/adaptive', 'fields': {'output': '%s'}}",
                      temp_path("home-outside/baked.mmusic"));
    (void)editor_refusal(&song, 403, "outside-folders", "job", "{'kind': 'bake'}");
    (void)editor_stop(&song);
    char *text = read_bytes(secret, NULL);
    assert_string_equal(text, "precious");
    free(text);
}

TEST(names_stay_text) {
    const int stream = editor_listen(&server);
    (void)next_event(stream, "state");
    (void)write_text("home/<img src=x>\n\"a\".msong", "{}");
    json_object *listing = editor_call(&server, "files", "{}");
    assert_json(listing, "/entries/0/name", "'<img src=x>\\n\\'a\\'.msong'");
    (void)editor_call(&server, "edit",
                      "{'action': 'update', 'at': '/adaptive/sections/0', 'fields': {'name': "
                      "'</script>\\r\\n\\nevent: patch\\ndata: 1'}}");
    assert_json(next_event(stream, "patch"), "/patch/0/value",
                "'</script>\\r\\n\\nevent: patch\\ndata: 1'");
    (void)editor_call(&server, "undo", "{}");
    assert_json(next_event(stream, "patch"), "/patch/0/op", "'remove'");
    assert_int_equal(close(stream), 0);
}

TEST(the_browser_is_given_a_ticket_that_works_once) {
    const char *opener = write_text(
        "bin/xdg-open",
        "#!/bin/sh\nprintf '%s\\n' \"$1\" >\"$0.part\"\n/bin/mv \"$0.part\" \"$0.url\"\n");
    assert_int_equal(chmod(opener, 0700), 0);
    const editor launched =
        editor_start_with(WORDS(temp_path("home")), WORDS("PATH", temp_path("bin")));
    for (int32_t waited = 0; access(temp_path("bin/xdg-open.url"), R_OK) != 0;) {
        be_patient(&waited, "the browser");
    }
    char *url = read_bytes(temp_path("bin/xdg-open.url"), NULL);
    assert_null(strstr(url, launched.token));
    url[strcspn(url, "\n")] = '\0';
    for (int use = 0; use < 2; use++) {
        const reply answer =
            editor_request(&launched, "", "GET %s HTTP/1.1\r\nHost: 127.0.0.1:%d\r\n",
                           strstr(url, "/launch"), (int)launched.port);
        assert_int_equal(answer.status, use == 0 ? 303 : 403);
        assert_int_equal(strstr(answer.head, launched.token) != NULL, use == 0);
    }
    free(url);
    (void)editor_stop(&launched);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_ports_are_on_loopback),
        cmocka_unit_test(each_run_has_its_own_token),
        cmocka_unit_test(a_taken_port_is_an_error),
        cmocka_unit_test(everything_under_api_needs_the_token),
        cmocka_unit_test(other_sites_are_refused_even_with_the_token),
        cmocka_unit_test(only_post_changes_anything),
        cmocka_unit_test(requests_are_limited),
        cmocka_unit_test(bad_bodies_get_a_cause),
        cmocka_unit_test(the_page_is_the_bundle_and_no_other_file),
        cmocka_unit_test(paths_that_lead_outside_are_refused),
        cmocka_unit_test(a_document_cannot_reach_outside_until_that_folder_is_opened),
        cmocka_unit_test(a_song_cannot_be_baked_or_backed_up_outside),
        cmocka_unit_test(names_stay_text),
        cmocka_unit_test(the_browser_is_given_a_ticket_that_works_once),
    };
    return cmocka_run_group_tests(tests, start, stop);
}

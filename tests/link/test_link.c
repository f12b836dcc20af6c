// This program is the game.
#include "attacca/link.h"
#include "attacca/overview.h"
#include "editor/client.h"
#include "editor/pieces.h"
#include "link/channel.h"

#include <math.h>
#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

#define COMMAND(...) (void)editor_call(&server, "command", __VA_ARGS__)

enum {
    BLOCK = 1000
};

typedef struct game {
    test_host host;
    atc_player *player;
    float intensity; // that it sets every frame
    float level;     // of the last sample
} game;

static void open_game(game *self, const char *path) {
    memset(self, 0, sizeof *self);
    test_host_init(&self->host);
    atc_music_options options = atc_music_options_defaults();
    options.host = &self->host.host;
    atc_player_options offline = atc_player_options_defaults();
    offline.streaming = ATC_STREAMING_OFFLINE;
    atc_music *music = NULL;
    assert_ok(atc_music_open(path, &options, &music));
    assert_ok(atc_player_create(music, &offline, &self->player));
    atc_music_close(music);
    assert_ok(atc_player_play(self->player, NULL));
}

static void link_game(game *self, const char *name, int32_t port) {
    atc_link_options options = atc_link_options_defaults();
    options.name = name;
    options.port = port;
    assert_ok(atc_player_link(self->player, &options));
}

static void close_game(game *self) {
    atc_player_destroy(self->player);
    assert_int_equal(self->host.live_allocations, 0);
}

static void run_frame(game *self) {
    float out[2 * BLOCK];
    atc_event event;
    assert_ok(atc_player_set(self->player, "intensity", self->intensity));
    atc_player_render(self->player, out, BLOCK);
    while (atc_player_poll(self->player, &event)) {
    }
    self->level = out[2 * BLOCK - 1];
}

static void run_until_level(game *self, double level) {
    for (int32_t waited = 0; fabs(self->level - level) > 1e-5; be_patient(&waited, "a level")) {
        run_frame(self);
    }
}

static json_object *run_until(game *self, const editor *server, const char *pointer,
                              const char *expected) {
    for (int32_t waited = 0;; be_patient(&waited, pointer)) {
        run_frame(self);
        json_object *told = editor_state(server);
        if (strcmp(json_at(told, pointer), expected) == 0) {
            return told;
        }
    }
}

static int32_t link_port(const editor *server) {
    return (int32_t)number_at(editor_state(server), "/linkPort");
}

TEST(the_editor_steers_a_game_and_gives_it_back) {
    const char *path = write_stem_piece("steer");
    const editor server = editor_start(path);
    game ours;
    game other;
    open_game(&ours, path);
    open_game(&other, write_stem_piece("other"));
    link_game(&ours, "Level 1", link_port(&server));
    json_object *told = run_until(&ours, &server, "/games/0/name", "'Level 1'");
    assert_json(told, "/games/0/matches", "true");
    COMMAND("{'command': 'target', 'target': %s}", json_at(told, "/games/0/id"));
    link_game(&other, NULL, link_port(&server));
    assert_json(run_until(&other, &server, "/games/1/name", "'theme.mmusic'"), "/games/1/matches",
                "false");
    (void)run_until(&ours, &server, "/now/section", "'calm'");

    COMMAND("{'command': 'set', 'parameter': 'area', 'value': 'Storm'}");
    COMMAND("{'command': 'set', 'parameter': 'intensity', 'value': 1}");
    run_until_level(&ours, -0.24);
    COMMAND("{'command': 'stinger', 'stinger': 'hit'}");
    run_until_level(&ours, 0.26);
    assert_json(run_until(&ours, &server, "/now/section", "'storm'"), "/now/parameters/0/value",
                "1");
    (void)editor_call(&server, "keep", "{}");
    assert_json(editor_state(&server), "/content/adaptive/parameters/0/default", "1");

    // Saving reloads the game, and what is held stays held.
    (void)editor_call(&server, "edit",
                      "{'action': 'movePoint', 'at': '/adaptive/curves/0/points/1', 'y': 20}");
    (void)editor_call(&server, "save", "{}");
    run_until_level(&ours, -0.15);
    ours.intensity = 0.25F;
    COMMAND("{'command': 'reset'}");
    (void)run_until(&ours, &server, "/now/parameters/0/value", "0.25");
    (void)run_until(&ours, &server, "/now/section", "'calm'");
    COMMAND("{'command': 'goto', 'section': 'storm', 'quantize': 'sectionEnd'}");
    (void)run_until(&ours, &server, "/now/section", "'storm'");

    close_game(&other);
    (void)editor_await(&server, "/games/1", "absent");
    COMMAND("{'command': 'set', 'parameter': 'intensity', 'value': 0.9}");
    (void)run_until(&ours, &server, "/now/parameters/0/value", "0.9");
    editor_crash(&server);
    float target = 0;
    for (int32_t waited = 0; target != ours.intensity; be_patient(&waited, "the game's value")) {
        run_frame(&ours);
        assert_ok(atc_player_get(ours.player, "intensity", &target, NULL));
    }
    close_game(&ours);
}

TEST(a_bake_reloads_the_game) {
    const editor server = editor_start(write_song_piece("bake"));
    (void)editor_job(&server, "bake", "done");
    game ours;
    open_game(&ours, temp_path("bake/theme.mmusic"));
    link_game(&ours, NULL, link_port(&server));
    json_object *told = run_until(&ours, &server, "/games/0/matches", "true");
    COMMAND("{'command': 'target', 'target': %s}", json_at(told, "/games/0/id"));
    told = run_until(&ours, &server, "/now/section", "'calm'");
    assert_near(number_at(told, "/now/tick"), number_at(told, "/now/seconds") * 15360, 1);
    (void)editor_call(&server, "edit", "{'action': 'update', 'at': '', 'fields': {'tempo': 900}}");
    (void)editor_job(&server, "bake", "done");
    assert_json(run_until(&ours, &server, "/now/tempo", "900"), "/now/section", "'calm'");
    close_game(&ours);
    (void)editor_stop(&server);
}

static int accept_game(game *self, int listener) {
    int socket = -1;
    for (int32_t waited = 0; (socket = accept(listener, NULL, NULL)) < 0;
         be_patient(&waited, "the game")) {
        run_frame(self);
    }
    return socket;
}

// Plays the editor, and gives all that the game said before it hung up.
static const char *answer_game(game *self, int listener, const char *text) {
    static char said[4096];
    const int socket = accept_game(self, listener);
    size_t size = 0;
    send_bytes(socket, text, strlen(text));
    for (int32_t waited = 0;; be_patient(&waited, "the game to hang up")) {
        run_frame(self);
        const ssize_t count = recv(socket, said + size, sizeof said - 1 - size, MSG_DONTWAIT);
        if (count == 0) {
            break;
        }
        size += count > 0 ? (size_t)count : 0;
    }
    said[size] = '\0';
    assert_int_equal(close(socket), 0);
    return said;
}

TEST(a_game_obeys_only_an_editor_of_its_version) {
    int32_t port = 0;
    const int listener = atc_listen_on_loopback(&port);
    game ours;
    open_game(&ours, write_stem_piece("version"));
    link_game(&ours, "replaced", port);
    link_game(&ours, "game", port);
    assert_contains(answer_game(&ours, listener, "{\"command\": \"stop\"}\n"),
                    "{\"attacca\":\"game\",\"link\":1,\"name\":\"game\",");
    assert_int_equal(ours.host.diagnostic_count, 0);
    (void)answer_game(&ours, listener,
                      "{\"attacca\": \"editor\", \"link\": 2}\n{\"command\": \"stop\"}\n");
    assert_contains(expect_diagnostic(&ours.host, "link-version")->message, "version 2");
    assert_true(ours.level > 0.09F);
    (void)answer_game(&ours, listener,
                      "{\"attacca\": \"editor\", \"link\": 1, \"new\": 1}\n{\"command\": "
                      "\"new\"}\n{\"command\": \"set\"}\n{\"command\": \"stop\"}\nnonsense\n");
    run_until_level(&ours, 0);
    close_game(&ours);
    assert_int_equal(close(listener), 0);
}

static void assert_hangs_up(int32_t port, const char *text, size_t size) {
    const int socket = connect_to_port(port);
    send_bytes(socket, text, size);
    (void)read_reply(socket);
}

TEST(the_editor_takes_only_games_of_its_version) {
    static char endless[2 * ATC_CHANNEL_BYTES];
    static const char browser[] =
        "POST / "
        "HTTP/"
        "1.1\r\n\r\n{\"attacca\":\"game\",\"link\":1,\"name\":\"\",\"path\":\"\",\"uid\":\"\"}\n";
    static const char newer[] = "{\"attacca\":\"game\",\"link\":2}\n";
    static const char odd[] = "{\"attacca\":\"game\",\"link\":1,\"name\":\"odd\",\"path\":\"\","
                              "\"uid\":\"\"}\n{\"now\":{\"parameters\":3}}\n";
    const editor server = editor_start(write_stem_piece("strangers"));
    const int stream = editor_listen(&server);
    (void)next_event(stream, "state");
    memset(endless, ' ', sizeof endless);
    assert_hangs_up(link_port(&server), browser, strlen(browser));
    assert_hangs_up(link_port(&server), endless, sizeof endless);
    assert_hangs_up(link_port(&server), newer, strlen(newer));
    assert_json(next_event(stream, "notice"), "/id", "'link-version'");
    assert_json(editor_state(&server), "/games", "[]");

    const int socket = connect_to_port(link_port(&server));
    send_bytes(socket, odd, strlen(odd));
    COMMAND("{'command': 'target', 'target': %s}", json_at(next_event(stream, "games"), "/0/id"));
    assert_json(editor_state(&server), "/now/parameters", "[]");
    assert_int_equal(close(socket), 0);
    (void)editor_await(&server, "/now/target", "'live'");
    assert_int_equal(close(stream), 0);
    (void)editor_stop(&server);
}

TEST(without_the_call_no_socket_is_opened) {
    const int next = dup(0);
    assert_int_equal(close(next), 0);
    game ours;
    open_game(&ours,
              write_json("off.mmusic", "{'tempo': 90, 'parameters': [{'name': 'intensity'}], "
                                       "'sections': [{'id': 'a', 'bars': 1}]}"));
    const int64_t allocations = ours.host.allocations;
    run_frame(&ours);
    assert_int_equal(ours.host.allocations, allocations);
    assert_int_equal(dup(0), next);
    atc_link_options options = atc_link_options_defaults();
    options.port = 65536;
    assert_int_equal(atc_player_link(ours.player, &options), ATC_INVALID_ARGUMENT);
    assert_int_equal(atc_player_link(NULL, NULL), ATC_INVALID_ARGUMENT);
    close_game(&ours);
}

TEST(an_overview_allocates_nothing) {
    game ours;
    open_game(&ours, write_stem_piece("overview"));
    ours.intensity = 0.5F;
    assert_ok(atc_player_set_label(ours.player, "area", "Storm"));
    for (int32_t frame = 0; frame < BAR_FRAMES * 5 / 4; frame += BLOCK) {
        run_frame(&ours);
    }
    const int64_t allocations = ours.host.allocations;
    atc_overview seen;
    assert_ok(atc_player_get_overview(ours.player, &seen));
    assert_int_equal(ours.host.allocations, allocations);
    assert_string_equal(seen.section, "calm");
    assert_int_equal(seen.bar, 2);
    assert_int_equal(seen.beat, 2);
    assert_string_equal(seen.pending_section, "storm");
    assert_near(seen.pending_seconds, 2.75 * 0.25, 1e-9);
    assert_int_equal(seen.layer_count, 2);
    assert_near(seen.layer_gains[1], 0.01, 1e-6);
    assert_near(seen.values[0], 0.5, 0);
    assert_near(seen.targets[1], 1, 0);
    close_game(&ours);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_editor_steers_a_game_and_gives_it_back),
        cmocka_unit_test(a_bake_reloads_the_game),
        cmocka_unit_test(a_game_obeys_only_an_editor_of_its_version),
        cmocka_unit_test(the_editor_takes_only_games_of_its_version),
        cmocka_unit_test(without_the_call_no_socket_is_opened),
        cmocka_unit_test(an_overview_allocates_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

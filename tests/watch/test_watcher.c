#include "attacca/player.h"
#include "attacca/watch.h"

#include "base/thread.h"
#include "cli/little_music.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    PATIENCE_MILLISECONDS = 30000
};

static test_host host;

static const char *write_manifest(int bars, const char *stem) {
    char text[256];
    (void)little_music();
    (void)snprintf(text, sizeof text,
                   "{\"tempo\": 600, \"sampleRate\": 48000, \"sections\": [{\"id\": \"a\", "
                   "\"loop\": true, \"bars\": %d, \"stems\": {\"main\": \"%s\"}}]}",
                   bars, stem);
    return write_text("little/edited.mmusic", text);
}

static void copy_stem(const char *name) {
    size_t size = 0;
    char *bytes = read_bytes(temp_path("little/stem.wav"), &size);
    write_bytes(name, bytes, size);
    free(bytes);
}

// Returns the bars of the edited music, or 0 once an edit has been refused.
static int await_edit(atc_watcher *watcher) {
    host.diagnostic_count = 0;
    for (int waited = 0; waited < PATIENCE_MILLISECONDS; waited += 5) {
        atc_music *edited = atc_watcher_poll(watcher);
        atc_section_info section;
        if (edited != NULL) {
            assert_ok(atc_music_get_section(edited, 0, &section));
            atc_music_close(edited);
            return (int)section.bars;
        }
        if (host.diagnostic_count > 0) {
            expect_diagnostic(&host, "reload-refused");
            return 0;
        }
        atc_sleep_microseconds(5000);
    }
    fail_msg("the edit was not seen");
    return -1;
}

TEST(saves_are_loaded_and_broken_ones_refused) {
    test_host_init(&host);
    atc_music_options options = atc_music_options_defaults();
    options.host = &host.host;
    atc_watcher *watcher = NULL;
    atc_music *music = NULL;
    assert_ok(atc_watcher_open(write_manifest(1, "stem.wav"), &options, &watcher, &music));
    write_manifest(3, "stem.wav");
    write_manifest(2, "stem.wav");
    assert_int_equal(await_edit(watcher), 2);

    write_text("little/edited.mmusic", "{\"tempo\": 600,\n oops");
    assert_int_equal(await_edit(watcher), 0);
    assert_int_equal(host.diagnostics[0].line, 2);
    write_manifest(4, "later.wav");
    assert_int_equal(await_edit(watcher), 0);
    copy_stem("little/later.wav");
    assert_int_equal(await_edit(watcher), 4);
    write_text("little/later.wav", "not audio");
    assert_int_equal(await_edit(watcher), 0);

    // The music goes back to the game's own host, and so outlives the watcher.
    atc_watcher_close(watcher);
    atc_player *player = NULL;
    atc_player_options offline = atc_player_options_defaults();
    offline.streaming = ATC_STREAMING_OFFLINE;
    assert_ok(atc_player_create(music, &offline, &player));
    assert_ok(atc_player_play(player, NULL));
    float out[2] = {0};
    atc_player_render(player, out, 1);
    assert_true(out[0] >= 0.1F);
    atc_player_destroy(player);
    atc_music_close(music);
    assert_int_equal(host.live_allocations, 0);
    assert_int_equal(host.open_files, 0);
}

static void await_output(const char *path, const char *text) {
    bool found = false;
    for (int waited = 0; waited < PATIENCE_MILLISECONDS && !found; waited += 10) {
        atc_sleep_microseconds(10000);
        char *seen = read_bytes(path, NULL);
        found = strstr(seen, text) != NULL;
        free(seen);
    }
    assert_true(found);
}

TEST(play_goes_on_through_a_broken_save_and_takes_the_next) {
    const program_run run =
        program_start(WORDS(ATTACCA_PROGRAM, "play", write_manifest(1, "stem.wav")),
                      &(program_options){.environment = WORDS("SDL_AUDIODRIVER", "dummy")});
    await_output(run.out_path, "section a");
    write_text("little/edited.mmusic", "{");
    await_output(run.err_path, "the last good version plays on");
    write_manifest(2, "stem.wav");
    await_output(run.out_path, "reloaded");
    await_output(run.out_path, "bar 2");
    assert_int_equal(kill(run.pid, SIGINT), 0);
    assert_exit(program_wait(run), 128 + SIGINT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(saves_are_loaded_and_broken_ones_refused),
        cmocka_unit_test(play_goes_on_through_a_broken_save_and_takes_the_next),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

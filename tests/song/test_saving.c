#include "songs.h"

#include "song/document.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static test_host host;
static int calls_until_fault; // counts down through syncs and renames; 0 for none
static bool fault_kills;

static bool faults(void) {
    if (calls_until_fault == 0 || --calls_until_fault > 0) {
        return false;
    }
    if (fault_kills) {
        (void)raise(SIGKILL);
    }
    errno = EIO;
    return true;
}

// These two take the C library's place in this program.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
int fsync(int descriptor) {
    (void)descriptor;
    return faults() ? -1 : 0;
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
int rename(const char *from, const char *to) {
    return faults() ? -1 : renameat(AT_FDCWD, from, AT_FDCWD, to);
}

static atc_document *open_text(const char *name, const char *text) {
    test_host_init(&host);
    atc_document *document = NULL;
    assert_ok(atc_document_open(write_text(name, text), &host.host, &document));
    return document;
}

static atc_status set_tempo(atc_document *document, int tempo) {
    char action[128];
    (void)snprintf(action, sizeof action,
                   "{\"action\":\"update\",\"fields\":{\"tempo\":%d},\"gesture\":1}", tempo);
    return atc_document_edit(document, action, strlen(action), NULL);
}

static bool file_is(const char *name, const char *expected) {
    char *text = read_bytes(temp_path(name), NULL);
    const bool same = strcmp(text, expected) == 0;
    free(text);
    return same;
}

static bool is_dirty(const atc_document *document) {
    return atc_document_get_state(document).dirty;
}

TEST(the_theme_is_saved_byte_for_byte) {
    char *theme = read_bytes(data_path("songs/adaptive_theme.mfsong"), NULL);
    atc_document *document = open_text("theme.mfsong", theme);
    assert_ok(atc_document_save(document, false));
    assert_true(file_is("theme.mfsong", theme));
    atc_document_close(document);
    free(theme);
}

TEST(a_file_as_people_type_it_is_saved_as_plain_json) {
    atc_document *document = open_text(
        "typed.msong", "\xEF\xBB\xBF{ // mine\r\n\"z\": [1., 2.50, \"\\u00e9/\\u0001\\n\",],\r\n"
                       "\t\"tracks\": [], \"a\": {}, \"n\": null,}\r\n");
    assert_ok(atc_document_save(document, false));
    assert_true(
        file_is("typed.msong", json("{\n  'z': [\n    1,\n    2.50,\n    'é/\\u0001\\n'\n  ],\n"
                                    "  'tracks': [],\n  'a': {},\n  'n': null\n}\n")));
    atc_document_close(document);
}

TEST(the_dirty_flag_follows_undo) {
    atc_document *document = open_text("dirty.msong", "{}");
    assert_false(is_dirty(document));
    assert_ok(set_tempo(document, 90));
    assert_true(is_dirty(document));
    assert_ok(atc_document_save(document, false));
    assert_false(is_dirty(document));
    assert_ok(set_tempo(document, 91)); // the same drag, which the save has ended
    assert_true(is_dirty(document));
    assert_ok(atc_document_undo(document, NULL));
    assert_false(is_dirty(document));
    assert_ok(atc_document_undo(document, NULL));
    assert_true(is_dirty(document));
    assert_ok(set_tempo(document, 92)); // as many steps as at the save, but others
    assert_ok(atc_document_save_copy(document, temp_path("recovery.msong")));
    assert_true(is_dirty(document));
    assert_true(file_is("recovery.msong", json("{\n  'tempo': 92\n}\n")));
    atc_document_close(document);
}

TEST(a_newer_format_plays_but_is_read_only) {
    const char *text = "{\"format\":2,\"tracks\":[{\"kind\":\"video\"}]}";
    atc_document *document = open_text("newer.msong", text);
    expect_diagnostic(&host, "newer-format");
    assert_true(atc_document_get_state(document).read_only);
    assert_int_equal(atc_document_song(document)->track_count, 1);
    assert_int_equal(set_tempo(document, 90), ATC_UNSUPPORTED);
    assert_int_equal(atc_document_save(document, true), ATC_UNSUPPORTED);
    assert_true(file_is("newer.msong", text));
    atc_document_close(document);
}

TEST(a_file_that_changed_outside_is_not_overwritten_unasked) {
    atc_document *document = open_text("shared.msong", "{}");
    (void)write_text("shared.msong", "{ }");
    assert_int_equal(atc_document_save(document, false), ATC_IO_ERROR);
    expect_diagnostic(&host, "changed-outside");
    assert_true(file_is("shared.msong", "{ }"));
    assert_ok(atc_document_save(document, true));
    assert_ok(atc_document_save(document, false));
    atc_document_close(document);
}

static int count_files(const char *folder) {
    DIR *listing = opendir(temp_path(folder));
    assert_non_null(listing);
    int count = -2;
    while (listing != NULL && readdir(listing) != NULL) {
        count++;
    }
    assert_true(listing != NULL && closedir(listing) == 0);
    return count;
}

static const char new_text[] = "{\n  \"tempo\": 90\n}\n";

TEST(a_save_that_fails_at_any_point_leaves_the_old_file) {
    atc_document *document = open_text("failing/a.msong", "{}");
    assert_ok(set_tempo(document, 90));
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    (void)signal(SIGXFSZ, SIG_IGN);
    // Each byte that is written, then the sync, then the rename.
    const int size = (int)strlen(new_text);
    for (int point = 0; point < size + 2; point++) {
        const struct rlimit limit = {point < size ? (rlim_t)point : usual.rlim_cur, usual.rlim_max};
        calls_until_fault = point < size ? 0 : point - size + 1;
        (void)setrlimit(RLIMIT_FSIZE, &limit);
        const atc_status status = atc_document_save(document, false);
        (void)setrlimit(RLIMIT_FSIZE, &usual);
        assert_int_equal(status, ATC_IO_ERROR);
        assert_true(file_is("failing/a.msong", "{}") && is_dirty(document));
        assert_int_equal(count_files("failing"), 1);
    }
    assert_ok(atc_document_save(document, false));
    assert_true(file_is("failing/a.msong", new_text));
    atc_document_close(document);
}

TEST(a_save_that_is_killed_leaves_the_old_file_or_the_new) {
    atc_document *document = open_text("killed/a.msong", "{}");
    assert_ok(set_tempo(document, 90));
    // At the file's sync, at the rename, and at the folder's sync.
    for (int point = 1; point <= 3; point++) {
        const pid_t child = fork();
        if (child == 0) {
            fault_kills = true;
            calls_until_fault = point;
            (void)atc_document_save(document, false);
            _exit(0);
        }
        int status = 0;
        assert_true(waitpid(child, &status, 0) == child && WIFSIGNALED(status));
        assert_true(file_is("killed/a.msong", point < 3 ? "{}" : new_text));
    }
    atc_document_close(document);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_theme_is_saved_byte_for_byte),
        cmocka_unit_test(a_file_as_people_type_it_is_saved_as_plain_json),
        cmocka_unit_test(the_dirty_flag_follows_undo),
        cmocka_unit_test(a_newer_format_plays_but_is_read_only),
        cmocka_unit_test(a_file_that_changed_outside_is_not_overwritten_unasked),
        cmocka_unit_test(a_save_that_fails_at_any_point_leaves_the_old_file),
        cmocka_unit_test(a_save_that_is_killed_leaves_the_old_file_or_the_new),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// A bake that fails, is cancelled or is killed leaves the old result or the new one, whole.
#include "bake/oven.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/wait.h>
#include <unistd.h>

static _Atomic int calls_until_fault; // counts down through the calls below; 0 for none
static bool fault_kills, deletes_fail;

static bool faults(void) {
    if (calls_until_fault == 0 || --calls_until_fault > 0) {
        return false;
    }
    if (fault_kills) {
        (void)raise(SIGKILL);
    }
    errno = ENOSPC;
    return true;
}

// These take the C library's place in this program.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
size_t fwrite(const void *restrict items, size_t size, size_t count, FILE *restrict stream) {
    if (faults()) {
        return 0;
    }
    for (size_t i = 0; i < size * count; i++) {
        (void)putc_unlocked(((const unsigned char *)items)[i], stream);
    }
    return count;
}

int fsync(int descriptor) {
    (void)descriptor;
    return faults() ? -1 : 0;
}

int rename(const char *from, const char *to) {
    return faults() ? -1 : renameat(AT_FDCWD, from, AT_FDCWD, to);
}

int unlink(const char *path) {
    errno = EBUSY;
    return deletes_fail || faults() ? -1 : unlinkat(AT_FDCWD, path, 0);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

// Both sections have a body and a tail, which `pitch` changes.
static const char *small_song(const char *name, int pitch, const char *inserts) {
    return write_song(
        name,
        "{'uid':'sng_000000000001','tempo':1000,'render':{'sampleRate':8000},'tracks':["
        "{'id':'t','name':'Organ'," ORGAN ",'inserts':[%s],'clips':[{'length':15360,'notes':["
        "{'pitch':%d,'length':3840},{'pitch':%d,'start':3840,'length':7680}]}]}],"
        "'adaptive':{'start':'a','sections':[{'id':'a','start':0,'end':3840},"
        "{'id':'b','start':3840,'end':11520}]}}",
        inserts, pitch, pitch);
}

static bool is_current(const atc_song *song) {
    const atc_bake_request request = oven_request();
    return atc_bake_is_current(song, &request);
}

// The manifest opens with no file missing. Returns whether it was this song's, and makes it so.
static bool plays(const atc_song *song) {
    const atc_bake_request request = oven_request();
    atc_music_options options = atc_music_options_defaults();
    options.host = &stage_host.host;
    test_host_init(&stage_host);
    atc_music *music = NULL;
    char path[PATH_MAX];
    assert_true(atc_bake_output(song, &request, path));
    assert_ok(atc_music_open(path, &options, &music));
    assert_int_equal(stage_host.diagnostic_count, 0);
    atc_music_close(music);
    atc_bake_report report;
    assert_ok(atc_bake(song, &request, &report));
    return report.rendered == 0;
}

TEST(failing_each_write_sync_rename_and_delete_leaves_one_result_whole) {
    const atc_song *old = open_song(small_song("fail/a.msong", 60, ""));
    const atc_song *new = open_song(small_song("fail/a.msong", 61, ""));
    const atc_bake_request request = oven_request();
    atc_bake_report report;
    int32_t failures = 0;
    int32_t fault = 1;
    for (bool reached = true; reached; fault++) {
        assert_ok(atc_bake(old, &request, &report));
        const uint64_t before = folder_hash("fail");
        test_host_init(&stage_host);
        calls_until_fault = fault;
        const atc_status status = atc_bake(new, &request, &report);
        reached = calls_until_fault == 0;
        calls_until_fault = 0;
        assert_int_equal(stage_host.live_allocations, 0);
        if (status == ATC_OK) {
            assert_true(plays(new));
        } else {
            failures++;
            expect_diagnostic(&stage_host, "cannot-write");
            assert_int_equal(folder_hash("fail"), before);
        }
    }
    assert_true(failures >= 5 * 3);
    assert_true(fault > failures + 4);
    atc_song_release(old);
    atc_song_release(new);
}

TEST(killing_it_at_each_of_them_does_too_and_the_next_bake_tidies_up) {
    (void)bake(small_song("clean/a.msong", 61, ""));
    const atc_song *old = open_song(small_song("kill/a.msong", 60, ""));
    const atc_song *new = open_song(small_song("kill/a.msong", 61, ""));
    const atc_bake_request request = oven_request();
    atc_bake_report report;
    int32_t outcomes[2] = {0};
    for (int status = SIGKILL, fault = 1; WIFSIGNALED(status); fault++) {
        assert_ok(atc_bake(old, &request, &report));
        const pid_t child = fork();
        if (child == 0) {
            fault_kills = true;
            calls_until_fault = fault;
            _exit(atc_bake(new, &request, &report) != ATC_OK);
        }
        assert_int_equal(waitpid(child, &status, 0), child);
        assert_true(WIFSIGNALED(status) ? WTERMSIG(status) == SIGKILL : WEXITSTATUS(status) == 0);
        const bool stood = is_current(old);
        outcomes[stood]++;
        assert_int_equal(plays(new), !stood);
        assert_int_equal(folder_hash("kill"), folder_hash("clean"));
    }
    assert_true(outcomes[0] >= 4 && outcomes[1] >= 5 * 3);
    atc_song_release(old);
    atc_song_release(new);
}

TEST(a_stem_that_cannot_be_deleted_is_deleted_next_time) {
    (void)bake(small_song("busy/a.msong", 60, ""));
    const char *path = small_song("busy/a.msong", 61, "");
    deletes_fail = true;
    assert_int_equal(bake(path).files_deleted, 0);
    deletes_fail = false;
    assert_int_equal(bake(path).files_deleted, 4);
    (void)bake(small_song("idle/a.msong", 61, ""));
    assert_int_equal(folder_hash("busy"), folder_hash("idle"));
}

TEST(running_out_of_memory_anywhere_changes_nothing) {
    (void)bake(small_song("memory/a.msong", 60, ""));
    const uint64_t before = folder_hash("memory");
    const atc_song *song = open_song(small_song("memory/a.msong", 61, "{'builtin':'tremolo'}"));
    const atc_bake_request request = oven_request();
    int64_t fault = 1;
    for (;; fault++) {
        test_host_init(&stage_host);
        stage_host.fail_allocation = fault;
        const atc_status status = atc_bake(song, &request, &(atc_bake_report){0});
        assert_int_equal(stage_host.live_allocations, 0);
        if (status == ATC_OK) {
            break;
        }
        assert_int_equal(status, ATC_OUT_OF_MEMORY);
        assert_int_equal(folder_hash("memory"), before);
    }
    assert_true(fault > 30);
    assert_true(plays(song));
    atc_song_release(song);
}

TEST(what_cannot_play_fails_the_bake_by_name_with_every_stem_that_it_affects) {
    static const struct {
        const char *inserts, *message;
    } cases[] = {
        {"{" PROBE("absent", "0") "}",
         "the effect \"The absent\" of track \"Organ\" cannot play: it is not installed"},
        {"{" PROBE("crash", "0") "}",
         "the effect \"The crash\" of track \"Organ\" failed: it crashed"},
    };
    (void)bake(small_song("named/a.msong", 60, ""));
    const uint64_t before = folder_hash("named");
    atc_bake_request request = oven_request();
    for (size_t i = 0; i < ATC_COUNT(cases); i++) {
        test_host_init(&stage_host);
        assert_int_not_equal(try_bake(small_song("named/a.msong", 60, cases[i].inserts), &request,
                                      &(atc_bake_report){0}),
                             ATC_OK);
        assert_int_equal(stage_host.diagnostic_count, 2);
        assert_string_equal(expect_diagnostic(&stage_host, "cannot-play")->message,
                            cases[i].message);
        assert_string_equal(expect_diagnostic(&stage_host, "stems-not-baked")->message,
                            i == 0 ? "these stems cannot be baked: b/main, a/main"
                                   : "these stems cannot be baked: b/main");
        assert_int_equal(folder_hash("named"), before);
        assert_int_equal(probes.alive, 0);
    }
    assert_int_equal(
        bake(small_song("named/a.msong", 60, "{" PROBE("absent", "0") ",'bypass':true}")).reused,
        2);
}

TEST(a_first_bake_that_fails_leaves_nothing) {
    static const char *const tracks[] = {"'instrument':{'builtin':'wavetable'}",
                                         "'instrument':{'builtin':'sampler','file':'a.msong'}",
                                         "'instrument':{'builtin':'zzfx','params':'[oops'}",
                                         "'clips':[{'length':960,'file':'a.msong'}]"};
    const atc_bake_request request = oven_request();
    for (size_t i = 0; i < ATC_COUNT(tracks); i++) {
        const char *path = write_song(
            "first/a.msong",
            "{" SONG_HEAD "'tracks':[{'id':'t','clips':[{'length':960,'notes':[{}]}],%s}],"
            "'adaptive':{'start':'a','sections':[{'id':'a','start':0,'end':3840}]}}",
            tracks[i]);
        test_host_init(&stage_host);
        assert_int_not_equal(try_bake(path, &request, &(atc_bake_report){0}), ATC_OK);
        assert_int_equal(stage_host.diagnostics[0].severity, ATC_SEVERITY_ERROR);
        assert_non_null(strstr(stage_host.diagnostics[0].place, "tracks[0]"));
        assert_int_equal(folder_hash("first"), 0);
    }
}

static bool cancel_after(void *context, const atc_bake_progress *progress) {
    assert_true(progress->fraction >= 0 && progress->fraction <= 1);
    return progress->done < *(const int32_t *)context;
}

TEST(a_cancel_takes_back_the_stems_that_were_done) {
    (void)bake(small_song("cancel/a.msong", 60, ""));
    const uint64_t before = folder_hash("cancel");
    atc_bake_request request = oven_request();
    request.progress = cancel_after;
    for (int32_t stems = 0; stems <= 2; stems++) {
        atc_bake_report report;
        request.progress_context = &stems;
        test_host_init(&stage_host);
        assert_int_not_equal(try_bake(small_song("cancel/a.msong", 61, ""), &request, &report),
                             ATC_OK);
        assert_true(report.cancelled);
        assert_int_equal(stage_host.diagnostic_count, 0);
        assert_int_equal(folder_hash("cancel"), before);
    }
}

static bool let_go_while_waiting(void *context, const atc_bake_progress *progress) {
    int *lock = context;
    assert_true(*lock < 0 || progress->total == 0);
    if (*lock >= 0) {
        assert_int_equal(close(*lock), 0);
        *lock = -1;
    }
    return true;
}

TEST(a_bake_waits_for_the_one_before_it) {
    int lock = open(temp_path("wait/a.stems/"), O_RDONLY | O_CLOEXEC);
    assert_int_equal(flock(lock, LOCK_EX), 0);
    atc_bake_request request = oven_request();
    request.progress = let_go_while_waiting;
    request.progress_context = &lock;
    assert_ok(try_bake(small_song("wait/a.msong", 60, ""), &request, &(atc_bake_report){0}));
    assert_int_equal(lock, -1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(failing_each_write_sync_rename_and_delete_leaves_one_result_whole),
        STAGE_TEST(killing_it_at_each_of_them_does_too_and_the_next_bake_tidies_up),
        STAGE_TEST(a_stem_that_cannot_be_deleted_is_deleted_next_time),
        STAGE_TEST(running_out_of_memory_anywhere_changes_nothing),
        STAGE_TEST(what_cannot_play_fails_the_bake_by_name_with_every_stem_that_it_affects),
        STAGE_TEST(a_first_bake_that_fails_leaves_nothing),
        STAGE_TEST(a_cancel_takes_back_the_stems_that_were_done),
        STAGE_TEST(a_bake_waits_for_the_one_before_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

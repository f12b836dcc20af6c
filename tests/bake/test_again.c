// Baking again: what is rendered, what is kept and what is deleted.
#include "bake/oven.h"
#include "base/host.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    SUITE_STEMS = 10
};

static bool is_current(const char *path) {
    const atc_bake_request request = oven_request();
    const atc_song *song = open_song(path);
    const bool current = atc_bake_is_current(song, &request);
    atc_song_release(song);
    return current;
}

static void replace_in(const char *name, const char *old, const char *new) {
    char *text = read_bytes(temp_path(name), NULL);
    const char *at = strstr(text, old);
    assert_non_null(at);
    (void)write_song(name, "%.*s%s%s", (int)(at - text), text, new, at + strlen(old));
    free(text);
}

TEST(one_edited_note_renders_one_body_and_its_tail) {
    assert_int_equal(bake(write_suite("note/a.msong", "", 77, 1)).rendered, SUITE_STEMS);
    const char *path = write_suite("note/a.msong", "", 78, 1);
    assert_false(is_current(path));
    const atc_bake_report report = bake(path);
    assert_int_equal(report.rendered, 1);
    assert_int_equal(report.reused, SUITE_STEMS - 1);
    assert_int_equal(report.files_written, 2);
    assert_int_equal(report.files_deleted, 2);
    assert_true(is_current(path));
    // It leaves just what a first bake of the edited song would.
    (void)bake(write_suite("fresh/a.msong", "", 78, 1));
    assert_int_equal(folder_hash("note"), folder_hash("fresh"));
}

TEST(each_edit_renders_just_the_stems_that_it_changes) {
    static const struct {
        const char *old, *new;
        int32_t rendered;
    } edits[] = {
        {"\"fadeOutBeats\":1", "'fadeOutBeats':3", 0},
        {"[0,-20]", "[0,-30]", 0},
        {"\"seekSpeed\":2", "'seekSpeed':1", 0},
        {"\"name\":\"half\"", "'name':'middle'", 0},
        {"\"id\":\"bass\"", "'id':'low','name':'Low','solo':true", 0},
        {"\"inserts\":[", "'inserts':[{'builtin':'reverb','bypass':true}", 0},
        {"\"volumeDb\":-3", "'volumeDb':-3,'inserts':[{'builtin':'limiter'}]", 0},
        {"\"start\":19160", "'start':19170", 2}, // the early note, which the tail point has too
        {"\"value\":4000", "'value':3000", 3},
        {"\"value\":90", "'value':80", 6}, // chased by every later section
        {"\"bypass\":true", "'bypass':false", 4},
        {"\"pan\":-0.3", "'pan':0.3", 7},
        {"\"tailSeconds\":1", "'tailSeconds':0.9", SUITE_STEMS},
        {"\"tempo\":247", "'tempo':248", SUITE_STEMS},
    };
    const char *path = write_suite("edits/a.msong", "", 77, 1);
    (void)bake(path);
    for (size_t i = 0; i < ATC_COUNT(edits); i++) {
        replace_in("edits/a.msong", edits[i].old, edits[i].new);
        const atc_bake_report report = bake(path);
        if (report.rendered != edits[i].rendered) {
            fail_msg("%s rendered %d", edits[i].new, (int)report.rendered);
        }
    }
}

TEST(a_bake_with_nothing_changed_touches_no_file) {
    const char *path = write_suite("same/a.msong", "", 77, 1);
    assert_false(is_current(path));
    (void)bake(path);
    struct stat before;
    struct stat after;
    assert_int_equal(stat(temp_path("same/a.mmusic"), &before), 0);
    assert_int_equal(bake(path).reused, SUITE_STEMS);
    assert_int_equal(stat(temp_path("same/a.mmusic"), &after), 0);
    assert_int_equal(before.st_ino, after.st_ino);
    assert_false(is_current(write_suite("same/a.msong", "", 77, 2)));
}

TEST(stems_that_are_missing_or_cut_short_are_rendered_again) {
    const char *path = write_suite("lost/a.msong", "", 77, 1);
    (void)bake(path);
    const uint64_t whole = folder_hash("lost");
    assert_int_equal(unlink(find_file("lost/a.stems/explore.main.*.tail.wav")), 0);
    assert_int_equal(truncate(find_file("lost/a.stems/hit.*"), 130), 0);
    assert_false(is_current(path));
    assert_int_equal(bake(path).rendered, 2);
    assert_int_equal(folder_hash("lost"), whole);

    (void)write_text("lost/a.mmusic", "<<<<<<< ours\n{");
    assert_int_equal(bake(path).rendered, SUITE_STEMS);
    expect_diagnostic(&stage_host, "damaged-manifest");
    assert_int_equal(folder_hash("lost"), whole);
}

TEST(the_uid_is_kept_and_only_listed_stems_are_deleted) {
    (void)bake(write_suite("own/a.msong", "", 77, 1));
    const char *const others[] = {write_text("own/a.stems/notes.txt", "x"),
                                  write_text("own/a.stems/old.main.0123abcd.wav", "x"),
                                  write_text("own/a.stems/mine.wav", "x"),
                                  write_text("own/b.stems/x.0123abcd.wav", "x"),
                                  write_text("own/x.0123abcd.wav", "x")};
    replace_in("own/a.mmusic", "\"uid\": \"mus_",
               "'x':[{'path':'a.stems/mine.wav'},{'path':'b.stems/x.0123abcd.wav'},"
               "{'path':'a.stems/../x.0123abcd.wav'}],'uid':'mine_");
    assert_int_equal(bake(write_suite("own/a.msong", "", 78, 1)).files_deleted, 2);
    for (size_t i = 0; i < ATC_COUNT(others); i++) {
        assert_int_equal(access(others[i], F_OK), 0);
    }
    char *manifest = read_bytes(temp_path("own/a.mmusic"), NULL);
    assert_non_null(strstr(manifest, "\"uid\": \"mine_"));
    free(manifest);
}

TEST(a_manifest_that_no_bake_made_is_replaced_only_if_named) {
    const char *path = write_suite("hand/a.msong", "", 77, 1);
    const char *stem = write_text("hand/a.stems/take.0123abcd.wav", "x");
    (void)write_song(
        "hand/a.mmusic",
        "{'sections':[{'id':'a','stems':{'x':{'path':'a.stems/take.0123abcd.wav'}}}]}");
    const uint64_t before = folder_hash("hand");
    atc_bake_request request = oven_request();
    atc_bake_report report;
    assert_int_not_equal(try_bake(path, &request, &report), ATC_OK);
    expect_diagnostic(&stage_host, "not-a-bake");
    assert_int_equal(folder_hash("hand"), before);
    request.output = temp_path("hand/a.mmusic");
    assert_ok(try_bake(path, &request, &report));
    assert_int_equal(access(stem, F_OK), 0);
}

TEST(the_song_chooses_where_its_manifest_goes_but_not_any_file) {
    (void)temp_path("project/Assets/Music/");
    const char *path = write_suite("project/Songs/a.msong", "", 77, 1);
    replace_in("project/Songs/a.msong", "\"tailSeconds\"",
               "'output':'Assets\\\\Music\\\\b.mmusic','tailSeconds'");
    (void)bake(path);
    assert_non_null(find_file("project/Assets/Music/b.stems/hit.*"));
    replace_in("project/Songs/a.msong", "b.mmusic", "b.txt");
    const atc_bake_request request = oven_request();
    assert_int_equal(try_bake(path, &request, &(atc_bake_report){0}), ATC_INVALID_ARGUMENT);
    expect_diagnostic(&stage_host, "bad-output");
}

static const char *one_track(const char *name, const char *track) {
    return write_song(name,
                      "{" SONG_HEAD "'tracks':[{'id':'t',%s}],'adaptive':{'start':'a','sections':["
                      "{'id':'a','start':0,'end':3840}]}}",
                      track);
}

// With our own writer, since libsndfile's puts the time in the file.
static void save_take(const char *name, const float *samples) {
    const atc_audio_format format = atc_audio_format_defaults(ATC_CODEC_WAV, RATE);
    atc_host host;
    atc_audio_writer *writer = NULL;
    assert_ok(atc_host_resolve(NULL, &host));
    assert_ok(atc_audio_writer_open(&host, temp_path(name), &format, &writer));
    assert_ok(atc_audio_writer_write(writer, samples, 100));
    assert_ok(atc_audio_writer_commit(writer));
}

TEST(a_clip_counts_by_what_its_file_holds) {
    float *noise = make_noise(200, 1, 0.5);
    const char *path = one_track("clip/a.msong", "'clips':[{'length':960,'file':'x.wav'}]");
    atc_host host;
    assert_ok(atc_host_resolve(NULL, &host));
    atc_bake_request request = oven_request();
    request.hashes = atc_file_hashes_create(&host);
    static const int32_t takes[] = {0, 0, 1};
    for (size_t i = 0; i < ATC_COUNT(takes); i++) {
        atc_bake_report report;
        save_take("clip/x.wav", noise + 2 * takes[i]);
        assert_ok(try_bake(path, &request, &report));
        assert_int_equal(report.rendered, i != 1);
    }
    atc_file_hashes_destroy(request.hashes);
    free(noise);
}

static const char *three_sections(const char *order, int volume) {
    char sections[256] = "";
    for (size_t length = 0; *order != '\0'; order++) {
        const int start = (*order - 'a') * 3840;
        length += (size_t)snprintf(sections + length, sizeof sections - length,
                                   "{'id':'%c','start':%d,'end':%d},", *order, start, start + 3840);
    }
    return write_song(
        "order/a.msong",
        "{'tempo':247,'render':{'sampleRate':8000},'tracks':[{'id':'t','clips':["
        "{'start':9000,'length':99,'file':'late.wav'},{'length':11520,'file':'long.wav'}]},"
        "{'id':'n','instrument':{'builtin':'fm'},'clips':[{'length':11520,"
        "'notes':[{},{'start':3840},{'start':7680}],'events':["
        "{'type':'control','controller':7,'value':%d},"
        "{'type':'control','controller':10,'value':9,'start':5000}]}]}],"
        "'adaptive':{'start':'a','sections':[%s]}}",
        volume, sections);
}

TEST(what_runs_on_through_the_sections_counts_in_each_whatever_their_order) {
    float *noise = make_noise(30000, 1, 0.1);
    const char *path = three_sections("abc", 90);
    (void)write_wav("order/long.wav", noise, 30000, 8000);
    (void)write_wav("order/late.wav", noise, 100, 8000);
    assert_int_equal(bake(path).rendered, 3);
    assert_int_equal(bake(three_sections("cab", 90)).rendered, 0);
    assert_int_equal(bake(three_sections("bca", 90)).rendered, 0);
    assert_int_equal(bake(three_sections("abc", 80)).rendered, 3);
    (void)write_wav("order/late.wav", noise, 101, 8000);
    assert_int_equal(bake(path).rendered, 1);
    free(noise);
}

TEST(a_plugins_version_counts_and_reused_stems_need_no_plugin) {
    const char *path =
        one_track("plug/a.msong",
                  "'instrument':{" PROBE("probe", "9") "},'clips':[{'length':960,'notes':[{}]}]");
    assert_int_equal(bake(path).rendered, 1);
    probes.version = "1.1";
    assert_int_equal(bake(path).rendered, 1);
    probes.version = NULL;
    assert_int_equal(bake(path).reused, 1);
    assert_true(is_current(path));
    assert_int_equal(probes.started, 2);
}

TEST(an_sfz_instrument_counts_by_its_samples_too) {
    float *noise = make_noise(200, 1, 0.5);
    const char *path = one_track("sfz/a.msong", "'instrument':{'builtin':'sampler','file':'i.sfz'},"
                                                "'clips':[{'length':960,'notes':[{}]}]");
    (void)write_wav("sfz/w.wav", noise, 100, RATE);
    (void)write_text("sfz/i.sfz", "<region> key=20 sample=w.wav <region> sample=X.WAV");
    static const int32_t takes[] = {0, 0, 1};
    for (size_t i = 0; i < ATC_COUNT(takes); i++) {
        save_take("sfz/x.wav", noise + 2 * takes[i]);
        assert_int_equal(bake(path).rendered, i != 1);
    }
    // A sample that is gone is not baked as silence.
    const atc_bake_request request = oven_request();
    assert_int_equal(unlink(temp_path("sfz/x.wav")), 0);
    assert_int_not_equal(try_bake(path, &request, &(atc_bake_report){0}), ATC_OK);
    expect_diagnostic(&stage_host, "cannot-play");
    free(noise);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(one_edited_note_renders_one_body_and_its_tail),
        STAGE_TEST(each_edit_renders_just_the_stems_that_it_changes),
        STAGE_TEST(a_bake_with_nothing_changed_touches_no_file),
        STAGE_TEST(stems_that_are_missing_or_cut_short_are_rendered_again),
        STAGE_TEST(the_uid_is_kept_and_only_listed_stems_are_deleted),
        STAGE_TEST(a_manifest_that_no_bake_made_is_replaced_only_if_named),
        STAGE_TEST(the_song_chooses_where_its_manifest_goes_but_not_any_file),
        STAGE_TEST(a_clip_counts_by_what_its_file_holds),
        STAGE_TEST(what_runs_on_through_the_sections_counts_in_each_whatever_their_order),
        STAGE_TEST(a_plugins_version_counts_and_reused_stems_need_no_plugin),
        STAGE_TEST(an_sfz_instrument_counts_by_its_samples_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

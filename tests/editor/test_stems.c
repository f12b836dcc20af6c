// Auditioning, checking and packing a manifest.
#include "editor/client.h"
#include "editor/pieces.h"
#include "support/audio.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define COMMAND(...) (void)editor_call(&server, "command", __VA_ARGS__)

static int64_t frames_at(const float *samples, int64_t frames, double level) {
    int64_t count = 0;
    for (int64_t i = 0; i < frames; i++) {
        count += fabs(samples[2 * i] - level) < 1e-5;
    }
    return count;
}

// Waits until the sound has that level, and gives all that was heard since `from`.
static float *hear_until(const editor *server, int64_t from, double level, int64_t *frames) {
    for (int32_t waited = 0;; be_patient(&waited, "a level")) {
        *frames = editor_frame(server) - from + 1;
        float *heard = editor_heard(server, from, *frames);
        if (frames_at(heard, *frames, level) > 100) {
            return heard;
        }
        free(heard);
    }
}

static void await_level(const editor *server, double level) {
    int64_t frames = 0;
    free(hear_until(server, editor_frame(server), level, &frames));
}

TEST(it_plays_and_is_steered_without_a_device) {
    const editor server = editor_start(write_stem_piece("play"));
    assert_json(editor_state(&server), "/audio/device", "false");
    COMMAND("{'command': 'play'}");
    await_level(&server, 0.2);
    COMMAND("{'command': 'set', 'parameter': 'area', 'value': 'Storm'}");
    await_level(&server, -0.25);
    COMMAND("{'command': 'set', 'parameter': 'intensity', 'value': 1}");
    await_level(&server, -0.24);
    json_object *now = editor_state(&server);
    assert_json(now, "/now/section", "'storm'");
    assert_json(now, "/now/layers/1/gain", "1");
    assert_json(now, "/now/parameters/1", "{'name':'area','target':1,'value':1}");
    (void)editor_await(&server, "/now/master", "[0.24,0.24]");
    const int64_t before = editor_frame(&server);
    int64_t frames = 0;
    COMMAND("{'command': 'stinger', 'stinger': 'hit'}");
    free(hear_until(&server, before, 0.26, &frames));

    // An edit is heard in the pass that is playing, and the parameters stay.
    (void)editor_call(&server, "edit",
                      "{'action': 'movePoint', 'at': '/adaptive/curves/0/points/1', 'y': 20}");
    await_level(&server, -0.15);
    (void)editor_call(&server, "keep", "{}");
    assert_json(editor_state(&server), "/content/adaptive/parameters/1/default", "1");
    assert_json(editor_state(&server), "/document/undo", "'Set as defaults'");
    (void)editor_refusal(&server, 400, "unknown-name", "command",
                         "{'command': 'goto', 'section': 'hit'}");
    (void)editor_refusal(&server, 400, "wrong-kind", "command", "{'command': 'playTimeline'}");
    COMMAND("{'command': 'stop'}");
    await_level(&server, 0);
    (void)editor_stop(&server);
}

static void export_level(const char *name, float level) {
    static float samples[2 * 4 * BAR_FRAMES];
    for (size_t i = 0; i < ATC_COUNT(samples); i++) {
        samples[i] = level;
    }
    (void)write_wav(name, samples, 4 * BAR_FRAMES, EDITOR_RATE);
}

TEST(a_stem_that_is_exported_again_or_at_last_is_heard) {
    const char *path = write_stem_piece("again");
    assert_int_equal(remove(temp_path("again/storm.wav")), 0);
    const editor server = editor_start(path);
    assert_contains(json_at(editor_state(&server), "/problems"), "storm.wav");
    COMMAND("{'command': 'play'}");
    await_level(&server, 0.2);
    export_level("again/calm.wav", 0.75F);
    await_level(&server, 0.75);
    export_level("again/storm.wav", -0.5F);
    COMMAND("{'command': 'set', 'parameter': 'area', 'value': 'Storm'}");
    await_level(&server, -0.5);
    json_object *told = editor_state(&server);
    assert_null(strstr(json_at(told, "/problems"), "storm.wav"));
    assert_true(number_at(told, "/document/sourcesRevision") > 0);
    assert_json(told, "/document/dirty", "false");
    (void)editor_stop(&server);
}

TEST(a_clip_that_is_exported_again_is_heard_and_outdates_the_bake) {
    export_level("clip/take.wav", 0.25F);
    const editor server = editor_start(
        write_json("clip/a.msong",
                   "{'tempo': 960, 'tracks': [{'id': 'a', 'kind': 'audio', 'clips': "
                   "[{'start': 0, 'length': 3840, 'file': 'take.wav'}]}], 'adaptive': {'start': "
                   "'s', 'sections': [{'id': 's', 'start': 0, 'end': 3840, 'loop': true}]}}"));
    assert_json(editor_job(&server, "bake", "done"), "/document/bake/outOfDate", "false");
    COMMAND("{'command': 'play'}");
    await_level(&server, 0.25);
    export_level("clip/take.wav", 0.5F);
    await_level(&server, 0.5);
    (void)editor_await(&server, "/document/bake/outOfDate", "true");
    (void)editor_stop(&server);
}

TEST(a_device_plays_it_with_a_click) {
    const editor server = editor_start_with(WORDS(write_stem_piece("device"), "--no-browser"),
                                            WORDS("SDL_AUDIODRIVER", "dummy"));
    assert_json(editor_state(&server), "/audio/device", "true");
    COMMAND("{'command': 'click', 'on': true}");
    COMMAND("{'command': 'play'}");
    int64_t frames = 0;
    float *heard = hear_until(&server, 0, 0.2, &frames);
    int64_t start = 0;
    while (heard[2 * start] == 0) {
        start++;
    }
    assert_near(heard[2 * start], 0.1 + 0.35, 1e-6);
    assert_near(heard[2 * (start + BAR_FRAMES / 4 - 1)], 0.1, 1e-6);
    assert_near(heard[2 * (start + BAR_FRAMES / 4)], 0.1 + 0.2, 1e-6);
    free(heard);
    (void)editor_stop(&server);
}

static int64_t first_at(const float *samples, int64_t frames, double level) {
    int64_t frame = 0;
    while (frame < frames && frames_at(samples + 2 * frame, 1, level) == 0) {
        frame++;
    }
    return frame;
}

TEST(a_seam_is_heard_from_two_bars_before) {
    const editor server = editor_start(write_stem_piece("seam"));
    int64_t frames = 0;
    COMMAND("{'command': 'seam', 'rule': 0}");
    float *heard = hear_until(&server, 0, -0.25, &frames);
    const int64_t seam = first_at(heard, frames, -0.25);
    int64_t start = 0;
    while (heard[2 * start] == 0) {
        start++;
    }
    // A machine that stalls may let a pass go by.
    assert_near((seam - start) % (4 * BAR_FRAMES), 2 * BAR_FRAMES, 1);
    assert_near(heard[2 * (start + 1000)], 0.3, 1e-6);
    assert_near(heard[2 * (seam - 1)], 0.4, 1e-6);
    free(heard);

    // The parameters now ask for the storm, which must not keep the loop from being heard.
    const int64_t before = editor_frame(&server);
    COMMAND("{'command': 'seam', 'from': 'calm'}");
    heard = hear_until(&server, before, 0.1, &frames);
    const int64_t last_bar = first_at(heard, frames, 0.4);
    assert_int_equal(first_at(heard + 2 * last_bar, frames - last_bar, 0.1), BAR_FRAMES);
    free(heard);
    (void)editor_refusal(&server, 400, "no-seam", "command",
                         "{'command': 'seam', 'rule': 0, 'from': 'storm'}");
    (void)editor_refusal(&server, 400, "out-of-range", "command", "{'command': 'seam', 'rule': 2}");
    (void)editor_stop(&server);
}

TEST(each_rule_says_why) {
    const editor server = editor_start(write_stem_piece("why"));
    (void)editor_call(
        &server, "edit",
        "{'action': 'batch', 'actions': ["
        "{'action': 'update', 'at': '/adaptive/sections/0', 'fields': {'bars': 4000}},"
        "{'action': 'add', 'at': '/adaptive/transitions', 'values': ["
        "{'to': 'storm', 'quantize': 'sectionEnd', 'when': {'all': [{'parameter': 'intensity', "
        "'op': '>', 'value': 0.5}]}},"
        "{'to': 'storm'}, {'to': 'nowhere', 'when': {}}]}]}");
    json_object *stopped = editor_state(&server);
    assert_json(stopped, "/rules/0", "{'state':'unmet','why':'area is Calm, which is not Storm'}");
    assert_json(stopped, "/rules/1", "{'state':'elsewhere','why':'the music is already in calm'}");
    assert_json(stopped, "/rules/3/state", "'manual'");
    assert_json(stopped, "/rules/4/state", "'broken'");
    COMMAND("{'command': 'play'}");
    COMMAND("{'command': 'set', 'parameter': 'intensity', 'value': 0.7}");
    (void)editor_await(&server, "/rules/2",
                       "{'state':'firing','why':'intensity is 0.7, which is above 0.5'}");
    COMMAND("{'command': 'set', 'parameter': 'area', 'value': 1}");
    (void)editor_await(&server, "/now/pending/rule", "0");
    json_object *playing = editor_await(&server, "/rules/0/state", "'firing'");
    assert_contains(json_at(playing, "/rules/2/why"), "but rule 1 (calm to storm) comes first");
    assert_near(number_at(playing, "/now/pending/seconds") + number_at(playing, "/now/seconds"),
                1000, 1);
    COMMAND("{'command': 'reset'}");
    (void)editor_await(&server, "/now/pending", "null");
    (void)editor_stop(&server);
}

TEST(check_and_pack_take_the_document_as_it_is) {
    const editor server = editor_start(write_stem_piece("jobs"));
    (void)editor_call(
        &server, "edit",
        "{'action': 'update', 'at': '/adaptive/sections/0', 'fields': {'id': 'unsaved'}}");
    assert_contains(json_at(editor_job(&server, "check", "done"), "/job/problems"), "unsaved");
    assert_contains(json_at(editor_job(&server, "pack", "done"), "/job/path"), "jobs/theme.mpack");
    assert_contains(assert_exit(run_attacca("info", temp_path("jobs/theme.mpack")), 0).out,
                    "unsaved");
    (void)editor_refusal(&server, 400, "wrong-kind", "job", "{'kind': 'bake'}");
    (void)editor_refusal(&server, 400, "wrong-kind", "job",
                         "{'kind': 'render', 'output': 'calm.wav'}");
    (void)editor_refusal(&server, 400, "wrong-kind", "job",
                         "{'kind': 'pack', 'output': 'calm.wav'}");
    (void)editor_stop(&server);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_plays_and_is_steered_without_a_device),
        cmocka_unit_test(a_stem_that_is_exported_again_or_at_last_is_heard),
        cmocka_unit_test(a_clip_that_is_exported_again_is_heard_and_outdates_the_bake),
        cmocka_unit_test(a_device_plays_it_with_a_click),
        cmocka_unit_test(a_seam_is_heard_from_two_bars_before),
        cmocka_unit_test(each_rule_says_why),
        cmocka_unit_test(check_and_pack_take_the_document_as_it_is),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

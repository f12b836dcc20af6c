// The song and the script of `make demo`.
#include "little_music.h"

#include "song/document.h"

#include <math.h>
#include <stdlib.h>

#define SONG (ATC_SOURCE_DIR "/demo/demo.msong")
#define SCRIPT (ATC_SOURCE_DIR "/demo/demo.script")

TEST(the_song_has_no_problems) {
    assert_contains(assert_exit(run_attacca("check", SONG), 0).out, "No problems");
}

// Without its tracks, which would take seconds to play.
TEST(the_script_visits_every_section_and_finishes) {
    static const char silence[] = "{\"action\": \"update\", \"fields\": {\"tracks\": [], "
                                  "\"render\": {\"sampleRate\": 8000}}}";
    atc_document *document = NULL;
    assert_ok(atc_document_open(SONG, NULL, &document));
    assert_ok(atc_document_edit(document, silence, strlen(silence), NULL));
    assert_ok(atc_document_save_copy(document, temp_path("form.msong")));
    atc_document_close(document);
    const char *events = assert_exit(run_attacca("render", temp_path("form.msong"), "--script",
                                                 SCRIPT, "-o", "/dev/null", "--events", "-"),
                                     0)
                             .out;
    const char *const order[] = {"\"intro\"}", "\"explore\"}", "\"combat\"}",  "\"rise\"}",
                                 "\"boss\"}",  "\"outro\"}",   "\"victory\"}", "\"finished\""};
    for (size_t i = 0; i < ATC_COUNT(order); i++) {
        assert_contains(events, order[i]);
        events = strstr(events, order[i]);
    }
}

TEST(the_boss_is_loud_and_leaves_headroom) {
    const char *script = write_text("full.script", "0 set intensity 1\n");
    assert_exit(run_attacca("render", SONG, "--start", "boss", "--script", script, "--seconds", "2",
                            "-o", temp_path("boss.wav")),
                0);
    const decoded_audio audio = decode_audio_file(temp_path("boss.wav"));
    float peak = 0;
    for (int64_t i = 0; i < 2 * audio.frames; i++) {
        peak = fmaxf(peak, fabsf(audio.samples[i]));
    }
    free(audio.samples);
    assert_true(peak > 0.35F && peak < 0.85F);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_song_has_no_problems),
        cmocka_unit_test(the_script_visits_every_section_and_finishes),
        cmocka_unit_test(the_boss_is_loud_and_leaves_headroom),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

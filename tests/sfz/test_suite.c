// What the files of the public SFZ suite say should be heard, measured from the audio.
#include "sfz/probe.h"

#include <glob.h>
#include <math.h>
#include <stdio.h>

TEST(every_file_loads_and_plays) {
    char pattern[1024];
    (void)snprintf(pattern, sizeof pattern, "%s/*/*/*.sfz", data_path("sfz"));
    glob_t files;
    assert_int_equal(glob(pattern, 0, NULL, &files), 0);
    assert_int_equal(files.gl_pathc, 529);
    int32_t sounding = 0;
    for (size_t i = 0; i < files.gl_pathc; i++) {
        take *own = take_open(files.gl_pathv[i], take_options());
        probe_play(own, "c1:64 n60 n48 @0.02 o60 @0.03");
        for (size_t j = 0; j < 2 * own->frames; j++) {
            assert_true(fabsf(own->audio[j]) < 100);
        }
        sounding += take_stats(own).peak_voices > 0;
        take_end(own);
    }
    globfree(&files);
    assert_true(sounding > 480); // the others want other keys, or a sample that the suite lacks
}

TEST(syntax) {
    CHECK_PROBES(
        {"2/00/01 ", "n63 @0.3", CENTS, 300, 1, 0}, {"2/00/01 ", "n64 @0.3", VOICES, 0, 0, 0},
        {"2/00/01a", "n51 @0.3", CENTS, 300, 1, 0}, {"2/00/01b", "n48 n60 @0.3", TONE, 6, 0.2, 440},
        {"2/00/03", "n60 @0.3", TONE, 0, 0.2, 880},
        {"2/00/05", "n60 b8191 @0.3", CENTS, 1200, 1, 0}, {"2/00/06", "n51 @0.3", CENTS, 0, 1, 0},
        {"2/00/21", "n60 @0.3", LEVEL, 0, 0.1, 0});
}

TEST(pitch) {
    CHECK_PROBES(
        {"2/05/00", "n57 @0.3", CENTS, 0, 1, 0}, {"2/05/01 ", "n67 @0.3", CENTS, 100, 1, 0},
        {"2/05/01a", "n73 @0.3", CENTS, 400, 1, 0}, {"2/05/02", "n65 @0.3", CENTS, -200, 1, 0},
        {"2/05/03", "n60:64 @0.3", CENTS, 604.7, 1, 0}, {"2/05/04", "n60 @0.3", CENTS, -1200, 1, 0},
        {"1/U/pitch veltrack p", "n60:64 @0.3", CENTS, 604.7, 1, 0},
        {"2/05/05", "c73:64 n60 @0.3", TONE, 6, 0.2, 440},
        {"2/05/05", "n60 @0.3", TONE, 0, 0.2, 220},
        {"2/05/06", "n60 c73:65 @0.3", TONE, 0, 0.2, 880},
        {"2/05/07", "n60 c73:32 c70:32 @0.3", TONE, 0, 0.2, 880},
        {"2/05/08", "n60 c73:63 @0.3", TONE, 0, 0.2, 220},
        {"2/05/09", "n60 c20:100 @0.3", CENTS, 800, 1, 0},
        {"2/05/09", "n60 @0.1 c21:127 @0.35", CENTS, 600, 6, 0},
        {"2/05/10", "n60 a127 @0.3", CENTS, 1200, 1, 0}, {"2/05/15", "n60 @0.3", TONE, 6, 0.2, 440},
        {"2/05/20", "n60 b8191 @0.3", CENTS, 2400, 1, 0},
        {"2/05/20", "n60 b-8192 @0.3", CENTS, -1200, 1, 0},
        {"2/05/21", "n60 b8191 @0.3", TONE, -6, 0.2, 220},
        {"2/05/22", "n60 @0.1 b8191 @0.3", TONE, 0, 0.2, 880},
        {"2/05/23", "n60 b1500 @0.3", CENTS, 1200, 1, 0},
        {"2/05/24", "n60 b1200 @0.3", CENTS, 300, 1, 0},
        {"2/05/25", "n60 b-1500 @0.3", CENTS, -1200, 1, 0},
        {"2/05/25", "n60 b1500 @0.3", CENTS, 200, 1, 0},
        {"2/05/26", "n60 b1200 @0.3", CENTS, 200, 1, 0},
        {"2/01/00", "n60 @0.88", CENTS, 700, 1, 0});
}

// Of the values that twelve notes give.
static void check_spread(const char *instrument, probe_measure measure, double hertz, double least,
                         double most) {
    char script[256] = "n60 @0.2";
    double lowest = INFINITY;
    double highest = -INFINITY;
    for (int32_t i = 0; i < 12; i++) {
        const double result = probe_measure_of(&(probe){instrument, script, measure, 0, 0, hertz});
        lowest = fmin(lowest, result);
        highest = fmax(highest, result);
        memmove(script + 12, script, strlen(script) + 1);
        memcpy(script, "n60 c120:0  ", 12 * sizeof(char));
    }
    const double range = most - least;
    assert_true(lowest > least - range / 20 && lowest < least + range / 3);
    assert_true(highest < most + range / 20 && highest > most - range / 3);
}

TEST(random_values_cover_their_ranges) {
    check_spread("1/U/random pitch", CENTS, 0, -1200, 1200);
    check_spread("1/U/random amp", LEVEL, 0, 0, 12);
    check_spread("2/12/02", LEVEL, 0, -12, 12);
    check_spread("2/08/04", PEAK, 500, 0, 1200);
    check_spread("<group> sample=440.wav <region> hirand=0.5 <region> lorand=0.5 tune=100", CENTS,
                 0, 0, 100);
}

TEST(amplifier_envelope) {
    CHECK_PROBES(
        {"2/13/00", "n60 @0.98", LEVEL, SILENT, 0, 0}, {"2/13/00", "n60 @1.3", LEVEL, 0, 0.1, 0},
        {"2/13/01", "n60 @0.5", LEVEL, -6, 0.1, 0}, {"2/13/02", "n60 @0.98", LEVEL, 0, 0.1, 0},
        {"2/13/02", "n60 @1.01", VOICES, 0, 0, 0}, {"2/13/03", "n60 @0.5", LEVEL, -48, 0.2, 0},
        {"2/13/03", "n60 @1.01", VOICES, 0, 0, 0},
        {"2/13/04", "n60 @0.1 o60 @0.6", LEVEL, -48, 0.2, 0},
        {"2/13/05", "n60 @1.5", LEVEL, -6, 0.1, 0}, {"2/13/05", "n60 @2.9", LEVEL, 0, 0.1, 0},
        {"2/13/05", "n60 @3.6", LEVEL, -6, 0.1, 0},
        {"2/13/05", "n60 @4 o60 @5", LEVEL, -38, 0.2, 0},
        {"2/13/07", "c21:63.5 c22:12.7 n60 @0.5", LEVEL, -2.5, 0.1, 0},
        {"2/13/07", "c25:63.5 n60 @0.5", LEVEL, -6, 0.1, 0},
        {"2/13/08", "n60:63.5 @0.48", LEVEL, SILENT, 0, 0},
        {"2/13/08", "n60:63.5 @0.6", LEVEL, 0, 0.1, 0},
        {"2/13/09", "n60:63.5 @0.5", LEVEL, -6, 0.1, 0},
        {"2/13/10", "n60:63.5 @0.98", LEVEL, 0, 0.1, 0},
        {"2/13/10", "n60:63.5 @1.01", VOICES, 0, 0, 0},
        {"2/13/11", "n60:63.5 @0.5", LEVEL, -48, 0.2, 0},
        {"2/13/12", "n60 @0.1 o60 @1.1", LEVEL, -31.7, 0.2, 0},
        {"2/01/01", "c1:63.5 n60 @0.48", LEVEL, SILENT, 0, 0},
        {"2/01/01", "c1:63.5 n60 @0.8", LEVEL, 0, 0.1, 0});
}

TEST(pitch_envelope) {
    CHECK_PROBES(
        {"1/04/01", "n60 @0.45", CENTS, 0, 1, 0}, {"1/04/01", "n60 @1", CENTS, 600, 2, 0},
        {"1/04/02", "n60 @0.25", CENTS, 300, 2, 0}, {"1/04/03", "n60 @0.95", CENTS, 1200, 1, 0},
        {"1/04/03", "n60 @1.05", CENTS, 0, 1, 0}, {"1/04/04", "n60 @0.75", CENTS, 300, 2, 0},
        {"1/04/05", "n60 @0.1 o60 @0.6", CENTS, 600, 3, 0},
        {"1/04/06", "n60 @2.1", CENTS, 600, 1, 0}, {"1/04/07", "n60 @1.25", CENTS, -1200, 1, 0},
        {"1/04/08", "n69 @1.75", CENTS, 2400, 1, 0}, {"1/04/09", "n60:63.5 @1.5", CENTS, 600, 2, 0},
        {"1/04/10", "n60 @1", CENTS, 600, 2, 0}, {"1/04/11", "n60:63.5 @1.05", CENTS, 0, 1, 0},
        {"1/04/12", "n60 @1", CENTS, 600, 2, 0},
        {"1/04/13", "n60 @0.1 o60 @0.6", CENTS, 900, 3, 0});
}

TEST(filter_envelope) {
    CHECK_PROBES(
        {"1/05/01", "n60 @0.4", PEAK, 0, 100, 250}, {"1/05/01", "n60 @0.8", PEAK, 1200, 100, 250},
        {"1/05/02", "n60 @0.5", PEAK, 600, 100, 250}, {"1/05/03", "n60 @0.4", PEAK, 1200, 100, 250},
        {"1/05/03", "n60 @0.9", PEAK, 0, 100, 250}, {"1/05/04", "n60 @0.5", PEAK, 600, 100, 250},
        {"1/05/05", "n60 @0.2 o60 @0.7", PEAK, 600, 100, 250},
        {"1/05/06", "n60 @1.5", PEAK, 1200, 100, 250}, {"1/05/07", "n60 @1.6", PEAK, 720, 100, 250},
        {"1/05/09", "n60:63.5 @0.9", PEAK, 0, 100, 250},
        {"1/05/10", "n60:42.3 @0.5", PEAK, 600, 100, 250},
        {"1/05/11", "n60:63.5 @0.9", PEAK, 1200, 100, 250},
        {"1/05/12", "n60 @1", PEAK, 600, 100, 250},
        {"1/05/13", "n60 @0.2 o60 @1.7", PEAK, 600, 100, 250});
}

TEST(lfos) {
    CHECK_PROBES(
        {"1/01/01", "n60 @0.25", LEVEL, -4, 0.1, 0}, {"1/01/01", "n60 @0.75", LEVEL, -16, 0.1, 0},
        {"1/01/02", "c1:63.5 n60 @0.75", LEVEL, -16, 0.1, 0},
        {"1/01/04", "c1:127 n60 @0.45", LEVEL, 0, 0.3, 0},
        {"1/01/05", "a127 n60 @0.45", LEVEL, -4, 0.3, 0},
        {"1/01/06", "n60 @0.45", LEVEL, -10, 0.1, 0}, {"1/01/07", "n60 @0.95", LEVEL, -6.6, 0.3, 0},
        {"1/02/01", "n60 @0.125", CENTS, 424, 3, 0},
        {"1/02/02", "a127 n60 @0.3125", CENTS, 600, 20, 0},
        {"1/02/06", "n60 @1.05", CENTS, 100, 5, 0}, {"1/02/07", "n60 @0.45", CENTS, 45, 3, 0},
        {"1/03/01", "n60 @0.25", PEAK, 1200, 200, 500},
        {"2/17/00", "n60 @0.0625", CENTS, 100, 3, 0}, {"2/17/06", "n60 @0.7", CENTS, 200, 1, 0},
        {"2/17/06", "n60 @0.9", CENTS, -200, 1, 0}, {"2/17/03", "n60 @0.5", CENTS, 50, 1, 0});
}

TEST(filter_tracking) {
    CHECK_PROBES({"2/08/02", "n72 @0.5", PEAK, 1200, 100, 400},
                 {"2/08/03", "n48 @0.5", PEAK, 1200, 100, 400},
                 {"2/08/05", "n60:63.5 @0.5", PEAK, 1200, 100, 400},
                 {"2/08/06", "n60:63.5 @0.5", PEAK, -1200, 100, 1000},
                 {"2/08/10", "n60 @0.5", PEAK, 0, 100, 500},
                 {"2/08/11", "n60 c1:127 a127 @0.5", PEAK, 2400, 100, 500},
                 {"2/08/00", "c70:64 n60 c73:42.33 @0.5", PEAK, 0, 100, 635});
}

// Decibels against the same noise unfiltered, at a quarter of the centre, at it, and at four times.
static void check_response(const char *instrument, const char *plain, double centre, double below,
                           double at, double above) {
    const double expected[] = {below, at, above};
    double response[3] = {0};
    for (int32_t sign = 1; sign >= -1; sign -= 2) {
        take *own = probe_open(sign > 0 ? instrument : plain, LISTENING_RATE);
        probe_play(own, "n60 @0.6");
        for (int32_t i = 0; i < 3; i++) {
            response[i] += sign * tone_db(own->audio, 0, 0.1, 0.5, centre * pow(4, i - 1));
        }
        take_end(own);
    }
    for (int32_t i = 0; i < 3; i++) {
        if (expected[i] == SILENT ? response[i] > -25 : fabs(response[i] - expected[i]) > 1.5) {
            fail_msg("%s gives %.1f, %.1f and %.1f dB", instrument, response[0], response[1],
                     response[2]);
        }
    }
}

TEST(filter_types) {
    const char *mono = "<region> sample=noise mono.wav";
    check_response("2/08/20", mono, 1000, -0.3, -3, -12.3);
    check_response("2/08/22", mono, 1000, -12.3, -3, -0.3);
    check_response("2/08/24", mono, 1000, -0.5, 6, -0.5);
    check_response("2/08/26", mono, 1000, -1.1, SILENT, -1.1);
    check_response("2/08/28", mono, 1000, 0, 0, 0);
    check_response("2/08/30", mono, 1000, 0.5, 7, -23.6);
    check_response("2/08/32", mono, 1000, -23.6, 7, 0.5);
    check_response("2/08/34", mono, 1000, -6.5, 12, -6.5);
    check_response("2/08/36", mono, 1000, -0.6, SILENT, -0.6);
    check_response("2/08/40", mono, 1000, 0.5, 4, -48.2);
    check_response("2/08/42", mono, 1000, -47.7, 4, 0.5);
    check_response("2/08/50", mono, 1000, 0.5, 1, -72.6);
    check_response("2/08/52", mono, 1000, -71.8, 1, 0.5);
    check_response("2/08/31", "<region> sample=noise stereo.wav", 1000, 0.5, 7, -23.6);
    check_response("2/10/00", "<region> sample=noise.wav", 200, 0.2, 6, 0.2);
    check_response("<region> sample=noise mono.wav cutoff=1000 fil2_type=hpf_2p cutoff2=1000 "
                   "eq3_freq=4000 eq3_gain=-12",
                   mono, 1000, -24.1, -6.5, -36.5);
}

TEST(selection) {
    CHECK_PROBES(
        {"2/02/00", "n47 n61 n71 @0.1", VOICES, 0, 0, 0},
        {"2/02/00", "n72 @0.3", CENTS, -1200, 1, 0}, {"2/02/01", "h4 n60 @0.3", CENTS, 0, 1, 0},
        {"2/02/01", "h9 n72 @0.3", CENTS, -1200, 1, 0},
        {"2/02/01", "h10 n60 @0.1", VOICES, 0, 0, 0},
        {"2/02/02", "c73:64 n60 @0.1", VOICES, 2, 0, 0},
        {"2/02/02", "c73:64 c1:31 n60 @0.1", VOICES, 0, 0, 0},
        {"2/02/03", "n60 @0.1", VOICES, 0, 0, 0}, {"2/02/03", "b-1 n72 @0.3", CENTS, -1200, 1, 0},
        {"2/02/04", "n60 o60 n61 o61 n60 @0.3", CENTS, 200, 1, 0},
        {"2/02/04", "n60 o60 n60 o60 n60 o60 n60 @0.3", CENTS, 0, 1, 0},
        {"2/02/04", "n60 r n60 @0.3", CENTS, 0, 1,
         0}, // Its opcodes, unlike its comment, transpose the first note.
        {"2/02/05", "n60 @0.3", CENTS, -1200, 1, 0},
        {"2/02/05", "n62 n60 o62 @0.3", CENTS, 0, 1, 0},
        {"2/02/06", "n60 n60 n60 n60 n60 @0.1", VOICES, 5, 0, 0},
        {"2/02/07", "n48 n60 @0.3", CENTS, 0, 1, 0},
        {"2/02/07", "n48 o48 n60 @0.1", VOICES, 0, 0, 0},
        {"2/02/08", "n49 n50 n51 n52 n60 @0.3", CENTS, 0, 1, 0},
        {"2/02/09", "n60 @0.1", VOICES, 0, 0, 0},
        {"2/02/09", "n49 o49 n48 o48 n30 c123:0 n60 @0.3", CENTS, 0, 1, 0},
        {"2/02/10", "n72 @0.3", CENTS, -1200, 1, 0},
        {"2/02/11", "n60 n62 n64 @0.1", VOICES, 1, 0, 0}, {"2/02/12", "n60 @0.1", VOICES, 0, 0, 0},
        {"2/02/15", "n60:63 n59:63 n61:64 @0.1", VOICES, 10, 0, 0},
        {"2/02/16", "c64:127 @0.1", VOICES, 1, 0, 0},
        {"2/02/16", "n60 c64:100 @0.1", VOICES, 0, 0, 0}, {"2/02/17", "c64:127 @3", CENTS, 0, 1, 0},
        {"2/02/17", "c64:127 @0.1 c64:0 @0.2", VOICES, 0, 0, 0},
        {"2/02/18", "n60 @0.1", VOICES, 0, 0, 0}, {"2/02/18", "p60:50 n60 @0.1", VOICES, 2, 0, 0},
        {"2/02/19", "p60:50 n60 @0.1", VOICES, 2, 0, 0});
}

TEST(release_triggers) {
    const double soon = probe_measure_of(&(probe){"2/03/00", "n60 @0.1 o60 @0.4", TONE, 0, 0, 110});
    const double late = probe_measure_of(&(probe){"2/03/00", "n60 @1.1 o60 @1.4", TONE, 0, 0, 110});
    assert_true(soon > -20);
    assert_near(soon - late, 20, 0.1);
    CHECK_PROBES({"2/03/00", "n60 @0.1 o60 @1", VOICES, 0, 0, 0},
                 {"2/03/01", "n60 @0.1 o60 @0.2", VOICES, 2, 0, 0},
                 {"2/03/01", "n60 @0.4 o60 @0.5", VOICES, 0, 0, 0},
                 {"2/03/02", "n60 @0.4 o60 @0.5", VOICES, 2, 0, 0},
                 {"2/03/03", "n60 c64:127 o60 @1 c64:0 @1.1", VOICES, 0, 0, 0},
                 {"2/03/03", "n60 c64:127 o60 @0.1", VOICES, 4, 0, 0},
                 {"2/03/04", "n60 c64:127 o60 @0.1", VOICES, 2, 0, 0},
                 {"2/03/04", "n60 c64:127 o60 @1 c64:0 @1.1", CENTS, -2400, 30, 0},
                 {"2/03/05", "n60 c64:127 o60 @2.1 c64:0 @2.2", VOICES, 0, 0, 0},
                 {"2/03/06", "n60 c64:127 o60 @2.1 c64:0 @2.2", VOICES, 2, 0, 0},
                 {"2/03/07", "n62 @0.1", VOICES, 0, 0, 0},
                 {"2/03/07", "n62 @0.1 o62 @0.105", VOICES, 1, 0, 0},
                 {"2/03/08", "n60 @0.1 o60 @0.2", CENTS, 0, 1, 0},
                 {"2/03/08", "n60 @0.1 n5 o60 @0.2", VOICES, 0, 0, 0});
}

TEST(voice_groups) {
    CHECK_PROBES({"2/04/01", "n40 n41 n42 n43 n44 n45 n46 n47 n48 @0.1", VOICES, 14, 0, 0},
                 {"2/04/01", "n62 n81 @0.3", CENTS, 2400, 1, 0},
                 {"2/04/02", "n60:10 n60:20 n60:30 n60:40 n60:50 @0.1", VOICES, 6, 0, 0},
                 {"2/04/02", "n60:50 n60:40 n60:30 n60:20 n60:10 @0.1", VOICES, 10, 0, 0},
                 {"2/04/03", "n60:50 n60:40 n60:30 n60:20 n60:10 @0.1", VOICES, 6, 0, 0},
                 {"2/04/04", "n48 @0.1 n60 @0.3", CENTS, 0, 1, 0},
                 {"2/04/04", "n60 @0.1 n48 @0.3", TONE, SILENT, 0, 440},
                 {"2/04/05", "n48 @0.1 n60 @0.3", VOICES, 4, 0, 0},
                 {"2/04/05", "n60 @0.1 n48 @0.3", VOICES, 2, 0, 0},
                 {"2/04/06", "n60 @0.1 n48 @0.3", TONE, 0, 0.2, 440},
                 {"2/04/06", "n60 @0.1 n48 @0.3", TONE, SILENT, 0, 659.26},
                 {"2/04/07", "n60 @0.1 o60 @0.2 n48 @0.23", VOICES, 2, 0, 0},
                 {"2/04/08", "n60 @0.1 n48 o48 @5", VOICES, 2, 0, 0},
                 {"2/04/08", "n60 @0.1 n48 o48 @5.2", VOICES, 0, 0, 0},
                 {"2/04/09", "n60 c64:127 o60 @0.1", VOICES, 2, 0, 0},
                 {"2/04/10", "n60 c64:127 o60 @0.1", VOICES, 0, 0, 0},
                 {"2/04/11", "n60 c64:127 o60 @0.3", CENTS, 1200, 1, 0},
                 {"2/04/12", "n57 c66:127 n60 o57 o60 @0.3", CENTS, 0, 1, 0},
                 {"2/04/13", "n57 c66:127 o57 @0.1", VOICES, 0, 0, 0},
                 {"2/04/14", "n57 c64:127 c66:127 o57 @0.1", VOICES, 0, 0, 0},
                 {"2/04/15", "n60 n72 n64 @0.3", CENTS, 235, 2, 0},
                 {"2/04/15", "n60 n72 n64 @0.1 o64 @0.3", CENTS, 1035, 2, 0},
                 {"2/04/15", "n60 n72 o60 @0.1 o72 @0.3", VOICES, 0, 0, 0},
                 {"2/04/16", "n60 n72 n64 @0.3", CENTS, 1035, 2, 0},
                 {"2/04/17", "n64 n60 n72 @0.3", CENTS, -165, 2, 0},
                 {"2/04/18", "n48 n50 n60 n62 @0.1", VOICES, 2, 0, 0},
                 {"2/04/19", "n60 n62 n48 @0.1 o48 o62 @0.2", VOICES, 2, 0, 0});
}

TEST(amplifier_and_crossfades) {
    CHECK_PROBES(
        {"2/12/00", "n60 @0.3", LEVEL, -24, 0.1, 0},
        {"2/12/01", "n60 c20:100 @0.3", LEVEL, -8, 0.1, 0},
        {"2/12/03", "n59:1 @0.3", LEVEL, 0, 0.1, 0},
        {"2/12/03", "n60:64 @0.3", LEVEL, -5.9, 0.1, 0},
        {"2/12/04", "n60:64 @0.3", LEVEL, -2.5, 0.1, 0}, {"2/12/05", "n64 @0.3", LEVEL, -6, 0.1, 0},
        {"2/12/07", "n60:10 @0.3", LEVEL, -12, 0.1, 0},
        {"2/12/10", "n60 @0.3", LEVEL, SILENT, 0, 0}, {"2/12/11", "n59 @0.3", LEVEL, 3, 0.1, 0},
        {"2/12/11", "n59 @0.3", LEVEL_RIGHT, SILENT, 0, 0},
        {"2/12/12", "n72 @0.3", LEVEL, SILENT, 0, 0},
        {"2/12/15", "n60 @0.3", LEVEL_RIGHT, SILENT, 0, 0},
        {"2/12/20", "n64 @0.3", LEVEL, SILENT, 0, 0},
        {"2/12/20", "n65 @0.3", LEVEL_RIGHT, SILENT, 0, 0},
        {"2/14/00", "n60 c1:63.5 @0.3", LEVEL, -3, 0.1, 0},
        {"2/14/01", "n60 c1:127 @0.3", LEVEL, SILENT, 0, 0},
        {"2/14/02", "n60 c1:40 @0.3", LEVEL, 0, 0.1, 0}, {"2/14/05", "n78 @0.3", LEVEL, -3, 0.1, 0},
        {"2/14/08", "n60:63.5 @0.3", TONE, -6, 0.2, 440});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_file_loads_and_plays),
        cmocka_unit_test(syntax),
        cmocka_unit_test(pitch),
        cmocka_unit_test(random_values_cover_their_ranges),
        cmocka_unit_test(amplifier_envelope),
        cmocka_unit_test(pitch_envelope),
        cmocka_unit_test(filter_envelope),
        cmocka_unit_test(lfos),
        cmocka_unit_test(filter_tracking),
        cmocka_unit_test(filter_types),
        cmocka_unit_test(selection),
        cmocka_unit_test(release_triggers),
        cmocka_unit_test(voice_groups),
        cmocka_unit_test(amplifier_and_crossfades),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "soak.h"

#include "base/util.h"
#include "song/songs.h"
#include "support/audio.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    TAIL_FRAMES = MUSIC_RATE / 2
};

// No beat of these is a whole number of frames, at either rate.
soak_section soak_sections[SECTIONS] = {{"calm", 123, 4, 4, NULL, NULL},
                                        {"waltz", 97, 3, 3, NULL, NULL},
                                        {"chase", 151, 5, 2, NULL, NULL},
                                        {"boss", 139, 4, 3, NULL, NULL}};

const char *soak_stinger;

static const char rest_of_manifest[] =
    "{'id': 'hit', 'kind': 'stinger', 'tempo': 120, 'duckDb': -4, 'stems': {'any': 'hit.ogg'}}],"
    "'uid': 'soak', 'sampleRate': 44100,"
    "'parameters': [{'name': 'intensity', 'seekSpeed': 0.7},"
    "  {'name': 'area', 'labels': ['Any', 'Calm', 'Chase', 'Boss']}],"
    "'layers': [{'id': 'pulse'}, {'id': 'pad', 'filter': 'lowpass'}],"
    "'curves': [{'layer': 'pad', 'parameter': 'intensity', 'points': [[0.2, -80], [0.5, 0]]},"
    "  {'layer': 'pad', 'target': 'cutoff', 'parameter': 'intensity',"
    "   'points': [[0, 200], [1, 9000]]}],"
    "'transitions': ["
    "  {'to': 'calm', 'quantize': 'sectionEnd',"
    "   'when': {'all': [{'parameter': 'area', 'value': 'Calm'}]}},"
    "  {'to': 'chase', 'entry': 'sync', 'fadeInBeats': 2, 'fadeCurve': 'equalPower',"
    "   'when': {'all': [{'parameter': 'area', 'value': 'Chase'}]}},"
    "  {'to': 'boss', 'quantize': 'beat', 'stinger': 'hit',"
    "   'when': {'all': [{'parameter': 'area', 'value': 'Boss'}]}}]}";

int64_t soak_beat_line(const soak_section *section, int64_t beat) {
    return soak_scale(beat, 60 * MUSIC_RATE, section->tempo);
}

// A quiet tone under some noise, which gives the stem the bit rate of real music.
static const char *write_stem(const soak_section *section, const char *layer, double hertz) {
    const int32_t beats = section->beats_per_bar * section->bars;
    const int64_t frames = soak_beat_line(section, beats) + TAIL_FRAMES;
    float *samples = make_sine(frames, MUSIC_RATE, hertz, 0.04);
    float *noise = make_noise(frames, (uint64_t)hertz, 0.004);
    for (int64_t i = 0; i < 2 * frames; i++) {
        samples[i] += noise[i];
    }
    for (int32_t beat = 0; strcmp(layer, "pulse") == 0 && beat < beats; beat++) {
        float *click = samples + 2 * soak_beat_line(section, beat);
        click[0] = click[1] = 0.9F;
    }
    char name[64];
    (void)snprintf(name, sizeof name, "%s%s.ogg", section->id, layer);
    const char *path = write_ogg(name, samples, frames, MUSIC_RATE);
    free(samples);
    free(noise);
    return path;
}

void soak_write_stems(void) {
    for (int32_t i = 0; soak_stinger == NULL && i < SECTIONS; i++) {
        soak_section *section = &soak_sections[i];
        section->pulse = write_stem(section, "pulse", 110 + 37 * i);
        section->pad = write_stem(section, "pad", 330 + 91 * i);
    }
    if (soak_stinger == NULL) {
        soak_stinger = write_stem(&(soak_section){"hit", 120, 2, 1, NULL, NULL}, "", 880);
    }
}

// Each take is another name for the same file, and other audio as far as the player can tell.
static void write_takes(FILE *file, const char *layer, const char *path, int32_t takes) {
    (void)fprintf(file, "\"%s\": {\"takes\": [", layer);
    for (int32_t i = 0; i < takes; i++) {
        char name[1024];
        (void)snprintf(name, sizeof name, "%s.%d.ogg", path, (int)i);
        assert_true(link(path, name) == 0 || errno == EEXIST);
        (void)fprintf(file, "\"%s\",", strrchr(name, '/') + 1);
    }
    (void)fputs("]},", file);
}

const char *soak_write_score(int32_t takes) {
    soak_write_stems();
    const char *path = temp_path("soak.mmusic");
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    (void)fputs("{\"sections\": [", file);
    for (const soak_section *section = soak_sections; section < soak_sections + SECTIONS;
         section++) {
        (void)fprintf(file,
                      "{\"id\": \"%s\", \"tempo\": %d, \"timeSignature\": [%d, 4], \"bars\": %d, "
                      "\"loop\": true, \"stems\": {",
                      section->id, (int)section->tempo, (int)section->beats_per_bar,
                      (int)section->bars);
        write_takes(file, "pulse", section->pulse, takes);
        write_takes(file, "pad", section->pad, takes);
        (void)fputs("}},", file);
    }
    assert_true(fputs(json(rest_of_manifest), file) >= 0 && fclose(file) == 0);
    return path;
}

atc_music *soak_open(const char *path, const atc_host *host) {
    atc_music_options options = atc_music_options_defaults();
    options.host = host;
    atc_music *music = NULL;
    assert_ok(atc_music_open(path, &options, &music));
    return music;
}

void soak_steer(atc_player *player) {
    static const atc_quantum quanta[] = {ATC_QUANTUM_BEAT, ATC_QUANTUM_BAR,
                                         ATC_QUANTUM_SECTION_END};
    atc_timing timing = atc_timing_defaults();
    timing.quantum = quanta[soak_below(3)];
    timing.fade_out_beats = 0.25 + 3 * soak_unit();
    timing.fade_in_beats = soak_below(2) * timing.fade_out_beats;
    switch (soak_below(8)) {
    case 0:
    case 1:
        timing.entry = soak_below(2) == 0 ? ATC_ENTRY_START : ATC_ENTRY_SYNC;
        assert_ok(atc_player_goto(player, soak_sections[soak_below(SECTIONS)].id, &timing));
        break;
    case 2:
        assert_ok(atc_player_set(player, "area", (float)soak_below(4)));
        break;
    case 3:
        assert_ok(atc_player_stinger(player, "hit", NULL));
        break;
    case 4:
        assert_ok(atc_player_set_layer(player, "pad", -20 * soak_unit(), &timing));
        break;
    case 5:
        assert_ok(atc_player_set_volume(player, -6 * soak_unit()));
        break;
    default:
        assert_ok(atc_player_set(player, "intensity", soak_unit()));
    }
}

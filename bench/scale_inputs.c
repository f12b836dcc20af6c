#include "scale_inputs.h"

#include "measure.h"

#include <math.h>
#include <sndfile.h>
#include <stdio.h>
#include <sys/stat.h>

enum {
    RATE = 8000, // low, so that the audio does not hide what the rest costs
    BAR_FRAMES = 2 * RATE,
    BAR_TICKS = 3840,
    TRACKS = 4,
};

// While `area` is N, two rules lead to section N: from the one before, and from afar.
static void write_rules(FILE *file, scale_shape shape) {
    const int sections = shape.sections;
    (void)fprintf(
        file,
        "\"start\": \"s0\", \"parameters\": [{\"name\": \"area\", \"kind\": \"discrete\", "
        "\"max\": %d}], \"transitions\": [",
        sections - 1);
    for (int i = 0; i < 2 * sections; i++) {
        const int to = i / 2;
        const bool near = i % 2 == 0;
        (void)fputs("{", file);
        if (near || !shape.from_any) {
            (void)fprintf(file, "\"from\": \"s%d\", ",
                          (to + (near ? sections - 1 : sections / 2)) % sections);
        }
        (void)fprintf(file,
                      "\"to\": \"s%d\", \"entry\": \"%s\", "
                      "\"when\": {\"all\": [{\"parameter\": \"area\", \"value\": %d}]}},\n",
                      to, near ? "sync" : "start", to);
    }
    (void)fputs("]", file);
}

static void write_stem(int section, const char *layer, int32_t bars) {
    static float bar[BAR_FRAMES];
    for (int i = 0; i < BAR_FRAMES; i++) {
        const double cycles = 200 + section + layer[0];
        bar[i] = (float)(0.1 * sin(2 * M_PI * cycles * i / BAR_FRAMES));
    }
    char path[64];
    (void)snprintf(path, sizeof path, "stems/Place%c%c%c_%s.wav", 'a' + section / 676,
                   'a' + section / 26 % 26, 'a' + section % 26, layer);
    SF_INFO info = {.samplerate = RATE, .channels = 1, .format = SF_FORMAT_WAV | SF_FORMAT_PCM_16};
    SNDFILE *file = sf_open(path, SFM_WRITE, &info);
    for (int32_t i = 0; i < bars; i++) {
        require(sf_writef_float(file, bar, BAR_FRAMES) == BAR_FRAMES, "writing a stem");
    }
    require(sf_close(file) == 0, "closing a stem");
}

void write_scale_music(scale_shape shape) {
    FILE *file = fopen("music.mmusic", "w");
    require(file != NULL && mkdir("stems", 0700) == 0, "starting the music");
    (void)fputs("{\"tempo\": 120, \"sections\": [", file);
    for (int i = 0; i < shape.sections; i++) {
        const char name[] = {(char)('a' + i / 676), (char)('a' + i / 26 % 26), (char)('a' + i % 26),
                             '\0'};
        write_stem(i, "Pads", shape.bars);
        write_stem(i, "Drums", shape.bars);
        (void)fprintf(file,
                      "{\"id\": \"s%d\", \"bars\": %d, \"loop\": true, \"stems\": {\"pads\": "
                      "\"stems/Place%s_Pads.wav\", \"drums\": \"stems/Place%s_Drums.wav\"}},\n",
                      i, (int)shape.bars, name, name);
    }
    (void)fputs("],", file);
    write_rules(file, shape);
    require(fputs("}", file) >= 0 && fclose(file) == 0, "writing the manifest");
}

static void write_track(FILE *file, int track, scale_shape shape) {
    const int ticks = shape.bars * BAR_TICKS;
    const int step = BAR_TICKS / shape.notes;
    (void)fprintf(file,
                  "{\"id\": \"t%d\", \"layer\": \"l%d\", \"instrument\": {\"builtin\": \"fm\", "
                  "\"preset\": \"bass\"}, \"clips\": [",
                  track, track % 2);
    for (int section = 0; section < shape.sections; section++) {
        (void)fprintf(file, "{\"start\": %d, \"length\": %d, \"notes\": [", section * ticks, ticks);
        for (int note = 0; note < shape.bars * shape.notes; note++) {
            (void)fprintf(file, "{\"pitch\": %d, \"start\": %d, \"length\": %d},",
                          40 + (note * 7 + track + note * section / 5) % 48, note * step, step / 2);
        }
        (void)fputs("]},\n", file);
    }
    (void)fputs("]},", file);
}

void write_scale_song(scale_shape shape) {
    FILE *file = fopen("song.msong", "w");
    require(file != NULL, "starting the song");
    (void)fprintf(file, "{\"render\": {\"sampleRate\": %d}, \"tracks\": [", RATE);
    for (int track = 0; track < TRACKS; track++) {
        write_track(file, track, shape);
    }
    (void)fputs(
        "], \"adaptive\": {\"layers\": [{\"id\": \"l0\"}, {\"id\": \"l1\"}], \"sections\": [",
        file);
    const int ticks = shape.bars * BAR_TICKS;
    for (int i = 0; i < shape.sections; i++) {
        (void)fprintf(file, "{\"id\": \"s%d\", \"start\": %d, \"end\": %d, \"loop\": true},\n", i,
                      i * ticks, (i + 1) * ticks);
    }
    (void)fputs("],", file);
    write_rules(file, shape);
    require(fputs("}}", file) >= 0 && fclose(file) == 0, "writing the song");
}

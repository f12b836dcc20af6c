#include "scale_inputs.h"

#include "measure.h"

#include "attacca/definition.h"
#include "attacca/midi.h"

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

static void write_rule(FILE *file, scale_shape shape, int to, bool near) {
    const int sections = shape.sections;
    const bool levels = shape.rules == SCALE_LEVELS;
    const int far = levels ? 1 : sections / 2;
    const int from = to + (near ? -1 : far);
    if (levels && (from < 0 || from == sections)) {
        return;
    }
    if (near || levels || shape.rules == SCALE_NAMED) {
        (void)fprintf(file, "{\"from\": \"s%d\", ", (from + sections) % sections);
    } else if (shape.rules == SCALE_FAMILIES) {
        (void)fprintf(file, "{\"except\": \"s%d\", ", to % 2 == 0 ? to + 1 : to - 1);
    } else {
        (void)fputs("{", file);
    }
    const char *rising = near ? ">=" : "<=";
    (void)fprintf(file,
                  "\"to\": \"s%d\", \"entry\": \"%s\", \"when\": {\"all\": [{\"parameter\": "
                  "\"area\", \"op\": \"%s\", \"value\": %d}]}},\n",
                  to, near ? "sync" : "start", levels ? rising : "==", to);
}

static void write_faulty_rule(FILE *file, scale_shape shape, int index) {
    const bool bounces = shape.rules == SCALE_BOUNCING;
    const int to = bounces ? shape.sections - 1 - index / 2 : index / 2;
    (void)fprintf(
        file,
        "{\"to\": \"s%d\", \"when\": {\"all\": [{\"parameter\": \"area\", \"op\": \"%s\", "
        "\"value\": %d}]}},\n",
        to, bounces ? ">=" : "==", to);
}

static void write_rules(FILE *file, scale_shape shape) {
    const int sections = shape.sections;
    (void)fprintf(
        file,
        "\"start\": \"s0\", \"parameters\": [{\"name\": \"area\", \"kind\": \"discrete\", "
        "\"max\": %d}], \"transitions\": [",
        sections - 1);
    for (int i = 0; i < 2 * sections; i++) {
        if (shape.rules >= SCALE_REPEATED) {
            write_faulty_rule(file, shape, i);
        } else {
            write_rule(file, shape, i / 2, i % 2 == 0);
        }
    }
    (void)fputs("]", file);
}

typedef struct section_name {
    char text[16];
} section_name;

static section_name name_of(scale_shape shape, int section) {
    const bool paired = shape.rules == SCALE_FAMILIES;
    const int place = paired ? section / 2 : section;
    section_name name;
    (void)snprintf(name.text, sizeof name.text, "Place%c%c%c%.*d", 'a' + place / 676,
                   'a' + place / 26 % 26, 'a' + place % 26, 0, paired ? 1 + section % 2 : 0);
    return name;
}

// A marker, a tempo and a meter for each section.
static void write_conductor(scale_shape shape) {
    static section_name names[ATC_MAX_SECTIONS];
    static atc_midi_event markers[ATC_MAX_SECTIONS];
    static atc_tempo_point tempos[ATC_MAX_SECTIONS];
    static atc_meter_point meters[ATC_MAX_SECTIONS];
    for (int32_t i = 0; i < shape.sections; i++) {
        names[i] = name_of(shape, i);
        markers[i] = atc_midi_event_defaults();
        markers[i].tick = (int64_t)i * shape.bars * BAR_TICKS;
        markers[i].meta = ATC_META_MARKER;
        markers[i].text = names[i].text;
        tempos[i] = atc_tempo_point_defaults();
        tempos[i].quarter = 4.0 * i * shape.bars;
        tempos[i].bpm = 120 + i % 2;
        meters[i] = atc_meter_point_defaults();
        meters[i].bar = 1 + i * shape.bars;
        meters[i].numerator = meters[i].denominator = i % 2 == 0 ? 4 : 8;
    }
    atc_tempo_map *tempo_map = NULL;
    atc_meter_map *meter_map = NULL;
    require(atc_tempo_map_create(tempos, shape.sections, NULL, &tempo_map) == ATC_OK &&
                atc_meter_map_create(meters, shape.sections, NULL, &meter_map) == ATC_OK,
            "making the maps");
    atc_midi_def def = atc_midi_def_defaults();
    def.events = markers;
    def.event_count = shape.sections;
    def.tempo_map = tempo_map;
    def.meter_map = meter_map;
    static char bytes[1 << 18];
    size_t size = 0;
    FILE *file = fopen("stems/Tempo.mid", "wb");
    require(file != NULL && atc_midi_write(&def, bytes, sizeof bytes, &size) == ATC_OK &&
                fwrite(bytes, size, 1, file) == 1 && fclose(file) == 0,
            "writing the MIDI file");
    atc_tempo_map_destroy(tempo_map);
    atc_meter_map_destroy(meter_map);
}

static void write_stem(scale_shape shape, int section, const char *layer) {
    static float bar[BAR_FRAMES];
    for (int i = 0; i < BAR_FRAMES; i++) {
        const double cycles = 200 + section + layer[0];
        bar[i] = (float)(0.1 * sin(2 * M_PI * cycles * i / BAR_FRAMES));
    }
    char path[64];
    (void)snprintf(path, sizeof path, "stems/%s_%s.wav", name_of(shape, section).text, layer);
    SF_INFO info = {.samplerate = RATE, .channels = 1, .format = SF_FORMAT_WAV | SF_FORMAT_PCM_16};
    SNDFILE *file = sf_open(path, SFM_WRITE, &info);
    for (int32_t i = 0; i < shape.bars; i++) {
        require(sf_writef_float(file, bar, BAR_FRAMES) == BAR_FRAMES, "writing a stem");
    }
    require(sf_close(file) == 0, "closing a stem");
}

void write_scale_music(scale_shape shape) {
    FILE *file = fopen("music.mmusic", "w");
    require(file != NULL && mkdir("stems", 0700) == 0, "starting the music");
    (void)fputs("{\"tempo\": 120, \"sections\": [", file);
    for (int i = 0; i < shape.sections; i++) {
        const section_name name = name_of(shape, i);
        write_stem(shape, i, "Pads");
        write_stem(shape, i, "Drums");
        (void)fprintf(file,
                      "{\"id\": \"s%d\", \"bars\": %d, \"loop\": true, \"pickupBeats\": %g, "
                      "\"stems\": {\"pads\": "
                      "\"stems/%s_Pads.wav\", \"drums\": \"stems/%s_Drums.wav\"}},\n",
                      i, (int)shape.bars,
                      shape.rules == SCALE_PICKUPS ? (i + 1.0) / shape.sections : 0, name.text,
                      name.text);
    }
    (void)fputs("],", file);
    write_rules(file, shape);
    require(fputs("}", file) >= 0 && fclose(file) == 0, "writing the manifest");
    if (shape.rules == SCALE_FAMILIES) {
        write_conductor(shape);
    }
}

static void write_track(FILE *file, int track, scale_shape shape) {
    const int ticks = shape.bars * BAR_TICKS;
    const int step = BAR_TICKS / shape.notes;
    const char *instrument = shape.recorded && track >= TRACKS / 2
                                 ? "\"zzfx\", \"params\": \"[,0,440,.01,,.02]\""
                                 : "\"fm\", \"preset\": \"bass\"";
    (void)fprintf(
        file,
        "{\"id\": \"t%d\", \"layer\": \"l%d\", \"instrument\": {\"builtin\": %s}, \"clips\": [",
        track, track % 2, instrument);
    for (int section = 0; section < shape.sections; section++) {
        (void)fprintf(file, "{\"start\": %d, \"length\": %d, \"notes\": [", section * ticks, ticks);
        for (int note = 0; note < shape.bars * shape.notes; note++) {
            (void)fprintf(file, "{\"pitch\": %d, \"start\": %d, \"length\": %d},",
                          40 + (note * 7 + track + note * section / 5) % 48, note * step, step / 2);
        }
        (void)fputs(shape.recorded ? "], \"events\": [" : "", file);
        for (int i = 0; shape.recorded && i < shape.bars * shape.notes; i++) {
            (void)fprintf(
                file, "{\"type\": \"control\", \"controller\": 11, \"start\": %d, \"value\": %d},",
                i * step, 60 + (i + section) % 60);
        }
        (void)fputs("]},\n", file);
    }
    (void)fputs("]},", file);
}

static void write_recordings(FILE *file, scale_shape shape) {
    const int ticks = shape.bars * BAR_TICKS;
    require(mkdir("stems", 0700) == 0, "making a folder");
    (void)fputs("{\"id\": \"takes\", \"layer\": \"l0\", \"clips\": [", file);
    for (int i = 0; i < shape.sections; i++) {
        write_stem(shape, i, "Take");
        (void)fprintf(file, "{\"start\": %d, \"length\": %d, \"file\": \"stems/%s_Take.wav\"},\n",
                      i * ticks, ticks, name_of(shape, i).text);
    }
    shape.bars *= shape.sections;
    write_stem(shape, 0, "Whole");
    (void)fprintf(file,
                  "{\"length\": %d, "
                  "\"file\": \"stems/%s_Whole.wav\"}]}",
                  shape.sections * ticks, name_of(shape, 0).text);
}

void write_scale_song(scale_shape shape) {
    FILE *file = fopen("song.msong", "w");
    require(file != NULL, "starting the song");
    (void)fprintf(file, "{\"render\": {\"sampleRate\": %d}, \"tracks\": [", RATE);
    for (int track = 0; track < TRACKS; track++) {
        write_track(file, track, shape);
    }
    if (shape.recorded) {
        write_recordings(file, shape);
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

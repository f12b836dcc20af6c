// Music with no files: three layers of notes, which a fight changes on the bar. It writes raw
// samples, so that it needs no audio library.
//
//     cc arrangement.c $(pkg-config --cflags --libs attacca) -o arrangement
//     ./arrangement | aplay -f FLOAT_LE -c 2 -r 48000
#include <attacca/arrangement.h>

#include <stdio.h>

#define BLOCK_FRAMES 480
#define BLOCKS_PER_SECOND 100

// Each layer here has one voice and evenly spaced notes.
static atc_project_layer make_layer(const char *name, const int *keys, int count, double step,
                                    double duration, atc_project_event *notes) {
    for (int i = 0; i < count; i++) {
        notes[i] = atc_project_note(i + 1, i * step, duration, keys[i], name);
    }
    atc_project_layer layer = atc_project_layer_defaults();
    layer.name = name;
    layer.length = count * step;
    layer.events = notes;
    layer.event_count = count;
    return layer;
}

// A game could load all this with atc_project_open instead.
static atc_status compose(atc_project **project) {
    static const char *const names[] = {"harp", "pad", "synth-bass"};
    atc_project_event notes[3][8];
    const atc_project_layer layers[] = {
        make_layer("harp", (const int[]){69, 72, 76, 79, 76, 74}, 6, 0.5, 1, notes[0]),
        make_layer("pad", (const int[]){57, 53, 55, 52}, 4, 4, 4, notes[1]),
        make_layer("synth-bass", (const int[]){33, 33, 45, 33, 36, 33, 43, 45}, 8, 0.5, 0.4,
                   notes[2])};
    atc_project_voice voices[3];
    for (int i = 0; i < 3; i++) {
        voices[i] = atc_project_voice_defaults();
        voices[i].name = names[i]; // a preset's
    }
    atc_project_section sections[2];
    for (int i = 0; i < 2; i++) {
        sections[i] = atc_project_section_defaults();
        sections[i].name = i == 0 ? "explore" : "combat";
        sections[i].layers = names + i; // both have the pad
        sections[i].layer_count = 2;
    }
    atc_project_def def = atc_project_def_defaults();
    def.layers = layers;
    def.layer_count = 3;
    def.voices = voices;
    def.voice_count = 3;
    def.sections = sections;
    def.section_count = 2;
    def.initial_section = "explore";
    def.sample_rate = 48000;
    def.polyphony = 16;
    return atc_project_create(&def, NULL, project);
}

// The game's thread.
static void steer(atc_arrangement *arrangement, int second) {
    atc_change change = atc_change_defaults();
    change.fade_seconds = 0.8;
    if (second == 0) {
        atc_arrangement_play(arrangement);
    } else if (second == 5) {
        atc_arrangement_switch_section(arrangement, "combat", &change);
    } else if (second == 9) {
        change.quantum = ATC_QUANTUM_BEAT;
        atc_arrangement_set_layer(arrangement, "harp", true, &change);
        atc_arrangement_set_layer_gain(arrangement, "pad", 0.5, &change);
        atc_arrangement_set_tempo(arrangement, 144);
    } else if (second == 15) {
        atc_arrangement_stop(arrangement);
    }
}

int main(void) {
    atc_project *project = NULL;
    atc_arrangement *arrangement = NULL;
    bool going = compose(&project) == ATC_OK &&
                 atc_arrangement_create(project, NULL, &arrangement) == ATC_OK;
    atc_project_close(project); // the arrangement keeps it alive
    bool stopped = false;
    for (int block = 0; going && !stopped; block++) {
        if (block % BLOCKS_PER_SECOND == 0) {
            steer(arrangement, block / BLOCKS_PER_SECOND);
        }
        float out[2 * BLOCK_FRAMES];
        atc_arrangement_render(arrangement, out, BLOCK_FRAMES); // the audio thread's call
        going = fwrite(out, sizeof out, 1, stdout) == 1;
        for (atc_arrangement_event event; atc_arrangement_poll(arrangement, &event);) {
            if (event.type == ATC_ARRANGEMENT_SCHEDULED) {
                (void)fprintf(stderr, "%s changes on beat %g\n", event.name, event.quarter);
            }
            stopped = stopped || event.type == ATC_ARRANGEMENT_STOPPED;
        }
    }
    atc_arrangement_destroy(arrangement);
    return going ? 0 : 1;
}

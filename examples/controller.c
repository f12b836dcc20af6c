// Music put together by code: up to 16 looping stems on a fixed grid, of which more join on every
// other bar. It writes raw samples, so that it needs no audio library.
//
//     cc controller.c $(pkg-config --cflags --libs attacca) -o controller
//     ./controller BPM pad.ogg bass.ogg drums.ogg | aplay -f FLOAT_LE -c 2 -r 48000
#include <attacca/controller.h>

#include <stdio.h>
#include <stdlib.h>

#define BLOCK_FRAMES 480

// The first stem always sounds, and each of the others has its own share of the intensity.
static atc_status start_track(atc_mixer *mixer, atc_controller *controller, char **paths,
                              int count) {
    atc_track_layer layers[ATC_MAX_LAYERS];
    atc_status status = ATC_OK;
    int opened = 0;
    for (; opened < count && status == ATC_OK; opened++) {
        atc_sound_def file = atc_sound_def_defaults();
        file.path = paths[opened];
        layers[opened] = atc_track_layer_defaults();
        layers[opened].intensity_from = opened > 0 ? (float)(opened - 1) / (float)count : 0;
        layers[opened].intensity_to = (float)opened / (float)count;
        status = atc_sound_create(mixer, &file, &layers[opened].sound);
    }
    if (status == ATC_OK) {
        atc_track track = atc_track_defaults();
        track.layers = layers;
        track.layer_count = count;
        track.loop = true;
        status = atc_controller_transition(controller, &track, 0, NULL, NULL);
    }
    for (int i = 0; i < opened; i++) {
        atc_sound_close(layers[i].sound); // the track keeps it alive
    }
    return status;
}

// A game would make these calls as things happen. Each lands on the bar line after `not_before`.
static void build_up_and_stop(atc_controller *controller, const atc_beat_grid *grid, int count) {
    atc_moment moment = atc_moment_defaults();
    moment.quantum = ATC_QUANTUM_BAR;
    moment.fade_seconds = 0.5;
    for (int step = 1; step <= count; step++) {
        atc_beat_grid_frame(grid, 8 * step - 1, &moment.not_before);
        if (step < count) {
            atc_controller_set_intensity(controller, (float)step / (float)count, &moment, NULL);
        } else {
            atc_controller_stop(controller, &moment, NULL);
        }
    }
}

static void play_to_the_end(atc_mixer *mixer) {
    for (bool playing = true; playing;) {
        float block[2 * BLOCK_FRAMES];
        atc_mixer_render(mixer, block, BLOCK_FRAMES); // a game does this on its audio thread
        playing = fwrite(block, sizeof block, 1, stdout) == 1;

        atc_mixer_event event;
        while (atc_mixer_poll(mixer, &event)) {
            if (event.type == ATC_MIXER_APPLIED) {
                (void)fprintf(stderr, "applied on frame %lld\n", (long long)event.frame);
            } else {
                playing = false; // the track has ended, or was rejected
            }
        }
    }
}

int main(int argc, char **argv) {
    const int count = argc - 2;
    if (count < 1 || count > ATC_MAX_LAYERS) {
        (void)fprintf(stderr, "usage: controller BPM STEM...\n");
        return 2;
    }
    atc_mixer_options options = atc_mixer_options_defaults();
    options.streaming = ATC_STREAMING_OFFLINE; // leave this out when a device sets the pace
    atc_beat_grid grid = atc_beat_grid_defaults();
    grid.bpm = strtod(argv[1], NULL);

    // The library prints the cause of any failure.
    atc_mixer *mixer = NULL;
    atc_controller *controller = NULL;
    const bool ready = atc_mixer_create(&options, &mixer) == ATC_OK &&
                       atc_controller_create(mixer, &grid, ATC_MASTER_BUS, &controller) == ATC_OK &&
                       start_track(mixer, controller, argv + 2, count) == ATC_OK;
    if (ready) {
        build_up_and_stop(controller, &grid, count);
        play_to_the_end(mixer);
    }
    atc_controller_destroy(controller);
    atc_mixer_destroy(mixer);
    return ready ? 0 : 1;
}

// A step sequencer in the terminal. pattern.c has all the sequencing, kit.c is an instrument, and
// outputs.c plays the one through the other.
//
//     cc *.c $(pkg-config --cflags --libs attacca sdl2 rtmidi sndfile) -lm -o drum_machine
#include "outputs.h"
#include "panel.h"

#include <stdio.h>
#include <stdlib.h>

#define USAGE                                                                             \
    "usage: drum_machine [--tempo 30..300] [--swing 50..75] [--bars 1..1000]\n"           \
    "                    [--wav FILE | --midi-out PORT] [--DRUM STEPS]...\n\n"            \
    "DRUM is kick, snare, clap, tom, hat or open. STEPS are up to 16 of . x X, such as\n" \
    "X..x..x. A WAV file, and playing without a terminal, last for --bars (default 4).\n"

typedef struct settings {
    pattern steps;
    double bars;
    const char *wav, *port;
} settings;

static volatile sig_atomic_t interrupted;

static void interrupt(int number) {
    interrupted = number;
}

static bool read_number(const char *text, double least, double most, double *number) {
    char *rest = NULL;
    *number = strtod(text, &rest);
    return *rest == '\0' && *number >= least && *number <= most;
}

static bool read_row(const char *text, char *row) {
    const size_t count = strspn(text, ".xX");
    for (size_t step = 0; step < STEPS; step++) {
        row[step] = (char)(step < count ? text[step] : '.');
    }
    return text[count] == '\0' && count <= STEPS;
}

static bool read_option(settings *self, const char *name, const char *value) {
    for (int row = 0; row < DRUM_COUNT; row++) {
        if (strcmp(name, drums[row].name) == 0) {
            return read_row(value, self->steps.rows[row]);
        }
    }
    if (strcmp(name, "wav") == 0 || strcmp(name, "midi-out") == 0) {
        *(name[0] == 'w' ? &self->wav : &self->port) = value;
        return self->wav == NULL || self->port == NULL;
    }
    if (strcmp(name, "tempo") == 0) {
        return read_number(value, LEAST_BPM, MOST_BPM, &self->steps.bpm);
    }
    if (strcmp(name, "swing") == 0) {
        return read_number(value, LEAST_SWING, MOST_SWING, &self->steps.swing);
    }
    return strcmp(name, "bars") == 0 && read_number(value, 1, 1000, &self->bars);
}

static void wait_for_bars(atc_transport *transport, int bars) {
    atc_transport_position now = {0};
    while (!interrupted && now.pass < bars &&
           atc_transport_get_position(transport, &now) == ATC_OK) {
        SDL_Delay(10);
    }
}

static bool play(settings *self) {
    (void)signal(SIGINT, interrupt);
    (void)signal(SIGTERM, interrupt);
    output live = {.transport = pattern_start(&self->steps)};
    const bool playing =
        live.transport != NULL &&
        (self->port != NULL ? output_to_midi(&live, self->port) : output_to_speakers(&live));
    if (playing && !panel_run(&self->steps, live.transport, (int)self->bars, &interrupted)) {
        wait_for_bars(live.transport, (int)self->bars);
    }
    output_close(&live);
    SDL_Quit();
    return playing;
}

int main(int argc, char **argv) {
    settings self = {
        .steps = {{"X.....x...x..x..", "....X.......X...", "............x...", "................",
                   "x.xxx.x.x.xxx..x", ".............x.."},
                  .bpm = 96,
                  .swing = 58},
        .bars = 4,
    };
    for (int i = 1; i < argc; i += 2) {
        if (i + 1 == argc || strncmp(argv[i], "--", 2) != 0 ||
            !read_option(&self, argv[i] + 2, argv[i + 1])) {
            (void)fputs(USAGE, stderr);
            return 2;
        }
    }
    const bool done =
        self.wav != NULL ? write_wav(&self.steps, (int)self.bars, self.wav) : play(&self);
    return done ? EXIT_SUCCESS : EXIT_FAILURE;
}

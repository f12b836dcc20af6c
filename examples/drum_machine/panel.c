#include "panel.h"

#include "outputs.h"

#include <math.h>
#include <poll.h>
#include <stdio.h>
#include <termios.h>
#include <unistd.h>

#define PICTURE_MILLISECONDS 20
#define END_LINE "\x1b[m\x1b[K\n"

typedef struct panel {
    pattern *steps;
    atc_transport *transport;
    atc_transport_position now;
    int bars, row, step;
    char notice[64];
} panel;

static void draw_row(const panel *self, int row) {
    const bool playing = self->now.state == ATC_TRANSPORT_PLAYING;
    printf(" %-6s", drums[row].name);
    for (int step = 0; step < STEPS; step++) {
        const bool chosen = row == self->row && step == self->step;
        const bool current = playing && step == self->now.tick / STEP_TICKS;
        printf("%s%s%c%c%c\x1b[m", step % 4 == 0 ? " " : "", current ? "\x1b[7m" : "",
               chosen ? '[' : ' ', self->steps->rows[row][step], chosen ? ']' : ' ');
    }
    printf(END_LINE);
}

static void draw(const panel *self) {
    printf("\x1b[H" END_LINE " \x1b[1m%g BPM   swing %g%%\x1b[m   ", self->now.bpm,
           self->steps->swing);
    if (self->now.state == ATC_TRANSPORT_COUNTING_IN) {
        printf("counting in: %d", (int)self->now.count_in);
    } else if (self->now.state == ATC_TRANSPORT_PLAYING) {
        printf("bar %ld", (long)self->now.pass + 1);
    } else {
        printf("stopped");
    }
    printf("   %s" END_LINE END_LINE, self->notice);
    for (int row = 0; row < DRUM_COUNT; row++) {
        draw_row(self, row);
    }
    printf(END_LINE " arrows move   x hit, accent, rest   + - tempo   [ ] swing" END_LINE
                    " space stop, play   c count in   w write a WAV file   q quit\x1b[J");
    (void)fflush(stdout);
}

static void next_hit(panel *self) {
    char *hit = &self->steps->rows[self->row][self->step];
    *hit = strchr(".xX.", *hit)[1];
    (void)pattern_send_steps(self->steps, self->transport);
}

static void turn(panel *self, double *knob, double step, double least, double most) {
    *knob = fmax(least, fmin(*knob + step, most));
    (void)pattern_send_feel(self->steps, self->transport);
}

static void save(panel *self) {
    char path[32];
    int take = 1;
    do {
        (void)snprintf(path, sizeof path, "drums-%d.wav", take++);
    } while (access(path, F_OK) == 0);
    (void)snprintf(self->notice, sizeof self->notice, "%s %s",
                   write_wav(self->steps, self->bars, path) ? "wrote" : "cannot write", path);
}

static int read_byte(int milliseconds) {
    unsigned char byte = 0;
    if (poll(&(struct pollfd){STDIN_FILENO, POLLIN, 0}, 1, milliseconds) > 0 &&
        read(STDIN_FILENO, &byte, 1) != 1) {
        return 'q'; // the terminal is gone
    }
    return byte;
}

// An arrow is escape, a bracket and a letter.
static void move_cursor(panel *self) {
    const int letter = read_byte(PICTURE_MILLISECONDS) == 0 ? 0 : read_byte(PICTURE_MILLISECONDS);
    self->row = (self->row + DRUM_COUNT + (letter == 'B') - (letter == 'A')) % DRUM_COUNT;
    self->step = (self->step + STEPS + (letter == 'C') - (letter == 'D')) % STEPS;
}

static void press(panel *self, int key) {
    if (key == '\x1b') {
        move_cursor(self);
    } else if (key == 'x' || key == '\n') {
        next_hit(self);
    } else if (key == '+' || key == '=' || key == '-') {
        turn(self, &self->steps->bpm, key == '-' ? -1 : 1, LEAST_BPM, MOST_BPM);
    } else if (key == '[' || key == ']') {
        turn(self, &self->steps->swing, key == '[' ? -1 : 1, LEAST_SWING, MOST_SWING);
    } else if (key == ' ' || key == 'c') {
        (void)atc_transport_stop(self->transport);
        if (key == 'c' || self->now.state == ATC_TRANSPORT_STOPPED) {
            (void)atc_transport_play(self->transport, key == 'c' ? 4 : 0);
        }
    } else if (key == 'w') {
        save(self);
    }
}

bool panel_run(pattern *steps, atc_transport *transport, int bars,
               const volatile sig_atomic_t *interrupted) {
    struct termios before;
    if (!isatty(STDOUT_FILENO) || tcgetattr(STDIN_FILENO, &before) != 0) {
        return false;
    }
    struct termios keys = before;
    keys.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
    keys.c_cc[VSUSP] = _POSIX_VDISABLE;
    (void)tcsetattr(STDIN_FILENO, TCSANOW, &keys);
    printf("\x1b[?1049h\x1b[?25l");
    panel self = {steps, transport, .bars = bars};
    for (int key = 0; key != 'q' && !*interrupted; key = read_byte(PICTURE_MILLISECONDS)) {
        (void)atc_transport_get_position(transport, &self.now);
        press(&self, key);
        draw(&self);
    }
    printf("\x1b[?25h\x1b[?1049l");
    (void)fflush(stdout);
    (void)tcsetattr(STDIN_FILENO, TCSANOW, &before);
    return true;
}

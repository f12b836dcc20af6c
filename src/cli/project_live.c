// An arrangement or a score played on a device, whose thread only renders.
#include "cli/event_text.h"
#include "cli/project_desk.h"
#include "cli/project_kind.h"
#include "cli/project_piece.h"
#include "cli/text.h"

#include <stdlib.h>

enum {
    MOST_LINES = 256 // between two prints
};

// How long the main thread may be kept waiting without a line of the script coming late.
static const double script_lead_seconds = 0.5;

typedef struct live_project {
    atc_live_piece piece;
    atc_project_piece played;
    atc_project_desk desk;
    atc_status status;
    int64_t length;      // or ATC_NEVER
    int64_t frames_left; // the device's thread's
    bool touched; // the user has pressed a key, so the end of the music does not end the program
    atc_event news[MOST_LINES];
    size_t news_count;
} live_project;

static void render(atc_live_piece *piece, float *out, size_t frames) {
    live_project *self = (live_project *)piece;
    const size_t count = (size_t)atc_min64((int64_t)frames, self->frames_left);
    self->frames_left -= (int64_t)count;
    atc_arrangement_render(self->played.arrangement, out, count);
    memset(out + 2 * count, 0, 2 * (frames - count) * sizeof *out);
}

static bool observe(atc_live_piece *piece) {
    live_project *self = (live_project *)piece;
    const atc_arrangement_state *state = &self->desk.state;
    (void)atc_arrangement_get_state(self->played.arrangement, &self->desk.state);
    const double lead = (script_lead_seconds + piece->latency_seconds) * piece->sample_rate;
    const atc_status status = atc_project_piece_follow(&self->played, state->frame + (int64_t)lead);
    if (status != ATC_OK && status != ATC_QUEUE_FULL) {
        self->status = status;
        return false;
    }
    for (atc_arrangement_event own; atc_project_piece_poll(&self->played, &own);) {
        atc_event event;
        if (atc_as_player_event(&own, &event) && event.type != ATC_EVENT_BEAT &&
            self->news_count < MOST_LINES) {
            self->news[self->news_count++] = event;
        }
    }
    if (self->length != ATC_NEVER) {
        return state->frame < self->length;
    }
    return self->touched || state->frame < self->played.end;
}

static void press(atc_live_piece *piece, int key) {
    live_project *self = (live_project *)piece;
    self->touched = true;
    atc_project_desk_press(&self->desk, key);
}

static void draw(atc_live_piece *piece, atc_screen *screen) {
    live_project *self = (live_project *)piece;
    self->news_count = 0;
    atc_project_desk_draw(&self->desk, screen);
}

static void print(atc_live_piece *piece) {
    live_project *self = (live_project *)piece;
    for (size_t i = 0; i < self->news_count; i++) {
        char line[256];
        atc_event_describe(line, sizeof line, &self->news[i], piece->sample_rate);
        atc_print_line("%s", line);
    }
    self->news_count = 0;
}

static atc_status close_live(atc_live_piece *piece) {
    live_project *self = (live_project *)piece;
    const atc_status recorded = atc_project_piece_close(&self->played);
    const atc_status status = self->status != ATC_OK ? self->status : recorded;
    free(self);
    return status;
}

atc_status atc_project_open_live(const atc_piece_request *request, atc_live_piece **piece) {
    live_project *self = calloc(1, sizeof *self);
    if (self == NULL) {
        return ATC_CLI_FAIL(ATC_OUT_OF_MEMORY, NULL, "", "out of memory");
    }
    self->status = atc_project_piece_open(&self->played, request);
    if (self->status != ATC_OK) {
        return close_live(&self->piece);
    }
    self->piece = (atc_live_piece){.sample_rate = self->played.sample_rate,
                                   .render = render,
                                   .observe = observe,
                                   .press = press,
                                   .draw = draw,
                                   .print = print,
                                   .close = close_live};
    const int64_t length = atc_requested_length(request, self->played.sample_rate);
    self->frames_left = self->length = length == ATC_OWN_LENGTH ? ATC_NEVER : length;
    self->desk = (atc_project_desk){.piece = &self->played, .title = request->path};
    (void)observe(&self->piece);
    *piece = &self->piece;
    return ATC_OK;
}

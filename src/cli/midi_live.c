// A MIDI file played on a sound device, or sent to a MIDI port from a thread of its own.
#include "base/host.h"
#include "base/thread.h"
#include "cli/event_text.h"
#include "cli/midi_desk.h"
#include "cli/midi_kind.h"
#include "cli/text.h"

#include <stdatomic.h>
#include <stdlib.h>

enum {
    PORT_BLOCKS_PER_SECOND = 200
};

typedef struct live_midi {
    atc_live_piece piece;
    atc_midi_piece midi;
    int64_t length; // or ATC_NEVER

    // The audio thread writes these.
    _Atomic int64_t frame;
    atomic_bool sounding;

    atc_host host;
    atc_worker *sender;
    atomic_bool sending;
    bool suspended; // while it was playing

    atc_midi_desk desk;
    bool touched; // the user has pressed a key, so the end of the file does not end the program
    bool finished;
} live_midi;

static void render(atc_live_piece *piece, float *out, size_t frames) {
    live_midi *self = (live_midi *)piece;
    const size_t count = (size_t)atc_min64((int64_t)frames, self->length - self->frame);
    atc_midi_piece_render(&self->midi, out, count);
    memset(out + 2 * count, 0, 2 * (frames - count) * sizeof *out);
    self->sounding = atc_midi_piece_is_sounding(&self->midi);
    self->frame += (int64_t)count;
}

// A port takes as long to render as the frames last.
static void send_to_port(void *context) {
    live_midi *self = context;
    float silence[2 * ATC_MAX_SAMPLE_RATE / PORT_BLOCKS_PER_SECOND];
    while (self->sending && self->frame < self->length) {
        render(&self->piece, silence, (size_t)(self->piece.sample_rate / PORT_BLOCKS_PER_SECOND));
    }
}

static void run(atc_live_piece *piece, bool running) {
    live_midi *self = (live_midi *)piece;
    atc_transport *transport = self->midi.transport;
    self->sending = running;
    if (!running) {
        atc_worker_stop(self->sender);
        self->sender = NULL;
        self->suspended = self->desk.position.state == ATC_TRANSPORT_PLAYING;
        (void)atc_transport_pause(transport);
        atc_transport_render(transport, self->midi.instrument, (float[2]){0}, 0);
        return;
    }
    if (self->suspended) {
        (void)atc_transport_play(transport, 0);
    }
    if (atc_worker_start(&self->host, send_to_port, self, &self->sender) == ATC_OK) {
        atc_worker_wake(self->sender);
    } else {
        atc_cli_error(NULL, "", "cannot start a thread");
        self->length = 0;
    }
}

static bool observe(atc_live_piece *piece) {
    live_midi *self = (live_midi *)piece;
    // In this order, `sounding` is at least as new as the frame.
    const int64_t frame = self->frame;
    const int64_t tail = frame - self->midi.end;
    self->finished =
        !self->touched && tail > 0 &&
        (!self->sounding || tail > (int64_t)ATC_LONGEST_TAIL_SECONDS * piece->sample_rate);
    atc_midi_desk_observe(&self->desk, piece->latency_seconds);
    return self->length != ATC_NEVER ? frame < self->length : !self->finished;
}

static void press(atc_live_piece *piece, int key) {
    live_midi *self = (live_midi *)piece;
    self->touched = true;
    atc_midi_desk_press(&self->desk, key);
}

static void draw(atc_live_piece *piece, atc_screen *screen) {
    atc_midi_desk_draw(&((live_midi *)piece)->desk, screen);
}

static void print_event(void *context, const atc_event *event) {
    const live_midi *self = context;
    if (event->type != ATC_EVENT_BEAT) {
        char line[1024];
        atc_event_describe(line, sizeof line, event, self->piece.sample_rate);
        atc_print_line("%s", line);
    }
}

static void print(atc_live_piece *piece) {
    live_midi *self = (live_midi *)piece;
    const int64_t frame = self->frame;
    atc_midi_piece_tell(&self->midi, frame, (atc_event_sink){self, print_event});
    if (self->finished && self->length == ATC_NEVER) {
        print_event(self, &(atc_event){ATC_EVENT_FINISHED, .frame = frame, .name = ""});
    }
}

static atc_status close_live(atc_live_piece *piece) {
    live_midi *self = (live_midi *)piece;
    if (self->sending) {
        run(piece, false);
    }
    atc_midi_piece_close(&self->midi);
    free(self);
    return ATC_OK;
}

atc_status atc_midi_open_live(const atc_piece_request *request, atc_live_piece **piece) {
    live_midi *self = calloc(1, sizeof *self);
    if (self == NULL) {
        return ATC_CLI_FAIL(ATC_OUT_OF_MEMORY, NULL, "", "out of memory");
    }
    const atc_status status = atc_midi_piece_open(&self->midi, request, true);
    if (status != ATC_OK) {
        (void)close_live(&self->piece);
        return status;
    }
    self->piece = (atc_live_piece){
        .sample_rate = self->midi.sample_rate,
        .render = render,
        .observe = observe,
        .press = press,
        .draw = draw,
        .print = print,
        .close = close_live,
        .run = request->midi_out != NULL ? run : NULL,
    };
    const int64_t length = atc_requested_length(request, self->midi.sample_rate);
    self->length = length == ATC_OWN_LENGTH ? ATC_NEVER : length;
    (void)atc_host_resolve(NULL, &self->host);
    atc_midi_desk_init(&self->desk, &self->midi, request->path);
    *piece = &self->piece;
    return ATC_OK;
}

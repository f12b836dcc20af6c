// An arrangement or a score rendered to a file.
#include "arrangement/arrangement.h"
#include "cli/event_text.h"
#include "cli/project_kind.h"
#include "cli/project_narrator.h"
#include "cli/project_piece.h"
#include "cli/text.h"

#include <math.h>
#include <stdlib.h>

typedef struct offline_project {
    atc_offline_piece piece;
    atc_project_piece played;
    FILE *explain; // or null
    int64_t block;
    int64_t length; // or ATC_OWN_LENGTH
    int64_t frame;  // rendered so far
    int64_t endless_end;
    bool script_done;
} offline_project;

// Two whole passes of the longest layer, once the last change has landed.
static int64_t end_of_endless(const atc_project_piece *played) {
    const atc_project_def *def = &played->project->def;
    atc_arrangement_state state;
    (void)atc_arrangement_get_state(played->arrangement, &state);
    if (state.state != ATC_STATE_PLAYING || def->layer_count == 0) {
        return ATC_NEVER;
    }
    double pass = 4.0 * def->numerator / def->denominator;
    for (int32_t i = 0; i < def->layer_count; i++) {
        pass = atc_has_layer(state.target_layers, i) ? fmax(pass, def->layers[i].length) : pass;
    }
    const atc_performer *performer = &played->arrangement->performer;
    const int64_t last = state.pending_count > 0
                             ? performer->pending[state.pending_count - 1].position
                             : performer->edge;
    const double settled = atc_beat_clock_quarter(&performer->clock, last);
    const double end = atc_quantize(settled, pass, ATC_ROUND_CEIL) + 2 * pass;
    return atc_performer_event(performer, ATC_ARRANGEMENT_BAR,
                               atc_performer_position(performer, end))
        .at;
}

static int64_t end_of(const offline_project *self) {
    return self->length != ATC_OWN_LENGTH ? self->length
                                          : atc_min64(self->played.end, self->endless_end);
}

static void tell(offline_project *self, atc_event_sink events) {
    for (atc_arrangement_event own; atc_project_piece_poll(&self->played, &own);) {
        atc_event event;
        const bool shared = atc_as_player_event(&own, &event);
        if (!atc_event_precedes(&event, end_of(self))) {
            continue;
        }
        if (shared) {
            events.take(events.context, &event);
        }
        if (self->explain != NULL) {
            atc_project_narrate(self->explain, &own, self->played.sample_rate);
        }
    }
}

// A render of no frames takes the commands, and so makes room for more.
static atc_status follow_script(offline_project *self, atc_event_sink events) {
    atc_project_piece *played = &self->played;
    for (size_t sent = SIZE_MAX; atc_project_piece_next_line(played) <= self->frame;) {
        if (sent == played->sent) {
            return ATC_CLI_FAIL(ATC_LIMIT_EXCEEDED, played->script_path, "spread them out",
                                "at line %d, more changes are pending than the limit of %d",
                                (int)played->script.lines[sent].line, ATC_ARRANGEMENT_MAX_PENDING);
        }
        sent = played->sent;
        const atc_status status = atc_project_piece_follow(played, self->frame);
        ATC_TRY(status == ATC_QUEUE_FULL ? ATC_OK : status);
        atc_arrangement_render(played->arrangement, NULL, 0);
        tell(self, events);
    }
    if (!self->script_done && atc_project_piece_next_line(played) == ATC_NEVER) {
        self->script_done = true;
        atc_arrangement_render(played->arrangement, NULL, 0);
        self->endless_end = end_of_endless(played);
    }
    return ATC_OK;
}

static atc_status render_chunk(atc_offline_piece *piece, float *chunk, size_t *frames,
                               atc_event_sink events) {
    offline_project *self = (offline_project *)piece;
    const int64_t start = self->frame;
    // One frame more than is kept shows whether the music ends just there.
    while (self->frame < start + ATC_CHUNK_FRAMES && self->frame <= end_of(self)) {
        ATC_TRY(follow_script(self, events));
        const int64_t until =
            atc_min64(atc_min64(self->frame + self->block, start + ATC_CHUNK_FRAMES),
                      atc_project_piece_next_line(&self->played));
        atc_arrangement_render(self->played.arrangement, chunk + 2 * (self->frame - start),
                               (size_t)(until - self->frame));
        self->frame = until;
        tell(self, events);
    }
    *frames = (size_t)(atc_min64(end_of(self), self->frame) - start);
    return ATC_OK;
}

static void close_offline(atc_offline_piece *piece) {
    (void)atc_project_piece_close(&((offline_project *)piece)->played);
    free(piece);
}

atc_status atc_project_open_offline(const atc_piece_request *request, atc_offline_piece **piece) {
    offline_project *self = calloc(1, sizeof *self);
    if (self == NULL) {
        return ATC_CLI_FAIL(ATC_OUT_OF_MEMORY, NULL, "", "out of memory");
    }
    const atc_status status = atc_project_piece_open(&self->played, request);
    if (status != ATC_OK) {
        close_offline(&self->piece);
        return status;
    }
    self->piece = (atc_offline_piece){self->played.sample_rate, render_chunk, close_offline};
    self->explain = request->explain;
    self->block = (int64_t)request->block;
    self->length = atc_requested_length(request, self->played.sample_rate);
    self->endless_end = ATC_NEVER;
    *piece = &self->piece;
    return ATC_OK;
}

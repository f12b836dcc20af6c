// A song's timeline played on a device, with a meter for each track.
#include "base/held_reports.h"
#include "base/host.h"
#include "cli/event_text.h"
#include "cli/song_play.h"
#include "cli/terminal.h"
#include "cli/text.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>

enum {
    METER_RANGE_DB = 60,
    FIXED_ROWS = 7,
    NAME_COLUMNS = 22,
};

static const float meter_fall = 0.86F; // in each picture

typedef struct live_timeline {
    atc_live_piece piece;
    atc_host host;
    const atc_song *song;
    atc_engine *engine;
    atc_player *player;
    atc_song_watch watch;
    int64_t length; // or ATC_NEVER
    _Atomic int64_t frame;

    atc_engine_state state;
    float meters[1 + ATC_SONG_MAX_TRACKS]; // the master's, then each track's
    int32_t first_shown;
    bool touched; // the user has pressed a key, so the end of the song does not end the program
    // While the view is drawn, printing would spoil it.
    bool drawn;
    atc_held_reports held;
} live_timeline;

static void report(void *context, const atc_diagnostic *diagnostic) {
    live_timeline *self = context;
    if (self->drawn) {
        atc_hold_report(&self->held, diagnostic);
    } else {
        atc_report_to_stderr(NULL, diagnostic);
    }
}

static void render(atc_live_piece *piece, float *out, size_t frames) {
    live_timeline *self = (live_timeline *)piece;
    const size_t count = (size_t)atc_min64((int64_t)frames, self->length - self->frame);
    atc_player_render(self->player, out, count);
    memset(out + 2 * count, 0, (frames - count) * sizeof(float[2]));
    self->frame += (int64_t)count;
}

static bool is_over(const live_timeline *self) {
    const atc_song *song = self->song;
    const int32_t rate = self->piece.sample_rate;
    const int64_t past =
        atc_song_frame(song, self->state.tick, rate) - atc_song_frame(song, song->length, rate);
    return !self->touched && !song->loop.enabled &&
           (self->state.rung_out || (double)past > song->render.tail_seconds * rate);
}

static bool observe(atc_live_piece *piece) {
    live_timeline *self = (live_timeline *)piece;
    const atc_song *edited = atc_song_watch_poll(&self->watch, &self->host, self->engine);
    if (edited != NULL) {
        atc_song_release(self->song);
        self->song = edited;
    }
    self->state = atc_engine_get_state(self->engine);
    for (int32_t track = ATC_ENGINE_MASTER; track < self->song->track_count; track++) {
        float peaks[2];
        float *meter = &self->meters[1 + track];
        atc_engine_take_peaks(self->engine, track, peaks);
        *meter = fmaxf(*meter * meter_fall, fmaxf(peaks[0], peaks[1]));
    }
    return self->length != ATC_NEVER ? self->frame < self->length : !is_over(self);
}

static int64_t meter_tick(const live_timeline *self) {
    return llround(self->state.tick / self->song->ppq * ATC_PPQ);
}

static void move_by_bars(live_timeline *self, int32_t bars) {
    const atc_meter_map *meter = self->song->maps.meter;
    const int64_t bar = atc_meter_map_place(meter, meter_tick(self)).bar + bars;
    int64_t tick = 0;
    (void)atc_meter_map_tick_of(meter, atc_max64(bar, 1), 1, 0, &tick);
    self->state.tick = (double)tick / ATC_PPQ * self->song->ppq;
    (void)atc_engine_seek(self->engine, self->state.tick);
}

static void press(atc_live_piece *piece, int key) {
    live_timeline *self = (live_timeline *)piece;
    self->touched = true;
    if (key == ' ') {
        const bool playing = self->state.mode == ATC_ENGINE_TIMELINE;
        (void)(playing ? atc_engine_stop(self->engine) : atc_engine_play(self->engine));
        self->state.mode = playing ? ATC_ENGINE_STOPPED : ATC_ENGINE_TIMELINE;
    } else if (key == ATC_KEY_LEFT || key == ATC_KEY_RIGHT) {
        move_by_bars(self, key == ATC_KEY_LEFT ? -1 : 1);
    } else if (key == ATC_KEY_HOME) {
        move_by_bars(self, INT32_MIN);
    } else if (key == ATC_KEY_UP || key == ATC_KEY_DOWN) {
        self->first_shown += key == ATC_KEY_UP ? -1 : 1;
    }
}

static void draw_meter(live_timeline *self, atc_screen *screen, int32_t index) {
    const atc_song_track *track = index == ATC_ENGINE_MASTER ? NULL : &self->song->tracks[index];
    const bool muted = track != NULL && track->mute;
    atc_screen_put(screen, ATC_STYLE_PLAIN, "   ");
    atc_screen_field(screen, track == NULL ? ATC_STYLE_BOLD : ATC_STYLE_PLAIN,
                     track == NULL ? "Master" : track->name,
                     atc_min32(NAME_COLUMNS, screen->columns / 3));
    atc_screen_put(screen, ATC_STYLE_WARM, " %6s ",
                   muted                                        ? "muted"
                   : atc_engine_has_failed(self->engine, index) ? "failed"
                                                                : "");
    const double level = fmax(self->meters[1 + index], 1e-9);
    const int32_t width = atc_max32(4, screen->columns - screen->column - 1);
    const int32_t lit =
        (int32_t)lround(atc_clamp(1 + 20 * log10(level) / METER_RANGE_DB, 0, 1) * width);
    atc_screen_repeat(screen, level < 1 ? ATC_STYLE_GOOD : ATC_STYLE_HOT, atc_glyph("■", "#"), lit);
    atc_screen_repeat(screen, ATC_STYLE_DIM, atc_glyph("·", "."), width - lit);
    atc_screen_end_line(screen);
}

static void draw(atc_live_piece *piece, atc_screen *screen) {
    live_timeline *self = (live_timeline *)piece;
    const atc_song *song = self->song;
    self->drawn = true;
    for (atc_event event; atc_player_poll(self->player, &event);) {
    }
    const atc_meter_place place = atc_meter_map_place(song->maps.meter, meter_tick(self));
    atc_screen_put(screen, ATC_STYLE_BOLD, " %s", song->path);
    atc_screen_put(screen, ATC_STYLE_WARM, "%s",
                   self->held.first != NULL ? "  has problems, which are listed at the end" : "");
    atc_screen_end_line(screen);
    atc_screen_end_line(screen);
    atc_screen_put(screen, ATC_STYLE_ACCENT, " %s ",
                   self->state.mode == ATC_ENGINE_TIMELINE ? atc_glyph("▶", ">")
                                                           : atc_glyph("‖", "="));
    atc_screen_put(screen, ATC_STYLE_PLAIN, "bar %lld, beat %d", (long long)place.bar,
                   (int)place.beat);
    atc_screen_put(screen, ATC_STYLE_DIM, "   %.4g BPM  %d/%d%s",
                   atc_tempo_map_bpm_at(song->maps.tempo, self->state.tick / song->ppq),
                   (int)place.numerator, (int)place.denominator,
                   song->loop.enabled ? "  looping" : "");
    atc_screen_end_line(screen);
    atc_screen_end_line(screen);
    draw_meter(self, screen, ATC_ENGINE_MASTER);
    const int32_t shown = atc_min32(song->track_count, atc_max32(1, screen->rows - FIXED_ROWS));
    self->first_shown = atc_max32(0, atc_min32(self->first_shown, song->track_count - shown));
    for (int32_t i = self->first_shown; i < self->first_shown + shown; i++) {
        draw_meter(self, screen, i);
    }
    atc_screen_end_line(screen);
    atc_screen_put(screen, ATC_STYLE_DIM, " q quit  space stop or play  %s bar  Home start",
                   atc_glyph("←→", "arrows"));
    atc_screen_end_line(screen);
}

static void print(atc_live_piece *piece) {
    live_timeline *self = (live_timeline *)piece;
    for (atc_event event; atc_player_poll(self->player, &event);) {
        if (event.type == ATC_EVENT_BAR) {
            char line[256];
            atc_event_describe(line, sizeof line, &event, piece->sample_rate);
            atc_print_line("%s", line);
        }
    }
}

static atc_status close_live(atc_live_piece *piece) {
    live_timeline *self = (live_timeline *)piece;
    atc_release_reports(&self->held, atc_report_to_stderr, NULL);
    atc_player_destroy(self->player);
    atc_engine_destroy(self->engine);
    atc_song_release(self->song);
    free(self);
    return ATC_OK;
}

static atc_status start(live_timeline *self, const atc_piece_request *request) {
    ATC_TRY(atc_host_resolve(request->host, &self->host));
    self->host.report = report;
    self->host.report_context = self;
    self->held.arena.host = &self->host;
    const atc_engine_options options = {.rack = atc_cli_rack_options(&self->host, request->cpu),
                                        .sample_rate = self->piece.sample_rate};
    ATC_TRY(atc_engine_create(self->song, &options, &self->engine));
    atc_player_options player = atc_player_options_defaults();
    player.cpu = request->cpu;
    ATC_TRY(atc_player_create(atc_engine_music(self->engine), &player, &self->player));
    atc_engine_attach(self->engine, self->player);
    const atc_song *song = self->song;
    const bool only_loop = song->loop.enabled && song->render.seamless_loop;
    ATC_TRY(atc_engine_seek(self->engine, only_loop ? (double)song->loop.start : 0));
    return atc_engine_play(self->engine);
}

atc_status atc_timeline_open_live(const atc_piece_request *request, const atc_song *song,
                                  atc_live_piece **piece) {
    live_timeline *self = calloc(1, sizeof *self);
    if (self == NULL) {
        return atc_tell_if_out_of_memory(ATC_OUT_OF_MEMORY);
    }
    self->piece = (atc_live_piece){
        .sample_rate = request->sample_rate != 0 ? request->sample_rate : song->render.sample_rate,
        .render = render,
        .observe = observe,
        .press = press,
        .draw = draw,
        .print = print,
        .close = close_live,
    };
    self->song = atc_song_retain(song);
    self->watch = (atc_song_watch){request->path, atc_file_stamp_of(request->path)};
    const int64_t length = atc_requested_length(request, self->piece.sample_rate);
    self->length = length == ATC_OWN_LENGTH ? ATC_NEVER : length;
    const atc_status status = start(self, request);
    if (status != ATC_OK) {
        (void)close_live(&self->piece);
        return atc_tell_if_out_of_memory(status);
    }
    *piece = &self->piece;
    return ATC_OK;
}

// Draws a MIDI file that plays. When rows are short, the channels scroll.
#include "cli/midi_desk.h"
#include "cli/text.h"

#include <math.h>
#include <stdio.h>

enum {
    MARGIN = 3,
    FIXED_ROWS = 8,
    NAME_COLUMNS = 22,
    MOST_BEAT_DOTS = 12,
};

static void format_time(char out[static 32], double seconds) {
    atc_format_duration(out, seconds);
    out[strlen(out) - 3] = '\0'; // running hundredths would be restless
}

static void draw_title(const atc_midi_desk *desk, atc_screen *screen) {
    char now[32];
    char length[32];
    format_time(now, desk->heard_seconds);
    format_time(length, desk->piece->info.seconds);
    const char *slash = strrchr(desk->title, '/');
    const int32_t clock_columns = (int32_t)(strlen(now) + strlen(length)) + 5;
    atc_screen_put(screen, ATC_STYLE_PLAIN, " ");
    atc_screen_field(screen, ATC_STYLE_BOLD, slash != NULL ? slash + 1 : desk->title,
                     atc_max32(12, screen->columns - 2 - clock_columns));
    atc_screen_put(screen, ATC_STYLE_DIM, " %s of %s", now, length);
    atc_screen_end_line(screen);
    atc_screen_end_line(screen);
}

static atc_meter_place place_of(const atc_midi_desk *desk, double quarter) {
    return atc_meter_map_place(atc_midi_file_meter_map(desk->piece->file),
                               llround(quarter * ATC_PPQ));
}

static void draw_place(const atc_midi_desk *desk, atc_screen *screen, double quarter) {
    static const char *const states[] = {"  stopped", "", "", "  paused", "  finished"};
    const atc_transport_position *at = &desk->position;
    const double ppq = desk->piece->info.ppq;
    const double last = fmax(0, (double)desk->piece->info.length / ppq - 1.0 / ATC_PPQ);
    const atc_meter_place place = place_of(desk, fmin(quarter, last));
    atc_screen_put(screen, ATC_STYLE_ACCENT, " %s ",
                   at->state == ATC_TRANSPORT_PLAYING ? atc_glyph("▶", ">") : atc_glyph("‖", "="));
    atc_screen_put(screen, ATC_STYLE_PLAIN, "bar %lld of %lld  ", (long long)place.bar,
                   (long long)place_of(desk, last).bar);
    for (int32_t beat = 1; beat <= place.numerator && place.numerator <= MOST_BEAT_DOTS; beat++) {
        atc_screen_put(screen, beat == place.beat ? ATC_STYLE_ACCENT : ATC_STYLE_DIM, " %s",
                       beat == place.beat ? atc_glyph("●", "o") : atc_glyph("·", "."));
    }
    atc_screen_put(screen, desk->bpm != 0 ? ATC_STYLE_WARM : ATC_STYLE_DIM, "   %.4g BPM", at->bpm);
    atc_screen_put(screen, ATC_STYLE_DIM, "  %d/%d", (int)place.numerator, (int)place.denominator);
    if (at->looping) {
        atc_screen_put(screen, ATC_STYLE_WARM, "  looping bars %lld to %lld",
                       (long long)place_of(desk, (double)at->loop_start / ppq).bar,
                       (long long)place_of(desk, (double)at->loop_end / ppq).bar - 1);
    }
    atc_screen_put(screen, ATC_STYLE_WARM, "%s", states[at->state]);
    atc_screen_end_line(screen);
}

static void draw_progress(const atc_midi_desk *desk, atc_screen *screen, double quarter) {
    const atc_midi_piece *piece = desk->piece;
    const int32_t width = atc_max32(4, screen->columns - MARGIN - 1);
    const double fraction = piece->info.seconds > 0 ? desk->heard_seconds / piece->info.seconds : 1;
    const int32_t filled = (int32_t)lround(fmin(fraction, 1) * width);
    atc_screen_repeat(screen, ATC_STYLE_PLAIN, " ", MARGIN);
    atc_screen_repeat(screen, ATC_STYLE_ACCENT, atc_glyph("━", "="), filled);
    atc_screen_repeat(screen, ATC_STYLE_DIM, atc_glyph("─", "-"), width - filled);
    atc_screen_end_line(screen);
    const int64_t tick = llround(quarter * piece->info.ppq);
    const char *passed = "";
    atc_midi_event marker;
    for (int32_t i = 0;
         atc_midi_file_get_marker(piece->file, i, &marker) == ATC_OK && marker.tick <= tick; i++) {
        passed = marker.text;
    }
    atc_screen_put(screen, ATC_STYLE_DIM, "   %s", passed);
    atc_screen_end_line(screen);
    atc_screen_end_line(screen);
}

static void draw_row(const atc_midi_row *row, atc_screen *screen, bool chosen) {
    const int32_t name_width = atc_min32(NAME_COLUMNS, screen->columns / 3);
    atc_screen_put(screen, ATC_STYLE_ACCENT, " %s ", chosen ? atc_glyph("›", ">") : " ");
    atc_screen_put(screen, ATC_STYLE_DIM, "%2d ", (int)row->channel + 1);
    atc_screen_field(screen, chosen ? ATC_STYLE_BOLD : ATC_STYLE_PLAIN, row->name, name_width);
    atc_screen_put(screen, ATC_STYLE_WARM, " %5s ", row->muted ? "muted" : "");
    const int32_t width = atc_max32(4, screen->columns - screen->column - 1);
    const int32_t lit = (int32_t)lround(row->level * width);
    atc_screen_repeat(screen, row->muted ? ATC_STYLE_DIM : ATC_STYLE_GOOD, atc_glyph("■", "#"),
                      lit);
    atc_screen_repeat(screen, ATC_STYLE_DIM, atc_glyph("·", "."), width - lit);
    atc_screen_end_line(screen);
}

static void draw_help(atc_screen *screen) {
    const char *const keys[][2] = {
        {"q", "quit"},    {"space", "pause"}, {atc_glyph("←→", "arrows"), "bar"},
        {"m", "mute"},    {"l", "loop"},      {"+-", "tempo"},
        {"t", "a tempo"}, {"s", "stop"},
    };
    atc_screen_end_line(screen);
    for (size_t i = 0; i < ATC_COUNT(keys); i++) {
        atc_screen_put(screen, ATC_STYLE_PLAIN, " %s", keys[i][0]);
        atc_screen_put(screen, ATC_STYLE_DIM, " %s ", keys[i][1]);
    }
    atc_screen_end_line(screen);
}

void atc_midi_desk_draw(const atc_midi_desk *desk, atc_screen *screen) {
    const double quarter = atc_tempo_map_quarter_at_seconds(
        atc_midi_file_tempo_map(desk->piece->file), desk->heard_seconds);
    draw_title(desk, screen);
    draw_place(desk, screen, quarter);
    draw_progress(desk, screen, quarter);
    const int32_t shown = atc_min32(desk->row_count, atc_max32(1, screen->rows - FIXED_ROWS));
    const int32_t first = atc_max32(0, atc_min32(desk->row - shown / 2, desk->row_count - shown));
    for (int32_t i = first; i < first + shown; i++) {
        draw_row(&desk->rows[i], screen, i == desk->row);
    }
    draw_help(screen);
}

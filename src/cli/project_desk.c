#include "cli/project_desk.h"

#include "arrangement/arrangement.h"
#include "cli/terminal.h"

#include <math.h>

enum {
    FIXED_ROWS = 6,
    NAME_COLUMNS = 20,
    GAIN_STEPS = 20,
    TEMPO_STEP = 2,
};

#define FADE_SECONDS 0.25

static const atc_project_def *def_of(const atc_project_desk *desk) {
    return &desk->piece->project->def;
}

// Keys go by what was last asked for, which may not have landed yet.
static const atc_wishes *wishes_of(const atc_project_desk *desk) {
    return &desk->piece->arrangement->wishes;
}

static void send(const atc_project_desk *desk, atc_arrangement_verb verb, double value) {
    (void)atc_project_piece_send(desk->piece, (atc_arrangement_line){.verb = verb, .value = value});
}

static void choose(const atc_project_desk *desk, int32_t row) {
    const atc_project_def *def = def_of(desk);
    const int32_t layer = row - def->section_count;
    atc_arrangement_line line = {.verb = ATC_VERB_GOTO, .change = atc_change_defaults()};
    if (layer < 0) {
        line.name = def->sections[row].name;
    } else if (layer < def->layer_count) {
        line.verb = ATC_VERB_LAYER;
        line.name = def->layers[layer].name;
        line.value = !atc_has_layer(wishes_of(desk)->layers, layer);
        line.change.quantum = ATC_QUANTUM_BEAT;
    } else {
        return;
    }
    (void)atc_project_piece_send(desk->piece, line);
}

static void nudge_gain(const atc_project_desk *desk, int32_t steps) {
    const atc_project_def *def = def_of(desk);
    const int32_t layer = desk->row - def->section_count;
    if (layer >= 0 && layer < def->layer_count) {
        const double gain = round(wishes_of(desk)->gains[layer] * GAIN_STEPS + steps);
        atc_arrangement_line line = {.verb = ATC_VERB_GAIN,
                                     .name = def->layers[layer].name,
                                     .value = atc_clamp(gain / GAIN_STEPS, 0, 1),
                                     .change = atc_change_defaults()};
        line.change.quantum = ATC_QUANTUM_IMMEDIATE;
        line.change.fade_seconds = FADE_SECONDS;
        (void)atc_project_piece_send(desk->piece, line);
    }
}

static void nudge_tempo(const atc_project_desk *desk, int32_t steps) {
    const atc_wishes *wishes = wishes_of(desk);
    const double bpm = wishes->tempo_point_count == 1 ? wishes->tempo_map[0].bpm : desk->state.bpm;
    send(desk, ATC_VERB_TEMPO, atc_clamp(round(bpm) + steps * TEMPO_STEP, 1, 1000));
}

void atc_project_desk_press(atc_project_desk *desk, int key) {
    const atc_project_def *def = def_of(desk);
    const atc_state state = desk->state.state;
    const bool stopped = state != ATC_STATE_PLAYING && state != ATC_STATE_PAUSED;
    switch (key) {
    case ATC_KEY_UP:
    case ATC_KEY_DOWN:
        desk->row = atc_max32(0, atc_min32(desk->row + (key == ATC_KEY_UP ? -1 : 1),
                                           def->section_count + def->layer_count - 1));
        break;
    case ATC_KEY_LEFT:
    case ATC_KEY_RIGHT:
        nudge_gain(desk, key == ATC_KEY_LEFT ? -1 : 1);
        break;
    case ATC_KEY_ENTER:
        choose(desk, desk->row);
        break;
    case '+':
    case '=':
    case '-':
        nudge_tempo(desk, key == '-' ? -1 : 1);
        break;
    case 't':
        send(desk, ATC_VERB_TEMPO_MAP, 0);
        break;
    case ' ':
        send(desk, state == ATC_STATE_PLAYING ? ATC_VERB_PAUSE : ATC_VERB_PLAY, 0);
        break;
    case 's':
        send(desk, stopped ? ATC_VERB_PLAY : ATC_VERB_STOP, 0);
        break;
    default:
        if (key >= '1' && key <= '9' && key - '1' < def->section_count) {
            choose(desk, key - '1');
        }
    }
}

static void draw_place(const atc_project_desk *desk, atc_screen *screen) {
    static const char *const states[] = {"  stopped", "", "  paused", "  stopping"};
    const atc_arrangement_state *state = &desk->state;
    const char *slash = strrchr(desk->title, '/');
    atc_screen_put(screen, ATC_STYLE_BOLD, " %s", slash != NULL ? slash + 1 : desk->title);
    atc_screen_end_line(screen);
    atc_screen_put(screen, ATC_STYLE_ACCENT, " %s ",
                   state->state == ATC_STATE_PLAYING ? atc_glyph("▶", ">") : atc_glyph("‖", "="));
    atc_screen_put(screen, ATC_STYLE_PLAIN, "bar %lld, beat %d", (long long)state->bar,
                   (int)state->beat);
    atc_screen_put(screen, ATC_STYLE_DIM, "   %.4g BPM  %d/%d   %d of %d voices", state->bpm,
                   (int)def_of(desk)->numerator, (int)def_of(desk)->denominator, (int)state->voices,
                   (int)def_of(desk)->polyphony);
    if (state->priority_drops > 0) {
        atc_screen_put(screen, ATC_STYLE_HOT, "  %llu dropped",
                       (unsigned long long)state->priority_drops);
    }
    atc_screen_put(screen, ATC_STYLE_WARM, "%s", states[state->state]);
    atc_screen_end_line(screen);
    atc_screen_end_line(screen);
}

static void draw_name(atc_screen *screen, const char *name, bool chosen, bool now, bool then) {
    static const char *const marks[2][2] = {{"", "next"}, {"leaving", "playing"}};
    atc_screen_field(screen, chosen ? ATC_STYLE_BOLD : ATC_STYLE_PLAIN, name,
                     atc_min32(NAME_COLUMNS, screen->columns / 3));
    atc_screen_put(screen, now == then ? ATC_STYLE_GOOD : ATC_STYLE_WARM, " %-8s",
                   marks[now][then]);
}

static void draw_row(const atc_project_desk *desk, atc_screen *screen, int32_t row) {
    const atc_project_def *def = def_of(desk);
    const atc_arrangement_state *state = &desk->state;
    const int32_t layer = row - def->section_count;
    const bool chosen = row == desk->row;
    atc_screen_put(screen, ATC_STYLE_ACCENT, " %s ", chosen ? atc_glyph("›", ">") : " ");
    if (layer < 0) {
        atc_screen_put(screen, ATC_STYLE_DIM, "section %2d ", (int)row + 1);
        draw_name(screen, def->sections[row].name, chosen, row == state->section,
                  row == state->target_section);
    } else {
        atc_screen_put(screen, ATC_STYLE_DIM, "layer      ");
        draw_name(screen, def->layers[layer].name, chosen, atc_has_layer(state->layers, layer),
                  atc_has_layer(state->target_layers, layer));
        const int32_t lit = (int32_t)lroundf(state->levels[layer] * GAIN_STEPS);
        atc_screen_put(screen, ATC_STYLE_PLAIN, "%4.2f ", (double)state->gains[layer]);
        atc_screen_repeat(screen, ATC_STYLE_GOOD, atc_glyph("■", "#"), lit);
        atc_screen_repeat(screen, ATC_STYLE_DIM, atc_glyph("·", "."), GAIN_STEPS - lit);
    }
    atc_screen_end_line(screen);
}

void atc_project_desk_draw(const atc_project_desk *desk, atc_screen *screen) {
    const int32_t rows = def_of(desk)->section_count + def_of(desk)->layer_count;
    const int32_t shown = atc_min32(rows, atc_max32(1, screen->rows - FIXED_ROWS));
    const int32_t first = atc_max32(0, atc_min32(desk->row - shown / 2, rows - shown));
    draw_place(desk, screen);
    for (int32_t row = first; row < first + shown; row++) {
        draw_row(desk, screen, row);
    }
    atc_screen_end_line(screen);
    atc_screen_put(screen, ATC_STYLE_DIM, " q quit  space pause  s stop  +- tempo  t a tempo");
    if (rows > 0) {
        atc_screen_put(screen, ATC_STYLE_DIM, "  enter switch  %s gain", atc_glyph("←→", "arrows"));
    }
    atc_screen_end_line(screen);
}

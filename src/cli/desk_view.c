// Draws the terminal mixer. When rows are short, the log goes first, then the gaps, then the
// meters.
#include "cli/desk.h"
#include "cli/music_facts.h"
#include "cli/text.h"

#include <math.h>
#include <stdio.h>

enum {
    MARGIN = 3,
    WIDEST_NAME = 18,
    WIDEST_CHIP = 24,
    GAIN_COLUMNS = 10, // right of a meter, like the cutoff
    CUTOFF_COLUMNS = 12,
    NARROW_BELOW = 56,
    METER_RANGE_DB = 60,
    MOST_BEAT_DOTS = 12,
    TRANSPORT_ROWS = 3,
    GAPS = 4,
};

typedef struct layout {
    bool title, help, gaps, cutoffs;
    int32_t layer_rows, control_rows, log_rows;
    int32_t name_width, bar_width;
} layout;

// Takes up to `wanted` of the rows that are left.
static int32_t take_rows(int32_t *left, int32_t wanted) {
    const int32_t taken = atc_max32(0, atc_min32(*left, wanted));
    *left -= taken;
    return taken;
}

static layout lay_out(const atc_desk *desk, const atc_screen *screen) {
    layout plan = {.name_width = (int32_t)strlen("sections")};
    int32_t left = screen->rows - TRANSPORT_ROWS;
    plan.control_rows = take_rows(&left, 1);
    plan.help = take_rows(&left, 1) > 0;
    plan.title = take_rows(&left, 1) > 0;
    plan.control_rows += take_rows(&left, atc_min32(atc_min32(desk->row_count, 3) - 1, left / 2));
    plan.layer_rows = take_rows(&left, desk->info.layer_count);
    plan.control_rows += take_rows(&left, atc_min32(desk->row_count, 8) - plan.control_rows);
    plan.gaps = left >= GAPS && take_rows(&left, GAPS) > 0;
    plan.control_rows += take_rows(&left, desk->row_count - plan.control_rows);
    plan.log_rows = atc_max32(0, take_rows(&left, ATC_DESK_LOG_LINES + 1) - 1);

    for (int32_t i = 0; i < desk->info.layer_count; i++) {
        plan.name_width =
            atc_max32(plan.name_width, atc_text_width(atc_layer_at(desk->music, i).name));
    }
    for (int32_t i = 0; i < desk->info.parameter_count; i++) {
        plan.name_width =
            atc_max32(plan.name_width, atc_text_width(atc_parameter_at(desk->music, i).name));
    }
    plan.name_width = atc_min32(plan.name_width, atc_min32(WIDEST_NAME, screen->columns / 4));
    plan.cutoffs = screen->columns >= NARROW_BELOW;
    const int32_t readings = GAIN_COLUMNS + (plan.cutoffs ? CUTOFF_COLUMNS : 0);
    plan.bar_width = atc_max32(4, screen->columns - MARGIN - plan.name_width - 2 - readings);
    return plan;
}

static void draw_title(const atc_desk *desk, atc_screen *screen) {
    char time[32];
    char status[128];
    atc_format_duration(time, (double)desk->position.frame / desk->sample_rate);
    time[strlen(time) - 3] = '\0'; // running hundredths would be restless
    (void)snprintf(status, sizeof status, "%s%s%s%+.0f dB   %g kHz   %s",
                   desk->late > 0 ? "audio came late   " : "",
                   desk->warnings > 0 ? "warnings   " : "", desk->click ? "click   " : "",
                   (double)desk->volume_db, desk->sample_rate / 1000.0, time);
    const char *slash = strrchr(desk->title, '/');
    atc_screen_put(screen, ATC_STYLE_PLAIN, " ");
    atc_screen_field(screen, ATC_STYLE_BOLD, slash != NULL ? slash + 1 : desk->title,
                     atc_max32(12, screen->columns - 3 - (int32_t)strlen(status)));
    atc_screen_put(screen, desk->late > 0 || desk->warnings > 0 ? ATC_STYLE_WARM : ATC_STYLE_DIM,
                   " %s", status);
    atc_screen_end_line(screen);
}

static void draw_place(const atc_position *at, const atc_section_info *section,
                       atc_screen *screen) {
    const bool paused = at->state == ATC_STATE_PAUSED;
    atc_screen_put(screen, ATC_STYLE_ACCENT, " %s ",
                   paused ? atc_glyph("‖", "=") : atc_glyph("▶", ">"));
    atc_screen_field(screen, ATC_STYLE_ACCENT, section->name,
                     atc_min32(atc_max32(atc_text_width(section->name), 10), screen->columns / 3));
    if (at->bar == 0) {
        atc_screen_put(screen, ATC_STYLE_PLAIN, "  pickup      ");
    } else {
        atc_screen_put(screen, ATC_STYLE_PLAIN, "  bar %d of %.0f  ", (int)at->bar,
                       ceil(section->bars - 1e-3));
    }
    if (at->numerator > MOST_BEAT_DOTS) {
        atc_screen_put(screen, ATC_STYLE_PLAIN, " beat %-2d", (int)at->beat);
    }
    for (int32_t beat = 1; beat <= at->numerator && at->numerator <= MOST_BEAT_DOTS; beat++) {
        atc_screen_put(screen, beat == at->beat ? ATC_STYLE_ACCENT : ATC_STYLE_DIM, " %s",
                       beat == at->beat ? atc_glyph("●", "o") : atc_glyph("·", "."));
    }
    atc_screen_put(screen, ATC_STYLE_DIM, "   %.4g BPM  %d/%d", at->tempo, (int)at->numerator,
                   (int)at->denominator);
    if (at->pass > 1) {
        atc_screen_put(screen, ATC_STYLE_DIM, "  pass %lld", (long long)at->pass);
    }
    atc_screen_put(screen, ATC_STYLE_WARM, "%s", paused ? "  paused" : "");
}

static void draw_line(atc_screen *screen, atc_style style, double fraction, int32_t width) {
    const int32_t filled = (int32_t)lround(atc_clamp(fraction, 0, 1) * width);
    atc_screen_repeat(screen, style, atc_glyph("━", "="), filled);
    atc_screen_repeat(screen, ATC_STYLE_DIM, atc_glyph("─", "-"), width - filled);
}

static void draw_next(const atc_desk *desk, const atc_section_info *section, atc_screen *screen) {
    const atc_pending *pending = &desk->pending;
    if (desk->has_pending) {
        atc_screen_put(screen, ATC_STYLE_WARM, "%s %s", atc_glyph("→", "->"),
                       pending->section < 0 ? "stop"
                                            : atc_section_at(desk->music, pending->section).name);
        if (pending->at < 0) {
            atc_screen_put(screen, ATC_STYLE_WARM, " once there is room");
            return;
        }
        // Counted from what is heard, except that a pause moves the boundary.
        const double heard = (double)(pending->at - desk->position.frame) / desk->sample_rate;
        atc_screen_put(
            screen, ATC_STYLE_WARM, " in %.1f s",
            fmax(0, desk->position.state == ATC_STATE_PAUSED ? pending->seconds : heard));
        atc_screen_put(screen, ATC_STYLE_DIM, "%s",
                       pending->committed ? "  (its pickup is sounding)" : "");
    } else if (section->kind == ATC_KIND_TRANSITION || atc_loops_for_ever(section)) {
        atc_screen_put(screen, ATC_STYLE_DIM, "%s",
                       section->kind == ATC_KIND_TRANSITION ? "transition" : "loops");
    } else {
        atc_screen_put(screen, ATC_STYLE_DIM, "then %s", section->then_count == 0 ? "the end" : "");
        for (int32_t i = 0; i < section->then_count; i++) {
            const int32_t next = atc_music_then(desk->music, desk->position.section, i);
            atc_screen_put(screen, ATC_STYLE_DIM, "%s%s", i > 0 ? " or " : "",
                           atc_section_at(desk->music, next).name);
        }
    }
}

static void draw_transport(const atc_desk *desk, atc_screen *screen) {
    const atc_position *at = &desk->position;
    const atc_section_info section = atc_section_at(desk->music, at->section);
    const bool playing =
        at->section >= 0 && at->state != ATC_STATE_STOPPED && at->state != ATC_STATE_ENDING;
    if (playing) {
        draw_place(at, &section, screen);
    } else {
        static const char *const words[] = {"stopped", "starting", "paused", "ringing out"};
        atc_screen_put(screen, ATC_STYLE_BOLD, " %s %s", atc_glyph("■", "#"), words[at->state]);
    }
    atc_screen_end_line(screen);
    atc_screen_repeat(screen, ATC_STYLE_PLAIN, " ", MARGIN);
    draw_line(screen, ATC_STYLE_ACCENT,
              playing ? (double)at->section_frame / (double)section.length_frames : 0,
              screen->columns - MARGIN - 1);
    atc_screen_end_line(screen);
    atc_screen_repeat(screen, ATC_STYLE_PLAIN, " ", MARGIN);
    if (playing) {
        draw_next(desk, &section, screen);
    }
    atc_screen_end_line(screen);
}

static void draw_row_name(atc_screen *screen, const layout *plan, const char *name, bool chosen) {
    atc_screen_put(screen, ATC_STYLE_ACCENT, " %s ", chosen ? atc_glyph("›", ">") : " ");
    atc_screen_field(screen, chosen ? ATC_STYLE_BOLD : ATC_STYLE_PLAIN, name, plan->name_width);
    atc_screen_put(screen, ATC_STYLE_PLAIN, "  ");
}

static int32_t meter_cells(double decibels, int32_t width) {
    return (int32_t)lround(atc_clamp(1 + decibels / METER_RANGE_DB, 0, 1) * width);
}

static void draw_layer(const atc_desk *desk, atc_screen *screen, const layout *plan,
                       int32_t index) {
    const atc_layer_info layer = atc_layer_at(desk->music, index);
    const atc_layer_state *state = &desk->layers[index];
    const char *cell = atc_glyph("■", "#");
    const int32_t lit = meter_cells(20 * log10(fmax(desk->meters[index], 1e-9)), plan->bar_width);
    const int32_t good = atc_min32(lit, meter_cells(-12, plan->bar_width));
    const int32_t warm = atc_min32(lit, meter_cells(-3, plan->bar_width));
    draw_row_name(screen, plan, layer.name, false);
    atc_screen_repeat(screen, ATC_STYLE_GOOD, cell, good);
    atc_screen_repeat(screen, ATC_STYLE_WARM, cell, warm - good);
    atc_screen_repeat(screen, ATC_STYLE_HOT, cell, lit - warm);
    atc_screen_repeat(screen, ATC_STYLE_DIM, atc_glyph("·", "."), plan->bar_width - lit);
    if (state->gain > 0) {
        atc_screen_put(screen, ATC_STYLE_PLAIN, " %5.1f dB", 20 * log10((double)state->gain));
    } else {
        atc_screen_put(screen, ATC_STYLE_DIM, " %8s", "off");
    }
    if (plan->cutoffs && state->cutoff_hz > 0) {
        atc_screen_put(screen, ATC_STYLE_DIM, " %s %5.0f Hz",
                       layer.filter == ATC_FILTER_HIGHPASS ? "HP" : "LP", (double)state->cutoff_hz);
    }
    atc_screen_end_line(screen);
}

// Labels, sections or stingers side by side.
typedef struct chips {
    const atc_desk *desk;
    const atc_desk_list *list; // or null for labels
    const char *const *labels;
    int32_t count, chosen;
} chips;

static const char *chip_name(const chips *row, int32_t index) {
    return row->list != NULL ? atc_section_at(row->desk->music, row->list->items[index]).name
                             : row->labels[index];
}

static bool chip_has_digit(const chips *row, int32_t index) {
    return row->list == &row->desk->sections && index < 9;
}

static int32_t chip_width(const chips *row, int32_t index) {
    return atc_min32(atc_text_width(chip_name(row, index)), WIDEST_CHIP) +
           (chip_has_digit(row, index) ? 4 : 2);
}

static atc_style chip_style(const chips *row, int32_t index, bool focused) {
    if (index == row->chosen && focused) {
        return ATC_STYLE_CHOSEN;
    }
    if (row->list == NULL) {
        return index == row->chosen ? ATC_STYLE_ACCENT : ATC_STYLE_DIM;
    }
    const int32_t section = row->list->items[index];
    if (row->desk->has_pending && section == row->desk->pending.section) {
        return ATC_STYLE_WARM;
    }
    return section == row->desk->position.section ? ATC_STYLE_ACCENT : ATC_STYLE_PLAIN;
}

// Scrolls from `first` as little as shows the chosen one, and returns the new first.
static int32_t draw_chips(const chips *row, atc_screen *screen, int32_t first, bool focused) {
    char count[32];
    const int32_t room =
        screen->columns - screen->column -
        snprintf(count, sizeof count, "%d/%d", (int)row->chosen + 1, (int)row->count);
    int32_t index = row->chosen;
    for (int32_t used = chip_width(row, index);
         index > first && used + chip_width(row, index - 1) <= room;) {
        used += chip_width(row, --index);
    }
    first = index;
    const int32_t end = screen->column + room;
    for (; index < row->count && (index == first || screen->column + chip_width(row, index) <= end);
         index++) {
        if (chip_has_digit(row, index)) {
            atc_screen_put(screen, ATC_STYLE_DIM, "%d ", (int)index + 1);
        }
        const char *name = chip_name(row, index);
        atc_screen_field(screen, chip_style(row, index, focused), name,
                         atc_min32(atc_text_width(name), WIDEST_CHIP));
        atc_screen_put(screen, ATC_STYLE_PLAIN, "  ");
    }
    if (first > 0 || index < row->count) {
        atc_screen_put(screen, ATC_STYLE_DIM, "%s", count);
    }
    return first;
}

static void draw_parameter(const atc_desk *desk, atc_screen *screen, const layout *plan,
                           int32_t index) {
    const atc_parameter_info parameter = atc_parameter_at(desk->music, index);
    const double value = desk->values[index];
    const double range = (double)parameter.max - parameter.min;
    const int decimals = parameter.kind == ATC_PARAMETER_CONTINUOUS && range < 100 ? 2 : 0;
    draw_row_name(screen, plan, parameter.name, index == desk->row);
    if (parameter.label_count > 0) {
        const chips row = {desk, NULL, parameter.labels, parameter.label_count,
                           (int32_t)desk->targets[index]};
        (void)draw_chips(&row, screen, 0, index == desk->row);
        return;
    }
    draw_line(screen, ATC_STYLE_PLAIN, range > 0 ? (value - parameter.min) / range : 1,
              plan->bar_width);
    atc_screen_put(screen, ATC_STYLE_PLAIN, " %5.*f", decimals, value);
    if (desk->targets[index] != desk->values[index]) {
        atc_screen_put(screen, ATC_STYLE_DIM, " %s %.*f", atc_glyph("→", "->"), decimals,
                       (double)desk->targets[index]);
    }
}

static void draw_controls(atc_desk *desk, atc_screen *screen, const layout *plan) {
    const int32_t first = atc_max32(
        0, atc_min32(desk->row - plan->control_rows / 2, desk->row_count - plan->control_rows));
    for (int32_t index = first; index < first + plan->control_rows; index++) {
        if (index < desk->info.parameter_count) {
            draw_parameter(desk, screen, plan, index);
        } else {
            const bool sections = index == desk->info.parameter_count;
            atc_desk_list *list = sections ? &desk->sections : &desk->stingers;
            const chips row = {desk, list, NULL, list->count, list->chosen};
            draw_row_name(screen, plan, sections ? "sections" : "stingers", index == desk->row);
            list->first_shown = draw_chips(&row, screen, list->first_shown, index == desk->row);
        }
        atc_screen_end_line(screen);
    }
}

static void draw_help(atc_screen *screen) {
    const char *const keys[][2] = {
        {"q", "quit"},      {atc_glyph("↑↓←→", "arrows"), "set"},
        {"enter", "go"},    {"space", "pause"},
        {"s", "stop/play"}, {"c", "click"},
        {"+-", "volume"},   {"t", "stinger"},
    };
    for (size_t i = 0; i < ATC_COUNT(keys); i++) {
        if (screen->column + atc_text_width(keys[i][0]) + atc_text_width(keys[i][1]) + 2 >
            screen->columns) {
            break;
        }
        atc_screen_put(screen, ATC_STYLE_PLAIN, " %s", keys[i][0]);
        atc_screen_put(screen, ATC_STYLE_DIM, " %s ", keys[i][1]);
    }
    atc_screen_end_line(screen);
}

static void draw_gap(atc_screen *screen, bool wanted) {
    if (wanted) {
        atc_screen_end_line(screen);
    }
}

void atc_desk_draw(atc_desk *desk, atc_screen *screen) {
    const layout plan = lay_out(desk, screen);
    if (plan.title) {
        draw_title(desk, screen);
    }
    draw_gap(screen, plan.gaps);
    draw_transport(desk, screen);
    draw_gap(screen, plan.gaps);
    for (int32_t i = 0; i < plan.layer_rows; i++) {
        draw_layer(desk, screen, &plan, i);
    }
    draw_gap(screen, plan.gaps);
    draw_controls(desk, screen, &plan);
    draw_gap(screen, plan.log_rows > 0);
    for (int32_t i = 0; i < plan.log_rows; i++) {
        atc_screen_put(screen, ATC_STYLE_DIM, "%*s%s", MARGIN, "", desk->log[i]);
        atc_screen_end_line(screen);
    }
    draw_gap(screen, plan.gaps);
    if (plan.help) {
        draw_help(screen);
    }
}

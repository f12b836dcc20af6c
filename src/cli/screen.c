#include "cli/screen.h"

#include "cli/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    LONGEST_RUN = 1024
};

static void emit(atc_screen *screen, const char *bytes) {
    const size_t length = strlen(bytes);
    if (screen->row < screen->rows && screen->size + length < sizeof screen->bytes) {
        memcpy(screen->bytes + screen->size, bytes, length + 1);
        screen->size += length;
    }
}

void atc_screen_begin(atc_screen *screen, int32_t rows, int32_t columns) {
    const char *no_colour = getenv("NO_COLOR");
    screen->rows = atc_min32(rows, ATC_SCREEN_MAX_ROWS);
    // The last column stays empty: erasing the rest of a full line would erase its last cell.
    screen->columns = atc_min32(columns - 1, ATC_SCREEN_MAX_COLUMNS);
    screen->row = 0;
    screen->column = 0;
    screen->size = 0;
    screen->colour = no_colour == NULL || *no_colour == '\0';
    emit(screen, "\x1b[H");
}

static void put_text(atc_screen *screen, atc_style style, const char *text, int32_t width) {
    static const struct {
        const char *colour, *grey;
    } codes[] = {
        [ATC_STYLE_PLAIN] = {"", ""},
        [ATC_STYLE_DIM] = {"\x1b[2m", "\x1b[2m"},
        [ATC_STYLE_BOLD] = {"\x1b[1m", "\x1b[1m"},
        [ATC_STYLE_ACCENT] = {"\x1b[1;36m", "\x1b[1m"},
        [ATC_STYLE_CHOSEN] = {"\x1b[7m", "\x1b[7m"},
        [ATC_STYLE_GOOD] = {"\x1b[32m", ""},
        [ATC_STYLE_WARM] = {"\x1b[33m", ""},
        [ATC_STYLE_HOT] = {"\x1b[31m", "\x1b[1m"},
    };
    char safe[LONGEST_RUN];
    screen->column +=
        atc_text_fit(safe, sizeof safe, text, atc_min32(width, screen->columns - screen->column));
    if (safe[0] != '\0') {
        emit(screen, screen->colour ? codes[style].colour : codes[style].grey);
        emit(screen, safe);
        emit(screen, style == ATC_STYLE_PLAIN ? "" : "\x1b[m");
    }
}

void atc_screen_put(atc_screen *screen, atc_style style, const char *format, ...) {
    char text[LONGEST_RUN];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    put_text(screen, style, text, screen->columns);
}

void atc_screen_field(atc_screen *screen, atc_style style, const char *text, int32_t width) {
    const int32_t end = screen->column + width;
    const bool cut = atc_text_width(text) > width && width > 1;
    put_text(screen, style, text, cut ? width - 1 : width);
    put_text(screen, style, cut ? atc_glyph("…", "~") : "", 1);
    atc_screen_repeat(screen, ATC_STYLE_PLAIN, " ", end - screen->column);
}

void atc_screen_repeat(atc_screen *screen, atc_style style, const char *glyph, int32_t count) {
    char text[LONGEST_RUN] = "";
    const size_t length = strlen(glyph);
    for (size_t used = 0; count > 0 && used + length < sizeof text; count--, used += length) {
        memcpy(text + used, glyph, length + 1);
    }
    put_text(screen, style, text, screen->columns);
}

void atc_screen_end_line(atc_screen *screen) {
    emit(screen, screen->row + 1 < screen->rows ? "\x1b[K\r\n" : "\x1b[K");
    screen->row++;
    screen->column = 0;
}

void atc_screen_finish(atc_screen *screen) {
    emit(screen, "\x1b[J");
}

const char *atc_glyph(const char *unicode, const char *ascii) {
    return atc_text_is_unicode() ? unicode : ascii;
}

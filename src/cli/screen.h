// One picture for a terminal, drawn line by line. What does not fit is cut off, and no text can
// carry an escape code.
#ifndef ATC_CLI_SCREEN_H
#define ATC_CLI_SCREEN_H

#include "base/util.h"

#define ATC_SCREEN_MAX_ROWS 100
#define ATC_SCREEN_MAX_COLUMNS 100

typedef enum atc_style {
    ATC_STYLE_PLAIN,
    ATC_STYLE_DIM,
    ATC_STYLE_BOLD,
    ATC_STYLE_ACCENT,
    ATC_STYLE_CHOSEN,
    ATC_STYLE_GOOD,
    ATC_STYLE_WARM,
    ATC_STYLE_HOT,
} atc_style;

typedef struct atc_screen {
    int32_t rows, columns;
    int32_t row, column; // where the next text goes
    bool colour;
    size_t size;
    char bytes[ATC_SCREEN_MAX_ROWS * ATC_SCREEN_MAX_COLUMNS * 16];
} atc_screen;

void atc_screen_begin(atc_screen *screen, int32_t rows, int32_t columns);
void atc_screen_put(atc_screen *screen, atc_style style, const char *format, ...) ATC_PRINTF(3, 4);

// Exactly `width` cells: padded, or cut.
void atc_screen_field(atc_screen *screen, atc_style style, const char *text, int32_t width);

void atc_screen_repeat(atc_screen *screen, atc_style style, const char *glyph, int32_t count);
void atc_screen_end_line(atc_screen *screen);

// Blanks the rows that are left.
void atc_screen_finish(atc_screen *screen);

// The first where the terminal shows UTF-8.
const char *atc_glyph(const char *unicode, const char *ascii);

#endif

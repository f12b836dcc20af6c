#include "check/page.h"

#include <stdarg.h>
#include <stdio.h>

// A failed write fails the commit, so none is checked here.
static void put(atc_page *page, const char *bytes, size_t size) {
    (void)atc_atomic_file_write(page->file, bytes, size);
}

void atc_page_markup(atc_page *page, const char *format, ...) {
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    put(page, text, strlen(text));
}

void atc_page_text(atc_page *page, const char *text) {
    for (; *text != '\0'; text++) {
        if (strchr("&<>\"'", *text) != NULL) {
            atc_page_markup(page, "&#%d;", *text);
        } else if ((unsigned char)*text < ' ' || *text == 0x7F) {
            atc_page_markup(page, "&#xFFFD;");
        } else {
            put(page, text, 1);
        }
    }
}

void atc_page_wrap(atc_page *page, const char *open, const char *text, const char *close) {
    put(page, open, strlen(open));
    atc_page_text(page, text);
    put(page, close, strlen(close));
}

void atc_page_base64(atc_page *page, const unsigned char *bytes, size_t size) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t at = 0; at < size; at += 3) {
        const size_t count = size - at < 3 ? size - at : 3;
        uint32_t bits = 0;
        for (size_t i = 0; i < count; i++) {
            bits |= (uint32_t)bytes[at + i] << (16 - 8 * i);
        }
        char group[4] = {'=', '=', '=', '='};
        for (size_t i = 0; i <= count; i++) {
            group[i] = digits[(bits >> (18 - 6 * i)) & 63U];
        }
        put(page, group, sizeof group);
    }
}

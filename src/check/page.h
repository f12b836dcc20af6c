// The report while it is being written.
#ifndef ATC_CHECK_PAGE_H
#define ATC_CHECK_PAGE_H

#include "audiowrite/atomic_file.h"
#include "check/check.h"

typedef struct atc_page {
    const atc_host *host;
    atc_atomic_file *file;
    const atc_findings *findings;
    const atc_check_options *options;
    const atc_plan *plan; // null when nothing loaded
    atc_status status;    // of the first failure that the file does not know of
} atc_page;

// Our own markup and numbers, up to 1 KB. Anything from the user's files goes through
// atc_page_text.
void atc_page_markup(atc_page *page, const char *format, ...) ATC_PRINTF(2, 3);
void atc_page_text(atc_page *page, const char *text);

// Text between two pieces of markup.
void atc_page_wrap(atc_page *page, const char *open, const char *text, const char *close);

void atc_page_base64(atc_page *page, const unsigned char *bytes, size_t size);

// page_graph.c
void atc_page_graph(atc_page *page);
void atc_page_rules(atc_page *page);

// page_sound.c: the waveform around a problem that has a scene, and its audio.
void atc_page_sound(atc_page *page, const atc_problem *problem);

#endif

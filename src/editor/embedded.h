// The files that the build puts into the program: the page's bundle, and the demo song.
#ifndef ATC_EDITOR_EMBEDDED_H
#define ATC_EDITOR_EMBEDDED_H

#include <stddef.h>

typedef struct atc_embedded_file {
    const char *name;
    const unsigned char *bytes;
    size_t size;
} atc_embedded_file;

// Each list ends with a null name.
extern const atc_embedded_file atc_embedded_page[];
extern const atc_embedded_file atc_embedded_demo[];

#endif

// The least that a program can ask of a library, in the common ground of C and C++.
#include <attacca/attacca.h>

#include <stdio.h>

int main(void) {
    char expected[32];
    (void)snprintf(expected, sizeof expected, "%d.%d.%d", ATC_VERSION_MAJOR, ATC_VERSION_MINOR,
                   ATC_VERSION_PATCH);
    atc_music_close(NULL);
    return strcmp(atc_version(), expected) != 0;
}

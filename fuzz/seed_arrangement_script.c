#include "fuzz.h"

#include <string.h>

int main(void) {
    static const char *const scripts[] = {
        "0 play\n1 goto b bars:2 0.5 notes=preserve # leave\n9f layer x on 0.25 1\n",
        "0 resume\r\n0 gain \"x\" 0.5 immediate 10\r\n1 swing 0.6 0.25\r\n2 pause\r\n3 stop",
        "0 play\n0 tempo 1000\n1 tempo-map 0:90:linear 1e-3:1000 4:1\n2 goto a beat\n3 stop-now\n"};
    for (size_t i = 0; i < sizeof scripts / sizeof *scripts; i++) {
        fuzz_write_seed(scripts[i], strlen(scripts[i]));
    }
    return 0;
}

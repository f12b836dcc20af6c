#include "fuzz.h"

int main(void) {
    fuzz_write_text("1 \r\x1b[A\x1b[B\x1bOC\x1bOD");
    fuzz_write_text("\x1b[H\x1b[4~\x1b[5~\x1b[1;5C\x1b[15~\x1b");
    return 0;
}

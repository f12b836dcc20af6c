#include "fuzz.h"

#include <string.h>

int main(void) {
    for (int shape = 0; shape < 6; shape++) {
        char text[200];
        (void)snprintf(text, sizeof text,
                       "zzfx(...[.9,,110,.001,.002,.003,%d,1.6,-6,2e1,300,.002,.004,.5,40,.03,.001,"
                       ".7,.001,.2,-900]); // Hit",
                       shape);
        fuzz_write_seed(text, strlen(text));
    }
    return 0;
}

#include "fuzz.h"

int main(void) {
    fuzz_write_text("0 set x 0.2\n0.1 set-now area \"Cave\" # a label\n900f goto b bar 2\n"
                    "1.01 stinger hit beat\n1.02 layer Low -6 bars:2 1.5\n1.03 volume -3\n");
    fuzz_write_text("\xEF\xBB\xBF"
                    "10f pause\r\n300f resume\r\n0.07 goto @previous sectionEnd\r\n"
                    "2.05 stop exitMarker 1\r\n3 stop-now\r\n4.1 play c\r\n5 reset-resume b\r\n");
    fuzz_write_text("0f recording rate=8000 seed=7 voices=8\n0f play\n500f late 1 40\n"
                    "700f goto b bars every=2 fadeOut=1 fadeIn=2 curve=equalPower marker=in\n"
                    "2900f goto a immediate entry=sync\n");
    return 0;
}

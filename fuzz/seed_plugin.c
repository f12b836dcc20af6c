#include "fuzz.h"

int main(void) {
    fuzz_write_text("\"plugins\":[{\"classId\":\"a\",\"name\":\"Keys\",\"vendor\":\"V\","
                    "\"version\":\"1.0\",\"kind\":\"instrument\"},{\"classId\":\"b\",\"name\":7}]");
    fuzz_write_text("\"error\":\"crashed while it loaded\",\"plugins\":{\"a\":[null]}");
    static const char vst3[] = "\3\0\0\0abc\2\0\0\0de";
    static const char clap[] = "attacca-parameters\0\1\0\0\0\0\0\0\0\0\0\xE0\x3F";
    fuzz_write_seed(vst3, sizeof vst3 - 1);
    fuzz_write_seed(clap, sizeof clap - 1);
    return 0;
}

#include "fuzz.h"

int main(void) {
    fuzz_write_text("\"plugins\":[{\"classId\":\"a\",\"name\":\"Keys\",\"vendor\":\"V\","
                    "\"version\":\"1.0\",\"kind\":\"instrument\"},{\"classId\":\"b\",\"name\":7}]");
    fuzz_write_text("\"error\":\"crashed while it loaded\",\"plugins\":{\"a\":[null]}");
    return 0;
}

#include "fuzz.h"

int main(void) {
    fuzz_write_text("{\"attacca\":\"editor\",\"link\":1}\n{\"command\":\"play\"}\n"
                    "{\"command\":\"set\",\"parameter\":\"x\",\"value\":1.5}\n"
                    "{\"command\":\"set\",\"parameter\":\"area\",\"value\":\"Cave\"}\n"
                    "{\"command\":\"layer\",\"layer\":\"low\",\"gain\":0.5,\"on\":true}\n"
                    "{\"command\":\"reset\"}\n");
    fuzz_write_text("{\"command\":\"play\",\"section\":\"b\"}\n"
                    "{\"command\":\"goto\",\"section\":\"c\",\"quantize\":\"bars\",\"every\":2}\n"
                    "{\"command\":\"stinger\",\"stinger\":\"hit\",\"quantize\":\"beat\"}\n"
                    "{\"command\":\"pause\"}\n{\"command\":\"resume\"}\n{\"command\":\"stop\"}\n");
    return 0;
}

// Any text is refused or makes finite samples.
#include "fuzz.h"

#include "synth/zzfx.h"

#include <math.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static float samples[3000];
    char *text = calloc(size + 1, 1);
    FUZZ_CHECK(text != NULL);
    memcpy(text, data, size);
    atc_host host = atc_host_defaults();
    host.report = NULL;
    atc_reporter reporter = {.host = &host};
    atc_zzfx_params params;
    const atc_status status = atc_zzfx_parse(text, &reporter, &params);
    free(text);
    FUZZ_CHECK((status == ATC_OK) == (reporter.errors == 0));
    const int32_t frames = status == ATC_OK ? atc_zzfx_frames(&params) : 0;
    if (frames > 0 && frames <= (int32_t)ATC_COUNT(samples)) {
        atc_zzfx_generate(&params, samples);
        for (int32_t i = 0; i < frames; i++) {
            FUZZ_CHECK(isfinite(samples[i]));
        }
    }
    return 0;
}

#include "cli/click.h"

#include "base/maths.h"

void atc_click_init(atc_click *click, int32_t sample_rate) {
    static const double hertz[] = {1175, 1760};
    static const double levels[] = {0.2, 0.35};
    click->length = sample_rate / ATC_CLICKS_PER_SECOND;
    click->mixed_until = 0;
    click->struck_at = ATC_NEVER;
    for (size_t accent = 0; accent < 2; accent++) {
        for (int32_t i = 0; i < click->length; i++) {
            const double left = 1 - (double)i / click->length;
            // A cosine, so that the beat's own frame is the loudest.
            click->sounds[accent][i] = (float)(levels[accent] * left * left * left *
                                               atc_cospi(2 * hertz[accent] * i / sample_rate));
        }
    }
}

void atc_click_mix(atc_click *click, float *out, int64_t start, int64_t until) {
    const float *sound = click->sounds[click->accented ? 1 : 0];
    const int64_t end = atc_min64(until, click->struck_at + click->length);
    const int64_t first = atc_max64(atc_max64(click->mixed_until, click->struck_at), start);
    for (int64_t frame = first; frame < end; frame++) {
        out[2 * (frame - start)] += sound[frame - click->struck_at];
        out[2 * (frame - start) + 1] += sound[frame - click->struck_at];
    }
    click->mixed_until = atc_max64(click->mixed_until, until);
}

void atc_click_strike(atc_click *click, int64_t frame, bool accented) {
    click->struck_at = frame;
    click->accented = accented;
}

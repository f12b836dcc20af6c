#include "player/converter.h"

#include "base/util.h"

enum {
    CHUNK_MIX_FRAMES = 1024
};

// floor((frame * to + bias) / from), without the product overflowing.
static int64_t rescale(int64_t frame, int64_t to, int64_t from, int64_t bias) {
    return frame / from * to + (frame % from * to + bias) / from;
}

atc_status atc_converter_init(atc_converter *converter, atc_arena *arena, int32_t in_rate,
                              int32_t out_rate, atc_cpu cpu) {
    *converter = (atc_converter){.in_rate = in_rate, .out_rate = out_rate};
    if (in_rate == out_rate) {
        return ATC_OK;
    }
    ATC_TRY(atc_resampler_create(arena, in_rate, out_rate, cpu, &converter->resampler));
    converter->look_ahead = atc_resampler_reach(converter->resampler);
    converter->chunk = (int32_t)rescale(CHUNK_MIX_FRAMES, out_rate, in_rate, 0);
    converter->window_first = 1 - converter->look_ahead;
    const size_t frames = CHUNK_MIX_FRAMES + 2 * (size_t)converter->look_ahead + 2;
    converter->window = atc_arena_allocate(arena, frames, 2 * sizeof(float));
    return converter->window == NULL ? ATC_OUT_OF_MEMORY : ATC_OK;
}

int64_t atc_converter_to_output(const atc_converter *converter, int64_t mix_frame) {
    return converter->resampler == NULL ? mix_frame
                                        : rescale(mix_frame, converter->out_rate,
                                                  converter->in_rate, converter->in_rate / 2);
}

int64_t atc_converter_last_sounded(const atc_converter *converter, int64_t output_frame) {
    const int64_t twice_out = 2 * (int64_t)converter->out_rate;
    return converter->resampler == NULL
               ? output_frame
               : rescale(2 * output_frame + 1, converter->in_rate, twice_out, twice_out - 1) - 1;
}

int64_t atc_converter_mixed_by(const atc_converter *converter, int64_t output_frame) {
    if (converter->resampler == NULL) {
        return output_frame;
    }
    return converter->look_ahead +
           rescale(output_frame, converter->in_rate, converter->out_rate, converter->out_rate - 1);
}

int32_t atc_converter_frames_kept(const atc_converter *converter, int64_t output_frame,
                                  int64_t mixed) {
    if (converter->resampler == NULL) {
        return 0;
    }
    const int64_t centre = rescale(output_frame, converter->in_rate, converter->out_rate, 0);
    return (int32_t)(mixed - (centre - converter->look_ahead + 1));
}

float *atc_converter_make_room(atc_converter *converter, int64_t output_frame, int64_t mixed) {
    const int32_t kept = atc_converter_frames_kept(converter, output_frame, mixed);
    memmove(converter->window, converter->window + 2 * (mixed - kept - converter->window_first),
            (size_t)kept * 2 * sizeof(float));
    converter->window_first = mixed - kept;
    return converter->window + 2 * kept;
}

void atc_converter_refill(atc_converter *converter, const float *kept, int64_t output_frame,
                          int64_t mixed) {
    const int32_t frames = atc_converter_frames_kept(converter, output_frame, mixed);
    converter->window_first = mixed - frames;
    for (int32_t i = 0; i < 2 * frames; i++) {
        converter->window[i] = kept == NULL ? 0 : kept[i];
    }
}

#include "dsp/reverb.h"

#include "base/maths.h"
#include "base/util.h"
#include "dsp/rows.h"

enum {
    COMBS = 8,
    ALLPASSES = 4,
    TUNED_RATE = 44100,
    SIDE_SPREAD = 23
};

#define INPUT_GAIN 0.03F
#define QUIET 1e-6F
// An inaudible offset that keeps everything in the loops far above the subnormals.
#define BIAS 1e-18F

typedef struct delay_line {
    float *samples;
    int32_t length, place;
} delay_line;

struct atc_reverb {
    atc_row rows[2 * COMBS];
    atc_row_filter dampers[2 * COMBS];
    delay_line combs[2 * COMBS], allpasses[2 * ALLPASSES];
    const atc_row_kernels *kernels;
    int32_t sample_rate;
    float feedback, same_side, other_side;
    bool sounding, loud; // `loud`: at some time in this row
    int32_t row_place;   // rows count from the frame that woke it
    int32_t quiet_frames;
};

static bool make_lines(atc_arena *arena, delay_line *lines, const int32_t *lengths, int32_t count,
                       int32_t sample_rate) {
    for (int32_t i = 0; i < 2 * count; i++) {
        const int32_t tuned = lengths[i % count] + (i < count ? 0 : SIDE_SPREAD);
        lines[i].length = tuned * sample_rate / TUNED_RATE;
        lines[i].samples = atc_arena_allocate(arena, (size_t)lines[i].length, sizeof(float));
        if (lines[i].samples == NULL) {
            return false;
        }
    }
    return true;
}

atc_reverb *atc_reverb_create(atc_arena *arena, int32_t sample_rate, atc_cpu cpu,
                              atc_reverb_settings settings) {
    static const int32_t comb_lengths[COMBS] = {1116, 1188, 1277, 1356, 1422, 1491, 1557, 1617};
    static const int32_t allpass_lengths[ALLPASSES] = {556, 441, 341, 225};
    atc_reverb *reverb = atc_arena_allocate(arena, 1, sizeof *reverb);
    if (reverb == NULL || !make_lines(arena, reverb->combs, comb_lengths, COMBS, sample_rate) ||
        !make_lines(arena, reverb->allpasses, allpass_lengths, ALLPASSES, sample_rate)) {
        return NULL;
    }
    reverb->kernels = atc_row_kernels_for(cpu);
    reverb->sample_rate = sample_rate;
    atc_reverb_set(reverb, settings);
    return reverb;
}

void atc_reverb_set(atc_reverb *reverb, atc_reverb_settings settings) {
    reverb->feedback = 0.7F + 0.28F * settings.size;
    reverb->same_side = (1 + settings.width) / 2;
    reverb->other_side = (1 - settings.width) / 2;
    const double tuned_pole = 0.4 * settings.damping;
    const double pole =
        tuned_pole > 0 ? atc_pow(tuned_pole, (double)TUNED_RATE / reverb->sample_rate) : 0;
    for (int32_t i = 0; i < 2 * COMBS; i++) {
        reverb->dampers[i].leak = (float)(1 - pole);
        reverb->dampers[i].out_d = (float)(1 - pole);
        reverb->dampers[i].out_low = 1;
    }
}

static void clear_lines(delay_line *lines, int32_t count) {
    for (int32_t i = 0; i < count; i++) {
        memset(lines[i].samples, 0, (size_t)lines[i].length * sizeof(float));
    }
}

void atc_reverb_clear(atc_reverb *reverb) {
    clear_lines(reverb->combs, 2 * COMBS);
    clear_lines(reverb->allpasses, 2 * ALLPASSES);
    for (int32_t i = 0; i < 2 * COMBS; i++) {
        reverb->dampers[i].low = 0;
    }
    reverb->sounding = false;
    reverb->loud = false;
    reverb->row_place = 0;
    reverb->quiet_frames = 0;
}

bool atc_reverb_is_sounding(const atc_reverb *reverb) {
    return reverb->sounding;
}

// How many of `frames` lie before the line wraps.
static int32_t run_of(const delay_line *line, int32_t frames) {
    return atc_min32(frames, line->length - line->place);
}

static void advance(delay_line *line, int32_t frames) {
    line->place = line->place + frames == line->length ? 0 : line->place + frames;
}

static void read_comb(const delay_line *line, float *restrict row, float *restrict sum,
                      int32_t frames) {
    const int32_t run = run_of(line, frames);
    memcpy(row, line->samples + line->place, (size_t)run * sizeof(float));
    if (run < frames) {
        memcpy(row + run, line->samples, (size_t)(frames - run) * sizeof(float));
    }
    for (int32_t i = 0; i < frames; i++) {
        sum[i] += row[i];
    }
}

static void write_comb(delay_line *line, const float *restrict input, const float *restrict damped,
                       float feedback, int32_t frames) {
    for (int32_t done = 0; done < frames;) {
        const int32_t run = run_of(line, frames - done);
        float *restrict samples = line->samples + line->place;
        for (int32_t i = 0; i < run; i++) {
            samples[i] = input[done + i] + feedback * damped[done + i];
        }
        advance(line, run);
        done += run;
    }
}

static void diffuse(delay_line *line, float *restrict audio, int32_t frames) {
    for (int32_t done = 0; done < frames;) {
        const int32_t run = run_of(line, frames - done);
        float *restrict samples = line->samples + line->place;
        for (int32_t i = 0; i < run; i++) {
            const float delayed = samples[i];
            samples[i] = (audio[done + i] + BIAS) + 0.5F * delayed;
            audio[done + i] = delayed - audio[done + i];
        }
        advance(line, run);
        done += run;
    }
}

// At most one row, which is shorter than every comb.
static void add_row(atc_reverb *reverb, const float *input, float *restrict left,
                    float *restrict right, int32_t frames) {
    float fed[ATC_ROW_FRAMES];
    float wet[2][ATC_ROW_FRAMES] = {{0}};
    atc_row_filter *dampers[2 * COMBS];
    atc_row *rows[2 * COMBS];
    int32_t loud = 0;
    for (int32_t i = 0; i < frames; i++) {
        fed[i] = input[i] * INPUT_GAIN + BIAS;
        loud += fabsf(input[i]) > QUIET;
    }
    for (int32_t i = 0; i < 2 * COMBS; i++) {
        dampers[i] = &reverb->dampers[i];
        rows[i] = &reverb->rows[i];
        read_comb(&reverb->combs[i], rows[i]->at, wet[i / COMBS], frames);
    }
    reverb->kernels->filter(dampers, rows, 2 * COMBS, frames);
    for (int32_t i = 0; i < 2 * COMBS; i++) {
        write_comb(&reverb->combs[i], fed, rows[i]->at, reverb->feedback, frames);
    }
    for (int32_t i = 0; i < 2 * ALLPASSES; i++) {
        diffuse(&reverb->allpasses[i], wet[i / ALLPASSES], frames);
    }
    const float same = reverb->same_side;
    const float other = reverb->other_side;
    for (int32_t i = 0; i < frames; i++) {
        left[i] += wet[0][i] * same + wet[1][i] * other;
        right[i] += wet[1][i] * same + wet[0][i] * other;
        loud += fabsf(wet[0][i]) + fabsf(wet[1][i]) > QUIET;
    }
    reverb->loud = reverb->loud || loud > 0;
}

static void end_row(atc_reverb *reverb) {
    reverb->quiet_frames = reverb->loud ? 0 : reverb->quiet_frames + ATC_ROW_FRAMES;
    reverb->loud = false;
    reverb->row_place = 0;
    // Long enough for anything inside to have come out.
    if (reverb->quiet_frames > 2 * reverb->combs[2 * COMBS - 1].length) {
        atc_reverb_clear(reverb);
    }
}

void atc_reverb_add(atc_reverb *reverb, const float *input, float *left, float *right,
                    int32_t frames) {
    for (int32_t done = 0; done < frames;) {
        if (!reverb->sounding && !(fabsf(input[done]) > QUIET)) {
            done++;
            continue;
        }
        reverb->sounding = true;
        const int32_t run = atc_min32(frames - done, ATC_ROW_FRAMES - reverb->row_place);
        add_row(reverb, input + done, left + done, right + done, run);
        done += run;
        reverb->row_place += run;
        if (reverb->row_place == ATC_ROW_FRAMES) {
            end_row(reverb);
        }
    }
}

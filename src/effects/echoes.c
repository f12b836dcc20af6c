// The delay and the reverb.
#include "base/util.h"
#include "dsp/reverb.h"
#include "effects/delay_line.h"
#include "effects/indexes.h"
#include "effects/lfo.h"
#include "effects/quick_maths.h"
#include "effects/section.h"

#define LONGEST_DELAY_SECONDS 16
#define LONGEST_PRE_DELAY_SECONDS 0.25
#define TAP_FADE_SECONDS 0.03

// A place on a line. It moves by a crossfade, so a new time or tempo bends no pitch.
typedef struct tap {
    int32_t age, next_age;
    int32_t fade_place, fade_frames;
} tap;

static void tap_start(tap *self, int32_t age, double rate) {
    *self = (tap){.age = age, .next_age = age, .fade_frames = (int32_t)(TAP_FADE_SECONDS * rate)};
}

static inline atc_stereo tap_read(tap *self, const atc_delay_line *line, int32_t wanted_age) {
    atc_stereo frame = atc_delay_line_read(line, self->age);
    if (self->fade_place == 0) {
        if (wanted_age == self->age) {
            return frame;
        }
        self->next_age = wanted_age;
    }
    const atc_stereo next = atc_delay_line_read(line, self->next_age);
    const double amount = (double)++self->fade_place / self->fade_frames;
    for (int32_t side = 0; side < 2; side++) {
        frame.side[side] = atc_blend(frame.side[side], next.side[side], amount);
    }
    if (self->fade_place == self->fade_frames) {
        self->age = self->next_age;
        self->fade_place = 0;
    }
    return frame;
}

static double tap_seconds(const tap *self, double rate) {
    return atc_max32(self->age, self->next_age) / rate;
}

static void design_cuts(atc_section cuts[2], double low_hertz, double high_hertz, double rate) {
    cuts[0] = atc_section_design(atc_quick_warp(low_hertz, rate), ATC_BUTTERWORTH_DAMPING,
                                 ATC_PASS_HIGH(ATC_BUTTERWORTH_DAMPING));
    cuts[1] =
        atc_section_design(atc_quick_warp(high_hertz, rate), ATC_BUTTERWORTH_DAMPING, ATC_PASS_LOW);
}

static inline atc_stereo cut(const atc_section cuts[2], atc_section_state state[2],
                             atc_stereo frame) {
    return atc_section_step(&cuts[1], &state[1], atc_section_step(&cuts[0], &state[0], frame));
}

typedef struct delay {
    atc_processor base;
    atc_delay_line line;
    tap tap;
    atc_section cuts[2];
    atc_section_state state[2];
} delay;

static bool create_delay(atc_processor *base, atc_arena *arena, atc_cpu cpu) {
    (void)cpu;
    return atc_delay_line_create(&((delay *)base)->line, arena,
                                 (int32_t)(LONGEST_DELAY_SECONDS * base->rate));
}

static void clear_delay(atc_processor *base) {
    atc_delay_line_clear(&((delay *)base)->line);
}

static void update_delay(atc_processor *base, uint32_t changed) {
    (void)changed;
    design_cuts(((delay *)base)->cuts, base->values[DELAY_LOW_CUT], base->values[DELAY_HIGH_CUT],
                base->rate);
}

static int32_t delay_frames(const atc_processor *base, double tempo) {
    const double *targets = base->targets;
    double seconds = targets[DELAY_TIME] / 1000;
    if (targets[DELAY_SYNC] != 0) {
        seconds = atc_division_beats(targets[DELAY_DIVISION], targets[DELAY_FEEL]) * 60 / tempo;
    }
    while (seconds > LONGEST_DELAY_SECONDS) {
        seconds /= 2; // which keeps the echoes in time
    }
    return atc_max32((int32_t)(seconds * base->rate + 0.5), 1);
}

static void run_delay(atc_processor *base, const atc_span *span) {
    delay *self = (delay *)base;
    const int32_t age = delay_frames(base, span->tempo);
    if (base->fresh) {
        tap_start(&self->tap, age, base->rate);
    }
    const double feedback = base->values[DELAY_FEEDBACK] / 100;
    const double crossed = base->values[DELAY_PING_PONG];
    const double width = base->values[DELAY_WIDTH] / 100;
    for (int32_t i = 0; i < span->frames; i++) {
        const double *in = span->audio[i].side;
        const atc_stereo echo =
            cut(self->cuts, self->state, tap_read(&self->tap, &self->line, age));
        const double left = feedback * echo.side[0];
        const double right = feedback * echo.side[1];
        const atc_stereo fed = {{atc_blend(in[0] + left, (in[0] + in[1]) / 2 + right, crossed),
                                 atc_blend(in[1] + right, left, crossed)}};
        atc_delay_line_write(&self->line, fed);
        span->audio[i] = atc_stereo_widen(echo, width);
    }
    base->hidden_seconds = tap_seconds(&self->tap, base->rate) + ATC_RINGING_SECONDS;
}

const atc_algorithm atc_delay_algorithm = {ATC_WITH_STATE(delay), .create = create_delay,
                                           .clear = clear_delay, .update = update_delay,
                                           .run = run_delay};

typedef struct reverb {
    atc_processor base;
    atc_reverb *room;
    atc_delay_line line;
    tap tap;
    atc_section cuts[2];
    atc_section_state state[2];
} reverb;

static atc_reverb_settings room_settings(const double *values) {
    return (atc_reverb_settings){.size = (float)(values[REVERB_SIZE] / 100),
                                 .damping = (float)(values[REVERB_DAMPING] / 100),
                                 .width = (float)(values[REVERB_WIDTH] / 100)};
}

static bool create_reverb(atc_processor *base, atc_arena *arena, atc_cpu cpu) {
    reverb *self = (reverb *)base;
    self->room = atc_reverb_create(arena, (int32_t)base->rate, cpu, room_settings(base->values));
    return self->room != NULL &&
           atc_delay_line_create(&self->line, arena,
                                 (int32_t)(LONGEST_PRE_DELAY_SECONDS * base->rate) + 2);
}

static void clear_reverb(atc_processor *base) {
    reverb *self = (reverb *)base;
    atc_delay_line_clear(&self->line);
    atc_reverb_clear(self->room);
}

static void update_reverb(atc_processor *base, uint32_t changed) {
    reverb *self = (reverb *)base;
    if ((changed & (1U << REVERB_SIZE | 1U << REVERB_DAMPING | 1U << REVERB_WIDTH)) != 0) {
        atc_reverb_set(self->room, room_settings(base->values));
    }
    design_cuts(self->cuts, base->values[REVERB_LOW_CUT], base->values[REVERB_HIGH_CUT],
                base->rate);
}

static void run_reverb(atc_processor *base, const atc_span *span) {
    reverb *self = (reverb *)base;
    const int32_t age = (int32_t)(base->targets[REVERB_PRE_DELAY] / 1000 * base->rate + 0.5) + 1;
    if (base->fresh) {
        tap_start(&self->tap, age, base->rate);
    }
    float input[ATC_SPAN_FRAMES];
    float wet[2][ATC_SPAN_FRAMES];
    for (int32_t i = 0; i < span->frames; i++) {
        atc_delay_line_write(&self->line, cut(self->cuts, self->state, span->audio[i]));
        const atc_stereo late = tap_read(&self->tap, &self->line, age);
        input[i] = (float)((late.side[0] + late.side[1]) / 2);
        wet[0][i] = wet[1][i] = 0;
    }
    atc_reverb_add(self->room, input, wet[0], wet[1], span->frames);
    for (int32_t i = 0; i < span->frames; i++) {
        span->audio[i] = (atc_stereo){{wet[0][i], wet[1][i]}};
    }
    base->hidden_seconds = tap_seconds(&self->tap, base->rate) + 2 * ATC_RINGING_SECONDS;
}

const atc_algorithm atc_reverb_algorithm = {ATC_WITH_STATE(reverb), .create = create_reverb,
                                            .clear = clear_reverb, .update = update_reverb,
                                            .run = run_reverb};

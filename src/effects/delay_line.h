// Stereo sound from a while ago. Clearing takes no time, however long the line.
#ifndef ATC_EFFECTS_DELAY_LINE_H
#define ATC_EFFECTS_DELAY_LINE_H

#include "effects/processor.h"

typedef struct atc_delay_line {
    float *samples;
    int32_t length, place;
    bool wrapped; // until then, everything from `place` on counts as silence
} atc_delay_line;

static inline bool atc_delay_line_create(atc_delay_line *line, atc_arena *arena, int32_t length) {
    *line = (atc_delay_line){
        .samples = atc_arena_allocate(arena, 2 * (size_t)length, sizeof(float)), .length = length};
    return line->samples != NULL;
}

static inline void atc_delay_line_clear(atc_delay_line *line) {
    line->place = 0;
    line->wrapped = false;
}

// Age 1 is the frame last written, and `length` the oldest.
static inline atc_stereo atc_delay_line_read(const atc_delay_line *line, int32_t age) {
    int32_t place = line->place - age;
    if (place < 0) {
        if (!line->wrapped) {
            return (atc_stereo){{0, 0}};
        }
        place += line->length;
    }
    return (atc_stereo){{line->samples[2 * place], line->samples[2 * place + 1]}};
}

// Faint sound is stored as silence, which ends any feedback.
static inline void atc_delay_line_write(atc_delay_line *line, atc_stereo frame) {
    for (int32_t side = 0; side < 2; side++) {
        line->samples[2 * line->place + side] =
            atc_to_sample(fabs(frame.side[side]) > ATC_FAINT ? frame.side[side] : 0);
    }
    if (++line->place == line->length) {
        line->place = 0;
        line->wrapped = true;
    }
}

#endif

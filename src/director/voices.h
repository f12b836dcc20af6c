// Voices: what the director has put on the music clock. One voice is one pass of a section, or one
// stinger, with its pickup and its tail.
#ifndef ATC_DIRECTOR_VOICES_H
#define ATC_DIRECTOR_VOICES_H

#include "base/bits.h"
#include "base/util.h"
#include "plan/plan.h"

#define ATC_MIN_VOICES 8
#define ATC_MAX_VOICES 64
#define ATC_RESERVED_VOICES 6 // that waiting stingers leave for the music itself

// Beyond this a float no longer counts a fade's frames exactly.
#define ATC_MAX_FADE_FRAMES (1 << 24)

typedef struct atc_fade {
    int64_t start; // ATC_NEVER for none
    int32_t frames;
    atc_fade_curve curve;
} atc_fade;

#define ATC_NO_FADE ((atc_fade){ATC_NEVER, 0, ATC_FADE_LINEAR})

static inline int64_t atc_fade_end(atc_fade fade) {
    return fade.start + fade.frames;
}

// Audio that came late gets more time at each attempt.
typedef struct atc_retry {
    int64_t not_before;
    int32_t misses;
} atc_retry;

#define ATC_MOST_LEAD_DOUBLINGS 5

typedef enum atc_stinger_stage {
    ATC_STINGER_NONE,    // the voice is a pass
    ATC_STINGER_WAITING, // for its quantum, which moves when the music's course does
    ATC_STINGER_BOUND,   // to the pending transition
    ATC_STINGER_DUE,     // certain, with its downbeat to come
    ATC_STINGER_SOUNDED,
} atc_stinger_stage;

typedef struct atc_voice {
    uint32_t serial; // tells the users of one slot apart
    int32_t section;
    int64_t origin;     // the section's frame 0
    int64_t start, end; // it sounds in between
    int32_t tail_point; // the marker at which the body gives way to that marker's tails, or -1
    atc_fade rise, fall;
    atc_fade cut;         // a short fade on top of the others
    int64_t passes_after; // how many more of a loop may follow it under `fall`
    uint8_t takes[ATC_MAX_LAYERS];

    atc_stinger_stage stinger;
    bool placed; // a waiting stinger has found its quantum
    atc_quantum quantum;
    int32_t every;
    atc_retry retry;
} atc_voice;

typedef struct atc_voices {
    atc_voice slots[ATC_MAX_VOICES];
    uint64_t used; // a bit for each slot
    int32_t limit;
    uint32_t last_serial;
    uint32_t changes; // counts voices added, removed or moved
    uint64_t stolen;
} atc_voices;

// Takes a free slot, making room by cutting the oldest voice outside `essential`.
int32_t atc_voices_take(atc_voices *voices, uint64_t essential, int64_t now, int32_t cut_frames);

void atc_voices_remove(atc_voices *voices, int32_t slot);

// Fades a voice out from `now`, or removes it if it has not started. -1 is fine.
void atc_voices_cut(atc_voices *voices, int32_t slot, int64_t now, int32_t frames);

// Moves a voice that has not started, with its fades.
void atc_voices_shift(atc_voices *voices, int32_t slot, int64_t frames);

// The slots whose voices began before `now` and have not ended.
uint64_t atc_voices_started(const atc_voices *voices, int64_t now);

#endif

// The director: a state machine over a plan that decides what sounds when. It knows no samples and
// never allocates once created. Its frames are those of the music clock, which stops in a pause.
//
// Drive it by giving the frame's commands, calling atc_director_step if `now` has reached `wake`,
// and then moving `now` forward as far as `wake`. Between two steps no voice starts or ends, and no
// fade or ramp does.
#ifndef ATC_DIRECTOR_DIRECTOR_H
#define ATC_DIRECTOR_DIRECTOR_H

#include "attacca/player.h"
#include "director/choice.h"
#include "director/levels.h"
#include "director/parameters.h"
#include "director/voices.h"
#include "plan/plan.h"

// The control grid's step; a quarter of it at low rates.
#define ATC_TICK_FRAMES 64

// Ninety years at the highest rate, which leaves room for any sum of frames.
#define ATC_MAX_CLOCK ((int64_t)1 << 49)

#define ATC_MAX_GAIN_DB 24
#define ATC_MAX_GAIN 16

typedef enum atc_phase {
    ATC_PHASE_IDLE,
    ATC_PHASE_STARTING, // waiting for the first audio
    ATC_PHASE_PLAYING,
    ATC_PHASE_FINISHING, // an authored end rings out
    ATC_PHASE_STOPPING,
} atc_phase;

// The section that is playing.
typedef struct atc_current {
    int32_t section, voice;
    int64_t origin;        // this pass's downbeat
    int64_t entered_at;    // the boundary that it was entered on
    int64_t pass;          // from 1
    int64_t passes_before; // those that no longer count towards a loop count
    bool announced;
    int32_t segment_to; // in a segment: what follows it, and where that is entered
    int64_t segment_entry;
    int64_t next_beat, next_beat_at;
    int32_t next_marker;
} atc_current;

typedef enum atc_request_kind {
    ATC_REQUEST_NONE,
    ATC_REQUEST_RULE,
    ATC_REQUEST_GOTO,
    ATC_REQUEST_STOP,
} atc_request_kind;

typedef enum atc_progress {
    ATC_PROGRESS_NEW,       // it has no boundary yet
    ATC_PROGRESS_DEFERRED,  // the section ends first
    ATC_PROGRESS_SCHEDULED, // it has a boundary and voices
    ATC_PROGRESS_COMMITTED, // one of them is sounding
} atc_progress;

typedef struct atc_transition {
    atc_request_kind kind;
    atc_progress progress;
    int32_t to, rule;
    atc_plan_move call; // a goto's or a stop's own settings
    atc_retry retry;

    int64_t boundary, commit_at;
    int32_t voice, stinger_voice;
    int64_t entry;      // into `to`
    bool natural;       // the body stops and a tail plays, instead of `fall`
    int32_t tail_point; // the marker whose tails play, or -1
    atc_fade fall;
} atc_transition;

typedef struct atc_section_memory {
    int64_t left_at;     // where a resume entry goes
    int64_t cools_until; // a stinger's next allowed downbeat
} atc_section_memory;

typedef struct atc_director_sink {
    void *context;
    void (*emit)(void *context, const atc_event *event);
    // 0 if a voice that is due can sound; else the frames until its audio can next arrive. Null
    // means always 0.
    int32_t (*lateness)(void *context, int32_t voice);
} atc_director_sink;

typedef struct atc_director {
    const atc_plan *plan;
    atc_director_sink sink;
    uint64_t seed;

    int64_t now, wake;
    int64_t tick_origin; // of the control grid, on which seeks and cutoffs move
    int32_t tick_frames;

    atc_phase phase;
    int64_t start_deadline, start_retry_at;
    atc_current current;
    int32_t next_voice; // the loop's or `then`'s coming pass, or -1
    int32_t previous;   // the playable section before this one, or -1
    atc_transition pending;

    atc_voices voices;
    atc_parameters parameters;
    atc_levels levels;
    atc_section_memory *sections;
    atc_choice_state *choices;

    int32_t *rules; // those whose `from` holds the current section
    int32_t rule_count;

    bool timeline_moved; // things that wait for a quantum must look for it again
    uint32_t entries;    // counts each section entered and each change of phase
    int64_t pass_began_at;
    uint64_t transitions, misses;
} atc_director;

atc_status atc_director_init(atc_director *director, atc_arena *arena, const atc_plan *plan,
                             uint64_t seed, int32_t max_voices, atc_director_sink sink);

void atc_director_step(atc_director *director);

// Commands, on frame `now`. Indexes are valid, and in a `call` whatever is *_DEFAULT, ATC_UNSET or
// -1 comes from the music.
void atc_director_play(atc_director *director, int32_t section, int64_t entry);
void atc_director_goto(atc_director *director, int32_t section, const atc_plan_move *call);
void atc_director_stinger(atc_director *director, int32_t stinger, const atc_plan_move *call);
void atc_director_stop(atc_director *director, const atc_plan_move *call);
void atc_director_cut(atc_director *director, int32_t fade_frames);
void atc_director_set(atc_director *director, int32_t parameter, float value, bool now);
void atc_director_set_layer(atc_director *director, int32_t layer, float gain,
                            const atc_plan_move *call);
void atc_director_reset_resume(atc_director *director, int32_t section); // -1 for all

// A call that changes nothing.
atc_plan_move atc_default_call(void);

static inline const atc_plan_section *atc_current_section(const atc_director *director) {
    return &director->plan->sections[director->current.section];
}

static inline int64_t atc_pass_end(const atc_director *director) {
    return director->current.origin + atc_current_section(director)->length;
}

// After this one.
static inline int64_t atc_passes_left(const atc_director *director) {
    const int32_t passes = atc_current_section(director)->passes;
    return passes == 0 ? ATC_NEVER
                       : passes - (director->current.pass - director->current.passes_before);
}

static inline bool atc_has_boundary(const atc_transition *transition) {
    return transition->kind != ATC_REQUEST_NONE && transition->progress >= ATC_PROGRESS_SCHEDULED;
}

static inline bool atc_has_section(const atc_director *director) {
    return director->phase == ATC_PHASE_STARTING || director->phase == ATC_PHASE_PLAYING;
}

// Whether any voice has begun to sound.
static inline bool atc_director_sounding(const atc_director *director) {
    return atc_voices_started(&director->voices, director->now) != 0;
}

// ATC_NEVER for a loop.
int64_t atc_last_pass_end(const atc_director *director);

// What follows the last pass. False at an authored end.
bool atc_section_after(const atc_director *director, int32_t *section, int64_t *entry);

// -1 when the rule leads nowhere but here.
int32_t atc_rule_destination(const atc_director *director, int32_t rule);

// Where a rule would enter its destination if it fired now. False if it could not fire.
bool atc_director_forecast(const atc_director *director, int32_t rule, int32_t *section,
                           int64_t *entry);

// The take that a stem of a section would play next.
int32_t atc_director_next_take(const atc_director *director, const atc_plan_stem *stem);

// The fade that hides a cut, 5 ms, and the ramp that follows a level, 10 ms.
static inline int32_t atc_cut_frames(int32_t sample_rate) {
    return sample_rate / 200;
}

static inline int32_t atc_ramp_frames(int32_t sample_rate) {
    return sample_rate / 100;
}

#endif

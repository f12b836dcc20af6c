// What the director's own files share.
#ifndef ATC_DIRECTOR_INTERNAL_H
#define ATC_DIRECTOR_INTERNAL_H

#include "director/director.h"

// Lowers `wake` to `frame`, if that is still to come.
static inline void atc_wake_at(atc_director *director, int64_t frame) {
    if (frame > director->now && frame < director->wake) {
        director->wake = frame;
    }
}

// director.c
atc_event atc_event_about(const atc_director *director, atc_event_type type, int32_t section);
void atc_emit(atc_director *director, atc_event event);
bool atc_misses(atc_director *director, int32_t voice, atc_retry *retry, int32_t section,
                int32_t rule);
void atc_start(atc_director *director, int32_t section, int64_t entry);
void atc_set_phase(atc_director *director, atc_phase phase);

// passes.c: the current section and what follows it by itself
int32_t atc_add_voice(atc_director *director, int32_t section, int64_t origin, int64_t start);
void atc_remember_takes(atc_director *director, const atc_voice *voice);
void atc_enter(atc_director *director, int32_t voice, int64_t at);
void atc_leave(atc_director *director);
void atc_prepare_next_pass(atc_director *director);
void atc_continue(atc_director *director);
void atc_repeat_fading_passes(atc_director *director);
void atc_announce(atc_director *director);
void atc_skip_announcements_before(atc_director *director, int64_t frame);

// quantum.c
int64_t atc_quantum_from(const atc_plan_section *section, int64_t origin, int64_t earliest,
                         atc_quantum quantum, int32_t every);
int64_t atc_projected_quantum(const atc_director *director, int64_t earliest, atc_quantum quantum,
                              int32_t every);
int64_t atc_entry_frame(const atc_director *director, const atc_plan_move *move, int32_t to,
                        int64_t left_at);
int32_t atc_fade_frames(const atc_plan_section *section, int64_t frame, double beats);

// rules.c
void atc_list_rules(atc_director *director);
void atc_run_rules(atc_director *director);
atc_plan_move atc_pending_move(const atc_director *director, int32_t *rule);

// transition.c
void atc_request(atc_director *director, atc_request_kind kind, int32_t to, int32_t rule,
                 const atc_plan_move *call);
void atc_cancel(atc_director *director, atc_reason reason);
void atc_advance_transition(atc_director *director);
void atc_land(atc_director *director);

// stingers.c
int32_t atc_add_stinger_voice(atc_director *director, int32_t stinger, int64_t downbeat);
bool atc_stinger_allowed(atc_director *director, int32_t slot);
int32_t atc_waiting_stingers(const atc_voices *voices);
void atc_run_stingers(atc_director *director);

// levels.c
void atc_levels_settle(atc_director *director);
void atc_run_levels(atc_director *director, bool on_tick);

#endif

// Plays scenes and judges what it hears.
#ifndef ATC_CHECK_LISTENER_H
#define ATC_CHECK_LISTENER_H

#include "check/graph.h"
#include "check/mixes.h"
#include "check/scene.h"
#include "check/signal.h"

typedef enum atc_fault_kind {
    ATC_FAULT_CLICK,     // where two pieces of audio meet
    ATC_FAULT_CUT_START, // a click where a stem of the coming section begins
    ATC_FAULT_CUT_END,   // a click where a stem of the scene's section ends
    ATC_FAULT_GAP,
    ATC_FAULT_PEAK,
    ATC_FAULT_JUMP,
    ATC_FAULT_KINDS,
} atc_fault_kind;

// The worst of its kind since the last report.
typedef struct atc_fault {
    int32_t places; // how many scenes had it; 0 for none
    double size;    // linear for clicks and peaks, seconds for gaps, LU for jumps
    atc_scene scene;
    float values[ATC_MAX_PARAMETERS];
    int64_t offset, frames;
    const char *file;     // the stem that is cut, or null
    int32_t last_section; // of the last scene that had it, so that one place counts once
    int64_t last_moment;
} atc_fault;

typedef struct atc_boundary_count {
    int32_t every; // what it was counted for
    int64_t count; // 0 until then
} atc_boundary_count;

// What has been learnt of a section.
typedef struct atc_heard {
    atc_peak peak; // by itself, from the downbeat
    int64_t rest;  // the longest silence between two of its sounds; ATC_NEVER if it has none
    atc_peak top;  // the highest with what follows by itself, from the moment of `top_scene`
    atc_scene top_scene;
    bool start_reported, end_reported;
    atc_boundary_count boundaries[ATC_QUANTUM_EXIT_MARKER + 1];
} atc_heard;

typedef struct atc_listener {
    atc_graph *graph;
    const atc_music *music;
    const atc_plan *plan;
    atc_findings *findings;
    atc_mixes mixes;
    atc_heard *heard;
    atc_fault faults[ATC_FAULT_KINDS];
    double ceiling; // linear
    float *buffer;  // for ATC_SCENE_SECONDS on each side
    ebur128_state *peak_meter;
    double work_done, work_in_all; // in seconds of audio, roughly
} atc_listener;

// What to judge a scene by.
enum {
    ATC_HEAR_CLICKS = 1,
    ATC_HEAR_PEAK = 2,
    ATC_HEAR_FLOW = 4, // gaps and jumps, which compare with the sections in the fullest mix
};

// sound.c: everything, in order.
void atc_check_sound(atc_graph *graph, const atc_music *music);
bool atc_listener_goes_on(atc_listener *listener, int32_t section, double seconds);

// passes.c and hearing.c. They note faults for atc_report_faults.
void atc_hear_section(atc_listener *listener, int32_t index);
void atc_hear_stem_ends(atc_listener *listener, atc_scene scene);
atc_stage atc_hear_scene(atc_listener *listener, const atc_scene *scene, uint32_t judged);

// faults.c
void atc_note_fault(atc_listener *listener, atc_fault_kind kind, const atc_scene *scene,
                    double size, int64_t offset, int64_t frames, const char *file);
void atc_report_faults(atc_listener *listener);

// boundaries.c: every rule at its boundaries.
double atc_boundaries_to_hear(atc_listener *listener);
void atc_hear_rules(atc_listener *listener);

int32_t atc_take_count(const atc_plan_section *section);

// Curves do not touch stingers.
static inline int32_t atc_mix_count(const atc_listener *listener, const atc_plan_section *section) {
    return section->kind == ATC_KIND_STINGER ? 1 : listener->mixes.count;
}

// The section that sounds first after a scene's seam.
static inline int32_t atc_scene_next(const atc_plan *plan, const atc_scene *scene) {
    if (scene->kind == ATC_SCENE_RULE && plan->rules[scene->rule].move.segment >= 0) {
        return plan->rules[scene->rule].move.segment;
    }
    return scene->to >= 0 ? scene->to : scene->section;
}

// What one seam counts for in `work_done`.
#define ATC_SEAM_WORK 6

#endif

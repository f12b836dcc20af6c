// What the editor plays: the document as it is, and a song's last bake.
#ifndef ATC_EDITOR_AUDITION_H
#define ATC_EDITOR_AUDITION_H

#include "attacca/arrangement.h"
#include "cli/click.h"
#include "editor/call.h"
#include "engine/engine.h"
#include "link/steering.h"
#include "plan/plan.h"

#include <stdatomic.h>

// A target is one of these, which are also slots of the output, or above them a game's id.
enum {
    ATC_TARGET_LIVE,
    ATC_TARGET_BAKED,
    ATC_TARGET_FIRST_GAME,
};

// A player with a click.
typedef struct atc_sounding {
    atc_player *player;
    const atomic_bool *clicking;
    // The audio thread's.
    atc_click click;
    atc_event beats[8];
    int32_t beat_count;
    int64_t frame;
} atc_sounding;

// A rule that is to be made to fire once the music has come near enough to its boundary.
typedef struct atc_seam {
    bool waiting;
    int32_t section, rule;
    int64_t entry, request; // frames from the section's downbeat
    int64_t after;          // the output frame up to which the player may be where it was before
    float values[ATC_MAX_PARAMETERS];
} atc_seam;

typedef struct atc_audition {
    int32_t target;
    atc_sounding *soundings[ATC_TARGET_FIRST_GAME]; // each may be null
    atc_engine *engine;                             // behind a song's live player
    bool engine_behind;                             // it has yet to take the newest song
    atc_project *project;
    atc_arrangement *arrangement;
    bool keeping; // the arrangement already plays the edit under way
    atomic_bool clicking;
    atc_seam seam;
} atc_audition;

// A song and an arrangement are followed at each edit, and a manifest at each review.
void atc_audition_follow(atc_editor *editor);
void atc_audition_follow_manifest(atc_editor *editor);

// Opens the last bake, and carries on in it if an earlier one was playing.
atc_status atc_audition_load_bake(atc_editor *editor, const atc_host *host);

// Stops the old target if it is one of the editor's own, and hands its parameters on.
void atc_audition_aim(atc_editor *editor, int32_t target);

// The target's; null for a game, and when there is none.
atc_player *atc_audition_player(const atc_audition *audition);

void atc_audition_tend(atc_editor *editor);
void atc_audition_close(atc_editor *editor);

// seam.c
atc_status atc_seam_play(atc_call *call, atc_player *player);
void atc_seam_tend(atc_seam *seam, atc_player *player);

// arranging.c
void atc_arranging_follow(atc_editor *editor);
void atc_arranging_close(atc_editor *editor);
atc_status atc_arranging_command(atc_call *call, const atc_steer *steer);
atc_status atc_arranging_keep(atc_editor *editor);
void atc_arranging_describe(const atc_audition *audition, struct json_object *now);

#endif

// One moment of the music, played by the real player without playing all that comes before it.
#ifndef ATC_CHECK_SCENE_H
#define ATC_CHECK_SCENE_H

#include "attacca/player.h"
#include "plan/music.h"

// The most that is played on each side of a moment.
#define ATC_SCENE_SECONDS 20

typedef enum atc_scene_kind {
    ATC_SCENE_ALONE, // one pass with its pickup and its tail
    ATC_SCENE_LOOP,  // a pass runs into the next
    ATC_SCENE_THEN,  // a section or a segment runs into `to`
    ATC_SCENE_RULE,  // a rule leaves for `to`
} atc_scene_kind;

typedef struct atc_scene {
    atc_scene_kind kind;
    int32_t section;
    int64_t moment;      // a frame of the section: the seam, if there is one
    int32_t to, rule;    // or -1
    int64_t entry;       // where a segment enters `to`, or where a rule resumes it
    int32_t stinger;     // one that the game plays on top, or -1
    int64_t stinger_at;  // its downbeat, from the moment
    int32_t take;        // of each stem, wrapped; the pass that follows has the next
    const float *values; // of every parameter
} atc_scene;

static inline atc_scene atc_scene_of(atc_scene_kind kind, int32_t section, int64_t moment) {
    return (atc_scene){
        .kind = kind, .section = section, .moment = moment, .to = -1, .rule = -1, .stinger = -1};
}

static inline const atc_plan_take *atc_take_of(const atc_plan_stem *stem, int32_t take) {
    return &stem->takes[take % stem->choice.count];
}

// A player of just the parts that a scene needs, so that its cost does not grow with the music.
// Frames count from the scene's moment.
typedef struct atc_stage {
    atc_player *player;
    int64_t now;
    int64_t first;                 // what lies before this is silence that the music does not have
    int64_t request, stinger_call; // when the game would speak; ATC_NEVER once it has
    // Of a rule's transition, once it has been asked for.
    bool on_time; // it lands on the moment
    int64_t entry, fade_frames;
} atc_stage;

// How much must be played before the moment for every pickup to be heard.
int64_t atc_scene_lead(const atc_plan *plan, const atc_scene *scene);

// Starts `before` frames ahead of the moment. Close the stage whatever the result.
atc_status atc_stage_open(atc_stage *stage, const atc_music *music, const atc_scene *scene,
                          int64_t before);
void atc_stage_render(atc_stage *stage, float *out, int64_t frames);
void atc_stage_close(atc_stage *stage);

// All three at once, into `out`, which holds `before + after` frames of stereo.
atc_status atc_play_scene(atc_stage *stage, const atc_music *music, const atc_scene *scene,
                          float *out, int64_t before, int64_t after);

// The parts of `music` that a scene needs, as music of its own that `music` must outlive. The
// scene's section comes first, `to` second and its stinger last; its rule loses its condition.
atc_status atc_excerpt_music(const atc_music *music, const atc_scene *scene, atc_music **excerpt);

#endif

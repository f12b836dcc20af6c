// No call starts a section midway, so the stage speaks to its player's director. An offline player
// has no other thread, which makes that safe.
#include "check/scene.h"

#include "director/internal.h"
#include "player/player.h"

static atc_director *director_of(const atc_stage *stage) {
    return &stage->player->audio.deck->director;
}

static int64_t pickup_of(const atc_plan *plan, int32_t section) {
    return section < 0 ? 0 : plan->sections[section].pickup;
}

int64_t atc_scene_lead(const atc_plan *plan, const atc_scene *scene) {
    int64_t lead = pickup_of(plan, scene->kind == ATC_SCENE_LOOP ? scene->section : scene->to);
    if (scene->kind == ATC_SCENE_RULE) {
        const atc_plan_move *move = &plan->rules[scene->rule].move;
        lead = atc_max64(lead,
                         atc_max64(pickup_of(plan, move->segment), pickup_of(plan, move->stinger)));
    }
    if (scene->stinger >= 0) {
        lead = atc_max64(lead, pickup_of(plan, scene->stinger) - scene->stinger_at);
    }
    return lead;
}

// The last frame on which a request still lands on the moment.
static int64_t request_frame(const atc_director *director, int64_t moment) {
    const atc_plan *plan = director->plan;
    const atc_plan_move *move = &plan->rules[0].move;
    int32_t first = move->segment;
    if (first < 0 && atc_entry_frame(director, move, 1, moment) == 0) {
        first = 1;
    }
    return -atc_max64(pickup_of(plan, first), pickup_of(plan, move->stinger));
}

static void start(atc_stage *stage, const atc_scene *scene) {
    atc_director *director = director_of(stage);
    const atc_plan_section *section = &director->plan->sections[0];
    int64_t entry = scene->moment + stage->now;
    if (section->passes == 0) {
        entry = (entry % section->length + section->length) % section->length;
    }
    // A pass starts on its downbeat only by way of its pickup, and never past its end.
    const int64_t possible =
        section->passes == 0 ? atc_max64(entry, 1) : atc_min64(entry, section->length - 1);
    const int64_t frame = possible > 0 ? possible : -section->pickup;
    stage->first = stage->now + frame - entry;
    atc_start(director, 0, atc_max64(frame, 0));
    if (scene->kind == ATC_SCENE_THEN) {
        director->current.segment_to = 1;
        director->current.segment_entry = scene->entry;
    } else if (scene->kind == ATC_SCENE_RULE) {
        director->sections[1].left_at = scene->entry;
        stage->request = atc_max64(request_frame(director, scene->moment), stage->first);
    }
}

static void speak(atc_stage *stage) {
    atc_director *director = director_of(stage);
    atc_plan_move call = atc_default_call();
    if (stage->now >= stage->request) {
        stage->request = ATC_NEVER;
        atc_director_goto(director, 1, &call);
        atc_advance_transition(director);
        const atc_transition *pending = &director->pending;
        stage->on_time =
            atc_has_boundary(pending) && pending->boundary - director->now == -stage->now;
        stage->entry = pending->entry;
        stage->fade_frames = pending->fall.frames;
    }
    if (stage->now >= stage->stinger_call) {
        stage->stinger_call = ATC_NEVER;
        call.quantum = ATC_QUANTUM_IMMEDIATE;
        atc_director_stinger(director, director->plan->section_count - 1, &call);
    }
}

// Plays up to `end`, from `first` on.
static void play(atc_stage *stage, float *out, int64_t end) {
    while (stage->now < end) {
        speak(stage);
        const int64_t until = atc_min64(end, atc_min64(stage->request, stage->stinger_call));
        atc_player_render(stage->player, out, (size_t)(until - stage->now));
        out += 2 * (until - stage->now);
        stage->now = until;
    }
}

atc_status atc_stage_open(atc_stage *stage, const atc_music *music, const atc_scene *scene,
                          int64_t before) {
    *stage = (atc_stage){.now = -before,
                         .request = ATC_NEVER,
                         .stinger_call = ATC_NEVER,
                         .on_time = scene->kind != ATC_SCENE_RULE,
                         .entry = scene->entry};
    atc_music *excerpt = NULL;
    ATC_TRY(atc_excerpt_music(music, scene, &excerpt));
    atc_player_options options = atc_player_options_defaults();
    options.streaming = ATC_STREAMING_OFFLINE;
    options.cpu = music->cpu;
    options.command_capacity = 1;
    options.event_capacity = 1;
    const atc_status status = atc_player_create(excerpt, &options, &stage->player);
    atc_music_close(excerpt);
    ATC_TRY(status);
    start(stage, scene);
    if (scene->stinger >= 0) {
        stage->stinger_call = scene->stinger_at - pickup_of(&music->plan, scene->stinger);
    }
    // What lies between the player's start and the first frame asked for is dropped.
    enum {
        STRIDE = 1024
    };
    float dropped[2 * STRIDE];
    for (stage->now = atc_min64(stage->first, -before); stage->now < -before;) {
        play(stage, dropped, atc_min64(stage->now + STRIDE, -before));
    }
    return ATC_OK;
}

void atc_stage_render(atc_stage *stage, float *out, int64_t frames) {
    const int64_t end = stage->now + frames;
    const int64_t silent = atc_max64(atc_min64(stage->first, end) - stage->now, 0);
    memset(out, 0, (size_t)silent * 2 * sizeof *out);
    stage->now += silent;
    play(stage, out + 2 * silent, end);
}

void atc_stage_close(atc_stage *stage) {
    if (stage->player != NULL) {
        atc_event event;
        (void)atc_player_poll(stage->player, &event); // reports stems that could not be read
    }
    atc_player_destroy(stage->player);
    stage->player = NULL;
}

atc_status atc_play_scene(atc_stage *stage, const atc_music *music, const atc_scene *scene,
                          float *out, int64_t before, int64_t after) {
    const atc_status status = atc_stage_open(stage, music, scene, before);
    if (status == ATC_OK) {
        atc_stage_render(stage, out, before + after);
    }
    atc_stage_close(stage);
    return status;
}

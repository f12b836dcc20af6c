// Copies the few sections of a scene into a plan of their own, which shares the music's audio.
#include "check/scene.h"

enum {
    MOST_SECTIONS = 5, // two, a segment, the rule's stinger and the game's
    TAKES = 2,         // this pass's and the next's
    MOST_SOURCES = MOST_SECTIONS * ATC_MAX_LAYERS * TAKES * 2 + ATC_MAX_LAYERS,
};

typedef struct parts {
    const atc_music *whole;
    atc_music *music;
    atc_plan_section sections[MOST_SECTIONS];
    atc_plan_stem stems[MOST_SECTIONS][ATC_MAX_LAYERS];
    atc_plan_take takes[MOST_SECTIONS][ATC_MAX_LAYERS][TAKES];
    const atc_source *sources[MOST_SOURCES];
    atc_plan_parameter parameters[ATC_MAX_PARAMETERS];
    atc_plan_marker exit, entry;
    int32_t exit_tails[ATC_MAX_LAYERS];
    atc_plan_rule rule;
} parts;

static int32_t add_source(parts *copy, int32_t source) {
    if (source < 0) {
        return -1;
    }
    int32_t index = 0;
    while (index < copy->music->source_count &&
           copy->sources[index] != copy->whole->sources[source]) {
        index++;
    }
    copy->sources[index] = copy->whole->sources[source];
    copy->music->source_count = atc_max32(copy->music->source_count, index + 1);
    return index;
}

static int32_t add_section(parts *copy, int32_t original, int32_t take) {
    if (original < 0) {
        return -1;
    }
    atc_plan *plan = &copy->music->plan;
    const int32_t index = plan->section_count++;
    atc_plan_section *section = &copy->sections[index];
    *section = copy->whole->plan.sections[original];
    for (int32_t i = 0; i < section->stem_count; i++) {
        atc_plan_take *takes = copy->takes[index][i];
        for (int32_t k = 0; k < TAKES; k++) {
            takes[k] = *atc_take_of(&section->stems[i], take + k);
            takes[k].body = add_source(copy, takes[k].body);
            takes[k].tail = add_source(copy, takes[k].tail);
        }
        copy->stems[index][i] = (atc_plan_stem){
            section->stems[i].layer,
            takes,
            {.count = TAKES, .order = ATC_ORDER_SEQUENCE, .state = plan->choice_state_count++},
        };
    }
    section->stems = copy->stems[index];
    section->then_choice = (atc_plan_choice){0};
    section->marker_count = 0;
    section->cooldown = 0;
    return index;
}

// Of all the markers, only the one that is left by and the one that is entered by matter.
static void add_markers(parts *copy, const atc_scene *scene) {
    const atc_plan_section *from = &copy->whole->plan.sections[scene->section];
    copy->exit = (atc_plan_marker){.name = "", .frame = scene->moment, .exit = true};
    for (int32_t i = 0; i < from->marker_count && !copy->exit.tail_point; i++) {
        const atc_plan_marker *marker = &from->markers[i];
        if (marker->frame == scene->moment && marker->tail_point) {
            for (int32_t k = 0; k < from->stem_count; k++) {
                copy->exit_tails[k] = add_source(copy, marker->tails[k]);
            }
            copy->exit.tail_point = true;
            copy->exit.tails = copy->exit_tails;
            copy->exit.tail_frames = marker->tail_frames;
        }
    }
    copy->sections[0].markers = &copy->exit;
    copy->sections[0].marker_count = scene->moment < from->length ? 1 : 0;

    atc_plan_move *move = &copy->rule.move;
    if (move->entry == ATC_ENTRY_MARKER && move->entry_marker >= 0) {
        const atc_plan_section *to = &copy->whole->plan.sections[scene->to];
        copy->entry = (atc_plan_marker){.name = "", .frame = to->markers[move->entry_marker].frame};
        copy->sections[1].markers = &copy->entry;
        copy->sections[1].marker_count = 1;
        move->entry_marker = 0;
    }
}

static void add_rule(parts *copy, const atc_scene *scene) {
    atc_plan_move move = copy->whole->plan.rules[scene->rule].move;
    move.segment = add_section(copy, move.segment, scene->take);
    move.stinger = add_section(copy, move.stinger, scene->take);
    copy->rule = (atc_plan_rule){.to = 1, .from_any = true, .move = move};
    copy->music->plan.rule_count = 1;
    add_markers(copy, scene);
}

atc_status atc_excerpt_music(const atc_music *music, const atc_scene *scene, atc_music **excerpt) {
    atc_music_options options = atc_music_options_defaults();
    options.host = &music->host;
    options.cpu = music->cpu;
    ATC_TRY(atc_music_begin(music->path, &options, excerpt));
    parts *copy = atc_arena_allocate(&(*excerpt)->arena, 1, sizeof *copy);
    if (copy == NULL) {
        atc_music_close(*excerpt);
        return ATC_OUT_OF_MEMORY;
    }
    copy->whole = music;
    copy->music = *excerpt;
    copy->music->sources = copy->sources;
    copy->music->plan = (atc_plan){
        .uid = "",
        .sample_rate = music->plan.sample_rate,
        .sections = copy->sections,
        .layers = music->plan.layers,
        .layer_count = music->plan.layer_count,
        .parameters = copy->parameters,
        .parameter_count = music->plan.parameter_count,
        .rules = &copy->rule,
    };
    for (int32_t i = 0; i < music->plan.parameter_count; i++) {
        copy->parameters[i] = music->plan.parameters[i];
        copy->parameters[i].initial = scene->values[i];
    }
    atc_plan_section *first = &copy->sections[add_section(copy, scene->section, scene->take)];
    const bool repeats =
        scene->kind == ATC_SCENE_LOOP || (scene->kind == ATC_SCENE_RULE && first->passes != 1);
    first->passes = repeats ? 0 : 1;
    first->kind = ATC_KIND_SECTION;
    (void)add_section(copy, scene->to, scene->take + 1);
    if (scene->kind == ATC_SCENE_RULE) {
        add_rule(copy, scene);
    }
    (void)add_section(copy, scene->stinger, scene->take);
    return ATC_OK;
}

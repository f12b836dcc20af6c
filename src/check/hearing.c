// What one section, or one scene, sounds like.
#include "check/listener.h"

enum {
    CONTEXT_SECONDS = 3, // short-term loudness, as EBU R 128 has it
    LONG_SILENCE_SECONDS = 2,
    GAPS_PER_SECOND = 100, // the shortest gap is 10 ms
    MOST_EDGES = 1 + 4 * ATC_MAX_LAYERS,
};

// The frames, from a scene's moment, on which some audio is cut.
typedef struct edges {
    int64_t frames[MOST_EDGES];
    atc_fault_kind kinds[MOST_EDGES];
    const char *files[MOST_EDGES];
    int32_t count;
} edges;

static void add_edge(edges *list, int64_t frame, atc_fault_kind kind, const char *file) {
    for (int32_t i = 0; i < list->count; i++) {
        if (list->frames[i] == frame) {
            return;
        }
    }
    list->frames[list->count] = frame;
    list->kinds[list->count] = kind;
    list->files[list->count++] = file;
}

static void add_end(const atc_listener *listener, edges *list, int32_t source, int64_t start,
                    int64_t limit) {
    if (source >= 0) {
        const atc_source *audio = listener->music->sources[source];
        add_edge(list, atc_min64(start + audio->frames, limit), ATC_FAULT_CUT_END, audio->path);
    }
}

static void add_ends(const atc_listener *listener, const atc_scene *scene, edges *list) {
    const atc_plan_section *section = &listener->plan->sections[scene->section];
    const int64_t end = section->length - scene->moment;
    for (int32_t i = 0; i < section->stem_count; i++) {
        const atc_plan_take *take = atc_take_of(&section->stems[i], scene->take);
        add_end(listener, list, take->body, -take->entry - scene->moment,
                take->has_tail ? end : ATC_NEVER);
        add_end(listener, list, take->has_tail ? take->tail : -1, end, ATC_NEVER);
    }
}

static const atc_plan_marker *tail_point_of(const atc_plan *plan, const atc_scene *scene) {
    const atc_plan_section *section = &plan->sections[scene->section];
    for (int32_t i = 0; scene->kind == ATC_SCENE_RULE && i < section->marker_count; i++) {
        if (section->markers[i].tail_point && section->markers[i].frame == scene->moment) {
            return &section->markers[i];
        }
    }
    return NULL;
}

static void list_edges(const atc_listener *listener, const atc_scene *scene, edges *list) {
    const atc_plan *plan = listener->plan;
    if (scene->kind != ATC_SCENE_ALONE) {
        add_edge(list, 0, ATC_FAULT_CLICK, NULL);
        const atc_plan_section *next = &plan->sections[atc_scene_next(plan, scene)];
        for (int32_t i = 0; i < next->stem_count; i++) {
            const atc_plan_take *take = atc_take_of(&next->stems[i], scene->take + 1);
            if (take->body >= 0) {
                add_edge(list, -take->entry, ATC_FAULT_CUT_START,
                         listener->music->sources[take->body]->path);
            }
        }
    }
    add_ends(listener, scene, list);
    const atc_plan_marker *marker = tail_point_of(plan, scene);
    for (int32_t i = 0; marker != NULL && i < plan->sections[scene->section].stem_count; i++) {
        add_end(listener, list, marker->tails[i], 0, ATC_NEVER);
    }
}

static void judge_clicks(atc_listener *listener, const atc_scene *scene, const atc_sound *sound) {
    edges list = {0};
    list_edges(listener, scene, &list);
    const int64_t margin = sound->rate / 20;
    for (int32_t i = 0; i < list.count; i++) {
        const int64_t frame = list.frames[i];
        const bool in_view = scene->kind == ATC_SCENE_ALONE
                                 ? frame == 0
                                 : frame > sound->first && frame + margin < sound->end;
        const double step = in_view ? atc_click_at(sound, list.frames, list.count, i) : 0;
        if (step > 0) {
            atc_note_fault(listener, list.kinds[i], scene, step, frame, 0, list.files[i]);
        }
    }
}

static void judge_peak(atc_listener *listener, const atc_scene *scene, const atc_sound *sound) {
    atc_heard *heard = &listener->heard[scene->section];
    const bool by_itself = scene->rule < 0 && scene->stinger < 0;
    const double known = by_itself ? fmin(heard->top.height, listener->ceiling) : listener->ceiling;
    atc_peak peak = {known, 0};
    atc_raise_peak(listener->peak_meter, sound, &peak);
    if (by_itself && peak.height > heard->top.height) {
        heard->top = peak;
        heard->top_scene = *scene;
    }
    // A part that is too high by itself has been named already; the seam is, if it adds 1 dB.
    const int32_t parts[] = {
        scene->section, scene->to, atc_scene_next(listener->plan, scene), scene->stinger,
        scene->rule < 0 ? -1 : listener->plan->rules[scene->rule].move.stinger};
    bool is_new = peak.height > listener->ceiling;
    for (size_t i = 0; i < ATC_COUNT(parts); i++) {
        const double own = parts[i] < 0 ? 0 : listener->heard[parts[i]].peak.height;
        is_new = is_new && (own <= listener->ceiling || peak.height > 1.122 * own);
    }
    if (is_new) {
        atc_note_fault(listener, ATC_FAULT_PEAK, scene, peak.height, peak.frame, 0, NULL);
    }
}

static atc_silence silence_at_seam(const atc_sound *sound, int64_t fade_frames) {
    const int64_t reach = sound->rate / GAPS_PER_SECOND;
    return atc_silence_around(sound, -reach, fade_frames + reach);
}

// Files that all end before their section does are a sign of a wrong tempo or bar count.
static bool runs_out(const atc_listener *listener, const atc_scene *scene) {
    edges list = {0};
    add_ends(listener, scene, &list);
    bool early = list.count > 0;
    for (int32_t i = 0; i < list.count; i++) {
        early = early && list.frames[i] < -listener->plan->sample_rate / 10;
    }
    return early;
}

// Music has rests. A gap is longer than any inside the two sections, and it breaks the sound off,
// goes on for long, or is not in the files.
static void judge_gap(atc_listener *listener, const atc_scene *scene, const atc_sound *sound,
                      int64_t fade_frames) {
    const int64_t shortest = sound->rate / GAPS_PER_SECOND;
    const int64_t rest = atc_max64(listener->heard[scene->section].rest,
                                   listener->heard[atc_scene_next(listener->plan, scene)].rest);
    const atc_silence silence = silence_at_seam(sound, fade_frames);
    if (silence.frames >= shortest + rest * 3 / 2 &&
        (silence.abrupt || runs_out(listener, scene) ||
         silence.frames >= (int64_t)LONG_SILENCE_SECONDS * sound->rate)) {
        atc_note_fault(listener, ATC_FAULT_GAP, scene, (double)silence.frames / sound->rate,
                       silence.start, silence.frames, NULL);
    }
}

static double overall_change(const atc_listener *listener, const atc_scene *scene) {
    const atc_section_level *levels = listener->findings->levels;
    return levels[atc_scene_next(listener->plan, scene)].loudness - levels[scene->section].loudness;
}

// A phrase may die away and the next start strongly, so the sections as wholes must differ too. A
// loop is one section, and there only a drop counts.
static bool may_jump(const atc_listener *listener, const atc_scene *scene) {
    return scene->kind == ATC_SCENE_LOOP ||
           fabs(overall_change(listener, scene)) >= listener->graph->options->largest_jump / 2;
}

static void judge_jump(atc_listener *listener, const atc_scene *scene, const atc_sound *sound) {
    const double limit = listener->graph->options->largest_jump;
    const int64_t span = (int64_t)CONTEXT_SECONDS * sound->rate;
    const bool rises = overall_change(listener, scene) > 0;
    // Tails and fades hide a drop for a while.
    const int64_t from = rises ? 0 : atc_min64(span, sound->end) / 3;
    const double jump = atc_loudness(sound, from, span) - atc_loudness(sound, -span, 0);
    if (isfinite(jump) && (rises ? jump : -jump) > limit) {
        atc_note_fault(listener, ATC_FAULT_JUMP, scene, jump, 0, 0, NULL);
    }
}

static void judge_flow(atc_listener *listener, const atc_scene *scene, const atc_stage *stage,
                       atc_sound sound) {
    const int32_t next = atc_scene_next(listener->plan, scene);
    if (listener->heard[scene->section].rest == ATC_NEVER ||
        listener->heard[next].rest == ATC_NEVER) {
        return;
    }
    // What follows the next section is another scene's business.
    const int64_t entry = next == scene->to ? stage->entry : 0;
    if (scene->kind != ATC_SCENE_LOOP) {
        sound.end =
            atc_min64(sound.end, atc_playing_length(&listener->plan->sections[next]) - entry);
    }
    judge_gap(listener, scene, &sound, stage->fade_frames);
    if (may_jump(listener, scene)) {
        judge_jump(listener, scene, &sound);
    }
}

static int64_t whole_length(const atc_plan *plan, int32_t section) {
    return section < 0 ? 0 : plan->sections[section].length + plan->sections[section].tail;
}

// Until the tails, the fades and the stingers of a scene are over.
static int64_t aftermath(const atc_plan *plan, const atc_scene *scene) {
    const atc_plan_section *section = &plan->sections[scene->section];
    int64_t frames = scene->moment == section->length ? section->tail : 0;
    if (scene->kind == ATC_SCENE_RULE) {
        const atc_plan_move *move = &plan->rules[scene->rule].move;
        const atc_plan_marker *marker = tail_point_of(plan, scene);
        const double beats = fmax(fmax(move->fade_out_beats, move->fade_in_beats), 0);
        frames = atc_max64(frames, atc_grid_span(section->grid, 0, beats));
        frames = atc_max64(frames, marker == NULL ? 0 : marker->tail_frames);
        frames = atc_max64(frames, whole_length(plan, move->stinger));
    }
    return atc_max64(frames, scene->stinger_at + whole_length(plan, scene->stinger));
}

// Plays at least `context` frames on each side. The sound is of no use unless it is on time.
static atc_sound play(atc_listener *listener, const atc_scene *scene, int64_t context,
                      atc_stage *stage) {
    const atc_plan *plan = listener->plan;
    const int64_t margin = plan->sample_rate / 10;
    const int64_t most = (int64_t)ATC_SCENE_SECONDS * plan->sample_rate;
    const int64_t before =
        atc_min64(atc_max64(atc_scene_lead(plan, scene) + margin, context), most);
    const int64_t after = atc_min64(atc_max64(aftermath(plan, scene) + margin, context), most);
    const atc_status status =
        atc_play_scene(stage, listener->music, scene, listener->buffer, before, after);
    if (status != ATC_OK) {
        listener->findings->status = status;
        stage->on_time = false;
    }
    return (atc_sound){listener->buffer + 2 * before, atc_max64(stage->first, -before), after,
                       plan->sample_rate};
}

atc_stage atc_hear_scene(atc_listener *listener, const atc_scene *scene, uint32_t judged) {
    const int64_t rate = listener->plan->sample_rate;
    const bool flow = (judged & ATC_HEAR_FLOW) != 0;
    // Most seams can be passed on half a second, which makes a check several times faster.
    const bool at_length = flow && may_jump(listener, scene);
    atc_stage stage;
    atc_sound sound = play(listener, scene, at_length ? CONTEXT_SECONDS * rate : rate / 2, &stage);
    if (stage.on_time && flow && !at_length &&
        silence_at_seam(&sound, stage.fade_frames).frames >= rate / GAPS_PER_SECOND) {
        sound = play(listener, scene, CONTEXT_SECONDS * rate, &stage);
    }
    if (stage.on_time && (judged & ATC_HEAR_CLICKS) != 0) {
        judge_clicks(listener, scene, &sound);
    }
    if (stage.on_time && (judged & ATC_HEAR_PEAK) != 0) {
        judge_peak(listener, scene, &sound);
    }
    if (stage.on_time && flow) {
        judge_flow(listener, scene, &stage, sound);
    }
    return stage;
}

void atc_hear_stem_ends(atc_listener *listener, atc_scene scene) {
    const atc_plan_section *section = &listener->plan->sections[scene.section];
    const bool last =
        section->kind == ATC_KIND_STINGER ||
        (section->kind == ATC_KIND_SECTION && section->passes != 0 && atc_then_count(section) == 0);
    edges list = {0};
    scene.moment = 0;
    add_ends(listener, &scene, &list);
    for (int32_t i = 0; i < list.count; i++) {
        scene.moment = list.frames[i];
        // From the section's end on, whatever follows is heard too, which is a seam's business.
        if (scene.moment > 0 && (last || scene.moment < section->length)) {
            (void)atc_hear_scene(listener, &scene, ATC_HEAR_CLICKS);
        }
    }
}

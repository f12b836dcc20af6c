// What is played, and in what order: sections, the seams that they run into, rules, and stingers.
#include "check/listener.h"
#include "director/internal.h"

enum {
    BEDS = 4,            // the highest sections, which each stinger is tried over
    STINGER_SECONDS = 2, // how far from meeting their peak
    STINGER_TRIES = 16,
};

bool atc_listener_goes_on(atc_listener *listener, int32_t section, double seconds) {
    listener->work_done += seconds;
    return atc_check_goes_on(listener->graph, section,
                             fmin(listener->work_done / listener->work_in_all, 1));
}

static int32_t seam_count(const atc_plan_section *section) {
    return (section->passes != 1 ? 1 : 0) + atc_then_count(section);
}

static double estimate_work(atc_listener *listener) {
    const atc_plan *plan = listener->plan;
    double work = 1 + ATC_SEAM_WORK * atc_boundaries_to_hear(listener);
    for (int32_t i = 0; i < plan->section_count; i++) {
        const atc_plan_section *section = &plan->sections[i];
        const int64_t frames = section->pickup + section->length + section->tail;
        work += ((double)frames / plan->sample_rate + ATC_SEAM_WORK * seam_count(section)) *
                atc_take_count(section) * atc_mix_count(listener, section);
    }
    return work;
}

static void hear_seam(atc_listener *listener, int32_t from, int32_t to) {
    const atc_plan_section *sections = listener->plan->sections;
    atc_scene scene =
        atc_scene_of(to == from ? ATC_SCENE_LOOP : ATC_SCENE_THEN, from, sections[from].length);
    scene.to = to == from ? -1 : to;
    const int32_t takes = atc_max32(atc_take_count(&sections[from]), atc_take_count(&sections[to]));
    for (int32_t mix = 0; mix < listener->mixes.count; mix++) {
        scene.values = listener->mixes.items[mix].values;
        for (scene.take = 0;
             scene.take < takes && atc_listener_goes_on(listener, from, ATC_SEAM_WORK);
             scene.take++) {
            (void)atc_hear_scene(listener, &scene,
                                 ATC_HEAR_CLICKS | ATC_HEAR_PEAK | (mix == 0 ? ATC_HEAR_FLOW : 0));
        }
    }
    listener->findings->seams_played++;
    atc_report_faults(listener);
}

static void hear_seams(atc_listener *listener, int32_t index) {
    const atc_plan_section *section = &listener->plan->sections[index];
    if (section->passes != 1) {
        hear_seam(listener, index, index);
    }
    for (int32_t i = 0; i < atc_then_count(section); i++) {
        bool heard = section->then[i] == index && section->passes != 1;
        for (int32_t k = 0; k < i; k++) {
            heard = heard || section->then[k] == section->then[i];
        }
        if (!heard) {
            hear_seam(listener, index, section->then[i]);
        }
    }
}

// The first place at or after `offset` from a scene's moment where a stinger may land.
static int64_t stinger_place(const atc_plan *plan, const atc_scene *scene, int64_t offset) {
    const atc_plan_section *stinger = &plan->sections[scene->stinger];
    const bool beyond = scene->kind == ATC_SCENE_THEN && offset > 0;
    return atc_quantum_from(&plan->sections[beyond ? scene->to : scene->section],
                            beyond ? -scene->entry : -scene->moment, offset, stinger->quantum,
                            stinger->every);
}

static void hear_stinger_over(atc_listener *listener, int32_t stinger, int32_t section) {
    const atc_heard *bed = &listener->heard[section];
    const atc_peak own = listener->heard[stinger].peak;
    if (bed->top.height + own.height <= listener->ceiling) {
        return;
    }
    atc_scene scene = bed->top_scene;
    scene.stinger = stinger;
    const int64_t reach = (int64_t)STINGER_SECONDS * listener->plan->sample_rate;
    const int64_t meeting = bed->top.frame - own.frame;
    int64_t offset = meeting - reach;
    do {
        scene.stinger_at = stinger_place(listener->plan, &scene, offset);
        (void)atc_hear_scene(listener, &scene, ATC_HEAR_PEAK);
        offset = scene.stinger_at + 2 * reach / STINGER_TRIES;
    } while (offset <= meeting + reach && atc_listener_goes_on(listener, stinger, 0));
}

// Fills `beds` with the playable sections that peak highest without going over, and returns how
// many there are.
static int32_t find_beds(const atc_listener *listener, int32_t beds[static BEDS + 1]) {
    int32_t count = 0;
    for (int32_t i = 0; i < listener->plan->section_count; i++) {
        const double height = listener->heard[i].top.height;
        if (listener->plan->sections[i].kind != ATC_KIND_SECTION || height <= 0 ||
            height > listener->ceiling) {
            continue;
        }
        int32_t at = count;
        for (; at > 0 && listener->heard[beds[at - 1]].top.height < height; at--) {
            beds[at] = beds[at - 1];
        }
        beds[at] = i;
        count = atc_min32(count + 1, BEDS);
    }
    return count;
}

static void hear_stingers(atc_listener *listener, const int32_t *beds, int32_t bed_count) {
    const atc_plan *plan = listener->plan;
    for (int32_t i = 0; i < plan->section_count && atc_listener_goes_on(listener, i, 0); i++) {
        for (int32_t k = 0; plan->sections[i].kind == ATC_KIND_STINGER && k < bed_count; k++) {
            hear_stinger_over(listener, i, beds[k]);
        }
        atc_report_faults(listener);
    }
}

static void hear_everything(atc_listener *listener) {
    const int32_t count = listener->plan->section_count;
    atc_find_mixes(listener->plan, &listener->mixes);
    listener->work_in_all = estimate_work(listener);
    for (int32_t i = 0; i < count && atc_listener_goes_on(listener, i, 0); i++) {
        atc_hear_section(listener, i);
        atc_report_faults(listener);
    }
    for (int32_t i = 0; i < count && atc_listener_goes_on(listener, i, 0); i++) {
        hear_seams(listener, i);
    }
    int32_t beds[BEDS + 1];
    const int32_t bed_count = find_beds(listener, beds);
    hear_stingers(listener, beds, bed_count);
    atc_hear_rules(listener);
}

void atc_check_sound(atc_graph *graph, const atc_music *music) {
    const atc_plan *plan = graph->plan;
    atc_findings *findings = graph->findings;
    atc_listener *listener = atc_findings_allocate(findings, 1, sizeof *listener);
    if (listener == NULL) {
        return;
    }
    *listener = (atc_listener){
        .graph = graph,
        .music = music,
        .plan = plan,
        .findings = findings,
        .heard = atc_findings_allocate(findings, plan->section_count, sizeof(atc_heard)),
        // With room for the rounding of the figure that is shown.
        .ceiling = pow(10, (graph->options->highest_peak + 0.05) / 20),
        .buffer = atc_allocate_raw(&findings->host, (size_t)plan->sample_rate,
                                   sizeof(float) * 2 * 2 * ATC_SCENE_SECONDS),
        .peak_meter = ebur128_init(2, (unsigned long)plan->sample_rate, EBUR128_MODE_TRUE_PEAK),
    };
    findings->levels =
        atc_findings_allocate(findings, plan->section_count, sizeof *findings->levels);
    if (listener->buffer == NULL || listener->peak_meter == NULL) {
        findings->status = ATC_OUT_OF_MEMORY;
    } else if (findings->status == ATC_OK) {
        hear_everything(listener);
    }
    if (listener->peak_meter != NULL) {
        ebur128_destroy(&listener->peak_meter);
    }
    atc_release(&findings->host, listener->buffer);
}

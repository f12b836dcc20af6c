// Keeps the worst of each fault that was heard, and puts it in words.
#include "check/listener.h"

#include <stdio.h>

enum {
    WIDEST_NAME = 200, // bytes of a name in the words for a place
    PLACE_BYTES = 1024,
};

void atc_note_fault(atc_listener *listener, atc_fault_kind kind, const atc_scene *scene,
                    double size, int64_t offset, int64_t frames, const char *file) {
    atc_fault *fault = &listener->faults[kind];
    const bool elsewhere = fault->places == 0 || fault->last_section != scene->section ||
                           fault->last_moment != scene->moment;
    fault->places += elsewhere ? 1 : 0;
    fault->last_section = scene->section;
    fault->last_moment = scene->moment;
    if (fabs(size) > fabs(fault->size)) {
        fault->size = size;
        fault->scene = *scene;
        fault->offset = offset;
        fault->frames = frames;
        fault->file = file;
        memcpy(fault->values, scene->values,
               (size_t)listener->plan->parameter_count * sizeof(float));
    }
}

// Never cuts a character in two, which would spoil the UTF-8 of the whole message.
static int shown_bytes(const char *name) {
    size_t length = strnlen(name, WIDEST_NAME);
    while (length > 0 && ((unsigned char)name[length] & 0xC0U) == 0x80U) {
        length--;
    }
    return (int)length;
}

#define NAME(index) shown_bytes(plan->sections[index].id), plan->sections[index].id

static void describe_frame(const atc_plan_section *section, int64_t frame, char text[static 64]) {
    if (frame < 0 || frame >= section->length) {
        (void)snprintf(text, 64, "%s",
                       frame < 0 ? "in its pickup"
                                 : (frame == section->length ? "at its end" : "in its tail"));
        return;
    }
    const atc_grid_place place = atc_grid_place_of_beat(
        section->grid, atc_grid_first_beat_from(section->grid, frame + 1) - 1);
    (void)snprintf(text, 64, "at bar %lld, beat %d", (long long)place.bar + 1, (int)place.beat + 1);
}

static void describe_place(const atc_plan *plan, const atc_fault *fault,
                           char text[static PLACE_BYTES]) {
    const atc_scene *scene = &fault->scene;
    const int32_t next = atc_scene_next(plan, scene);
    char frame[64];
    describe_frame(&plan->sections[scene->section], scene->moment, frame);
    int length = 0;
    if (scene->kind == ATC_SCENE_ALONE) {
        length = snprintf(text, PLACE_BYTES, "in \"%.*s\", %s", NAME(scene->section), frame);
    } else if (scene->kind == ATC_SCENE_LOOP) {
        length = snprintf(text, PLACE_BYTES, "where \"%.*s\" loops", NAME(scene->section));
    } else if (scene->kind == ATC_SCENE_THEN) {
        length = snprintf(text, PLACE_BYTES, "where \"%.*s\" runs into \"%.*s\"",
                          NAME(scene->section), NAME(next));
    } else {
        length = snprintf(text, PLACE_BYTES, "where \"%.*s\" is left for \"%.*s\" %s",
                          NAME(scene->section), NAME(next), frame);
    }
    const int32_t stinger =
        scene->kind == ATC_SCENE_RULE ? plan->rules[scene->rule].move.stinger : scene->stinger;
    if (stinger >= 0) {
        length += snprintf(text + length, (size_t)(PLACE_BYTES - length),
                           ", under the stinger \"%.*s\"", NAME(stinger));
    }
    if (fault->places > 1) {
        (void)snprintf(text + length, (size_t)(PLACE_BYTES - length), " (the worst of %d places)",
                       (int)fault->places);
    }
}

static atc_problem problem_of(atc_listener *listener, const atc_fault *fault, const char *id,
                              const char *remedy, double value, const char *unit) {
    const int32_t count = listener->plan->parameter_count;
    atc_scene *scene = atc_findings_allocate(listener->findings, 1, sizeof *scene);
    float *values = atc_findings_allocate(listener->findings, count, sizeof *values);
    atc_problem problem = atc_problem_of(id, remedy);
    if (scene != NULL && values != NULL) {
        *scene = fault->scene;
        scene->values = memcpy(values, fault->values, (size_t)count * sizeof *values);
        problem.scene = scene;
    }
    problem.section = fault->scene.section;
    problem.to = fault->scene.to;
    problem.rule = fault->scene.rule;
    problem.offset = fault->offset;
    problem.frames = fault->frames;
    problem.value = value;
    problem.unit = unit;
    return problem;
}

static const char *click_remedy(const atc_plan *plan, const atc_scene *scene) {
    const atc_plan_section *section = &plan->sections[scene->section];
    if (scene->moment != section->length) {
        return "give the rule a \"fadeOutBeats\" and a \"fadeInBeats\"";
    }
    // Nothing fades at the end of a section that plays once.
    if (scene->rule >= 0 && plan->rules[scene->rule].move.entry != ATC_ENTRY_START) {
        return section->passes == 1 ? "enter the destination at its start, or where it is quiet"
                                    : "give the rule a \"fadeInBeats\"";
    }
    return "export the stems with their tails, and check \"bars\" and the tempo";
}

static void report_click(atc_listener *listener, atc_fault_kind kind, const atc_fault *fault,
                         const char *place) {
    const double level = atc_decibels(fault->size);
    const atc_scene *scene = &fault->scene;
    if (kind == ATC_FAULT_CLICK) {
        const char *remedy = click_remedy(listener->plan, scene);
        atc_findings_add(listener->findings,
                         problem_of(listener, fault, "click", remedy, level, "dBFS"),
                         "a click of %.0f dBFS %s", level, place);
        return;
    }
    // A stem that is cut is cut at every seam, and once is enough to say so.
    const bool starts = kind == ATC_FAULT_CUT_START;
    const int32_t owner = starts ? atc_scene_next(listener->plan, scene) : scene->section;
    bool *reported =
        starts ? &listener->heard[owner].start_reported : &listener->heard[owner].end_reported;
    if (!*reported) {
        *reported = true;
        const char *slash = strrchr(fault->file, '/');
        atc_problem problem =
            problem_of(listener, fault, "click",
                       starts ? "fade the start of the file in, or export more of its pickup"
                              : "let the file ring out, or fade its end",
                       level, "dBFS");
        problem.section = owner;
        problem.to = -1;
        problem.rule = -1;
        atc_findings_add(listener->findings, problem, "a click of %.0f dBFS as \"%s\" %s, %s",
                         level, slash == NULL ? fault->file : slash + 1,
                         starts ? "starts abruptly" : "breaks off", place);
    }
}

static void report_fault(atc_listener *listener, atc_fault_kind kind, const atc_fault *fault) {
    atc_findings *findings = listener->findings;
    char place[PLACE_BYTES];
    describe_place(listener->plan, fault, place);
    if (kind == ATC_FAULT_GAP) {
        atc_findings_add(findings,
                         problem_of(listener, fault, "gap",
                                    "check \"bars\" and the tempo against the files, and trim "
                                    "silence from their ends",
                                    fault->size, "s"),
                         "%.0f ms of silence %s", 1000 * fault->size, place);
    } else if (kind == ATC_FAULT_PEAK) {
        const double level = atc_decibels(fault->size);
        atc_findings_add(findings,
                         problem_of(listener, fault, "true-peak",
                                    fault->scene.stinger >= 0
                                        ? "lower the stinger, or give it a \"duckDb\""
                                        : "lower the stems or their volume curves",
                                    level, "dBTP"),
                         "the mix peaks at %+.1f dBTP %s", level, place);
    } else if (kind == ATC_FAULT_JUMP) {
        atc_findings_add(findings,
                         problem_of(listener, fault, "loudness-jump",
                                    "match the two levels, or bridge them with a long fade or a "
                                    "segment",
                                    fault->size, "LU"),
                         "the loudness %s by %.1f LU %s", fault->size > 0 ? "jumps" : "drops",
                         fabs(fault->size), place);
    } else {
        report_click(listener, kind, fault, place);
    }
}

void atc_report_faults(atc_listener *listener) {
    for (int32_t kind = 0; kind < ATC_FAULT_KINDS; kind++) {
        atc_fault *fault = &listener->faults[kind];
        if (fault->places > 0) {
            report_fault(listener, (atc_fault_kind)kind, fault);
        }
        fault->places = 0;
        fault->size = 0;
    }
}

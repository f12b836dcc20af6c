#include "check/findings.h"

#include "base/host.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

// A game plays on without the part that these name, but nobody meant it to.
static bool loses_music(const char *id) {
    static const char *const ids[] = {
        "missing-stem",  "broken-stem",       "stem-read-failed", "unknown-section", "wrong-kind",
        "unknown-layer", "unknown-parameter", "unknown-label",    "unknown-marker",
    };
    for (size_t i = 0; i < ATC_COUNT(ids); i++) {
        if (strcmp(id, ids[i]) == 0) {
            return true;
        }
    }
    return false;
}

static void take_diagnostic(void *context, const atc_diagnostic *diagnostic) {
    atc_findings *findings = context;
    if (findings->closed) {
        return;
    }
    // Every player that meets an unreadable stem says so again.
    const bool repeats = findings->music != NULL;
    for (size_t i = 0; repeats && i < findings->count; i++) {
        if (strcmp(findings->problems[i].message, diagnostic->message) == 0) {
            return;
        }
    }
    atc_problem problem = atc_problem_of(diagnostic->id, diagnostic->remedy);
    problem.severity = loses_music(diagnostic->id) ? ATC_SEVERITY_ERROR : diagnostic->severity;
    problem.place = diagnostic->place;
    problem.line = diagnostic->line;
    atc_findings_add(findings, problem, "%s", diagnostic->message);
}

atc_status atc_findings_init(atc_findings *findings, const atc_host *host) {
    *findings = (atc_findings){.arena.host = &findings->host};
    ATC_TRY(atc_host_resolve(host, &findings->host));
    findings->host.report = take_diagnostic;
    findings->host.report_context = findings;
    return ATC_OK;
}

void atc_findings_free(atc_findings *findings) {
    atc_music_close(findings->music);
    atc_release(&findings->host, findings->problems);
    atc_arena_free(&findings->arena);
    *findings = (atc_findings){0};
}

atc_problem atc_problem_of(const char *id, const char *remedy) {
    return (atc_problem){
        .id = id, .remedy = remedy, .place = "", .section = -1, .to = -1, .rule = -1};
}

const char *atc_problem_shown_place(const atc_problem *problem, char room[static ATC_PLACE_ROOM]) {
    if (problem->rule < 0) {
        return problem->place;
    }
    (void)snprintf(room, ATC_PLACE_ROOM, "rule %d", (int)problem->rule + 1);
    return room;
}

void *atc_findings_allocate(atc_findings *findings, int32_t count, size_t item_size) {
    void *room = atc_arena_allocate(&findings->arena, (size_t)count, item_size);
    if (room == NULL) {
        findings->status = ATC_OUT_OF_MEMORY;
    }
    return room;
}

// Names are of any length, so the message is measured first.
ATC_PRINTF(2, 0)
static const char *format_message(atc_findings *findings, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    const int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    char *message = length < 0 ? NULL : atc_findings_allocate(findings, length + 1, 1);
    if (message != NULL) {
        (void)vsnprintf(message, (size_t)length + 1, format, arguments);
    }
    return message;
}

void atc_findings_add(atc_findings *findings, atc_problem problem, const char *format, ...) {
    char place[ATC_PLACE_ROOM];
    if (problem.place[0] == '\0' && (problem.rule >= 0 || problem.section >= 0)) {
        (void)snprintf(place, sizeof place, "%s[%d]",
                       problem.rule >= 0 ? "transitions" : "sections",
                       (int)(problem.rule >= 0 ? problem.rule : problem.section));
        problem.place = place;
    }
    va_list arguments;
    va_start(arguments, format);
    problem.message = format_message(findings, format, arguments);
    va_end(arguments);
    problem.id = atc_arena_copy_text(&findings->arena, problem.id);
    problem.place = atc_arena_copy_text(&findings->arena, problem.place);
    problem.remedy = atc_arena_copy_text(&findings->arena, problem.remedy);

    atc_problem *problems = atc_grow(&findings->host, findings->problems, &findings->capacity,
                                     findings->count + 1, sizeof problem);
    findings->problems = problems == NULL ? findings->problems : problems;
    if (problems == NULL || problem.message == NULL || problem.id == NULL ||
        problem.place == NULL || problem.remedy == NULL) {
        findings->status = ATC_OUT_OF_MEMORY;
        return;
    }
    problems[findings->count++] = problem;
    *(problem.severity == ATC_SEVERITY_ERROR ? &findings->errors : &findings->warnings) += 1;
}

double atc_findings_safe_volume(const atc_findings *findings) {
    double highest = 0;
    for (size_t i = 0; i < findings->count; i++) {
        if (strcmp(findings->problems[i].id, "true-peak") == 0) {
            highest = fmax(highest, findings->problems[i].value);
        }
    }
    return -ceil(highest);
}

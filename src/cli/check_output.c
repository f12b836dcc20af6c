#include "cli/check_output.h"

#include "check/graph.h"
#include "cli/json_output.h"
#include "cli/text.h"
#include "plan/music.h"

#include <math.h>
#include <stdio.h>

static const char *severity_word(const atc_problem *problem) {
    return problem->severity == ATC_SEVERITY_ERROR ? "error" : "warning";
}

static const char *plural(int64_t count) {
    return count == 1 ? "" : "s";
}

static void print_problem(const atc_problem *problem, const char *path) {
    (void)atc_print("%s", path);
    if (problem->line > 0) {
        printf(":%d", (int)problem->line);
    }
    char room[ATC_PLACE_ROOM];
    const char *place = atc_problem_shown_place(problem, room);
    atc_print_line(": %s: %s%s%s [%s]", severity_word(problem), place, place[0] == '\0' ? "" : ": ",
                   problem->message, problem->id);
    if (problem->remedy[0] != '\0') {
        atc_print_line("    %s", problem->remedy);
    }
}

static void print_waits(const atc_findings *findings) {
    const atc_plan *plan = &findings->music->plan;
    bool any = false;
    for (int32_t i = 0; i < plan->rule_count; i++) {
        const atc_wait wait = findings->waits[i];
        if (wait.section >= 0) {
            printf("%s", any ? "" : "Longest waits\n");
            atc_print_line("%8.2f s  rule %d from \"%s\" to \"%s\"", wait.seconds, (int)i + 1,
                           plan->sections[wait.section].id, atc_destination_id(plan, i));
            any = true;
        }
    }
    printf("%s", any ? "\n" : "");
}

void atc_print_findings(const atc_findings *findings, const char *path) {
    for (size_t i = 0; i < findings->count; i++) {
        print_problem(&findings->problems[i], path);
    }
    printf("%s", findings->count > 0 ? "\n" : "");
    if (findings->music != NULL && findings->waits != NULL) {
        print_waits(findings);
    }
    if (atc_findings_safe_volume(findings) < 0) {
        printf("At a volume of %.0f dB none of these peaks clips.\n",
               atc_findings_safe_volume(findings));
    }
    if (findings->count == 0) {
        printf("No problems");
    } else {
        printf("%d error%s, %d warning%s", (int)findings->errors, plural(findings->errors),
               (int)findings->warnings, plural(findings->warnings));
    }
    if (findings->levels != NULL) {
        printf("; played %lld seam%s", (long long)findings->seams_played,
               plural(findings->seams_played));
    }
    if (findings->seams_skipped > 0) {
        printf(", spread over %lld", (long long)findings->seams_played + findings->seams_skipped);
    }
    printf(".\n");
}

// Null for the level of silence.
static json_object *number(double value) {
    char text[64];
    (void)snprintf(text, sizeof text, "%.3f", value);
    return isfinite(value) ? json_object_new_double_s(value, text) : NULL;
}

static void put_section(json_object *object, const char *key, const atc_findings *findings,
                        int32_t section) {
    if (section >= 0 && findings->music != NULL) {
        atc_output_put(object, key,
                       json_object_new_string(findings->music->plan.sections[section].id));
    }
}

static json_object *describe_problem(const atc_findings *findings, const atc_problem *problem) {
    json_object *object = json_object_new_object();
    atc_output_put(object, "severity", json_object_new_string(severity_word(problem)));
    atc_output_put(object, "id", json_object_new_string(problem->id));
    atc_output_put(object, "message", json_object_new_string(problem->message));
    atc_output_put(object, "remedy", json_object_new_string(problem->remedy));
    atc_output_put(object, "place", json_object_new_string(problem->place));
    if (problem->line > 0) {
        atc_output_put(object, "line", json_object_new_int(problem->line));
    }
    put_section(object, "section", findings, problem->section);
    put_section(object, "to", findings, problem->to);
    if (problem->rule >= 0) {
        atc_output_put(object, "rule", json_object_new_int(problem->rule));
    }
    if (problem->unit != NULL) {
        atc_output_put(object, "value", number(problem->value));
        atc_output_put(object, "unit", json_object_new_string(problem->unit));
    }
    return object;
}

static void put_measures(json_object *root, const atc_findings *findings) {
    const atc_plan *plan = &findings->music->plan;
    json_object *waits = json_object_new_array();
    for (int32_t i = 0; findings->waits != NULL && i < plan->rule_count; i++) {
        if (findings->waits[i].section >= 0) {
            json_object *wait = json_object_new_object();
            atc_output_put(wait, "rule", json_object_new_int(i));
            put_section(wait, "section", findings, findings->waits[i].section);
            atc_output_put(wait, "to", json_object_new_string(atc_destination_id(plan, i)));
            atc_output_put(wait, "seconds", number(findings->waits[i].seconds));
            atc_output_append(waits, wait);
        }
    }
    atc_output_put(root, "waits", waits);
    json_object *levels = json_object_new_array();
    for (int32_t i = 0; findings->levels != NULL && i < plan->section_count; i++) {
        json_object *level = json_object_new_object();
        put_section(level, "section", findings, i);
        atc_output_put(level, "loudness", number(findings->levels[i].loudness));
        atc_output_put(level, "truePeak", number(findings->levels[i].true_peak));
        atc_output_append(levels, level);
    }
    atc_output_put(root, "levels", levels);
    atc_output_put(root, "seamsPlayed", json_object_new_int64(findings->seams_played));
    atc_output_put(root, "seamsSkipped", json_object_new_int64(findings->seams_skipped));
}

atc_status atc_print_findings_json(const atc_findings *findings) {
    json_object *root = json_object_new_object();
    json_object *problems = json_object_new_array();
    for (size_t i = 0; i < findings->count; i++) {
        atc_output_append(problems, describe_problem(findings, &findings->problems[i]));
    }
    atc_output_put(root, "problems", problems);
    atc_output_put(root, "errors", json_object_new_int(findings->errors));
    atc_output_put(root, "warnings", json_object_new_int(findings->warnings));
    if (findings->music != NULL) {
        put_measures(root, findings);
    }
    return atc_output_print(root) == ATC_OK
               ? ATC_OK
               : ATC_CLI_FAIL(ATC_OUT_OF_MEMORY, NULL, "", "out of memory");
}

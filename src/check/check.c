#include "check/check.h"

#include "check/listener.h"

static atc_status check_graph(atc_graph *graph) {
    atc_narrow_openings(graph);
    ATC_TRY(graph->findings->status);
    atc_check_rules(graph);
    atc_check_sections(graph);
    atc_check_bouncing(graph);
    atc_check_waits(graph);
    if (graph->solver.gave_up) {
        atc_findings_add(
            graph->findings,
            atc_problem_of("intricate-rules", "use fewer rules or parameters in one section"),
            "the rules have too many combinations to try, so some may be shadowed or bounce "
            "unnoticed");
    }
    return graph->findings->status;
}

atc_status atc_check_plan(const atc_plan *plan, const atc_check_options *options,
                          atc_findings *findings) {
    atc_graph graph;
    atc_status status = atc_graph_init(&graph, plan, options, findings);
    status = status == ATC_OK ? check_graph(&graph) : status;
    atc_graph_free(&graph);
    return status;
}

atc_status atc_check_music(atc_music *music, const atc_check_options *options,
                           atc_findings *findings) {
    if (findings->music != NULL) {
        return ATC_INVALID_ARGUMENT;
    }
    atc_music_retain(music);
    findings->music = music;
    atc_graph graph;
    atc_status status = atc_graph_init(&graph, &music->plan, options, findings);
    status = status == ATC_OK ? check_graph(&graph) : status;
    if (status == ATC_OK && !options->plan_only) {
        atc_check_sound(&graph, music);
        status = findings->status;
    }
    atc_graph_free(&graph);
    return status;
}

atc_status atc_check_file(const char *path, atc_cpu cpu, const atc_check_options *options,
                          atc_findings *findings) {
    atc_music_options loading = atc_music_options_defaults();
    loading.host = &findings->host;
    loading.cpu = cpu;
    atc_music *music = NULL;
    atc_status status = atc_music_open(path, &loading, &music);
    if (status != ATC_OK) {
        return status != ATC_OUT_OF_MEMORY && findings->errors > 0 ? findings->status : status;
    }
    status = atc_check_music(music, options, findings);
    atc_music_close(music);
    return status;
}

#include "check/report.h"
#include "cli/check_output.h"
#include "cli/commands.h"
#include "cli/inputs.h"
#include "cli/interrupt.h"
#include "cli/kind.h"
#include "cli/progress.h"

typedef struct check_job {
    atc_piece_request request;
    atc_check_options options;
    bool json, strict;
    const char *report; // or null
    atc_inputs inputs;
    atc_progress progress;
} check_job;

static bool show_progress(void *context, const char *section, double fraction) {
    atc_progress *progress = context;
    if (atc_progress_due(progress)) {
        atc_progress_show(progress, "Checking", section, fraction);
    }
    return !atc_interrupted();
}

static atc_status write_report(check_job *job, atc_findings *findings) {
    ATC_TRY(atc_inputs_check(&job->inputs));
    const char *slash = strrchr(job->request.path, '/');
    const atc_status status = atc_write_check_report(&job->inputs.libc, job->report,
                                                     slash == NULL ? job->request.path : slash + 1,
                                                     &job->options, findings);
    atc_progress_end(&job->progress);
    return findings->cancelled ? ATC_IO_ERROR : status;
}

static atc_status check(check_job *job, atc_findings *findings) {
    const char *path = job->request.path;
    const atc_file_kind *kind = atc_file_kind_of(path);
    atc_interrupt_catch();
    job->progress = atc_progress_begin();
    job->options.progress = show_progress;
    job->options.context = &job->progress;
    job->request.host = &findings->host;
    const atc_status status = kind->check(&job->request, &job->options, findings);
    atc_progress_end(&job->progress);
    if (status != ATC_OK || findings->cancelled) {
        return ATC_CLI_FAIL(ATC_IO_ERROR, path, "", "the check did not finish: %s",
                            status == ATC_OK ? "interrupted" : atc_status_text(status));
    }
    if (job->report != NULL) {
        ATC_TRY(write_report(job, findings));
    }
    if (job->json) {
        return atc_print_findings_json(findings);
    }
    atc_print_findings(findings, path);
    return ATC_OK;
}

static int run_check(const atc_command *command, char **arguments) {
    check_job job = {.options = atc_check_options_defaults()};
    const atc_option options[] = {
        {"--json", NULL, "print the result as JSON", .flag = &job.json},
        {"--report", "X.html", "write a page with the section graph, waveforms and audio",
         .text = &job.report},
        {"--strict", NULL, "fail on warnings too", .flag = &job.strict},
        {"--max-wait", "SECONDS", "the longest that a rule may wait (default 30)",
         .number = &job.options.longest_wait},
        {"--max-peak", "DBTP", "the highest true peak (default 0)",
         .number = &job.options.highest_peak, .low = -60, .high = 24},
        {"--max-jump", "LU", "the largest change of loudness at a seam (default 10)",
         .number = &job.options.largest_jump},
        {"--no-audio", NULL, "check the structure alone", .flag = &job.options.plan_only},
    };
    const atc_syntax syntax = {options, ATC_COUNT(options), .file = &job.request.path};
    int exit_status = ATC_EXIT_OK;
    if (!atc_parse_arguments(command, &syntax, arguments, &exit_status)) {
        return exit_status;
    }
    atc_inputs_begin(&job.inputs, job.report, NULL);
    atc_findings findings;
    if (atc_cpu_from_environment(&job.request.cpu) != ATC_OK ||
        atc_findings_init(&findings, &job.inputs.host) != ATC_OK) {
        return ATC_EXIT_FAILED;
    }
    const bool passed = check(&job, &findings) == ATC_OK && findings.errors == 0 &&
                        !(job.strict && findings.warnings > 0);
    atc_findings_free(&findings);
    return passed ? ATC_EXIT_OK : ATC_EXIT_FAILED;
}

const atc_command atc_command_check = {
    "check",
    "FILE [--json] [--report X.html] [OPTIONS]",
    "Find the faults in a piece: in its rules, and in the sound of every seam.",
    run_check,
};

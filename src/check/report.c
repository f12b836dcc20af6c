#include "check/report.h"

#include "base/report.h"
#include "check/page.h"
#include "plan/music.h"

enum {
    MOST_EXCERPTS = 40, // about 400 KB each
};

static const char *const style[] = {
    ":root{color-scheme:light dark;--paper:#f5f5f2;--card:#fff;--ink:#1c2026;--soft:#646c78;"
    "--line:#dcdee2;--blue:#2f6fc4;--warn:#b85c00;--tint:#fff3e2;--bad:#c22a2a;--good:#1f7a45}",
    "@media(prefers-color-scheme:dark){:root{--paper:#15171b;--card:#1e2127;--ink:#e6e8ec;"
    "--soft:#9aa2ae;--line:#363b44;--blue:#6ea8f5;--warn:#f2a445;--tint:#382a16;--bad:#f27474;"
    "--good:#5cc98a}}",
    "body{margin:0 auto;padding:28px 20px 60px;max-width:980px;background:var(--paper);"
    "color:var(--ink);font:15px/1.5 system-ui,sans-serif;overflow-wrap:anywhere}",
    "h1{margin:0;font-size:26px}h2{margin:32px 0 10px;font-size:18px}p{margin:6px 0}",
    "a{color:inherit}code{font-size:13px}i,th,figcaption,.aside{color:var(--soft)}",
    ".aside,figcaption,th{font-size:13px}.verdict{font-size:17px}",
    ".error{--mark:var(--bad)}.warning{--mark:var(--warn)}.clean{--mark:var(--good)}",
    ".verdict b,.kind{color:var(--mark);font-weight:600}",
    ".panel,article{background:var(--card);border:1px solid var(--line);border-radius:8px;"
    "padding:12px 16px}.panel{overflow-x:auto}",
    "article{margin:12px 0;border-left:4px solid var(--mark)}",
    "article:target{outline:2px solid var(--mark)}",
    "article header{display:flex;gap:12px;align-items:baseline}",
    "article header code{margin-left:auto;color:var(--soft)}",
    ".sentence::first-letter{text-transform:uppercase}",
    ".remedy{color:var(--soft)}",
    "nav a{display:inline-block;margin:6px 6px 0 0;padding:1px 10px;border:1px solid var(--mark);"
    "border-radius:12px;color:var(--mark);font-size:13px;text-decoration:none}",
    "table{border-collapse:collapse;width:100%}th{text-align:left;font-weight:500}",
    "td,th{padding:5px 14px 5px 0}td{border-top:1px solid var(--line)}",
    ".tight,th{white-space:nowrap}",
    ".bar{display:inline-block;height:9px;margin-right:8px;border-radius:2px;"
    "background:var(--blue)}.bar.faulty{background:var(--warn)}",
    ".waves{display:flex;gap:14px;margin-top:10px}figure{margin:0}.wide{flex:680 1 0}"
    ".close{flex:240 1 0}.wide:only-child{flex:0 1 74%}",
    "figure svg{display:block;width:100%;background:var(--paper);border-radius:6px}",
    ".hear{display:flex;flex-wrap:wrap;gap:0 16px;align-items:center;margin-top:8px}",
    "audio{height:36px;width:340px;max-width:100%}",
    "path,polyline{fill:none}text{fill:var(--soft);font-size:13px}",
    ".wave,.left,.right{stroke:var(--blue);stroke-width:1.3}.right{opacity:.4}",
    ".spot{fill:var(--warn);opacity:.35}.seam{stroke:var(--ink)}",
    ".limit{stroke:var(--bad);stroke-dasharray:4 3}",
    ".graph{display:block;margin:auto}.row{stroke:var(--line)}.cell{text-anchor:end}",
    ".section rect{fill:var(--paper);stroke:var(--line)}.name{fill:var(--ink);font-size:14px;"
    "font-weight:600}.extra rect{fill:var(--card);stroke-dasharray:4 3}",
    ".section.faulty rect{fill:var(--tint);stroke:var(--warn)}",
    ".flow{--pen:var(--soft)}.rule{--pen:var(--blue)}.rule.faulty{--pen:var(--warn)}",
    ".flow path,.rule path{stroke:var(--pen);stroke-width:1.6}.called path{stroke-dasharray:4 4}",
    ".rule circle,.rule text,.graph .head{fill:var(--pen);stroke:none}",
    ".rule rect{fill:var(--card);stroke:var(--pen);stroke-width:1.6}",
    ".rule text{text-anchor:middle;font-weight:600}",
};

static const char *plural(int64_t count) {
    return count == 1 ? "" : "s";
}

static const char *severity_word(const atc_problem *problem) {
    return problem->severity == ATC_SEVERITY_ERROR ? "error" : "warning";
}

static void write_head(atc_page *page, const char *title) {
    atc_page_markup(page, "<!doctype html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
                          "<meta name=\"viewport\" content=\"width=device-width\">\n"
                          "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src "
                          "'none'; style-src 'unsafe-inline'; media-src data:\">\n");
    atc_page_wrap(page, "<title>", title, " - Attacca check</title>\n<style>\n");
    for (size_t i = 0; i < ATC_COUNT(style); i++) {
        atc_page_markup(page, "%s\n", style[i]);
    }
    atc_page_wrap(page, "</style></head><body>\n<p class=\"aside\">Attacca check</p><h1>", title,
                  "</h1>\n");
}

// A link to the first problem of each id.
static void write_index(atc_page *page) {
    const atc_findings *findings = page->findings;
    struct {
        size_t first, count;
    } kinds[64];
    size_t kind_count = 0;
    for (size_t i = 0; i < findings->count; i++) {
        size_t kind = 0;
        while (kind < kind_count &&
               strcmp(findings->problems[kinds[kind].first].id, findings->problems[i].id) != 0) {
            kind++;
        }
        if (kind < kind_count) {
            kinds[kind].count++;
        } else if (kind < ATC_COUNT(kinds)) {
            kinds[kind].first = i;
            kinds[kind_count++].count = 1;
        }
    }
    atc_page_markup(page, "<nav>");
    for (size_t kind = 0; kind < kind_count; kind++) {
        const atc_problem *first = &findings->problems[kinds[kind].first];
        atc_page_markup(page, "<a class=\"%s\" href=\"#problem-%zu\">%zu &times; ",
                        severity_word(first), kinds[kind].first + 1, kinds[kind].count);
        atc_page_wrap(page, "", first->id, "</a>");
    }
    atc_page_markup(page, "</nav>\n");
}

static void write_verdict(atc_page *page) {
    const atc_findings *findings = page->findings;
    if (findings->count == 0) {
        atc_page_markup(page, "<p class=\"verdict clean\"><b>No problems.</b>");
    } else {
        atc_page_markup(page, "<p class=\"verdict %s\"><b>%d error%s, %d warning%s.</b>",
                        findings->errors > 0 ? "error" : "warning", (int)findings->errors,
                        plural(findings->errors), (int)findings->warnings,
                        plural(findings->warnings));
    }
    if (findings->levels != NULL) {
        atc_page_markup(page, " Played every section and %lld seam%s",
                        (long long)findings->seams_played, plural(findings->seams_played));
        if (findings->seams_skipped > 0) {
            atc_page_markup(page, ", spread over %lld",
                            (long long)findings->seams_played + findings->seams_skipped);
        }
        atc_page_markup(page, ".");
    }
    if (atc_findings_safe_volume(findings) < 0) {
        atc_page_markup(page, " At a volume of %.0f dB none of the peaks clips.",
                        atc_findings_safe_volume(findings));
    }
    atc_page_markup(page, "</p>\n");
    write_index(page);
}

static void write_problem(atc_page *page, size_t index, bool with_sound) {
    const atc_problem *problem = &page->findings->problems[index];
    atc_page_markup(page, "<article id=\"problem-%zu\" class=\"%s\"><header>", index + 1,
                    severity_word(problem));
    atc_page_wrap(page, "<span class=\"kind\">", problem->id, "</span>");
    atc_page_markup(page, "<span class=\"aside\">%s</span><code>", severity_word(problem));
    if (problem->line > 0) {
        atc_page_markup(page, "line %d ", (int)problem->line);
    }
    char room[ATC_PLACE_ROOM];
    atc_page_wrap(page, "", atc_problem_shown_place(problem, room), "</code></header>\n");
    // A message that begins with a name keeps its case.
    atc_page_wrap(page, problem->message[0] == '"' ? "<p>" : "<p class=\"sentence\">",
                  problem->message, ".</p>\n");
    if (problem->remedy[0] != '\0') {
        atc_page_wrap(page, "<p class=\"sentence remedy\">", problem->remedy, ".</p>\n");
    }
    if (with_sound) {
        atc_page_sound(page, problem);
    } else if (problem->scene != NULL) {
        atc_page_markup(page, "<p class=\"aside\">Only the first %d have audio.</p>",
                        MOST_EXCERPTS);
    }
    atc_page_markup(page, "</article>\n");
}

// False if it was cancelled.
static bool write_problems(atc_page *page) {
    const atc_findings *findings = page->findings;
    const atc_check_options *options = page->options;
    int32_t excerpts = 0;
    atc_page_markup(page, "%s", findings->count > 0 ? "<h2>Problems</h2>\n" : "");
    for (size_t i = 0; i < findings->count && page->status == ATC_OK; i++) {
        if (options->progress != NULL && !options->progress(options->context, "the report",
                                                            (double)i / (double)findings->count)) {
            return false;
        }
        write_problem(page, i, findings->problems[i].scene != NULL && excerpts++ < MOST_EXCERPTS);
    }
    return true;
}

atc_status atc_write_check_report(const atc_host *host, const char *path, const char *title,
                                  const atc_check_options *options, atc_findings *findings) {
    atc_page page = {
        .host = host,
        .findings = findings,
        .options = options,
        .plan = findings->music == NULL ? NULL : &findings->music->plan,
    };
    ATC_TRY(atc_atomic_file_open(host, path, &page.file));
    // Playing a scene again must not add to the problems while they are being written.
    findings->closed = true;
    write_head(&page, title);
    write_verdict(&page);
    if (page.plan != NULL) {
        atc_page_graph(&page);
        atc_page_rules(&page);
    }
    findings->cancelled = !write_problems(&page);
    atc_page_markup(&page, "</body></html>\n");
    if (page.status == ATC_OK && !findings->cancelled) {
        return atc_atomic_file_commit(page.file);
    }
    atc_atomic_file_abort(page.file);
    if (page.status != ATC_OK) {
        atc_report_error(&(atc_reporter){.host = host, .file = path}, "write-failed", "",
                         "the report could not be made: %s", atc_status_text(page.status));
    }
    return page.status;
}

// The section graph, drawn like a railway map so that it stays legible at any size: a row for each
// section, arcs on the left for what follows by itself, and a track on the right for each rule.
#include "check/graph.h"
#include "check/page.h"

#include <math.h>
#include <stdlib.h>

enum {
    ROW = 42,
    BOX = 32,
    TOP = 34,
    LEFT = 110,
    NAME = 210,
    RIGHT = LEFT + 540,
    TRACK = 26,
    MOST_STOPS = 64, // beyond that a rule from any section is a bare track
};

static int middle_of(int32_t section) {
    return TOP + ROW * section + BOX / 2;
}

static int track_of(int32_t rule) {
    return RIGHT + TRACK * (rule + 1) + 8;
}

// For each section and then each rule: its first problem, from 1, or 0.
static int32_t *first_problems(atc_page *page) {
    const atc_plan *plan = page->plan;
    int32_t *first = atc_allocate(
        page->host, (size_t)plan->section_count + (size_t)plan->rule_count, sizeof *first);
    page->status = first == NULL ? ATC_OUT_OF_MEMORY : page->status;
    for (size_t i = page->findings->count; first != NULL && i > 0; i--) {
        const atc_problem *problem = &page->findings->problems[i - 1];
        if (problem->rule >= 0) {
            first[plan->section_count + problem->rule] = (int32_t)i;
        } else if (problem->section >= 0) {
            first[problem->section] = (int32_t)i;
        }
    }
    return first;
}

static void open_group(atc_page *page, const char *style, int32_t problem) {
    if (problem > 0) {
        atc_page_markup(page, "<a href=\"#problem-%d\"><g class=\"%s faulty\">", (int)problem,
                        style);
    } else {
        atc_page_markup(page, "<a><g class=\"%s\">", style);
    }
}

static const char *role_of(const atc_plan *plan, int32_t index) {
    const atc_plan_section *section = &plan->sections[index];
    if (section->kind != ATC_KIND_SECTION) {
        return section->kind == ATC_KIND_STINGER ? "stinger" : "segment";
    }
    if (index == plan->start) {
        return "start";
    }
    return section->passes != 0 && atc_then_count(section) == 0 ? "ending" : "";
}

static void draw_cell(atc_page *page, int x, int y, bool with_sign, double value,
                      const char *unit) {
    atc_page_markup(page, "<text class=\"cell\" x=\"%d\" y=\"%d\">", LEFT + x, y);
    if (isfinite(value)) {
        atc_page_markup(page, with_sign ? "%+.1f %s" : "%.1f %s", value, unit);
    }
    atc_page_markup(page, "</text>");
}

static void draw_section(atc_page *page, int32_t index, int32_t problem) {
    const atc_plan_section *section = &page->plan->sections[index];
    const int top = middle_of(index) - BOX / 2;
    const int line = middle_of(index) + 5;
    open_group(page, section->kind == ATC_KIND_SECTION ? "section" : "section extra", problem);
    atc_page_wrap(page, "<title>", section->id, "</title>");
    atc_page_markup(page,
                    "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" rx=\"6\"/>"
                    "<svg x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\">",
                    LEFT, top, RIGHT - LEFT, BOX, LEFT + 12, top, NAME - 12, BOX);
    atc_page_wrap(page, "<text class=\"name\" y=\"21\">", section->id, "</text></svg>");
    atc_page_markup(page, "<text class=\"cell\" x=\"%d\" y=\"%d\">%s</text>", LEFT + 275, line,
                    role_of(page->plan, index));
    draw_cell(page, 340, line, false, (double)section->length / page->plan->sample_rate, "s");
    if (page->findings->levels != NULL) {
        draw_cell(page, 436, line, false, page->findings->levels[index].loudness, "LUFS");
        draw_cell(page, 528, line, true, page->findings->levels[index].true_peak, "dBTP");
    }
    atc_page_markup(page, "</g></a>\n");
}

// `direction` is 1 for an arrow that points right.
static void draw_arrowhead(atc_page *page, int x, int y, int direction) {
    atc_page_markup(page, "<path class=\"head\" d=\"M%d %dl%d -4.5v9z\"/>", x, y, -8 * direction);
}

static void draw_flow(atc_page *page, int32_t from, int32_t to) {
    const int start = middle_of(from) + 7;
    const int end = middle_of(to) - 7;
    const int rows = abs(to - from);
    const int bulge = LEFT - 34 - atc_min32(rows * 11 + (to < from ? 26 : 0), 100);
    atc_page_markup(page, "<g class=\"flow\"><path d=\"M%d %dC%d %d %d %d %d %d\"/>", LEFT, start,
                    bulge, start, bulge, end, LEFT - 6, end);
    draw_arrowhead(page, LEFT, end, 1);
    atc_page_markup(page, "</g>\n");
}

static void draw_rule(atc_page *page, int32_t index, int32_t problem) {
    const atc_plan *plan = page->plan;
    const atc_plan_rule *rule = &plan->rules[index];
    const int x = track_of(index);
    const int32_t count = atc_source_count(plan, index);
    int32_t last = atc_max32(rule->to, rule->move.segment);
    open_group(page, rule->automatic ? "rule" : "rule called", problem);
    atc_page_markup(page, "<text x=\"%d\" y=\"16\">%d</text>", x, (int)index + 1);
    const bool bare = rule->from_any && count > MOST_STOPS;
    for (int32_t i = count - 1; bare && i > last; i--) {
        last = atc_max32(last, atc_source_at(plan, index, i));
    }
    for (int32_t i = 0; !bare && i < count; i++) {
        const int32_t source = atc_source_at(plan, index, i);
        last = atc_max32(last, source);
        if (source >= 0) {
            atc_page_markup(page, "<circle cx=\"%d\" cy=\"%d\" r=\"4.5\"/>", x, middle_of(source));
        }
    }
    if (count > 0 && last >= 0) {
        atc_page_markup(page, "<path d=\"M%d 24V%d\"/>", x, middle_of(last));
    }
    if (count > 0 && rule->move.segment >= 0) {
        atc_page_markup(page, "<rect x=\"%d\" y=\"%d\" width=\"10\" height=\"10\"/>", x - 5,
                        middle_of(rule->move.segment) - 5);
    }
    if (rule->to >= 0) {
        atc_page_markup(page, "<path class=\"arm\" d=\"M%d %dh-10\"/>", x, middle_of(rule->to));
        draw_arrowhead(page, x - 17, middle_of(rule->to), -1);
    }
    atc_page_markup(page, "</g></a>\n");
}

void atc_page_graph(atc_page *page) {
    const atc_plan *plan = page->plan;
    int32_t *problems = first_problems(page);
    if (problems == NULL) {
        return;
    }
    atc_page_markup(page,
                    "<h2>Sections</h2>\n<div class=\"panel\"><svg class=\"graph\" width=\"%d\" "
                    "height=\"%d\">\n",
                    track_of(plan->rule_count), TOP + ROW * plan->section_count);
    for (int32_t i = 0; i < plan->section_count; i++) {
        const atc_plan_section *section = &plan->sections[i];
        atc_page_markup(page, "<path class=\"row\" d=\"M%d %dH%d\"/>", RIGHT, middle_of(i),
                        plan->rule_count > 0 ? track_of(plan->rule_count - 1) : RIGHT);
        draw_section(page, i, problems[i]);
        if (section->passes != 1) {
            draw_flow(page, i, i);
        }
        for (int32_t k = 0; k < atc_then_count(section); k++) {
            draw_flow(page, i, section->then[k]);
        }
    }
    for (int32_t i = 0; i < plan->rule_count; i++) {
        draw_rule(page, i, problems[plan->section_count + i]);
    }
    atc_page_markup(page,
                    "</svg></div>\n<p class=\"aside\">On the left, what follows by itself. On "
                    "the right, a track for each rule: it leaves at the dots, plays the "
                    "segment at the square and arrives at the arrow. Dashed ones serve the "
                    "game's <code>goto</code>. Orange has a problem, and links to it.</p>\n");
    atc_release(page->host, problems);
}

static void write_comparisons(atc_page *page, const atc_plan_comparison *list, int32_t count,
                              const char *joint) {
    static const char *const signs[] = {"=", "&ne;", "&lt;", "&le;", "&gt;", "&ge;"};
    for (int32_t i = 0; i < count; i++) {
        const atc_plan_parameter *parameter = &page->plan->parameters[list[i].parameter];
        const float value = list[i].value;
        atc_page_markup(page, "%s", i > 0 ? joint : "");
        atc_page_wrap(page, "<bdi>", parameter->name, "</bdi>");
        atc_page_markup(page, " %s ", signs[list[i].op]);
        if (value >= 0 && value < (float)parameter->label_count && value == floorf(value)) {
            atc_page_wrap(page, "<bdi>", parameter->labels[(int32_t)value], "</bdi>");
        } else {
            atc_page_markup(page, "%g", (double)value);
        }
    }
}

static void write_condition(atc_page *page, const atc_plan_rule *rule) {
    const bool both = rule->all_count > 0 && rule->any_count > 0;
    if (rule->all_count + rule->any_count == 0) {
        atc_page_markup(page, "<i>%s</i>", rule->automatic ? "always" : "the game calls goto");
    }
    write_comparisons(page, rule->all, rule->all_count, " and ");
    atc_page_markup(page, "%s", both ? " and (" : "");
    write_comparisons(page, rule->any, rule->any_count, " or ");
    atc_page_markup(page, "%s", both ? ")" : "");
}

static void write_sections(atc_page *page, const int32_t *sections, int32_t count) {
    for (int32_t i = 0; i < count; i++) {
        atc_page_wrap(page, i > 0 ? ", <bdi>" : "<bdi>", page->plan->sections[sections[i]].id,
                      "</bdi>");
    }
}

static void write_rule(atc_page *page, int32_t index) {
    static const char *const quanta[] = {"",    "at once",     "beat",       "bar",
                                         "bar", "section end", "exit marker"};
    const atc_plan *plan = page->plan;
    const atc_plan_rule *rule = &plan->rules[index];
    if (rule->to == -1) {
        atc_page_markup(page, "<td colspan=\"4\"><i>left out: see the problems</i></td>");
        return;
    }
    atc_page_markup(page, "<td>%s", rule->from_any ? "<i>any</i>" : "");
    write_sections(page, rule->from, rule->from_count);
    atc_page_markup(page, "%s", rule->except_count > 0 ? " <i>except</i> " : "");
    write_sections(page, rule->except, rule->except_count);
    atc_page_wrap(page, "</td><td>", atc_destination_id(plan, index), "</td><td>");
    write_condition(page, rule);
    if (rule->move.quantum == ATC_QUANTUM_BARS && rule->move.every > 1) {
        atc_page_markup(page, "</td><td>%d bars</td>", (int)rule->move.every);
    } else {
        atc_page_markup(page, "</td><td>%s</td>", quanta[rule->move.quantum]);
    }
}

void atc_page_rules(atc_page *page) {
    const atc_wait *waits = page->findings->waits;
    if (page->plan->rule_count == 0 || waits == NULL) {
        return;
    }
    double longest = 0;
    for (int32_t i = 0; i < page->plan->rule_count; i++) {
        longest = fmax(longest, waits[i].seconds);
    }
    atc_page_markup(page, "<h2>Rules</h2>\n<div class=\"panel\"><table><tr><th>#</th><th>From</th>"
                          "<th>To</th><th>When</th><th>Lands on</th><th>Longest wait</th></tr>\n");
    for (int32_t i = 0; i < page->plan->rule_count; i++) {
        atc_page_markup(page, "<tr><td class=\"tight\">%d</td>", (int)i + 1);
        write_rule(page, i);
        if (waits[i].section < 0) {
            atc_page_markup(page, "<td><i>never lands</i></td></tr>\n");
        } else {
            atc_page_markup(page,
                            "<td class=\"tight\"><span class=\"bar%s\" style=\"width:%.0fpx\">"
                            "</span>%.2f s</td></tr>\n",
                            waits[i].seconds > page->options->longest_wait ? " faulty" : "",
                            2 + 90 * waits[i].seconds / longest, waits[i].seconds);
        }
    }
    atc_page_markup(page, "</table></div>\n");
}

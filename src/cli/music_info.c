#include "cli/music_info.h"

#include "attacca/player.h"
#include "cli/music_facts.h"
#include "cli/music_kind.h"
#include "cli/text.h"

#include <stdio.h>

enum {
    WIDEST_NAME = 24
};

const char *atc_operator_word(atc_operator op) {
    static const char *const words[] = {"==", "!=", "<", "<=", ">", ">="};
    return (size_t)op < ATC_COUNT(words) ? words[op] : "?";
}

static const char *plural(double count) {
    return count == 1 ? "" : "s";
}

// One that is too wide for its column pushes the rest of the row along.
static void print_id(const char *id, int32_t width) {
    const int32_t cells = atc_print("  %s", id);
    printf("%*s", atc_max32(width + 4 - cells, 2), "");
}

static int32_t widen(int32_t width, const char *text) {
    return atc_max32(width, atc_min32(atc_text_width(text), WIDEST_NAME));
}

static void print_flow(const atc_music *music, int32_t index, const atc_section_info *section) {
    if (section->kind != ATC_KIND_SECTION) {
        printf("%s", section->kind == ATC_KIND_STINGER ? "stinger" : "transition segment");
        return;
    }
    if (atc_loops_for_ever(section)) {
        printf("loops");
        return;
    }
    if (section->loop_count > 1) {
        printf("%d times, ", (int)section->loop_count);
    }
    printf("%s", section->then_count == 0 ? "ends the music" : "then ");
    for (int32_t i = 0; i < section->then_count; i++) {
        (void)atc_print("%s%s", i > 0 ? " or " : "",
                        atc_section_at(music, atc_music_then(music, index, i)).id);
    }
}

static void print_seconds(int64_t frames, int32_t sample_rate) {
    if (frames == 0) {
        printf("%7s  ", "-");
    } else {
        printf("%5.2f s  ", (double)frames / sample_rate);
    }
}

// What does not fit the table's row. Layers are listed only where some are absent.
static void print_section_details(const atc_music *music, int32_t index,
                                  const atc_section_info *section, int32_t indent, bool stems) {
    const atc_music_info info = atc_info_of(music);
    if (strcmp(section->name, section->id) != 0) {
        atc_print_line("%*snamed \"%s\"", indent, "", section->name);
    }
    const uint32_t all_layers = (1U << (uint32_t)info.layer_count) - 1;
    if (stems && section->kind != ATC_KIND_STINGER && section->layer_mask != all_layers) {
        printf("%*slayers:%s", indent, "", section->layer_mask == 0 ? " none" : "");
        const char *separator = " ";
        for (int32_t i = 0; i < info.layer_count; i++) {
            if (atc_has_layer(section, i)) {
                (void)atc_print("%s%s", separator, atc_layer_at(music, i).id);
                separator = ", ";
            }
        }
        printf("\n");
    }
    for (int32_t i = 0; i < section->marker_count; i++) {
        const atc_marker_info marker = atc_marker_at(music, index, i);
        atc_print_line("%*s%smarker \"%s\" at %.2f s%s", indent, "", marker.exit ? "exit " : "",
                       marker.name, (double)marker.frame / info.sample_rate,
                       marker.tail_point ? ", with tails of its own" : "");
    }
}

static void print_sections(const atc_music *music, bool stems) {
    const atc_music_info info = atc_info_of(music);
    int32_t width = (int32_t)strlen("Sections") - 2;
    for (int32_t i = 0; i < info.section_count; i++) {
        width = widen(width, atc_section_at(music, i).id);
    }
    printf("\n%-*sbars   length   pickup     tail     BPM  meter  flow\n", width + 5, "Sections");
    for (int32_t i = 0; i < info.section_count; i++) {
        const atc_section_info section = atc_section_at(music, i);
        char length[32];
        atc_format_duration(length, (double)section.length_frames / info.sample_rate);
        print_id(section.id, width);
        printf("%5.4g %8s  ", section.bars, length);
        print_seconds(section.pickup_frames, info.sample_rate);
        print_seconds(section.tail_frames, info.sample_rate);
        printf("%6.5g  %2d/%-2d  ", section.tempo, (int)section.numerator,
               (int)section.denominator);
        print_flow(music, i, &section);
        printf("\n");
        print_section_details(music, i, &section, width + 5, stems);
    }
}

static void print_layers(const atc_music *music, bool stems) {
    static const char *const filters[] = {"", ", low-pass filter", ", high-pass filter"};
    const atc_music_info info = atc_info_of(music);
    int32_t width = 0;
    for (int32_t i = 0; i < info.layer_count; i++) {
        width = widen(width, atc_layer_at(music, i).id);
    }
    printf("%s", info.layer_count > 0 ? "\nLayers\n" : "");
    for (int32_t i = 0; i < info.layer_count; i++) {
        const atc_layer_info layer = atc_layer_at(music, i);
        int sections = 0;
        for (int32_t k = 0; k < info.section_count; k++) {
            const atc_section_info section = atc_section_at(music, k);
            sections += atc_has_layer(&section, i) ? 1 : 0;
        }
        print_id(layer.id, width);
        (void)(stems ? printf("in %d section%s", sections, plural(sections))
                     : atc_print("%s", layer.name));
        printf("%s", filters[layer.filter]);
        if (stems && strcmp(layer.name, layer.id) != 0) {
            (void)atc_print(", named \"%s\"", layer.name);
        }
        printf("\n");
    }
}

static void print_value(const atc_parameter_info *parameter, float value) {
    const char *label = atc_label_of(parameter, value);
    (void)(label != NULL ? atc_print("%s", label) : atc_print("%g", (double)value));
}

static void print_speed(const char *verb, float speed) {
    if (speed > 0) {
        printf("; %s %g a second", verb, (double)speed);
    }
}

static void print_parameters(const atc_music *music) {
    const int32_t count = atc_info_of(music).parameter_count;
    int32_t width = 0;
    for (int32_t i = 0; i < count; i++) {
        width = widen(width, atc_parameter_at(music, i).name);
    }
    printf("%s", count > 0 ? "\nParameters\n" : "");
    for (int32_t i = 0; i < count; i++) {
        const atc_parameter_info parameter = atc_parameter_at(music, i);
        print_id(parameter.name, width);
        for (int32_t k = 0; k < parameter.label_count; k++) {
            (void)atc_print("%s%s", k > 0 ? ", " : "", parameter.labels[k]);
        }
        if (parameter.label_count == 0) {
            printf("%g to %g%s", (double)parameter.min, (double)parameter.max,
                   parameter.kind == ATC_PARAMETER_DISCRETE ? " in whole steps" : "");
        }
        printf("; starts at ");
        print_value(&parameter, parameter.default_value);
        if (parameter.rise_speed == parameter.fall_speed) {
            print_speed("moves", parameter.rise_speed);
        } else {
            print_speed("rises", parameter.rise_speed);
            print_speed("falls", parameter.fall_speed);
        }
        printf("\n");
    }
}

static void print_condition(const atc_music *music, int32_t index, const atc_rule_info *rule) {
    static const char *const words[] = {"is",         "is not",   "is below",
                                        "is at most", "is above", "is at least"};
    if (rule->all_count + rule->any_count == 0) {
        printf("%s", rule->automatic ? " always" : " when the game asks");
    }
    atc_comparison_info comparison;
    for (int32_t i = 0; atc_music_get_comparison(music, index, i, &comparison) == ATC_OK; i++) {
        const atc_parameter_info parameter = atc_parameter_at(music, comparison.parameter);
        const char *joint = i > rule->all_count ? "or" : "and";
        const bool either = i > 0 && i == rule->all_count && rule->any_count > 1;
        (void)atc_print(" %s%s %s %s ", i == 0 ? "when" : joint, either ? " either" : "",
                        parameter.name, words[comparison.op]);
        print_value(&parameter, comparison.value);
    }
}

static void print_beats(const char *before, double beats) {
    if (beats > 0) {
        printf(", %s %g beat%s", before, beats, plural(beats));
    }
}

static void print_move(const atc_music *music, const atc_rule_info *rule) {
    static const char *const quanta[] = {"on the next bar",        "at once",
                                         "on the next beat",       "on the next bar",
                                         "on the next bar",        "at the section's end",
                                         "at the next exit marker"};
    if (rule->quantum == ATC_QUANTUM_BARS && rule->every > 1) {
        printf("on a multiple of %d bars", (int)rule->every);
    } else {
        printf("%s", quanta[rule->quantum]);
    }
    print_beats("after at least", rule->min_dwell_beats);
    if (rule->segment >= 0) {
        (void)atc_print(", by way of %s", atc_section_at(music, rule->segment).id);
    }
    if (rule->stinger >= 0) {
        (void)atc_print(", with the stinger %s", atc_section_at(music, rule->stinger).id);
    }
    if (rule->entry == ATC_ENTRY_SYNC) {
        printf(", entering at the same beat");
    } else if (rule->entry == ATC_ENTRY_RESUME) {
        printf(", entering where it was left");
    } else if (rule->entry == ATC_ENTRY_MARKER) {
        (void)atc_print(", entering at \"%s\"",
                        atc_marker_at(music, rule->to, rule->entry_marker).name);
    }
    print_beats("fading out over", rule->fade_out_beats);
    print_beats("fading in over", rule->fade_in_beats);
}

static void print_rules(const atc_music *music) {
    atc_rule_info rule;
    for (int32_t i = 0; atc_music_get_rule(music, i, &rule) == ATC_OK; i++) {
        printf("%s%3d. ", i == 0 ? "\nTransitions, of which the first that applies wins\n" : "",
               (int)i + 1);
        if (!rule.usable) {
            printf("does nothing: see the warnings\n");
            continue;
        }
        printf("%s", rule.from_count == 0 ? "any section" : "");
        for (int32_t k = 0; k < rule.from_count; k++) {
            (void)atc_print("%s%s", k > 0 ? ", " : "",
                            atc_section_at(music, atc_music_rule_from(music, i, k)).id);
        }
        for (int32_t k = 0; k < rule.except_count; k++) {
            (void)atc_print("%s%s", k > 0 ? ", " : " except ",
                            atc_section_at(music, atc_music_rule_except(music, i, k)).id);
        }
        (void)atc_print(" -> %s", rule.to_previous ? "the previous section"
                                                   : atc_section_at(music, rule.to).id);
        print_condition(music, i, &rule);
        printf("\n     ");
        print_move(music, &rule);
        printf("\n");
    }
}

void atc_print_structure(const atc_music *music, bool stems) {
    print_sections(music, stems);
    print_layers(music, stems);
    print_parameters(music);
    print_rules(music);
}

static void print_music(const atc_music *music, const char *path, uint64_t player_bytes) {
    const atc_music_info info = atc_info_of(music);
    atc_print_line("%s", path);
    printf("  %d Hz, %d audio file%s", (int)info.sample_rate, (int)info.file_count,
           plural(info.file_count));
    if (info.missing_files > 0) {
        printf(" and %d missing", (int)info.missing_files);
    }
    atc_print_line(", starts with %s", atc_section_at(music, info.start_section).id);
    atc_print_structure(music, true);
    printf("\nMemory\n");
    atc_print_bytes(player_bytes, "reserved by each player");
    atc_print_bytes(info.preloaded_bytes, "audio kept in memory");
    atc_print_bytes(info.table_bytes, "decoder tables");
    atc_print_bytes(info.index_bytes, "seek indexes");
}

static atc_status measure_player(atc_music *music, atc_cpu cpu, uint64_t *bytes) {
    atc_player_options options = atc_player_options_defaults();
    options.streaming = ATC_STREAMING_PUMPED;
    options.cpu = cpu;
    atc_player *player = NULL;
    ATC_TRY(atc_player_create(music, &options, &player));
    atc_stats stats = {0};
    const atc_status status = atc_player_get_stats(player, &stats);
    *bytes = stats.memory_bytes;
    atc_player_destroy(player);
    return status;
}

atc_status atc_music_describe(const atc_piece_request *request, bool json) {
    atc_music_options options = atc_music_options_defaults();
    options.host = request->host;
    options.cpu = request->cpu;
    atc_music *music = NULL;
    ATC_TRY(atc_music_open(request->path, &options, &music));
    uint64_t player_bytes = 0;
    atc_status status = measure_player(music, request->cpu, &player_bytes);
    if (status == ATC_OK && json) {
        status = atc_print_music_json(music, player_bytes);
    } else if (status == ATC_OK) {
        print_music(music, request->path, player_bytes);
    }
    if (status != ATC_OK) {
        atc_cli_error(request->path, "", "cannot describe it: %s", atc_status_text(status));
    }
    atc_music_close(music);
    return status;
}

#include "cli/import_table.h"

#include "cli/text.h"

#include <stdio.h>

enum {
    CELL_BYTES = 256,
    LAYER_COLUMN = 5,
    MAX_COLUMNS = LAYER_COLUMN + ATC_MAX_LAYERS + 1,
};

typedef struct table_row {
    char cells[MAX_COLUMNS][CELL_BYTES];
    int32_t count;
} table_row;

#define ADD_CELL(row, ...) (void)snprintf((row)->cells[(row)->count++], CELL_BYTES, __VA_ARGS__)

static const char *plural(double count) {
    return count == 1 ? "" : "s";
}

static void add_stem_cell(table_row *row, const atc_import_section *section, int32_t layer) {
    const atc_import_stem *first = NULL;
    int32_t takes = 0;
    const char *fit = "";
    for (int32_t i = 0; i < section->stem_count; i++) {
        const atc_import_stem *stem = &section->stems[i];
        if (stem->layer == layer) {
            first = takes++ == 0 ? stem : first;
            fit = stem->fit == ATC_FIT_PADDED && *fit == '\0' ? ", padded" : fit;
            fit = stem->fit == ATC_FIT_SHORT ? ", short" : fit;
        }
    }
    if (first == NULL) {
        ADD_CELL(row, "-");
    } else if (first->shared != NULL) {
        ADD_CELL(row, "from %s%s", first->shared, fit);
    } else if (takes > 1) {
        ADD_CELL(row, "%d takes%s", takes, fit);
    } else if (first->revision > 0) {
        ADD_CELL(row, "v%d%s", first->revision, fit);
    } else {
        ADD_CELL(row, "yes%s", fit);
    }
}

static void add_time_cells(table_row *row, const atc_import_section *section) {
    const atc_meter_point *meter = section->meters;
    ADD_CELL(row, "%g BPM%s %d/%d%s", section->tempos[0].bpm, section->tempo_count > 1 ? "+" : "",
             meter->numerator, meter->denominator, section->meter_count > 1 ? "+" : "");
    if (section->bars > 0) {
        ADD_CELL(row, "%d bar%s", section->bars, plural(section->bars));
    } else {
        ADD_CELL(row, "%.2f s", section->seconds);
    }
    const int32_t bars = (int32_t)section->pickup_beats / meter->numerator;
    if (section->pickup_seconds == 0) {
        ADD_CELL(row, "-");
    } else if (section->pickup_beats == 0) {
        ADD_CELL(row, "%.2f s", section->pickup_seconds);
    } else if (bars * meter->numerator == section->pickup_beats) {
        ADD_CELL(row, "%d bar%s", bars, plural(bars));
    } else {
        ADD_CELL(row, "%g beat%s", section->pickup_beats, plural(section->pickup_beats));
    }
    if (section->tail_seconds == 0) {
        ADD_CELL(row, "-");
    } else if (section->tail_seconds < 0.01) {
        ADD_CELL(row, "%.2f ms", 1000 * section->tail_seconds);
    } else {
        ADD_CELL(row, "%.2f s", section->tail_seconds);
    }
}

static void add_role_cell(table_row *row, const atc_import_section *section) {
    if (section->role == ATC_ROLE_STINGER) {
        ADD_CELL(row, "as a stinger");
    } else if (section->to != NULL) {
        ADD_CELL(row, "from %s to %s", section->from == NULL ? "anywhere" : section->from,
                 section->to);
    } else if (section->from != NULL) {
        ADD_CELL(row, "on leaving %s", section->from);
    } else if (section->role == ATC_ROLE_TRANSITION) {
        ADD_CELL(row, "as a transition");
    } else if (section->then != NULL) {
        ADD_CELL(row, "on to %s", section->then);
    } else {
        ADD_CELL(row, section->role == ATC_ROLE_LOOP ? "in a loop" : "to the end");
    }
}

// The heading for a null section.
static void fill_row(table_row *row, const atc_import *import, const atc_import_section *section) {
    static const char *const headings[LAYER_COLUMN] = {"section", "tempo", "length", "pickup",
                                                       "tail"};
    row->count = 0;
    if (section != NULL) {
        ADD_CELL(row, "%s", section->id);
        add_time_cells(row, section);
    }
    for (int32_t i = row->count; i < LAYER_COLUMN; i++) {
        ADD_CELL(row, "%s", headings[i]);
    }
    for (int32_t i = 0; i < import->layer_count; i++) {
        if (!import->layers[i].in_music) {
            continue;
        }
        if (section == NULL) {
            ADD_CELL(row, "%s", import->layers[i].id);
        } else if (section->role == ATC_ROLE_STINGER) {
            ADD_CELL(row, "%s", "");
        } else {
            add_stem_cell(row, section, i);
        }
    }
    if (section == NULL) {
        ADD_CELL(row, "plays");
    } else {
        add_role_cell(row, section);
    }
}

static void print_table(const atc_import *import) {
    int32_t widths[MAX_COLUMNS] = {0};
    table_row row;
    for (int32_t pass = 0; pass < 2; pass++) {
        for (int32_t i = -1; i < import->section_count; i++) {
            fill_row(&row, import, i < 0 ? NULL : &import->sections[i]);
            for (int32_t j = 0; j < row.count; j++) {
                const int32_t width = atc_text_width(row.cells[j]);
                widths[j] = atc_max32(widths[j], width);
                if (pass == 1 && j + 1 < row.count) {
                    (void)atc_print("%s%*s", row.cells[j], widths[j] + 2 - width, "");
                } else if (pass == 1) {
                    atc_print_line("%s", row.cells[j]);
                }
            }
        }
    }
}

typedef enum guessed_fact {
    FACT_TEMPO,
    FACT_METER,
    FACT_LENGTH,
    FACT_PICKUP,
} guessed_fact;

static atc_import_source source_of(const atc_import_section *section, guessed_fact fact) {
    const atc_import_source sources[] = {section->tempo_source, section->meter_source,
                                         section->length_source, section->pickup_source};
    return sources[fact];
}

static const char *spell_source(guessed_fact fact, atc_import_source source) {
    static const char *const options[] = {"from --tempo", "from --meter", "from --bars or --tail",
                                          "from --pickup"};
    static const char *const phrases[] = {
        [ATC_FROM_MIDI] = "from the MIDI file",
        [ATC_FROM_NAME] = "from the file names",
        [ATC_FROM_ACID] = "from the files' ACID information",
        [ATC_FROM_SMPL] = "from the loop points in the files (smpl)",
        [ATC_FROM_LOOP_TAGS] = "from the files' LOOPSTART tags",
        [ATC_FROM_OTHER_SECTIONS] = "like the other sections",
        [ATC_FROM_MANIFEST] = "as in the manifest",
        [ATC_FROM_LENGTH] = "from the files' length: whole bars, and the rest as tail",
        [ATC_FROM_DECAY] = "from the bar line after which the sound only dies away",
        [ATC_FROM_DEFAULT] = "4/4 assumed; --meter changes it",
    };
    return source == ATC_FROM_OPTION ? options[fact] : phrases[source];
}

static void print_source(const atc_import *import, guessed_fact fact, atc_import_source source) {
    static const char *const names[] = {"Tempo", "Meter", "Length", "Pickup"};
    int32_t count = 0;
    for (int32_t i = 0; i < import->section_count; i++) {
        count += source_of(&import->sections[i], fact) == source;
    }
    if (count == 0 || (fact == FACT_PICKUP && source == ATC_FROM_DEFAULT)) {
        return;
    }
    (void)atc_print("%-9s%s", names[fact], spell_source(fact, source));
    const char *separator = " (";
    for (int32_t i = 0; count < import->section_count && i < import->section_count; i++) {
        if (source_of(&import->sections[i], fact) == source) {
            (void)atc_print("%s%s", separator, import->sections[i].id);
            separator = ", ";
        }
    }
    atc_print_line("%s", count < import->section_count ? ")" : "");
}

static void print_layers(const atc_import *import) {
    const char *heading = "Layers";
    for (int32_t i = 0; i < import->layer_count; i++) {
        const atc_import_layer *layer = &import->layers[i];
        if (!layer->in_music) {
            continue;
        }
        (void)atc_print("%-9s%s ", heading, layer->id);
        heading = "";
        if (layer->reaches == 0) {
            atc_print_line("always plays");
        } else {
            atc_print_line("%s from intensity %g to %g",
                           layer->group == NULL ? "fades in" : "is the mix that plays",
                           layer->enters, layer->reaches);
        }
    }
}

static void print_change(const atc_import_change *change) {
    switch (change->action) {
    case ATC_CHANGE_ADDED:
        atc_print_line("Added    %s: %s", change->place, change->after);
        break;
    case ATC_CHANGE_UPDATED:
        atc_print_line("Changed  %s from %s to %s", change->place, change->before, change->after);
        break;
    case ATC_CHANGE_REMOVED:
        atc_print_line("Removed  %s: %s", change->place, change->before);
        break;
    case ATC_CHANGE_KEPT:
        atc_print_line("Kept     %s as you have it, %s, though the folder gives %s", change->place,
                       change->before, change->after == NULL ? "none" : change->after);
        break;
    case ATC_CHANGE_LEFT_OUT:
        atc_print_line("Left out %s, as your edits have no place for it: %s", change->place,
                       change->after);
        break;
    }
}

void atc_print_import(const atc_import *import) {
    print_table(import);
    (void)putchar('\n');
    for (guessed_fact fact = FACT_TEMPO; fact <= FACT_PICKUP; fact++) {
        for (atc_import_source source = ATC_FROM_OPTION; source <= ATC_FROM_DEFAULT; source++) {
            print_source(import, fact, source);
        }
    }
    if (import->midi_path != NULL) {
        atc_print_line("MIDI     %s", import->midi_path);
    }
    if (!import->existed) { // the curves may have been edited since
        print_layers(import);
    }
    for (int32_t i = 0; i < import->skip_count; i++) {
        atc_print_line("Skipped  %s: %s", import->skips[i].path, import->skips[i].reason);
    }
    (void)putchar('\n');
    for (int32_t i = 0; i < import->change_count; i++) {
        print_change(&import->changes[i]);
    }
}

// The adaptive block that a MIDI file suggests. Left alone, it plays as the file does.
#include "song/import.h"

#include "song/tree.h"

#include <json-c/json.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct boundary {
    int64_t tick;
    const char *name; // or null
} boundary;

typedef struct form {
    atc_importer *importer;
    int64_t end;
    int64_t loop_start, loop_end; // on bar lines; both -1 without a loop
    boundary *starts;             // rising
    int32_t count;
    json_object *sections, *markers;
    json_object *ids; // those of the sections so far, as keys
} form;

static bool is_letter(char letter) {
    return (letter | 0x20) >= 'a' && (letter | 0x20) <= 'z';
}

// As "loopStart", "Loop Start" and "LOOP_START" all spell "loopstart".
static bool spells(const char *text, const char *word) {
    for (; *text != '\0'; text++) {
        if (is_letter(*text) && (*text | 0x20) != *word++) {
            return false;
        }
    }
    return *word == '\0';
}

static int64_t loop_line(form *made, int64_t tick) {
    const int64_t line = atc_import_bar_line(made->importer, tick, ATC_ROUND_NEAREST);
    if (llabs(line - tick) > made->importer->info.ppq / 16) {
        atc_report_warning(&made->importer->reporter, "loop-off-bar",
                           "change the time signature so that a bar starts there",
                           "the loop point at tick %lld is not on a bar line, so the sections use "
                           "tick %lld",
                           (long long)tick, (long long)line);
    }
    return line;
}

static void find_loop(form *made, json_object *root) {
    atc_importer *importer = made->importer;
    int64_t start = -1;
    int64_t end = -1;
    atc_midi_event marker;
    for (int32_t i = 0; atc_midi_file_get_marker(importer->file, i, &marker) == ATC_OK; i++) {
        start = start < 0 && spells(marker.text, "loopstart") ? marker.tick : start;
        end = spells(marker.text, "loopend") ? marker.tick : end;
    }
    start = start < 0 ? importer->loop_controller : start;
    const bool given = start >= 0 || end >= 0;
    start = atc_max64(start, 0);
    end = end <= start ? made->end : end;
    if (!given || end <= start) {
        return;
    }
    json_object *loop = atc_import_put(importer, root, "loop", json_object_new_object());
    (void)atc_import_put(importer, loop, "enabled", json_object_new_boolean(1));
    atc_import_number(importer, loop, "start", (double)start);
    atc_import_number(importer, loop, "end", (double)end);
    made->loop_start = loop_line(made, start);
    made->loop_end = atc_max64(loop_line(made, end),
                               atc_import_bar_line(importer, made->loop_start + 2, ATC_ROUND_CEIL));
    made->end = atc_max64(made->end, made->loop_end);
}

// False if another name has that bar line, or there are too many.
static bool add_start(form *made, int64_t tick, const char *name) {
    int32_t index = made->count;
    while (index > 0 && made->starts[index - 1].tick > tick) {
        index--;
    }
    if (index > 0 && made->starts[index - 1].tick == tick) {
        boundary *same = &made->starts[index - 1];
        const bool free = same->name == NULL;
        same->name = free ? name : same->name;
        return free;
    }
    if (tick < 0 || tick >= made->end || made->count == ATC_MAX_SECTIONS) {
        return false;
    }
    memmove(&made->starts[index + 1], &made->starts[index],
            (size_t)(made->count++ - index) * sizeof *made->starts);
    made->starts[index] = (boundary){tick, name};
    return true;
}

// A marker within half a beat of a bar line starts a section. Any other, and a cue, is a marker.
static void read_markers(form *made) {
    atc_importer *importer = made->importer;
    atc_midi_event event;
    for (int32_t i = 0; atc_midi_file_get_marker(importer->file, i, &event) == ATC_OK; i++) {
        const int64_t line = atc_import_bar_line(importer, event.tick, ATC_ROUND_NEAREST);
        const bool starts =
            event.meta == ATC_META_MARKER && llabs(line - event.tick) < importer->info.ppq / 2;
        if (spells(event.text, "loopstart") || spells(event.text, "loopend") ||
            event.tick >= made->end || (starts && add_start(made, line, event.text))) {
            continue;
        }
        char id[16];
        (void)snprintf(id, sizeof id, "m%d", (int)atc_tree_count(made->markers) + 1);
        json_object *marker =
            atc_import_put(importer, made->markers, NULL, json_object_new_object());
        atc_import_text(importer, marker, "id", id);
        atc_import_text(importer, marker, "name", event.text);
        atc_import_number(importer, marker, "tick", (double)event.tick);
    }
}

static const char *name_of(const form *made, const boundary *start) {
    if (start->name != NULL && start->name[0] != '\0') {
        return start->name;
    }
    if (start->tick == made->loop_start || start->tick == made->loop_end) {
        return start->tick == made->loop_start ? "Loop" : "Outro";
    }
    if (start->tick > 0) {
        return "Section";
    }
    return made->count == 1 ? "Theme" : "Intro";
}

// Letters and digits in lower case with hyphens between, and a number if that is taken.
static void make_id(const form *made, const char *name, char id[static 64]) {
    size_t length = 0;
    bool gap = false;
    for (; *name != '\0' && length < 40; name++) {
        const bool kept = is_letter(*name) || (*name >= '0' && *name <= '9');
        if (kept && gap && length > 0) {
            id[length++] = '-';
        }
        if (kept) {
            id[length++] = (char)(*name | 0x20);
        }
        gap = !kept && (unsigned char)*name < 0x80;
    }
    length += (size_t)snprintf(id + length, 8, "%s", length == 0 ? "section" : "");
    // From the count up, since a file may repeat one name thousands of times.
    const int32_t count = atc_tree_count(made->sections);
    for (int32_t number = count > 64 ? count : 2; json_object_object_get_ex(made->ids, id, NULL);
         number++) {
        (void)snprintf(id + length, 64 - length, "-%d", (int)number);
    }
}

static const char *id_at(const form *made, int32_t index) {
    const char *id =
        made->sections == NULL
            ? NULL
            : atc_tree_text(json_object_array_get_idx(made->sections, (size_t)index), "id");
    return id == NULL ? "" : id;
}

static int64_t end_of(const form *made, int32_t index) {
    return index + 1 < made->count ? made->starts[index + 1].tick : made->end;
}

static void add_sections(form *made) {
    made->ids = json_object_new_object();
    for (int32_t i = 0; i < made->count; i++) {
        char id[64];
        make_id(made, name_of(made, &made->starts[i]), id);
        json_object *section =
            atc_import_put(made->importer, made->sections, NULL, json_object_new_object());
        atc_import_text(made->importer, section, "id", id);
        atc_import_number(made->importer, made->ids, id_at(made, i), i);
        atc_import_text(made->importer, section, "name", name_of(made, &made->starts[i]));
        atc_import_number(made->importer, section, "start", (double)made->starts[i].tick);
        atc_import_number(made->importer, section, "end", (double)end_of(made, i));
    }
    json_object_put(made->ids);
}

static void join_sections(form *made, json_object *rules) {
    atc_importer *importer = made->importer;
    int32_t loop_first = 0;
    for (int32_t i = 0; importer->status == ATC_OK && i < made->count; i++) {
        json_object *section = json_object_array_get_idx(made->sections, (size_t)i);
        loop_first = made->starts[i].tick == made->loop_start ? i : loop_first;
        const bool turns = end_of(made, i) == made->loop_end;
        if (turns && loop_first == i) {
            (void)atc_import_put(importer, section, "loop", json_object_new_boolean(1));
        } else if (turns || i + 1 < made->count) {
            atc_import_text(importer, section, "then", id_at(made, turns ? loop_first : i + 1));
        }
        // What follows the loop is for the game to go to.
        if (turns && i + 1 < made->count) {
            json_object *rule = atc_import_put(importer, rules, NULL, json_object_new_object());
            atc_import_text(importer, rule, "to", id_at(made, i + 1));
            atc_import_text(importer, rule, "quantize", "sectionEnd");
        }
    }
}

static void add_point(atc_importer *importer, json_object *points, int32_t percent,
                      double decibels) {
    json_object *point = atc_import_put(importer, points, NULL, json_object_new_array());
    atc_import_number(importer, point, NULL, percent / 100.0);
    atc_import_number(importer, point, NULL, decibels);
}

// The first layer always plays, and the others come in one by one, all of them by default.
static void add_layers(atc_importer *importer, json_object *block) {
    static const char *const names[] = {"Harmony", "Bass", "Drums", "Melody"};
    static const char *const colors[] = {"#3b82f6", "#22c55e", "#f59e0b", "#ec4899"};
    json_object *parameters =
        atc_import_put(importer, block, "parameters", json_object_new_array());
    json_object *layers = atc_import_put(importer, block, "layers", json_object_new_array());
    json_object *curves = atc_import_put(importer, block, "curves", json_object_new_array());
    int32_t count = 0;
    for (int32_t role = 0; role < ATC_ROLE_COUNT; role++) {
        count += importer->roles[role];
    }
    for (int32_t role = 0, rank = 0; role < ATC_ROLE_COUNT; role++) {
        if (!importer->roles[role]) {
            continue;
        }
        json_object *layer = atc_import_put(importer, layers, NULL, json_object_new_object());
        atc_import_text(importer, layer, "id", atc_role_ids[role]);
        atc_import_text(importer, layer, "name", names[role]);
        atc_import_text(importer, layer, "color", colors[role]);
        if (rank++ == 0) {
            continue;
        }
        json_object *curve = atc_import_put(importer, curves, NULL, json_object_new_object());
        atc_import_text(importer, curve, "layer", atc_role_ids[role]);
        atc_import_text(importer, curve, "parameter", "intensity");
        json_object *points = atc_import_put(importer, curve, "points", json_object_new_array());
        const int32_t middle = 100 * (rank - 1) / count;
        add_point(importer, points, middle - 15, ATC_SILENCE_DB);
        add_point(importer, points, middle - 5, -18);
        add_point(importer, points, middle + 10, 0);
    }
    if (count > 1) {
        json_object *parameter =
            atc_import_put(importer, parameters, NULL, json_object_new_object());
        atc_import_text(importer, parameter, "name", "intensity");
        atc_import_number(importer, parameter, "default", 1);
        atc_import_number(importer, parameter, "seekSpeed", 0.5);
    }
}

void atc_import_form(atc_importer *importer, json_object *root) {
    form made = {
        .importer = importer, .end = atc_import_end(importer), .loop_start = -1, .loop_end = -1};
    made.starts = atc_allocate(importer->reporter.host, ATC_MAX_SECTIONS, sizeof *made.starts);
    if (made.starts == NULL) {
        importer->status = ATC_OUT_OF_MEMORY;
        return;
    }
    find_loop(&made, root);
    json_object *block = atc_import_put(importer, root, "adaptive", json_object_new_object());
    atc_import_text(importer, block, "start", "");
    made.sections = atc_import_put(importer, block, "sections", json_object_new_array());
    made.markers = atc_import_put(importer, block, "markers", json_object_new_array());
    (void)add_start(&made, 0, NULL);
    (void)add_start(&made, made.loop_start, NULL);
    (void)add_start(&made, made.loop_end, NULL);
    read_markers(&made);
    add_sections(&made);
    atc_import_text(importer, block, "start", id_at(&made, 0));
    add_layers(importer, block);
    join_sections(&made, atc_import_put(importer, block, "transitions", json_object_new_array()));
    atc_release(importer->reporter.host, made.starts);
}

// The actions of the arrangement and the piano roll.
#include "song/edit.h"

#include "song/reader.h"

#include <json-c/json.h>
#include <math.h>

typedef struct selection {
    atc_node notes;
    const int32_t *indexes;
    int32_t count;
    double clip_start, clip_length;
} selection;

static selection select_notes(atc_edit *edit) {
    selection chosen = {.notes = atc_node_field(&edit->at, "notes"),
                        .clip_start = atc_tree_number(edit->at.value, "start", 0),
                        .clip_length = atc_tree_number(edit->at.value, "length", 0)};
    chosen.indexes = atc_edit_selection(edit, "notes", &chosen.notes, &chosen.count);
    return chosen;
}

static atc_node note_of(const selection *chosen, int32_t index) {
    return atc_node_item(&chosen->notes, chosen->indexes[index]);
}

static double ticks_in(atc_edit *edit, const char *field, double fallback) {
    return atc_json_number(&edit->action, field, &atc_range_signed_tick, fallback);
}

// Adds to a field of every note, but only as far as all of them can go: they keep their shape.
static void shift_together(atc_edit *edit, const selection *chosen, const char *field,
                           double fallback, double by, double highest) {
    for (int32_t i = 0; i < chosen->count; i++) {
        const double value = atc_tree_number(note_of(chosen, i).value, field, fallback);
        by = atc_clamp(by, fmin(0, -value), fmax(0, highest - value));
    }
    for (int32_t i = 0; by != 0 && i < chosen->count; i++) {
        const atc_node note = note_of(chosen, i);
        atc_edit_set_number(edit, &note, field, atc_tree_number(note.value, field, fallback) + by);
    }
}

void atc_action_move_notes(atc_edit *edit) {
    static const atc_range semitones = {-127, 127, true, "use -127 to 127 semitones"};
    const selection chosen = select_notes(edit);
    shift_together(edit, &chosen, "start", 0, ticks_in(edit, "ticks", 0), chosen.clip_length - 1);
    shift_together(edit, &chosen, "pitch", 60,
                   atc_json_number(&edit->action, "semitones", &semitones, 0), 127);
}

void atc_action_resize_notes(atc_edit *edit) {
    const selection chosen = select_notes(edit);
    const double by = ticks_in(edit, "ticks", 0);
    for (int32_t i = 0; i < chosen.count; i++) {
        const atc_node note = note_of(&chosen, i);
        const double length = ticks_in(edit, "length", atc_tree_number(note.value, "length", 960));
        atc_edit_set_number(edit, &note, "length", fmax(1, length + by));
    }
}

void atc_action_set_velocity(atc_edit *edit) {
    const selection chosen = select_notes(edit);
    const double by = atc_song_clamped(&edit->action, "by", -127, 127, 0);
    for (int32_t i = 0; i < chosen.count; i++) {
        const atc_node note = note_of(&chosen, i);
        const double velocity = atc_song_clamped(&edit->action, "velocity", 1, 127,
                                                 atc_tree_number(note.value, "velocity", 100));
        atc_edit_set_number(edit, &note, "velocity", atc_clamp(round(velocity + by), 1, 127));
    }
}

// The grid starts again at each bar line, which is always on it.
static double grid_line(const atc_song *song, double tick, double grid) {
    const double bar = atc_song_bar_line(song, tick, ATC_ROUND_FLOOR);
    const double next = atc_song_bar_line(song, tick, ATC_ROUND_NEXT);
    const double line = bar + atc_quantize(tick - bar, grid, ATC_ROUND_NEAREST);
    return next - tick <= fabs(line - tick) ? next : line;
}

void atc_action_quantize_notes(atc_edit *edit) {
    static const atc_range grids = {1, 1e9, false, "give the grid's step in ticks, such as 240"};
    atc_json_require(&edit->action, "grid");
    const double grid = atc_json_number(&edit->action, "grid", &grids, 1);
    const double strength = atc_song_clamped(&edit->action, "strength", 0, 1, 1);
    const bool ends = atc_json_flag(&edit->action, "ends", false);
    const selection chosen = select_notes(edit);
    for (int32_t i = 0; i < chosen.count; i++) {
        const atc_node note = note_of(&chosen, i);
        const double old = atc_tree_number(note.value, "start", 0);
        const double tick = chosen.clip_start + old;
        const double moved = round(old + strength * (grid_line(edit->song, tick, grid) - tick));
        // A note that left its clip would fall silent.
        const double start = moved < chosen.clip_length ? fmax(moved, fmin(old, 0)) : old;
        if (start != old) {
            atc_edit_set_number(edit, &note, "start", start);
        }
        if (ends) {
            const double end = tick + atc_tree_number(note.value, "length", 960);
            const double length = round(end + strength * (grid_line(edit->song, end, grid) - end)) -
                                  chosen.clip_start - start;
            atc_edit_set_number(edit, &note, "length", length > 0 ? length : round(grid));
        }
    }
}

void atc_action_move_clip(atc_edit *edit) {
    const double start = ticks_in(edit, "start", atc_tree_number(edit->at.value, "start", 0));
    atc_edit_set_number(edit, &edit->at, "start", fmax(0, start));
    if (!atc_json_has(&edit->action, "track")) {
        return;
    }
    int32_t index = 0;
    const atc_node list = atc_edit_list_of(edit, &index);
    const atc_node tracks = atc_edit_node(edit, "/tracks");
    const atc_range range = {0, atc_tree_count(tracks.value) - 1, true, "use a track's index"};
    const atc_node track =
        atc_node_item(&tracks, atc_json_integer(&edit->action, "track", &range, 0));
    const atc_node target = atc_edit_make(edit, atc_node_field(&track, "clips").path, true);
    if (target.value != list.value) {
        atc_history_move(edit->history, &list, index, &target, atc_tree_count(target.value));
    }
}

static const char *const timed_lists[] = {"notes", "events"};

// Moves a clip's left edge while what is in it stays where it is on the timeline.
static void move_left_edge(atc_edit *edit, const atc_node *clip, double by) {
    if (by == 0) {
        return;
    }
    atc_edit_set_number(edit, clip, "start", atc_tree_number(clip->value, "start", 0) + by);
    atc_edit_set_number(edit, clip, "length", atc_tree_number(clip->value, "length", 0) - by);
    if (atc_tree_field(clip->value, "file") != NULL) {
        atc_edit_set_number(edit, clip, "offset", atc_tree_number(clip->value, "offset", 0) + by);
    }
    for (size_t i = 0; i < ATC_COUNT(timed_lists); i++) {
        const atc_node list = atc_node_field(clip, timed_lists[i]);
        for (int32_t j = 0; j < atc_tree_count(list.value); j++) {
            const atc_node item = atc_node_item(&list, j);
            atc_edit_set_number(edit, &item, "start", atc_tree_number(item.value, "start", 0) - by);
        }
    }
}

void atc_action_trim_clip(atc_edit *edit) {
    json_object *clip = edit->at.value;
    const double old = atc_tree_number(clip, "start", 0);
    const double earliest = atc_tree_field(clip, "file") == NULL
                                ? 0
                                : fmax(0, old - atc_tree_number(clip, "offset", 0));
    const double end = ticks_in(edit, "end", old + atc_tree_number(clip, "length", 0));
    const double start = atc_json_has(&edit->action, "start")
                             ? fmax(earliest, fmin(ticks_in(edit, "start", 0), end - 1))
                             : old;
    move_left_edge(edit, &edit->at, start - old);
    atc_edit_set_number(edit, &edit->at, "length", fmax(1, end - start));
}

static void keep_side(atc_edit *edit, const atc_node *clip, double cut, bool left) {
    for (size_t i = 0; i < ATC_COUNT(timed_lists); i++) {
        const atc_node list = atc_node_field(clip, timed_lists[i]);
        for (int32_t j = atc_tree_count(list.value) - 1; j >= 0; j--) {
            if ((atc_tree_number(atc_node_item(&list, j).value, "start", 0) < cut) != left) {
                atc_history_remove(edit->history, &list, j);
            }
        }
    }
}

void atc_action_split_clip(atc_edit *edit) {
    int32_t index = 0;
    const atc_node list = atc_edit_list_of(edit, &index);
    const double start = atc_tree_number(edit->at.value, "start", 0);
    const atc_range inside = {start + 1, start + atc_tree_number(edit->at.value, "length", 0) - 1,
                              true, "use a tick inside the clip"};
    atc_json_require(&edit->action, "tick");
    const double cut = atc_json_number(&edit->action, "tick", &inside, start) - start;
    if (!atc_edit_ok(edit)) {
        return;
    }
    atc_history_insert(edit->history, &list, index + 1, atc_tree_copy(edit->at.value));
    const atc_node right = atc_node_item(&list, index + 1);
    if (atc_edit_ok(edit)) {
        keep_side(edit, &right, cut, false);
        move_left_edge(edit, &right, cut);
        keep_side(edit, &edit->at, cut, true);
        atc_edit_set_number(edit, &edit->at, "length", cut);
    }
}

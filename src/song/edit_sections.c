// Keeps sections on bar lines and apart, and what refers to sections and markers right.
#include "song/edit.h"

#include "song/reader.h"

#include <json-c/json.h>
#include <math.h>

#define SECTIONS "/adaptive/sections"
#define RULES "/adaptive/transitions"

static const char *kind_of(json_object *section) {
    const char *kind = atc_tree_text(section, "kind");
    return kind == NULL ? "section" : kind;
}

static bool is_playable(json_object *section) {
    return strcmp(kind_of(section), "section") == 0;
}

// In all of these, a null `to` removes the reference.
static void retarget_field(atc_edit *edit, const atc_node *object, const char *field,
                           const char *from, const char *to) {
    if (atc_same_text(atc_tree_text(object->value, field), from)) {
        atc_edit_set_text(edit, object, field, to);
    }
}

// The items are names, or choices with a "to". Returns whether it emptied the list.
static bool retarget_list(atc_edit *edit, const atc_node *list, const char *from, const char *to) {
    const int32_t count = atc_tree_count(list->value);
    for (int32_t i = count - 1; i >= 0; i--) {
        const atc_node item = atc_node_item(list, i);
        const bool named = atc_same_text(atc_tree_as_text(item.value), from);
        if (to == NULL && (named || atc_same_text(atc_tree_text(item.value, "to"), from))) {
            atc_history_remove(edit->history, list, i);
        } else if (named) {
            atc_history_replace(edit->history, list, i, json_object_new_string(to));
        } else {
            retarget_field(edit, &item, "to", from, to);
        }
    }
    return count > 0 && atc_tree_count(list->value) == 0;
}

static void retarget_then(atc_edit *edit, const atc_node *section, const char *from,
                          const char *to) {
    const atc_node then = atc_node_field(section, "then");
    for (size_t i = 0; i < ATC_COUNT(atc_manifest_orders); i++) {
        const atc_node choices = atc_node_field(&then, atc_manifest_orders[i]);
        if (retarget_list(edit, &choices, from, to)) {
            atc_history_unset(edit->history, section, "then");
            return;
        }
    }
    retarget_field(edit, section, "then", from, to);
}

static void retarget_except(atc_edit *edit, const atc_node *rule, const char *from,
                            const char *to) {
    const atc_node except = atc_node_field(rule, "except");
    if (retarget_list(edit, &except, from, to)) {
        atc_history_unset(edit->history, rule, "except");
    }
    retarget_field(edit, rule, "except", from, to);
}

static void retarget_playable(atc_edit *edit, const char *from, const char *to) {
    const atc_node adaptive = atc_edit_node(edit, "/adaptive");
    retarget_field(edit, &adaptive, "start", from, to);
    const atc_node sections = atc_edit_node(edit, SECTIONS);
    for (int32_t i = 0; i < atc_tree_count(sections.value); i++) {
        const atc_node section = atc_node_item(&sections, i);
        retarget_then(edit, &section, from, to);
    }
    const atc_node rules = atc_edit_node(edit, RULES);
    for (int32_t i = atc_tree_count(rules.value) - 1; i >= 0; i--) {
        const atc_node rule = atc_node_item(&rules, i);
        const atc_node sources = atc_node_field(&rule, "from");
        // A rule that lost its last source would otherwise leave every section.
        const bool emptied = retarget_list(edit, &sources, from, to);
        const bool named = atc_same_text(atc_tree_as_text(sources.value), from) ||
                           atc_same_text(atc_tree_text(rule.value, "to"), from);
        if (to == NULL && (emptied || named)) {
            atc_history_remove(edit->history, &rules, i);
        } else {
            retarget_field(edit, &rule, "from", from, to);
            retarget_field(edit, &rule, "to", from, to);
            retarget_except(edit, &rule, from, to);
        }
    }
}

static void retarget(atc_edit *edit, json_object *section, const char *from, const char *to) {
    if (from == NULL || atc_same_text(from, to)) {
        return;
    }
    if (is_playable(section)) {
        retarget_playable(edit, from, to);
        return;
    }
    const char *field = strcmp(kind_of(section), "stinger") == 0 ? "stinger" : "segment";
    const atc_node rules = atc_edit_node(edit, RULES);
    for (int32_t i = 0; i < atc_tree_count(rules.value); i++) {
        const atc_node rule = atc_node_item(&rules, i);
        retarget_field(edit, &rule, field, from, to);
    }
}

static void choose_start(atc_edit *edit) {
    const atc_node adaptive = atc_edit_node(edit, "/adaptive");
    const atc_node sections = atc_edit_node(edit, SECTIONS);
    for (int32_t i = 0; atc_tree_field(adaptive.value, "start") == NULL && atc_edit_ok(edit) &&
                        i < atc_tree_count(sections.value);
         i++) {
        json_object *section = atc_node_item(&sections, i).value;
        if (is_playable(section)) {
            atc_edit_set_text(edit, &adaptive, "start", atc_tree_text(section, "id"));
        }
    }
}

// `now` is the section if it is still there, but as another kind.
static void forget_section(atc_edit *edit, json_object *before, json_object *now) {
    json_object *sections = atc_edit_node(edit, SECTIONS).value;
    const char *id = atc_tree_text(before, "id");
    const char *name = atc_tree_text(before, "name");
    if (!atc_list_has(sections, "id", id, now)) {
        retarget(edit, before, id, NULL);
    }
    if (!atc_list_has(sections, "id", name, now) && !atc_list_has(sections, "name", name, now)) {
        retarget(edit, before, name, NULL);
    }
    choose_start(edit);
}

static double bar_line(const atc_song *song, double tick, atc_rounding rounding) {
    return round(atc_song_bar_line(song, tick, rounding));
}

static void place_section(atc_edit *edit, const atc_node *item) {
    const double start =
        bar_line(edit->song, atc_tree_number(item->value, "start", 0), ATC_ROUND_NEAREST);
    double end = atc_tree_number(item->value, "end", 0);
    // One with its own signature makes its own bar lines.
    if (atc_tree_field(item->value, "timeSignature") == NULL &&
        atc_tree_field(item->value, "meterMap") == NULL) {
        end = fmax(bar_line(edit->song, end, ATC_ROUND_NEAREST),
                   bar_line(edit->song, start + 1, ATC_ROUND_CEIL));
    }
    atc_edit_set_number(edit, item, "start", start);
    atc_edit_set_number(edit, item, "end", end);
    const atc_node sections = atc_edit_node(edit, SECTIONS);
    for (int32_t i = 0; i < atc_tree_count(sections.value); i++) {
        json_object *other = atc_node_item(&sections, i).value;
        if (other != item->value && atc_tree_number(other, "start", 0) < end &&
            atc_tree_number(other, "end", 0) > start) {
            const char *id = atc_tree_text(other, "id");
            ATC_EDIT_REFUSE(edit, "sections-overlap", "choose bars that are free",
                            "the section would overlap \"%s\"", id == NULL ? "" : id);
        }
    }
}

static bool differs(json_object *a, json_object *b, const char *field) {
    return !json_object_equal(atc_tree_field(a, field), atc_tree_field(b, field));
}

void atc_section_changed(atc_edit *edit, const atc_node *item, json_object *before) {
    if (edit->song != NULL && (before == NULL || differs(before, item->value, "start") ||
                               differs(before, item->value, "end"))) {
        place_section(edit, item);
    }
    const char *id = atc_tree_text(item->value, "id");
    if (before == NULL) {
        choose_start(edit);
    } else if (strcmp(kind_of(before), kind_of(item->value)) != 0) {
        forget_section(edit, before, item->value);
    } else if (id != NULL) {
        json_object *sections = atc_edit_node(edit, SECTIONS).value;
        retarget(edit, before, atc_tree_text(before, "id"), id);
        retarget(edit, before, atc_lost_name(sections, before, item->value), id);
    }
}

static bool holds(json_object *section, json_object *marker) {
    const double tick = atc_tree_number(marker, "tick", 0);
    return tick >= atc_tree_number(section, "start", 0) &&
           tick < atc_tree_number(section, "end", 0);
}

void atc_section_removed(atc_edit *edit, json_object *item) {
    forget_section(edit, item, NULL);
    const atc_node markers = atc_edit_node(edit, "/adaptive/markers");
    for (int32_t i = atc_tree_count(markers.value) - 1; i >= 0; i--) {
        if (holds(item, atc_node_item(&markers, i).value)) {
            atc_history_remove(edit->history, &markers, i);
        }
    }
}

static json_object *section_holding(const atc_edit *edit, json_object *marker) {
    const atc_node sections = atc_edit_node(edit, SECTIONS);
    for (int32_t i = 0; i < atc_tree_count(sections.value); i++) {
        if (holds(atc_node_item(&sections, i).value, marker)) {
            return atc_node_item(&sections, i).value;
        }
    }
    return NULL;
}

// A rule's entry names a marker of its destination.
static void retarget_entries(atc_edit *edit, json_object *marker, const char *to) {
    json_object *section = section_holding(edit, marker);
    const char *from = atc_tree_text(marker, "name");
    const atc_node markers = atc_edit_node(edit, "/adaptive/markers");
    for (int32_t i = 0; i < atc_tree_count(markers.value); i++) {
        json_object *other = atc_node_item(&markers, i).value;
        if (holds(section, other) && atc_same_text(atc_tree_text(other, "name"), from)) {
            return;
        }
    }
    const atc_node rules = atc_edit_node(edit, RULES);
    for (int32_t i = 0; i < atc_tree_count(rules.value); i++) {
        const atc_node rule = atc_node_item(&rules, i);
        const atc_node entry = atc_node_field(&rule, "entry");
        const char *destination = atc_tree_text(rule.value, "to");
        if (atc_same_text(atc_tree_text(entry.value, "marker"), from) &&
            (atc_same_text(destination, atc_tree_text(section, "id")) ||
             atc_same_text(destination, atc_tree_text(section, "name")))) {
            atc_edit_set_text(edit, to == NULL ? &rule : &entry, to == NULL ? "entry" : "marker",
                              to);
        }
    }
}

void atc_marker_changed(atc_edit *edit, const atc_node *item, json_object *before) {
    if (before != NULL && differs(before, item->value, "name")) {
        const char *name = atc_tree_text(item->value, "name");
        retarget_entries(edit, before, atc_same_text(name, "") ? NULL : name);
    }
}

void atc_marker_removed(atc_edit *edit, json_object *item) {
    retarget_entries(edit, item, NULL);
}

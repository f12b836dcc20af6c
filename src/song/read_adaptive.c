// The adaptive block. Most of it is written as in a manifest, and read by the same code.
#include "song/reader.h"

static bool read_section(atc_locator *locator, const atc_json *json, void *item) {
    static const char *const fields[] = {ATC_SECTION_FIELDS, "start", "end", NULL};
    atc_song_section *section = item;
    (void)atc_json_object(json, fields);
    if (!atc_manifest_section_settings(locator, json, &section->def)) {
        return false;
    }
    section->def.id = atc_song_text(json, "id", "");
    section->def.name = atc_song_text(json, "name", section->def.id);
    section->index = json->place.index;
    section->written_start = atc_song_ticks(json, "start", &atc_range_tick, 0);
    section->written_end = atc_song_ticks(json, "end", &atc_range_tick, 0);
    return true;
}

static bool read_marker(atc_locator *locator, const atc_json *json, void *item) {
    static const char *const fields[] = {"id", "name", "tick", "exit", "tail", NULL};
    (void)locator;
    atc_song_marker *marker = item;
    (void)atc_json_object(json, fields);
    marker->id = atc_song_text(json, "id", "");
    marker->name = atc_song_text(json, "name", "");
    marker->tick = atc_song_ticks(json, "tick", &atc_range_tick, 0);
    marker->exit = atc_json_flag(json, "exit", false);
    marker->tail = atc_json_flag(json, "tail", false);
    return true;
}

static bool read_layer(atc_locator *locator, const atc_json *json, void *item) {
    const bool kept = atc_manifest_layers.read(locator, json, item);
    ((atc_layer_def *)item)->id = atc_song_text(json, "id", "");
    return kept;
}

// A copy of a list that later steps may complete.
static void *read_list(atc_song_reader *reader, const atc_json *json, const char *field,
                       const atc_list_format *format, int32_t *count) {
    const void *items = atc_manifest_list(&reader->locator, json, field, format, count);
    void *copy = atc_json_allocate(json->document, *count, format->item_size);
    return copy == NULL || items == NULL ? copy
                                         : memcpy(copy, items, (size_t)*count * format->item_size);
}

void atc_song_read_adaptive(atc_song_reader *reader, const atc_json *root) {
    static const char *const fields[] = {"start",       "output",  "tailSeconds", "parameters",
                                         "sections",    "markers", "layers",      "curves",
                                         "transitions", NULL};
    static const atc_list_format sections = {"sections", ATC_MAX_SECTIONS, sizeof(atc_song_section),
                                             read_section};
    static const atc_list_format markers = {"markers", ATC_MAX_ITEMS, sizeof(atc_song_marker),
                                            read_marker};
    // Too many layers are a problem to put right in the editor, so the song must open.
    static const atc_list_format layers = {"layers", ATC_SONG_MAX_TRACKS, sizeof(atc_layer_def),
                                           read_layer};
    const atc_json json = atc_json_get(root, "adaptive");
    atc_song_adaptive *block =
        atc_json_object(&json, fields) ? atc_json_allocate(json.document, 1, sizeof *block) : NULL;
    if (block == NULL) {
        return;
    }
    atc_locator *locator = &reader->locator;
    reader->song->adaptive = reader->adaptive = block;
    block->start = atc_song_text(&json, "start", NULL);
    block->output = atc_song_text(&json, "output", NULL);
    block->tail_seconds = atc_song_clamped(&json, "tailSeconds", 0, 60, 4);
    block->parameters = atc_manifest_list(locator, &json, "parameters", &atc_manifest_parameters,
                                          &block->parameter_count);
    block->sections = reader->sections =
        read_list(reader, &json, "sections", &sections, &block->section_count);
    block->markers = reader->markers =
        read_list(reader, &json, "markers", &markers, &block->marker_count);
    block->layers = atc_manifest_list(locator, &json, "layers", &layers, &block->layer_count);
    block->curves =
        atc_manifest_list(locator, &json, "curves", &atc_manifest_curves, &block->curve_count);
    block->rules =
        atc_manifest_list(locator, &json, "transitions", &atc_manifest_rules, &block->rule_count);
}

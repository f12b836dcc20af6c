#include "plan/compiler.h"

atc_status atc_draft_markers(atc_compiler *compiler, atc_draft *draft) {
    const int32_t count = draft->def->marker_count;
    ATC_READ_LIST(compiler, atc_marker_def, draft->markers, ATC_FIELD(&draft->place, "markers"),
                  "markers", draft->def->markers, count, ATC_MAX_ITEMS);
    draft->marker_tails =
        atc_arena_allocate(&compiler->scratch, (size_t)count, sizeof(const atc_stem_def *));
    if (draft->marker_tails == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    for (int32_t i = 0; i < count; i++) {
        const atc_place *place = ATC_ITEM(&draft->place, "markers", i);
        const atc_marker_def *def = &draft->markers[i];
        ATC_TRY(
            def->frame == ATC_UNSET
                ? atc_check_number(compiler, place, "beat", def->beat, &atc_range_position)
                : atc_check_number(compiler, place, "frame", (double)def->frame, &atc_range_frame));
        ATC_READ_LIST(compiler, atc_stem_def, draft->marker_tails[i], ATC_FIELD(place, "tails"),
                      "tails", def->tails, def->tail_count, ATC_MAX_LAYERS);
    }
    return ATC_OK;
}

static const char *name_of(const atc_marker_def *def) {
    return def->name == NULL ? "" : def->name;
}

static atc_status compile_tails(atc_compiler *compiler, const atc_draft *draft, int32_t index,
                                atc_plan_marker *marker) {
    const atc_place *parent = ATC_FIELD(ATC_ITEM(&draft->place, "markers", index), "tails");
    int32_t *tails = NULL;
    ATC_NEW(&compiler->music->arena, tails, draft->section->stem_count);
    for (int32_t i = 0; i < draft->section->stem_count; i++) {
        tails[i] = -1;
    }
    uint32_t seen = 0;
    for (int32_t i = 0; i < draft->markers[index].tail_count; i++) {
        const atc_stem_def *def = &draft->marker_tails[index][i];
        const char *key = atc_stem_key(def);
        const int32_t slot = atc_slot_of(compiler, draft, def);
        if (slot < 0) {
            continue;
        }
        const atc_place *place = ATC_FIELD(parent, key);
        if ((seen >> slot & 1U) != 0) {
            return ATC_REFUSE(compiler, place, "duplicate-id", "remove one of the two",
                              "the marker has two tails for layer \"%s\"", key);
        }
        seen |= 1U << slot;
        int32_t *tail = &tails[draft->stem_of_slot[slot]];
        ATC_TRY(atc_find_source(
            compiler,
            (atc_audio){place, draft->def->id, key, def->tail_path, def->tail_samples, true},
            tail));
        marker->tail_frames = atc_max64(marker->tail_frames, atc_source_frames(compiler, *tail));
    }
    marker->tails = tails;
    return ATC_OK;
}

// Gives -1 for a marker that is left out.
static atc_status place_marker(atc_compiler *compiler, const atc_draft *draft, int32_t index,
                               int64_t *frame) {
    const atc_marker_def *def = &draft->markers[index];
    const atc_plan_section *section = draft->section;
    const bool by_beat = def->frame == ATC_UNSET;
    const atc_place *place =
        ATC_FIELD(ATC_ITEM(&draft->place, "markers", index), by_beat ? "beat" : "frame");
    const int64_t at = by_beat ? atc_grid_frame_of_beat(section->grid, def->beat) : def->frame;
    // A section whose length was rounded may end a frame to either side of its last beat line.
    const bool at_end = at == section->length || (by_beat && def->beat == section->length_beats);
    *frame = at < section->length && !at_end ? at : -1;
    // The audio that would have made the section long enough has had its warning.
    const bool excused =
        draft->lost_audio && draft->def->length_frames == 0 && draft->def->bars == 0;
    if (*frame >= 0 || excused) {
        return ATC_OK;
    }
    if (at_end) {
        ATC_WARN(compiler, place, "marker-at-end", "move it to the start of the next section",
                 "marker \"%s\" lies exactly at the end of section \"%s\", so it is left out",
                 name_of(def), section->id);
        return ATC_OK;
    }
    return ATC_REFUSE(compiler, place, "out-of-range", "move it inside the section",
                      "marker \"%s\" lies at frame %lld, past the end of section \"%s\" at %lld",
                      name_of(def), (long long)at, section->id, (long long)section->length);
}

atc_status atc_compile_markers(atc_compiler *compiler, atc_draft *draft) {
    atc_ranked *order = NULL;
    ATC_NEW(&compiler->scratch, order, draft->def->marker_count);
    int32_t count = 0;
    for (int32_t i = 0; i < draft->def->marker_count; i++) {
        int64_t frame = -1;
        ATC_TRY(place_marker(compiler, draft, i, &frame));
        if (frame >= 0) {
            order[count++] = (atc_ranked){(double)frame, i};
        }
    }
    atc_sort_ranked(order, count);
    atc_plan_marker *markers = NULL;
    ATC_NEW(&compiler->music->arena, markers, count);
    for (int32_t i = 0; i < count; i++) {
        const atc_marker_def *def = &draft->markers[order[i].index];
        atc_plan_marker *marker = &markers[i];
        marker->frame = (int64_t)order[i].key;
        marker->exit = def->exit;
        marker->tail_point = def->tail_point;
        ATC_TRY(atc_keep_text(compiler, name_of(def), &marker->name));
        ATC_TRY(atc_names_add(&compiler->markers, &compiler->scratch, draft->place.index,
                              marker->name, i));
        if (def->tail_point) {
            ATC_TRY(compile_tails(compiler, draft, order[i].index, marker));
        }
    }
    draft->section->markers = markers;
    draft->section->marker_count = count;
    return ATC_OK;
}

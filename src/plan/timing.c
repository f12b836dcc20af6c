// A section's tempo, meter and length.
#include "plan/compiler.h"

#include <math.h>
#include <stdlib.h>

atc_status atc_check_time_signature(atc_compiler *compiler, const atc_place *parent,
                                    int32_t numerator, int32_t denominator) {
    ATC_TRY(atc_check_range(&compiler->reporter, ATC_ITEM(parent, "timeSignature", 0), numerator,
                            &atc_range_numerator));
    const atc_place *place = ATC_ITEM(parent, "timeSignature", 1);
    ATC_TRY(atc_check_range(&compiler->reporter, place, denominator, &atc_range_denominator));
    if ((denominator & (denominator - 1)) != 0) {
        return ATC_REFUSE(compiler, place, "out-of-range", atc_range_denominator.remedy,
                          "timeSignature has a beat unit of %d, which is not a note value",
                          (int)denominator);
    }
    return ATC_OK;
}

static atc_status sort_map(atc_compiler *compiler, const atc_place *map, const char *field,
                           atc_ranked *order, int32_t count) {
    atc_sort_ranked(order, count);
    for (int32_t i = 1; i < count; i++) {
        if (order[i].key == order[i - 1].key) {
            return ATC_REFUSE(compiler, ATC_FIELD(ATC_ITEM(map, NULL, order[i].index), field),
                              "duplicate-point", "remove or move one of the two",
                              "%s has two points at %s %.15g", map->field, field, order[i].key);
        }
    }
    return ATC_OK;
}

static atc_status draft_tempos(atc_compiler *compiler, atc_draft *draft) {
    const atc_section_def *def = draft->def;
    const atc_place *map = ATC_FIELD(&draft->place, "tempoMap");
    const int32_t count = def->tempo_point_count;
    const atc_tempo_point *points = NULL;
    atc_ranked *order = NULL;
    ATC_TRY(atc_check_optional(compiler, &draft->place, "tempo", def->tempo, 0, &atc_range_tempo));
    ATC_READ_LIST(compiler, atc_tempo_point, points, map, "tempo points", def->tempo_map, count,
                  ATC_MAX_ITEMS);
    ATC_NEW(&compiler->scratch, order, count);
    ATC_NEW(&compiler->scratch, draft->tempos, count + 1);
    for (int32_t i = 0; i < count; i++) {
        const atc_place *place = ATC_ITEM(map, NULL, i);
        const atc_tempo_point *point = &points[i];
        ATC_TRY(atc_check_number(compiler, place, "beat", point->quarter, &atc_range_position));
        ATC_TRY(atc_check_number(compiler, place, "bpm", point->bpm, &atc_range_tempo));
        ATC_TRY(atc_check_optional(compiler, place, "endBpm", point->end_bpm, 0, &atc_range_tempo));
        ATC_TRY(atc_check_enum(compiler, place, "curve", point->curve, ATC_TEMPO_LINEAR));
        order[i] = (atc_ranked){point->quarter, i};
    }
    ATC_TRY(sort_map(compiler, map, "beat", order, count));
    if (count == 0 || order[0].key > 0) {
        atc_tempo_point first = atc_tempo_point_defaults();
        first.bpm = def->tempo != 0 ? def->tempo : compiler->def.tempo;
        if (first.bpm == 0) {
            return ATC_REFUSE(
                compiler, ATC_FIELD(NULL, "tempo"), "missing-field",
                "add \"tempo\", in quarter notes a minute, to the music or the section",
                "section \"%s\" has no tempo", def->id);
        }
        draft->tempos[draft->tempo_count++] = first;
    }
    for (int32_t i = 0; i < count; i++) {
        draft->tempos[draft->tempo_count++] = points[order[i].index];
    }
    return ATC_OK;
}

static bool has_own_signature(const atc_section_def *def) {
    return def->numerator != 0 || def->denominator != 0;
}

static atc_status draft_meters(atc_compiler *compiler, atc_draft *draft) {
    const atc_section_def *def = draft->def;
    const atc_place *map = ATC_FIELD(&draft->place, "meterMap");
    const int32_t count = def->meter_point_count;
    atc_meter_point first = atc_meter_point_defaults();
    first.numerator = has_own_signature(def) ? def->numerator : compiler->def.numerator;
    first.denominator = has_own_signature(def) ? def->denominator : compiler->def.denominator;
    ATC_TRY(atc_check_time_signature(compiler, &draft->place, first.numerator, first.denominator));

    const atc_meter_point *points = NULL;
    atc_ranked *order = NULL;
    ATC_READ_LIST(compiler, atc_meter_point, points, map, "meter points", def->meter_map, count,
                  ATC_MAX_ITEMS);
    ATC_NEW(&compiler->scratch, order, count);
    ATC_NEW(&compiler->scratch, draft->meters, count + 1);
    for (int32_t i = 0; i < count; i++) {
        const atc_place *place = ATC_ITEM(map, NULL, i);
        ATC_TRY(atc_check_number(compiler, place, "bar", points[i].bar, &atc_range_bars));
        ATC_TRY(
            atc_check_time_signature(compiler, place, points[i].numerator, points[i].denominator));
        order[i] = (atc_ranked){points[i].bar, i};
    }
    ATC_TRY(sort_map(compiler, map, "bar", order, count));
    if (count == 0 || order[0].key > 1) {
        draft->meters[draft->meter_count++] = first;
    }
    for (int32_t i = 0; i < count; i++) {
        draft->meters[draft->meter_count++] = points[order[i].index];
    }
    return ATC_OK;
}

atc_status atc_draft_maps(atc_compiler *compiler, atc_draft *draft) {
    ATC_TRY(draft_tempos(compiler, draft));
    return draft_meters(compiler, draft);
}

static atc_status refuse_too_long(atc_compiler *compiler, const atc_draft *draft,
                                  const char *field) {
    return ATC_REFUSE(compiler, ATC_FIELD(&draft->place, field), "out-of-range",
                      "keep it within 24 hours", "%s of section \"%s\" comes to more than 24 hours",
                      field, draft->def->id);
}

atc_status atc_compile_grid(atc_compiler *compiler, atc_draft *draft) {
    const atc_section_def *def = draft->def;
    atc_plan_section *section = draft->section;
    const int32_t rate = compiler->plan->sample_rate;
    const bool common = def->tempo == 0 && !has_own_signature(def) && def->tempo_point_count == 0 &&
                        def->meter_point_count == 0;
    const atc_grid **grid = common ? &compiler->common_grid : &section->grid;
    if (*grid == NULL) {
        ATC_TRY(atc_grid_create(&compiler->music->arena, rate, draft->tempos, draft->tempo_count,
                                draft->meters, draft->meter_count, grid));
    }
    section->grid = *grid;
    // A length, so its halves round up; the frame of a negative beat would round them down.
    const double pickup =
        def->pickup_beats * rate * 240 / (draft->tempos[0].bpm * draft->meters[0].denominator);
    section->pickup = (int64_t)floor(pickup + 0.5);
    return section->pickup > atc_longest_frames(compiler)
               ? refuse_too_long(compiler, draft, "pickupBeats")
               : ATC_OK;
}

static int64_t frame_of_bar(const atc_grid *grid, int64_t bar) {
    return atc_grid_frame_of_beat(grid, (double)atc_grid_beat_of_bar(grid, bar));
}

// How far the longest take goes on after `frame`. Tail files count only with `tails`.
static int64_t longest_take(const atc_compiler *compiler, const atc_plan_section *section,
                            int64_t frame, bool tails) {
    int64_t longest = 0;
    for (int32_t i = 0; i < section->stem_count; i++) {
        for (int32_t j = 0; j < section->stems[i].choice.count; j++) {
            const atc_plan_take *take = &section->stems[i].takes[j];
            const int64_t body = atc_source_frames(compiler, take->body) - take->entry - frame;
            longest = atc_max64(
                longest, tails && take->has_tail ? atc_source_frames(compiler, take->tail) : body);
        }
    }
    return longest;
}

static int64_t length_from_stems(atc_compiler *compiler, const atc_draft *draft) {
    const int64_t longest = longest_take(compiler, draft->section, 0, false);
    if (longest > 0) {
        return longest;
    }
    if (!draft->lost_audio) {
        ATC_WARN(compiler, &draft->place, "no-length", "give it \"bars\" or a stem",
                 "nothing gives section \"%s\" a length, so it lasts one bar", draft->def->id);
    }
    return frame_of_bar(draft->section->grid, 1);
}

static void count_beats(const atc_compiler *compiler, const atc_draft *draft) {
    atc_plan_section *section = draft->section;
    const atc_grid *grid = section->grid;
    section->beat_count = atc_grid_first_beat_from(grid, section->length);
    if (draft->def->bars > 0) {
        const int64_t excess = section->length - frame_of_bar(grid, draft->def->bars);
        if (excess > 0 && excess <= compiler->plan->sample_rate / 100) {
            section->beat_count = atc_grid_beat_of_bar(grid, draft->def->bars);
        }
    }
    const double beats = atc_grid_beat_at(grid, section->length);
    const double whole = floor(beats + 0.5);
    const bool on_line =
        whole >= 1 && llabs(atc_grid_frame_of_beat(grid, whole) - section->length) <= 1;
    section->length_beats = on_line ? whole : beats;
}

atc_status atc_compile_length(atc_compiler *compiler, atc_draft *draft) {
    const atc_section_def *def = draft->def;
    atc_plan_section *section = draft->section;
    if (def->length_frames > 0) {
        section->length = def->length_frames;
    } else if (def->bars > 0) {
        section->length = frame_of_bar(section->grid, def->bars);
    } else {
        section->length = length_from_stems(compiler, draft);
    }
    if (section->length > atc_longest_frames(compiler)) {
        return refuse_too_long(compiler, draft, def->length_frames > 0 ? "lengthFrames" : "bars");
    }
    section->tail = longest_take(compiler, section, section->length, true);
    count_beats(compiler, draft);
    return ATC_OK;
}

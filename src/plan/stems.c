// A section's stems, and the takes of each.
#include "plan/compiler.h"

atc_status atc_draft_stems(atc_compiler *compiler, atc_draft *draft) {
    ATC_READ_LIST(compiler, atc_stem_def, draft->stems, ATC_FIELD(&draft->place, "stems"), "stems",
                  draft->def->stems, draft->def->stem_count, ATC_MAX_ITEMS);
    return ATC_OK;
}

int32_t atc_slot_of(const atc_compiler *compiler, const atc_draft *draft,
                    const atc_stem_def *stem) {
    const char *key = atc_stem_key(stem);
    if (draft->def->kind != ATC_KIND_STINGER) {
        return atc_names_find(compiler->layer_names, 0, key);
    }
    for (int32_t i = 0; i < draft->key_count; i++) {
        if (strcmp(draft->keys[i], key) == 0) {
            return i;
        }
    }
    return -1;
}

// Which slots a section uses, and how many takes each has.
typedef struct census {
    bool used[ATC_MAX_LAYERS];
    int32_t takes[ATC_MAX_LAYERS];
} census;

static atc_status count_stems(atc_compiler *compiler, atc_draft *draft, const atc_place *parent,
                              const atc_stem_def *stems, int32_t count, census *found) {
    for (int32_t i = 0; i < count; i++) {
        const char *key = atc_stem_key(&stems[i]);
        const atc_place *place = ATC_FIELD(parent, key);
        int32_t slot = atc_slot_of(compiler, draft, &stems[i]);
        if (slot < 0 && draft->def->kind == ATC_KIND_STINGER) {
            ATC_TRY(atc_check_count(&compiler->reporter, place, draft->key_count + 1,
                                    ATC_MAX_LAYERS, "stems in a stinger"));
            slot = draft->key_count++;
            draft->keys[slot] = key;
        } else if (slot < 0) {
            ATC_TRY(atc_resolve(compiler, ATC_NOUN_LAYER,
                                (atc_reference){place, key, "its stems are left out", 0}, &slot));
            draft->lost_audio = true;
            continue;
        }
        found->used[slot] = true;
        found->takes[slot]++;
    }
    return ATC_OK;
}

static atc_status take_census(atc_compiler *compiler, atc_draft *draft, census *found) {
    ATC_TRY(count_stems(compiler, draft, ATC_FIELD(&draft->place, "stems"), draft->stems,
                        draft->def->stem_count, found));
    census tails = {0};
    for (int32_t i = 0; i < draft->def->marker_count; i++) {
        if (draft->markers[i].tail_point) {
            ATC_TRY(count_stems(compiler, draft,
                                ATC_FIELD(ATC_ITEM(&draft->place, "markers", i), "tails"),
                                draft->marker_tails[i], draft->markers[i].tail_count, &tails));
        }
    }
    for (int32_t slot = 0; slot < ATC_MAX_LAYERS; slot++) {
        found->used[slot] |= tails.used[slot];
    }
    return ATC_OK;
}

static atc_status compile_entry(atc_compiler *compiler, const atc_place *place,
                                const atc_stem_def *def, atc_plan_take *take) {
    const atc_place *field = ATC_FIELD(ATC_FIELD(place, "body"), "entryFrames");
    ATC_TRY(
        atc_check_range(&compiler->reporter, field, (double)def->entry_frames, &atc_range_frame));
    const int64_t rate = compiler->plan->sample_rate;
    const int64_t own = take->body < 0 ? 0 : compiler->sources[take->body]->file_rate;
    take->entry = own > 0 ? (2 * def->entry_frames * rate + own) / (2 * own) : def->entry_frames;
    if (take->entry > atc_longest_frames(compiler)) {
        return ATC_REFUSE(compiler, field, "out-of-range", atc_range_frame.remedy,
                          "entryFrames comes to more than 24 hours");
    }
    if (take->body >= 0 && take->entry > atc_source_frames(compiler, take->body)) {
        ATC_WARN(compiler, field, "entry-past-end", "count entryFrames in the file's own frames",
                 "entryFrames is %lld, which lies past the end of the audio",
                 (long long)def->entry_frames);
    }
    return ATC_OK;
}

// Until every take is compiled, the section's pickup is that of its pickup beats.
static atc_status compile_take(atc_compiler *compiler, atc_draft *draft, const atc_place *place,
                               const atc_stem_def *def, atc_plan_take *take) {
    ATC_TRY(atc_check_number(compiler, place, "weight", def->weight, &atc_range_weight));
    const char *id = draft->def->id;
    const char *key = atc_stem_key(def);
    ATC_TRY(atc_find_source(compiler, (atc_audio){place, id, key, def->path, def->samples, false},
                            &take->body));
    ATC_TRY(atc_find_source(
        compiler,
        (atc_audio){ATC_FIELD(place, "tail"), id, key, def->tail_path, def->tail_samples, true},
        &take->tail));
    draft->lost_audio |= def->path != NULL && take->body < 0;
    take->has_tail = def->tail_path != NULL || def->tail_samples != NULL || def->drop_tail;
    take->entry = draft->section->pickup;
    if (def->entry_frames != ATC_UNSET) {
        ATC_TRY(compile_entry(compiler, place, def, take));
    }
    return ATC_OK;
}

// A stem while its takes are filled in.
typedef struct open_stem {
    atc_plan_stem *stem;
    atc_plan_take *takes;
    float *weights;
    int32_t filled;
} open_stem;

static atc_status begin_stem(atc_compiler *compiler, const atc_draft *draft, int32_t slot,
                             int32_t take_count, open_stem *open) {
    const bool stinger = draft->def->kind == ATC_KIND_STINGER;
    const char *key = stinger ? draft->keys[slot] : compiler->layers[slot].id;
    ATC_TRY(atc_check_count(&compiler->reporter,
                            ATC_FIELD(ATC_FIELD(ATC_FIELD(&draft->place, "stems"), key), "takes"),
                            take_count, ATC_MAX_CHOICES, "takes"));
    // A layer that only a marker's tail uses has one silent take.
    const int32_t count = atc_max32(take_count, 1);
    ATC_NEW(&compiler->music->arena, open->takes, count);
    ATC_NEW(&compiler->music->arena, open->weights, count);
    open->takes[0] = (atc_plan_take){.body = -1, .tail = -1};
    open->weights[0] = 1;
    *open->stem = (atc_plan_stem){.layer = stinger ? -1 : slot,
                                  .takes = open->takes,
                                  .choice = {.count = count, .weights = open->weights}};
    atc_finish_choice(compiler, draft->section, key, &open->stem->choice);
    return ATC_OK;
}

static atc_status add_take(atc_compiler *compiler, atc_draft *draft, const atc_stem_def *def,
                           open_stem *open) {
    const atc_place *place = ATC_FIELD(ATC_FIELD(&draft->place, "stems"), atc_stem_key(def));
    const int32_t index = open->filled++;
    if (index == 0) {
        ATC_TRY(atc_check_enum(compiler, place, "order", def->order, ATC_ORDER_SEQUENCE));
        open->stem->choice.order = def->order;
    }
    const atc_place *among = ATC_ITEM(place, "takes", index);
    ATC_TRY(compile_take(compiler, draft, open->stem->choice.count > 1 ? among : place, def,
                         &open->takes[index]));
    open->weights[index] = (float)def->weight;
    return ATC_OK;
}

atc_status atc_compile_stems(atc_compiler *compiler, atc_draft *draft) {
    atc_plan_section *section = draft->section;
    census found = {0};
    ATC_TRY(take_census(compiler, draft, &found));
    for (int32_t slot = 0; slot < ATC_MAX_LAYERS; slot++) {
        draft->stem_of_slot[slot] = (int8_t)(found.used[slot] ? section->stem_count++ : -1);
    }
    atc_plan_stem *stems = NULL;
    ATC_NEW(&compiler->music->arena, stems, section->stem_count);
    section->stems = stems;
    open_stem open[ATC_MAX_LAYERS] = {0};
    for (int32_t slot = 0; slot < ATC_MAX_LAYERS; slot++) {
        if (found.used[slot]) {
            open[slot].stem = &stems[draft->stem_of_slot[slot]];
            ATC_TRY(begin_stem(compiler, draft, slot, found.takes[slot], &open[slot]));
        }
    }
    int64_t pickup = section->pickup;
    for (int32_t i = 0; i < draft->def->stem_count; i++) {
        const int32_t slot = atc_slot_of(compiler, draft, &draft->stems[i]);
        if (slot >= 0 && found.used[slot]) {
            ATC_TRY(add_take(compiler, draft, &draft->stems[i], &open[slot]));
            pickup = atc_max64(pickup, open[slot].takes[open[slot].filled - 1].entry);
        }
    }
    section->pickup = pickup;
    return ATC_OK;
}

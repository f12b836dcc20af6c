#include "plan/compiler.h"

#include "base/maths.h"

#include <math.h>

enum {
    DEFAULT_SAMPLE_RATE = 48000
};

static atc_status check_stinger(atc_compiler *compiler, const atc_draft *draft) {
    const atc_section_def *def = draft->def;
    const atc_place *place = &draft->place;
    ATC_TRY(atc_check_quantum(compiler, place, def->quantum, def->every));
    if (def->kind == ATC_KIND_STINGER &&
        (def->quantum == ATC_QUANTUM_SECTION_END || def->quantum == ATC_QUANTUM_EXIT_MARKER)) {
        return ATC_REFUSE(compiler, ATC_FIELD(place, "quantize"), "invalid-value",
                          "use \"immediate\", \"beat\", \"bar\" or \"bars\"",
                          "a stinger cannot wait for a section's end or an exit marker");
    }
    ATC_TRY(atc_check_number(compiler, place, "cooldownSeconds", def->cooldown_seconds,
                             &atc_range_seconds));
    ATC_TRY(atc_check_number(compiler, place, "duckDb", def->duck_db, &atc_range_duck));
    ATC_TRY(atc_check_number(compiler, place, "duckAttackSeconds", def->duck_attack_seconds,
                             &atc_range_seconds));
    return atc_check_number(compiler, place, "duckReleaseSeconds", def->duck_release_seconds,
                            &atc_range_seconds);
}

static atc_status check_numbers(atc_compiler *compiler, const atc_draft *draft) {
    const atc_section_def *def = draft->def;
    const atc_place *place = &draft->place;
    ATC_TRY(atc_check_enum(compiler, place, "kind", def->kind, ATC_KIND_STINGER));
    ATC_TRY(atc_check_optional(compiler, place, "lengthFrames", (double)def->length_frames, 0,
                               &atc_range_length));
    ATC_TRY(atc_check_optional(compiler, place, "bars", def->bars, 0, &atc_range_bars));
    ATC_TRY(atc_check_number(compiler, place, "pickupBeats", def->pickup_beats,
                             &atc_range_short_beats));
    ATC_TRY(atc_check_number(compiler, place, "loopCount", def->loop_count, &atc_range_loop_count));
    ATC_TRY(atc_check_number(compiler, place, "minDwellBeats", def->min_dwell_beats,
                             &atc_range_position));
    ATC_TRY(atc_check_enum(compiler, place, "then", def->then_order, ATC_ORDER_SEQUENCE));
    return check_stinger(compiler, draft);
}

static atc_status declare_section(atc_compiler *compiler, atc_draft *draft) {
    const atc_section_def *def = draft->def;
    const atc_place *id = ATC_FIELD(&draft->place, "id");
    ATC_TRY(atc_declare(compiler, id, compiler->section_names, def->id, draft->place.index,
                        &draft->section->id));
    if (strcmp(def->id, "*") == 0 || strcmp(def->id, ATC_PREVIOUS) == 0) {
        return ATC_REFUSE(compiler, id, "invalid-value", "choose another id",
                          "\"%s\" has a meaning of its own in transitions", def->id);
    }
    ATC_TRY(check_numbers(compiler, draft));
    draft->section->kind = def->kind;
    ATC_TRY(atc_draft_maps(compiler, draft));
    ATC_TRY(atc_draft_stems(compiler, draft));
    return atc_draft_markers(compiler, draft);
}

static atc_status choose_start(atc_compiler *compiler) {
    atc_plan *plan = compiler->plan;
    while (plan->start < plan->section_count &&
           plan->sections[plan->start].kind != ATC_KIND_SECTION) {
        plan->start++;
    }
    if (plan->start == plan->section_count) {
        return ATC_REFUSE(compiler, ATC_FIELD(NULL, "sections"), "no-playable-section",
                          "add to \"sections\" one whose kind is \"section\"",
                          "there is no section to play");
    }
    if (compiler->def.start != NULL && compiler->def.start[0] != '\0') {
        const atc_reference start = {ATC_FIELD(NULL, "start"), compiler->def.start,
                                     "the music starts with its first playable section", 0};
        int32_t index = -1;
        ATC_TRY(atc_resolve_section(compiler, ATC_KIND_SECTION, start, &index));
        plan->start = index >= 0 ? index : plan->start;
    }
    return ATC_OK;
}

atc_status atc_declare_sections(atc_compiler *compiler) {
    const int32_t count = compiler->def.section_count;
    const atc_section_def *defs = NULL;
    ATC_READ_LIST(compiler, atc_section_def, defs, ATC_FIELD(NULL, "sections"), "sections",
                  compiler->def.sections, count, ATC_MAX_SECTIONS);
    atc_plan_section *sections = NULL;
    ATC_NEW(&compiler->music->arena, sections, count);
    ATC_NEW(&compiler->scratch, compiler->drafts, count);
    ATC_TRY(atc_names_reserve(compiler->section_names, &compiler->music->arena, (size_t)count));
    compiler->plan->sections = sections;
    compiler->plan->section_count = count;
    for (int32_t i = 0; i < count; i++) {
        atc_draft *draft = &compiler->drafts[i];
        draft->def = &defs[i];
        draft->section = &sections[i];
        draft->place = (atc_place){NULL, "sections", i};
        ATC_TRY(declare_section(compiler, draft));
    }
    for (int32_t i = 0; i < count; i++) {
        ATC_TRY(atc_declare_name(compiler, compiler->section_names, defs[i].name, sections[i].id, i,
                                 &sections[i].name));
    }
    return choose_start(compiler);
}

void atc_finish_choice(atc_compiler *compiler, const atc_plan_section *section, const char *key,
                       atc_plan_choice *choice) {
    choice->state = choice->count > 1 ? compiler->plan->choice_state_count++ : -1;
    choice->salt = atc_hash_name(atc_hash_name(0, section->id), key);
}

static atc_status compile_then(atc_compiler *compiler, const atc_draft *draft) {
    static const char *const orders[] = {"random", "shuffle", "sequence"};
    const atc_section_def *def = draft->def;
    atc_plan_section *section = draft->section;
    const atc_place *then = ATC_FIELD(&draft->place, "then");
    const atc_place *list = ATC_FIELD(then, orders[def->then_order]);
    const atc_choice_def *choices = NULL;
    int32_t count = def->then_choice_count;
    ATC_READ_LIST(compiler, atc_choice_def, choices, list, "choices", def->then_choices, count,
                  ATC_MAX_CHOICES);
    const atc_choice_def only = {.section = def->then, .weight = 1};
    if (count == 0 && def->then != NULL && def->then[0] != '\0') {
        choices = &only;
        count = 1;
    }
    int32_t *targets = NULL;
    float *weights = NULL;
    ATC_NEW(&compiler->music->arena, targets, count);
    ATC_NEW(&compiler->music->arena, weights, count);
    int32_t kept = 0;
    for (int32_t i = 0; i < count; i++) {
        const atc_place *item = ATC_ITEM(list, NULL, i);
        const atc_reference reference = {choices == &only ? then : item, choices[i].section,
                                         "the music does not go on to it", 0};
        ATC_TRY(atc_check_number(compiler, item, "weight", choices[i].weight, &atc_range_weight));
        ATC_TRY(atc_resolve_section(compiler, ATC_KIND_SECTION, reference, &targets[kept]));
        weights[kept] = (float)choices[i].weight;
        kept += targets[kept] >= 0;
    }
    const bool goes_on = def->kind == ATC_KIND_SECTION && section->passes > 0;
    section->then = targets;
    section->then_choice = (atc_plan_choice){
        .count = goes_on ? kept : 0, .order = def->then_order, .weights = weights};
    atc_finish_choice(compiler, section, "@then", &section->then_choice);
    return ATC_OK;
}

static int64_t frames_of_seconds(const atc_compiler *compiler, double seconds) {
    return (int64_t)floor(seconds * compiler->plan->sample_rate + 0.5);
}

static void copy_settings(const atc_compiler *compiler, const atc_section_def *def,
                          atc_plan_section *section) {
    section->passes = 1;
    if (def->kind == ATC_KIND_SECTION && (def->loop || def->loop_count > 0)) {
        section->passes = def->loop_count;
    }
    section->loop_pickup = def->loop_pickup;
    section->min_dwell_beats = def->min_dwell_beats;
    section->quantum = def->quantum == ATC_QUANTUM_DEFAULT ? ATC_QUANTUM_BEAT : def->quantum;
    section->every = def->every;
    section->cooldown = frames_of_seconds(compiler, def->cooldown_seconds);
    section->duck_gain = def->kind == ATC_KIND_STINGER ? (float)atc_gain_from_db(def->duck_db) : 1;
    section->duck_attack = frames_of_seconds(compiler, def->duck_attack_seconds);
    section->duck_release = frames_of_seconds(compiler, def->duck_release_seconds);
}

// Opens bodies in order until one of them has set the rate.
static atc_status find_sample_rate(atc_compiler *compiler) {
    atc_plan *plan = compiler->plan;
    for (int32_t i = 0; i < plan->section_count && plan->sample_rate == 0; i++) {
        const atc_draft *draft = &compiler->drafts[i];
        for (int32_t j = 0; j < draft->def->stem_count && plan->sample_rate == 0; j++) {
            const atc_stem_def *stem = &draft->stems[j];
            const char *key = atc_stem_key(stem);
            if (draft->def->kind == ATC_KIND_STINGER || atc_slot_of(compiler, draft, stem) >= 0) {
                const atc_audio body = {ATC_FIELD(ATC_FIELD(&draft->place, "stems"), key),
                                        draft->def->id,
                                        key,
                                        stem->path,
                                        stem->samples,
                                        false};
                int32_t source = -1;
                ATC_TRY(atc_find_source(compiler, body, &source));
            }
        }
    }
    if (plan->sample_rate == 0) {
        plan->sample_rate = DEFAULT_SAMPLE_RATE;
    }
    return ATC_OK;
}

atc_status atc_compile_sections(atc_compiler *compiler) {
    ATC_TRY(find_sample_rate(compiler));
    for (int32_t i = 0; i < compiler->plan->section_count; i++) {
        atc_draft *draft = &compiler->drafts[i];
        copy_settings(compiler, draft->def, draft->section);
        ATC_TRY(compile_then(compiler, draft));
        ATC_TRY(atc_compile_grid(compiler, draft));
        ATC_TRY(atc_compile_stems(compiler, draft));
        ATC_TRY(atc_compile_length(compiler, draft));
        ATC_TRY(atc_compile_markers(compiler, draft));
    }
    return ATC_OK;
}

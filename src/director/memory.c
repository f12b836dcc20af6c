#include "director/memory.h"

#include "director/internal.h"

// More than any one item takes beside its names.
enum {
    ITEM_BYTES = 64
};

int32_t atc_section_of_kind(const atc_plan *plan, const char *id, atc_section_kind kind) {
    const int32_t section = atc_plan_find_section(plan, id);
    return section >= 0 && plan->sections[section].kind == kind ? section : -1;
}

int64_t atc_frame_of_kept_beat(const atc_plan_section *section, double beat) {
    const int64_t frame =
        beat > 0 && beat < section->length_beats ? atc_grid_frame_of_beat(section->grid, beat) : 0;
    return frame < section->length ? frame : 0;
}

static void write_text(atc_archive *archive, const char *text) {
    atc_archive_text(archive, &text);
}

static const char *read_text(atc_archive *archive) {
    const char *text = "";
    atc_archive_text(archive, &text);
    return text;
}

static double pass_number(atc_archive *archive, double value) {
    atc_archive_double(archive, &value);
    return value;
}

static const char *section_id(const atc_plan *plan, int32_t section) {
    return section < 0 ? "" : plan->sections[section].id;
}

static const char *stem_id(const atc_plan *plan, const atc_plan_stem *stem) {
    return stem->layer < 0 ? "" : plan->layers[stem->layer].id;
}

size_t atc_memory_capacity(const atc_plan *plan) {
    size_t bytes = ITEM_BYTES;
    for (int32_t i = 0; i < plan->parameter_count; i++) {
        const atc_plan_parameter *parameter = &plan->parameters[i];
        bytes += ITEM_BYTES + strlen(parameter->name);
        for (int32_t label = 0; label < parameter->label_count; label++) {
            bytes += strlen(parameter->labels[label]);
        }
    }
    for (int32_t i = 0; i < plan->layer_count; i++) {
        bytes += ITEM_BYTES + strlen(plan->layers[i].id);
    }
    // A section may also be named as the previous one and as a destination.
    for (int32_t i = 0; i < plan->section_count; i++) {
        const atc_plan_section *section = &plan->sections[i];
        bytes += 2 * ITEM_BYTES + 3 * strlen(section->id);
        for (int32_t s = 0; s < section->stem_count; s++) {
            const atc_plan_stem *stem = &section->stems[s];
            bytes += stem->choice.count > 1 ? ITEM_BYTES + strlen(stem_id(plan, stem)) : 0;
        }
        for (int32_t m = 0; m < section->marker_count; m++) {
            bytes += strlen(section->markers[m].name);
        }
    }
    return bytes;
}

static void write_parameters(atc_archive *archive, const atc_director *director) {
    const atc_plan *plan = director->plan;
    (void)atc_archive_small(archive, plan->parameter_count, ATC_MAX_PARAMETERS);
    for (int32_t i = 0; i < plan->parameter_count; i++) {
        const atc_plan_parameter *definition = &plan->parameters[i];
        const atc_parameter *parameter = &director->parameters.all[i];
        write_text(archive, definition->name);
        write_text(archive, definition->label_count > 0
                                ? definition->labels[(int32_t)parameter->target]
                                : "");
        (void)pass_number(archive, parameter->value);
        (void)pass_number(archive, parameter->target);
    }
}

static void read_parameters(atc_archive *archive, atc_director *director) {
    const atc_plan *plan = director->plan;
    for (int32_t left = atc_archive_small(archive, 0, ATC_MAX_PARAMETERS); left > 0; left--) {
        const int32_t index = atc_plan_find_parameter(plan, read_text(archive));
        const char *label = read_text(archive);
        double value = pass_number(archive, 0);
        double target = pass_number(archive, 0);
        if (index < 0) {
            continue;
        }
        // A label keeps its meaning when others are added before it.
        const atc_plan_parameter *definition = &plan->parameters[index];
        const int32_t labeled = atc_plan_find_label(definition, label);
        value = labeled < 0 ? atc_clamp(value, definition->min, definition->max) : labeled;
        target = labeled < 0 ? atc_clamp(target, definition->min, definition->max) : labeled;
        atc_parameters_set(&director->parameters, plan, index, (float)value, true, director->now);
        atc_parameters_set(&director->parameters, plan, index, (float)target, false, director->now);
    }
}

static void write_layers(atc_archive *archive, const atc_director *director) {
    (void)atc_archive_small(archive, director->plan->layer_count, ATC_MAX_LAYERS);
    for (int32_t i = 0; i < director->plan->layer_count; i++) {
        write_text(archive, director->plan->layers[i].id);
        (void)pass_number(archive, director->levels.layers[i].manual.target);
    }
}

static void read_layers(atc_archive *archive, atc_director *director) {
    const atc_plan_move at_once = atc_default_call();
    for (int32_t left = atc_archive_small(archive, 0, ATC_MAX_LAYERS); left > 0; left--) {
        const int32_t layer = atc_plan_find_layer(director->plan, read_text(archive));
        const double gain = atc_clamp(pass_number(archive, 0), 0, ATC_MAX_GAIN);
        if (layer >= 0) {
            atc_director_set_layer(director, layer, (float)gain, &at_once);
        }
    }
}

static bool has_picked(const atc_director *director, const atc_plan_choice *choice) {
    return choice->count > 1 && director->choices[choice->state].picks > 0;
}

static void write_choice(atc_archive *archive, const atc_director *director,
                         const atc_plan_choice *choice) {
    atc_choice_state state = {0};
    if (choice->count > 1) {
        state = director->choices[choice->state];
    }
    (void)atc_archive_small(archive, choice->count, ATC_MAX_CHOICES);
    atc_archive_choice(archive, &state, choice->count);
}

// Picks among another number of things say nothing about these.
static void read_choice(atc_archive *archive, atc_director *director,
                        const atc_plan_choice *choice) {
    atc_choice_state state = {0};
    const int32_t count = atc_archive_small(archive, 0, ATC_MAX_CHOICES);
    atc_archive_choice(archive, &state, count);
    if (choice != NULL && count > 1 && choice->count == count) {
        state.dealt = choice->order == ATC_ORDER_SHUFFLE ? state.dealt : 0;
        director->choices[choice->state] = state;
    }
}

static int32_t picked_stems(const atc_director *director, const atc_plan_section *section) {
    int32_t count = 0;
    for (int32_t i = 0; i < section->stem_count; i++) {
        count += has_picked(director, &section->stems[i].choice) ? 1 : 0;
    }
    return count;
}

static void write_section(atc_archive *archive, const atc_director *director, int32_t index) {
    const atc_plan_section *section = &director->plan->sections[index];
    atc_section_memory memory = director->sections[index];
    int64_t cooling = atc_max64(memory.cools_until - director->now, 0);
    const int32_t stems = picked_stems(director, section);
    if (memory.left_at == 0 && cooling == 0 && stems == 0 &&
        !has_picked(director, &section->then_choice)) {
        return;
    }
    write_text(archive, section->id);
    (void)pass_number(archive, atc_grid_beat_at(section->grid, memory.left_at));
    atc_archive_int64(archive, &cooling, 0, ATC_MAX_CLOCK);
    write_choice(archive, director, &section->then_choice);
    (void)atc_archive_small(archive, stems, ATC_MAX_LAYERS);
    for (int32_t i = 0; i < section->stem_count; i++) {
        if (has_picked(director, &section->stems[i].choice)) {
            write_text(archive, stem_id(director->plan, &section->stems[i]));
            (void)atc_archive_small(archive, i, ATC_MAX_LAYERS);
            write_choice(archive, director, &section->stems[i].choice);
        }
    }
}

// A stinger's stems have no layer, so they go by their order.
static const atc_plan_choice *take_choice(const atc_plan *plan, const atc_plan_section *section,
                                          const char *layer, int32_t order) {
    for (int32_t i = 0; section != NULL && i < section->stem_count; i++) {
        if (strcmp(stem_id(plan, &section->stems[i]), layer) == 0 &&
            (*layer != '\0' || i == order)) {
            return &section->stems[i].choice;
        }
    }
    return NULL;
}

static void read_section(atc_archive *archive, atc_director *director, const char *id) {
    const int32_t index = atc_plan_find_section(director->plan, id);
    const atc_plan_section *section = index < 0 ? NULL : &director->plan->sections[index];
    const double left_at = pass_number(archive, 0);
    int64_t cooling = 0;
    atc_archive_int64(archive, &cooling, 0, ATC_MAX_CLOCK);
    if (section != NULL) {
        director->sections[index] = (atc_section_memory){
            .left_at = atc_frame_of_kept_beat(section, left_at),
            .cools_until = cooling == 0 ? 0 : director->now + cooling,
        };
    }
    read_choice(archive, director, section == NULL ? NULL : &section->then_choice);
    for (int32_t left = atc_archive_small(archive, 0, ATC_MAX_LAYERS); left > 0; left--) {
        const char *layer = read_text(archive);
        const int32_t order = atc_archive_small(archive, 0, ATC_MAX_LAYERS);
        read_choice(archive, director, take_choice(director->plan, section, layer, order));
    }
}

void atc_write_memory(atc_archive *archive, const atc_director *director) {
    uint64_t seed = director->seed;
    atc_archive_bits(archive, &seed);
    write_text(archive, section_id(director->plan, director->previous));
    write_parameters(archive, director);
    write_layers(archive, director);
    for (int32_t i = 0; i < director->plan->section_count; i++) {
        write_section(archive, director, i);
    }
    write_text(archive, "");
}

void atc_read_memory(atc_archive *archive, atc_director *director) {
    atc_archive_bits(archive, &director->seed);
    director->previous = atc_section_of_kind(director->plan, read_text(archive), ATC_KIND_SECTION);
    read_parameters(archive, director);
    read_layers(archive, director);
    for (const char *id = read_text(archive); *id != '\0'; id = read_text(archive)) {
        read_section(archive, director, id);
    }
    atc_levels_settle(director);
}

// A segment only leads somewhere, so the place is where it leads.
void atc_write_place(atc_archive *archive, const atc_director *director) {
    const atc_current *current = &director->current;
    int32_t section = -1;
    int64_t frame = 0;
    if (atc_has_section(director)) {
        section = current->segment_to < 0 ? current->section : current->segment_to;
        frame = current->segment_to < 0 ? director->now - current->origin : current->segment_entry;
    }
    write_text(archive, section_id(director->plan, section));
    (void)pass_number(
        archive, section < 0 ? 0 : atc_grid_beat_at(director->plan->sections[section].grid, frame));
}

bool atc_read_place(atc_archive *archive, atc_director *director) {
    const char *id = read_text(archive);
    const double beat = pass_number(archive, 0);
    if (*id == '\0') {
        return true;
    }
    const int32_t section = atc_section_of_kind(director->plan, id, ATC_KIND_SECTION);
    if (section < 0) {
        atc_start(director, director->plan->start, 0);
    } else {
        atc_start(director, section,
                  atc_frame_of_kept_beat(&director->plan->sections[section], beat));
    }
    return section >= 0;
}

void atc_archive_call(atc_archive *archive, atc_plan_move *call) {
    call->quantum =
        (atc_quantum)atc_archive_small(archive, (int32_t)call->quantum, ATC_QUANTUM_EXIT_MARKER);
    atc_archive_int32(archive, &call->every, 1, INT32_MAX);
    call->entry = (atc_entry)atc_archive_small(archive, (int32_t)call->entry, ATC_ENTRY_MARKER);
    atc_archive_int32(archive, &call->entry_marker, -1, INT32_MAX);
    call->fade_curve =
        (atc_fade_curve)atc_archive_small(archive, (int32_t)call->fade_curve, ATC_FADE_EXPONENTIAL);
    call->fade_out_beats =
        atc_clamp(pass_number(archive, call->fade_out_beats), ATC_UNSET, ATC_MAX_FADE_BEATS);
    call->fade_in_beats =
        atc_clamp(pass_number(archive, call->fade_in_beats), ATC_UNSET, ATC_MAX_FADE_BEATS);
}

void atc_write_request(atc_archive *archive, const atc_director *director) {
    const atc_transition *pending = &director->pending;
    bool commanded = pending->kind == ATC_REQUEST_GOTO || pending->kind == ATC_REQUEST_STOP;
    atc_archive_bool(archive, &commanded);
    if (commanded) {
        atc_plan_move call = pending->call;
        const bool at_marker = pending->to >= 0 && call.entry_marker >= 0;
        write_text(archive, section_id(director->plan, pending->to));
        write_text(archive,
                   at_marker ? director->plan->sections[pending->to].markers[call.entry_marker].name
                             : "");
        atc_archive_call(archive, &call);
    }
}

void atc_read_request(atc_archive *archive, atc_director *director) {
    bool commanded = false;
    atc_archive_bool(archive, &commanded);
    if (!commanded) {
        return;
    }
    const char *id = read_text(archive);
    const char *marker = read_text(archive);
    atc_plan_move call = atc_default_call();
    atc_archive_call(archive, &call);
    const int32_t to = atc_section_of_kind(director->plan, id, ATC_KIND_SECTION);
    call.entry_marker = to < 0 || call.entry != ATC_ENTRY_MARKER
                            ? -1
                            : atc_plan_find_marker(&director->plan->sections[to], marker);
    if (*id == '\0') {
        atc_director_stop(director, &call);
    } else if (to >= 0) {
        atc_director_goto(director, to, &call);
    }
}

void atc_skip_place_and_request(atc_archive *archive) {
    (void)read_text(archive);
    (void)pass_number(archive, 0);
    bool commanded = false;
    atc_archive_bool(archive, &commanded);
    if (commanded) {
        atc_plan_move call = atc_default_call();
        (void)read_text(archive);
        (void)read_text(archive);
        atc_archive_call(archive, &call);
    }
}

// Where changes may land, and where they enter.
#include "director/internal.h"

#include <math.h>

static int64_t beat_line(const atc_plan_section *section, int64_t beat) {
    return beat < section->beat_count ? atc_grid_frame_of_beat(section->grid, (double)beat)
                                      : section->length;
}

static int64_t bar_line_from(const atc_plan_section *section, int64_t frame, int32_t every) {
    const atc_grid_place place =
        atc_grid_place_of_beat(section->grid, atc_grid_first_beat_from(section->grid, frame));
    const int64_t bar = place.bar + (place.beat == 0 ? 0 : 1);
    return beat_line(section,
                     atc_grid_beat_of_bar(section->grid, (bar + every - 1) / every * every));
}

static int64_t exit_from(const atc_plan_section *section, int64_t frame) {
    for (int32_t i = 0; i < section->marker_count; i++) {
        if (section->markers[i].exit && section->markers[i].frame >= frame) {
            return section->markers[i].frame;
        }
    }
    return section->length;
}

static int64_t quantum_in_pass(const atc_plan_section *section, int64_t frame, atc_quantum quantum,
                               int32_t every) {
    switch (quantum) {
    case ATC_QUANTUM_BEAT:
        return beat_line(section, atc_grid_first_beat_from(section->grid, frame));
    case ATC_QUANTUM_BAR:
        return bar_line_from(section, frame, 1);
    case ATC_QUANTUM_BARS:
        return bar_line_from(section, frame, every);
    case ATC_QUANTUM_EXIT_MARKER:
        return exit_from(section, frame);
    case ATC_QUANTUM_SECTION_END:
        return section->length;
    default:
        return frame;
    }
}

// The first quantum at or after `earliest`, were the section to loop from `origin` for ever.
int64_t atc_quantum_from(const atc_plan_section *section, int64_t origin, int64_t earliest,
                         atc_quantum quantum, int32_t every) {
    const int64_t elapsed = atc_max64(earliest - origin, 0);
    // A seam counts as the end of the pass before it.
    const int64_t pass_start = elapsed == 0 ? 0 : (elapsed - 1) / section->length * section->length;
    const int64_t frame = quantum_in_pass(section, elapsed - pass_start, quantum, every);
    return origin + pass_start + atc_min64(frame, section->length);
}

// The same on the course that the music is set to take, through a coming change of section.
int64_t atc_projected_quantum(const atc_director *director, int64_t earliest, atc_quantum quantum,
                              int32_t every) {
    const bool on_seam =
        earliest == director->current.origin && earliest == director->pass_began_at;
    if (quantum == ATC_QUANTUM_IMMEDIATE || !atc_has_section(director) || on_seam) {
        return earliest;
    }
    const atc_transition *pending = &director->pending;
    const int64_t here = atc_quantum_from(atc_current_section(director), director->current.origin,
                                          earliest, quantum, every);
    const int64_t change =
        atc_has_boundary(pending) ? pending->boundary : atc_last_pass_end(director);
    int32_t section = -1;
    int64_t entry = 0;
    if (!atc_has_boundary(pending)) {
        (void)atc_section_after(director, &section, &entry);
    } else if (pending->voice >= 0) {
        section = director->voices.slots[pending->voice].section;
        entry = change - director->voices.slots[pending->voice].origin;
    }
    if (here <= change || section < 0) {
        return here;
    }
    return atc_quantum_from(&director->plan->sections[section], change - entry,
                            atc_max64(earliest, change), quantum, every);
}

static int64_t sync_entry(const atc_plan_section *from, const atc_plan_section *to,
                          int64_t left_at) {
    const double beats =
        left_at == from->length ? from->length_beats : atc_grid_beat_at(from->grid, left_at);
    const int64_t entry = atc_grid_frame_of_beat(to->grid, fmod(beats, to->length_beats));
    return entry < to->length ? entry : 0;
}

// Goes back to a line as coarse as the boundary's, so that the pulse carries through.
static int64_t resume_entry(const atc_plan_section *to, int64_t left_at, atc_quantum quantum) {
    if (quantum == ATC_QUANTUM_IMMEDIATE) {
        return left_at;
    }
    int64_t beat = atc_grid_first_beat_from(to->grid, left_at + 1) - 1;
    if (quantum != ATC_QUANTUM_BEAT) {
        beat -= atc_grid_place_of_beat(to->grid, beat).beat;
    }
    return atc_grid_frame_of_beat(to->grid, (double)beat);
}

// The frame of `to` at which a move enters, when it leaves the current pass at `left_at`.
int64_t atc_entry_frame(const atc_director *director, const atc_plan_move *move, int32_t to,
                        int64_t left_at) {
    const atc_plan_section *section = &director->plan->sections[to];
    switch (move->entry) {
    case ATC_ENTRY_SYNC:
        return sync_entry(atc_current_section(director), section, left_at);
    case ATC_ENTRY_RESUME:
        return resume_entry(section, director->sections[to].left_at, move->quantum);
    case ATC_ENTRY_MARKER:
        return move->entry_marker >= 0 && move->entry_marker < section->marker_count
                   ? section->markers[move->entry_marker].frame
                   : 0;
    default:
        return 0;
    }
}

int32_t atc_fade_frames(const atc_plan_section *section, int64_t frame, double beats) {
    return (int32_t)atc_min64(atc_grid_span(section->grid, frame, beats), ATC_MAX_FADE_FRAMES);
}

#include "director/handover.h"

#include "director/internal.h"
#include "director/memory.h"

static int32_t counterpart(const atc_director *heir, const atc_director *playing, int32_t section) {
    const atc_plan_section *old = &playing->plan->sections[section];
    return atc_section_of_kind(heir->plan, old->id, old->kind);
}

static int64_t counterpart_frame(const atc_plan_section *heirs, const atc_plan_section *old,
                                 int64_t frame) {
    return atc_frame_of_kept_beat(heirs, atc_grid_beat_at(old->grid, frame));
}

// Makes the heir's only voice the pass that `slot` of the playing director begins on frame `at`.
// Its pickup is left to the old music, which may have begun it already.
static void wait_for(atc_director *heir, const atc_director *playing, int32_t slot, int64_t at) {
    int32_t section = -1;
    int64_t origin = at;
    if (slot >= 0) {
        const atc_voice *voice = &playing->voices.slots[slot];
        const atc_plan_section *old = &playing->plan->sections[voice->section];
        section = counterpart(heir, playing, voice->section);
        if (section >= 0) {
            origin -= counterpart_frame(&heir->plan->sections[section], old, at - voice->origin);
        } else if (old->kind == ATC_KIND_SECTION) {
            section = heir->plan->start;
        }
    }
    if (heir->next_voice >= 0) {
        const atc_voice *waiting = &heir->voices.slots[heir->next_voice];
        if (waiting->section == section && waiting->origin == origin && waiting->start == at) {
            return;
        }
        atc_voices_remove(&heir->voices, heir->next_voice);
        heir->next_voice = -1;
    }
    if (section >= 0) {
        heir->next_voice = atc_add_voice(heir, section, origin, at);
    }
}

void atc_director_shadow(atc_director *heir, const atc_director *playing) {
    heir->now = playing->now;
    if (playing->phase != ATC_PHASE_PLAYING) {
        wait_for(heir, playing, -1, playing->now);
    } else if (playing->next_voice >= 0) {
        wait_for(heir, playing, playing->next_voice, atc_pass_end(playing));
    } else {
        wait_for(heir, playing, playing->pending.voice, playing->pending.boundary);
    }
}

static bool is_between_pickups(const atc_director *playing) {
    return playing->now >= playing->current.entered_at &&
           (playing->next_voice < 0 ||
            playing->voices.slots[playing->next_voice].start > playing->now);
}

bool atc_director_can_hand_over(atc_director *heir, const atc_director *playing, bool midway,
                                int32_t *voice) {
    const bool may_join =
        playing->pass_began_at == playing->now || (midway && is_between_pickups(playing));
    const bool idle = playing->phase == ATC_PHASE_IDLE;
    const int32_t segment_to = playing->current.segment_to;
    if (!idle && (playing->phase != ATC_PHASE_PLAYING || !may_join ||
                  playing->pending.progress == ATC_PROGRESS_COMMITTED ||
                  (segment_to >= 0 && counterpart(heir, playing, segment_to) < 0))) {
        return false;
    }
    heir->now = playing->now;
    wait_for(heir, playing, idle ? -1 : playing->current.voice, playing->now);
    *voice = heir->next_voice;
    return idle || *voice >= 0;
}

static void take_up_pass(atc_director *heir, const atc_director *playing) {
    const atc_current *old = &playing->current;
    const int32_t slot = heir->next_voice;
    heir->voices.slots[slot].rise = playing->voices.slots[old->voice].rise;
    atc_enter(heir, slot, heir->now);
    atc_set_phase(heir, ATC_PHASE_PLAYING);
    // The old director has reported this frame.
    atc_skip_announcements_before(heir, heir->now + 1);

    atc_current *current = &heir->current;
    const int32_t passes = atc_current_section(heir)->passes;
    if (current->section == counterpart(heir, playing, old->section)) {
        current->announced = true;
        current->entered_at = old->entered_at;
        current->pass = old->pass;
        current->passes_before =
            passes == 0 ? old->passes_before : atc_max64(old->passes_before, old->pass - passes);
    }
    if (old->segment_to >= 0) {
        current->segment_to = counterpart(heir, playing, old->segment_to);
        current->segment_entry =
            counterpart_frame(&heir->plan->sections[current->segment_to],
                              &playing->plan->sections[old->segment_to], old->segment_entry);
    }
}

static void retire(atc_director *playing) {
    atc_voices *voices = &playing->voices;
    const int32_t fade = atc_ramp_frames(playing->plan->sample_rate);
    atc_voices_cut(voices, playing->next_voice, playing->now, fade);
    atc_voices_cut(voices, playing->pending.voice, playing->now, fade);
    atc_voices_cut(voices, playing->pending.stinger_voice, playing->now, fade);
    atc_voices_cut(voices, playing->current.voice, playing->now, 0);
    const atc_plan_move call = atc_default_call();
    atc_request(playing, ATC_REQUEST_NONE, -1, -1, &call);
    playing->next_voice = -1;
    playing->current.voice = -1;
    atc_set_phase(playing, ATC_PHASE_IDLE);
}

void atc_director_hand_over(atc_director *heir, atc_director *playing, void *buffer, size_t size) {
    atc_archive writer = atc_archive_writer(buffer, size);
    atc_write_memory(&writer, playing);
    atc_write_request(&writer, playing);
    atc_archive reader = atc_archive_reader(buffer, size);
    atc_read_memory(&reader, heir);
    heir->tick_origin = playing->tick_origin;
    heir->transitions = playing->transitions;
    heir->misses = playing->misses;
    heir->voices.stolen = playing->voices.stolen;
    if (heir->next_voice >= 0) {
        take_up_pass(heir, playing);
    }
    atc_read_request(&reader, heir);
    retire(playing);
}

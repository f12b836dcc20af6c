// Each section played once from its pickup to its tail, in every mix and with every take.
#include "check/listener.h"

typedef struct pass {
    atc_scene scene;
    ebur128_state *loudness; // null in all but the fullest mix
    atc_peak peak;
    int64_t last_sound, rest; // ATC_NEVER until there is sound
} pass;

int32_t atc_take_count(const atc_plan_section *section) {
    int32_t count = 1;
    for (int32_t i = 0; i < section->stem_count; i++) {
        count = atc_max32(count, section->stems[i].choice.count);
    }
    return count;
}

static void measure_body(pass *heard, const float *samples, int64_t start, int64_t frames) {
    (void)ebur128_add_frames_float(heard->loudness, samples, (size_t)frames);
    for (int64_t i = 0; i < frames; i++) {
        if (atc_frame_peak(samples + 2 * i) >= ATC_SILENCE) {
            heard->rest = heard->rest == ATC_NEVER
                              ? 0
                              : atc_max64(heard->rest, start + i - heard->last_sound - 1);
            heard->last_sound = start + i;
        }
    }
}

static void play_pass(atc_listener *listener, pass *heard) {
    const atc_plan_section *section = &listener->plan->sections[heard->scene.section];
    const int32_t rate = listener->plan->sample_rate;
    const int64_t end = section->length + section->tail + ATC_PEAK_HISTORY;
    const size_t history_bytes = sizeof(float) * 2 * ATC_PEAK_HISTORY;
    float *chunk = listener->buffer + 2 * ATC_PEAK_HISTORY;
    memset(listener->buffer, 0, history_bytes);
    atc_stage stage;
    const atc_status status =
        atc_stage_open(&stage, listener->music, &heard->scene, section->pickup);
    listener->findings->status = status == ATC_OK ? listener->findings->status : status;
    while (stage.now < end) {
        const int64_t start = stage.now;
        const int64_t frames = atc_min64(rate, end - start);
        if (!atc_listener_goes_on(listener, heard->scene.section, (double)frames / rate)) {
            break;
        }
        atc_stage_render(&stage, chunk, frames);
        atc_peak peak = {heard->peak.height, 0};
        atc_raise_peak(listener->peak_meter, &(atc_sound){chunk, -ATC_PEAK_HISTORY, frames, rate},
                       &peak);
        if (peak.height > heard->peak.height) {
            heard->peak = (atc_peak){peak.height, start + peak.frame};
        }
        if (heard->loudness != NULL && start < section->length) {
            measure_body(heard, chunk, start, atc_min64(frames, section->length - start));
        }
        memmove(listener->buffer, listener->buffer + 2 * frames, history_bytes);
    }
    atc_stage_close(&stage);
}

static void hear_take(atc_listener *listener, atc_scene scene, ebur128_state *loudness) {
    atc_heard *heard = &listener->heard[scene.section];
    pass played = {scene, loudness, heard->peak, ATC_NEVER, ATC_NEVER};
    play_pass(listener, &played);
    if (loudness != NULL) {
        // A silent take is a rest as long as the section.
        heard->rest = atc_max64(heard->rest, played.rest);
    }
    if (played.peak.height > heard->peak.height) {
        heard->peak = played.peak;
        heard->top = (atc_peak){played.peak.height, 0};
        heard->top_scene = scene;
        heard->top_scene.moment = played.peak.frame;
    }
    atc_hear_stem_ends(listener, scene);
}

static bool has_audio(const atc_plan_section *section) {
    for (int32_t i = 0; i < section->stem_count; i++) {
        for (int32_t take = 0; take < section->stems[i].choice.count; take++) {
            if (atc_take_of(&section->stems[i], take)->body >= 0) {
                return true;
            }
        }
    }
    return false;
}

// Its seams have no rests to be measured against, so they report nothing.
static void report_silence(atc_listener *listener, int32_t index) {
    const atc_plan_section *section = &listener->plan->sections[index];
    atc_problem problem = atc_problem_of(
        "gap", "export it with its tracks unmuted, and check the curves; a rest needs no stems");
    problem.section = index;
    problem.value = (double)section->length / listener->plan->sample_rate;
    problem.unit = "s";
    atc_findings_add(listener->findings, problem, "\"%s\" has stems, but is silent throughout",
                     section->id);
}

void atc_hear_section(atc_listener *listener, int32_t index) {
    const atc_plan_section *section = &listener->plan->sections[index];
    ebur128_state *loudness =
        ebur128_init(2, (unsigned long)listener->plan->sample_rate, EBUR128_MODE_I);
    if (loudness == NULL) {
        listener->findings->status = ATC_OUT_OF_MEMORY;
        return;
    }
    atc_scene scene = atc_scene_of(ATC_SCENE_ALONE, index, 0);
    for (int32_t mix = 0; mix < atc_mix_count(listener, section); mix++) {
        scene.values = listener->mixes.items[mix].values;
        for (scene.take = 0; scene.take < atc_take_count(section); scene.take++) {
            hear_take(listener, scene, mix == 0 ? loudness : NULL);
        }
    }
    atc_heard *heard = &listener->heard[index];
    atc_section_level *level = &listener->findings->levels[index];
    (void)ebur128_loudness_global(loudness, &level->loudness);
    ebur128_destroy(&loudness);
    level->true_peak = atc_decibels(heard->peak.height);
    if (heard->peak.height > listener->ceiling) {
        atc_note_fault(listener, ATC_FAULT_PEAK, &heard->top_scene, heard->peak.height, 0, 0, NULL);
    } else if (heard->peak.height < ATC_SILENCE && has_audio(section)) {
        report_silence(listener, index);
    }
}

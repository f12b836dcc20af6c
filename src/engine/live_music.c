// The music that the engine's player follows: the adaptive block's plan, without stems.
#include "engine/live.h"

#include "formats/words.h"
#include "song/manifest_writer.h"
#include "song/validate.h"

// With no stems to measure, each tail may last as long as a baked one.
static atc_status allow_tails(atc_music *music, int64_t tail) {
    atc_plan *plan = &music->plan;
    atc_plan_section *sections =
        atc_arena_allocate(&music->arena, (size_t)plan->section_count, sizeof *sections);
    if (sections == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    for (int32_t i = 0; i < plan->section_count; i++) {
        const atc_plan_section *section = &plan->sections[i];
        atc_plan_marker *markers =
            atc_arena_allocate(&music->arena, (size_t)section->marker_count, sizeof *markers);
        if (markers == NULL) {
            return ATC_OUT_OF_MEMORY;
        }
        for (int32_t j = 0; j < section->marker_count; j++) {
            markers[j] = section->markers[j];
            markers[j].tail_frames = markers[j].tail_point ? tail : 0;
        }
        sections[i] = *section;
        sections[i].tail = tail;
        sections[i].markers = markers;
    }
    plan->sections = sections;
    return ATC_OK;
}

static atc_status describe(const atc_song *song, int32_t sample_rate, atc_text *text) {
    atc_arena arena = {.host = text->host};
    atc_song_plan plan;
    atc_status status = atc_song_plan_create(song, sample_rate, &arena, &plan);
    if (status == ATC_OK) {
        atc_text_add(text, atc_spell_number(song->adaptive->tail_seconds).text);
        status = atc_manifest_write(&plan.def, NULL, text);
    }
    atc_arena_free(&arena);
    return status;
}

atc_status atc_live_music(const atc_song *song, int32_t sample_rate, const atc_host *host,
                          atc_text *plan, atc_music **music) {
    *music = NULL;
    atc_text text = {.host = plan->host};
    atc_status status = describe(song, sample_rate, &text);
    if (status == ATC_OK && (plan->bytes == NULL || strcmp(plan->bytes, text.bytes) != 0)) {
        status = atc_song_music(song, sample_rate, host, music);
        const int64_t tail = atc_nearest_frame(song->adaptive->tail_seconds, sample_rate);
        status = atc_music_finish(status == ATC_OK ? allow_tails(*music, tail) : status, music);
    }
    if (*music != NULL) {
        atc_text_free(plan);
        *plan = text;
    } else {
        atc_text_free(&text);
    }
    return status;
}

atc_status atc_placeholder_music(int32_t sample_rate, const atc_host *host, atc_music **music) {
    atc_section_def section = atc_section_def_defaults();
    section.id = "(none)";
    section.bars = 1;
    atc_music_def def = atc_music_def_defaults();
    def.sample_rate = sample_rate;
    def.tempo = 120;
    def.sections = &section;
    def.section_count = 1;
    atc_music_options options = atc_music_options_defaults();
    options.host = host;
    return atc_music_create(&def, &options, music);
}

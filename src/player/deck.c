#include "player/deck.h"

#include "director/exact.h"

// How often the windows of pages are moved along.
enum {
    REVIEW_FRAMES = 1024
};

static void emit_event(void *context, const atc_event *event) {
    atc_deck *deck = context;
    deck->sink.emit(deck->sink.context, deck, event);
}

bool atc_deck_voice_ready(atc_deck *deck, int32_t slot) {
    if (!deck->reads_ahead) {
        return true;
    }
    (void)atc_lanes_follow(&deck->lanes, &deck->director);
    atc_lanes_read_ahead(&deck->lanes, &deck->director);
    deck->review_at = 0;
    return atc_lanes_ready(&deck->lanes, &deck->director, slot);
}

static int32_t voice_lateness(void *context, int32_t slot) {
    atc_deck *deck = context;
    return deck->sink.lateness(deck->sink.context, atc_deck_voice_ready(deck, slot));
}

static int64_t streamed_pages(const atc_music *music) {
    int64_t pages = 0;
    for (int32_t i = 0; i < music->source_count; i++) {
        pages += atc_source_streams(music->sources[i]) ? music->sources[i]->page_count : 0;
    }
    return pages;
}

static atc_status start_streaming(atc_deck *deck, const atc_player_options *options) {
    const atc_music *music = deck->music;
    const int64_t all_pages = streamed_pages(music);
    if (all_pages == 0) {
        return ATC_OK;
    }
    atc_cursor_pool *pool = &deck->lanes.pool;
    const int32_t width = deck->lanes.width;
    const bool offline = options->streaming == ATC_STREAMING_OFFLINE;
    // Two pages are the least that lets a lane cross from one to the next without waiting.
    pool->allowance.free_pages = 2;
    int32_t entry_slots = 0;
    if (!offline) {
        deck->reads_ahead = true;
        pool->read_ahead = atc_max64(
            (int64_t)(options->read_ahead_seconds * music->plan.sample_rate), 4 * REVIEW_FRAMES);
        pool->allowance.spare = ATC_STREAMING_VOICES * width *
                                atc_most_pages(music->sources, music->source_count,
                                               pool->read_ahead, ATC_REACH_PLAYING);
        ATC_TRY(atc_entries_init(&deck->entries, &deck->arena, &music->plan, music->sources,
                                 music->source_count, width, options->entry_budget, &entry_slots));
    }
    const int64_t lane_slots =
        (int64_t)(options->max_voices + 1) * width * pool->allowance.free_pages +
        pool->allowance.spare;
    ATC_TRY(atc_cache_init(&pool->cache, &deck->arena, music->sources, music->source_count,
                           (int32_t)atc_min64(all_pages, lane_slots + entry_slots),
                           ATC_STREAMING_VOICES * width + ATC_MAX_LAYERS, offline));
    if (options->streaming == ATC_STREAMING_THREAD) {
        ATC_TRY(atc_cache_start_thread(&pool->cache, &music->host));
    }
    atc_deck_review(deck);
    atc_cache_flush(&pool->cache);
    return ATC_OK;
}

static atc_status build(atc_deck *deck, const atc_player_options *options) {
    const atc_music *music = deck->music;
    const atc_plan *plan = &music->plan;
    const size_t parameter_count = (size_t)plan->parameter_count;
    deck->values = atc_arena_allocate(&deck->arena, parameter_count, sizeof *deck->values);
    deck->targets = atc_arena_allocate(&deck->arena, parameter_count, sizeof *deck->targets);
    deck->failure_reported =
        atc_arena_allocate(&deck->arena, (size_t)music->source_count, sizeof(bool));
    if (deck->values == NULL || deck->targets == NULL || deck->failure_reported == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    for (int32_t i = 0; i < plan->parameter_count; i++) {
        deck->targets[i] = plan->parameters[i].initial;
        atomic_init(&deck->values[i], deck->targets[i]);
    }
    deck->fingerprint = atc_plan_fingerprint(plan);
    deck->mixer.kernels = atc_mix_kernels_for(options->cpu);
    ATC_TRY(atc_director_init(&deck->director, &deck->arena, plan, options->seed,
                              options->max_voices,
                              (atc_director_sink){deck, emit_event, voice_lateness}));
    ATC_TRY(atc_lanes_init(&deck->lanes, &deck->arena, plan, music->sources, music->source_count,
                           options->max_voices, options->cpu));
    return start_streaming(deck, options);
}

atc_status atc_deck_create(atc_music *music, const atc_player_options *options, atc_deck_sink sink,
                           atc_deck **deck) {
    *deck = atc_allocate(&music->host, 1, sizeof **deck);
    if (*deck == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    atc_music_retain(music);
    (*deck)->music = music;
    (*deck)->arena = (atc_arena){.host = &music->host};
    (*deck)->sink = sink;
    const atc_status status = build(*deck, options);
    if (status != ATC_OK) {
        atc_deck_destroy(*deck);
        *deck = NULL;
    }
    return status;
}

void atc_deck_destroy(atc_deck *deck) {
    if (deck != NULL) {
        atc_music *music = deck->music;
        atc_cache_close(&deck->lanes.pool.cache);
        atc_arena_free(&deck->arena);
        atc_release(&music->host, deck);
        atc_music_close(music);
    }
}

void atc_deck_review(atc_deck *deck) {
    (void)atc_lanes_follow(&deck->lanes, &deck->director);
    deck->review_at = deck->reads_ahead ? deck->director.now + REVIEW_FRAMES : ATC_NEVER;
    if (deck->reads_ahead) {
        atc_lanes_read_ahead(&deck->lanes, &deck->director);
        atc_entries_review(&deck->entries, &deck->lanes.pool.cache, &deck->director);
    }
}

int32_t atc_deck_step(atc_deck *deck) {
    atc_director *director = &deck->director;
    if (director->wake <= director->now) {
        atc_director_step(director);
    }
    if (atc_lanes_follow(&deck->lanes, director) || deck->review_at <= director->now) {
        atc_deck_review(deck);
    }
    return (int32_t)atc_min64(director->wake - director->now, ATC_SPAN_FRAMES);
}

void atc_deck_mix(atc_deck *deck, float *out, int32_t frames) {
    atc_mix_lanes(&deck->mixer, &deck->lanes, &deck->director, out, frames);
    deck->director.now += frames;
}

void atc_deck_finish_render(atc_deck *deck, int32_t frames) {
    const atc_parameters *parameters = &deck->director.parameters;
    if (deck->parameter_changes_seen != parameters->changes) {
        deck->parameter_changes_seen = parameters->changes;
        for (int32_t i = 0; i < deck->music->plan.parameter_count; i++) {
            atomic_store_explicit(&deck->values[i], (float)parameters->all[i].value,
                                  memory_order_relaxed);
        }
    }
    // Commands that came in a pause have changed the voices without a step.
    if (atc_lanes_follow(&deck->lanes, &deck->director)) {
        atc_deck_review(deck);
    }
    if (deck->lanes.pool.decoder_count > 0) {
        atc_lanes_prime(&deck->lanes, &deck->director, frames);
    }
    atc_cache_flush(&deck->lanes.pool.cache);
}

static bool plays_source(const atc_plan_stem *stem, int32_t source) {
    for (int32_t i = 0; i < stem->choice.count; i++) {
        if (stem->takes[i].body == source || stem->takes[i].tail == source) {
            return true;
        }
    }
    return false;
}

static void place_source(atc_reporter *reporter, const atc_plan *plan, int32_t source) {
    for (int32_t i = 0; i < plan->section_count; i++) {
        for (int32_t s = 0; s < plan->sections[i].stem_count; s++) {
            const atc_plan_stem *stem = &plan->sections[i].stems[s];
            if (plays_source(stem, source)) {
                atc_report_at(reporter, "sections[%d].stems%s%s", (int)i,
                              stem->layer < 0 ? "" : ".",
                              stem->layer < 0 ? "" : plan->layers[stem->layer].id);
                return;
            }
        }
    }
}

void atc_deck_report_failures(atc_deck *deck) {
    atc_loader *loader = &deck->lanes.pool.cache.loader;
    const uint32_t failed_pages = atomic_load_explicit(&loader->failed_pages, memory_order_acquire);
    if (failed_pages == deck->failed_pages_seen) {
        return;
    }
    deck->failed_pages_seen = failed_pages;
    const atc_music *music = deck->music;
    for (int32_t i = 0; i < music->source_count; i++) {
        const atc_status failure = (atc_status)atomic_load(&loader->failures[i]);
        if (failure != ATC_OK && !deck->failure_reported[i]) {
            deck->failure_reported[i] = true;
            atc_reporter reporter = {.host = &music->host, .file = music->path};
            place_source(&reporter, &music->plan, i);
            atc_report_warning(&reporter, "stem-read-failed", "restore the file or export it again",
                               "part of \"%s\" played as silence: %s", music->sources[i]->path,
                               atc_status_text(failure));
        }
    }
}

// Saved state. docs/saving.md has the layout.
#include "player/player.h"

#include "base/random.h"
#include "director/exact.h"
#include "director/memory.h"

enum {
    FORMAT = 1,        // of everything before the exact part; later releases must go on reading it
    EXACT_FORMAT = 1,  // raise it whenever the exact part, or the sound that it continues, changes
    HEADER_BYTES = 12, // the magic and the checksum
    SKETCH_SIZE = 8,
    SAVE_POLL_MICROSECONDS = 500,
    SAVE_PATIENCE_POLLS = 500,
};

static const float loudest = 1e6F;
static const char magic[4] = {'A', 'T', 'C', 'S'};

static uint64_t checksum(const uint8_t *bytes, size_t size) {
    uint64_t sum = size;
    for (size_t i = HEADER_BYTES; i < size; i++) {
        sum = atc_hash_combine(sum, bytes[i]);
    }
    return sum;
}

static uint64_t stored_checksum(const uint8_t *bytes) {
    uint64_t sum = 0;
    for (size_t i = HEADER_BYTES; i > sizeof magic; i--) {
        sum = sum << 8U | bytes[i - 1];
    }
    return sum;
}

void atc_player_seal_state(uint8_t *bytes, size_t size) {
    if (size >= HEADER_BYTES) {
        memcpy(bytes, magic, sizeof magic);
        uint64_t sum = checksum(bytes, size);
        for (size_t i = sizeof magic; i < HEADER_BYTES; i++, sum >>= 8U) {
            bytes[i] = (uint8_t)sum;
        }
    }
}

// Music without a uid is known by a sample of its section ids.
static void write_identity(atc_archive *archive, const atc_plan *plan) {
    const char *uid = plan->uid;
    atc_archive_text(archive, &uid);
    const int32_t count =
        atc_archive_small(archive, atc_min32(plan->section_count, SKETCH_SIZE), SKETCH_SIZE);
    for (int32_t i = 0; i < count; i++) {
        const char *id = plan->sections[i * plan->section_count / count].id;
        atc_archive_text(archive, &id);
    }
}

static bool read_identity(atc_archive *archive, const atc_plan *plan) {
    const char *uid = "";
    atc_archive_text(archive, &uid);
    const int32_t count = atc_archive_small(archive, 0, SKETCH_SIZE);
    int32_t shared = 0;
    for (int32_t i = 0; i < count; i++) {
        const char *id = "";
        atc_archive_text(archive, &id);
        shared += atc_plan_find_section(plan, id) >= 0 ? 1 : 0;
    }
    return *uid != '\0' && *plan->uid != '\0' ? strcmp(uid, plan->uid) == 0 : 2 * shared >= count;
}

static void pass_filter(atc_archive *archive, atc_filter_state *state) {
    bool ringing = !atc_filter_at_rest(state);
    atc_archive_bool(archive, &ringing);
    for (int32_t side = 0; ringing && side < 2; side++) {
        atc_archive_float(archive, &state->band[side], -loudest, loudest);
        atc_archive_float(archive, &state->low[side], -loudest, loudest);
    }
}

static void pass_lanes(atc_archive *archive, atc_deck *deck) {
    atc_lanes *lanes = &deck->lanes;
    (void)atc_lanes_follow(lanes, &deck->director);
    deck->review_at = 0;
    for (uint64_t rest = lanes->open; rest != 0;) {
        atc_voice_lanes *voice = &lanes->voices[atc_take_bit(&rest)];
        atc_archive_float(archive, &voice->last_gain, 0, 2);
        for (int32_t i = 0; i < voice->count; i++) {
            pass_filter(archive, &voice->lanes[i].filter);
        }
    }
    for (int32_t i = 0; i < deck->music->plan.layer_count; i++) {
        pass_filter(archive, &lanes->ringing[i]);
    }
}

// The mix clock follows from the converter's, and the window from both.
static void pass_output(atc_archive *archive, const atc_converter *converter, atc_restored *state) {
    atc_archive_int64(archive, &state->converter_frame, 0, ATC_MAX_CLOCK / 32);
    const int64_t frame = state->converter_frame;
    const int64_t now = frame == 0 ? 0 : atc_converter_mixed_by(converter, frame);
    state->output.mix_frame = now;
    atc_archive_ramp(archive, &state->output.volume, now, ATC_MAX_GAIN);
    atc_archive_ramp(archive, &state->output.presence, now, 1);
    state->window_frames = atc_converter_frames_kept(converter, frame, now);
}

static void pass_window(atc_archive *archive, float *window, int32_t frames) {
    for (int32_t i = 0; i < 2 * frames; i++) {
        atc_archive_float(archive, &window[i], -loudest, loudest);
    }
}

// What an exact continuation needs to be the same.
static uint64_t circumstances(const atc_player *player, const atc_deck *deck) {
    uint64_t hash = atc_hash_combine(deck->fingerprint, EXACT_FORMAT);
    hash = atc_hash_combine(hash, (uint64_t)player->options.sample_rate);
    hash = atc_hash_combine(hash, (uint64_t)player->options.max_voices);
    return atc_hash_combine(hash, (uint64_t)player->audio.converter.look_ahead);
}

void atc_player_write_state(atc_player *player, atc_archive *archive) {
    atc_player_apply_commands(player);
    atc_audio_side *audio = &player->audio;
    atc_director *director = &audio->deck->director;
    atc_restored state = {.output = audio->output,
                          .converter_frame = audio->output_frame + audio->clock_shift};

    archive->at = HEADER_BYTES;
    (void)atc_archive_small(archive, FORMAT, INT32_MAX);
    write_identity(archive, director->plan);
    uint64_t hash = circumstances(player, audio->deck);
    atc_archive_bits(archive, &hash);
    atc_archive_int64(archive, &director->now, 0, ATC_MAX_CLOCK);
    atc_archive_bool(archive, &state.output.paused);
    atc_archive_float(archive, &state.output.volume.to, 0, ATC_MAX_GAIN);
    atc_write_memory(archive, director);
    atc_write_place(archive, director);
    atc_write_request(archive, director);

    atc_archive_director(archive, director);
    pass_lanes(archive, audio->deck);
    pass_output(archive, &audio->converter, &state);
    if (state.window_frames > 0) {
        (void)atc_converter_make_room(&audio->converter, state.converter_frame,
                                      state.output.mix_frame);
        pass_window(archive, audio->converter.window, state.window_frames);
    }
}

static bool write_state_here(atc_player *player, atc_archive *archive) {
    int nobody = ATC_OWNER_NONE;
    if (!atomic_compare_exchange_strong(&player->owner, &nobody, ATC_OWNER_CONTROL)) {
        return false;
    }
    if (atomic_exchange(&player->save_request, NULL) != NULL) {
        atc_player_write_state(player, archive);
    }
    atomic_store(&player->owner, ATC_OWNER_NONE);
    return true;
}

// Taking the audio side from a thread that is rendering would cost it a block, so that thread is
// asked to write the state, unless it seems to have stopped.
static void obtain_state(atc_player *player, atc_archive *archive) {
    const uintptr_t renderer = atomic_load(&player->render_thread);
    const bool ours = renderer == 0 || renderer == atc_thread_identity();
    atomic_store(&player->save_done, false);
    atomic_store(&player->save_request, archive);
    for (int32_t patience = ours ? 0 : SAVE_PATIENCE_POLLS; !atomic_load(&player->save_done);
         patience = atc_max32(patience - 1, 0)) {
        if (patience == 0 && write_state_here(player, archive)) {
            return;
        }
        atc_sleep_microseconds(SAVE_POLL_MICROSECONDS);
    }
}

atc_status atc_player_save(atc_player *player, void *buffer, size_t capacity, size_t *size) {
    if (player == NULL || size == NULL) {
        return ATC_INVALID_ARGUMENT;
    }
    atc_archive archive = atc_archive_writer(buffer, capacity);
    obtain_state(player, &archive);
    *size = archive.at;
    if (buffer == NULL || archive.at > capacity) {
        return ATC_BUFFER_TOO_SMALL;
    }
    atc_player_seal_state(buffer, archive.at);
    return ATC_OK;
}

static atc_status read_exact(atc_archive *archive, const atc_player *player, atc_deck *deck) {
    // The place and the request are for edited music; the exact part says it all again.
    atc_skip_place_and_request(archive);
    atc_archive_director(archive, &deck->director);
    if (archive->failed) {
        return ATC_OK;
    }
    pass_lanes(archive, deck);
    atc_restored *state = deck->restored;
    pass_output(archive, &player->audio.converter, state);
    state->window =
        atc_arena_allocate(&deck->arena, (size_t)state->window_frames, 2 * sizeof(float));
    if (state->window == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    pass_window(archive, state->window, state->window_frames);
    return ATC_OK;
}

static void read_by_name(atc_archive *archive, atc_deck *deck, atc_reporter *reporter) {
    const bool found = atc_read_place(archive, &deck->director);
    atc_read_request(archive, &deck->director);
    if (!archive->failed) {
        atc_report_warning(
            reporter, "state-inexact", "",
            "the music, the library or the player's settings have changed since this "
            "state was saved, so it resumes %s",
            found ? "at the same beat, without its fades and tails"
                  : "at the start, as its section is gone");
    }
}

static atc_status read_state(atc_archive *archive, const atc_player *player, atc_deck *deck,
                             atc_reporter *reporter) {
    deck->restored = atc_arena_allocate(&deck->arena, 1, sizeof *deck->restored);
    if (deck->restored == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    atc_output *output = &deck->restored->output;
    uint64_t hash = 0;
    float volume = 0;
    atc_archive_bits(archive, &hash);
    atc_archive_int64(archive, &deck->director.now, 0, ATC_MAX_CLOCK);
    atc_archive_bool(archive, &output->paused);
    atc_archive_float(archive, &volume, 0, ATC_MAX_GAIN);
    output->volume = atc_ramp_holding(volume);
    output->presence = atc_ramp_holding(output->paused ? 0.0F : 1.0F);
    atc_read_memory(archive, &deck->director);
    if (hash == circumstances(player, deck)) {
        ATC_TRY(read_exact(archive, player, deck));
    } else {
        read_by_name(archive, deck, reporter);
    }
    return archive->failed ? ATC_INVALID_DATA : ATC_OK;
}

static atc_status damaged(atc_reporter *reporter) {
    return ATC_FAIL(reporter, ATC_INVALID_DATA, "state-damaged",
                    "pass exactly the bytes that atc_player_save wrote",
                    "the saved state is damaged, cut short or something else");
}

static atc_status read_header(atc_archive *archive, const atc_plan *plan, atc_reporter *reporter) {
    if (archive->size <= HEADER_BYTES || memcmp(archive->in, magic, sizeof magic) != 0 ||
        stored_checksum(archive->in) != checksum(archive->in, archive->size)) {
        return damaged(reporter);
    }
    archive->at = HEADER_BYTES;
    const int32_t format = atc_archive_small(archive, 0, INT32_MAX);
    if (format > FORMAT) {
        return ATC_FAIL(reporter, ATC_UNSUPPORTED, "state-newer", "update Attacca",
                        "the saved state has format %d, and this release reads up to %d",
                        (int)format, FORMAT);
    }
    if (!read_identity(archive, plan)) {
        return ATC_FAIL(reporter, ATC_WRONG_MUSIC, "state-wrong-music",
                        "restore it to a player of the music that it was saved from",
                        "the saved state belongs to other music");
    }
    return ATC_OK;
}

atc_status atc_player_restore(atc_player *player, const void *buffer, size_t size) {
    if (player == NULL || buffer == NULL) {
        return ATC_INVALID_ARGUMENT;
    }
    atc_player_free_retired_decks(player);
    atc_music *music = atomic_load(&player->decks)->music;
    atc_reporter reporter = {.host = &player->host, .file = music->path};
    atc_archive archive = atc_archive_reader(buffer, size);
    ATC_TRY(read_header(&archive, &music->plan, &reporter));

    // The state is read into a deck of its own, so that a failure leaves the playing one alone.
    atc_deck *deck = NULL;
    ATC_TRY(atc_deck_create(music, &player->options, atc_player_sink(player), &deck));
    const atc_status status = read_state(&archive, player, deck, &reporter);
    if (status != ATC_OK) {
        atc_deck_destroy(deck);
        return status == ATC_INVALID_DATA ? damaged(&reporter) : status;
    }
    for (int32_t i = 0; i < music->plan.parameter_count; i++) {
        deck->targets[i] = deck->director.parameters.all[i].target;
    }
    atc_deck_review(deck);
    atc_deck_finish_render(deck, 0);
    ATC_TRY(atc_player_enlist(player, ATC_COMMAND_RESTORE, deck));
    atc_player_control_deck(player, deck);
    return ATC_OK;
}

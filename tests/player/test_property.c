// Random scores and scripts: the output depends on them and on the seed, and on nothing else.
#include "player/rig.h"

#include "base/random.h"
#include "support/audio.h"

#include <stdio.h>
#include <stdlib.h>

// No second thread runs here, so ThreadSanitizer only makes the search slow.
#ifdef __SANITIZE_THREAD__
#define SCORES 4
#else
#define SCORES 24
#endif

enum {
    STEPS = 40,
    MAX_PLAYABLE = 5
};

static const char *const playable[MAX_PLAYABLE] = {"a", "b", "c", "d", "e"};
static const char *const stingers[] = {"hit", "swell"};
static const char *const layers[] = {"main", "bass", "drums", "lead", "pad", "choir"};
static const char *const knobs[] = {"x", "y"};

static uint64_t dice;
static int32_t playable_count;
static int64_t command_frames[STEPS];

static int32_t below(int32_t limit) {
    return (int32_t)(atc_random_next(&dice) % (uint64_t)limit);
}

static bool one_in(int32_t chances) {
    return below(chances) == 0;
}

static double between(double low, double high) {
    return low + (high - low) * atc_random_unit(&dice);
}

#define PICK(array) ((array)[below((int32_t)ATC_COUNT(array))])

static const char *any_playable(void) {
    return playable[below(playable_count)];
}

static const char *any_destination(void) {
    return one_in(8) ? ATC_PREVIOUS : any_playable();
}

// Mostly the quick ones, so that much happens.
static atc_quantum any_quantum(void) {
    return (atc_quantum)below(one_in(2) ? ATC_QUANTUM_BEAT + 1 : ATC_QUANTUM_EXIT_MARKER + 1);
}

static double any_fade(void) {
    return one_in(2) ? ATC_UNSET : below(3) * between(0, 1.5);
}

static void add_maps(atc_section_def *section) {
    atc_tempo_point *tempos = rig_allocate(2, sizeof *tempos);
    atc_meter_point *meters = rig_allocate(2, sizeof *meters);
    for (int32_t i = 0; i < 2; i++) {
        tempos[i] = atc_tempo_point_defaults();
        tempos[i].quarter = i * between(0.5, 3);
        tempos[i].bpm = between(500, 1000);
        tempos[i].curve = i == 0 && one_in(2) ? ATC_TEMPO_LINEAR : ATC_TEMPO_STEP;
        meters[i] = atc_meter_point_defaults();
        meters[i].bar = i + 1;
        meters[i].numerator = 2 + below(4);
        meters[i].denominator = one_in(2) ? 8 : 16;
    }
    section->tempo_map = tempos;
    section->tempo_point_count = 2;
    section->meter_map = meters;
    section->meter_point_count = 2;
}

static void add_stem(atc_section_def *section, const char *layer, int64_t length) {
    rig_clip *clip = rig_stem(section, layer, length * 3 / 4 + below((int32_t)length * 2));
    clip->audio.channels = one_in(4) ? 1 : 2;
    clip->stem->weight = between(0.5, 2);
    clip->stem->order = (atc_order)below(3);
    if (one_in(6)) {
        clip->stem->entry_frames = below((int32_t)length / 2);
    }
    if (one_in(4)) {
        rig_tail(clip, 1 + below(3000));
    }
}

static atc_section_def *add_section(const char *id, atc_section_kind kind) {
    static const int64_t primes[] = {61, 97, 439, 1021, 2053, 4099};
    rig_shape shape = {.id = id, .kind = kind, .bars = 1 + below(2), .bare = true};
    shape.tempo = one_in(2) ? between(500, 1000) : 0;
    shape.frames = one_in(3) ? PICK(primes) : 0;
    shape.pickup = one_in(2) && shape.frames == 0 ? between(0, 1.5) : 0;
    atc_section_def *section = rig_add_section(shape);
    if (shape.frames == 0 && one_in(3)) {
        add_maps(section);
    }
    const int64_t length = shape.frames > 0 ? shape.frames : shape.bars * 2500;
    for (size_t layer = 0; layer < ATC_COUNT(layers); layer++) {
        for (int32_t takes = layer == 0 ? 1 + below(3) : below(2); takes > 0; takes--) {
            add_stem(section, layers[layer], length);
        }
    }
    return section;
}

static void add_playable(const char *id) {
    atc_section_def *section = add_section(id, ATC_KIND_SECTION);
    const bool ending = id == playable[playable_count - 1] && one_in(2);
    section->loop = !ending && !one_in(3);
    section->loop_pickup = !one_in(3);
    section->loop_count = one_in(6) ? 1 + below(3) : 0;
    section->min_dwell_beats = one_in(5) ? between(0, 3) : 0;
    if (!ending && (!section->loop || section->loop_count > 0) && one_in(2)) {
        atc_choice_def *choices = rig_allocate(MAX_PLAYABLE, sizeof *choices);
        for (int32_t i = 0; i < playable_count; i++) {
            choices[i] = atc_choice_def_defaults();
            choices[i].section = playable[i];
            choices[i].weight = between(0.5, 2);
        }
        section->then_choices = choices;
        section->then_choice_count = playable_count;
        section->then_order = (atc_order)below(3);
    } else if (!ending && !section->loop) {
        section->then = any_playable();
    }
    // No bar is shorter than 240 frames.
    const int32_t room = section->length_frames > 0 ? (int32_t)section->length_frames : 240;
    rig_marker(section, "mark", below(room / 2), one_in(2), 0);
    if (one_in(2)) {
        rig_marker(section, "cut", room / 2 + below(room / 2), true, 1 + below(2000));
    }
}

static void add_rule(void) {
    atc_rule_def *rule = rig_rule(one_in(2) ? "*" : any_playable(), "a", below(4), any_quantum());
    rule->to = any_destination();
    if (one_in(4)) {
        rule->any = rig_compare(PICK(knobs), one_in(2) ? ATC_LESS : ATC_GREATER, 0.5);
        rule->any_count = 1;
    }
    rule->every = 1 + below(3);
    rule->entry = (atc_entry)below(rule->to[0] == '@' ? ATC_ENTRY_MARKER : ATC_ENTRY_MARKER + 1);
    rule->entry_marker = rule->entry == ATC_ENTRY_MARKER ? "mark" : NULL;
    rule->fade_out_beats = any_fade();
    rule->fade_in_beats = any_fade();
    rule->fade_curve = (atc_fade_curve)below(4);
    rule->segment = one_in(5) ? "bridge" : NULL;
    rule->stinger = one_in(4) ? PICK(stingers) : NULL;
    rule->min_dwell_beats = one_in(6) ? between(0, 2) : 0;
}

static void add_layer(const char *id) {
    atc_layer_def *layer = rig_layer(id);
    layer->filter = (atc_filter)below(3);
    layer->quantum = one_in(4) ? ATC_QUANTUM_BEAT : ATC_QUANTUM_DEFAULT;
    layer->fade_beats = one_in(4) ? between(0, 2) : 0;
    if (layer->filter != ATC_FILTER_NONE) {
        const double closed = between(20, 500);
        rig_curve(id, ATC_TARGET_CUTOFF, knobs[0], closed, closed * 30);
    }
    if (id != layers[0] && !one_in(3)) {
        const atc_curve_shape shape = (atc_curve_shape)below(2);
        rig_curve(id, ATC_TARGET_VOLUME, PICK(knobs), -80, 3)->shape = shape;
    }
}

static void build_score(void) {
    rig.def.sample_rate = one_in(4) ? 11025 : RATE;
    rig.def.tempo = between(500, 1000);
    rig.options.seed = atc_random_next(&dice);
    rig.options.max_voices = one_in(3) ? 8 : 32;
    rig_parameter("go");
    rig_parameter("x")->seek_speed = between(1, 10);
    rig_parameter("y")->rise_speed = between(1, 10);
    for (size_t i = 0; i < ATC_COUNT(layers); i++) {
        add_layer(layers[i]);
    }
    playable_count = 2 + below(MAX_PLAYABLE - 1);
    for (int32_t i = 0; i < playable_count; i++) {
        add_playable(playable[i]);
    }
    add_section("bridge", ATC_KIND_TRANSITION);
    for (size_t i = 0; i < ATC_COUNT(stingers); i++) {
        atc_section_def *stinger = add_section(stingers[i], ATC_KIND_STINGER);
        stinger->quantum = (atc_quantum)below(ATC_QUANTUM_BARS + 1);
        stinger->cooldown_seconds = one_in(3) ? between(0, 0.5) : 0;
        stinger->duck_db = one_in(2) ? between(-20, 0) : 0;
        stinger->duck_attack_seconds = between(0, 0.1);
        stinger->duck_release_seconds = between(0, 0.3);
    }
    for (int32_t rules = 3 + below(6); rules > 0; rules--) {
        add_rule();
    }
}

static atc_status any_command(atc_player *player) {
    atc_timing timing = rig_timing(any_quantum());
    timing.every = 1 + below(2);
    timing.fade_out_beats = any_fade();
    timing.fade_in_beats = any_fade();
    timing.fade_curve = (atc_fade_curve)below(4);
    const float value = one_in(2) ? (float)below(2) : (float)between(0, 1);
    const int32_t roll = below(32);
    if (roll < 7) {
        return atc_player_set(player, "go", (float)below(4));
    }
    if (roll < 13) {
        return (one_in(4) ? atc_player_set_now : atc_player_set)(player, knobs[roll % 2], value);
    }
    if (roll < 18) {
        timing.entry = (atc_entry)below(ATC_ENTRY_MARKER);
        return atc_player_goto(player, any_destination(), &timing);
    }
    if (roll < 22) {
        return atc_player_stinger(player, PICK(stingers), &timing);
    }
    switch (roll) {
    case 22:
    case 23:
        return atc_player_set_layer(player, PICK(layers), -80 * value, &timing);
    case 24:
        return atc_player_set_volume(player, -12 * value);
    case 25:
        return atc_player_pause(player);
    case 26:
        return one_in(2) ? atc_player_stop(player, &timing) : atc_player_stop_now(player);
    case 27:
    case 28:
        return atc_player_play(player, any_playable());
    default:
        return atc_player_resume(player);
    }
}

static void play_script(uint64_t script, int64_t block, atc_cpu cpu) {
    dice = script;
    rig.block = block;
    rig.options.cpu = cpu;
    rig_start();
    for (int32_t step = 0; step < STEPS; step++) {
        // Now and then on the same frame as the last command, or close behind it.
        rig_until(rig.frame + below(one_in(4) ? 3 : 1000));
        command_frames[step] = rig.frame;
        assert_ok(any_command(rig.player));
    }
    // Left alone, the music may reach an end.
    assert_ok(atc_player_resume(rig.player));
    assert_ok(atc_player_set(rig.player, "go", 0));
    assert_ok(atc_player_goto(rig.player, playable[playable_count - 1], NULL));
    rig_until(rig.frame + 12000);
}

// After `stopped` or `finished` nothing sounds before the next command. Equal rates only, as a
// resampler rings.
static void check_silence_after_ends(int32_t seed) {
    for (int32_t i = 0; i < rig.event_count; i++) {
        const atc_event *event = &rig.events[i];
        int64_t until = rig.frame;
        for (int32_t step = STEPS - 1; step >= 0 && command_frames[step] >= event->frame; step--) {
            until = command_frames[step];
        }
        if ((event->type == ATC_EVENT_STOPPED || event->type == ATC_EVENT_FINISHED) &&
            audio_peak(rig.out + 2 * event->frame, until - event->frame) > 0) {
            fail_msg("score %d sounds after its end on frame %d", seed, (int)event->frame);
        }
    }
}

#define assert_same(take, seed, block, cpu)                                                  \
    do {                                                                                     \
        char label[96];                                                                      \
        (void)snprintf(label, sizeof label, "score %d, block %d, path %d, storage %d", seed, \
                       (int)(block), (int)(cpu), (int)rig.storage);                          \
        assert_same_take(take, label);                                                       \
    } while (0)

static void check_score(int32_t seed, uint32_t *event_types) {
    static const int32_t output_rates[] = {0, 12000, 0, 9001};
    static const int64_t blocks[] = {1, 64, 441, 4096};
    rig_reset(NULL);
    dice = (uint64_t)seed;
    build_score();
    rig.options.sample_rate = output_rates[seed % 4];
    const uint64_t script = dice;

    play_script(script, 0, ATC_CPU_BEST);
    const rig_take take = rig_keep();
    const double level = rig_level(0, rig.frame);
    assert_true(level > -60 && level < 12);
    if (rig.options.sample_rate == 0) {
        check_silence_after_ends(seed);
    }
    for (int32_t i = 0; i < rig.event_count; i++) {
        *event_types |= 1U << (unsigned)rig.events[i].type;
    }
    for (size_t i = 0; i < ATC_COUNT(blocks); i++) {
        play_script(script, blocks[i], ATC_CPU_BEST);
        assert_same(take, seed, blocks[i], ATC_CPU_BEST);
    }
    for (atc_cpu cpu = ATC_CPU_SCALAR; cpu <= ATC_CPU_NEON; cpu++) {
        if (atc_cpu_supported(cpu)) {
            play_script(script, 257, cpu);
            assert_same(take, seed, 257, cpu);
        }
    }
    rig.storage = RIG_WAV;
    rig.options.cpu = ATC_CPU_BEST;
    rig.options.entry_budget = one_in(2) ? 1 : 1U << 20U;
    rig_load();
    play_script(script, PICK(blocks) + 30, ATC_CPU_BEST);
    assert_same(take, seed, rig.block, ATC_CPU_BEST);

    // Live, only a command's cold destination may make a difference, and then by a miss.
    rig.options.streaming = ATC_STREAMING_PUMPED;
    rig.options.entry_budget = 16U << 20U;
    play_script(script, 128, ATC_CPU_BEST);
    if (rig_stats().starved_frames != 0) {
        fail_msg("score %d starves", seed);
    }
    if (rig_count(ATC_EVENT_MISSED) == 0) {
        assert_same(take, seed, 128, ATC_CPU_BEST);
    }
}

// ATTACCA_TEST_SCORES asks for a longer search.
TEST(every_block_size_code_path_and_storage_gives_the_same_bits_and_events) {
    const char *asked = getenv("ATTACCA_TEST_SCORES");
    const int32_t scores = asked == NULL ? SCORES : (int32_t)strtol(asked, NULL, 10);
    uint32_t event_types = 0;
    for (int32_t seed = 0; seed < scores; seed++) {
        check_score(seed, &event_types);
    }
    const uint32_t wanted = FLOW | GRID | ONLY(MARKER) | ONLY(SCHEDULED) | ONLY(CANCELLED);
    assert_int_equal(event_types & (wanted | ONLY(MISSED)), wanted);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(every_block_size_code_path_and_storage_gives_the_same_bits_and_events),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "player/random_music.h"

#include "base/random.h"

enum {
    MAX_PLAYABLE = 5
};

static const char *const playable[MAX_PLAYABLE] = {"a", "b", "c", "d", "e"};
static const char *const stingers[] = {"hit", "swell"};
static const char *const layers[] = {"main", "bass", "drums", "lead", "pad", "choir"};
static const char *const knobs[] = {"x", "y"};

uint64_t random_dice;
static int32_t playable_count;

int32_t random_below(int32_t limit) {
    return (int32_t)(atc_random_next(&random_dice) % (uint64_t)limit);
}

bool one_in(int32_t chances) {
    return random_below(chances) == 0;
}

static double between(double low, double high) {
    return low + (high - low) * atc_random_unit(&random_dice);
}

static const char *any_playable(void) {
    return playable[random_below(playable_count)];
}

static const char *any_destination(void) {
    return one_in(8) ? ATC_PREVIOUS : any_playable();
}

// Mostly the quick ones, so that much happens.
static atc_quantum any_quantum(void) {
    return (atc_quantum)random_below(one_in(2) ? ATC_QUANTUM_BEAT + 1
                                               : ATC_QUANTUM_EXIT_MARKER + 1);
}

static double any_fade(void) {
    return one_in(2) ? ATC_UNSET : random_below(3) * between(0, 1.5);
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
        meters[i].numerator = 2 + random_below(4);
        meters[i].denominator = one_in(2) ? 8 : 16;
    }
    section->tempo_map = tempos;
    section->tempo_point_count = 2;
    section->meter_map = meters;
    section->meter_point_count = 2;
}

static void add_stem(atc_section_def *section, const char *layer, int64_t length) {
    rig_clip *clip = rig_stem(section, layer, length * 3 / 4 + random_below((int32_t)length * 2));
    clip->audio.channels = one_in(4) ? 1 : 2;
    clip->stem->weight = between(0.5, 2);
    clip->stem->order = (atc_order)random_below(3);
    if (one_in(6)) {
        clip->stem->entry_frames = random_below((int32_t)length / 2);
    }
    if (one_in(4)) {
        rig_tail(clip, 1 + random_below(3000));
    }
}

static atc_section_def *add_section(const char *id, atc_section_kind kind) {
    static const int64_t primes[] = {61, 97, 439, 1021, 2053, 4099};
    rig_shape shape = {.id = id, .kind = kind, .bars = 1 + random_below(2), .bare = true};
    shape.tempo = one_in(2) ? between(500, 1000) : 0;
    shape.frames = one_in(3) ? PICK(primes) : 0;
    shape.pickup = one_in(2) && shape.frames == 0 ? between(0, 1.5) : 0;
    atc_section_def *section = rig_add_section(shape);
    if (shape.frames == 0 && one_in(3)) {
        add_maps(section);
    }
    const int64_t length = shape.frames > 0 ? shape.frames : shape.bars * 2500;
    for (size_t layer = 0; layer < ATC_COUNT(layers); layer++) {
        for (int32_t takes = layer == 0 ? 1 + random_below(3) : random_below(2); takes > 0;
             takes--) {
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
    section->loop_count = one_in(6) ? 1 + random_below(3) : 0;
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
        section->then_order = (atc_order)random_below(3);
    } else if (!ending && !section->loop) {
        section->then = any_playable();
    }
    // No bar is shorter than 240 frames.
    const int32_t room = section->length_frames > 0 ? (int32_t)section->length_frames : 240;
    rig_marker(section, "mark", random_below(room / 2), one_in(2), 0);
    if (one_in(2)) {
        rig_marker(section, "cut", room / 2 + random_below(room / 2), true, 1 + random_below(2000));
    }
}

static void add_rule(void) {
    atc_rule_def *rule =
        rig_rule(one_in(2) ? "*" : any_playable(), "a", random_below(4), any_quantum());
    rule->to = any_destination();
    if (one_in(4)) {
        rule->any = rig_compare(PICK(knobs), one_in(2) ? ATC_LESS : ATC_GREATER, 0.5);
        rule->any_count = 1;
    }
    rule->every = 1 + random_below(3);
    rule->entry =
        (atc_entry)random_below(rule->to[0] == '@' ? ATC_ENTRY_MARKER : ATC_ENTRY_MARKER + 1);
    rule->entry_marker = rule->entry == ATC_ENTRY_MARKER ? "mark" : NULL;
    rule->fade_out_beats = any_fade();
    rule->fade_in_beats = any_fade();
    rule->fade_curve = (atc_fade_curve)random_below(4);
    rule->segment = one_in(5) ? "bridge" : NULL;
    rule->stinger = one_in(4) ? PICK(stingers) : NULL;
    rule->min_dwell_beats = one_in(6) ? between(0, 2) : 0;
}

static void add_layer(const char *id) {
    atc_layer_def *layer = rig_layer(id);
    layer->filter = (atc_filter)random_below(3);
    layer->quantum = one_in(4) ? ATC_QUANTUM_BEAT : ATC_QUANTUM_DEFAULT;
    layer->fade_beats = one_in(4) ? between(0, 2) : 0;
    if (layer->filter != ATC_FILTER_NONE) {
        const double closed = between(20, 500);
        rig_curve(id, ATC_TARGET_CUTOFF, knobs[0], closed, closed * 30);
    }
    if (id != layers[0] && !one_in(3)) {
        const atc_curve_shape shape = (atc_curve_shape)random_below(2);
        rig_curve(id, ATC_TARGET_VOLUME, PICK(knobs), -80, 3)->shape = shape;
    }
}

void random_score(int32_t seed) {
    rig_reset(NULL);
    random_dice = (uint64_t)seed;
    rig.def.sample_rate = one_in(4) ? 11025 : RATE;
    rig.def.tempo = between(500, 1000);
    rig.options.seed = atc_random_next(&random_dice);
    rig.options.max_voices = one_in(3) ? 8 : 32;
    rig_parameter("go");
    rig_parameter("x")->seek_speed = between(1, 10);
    rig_parameter("y")->rise_speed = between(1, 10);
    for (size_t i = 0; i < ATC_COUNT(layers); i++) {
        add_layer(layers[i]);
    }
    playable_count = 2 + random_below(MAX_PLAYABLE - 1);
    for (int32_t i = 0; i < playable_count; i++) {
        add_playable(playable[i]);
    }
    add_section("bridge", ATC_KIND_TRANSITION);
    for (size_t i = 0; i < ATC_COUNT(stingers); i++) {
        atc_section_def *stinger = add_section(stingers[i], ATC_KIND_STINGER);
        stinger->quantum = (atc_quantum)random_below(ATC_QUANTUM_BARS + 1);
        stinger->cooldown_seconds = one_in(3) ? between(0, 0.5) : 0;
        stinger->duck_db = one_in(2) ? between(-20, 0) : 0;
        stinger->duck_attack_seconds = between(0, 0.1);
        stinger->duck_release_seconds = between(0, 0.3);
    }
    for (int32_t rules = 3 + random_below(6); rules > 0; rules--) {
        add_rule();
    }
}

atc_status random_command(atc_player *player) {
    atc_timing timing = rig_timing(any_quantum());
    timing.every = 1 + random_below(2);
    timing.fade_out_beats = any_fade();
    timing.fade_in_beats = any_fade();
    timing.fade_curve = (atc_fade_curve)random_below(4);
    const float value = one_in(2) ? (float)random_below(2) : (float)between(0, 1);
    const int32_t roll = random_below(32);
    if (roll < 7) {
        return atc_player_set(player, "go", (float)random_below(4));
    }
    if (roll < 13) {
        return (one_in(4) ? atc_player_set_now : atc_player_set)(player, knobs[roll % 2], value);
    }
    if (roll < 18) {
        timing.entry = (atc_entry)random_below(ATC_ENTRY_MARKER);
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

const char *random_last_section(void) {
    return playable[playable_count - 1];
}

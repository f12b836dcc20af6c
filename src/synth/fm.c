// The FM synthesizer as an instrument: making it, and rendering.
#include "synth/fm.h"

#include "base/cpu.h"
#include "base/host.h"
#include "base/sized.h"
#include "plan/spelling.h"
#include "synth/fm_fields.h"
#include "synth/fm_presets.h"
#include "synth/note_messages.h"

#include <math.h>
#include <stdio.h>

enum {
    TICKS_PER_SECOND = 750,
    CALM_TICKS = 4,
};

// Forgets what is too faint to matter, before it becomes subnormal. True if that was everything.
static bool settle_halver(atc_fm_halver *halver) {
    int32_t ringing = 0;
    for (int32_t section = 0; section <= ATC_FM_MAX_SECTIONS; section++) {
        float *row = halver->memory[section];
        for (int32_t i = 0; i < 4; i++) {
            row[i] = fabsf(row[i]) < ATC_FM_FAINT ? 0 : row[i];
            ringing += row[i] != 0;
        }
    }
    return ringing == 0;
}

static void settle(atc_fm *fm) {
    int32_t busy = 0;
    for (int32_t tier = 1; tier <= fm->busy_tier; tier++) {
        if (!settle_halver(&fm->tiers[tier].halver) || fm->tiers[tier].group_count > 0) {
            busy = tier;
        }
    }
    fm->busy_tier = busy;
    fm->ringing = !atc_fm_output_settle(&fm->output) || busy > 0 || fm->pool.count > 0;
}

static void update(atc_fm *fm) {
    const int64_t now = fm->clock.now;
    const int64_t next_tick = now - now % fm->tick + fm->tick;
    const int64_t next_calm_tick = now - now % fm->calm_tick + fm->calm_tick;
    bool finished = false;
    fm->due = next_tick;
    for (int32_t i = 0; i < fm->pool.count; i++) {
        atc_fm_note *note = atc_fm_note_at(fm, i);
        if (note->until <= now) {
            atc_fm_note_update(note, &fm->clock, next_tick, next_calm_tick);
        }
        finished = finished || note->pooled.finished;
        fm->due = note->pooled.finished ? fm->due : atc_min64(fm->due, note->until);
    }
    if (finished) {
        atc_fm_free_lanes(fm);
    }
    if (next_tick - now == fm->tick) {
        settle(fm);
    }
}

// From the quickest tier down, each adds its notes to what has come from those above.
static void mix_tiers(atc_fm *fm, int32_t frames) {
    memset(fm->mix, 0, ((size_t)frames << fm->busy_tier) * sizeof(float[2]));
    for (int32_t index = fm->busy_tier; index >= 0; index--) {
        atc_fm_tier *tier = &fm->tiers[index];
        const int32_t steps = frames << index;
        for (int32_t done = 0; tier->group_count > 0 && done < steps; done += ATC_FM_MAX_STEPS) {
            fm->kernel->run(tier->groups, tier->group_count,
                            atc_min32(steps - done, ATC_FM_MAX_STEPS), fm->mix + 2 * done);
        }
        if (index > 0) {
            fm->kernel->decimate(&tier->halver, index, fm->mix, steps / 2);
        }
    }
}

static void play(void *context, float *out, int64_t frames) {
    atc_fm *fm = context;
    const int64_t end = fm->clock.now + frames;
    while (fm->clock.now < end && fm->ringing) {
        if (fm->due <= fm->clock.now) {
            update(fm);
        }
        const int32_t count =
            (int32_t)atc_min64(atc_min64(fm->due, end) - fm->clock.now, ATC_FM_MAX_STEPS);
        mix_tiers(fm, count);
        atc_fm_output_run(&fm->output, fm->mix, out, count);
        out += 2 * count;
        fm->clock.now += count;
    }
    memset(out, 0, (size_t)(end - fm->clock.now) * 2 * sizeof *out);
    fm->clock.now = end;
}

static void render(void *context, const atc_instrument_block *block) {
    atc_render_between_messages(context, block, play, atc_fm_receive);
}

static bool is_sounding(const void *context) {
    return ((const atc_fm *)context)->ringing;
}

static void get_stats(const void *context, atc_instrument_stats *stats) {
    const atc_fm *fm = context;
    atc_voice_pool_get_stats(&fm->pool, stats);
    stats->missing_notes = fm->missing_notes;
}

static void destroy(void *context) {
    atc_fm *fm = context;
    const atc_host host = fm->host;
    atc_arena_free(&fm->arena);
    atc_release(&host, fm);
}

static bool is_within(double value, double low, double high) {
    return value >= low && value <= high;
}

static bool are_valid(const atc_fm_options *options) {
    for (int32_t key = 0; options->key_cents != NULL && key < ATC_MIDI_NUMBERS; key++) {
        if (!is_within(options->key_cents[key], -4800, 4800)) {
            return false;
        }
    }
    return is_within(options->sample_rate, ATC_MIN_SAMPLE_RATE, ATC_MAX_SAMPLE_RATE) &&
           is_within(options->voice_count, 0, ATC_FM_MAX_VOICES) &&
           (options->voice_count == 0 || (options->voices != NULL && options->preset == NULL)) &&
           is_within(options->quality, 0, ATC_FM_HIGH) &&
           is_within(options->polyphony, 1, ATC_FM_MAX_POLYPHONY) &&
           is_within(options->stealing, 0, ATC_FM_STEAL_QUIETEST) &&
           is_within(options->mix_gain, 0, 1) && is_within(options->saturation, 0, ATC_FM_LINEAR) &&
           is_within(options->reference_hz, 20, 20000);
}

static atc_status refuse_preset(atc_reporter *reporter, const char *name) {
    atc_guess guess = atc_guess_begin(name);
    for (int32_t i = 0; i <= ATC_PRESET_KIT; i++) {
        atc_guess_consider(&guess, atc_fm_preset_name(i));
    }
    char remedy[96] = "use a name such as \"keys\", \"bass\", \"strings\" or \"kit\"";
    if (guess.best != NULL) {
        (void)snprintf(remedy, sizeof remedy, "did you mean \"%s\"?", guess.best);
    }
    return ATC_FAIL(reporter, ATC_UNKNOWN_NAME, "unknown-preset", remedy,
                    "there is no FM preset \"%s\"", name);
}

static atc_status take_voices(atc_fm *fm, const atc_fm_options *options) {
    atc_reporter reporter = {.host = &fm->host};
    fm->voice_count = options->voice_count > 0 ? options->voice_count : ATC_PRESET_COUNT;
    fm->voices = atc_arena_allocate(&fm->arena, (size_t)fm->voice_count, sizeof *fm->voices);
    if (fm->voices == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    for (int32_t i = 0; i < options->voice_count; i++) {
        fm->voices[i] = atc_fm_voice_defaults();
        ATC_TRY(atc_sized_read_at(&fm->voices[i], sizeof *fm->voices, options->voices, (size_t)i));
        ATC_TRY(atc_fm_voice_check(&fm->voices[i], &reporter, ATC_ITEM(NULL, "voices", i)));
    }
    if (options->voice_count > 0) {
        return ATC_OK;
    }
    for (int32_t i = 0; i < ATC_PRESET_COUNT; i++) {
        fm->voices[i] = atc_fm_preset_at(i);
    }
    fm->choice = options->preset == NULL ? ATC_FM_BY_GENERAL_MIDI : ATC_FM_ONE_PRESET;
    fm->preset = options->preset == NULL ? 0 : atc_fm_preset_find(options->preset);
    return fm->preset < 0 ? refuse_preset(&reporter, options->preset) : ATC_OK;
}

// Any tier in use may come to hold all of the pool's notes.
static atc_status make_tiers(atc_fm *fm, atc_fm_quality quality) {
    const size_t groups = ((size_t)fm->pool.capacity + ATC_FM_LANES - 1) / ATC_FM_LANES;
    fm->highest_tier = (int32_t)quality + 1;
    for (int32_t i = fm->choose_tier != NULL ? 0 : fm->highest_tier; i <= fm->highest_tier; i++) {
        fm->tiers[i].groups = atc_arena_allocate(&fm->arena, groups, sizeof(atc_fm_group));
        if (fm->tiers[i].groups == NULL) {
            return ATC_OUT_OF_MEMORY;
        }
    }
    return ATC_OK;
}

static atc_status set_up(atc_fm *fm, const atc_fm_options *options) {
    static const atc_pool_stealing policies[] = {ATC_STEAL_OLDEST, ATC_STEAL_OLDEST_TAIL,
                                                 ATC_STEAL_QUIETEST};
    atc_cpu cpu = ATC_CPU_SCALAR;
    ATC_TRY(atc_cpu_resolve(options->cpu, &cpu));
    fm->kernel = ATC_CPU_PICK(cpu, atc_fm_kernel);
    ATC_TRY(take_voices(fm, options));
    ATC_TRY(atc_voice_pool_init(&fm->pool, &fm->arena, options->polyphony, sizeof(atc_fm_note),
                                atc_fm_ending, fm));
    fm->pool.stealing = policies[options->stealing];
    ATC_TRY(make_tiers(fm, options->quality));

    fm->reference_hz = options->reference_hz;
    if (options->key_cents != NULL) {
        memcpy(fm->key_cents, options->key_cents, sizeof fm->key_cents);
    }
    atc_channels_init(&fm->channels, 0, fm->choice == ATC_FM_BY_GENERAL_MIDI ? -1 : 0,
                      atc_full_volume_controllers);
    atc_fm_reset_gains(fm);
    fm->clock = (atc_fm_clock){.sample_rate = options->sample_rate,
                               .frame_seconds = 1.0 / options->sample_rate};
    fm->tick = (options->sample_rate / TICKS_PER_SECOND + 7) / 8 * 8;
    fm->calm_tick = fm->tick * (fm->choose_tier != NULL ? CALM_TICKS : 1);
    atc_fm_output_init(&fm->output, options);
    return ATC_OK;
}

atc_status atc_fm_make(const atc_fm_options *options, atc_fm_tier_chooser choose_tier,
                       atc_instrument **synth) {
    if (synth == NULL) {
        return ATC_INVALID_ARGUMENT;
    }
    *synth = NULL;
    atc_fm_options ours = atc_fm_options_defaults();
    ATC_TRY(atc_sized_read(&ours, sizeof ours, options));
    if (!are_valid(&ours)) {
        return ATC_INVALID_ARGUMENT;
    }
    atc_host host;
    ATC_TRY(atc_host_resolve(ours.host, &host));
    atc_fm *fm = atc_allocate(&host, 1, sizeof *fm);
    if (fm == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    fm->host = host;
    fm->arena.host = &fm->host;
    fm->choose_tier = choose_tier;

    atc_instrument_def def = atc_instrument_def_defaults();
    def.host = &host;
    def.sample_rate = ours.sample_rate;
    def.context = fm;
    def.render = render;
    def.is_sounding = is_sounding;
    def.get_stats = get_stats;
    def.destroy = destroy;
    atc_status status = set_up(fm, &ours);
    if (status == ATC_OK) {
        status = atc_instrument_create(&def, synth);
    }
    if (status != ATC_OK) {
        destroy(fm);
    }
    return status;
}

atc_status atc_fm_create(const atc_fm_options *options, atc_instrument **synth) {
    return atc_fm_make(options, NULL, synth);
}

#include "import/length.h"

#include "formats/words.h"
#include "import/decay.h"

#include <math.h>

enum {
    MAX_BARS = 1000000
};

typedef struct section_ruler {
    atc_import_job *job;
    atc_import_section *section;
    double slack;   // in seconds: how far a file may fall short and still count a whole bar
    double longest; // of the files, from the downbeat
} section_ruler;

static double seconds_of_quarter(const section_ruler *ruler, double quarter) {
    return atc_tempo_map_seconds_of_quarter(ruler->job->tempo_map, quarter);
}

static double quarters_of_bars(const section_ruler *ruler, int32_t bars) {
    int64_t tick = 0;
    (void)atc_meter_map_tick_of(ruler->job->meter_map, (int64_t)bars + 1, 1, 0, &tick);
    return (double)tick / ATC_PPQ;
}

static double seconds_of_bars(const section_ruler *ruler, int32_t bars) {
    return seconds_of_quarter(ruler, quarters_of_bars(ruler, bars));
}

static int32_t bars_within(const section_ruler *ruler, double seconds) {
    const double quarter = atc_tempo_map_quarter_at_seconds(ruler->job->tempo_map, seconds);
    const int64_t tick = (int64_t)(atc_clamp(quarter, 0, 1e9) * ATC_PPQ);
    return (int32_t)atc_min64(atc_meter_map_place(ruler->job->meter_map, tick).bar - 1, MAX_BARS);
}

// Of the first bar.
static double beat_seconds(const atc_import_section *section) {
    return 240 / (section->tempos[0].bpm * section->meters[0].denominator);
}

static double body_seconds(const atc_import_section *section, const atc_import_stem *stem) {
    return (double)stem->frames / stem->sample_rate - section->pickup_seconds;
}

static void set_bars(const section_ruler *ruler, int32_t bars, atc_import_source source) {
    ruler->section->bars = atc_min32(bars, MAX_BARS);
    ruler->section->seconds = seconds_of_bars(ruler, ruler->section->bars);
    ruler->section->length_source = source;
}

// As whole bars if it is within `tolerance` of some, and otherwise in frames.
static void set_seconds(const section_ruler *ruler, double seconds, double tolerance,
                        atc_import_source source) {
    atc_import_section *section = ruler->section;
    set_bars(ruler, bars_within(ruler, seconds + fmax(tolerance, 0.01)), source);
    const double excess = fabs(seconds - section->seconds);
    if (section->bars == 0 || excess > tolerance) {
        const int32_t rate = ruler->job->result.sample_rate;
        section->bars = excess <= 0.01 ? section->bars : 0;
        section->length_frames = atc_max64(atc_nearest_frame(seconds, rate), 1);
        section->seconds = (double)section->length_frames / rate;
    }
}

static atc_status refuse_disagreement(const section_ruler *ruler, const atc_stem_file *a,
                                      const atc_stem_file *b, const char *what) {
    return ATC_FAIL(atc_job_about(ruler->job, NULL), ATC_INVALID_DATA, "ambiguous-length",
                    "make them agree, or give --bars and --pickup",
                    "\"%s\" and \"%s\" are in one section, but state different %s", a->path,
                    b->path, what);
}

// The first file whose name states a length, or a pickup; or null.
static atc_status find_named(const section_ruler *ruler, bool pickup, const atc_stem_file **named) {
    atc_span first = {0};
    for (int32_t i = 0; i < ruler->section->stem_count; i++) {
        const atc_stem_file *file = ruler->section->stems[i].file;
        const atc_span span = pickup ? file->name.pickup : file->name.length;
        if (span.bars + span.beats == 0) {
            continue;
        }
        if (*named == NULL) {
            *named = file;
            first = span;
        } else if (span.bars != first.bars || span.beats != first.beats) {
            return refuse_disagreement(ruler, *named, file, pickup ? "pickups" : "lengths");
        }
    }
    return ATC_OK;
}

// In seconds.
typedef struct file_loop {
    const atc_stem_file *file;
    double start, end;
} file_loop;

static file_loop loop_of(atc_import_job *job, const atc_stem_file *file) {
    const atc_loop_metadata *stated = &file->metadata;
    int64_t end = stated->loop_end > 0 ? stated->loop_end : file->frames;
    if (stated->loop_start >= atc_min64(end, file->frames)) {
        atc_report_warning(
            atc_job_about(job, file->path), "bad-loop", "set the loop again",
            "its loop starts at frame %lld, after it or the audio ends, and is ignored",
            (long long)stated->loop_start);
        return (file_loop){0};
    }
    if (end > file->frames) {
        atc_report_warning(atc_job_about(job, file->path), "loop-past-end", "set the loop again",
                           "its loop takes %lld frames and the audio has %lld, so it ends with the "
                           "audio",
                           (long long)end, (long long)file->frames);
        end = file->frames;
    }
    return (file_loop){file, (double)stated->loop_start / file->sample_rate,
                       (double)end / file->sample_rate};
}

static atc_status find_loop(const section_ruler *ruler, file_loop *found) {
    for (int32_t i = 0; i < ruler->section->stem_count; i++) {
        const atc_stem_file *file = ruler->section->stems[i].file;
        const file_loop own = file->metadata.has_loop ? loop_of(ruler->job, file) : (file_loop){0};
        if (own.file == NULL) {
            continue;
        }
        if (found->file == NULL || file->metadata.loop_source < found->file->metadata.loop_source) {
            *found = own;
        } else if (file->metadata.loop_source == found->file->metadata.loop_source &&
                   fabs(own.start - found->start) + fabs(own.end - found->end) > 0.001) {
            return refuse_disagreement(ruler, found->file, file, "loops");
        }
    }
    return ATC_OK;
}

// Makes what comes before a loop's start a pickup that plays once.
static void set_opening(atc_import_section *section, double seconds, int32_t rate,
                        atc_import_source source) {
    const double beats = round(seconds / beat_seconds(section));
    const bool on_beat = beats <= 1024 && atc_nearest_frame(beats * beat_seconds(section), rate) ==
                                              atc_nearest_frame(seconds, rate);
    section->pickup_beats = on_beat ? beats : 0;
    section->pickup_seconds = seconds;
    section->pickup_once = true;
    section->pickup_source = source;
    for (int32_t i = 0; !on_beat && i < section->stem_count; i++) {
        section->stems[i].entry_frames = atc_nearest_frame(seconds, section->stems[i].sample_rate);
    }
}

static void use_loop_start(atc_import_section *section, file_loop loop) {
    if (loop.start > 0 && section->pickup_source == ATC_FROM_DEFAULT) {
        set_opening(section, loop.start, loop.file->sample_rate, loop.file->metadata.loop_source);
    }
}

// A length that is stated elsewhere does not say where it starts, but a loop of that length does.
static void find_start_of_length(atc_import_section *section) {
    for (int32_t i = 0; i < section->stem_count; i++) {
        const atc_stem_file *file = section->stems[i].file;
        const int64_t start = file->metadata.loop_start;
        const int64_t end = file->metadata.loop_end > 0 ? file->metadata.loop_end : file->frames;
        if (file->metadata.has_loop && start < file->frames &&
            fabs((double)(end - start) / file->sample_rate - section->seconds) <= 0.01) {
            use_loop_start(section,
                           (file_loop){.file = file, .start = (double)start / file->sample_rate});
        }
    }
}

static atc_status find_pickup(section_ruler *ruler, atc_midi_region region) {
    atc_import_section *section = ruler->section;
    section->pickup_source = ATC_FROM_DEFAULT;
    if (ruler->job->options.pickup_beats > 0 && section->role != ATC_ROLE_STINGER) {
        section->pickup_beats = ruler->job->options.pickup_beats;
        section->pickup_source = ATC_FROM_OPTION;
    } else {
        const atc_stem_file *named = NULL;
        ATC_TRY(find_named(ruler, true, &named));
        if (named != NULL) {
            section->pickup_beats =
                named->name.pickup.bars * section->meters[0].numerator + named->name.pickup.beats;
            section->pickup_source = ATC_FROM_NAME;
        }
    }
    section->pickup_seconds = section->pickup_beats * beat_seconds(section);
    if (region.opening_quarters > 0 && section->pickup_source == ATC_FROM_DEFAULT) {
        set_opening(section,
                    section->tempo_source == ATC_FROM_MIDI
                        ? region.opening_seconds
                        : seconds_of_quarter(ruler, region.opening_quarters),
                    ruler->job->result.sample_rate, ATC_FROM_MIDI);
    }
    for (int32_t i = 0; i < section->stem_count; i++) {
        ruler->longest = fmax(ruler->longest, body_seconds(section, &section->stems[i]));
    }
    if (ruler->longest <= 0) {
        return ATC_FAIL(atc_job_about(ruler->job, section->stems[0].path), ATC_INVALID_DATA,
                        "ambiguous-length", "check the tempo and the pickup",
                        "a pickup of %.3f s is as long as all the audio of section \"%s\"",
                        section->pickup_seconds, section->id);
    }
    return ATC_OK;
}

// Uses the tail that an option or the names state, if any.
static atc_status use_stated_tail(const section_ruler *ruler, double option) {
    atc_import_section *section = ruler->section;
    double seconds = option > 0 ? ruler->longest - option : 0;
    bool stated = option > 0;
    for (int32_t i = 0; option == 0 && i < section->stem_count; i++) {
        const atc_stem_name *name = &section->stems[i].file->name;
        if (name->has_tail_seconds) {
            seconds = fmax(seconds, body_seconds(section, &section->stems[i]) - name->tail_seconds);
            stated = true;
        }
    }
    if (stated && seconds <= 0 && section->role != ATC_ROLE_STINGER) {
        return ATC_FAIL(atc_job_about(ruler->job, section->stems[0].path), ATC_INVALID_DATA,
                        "ambiguous-length", "give the tail in seconds, as in (RT 3.0)",
                        "the stated tail is as long as all the audio of section \"%s\"",
                        section->id);
    }
    if (seconds > 0) {
        set_seconds(ruler, seconds, ruler->slack, option > 0 ? ATC_FROM_OPTION : ATC_FROM_NAME);
    }
    if (seconds > 0 && section->bars == 0 && section->role != ATC_ROLE_STINGER) {
        atc_report_warning(atc_job_about(ruler->job, section->stems[0].path), "not-whole-bars",
                           "check the tempo, the meter and the tail",
                           "without its tail it lasts %.3f s, which is no whole number of bars",
                           seconds);
    }
    return ATC_OK;
}

static void use_acid(const section_ruler *ruler) {
    for (int32_t i = 0; i < ruler->section->stem_count; i++) {
        const atc_loop_metadata *stated = &ruler->section->stems[i].file->metadata;
        const double seconds = seconds_of_quarter(ruler, (double)stated->quarters);
        if (stated->quarters > 0 && stated->tempo == ruler->section->tempos[0].bpm &&
            seconds <= ruler->longest + ruler->slack && seconds > ruler->section->seconds) {
            ruler->section->length_frames = 0;
            set_seconds(ruler, seconds, 1e-6, ATC_FROM_ACID);
        }
    }
}

// Whether some file ends on that bar line, or has a tail file that takes over there.
static bool some_stem_ends_at(const section_ruler *ruler, int32_t bars) {
    for (int32_t i = 0; i < ruler->section->stem_count; i++) {
        const atc_import_stem *stem = &ruler->section->stems[i];
        if (fabs(body_seconds(ruler->section, stem) - seconds_of_bars(ruler, bars)) <
            1.5 / stem->sample_rate) {
            return true;
        }
    }
    return false;
}

// Composers bounce a bar or two more to catch the reverb. Takes those off if nothing plays in them.
static atc_status drop_ringing_bars(const section_ruler *ruler) {
    const atc_import_section *section = ruler->section;
    const int32_t bars = section->bars;
    const int32_t rounder[] = {bars / 8 * 8, bars / 4 * 4, bars / 2 * 2,
                               section->role != ATC_ROLE_LOOP && bars == 2};
    for (size_t i = 0; section->role != ATC_ROLE_ENDING && i < ATC_COUNT(rounder); i++) {
        bool dies = false;
        if (rounder[i] > 0 && rounder[i] < bars && (i == 0 || rounder[i] != rounder[i - 1])) {
            ATC_TRY(atc_import_dies_away(
                ruler->job, section, section->pickup_seconds + seconds_of_bars(ruler, rounder[i]),
                section->pickup_seconds + ruler->longest, &dies));
        }
        if (dies) {
            set_bars(ruler, rounder[i], ATC_FROM_DECAY);
            break;
        }
    }
    return ATC_OK;
}

static atc_status use_file_length(const section_ruler *ruler) {
    atc_import_section *section = ruler->section;
    int32_t bars =
        section->role == ATC_ROLE_STINGER ? 0 : bars_within(ruler, ruler->longest + ruler->slack);
    // A dry stem shows where the music ends when another's tail lasts more than a bar.
    if (bars > 1 && bars % 2 == 1 && !some_stem_ends_at(ruler, bars) &&
        some_stem_ends_at(ruler, bars - 1)) {
        bars--;
    }
    set_bars(ruler, bars, ATC_FROM_LENGTH);
    if (section->stems[0].tail == NULL) {
        ATC_TRY(drop_ringing_bars(ruler));
    }
    bars = section->bars;
    atc_reporter *reporter = atc_job_about(ruler->job, section->stems[0].path);
    if (bars == 0) {
        section->seconds = ruler->longest;
        if (section->role <= ATC_ROLE_INTRO) {
            atc_report_warning(reporter, "not-whole-bars", "check the tempo and the meter",
                               "section \"%s\" lasts %.3f s, which is less than a bar", section->id,
                               ruler->longest);
        }
    } else if (bars > 1 && bars % 2 == 1 && section->role == ATC_ROLE_LOOP &&
               ruler->longest > section->seconds + ruler->slack) {
        atc_report_warning(
            reporter, "long-tail",
            atc_job_format(ruler->job,
                           "check the tempo, and say which with _L%dM or _L%dM in the name", bars,
                           bars - 1),
            "section \"%s\" is taken as %d bars and a tail, but may be %d bars and "
            "a longer tail",
            section->id, bars, bars - 1);
    }
    return ATC_OK;
}

// Each source in turn, until one gives a length.
static atc_status find_length(const section_ruler *ruler, double quarters) {
    atc_import_section *section = ruler->section;
    const atc_import_options *options = &ruler->job->options;
    if (options->bars > 0 && section->role == ATC_ROLE_LOOP) {
        set_bars(ruler, options->bars, ATC_FROM_OPTION);
    } else if (options->tail_seconds > 0 && section->role != ATC_ROLE_STINGER) {
        ATC_TRY(use_stated_tail(ruler, options->tail_seconds));
    }
    // The next marker may lie beyond the audio, past bars that were left empty.
    if (section->seconds == 0 && quarters > 0 &&
        seconds_of_quarter(ruler, quarters) <= ruler->longest + ruler->slack) {
        set_seconds(ruler, seconds_of_quarter(ruler, quarters), 0.002, ATC_FROM_MIDI);
    }
    const atc_stem_file *named = NULL;
    if (section->seconds == 0) {
        ATC_TRY(find_named(ruler, false, &named));
    }
    if (named != NULL && named->name.length.bars > 0) {
        set_bars(ruler, (int32_t)named->name.length.bars, ATC_FROM_NAME);
    } else if (named != NULL) {
        const double length = named->name.length.beats * 4 / section->meters[0].denominator;
        set_seconds(ruler, seconds_of_quarter(ruler, length), 1e-6, ATC_FROM_NAME);
    }
    if (section->seconds == 0) {
        ATC_TRY(use_stated_tail(ruler, 0));
    }
    if (section->seconds == 0) {
        use_acid(ruler);
    }
    file_loop loop = {0};
    if (section->seconds == 0 && section->role != ATC_ROLE_STINGER) {
        ATC_TRY(find_loop(ruler, &loop));
    }
    if (loop.file != NULL) {
        set_seconds(ruler, loop.end - loop.start, 0.999 / loop.file->sample_rate,
                    loop.file->metadata.loop_source);
        use_loop_start(section, loop);
    } else if (section->seconds == 0) {
        ATC_TRY(use_file_length(ruler));
    } else if (section->role != ATC_ROLE_STINGER) {
        find_start_of_length(section);
    }
    return ATC_OK;
}

static void fit_stem(const section_ruler *ruler, atc_import_stem *stem) {
    atc_import_section *section = ruler->section;
    const int64_t excess = stem->frames -
                           atc_nearest_frame(section->pickup_seconds, stem->sample_rate) -
                           atc_nearest_frame(section->seconds, stem->sample_rate);
    stem->spare_frame = excess == 1;
    if (excess > 1) {
        stem->fit = ATC_FIT_TAIL;
        section->tail_seconds = fmax(section->tail_seconds, (double)excess / stem->sample_rate);
    } else if (excess < 0) {
        stem->fit =
            excess == -1 || section->role == ATC_ROLE_STINGER ? ATC_FIT_PADDED : ATC_FIT_SHORT;
    }
    if (stem->fit == ATC_FIT_SHORT) {
        atc_report_warning(atc_job_about(ruler->job, stem->path), "short-stem",
                           "check the tempo, or export it to the bar line",
                           "it ends %lld frames (%.3f s) before section \"%s\" does, and is padded "
                           "with silence",
                           (long long)-excess, (double)-excess / stem->sample_rate, section->id);
    }
    if (stem->tail == NULL) {
        return;
    }
    const double tail_seconds = (double)stem->tail->frames / stem->tail->sample_rate;
    if (tail_seconds > section->seconds) {
        atc_report_warning(atc_job_about(ruler->job, stem->tail->path), "long-tail",
                           "if it holds the music too, end its name in _with_tail",
                           "it is taken as the tail of \"%s\", but is longer than the section",
                           stem->path);
    }
    stem->fit = stem->fit == ATC_FIT_SHORT ? stem->fit : ATC_FIT_TAIL;
    section->tail_seconds = fmax(section->tail_seconds, tail_seconds);
}

static double beat_of_quarter(const section_ruler *ruler, double quarter) {
    const atc_import_section *section = ruler->section;
    double beats = 0;
    for (int32_t i = 0; i < section->meter_count; i++) {
        const double start = quarters_of_bars(ruler, section->meters[i].bar - 1);
        const double end = i + 1 < section->meter_count
                               ? quarters_of_bars(ruler, section->meters[i + 1].bar - 1)
                               : quarter;
        beats += fmax(fmin(end, quarter) - start, 0) * section->meters[i].denominator / 4;
    }
    return beats;
}

// Drops what lies at or past the end, and counts markers in beats.
static void trim_maps(const section_ruler *ruler) {
    atc_import_section *section = ruler->section;
    const double end =
        atc_tempo_map_quarter_at_seconds(ruler->job->tempo_map, section->seconds - 0.001);
    while (section->tempo_count > 1 && section->tempos[section->tempo_count - 1].quarter >= end) {
        section->tempo_count--;
    }
    while (section->meter_count > 1 &&
           quarters_of_bars(ruler, section->meters[section->meter_count - 1].bar - 1) >= end) {
        section->meter_count--;
    }
    while (section->marker_count > 0 && section->markers[section->marker_count - 1].beat >= end) {
        section->marker_count--;
    }
    for (int32_t i = 0; i < section->marker_count; i++) {
        section->markers[i].beat = beat_of_quarter(ruler, section->markers[i].beat);
    }
}

atc_status atc_import_measure(atc_import_job *job, atc_import_section *section,
                              atc_midi_region region) {
    atc_tempo_map_destroy(job->tempo_map);
    atc_meter_map_destroy(job->meter_map);
    job->meter_map = NULL;
    ATC_TRY(
        atc_tempo_map_create(section->tempos, section->tempo_count, &job->host, &job->tempo_map));
    ATC_TRY(
        atc_meter_map_create(section->meters, section->meter_count, &job->host, &job->meter_map));
    section_ruler ruler = {job, section, .slack = fmin(beat_seconds(section) / 4, 0.1)};
    ATC_TRY(find_pickup(&ruler, region));
    ATC_TRY(find_length(&ruler, region.quarters));
    for (int32_t i = 0; i < section->stem_count; i++) {
        fit_stem(&ruler, &section->stems[i]);
    }
    trim_maps(&ruler);
    return ATC_OK;
}

#include "import/conductor.h"

#include "attacca/midi.h"
#include "import/vocabulary.h"
#include "midi/file.h"

#include <math.h>

typedef struct midi_cue {
    const char *name, *key;
    int64_t tick;
    bool bounds; // it starts a section, or ends one
} midi_cue;

// The open MIDI file.
typedef struct midi_score {
    atc_import_job *job;
    const char *path;
    atc_midi_info info;
    midi_cue *cues;
    atc_index cues_by_key;
    int32_t cue_count, sections_marked;
} midi_score;

static bool is_end(const char *key) {
    return atc_is_among(key, "end loopend =end");
}

static bool is_loop_start(const char *key) {
    return strcmp(key, "loopstart") == 0;
}

// The sections, by the keys of their ids.
static atc_index index_sections(atc_import_job *job) {
    atc_index sections = {.job = job};
    for (int32_t i = 0; i < job->result.section_count; i++) {
        atc_index_add(&sections, atc_text_key(atc_name_key(job, job->result.sections[i].id)), i);
    }
    return sections;
}

static atc_status open_score(const atc_index *sections, const char *path, midi_score *opened) {
    atc_import_job *job = sections->job;
    atc_midi_file_close(job->midi);
    job->midi = NULL;
    ATC_TRY(atc_midi_file_open(atc_job_path(job, path), &job->host, &job->midi));
    *opened = (midi_score){.job = job, .path = path, .cues_by_key.job = job};
    ATC_TRY(atc_midi_file_get_info(job->midi, &opened->info));
    if (opened->info.marker_count > ATC_IMPORT_MAX_FILES) {
        return ATC_FAIL(atc_job_about(job, path), ATC_LIMIT_EXCEEDED, "limit-exceeded",
                        "remove some", "there are more than %d markers", ATC_IMPORT_MAX_FILES);
    }
    for (int32_t i = 0; i < opened->info.marker_count; i++) {
        atc_midi_event event;
        ATC_TRY(atc_midi_file_get_marker(job->midi, i, &event));
        midi_cue found = {atc_job_format(job, "%s", event.text), atc_name_key(job, event.text),
                          event.tick, false};
        found.bounds = atc_index_count(sections, atc_text_key(found.key)) > 0;
        atc_index_add(&opened->cues_by_key, atc_text_key(found.key), i);
        opened->sections_marked += found.bounds;
        found.bounds |= is_end(found.key);
        *ATC_APPEND(job, opened->cues, opened->cue_count) = found;
    }
    return ATC_OK;
}

// A MIDI file counts whole microseconds a quarter note, so 140 BPM comes back as 140.00014.
static double as_typed(double bpm) {
    const double typed = round(bpm * 100) / 100;
    return fabs(60e6 / typed - 60e6 / bpm) < 1 ? typed : round(bpm * 1e6) / 1e6;
}

// Where a cue, a tempo or a meter lies: in ticks, quarter notes or bars.
typedef double place_getter(const midi_score *score, int32_t index);

static double tick_of_cue(const midi_score *score, int32_t index) {
    return (double)score->cues[index].tick;
}

static double quarter_of_tempo(const midi_score *score, int32_t index) {
    return score->job->midi->tempos[index].quarter;
}

static double bar_of_meter(const midi_score *score, int32_t index) {
    return score->job->midi->meters[index].bar;
}

static int32_t count_up_to(const midi_score *score, place_getter *place_of, int32_t count,
                           double place) {
    int32_t low = 0;
    while (low < count) {
        const int32_t middle = low + (count - low) / 2;
        if (place_of(score, middle) <= place) {
            low = middle + 1;
        } else {
            count = middle;
        }
    }
    return low;
}

static int32_t first_cue_from(const midi_score *score, int64_t tick) {
    return count_up_to(score, tick_of_cue, score->cue_count, (double)(tick - 1));
}

// The one that holds at `start`, and the changes before `end`.
static void copy_tempos(const midi_score *score, int64_t start, int64_t end,
                        atc_import_section *section) {
    const double first = (double)start / score->info.ppq;
    const double last = (double)end / score->info.ppq;
    const int32_t count = score->info.tempo_count;
    const int32_t holding = count_up_to(score, quarter_of_tempo, count, first) - 1;
    for (int32_t i = holding; i == holding || (i < count && quarter_of_tempo(score, i) < last);
         i++) {
        atc_tempo_point point = score->job->midi->tempos[i];
        point.bpm = as_typed(point.bpm);
        point.quarter = fmax(point.quarter - first, 0);
        if (i == holding || point.bpm != section->tempos[section->tempo_count - 1].bpm) {
            *ATC_APPEND(score->job, section->tempos, section->tempo_count) = point;
        }
    }
    section->tempo_source = score->job->midi->states_tempo ? ATC_FROM_MIDI : ATC_FROM_DEFAULT;
}

static int64_t bar_at(const midi_score *score, int64_t tick) {
    const atc_meter_map *map = atc_midi_file_meter_map(score->job->midi);
    return tick == ATC_NEVER ? ATC_NEVER
                             : atc_meter_map_place(map, tick * ATC_PPQ / score->info.ppq).bar;
}

// Likewise, up to the bar that `end` lies in.
static void copy_meters(const midi_score *score, int64_t start, int64_t end,
                        atc_import_section *section) {
    const int64_t bar = bar_at(score, start);
    const int32_t count =
        count_up_to(score, bar_of_meter, score->info.meter_count, (double)bar_at(score, end));
    for (int32_t i = count_up_to(score, bar_of_meter, count, (double)bar) - 1; i < count; i++) {
        atc_meter_point point = score->job->midi->meters[i];
        point.bar = (int32_t)atc_max64(point.bar - bar + 1, 1);
        *ATC_APPEND(score->job, section->meters, section->meter_count) = point;
    }
    section->meter_source = score->job->midi->states_meter ? ATC_FROM_MIDI : ATC_FROM_DEFAULT;
}

static void copy_maps(const midi_score *score, int64_t start, int64_t end,
                      atc_import_section *section) {
    copy_tempos(score, start, end, section);
    copy_meters(score, start, end, section);
}

// Gives the section what lies between `start` and the next bound, and returns how many quarter
// notes that is, or 0 if there is no bound. Markers are left in quarter notes.
static double copy_region(const midi_score *score, int64_t start, atc_import_section *section) {
    int64_t end = ATC_NEVER;
    for (int32_t i = first_cue_from(score, start); end == ATC_NEVER && i < score->cue_count; i++) {
        const midi_cue *cue = &score->cues[i];
        if (cue->bounds && cue->tick > start) {
            end = cue->tick;
        } else if (!cue->bounds && !is_loop_start(cue->key)) {
            *ATC_APPEND(score->job, section->markers, section->marker_count) =
                (atc_import_marker){cue->name, (double)(cue->tick - start) / score->info.ppq};
        }
    }
    copy_maps(score, start, end, section);
    score->job->result.midi_path = score->path;
    return end == ATC_NEVER ? 0 : (double)(end - start) / score->info.ppq;
}

// The tick of a loop's start that lies between `start` and the next bound, or else `start`.
static int64_t loop_start_from(const midi_score *score, int64_t start) {
    for (int32_t i = first_cue_from(score, start); i < score->cue_count; i++) {
        const midi_cue *cue = &score->cues[i];
        if (cue->tick > start && cue->bounds) {
            break;
        }
        if (is_loop_start(cue->key)) {
            return cue->tick;
        }
    }
    return start;
}

// For a section whose files begin on the tick `start`.
static atc_midi_region place_section(const midi_score *score, int64_t start,
                                     atc_import_section *section) {
    const int64_t downbeat = section->role == ATC_ROLE_LOOP ? loop_start_from(score, start) : start;
    atc_midi_region region = {.opening_quarters = (double)(downbeat - start) / score->info.ppq};
    atc_import_section opening = {0};
    copy_tempos(score, start, downbeat, &opening);
    for (int32_t i = 0; i < opening.tempo_count; i++) {
        const double end =
            i + 1 < opening.tempo_count ? opening.tempos[i + 1].quarter : region.opening_quarters;
        region.opening_seconds += (end - opening.tempos[i].quarter) * 60 / opening.tempos[i].bpm;
    }
    region.quarters = copy_region(score, downbeat, section);
    return region;
}

// The tick of the marker with the section's name, or -1.
static int64_t start_of(const midi_score *score, const atc_import_section *section) {
    const int32_t cue =
        atc_index_first(&score->cues_by_key, atc_text_key(atc_name_key(score->job, section->id)));
    return cue < 0 ? -1 : score->cues[cue].tick;
}

// The section that a file such as Theme_Combat.mid or Combat/Tempo.mid belongs to, or -1.
static int32_t owner_of(const atc_index *sections, const char *path) {
    atc_import_job *job = sections->job;
    const char *plain = atc_job_copy(job, path, (size_t)(strrchr(path, '.') - path));
    const atc_phrase name = atc_stem_name_read(job, plain).phrase;
    for (int32_t count = atc_min32(name.count, 8); count > 0; count--) {
        for (int32_t first = name.count - count; first >= 0; first--) {
            const atc_phrase part = atc_phrase_part(name, first, first + count);
            const char *key = atc_name_key(job, atc_phrase_id(job, part));
            const int32_t owner = atc_index_first(sections, atc_text_key(key));
            if (owner >= 0) {
                return owner;
            }
        }
    }
    return -1;
}

// For a file that is not one section's own.
static atc_status conduct_all(const midi_score *score, atc_midi_region *regions) {
    atc_import_job *job = score->job;
    atc_import *result = &job->result;
    const bool steady = (score->info.tempo_count == 1 || job->options.tempo > 0) &&
                        (score->info.meter_count == 1 || job->options.numerator > 0);
    const bool alone = result->section_count == 1 || result->sections[1].role > ATC_ROLE_ENDING;
    for (int32_t i = 0; i < result->section_count; i++) {
        atc_import_section *section = &result->sections[i];
        const int64_t start = start_of(score, section);
        if (section->tempo_count > 0) {
            continue;
        }
        if (start >= 0 || (alone && i == 0)) {
            regions[i] = place_section(score, atc_max64(start, 0), section);
        } else if (steady) {
            copy_maps(score, 0, 0, section);
            result->midi_path = score->path;
        } else if (section->role != ATC_ROLE_STINGER && section->stems[0].file->name.tempo == 0) {
            return ATC_FAIL(atc_job_about(job, score->path), ATC_INVALID_DATA, "ambiguous-tempo",
                            "put a marker with each section's name at its downbeat",
                            "the tempo or meter changes, and no marker says where section \"%s\" "
                            "lies",
                            section->id);
        }
    }
    return ATC_OK;
}

// Of several files, one with the sections' markers wins, and then one without notes.
static int32_t merit_of(const midi_score *score) {
    return 2 * score->sections_marked + (score->info.note_count == 0);
}

static bool agree(const atc_import_section *a, const atc_import_section *b) {
    bool same = a->tempo_count == b->tempo_count && a->meter_count == b->meter_count;
    for (int32_t i = 0; same && i < a->tempo_count; i++) {
        same = a->tempos[i].bpm == b->tempos[i].bpm && a->tempos[i].quarter == b->tempos[i].quarter;
    }
    for (int32_t i = 0; same && i < a->meter_count; i++) {
        same = memcmp(&a->meters[i], &b->meters[i], sizeof *a->meters) == 0;
    }
    return same;
}

atc_status atc_import_conduct(atc_import_job *job, atc_midi_region *regions) {
    const atc_index sections = index_sections(job);
    midi_score best = {0};
    atc_import_section best_maps = {0};
    const char *rival = NULL;
    for (int32_t i = 0; i < job->midi_count; i++) {
        midi_score score;
        ATC_TRY(open_score(&sections, job->midi_paths[i], &score));
        if (score.info.file_ppq == 0 || (!job->midi->states_tempo && score.cue_count == 0)) {
            atc_job_skip(job, score.path,
                         score.info.file_ppq == 0 ? "it counts timecode, not beats"
                                                  : "it has no tempo and no markers",
                         NULL);
            continue;
        }
        const int32_t owner = score.sections_marked > 1 ? -1 : owner_of(&sections, score.path);
        if (owner >= 0) {
            atc_import_section *section = &job->result.sections[owner];
            if (section->tempo_count == 0) {
                const int64_t start = atc_max64(start_of(&score, section), 0);
                regions[owner] = place_section(&score, start, section);
            }
            continue;
        }
        atc_import_section maps = {0};
        copy_maps(&score, 0, ATC_NEVER, &maps);
        if (best.path == NULL || merit_of(&score) > merit_of(&best)) {
            best = score;
            best_maps = maps;
            rival = NULL;
        } else if (merit_of(&score) == merit_of(&best) && !agree(&maps, &best_maps)) {
            rival = score.path;
        }
    }
    if (rival != NULL && job->options.tempo == 0) {
        return ATC_FAIL(atc_job_about(job, NULL), ATC_INVALID_DATA, "ambiguous-tempo",
                        "keep one, name each after its section, or give --tempo",
                        "\"%s\" and \"%s\" have different tempos or meters", best.path, rival);
    }
    if (best.path == NULL || rival != NULL) {
        return ATC_OK;
    }
    ATC_TRY(open_score(&sections, best.path, &best));
    return conduct_all(&best, regions);
}

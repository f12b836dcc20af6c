// Each section's tempo and meter, from the best source that states them.
#include "import/conductor.h"
#include "import/length.h"

// A tempo, or a meter as 100 times its beats plus its unit. 0 is not stated.
typedef double statement(const atc_stem_file *file, atc_import_source source);

static double tempo_stated(const atc_stem_file *file, atc_import_source source) {
    return source == ATC_FROM_NAME ? file->name.tempo : file->metadata.tempo;
}

static double meter_stated(const atc_stem_file *file, atc_import_source source) {
    return source == ATC_FROM_NAME ? 100 * file->name.numerator + file->name.denominator
                                   : 100 * file->metadata.numerator + file->metadata.denominator;
}

// One of the two things to find out.
typedef struct quantity {
    bool is_meter;
    statement *stated;
    double option, earlier;
    bool earlier_was_given;
} quantity;

typedef struct finding {
    double value;
    atc_import_source source;
} finding;

static const char *spell(atc_import_job *job, const quantity *wanted, double value) {
    return wanted->is_meter ? atc_job_format(job, "%d/%d", (int)value / 100, (int)value % 100)
                            : atc_job_format(job, "%g BPM", value);
}

static atc_status ask_stems(atc_import_job *job, const atc_import_section *section,
                            const quantity *wanted, atc_import_source source, finding *found) {
    const atc_stem_file *first = NULL;
    for (int32_t i = 0; i < section->stem_count; i++) {
        const atc_stem_file *file = section->stems[i].file;
        const double value = wanted->stated(file, source);
        if (value == 0) {
            continue;
        }
        if (first == NULL) {
            first = file;
            *found = (finding){value, source};
        } else if (value != found->value) {
            return ATC_FAIL(
                atc_job_about(job, NULL), ATC_INVALID_DATA, "ambiguous-tempo",
                wanted->is_meter ? "correct one, or give --meter" : "correct one, or give --tempo",
                "\"%s\" says %s, but \"%s\", in the same section, says %s", first->path,
                spell(job, wanted, found->value), file->path, spell(job, wanted, value));
        }
    }
    return ATC_OK;
}

static atc_status find_own(atc_import_job *job, const atc_import_section *section,
                           const quantity *wanted, finding *found) {
    if (wanted->option > 0) {
        *found = (finding){wanted->option, ATC_FROM_OPTION};
    } else if (wanted->earlier_was_given && wanted->earlier > 0) {
        *found = (finding){wanted->earlier, ATC_FROM_MANIFEST};
    } else if ((wanted->is_meter ? section->meter_source : section->tempo_source) ==
               ATC_FROM_MIDI) {
        const atc_meter_point *meter = section->meters;
        *found = (finding){wanted->is_meter ? 100 * meter->numerator + meter->denominator
                                            : section->tempos[0].bpm,
                           ATC_FROM_MIDI};
    } else {
        const atc_stem_file folder = {.name = job->folder_name};
        *found = (finding){wanted->stated(&folder, ATC_FROM_NAME), ATC_FROM_NAME};
        ATC_TRY(ask_stems(job, section, wanted, ATC_FROM_NAME, found));
        if (found->value == 0) {
            ATC_TRY(ask_stems(job, section, wanted, ATC_FROM_ACID, found));
        }
    }
    return ATC_OK;
}

static atc_status refuse_no_tempo(atc_import_job *job, const atc_import_section *section,
                                  bool others_differ) {
    if (others_differ) {
        return ATC_FAIL(
            atc_job_about(job, NULL), ATC_INVALID_DATA, "ambiguous-tempo",
            "put its tempo in a file's name, as in _120bpm, or give --tempo",
            "nothing gives the tempo of section \"%s\", and the others differ in theirs",
            section->id);
    }
    return ATC_FAIL(atc_job_about(job, NULL), ATC_INVALID_DATA, "no-tempo",
                    "give --tempo BPM, and --meter unless it is 4/4",
                    "no name, MIDI file or metadata gives the tempo, and length alone cannot");
}

static atc_status find_all(atc_import_job *job, const quantity *wanted, finding *found) {
    const atc_import *result = &job->result;
    double common = 0;
    bool differ = false;
    for (int32_t i = 0; i < result->section_count; i++) {
        ATC_TRY(find_own(job, &result->sections[i], wanted, &found[i]));
        if (found[i].value > 0 && result->sections[i].role != ATC_ROLE_STINGER) {
            differ |= common > 0 && found[i].value != common;
            common = common > 0 ? common : found[i].value;
        }
    }
    for (int32_t i = 0; i < result->section_count; i++) {
        if (found[i].value > 0) {
            continue;
        }
        // "6-8" on one section marks it out from the rest, so a meter is not passed on.
        if (common > 0 && !wanted->is_meter &&
            (!differ || result->sections[i].role == ATC_ROLE_STINGER)) {
            found[i] = (finding){common, ATC_FROM_OTHER_SECTIONS};
        } else if (wanted->is_meter && result->sections[i].role >= ATC_ROLE_TRANSITION) {
            found[i] = (finding){found[0].value, ATC_FROM_OTHER_SECTIONS};
        } else if (wanted->earlier > 0) {
            found[i] = (finding){wanted->earlier, ATC_FROM_MANIFEST};
        } else if (wanted->is_meter) {
            found[i] = (finding){404, ATC_FROM_DEFAULT};
        } else {
            return refuse_no_tempo(job, &result->sections[i], differ);
        }
    }
    return ATC_OK;
}

static void set_maps(atc_import_job *job, atc_import_section *section, finding tempo,
                     finding meter) {
    section->tempo_source = tempo.source;
    section->meter_source = meter.source;
    if (tempo.source != ATC_FROM_MIDI) {
        section->tempo_count = 0;
        atc_tempo_point *point = ATC_APPEND(job, section->tempos, section->tempo_count);
        *point = atc_tempo_point_defaults();
        point->bpm = tempo.value;
    }
    if (meter.source != ATC_FROM_MIDI) {
        section->meter_count = 0;
        atc_meter_point *point = ATC_APPEND(job, section->meters, section->meter_count);
        *point = atc_meter_point_defaults();
        point->numerator = (int32_t)meter.value / 100;
        point->denominator = (int32_t)meter.value % 100;
    }
}

atc_status atc_import_time(atc_import_job *job) {
    const size_t count = (size_t)job->result.section_count;
    atc_midi_region *regions = atc_job_allocate(job, count, sizeof *regions);
    finding *tempos = atc_job_allocate(job, count, sizeof *tempos);
    finding *meters = atc_job_allocate(job, count, sizeof *meters);
    const quantity tempo = {false, tempo_stated, job->options.tempo, job->earlier_tempo,
                            job->tempo_was_given};
    const quantity meter = {
        true, meter_stated, 100 * job->options.numerator + job->options.denominator,
        100 * job->earlier_numerator + job->earlier_denominator, job->meter_was_given};
    ATC_TRY(atc_import_conduct(job, regions));
    ATC_TRY(find_all(job, &tempo, tempos));
    ATC_TRY(find_all(job, &meter, meters));
    for (size_t i = 0; i < count; i++) {
        set_maps(job, &job->result.sections[i], tempos[i], meters[i]);
        ATC_TRY(atc_import_measure(job, &job->result.sections[i], regions[i]));
    }
    return ATC_OK;
}

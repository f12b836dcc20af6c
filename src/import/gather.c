// Sorts the files into sections and layers, and chooses among those that fill one place.
#include "import/job.h"
#include "import/vocabulary.h"

#include <stdlib.h>

typedef struct placed {
    atc_stem_file *file;
    const char *section, *layer; // keys
    int32_t first, next;         // indexes of its section's files, in order; file_count ends them
} placed;

static void skip(atc_import_job *job, atc_stem_file *file, const char *reason,
                 const char *successor) {
    file->skipped = true;
    atc_job_skip(job, file->path, reason, successor);
}

static bool is_whole_mix(const atc_stem_file *file) {
    const atc_phrase layer = file->layer;
    return file->name.mix == 0 && (layer.count == 0 || atc_names_full_mix(layer));
}

static const char *layer_id(atc_import_job *job, const atc_stem_file *file) {
    const bool named = file->layer.count > 0 && !atc_names_full_mix(file->layer);
    const char *id = named ? atc_phrase_id(job, file->layer) : "";
    if (file->name.mix > 0) {
        return atc_job_format(job, "%s%sintensity%d", id, named ? "_" : "", file->name.mix - 1);
    }
    return named ? id : "mix";
}

static const char *section_id(atc_import_job *job, const atc_stem_file *file) {
    const char *id = atc_phrase_id(job, file->section);
    if (atc_is_special(file) && (*id == '\0' || atc_is_number(id))) {
        return atc_job_format(job, "%s%s%s", file->name.stinger ? "stinger" : "transition",
                              *id == '\0' ? "" : "_", id);
    }
    return id;
}

// A full mix would double the stems beside it.
static void skip_full_mixes(atc_import_job *job, const placed *files) {
    for (int32_t i = 0; i < job->file_count; i++) {
        atc_stem_file *file = files[i].file;
        if (atc_is_among(files[i].layer, "click clicktrack metronome")) {
            skip(job, file, "a click track", NULL);
        }
        const bool everywhere = file->section.count == 0 && !atc_is_special(file);
        for (int32_t j = everywhere ? 0 : files[i].first;
             is_whole_mix(file) && j < job->file_count && !file->skipped;
             j = everywhere ? j + 1 : files[j].next) {
            const atc_stem_file *other = files[j].file;
            if (!other->skipped && !is_whole_mix(other)) {
                skip(job, file, "a full mix of the stems beside it", NULL);
            }
        }
    }
}

// Within one section.
static bool same_place(const placed *a, const placed *b) {
    return strcmp(a->layer, b->layer) == 0 && a->file->name.take == b->file->name.take;
}

// Negative if `a` is the better file.
static int compare_rivals(const atc_stem_file *a, const atc_stem_file *b) {
    if (a->name.revision != b->name.revision) {
        return a->name.revision > b->name.revision ? -1 : 1;
    }
    return a->name.with_tail != b->name.with_tail ? b->name.with_tail - a->name.with_tail
                                                  : a->format - b->format;
}

static const atc_stem_file *best_rival(const atc_import_job *job, const placed *files,
                                       const placed *own, bool tail) {
    const atc_stem_file *best = NULL;
    for (int32_t i = own->first; i < job->file_count; i = files[i].next) {
        const atc_stem_file *other = files[i].file;
        if (!other->skipped && other->name.tail == tail && same_place(own, &files[i]) &&
            (best == NULL || compare_rivals(other, best) < 0)) {
            best = other;
        }
    }
    return best;
}

static atc_status skip_rivals(atc_import_job *job, const placed *files) {
    for (int32_t i = 0; i < job->file_count; i++) {
        atc_stem_file *file = files[i].file;
        const atc_stem_file *best = best_rival(job, files, &files[i], file->name.tail);
        if (file->skipped || best == file || best == NULL) {
            continue;
        }
        if (compare_rivals(best, file) == 0) {
            return ATC_FAIL(
                atc_job_about(job, NULL), ATC_INVALID_DATA, "ambiguous-stems",
                "remove one, or end the newer name in _v2, or both in _take1 and _take2",
                "\"%s\" and \"%s\" are both layer \"%s\" of section \"%s\"", best->path, file->path,
                layer_id(job, file), section_id(job, file));
        }
        const bool older = best->name.revision > file->name.revision;
        skip(job, file,
             atc_job_format(job, older ? "an older revision of %s" : "the same stem as %s",
                            best->path),
             older ? best->path : NULL);
    }
    return ATC_OK;
}

// Reads the role and the family from the section's last word.
static void name_section(atc_import_job *job, const atc_stem_file *file,
                         atc_import_section *section) {
    const atc_phrase name = file->section;
    section->id = section_id(job, file);
    section->family = atc_phrase_label(job, name);
    if (atc_is_special(file)) {
        section->role = file->name.stinger ? ATC_ROLE_STINGER : ATC_ROLE_TRANSITION;
        return;
    }
    if (name.count == 0) {
        return;
    }
    const char *last = name.words[name.count - 1].key;
    const bool intro = atc_is_among(last, "intro introduction");
    if (intro || atc_is_among(last, "outro ending end coda")) {
        section->role = intro ? ATC_ROLE_INTRO : ATC_ROLE_ENDING;
    }
    for (int32_t i = 0; i < name.count; i++) {
        section->calm |= atc_is_among(
            name.words[i].key, "calm explore exploration ambient idle peaceful menu title verse");
    }
    const int32_t named = name.count - (name.count > 1 && atc_is_number(last) ? 2 : 1);
    if (atc_is_stage_word(name.words[named].key)) {
        return;
    }
    size_t length = strlen(section->family);
    if (name.count > 1 &&
        (intro || atc_is_number(last) || strlen(last) == 1 || strcmp(last, "loop") == 0)) {
        length -= strlen(last) + 1;
    } else if (!atc_is_number(last)) {
        while (strchr("0123456789", section->family[length - 1]) != NULL) {
            length--;
        }
    }
    section->family = atc_job_copy(job, section->family, length);
}

// A short "Victory" or "Game Over" is heard once.
static bool is_jingle(const atc_import_job *job, const atc_import_section *section) {
    const atc_import_stem *stem = section->stems;
    return section->role == ATC_ROLE_LOOP && stem != NULL && section->stem_count == 1 &&
           is_whole_mix(stem->file) && stem->frames < 10 * (int64_t)stem->sample_rate &&
           job->options.reading != ATC_IMPORT_AS_SECTIONS &&
           (strstr(section->id, "fanfare") != NULL ||
            atc_is_among(section->id, "victory win defeat lose death game_over gameover level_up"));
}

static int compare_stems(const void *first, const void *second) {
    const atc_import_stem *a = first;
    const atc_import_stem *b = second;
    return a->layer != b->layer ? a->layer - b->layer : a->file->name.take - b->file->name.take;
}

// By the keys of layers: the files that are not skipped, and the layers so far.
typedef struct layer_directory {
    atc_index files, layers;
} layer_directory;

// Adds the layer if it is new. Its first spelling gives the id.
static int32_t add_layer(atc_import_job *job, layer_directory *known, const placed *own) {
    const atc_key key = atc_text_key(own->layer);
    if (atc_index_count(&known->layers, key) > 0) {
        return atc_index_first(&known->layers, key);
    }
    const atc_stem_file *file = &job->files[atc_index_first(&known->files, key)];
    const int32_t found = job->result.layer_count;
    atc_index_add(&known->layers, key, found);
    atc_import_layer *layer = ATC_APPEND(job, job->result.layers, job->result.layer_count);
    layer->id = layer_id(job, file);
    layer->rank = is_whole_mix(file) ? -1 : atc_layer_rank(file->layer);
    layer->mix = file->name.mix - 1;
    if (file->name.mix > 0) {
        layer->group = atc_names_full_mix(file->layer) ? "" : atc_phrase_id(job, file->layer);
    }
    return found;
}

static atc_status add_section(atc_import_job *job, const placed *files, int32_t first,
                              layer_directory *layers) {
    atc_import_section section = {0};
    name_section(job, files[first].file, &section);
    for (int32_t i = first; i < job->file_count; i = files[i].next) {
        atc_stem_file *file = files[i].file;
        if (file->skipped || file->name.tail) {
            continue;
        }
        ATC_TRY(atc_import_probe(job, file));
        const atc_stem_file *tail = best_rival(job, files, &files[i], true);
        const int32_t layer = add_layer(job, layers, &files[i]);
        *ATC_APPEND(job, section.stems, section.stem_count) = (atc_import_stem){
            .path = file->path,
            .tail = tail,
            .layer = layer,
            .revision = (int32_t)file->name.revision,
            .sample_rate = file->sample_rate,
            .frames = file->frames,
            .file = file,
        };
        job->result.sample_rate = atc_max32(job->result.sample_rate, file->sample_rate);
    }
    if (section.stems != NULL) {
        qsort(section.stems, (size_t)section.stem_count, sizeof *section.stems, compare_stems);
    }
    section.role = is_jingle(job, &section) ? ATC_ROLE_STINGER : section.role;
    *ATC_APPEND(job, job->result.sections, job->result.section_count) = section;
    return ATC_OK;
}

static bool starts_section(const placed *files, int32_t index) {
    for (int32_t i = files[index].first; i <= index; i = files[i].next) {
        if (!files[i].file->skipped && !files[i].file->name.tail) {
            return i == index;
        }
    }
    return false;
}

static int compare_sections(const void *first, const void *second) {
    const placed *a = first;
    const placed *b = second;
    const int order = strcmp(a->section, b->section);
    return order != 0 ? order : a->first - b->first;
}

// Each file comes in as the first of its own section.
static void link_sections(atc_import_job *job, placed *files) {
    const size_t count = (size_t)job->file_count;
    placed *sorted =
        memcpy(atc_job_allocate(job, count, sizeof *files), files, count * sizeof *files);
    qsort(sorted, count, sizeof *sorted, compare_sections);
    for (size_t i = 1; i < count; i++) {
        if (strcmp(sorted[i - 1].section, sorted[i].section) == 0) {
            placed *before = &files[sorted[i - 1].first];
            before->next = sorted[i].first;
            files[before->next].first = before->first;
        }
    }
}

atc_status atc_import_gather(atc_import_job *job) {
    placed *files = atc_job_allocate(job, (size_t)job->file_count, sizeof *files);
    for (int32_t i = 0; i < job->file_count; i++) {
        atc_stem_file *file = &job->files[i];
        const char *key = atc_name_key(job, section_id(job, file));
        files[i] = (placed){
            file, atc_job_format(job, "%d %s", 2 * file->name.stinger + file->name.transition, key),
            atc_name_key(job, layer_id(job, file)), i, job->file_count};
    }
    link_sections(job, files);
    for (int32_t i = 0; i < job->file_count; i++) {
        // With no stem of the same name, "Pad_Tail" is the stem and its tail in one.
        atc_stem_name *name = &files[i].file->name;
        name->with_tail |= name->tail && best_rival(job, files, &files[i], false) == NULL;
    }
    for (int32_t i = 0; i < job->file_count; i++) {
        job->files[i].name.tail &= !job->files[i].name.with_tail;
    }
    skip_full_mixes(job, files);
    ATC_TRY(skip_rivals(job, files));
    layer_directory layers = {{.job = job}, {.job = job}};
    for (int32_t i = 0; i < job->file_count; i++) {
        if (!files[i].file->skipped) {
            atc_index_add(&layers.files, atc_text_key(files[i].layer), i);
        }
    }
    for (int32_t i = 0; i < job->file_count; i++) {
        atc_stem_file *file = files[i].file;
        if (starts_section(files, i)) {
            ATC_TRY(add_section(job, files, i, &layers));
        } else if (!file->skipped && file->name.tail) {
            ATC_TRY(atc_import_probe(job, file));
        }
    }
    return ATC_OK;
}

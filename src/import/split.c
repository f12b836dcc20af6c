// Decides which words of each name are the piece's title, which the section and which the layer.
#include "import/job.h"
#include "import/vocabulary.h"

#include <math.h>

static atc_phrase rest_of(atc_phrase phrase, int32_t first) {
    return atc_phrase_part(phrase, first, phrase.count);
}

// The firmest gap between its words.
static atc_gap firmest_gap(atc_phrase phrase) {
    atc_gap gap = ATC_GAP_NONE;
    for (int32_t i = 1; i < phrase.count; i++) {
        gap = phrase.words[i].gap > gap ? phrase.words[i].gap : gap;
    }
    return gap;
}

// Whether the name's own way of parting fields has one end before word `at`.
static bool ends_field(atc_phrase phrase, int32_t at) {
    if (at == 0 || at == phrase.count) {
        return true;
    }
    const atc_gap gap = phrase.words[at].gap;
    return gap >= ATC_GAP_UNDERSCORE || (gap > ATC_GAP_NONE && gap == firmest_gap(phrase));
}

static bool all_end_field(const atc_import_job *job, int32_t at) {
    bool goes_on = false;
    for (int32_t i = 0; i < job->file_count; i++) {
        const atc_stem_file *file = &job->files[i];
        if (!atc_is_special(file) && !ends_field(file->name.phrase, at)) {
            return false;
        }
        goes_on |= !atc_is_special(file) && file->name.phrase.count > at;
    }
    return goes_on;
}

// The whole fields that the names of all sections and layers start with.
static atc_phrase find_title(const atc_import_job *job) {
    atc_phrase title = {job->files[0].name.phrase.words, -1};
    for (int32_t i = 0; i < job->file_count; i++) {
        const atc_phrase phrase = job->files[i].name.phrase;
        if (!atc_is_special(&job->files[i])) {
            title = title.count < 0 ? phrase
                                    : atc_phrase_part(title, 0, atc_phrase_common(title, phrase));
        }
    }
    title.count = atc_max32(title.count, 0);
    while (title.count > 0 && !all_end_field(job, title.count)) {
        title.count--;
    }
    return title;
}

// Where `part` ends within `phrase`, or 0.
static int32_t end_of_repeat(atc_phrase phrase, atc_phrase part) {
    for (int32_t i = 0; part.count > 0 && i + part.count <= phrase.count; i++) {
        if (atc_phrase_common(rest_of(phrase, i), part) == part.count) {
            return i + part.count;
        }
    }
    return 0;
}

// The names without their title, and the parts that they have in common.
typedef struct name_parts {
    atc_phrase *names;
    atc_pairs heads; // each beginning with the word after it
    atc_index wholes, tails;
    atc_index layers; // the endings of names that do not start with an instrument
} name_parts;

static void add_parts(name_parts *parts, const atc_stem_file *file, atc_phrase name) {
    const bool leads = atc_starts_with_instrument(name);
    for (int32_t cut = 1; cut < name.count; cut++) {
        const atc_key tail = atc_phrase_key(rest_of(name, cut));
        if (!leads) {
            atc_index_add(&parts->layers, tail, 0);
        }
        if (!atc_is_special(file)) {
            atc_pairs_add(&parts->heads, atc_phrase_key(atc_phrase_part(name, 0, cut)),
                          atc_text_key(name.words[cut].key));
            atc_index_add(&parts->tails, tail, 0);
        }
    }
    if (!atc_is_special(file)) {
        atc_index_add(&parts->wholes, atc_phrase_key(name), 0);
    }
}

static name_parts find_parts(atc_import_job *job, atc_phrase title) {
    name_parts parts = {atc_job_allocate(job, (size_t)job->file_count, sizeof(atc_phrase)),
                        atc_pairs_begin(job),
                        {.job = job},
                        {.job = job},
                        {.job = job}};
    for (int32_t i = 0; i < job->file_count; i++) {
        const atc_phrase name = job->files[i].name.phrase;
        int32_t common = atc_phrase_common(name, title);
        while (!ends_field(name, common)) {
            common--;
        }
        parts.names[i] = rest_of(name, common);
        add_parts(&parts, &job->files[i], parts.names[i]);
    }
    return parts;
}

// Whether another name has the same words before or after the cut, but not both.
static bool cut_recurs(const name_parts *parts, atc_phrase name, int32_t cut) {
    return atc_pairs_have_other_right(&parts->heads, atc_phrase_key(atc_phrase_part(name, 0, cut)),
                                      atc_text_key(name.words[cut].key)) ||
           atc_index_count(&parts->tails, atc_phrase_key(rest_of(name, cut))) >
               atc_index_count(&parts->wholes, atc_phrase_key(name));
}

// Whether the words from `cut` on also end another name, as "Harp" does in "Key West_Harp" and
// "Lake_Harp", and those before it are no instrument's, as they are in "Drums_Reverb".
static bool is_layer_elsewhere(const name_parts *parts, atc_phrase name, int32_t cut) {
    const char *before = name.words[cut - 1].key;
    return atc_instrument_rank(before) < 0 && !atc_is_number(before) &&
           name.words[cut].gap >= ATC_GAP_UNDERSCORE &&
           atc_index_count(&parts->layers, atc_phrase_key(rest_of(name, cut))) > 0;
}

// Where the layer starts; the name's length if there is none, and 0 if it is all layer.
static int32_t find_cut(const name_parts *parts, const atc_stem_file *file, atc_phrase name) {
    const atc_gap firmest = firmest_gap(name);
    const int32_t title_words = file->name.phrase.count - name.count;
    int32_t last = 0;
    for (int32_t i = 1; i < name.count; i++) {
        const atc_phrase tail = rest_of(name, i);
        if (name.words[i].gap != firmest || firmest == ATC_GAP_NONE) {
            continue;
        }
        if (firmest != ATC_GAP_FOLDER &&
            (atc_starts_with_instrument(tail) || atc_names_full_mix(tail))) {
            const bool leads = atc_starts_with_instrument(name) || atc_names_full_mix(name);
            return leads && !is_layer_elsewhere(parts, name, i) ? 0 : i;
        }
        last = i;
    }
    if (last == 0 || firmest == ATC_GAP_FOLDER) {
        return last == 0 ? name.count : last;
    }
    if (atc_starts_with_instrument(name) && atc_is_section_word(name.words[last].key) &&
        strlen(name.words[last].key) > 2) {
        return last; // Drums_Combat
    }
    const bool plausible = !atc_is_special(file) && file->name.mix == 0 &&
                           !atc_starts_with_instrument(name) &&
                           !atc_is_section_word(name.words[last].key) &&
                           ends_field(file->name.phrase, title_words + last);
    return plausible && cut_recurs(parts, name, last) ? last : name.count;
}

static void cut_name(atc_stem_file *file, atc_phrase name, int32_t cut) {
    file->section = atc_phrase_part(name, 0, cut);
    file->layer = rest_of(name, cut);
    if (cut == 0 || cut == name.count) {
        return;
    }
    // Combat/Theme_Combat_Drums
    file->layer = rest_of(file->layer, end_of_repeat(file->layer, file->section));
    // Drums/Combat
    if (atc_starts_with_instrument(file->section) && file->layer.count > 0 &&
        !atc_starts_with_instrument(file->layer) && !atc_names_full_mix(file->layer) &&
        atc_is_section_word(file->layer.words[file->layer.count - 1].key)) {
        const atc_phrase section = file->layer;
        file->layer = file->section;
        file->section = section;
    }
}

// Each section with its layers, of the files that have both.
static atc_pairs find_places(atc_import_job *job, bool with_special) {
    atc_pairs places = atc_pairs_begin(job);
    for (int32_t i = 0; i < job->file_count; i++) {
        const atc_stem_file *file = &job->files[i];
        if (file->section.count > 0 && file->layer.count > 0 &&
            (with_special || !atc_is_special(file))) {
            atc_pairs_add(&places, atc_phrase_key(file->section), atc_phrase_key(file->layer));
        }
    }
    return places;
}

// Combat_Big_Thing, beside Combat_Drums, is a layer of Combat; Combat_B_Drums is not.
static void join_stray_words(const atc_pairs *places, atc_stem_file *file) {
    const atc_key layer = atc_phrase_key(file->layer);
    if (atc_pairs_have_other_right(places, atc_phrase_key(file->section), layer)) {
        return;
    }
    int32_t keep = 0;
    for (int32_t count = 1; count < file->section.count; count++) {
        const atc_key shorter = atc_phrase_key(atc_phrase_part(file->section, 0, count));
        if (atc_pairs_have(places, shorter, layer)) {
            return;
        }
        keep = atc_pairs_have_other_right(places, shorter, layer) ? count : keep;
    }
    const atc_name_word *next = &file->section.words[keep];
    if (keep > 0 && !atc_is_special(file) && file->name.mix == 0 && next->gap > ATC_GAP_NONE &&
        !atc_is_section_word(next->key) &&
        file->layer.words == file->section.words + file->section.count) {
        file->layer = (atc_phrase){next, file->section.count - keep + file->layer.count};
        file->section.count = keep;
    }
}

static bool ends_in_number(const atc_stem_file *file) {
    return file->section.count > 0 && file->layer.count > 0 &&
           atc_is_number(file->section.words[file->section.count - 1].key);
}

// A file whose section ends in a number. Its number and its layer are keyed within the rest.
typedef struct track {
    atc_key section, number, layer;
} track;

static track track_of(const atc_stem_file *file) {
    const atc_key section =
        atc_phrase_key(atc_phrase_part(file->section, 0, file->section.count - 1));
    return (track){section, atc_phrase_key(file->section),
                   atc_hash_combine(section, atc_phrase_key(file->layer))};
}

// In Combat_01_Drums and Combat_02_Bass, the numbers are the tracks'.
static void drop_track_numbers(atc_import_job *job) {
    atc_pairs numbers = atc_pairs_begin(job);
    atc_pairs layers = atc_pairs_begin(job);
    for (int32_t i = 0; i < job->file_count; i++) {
        if (ends_in_number(&job->files[i])) {
            const track own = track_of(&job->files[i]);
            atc_pairs_add(&numbers, own.section, own.number);
            atc_pairs_add(&layers, own.number, own.layer);
        }
    }
    for (int32_t i = 0; i < job->file_count; i++) {
        if (ends_in_number(&job->files[i])) {
            const track own = track_of(&job->files[i]);
            job->files[i].section.count -=
                atc_pairs_have_other_right(&numbers, own.section, own.number) &&
                atc_pairs_are_exclusive(&layers, own.number, own.layer);
        }
    }
}

// Combat/Theme_Drums and Explore/Theme_Bass have their title in the layer.
static void drop_title_from_layers(atc_import_job *job) {
    atc_phrase title = {job->files[0].name.phrase.words, -1};
    int32_t longest = 0;
    for (int32_t i = 0; i < job->file_count; i++) {
        const atc_phrase layer = job->files[i].layer;
        if (layer.count == 0 || atc_is_special(&job->files[i])) {
            continue;
        }
        if (layer.words[0].gap != ATC_GAP_FOLDER || atc_starts_with_instrument(layer)) {
            return;
        }
        title = title.count < 0 ? layer : title;
        title.count = atc_phrase_common(title, layer);
        for (int32_t at = 1; at <= title.count && at < layer.count; at++) {
            if (atc_starts_with_instrument(rest_of(layer, at))) {
                title.count = at;
            } else if (at == title.count && layer.words[at].gap == ATC_GAP_NONE) {
                title.count--;
            }
        }
        longest = atc_max32(longest, layer.count);
    }
    for (int32_t i = 0; title.count > 0 && title.count < longest && i < job->file_count; i++) {
        atc_phrase *layer = &job->files[i].layer;
        *layer = rest_of(*layer, atc_phrase_common(*layer, title));
    }
}

static bool has_single_name(const atc_stem_file *file) {
    return !atc_is_special(file) && (file->section.count == 0) != (file->layer.count == 0);
}

static atc_phrase single_name(const atc_stem_file *file) {
    return file->section.count > 0 ? file->section : file->layer;
}

static bool has_section_word(atc_phrase name) {
    for (int32_t i = 0; i < name.count; i++) {
        if (atc_is_section_word(name.words[i].key)) {
            return true;
        }
    }
    return false;
}

static bool looks_like_section(const atc_stem_file *file) {
    const atc_phrase name = single_name(file);
    return has_section_word(name) || file->name.mix > 0 ||
           atc_is_number(name.words[name.count - 1].key);
}

// What the files with a single name say about themselves.
typedef struct evidence {
    const atc_stem_file *first, *second; // with different names
    int32_t instruments, sections;
    bool lengths_differ;
} evidence;

static atc_status weigh(atc_import_job *job, atc_stem_file *file, evidence *found) {
    ATC_TRY(atc_import_probe(job, file));
    const bool instrument = atc_starts_with_instrument(single_name(file)) ||
                            atc_starts_with_instrument(rest_of(single_name(file), 1));
    found->instruments += instrument;
    found->sections += !instrument && looks_like_section(file);
    const atc_stem_file *first = found->first == NULL ? file : found->first;
    found->first = first;
    if (!atc_phrase_equal(single_name(first), single_name(file))) {
        found->second = found->second == NULL ? file : found->second;
        found->lengths_differ |= fabs((double)first->frames / first->sample_rate -
                                      (double)file->frames / file->sample_rate) > 0.1 ||
                                 first->name.tempo != file->name.tempo;
    }
    return ATC_OK;
}

// For a folder in which no name has both a section and a layer.
static atc_status read_single_names(atc_import_job *job, atc_import_reading *reading) {
    evidence found = {0};
    for (int32_t i = 0; i < job->file_count; i++) {
        atc_stem_file *file = &job->files[i];
        if (has_single_name(file) && !atc_names_full_mix(single_name(file))) {
            ATC_TRY(weigh(job, file, &found));
        }
    }
    if (found.instruments > 0 && found.sections == 0) {
        *reading = ATC_IMPORT_AS_LAYERS;
    } else if (found.second != NULL && found.sections == 0 && !found.lengths_differ) {
        return ATC_FAIL(atc_job_about(job, NULL), ATC_INVALID_DATA, "ambiguous-names",
                        "say which with --as layers or --as sections, or name files like "
                        "Section_Layer.wav",
                        "\"%s\" and \"%s\" are equally long, and could be layers that play "
                        "together or sections that follow each other",
                        found.first->path, found.second->path);
    }
    return ATC_OK;
}

// Leaves the section empty only for a layer that all sections share.
static void settle(atc_stem_file *file, atc_import_reading reading, atc_phrase title,
                   bool has_sections) {
    if (has_single_name(file)) {
        const atc_phrase name = single_name(file);
        const bool obvious = atc_starts_with_instrument(name) || atc_names_full_mix(name);
        const bool layer = reading == ATC_IMPORT_GUESS ? obvious : reading == ATC_IMPORT_AS_LAYERS;
        file->section = atc_phrase_part(name, 0, layer ? 0 : name.count);
        file->layer = rest_of(name, file->section.count);
    }
    if (file->section.count == 0 && !atc_is_special(file) && !has_sections) {
        file->section = title;
    }
}

// Whether these are the tracks of one bounce, some with names that are no instrument's: no section
// and no layer comes twice, and no word speaks of a section.
static bool is_one_cue(atc_import_job *job, const atc_phrase *names) {
    const atc_pairs places = find_places(job, false);
    bool has_instrument = job->options.reading == ATC_IMPORT_AS_LAYERS;
    for (int32_t i = 0; i < job->file_count; i++) {
        const atc_stem_file *file = &job->files[i];
        if (atc_is_special(file)) {
            continue;
        }
        if (file->name.mix > 0 || firmest_gap(names[i]) == ATC_GAP_FOLDER ||
            (has_section_word(file->section) && !atc_starts_with_instrument(file->section))) {
            return false;
        }
        has_instrument |= atc_starts_with_instrument(names[i]);
        if (file->section.count > 0 && file->layer.count > 0 &&
            !atc_pairs_are_exclusive(&places, atc_phrase_key(file->section),
                                     atc_phrase_key(file->layer))) {
            return false;
        }
    }
    return has_instrument && job->options.reading != ATC_IMPORT_AS_SECTIONS;
}

// The last field of the title, as the whole name parts its fields.
static atc_phrase name_of_title(const atc_import_job *job, atc_phrase title) {
    atc_phrase whole = title;
    for (int32_t i = 0; i < job->file_count && whole.count == title.count; i++) {
        whole = atc_is_special(&job->files[i]) ? whole : job->files[i].name.phrase;
    }
    int32_t first = title.count - 1;
    while (!ends_field(whole, first)) {
        first--;
    }
    return rest_of(title, first);
}

atc_status atc_import_split(atc_import_job *job) {
    const atc_phrase title = find_title(job);
    job->title = title.count > 0 ? atc_phrase_id(job, title) : "";
    const name_parts parts = find_parts(job, title);
    const atc_phrase *names = parts.names;
    for (int32_t i = 0; i < job->file_count; i++) {
        cut_name(&job->files[i], names[i], find_cut(&parts, &job->files[i], names[i]));
    }
    const bool one_cue = is_one_cue(job, names);
    const atc_pairs places = find_places(job, true);
    for (int32_t i = 0; i < job->file_count; i++) {
        if (one_cue && !atc_is_special(&job->files[i])) {
            cut_name(&job->files[i], names[i], 0);
        } else {
            join_stray_words(&places, &job->files[i]);
        }
    }
    drop_track_numbers(job);
    drop_title_from_layers(job);

    bool has_sections = false;
    for (int32_t i = 0; i < job->file_count; i++) {
        const atc_stem_file *file = &job->files[i];
        has_sections |= !atc_is_special(file) && file->section.count > 0 && file->layer.count > 0;
    }
    atc_import_reading reading = one_cue ? ATC_IMPORT_AS_LAYERS : job->options.reading;
    if (reading == ATC_IMPORT_GUESS && !has_sections) {
        ATC_TRY(read_single_names(job, &reading));
    }
    static const atc_name_word fallback = {"Main", "main", ATC_GAP_FOLDER};
    atc_phrase own = title.count > 0 ? name_of_title(job, title) : job->folder_name.phrase;
    own = own.count > 0 ? own : (atc_phrase){&fallback, 1};
    for (int32_t i = 0; i < job->file_count; i++) {
        settle(&job->files[i], reading, own, has_sections);
    }
    return ATC_OK;
}

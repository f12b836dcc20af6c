// Takes out of the names what DAWs, file managers and habit put there, and leaves each in the
// order title, section, layer.
#include "import/job.h"
#include "import/vocabulary.h"

static const char *last_key(atc_phrase name) {
    return name.count > 0 ? name.words[name.count - 1].key : "";
}

static atc_phrase but_last(atc_phrase name) {
    return atc_phrase_part(name, 0, atc_max32(name.count - 1, 0));
}

static atc_name_word *copy_words(atc_import_job *job, atc_phrase *name) {
    atc_name_word *words = atc_job_allocate(job, (size_t)name->count + 1, sizeof *words);
    name->words = memcpy(words, name->words, (size_t)name->count * sizeof *words);
    return words;
}

// Removes words from `first` up to `end`, which is a word too, and leaves at least `gap` there.
static void remove_words(atc_import_job *job, atc_phrase *name, int32_t first, int32_t end,
                         atc_gap gap) {
    atc_name_word *words = copy_words(job, name);
    gap = words[first].gap > gap ? words[first].gap : gap;
    memmove(words + first, words + end, (size_t)(name->count - end) * sizeof *words);
    words[first].gap = words[first].gap > gap ? words[first].gap : gap;
    name->count -= end - first;
}

// "Full Mixes/" and "MP3 Previews/".
static void drop_containers(atc_import_job *job, atc_phrase *name) {
    bool contains = false;
    for (int32_t i = 0, first = 0; i < name->count; i++) {
        if (name->words[i].gap == ATC_GAP_FOLDER) {
            if (contains) {
                remove_words(job, name, first, i, ATC_GAP_FOLDER);
                i = first;
            }
            first = i;
            contains = true;
        }
        contains &= atc_is_container_word(name->words[i].key);
    }
}

// Whether the last word follows an instrument, as in "Drums Final" and "Guitar 2 Final".
static bool follows_instrument(atc_phrase name) {
    atc_phrase before = but_last(name);
    before = atc_is_number(last_key(before)) ? but_last(before) : before;
    return atc_instrument_rank(last_key(before)) >= 0 &&
           name.words[name.count - 1].gap != ATC_GAP_FOLDER;
}

// Calm_Pad_Intro becomes Calm_Intro_Pad.
static void put_last_before_layer(atc_import_job *job, atc_phrase *name) {
    int32_t at = name->count - 2;
    while (at > 0 && name->words[at].gap != ATC_GAP_FOLDER &&
           atc_starts_with_instrument(atc_phrase_part(*name, at - 1, name->count))) {
        at--;
    }
    atc_name_word *words = copy_words(job, name);
    atc_name_word last = words[name->count - 1];
    last.gap =
        atc_is_number(last.key) && words[at].gap != ATC_GAP_FOLDER ? ATC_GAP_NONE : words[at].gap;
    memmove(words + at + 1, words + at, (size_t)(name->count - 1 - at) * sizeof *words);
    words[at] = last;
}

static void tidy_ending(atc_import_job *job, atc_stem_name *name) {
    static const char remarks[] = "final new latest fixed loop lp looped st stereo mono dry wet";
    atc_phrase bare = name->phrase;
    while (bare.count > 1 && atc_is_among(last_key(but_last(bare)), remarks) &&
           atc_is_among(last_key(bare), remarks)) {
        bare.count--;
    }
    if (atc_is_among(last_key(bare), remarks) && follows_instrument(bare)) {
        for (; name->phrase.count >= bare.count; name->phrase.count--) {
            // Later than the plain name, and earlier than any number.
            name->revision += 1e-4 * atc_is_among(last_key(name->phrase), "final new latest fixed");
        }
    }
    const char *last = last_key(name->phrase);
    if (atc_is_among(last, "intro outro end ending") && follows_instrument(name->phrase)) {
        put_last_before_layer(job, &name->phrase);
    } else if (strcmp(last, "lp") == 0) {
        atc_name_word *word = &copy_words(job, &name->phrase)[name->phrase.count - 1];
        *word = (atc_name_word){"Loop", "loop", word->gap};
    } else if (last[0] == 'l' && atc_is_number(last + 1) &&
               job->options.reading != ATC_IMPORT_AS_SECTIONS) {
        copy_words(job, &name->phrase)[name->phrase.count - 1].key =
            atc_job_format(job, "layer%s", last + 1);
    }
}

// Libraries end every name with the artist's.
static void drop_credit(atc_import_job *job) {
    const atc_phrase first = job->files[0].name.phrase;
    int32_t at = first.count - 1;
    while (at > 0 && first.words[at].gap != ATC_GAP_DASH) {
        at--;
    }
    const atc_phrase credit = atc_phrase_part(first, atc_max32(at, 0), first.count);
    bool follows_layer = false;
    for (int32_t i = 0; at > 0 && i < job->file_count; i++) {
        const atc_phrase name = job->files[i].name.phrase;
        const int32_t count = name.count - credit.count;
        if (count < 1 || !atc_phrase_equal(atc_phrase_part(name, count, name.count), credit)) {
            return;
        }
        follows_layer |= atc_instrument_rank(name.words[count - 1].key) >= 0;
    }
    if (follows_layer && !atc_starts_with_instrument(credit) &&
        !atc_is_section_word(last_key(credit))) {
        for (int32_t i = 0; i < job->file_count; i++) {
            job->files[i].name.phrase.count -= credit.count;
        }
    }
}

static atc_key folder_of(const atc_stem_file *file) {
    const char *slash = strrchr(file->path, '/');
    return atc_prefix_key(file->path, slash == NULL ? 0 : (size_t)(slash - file->path));
}

// Where the names in a folder first differ, if each has its track's number there, as in
// "Forest 1-Drums" and "Forest A-Reverb"; or else -1.
static int32_t find_track_numbers(atc_import_job *job, atc_group folder) {
    const atc_phrase first = job->files[folder.items[0]].name.phrase;
    int32_t at = first.count;
    for (int32_t i = 0; i < folder.count; i++) {
        at = atc_min32(at, atc_phrase_common(first, job->files[folder.items[i]].name.phrase));
    }
    atc_pairs tracks = atc_pairs_begin(job);
    int32_t numbers = 0;
    for (int32_t i = 0; i < folder.count; i++) {
        const atc_phrase name = job->files[folder.items[i]].name.phrase;
        const atc_phrase rest = atc_phrase_part(name, atc_min32(at + 1, name.count), name.count);
        if (name.count == at || atc_names_full_mix(atc_phrase_part(name, at, name.count))) {
            continue;
        }
        const char *key = name.words[at].key;
        numbers += atc_is_number(key);
        if (rest.count == 0 ||
            !(atc_is_number(key) || (key[1] == '\0' && rest.words[0].gap == ATC_GAP_HYPHEN)) ||
            !atc_pairs_are_exclusive(&tracks, atc_text_key(key), atc_phrase_key(rest))) {
            return -1;
        }
        atc_pairs_add(&tracks, atc_text_key(key), atc_phrase_key(rest));
    }
    return numbers > 1 ? at : -1;
}

static void drop_track_numbers(atc_import_job *job) {
    atc_index folders = {.job = job};
    for (int32_t i = 0; i < job->file_count; i++) {
        if (!atc_is_special(&job->files[i])) {
            atc_index_add(&folders, folder_of(&job->files[i]), i);
        }
    }
    for (int32_t first = 0; first < job->file_count; first++) {
        const atc_group folder = atc_index_find(&folders, folder_of(&job->files[first]));
        const int32_t at =
            folder.count > 0 && folder.items[0] == first ? find_track_numbers(job, folder) : -1;
        for (int32_t i = 0; at >= 0 && i < folder.count; i++) {
            atc_phrase *name = &job->files[folder.items[i]].name.phrase;
            if (name->count > at + 1 &&
                !atc_names_full_mix(atc_phrase_part(*name, at, name->count))) {
                remove_words(job, name, at, at + 1, ATC_GAP_UNDERSCORE);
            }
        }
    }
}

// Two or more instruments that all come as 01, 02 and so on are parts in time, not desks.
static bool is_numbered_by_part(atc_import_job *job) {
    atc_pairs layers = atc_pairs_begin(job);
    atc_pairs instruments = atc_pairs_begin(job);
    for (int32_t i = 0; i < job->file_count; i++) {
        const atc_phrase name = job->files[i].name.phrase;
        const char *instrument = last_key(but_last(name));
        if (!atc_is_special(&job->files[i]) &&
            (last_key(name)[0] != '0' || !atc_is_number(last_key(name)) ||
             atc_instrument_rank(instrument) < 0)) {
            return false;
        }
        atc_pairs_add(&layers, atc_phrase_key(but_last(name)), atc_text_key(last_key(name)));
        atc_pairs_add(&instruments, atc_text_key(instrument), atc_text_key(last_key(name)));
    }
    for (int32_t i = 0; i < job->file_count; i++) {
        const atc_phrase layer = but_last(job->files[i].name.phrase);
        const atc_key number = atc_text_key(last_key(job->files[i].name.phrase));
        if (!atc_is_special(&job->files[i]) &&
            !(atc_pairs_have_other_right(&layers, atc_phrase_key(layer), number) &&
              atc_pairs_have_other_left(&instruments, atc_text_key(last_key(layer)), number))) {
            return false;
        }
    }
    return true;
}

// 1 to 3 for a name that ends in "Low" or "High Intensity", with *rest what comes before; or 0.
static int32_t level_of(atc_phrase name, atc_phrase *rest, bool *stated) {
    static const char *const levels[] = {"low lo", "mid med medium", "high hi"};
    *stated = strcmp(last_key(name), "intensity") == 0;
    name = *stated ? but_last(name) : name;
    *rest = but_last(name);
    if (strcmp(last_key(*rest), "intensity") == 0) {
        *stated = true;
        *rest = but_last(*rest);
    }
    for (size_t i = 0; i < ATC_COUNT(levels); i++) {
        if (atc_is_among(last_key(name), levels[i])) {
            return (int32_t)i + 1;
        }
    }
    return 0;
}

// Files whatever comes before an instrument in the name.
static void add_sections_with_stems(atc_index *sections, atc_phrase name) {
    for (int32_t at = 0; at < name.count; at++) {
        if (atc_starts_with_instrument(atc_phrase_part(name, at, name.count))) {
            atc_index_add(sections, atc_phrase_key(atc_phrase_part(name, 0, at)), 0);
        }
    }
}

// Combat_Low and Combat_High are mixes, unless Combat has other stems.
static void read_levels(atc_import_job *job) {
    atc_pairs levels = atc_pairs_begin(job);
    atc_index with_stems = {.job = job};
    atc_phrase section;
    bool stated = false;
    for (int32_t i = 0; i < job->file_count; i++) {
        const int32_t level = level_of(job->files[i].name.phrase, &section, &stated);
        if (level > 0) {
            atc_pairs_add(&levels, atc_phrase_key(section), (atc_key)level);
        } else if (!atc_is_special(&job->files[i])) {
            add_sections_with_stems(&with_stems, job->files[i].name.phrase);
        }
    }
    for (int32_t i = 0; i < job->file_count; i++) {
        atc_stem_name *name = &job->files[i].name;
        const int32_t level = level_of(name->phrase, &section, &stated);
        if (level == 0 || atc_is_special(&job->files[i])) {
            continue;
        }
        const atc_key key = atc_phrase_key(section);
        if (stated || (job->options.reading == ATC_IMPORT_GUESS &&
                       atc_pairs_have_other_right(&levels, key, (atc_key)level) &&
                       atc_index_count(&with_stems, key) == 0 &&
                       atc_instrument_rank(last_key(section)) < 0)) {
            name->mix = level + 1;
            name->phrase = section;
        }
    }
}

// Theme_To_Combat, beside Theme_Calm and Theme_Combat, is a segment that leads there from anywhere.
static void read_arrivals(atc_import_job *job) {
    const atc_phrase *first = NULL;
    int32_t at = INT32_MAX; // where the names begin to differ
    for (int32_t i = 0; i < job->file_count; i++) {
        if (!atc_is_special(&job->files[i])) {
            first = first == NULL ? &job->files[i].name.phrase : first;
            at = atc_min32(at, atc_phrase_common(*first, job->files[i].name.phrase));
        }
    }
    atc_index places = {.job = job};
    for (int32_t i = 0; i < job->file_count; i++) {
        const atc_phrase name = job->files[i].name.phrase;
        if (!atc_is_special(&job->files[i]) && name.count > at &&
            atc_instrument_rank(name.words[at].key) < 0) {
            atc_index_add(&places, atc_text_key(name.words[at].key), i);
        }
    }
    for (int32_t i = 0; i < job->file_count; i++) {
        atc_stem_name *name = &job->files[i].name;
        if (!atc_is_special(&job->files[i]) && name->phrase.count - 1 > at &&
            strcmp(name->phrase.words[at].key, "to") == 0 &&
            atc_index_count(&places, atc_text_key(name->phrase.words[at + 1].key)) > 0) {
            name->transition = true;
            atc_gap *gap = &copy_words(job, &name->phrase)[at].gap;
            *gap = *gap == ATC_GAP_NONE ? ATC_GAP_UNDERSCORE : *gap;
        }
    }
}

// A second download of "Drums" is "Drums (1)". Without its number it is found to be a rival.
static void unnumber_downloads(atc_import_job *job) {
    atc_index paths = {.job = job};
    for (int32_t i = 0; i < job->file_count; i++) {
        atc_index_add(&paths, atc_text_key(job->files[i].path), i);
    }
    for (int32_t i = 0; i < job->file_count; i++) {
        atc_stem_file *file = &job->files[i];
        const char *number = last_key(file->name.phrase);
        const char *suffix = atc_job_format(job, " (%s).", number);
        const char *at = atc_is_number(number) ? strstr(file->path, suffix) : NULL;
        if (at != NULL) {
            const char *original = atc_job_format(job, "%.*s.%s", (int)(at - file->path),
                                                  file->path, at + strlen(suffix));
            file->name.phrase.count -= atc_index_count(&paths, atc_text_key(original));
        }
    }
}

// Where "No Drums" or "Instrumental" starts, or -1.
static int32_t find_omission(atc_phrase name) {
    for (int32_t i = 0; i + 1 < name.count; i++) {
        if (atc_is_among(name.words[i].key, "no without minus") &&
            atc_starts_with_instrument(atc_phrase_part(name, i + 1, name.count))) {
            return i;
        }
    }
    return strcmp(last_key(name), "instrumental") == 0 ? name.count - 1 : -1;
}

// What an edit can be an edit of.
typedef struct originals {
    atc_index beginnings; // of names that omit nothing
    atc_index mixes;
} originals;

static bool has_beginning(const atc_index *index, atc_phrase name, int32_t count) {
    return atc_index_count(index, atc_phrase_key(atc_phrase_part(name, 0, count))) > 0;
}

// Libraries put "Red No Drums", "Red Main" and "Red Cut 30" beside the stems or the intensities.
static bool is_edit(const originals *known, atc_phrase name) {
    const int32_t omission = find_omission(name);
    bool found = omission >= 0 && has_beginning(&known->beginnings, name, omission);
    for (int32_t at = 0; at < name.count; at++) {
        const char *word = name.words[at].key;
        found |=
            (strcmp(word, "cut") == 0 || (strcmp(word, "main") == 0 && at + 1 == name.count)) &&
            has_beginning(&known->mixes, name, at);
    }
    return found;
}

static void drop_edits(atc_import_job *job) {
    originals known = {{.job = job}, {.job = job}};
    for (int32_t i = 0; i < job->file_count; i++) {
        const atc_stem_name *name = &job->files[i].name;
        for (int32_t at = find_omission(name->phrase) < 0 ? name->phrase.count : -1; at >= 0;
             at--) {
            atc_index_add(&known.beginnings, atc_phrase_key(atc_phrase_part(name->phrase, 0, at)),
                          i);
        }
        if (name->mix > 0) {
            atc_index_add(&known.mixes, atc_phrase_key(name->phrase), i);
        }
    }
    int32_t kept = 0;
    for (int32_t i = 0; i < job->file_count; i++) {
        if (job->files[i].name.mix == 0 && is_edit(&known, job->files[i].name.phrase)) {
            atc_job_skip(job, job->files[i].path, "another mix of the music beside it", NULL);
        } else {
            job->files[kept++] = job->files[i];
        }
    }
    job->file_count = kept;
}

void atc_import_tidy(atc_import_job *job) {
    unnumber_downloads(job);
    drop_credit(job);
    for (int32_t i = 0; i < job->file_count; i++) {
        drop_containers(job, &job->files[i].name.phrase);
        tidy_ending(job, &job->files[i].name);
    }
    drop_track_numbers(job);
    read_arrivals(job);
    const bool by_part = job->options.reading != ATC_IMPORT_AS_LAYERS && is_numbered_by_part(job);
    for (int32_t i = 0; by_part && i < job->file_count; i++) {
        if (!atc_is_special(&job->files[i])) {
            put_last_before_layer(job, &job->files[i].name.phrase);
        }
    }
    read_levels(job);
    drop_edits(job);
}

// How the sections relate: which stems they share, and what follows what.
#include "import/job.h"
#include "import/vocabulary.h"

// The sections that are neither stingers nor transitions, by the keys of their ids and families.
typedef struct directory {
    atc_import_job *job;
    atc_index ids, families;
} directory;

static atc_key key_of(atc_import_job *job, const char *name) {
    return atc_text_key(atc_name_key(job, name));
}

static directory make_directory(atc_import_job *job) {
    directory names = {job, {.job = job}, {.job = job}};
    for (int32_t i = 0; i < job->result.section_count; i++) {
        const atc_import_section *section = &job->result.sections[i];
        if (section->role <= ATC_ROLE_ENDING) {
            atc_index_add(&names.ids, key_of(job, section->id), i);
            atc_index_add(&names.families, key_of(job, section->family), i);
        }
    }
    return names;
}

static bool has_layer(const atc_import_section *section, int32_t layer) {
    for (int32_t i = 0; i < section->stem_count; i++) {
        if (section->stems[i].layer == layer) {
            return true;
        }
    }
    return false;
}

static size_t prefix_length(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0 ? strlen(prefix) : 0;
}

// Indexes of sections.
typedef struct section_list {
    int32_t *items;
    int32_t count;
} section_list;

static bool is_other_loop(const directory *names, int32_t index, int32_t own) {
    return index != own && names->job->result.sections[index].role == ATC_ROLE_LOOP;
}

static bool has_other_loop(const directory *names, atc_group group, int32_t own) {
    int32_t i = 0;
    while (i < group.count && !is_other_loop(names, group.items[i], own)) {
        i++;
    }
    return i < group.count;
}

// The length of the longest id or family of another loop that the text starts with, or 0.
static size_t find_part(const directory *names, const char *text, int32_t own) {
    size_t length = strlen(text);
    for (; length > 0; length--) {
        const atc_key key = atc_prefix_key(text, length);
        if (has_other_loop(names, atc_index_find(&names->ids, key), own) ||
            has_other_loop(names, atc_index_find(&names->families, key), own)) {
            break;
        }
    }
    return length;
}

static void serve(const directory *names, int32_t index, int32_t own, section_list *served) {
    if (is_other_loop(names, index, own) && names->job->result.sections[index].stem_count > 0) {
        *ATC_APPEND(names->job, served->items, served->count) = index;
    }
}

// Lists the loops that a name such as "AB" is made of. Returns the number of parts, or 0.
static int32_t find_served(const directory *names, int32_t own, section_list *served) {
    atc_key *parts = NULL;
    int32_t count = 0;
    for (const char *rest = atc_name_key(names->job, names->job->result.sections[own].id);
         *rest != '\0';) {
        const size_t length = find_part(names, rest, own);
        if (length == 0) {
            return 0;
        }
        *ATC_APPEND(names->job, parts, count) = atc_prefix_key(rest, length);
        rest += length;
    }
    for (int32_t i = 0; i < 2 * count; i++) {
        const atc_group group =
            atc_index_find(i % 2 == 0 ? &names->ids : &names->families, parts[i / 2]);
        for (int32_t j = 0; j < group.count; j++) {
            serve(names, group.items[j], own, served);
        }
    }
    return count;
}

static void lend(atc_import_job *job, const atc_import_section *from, const char *name,
                 atc_import_section *to) {
    const atc_import_section before = *to;
    for (int32_t i = 0; i < from->stem_count; i++) {
        if (!has_layer(&before, from->stems[i].layer)) {
            atc_import_stem *stem = ATC_APPEND(job, to->stems, to->stem_count);
            *stem = from->stems[i];
            stem->shared = name;
        }
    }
}

// Those that it borrowed come after them.
static int32_t count_own_stems(const atc_import_section *section) {
    int32_t count = 0;
    while (count < section->stem_count && section->stems[count].shared == NULL) {
        count++;
    }
    return count;
}

// Empties the section if it is really stems that others share.
static atc_status share(const directory *names, int32_t own) {
    atc_import_job *job = names->job;
    atc_import_section *sections = job->result.sections;
    atc_import_section *source = &sections[own];
    const bool for_all = *source->id == '\0' || atc_is_among(source->id, "all shared common");
    section_list served = {0};
    const int32_t parts = for_all ? 1 : find_served(names, own, &served);
    for (int32_t i = 0; for_all && i < job->result.section_count; i++) {
        serve(names, i, own, &served);
    }
    const atc_import_section *lacking = NULL;
    const atc_import_section *having = NULL;
    for (int32_t i = 0; i < served.count; i++) {
        const atc_import_section *section = &sections[served.items[i]];
        for (int32_t j = 0; j < count_own_stems(source); j++) {
            *(has_layer(section, source->stems[j].layer) ? &having : &lacking) = section;
        }
    }
    const char *name = for_all ? "all" : atc_phrase_label(job, source->stems[0].file->section);
    if (lacking != NULL && having != NULL && parts > 1) {
        return ATC_FAIL(
            atc_job_about(job, NULL), ATC_INVALID_DATA, "ambiguous-sharing",
            "rename it, or give the sections that it names all or none of its layers",
            "\"%s\" could be a section or stems that others share: \"%s\" lacks a layer "
            "that it has, but \"%s\" has its own",
            name, lacking->id, having->id);
    }
    if (lacking == NULL || (having != NULL && !for_all)) {
        source->id = *source->id == '\0' ? "main" : source->id;
        source->family = *source->family == '\0' ? "Main" : source->family;
        return ATC_OK;
    }
    for (int32_t i = 0; i < served.count; i++) {
        lend(job, source, name, &sections[served.items[i]]);
    }
    source->stem_count = 0;
    return ATC_OK;
}

// The id or the family that the first `length` bytes of a key spell, or null.
static const char *find_named(const directory *names, const char *key, size_t length) {
    const atc_import_section *sections = names->job->result.sections;
    const int32_t by_family = atc_index_first(&names->families, atc_prefix_key(key, length));
    const int32_t by_id = atc_index_first(&names->ids, atc_prefix_key(key, length));
    if (length == 0 || (by_family < 0 && by_id < 0)) {
        return NULL;
    }
    return by_family >= 0 ? sections[by_family].family : sections[by_id].id;
}

// "Explore to Combat"; and once it is known to be a transition, "to Combat" or "Explore Combat".
static void find_ends(const directory *names, atc_import_section *section) {
    const bool known = section->role == ATC_ROLE_TRANSITION;
    const char *key = atc_name_key(names->job, section->id);
    for (size_t cut = 0; key[cut] != '\0'; cut++) {
        const size_t joint = prefix_length(key + cut, "to") + prefix_length(key + cut, "2");
        const char *from = find_named(names, key, cut);
        if (from == NULL && (cut > 0 || !known)) {
            continue;
        }
        const char *rest = key + cut + joint;
        const char *to = joint > 0 ? find_named(names, rest, strlen(rest)) : NULL;
        to = to == NULL && known ? find_named(names, key + cut, strlen(key + cut)) : to;
        if (to != NULL) {
            section->role = ATC_ROLE_TRANSITION;
            section->from = from;
            section->to = to;
            return;
        }
    }
    if (known) {
        atc_report_warning(atc_job_about(names->job, section->stems[0].path), "unused-transition",
                           "name it like Explore_to_Combat, or make it a rule's \"segment\"",
                           "the name does not say which sections this transition joins");
    }
}

// "Combat End" is the way out of Combat, if the music has somewhere else to go.
static void find_way_out(const directory *names, atc_import_section *section) {
    const atc_import *result = &names->job->result;
    const atc_phrase name = section->stems[0].file->section;
    const atc_key key =
        key_of(names->job, atc_phrase_id(names->job, atc_phrase_part(name, 0, name.count - 1)));
    const atc_group members = atc_index_find(&names->families, key);
    const char *family =
        has_other_loop(names, members, -1) ? result->sections[members.items[0]].family : NULL;
    bool elsewhere = false;
    for (int32_t i = 0; family != NULL && !elsewhere && i < result->section_count; i++) {
        elsewhere =
            result->sections[i].role == ATC_ROLE_LOOP && result->sections[i].family != family;
    }
    if (family != NULL && elsewhere) {
        section->role = ATC_ROLE_TRANSITION;
        section->from = family;
    }
}

// Drops emptied sections. Introductions come first, and stingers last.
static void put_in_order(atc_import_job *job) {
    static const atc_import_role order[] = {ATC_ROLE_INTRO, ATC_ROLE_LOOP, ATC_ROLE_ENDING,
                                            ATC_ROLE_TRANSITION, ATC_ROLE_STINGER};
    atc_import *result = &job->result;
    atc_import_section *sorted = NULL;
    int32_t count = 0;
    for (size_t step = 0; step < ATC_COUNT(order); step++) {
        for (int32_t i = 0; i < result->section_count; i++) {
            if (result->sections[i].role == order[step] && result->sections[i].stem_count > 0) {
                *ATC_APPEND(job, sorted, count) = result->sections[i];
            }
        }
    }
    result->sections = sorted;
    result->section_count = count;
}

// Spells each family one way, and keeps a stinger's or a transition's id apart from a section's.
static void tidy_names(const directory *names) {
    atc_import_job *job = names->job;
    atc_index taken = {.job = job};
    for (int32_t i = 0; i < job->result.section_count; i++) {
        atc_import_section *section = &job->result.sections[i];
        if (section->role <= ATC_ROLE_ENDING) {
            const int32_t first = atc_index_first(&names->families, key_of(job, section->family));
            section->family = job->result.sections[first].family;
        }
        while (atc_index_count(&taken, atc_text_key(section->id)) > 0) {
            section->id =
                atc_job_format(job, "%s_%s", section->id,
                               section->role == ATC_ROLE_STINGER ? "stinger" : "transition");
        }
        atc_index_add(&taken, atc_text_key(section->id), i);
    }
}

const atc_import_section *atc_import_opening(const atc_import *result) {
    const atc_import_section *best = NULL;
    for (int32_t i = 0; i < result->section_count; i++) {
        const atc_import_section *section = &result->sections[i];
        if (section->role == ATC_ROLE_LOOP && (best == NULL || section->calm > best->calm)) {
            best = section;
        }
    }
    return best;
}

// A family's loops follow one another, round and round, and its introduction leads to the first.
static void chain(atc_import_job *job) {
    atc_import_section *sections = job->result.sections;
    if (sections[0].role == ATC_ROLE_ENDING) { // a title such as "World's End"
        sections[0].role = ATC_ROLE_LOOP;
    }
    atc_index loops = {.job = job};
    for (int32_t i = 0; i < job->result.section_count; i++) {
        if (sections[i].role == ATC_ROLE_LOOP) {
            const atc_key key = atc_text_key(sections[i].family);
            const atc_group earlier = atc_index_find(&loops, key);
            if (earlier.count > 0) {
                sections[earlier.items[earlier.count - 1]].then = sections[i].id;
                sections[i].then = sections[earlier.items[0]].id;
            }
            atc_index_add(&loops, key, i);
        }
    }
    const atc_import_section *opening = atc_import_opening(&job->result);
    for (int32_t i = 0; opening != NULL && sections[i].role == ATC_ROLE_INTRO; i++) {
        const int32_t first = atc_index_first(&loops, atc_text_key(sections[i].family));
        sections[i].then = first < 0 ? opening->id : sections[first].id;
    }
}

atc_status atc_import_arrange(atc_import_job *job) {
    atc_import *result = &job->result;
    directory names = make_directory(job);
    for (int32_t i = 0; i < result->section_count; i++) {
        if (result->sections[i].role == ATC_ROLE_LOOP) {
            ATC_TRY(share(&names, i));
        }
    }
    put_in_order(job);
    names = make_directory(job);
    tidy_names(&names);
    for (int32_t i = 0; i < result->section_count; i++) {
        if (result->sections[i].role != ATC_ROLE_STINGER) {
            find_ends(&names, &result->sections[i]);
        }
        if (result->sections[i].role == ATC_ROLE_ENDING) {
            find_way_out(&names, &result->sections[i]);
        }
    }
    put_in_order(job);
    if (result->section_count == 0 || result->sections[0].role > ATC_ROLE_ENDING) {
        return ATC_FAIL(atc_job_about(job, NULL), ATC_INVALID_DATA, "no-playable-section",
                        "add the stems of at least one section",
                        "the folder has nothing but stingers, transitions and files left out");
    }
    chain(job);
    return ATC_OK;
}

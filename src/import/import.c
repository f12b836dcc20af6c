// Runs the steps of an import, between the manifest that was there and the one that is written.
#include "import/import.h"

#include "attacca/midi.h"
#include "attacca/music.h"
#include "audiofile/opener.h"
#include "audiowrite/atomic_file.h"
#include "base/host.h"
#include "base/random.h"
#include "formats/json.h"
#include "formats/manifest.h"
#include "import/merge.h"

#include <dirent.h>
#include <limits.h>
#include <locale.h>
#include <stdlib.h>
#include <sys/stat.h>

#define RECORD_FORMAT 1

// The manifest that is there, and its record. Either may be null.
typedef struct earlier_files {
    const char *text;
    atc_node *manifest, *record;
} earlier_files;

// Ends in a slash.
static atc_status real_folder(atc_import_job *job, const char *path, const char **real) {
    char resolved[PATH_MAX];
    struct stat about;
    if (realpath(path, resolved) == NULL || stat(resolved, &about) != 0 ||
        !S_ISDIR(about.st_mode)) {
        job->reporter.file = path;
        return ATC_FAIL(&job->reporter, ATC_NOT_FOUND, "file-not-found", "check the path",
                        "there is no such folder");
    }
    *real = atc_job_format(job, "%s%s", resolved, resolved[1] == '\0' ? "" : "/");
    return ATC_OK;
}

static const char *relative_folder(atc_import_job *job, const char *from, const char *to) {
    size_t common = 0;
    for (size_t i = 0; from[i] != '\0' && from[i] == to[i]; i++) {
        common = from[i] == '/' ? i + 1 : common;
    }
    atc_job_text path = {.job = job};
    for (const char *at = from + common; *at != '\0'; at++) {
        atc_job_append(&path, "../", *at == '/' ? 3 : 0);
    }
    atc_job_print(&path, "%s", to + common);
    return path.text;
}

// Named after the folder, unless the only import in it has another name: the folder was renamed.
static const char *usual_manifest(atc_import_job *job, const char *folder_name) {
    static const char ending[] = ".mimport";
    const char *named = atc_job_path(job, atc_job_format(job, "%s.mmusic", folder_name));
    const char *earlier = NULL;
    int32_t count = 0;
    struct stat about;
    DIR *listing = job->listing = stat(named, &about) == 0 ? NULL : opendir(job->options.folder);
    if (listing == NULL) {
        return named;
    }
    for (const struct dirent *entry = NULL; (entry = readdir(listing)) != NULL;) {
        const char *dot = strrchr(entry->d_name, '.');
        if (entry->d_name[0] != '.' && atc_same_text(dot, ending)) {
            earlier = atc_job_path(
                job, atc_job_format(job, "%.*s.mmusic", (int)(dot - entry->d_name), entry->d_name));
            count++;
        }
    }
    (void)closedir(listing);
    job->listing = NULL;
    return count == 1 && stat(earlier, &about) == 0 ? earlier : named;
}

static atc_status find_places(atc_import_job *job) {
    const char *stems = NULL;
    ATC_TRY(real_folder(job, job->options.folder, &stems));
    const char *name =
        strrchr(atc_job_format(job, "/%.*s", (int)strlen(stems) - 1, stems), '/') + 1;
    job->folder_name = atc_stem_name_read(job, atc_job_format(job, "%s/", name));
    const char *path = job->options.manifest != NULL
                           ? atc_job_format(job, "%s", job->options.manifest)
                           : usual_manifest(job, name);
    const char *slash = strrchr(path, '/');
    const char *home = NULL;
    ATC_TRY(real_folder(
        job, slash == NULL ? "." : atc_job_copy(job, path, (size_t)(slash - path) + 1), &home));
    job->prefix = relative_folder(job, home, stems);
    job->result.manifest_path = path;
    const char *dot = strrchr(slash == NULL ? path : slash, '.');
    job->result.record_path = atc_job_format(
        job, "%.*s.mimport", (int)(dot == NULL ? strlen(path) : (size_t)(dot - path)), path);
    return ATC_OK;
}

// Leaves *root null if there is no such file.
static atc_status load_tree(atc_import_job *job, const char *path, const char **text,
                            atc_node **root) {
    size_t size = 0;
    const atc_status status =
        atc_file_load(&job->host, path, ATC_JSON_MAX_BYTES, &job->loaded, &size);
    if (status == ATC_NOT_FOUND || status == ATC_OUT_OF_MEMORY) {
        return status == ATC_NOT_FOUND ? ATC_OK : status;
    }
    job->reporter.file = path;
    if (status != ATC_OK) {
        return ATC_FAIL(&job->reporter, status, "unreadable-file",
                        "check that it is a file of at most 16 MiB, and that you may read it",
                        "the file cannot be read");
    }
    *text = atc_job_copy(job, job->loaded, size);
    atc_release(&job->host, job->loaded);
    job->loaded = NULL;
    return size == 0 ? ATC_OK : atc_tree_parse(job, path, *text, size, root);
}

static void recall_settings(atc_import_job *job, const earlier_files *earlier) {
    const double tempo = atc_node_number(atc_node_get(earlier->manifest, "tempo"));
    job->earlier_tempo = tempo >= 1 && tempo <= 1000 ? tempo : 0;
    const atc_node *beats = atc_node_first(atc_node_get(earlier->manifest, "timeSignature"));
    if (beats != NULL) {
        (void)atc_import_parse_meter(
            atc_job_format(job, "%g/%g", atc_node_number(beats), atc_node_number(beats->next)),
            &job->earlier_numerator, &job->earlier_denominator);
    }
    const atc_node *given = atc_node_get(earlier->record, "options");
    atc_import_options *options = &job->options;
    job->tempo_was_given = atc_node_get(given, "tempo") != NULL;
    job->meter_was_given = atc_node_get(given, "meter") != NULL;
    if (options->bars == 0 && options->tail_seconds == 0) {
        options->bars = (int32_t)atc_clamp(atc_node_number(atc_node_get(given, "bars")), 0, 1e6);
        options->tail_seconds = atc_clamp(atc_node_number(atc_node_get(given, "tail")), 0, 86400);
    }
    if (options->pickup_beats == 0) {
        options->pickup_beats = atc_clamp(atc_node_number(atc_node_get(given, "pickup")), 0, 1024);
    }
    if (options->reading == ATC_IMPORT_GUESS && atc_node_text(given, "as") != NULL) {
        options->reading = atc_same_text(atc_node_text(given, "as"), "layers")
                               ? ATC_IMPORT_AS_LAYERS
                               : ATC_IMPORT_AS_SECTIONS;
    }
}

static atc_status load_earlier(atc_import_job *job, earlier_files *earlier) {
    atc_import *result = &job->result;
    ATC_TRY(load_tree(job, result->manifest_path, &earlier->text, &earlier->manifest));
    result->existed = earlier->manifest != NULL;
    if (!result->existed) {
        return ATC_OK;
    }
    const char *text = NULL;
    const atc_status status = load_tree(job, result->record_path, &text, &earlier->record);
    const bool usable = atc_node_number(atc_node_get(earlier->record, "format")) == RECORD_FORMAT &&
                        atc_node_get(atc_node_get(earlier->record, "imported"), "sections") != NULL;
    if (status != ATC_OUT_OF_MEMORY && (status != ATC_OK || (earlier->record != NULL && !usable))) {
        job->reporter.file = result->record_path;
        return ATC_FAIL(&job->reporter, ATC_INVALID_DATA, "bad-record",
                        "restore it, or delete it to keep the manifest and add only new files",
                        "the record of the last import is damaged, or from a newer version");
    }
    ATC_TRY(status);
    recall_settings(job, earlier);
    if (job->tempo_was_given && job->earlier_tempo == 0 && job->options.tempo == 0) {
        job->reporter.file = result->manifest_path;
        return ATC_FAIL(&job->reporter, ATC_INVALID_DATA, "no-tempo",
                        "write a number from 1 to 1000 there, without quotes, or give --tempo",
                        "the manifest no longer has a usable \"tempo\"");
    }
    return ATC_OK;
}

static void add_option(atc_job_text *text, const char *name, bool given, const char *value) {
    if (given) {
        atc_job_print(text, "%s\"%s\": %s", text->length == 0 ? "" : ", ", name, value);
    }
}

static const char *spell_record(atc_import_job *job, const char *draft) {
    const atc_import_options *options = &job->options;
    atc_job_text given = {.job = job};
    atc_job_append(&given, "", 0);
    add_option(&given, "tempo", options->tempo > 0 || job->tempo_was_given, "true");
    add_option(&given, "meter", options->numerator > 0 || job->meter_was_given, "true");
    add_option(&given, "bars", options->bars > 0, atc_job_number(job, options->bars));
    add_option(&given, "pickup", options->pickup_beats > 0,
               atc_job_number(job, options->pickup_beats));
    add_option(&given, "tail", options->tail_seconds > 0,
               atc_job_number(job, options->tail_seconds));
    add_option(&given, "as", options->reading != ATC_IMPORT_GUESS,
               options->reading == ATC_IMPORT_AS_LAYERS ? "\"layers\"" : "\"sections\"");
    return atc_job_format(job,
                          "// What `attacca import` last found, by which it tells your edits to "
                          "the manifest from its own work.\n// Keep it beside the manifest, and "
                          "do not edit it. The game does not need it.\n"
                          "{\"format\": %d, \"options\": {%s}, \"imported\":\n%s}\n",
                          RECORD_FORMAT, given.text, draft);
}

// An option that the manifest overrules must not pass in silence.
static void check_option(atc_import_job *job, const char *name, bool given, atc_versions versions) {
    const atc_node *kept = atc_node_get(versions.edited, name);
    const atc_node *wanted = atc_node_get(versions.fresh, name);
    if (given && kept != NULL && !atc_node_equal(kept, wanted)) {
        job->reporter.file = job->result.manifest_path;
        atc_report_warning(&job->reporter, "edit-kept", "change it there, or leave out the option",
                           "\"%s\" was set to %s by hand, and stays so instead of becoming %s",
                           name, atc_node_brief(job, kept), atc_node_brief(job, wanted));
    }
}

// Saved games go by it, so it never changes, and starting afresh from the same names gives the
// same.
static const char *find_uid(atc_import_job *job, const earlier_files *earlier) {
    if (earlier->manifest != NULL) {
        return atc_node_text(atc_node_get(earlier->record, "imported"), "uid");
    }
    const char *path = job->result.manifest_path;
    const char *slash = strrchr(path, '/');
    const char *names = atc_job_format(job, "%s/%s/%s", slash == NULL ? path : slash + 1,
                                       atc_phrase_id(job, job->folder_name.phrase), job->title);
    return atc_job_format(job, "mus_%012llx",
                          (unsigned long long)(atc_hash_combine(0, atc_hash_text(names)) >> 16U));
}

static atc_status write_texts(atc_import_job *job, const earlier_files *earlier) {
    atc_import *result = &job->result;
    const char *draft = result->manifest_text = atc_import_draft(job, find_uid(job, earlier));
    atc_versions versions = {atc_node_get(earlier->record, "imported"), earlier->manifest, NULL};
    ATC_TRY(atc_tree_parse(job, result->manifest_path, draft, strlen(draft), &versions.fresh));
    if (versions.edited != NULL) {
        atc_import_recognize(job, versions.edited);
        if (versions.base == NULL) {
            ATC_TRY(
                atc_tree_parse(job, result->manifest_path, draft, strlen(draft), &versions.base));
            atc_import_adopt(job, versions);
        }
        atc_import_align(job, versions);
        atc_import_merge(job, versions);
        check_option(job, "tempo", job->options.tempo > 0, versions);
        check_option(job, "timeSignature", job->options.numerator > 0, versions);
        const char *line_end = strchr(earlier->text, '\n');
        const bool windows = line_end != NULL && line_end > earlier->text && line_end[-1] == '\r';
        result->unchanged = true;
        for (int32_t i = 0; i < result->change_count; i++) {
            result->unchanged &= result->changes[i].action >= ATC_CHANGE_KEPT;
        }
        result->manifest_text =
            result->unchanged ? earlier->text : atc_tree_print(job, versions.edited, windows);
    }
    result->record_text = spell_record(job, draft);
    return ATC_OK;
}

// Loads the text as a game would, so that its warnings come now and nothing broken is written.
static atc_status try_out(atc_import_job *job) {
    const atc_import *result = &job->result;
    atc_reporter reporter = {.host = &job->host, .file = result->manifest_path};
    atc_manifest manifest;
    ATC_TRY(atc_manifest_parse(&job->arena, &reporter, result->manifest_path, result->manifest_text,
                               strlen(result->manifest_text), &manifest));
    atc_music_options options = atc_music_options_defaults();
    options.host = &job->host;
    atc_music *music = NULL;
    ATC_TRY(atc_music_begin(result->manifest_path, &options, &music));
    music->partial = manifest.partial;
    const atc_status status = atc_music_compile_files(music, &manifest.def, &options);
    atc_music_close(music);
    return status;
}

static atc_status check_options(atc_import_job *job) {
    const atc_import_options *options = &job->options;
    int32_t unused[2];
    const char *meter = atc_job_format(job, "%d/%d", options->numerator, options->denominator);
    const bool valid =
        options->folder != NULL &&
        (options->tempo == 0 || (options->tempo >= 1 && options->tempo <= 1000)) &&
        (strcmp(meter, "0/0") == 0 || atc_import_parse_meter(meter, &unused[0], &unused[1])) &&
        options->bars >= 0 && options->pickup_beats >= 0 && options->pickup_beats <= 1024 &&
        options->tail_seconds >= 0 && options->tail_seconds <= 86400;
    return valid ? ATC_OK
                 : ATC_FAIL(&job->reporter, ATC_INVALID_ARGUMENT, "out-of-range",
                            "see docs/import.md", "an option of the import is out of range");
}

static atc_status run_steps(atc_import_job *job) {
    earlier_files earlier = {0};
    ATC_TRY(check_options(job));
    ATC_TRY(find_places(job));
    ATC_TRY(load_earlier(job, &earlier));
    ATC_TRY(atc_import_scan(job));
    atc_import_tidy(job);
    ATC_TRY(atc_import_split(job));
    ATC_TRY(atc_import_gather(job));
    ATC_TRY(atc_import_arrange(job));
    ATC_TRY(atc_import_spread(job));
    ATC_TRY(atc_import_time(job));
    ATC_TRY(write_texts(job, &earlier));
    return try_out(job);
}

static atc_status run_guarded(atc_import_job *job) {
    if (setjmp(job->out_of_memory) != 0) {
        return ATC_OUT_OF_MEMORY;
    }
    return run_steps(job);
}

// File names are UTF-8 and numbers have points, whatever the program's locale.
static atc_status run_in_locale(atc_import_job *job) {
    const locale_t own = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    const locale_t previous = uselocale(own);
    const atc_status status = run_guarded(job);
    (void)uselocale(previous);
    if (own != (locale_t)0) {
        freelocale(own);
    }
    return status;
}

static void release_handles(atc_import_job *job) {
    if (job->listing != NULL) {
        (void)closedir(job->listing);
    }
    atc_release(&job->host, job->loaded);
    atc_midi_file_close(job->midi);
    atc_tempo_map_destroy(job->tempo_map);
    atc_meter_map_destroy(job->meter_map);
}

atc_status atc_import_folder(const atc_import_options *options, atc_import **import) {
    *import = NULL;
    atc_host host;
    ATC_TRY(atc_host_resolve(options->host, &host));
    atc_import_job *job = atc_allocate(&host, 1, sizeof *job);
    atc_status status = ATC_OUT_OF_MEMORY;
    if (job != NULL) {
        job->options = *options;
        job->host = host;
        job->arena.host = job->reporter.host = &job->host;
        status = run_in_locale(job);
        release_handles(job);
        *import = &job->result;
    }
    if (status != ATC_OK) {
        atc_import_free(*import);
        *import = NULL;
    }
    return atc_explain_memory(&host, options->folder, status);
}

static atc_status stage(const atc_host *host, const char *path, const char *text,
                        atc_atomic_file **file) {
    ATC_TRY(atc_atomic_file_open(host, path, file));
    ATC_TRY(atc_atomic_file_write(*file, text, strlen(text)));
    return atc_atomic_file_sync(*file);
}

// The manifest goes first: beside an older record, its new parts only look like hand edits.
atc_status atc_import_save(const atc_import *import) {
    const atc_host *host = &((const atc_import_job *)import)->host;
    atc_atomic_file *manifest = NULL;
    atc_atomic_file *record = NULL;
    atc_status status = import->unchanged
                            ? ATC_OK
                            : stage(host, import->manifest_path, import->manifest_text, &manifest);
    if (status == ATC_OK) {
        status = stage(host, import->record_path, import->record_text, &record);
    }
    if (status != ATC_OK) {
        atc_atomic_file_abort(manifest);
    } else if (manifest != NULL) {
        status = atc_atomic_file_commit(manifest);
    }
    if (status != ATC_OK) {
        atc_atomic_file_abort(record);
        return status;
    }
    return atc_atomic_file_commit(record);
}

void atc_import_free(atc_import *import) {
    if (import != NULL) {
        atc_import_job *job = (atc_import_job *)import;
        const atc_host host = job->host;
        atc_arena_free(&job->arena);
        atc_release(&host, job);
    }
}

// Finds the audio and MIDI files in a folder.
#include "audiofile/reader.h"
#include "import/job.h"
#include "import/vocabulary.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>

enum {
    MAX_DEPTH = 8,
    MAX_ENTRIES = 65536,
};

// Best first.
static const char *const audio_endings[] = {"wav",  "wave", "bwf", "rf64", "aif",  "aiff",
                                            "aifc", "flac", "ogg", "oga",  "opus", "mp3"};

typedef struct folder {
    const char *path; // empty, or ending in a slash
    int32_t depth;
} folder;

typedef struct folder_walk {
    atc_import_job *job;
    folder *folders;
    atc_index visited; // by device and node
    int32_t folder_count, entries;
} folder_walk;

// Numbers compare by value, and case counts last.
static int compare_paths(const char *a, const char *b) {
    for (const char *x = a, *y = b; *x != '\0' || *y != '\0'; x++, y++) {
        const size_t x_digits = strspn(x, "0123456789");
        const size_t y_digits = strspn(y, "0123456789");
        if (x_digits > 0 && y_digits > 0 && x_digits != y_digits) {
            return x_digits < y_digits ? -1 : 1;
        }
        const int order = strncasecmp(x, y, 1);
        if (order != 0) {
            return order;
        }
    }
    return strcmp(a, b);
}

static int compare_names(const void *a, const void *b) {
    return compare_paths(*(const char *const *)a, *(const char *const *)b);
}

static int compare_files(const void *a, const void *b) {
    return compare_paths(((const atc_stem_file *)a)->path, ((const atc_stem_file *)b)->path);
}

static atc_status add_audio(atc_import_job *job, const char *path, int32_t format,
                            const struct stat *about) {
    if (mbstowcs(NULL, path, 0) == (size_t)-1 || strchr(path, '\\') != NULL) {
        return ATC_FAIL(atc_job_about(job, path), ATC_INVALID_DATA, "bad-file-name", "rename it",
                        "a manifest cannot hold this name, which %s",
                        strchr(path, '\\') != NULL ? "has a backslash" : "is not UTF-8");
    }
    if (job->file_count == ATC_IMPORT_MAX_FILES) {
        return ATC_FAIL(atc_job_about(job, NULL), ATC_LIMIT_EXCEEDED, "limit-exceeded",
                        "import one piece at a time", "there are more than %d audio files",
                        ATC_IMPORT_MAX_FILES);
    }
    const size_t length = (size_t)(strrchr(path, '.') - path);
    if (length > 2 && path[length - 2] == '.' && strchr("LR", path[length - 1]) != NULL) {
        return ATC_FAIL(atc_job_about(job, path), ATC_INVALID_DATA, "split-stereo",
                        "export it as one interleaved stereo file",
                        "this is one side of a split stereo pair");
    }
    const atc_stem_name name = atc_stem_name_read(job, atc_job_copy(job, path, length));
    if (name.copy) {
        atc_job_skip(job, path, "a copy", NULL);
    } else {
        *ATC_APPEND(job, job->files, job->file_count) = (atc_stem_file){
            .path = path, .identity = atc_file_identity(about), .format = format, .name = name};
    }
    return ATC_OK;
}

bool atc_import_is_audio(const char *path) {
    const char *dot = strrchr(path, '.');
    for (size_t i = 0; dot != NULL && i < ATC_COUNT(audio_endings); i++) {
        if (strcasecmp(dot + 1, audio_endings[i]) == 0) {
            return true;
        }
    }
    return false;
}

static atc_status add_file(atc_import_job *job, const char *path, const struct stat *about) {
    const char *dot = strrchr(path, '.');
    const char *ending = dot == NULL || strchr(dot, '/') != NULL ? "" : atc_name_key(job, dot);
    for (size_t i = 0; i < ATC_COUNT(audio_endings); i++) {
        if (strcmp(ending, audio_endings[i]) == 0) {
            return add_audio(job, path, (int32_t)i, about);
        }
    }
    if (atc_is_among(ending, "mid midi smf")) {
        *ATC_APPEND(job, job->midi_paths, job->midi_count) = path;
    } else if (atc_is_among(ending, "m4a aac wma caf w64 wv")) {
        atc_report_warning(atc_job_about(job, path), "unsupported-format",
                           "export it as WAV, AIFF, FLAC or Ogg Vorbis",
                           "audio of this kind cannot be played, so it is left out");
    }
    return ATC_OK;
}

static void add_folder(folder_walk *walk, const char *path, int32_t depth,
                       const struct stat *about) {
    const atc_key identity = atc_file_identity(about);
    if (atc_index_count(&walk->visited, identity) == 0) { // or else it is a link back
        atc_index_add(&walk->visited, identity, walk->folder_count);
        *ATC_APPEND(walk->job, walk->folders, walk->folder_count) = (folder){path, depth};
    }
}

static atc_status add_entry(folder_walk *walk, folder parent, const char *name) {
    atc_import_job *job = walk->job;
    const char *path = atc_job_format(job, "%s%s", parent.path, name);
    struct stat about = {0};
    if (stat(atc_job_path(job, path), &about) != 0 || S_ISREG(about.st_mode)) {
        return add_file(job, path, &about); // a broken link to audio is reported when it is opened
    }
    if (S_ISDIR(about.st_mode)) {
        path = atc_job_format(job, "%s/", path);
        if (atc_is_among(atc_name_key(job, name), "old backup backups archive unused trash")) {
            atc_job_skip(job, path, "a folder of old files", NULL);
        } else if (atc_is_among(atc_name_key(job, name), "samples freezefiles sfx soundeffects") ||
                   strstr(path, ".logicx/") != NULL) {
            atc_job_skip(job, path, "a folder of other sounds", NULL);
        } else if (parent.depth == MAX_DEPTH) {
            atc_job_skip(job, path, "too many folders deep", NULL);
        } else {
            add_folder(walk, path, parent.depth + 1, &about);
        }
    }
    return ATC_OK;
}

static atc_status list_folder(folder_walk *walk, folder parent) {
    atc_import_job *job = walk->job;
    atc_reporter *reporter = atc_job_about(job, parent.depth == 0 ? NULL : parent.path);
    DIR *listing = job->listing = opendir(reporter->file);
    if (listing == NULL) {
        return ATC_FAIL(reporter, ATC_IO_ERROR, "unreadable-file", "check the path",
                        "the folder cannot be read (%s)", strerror(errno));
    }
    const char **names = NULL;
    int32_t count = 0;
    for (const struct dirent *entry = NULL; (entry = readdir(listing)) != NULL;) {
        if (++walk->entries > MAX_ENTRIES) {
            return ATC_FAIL(atc_job_about(job, NULL), ATC_LIMIT_EXCEEDED, "limit-exceeded",
                            "import one piece at a time", "there are more than %d files",
                            MAX_ENTRIES);
        }
        if (entry->d_name[0] != '.' && strcmp(entry->d_name, "__MACOSX") != 0) {
            *ATC_APPEND(job, names, count) = atc_job_format(job, "%s", entry->d_name);
        }
    }
    (void)closedir(listing);
    job->listing = NULL;
    if (count > 0) {
        qsort((void *)names, (size_t)count, sizeof names[0], compare_names);
    }
    for (int32_t i = 0; i < count; i++) {
        ATC_TRY(add_entry(walk, parent, names[i]));
    }
    return ATC_OK;
}

atc_status atc_import_scan(atc_import_job *job) {
    folder_walk walk = {.job = job, .visited.job = job};
    struct stat about = {0};
    (void)stat(job->options.folder, &about);
    add_folder(&walk, "", 0, &about);
    for (int32_t i = 0; i < walk.folder_count; i++) {
        ATC_TRY(list_folder(&walk, walk.folders[i]));
    }
    if (job->file_count == 0) {
        return ATC_FAIL(atc_job_about(job, NULL), ATC_INVALID_DATA, "no-audio",
                        "export the stems into it as WAV, AIFF, FLAC, Ogg Vorbis, Opus or MP3",
                        "there are no audio files in the folder");
    }
    qsort(job->files, (size_t)job->file_count, sizeof *job->files, compare_files);
    return ATC_OK;
}

atc_status atc_import_probe(atc_import_job *job, atc_stem_file *file) {
    if (file->sample_rate > 0) {
        return ATC_OK;
    }
    atc_reporter *reporter = atc_job_about(job, file->path);
    char why[256] = "it cannot be read";
    atc_audiofile_info info;
    atc_file opened = {0};
    atc_status status = atc_audiofile_probe(&job->host, reporter->file, &info, why);
    if (status == ATC_OK) {
        status = atc_file_open(&job->host, reporter->file, &opened);
    }
    if (status == ATC_OK) {
        file->metadata = atc_loop_metadata_read(&opened, info.sample_rate);
        status = file->metadata.status;
        file->sample_rate = info.sample_rate;
        file->frames = info.frames;
        atc_file_close(&opened);
    }
    if (status != ATC_OUT_OF_MEMORY && (status != ATC_OK || file->frames == 0)) {
        return ATC_FAIL(reporter, ATC_INVALID_DATA, "broken-stem",
                        "export it again, or move it out of the folder", "%s",
                        status == ATC_OK ? "it holds no audio" : why);
    }
    return status;
}

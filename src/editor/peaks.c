// Waveforms. A file is read once into a summary; only a close view reads it again.
#include "audiofile/reader.h"
#include "editor/editor.h"
#include "editor/routes.h"
#include "formats/locator.h"

#include <math.h>

enum {
    STRETCH_FRAMES = 128, // that one pair of a summary stands for
    CHUNK_FRAMES = 8192,
    MOST_COLUMNS = 8192,
    MOST_KEPT_BYTES = 128 << 20,
};

typedef struct extremes {
    float low, high;
} extremes;

typedef struct atc_waveform {
    struct atc_waveform *older;
    atc_file_stamp file;
    atc_audiofile_info info;
    size_t count;
    extremes stretches[];
} atc_waveform;

static void widen(extremes *range, float low, float high) {
    range->low = low < range->low ? low : range->low;
    range->high = high > range->high ? high : range->high;
}

// Frame `from + i` goes to column `i * scale`, rounded down.
static atc_status scan(const atc_host *host, const char *path, const atc_audiofile_info *info,
                       int64_t from, int64_t to, double scale, extremes *columns, size_t count) {
    atc_audiofile *file = NULL;
    float chunk[2 * CHUNK_FRAMES];
    atc_status status = atc_audiofile_open(host, path, info, &file);
    const int64_t end = atc_min64(to, info->frames);
    for (int64_t first = atc_max64(from, 0); status == ATC_OK && first < end;
         first += CHUNK_FRAMES) {
        const int64_t frames = atc_min64(CHUNK_FRAMES, end - first);
        status = atc_audiofile_read(file, first, frames, true, chunk);
        for (int64_t i = 0; status == ATC_OK && i < frames; i++) {
            const size_t column = (size_t)((double)(first + i - from) * scale);
            extremes *range = &columns[column < count ? column : count - 1];
            widen(range, chunk[2 * i], chunk[2 * i]);
            widen(range, chunk[2 * i + 1], chunk[2 * i + 1]);
        }
    }
    atc_audiofile_close(file);
    return status;
}

static void keep_at_most(atc_editor *editor, size_t bytes) {
    size_t total = 0;
    for (atc_waveform **link = &editor->waveforms; *link != NULL;) {
        atc_waveform *waveform = *link;
        total += sizeof *waveform + waveform->count * sizeof(extremes);
        if (total > bytes) {
            *link = waveform->older;
            atc_release(&editor->quiet, waveform);
        } else {
            link = &waveform->older;
        }
    }
}

void atc_waveforms_free(atc_editor *editor) {
    keep_at_most(editor, 0);
}

static atc_status summarize(atc_call *call, const char *path, const atc_waveform **found) {
    atc_editor *editor = call->editor;
    const atc_file_stamp stamp = atc_file_stamp_of(path);
    for (*found = editor->waveforms; *found != NULL; *found = (*found)->older) {
        if (atc_same_stamp((*found)->file, stamp)) {
            return ATC_OK;
        }
    }
    atc_audiofile_info info;
    char why[256] = "";
    atc_status status = atc_audiofile_probe(&call->host, path, &info, why);
    const size_t count = status == ATC_OK ? (size_t)(info.frames / STRETCH_FRAMES + 1) : 0;
    atc_waveform *made = atc_allocate(&editor->quiet, 1, sizeof *made + count * sizeof(extremes));
    ATC_TRY(made == NULL ? ATC_OUT_OF_MEMORY : ATC_OK);
    status = status == ATC_OK ? scan(&call->host, path, &info, 0, info.frames, 1.0 / STRETCH_FRAMES,
                                     made->stretches, count)
                              : status;
    if (status != ATC_OK) {
        atc_release(&editor->quiet, made);
        return ATC_FAIL(&call->reporter, status == ATC_NOT_FOUND ? status : ATC_INVALID_DATA,
                        "unreadable-file", "", "cannot read \"%s\": %s", atc_path_name(path),
                        why[0] == '\0' ? atc_status_text(status) : why);
    }
    keep_at_most(editor, MOST_KEPT_BYTES);
    made->older = editor->waveforms;
    made->file = stamp;
    made->info = info;
    made->count = count;
    *found = editor->waveforms = made;
    return ATC_OK;
}

static void gather(const atc_waveform *waveform, int64_t from, int64_t to, double scale,
                   extremes *columns, size_t count) {
    const int64_t end = atc_min64(to / STRETCH_FRAMES + 1, (int64_t)waveform->count);
    for (int64_t i = atc_max64(from / STRETCH_FRAMES, 0); i < end; i++) {
        const int64_t middle = i * STRETCH_FRAMES + STRETCH_FRAMES / 2;
        const size_t column =
            (size_t)atc_clamp((double)(middle - from) * scale, 0, (double)count - 1);
        widen(&columns[column], waveform->stretches[i].low, waveform->stretches[i].high);
    }
}

atc_status atc_route_peaks(atc_call *call) {
    static const atc_range widths = {1, MOST_COLUMNS, true, "ask for 1 to 8192 columns"};
    static const atc_range frames = {-1e12, 1e12, false, "use a frame of the file"};
    atc_json_require(&call->request, "path");
    atc_json_require(&call->request, "columns");
    const char *written = atc_json_text(&call->request, "path");
    const size_t count = (size_t)atc_json_integer(&call->request, "columns", &widths, 1);
    ATC_TRY(atc_call_read(call));
    atc_locator locator = {.arena = &call->arena, .document = call->document_path};
    const char *located = NULL;
    char path[PATH_MAX];
    const atc_waveform *waveform = NULL;
    ATC_TRY(atc_locate(&locator, written, &located));
    ATC_TRY(atc_folders_resolve(call->editor->folders, located, &call->reporter, path));
    ATC_TRY(summarize(call, path, &waveform));
    const atc_audiofile_info *info = &waveform->info;
    const int64_t from = llround(atc_json_number(&call->request, "from", &frames, 0));
    const int64_t to = atc_max64(
        llround(atc_json_number(&call->request, "to", &frames, (double)info->frames)), from + 1);
    extremes *columns = atc_json_allocate(&call->json, (int32_t)count, sizeof *columns);
    ATC_TRY(atc_call_read(call));
    const double scale = (double)count / (double)(to - from);
    if (scale * STRETCH_FRAMES * 2 > 1) {
        ATC_TRY(scan(&call->host, path, info, from, to, scale, columns, count));
    } else {
        gather(waveform, from, to, scale, columns, count);
    }
    atc_put_number(call->reply, "frames", (double)info->frames);
    atc_put_number(call->reply, "sampleRate", info->sample_rate);
    struct json_object *peaks = atc_put_list(call->reply, "peaks");
    for (size_t i = 0; i < count; i++) {
        atc_put_number(peaks, NULL, round(columns[i].low * 1e4) / 1e4);
        atc_put_number(peaks, NULL, round(columns[i].high * 1e4) / 1e4);
    }
    return ATC_OK;
}

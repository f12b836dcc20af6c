// The life of a snapshot, and the fields at a song's top level.
#include "song/reader.h"

#include "base/host.h"
#include "base/maths.h"
#include "plan/music.h"

#include <json-c/json.h>

typedef struct holding {
    _Atomic int32_t holders;
    atc_host host;
    atc_arena arena;
    atc_song_part **parts;
} holding;

typedef struct held_song {
    atc_song song;
    holding *holding;
} held_song;

const atc_range atc_range_tick = {0, ATC_SONG_MAX_TICK, true,
                                  "use a whole number of ticks, from 0"};
const atc_range atc_range_signed_tick = {-ATC_SONG_MAX_TICK, ATC_SONG_MAX_TICK, true,
                                         "use a whole number of ticks"};

double atc_song_clamped(const atc_json *object, const char *field, double low, double high,
                        double fallback) {
    static const atc_range any = {-1e300, 1e300, false, "use an ordinary number"};
    return atc_clamp(atc_json_number(object, field, &any, fallback), low, high);
}

int64_t atc_song_ticks(const atc_json *object, const char *field, const atc_range *range,
                       int64_t fallback) {
    return (int64_t)atc_json_number(object, field, range, (double)fallback);
}

const char *atc_song_text(const atc_json *object, const char *field, const char *fallback) {
    const char *text = atc_json_text(object, field);
    return text == NULL || text[0] == '\0' ? fallback : text;
}

const char *atc_song_file(atc_song_reader *reader, const atc_json *object) {
    const char *written = atc_song_text(object, "file", NULL);
    const char *path = NULL;
    if (written == NULL) {
        const atc_json file = atc_json_get(object, "file");
        ATC_JSON_REFUSE(&file, "missing-field", "give the file's path", "\"file\" is missing");
    } else if (atc_locate(&reader->locator, written, &path) != ATC_OK) {
        object->document->status = ATC_OUT_OF_MEMORY;
    }
    return path;
}

static void read_loop(atc_song *song, const atc_json *root) {
    static const char *const fields[] = {"enabled", "start", "end", NULL};
    const atc_json json = atc_json_get(root, "loop");
    (void)atc_json_object(&json, fields);
    song->loop.start = atc_song_ticks(&json, "start", &atc_range_tick, 0);
    song->loop.end = atc_song_ticks(&json, "end", &atc_range_tick, 15360);
    song->loop.enabled =
        atc_json_flag(&json, "enabled", false) && song->loop.end > song->loop.start;
}

static void read_render(atc_song *song, const atc_json *root) {
    static const char *const fields[] = {"output",       "sampleRate",   "quality", "tailSeconds",
                                         "seamlessLoop", "sampleFormat", NULL};
    static const char *const formats[] = {"float", "pcm16"};
    const atc_json json = atc_json_get(root, "render");
    (void)atc_json_object(&json, fields);
    song->render.output = atc_song_text(&json, "output", NULL);
    song->render.sample_rate = atc_json_integer(&json, "sampleRate", &atc_range_sample_rate, 48000);
    song->render.quality = atc_song_clamped(&json, "quality", 0, 10, 6);
    song->render.tail_seconds = atc_song_clamped(&json, "tailSeconds", 0, 60, 2);
    song->render.seamless_loop = atc_json_flag(&json, "seamlessLoop", true);
    song->render.pcm16 = atc_json_word(&json, "sampleFormat", ATC_JSON_WORDS(formats), 0) == 1;
}

static void read_master(atc_song_reader *reader, const atc_json *root) {
    static const char *const fields[] = {"volumeDb", "inserts", NULL};
    atc_song *song = reader->song;
    const atc_json json = atc_json_get(root, "master");
    (void)atc_json_object(&json, fields);
    song->master.volume_db = atc_song_clamped(&json, "volumeDb", ATC_SILENCE_DB, 24, 0);
    song->master.gain = (float)atc_gain_from_db(song->master.volume_db);
    song->master.inserts = atc_song_read_inserts(reader, &json, &song->master.insert_count);
}

static void read_format(atc_song *song, const atc_json *root) {
    static const atc_range formats = {1, INT32_MAX, true, "use 1, or leave it out"};
    song->format = atc_json_integer(root, "format", &formats, ATC_SONG_FORMAT);
    if (song->format > ATC_SONG_FORMAT) {
        root->document->newer = true;
        atc_report_warning(atc_at(root->document->reporter, ATC_FIELD(NULL, "format")),
                           "newer-format", "update Attacca to hear all of it and to edit it",
                           "format %d is newer than %d, so the song is read-only",
                           (int)song->format, ATC_SONG_FORMAT);
    }
}

static void read_song(atc_song_reader *reader, const atc_json *root) {
    static const char *const fields[] = {
        "format", "uid",    "tempo",  "timeSignature", "tempoMap", "meterMap", "swing", "ppq",
        "loop",   "render", "master", "tracks",        "adaptive", "name",     NULL};
    static const atc_range resolutions = {1, 1000000, true, "use 1 to 1000000 ticks, such as 960"};
    atc_song *song = reader->song;
    read_format(song, root);
    (void)atc_json_object(root, fields);
    if (atc_json_has(root, "sections") && !atc_json_has(root, "tracks")) {
        ATC_JSON_REFUSE(root, "wrong-kind", "give it the suffix .mmusic",
                        "the file has \"sections\" and no \"tracks\", so it is a manifest");
    }
    song->uid = atc_song_text(root, "uid", "");
    song->ppq = atc_json_integer(root, "ppq", &resolutions, ATC_PPQ);
    reader->swing = atc_song_read_swing(root, (atc_song_swing){0.5, 8});
    read_loop(song, root);
    read_render(song, root);
    read_master(reader, root);
    atc_song_read_adaptive(reader, root);
    atc_song_read_time(reader, root);
    atc_song_read_tracks(reader, root);
    if (root->document->status == ATC_OK && reader->adaptive != NULL) {
        atc_song_place_sections(reader);
    }
}

static void report_errors_only(void *context, const atc_diagnostic *diagnostic) {
    const atc_host *host = context;
    if (diagnostic->severity == ATC_SEVERITY_ERROR && host->report != NULL) {
        host->report(host->report_context, diagnostic);
    }
}

static void free_holding(holding *held, int32_t part_count) {
    for (int32_t i = 0; held->parts != NULL && i < part_count; i++) {
        atc_song_part_release(held->parts[i]);
    }
    const atc_host host = held->host;
    atc_arena_free(&held->arena);
    atc_release(&host, held);
}

atc_json_document atc_song_json(atc_arena *arena, atc_reporter *reporter) {
    return (atc_json_document){
        .arena = arena, .reporter = reporter, .max_mebibytes = ATC_SONG_MAX_MEBIBYTES};
}

atc_status atc_song_compile(json_object *root, const atc_reporter *reporter, bool quiet,
                            const atc_song **song) {
    *song = NULL;
    holding *held = atc_allocate(reporter->host, 1, sizeof *held);
    if (held == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    held->host = *reporter->host;
    held->arena.host = &held->host;
    atomic_init(&held->holders, 1);

    atc_host filtered = held->host;
    filtered.report = report_errors_only;
    filtered.report_context = &held->host;
    atc_reporter ours = {.host = quiet ? &filtered : &held->host, .file = reporter->file};
    atc_json_document document = atc_song_json(&held->arena, &ours);
    document.root = root;
    held_song *made = atc_json_allocate(&document, 1, sizeof *made);
    const char *path = atc_json_copy(&document, reporter->file == NULL ? "" : reporter->file);
    if (made == NULL || path == NULL) {
        free_holding(held, 0);
        return ATC_OUT_OF_MEMORY;
    }
    made->holding = held;
    made->song.path = path;
    atc_song_reader reader = {.song = &made->song,
                              .locator = {.arena = &held->arena, .document = path}};
    const atc_json top = atc_json_root(&document);
    read_song(&reader, &top);
    held->parts = reader.parts;
    if (document.status != ATC_OK) {
        free_holding(held, made->song.track_count);
        return document.status;
    }
    *song = &made->song;
    return ATC_OK;
}

static atc_status load(const char *path, const char *text, size_t size, const atc_host *given,
                       const atc_song **song) {
    *song = NULL;
    atc_host host;
    ATC_TRY(atc_host_resolve(given, &host));
    atc_reporter reporter = {.host = &host, .file = path};
    atc_json_document document = atc_song_json(NULL, &reporter);
    atc_status status =
        text == NULL ? atc_json_load(&document, path) : atc_json_parse(&document, text, size);
    if (status == ATC_OK) {
        status = atc_song_compile(document.root, &reporter, false, song);
    }
    atc_json_close(&document);
    if (status == ATC_OUT_OF_MEMORY) {
        atc_report_out_of_memory(&reporter);
    }
    return status;
}

atc_status atc_song_open(const char *path, const atc_host *host, const atc_song **song) {
    return load(path, NULL, 0, host, song);
}

atc_status atc_song_parse(const char *path, const char *text, size_t size, const atc_host *host,
                          const atc_song **song) {
    return load(path, text == NULL ? "" : text, size, host, song);
}

const atc_song *atc_song_retain(const atc_song *song) {
    if (song != NULL) {
        atomic_fetch_add_explicit(&((const held_song *)song)->holding->holders, 1,
                                  memory_order_relaxed);
    }
    return song;
}

void atc_song_release(const atc_song *song) {
    holding *held = song == NULL ? NULL : ((const held_song *)song)->holding;
    if (held != NULL && atomic_fetch_sub_explicit(&held->holders, 1, memory_order_acq_rel) == 1) {
        free_holding(held, song->track_count);
    }
}

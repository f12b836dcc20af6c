// What editing a large song costs, beside json-c parsing the same text once.
#include "measure.h"

#include "base/host.h"
#include "song/document.h"
#include "song/validate.h"

#include <json-c/json.h>
#include <math.h>
#include <stdio.h>

enum {
    TRACKS = 64,
    CLIPS = 8, // on a track, one for each section
    NOTES = 98,
    CLIP_TICKS = 8 * 3840,
    ROUNDS = 9
};

static void add_track(atc_text *text, int32_t track) {
    char part[256];
    (void)snprintf(
        part, sizeof part,
        "%s{\"id\": \"t%d\", \"instrument\": {\"builtin\": \"fm\", \"preset\": \"keys\"}, "
        "\"inserts\": [{\"builtin\": \"reverb\", \"params\": {\"mix\": 20}}], \"clips\": [",
        track > 0 ? "," : "", (int)track);
    atc_text_add(text, part);
    for (int32_t clip = 0; clip < CLIPS; clip++) {
        (void)snprintf(part, sizeof part, "%s{\"start\": %d, \"length\": %d, \"notes\": [",
                       clip > 0 ? "," : "", (int)clip * CLIP_TICKS, CLIP_TICKS);
        atc_text_add(text, part);
        for (int32_t note = 0; note < NOTES; note++) {
            (void)snprintf(part, sizeof part,
                           "%s{\"pitch\": %d, \"start\": %d, \"length\": 240, \"velocity\": 90}",
                           note > 0 ? "," : "", 40 + (int)(note * 7 + track) % 48, (int)note * 240);
            atc_text_add(text, part);
        }
        atc_text_add(text, "]}");
    }
    atc_text_add(text, "]}");
}

static void write_song(atc_text *text) {
    atc_text_add(text, "{\"tracks\": [");
    for (int32_t track = 0; track < TRACKS; track++) {
        add_track(text, track);
    }
    atc_text_add(text, "], \"adaptive\": {\"start\": \"s0\", \"sections\": [");
    for (int i = 0; i < CLIPS; i++) {
        char part[128];
        (void)snprintf(part, sizeof part,
                       "%s{\"id\": \"s%d\", \"start\": %d, \"end\": %d, \"then\": \"s%d\"}",
                       i > 0 ? "," : "", i, i * CLIP_TICKS, (i + 1) * CLIP_TICKS, (i + 1) % CLIPS);
        atc_text_add(text, part);
    }
    atc_text_add(text, "]}}");
    require(!text->failed, "writing the song");
}

static void keep_least(double *least, double start) {
    *least = fmin(*least, (thread_microseconds() - start) / 1000);
}

static void report_edit(atc_document *document, const char *name, const char *action) {
    double edit = INFINITY;
    double undo = INFINITY;
    size_t size = 0;
    for (int32_t round = 0; round < ROUNDS; round++) {
        const char *patch = NULL;
        double start = thread_microseconds();
        require(atc_document_edit(document, action, strlen(action), &patch) == ATC_OK, name);
        keep_least(&edit, start);
        size = strlen(patch);
        start = thread_microseconds();
        require(atc_document_undo(document, &patch) == ATC_OK && strlen(patch) > 2, "undoing");
        keep_least(&undo, start);
    }
    printf("%-20s %8.2f   undo %.2f, patch of %zu bytes\n", name, edit, undo, size);
}

static void report_whole(const atc_text *text, const char *path) {
    static const char *const names[] = {"json-c parse", "open", "validate", "save"};
    double least[] = {INFINITY, INFINITY, INFINITY, INFINITY};
    for (int32_t round = 0; round < ROUNDS; round++) {
        double start = thread_microseconds();
        json_object *tree = json_tokener_parse(text->bytes);
        keep_least(&least[0], start);
        json_object_put(tree);
        atc_document *document = NULL;
        start = thread_microseconds();
        require(atc_document_parse(path, text->bytes, text->size, NULL, &document) == ATC_OK,
                "opening");
        keep_least(&least[1], start);
        start = thread_microseconds();
        require(atc_song_validate(atc_document_song(document), NULL) == ATC_OK, "validating");
        keep_least(&least[2], start);
        start = thread_microseconds();
        require(atc_document_save(document, true) == ATC_OK, "saving");
        keep_least(&least[3], start);
        atc_document_close(document);
    }
    for (size_t i = 0; i < ATC_COUNT(names); i++) {
        printf("%-20s %8.2f\n", names[i], least[i]);
    }
}

int main(void) {
    atc_host host;
    require(atc_host_resolve(NULL, &host) == ATC_OK, "resolving the host");
    atc_text text = {.host = &host};
    write_song(&text);
    const char *path = scratch_path("large.msong");
    printf("A song of %d tracks and %d notes, in ms\n", TRACKS, TRACKS * CLIPS * NOTES);
    report_whole(&text, path);
    atc_text_free(&text);

    atc_document *document = NULL;
    require(atc_document_open(path, NULL, &document) == ATC_OK, "opening the saved song");
    report_edit(document, "move a note",
                "{\"action\": \"moveNotes\", \"at\": \"/tracks/9/clips/3\", \"notes\": [5], "
                "\"ticks\": 60}");
    report_edit(document, "transpose a clip",
                "{\"action\": \"moveNotes\", \"at\": \"/tracks/9/clips/3\", \"semitones\": 2}");
    report_edit(document, "move a fader",
                "{\"action\": \"update\", \"at\": \"/tracks/9\", \"fields\": {\"volumeDb\": -3}}");
    report_edit(document, "change the tempo",
                "{\"action\": \"update\", \"fields\": {\"tempo\": 96}}");
    report_edit(document, "swing every note",
                "{\"action\": \"update\", \"fields\": {\"swing\": 0.6}}");
    atc_document_close(document);
    return 0;
}

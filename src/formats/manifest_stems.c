#include "formats/manifest_parts.h"

// A file is a path, or an object with one.
static const char *read_file(atc_locator *locator, const atc_json *json) {
    const atc_json inner = atc_json_get(json, "path");
    const atc_json *text = json;
    if (atc_json_type_of(json) == ATC_JSON_OBJECT) {
        atc_json_require(json, "path");
        text = &inner;
    }
    const char *written = atc_json_expect(text, ATC_JSON_TEXT, "a file's path in quotes")
                              ? atc_json_as_text(text)
                              : NULL;
    const char *path = NULL;
    if (written != NULL && written[0] == '\0') {
        ATC_JSON_REFUSE(text, "missing-field", "name a file, or write null for silence",
                        "the path is empty");
    } else if (written != NULL) {
        json->document->status = atc_locate(locator, written, &path);
    }
    return path;
}

static const char *read_file_field(atc_locator *locator, const atc_json *json) {
    static const char *const fields[] = {"path", "entryFrames", "frames", "uid", NULL};
    if (atc_json_type_of(json) == ATC_JSON_OBJECT) {
        (void)atc_json_object(json, fields);
    }
    return read_file(locator, json);
}

static void read_take(atc_locator *locator, const atc_json *json, atc_stem_def *def) {
    static const char *const fields[] = {"body",        "tail",  "weight",   "takes", "path",
                                         "entryFrames", "order", "dropTail", NULL};
    if (atc_json_type_of(json) != ATC_JSON_OBJECT) {
        def->path = read_file(locator, json);
        return;
    }
    static const char *const needed[] = {"body", "tail", "path", "weight", NULL};
    if (atc_manifest_lacks(json, needed, "write the file's path in quotes, or as \"body\"")) {
        return;
    }
    (void)atc_json_object(json, fields);
    const atc_json body = atc_json_get(json, "body");
    const atc_json tail = atc_json_get(json, "tail");
    const bool is_own_body = body.value == NULL && atc_json_has(json, "path");
    def->path = is_own_body ? read_file(locator, json) : read_file_field(locator, &body);
    def->tail_path = read_file_field(locator, &tail);
    def->drop_tail = atc_json_flag(json, "dropTail", false);
    const double entry = atc_json_number(json, "entryFrames", &atc_range_frame, ATC_UNSET);
    def->entry_frames = (int64_t)atc_json_number(&body, "entryFrames", &atc_range_frame, entry);
    def->weight = atc_json_number(json, "weight", &atc_range_weight, 1);
}

static int32_t count_takes(const atc_json *stem) {
    const atc_json takes = atc_json_get(stem, "takes");
    return takes.value == NULL ? 1 : atc_json_count(&takes, ATC_MAX_CHOICES, "takes");
}

// Gives how many takes it wrote.
static int32_t read_stem(atc_locator *locator, const atc_json *json, atc_stem_def *defs) {
    static const char *const fields[] = {"takes", "order", NULL};
    const atc_json takes = atc_json_get(json, "takes");
    atc_stem_def blank = atc_stem_def_defaults();
    blank.layer = atc_json_copy(json->document, json->place.field);
    if (takes.value != NULL) {
        (void)atc_json_object(json, fields);
        blank.order =
            (atc_order)atc_json_word(json, "order", ATC_JSON_WORDS(atc_manifest_orders), 0);
    }
    const int32_t count = count_takes(json);
    for (int32_t i = 0; i < count; i++) {
        const atc_json take = atc_json_item(&takes, i);
        defs[i] = blank;
        read_take(locator, takes.value == NULL ? json : &take, &defs[i]);
    }
    return count;
}

// Room for the object's stems, or null.
static atc_stem_def *allocate_stems(const atc_json *object, int32_t limit) {
    if (!atc_json_expect(object, ATC_JSON_OBJECT,
                         "layers and their files, such as {\"drums\": \"drums.wav\"}")) {
        return NULL;
    }
    atc_json_document *document = object->document;
    int64_t count = 0;
    for (atc_json_cursor stem = {0}; atc_json_next(object, &stem);) {
        count += atc_max32(count_takes(&stem.json), 1);
    }
    if (document->status == ATC_OK) {
        document->status =
            atc_check_count(document->reporter, &object->place, count, limit, object->place.field);
    }
    return document->status == ATC_OK
               ? atc_json_allocate(document, (int32_t)count, sizeof(atc_stem_def))
               : NULL;
}

void atc_manifest_stems(atc_locator *locator, const atc_json *section, atc_section_def *def) {
    const atc_json object = atc_json_get(section, "stems");
    atc_stem_def *stems = allocate_stems(&object, ATC_MAX_ITEMS);
    for (atc_json_cursor stem = {0}; stems != NULL && atc_json_next(&object, &stem);) {
        def->stem_count += read_stem(locator, &stem.json, &stems[def->stem_count]);
    }
    def->stems = stems;
}

void atc_manifest_tails(atc_locator *locator, const atc_json *marker, atc_marker_def *def) {
    const atc_json object = atc_json_get(marker, "tails");
    atc_stem_def *tails = allocate_stems(&object, ATC_MAX_LAYERS);
    for (atc_json_cursor file = {0}; tails != NULL && atc_json_next(&object, &file);) {
        atc_stem_def *tail = &tails[def->tail_count++];
        *tail = atc_stem_def_defaults();
        tail->layer = atc_json_copy(object.document, file.json.place.field);
        tail->tail_path = read_file_field(locator, &file.json);
    }
    def->tails = tails;
    def->tail_point = tails != NULL;
}

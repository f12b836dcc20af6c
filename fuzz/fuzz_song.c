// The input is a song, and then any number of actions, each after a zero byte. Whatever is edited
// must open again, and undoing everything must give back the first text.
#include "fuzz.h"

#include "base/host.h"
#include "song/document.h"
#include "song/validate.h"

static atc_status find_nothing(void *context, const char *path, void **file, uint64_t *bytes) {
    (void)context;
    (void)path;
    *file = NULL;
    *bytes = 0;
    return ATC_NOT_FOUND;
}

static void check_reopens(const atc_document *document, const atc_host *host) {
    atc_text text = {.host = host};
    atc_document_write(document, true, &text);
    const atc_song *song = NULL;
    FUZZ_CHECK(atc_song_parse("fuzz.msong", text.bytes, text.size, host, &song) == ATC_OK);
    FUZZ_CHECK(song->length == atc_document_song(document)->length);
    (void)atc_song_validate(song, host);
    atc_song_release(song);
    atc_text_free(&text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    atc_host host;
    FUZZ_CHECK(atc_host_resolve(NULL, &host) == ATC_OK);
    host.report = NULL;
    host.open_file = find_nothing;
    const char *input = (const char *)data;
    size_t length = size == 0 ? 0 : strnlen(input, size);
    atc_document *document = NULL;
    if (atc_document_parse("fuzz.msong", input, length, &host, &document) != ATC_OK) {
        return 0;
    }
    atc_text first = {.host = &host};
    atc_text last = {.host = &host};
    atc_document_write(document, false, &first);
    for (size_t at = length + 1; at < size; at += length + 1) {
        length = strnlen(input + at, size - at);
        (void)atc_document_edit(document, input + at, length, NULL);
    }
    check_reopens(document, &host);
    while (atc_document_get_state(document).undo != NULL) {
        FUZZ_CHECK(atc_document_undo(document, NULL) == ATC_OK);
    }
    atc_document_write(document, false, &last);
    FUZZ_CHECK(strcmp(first.bytes, last.bytes) == 0);
    atc_text_free(&first);
    atc_text_free(&last);
    atc_document_close(document);
    return 0;
}

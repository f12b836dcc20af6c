#include "formats/script_text.h"

#include "base/file.h"
#include "base/memory.h"

#include <stdio.h>

static atc_status take_lines(char *text, size_t size, atc_reporter *reporter,
                             atc_script_line_taker *take, void *context) {
    if (strlen(text) != size) {
        return ATC_FAIL(reporter, ATC_INVALID_DATA, "script-encoding", "save it as UTF-8",
                        "the script holds a NUL byte, so it is UTF-16 or not text at all");
    }
    char *line = text + (strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0);
    while (*line != '\0') {
        char *end = line + strcspn(line, "\r\n");
        char *next = end + (*end == '\r' ? 1 : 0);
        next += *next == '\n' ? 1 : 0;
        *end = '\0';
        reporter->line++;
        atc_words words;
        const char *fault = atc_split_words(line, &words);
        if (fault != NULL) {
            return ATC_FAIL(reporter, ATC_INVALID_DATA, "script-syntax",
                            "write one command a line, and a name with spaces as \"Boss Fight\"",
                            "%s", fault);
        }
        if (words.count > 0) {
            ATC_TRY(take(context, &words, reporter));
        }
        line = next;
    }
    return ATC_OK;
}

atc_status atc_script_read_lines(const atc_host *host, const char *path,
                                 atc_script_line_taker *take, void *context) {
    atc_reporter reporter = {.host = host, .file = path};
    char *text = NULL;
    size_t size = 0;
    atc_status status = atc_file_load(host, path, ATC_MAX_SCRIPT_BYTES, &text, &size);
    if (status == ATC_LIMIT_EXCEEDED) {
        return ATC_FAIL(&reporter, status, "script-too-large", "split it",
                        "the script is larger than the limit of %u MiB",
                        ATC_MAX_SCRIPT_BYTES >> 20U);
    }
    if (status != ATC_OK) {
        return ATC_FAIL(&reporter, status, "script-unreadable", "give the path of a text file",
                        "cannot read the script: %s", atc_status_text(status));
    }
    status = take_lines(text, size, &reporter, take, context);
    atc_release(host, text);
    return status;
}

atc_status atc_script_read_number(atc_reporter *reporter, const char *text, const char *what,
                                  double low, double high, double *number) {
    if (!atc_parse_number(text, number)) {
        return ATC_FAIL(reporter, ATC_INVALID_DATA, "script-number", "write it like 2 or 0.5",
                        "%s must be a number, not \"%s\"", what, text);
    }
    if (*number < low || *number > high) {
        return ATC_FAIL(reporter, ATC_INVALID_DATA, "script-range", "",
                        "%s must be from %g to %g, not %s", what, low, high, text);
    }
    return ATC_OK;
}

atc_status atc_script_read_time(atc_reporter *reporter, const atc_word *word, int32_t sample_rate,
                                int64_t *frame) {
    char digits[32] = "";
    const size_t length = strlen(word->text);
    if (length > 0 && length < sizeof digits && word->text[length - 1] == 'f') {
        memcpy(digits, word->text, length - 1);
    }
    uint64_t frames = 0;
    double seconds = 0;
    const bool in_frames = atc_parse_whole(digits, &frames);
    if (word->key != NULL || !(in_frames || atc_parse_number(word->text, &seconds))) {
        return ATC_FAIL(reporter, ATC_INVALID_DATA, "script-time",
                        "start the line with seconds (1.5) or frames (72000f)",
                        "\"%s\" is not a time", word->key != NULL ? word->key : word->text);
    }
    if (seconds < 0 || seconds > ATC_MAX_SCRIPT_SECONDS ||
        frames > (uint64_t)ATC_MAX_SCRIPT_SECONDS * (uint64_t)sample_rate) {
        return ATC_FAIL(reporter, ATC_INVALID_DATA, "script-range", "",
                        "the time must be from 0 to %d seconds, not %s", ATC_MAX_SCRIPT_SECONDS,
                        word->text);
    }
    *frame = in_frames ? (int64_t)frames : atc_nearest_frame(seconds, sample_rate);
    return ATC_OK;
}

static const char *word_of(const void *forms, size_t index, size_t stride) {
    return *(const char *const *)(const void *)((const char *)forms + index * stride);
}

atc_status atc_script_read_verb(atc_reporter *reporter, const atc_words *words, const void *forms,
                                size_t count, size_t stride, int32_t *verb) {
    const atc_word *word = &words->items[1];
    for (size_t i = 0; words->count > 1 && word->key == NULL && i < count; i++) {
        if (strcmp(word_of(forms, i, stride), word->text) == 0) {
            *verb = (int32_t)i;
            return ATC_OK;
        }
    }
    char known[256] = "use one of";
    for (size_t i = 0; i < count; i++) {
        const size_t used = strlen(known);
        (void)snprintf(known + used, sizeof known - used, "%s %s", i > 0 ? "," : "",
                       word_of(forms, i, stride));
    }
    if (words->count == 1) {
        return ATC_FAIL(reporter, ATC_INVALID_DATA, "script-syntax", known,
                        "no command follows the time");
    }
    return ATC_FAIL(reporter, ATC_INVALID_DATA, "unknown-command", known, "\"%s\" is not a command",
                    word->key != NULL ? word->key : word->text);
}

#include "import/name.h"

#include "base/number.h"
#include "import/job.h"
#include "import/vocabulary.h"

#include <wchar.h>
#include <wctype.h>

#define DIGITS "0123456789"

static bool is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

static bool is_lower(char letter) {
    return letter >= 'a' && letter <= 'z';
}

// Keeps each character's length, so that one offset serves both spellings.
static char *lower_case(atc_import_job *job, const char *text) {
    char *lower = atc_job_copy(job, text, strlen(text));
    for (char *at = lower; *at != '\0';) {
        wchar_t character = 0;
        char bytes[16];
        mbstate_t state;
        memset(&state, 0, sizeof state);
        const size_t size = mbrtowc(&character, at, strnlen(at, 4), &state);
        if (size <= 4 && wcrtomb(bytes, (wchar_t)towlower((wint_t)character), &state) == size) {
            memcpy(at, bytes, size);
        }
        at += size <= 4 ? size : 1;
    }
    return lower;
}

// The length of the separator that the text starts with, or 0.
static size_t separator_at(const char *text) {
    static const char *const wide[] = {"\u2013", "\u2014", "\u3000", "\u00A0",
                                       "\uFF08", "\uFF09", "\uFF3F"};
    for (size_t i = 0; i < ATC_COUNT(wide); i++) {
        if (strncmp(text, wide[i], strlen(wide[i])) == 0) {
            return strlen(wide[i]);
        }
    }
    return *text != '\0' && strchr(" _-.,()[]{}#+&/@", *text) != NULL;
}

static atc_gap read_gap(const char *text, size_t *at) {
    atc_gap gap = ATC_GAP_NONE;
    for (size_t size = 0; (size = separator_at(text + *at)) > 0; *at += size) {
        const char letter = text[*at];
        atc_gap found = ATC_GAP_SPACE;
        if (letter == '/') {
            found = ATC_GAP_FOLDER;
        } else if (letter == '-' || letter == '\xE2') {
            found = text[*at + size] == ' ' ? ATC_GAP_DASH : ATC_GAP_HYPHEN;
        } else if (strchr("_.([", letter) != NULL) {
            found = ATC_GAP_UNDERSCORE;
        }
        gap = found > gap ? found : gap;
    }
    return gap;
}

// Numbers that a pattern picked up, and where it ended.
typedef struct match {
    double numbers[3];
    size_t end;
} match;

static bool match_number(const char *text, bool fraction, size_t *at, double *number) {
    char digits[16] = {0};
    size_t length = strspn(text + *at, DIGITS);
    if (length == 0) {
        return false;
    }
    const char *after = text + *at + length;
    if (fraction && (*after == '.' || *after == ',') && is_digit(after[1])) {
        length += 1 + strspn(after + 1, DIGITS);
    }
    if (length > (fraction ? 12U : 8U)) {
        return false;
    }
    memcpy(digits, text + *at, length);
    digits[strcspn(digits, ",")] = strchr(digits, ',') == NULL ? '\0' : '.';
    *at += length;
    return atc_parse_number(digits, number) && *number < 1e8;
}

// In a pattern, # is a whole number, % one that may have a fraction, a space an optional
// separator and - a required one. The match must end where a word does.
static bool matches(const char *text, const char *pattern, match *found) {
    *found = (match){0};
    size_t at = 0;
    int32_t count = 0;
    for (; *pattern != '\0'; pattern++) {
        const bool parted = text[at] != '\0' && strchr(" _-=", text[at]) != NULL;
        if (*pattern == '#' || *pattern == '%') {
            if (!match_number(text, *pattern == '%', &at, &found->numbers[count++])) {
                return false;
            }
        } else if (*pattern == ' ') {
            at += parted;
        } else if (*pattern == '-' ? parted : text[at] == *pattern) {
            at++;
        } else {
            return false;
        }
    }
    found->end = at;
    return text[at] == '\0' || separator_at(text + at) > 0;
}

static bool is_meter(double beats, double unit) {
    const uint32_t bits = (uint32_t)unit;
    return beats >= 1 && beats <= 32 && bits >= 1 && bits <= 32 && (bits & (bits - 1)) == 0;
}

bool atc_import_parse_meter(const char *text, int32_t *numerator, int32_t *denominator) {
    match found;
    if (!matches(text, "#/#", &found) || text[found.end] != '\0' ||
        !is_meter(found.numbers[0], found.numbers[1])) {
        return false;
    }
    *numerator = (int32_t)found.numbers[0];
    *denominator = (int32_t)found.numbers[1];
    return true;
}

typedef enum tag_kind {
    TAG_TEMPO,
    TAG_METER,
    TAG_BARS,
    TAG_BEATS,
    TAG_PICKUP_BARS,
    TAG_PICKUP_BEATS,
    TAG_TAIL,
    TAG_WITH_TAIL,
    TAG_REVISION,
    TAG_TAKE,
    TAG_ALTERNATIVE,
    TAG_MIX,
    TAG_NOISE,
} tag_kind;

static const struct {
    const char *pattern;
    tag_kind kind;
} tags[] = {
    {"% bpm #-#", TAG_TEMPO},
    {"% bpm", TAG_TEMPO},
    {"bpm %", TAG_TEMPO},
    {"#-#-#-#", TAG_NOISE}, // a time stamp
    {"#-#-#", TAG_NOISE},
    {"#-#", TAG_METER},
    {"#:#", TAG_METER},
    {"tempo %", TAG_TEMPO},
    {"% bar pickup", TAG_PICKUP_BARS},
    {"% beat pickup", TAG_PICKUP_BEATS},
    {"with tail", TAG_WITH_TAIL},
    {"w tail", TAG_WITH_TAIL},
    {"no tail", TAG_NOISE},
    {"l#m", TAG_BARS},
    {"# bars", TAG_BARS},
    {"# bar", TAG_BARS},
    {"l#b", TAG_BEATS},
    {"p%m", TAG_PICKUP_BARS},
    {"p%b", TAG_PICKUP_BEATS},
    {"rt % s", TAG_TAIL},
    {"rt %", TAG_TAIL},
    {"v#.#", TAG_REVISION},
    {"v#", TAG_REVISION},
    {"ver #", TAG_REVISION},
    {"version #", TAG_REVISION},
    {"rev #", TAG_REVISION},
    {"take #", TAG_TAKE},
    {"tk#", TAG_TAKE},
    {"var #", TAG_TAKE},
    {"variation #", TAG_TAKE},
    {"rr#", TAG_TAKE},
    {"alt #", TAG_ALTERNATIVE},
    {"alt", TAG_ALTERNATIVE},
    {"intensity #", TAG_MIX},
    {"int#", TAG_MIX},
    {"% khz", TAG_NOISE},
    {"44.1k", TAG_NOISE},
    {"44k", TAG_NOISE},
    {"48k", TAG_NOISE},
    {"96k", TAG_NOISE},
    {"16 bit", TAG_NOISE},
    {"24 bit", TAG_NOISE},
    {"32 bit", TAG_NOISE},
    {"bip", TAG_NOISE},
};

// "01_04" and "1-2" are more likely to be numbering.
static bool set_meter(const char *text, const double *numbers, atc_stem_name *name) {
    if (!is_meter(numbers[0], numbers[1]) || numbers[0] < 2 || numbers[1] < 2 || *text == '0') {
        return false;
    }
    name->numerator = (int32_t)numbers[0];
    name->denominator = (int32_t)numbers[1];
    return true;
}

static bool apply_tag(tag_kind kind, const char *text, const double *numbers, atc_stem_name *name) {
    switch (kind) {
    case TAG_TEMPO:
        if (numbers[0] < 1 || numbers[0] > 1000 ||
            (numbers[1] > 0 && !set_meter("", numbers + 1, name))) {
            return false;
        }
        name->tempo = numbers[0];
        break;
    case TAG_METER:
        return set_meter(text, numbers, name);
    case TAG_BARS:
    case TAG_BEATS:
        name->length = kind == TAG_BARS ? (atc_span){numbers[0], 0} : (atc_span){0, numbers[0]};
        break;
    case TAG_PICKUP_BARS:
        name->pickup = (atc_span){.bars = numbers[0]};
        break;
    case TAG_PICKUP_BEATS:
        name->pickup = (atc_span){.beats = numbers[0]};
        break;
    case TAG_TAIL:
        name->tail_seconds = numbers[0];
        name->has_tail_seconds = true;
        break;
    case TAG_WITH_TAIL:
        name->with_tail = true;
        break;
    case TAG_REVISION:
        name->revision = numbers[0] + numbers[1] / 1000;
        break;
    case TAG_TAKE:
        name->take = (int32_t)numbers[0];
        break;
    case TAG_ALTERNATIVE:
        name->take = 1000 + (int32_t)numbers[0];
        break;
    case TAG_MIX:
        name->mix = (int32_t)numbers[0] + 1;
        break;
    case TAG_NOISE:
        break;
    }
    return true;
}

// The length of the tag that the text starts with, or 0.
static size_t read_tag(const char *text, atc_stem_name *name) {
    match found;
    for (size_t i = 0; i < ATC_COUNT(tags); i++) {
        if (matches(text, tags[i].pattern, &found) &&
            apply_tag(tags[i].kind, text, found.numbers, name)) {
            return found.end;
        }
    }
    return 0;
}

// "20240314" and "240115_1432".
static size_t stamp_length(const char *text) {
    const size_t date = strspn(text, DIGITS);
    match found;
    if (date < 6 || !matches(text + date, "", &found)) {
        return 0;
    }
    const bool timed = matches(text + date, "-#", &found) && (found.end == 5 || found.end == 7);
    return date + (timed ? found.end : 0);
}

// "F#", "Bb", "Cm" and "Eb major"; but not "B", which is a section, or "FM".
static size_t key_length(const char *text, const char *lower) {
    static const char *const signs[] = {"#", "b", "\u266F", "\u266D", " sharp", " flat"};
    static const char *const modes[] = {" minor", " major", " min", " maj"};
    if (*lower < 'a' || *lower > 'g') {
        return 0;
    }
    size_t at = 1;
    for (size_t i = 0; at == 1 && i < ATC_COUNT(signs); i++) {
        at += strncmp(lower + 1, signs[i], strlen(signs[i])) == 0 ? strlen(signs[i]) : 0;
    }
    match found;
    for (size_t i = 0; i < ATC_COUNT(modes); i++) {
        if (matches(lower + at, modes[i], &found)) {
            return at + found.end;
        }
    }
    at += text[at] == 'm';
    const bool spelt =
        at > 1 && !is_lower(*text) && text[1] != 'B' && matches(lower + at, "", &found);
    return spelt && !matches(lower, "ab", &found) ? at : 0;
}

// The length of what the text starts with, if that is no word of the name; or 0.
static size_t read_remark(const char *text, const char *lower, atc_gap gap, atc_stem_name *name) {
    size_t length = stamp_length(lower);
    length = length > 0 ? length : read_tag(lower, name);
    // A stinger may come in several keys.
    return length > 0 || gap == ATC_GAP_FOLDER || name->stinger ? length : key_length(text, lower);
}

static size_t arrow_length(const char *text) {
    return *text == '>' ? 1 : (strncmp(text, "\u2192", 3) == 0 ? 3 : 0);
}

static size_t word_length(const char *text) {
    if (arrow_length(text) > 0) {
        return arrow_length(text);
    }
    size_t length = 1;
    while (text[length] != '\0' && arrow_length(text + length) == 0 &&
           separator_at(text + length) == 0 &&
           !(is_lower(text[length - 1]) && text[length] >= 'A' && text[length] <= 'Z')) {
        length++;
    }
    return length;
}

// Whether the word only says what kind of file this is, or where it is kept. `rest` follows it.
static bool read_keyword(const atc_name_word *word, const char *rest, atc_stem_name *name) {
    const bool whole_folder = word->gap == ATC_GAP_FOLDER && *rest == '/';
    const bool last = rest[strspn(rest, DIGITS " ()")] == '\0';
    if (atc_is_among(word->key,
                     "stinger stingers sting stings stg jingle jingles oneshot oneshots")) {
        name->stinger = true;
    } else if (atc_is_among(word->key, "transition transitions trans tr")) {
        name->transition = true;
    } else if (atc_is_among(word->key, "tail tails") && (last || whole_folder)) {
        name->tail = true;
    } else if (strcmp(word->key, "copy") == 0 && (last || strncmp(rest, " of ", 4) == 0)) {
        name->copy = true;
    } else if (whole_folder) {
        return atc_is_container_word(word->key);
    } else {
        // "Stem 1" and "Stem A" are names.
        const char *next = rest + strspn(rest, " _-)]");
        const bool numbered = is_digit(*next) || (is_lower(next[0]) && !is_lower(next[1]));
        return strcmp(word->key, "stems") == 0 || (strcmp(word->key, "stem") == 0 && !numbered);
    }
    return true;
}

// A number that starts a file's or a folder's name, with a word after it, only keeps the order.
static bool is_track_number(const atc_name_word *word, const char *rest) {
    return word->gap == ATC_GAP_FOLDER && atc_is_number(word->key) &&
           (strlen(word->key) <= 2 || word->key[0] == '0') && *rest != '\0' && *rest != '/';
}

static void weaken_gaps(atc_name_word *words, int32_t count) {
    for (int32_t i = 1; i < count; i++) {
        const bool joins = strcmp(words[i].key, "to") == 0 || strcmp(words[i - 1].key, "to") == 0;
        const bool counts = atc_is_number(words[i].key) && atc_instrument_rank(words[i].key) < 0;
        if (words[i].gap != ATC_GAP_FOLDER && (joins || counts)) {
            words[i].gap = ATC_GAP_NONE;
        }
    }
}

atc_stem_name atc_stem_name_read(atc_import_job *job, const char *path) {
    const char *lower = lower_case(job, path);
    atc_name_word *words = atc_job_allocate(job, 1, sizeof *words);
    int32_t count = 0;
    atc_stem_name name = {0};
    atc_gap pending = ATC_GAP_FOLDER; // a gap outlives the tags that follow it
    for (size_t at = 0;;) {
        const bool first = at == 0;
        const atc_gap own = read_gap(lower, &at);
        pending = own > pending ? own : pending;
        if (lower[at] == '\0') {
            break;
        }
        size_t length = read_remark(path + at, lower + at, pending, &name);
        if (length == 0) {
            length = word_length(path + at);
            atc_name_word word = {atc_job_copy(job, path + at, length),
                                  atc_job_copy(job, lower + at, length),
                                  first ? ATC_GAP_FOLDER : own};
            word.key = arrow_length(word.key) > 0 ? "to" : word.key;
            const char *rest = lower + at + length;
            if (!read_keyword(&word, rest, &name) && !is_track_number(&word, rest)) {
                word.gap = pending == ATC_GAP_NONE ? ATC_GAP_CAPITAL : pending;
                *ATC_APPEND(job, words, count) = word;
                pending = ATC_GAP_NONE;
            }
        }
        at += length;
    }
    weaken_gaps(words, count);
    name.phrase = (atc_phrase){words, count};
    return name;
}

int32_t atc_phrase_common(atc_phrase a, atc_phrase b) {
    int32_t count = 0;
    while (count < a.count && count < b.count &&
           strcmp(a.words[count].key, b.words[count].key) == 0) {
        count++;
    }
    return count;
}

bool atc_phrase_equal(atc_phrase a, atc_phrase b) {
    return a.count == b.count && atc_phrase_common(a, b) == a.count;
}

static const char *join_words(atc_import_job *job, atc_phrase phrase, bool as_id) {
    atc_job_text text = {.job = job};
    atc_job_append(&text, "", 0);
    for (int32_t i = 0; i < phrase.count; i++) {
        const char *word = as_id ? phrase.words[i].key : phrase.words[i].text;
        atc_job_append(&text, as_id ? "_" : " ", i > 0);
        atc_job_append(&text, word, strlen(word));
    }
    return text.text;
}

const char *atc_phrase_id(atc_import_job *job, atc_phrase phrase) {
    return join_words(job, phrase, true);
}

const char *atc_phrase_label(atc_import_job *job, atc_phrase phrase) {
    return join_words(job, phrase, false);
}

const char *atc_name_key(atc_import_job *job, const char *text) {
    char *key = lower_case(job, text);
    size_t length = 0;
    for (size_t at = 0; (void)read_gap(key, &at), key[at] != '\0'; at++) {
        key[length++] = key[at];
    }
    key[length] = '\0';
    return key;
}

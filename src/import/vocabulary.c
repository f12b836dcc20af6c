#include "import/vocabulary.h"

#include "base/util.h"

enum {
    MIDDLE_RANK = 2
};

static const char *const instruments[] = {
    "pad drone atmo atmos atmosphere ambience texture bed base comp chord harmony string str key "
    "keyboard piano pno rhodes organ",
    "bass sub cello celli contrabass 808",
    "arp arpeggio ostinato pulse synth guitar gtr harp pluck bell mallet marimba vibe celesta "
    "viola woodwind wind ww clarinet bassoon orchestra orch layer stem track audio inst "
    "instrument insert lyr fx sfx reverb delay pizz",
    "melody mel lead solo counter countermelody violin vln flute oboe sax brass horn trumpet "
    "trombone tuba choir vocal vox voice",
    "drum drm perc percussion rhythm beat kit kick snare hat hihat tom cymbal shaker taiko "
    "timpani timp clap",
};

static const char places[] =
    "town village city forest cave dungeon castle field tower camp temple room hall lake valley";

bool atc_is_among(const char *word, const char *list) {
    const size_t length = strlen(word);
    while (*list != '\0') {
        const size_t size = strcspn(list, " ");
        if (size == length && memcmp(list, word, size) == 0) {
            return true;
        }
        list += size + (list[size] == ' ');
    }
    return false;
}

bool atc_is_number(const char *word) {
    return *word != '\0' && word[strspn(word, "0123456789")] == '\0';
}

// Whether the list has the word, with a number or a plural's s after it or not.
static bool is_form_of(const char *word, const char *list) {
    char plain[32] = {0};
    const size_t length = strcspn(word, "0123456789");
    if (length == 0 || length >= sizeof plain ||
        (word[length] != '\0' && !atc_is_number(word + length))) {
        return atc_is_among(word, list);
    }
    memcpy(plain, word, length);
    if (!atc_is_among(plain, list) && plain[length - 1] == 's') {
        plain[length - 1] = '\0';
    }
    return atc_is_among(plain, list);
}

int32_t atc_instrument_rank(const char *word) {
    for (size_t i = 0; i < ATC_COUNT(instruments); i++) {
        if (is_form_of(word, instruments[i])) {
            return (int32_t)i;
        }
    }
    return -1;
}

int32_t atc_layer_rank(atc_phrase layer) {
    for (int32_t i = layer.count - 1; i >= 0; i--) {
        if (atc_instrument_rank(layer.words[i].key) >= 0) {
            return atc_instrument_rank(layer.words[i].key);
        }
    }
    return MIDDLE_RANK;
}

bool atc_starts_with_instrument(atc_phrase phrase) {
    int32_t first = 0;
    while (first < phrase.count &&
           atc_is_among(phrase.words[first].key, "low lo mid high hi long short electric acoustic "
                                                 "french double backing soft hard extra")) {
        first++;
    }
    // "Bell Tower" is a place.
    if (first + 1 < phrase.count && phrase.words[first + 1].gap <= ATC_GAP_SPACE &&
        is_form_of(phrase.words[first + 1].key, places)) {
        return false;
    }
    return first < phrase.count && atc_instrument_rank(phrase.words[first].key) >= 0;
}

bool atc_is_section_word(const char *word) {
    const bool lettered =
        word[0] >= 'a' && word[0] <= 'z' && (word[1] == '\0' || atc_is_number(word + 1));
    return lettered || is_form_of(word, places) || atc_is_stage_word(word) ||
           is_form_of(word, "intro outro ending end coda loop verse chorus bridge break breakdown "
                            "build drop part section explore exploration combat "
                            "battle fight boss calm tension tense stealth chase danger action "
                            "idle menu title victory defeat win lose credit day night");
}

bool atc_is_stage_word(const char *word) {
    return is_form_of(word, "level lvl stage phase world area zone act chapter");
}

bool atc_is_container_word(const char *word) {
    return is_form_of(word, "stem audio file wav ogg flac aiff bounce export render loop section "
                            "layer music midi full mix mixes mixdown master preview final") ||
           strcmp(word, "mp3") == 0;
}

bool atc_names_full_mix(atc_phrase phrase) {
    for (int32_t i = 0; i < phrase.count; i++) {
        if (!atc_is_among(phrase.words[i].key, "full mix fullmix mixdown master mastered stereo "
                                               "out output current preview reference ref")) {
            return false;
        }
    }
    return phrase.count > 0;
}

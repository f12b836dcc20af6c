// A new command is a verb in script.h, a row in `forms` and a call in atc_script_apply.
#include "formats/script_line.h"

#include "plan/words.h"
#include "player/command.h"

#include <float.h>

enum {
    MOST_ARGUMENTS = 4,
    MOST_FADE_BEATS = 1024,
    MOST_EVERY = 4096,
    MOST_DECIBELS = 24,
};

typedef struct line_reader {
    const atc_music *music;
    atc_reporter *reporter;
    atc_script_command *command;
} line_reader;

typedef atc_status word_reader(line_reader *reader, const atc_word *word);

#define REFUSE(reader, ...) ATC_FAIL((reader)->reporter, ATC_INVALID_DATA, __VA_ARGS__)
#define INFO_REMEDY "`attacca info` lists the music's names"

// Gives 0, every such enum's default, for an unknown word.
static int32_t find_word(const char *const *words, size_t count, const char *text) {
    for (size_t i = 1; i < count; i++) {
        if (strcmp(words[i], text) == 0) {
            return (int32_t)i;
        }
    }
    return 0;
}

static atc_status read_parameter(line_reader *reader, const atc_word *word) {
    reader->command->index = atc_music_find_parameter(reader->music, word->text);
    if (reader->command->index < 0) {
        return REFUSE(reader, "unknown-parameter", INFO_REMEDY, "there is no parameter \"%s\"",
                      word->text);
    }
    return ATC_OK;
}

static atc_status read_value(line_reader *reader, const atc_word *word) {
    atc_parameter_info parameter;
    ATC_TRY(atc_music_get_parameter(reader->music, reader->command->index, &parameter));
    reader->command->name = parameter.name;
    for (int32_t i = 0; i < parameter.label_count; i++) {
        if (strcmp(parameter.labels[i], word->text) == 0) {
            reader->command->value = (float)i;
            return ATC_OK;
        }
    }
    double value = 0;
    if (parameter.label_count > 0 && !atc_parse_number(word->text, &value)) {
        return REFUSE(reader, "unknown-label", INFO_REMEDY, "\"%s\" has no label \"%s\"",
                      parameter.name, word->text);
    }
    ATC_TRY(atc_script_read_number(reader->reporter, word->text, "the value", -FLT_MAX, FLT_MAX,
                                   &value));
    reader->command->value = (float)value;
    return ATC_OK;
}

static atc_status read_part(line_reader *reader, const atc_word *word, atc_section_kind wanted) {
    static const char *const kinds[] = {"section", "transition segment", "stinger"};
    static const char *const remedies[] = {"use the goto command", "a rule's `segment` plays it",
                                           "use the stinger command"};
    const int32_t index = atc_music_find_section(reader->music, word->text);
    if (index < 0) {
        return REFUSE(reader, "unknown-section", INFO_REMEDY, "there is no %s \"%s\"",
                      kinds[wanted], word->text);
    }
    atc_section_info section;
    ATC_TRY(atc_music_get_section(reader->music, index, &section));
    if (section.kind != wanted) {
        return REFUSE(reader, "wrong-kind", remedies[section.kind], "\"%s\" is a %s, not a %s",
                      word->text, kinds[section.kind], kinds[wanted]);
    }
    reader->command->index = index;
    reader->command->name = section.id;
    return ATC_OK;
}

static atc_status read_section(line_reader *reader, const atc_word *word) {
    return read_part(reader, word, ATC_KIND_SECTION);
}

static atc_status read_stinger(line_reader *reader, const atc_word *word) {
    return read_part(reader, word, ATC_KIND_STINGER);
}

static atc_status read_destination(line_reader *reader, const atc_word *word) {
    if (strcmp(word->text, ATC_PREVIOUS) == 0) {
        reader->command->name = ATC_PREVIOUS;
        return ATC_OK;
    }
    return read_section(reader, word);
}

static atc_status read_layer(line_reader *reader, const atc_word *word) {
    reader->command->index = atc_music_find_layer(reader->music, word->text);
    if (reader->command->index < 0) {
        return REFUSE(reader, "unknown-layer", INFO_REMEDY, "there is no layer \"%s\"", word->text);
    }
    atc_layer_info layer;
    ATC_TRY(atc_music_get_layer(reader->music, reader->command->index, &layer));
    reader->command->name = layer.id;
    return ATC_OK;
}

static atc_status read_decibels(line_reader *reader, const atc_word *word) {
    double decibels = 0;
    ATC_TRY(atc_script_read_number(reader->reporter, word->text, "the level in dB", -1000,
                                   MOST_DECIBELS, &decibels));
    reader->command->value = (float)decibels;
    return ATC_OK;
}

static atc_status read_whole(line_reader *reader, const char *text, const char *what, int32_t low,
                             int32_t high, int32_t *number) {
    uint64_t whole = 0;
    if (!atc_parse_whole(text, &whole) || whole < (uint64_t)low || whole > (uint64_t)high) {
        return REFUSE(reader, "script-range", "",
                      "the number of %s must be a whole one from %d to %d, not \"%s\"", what,
                      (int)low, (int)high, text);
    }
    *number = (int32_t)whole;
    return ATC_OK;
}

static atc_status read_every(line_reader *reader, const atc_word *word) {
    return read_whole(reader, word->text, "bars", 1, MOST_EVERY, &reader->command->timing.every);
}

static atc_status read_check(line_reader *reader, const atc_word *word) {
    return read_whole(reader, word->text, "the check", 0, INT32_MAX, &reader->command->index);
}

static atc_status read_delay(line_reader *reader, const atc_word *word) {
    return read_whole(reader, word->text, "frames", 1, ATC_MAX_DELAY, &reader->command->delay);
}

static atc_status read_quantum(line_reader *reader, const atc_word *word) {
    atc_timing *timing = &reader->command->timing;
    if (strncmp(word->text, "bars:", 5) == 0) {
        timing->quantum = ATC_QUANTUM_BARS;
        return read_every(reader, &(atc_word){.text = word->text + 5});
    }
    timing->quantum =
        (atc_quantum)find_word(atc_quantum_words, ATC_COUNT(atc_quantum_words), word->text);
    if (timing->quantum == ATC_QUANTUM_DEFAULT) {
        return REFUSE(reader, "unknown-quantum",
                      "use immediate, beat, bar, bars:N, sectionEnd or exitMarker",
                      "\"%s\" is not a quantum", word->text);
    }
    return ATC_OK;
}

static atc_status read_fade_out(line_reader *reader, const atc_word *word) {
    return atc_script_read_number(reader->reporter, word->text, "a fade's length in beats", 0,
                                  MOST_FADE_BEATS, &reader->command->timing.fade_out_beats);
}

static atc_status read_fade_in(line_reader *reader, const atc_word *word) {
    return atc_script_read_number(reader->reporter, word->text, "a fade's length in beats", 0,
                                  MOST_FADE_BEATS, &reader->command->timing.fade_in_beats);
}

static atc_status read_either_fade(line_reader *reader, const atc_word *word) {
    ATC_TRY(read_fade_out(reader, word));
    return read_fade_in(reader, word);
}

static atc_status read_curve(line_reader *reader, const atc_word *word) {
    const int32_t curve =
        find_word(atc_fade_curve_words, ATC_COUNT(atc_fade_curve_words), word->text);
    if (curve == ATC_FADE_DEFAULT) {
        return REFUSE(reader, "unknown-curve", "use linear, equalPower or exponential",
                      "\"%s\" is not a fade curve", word->text);
    }
    reader->command->timing.fade_curve = (atc_fade_curve)curve;
    return ATC_OK;
}

static atc_status read_entry(line_reader *reader, const atc_word *word) {
    const int32_t entry = find_word(atc_entry_words, ATC_ENTRY_MARKER, word->text);
    if (entry == ATC_ENTRY_DEFAULT) {
        return REFUSE(reader, "unknown-entry", "use start, sync or resume, or else marker=NAME",
                      "\"%s\" is not an entry", word->text);
    }
    reader->command->timing.entry = (atc_entry)entry;
    return ATC_OK;
}

static atc_status read_marker(line_reader *reader, const atc_word *word) {
    atc_marker_info marker;
    const int32_t section = reader->command->index;
    for (int32_t i = 0; atc_music_get_marker(reader->music, section, i, &marker) == ATC_OK; i++) {
        if (strcmp(marker.name, word->text) == 0) {
            reader->command->timing.entry_marker = marker.name;
            return ATC_OK;
        }
    }
    return REFUSE(reader, "unknown-marker", INFO_REMEDY, "\"%s\" has no marker \"%s\"",
                  reader->command->name, word->text);
}

typedef enum setting_group {
    NO_SETTINGS,
    TIMING_SETTINGS,
    ENTRY_SETTINGS, // and those of timing
} setting_group;

static const struct {
    const char *key;
    word_reader *read;
    setting_group group;
} settings[] = {
    {"every", read_every, TIMING_SETTINGS},    {"fadeOut", read_fade_out, TIMING_SETTINGS},
    {"fadeIn", read_fade_in, TIMING_SETTINGS}, {"curve", read_curve, TIMING_SETTINGS},
    {"entry", read_entry, ENTRY_SETTINGS},     {"marker", read_marker, ENTRY_SETTINGS},
};

typedef struct command_form {
    const char *word;
    const char *usage;
    int32_t required;
    setting_group settings;
    word_reader *arguments[MOST_ARGUMENTS];
} command_form;

static const command_form forms[] = {
    [ATC_SCRIPT_SET] =
        {"set", "write TIME set PARAMETER VALUE", 2, NO_SETTINGS, {read_parameter, read_value}},
    [ATC_SCRIPT_SET_NOW] = {"set-now",
                            "write TIME set-now PARAMETER VALUE",
                            2,
                            NO_SETTINGS,
                            {read_parameter, read_value}},
    [ATC_SCRIPT_GOTO] = {"goto",
                         "write TIME goto SECTION [QUANTUM [FADE]], then any of every=, fadeOut=, "
                         "fadeIn=, curve=, entry= and marker=",
                         1,
                         ENTRY_SETTINGS,
                         {read_destination, read_quantum, read_fade_out}},
    [ATC_SCRIPT_STINGER] =
        {"stinger",
         "write TIME stinger NAME [QUANTUM], then any of every=, fadeOut=, fadeIn= and curve=",
         1,
         TIMING_SETTINGS,
         {read_stinger, read_quantum}},
    [ATC_SCRIPT_PAUSE] = {"pause", "write TIME pause", 0, NO_SETTINGS, {NULL}},
    [ATC_SCRIPT_RESUME] = {"resume", "write TIME resume", 0, NO_SETTINGS, {NULL}},
    [ATC_SCRIPT_STOP] =
        {"stop",
         "write TIME stop [QUANTUM [FADE]], then any of every=, fadeOut= and curve=",
         0,
         TIMING_SETTINGS,
         {read_quantum, read_fade_out}},
    [ATC_SCRIPT_STOP_NOW] = {"stop-now", "write TIME stop-now", 0, NO_SETTINGS, {NULL}},
    [ATC_SCRIPT_PLAY] = {"play", "write TIME play [SECTION]", 0, NO_SETTINGS, {read_section}},
    [ATC_SCRIPT_VOLUME] = {"volume", "write TIME volume DB", 1, NO_SETTINGS, {read_decibels}},
    [ATC_SCRIPT_LAYER] = {"layer",
                          "write TIME layer NAME DB [QUANTUM [FADE]], then any of every=, "
                          "fadeOut=, fadeIn= and curve=",
                          2,
                          TIMING_SETTINGS,
                          {read_layer, read_decibels, read_quantum, read_either_fade}},
    [ATC_SCRIPT_RESET_RESUME] =
        {"reset-resume", "write TIME reset-resume [SECTION]", 0, NO_SETTINGS, {read_section}},
    [ATC_SCRIPT_LATE] =
        {"late", "write TIME late CHECK FRAMES", 2, NO_SETTINGS, {read_check, read_delay}},
};

static atc_status read_setting(line_reader *reader, const command_form *form,
                               const atc_word *word) {
    for (size_t i = 0; word->key != NULL && i < ATC_COUNT(settings); i++) {
        if (settings[i].group <= form->settings && strcmp(settings[i].key, word->key) == 0) {
            return settings[i].read(reader, word);
        }
    }
    return REFUSE(reader, "script-syntax", form->usage, "%s does not take \"%s%s\" here",
                  form->word, word->key != NULL ? word->key : word->text,
                  word->key != NULL ? "=" : "");
}

static atc_status check_timing(line_reader *reader) {
    atc_timing *timing = &reader->command->timing;
    if (timing->every > 0 && timing->quantum == ATC_QUANTUM_DEFAULT) {
        timing->quantum = ATC_QUANTUM_BARS;
    }
    if (timing->every > 0 && timing->quantum != ATC_QUANTUM_BARS) {
        return REFUSE(reader, "script-syntax", "write bars every=N, or bars:N",
                      "every= goes with the quantum bars only");
    }
    if (timing->every == 0 && timing->quantum == ATC_QUANTUM_BARS) {
        timing->every = 1;
    }
    if (timing->entry_marker != NULL && timing->entry != ATC_ENTRY_DEFAULT) {
        return REFUSE(reader, "script-syntax", "keep one of them",
                      "entry= and marker= both say where to enter");
    }
    return ATC_OK;
}

atc_status atc_script_read_line(const atc_words *words, const atc_music *music, int32_t sample_rate,
                                atc_reporter *reporter, atc_script_command *command) {
    *command = (atc_script_command){.index = -1, .timing = atc_timing_defaults()};
    line_reader reader = {.music = music, .reporter = reporter, .command = command};
    ATC_TRY(atc_script_read_time(reporter, &words->items[0], sample_rate, &command->frame));
    int32_t verb = 0;
    ATC_TRY(atc_script_read_verb(reporter, words, forms, ATC_COUNT(forms), sizeof *forms, &verb));
    command->verb = (atc_script_verb)verb;

    const command_form *form = &forms[command->verb];
    const atc_word *word = &words->items[2];
    const atc_word *end = words->items + words->count;
    int32_t taken = 0;
    while (word < end && word->key == NULL && taken < MOST_ARGUMENTS &&
           form->arguments[taken] != NULL) {
        ATC_TRY(form->arguments[taken++](&reader, word++));
    }
    if (taken < form->required) {
        return REFUSE(&reader, "script-syntax", form->usage, "%s lacks an argument", form->word);
    }
    for (; word < end; word++) {
        ATC_TRY(read_setting(&reader, form, word));
    }
    return check_timing(&reader);
}

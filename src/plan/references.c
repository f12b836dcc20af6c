// Declaring names, and finding what a name refers to.
#include "plan/compiler.h"

#include <stdio.h>

// A suggestion looks at every name, so only the first few unknown ones get one.
enum {
    MAX_SUGGESTIONS = 32
};

atc_status atc_keep_text(atc_compiler *compiler, const char *text, const char **kept) {
    *kept = atc_arena_copy_text(&compiler->music->arena, text);
    return *kept == NULL ? ATC_OUT_OF_MEMORY : ATC_OK;
}

atc_status atc_declare(atc_compiler *compiler, const atc_place *place, atc_names *names,
                       const char *id, int32_t index, const char **kept) {
    ATC_TRY(atc_check_given(compiler, place->parent, place->field, id));
    const int32_t earlier = atc_names_find(names, 0, id);
    if (earlier >= 0) {
        return ATC_REFUSE(compiler, place, "duplicate-id", "rename one of the two",
                          "\"%s\" is also the %s of %s[%d]", id, place->field,
                          atc_place_field(place->parent), (int)earlier);
    }
    ATC_TRY(atc_keep_text(compiler, id, kept));
    return atc_names_add(names, &compiler->music->arena, 0, *kept, index);
}

atc_status atc_declare_name(atc_compiler *compiler, atc_names *names, const char *name,
                            const char *id, int32_t index, const char **kept) {
    if (name == NULL || name[0] == '\0') {
        *kept = id;
        return ATC_OK;
    }
    ATC_TRY(atc_keep_text(compiler, name, kept));
    return atc_names_add(names, &compiler->music->arena, 0, *kept, index);
}

static const struct {
    const char *word, *id, *remedy;
} nouns[ATC_NOUN_COUNT] = {
    {"section", "unknown-section", "add it to \"sections\" or correct the name"},
    {"layer", "unknown-layer", "add it to \"layers\" or correct the name"},
    {"parameter", "unknown-parameter", "add it to \"parameters\" or correct the name"},
    {"label", "unknown-label", "add it to the parameter's \"labels\" or correct the name"},
    {"marker", "unknown-marker", "add it to the section's \"markers\" or correct the name"},
};

static void warn_unknown(atc_compiler *compiler, atc_noun noun, atc_reference reference,
                         const atc_names *names) {
    const char *nearest = compiler->unknown.count < MAX_SUGGESTIONS
                              ? atc_names_nearest(names, reference.owner, reference.name)
                              : NULL;
    char suggestion[96];
    const char *remedy = nouns[noun].remedy;
    if (nearest != NULL) {
        (void)snprintf(suggestion, sizeof suggestion, "did you mean \"%s\"?", nearest);
        remedy = suggestion;
    }
    const char *owner = NULL;
    if (noun == ATC_NOUN_LABEL) {
        owner = compiler->parameters[reference.owner].name;
    } else if (noun == ATC_NOUN_MARKER) {
        owner = compiler->plan->sections[reference.owner].id;
    }
    if (owner == NULL) {
        ATC_WARN(compiler, reference.place, nouns[noun].id, remedy, "there is no %s \"%s\", so %s",
                 nouns[noun].word, reference.name, reference.otherwise);
    } else {
        ATC_WARN(compiler, reference.place, nouns[noun].id, remedy,
                 "\"%s\" has no %s \"%s\", so %s", owner, nouns[noun].word, reference.name,
                 reference.otherwise);
    }
}

atc_status atc_resolve(atc_compiler *compiler, atc_noun noun, atc_reference reference,
                       int32_t *index) {
    const atc_names *const tables[ATC_NOUN_COUNT] = {compiler->section_names, compiler->layer_names,
                                                     compiler->parameter_names, &compiler->labels,
                                                     &compiler->markers};
    *index = atc_names_find(tables[noun], reference.owner, reference.name);
    if (*index >= 0) {
        return ATC_OK;
    }
    if (reference.name == NULL) {
        return ATC_REFUSE(compiler, reference.place, "missing-field", "give it a value",
                          "the name of a %s is missing", nouns[noun].word);
    }
    const int32_t scope = reference.owner * ATC_NOUN_COUNT + (int32_t)noun;
    if (compiler->music->partial ||
        atc_names_find(&compiler->unknown, scope, reference.name) >= 0) {
        return ATC_OK;
    }
    warn_unknown(compiler, noun, reference, tables[noun]);
    return atc_names_add(&compiler->unknown, &compiler->scratch, scope, reference.name, 0);
}

atc_status atc_resolve_section(atc_compiler *compiler, atc_section_kind kind,
                               atc_reference reference, int32_t *index) {
    static const char *const kinds[] = {"a playable section", "a transition segment", "a stinger"};
    ATC_TRY(atc_resolve(compiler, ATC_NOUN_SECTION, reference, index));
    if (*index >= 0 && compiler->plan->sections[*index].kind != kind) {
        ATC_WARN(compiler, reference.place, "wrong-kind",
                 "name another section, or change this one's \"kind\"",
                 "\"%s\" is %s and not %s, so %s", reference.name,
                 kinds[compiler->plan->sections[*index].kind], kinds[kind], reference.otherwise);
        *index = -1;
    }
    return ATC_OK;
}

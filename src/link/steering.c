#include "link/steering.h"

#include "formats/json_build.h"
#include "formats/manifest_parts.h"
#include "plan/music.h"

#include <json-c/json.h>
#include <math.h>

static const struct {
    const char *word, *subject;
} verbs[ATC_VERB_OTHER] = {
    {"play", "section"}, {"stop", NULL},         {"pause", NULL},
    {"resume", NULL},    {"set", "parameter"},   {"reset", NULL},
    {"goto", "section"}, {"stinger", "stinger"}, {"layer", "layer"},
};

static void read_arguments(const atc_json *message, atc_steer *steer) {
    static const atc_range gains = {0, 1, false, "use a gain from 0 to 1"};
    const atc_json value = atc_json_get(message, "value");
    int32_t every = 0;
    if (steer->verb == ATC_VERB_SET && atc_json_type_of(&value) == ATC_JSON_TEXT) {
        steer->label = atc_json_as_text(&value);
    } else if (steer->verb == ATC_VERB_SET) {
        atc_json_require(message, "value");
        steer->value = (float)atc_json_as_number(&value, &atc_range_value, 0);
    } else if (steer->verb == ATC_VERB_LAYER) {
        steer->value = (float)atc_json_number(message, "gain", &gains, -1);
        steer->on = atc_json_flag(message, "on", true);
    }
    atc_manifest_quantum(message, &steer->quantum, &every);
}

atc_steer atc_steer_read(const atc_json *message) {
    const char *word = atc_json_text(message, "command");
    atc_steer steer = {.verb = word == NULL ? ATC_VERB_OTHER : ATC_VERB_PLAY};
    while (steer.verb < ATC_VERB_OTHER && strcmp(word, verbs[steer.verb].word) != 0) {
        steer.verb++;
    }
    if (steer.verb != ATC_VERB_OTHER && verbs[steer.verb].subject != NULL) {
        if (steer.verb != ATC_VERB_PLAY) {
            atc_json_require(message, verbs[steer.verb].subject);
        }
        steer.name = atc_json_text(message, verbs[steer.verb].subject);
        read_arguments(message, &steer);
    }
    return steer;
}

static float decibels_of(const atc_steer *steer) {
    if (!steer->on || steer->value == 0) {
        return ATC_SILENCE_DB;
    }
    return steer->value < 0 ? 0 : 20 * log10f(steer->value);
}

static atc_status reset_parameters(atc_player *player) {
    const atc_plan *plan = &atc_player_music(player)->plan;
    for (int32_t i = 0; i < plan->parameter_count; i++) {
        ATC_TRY(atc_player_set_index(player, i, plan->parameters[i].initial));
    }
    return ATC_OK;
}

atc_status atc_steer_player(atc_player *player, const atc_steer *steer) {
    atc_timing timing = atc_timing_defaults();
    timing.quantum = steer->quantum;
    switch (steer->verb) {
    case ATC_VERB_PLAY:
        return atc_player_play(player, steer->name);
    case ATC_VERB_STOP:
        return atc_player_stop_now(player);
    case ATC_VERB_PAUSE:
        return atc_player_pause(player);
    case ATC_VERB_RESUME:
        return atc_player_resume(player);
    case ATC_VERB_SET:
        if (steer->label != NULL) {
            return atc_player_set_label(player, steer->name, steer->label);
        }
        return atc_player_set(player, steer->name, steer->value);
    case ATC_VERB_RESET:
        return reset_parameters(player);
    case ATC_VERB_GOTO:
        return atc_player_goto(player, steer->name, &timing);
    case ATC_VERB_STINGER:
        return atc_player_stinger(player, steer->name, &timing);
    case ATC_VERB_LAYER:
        return atc_player_set_layer(player, steer->name, decibels_of(steer), &timing);
    default:
        return ATC_UNSUPPORTED;
    }
}

static const char *unless_empty(const char *text) {
    return text == NULL || text[0] == '\0' ? NULL : text;
}

static void describe_pending(json_object *now, const atc_overview *overview) {
    json_object *pending =
        atc_put(now, "pending", overview->pending ? json_object_new_object() : NULL);
    atc_put_text(pending, "section", unless_empty(overview->pending_section));
    atc_put_number(pending, "rule",
                   overview->pending_rule < 0 ? NAN : (double)overview->pending_rule);
    atc_put_number(pending, "seconds",
                   overview->pending_seconds < 0 ? NAN : overview->pending_seconds);
}

const char *atc_state_word(atc_state state) {
    static const char *const words[] = {"stopped", "playing", "paused", "ending"};
    return words[state];
}

json_object *atc_describe_overview(const atc_overview *overview) {
    json_object *now = json_object_new_object();
    atc_put_text(now, "state", atc_state_word(overview->state));
    atc_put_text(now, "section", unless_empty(overview->section));
    atc_put_number(now, "seconds", overview->seconds);
    atc_put_number(now, "bar", overview->bar);
    atc_put_number(now, "beat", overview->beat);
    atc_put_number(now, "tempo", overview->tempo);
    describe_pending(now, overview);
    json_object *parameters = atc_put_list(now, "parameters");
    for (int32_t i = 0; i < overview->parameter_count; i++) {
        json_object *parameter = atc_put_object(parameters, NULL);
        atc_put_text(parameter, "name", overview->music->plan.parameters[i].name);
        atc_put_float(parameter, "target", overview->targets[i]);
        atc_put_float(parameter, "value", overview->values[i]);
    }
    json_object *layers = atc_put_list(now, "layers");
    for (int32_t i = 0; i < overview->layer_count; i++) {
        json_object *layer = atc_put_object(layers, NULL);
        atc_put_text(layer, "id", overview->music->plan.layers[i].id);
        atc_put_flag(layer, "on", overview->layer_gains[i] > 0);
        atc_put_float(layer, "gain", overview->layer_gains[i]);
        atc_put_float(layer, "cutoff", overview->layer_cutoffs[i]);
        atc_put_float(layer, "peak", overview->layer_peaks[i]);
    }
    return now;
}

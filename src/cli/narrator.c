#include "cli/narrator.h"

#include "cli/event_text.h"
#include "cli/text.h"
#include "player/player.h"

typedef struct atc_narrated_line {
    atc_event event;
    atc_sentence sentence;
} atc_narrated_line;

static void see(void *context, const atc_director *director, const atc_event *event) {
    atc_narrator *narrator = context;
    atc_narrated_line line = {.event = *event};
    atc_explain_event(&narrator->explainer, director, event, &line.sentence);
    if (line.sentence.length == 0) {
        return;
    }
    for (int32_t i = 0; event->type == ATC_EVENT_SECTION && i < director->rule_count; i++) {
        narrator->had_chance[director->rules[i]] = true;
    }
    atc_narrated_line *lines =
        atc_grow(&narrator->player->host, narrator->lines, &narrator->line_capacity,
                 narrator->line_count + 1, sizeof line);
    if (lines == NULL) {
        narrator->out_of_memory = true;
        return;
    }
    narrator->lines = lines;
    lines[narrator->line_count++] = line;
}

void atc_narrator_begin(atc_narrator *narrator, atc_player *player, FILE *out) {
    narrator->out = out;
    narrator->player = player;
    narrator->explainer.rate = player->options.sample_rate;
    player->audio.tap = (atc_tap){narrator, see};
}

static void print(const atc_narrator *narrator, const char *margin, const atc_sentence *sentence) {
    char safe[sizeof sentence->text];
    (void)atc_text_fit(safe, sizeof safe, sentence->text, INT32_MAX);
    (void)fprintf(narrator->out, "%-9s%s\n", margin, safe);
}

static void tell_of_idle_rules(const atc_narrator *narrator) {
    const atc_director *director = &narrator->player->audio.deck->director;
    for (int32_t i = 0; i < director->plan->rule_count; i++) {
        const atc_plan_rule *rule = &director->plan->rules[i];
        if (narrator->fired[i] || !rule->automatic || rule->to == -1) {
            continue;
        }
        atc_sentence sentence = {0};
        atc_say_rule(&sentence, director->plan, i);
        atc_say(&sentence, " never fired: ");
        if (!narrator->had_chance[i]) {
            atc_say(&sentence, "no section that it leads from was played");
        } else if (atc_condition_holds(&director->parameters, rule)) {
            atc_say(&sentence,
                    "it is true now, but was never the first true rule to another section");
        } else {
            atc_say_condition(&sentence, director, i, false);
        }
        atc_say(&sentence, ".");
        print(narrator, "end", &sentence);
    }
}

atc_status atc_narrator_tell(atc_narrator *narrator, int64_t end, bool last) {
    if (narrator->out_of_memory) {
        return ATC_CLI_FAIL(ATC_OUT_OF_MEMORY, NULL, "", "out of memory");
    }
    for (size_t i = 0; i < narrator->line_count; i++) {
        const atc_event *event = &narrator->lines[i].event;
        if (atc_event_precedes(event, end)) {
            char time[32];
            atc_format_duration(time, (double)event->frame / narrator->explainer.rate);
            print(narrator, time, &narrator->lines[i].sentence);
            if (event->rule >= 0) {
                narrator->fired[event->rule] = true;
            }
        }
    }
    narrator->line_count = 0;
    if (last && narrator->out != NULL) {
        tell_of_idle_rules(narrator);
    }
    return ATC_OK;
}

void atc_narrator_end(atc_narrator *narrator) {
    if (narrator->lines != NULL) {
        atc_release(&narrator->player->host, narrator->lines);
    }
}

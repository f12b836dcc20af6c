#include "engine/stage.h"

#include <math.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    LONGEST_LATENCY = 1024
};

probe_log probes;
test_host stage_host;

typedef struct probe {
    atc_effect effect;
    bool crashes;
    int32_t latency, keys;
    int64_t now;
    float line[LONGEST_LATENCY][2];
} probe;

static void delay(probe *self, float *left, float *right) {
    memcpy(self->line[(self->now + self->latency) % LONGEST_LATENCY], (float[2]){*left, *right},
           sizeof self->line[0]);
    *left = self->line[self->now % LONGEST_LATENCY][0];
    *right = self->line[self->now++ % LONGEST_LATENCY][1];
}

static float obey(probe *self, const atc_message *message) {
    if (probes.listening && probes.message_count < (int32_t)ATC_COUNT(probes.messages)) {
        probes.messages[probes.message_count] = *message;
        probes.messages[probes.message_count++].offset = (uint32_t)self->now;
    }
    self->keys += (message->type == ATC_MESSAGE_NOTE_ON) - (message->type == ATC_MESSAGE_NOTE_OFF);
    return message->type == ATC_MESSAGE_NOTE_ON ? 1 : 0;
}

static void render(void *context, const atc_instrument_block *block) {
    probe *self = context;
    size_t next = 0;
    for (size_t i = 0; i < block->frames; i++) {
        block->out[2 * i] = 0;
        while (next < block->message_count && block->messages[next].offset <= i) {
            block->out[2 * i] += obey(self, &block->messages[next++]);
        }
        block->out[2 * i + 1] = (float)self->keys;
        delay(self, &block->out[2 * i], &block->out[2 * i + 1]);
    }
    while (next < block->message_count) {
        (void)obey(self, &block->messages[next++]);
    }
}

static void locate(void *context, const atc_effect_context *music) {
    (void)context;
    if (probes.listening) {
        probes.context = *music;
    }
}

static bool is_sounding(const void *context) {
    const probe *self = context;
    for (int64_t frame = self->now; frame < self->now + self->latency; frame++) {
        if (self->line[frame % LONGEST_LATENCY][0] != 0 ||
            self->line[frame % LONGEST_LATENCY][1] != 0) {
            return true;
        }
    }
    return self->keys > 0;
}

static const char *failure(const void *context) {
    const probe *self = context;
    return self->crashes && self->now > BEAT ? "it crashed" : NULL;
}

static void destroy(void *context) {
    probes.alive--;
    free(context);
}

static void process(atc_effect *effect, const atc_effect_context *context, float *left,
                    float *right, int32_t frames) {
    (void)context;
    for (int32_t i = 0; i < frames; i++) {
        delay((probe *)effect, &left[i], &right[i]);
    }
}

static void reset_effect(atc_effect *effect) {
    memset(((probe *)effect)->line, 0, sizeof((probe *)effect)->line);
}

static bool effect_is_sounding(const atc_effect *effect) {
    return is_sounding(effect);
}

static const char *effect_failure(const atc_effect *effect) {
    return failure(effect);
}

static void destroy_effect(atc_effect *effect) {
    destroy(effect);
}

static bool version(void *context, const atc_song_plugin *plugin,
                    char text[static ATC_PLUGIN_VERSION_SIZE]) {
    (void)context;
    const bool installed = probes.version != NULL && strcmp(plugin->class_id, "absent") != 0;
    (void)snprintf(text, ATC_PLUGIN_VERSION_SIZE, "%s", installed ? probes.version : "");
    return installed;
}

static probe *start(const atc_song_plugin *plugin, const atc_effect_setup *setup,
                    char why[static 256]) {
    probe *self = version(NULL, plugin, why) ? calloc(1, sizeof *self) : NULL;
    (void)snprintf(why, 256, "%s", self == NULL ? "it is not installed" : "");
    if (self != NULL) {
        self->latency = (int32_t)strtol(plugin->state, NULL, 10);
        self->crashes = strcmp(plugin->class_id, "crash") == 0;
        if (probes.started++ == 0) {
            probes.offline = setup->offline;
        }
        probes.alive++;
    }
    return self;
}

static atc_status create_instrument(void *context, const atc_song_plugin *plugin,
                                    const atc_effect_setup *setup, atc_rack_instrument *made,
                                    char why[static 256]) {
    (void)context;
    probe *self = start(plugin, setup, why);
    if (self == NULL) {
        return ATC_NOT_FOUND;
    }
    atc_instrument_def def = atc_instrument_def_defaults();
    def.sample_rate = setup->sample_rate;
    def.context = self;
    def.render = render;
    def.is_sounding = is_sounding;
    def.destroy = destroy;
    *made = (atc_rack_instrument){NULL, self->latency, self, locate, failure};
    return atc_instrument_create(&def, &made->instrument);
}

static atc_status create_effect(void *context, const atc_song_plugin *plugin,
                                const atc_effect_setup *setup, atc_effect **effect,
                                char why[static 256]) {
    static const atc_effect_kind kind = {
        process, NULL, reset_effect, effect_is_sounding, effect_failure, destroy_effect};
    (void)context;
    probe *self = start(plugin, setup, why);
    if (self == NULL) {
        return ATC_NOT_FOUND;
    }
    const atc_status status = atc_effect_init(&self->effect, &kind, setup, self->latency);
    if (status != ATC_OK) {
        destroy(self);
        return status;
    }
    *effect = &self->effect;
    return ATC_OK;
}

const atc_plugin_provider probe_provider = {
    .version = version, .create_instrument = create_instrument, .create_effect = create_effect};

int reset_stage(void **state) {
    (void)state;
    test_host_init(&stage_host);
    memset(&probes, 0, sizeof probes);
    probes.version = "1.0";
    return 0;
}

const char *write_song(const char *name, const char *format, ...) {
    static char text[16384];
    va_list arguments;
    va_start(arguments, format);
    assert_in_range(vsnprintf(text, sizeof text, format, arguments), 1, sizeof text - 1);
    va_end(arguments);
    for (char *quote = text; (quote = strchr(quote, '\'')) != NULL;) {
        *quote = '"';
    }
    return write_text(name, text);
}

const atc_song *open_song(const char *path) {
    const atc_song *song = NULL;
    assert_ok(atc_song_open(path, NULL, &song));
    return song;
}

// Bars: intro 0, a pickup in 1, explore 2 and 3, bridge 4, combat 5 and 6, the stinger 7, outro 8.
const char *write_suite(const char *name, const char *inserts, int pitch, double fade_beats) {
    return write_song(
        name,
        "{'uid':'sng_000000000001','tempo':247,'render':{'sampleRate':8000},"
        "'master':{'volumeDb':-3},'tracks':["
        "{'id':'bass'," ORGAN ",'pan':-0.3,'clips':[{'length':34560,'notes':["
        " {'pitch':40,'start':0,'length':3840},{'pitch':43,'start':7680,'length':7680},"
        " {'pitch':45,'start':15360,'length':3000},{'pitch':47,'start':19200,'length':7680},"
        " {'pitch':52,'start':27840,'length':900},{'pitch':38,'start':30720,'length':3840}],"
        " 'events':[{'type':'bend','start':20000,'value':4000},{'type':'bend','start':27000,'value'"
        ":0},"
        "  {'type':'control','start':9000,'controller':7,'value':90}]}]},"
        "{'id':'tick','instrument':{'builtin':'zzfx','params':'[.5,0,900,,.01,.04,4]'},'clips':["
        " {'length':34560,'notes':[{'start':960,'length':100},{'start':11520,'length':100},"
        "  {'start':21120,'length':100}]}]},"
        "{'id':'lead'," ORGAN ",'layer':'lead','volumeDb':-4,'inserts':[%s],'clips':["
        " {'length':34560,'notes':[{'pitch':67,'start':6720,'length':900},"
        "  {'pitch':72,'start':7680,'length':2000},{'pitch':74,'start':13440,'length':1920},"
        "  {'pitch':76,'start':19160,'length':3000},{'pitch':%d,'start':24960,'length':1920},"
        "  {'pitch':79,'start':26880,'length':2000}]}]}],"
        "'adaptive':{'start':'intro','tailSeconds':1,"
        " 'parameters':[{'name':'heat','default':0.5,'seekSpeed':2},{'name':'area','labels':['calm'"
        ",'fight']}],"
        " 'layers':[{'id':'lead','filter':'lowpass'}],"
        " 'sections':[{'id':'intro','start':0,'end':3840,'then':'explore'},"
        "  {'id':'explore','start':7680,'end':15360,'loop':true,'pickupBeats':1},"
        "  {'id':'bridge','kind':'transition','start':15360,'end':19200},"
        "  {'id':'combat','start':19200,'end':26880,'loop':true},"
        "  {'id':'hit','kind':'stinger','start':26880,'end':30720,'pickupBeats':1,'duckDb':-6},"
        "  {'id':'outro','start':30720,'end':34560}],"
        " 'markers':[{'id':'half','name':'half','tick':21120,'exit':true,'tail':true}],"
        " 'curves':[{'layer':'lead','parameter':'heat','points':[[0,-20],[1,0]]},"
        "  {'layer':'lead','target':'cutoff','parameter':'heat','points':[[0,500],[1,3000]]}],"
        " 'transitions':[{'from':['explore'],'to':'combat','segment':'bridge','fadeOutBeats':%g,"
        "   'when':{'all':[{'parameter':'area','op':'==','value':'fight'}]}},"
        "  {'from':['combat'],'to':'explore','quantize':'exitMarker','stinger':'hit',"
        "   'when':{'all':[{'parameter':'area','op':'==','value':'calm'}]}},"
        "  {'from':['explore'],'to':'outro','quantize':'beat','fadeOutBeats':2,'fadeInBeats':2,"
        "   'fadeCurve':'equalPower'}]}}",
        inserts, pitch, fade_beats);
}

stage live_open(const char *path) {
    const atc_song *song = open_song(path);
    const atc_engine_options options = {
        .rack = {.host = &stage_host.host, .plugins = &probe_provider}};
    stage live = {0};
    assert_ok(atc_engine_create(song, &options, &live.engine));
    atc_song_release(song);
    assert_ok(atc_player_create(atc_engine_music(live.engine), NULL, &live.player));
    atc_engine_attach(live.engine, live.player);
    return live;
}

void live_edit(stage live, const char *path) {
    const atc_song *song = open_song(path);
    assert_ok(atc_engine_set_song(live.engine, song));
    atc_song_release(song);
}

void live_close(stage live) {
    atc_player_destroy(live.player);
    atc_engine_destroy(live.engine);
}

float *live_render(stage live, int64_t frames) {
    float *out = calloc((size_t)frames + 1, sizeof(float[2]));
    const int64_t allocations = stage_host.allocations;
    const int64_t held = stage_host.live_allocations;
    atc_player_render(live.player, out, (size_t)frames);
    assert_int_equal(stage_host.allocations, allocations);
    assert_int_equal(stage_host.live_allocations, held);
    return out;
}

void live_skip(stage live, int64_t frames) {
    free(live_render(live, frames));
}

double live_peak(stage live, int64_t frames) {
    float *out = live_render(live, frames);
    const double peak = audio_peak(out, frames);
    free(out);
    return peak;
}

double farthest_apart(const float *a, const float *b, int64_t frames) {
    double most = 0;
    for (int64_t i = 0; i < 2 * frames; i++) {
        const double apart = fabs((double)a[i] - b[i]);
        most = apart <= most ? most : apart;
    }
    return most;
}

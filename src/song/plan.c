// The adaptive block as a definition of music.
#include "song/song.h"

#include "base/util.h"
#include "time/edges.h"
#include "time/meter.h"

// A section says only how its grid differs from the music's.
static void set_grid(const atc_music_def *music, const atc_song_maps *maps, atc_section_def *def) {
    if (maps->tempo_count > 1) {
        def->tempo_map = maps->tempos;
        def->tempo_point_count = maps->tempo_count;
    } else if (maps->tempos[0].bpm != music->tempo) {
        def->tempo = maps->tempos[0].bpm;
    }
    if (maps->meter_count > 1) {
        def->meter_map = maps->meters;
        def->meter_point_count = maps->meter_count;
    } else if (maps->meters[0].numerator != music->numerator ||
               maps->meters[0].denominator != music->denominator) {
        def->numerator = maps->meters[0].numerator;
        def->denominator = maps->meters[0].denominator;
    }
}

static atc_section_def define_section(const atc_song *song, const atc_music_def *music,
                                      const atc_song_section *section) {
    atc_section_def def = section->def;
    set_grid(music, &section->maps, &def);
    def.length_frames =
        atc_max64(1, atc_song_section_frame(song, section, section->end, music->sample_rate));
    def.bars = section->downbeat == section->start ? section->bars : 0;
    if (section->lead < section->pickup || def.kind == ATC_KIND_STINGER) {
        def.pickup_beats = (section->downbeat - section->lead) *
                           section->maps.meters[0].denominator / (4.0 * song->ppq);
    }
    return def;
}

static atc_marker_def define_marker(const atc_song *song, const atc_song_marker *marker,
                                    int32_t sample_rate) {
    const atc_song_section *section = &song->adaptive->sections[marker->section];
    const double tick = (double)marker->tick;
    atc_marker_def def = atc_marker_def_defaults();
    def.name = marker->name;
    def.exit = marker->exit;
    def.tail_point = marker->exit && marker->tail;
    def.frame = atc_song_section_frame(song, section, tick, sample_rate);
    def.beat =
        atc_meter_map_beat_at_quarter(section->maps.meter, (tick - section->downbeat) / song->ppq);
    return def;
}

static atc_status add_markers(const atc_song *song, atc_arena *arena, atc_song_plan *plan) {
    const atc_song_adaptive *adaptive = song->adaptive;
    const size_t room = (size_t)adaptive->marker_count;
    atc_edge *order = atc_arena_allocate(arena, room, sizeof *order);
    atc_marker_def *defs = atc_arena_allocate(arena, room, sizeof *defs);
    int32_t *indexes = atc_arena_allocate(arena, room, sizeof *indexes);
    if (order == NULL || defs == NULL || indexes == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    size_t count = 0;
    for (int32_t i = 0; i < adaptive->marker_count; i++) {
        if (adaptive->markers[i].section >= 0) {
            order[count++] = (atc_edge){adaptive->markers[i].tick, i};
        }
    }
    // In this order, each section's markers lie together.
    ATC_TRY(atc_edges_sort(arena->host, order, count));
    for (size_t i = 0; i < count; i++) {
        const atc_song_marker *marker = &adaptive->markers[order[i].event];
        atc_section_def *section = &plan->sections[marker->section];
        defs[i] = define_marker(song, marker, plan->def.sample_rate);
        indexes[i] = order[i].event;
        if (section->marker_count++ == 0) {
            section->markers = plan->markers[marker->section] = &defs[i];
            plan->marker_indexes[marker->section] = &indexes[i];
        }
    }
    return ATC_OK;
}

atc_status atc_song_plan_create(const atc_song *song, int32_t sample_rate, atc_arena *arena,
                                atc_song_plan *plan) {
    const atc_song_adaptive *adaptive = song->adaptive;
    const size_t count = (size_t)adaptive->section_count;
    int64_t *pickups = atc_arena_allocate(arena, count, sizeof *pickups);
    *plan = (atc_song_plan){
        .def = atc_music_def_defaults(),
        .sections = atc_arena_allocate(arena, count, sizeof(atc_section_def)),
        .markers = atc_arena_allocate(arena, count, sizeof(atc_marker_def *)),
        .marker_indexes = atc_arena_allocate(arena, count, sizeof(const int32_t *)),
        .pickup_frames = pickups,
    };
    if (pickups == NULL || plan->sections == NULL || plan->markers == NULL ||
        plan->marker_indexes == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    atc_music_def *def = &plan->def;
    def->uid = song->uid;
    def->sample_rate = sample_rate;
    def->tempo = song->maps.tempos[0].bpm;
    def->numerator = song->maps.meters[0].numerator;
    def->denominator = song->maps.meters[0].denominator;
    def->start = adaptive->start;
    def->sections = plan->sections;
    def->section_count = adaptive->section_count;
    def->layers = adaptive->layers;
    def->layer_count = adaptive->layer_count;
    def->parameters = adaptive->parameters;
    def->parameter_count = adaptive->parameter_count;
    def->curves = adaptive->curves;
    def->curve_count = adaptive->curve_count;
    def->rules = adaptive->rules;
    def->rule_count = adaptive->rule_count;
    for (size_t i = 0; i < count; i++) {
        const atc_song_section *section = &adaptive->sections[i];
        plan->sections[i] = define_section(song, def, section);
        pickups[i] = -atc_song_section_frame(song, section, section->lead, sample_rate);
    }
    return add_markers(song, arena, plan);
}

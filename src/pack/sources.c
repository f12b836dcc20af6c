#include "pack/sources.h"

#include "base/crc.h"
#include "pack/pages.h"
#include "pack/record.h"
#include "vorbis/setup.h"

#include <stdio.h>

#define TABLE "its table of stems"

typedef struct builder {
    atc_pack *pack;
    atc_music *music;
    const atc_pack_origin *origin; // the music's copy
    atc_pack_chunk audio;
    const atc_vorbis_setup **setups;
    int32_t setup_count;

    // What is left of the room for all the stems, which thousands of them share without padding.
    atc_pack_source *stems;
    int64_t *starts;
    atc_vorbis_page *pages;
    atc_pack_place *places;
} builder;

static atc_status allocate_room(builder *self, const atc_pack_stems *table) {
    size_t pages = 0;
    for (int32_t i = 0; i < table->stem_count; i++) {
        pages += table->stems[i].index.size / ATC_PACK_PAGE_BYTES;
    }
    atc_arena *arena = &self->music->arena;
    self->stems = atc_arena_allocate(arena, (size_t)table->stem_count, sizeof *self->stems);
    self->starts = atc_arena_allocate_raw(arena, pages, sizeof *self->starts);
    self->pages = atc_arena_allocate_raw(arena, pages, sizeof *self->pages);
    self->places = atc_arena_allocate_raw(arena, pages, sizeof *self->places);
    self->music->index_bytes +=
        pages * (sizeof *self->starts + sizeof *self->pages + sizeof *self->places);
    return self->stems == NULL || self->starts == NULL || self->pages == NULL ||
                   self->places == NULL
               ? ATC_OUT_OF_MEMORY
               : ATC_OK;
}

static atc_status share_setups(builder *self, const atc_pack_stems *table) {
    atc_music *music = self->music;
    self->setup_count = table->setup_count;
    self->setups = atc_arena_allocate(&self->pack->arena, (size_t)table->setup_count,
                                      sizeof(const atc_vorbis_setup *));
    if (self->setups == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    const size_t bytes_before = music->arena.bytes;
    for (int32_t i = 0; i < table->setup_count; i++) {
        const atc_pack_bytes headers = table->setups[i].headers;
        const atc_status status = atc_vorbis_setup_share(
            &music->arena, &music->vorbis_setups, headers.data, headers.size, &self->setups[i]);
        ATC_TRY(status == ATC_UNSUPPORTED ? ATC_LIMIT_EXCEEDED : status);
    }
    music->table_bytes += music->arena.bytes - bytes_before;
    return ATC_OK;
}

// Render reads these pages where they lie, so they are checked here instead.
static void check_resident_pages(const builder *self, const atc_pack_source *stem,
                                 atc_pack_place *places) {
    const atc_source *source = &stem->paged.source;
    int32_t first_damaged = -1;
    for (int32_t i = source->page_count - 1; i >= 0; i--) {
        const uint8_t *page = self->origin->memory.data + stem->offset + places[i].offset;
        if (atc_crc32(ATC_PACK_CRC_SEED, page, stem->paged.pages[i].bytes) != places[i].crc) {
            places[i].offset = ATC_PACK_DAMAGED;
            first_damaged = i;
        }
    }
    if (first_damaged >= 0) {
        atc_report_warning(
            self->pack->reporter, "damaged-audio", "copy the pack again",
            "\"%s\" is damaged, first at %.2f s; what is lost plays as silence", source->path,
            (double)source->page_starts[first_damaged] / source->vorbis->format.rate);
    }
}

static atc_status read_index(const atc_pack_stem *stored, uint64_t room, int64_t *starts,
                             atc_vorbis_page *pages, atc_pack_place *places) {
    uint64_t end = 0;
    for (size_t i = 0; i < stored->index.size / ATC_PACK_PAGE_BYTES; i++) {
        const uint8_t *entry = stored->index.data + i * ATC_PACK_PAGE_BYTES;
        const atc_vorbis_page page = {(uint16_t)atc_get_little(entry + ATC_PACK_PAGE_SIZE, 2),
                                      (uint16_t)atc_get_little(entry + ATC_PACK_PAGE_SHARED, 2),
                                      (uint16_t)atc_get_little(entry + ATC_PACK_PAGE_LEAD, 2)};
        starts[i] = (int64_t)atc_get_little(entry, ATC_PACK_PAGE_SIZE);
        const bool follows = i == 0
                                 ? starts[i] == 0 && page.shared == 0
                                 : starts[i] > starts[i - 1] && page.shared <= pages[i - 1].bytes;
        if (!follows || starts[i] >= stored->frames || page.bytes > ATC_PAGE_BYTES ||
            page.shared > page.bytes) {
            return ATC_INVALID_DATA;
        }
        pages[i] = page;
        places[i] = (atc_pack_place){(uint32_t)(end - page.shared),
                                     (uint32_t)atc_get_little(entry + ATC_PACK_PAGE_CRC, 4)};
        end += (uint64_t)(page.bytes - page.shared);
    }
    return end <= room && end < ATC_PACK_DAMAGED ? ATC_OK : ATC_INVALID_DATA;
}

static atc_status describe_vorbis(builder *self, const atc_pack_stem *stored, uint64_t room,
                                  atc_pack_source *stem) {
    const size_t count = stored->index.size / ATC_PACK_PAGE_BYTES;
    if (count == 0 || stored->index.size % ATC_PACK_PAGE_BYTES != 0 || stored->setup < 0 ||
        stored->setup >= self->setup_count ||
        self->setups[stored->setup]->format.rate != stored->rate ||
        self->setups[stored->setup]->format.channels != stored->channels) {
        return ATC_INVALID_DATA;
    }
    ATC_TRY(read_index(stored, room, self->starts, self->pages, self->places));

    atc_source *source = &stem->paged.source;
    source->kind = ATC_SOURCE_VORBIS;
    source->ops = &atc_pack_vorbis_ops;
    source->page_count = (int32_t)count;
    source->vorbis = self->setups[stored->setup];
    source->page_starts = self->starts;
    stem->paged.pages = self->pages;
    stem->places = self->places;
    if (self->origin->memory.data != NULL) {
        source->ops = &atc_pack_resident_ops;
        check_resident_pages(self, stem, self->places);
    }
    self->starts += count;
    self->pages += count;
    self->places += count;
    return ATC_OK;
}

static atc_status describe_samples(const atc_pack_stem *stored, uint64_t room,
                                   atc_pack_source *stem) {
    const int32_t pages = atc_pcm_page_count(stored->frames);
    const int64_t bytes = stored->frames * stored->channels * atc_pack_sample_bytes(stored->codec) +
                          (int64_t)pages * ATC_PACK_CRC_BYTES;
    stem->paged.source.kind = ATC_SOURCE_PCM;
    stem->paged.source.ops = &atc_pack_sample_ops;
    stem->paged.source.page_count = pages;
    stem->salt = (uint32_t)stored->salt;
    return (uint64_t)bytes <= room ? ATC_OK : ATC_INVALID_DATA;
}

static atc_status make_source(builder *self, const atc_pack_stem *stored,
                              const atc_source **source) {
    if (stored->codec < ATC_PACK_VORBIS || stored->codec > ATC_PACK_F32) {
        return ATC_OK;
    }
    if (stored->channels < 1 || stored->channels > 2 || stored->source_rate < 1 ||
        stored->rate < 1 || stored->frames < 0 ||
        stored->frames > (int64_t)ATC_MAX_SECONDS * ATC_MAX_SAMPLE_RATE ||
        (uint64_t)stored->offset > self->audio.size) {
        return ATC_INVALID_DATA;
    }
    atc_pack_source *stem = self->stems++;
    const char *name = atc_arena_copy_text(&self->music->arena, stored->name);
    if (name == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    stem->paged.source = (atc_source){.container = self->origin,
                                      .path = name,
                                      .frames = stored->frames,
                                      .file_rate = stored->source_rate,
                                      .file_channels = stored->channels};
    stem->offset = self->audio.offset + (uint64_t)stored->offset;
    stem->codec = stored->codec;
    *source = &stem->paged.source;
    const uint64_t room = self->audio.size - (uint64_t)stored->offset;
    return stored->codec == ATC_PACK_VORBIS ? describe_vorbis(self, stored, room, stem)
                                            : describe_samples(stored, room, stem);
}

static atc_status make_sources(atc_pack *pack, atc_music *music, atc_pack_bytes bytes,
                               atc_pack_sources *loaded) {
    const atc_pack_stems *table = &loaded->table;
    ATC_TRY(atc_record_read(&pack->arena, &atc_stems_schema, bytes, &loaded->table));
    const size_t count = (size_t)table->stem_count;
    atc_pack_origin *origin = atc_arena_allocate(&music->arena, 1, sizeof *origin);
    loaded->sources = atc_arena_allocate(&pack->arena, count, sizeof(const atc_source *));
    if (origin == NULL || loaded->sources == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    *origin = pack->origin;
    builder self = {.pack = pack, .music = music, .origin = origin};
    (void)atc_pack_find(pack, ATC_PACK_AUDIO, &self.audio);
    ATC_TRY(share_setups(&self, table));
    ATC_TRY(allocate_room(&self, table));
    ATC_TRY(atc_names_reserve(&loaded->names, &pack->arena, count));
    for (int32_t i = 0; i < table->stem_count; i++) {
        const atc_pack_stem *stored = &table->stems[i];
        if (stored->name == NULL) {
            return ATC_INVALID_DATA;
        }
        ATC_TRY(make_source(&self, stored, &loaded->sources[i]));
        ATC_TRY(atc_names_add(&loaded->names, &pack->arena, 0, stored->name, i));
    }
    return ATC_OK;
}

atc_status atc_pack_sources_load(atc_pack *pack, atc_music *music, atc_pack_sources *loaded) {
    *loaded = (atc_pack_sources){0};
    atc_pack_bytes bytes = {0};
    ATC_TRY(atc_pack_load(pack, ATC_PACK_STEMS, TABLE, &bytes));
    return atc_pack_fail(pack, make_sources(pack, music, bytes, loaded), TABLE);
}

static atc_status open_source(void *context, atc_music *music, atc_reporter *reporter,
                              const char *path, int32_t sample_rate, const atc_source **source,
                              char why[static 256]) {
    (void)music;
    (void)reporter;
    const atc_pack_sources *loaded = context;
    const int32_t index = atc_names_find(&loaded->names, 0, path);
    if (index < 0) {
        return ATC_NOT_FOUND;
    }
    if (loaded->sources[index] == NULL || loaded->table.stems[index].rate != sample_rate) {
        (void)snprintf(why, 256, "it is stored in a way that this version cannot read");
        return ATC_UNSUPPORTED;
    }
    *source = loaded->sources[index];
    return ATC_OK;
}

atc_source_opener atc_pack_opener(atc_pack_sources *loaded) {
    return (atc_source_opener){loaded, open_source};
}

#include "packer/project_packer.h"

#include "arrangement/stored.h"
#include "packer/container_writer.h"
#include "packer/name_header.h"
#include "synth/channels.h"

typedef struct project_packer {
    const atc_project *project;
    atc_pack_buffer record;
    atc_pack_writer writer;
    atc_atomic_file *header;
} project_packer;

static atc_stored_project stored_form(const atc_project *project) {
    atc_stored_project stored = {.def = project->def};
    for (int32_t key = 0; key < ATC_MIDI_NUMBERS; key++) {
        if (project->def.key_cents[key] != 0) {
            stored.cent_pairs = ATC_MIDI_NUMBERS / 2;
        }
    }
    return stored;
}

static atc_status pack(project_packer *self, const char *pack_path, const char *header_path) {
    const atc_host *host = &self->project->host;
    const atc_stored_project stored = stored_form(self->project);
    ATC_TRY(atc_record_write(&self->record, &atc_stored_project_schema, &stored, NULL));
    if (header_path != NULL) {
        ATC_TRY(atc_atomic_file_open(host, header_path, &self->header));
        ATC_TRY(atc_write_project_header(self->header, header_path, self->project));
        ATC_TRY(atc_atomic_file_sync(self->header));
    }
    ATC_TRY(atc_pack_writer_open(&self->writer, host, pack_path));
    ATC_TRY(atc_pack_writer_add_table(&self->writer, ATC_PACK_PROJECT,
                                      (atc_pack_bytes){self->record.data, self->record.size}));
    ATC_TRY(atc_pack_writer_finish(&self->writer));
    return atc_pack_writer_commit(&self->writer);
}

atc_status atc_pack_project(const atc_project *project, const char *pack_path,
                            const char *header_path, uint64_t *bytes) {
    project_packer self = {.project = project, .record = {.host = &project->host}};
    atc_status status = pack(&self, pack_path, header_path);
    if (status == ATC_OK && self.header != NULL) {
        status = atc_atomic_file_commit(self.header);
    } else {
        atc_atomic_file_abort(self.header);
    }
    if (status == ATC_OUT_OF_MEMORY) {
        atc_report_out_of_memory(&(atc_reporter){.host = &project->host, .file = pack_path});
    }
    *bytes = self.writer.size;
    atc_pack_writer_close(&self.writer);
    atc_release(&project->host, self.record.data);
    return status;
}

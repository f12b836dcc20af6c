// What a MIDI file is played on.
#include "attacca/sampler.h"
#include "cli/find_bank.h"
#include "cli/midi_piece.h"
#include "cli/text.h"
#include "device/midi_port.h"

static atc_status open_port(const atc_piece_request *request, int32_t sample_rate,
                            atc_instrument **instrument) {
    if (request->soundfont != NULL || request->dry || request->gain_db != 0 ||
        request->plugin != NULL) {
        return ATC_CLI_FAIL(ATC_INVALID_ARGUMENT, NULL, "leave them out",
                            "--soundfont, --plugin, --dry and --gain do not apply to --midi-out");
    }
    atc_reporter reporter = {.host = &(atc_host){.report = atc_report_to_stderr}};
    return atc_midi_port_open(request->midi_out, sample_rate, &reporter, instrument);
}

static atc_status open_sampler(const atc_piece_request *request, const atc_message *messages,
                               size_t message_count, int32_t sample_rate,
                               atc_instrument **instrument) {
    char installed[4096];
    if (request->soundfont == NULL) {
        ATC_TRY(atc_installed_bank(installed));
    }
    const char *path = request->soundfont != NULL ? request->soundfont : installed;
    atc_bank_options reading = atc_bank_options_defaults();
    reading.host = request->host;
    reading.cpu = request->cpu;
    reading.on_demand = true;
    atc_bank *bank = NULL;
    ATC_TRY(atc_bank_open(path, &reading, &bank));
    atc_sampler_options options = atc_sampler_options_defaults();
    options.sample_rate = sample_rate;
    options.gain_db += (float)request->gain_db;
    options.dry = request->dry;
    options.cpu = request->cpu;
    options.seed = request->seed;
    atc_status status = atc_bank_load_for(bank, messages, message_count);
    if (status == ATC_OK) {
        status = atc_sampler_create(bank, &options, instrument);
    }
    atc_bank_close(bank);
    return status;
}

atc_status atc_midi_choose_instrument(const atc_piece_request *request, const atc_message *messages,
                                      size_t message_count, int32_t sample_rate,
                                      atc_instrument **instrument) {
    if (request->midi_out != NULL) {
        return open_port(request, sample_rate, instrument);
    }
    return open_sampler(request, messages, message_count, sample_rate, instrument);
}

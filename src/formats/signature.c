#include "formats/signature.h"

#include "base/util.h"
#include "pack/container.h"
#include "plan/music.h"

static bool is_audio(const char *signature) {
    static const char *const marks[] = {"RIFF", "RF64", "FORM", "fLaC", "OggS", "ID3"};
    for (size_t i = 0; i < ATC_COUNT(marks); i++) {
        if (memcmp(signature, marks[i], strlen(marks[i])) == 0) {
            return true;
        }
    }
    return false;
}

atc_status atc_is_pack(const atc_host *host, const char *path, bool *is_pack) {
    static const char suffix[] = ".mpack";
    const size_t length = strlen(path);
    *is_pack = length >= strlen(suffix) && !strcmp(path + length - strlen(suffix), suffix);
    if (*is_pack) {
        return ATC_OK;
    }
    atc_reporter reporter = {.host = host, .file = path};
    char signature[ATC_PACK_SIGNATURE_BYTES] = {0};
    atc_file file;
    atc_status status = atc_file_open(host, path, &file);
    if (status == ATC_OK && file.size >= sizeof signature) {
        status = atc_file_read(&file, 0, signature, sizeof signature);
    }
    char form[4] = {0};
    const bool is_bank = status == ATC_OK && memcmp(signature, "RIFF", 4) == 0 &&
                         file.size >= 8 + sizeof form &&
                         atc_file_read(&file, 8, form, sizeof form) == ATC_OK &&
                         memcmp(form, "sfbk", sizeof form) == 0;
    atc_file_close(&file);
    if (status == ATC_OK && is_bank) {
        return ATC_FAIL(&reporter, ATC_INVALID_DATA, "not-a-manifest",
                        "play a MIDI file through it with --soundfont, or name it in a song",
                        "this is a SoundFont, which holds sounds but no music");
    }
    if (status == ATC_OK && is_audio(signature)) {
        return ATC_FAIL(&reporter, ATC_INVALID_DATA, "not-a-manifest",
                        "`attacca import` its folder to make a .mmusic that plays it",
                        "this is an audio file, which can only be a stem");
    }
    *is_pack = memcmp(signature, ATC_PACK_MAGIC, sizeof signature) == 0;
    return atc_explain_memory(
        host, path, atc_pack_fail(&(atc_pack){.reporter = &reporter}, status, "the file"));
}

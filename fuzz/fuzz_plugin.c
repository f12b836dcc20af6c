// The input is what the plugin cache says of one bundle, and then a plugin's state in a song. No
// plugin is ever started.
#include "plugin_state.h"

#include "base/host.h"
#include "plugin/bundles.h"
#include "plugin/catalog.h"

#include <sys/stat.h>
#include <unistd.h>

static char folder[] = "/tmp/attacca-fuzz-XXXXXX";
static char bundle[64], cache_folder[64], cache[96], absent[64];
static char stamp[64];

static void remove_folder(void) {
    (void)(remove(cache) + remove(cache_folder) + remove(bundle) + remove(folder));
}

static void make_folder(void) {
    FUZZ_CHECK(mkdtemp(folder) != NULL && atexit(remove_folder) == 0);
    (void)snprintf(bundle, sizeof bundle, "%s/one.clap", folder);
    (void)snprintf(absent, sizeof absent, "%s/no-program", folder);
    (void)snprintf(cache_folder, sizeof cache_folder, "%s/attacca", folder);
    (void)snprintf(cache, sizeof cache, "%s/plugins.json", cache_folder);
    FILE *file = fopen(bundle, "w");
    FUZZ_CHECK(file != NULL && fclose(file) == 0 && mkdir(cache_folder, 0700) == 0);
    FUZZ_CHECK(setenv("XDG_CACHE_HOME", folder, 1) == 0 && setenv("CLAP_PATH", folder, 1) == 0 &&
               unsetenv("VST3_PATH") == 0);
    atc_host host;
    atc_arena arena = {.host = &host};
    atc_bundle *found = NULL;
    FUZZ_CHECK(atc_host_resolve(NULL, &host) == ATC_OK &&
               atc_bundles_find(false, &arena, &found) == ATC_OK && found != NULL);
    memcpy(stamp, found->stamp, sizeof stamp);
    atc_arena_free(&arena);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (stamp[0] == '\0') {
        make_folder();
    }
    (void)remove(cache);
    FILE *file = fopen(cache, "w");
    FUZZ_CHECK(file != NULL && fprintf(file, "{\"%s\":{\"stamp\":\"%s\",", bundle, stamp) > 0);
    FUZZ_CHECK(fwrite(data, 1, size, file) == size && fputs("}}", file) >= 0 && fclose(file) == 0);

    atc_plugins_options options = atc_plugins_options_defaults();
    options.program = absent;
    options.standard_folders = false;
    atc_plugins *plugins = NULL;
    atc_plugin_list list;
    FUZZ_CHECK(atc_plugins_create(&options, &plugins) == ATC_OK);
    FUZZ_CHECK(atc_plugins_list(plugins, ATC_SCAN_CHANGED, &list) == ATC_OK);
    for (int32_t i = 0; i < list.count; i++) {
        FUZZ_CHECK(strcmp(list.plugins[i].path, bundle) == 0 && list.plugins[i].name != NULL);
    }
    atc_plugins_destroy(plugins);
    fuzz_plugin_state(data, size);
    return 0;
}

#include "editor/plugins.h"

#include "editor/routes.h"

void atc_editor_plugins_open(atc_editor *editor) {
    (void)editor;
}
void atc_editor_plugins_close(atc_editor *editor) {
    (void)editor;
}
void atc_editor_plugins_tend(atc_editor *editor) {
    (void)editor;
}
void atc_editor_plugins_store(atc_editor *editor) {
    (void)editor;
}

atc_status atc_route_plugins(atc_call *call) {
    (void)atc_put_list(call->reply, "instruments");
    (void)atc_put_list(call->reply, "effects");
    return ATC_OK;
}

atc_status atc_route_plugin(atc_call *call) {
    return ATC_REFUSE(call, "plugin-missing", "", "this build hosts no plugins");
}

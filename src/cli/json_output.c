#include "cli/json_output.h"

#include <stdio.h>

void atc_output_put(json_object *object, const char *key, json_object *value) {
    if (object == NULL || json_object_object_add(object, key, value) != 0) {
        json_object_put(value);
    }
}

void atc_output_append(json_object *array, json_object *value) {
    if (array == NULL || json_object_array_add(array, value) != 0) {
        json_object_put(value);
    }
}

json_object *atc_output_number(double value, int digits) {
    char spelling[32];
    (void)snprintf(spelling, sizeof spelling, "%.*g", digits, value);
    return json_object_new_double_s(value, spelling);
}

atc_status atc_output_print(json_object *root) {
    const int style =
        JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED | JSON_C_TO_STRING_NOSLASHESCAPE;
    const char *json = root == NULL ? NULL : json_object_to_json_string_ext(root, style);
    if (json != NULL) {
        (void)puts(json);
    }
    json_object_put(root);
    return json == NULL ? ATC_OUT_OF_MEMORY : ATC_OK;
}

#include "formats/json_build.h"

#include "base/number.h"

#include <json-c/json.h>
#include <math.h>

json_object *atc_json_new_number(double value) {
    if (value == floor(value) && fabs(value) < 1e15) {
        return json_object_new_int64((int64_t)value);
    }
    const atc_spelled_number spelling = atc_spell_number(value);
    return json_object_new_double_s(value, spelling.text);
}

json_object *atc_put(json_object *parent, const char *key, json_object *value) {
    if (parent == NULL || (key == NULL ? json_object_array_add(parent, value)
                                       : json_object_object_add(parent, key, value)) != 0) {
        json_object_put(value);
        return NULL;
    }
    return value;
}

json_object *atc_put_object(json_object *parent, const char *key) {
    return atc_put(parent, key, json_object_new_object());
}

json_object *atc_put_list(json_object *parent, const char *key) {
    return atc_put(parent, key, json_object_new_array());
}

void atc_put_text(json_object *parent, const char *key, const char *text) {
    (void)atc_put(parent, key, text == NULL ? NULL : json_object_new_string(text));
}

void atc_put_flag(json_object *parent, const char *key, bool flag) {
    (void)atc_put(parent, key, json_object_new_boolean(flag));
}

void atc_put_number(json_object *parent, const char *key, double number) {
    (void)atc_put(parent, key, isfinite(number) ? atc_json_new_number(number) : NULL);
}

void atc_put_float(json_object *parent, const char *key, float number) {
    double shortest = number;
    int64_t scale = 1;
    while (isfinite(number) && scale <= 1000000000000) {
        const double rounded = round(number * (double)scale) / (double)scale;
        if ((float)rounded == number) {
            shortest = rounded;
            break;
        }
        scale *= 10;
    }
    atc_put_number(parent, key, shortest);
}

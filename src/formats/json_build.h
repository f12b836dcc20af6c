// Builds JSON trees. Each call adds to an object or, with a null key, to a list. When memory runs
// out the value is left out, and so is whatever would have gone into it.
#ifndef ATC_FORMATS_JSON_BUILD_H
#define ATC_FORMATS_JSON_BUILD_H

#include "attacca/base.h"

struct json_object;

// A number with the shortest spelling that reads back exactly. Null when memory runs out.
struct json_object *atc_json_new_number(double value);

// Takes `value` over, and gives it back for filling. A null one is JSON's null.
struct json_object *atc_put(struct json_object *parent, const char *key, struct json_object *value);
struct json_object *atc_put_object(struct json_object *parent, const char *key);
struct json_object *atc_put_list(struct json_object *parent, const char *key);

// A null text, and a number that is not finite, become null.
void atc_put_text(struct json_object *parent, const char *key, const char *text);
void atc_put_flag(struct json_object *parent, const char *key, bool flag);
void atc_put_number(struct json_object *parent, const char *key, double number);

// With no more digits than a float needs: 0.1F is 0.1.
void atc_put_float(struct json_object *parent, const char *key, float number);

#endif

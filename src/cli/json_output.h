// Builds the JSON that a command prints. When memory runs out, objects are null and what would go
// into them is dropped.
#ifndef ATC_CLI_JSON_OUTPUT_H
#define ATC_CLI_JSON_OUTPUT_H

#include "attacca/base.h"

#include <json.h>

// These take the value over.
void atc_output_put(json_object *object, const char *key, json_object *value);
void atc_output_append(json_object *array, json_object *value);

// With at most this many significant digits.
json_object *atc_output_number(double value, int digits);

// Prints it on standard output, and frees it.
atc_status atc_output_print(json_object *root);

#endif

// The parameter tables, and their copy in the manual. ATC_REWRITE_DOCS=1 rewrites that copy.
#include "effects/catalog.h"

#include "support/testing.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MANUAL ATC_SOURCE_DIR "/docs/effects.md"

TEST(every_parameter_is_found_by_its_id_and_has_a_usable_range) {
    for (int32_t i = 0; i < ATC_EFFECT_TYPE_COUNT; i++) {
        const atc_effect_type *type = &atc_effect_types[i];
        assert_ptr_equal(atc_effect_type_find(type->id), type);
        assert_in_range(type->parameter_count, 1, ATC_EFFECT_MAX_PARAMETERS);
        assert_int_equal(atc_effect_parameter_find(type, "colour"), -1);
        for (int32_t k = 0; k < type->parameter_count; k++) {
            const atc_effect_parameter *parameter = &type->parameters[k];
            assert_int_equal(atc_effect_parameter_find(type, parameter->id), k);
            assert_true(!parameter->logarithmic || parameter->minimum > 0);
            const double usual = parameter->default_value;
            assert_near(atc_effect_parameter_clamp(parameter, usual), usual, 0);
            assert_near(atc_effect_parameter_clamp(parameter, NAN), usual, 0);
            assert_near(atc_effect_parameter_clamp(parameter, INFINITY), parameter->maximum, 0);
            assert_near(atc_effect_parameter_clamp(parameter, -1e9), parameter->minimum, 0);
            assert_near(atc_effect_parameter_clamp(parameter, parameter->minimum + 0.75),
                        parameter->minimum + (parameter->control == ATC_EFFECT_NUMBER ? 0.75 : 1),
                        0);
        }
    }
    assert_null(atc_effect_type_find("EQ"));
}

static void print_range(FILE *out, const atc_effect_parameter *parameter) {
    if (parameter->control == ATC_EFFECT_NUMBER) {
        (void)fprintf(out, "%g to %g%s%s", parameter->minimum, parameter->maximum,
                      parameter->unit[0] != '\0' ? " " : "", parameter->unit);
        return;
    }
    for (int32_t i = 0; i <= (int32_t)parameter->maximum; i++) {
        const char *toggled = i == 0 ? "off" : "on";
        (void)fprintf(out, "%s`%d` %s", i > 0 ? ", " : "", i,
                      parameter->control == ATC_EFFECT_CHOICE ? parameter->choices[i] : toggled);
    }
}

static void print_table(FILE *out, const atc_effect_type *type) {
    (void)fputs("| Parameter | Control | Values | Default |\n|---|---|---|---|\n", out);
    for (int32_t i = 0; i < type->parameter_count; i++) {
        const atc_effect_parameter *parameter = &type->parameters[i];
        (void)fprintf(out, "| `%s` | %s | ", parameter->id, parameter->label);
        print_range(out, parameter);
        (void)fprintf(out, " | %g |\n", parameter->default_value);
    }
}

// Copies the manual, with the first table under each effect's heading made afresh.
static void print_manual(FILE *out, const char *manual) {
    for (int32_t i = 0; i < ATC_EFFECT_TYPE_COUNT; i++) {
        const atc_effect_type *type = &atc_effect_types[i];
        char heading[64];
        (void)snprintf(heading, sizeof heading, "\n## %s (`%s`)\n", type->name, type->id);
        const char *section = strstr(manual, heading);
        const char *table = section != NULL ? strstr(section, "\n|") : NULL;
        if (table == NULL) {
            fail_msg("the manual has no table under%s", heading);
            return;
        }
        (void)fprintf(out, "%.*s\n", (int)(table - manual), manual);
        print_table(out, type);
        const char *end = strstr(table, "|\n\n");
        manual = end != NULL ? end + 2 : "";
    }
    (void)fputs(manual, out);
}

TEST(the_manual_has_the_same_tables) {
    char *manual = read_bytes(MANUAL, NULL);
    char *fresh = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&fresh, &size);
    assert_non_null(out);
    print_manual(out, manual);
    assert_int_equal(fclose(out), 0);
    if (getenv("ATC_REWRITE_DOCS") != NULL) {
        out = fopen(MANUAL, "w");
        assert_non_null(out);
        assert_true(fputs(fresh, out) >= 0);
        assert_int_equal(fclose(out), 0);
    } else if (strcmp(fresh, manual) != 0) {
        fail_msg("%s is out of date: run this test with ATC_REWRITE_DOCS=1", MANUAL);
    }
    free(fresh);
    free(manual);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_parameter_is_found_by_its_id_and_has_a_usable_range),
        cmocka_unit_test(the_manual_has_the_same_tables),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

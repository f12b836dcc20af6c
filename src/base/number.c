#include "base/number.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define DIGITS "0123456789"

// strtod takes its decimal point from the locale, so it is given the digits and an exponent alone.
bool atc_parse_number(const char *text, double *number) {
    const char *whole = text + (*text == '-' || *text == '+' ? 1 : 0);
    const size_t whole_digits = strspn(whole, DIGITS);
    const char *fraction = whole + whole_digits + (whole[whole_digits] == '.' ? 1 : 0);
    const size_t fraction_digits = strspn(fraction, DIGITS);
    const char *rest = fraction + fraction_digits;
    long exponent = 0;
    if (*rest == 'e' || *rest == 'E') {
        const char *power = rest + (rest[1] == '-' || rest[1] == '+' ? 2 : 1);
        const size_t power_digits = strspn(power, DIGITS);
        if (power_digits == 0 || power_digits > 4) {
            return false;
        }
        exponent = strtol(rest + 1, NULL, 10);
        rest = power + power_digits;
    }
    char plain[128];
    if (*rest != '\0' || whole_digits + fraction_digits == 0 || rest - text > 100) {
        return false;
    }
    (void)snprintf(plain, sizeof plain, "%s%.*s%.*se%ld", *text == '-' ? "-" : "",
                   (int)whole_digits, whole, (int)fraction_digits, fraction,
                   exponent - (long)fraction_digits);
    *number = strtod(plain, NULL);
    return isfinite(*number);
}

atc_spelled_number atc_spell_number(double number) {
    atc_spelled_number spelled;
    int digits = 15;
    do {
        (void)snprintf(spelled.text, sizeof spelled.text, "%.*g", digits, number == 0 ? 0 : number);
    } while (digits++ < 17 && strtod(spelled.text, NULL) != number);
    char *point = spelled.text + strspn(spelled.text, "-" DIGITS);
    if (*point != '\0' && *point != 'e') {
        const char *fraction = point + strcspn(point, DIGITS);
        memmove(point + 1, fraction, strlen(fraction) + 1);
        *point = '.';
    }
    return spelled;
}

// The built-in effects, as inserts.
#ifndef ATC_EFFECTS_BUILTIN_H
#define ATC_EFFECTS_BUILTIN_H

#include "effects/catalog.h"
#include "effects/effect.h"

// With every parameter at its default. `type` is one of atc_effect_types.
atc_status atc_builtin_effect_create(const atc_effect_type *type, const atc_effect_setup *setup,
                                     atc_effect **effect);

#endif

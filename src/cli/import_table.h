// What an import found and changed, in a musician's words.
#ifndef ATC_CLI_IMPORT_TABLE_H
#define ATC_CLI_IMPORT_TABLE_H

#include "import/import.h"

void atc_print_import(const atc_import *import);

#endif

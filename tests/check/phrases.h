// Sections without audio, and rules between them, for check_piece.
#ifndef ATC_TESTS_PHRASES_H
#define ATC_TESTS_PHRASES_H

#define LOOP(id) "{'id': '" id "', 'bars': 2, 'loop': true}"
#define TWO "'sections': [" LOOP("a") "," LOOP("b") "],"
#define THREE "'sections': [" LOOP("a") "," LOOP("b") "," LOOP("c") "],"
#define IS(name, op, value) "{'parameter': '" name "', 'op': '" op "', 'value': " #value "}"
#define RULE(to, all) "{'to': '" to "', 'when': {'all': [" all "]}}"
#define FROM(from, to, all) "{'from': '" from "', 'to': '" to "', 'when': {'all': [" all "]}}"
#define RULES(list) "'transitions': [" list "]"

#endif

// A table of 256 floats that factors by the octal digits of its index, as a geometric series does.
// A code path may read an entry or multiply its factors: the bits are the same.
#ifndef ATC_DSP_PRODUCT_TABLE_H
#define ATC_DSP_PRODUCT_TABLE_H

typedef struct atc_product_table {
    float low[8], middle[8], high[4];
    float products[256];
} atc_product_table;

// Fills `products` from the factors.
static inline void atc_product_table_multiply(atc_product_table *table) {
    for (int i = 0; i < 256; i++) {
        table->products[i] = table->low[i % 8] * table->middle[i / 8 % 8] * table->high[i / 64];
    }
}

#endif

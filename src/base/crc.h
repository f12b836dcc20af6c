// CRC-32 as Ogg defines it: polynomial 0x04C11DB7, most significant bit first, nothing inverted.
#ifndef ATC_BASE_CRC_H
#define ATC_BASE_CRC_H

#include <stddef.h>
#include <stdint.h>

// Continues `crc` over more bytes. Ogg starts from 0, for which zeros give 0; start from another
// value if a range that has been wiped, checksum and all, must not pass.
uint32_t atc_crc32(uint32_t crc, const void *bytes, size_t size);

#endif

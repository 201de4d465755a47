#include "record/python/lines.h"

/* Each pair of bytes gives the distance to an instruction, and the change of line there. */
static int64_t change_by_start(LineTable table, int64_t offset) {
    int64_t change = 0;
    for (const uint8_t *pair = table.start; table.end - pair >= 2 && (offset -= pair[0]) >= 0;
         pair += 2)
        change += (int8_t)pair[1];
    return change;
}

/* Each pair gives the length of a range of instructions, and the change of line at its start. */
static int64_t change_by_range(LineTable table, int64_t offset) {
    enum { NO_LINE = INT8_MIN };
    int64_t change = 0;
    for (const uint8_t *pair = table.start; table.end - pair >= 2 && offset >= 0; pair += 2) {
        change += (int8_t)pair[1] == NO_LINE ? 0 : (int8_t)pair[1];
        offset -= pair[0];
    }
    return change;
}

/* Six bits to a byte, lowest first, and the lowest of all is the sign. */
static int64_t signed_number(const uint8_t *next, const uint8_t *end) {
    enum { BITS = 6, GOES_ON = 1 << BITS };
    uint64_t number = 0;
    for (unsigned shift = 0; next < end && shift < 32; shift += BITS) {
        number |= (uint64_t)(*next % GOES_ON) << shift;
        if (!(*next++ & GOES_ON))
            break;
    }
    return number & 1 ? -(int64_t)(number >> 1) : (int64_t)(number >> 1);
}

/* Only an entry's first byte has its top bit set. It holds the form and the number of words. */
static int64_t change_with_columns(LineTable table, int64_t offset) {
    enum { FIRST_BYTE = 0x80, SAME_LINE = 10, WITH_NUMBER = 13, NO_LINE = 15, WORD_BYTES = 2 };
    int64_t change = 0;
    for (const uint8_t *entry = table.start; entry < table.end && offset >= 0; entry++) {
        if (!(*entry & FIRST_BYTE))
            continue;
        int form = *entry >> 3 & 15;
        if (form > SAME_LINE && form < NO_LINE)
            change += form < WITH_NUMBER ? form - SAME_LINE : signed_number(entry + 1, table.end);
        offset -= (int64_t)((*entry & 7) + 1) * WORD_BYTES;
    }
    return change;
}

uint32_t line_of_instruction(LineTable table, int64_t offset) {
    int64_t change = table.format == LINES_BY_START   ? change_by_start(table, offset)
                     : table.format == LINES_BY_RANGE ? change_by_range(table, offset)
                                                      : change_with_columns(table, offset);
    int64_t line = table.first_line + change;
    return line < 1 || line > INT32_MAX ? 1 : (uint32_t)line;
}

#include "report/formats/xml/numbers.h"

#include "base/base.h"
#include "report/model/redundancy.h"

#include <endian.h>
#include <string.h>

typedef unsigned __int128 Wide;

/* Eight digits are written at once, as the bytes of one word with the first digit lowest. */
#define EACH_BYTE(byte) (0x0101010101010101U * (byte))
#define EIGHT_DIGITS UINT64_C(100000000)

INLINE uint64_t split_digits(uint64_t number) {
    uint64_t fours = number / 10000 | number % 10000 << 32;
    uint64_t hundreds = (fours * 10486 >> 20) & 0x0000007f0000007fU;
    uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
    uint64_t tens = (twos * 103 >> 10) & 0x000f000f000f000fU;
    return tens | (twos - 10 * tens) << 8;
}

INLINE char *put_digits(char *to, uint64_t digits, unsigned count) {
    uint64_t text = htole64((digits + EACH_BYTE('0')) >> 8 * (8 - count));
    memcpy(to, &text, sizeof text);
    return to + count;
}

INLINE char *put_short(char *to, uint64_t number) {
    uint64_t digits = split_digits(number);
    return put_digits(to, digits, 8 - (unsigned)__builtin_ctzll(digits | 1ULL << 56) / 8);
}

INLINE char *put_last_eight(char *to, uint64_t number) {
    return put_digits(to, split_digits(number % EIGHT_DIGITS), 8);
}

INLINE char *put_count(char *to, uint64_t number) {
    if (number < 10) { /* as half of a row's are */
        *to = (char)('0' + number);
        return to + 1;
    }
    if (number < EIGHT_DIGITS)
        return put_short(to, number);
    uint64_t upper = number / EIGHT_DIGITS;
    to = upper < EIGHT_DIGITS ? put_short(to, upper)
                              : put_last_eight(put_short(to, upper / EIGHT_DIGITS), upper);
    return put_last_eight(to, number);
}

static char *put_wide(char *to, Wide number) {
    if (number <= UINT64_MAX)
        return put_count(to, (uint64_t)number);
    return put_last_eight(put_wide(to, number / EIGHT_DIGITS), (uint64_t)(number % EIGHT_DIGITS));
}

enum { MOST_WIDE_DIGITS = 38 }; /* enough for any whole_squares() */

INLINE char *put_field(char *to, const Field *field, const void *record) {
    const void *at = (const char *)record + field->offset;
    switch (field->type) {
    case FIELD_COUNT:
        return put_count(to, *(const uint64_t *)at);
    case FIELD_SQUARES: {
        double squares = whole_squares(*(const double *)at);
        return squares < 0x1p63 ? put_count(to, (uint64_t)(int64_t)squares)
                                : put_wide(to, (Wide)squares);
    }
    case FIELD_BOOL:
        return put_count(to, *(const bool *)at);
    case FIELD_BELOW:
        return put_count(to, *(const uint32_t *)at);
    default: {
        int64_t number = *(const int32_t *)at;
        *to = '-';
        return put_count(to + (number < 0), (uint64_t)(number < 0 ? -number : number));
    }
    }
}

char *format_field(char *to, const Field *field, const void *record) {
    return put_field(to, field, record);
}

/* Whether the field has the value that its absence stands for. */
INLINE bool is_default(const Field *field, const void *record) {
    const void *at = (const char *)record + field->offset;
    switch (field->type) {
    case FIELD_COUNT:
        return !*(const uint64_t *)at;
    case FIELD_SQUARES:
        return !whole_squares(*(const double *)at);
    case FIELD_BOOL:
        return !*(const bool *)at;
    case FIELD_ID:
        return false;
    default:
        return *(const uint32_t *)at == (field->type == FIELD_OPTIONAL_ID ? NO_ID : 0);
    }
}

INLINE bool names_a_path(const Field *field) {
    return (field->type == FIELD_ID || field->type == FIELD_OPTIONAL_ID) &&
           field->limit == offsetof(Profile, paths.count);
}

INLINE Id id_in(const Field *field, const void *record) {
    return *(const Id *)((const char *)record + field->offset);
}

INLINE bool starts_with_path(const Columns *columns) {
    return columns->fields[0].type == FIELD_ID && names_a_path(columns->fields);
}

Abbreviations abbreviations_for(const RowTable *table, const Columns *columns, const void *above,
                                const void *record) {
    bool is_cell = table->offset == offsetof(RankDetail, cells);
    return (Abbreviations){is_cell ? cell_redundancies(record) : 0, starts_with_path(columns),
                           starts_with_path(columns) ? id_in(columns->fields, above) : 0};
}

/* Paths are numbered as they are first met, so a row mostly names those next to the row above. */
INLINE char *put_abbreviated(char *to, const Field *field, const void *record,
                             Abbreviations signs) {
    enum { NEAR = 99 };
    if (signs.redundant >> field->quantity & 1) {
        *to = '*';
        return to + 1;
    }
    if (!signs.has_base || !names_a_path(field) || id_in(field, record) == NO_ID)
        return put_field(to, field, record);
    int64_t distance = (int64_t)id_in(field, record) - signs.base;
    if (distance > NEAR || distance < -NEAR)
        return put_field(to, field, record);
    *to = distance < 0 ? '~' : '+';
    return put_short(to + 1, (uint64_t)(distance < 0 ? -distance : distance));
}

char *format_row(char *to, const Columns *columns, const void *record, Abbreviations signs) {
    const Field *end = columns->fields + columns->count;
    while (end > columns->fields + 1 && is_default(end - 1, record))
        end--;
    bool is_plain = !signs.redundant && !signs.has_base;
    for (const Field *field = columns->fields; field < end; field++) {
        to = is_plain ? put_field(to, field, record) : put_abbreviated(to, field, record, signs);
        *to++ = ' ';
    }
    to[-1] = ';';
    *to++ = '\n';
    return to;
}

enum { USUAL_DIGITS = 18 }; /* that an int64_t can always hold */

INLINE bool is_digit(char character) { return (unsigned)(character - '0') < 10; }

INLINE int64_t take_usual_number(const char *text, unsigned *length) {
    int64_t number = 0;
    unsigned count = 0;
    for (; count < USUAL_DIGITS && is_digit(text[count]); count++)
        number = 10 * number + (text[count] - '0');
    *length = count;
    return number;
}

/* Goes on with a number that has the usual digits or more. */
static const char *take_long_number(const char *text, Wide number, FieldType type, void *at) {
    for (unsigned length = USUAL_DIGITS; is_digit(*text); text++) {
        if (++length > MOST_WIDE_DIGITS)
            return NULL;
        number = 10 * number + (unsigned)(*text - '0');
    }
    if (type == FIELD_SQUARES)
        *(double *)at = (double)number;
    else if (type == FIELD_COUNT && number <= UINT64_MAX)
        *(uint64_t *)at = (uint64_t)number;
    else
        return NULL;
    return text;
}

INLINE const char *take_field(const char *text, const Field *field, Bounds bounds, void *record) {
    void *at = (char *)record + field->offset;
    FieldType type = field->type;
    bool negative = type != FIELD_COUNT && type != FIELD_SQUARES && *text == '-';
    unsigned length;
    int64_t number = take_usual_number(text + negative, &length);
    text += negative + length;
    if (length == 0)
        return NULL;
    if (length == USUAL_DIGITS)
        return take_long_number(text, (Wide)number, type, at);
    if (type == FIELD_COUNT) {
        *(uint64_t *)at = (uint64_t)number;
    } else if (type == FIELD_SQUARES) {
        *(double *)at = (double)number;
    } else {
        number = negative ? -number : number;
        if (number < bounds.least || number > bounds.most)
            return NULL;
        if (type == FIELD_BOOL)
            *(bool *)at = number;
        else
            *(uint32_t *)at = (uint32_t)number;
    }
    return text;
}

const char *parse_field(const char *text, const Field *field, Bounds bounds, void *record) {
    return take_field(text, field, bounds, record);
}

bool default_field(const Field *field, void *record) {
    if (field->type == FIELD_OPTIONAL_ID)
        *(Id *)((char *)record + field->offset) = NO_ID;
    return field->type != FIELD_ID;
}

/* XML allows no other character below the space than white space. */
INLINE bool is_space(char character) { return (unsigned char)character <= ' '; }

INLINE const char *take_near_path(const char *text, const Field *field, Bounds bounds, Id base,
                                  void *record) {
    unsigned length;
    int64_t distance = take_usual_number(text + 1, &length);
    int64_t id = *text == '+' ? base + distance : base - distance;
    if (!length || id < 0 || id > bounds.most)
        return NULL;
    *(Id *)((char *)record + field->offset) = (Id)id;
    return text + 1 + length;
}

const char *parse_row(const char *text, const Columns *columns, const Bounds *bounds,
                      const void *above, void *record, size_t *fault) {
    uint64_t redundant = 0;
    size_t index = 0;
    for (;; index++) {
        while (is_space(*text))
            text++;
        if (*text == ';' && index)
            break;
        *fault = index;
        if (index == columns->count)
            return NULL;
        const Field *field = &columns->fields[index];
        if (UNLIKELY(field->type == FIELD_UNKNOWN)) {
            text += strspn(text, "-0123456789+~*");
        } else if (*text == '*' && MAY_BE_REDUNDANT >> field->quantity & 1) {
            redundant |= QUANTITY_BIT(field->quantity);
            text++;
        } else if ((*text == '+' || *text == '~') && above && names_a_path(field) &&
                   starts_with_path(columns)) {
            text =
                take_near_path(text, field, bounds[index], id_in(columns->fields, above), record);
        } else {
            text = take_field(text, field, bounds[index], record);
        }
        if (text && is_space(*text))
            text++;
        else if (!text || *text != ';')
            return NULL;
    }
    for (; index < columns->field_count; index++)
        if (!default_field(&columns->fields[index], record)) {
            *fault = index;
            return NULL;
        }
    if (redundant)
        cell_fill_in(record, redundant);
    return text + 1;
}

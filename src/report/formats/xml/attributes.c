/* Reads an element's attributes into a record. */
#include "base/text.h"
#include "report/formats/xml/numbers.h"
#include "report/formats/xml/reader.h"

#include <stdlib.h>
#include <string.h>

const char *find_attribute(const char **attributes, const char *name) {
    for (; *attributes; attributes += 2)
        if (!strcmp(*attributes, name))
            return attributes[1];
    return NULL;
}

static bool parse_number(const char *text, const Field *field, Bounds bounds, void *record) {
    const char *end = parse_field(text, field, bounds, record);
    return end && !*end;
}

bool read_count(XmlStream *stream, const char **attributes, const char *name, uint32_t most,
                uint32_t *count) {
    const char *text = find_attribute(attributes, name);
    if (!text)
        return xml_stream_fail(stream, "the attribute %s is missing", name);
    if (!parse_number(text, &(Field){.type = FIELD_BELOW}, (Bounds){0, most}, count))
        return xml_stream_fail(stream, "%s=\"%.40s\" is not a number from 0 to %u", name, text,
                               most);
    return true;
}

static bool parse_hex(const char *text, uint64_t *number) {
    if (strncmp(text, "0x", 2) != 0)
        return false;
    size_t digits = strspn(text + 2, "0123456789abcdef");
    *number = strtoull(text, NULL, 16);
    return digits >= 1 && digits <= 16 && !text[2 + digits];
}

static bool parse_word(const char *text, size_t length, const Field *field, unsigned *index) {
    for (*index = 0; *index < field->limit; ++*index)
        if (!strncmp(field->words[*index], text, length) && !field->words[*index][length])
            return true;
    return false;
}

static bool parse_flags(const char *text, const Field *field, unsigned *flags) {
    while (*(text += strspn(text, " "))) {
        size_t length = strcspn(text, " ");
        unsigned bit;
        if (!parse_word(text, length, field, &bit))
            return false;
        *flags |= 1U << bit;
        text += length;
    }
    return true;
}

static const char *restored_text(Profile *profile, const char *text) {
    if (!strchr(text, '\\'))
        return profile_text(profile, text);
    char *copy = format_text("%s", text);
    restore_bytes(copy);
    text = profile_text(profile, copy);
    free(copy);
    return text;
}

static bool parse_attribute(Profile *profile, const Field *field, const char *text, void *record) {
    void *at = (char *)record + field->offset;
    switch (field->type) {
    case FIELD_TEXT:
        *(const char **)at = restored_text(profile, text);
        return true;
    case FIELD_HEX:
        return parse_hex(text, at);
    case FIELD_WORD:
        return parse_word(text, strlen(text), field, at);
    case FIELD_FLAGS:
        return parse_flags(text, field, at);
    default:
        return parse_number(text, field, field_bounds(field, profile), record);
    }
}

/* Looks first at `likely`, since attributes mostly come in the order of the fields. */
static size_t find_field(const Element *element, const char *name, size_t likely) {
    for (size_t tried = 0; tried < element->field_count; tried++) {
        size_t index = (likely + tried) % element->field_count;
        if (!strcmp(element->fields[index].name, name))
            return index;
    }
    return SIZE_MAX;
}

void note_newer_quantities(Profile *profile) {
    profile_note(profile, "The profile also has quantities that this mpiprof does not know, and "
                          "leaves out; a newer one shows them.");
}

bool read_record(XmlStream *stream, Profile *profile, const Element *element,
                 const char **attributes, const char *extra, void *record) {
    uint32_t given = 0;
    for (size_t likely = 0; *attributes; attributes += 2) {
        const char *name = attributes[0], *text = attributes[1];
        /* Editors add xmlns:xsi and the like to the root, to find the schema. */
        if (!strcmp(name, extra) || (element == &root_element && strchr(name, ':')))
            continue;
        size_t index = find_field(element, name, likely);
        if (index == SIZE_MAX && element == &rank_element) {
            note_newer_quantities(profile);
            continue;
        }
        if (index == SIZE_MAX)
            return xml_stream_fail(stream, "<%s> has an unknown attribute, %.40s", element->name,
                                   name);
        if (!parse_attribute(profile, &element->fields[index], text, record))
            return xml_stream_fail(stream, "%s=\"%.40s\" in <%s> is not valid or out of range",
                                   name, text, element->name);
        given |= 1U << index;
        likely = index + 1;
    }
    for (size_t index = 0; index < element->field_count; index++) {
        const Field *field = &element->fields[index];
        if (given >> index & 1)
            continue;
        if (field->type != FIELD_OPTIONAL_ID && !field->optional)
            return xml_stream_fail(stream, "<%s> lacks the attribute %s", element->name,
                                   field->name);
        default_field(field, record);
    }
    return true;
}

void expect_no_text(XmlStream *stream, const char *text, size_t length) {
    for (size_t i = 0; i < length; i++)
        if ((unsigned char)text[i] > ' ') {
            xml_stream_fail(stream, "unexpected text between elements");
            return;
        }
}

#include "report/formats/ipm/values.h"

#include "report/formats/xml/reader.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>

static double parse_real(XmlStream *stream, const char **text, const char *what, double most) {
    char *end;
    double value = strtod(*text, &end);
    if (end == *text || (*end && !isspace((unsigned char)*end)) || !(fabs(value) <= most))
        return xml_stream_fail(stream, "%s is not a number in range", what);
    *text = end;
    return value > 0 ? value : 0; /* IPM subtracts, and so writes small negative times */
}

uint64_t ipm_parse_ns(XmlStream *stream, const char **text, const char *what) {
    return (uint64_t)(parse_real(stream, text, what, 1e10) * 1e9 + 0.5);
}

uint64_t ipm_time(XmlStream *stream, const char **attributes, const char *name) {
    const char *text = find_attribute(attributes, name);
    return text ? ipm_parse_ns(stream, &text, name) : 0;
}

uint64_t ipm_amount(XmlStream *stream, const char **attributes, const char *name, double unit) {
    const char *text = find_attribute(attributes, name);
    return text ? (uint64_t)(parse_real(stream, &text, name, 1e19 / unit) * unit + 0.5) : 0;
}

int64_t ipm_whole(XmlStream *stream, const char **attributes, const char *name, int64_t least,
                  int64_t most) {
    const char *text = find_attribute(attributes, name);
    if (!text)
        return xml_stream_fail(stream, "the attribute %s is missing", name);
    char *end;
    errno = 0;
    long long value = strtoll(text, &end, 10);
    if (end == text || *end || errno || value < least || value > most)
        return xml_stream_fail(stream, "%s=\"%.40s\" is not a whole number from %lld to %lld", name,
                               text, (long long)least, (long long)most);
    return value;
}

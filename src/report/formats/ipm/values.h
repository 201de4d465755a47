/* The numbers in an IPM log. One that is not valid fails the stream, and comes back as 0. */
#ifndef MPIPROF_IPM_VALUES_H
#define MPIPROF_IPM_VALUES_H

#include "report/formats/xml/stream.h"

/* Reads seconds, and moves `*text` past them. `what` names them in an error. */
uint64_t ipm_parse_ns(XmlStream *stream, const char **text, const char *what);

/* Attributes that count as 0 when missing: seconds as nanoseconds, and a real number of `unit`s. */
uint64_t ipm_time(XmlStream *stream, const char **attributes, const char *name);
uint64_t ipm_amount(XmlStream *stream, const char **attributes, const char *name, double unit);

/* An attribute that must be there. */
int64_t ipm_whole(XmlStream *stream, const char **attributes, const char *name, int64_t least,
                  int64_t most);

#endif

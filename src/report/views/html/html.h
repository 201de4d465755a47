/* The HTML report: one file that holds the page in page/ and the figures that it draws. */
#ifndef MPIPROF_HTML_H
#define MPIPROF_HTML_H

#include "report/model/profile.h"

#include <stdio.h>

/* Returns false, with the reason in profile->error, if a scan fails. */
bool html_write(Profile *profile, FILE *out);

#endif

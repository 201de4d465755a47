/* Reads many profiles into a survey, on several cores, with progress on a terminal. */
#ifndef MPIPROF_SURVEY_READER_H
#define MPIPROF_SURVEY_READER_H

#include "cli/profile_search.h"
#include "report/analysis/jobs/survey.h"

/* Gives the number that could be read. The others, and the search's problems, go to `unread`. */
size_t survey_read(Survey *survey, const ProfileSearch *search);

#endif

/* A finished survey, for people and for programs. */
#ifndef MPIPROF_JOBS_REPORTS_H
#define MPIPROF_JOBS_REPORTS_H

#include "report/views/jobs/lists.h"

typedef struct {
    const Survey *survey; /* its first table is the one to show */
    UsageColumns columns;
    size_t top;   /* 0 for all rows */
    size_t width; /* of text; 0 for no limit */
    Format format;
    FILE *out;
} SurveyReport;

/* The total, the table and every list of claims, as text or JSON. */
void survey_print(const SurveyReport *report);

/* One of those lists, or with NULL the table. */
void survey_print_part(const SurveyReport *report, const ClaimList *list);

/* Adds the tables that the page shows, before any job is added. */
void survey_plan_page(Survey *survey);
void survey_write_page(const Survey *survey, FILE *out);

#endif

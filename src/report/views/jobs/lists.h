/* The tables of a survey, for all formats. */
#ifndef MPIPROF_JOBS_LISTS_H
#define MPIPROF_JOBS_LISTS_H

#include "report/analysis/jobs/survey.h"
#include "report/views/print/grid.h"

typedef VEC(const UsageColumn *) UsageColumns;

/* The table's keys and then the columns. Free it. */
char *usage_layout(const Usage *usage, const UsageColumns *columns, bool for_people);

/* Each of the fillers gives the number of rows that it leaves out. `top` is 0 for all. */
size_t fill_usage(Grid *grid, const Usage *usage, const UsageColumns *columns, size_t top);

/* What a survey claims. */
typedef struct {
    const char *name, *title;
    const char *layout, *text_layout;
    size_t (*fill)(Grid *grid, const Survey *survey, size_t top);
} ClaimList;

enum { CLAIM_LIST_COUNT = 3 };
extern const ClaimList claim_lists[CLAIM_LIST_COUNT];

/* Sentences on what the sums leave out. Free them, and the items. */
typedef VEC(char *) Caveats;
Caveats survey_caveats(const Survey *survey);

/* As members of an object: all but the tables of usage. */
void put_survey(Json *json, const Survey *survey);
void put_usage(Json *json, const char *key, const Usage *usage, const UsageColumns *columns,
               size_t top);

UsageColumns all_usage_columns(void);

#endif

/* Uses names that the profiler stands in for, with other meanings. */
double gstats_(double a, double b) { return 3 * a + b; }

/* As a Fortran common block would. */
int gstats_label_[4];

double compute(void) {
    gstats_label_[2] = 100;
    return gstats_(2, 0.5) + gstats_label_[2];
}

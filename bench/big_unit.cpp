// One unit of a program with much debug information. bench/symbols links many copies of it.
#include <map>
#include <mpi.h>
#include <regex>
#include <string>

namespace {
int count_words(const std::string &text) {
    std::regex word("\\w+");
    std::map<std::string, int> counts;
    for (std::sregex_iterator match(text.begin(), text.end(), word), end; match != end; ++match)
        counts[match->str()]++;
    return static_cast<int>(counts.size());
}

inline __attribute__((always_inline)) int sum_over_ranks(int value) {
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    return value;
}
} // namespace

extern "C" int unit(const char *text) {
    int total = sum_over_ranks(count_words(text));
    MPI_Barrier(MPI_COMM_WORLD);
    return total;
}

// Icebergs calve in every step, and those that have melted stay in the list that drift() goes
// through. fixed: they are taken out. twin: none calve or melt.
#include "comms.h"

#include <cmath>
#include <deque>
#include <vector>

namespace ocean {

using Bergs = std::deque<double>;

void drift(Bergs &bergs) {
    for (double &place : bergs)
        for (int substep = 0; substep < 40; substep++)
            place += 0.01 * std::cos(place);
}

void currents(std::vector<double> &speed) {
    for (int sweep = 0; sweep < 200; sweep++)
        for (size_t i = 1; i < speed.size(); i++)
            speed[i] += 0.1 * (speed[i - 1] - speed[i]);
}

} // namespace ocean

int main(int argc, char **argv) {
    comm_start(argc, argv);
    const int calving = is_variant("twin") ? 0 : 200;
    ocean::Bergs bergs(2000, 0.5);
    std::vector<double> speed(12000, 1.0);
    double total = 0;
    for (int step = 0; step < 210; step++) {
        ocean::currents(speed);
        bergs.insert(bergs.end(), calving, 0.5);
        if (is_variant("fixed"))
            bergs.erase(bergs.begin(), bergs.begin() + calving);
        ocean::drift(bergs);
        total = global_sum(bergs.front() + speed.back());
    }
    comm_stop(total);
}

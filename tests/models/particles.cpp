// A dispersion model that looks for particles from its four sides after moving each of its own.
// fixed: it looks after each thousand. twin: it takes them once in a step, without looking.
#include "comms.h"

#include <cmath>
#include <vector>

class Plume {
  public:
    void step(size_t between_looks) {
        bool has_arrivals = false;
        for (size_t i = 0; i < heights.size(); i++) {
            move(heights[i]);
            if (between_looks && i % between_looks == 0)
                has_arrivals |= look_for_arrivals();
        }
        shift(heights.data(), heights.data() + LEAVING, LEAVING);
        early_steps += has_arrivals;
    }

    double checksum() const { return heights[0] + early_steps; }

  private:
    static constexpr int LEAVING = 64;
    std::vector<double> heights = std::vector<double>(20000, 1.0);
    int early_steps = 0;

    static void move(double &height) {
        for (int substep = 0; substep < 12; substep++)
            height += 0.01 * std::sin(height);
    }

    static bool look_for_arrivals();
};

bool Plume::look_for_arrivals() {
    int sides = 0;
    for (int side = 0; side < 4; side++)
        sides += has_message(side);
    return sides > 0;
}

int main(int argc, char **argv) {
    comm_start(argc, argv);
    Plume plume;
    size_t between_looks = is_variant("twin") ? 0 : is_variant("fixed") ? 1000 : 1;
    for (int step = 0; step < 150; step++)
        plume.step(between_looks);
    comm_stop(global_sum(plume.checksum()));
}

#pragma once

#include "harness/problem.hpp"

namespace kgen {

/// The kinds of data that users have, and that are hard for a scheme. The first is what a problem starts with.
std::vector<std::string> dataKinds();

/// Changes the inputs of a level-3 product to data of that kind. Throws if there is no such kind, or routine.
void reshapeData(HostProblem& problem, std::string_view name);

}  // namespace kgen

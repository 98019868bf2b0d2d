#pragma once

#include <algorithm>
#include <vector>

#include "runtime/stopwatch.hpp"

namespace kgen {

inline double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return (values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2;
}

}  // namespace kgen

#include "harness/reference.hpp"

#include <random>

#include "harness/judge.hpp"

namespace kgen {
namespace {

Judge judgeOf(const HostProblem& problem, const Outputs& outputs) {
  if (problem.call.level() == beyondBlas) return beyondBlasJudge(problem, outputs.front());
  return problem.call.level() == 1 ? level1Judge(problem, outputs) : productJudge(problem, outputs.front());
}

double shareOf(double error, double bound) {
  if (error == 0) return 0;
  return std::isnan(error) || std::isnan(bound) ? std::numeric_limits<double>::infinity() : error / bound;
}

/// Visits a grid of an output's elements that includes its corners.
void forEachSample(const HostProblem& problem, std::size_t output, std::size_t mostElements,
                   const std::function<void(const Place&)>& body) {
  std::mt19937 random(1);
  const auto pick = [&](std::size_t count, std::size_t most) {
    std::vector<std::size_t> picked(std::min(count, most));
    for (std::size_t i = 0; i < picked.size(); ++i) picked[i] = count <= most ? i : random() % count;
    picked.front() = 0;
    picked.back() = count - 1;
    return picked;
  };
  const std::size_t slot = problem.outputSlots[output];
  const std::size_t rows = problem.stored[slot]->rows;
  const std::size_t cols = problem.stored[slot]->cols;
  const std::vector<std::size_t> products =
      pick(problem.call.batch, std::max<std::size_t>(4, mostElements / (rows * cols)));
  const std::size_t each = std::max<std::size_t>(4, mostElements / products.size());
  const std::size_t side = std::max(static_cast<std::size_t>(std::sqrt(each)), each / cols);
  const std::vector<std::size_t> pickedRows = pick(rows, side);
  const std::vector<std::size_t> pickedCols = pick(cols, each / pickedRows.size());
  for (const std::size_t product : products) {
    for (const std::size_t row : pickedRows) {
      for (const std::size_t col : pickedCols) {
        if (problem.isStored(slot, row, col)) body({output, product, row, col});
      }
    }
  }
}

}  // namespace

Accuracy measureAccuracy(const HostProblem& problem, const Outputs& outputs, std::size_t mostElements) {
  const Judge judge = judgeOf(problem, outputs);
  Accuracy accuracy;
  double count = 0;
  for (std::size_t output = 0; output < outputs.size(); ++output) {
    forEachSample(problem, output, mostElements, [&](const Place& place) {
      const auto [error, bound] = judge(place);
      const double share = shareOf(error, bound);
      accuracy.worst = std::max(accuracy.worst, share);
      accuracy.typical += share * share;
      ++count;
    });
  }
  accuracy.typical = std::sqrt(accuracy.typical / count);
  return accuracy;
}

double largestDifference(const HostProblem& problem, const Outputs& outputs, const Outputs& others) {
  const Judge judge = judgeOf(problem, outputs);
  double largest = 0;
  for (std::size_t output = 0; output < outputs.size(); ++output) {
    forEachSample(problem, output, outputs[output].size() * 2, [&](const Place& place) {
      const std::size_t index = problem.indexOf(problem.outputSlots[output], place.row, place.col, place.product);
      largest = std::max(
          largest, shareOf(magnitude(outputs[output].get(index) - others[output].get(index)), judge(place).bound));
    });
  }
  return largest;
}

}  // namespace kgen

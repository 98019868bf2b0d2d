#pragma once

#include "planning/level3.hpp"
#include "runtime/host_values.hpp"

namespace kgen {

/// A call with its matrices in host memory.
class HostProblem {
 public:
  enum class Purpose {
    timing,   ///< Values stay tame when a call runs in place again and again.
    testing,  ///< All storage that must not be read holds NaN, and guard elements follow each matrix.
  };

  /// Fills the matrices with seeded random values. A listed batch visits the strided batch's places, shuffled.
  HostProblem(const Level3Call& shape, Purpose purpose, unsigned seed = 1);
  HostProblem(const HostProblem&) = delete;
  HostProblem& operator=(const HostProblem&) = delete;
  ~HostProblem() = default;

  /// Where element (row, col) of stored matrix A, B or C lies in its array, for one product of the batch.
  [[nodiscard]] std::size_t indexOf(std::size_t matrix, std::size_t row, std::size_t col,
                                    std::size_t product = 0) const;
  /// Whether that element is in the matrix's stored triangle, if it has one.
  [[nodiscard]] bool isStored(std::size_t matrix, std::size_t row, std::size_t col) const;
  /// Runs `body` with the row, column and index of each stored element.
  void forEachElement(std::size_t matrix, const std::function<void(std::size_t, std::size_t, std::size_t)>& body) const;
  [[nodiscard]] const HostArray& output() const { return arrays[call.output()]; }

  Level3Call call;
  const std::array<std::optional<StoredMatrix>, 3> stored;
  std::vector<HostArray> arrays;

 private:
  void conditionTriangle(Purpose purpose);
  void poison(std::size_t matrix);

  std::array<std::vector<std::size_t>, 3> offsets_;
};

}  // namespace kgen

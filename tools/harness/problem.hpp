#pragma once

#include "planning/call.hpp"
#include "runtime/host_values.hpp"

namespace kgen {

/// The arrays of the operands that a call writes, in their order.
using Outputs = std::vector<HostArray>;

/// A call with its operands in host memory.
class HostProblem {
 public:
  enum class Purpose {
    timing,   ///< Values stay tame when a call runs in place again and again.
    testing,  ///< All storage that must not be read holds NaN, and guard elements follow each operand.
  };

  /// Fills the operands with seeded random values. A listed batch visits the strided batch's places, shuffled.
  /// A scaled one has other scalars for each product.
  HostProblem(const Call& shape, Purpose purpose, unsigned seed = 1);
  HostProblem(const HostProblem&) = delete;
  HostProblem& operator=(const HostProblem&) = delete;
  ~HostProblem() = default;

  /// Where element (row, col) of a stored operand lies in its array, for one product of the batch.
  [[nodiscard]] std::size_t indexOf(std::size_t slot, std::size_t row, std::size_t col = 0,
                                    std::size_t product = 0) const;
  /// The first row of a column that is in the operand's triangle or band, and the row after the last.
  [[nodiscard]] std::array<std::size_t, 2> storedRows(std::size_t slot, std::size_t col) const;
  [[nodiscard]] bool isStored(std::size_t slot, std::size_t row, std::size_t col) const;
  /// Runs `body` with the row, column and index of each stored element.
  void forEachElement(std::size_t slot, const std::function<void(std::size_t, std::size_t, std::size_t)>& body) const;
  /// The roundings that a sum of so many terms is allowed. Errors on random values mostly cancel, so a test gets far
  /// fewer than the worst case, under which a deep product could lose whole terms unseen.
  [[nodiscard]] std::size_t roundingsIn(std::size_t terms) const;
  [[nodiscard]] Scalars scalarsOf(std::size_t product) const {
    return scalars_.empty() ? Scalars{call.alpha, call.beta} : scalars_[product];
  }
  /// The first output, as it is before the call.
  [[nodiscard]] const HostArray& output() const { return arrays[outputSlots.front()]; }

  Call call;
  const StoredOperands stored;
  std::vector<HostArray> arrays;
  std::vector<std::size_t> outputSlots;

 private:
  void conditionTriangle();
  void conditionRotation(unsigned seed);
  void poison(std::size_t slot);

  Purpose purpose_;
  std::vector<Scalars> scalars_;
  std::array<std::vector<std::size_t>, mostOperands> offsets_;
};

}  // namespace kgen

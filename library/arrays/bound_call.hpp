#pragma once

#include <bitset>

#include "arrays/strided.hpp"

namespace kgen::arrays {

/// The call that a routine's name and its arrays stand for. The routine table says what each array is.
class BoundCall {
 public:
  enum class Work : std::uint8_t {
    call,
    nothing,  ///< The output is empty.
    zero,     ///< A reduction of no elements. Only its result is placed.
    scaling   ///< A sum of no products. The call's inputs are stand-ins, which it does not read.
  };

  /// Throws `Error` if the arrays do not fit the routine or each other. It does not look at their buffers.
  BoundCall(const char* routine, const clblasOptions* options, std::span<const clblasArray> arrays);
  BoundCall(const BoundCall&) = delete;
  BoundCall& operator=(const BoundCall&) = delete;

  [[nodiscard]] const Call& call() const { return call_; }
  [[nodiscard]] Work work() const { return work_; }
  [[nodiscard]] cl_mem outputBuffer() const { return output_->buffer; }

  /// Gives a call whose batch is listed its offsets. Throws `Error` if a buffer of this size cannot hold the output.
  void listBatch(std::size_t outputBytes);

 private:
  struct Bound : Strided {
    const Formal* formal = nullptr;
    std::vector<std::size_t> list{};  ///< The offsets of a listed batch.

    [[nodiscard]] bool is(Form form) const { return formal->form == form; }
  };

  [[nodiscard]] std::span<Bound> operands() { return {operands_.data(), count_}; }
  [[nodiscard]] bool has(Takes parameter) const { return parameters_[std::to_underlying(parameter)]; }
  [[nodiscard]] Bound& named(char letter);
  [[nodiscard]] Argument& argumentOf(const Bound& operand) { return call_.operands.at(operand.formal->slot); }
  [[nodiscard]] std::size_t batchAxes(const Bound& operand) const { return operand.shape().size() - itemAxes_; }
  /// Whether `uplo` is about this operand.
  [[nodiscard]] bool isTriangle(const Bound& operand) const;

  void takeArrays(std::span<const clblasArray> arrays);
  void takeLevel1Size();
  void takeImageSizes();
  void takeSizes();
  void checkShapesAndTypes();
  /// How a call in this order must take the matrix, if it can.
  [[nodiscard]] std::optional<clblasTranspose> takenIn(clblasOrder order, const Bound& matrix) const;
  void chooseOrder();
  void place(Bound& operand);
  void placeBatch();
  void standInForInputs();

  Call call_;
  std::bitset<std::to_underlying(Takes::operand) + 1> parameters_;  ///< `Call::has` would search for each.
  Work work_ = Work::call;
  std::array<Bound, mostOperands> operands_;  ///< In the order of the signature.
  std::size_t count_ = 0;
  Bound* output_ = nullptr;   ///< The last that is written.
  std::size_t itemAxes_ = 0;  ///< If the other axes are a batch, those of one item. Otherwise 0.
};

}  // namespace kgen::arrays

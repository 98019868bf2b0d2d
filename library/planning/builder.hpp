#pragma once

#include "model/device.hpp"
#include "model/integers.hpp"
#include "planning/plan.hpp"

namespace kgen {

/// A plan as it grows: its launches, and their share of the workspace.
class PlanBuilder {
 public:
  PlanBuilder(const Device& device, std::int64_t workspaceLimit) : device_(device), workspaceLimit_(workspaceLimit) {}

  void add(const Launch& next) { plan_.launches.push_back(next); }
  void add(const Launch& next, const KernelSpec& spec) { plan_.launches.emplace_back(next).spec = spec; }

  /// A vector in the workspace, which lasts until the next one is asked for.
  [[nodiscard]] Operand temporary(Type type, std::int64_t count) {
    useWorkspaceUpTo(reservedBytes_ + count * bytesOf(type));
    return {.view = {type}, .offset = reservedBytes_ / bytesOf(type), .ld = 1, .inWorkspace = true};
  }

  /// Keeps the next bytes of the workspace from the launches that `body` plans.
  void withReserved(std::int64_t bytes, const auto& body) {
    reservedBytes_ += bytes;
    useWorkspaceUpTo(reservedBytes_);
    body();
    reservedBytes_ -= bytes;
  }

  /// Keeps an aligned matrix in the workspace from the launches that `body` plans, and passes it to `body`.
  void withMatrix(Type type, std::int64_t rows, std::int64_t cols, const auto& body) {
    Operand matrix = temporary(type, 0);
    matrix.view.aligned = true;
    matrix.ld = alignedRows(type, rows);
    withReserved(matrixBytes(type, rows, cols), [&] { body(matrix); });
  }

  /// Whether such a matrix would leave half of the workspace to the launches.
  [[nodiscard]] bool hasRoomForMatrix(Type type, std::int64_t rows, std::int64_t cols) const {
    return matrixBytes(type, rows, cols) <= workspaceLimit() / 2;
  }

  /// Refuses a launch whose loops the driver would cut short.
  void requireTurns(std::int64_t turns) const {
    if (turns > device_.mostTurns) throw StrategyError("the call needs a longer loop than this driver runs to its end");
  }

  [[nodiscard]] std::int64_t workspaceLimit() const { return maxOf(workspaceLimit_ - reservedBytes_, 0); }
  [[nodiscard]] bool hasWorkspace() const { return workspaceLimit_ > 0; }
  [[nodiscard]] const Device& device() const { return device_; }
  [[nodiscard]] Plan takePlan() { return std::move(plan_); }

 protected:
  void useWorkspaceUpTo(std::int64_t end) { plan_.workspaceBytes = maxOf(plan_.workspaceBytes, end); }
  [[nodiscard]] std::int64_t reservedBytes() const { return reservedBytes_; }

 private:
  static std::int64_t alignedRows(Type type, std::int64_t rows) { return roundUp(rows, alignedBytes / bytesOf(type)); }
  static std::int64_t matrixBytes(Type type, std::int64_t rows, std::int64_t cols) {
    return roundUp(alignedRows(type, rows) * cols * bytesOf(type), workspaceAlignment);
  }

  const Device& device_;
  std::int64_t workspaceLimit_;
  std::int64_t reservedBytes_ = 0;
  Plan plan_;
};

}  // namespace kgen

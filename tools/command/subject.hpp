#pragma once

#include <memory>

#include "command/commands.hpp"
#include "planning/routines.hpp"

namespace kgen {

/// A real device with its tuning file, or a profile, for planning calls without running them.
class Subject {
 public:
  explicit Subject(const DumpOptions& options);

  [[nodiscard]] const Device& device() const { return catalog_.device(); }
  [[nodiscard]] const Tuning& tuning() const { return tuning_; }
  [[nodiscard]] Plan plan(Call call, const decltype(PlanOptions::observer)& observer = {}) const;

 private:
  Catalog catalog_;
  Tuning tuning_;
  PlanOptions options_;
};

/// Gives a listed batch offsets that are as aligned as its strides. They last as long as the result.
std::shared_ptr<void> attachLists(Call& call);

/// Such as "matmul_1a2b3c4d: m 64, n 64, k 64; 4x1x1 groups of 256x1x1".
std::string describe(const Kernel& kernel, const Launch& launch);

}  // namespace kgen

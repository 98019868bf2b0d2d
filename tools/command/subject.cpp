#include "command/subject.hpp"

#include "harness/devices.hpp"
#include "model/text.hpp"
#include "runtime/device_query.hpp"
#include "runtime/tuning_file.hpp"

namespace kgen {

Subject::Subject(const DumpOptions& options)
    : catalog_(options.profile.empty() ? queryDevice(findDevice(options.device)) : profile(options.profile)),
      tuning_(options.profile.empty() ? loadTuning(tuningFileOf(device().name), device().name) : Tuning{}),
      options_{.engines = !options.fma} {
  if (!options.strategy.empty()) options_.strategy = parseStrategy(options.strategy);
}

Plan Subject::plan(Call call, const decltype(PlanOptions::observer)& observer) const {
  if (isDouble(call.type) && !device().doubles) throw std::invalid_argument(device().name + " has no double precision");
  const std::shared_ptr<void> lists = attachLists(call);
  PlanOptions options = options_;
  options.tuning = &tuning_;
  options.observer = observer;
  Planner planner(catalog_, options);
  kgen::plan(planner, call);
  return planner.takePlan();
}

std::shared_ptr<void> attachLists(Call& call) {
  const auto lists = std::make_shared<std::array<std::vector<std::size_t>, 3>>();
  for (std::size_t i = 0; i < lists->size() && isListed(call.batching); ++i) {
    lists->at(i).assign(call.batch, call.operands[i].stride);
    call.operands[i].offsets = lists->at(i).data();
  }
  return lists;
}

std::string describe(const Kernel& kernel, const Launch& launch) {
  const std::string sizes = launch.own.vectors.count != 0
                                ? formatted("count {}", launch.own.vectors.count)
                                : formatted("m {}, n {}, k {}", launch.sizes.m, launch.sizes.n, launch.sizes.k);
  return formatted("{}: {}; {} groups of {}x1x1", kernel.name, sizes,
                   joined(kernel.groupCounts(launch.sizes, launch.own), "x"), kernel.groupItems);
}

}  // namespace kgen

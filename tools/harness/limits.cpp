#include "harness/limits.hpp"

#include <nlohmann/json.hpp>
#include <utility>

#include "harness/timing.hpp"
#include "model/scheme.hpp"
#include "model/streaming.hpp"
#include "model/text.hpp"
#include "runtime/device_query.hpp"

namespace kgen {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Limits::Stream, bytes, width, perItem)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Limits, streams, launchSeconds, fmaFlops, engineFlops)

namespace {

std::string cacheKey(const cl::Device& device) {
  return driverIdentity(device) + "What are the limits, for each type?";
}

}  // namespace

Prober::Prober(const Compute& compute)
    : compute_(compute),
      device_(queryDevice(compute.device)),
      kernels_(compute.context, compute.device, device_, DiskCache::fromEnvironment()) {}

double Prober::seconds(Launch launch, int repeats) {
  launch.alpha = 1e-3;
  launch[Role::x].buffer = x_();
  launch[Role::y].buffer = y_();
  Origin origin = Origin::memory;
  CompiledKernel& kernel = kernels_.get(launch, origin);
  std::vector<double> times(repeats);
  for (double& time : times) {
    time = secondsOf([&] {
      kernel.enqueue(compute_.queue(), launch, {}, {}, nullptr);
      compute_.queue.finish();
    });
  }
  return median(times);
}

double Prober::measureStream(std::size_t kind, const Limits::Stream& stream, int repeats) {
  const KernelSpec spec{.generator = Generator::probe,
                        .operation = std::array{Operation::asum, Operation::copy, Operation::scal}.at(kind),
                        .accessBytes = 4 * stream.width,
                        .accesses = stream.perItem};
  const std::size_t bytes = std::bit_floor(static_cast<std::size_t>(
      std::min({std::int64_t{device_.cpu ? 512 : 1024} << 20, device_.maxBufferBytes, device_.memoryBytes / 4})));
  for (cl::Buffer* buffer : {&x_, &y_}) {
    if ((*buffer)() != nullptr) continue;
    *buffer = cl::Buffer(compute_.context, CL_MEM_READ_WRITE, bytes);
    compute_.queue.enqueueFillBuffer(*buffer, 1.0F, 0, bytes);
    compute_.queue.finish();
  }
  const auto floats = static_cast<std::int64_t>(bytes / sizeof(float));
  return static_cast<double>(bytes) * (kind == 0 ? 1 : 2) /
         seconds({.spec = spec, .own = {.vectors = {floats}}}, repeats);
}

double Prober::measureLaunch(int repeats) {
  return seconds(
      {.spec = {.generator = Generator::probe, .strategy = {.item = {1, 1}}}, .own = {.vectors = {.groups = 1}}},
      repeats);
}

double Prober::flopsPerSecond(Type type, const Strategy& strategy, int depth, int lanes) {
  const KernelSpec spec{.generator = Generator::probe, .a = {type}, .c = {type}, .strategy = strategy};
  Launch launch{.spec = spec, .sizes = {.k = 1024}, .own = {.vectors = {.groups = std::int64_t{16} * device_.units}}};
  std::int64_t& turns = launch.sizes.k;
  while (seconds(launch, 1) < 0.01 && turns < minOf(largestSize, device_.mostTurns)) turns *= 2;
  const std::int64_t teams = launch.own.vectors.groups * Streaming(device_, type).items / lanes;
  return 2.0 * static_cast<double>(teams * turns) * strategy.item.rows * strategy.item.cols * depth /
         seconds(launch, 7);
}

double Limits::peakFlops(Type type, bool engines) const {
  double peak = fmaFlops.at(std::to_underlying(computedAs(realOf(type))));
  for (const SchemeName name : engines ? schemesFor(type) : std::vector<SchemeName>{}) {
    const Strategy onEngine{.engine = *findEngine(allInstructions().front().engine), .scheme = name};
    const Scheme& scheme = schemeOf(type, onEngine);
    peak = std::max(
        peak, engineFlops.at(std::to_underlying(scheme.plane)) * partsOf(type) * partsOf(type) / scheme.products(type));
  }
  return peak;
}

Limits::Bound Limits::boundOf(const Call& call, bool engines) const {
  const Work work = workOf(call);
  const double compute = work.flops / peakFlops(call.type, engines);
  const auto& [read, copy, update] = streams;
  const double memory =
      (work.read - work.written) / read.bytes + 2 * work.written / copy.bytes + 2 * work.updated / update.bytes;
  if (launchSeconds > std::max(memory, compute)) return {launchSeconds, "launch"};
  return memory > compute ? Bound{memory, "memory"} : Bound{compute, "compute"};
}

Limits Prober::measureLimits(const std::function<void(const std::string&, double)>& report) {
  Limits limits;
  const auto note = [&](double& best, const std::string& what, double rate) {
    report(what, rate);
    best = std::max(best, rate);
  };
  const int widest = device_.cpu ? Streaming(device_, Type::f32).length : 4;
  for (std::size_t kind = 0; kind < limits.streams.size(); ++kind) {
    for (const int width : {widest / 4, widest}) {
      for (const int perItem : device_.cpu ? std::array{1024, 8192, 65536} : std::array{1, 4, 16}) {
        const double bytes = measureStream(kind, {0, width, perItem}, 9);
        report(formatted("{}, {} accesses of {} bytes an item, GB/s", std::array{"read", "copy", "update"}.at(kind),
                         perItem, 4 * width),
               bytes);
        if (bytes > limits.streams.at(kind).bytes) limits.streams.at(kind) = {bytes, width, perItem};
      }
    }
  }
  for (const Type type : {Type::f32, Type::f64}) {
    if (isDouble(type) && !device_.doubles) continue;
    const int vector = Streaming(device_, type).length;
    note(limits.fmaFlops.at(std::to_underlying(type)), formatted("{} FMA, GFLOP/s", nameOf(type)),
         flopsPerSecond(type, {.item = {vector, 12}, .vector = vector}, 1, 1));
  }
  for (const auto& [instruction, rate] : device_.engines) {
    const bool isInteger = instruction.input == Type::i8;
    note(limits.engineFlops.at(std::to_underlying(instruction.input)),
         formatted("{} {}, GFLOP/s", nameOf(instruction.input), instruction.engine),
         flopsPerSecond(isInteger ? Type::f32 : instruction.input,
                        {.item = instruction.isForCpus()        ? instruction.walkedTile()
                                 : instruction.isAsynchronous() ? Extent{128, 64}
                                                                : Extent{32, 32},
                         .engine = *findEngine(instruction.engine),
                         .scheme = isInteger ? *findScheme("residues") : SchemeName::usual},
                        instruction.depth, instruction.lanes));
  }
  limits.launchSeconds = measureLaunch(2001);
  DiskCache::fromEnvironment().store(cacheKey(compute_.device), nlohmann::json(limits).dump());
  return limits;
}

void CurrentLimits::sample(const Call& call) {
  if (!stored_) return;
  launches_.push_back(prober_.measureLaunch(101));
  for (std::size_t kind = 0; kind < streams_.size() && stored_->boundOf(call, true).cause == "memory"; ++kind) {
    streams_.at(kind).push_back(prober_.measureStream(kind, stored_->streams.at(kind), 3));
  }
}

std::optional<Limits::Bound> CurrentLimits::takeBound(const Call& call, bool engines) {
  if (!stored_) return std::nullopt;
  Limits limits = *stored_;
  const auto take = [](double& limit, std::vector<double>& samples) {
    if (!samples.empty()) limit = median(std::exchange(samples, {}));
  };
  take(limits.launchSeconds, launches_);
  for (std::size_t kind = 0; kind < streams_.size(); ++kind) take(limits.streams.at(kind).bytes, streams_.at(kind));
  return limits.boundOf(call, engines);
}

std::optional<Limits> storedLimits(const cl::Device& device) {
  const std::optional<std::string> text = DiskCache::fromEnvironment().load(cacheKey(device));
  return text ? std::optional(nlohmann::json::parse(*text).get<Limits>()) : std::nullopt;
}

}  // namespace kgen

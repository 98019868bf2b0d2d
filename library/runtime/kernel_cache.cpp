#include "runtime/kernel_cache.hpp"

#include <xxhash.h>

#include <set>

#include "kernels/generate.hpp"
#include "runtime/device_query.hpp"
#include "runtime/system.hpp"

namespace kgen {
namespace {

/// The program was built for one device, so the other binaries of its context are empty.
std::string binaryOf(const cl::Program& program) {
  for (const auto& binary : program.getInfo<CL_PROGRAM_BINARIES>()) {
    if (!binary.empty()) return {binary.begin(), binary.end()};
  }
  throw Error(CL_BUILD_PROGRAM_FAILURE, "the driver gives no program binary");
}

}  // namespace

std::size_t KernelCache::SpecHash::operator()(const KernelSpec& spec) const {
  static_assert(std::has_unique_object_representations_v<KernelSpec>);
  return XXH3_64bits(&spec, sizeof spec);
}

KernelCache::KernelCache(cl::Context context, cl::Device device, const Device& description, DiskCache disk)
    : context_(std::move(context)),
      device_(std::move(device)),
      description_(description),
      disk_(std::move(disk)),
      // Without -w, some drivers print a count of warnings.
      options_("-cl-std=CL1.2 -w " + description.buildOptions),
      identity_(driverIdentity(device_) + options_ + '\n') {}

std::optional<std::string> KernelCache::recall(std::string_view question) const {
  return disk_.load(identity_ + std::string(question));
}

void KernelCache::remember(std::string_view question, std::string_view answer) const {
  disk_.store(identity_ + std::string(question), answer);
}

KernelCache::Entry& KernelCache::entryOf(const Launch& launch) {
  const std::lock_guard lock(mutex_);
  return entries_[launch.spec];
}

CompiledKernel& KernelCache::get(const Launch& launch, Origin& origin, std::span<const Launch> plan) {
  Entry& entry = entryOf(launch);
  const std::lock_guard lock(entry.building);
  if (!entry.kernel) {
    system::onLargeStack([&] {
      if (description_.cpu && plan.size() > 1) buildTogether(launch, plan);
      if (entry.kernel) origin = Origin::compiler;
      if (!entry.kernel) entry.kernel = build(launch, entry.compiled, origin);
    });
    entry.compiled = cl::Program();
  }
  return *entry.kernel;
}

void KernelCache::buildTogether(const Launch& first, std::span<const Launch> plan) try {
  std::vector<const Launch*> launches;
  std::vector<Kernel> kernels;
  std::vector<std::unique_lock<std::mutex>> locks;
  const auto add = [&](const Launch& launch) {
    Kernel kernel = generate(description_, launch.spec, launch.epilogue());
    if (launch.epilogue() != nullptr || kernel.needsTileRegisters || recall(sourceOf({&kernel, 1}))) return false;
    launches.push_back(&launch);
    kernels.push_back(std::move(kernel));
    return true;
  };
  if (!add(first)) return;
  std::set<const Entry*> seen{&entryOf(first)};
  for (const Launch& launch : plan) {
    Entry& entry = entryOf(launch);
    if (!seen.insert(&entry).second) continue;
    std::unique_lock lock(entry.building, std::try_to_lock);
    if (lock && !entry.kernel && add(launch)) locks.push_back(std::move(lock));
  }
  if (kernels.size() == 1) return;
  const cl::Program program = compiled(cl::Program(context_, sourceOf(kernels)));
  for (std::size_t i = 0; i < kernels.size(); ++i)
    entryOf(*launches[i]).kernel = launched(program, kernels[i], *launches[i]);
  store(program, kernels);
} catch (const std::exception&) {
  return;
}

cl::Program KernelCache::compiled(const cl::Program& program) const {
  cl_device_id device = device_();
  const cl_int status = clBuildProgram(program(), 1, &device, options_.c_str(), nullptr, nullptr);
  if (status == CL_BUILD_PROGRAM_FAILURE) {
    throw Error(status, "a kernel did not build:\n" + program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device_));
  }
  check(status, "clBuildProgram");
  return program;
}

cl::Program KernelCache::fromBinary(const std::string& binary) const {
  return compiled(cl::Program(context_, {device_}, cl::Program::Binaries{{binary.begin(), binary.end()}}));
}

std::unique_ptr<CompiledKernel> KernelCache::build(const Launch& launch, cl::Program& program, Origin& origin) const {
  const Kernel kernel = generate(description_, launch.spec, launch.epilogue());
  if (kernel.needsTileRegisters && !system::requestTileRegisters())
    throw Error(CL_BUILD_PROGRAM_FAILURE, "the system does not let this process use AMX");
  const std::string source = sourceOf({&kernel, 1});
  if (const std::optional<std::string> binary = recall(source)) {
    try {
      auto loaded = std::make_unique<CompiledKernel>(fromBinary(*binary), kernel);
      origin = std::max(origin, Origin::disk);
      return loaded;
    } catch (const std::exception&) {
      origin = Origin::compiler;  // The driver no longer takes the binary.
    }
  }
  origin = Origin::compiler;
  if (program() == nullptr) {
    cl::Program first = compiled(cl::Program(context_, source));
    program = kernel.patchBinary == nullptr ? std::move(first) : fromBinary(kernel.patchBinary(binaryOf(first)));
  }
  auto built = launched(program, kernel, launch);
  store(program, {&kernel, 1});
  return built;
}

std::unique_ptr<CompiledKernel> KernelCache::launched(const cl::Program& program, const Kernel& kernel,
                                                      const Launch& launch) const {
  auto built = std::make_unique<CompiledKernel>(program, kernel);
  // An idle launch shows that the kernel fits the device before a user's plan has begun. It also makes PoCL compile
  // for the group size, so that the stored binary needs no compiler. Our own queue is never held up by user events.
  const cl::CommandQueue queue(context_, device_);
  cl::Event done;
  built->enqueueIdle(queue(), launch, &done());
  done.wait();
  return built;
}

void KernelCache::store(const cl::Program& program, std::span<const Kernel> kernels) const try {
  if (!disk_.isUsable()) return;
  const std::string binary = binaryOf(program);
  for (const Kernel& kernel : kernels) remember(sourceOf({&kernel, 1}), binary);
} catch (const std::exception&) {
  return;  // A driver that gives no binary only costs the next process a build.
}

}  // namespace kgen

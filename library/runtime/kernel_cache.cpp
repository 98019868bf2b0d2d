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

bool canShareProgram(const Launch& launch, const Kernel& kernel) {
  return launch.epilogue() == nullptr && !kernel.needsTileRegisters;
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
  if (entry.kernel) return *entry.kernel;
  system::onLargeStack([&] {
    const Kernel kernel = generate(description_, launch.spec, launch.epilogue());
    if (kernel.needsTileRegisters && !system::requestTileRegisters())
      throw Error(CL_BUILD_PROGRAM_FAILURE, "the system does not let this process use AMX");
    entry.kernel = fromDisk(kernel);
    origin = std::max(origin, entry.kernel ? Origin::disk : Origin::compiler);
    if (!entry.kernel && description_.cpu && canShareProgram(launch, kernel)) buildWithOthers(launch, kernel, plan);
    if (!entry.kernel) build(std::array{&launch}, {&kernel, 1}, entry.compiled);
  });
  entry.compiled = cl::Program();
  return *entry.kernel;
}

std::unique_ptr<CompiledKernel> KernelCache::fromDisk(const Kernel& kernel) const try {
  const std::optional<std::string> binary = recall(sourceOf({&kernel, 1}));
  return binary ? std::make_unique<CompiledKernel>(fromBinary(*binary), kernel) : nullptr;
} catch (const std::exception&) {
  return nullptr;  // The driver no longer takes the binary.
}

void KernelCache::buildWithOthers(const Launch& first, const Kernel& kernel, std::span<const Launch> plan) try {
  std::vector<const Launch*> launches{&first};
  std::vector<Kernel> kernels{kernel};
  std::vector<std::unique_lock<std::mutex>> locks;
  std::set<const Entry*> seen{&entryOf(first)};
  for (const Launch& launch : plan) {
    Entry& entry = entryOf(launch);
    if (!seen.insert(&entry).second) continue;
    std::unique_lock lock(entry.building, std::try_to_lock);
    if (!lock || entry.kernel) continue;
    Kernel other = generate(description_, launch.spec, launch.epilogue());
    if (!canShareProgram(launch, other) || recall(sourceOf({&other, 1}))) continue;
    launches.push_back(&launch);
    kernels.push_back(std::move(other));
    locks.push_back(std::move(lock));
  }
  cl::Program program;
  if (kernels.size() > 1) build(launches, kernels, program);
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

void KernelCache::build(std::span<const Launch* const> launches, std::span<const Kernel> kernels,
                        cl::Program& program) {
  if (program() == nullptr) {
    cl::Program first = compiled(cl::Program(context_, sourceOf(kernels)));
    const auto patch = kernels.front().patchBinary;
    program = patch == nullptr ? std::move(first) : fromBinary(patch(binaryOf(first)));
  }
  // An idle launch shows that a kernel fits the device before a user's plan has begun. It also makes PoCL compile
  // for the group size, so that the stored binary needs no compiler. Our own queue is never held up by user events.
  const cl::CommandQueue queue(context_, device_);
  for (std::size_t i = 0; i < kernels.size(); ++i) {
    auto built = std::make_unique<CompiledKernel>(program, kernels[i]);
    cl::Event done;
    built->enqueueIdle(queue(), *launches[i], &done());
    done.wait();
    entryOf(*launches[i]).kernel = std::move(built);
  }
  store(program, kernels);
}

void KernelCache::store(const cl::Program& program, std::span<const Kernel> kernels) const try {
  if (!disk_.isUsable()) return;
  const std::string binary = binaryOf(program);
  for (const Kernel& kernel : kernels) remember(sourceOf({&kernel, 1}), binary);
} catch (const std::exception&) {
  return;  // A driver that gives no binary only costs the next process a build.
}

}  // namespace kgen

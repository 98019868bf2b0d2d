#pragma once

#include <memory>
#include <unordered_map>

#include "model/device.hpp"
#include "runtime/compiled_kernel.hpp"
#include "runtime/disk_cache.hpp"

namespace kgen {

/// Where a kernel came from, in order of cost.
enum class Origin : std::uint8_t { memory, disk, compiler };

/// The kernels of one context and device: from memory, else from disk, else generated and compiled.
class KernelCache {
 public:
  KernelCache(cl::Context context, cl::Device device, const Device& description, DiskCache disk);

  /// A kernel that has been built and launched. Raises `origin` to where it came from.
  /// If it must be compiled, the kernels of the rest of its `plan` may be compiled with it.
  CompiledKernel& get(const Launch& launch, Origin& origin, std::span<const Launch> plan = {});

  /// A fact about this device and driver that a process has stored.
  [[nodiscard]] std::optional<std::string> recall(std::string_view question) const;
  void remember(std::string_view question, std::string_view answer) const;

 private:
  struct Entry {
    std::mutex building;
    std::unique_ptr<CompiledKernel> kernel;
    cl::Program compiled;  ///< Kept until the kernel has run, so that a second try needs no compiler.
  };

  struct SpecHash {
    std::size_t operator()(const KernelSpec& spec) const;
  };

  Entry& entryOf(const Launch& launch);
  [[nodiscard]] std::unique_ptr<CompiledKernel> fromDisk(const Kernel& kernel) const;
  /// Builds it in one program with the plan's other kernels that no cache has, since a CPU's driver takes long to start
  /// each. It builds nothing if there are none, and gives up if anything fails.
  void buildWithOthers(const Launch& first, const Kernel& kernel, std::span<const Launch> plan);
  /// Fills the launches' entries, which the caller has locked. It compiles `program` unless that is there already.
  void build(std::span<const Launch* const> launches, std::span<const Kernel> kernels, cl::Program& program);
  void store(const cl::Program& program, std::span<const Kernel> kernels) const;
  [[nodiscard]] cl::Program compiled(const cl::Program& program) const;
  [[nodiscard]] cl::Program fromBinary(const std::string& binary) const;

  cl::Context context_;
  cl::Device device_;
  const Device& description_;
  DiskCache disk_;
  std::string options_;
  std::string identity_;
  std::mutex mutex_;
  std::unordered_map<KernelSpec, Entry, SpecHash> entries_;
};

}  // namespace kgen

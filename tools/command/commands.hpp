#pragma once

#include <string>
#include <vector>

#include "planning/call.hpp"

namespace kgen {

/// The options that say which calls a command is about: every routine, in every variant, at every size.
struct CallOptions {
  std::vector<std::string> routines{};
  std::vector<std::string> variants{};
  std::vector<std::string> sizes{};
  std::size_t randomShapes = 0;
  unsigned seed = 1;
  std::size_t m = 0;
  std::size_t n = 0;
  std::size_t k = 0;
  std::string layout = "col";
  std::size_t batch = 0;
  bool listed = false;
  std::size_t padding = 0;
  std::size_t band = 64;
  std::string image = "56x56x64";
  std::size_t window = 3;
  std::size_t stride = 1;
  int increment = 1;
  double beta = 0;
  bool fma = false;
  std::string device{};
};

/// Throws if the options name no valid call.
std::vector<Call> callsOf(const CallOptions& options);

struct DumpOptions : CallOptions {
  std::string profile;
  std::string strategy;
};

struct BenchOptions : CallOptions {
  std::vector<std::string> strategies;
  std::vector<std::string> peers;
  std::vector<std::string> kinds{"uniform"};
  bool withoutFp64Engine = false;
  std::string api = "clblas";
  std::size_t queues = 1;
  bool host = false;
  std::vector<std::size_t> mebibytes;
  double seconds = 1;
  bool json = false;
};

struct TuneOptions : CallOptions {
  double seconds = 60;
  bool buildOnly = false;
  bool everyCall = false;
};

struct LayerOptions {
  std::vector<std::string> formats{"half"};
  std::vector<std::size_t> outputs{4096};
  std::size_t inputs = 4096;
  std::vector<std::size_t> rows{1, 8, 512};
  std::string type = "float";
  std::string activation = "gelu";
  bool residual = false;
  bool packs = false;
  std::vector<std::string> strategies;
  double seconds = 1;
  std::string device;
};

struct CheckOptions {
  std::string device;
  unsigned seed = 1;
};

// Each returns the exit code.
int listDevices();
int cache(bool clears);
int dump(const DumpOptions& options);
int explain(const DumpOptions& options);
int tune(const TuneOptions& options);
int bench(const BenchOptions& options);
int survey(const TuneOptions& options);
int fit(const std::string& file);
int layers(const LayerOptions& options);
int check(const CheckOptions& options);
int probe(const std::string& device);
int latency(const std::string& device);

}  // namespace kgen

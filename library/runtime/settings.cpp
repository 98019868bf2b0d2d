#include "runtime/settings.hpp"

#include "model/text.hpp"
#include "runtime/opencl.hpp"
#include "runtime/system.hpp"
#include "runtime/tuning_file.hpp"

namespace kgen {

bool logsByEnvironment() {
  const std::string value = system::environment("KGEN_LOG");
  return !value.empty() && value != "0";
}

bool enginesByEnvironment() { return choiceByEnvironment("KGEN_ARITHMETIC", {"default", "fma"}) == 0; }

std::size_t choiceByEnvironment(const char* variable, std::initializer_list<std::string_view> choices) {
  const std::string value = system::environment(variable);
  const auto* const found = value.empty() ? choices.begin() : std::ranges::find(choices, lowerCase(value));
  if (found == choices.end())
    throw Error(CL_INVALID_VALUE, formatted("{} must be '{}', not '{}'", variable, joined(choices, "' or '"), value));
  return static_cast<std::size_t>(found - choices.begin());
}

Tuning storedTuning(const std::string& device) {
  try {
    return loadTuning(tuningFileOf(device), device);
  } catch (const std::runtime_error& error) {
    if (logsByEnvironment()) std::fprintf(stderr, "kgen: %s\n", error.what());
    return {};
  }
}

}  // namespace kgen

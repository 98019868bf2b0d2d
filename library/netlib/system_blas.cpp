#include "netlib/system_blas.hpp"

#include <atomic>

#include "runtime/host_values.hpp"
#include "sharing/tiling.hpp"

namespace kgen::netlib {
namespace {

/// Fortran takes every argument by address, and then the length of each option. Those beyond a routine's are ignored.
using Arguments = std::array<std::uintptr_t, 15>;
template <std::size_t... Index>
auto fortranType(std::index_sequence<Index...>) -> void (*)(std::tuple_element_t<Index, Arguments>...);
using Fortran = std::remove_pointer_t<decltype(fortranType(std::make_index_sequence<std::tuple_size_v<Arguments>>()))>;

Fortran* functionOf(const Call& call) {
  static std::array<std::array<std::atomic<Fortran*>, numericTypes.size()>, routineCount> found;
  std::atomic<Fortran*>& function = found.at(std::to_underlying(call.routine)).at(std::to_underlying(call.type));
  if (function == nullptr) function = findInSystem<Fortran>((routineName(call) + '_').c_str());
  return function;
}

}  // namespace

bool systemHas(const Call& call) { return functionOf(call) != nullptr; }

void runInSystem(Call call) {
  call = sharing::asColumnMajor(call);
  Arguments arguments;
  arguments.fill(1);
  std::array<cl_double2, std::tuple_size_v<Arguments>> values{};
  std::size_t count = 0;
  std::size_t slot = 0;
  const auto add = [&](const void* address) { arguments.at(count++) = reinterpret_cast<std::uintptr_t>(address); };
  const auto addInteger = [&](std::size_t number) { add(new (&values.at(count)) int(static_cast<int>(number))); };
  for (const char parameter : traitsOf(call.routine).signature.substr(1)) {
    if (parameter == 'M') {
      const Argument& matrix = call.operands.at(slot++);
      add(static_cast<const std::byte*>(matrix.host) + matrix.offset * bytesOf(call.type));
      // A step with K = 0 may have no inputs at all.
      addInteger(call.has('k') && call.k == 0 && slot < 3 ? std::max(call.m, call.n) : matrix.ld);
    } else if (parameter == '_') {
      ++slot;
    } else if (parameter == 'm' || parameter == 'n' || parameter == 'k') {
      addInteger(call.size(parameter));
    } else if (std::string_view("abre").find(parameter) != std::string_view::npos) {
      encode(call.type, parameter == 'a' || parameter == 'r' ? call.alpha : call.beta, &values.at(count));
      add(&values.at(count));
    } else {
      add(&optionFor(parameter).letters.at(static_cast<std::size_t>(call.option(parameter))));
    }
  }
  std::apply(functionOf(call), arguments);
}

}  // namespace kgen::netlib

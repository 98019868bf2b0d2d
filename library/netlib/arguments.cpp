#include "netlib/arguments.hpp"

#include "model/text.hpp"
#include "netlib/system_blas.hpp"
#include "runtime/host_values.hpp"

namespace kgen::netlib {
namespace {

/// The value of clBLAS's enum for an option, or -1.
int optionOf(const Function& function, char parameter, int given) {
  const Option& option = optionFor(parameter);
  const std::size_t place =
      function.cblas ? static_cast<std::size_t>(std::ranges::find(option.cblas, given) - option.cblas.begin())
                     : option.letters.find(static_cast<char>(given & ~0x20));
  return place < option.letters.size() ? static_cast<int>(place) : -1;
}

}  // namespace

std::expected<Call, int> parse(const Function& function, std::span<const Value> values) {
  Call call{function.routine, function.type};
  std::size_t taken = 0;
  std::size_t slot = 0;
  for (const char parameter : traitsOf(call.routine).signature) {
    if (parameter == '_') ++slot;
    if (parameter == '_' || (parameter == 'o' && !function.cblas)) continue;
    const Value& value = values[taken++];
    bool valid = true;
    if (parameter == 'M') {
      const int ld = values[taken++].integer;
      Call sized = call;
      sized.k = std::max<std::size_t>(call.k, 1);
      valid = ld > 0 && static_cast<std::size_t>(ld) >= storedOperands(sized).at(slot).value_or(Stored{}).contiguous();
      call.operands.at(slot++) = {.ld = static_cast<std::size_t>(ld), .host = const_cast<void*>(value.pointer)};
    } else if (parameter == 'm' || parameter == 'n' || parameter == 'k') {
      valid = value.integer >= 0;
      (parameter == 'm' ? call.m : parameter == 'n' ? call.n : call.k) = static_cast<std::size_t>(value.integer);
    } else if (const std::size_t scalar = std::string_view("abre").find(parameter); scalar != std::string_view::npos) {
      (scalar % 2 == 0 ? call.alpha : call.beta) =
          value.pointer == nullptr ? value.real : decode(scalar < 2 ? call.type : realOf(call.type), value.pointer);
    } else {
      const int option = optionOf(function, parameter, value.integer);
      if (option >= 0) call.setOption(parameter, option);
      valid = option >= 0 && call.hasValidTranspose();
    }
    if (!valid) return std::unexpected(static_cast<int>(taken));
  }
  return call;
}

bool changesNothing(const Call& call) {
  const bool addsNothing = call.alpha == 0.0 || (call.has('k') && call.k == 0);
  return call.n == 0 || (call.has('m') && call.m == 0) || (addsNothing && call.beta == 1.0);
}

void reportToXerbla(const Function& function, int position) {
  std::string name = routineName({function.routine, function.type});
  if (auto* const handler =
          function.cblas ? findHook<void(int, const char*, const char*, ...)>("cblas_xerbla") : nullptr) {
    // The reference handler would otherwise take the position for that of the transposed call.
    if (int* const rowMajor = findHook<int>("RowMajorStrg")) *rowMajor = 0;
    return handler(position, ("cblas_" + name).c_str(), "");
  }
  name = formatted("{:6}", upperCase(name));
  if (auto* const handler = findHook<void(const char*, const int*, std::size_t)>("xerbla_"))
    return handler(name.c_str(), &position, name.size());
  std::fprintf(stderr, "kgen: argument %d of %s is bad\n", position, name.c_str());
}

}  // namespace kgen::netlib

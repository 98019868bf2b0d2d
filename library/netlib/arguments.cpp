#include "netlib/arguments.hpp"

#include "model/text.hpp"
#include "netlib/system_blas.hpp"
#include "runtime/host_values.hpp"

namespace kgen::netlib {
namespace {

/// The value of clBLAS's enum for an option, or -1.
int optionOf(const Function& function, Takes parameter, int given) {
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
  for (const Formal& formal : call.traits().signature) {
    const Takes what = formal.what;
    if (what == Takes::order && !function.cblas) continue;
    const Value& value = values[taken++];
    bool valid = true;
    if (formal.kind == Formal::Kind::operand) {
      const int ld = values[taken++].integer;
      Call sized = call;
      sized.k = std::max<std::size_t>(call.k, 1);
      valid = ld > 0 && static_cast<std::size_t>(ld) >= storedOperands(sized).at(formal.slot)->contiguous();
      call.operands.at(formal.slot) = {.ld = static_cast<std::size_t>(ld), .host = const_cast<void*>(value.pointer)};
    } else if (formal.kind == Formal::Kind::size) {
      valid = value.integer >= 0;
      call.setSize(what, static_cast<std::size_t>(value.integer));
    } else if (formal.kind == Formal::Kind::scalar) {
      (what == Takes::alpha ? call.alpha : call.beta) =
          value.pointer == nullptr ? value.real : decode(formal.isReal ? realOf(call.type) : call.type, value.pointer);
    } else {
      const int option = optionOf(function, what, value.integer);
      if (option >= 0) call.setOption(what, option);
      valid = option >= 0 && call.hasValidTranspose();
    }
    if (!valid) return std::unexpected(static_cast<int>(taken));
  }
  return call;
}

bool changesNothing(const Call& call) {
  const bool addsNothing = call.alpha == 0.0 || (call.has(Takes::k) && call.k == 0);
  return call.n == 0 || (call.has(Takes::m) && call.m == 0) || (addsNothing && call.beta == 1.0);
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

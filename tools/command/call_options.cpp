#include <charconv>

#include "api/validate.hpp"
#include "command/commands.hpp"
#include "harness/calls.hpp"

namespace kgen {
namespace {

constexpr std::size_t largestSide = std::size_t{1} << 31U;

/// "N" for a cube, or "MxNxK".
std::array<std::size_t, 3> parseSize(const std::string& text) {
  std::vector<std::size_t> numbers;
  const char* const end = text.data() + text.size();
  for (const char* next = text.data(); next <= end;) {
    std::size_t number = 0;
    const auto [stop, error] = std::from_chars(next, end, number);
    if (error != std::errc() || number > largestSide || (stop != end && *stop != 'x')) numbers.resize(3);
    numbers.push_back(number);
    next = stop + 1;
  }
  if (numbers.size() == 1) return {numbers[0], numbers[0], numbers[0]};
  if (numbers.size() == 3) return {numbers[0], numbers[1], numbers[2]};
  throw std::invalid_argument("the size '" + text + "' is neither N nor MxNxK, with numbers up to 2^31");
}

std::vector<std::string> variantsFor(const Level3Call& call, const std::vector<std::string>& asked) {
  if (asked.empty()) return {variantsOf(call).front()};
  return asked == std::vector<std::string>{"all"} ? variantsOf(call) : asked;
}

}  // namespace

std::vector<Level3Call> callsOf(const CallOptions& options) {
  std::vector<Level3Call> calls;
  for (const std::string& routine : options.routines) {
    Level3Call call = findRoutine(routine);
    call.order = options.layout == "row" ? clblasRowMajor : clblasColumnMajor;
    call.beta = call.isTriangular() ? 0 : options.beta;
    if (options.batch != 0) {
      if (call.routine != Routine::gemm) throw std::invalid_argument("only GEMM has a batched form");
      call.batching = options.listed ? Batching::listed : Batching::strided;
      call.batch = options.batch;
    }
    for (const std::string& size : options.sizes) {
      const auto [m, n, k] = parseSize(size);
      call.m = options.m == 0 ? m : options.m;
      call.n = options.n == 0 ? n : options.n;
      call.k = options.k == 0 ? k : options.k;
      for (const std::string& variant : variantsFor(call, options.variants)) {
        setVariant(call, variant);
        layOut(call, options.padding);
        Level3Call withoutList = call;
        withoutList.batching = Batching::none;
        validateShape(withoutList);
        if (flopsOf(call) > 1e17) throw std::invalid_argument(describe(call) + " is too large: over 10^17 operations");
        calls.push_back(call);
      }
    }
  }
  return calls;
}

}  // namespace kgen

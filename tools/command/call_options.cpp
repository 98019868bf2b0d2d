#include <charconv>
#include <random>

#include "api/validate.hpp"
#include "command/commands.hpp"
#include "harness/calls.hpp"
#include "model/text.hpp"

namespace kgen {
namespace {

constexpr std::size_t largestSide = std::size_t{1} << 31U;

/// "N" for a cube, "MxN", or "MxNxK".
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
  if (numbers.size() <= 3) return {numbers[0], numbers[1], numbers.back()};
  throw std::invalid_argument("the size '" + text + "' is not N, MxN or MxNxK, with numbers up to 2^31");
}

/// Each side is log-uniform from 16 to 8192.
std::array<std::size_t, 3> randomSize(std::mt19937& random) {
  std::array<std::size_t, 3> sides{};
  for (std::size_t& side : sides) side = static_cast<std::size_t>(std::exp2(4 + 9 * std::ldexp(random(), -32)));
  return sides;
}

std::vector<std::string> variantsFor(const Call& call, const std::vector<std::string>& asked) {
  if (asked.empty()) return {variantsOf(call).front()};
  return asked.size() == 1 && lowerCase(asked[0]) == "all" ? variantsOf(call) : asked;
}

}  // namespace

std::vector<Call> callsOf(const CallOptions& options) {
  std::vector<Call> calls;
  for (const std::string& routine : options.routines) {
    Call call = findRoutine(routine);
    call.order = options.layout == "row" ? clblasRowMajor : clblasColumnMajor;
    // Values must stay tame in place, with no scalar that a library could skip.
    setScalars(call, 1, options.beta);
    if (call.level() == 1)
      setScalars(call,
                 call.routine == Routine::rot || (isComplex(call.type) && call.routine != Routine::realScal)
                     ? Scalar(0.6, 0.8)
                     : -1,
                 0.8);
    call.below = call.above = options.band;
    for (Argument& argument : call.operands) argument.increment = options.increment;
    if (call.hasImage()) {
      const auto [height, width, channels] = parseSize(options.image);
      call.convolution = {.channels = channels,
                          .y = {height, options.window, options.window / 2, options.stride},
                          .x = {width, options.window, options.window / 2, options.stride}};
    }
    if (options.batch != 0 && call.routine == Routine::convgemm) {
      call.convolution.images = options.batch;
    } else if (options.batch != 0) {
      if (call.routine != Routine::gemm && call.routine != Routine::axpy)
        throw std::invalid_argument("only GEMM, AXPY and CONVGEMM have batches");
      call.batching = options.listed || call.routine == Routine::axpy ? Batching::listed : Batching::strided;
      call.batch = options.batch;
    }
    std::mt19937 random(options.seed);
    for (std::size_t i = 0; i < (options.randomShapes != 0 ? options.randomShapes : options.sizes.size()); ++i) {
      const auto [m, n, k] = options.randomShapes != 0 ? randomSize(random) : parseSize(options.sizes[i]);
      std::vector<std::string> variants = variantsFor(call, options.variants);
      if (options.randomShapes != 0 && options.variants.empty())
        variants = {variantsOf(call).at(random() % variantsOf(call).size())};
      call.m = options.m == 0 ? m : options.m;
      call.n = options.n == 0 ? n : options.n;
      call.k = options.k == 0 ? k : options.k;
      for (const std::string& variant : variants) {
        setVariant(call, upperCase(variant));
        layOut(call, options.padding);
        Call withoutList = call;
        withoutList.batching = Batching::none;
        validateShape(withoutList);
        if (workOf(call).flops > 1e17)
          throw std::invalid_argument(describe(call) + " is too large: over 10^17 operations");
        calls.push_back(call);
      }
    }
  }
  return calls;
}

}  // namespace kgen

#include "runtime/trial.hpp"

#include <cmath>

#include "model/integers.hpp"
#include "runtime/stopwatch.hpp"

namespace kgen {

Trial::Trial(Type type, double fmaFlops, const cl::CommandQueue& queue) : queue_(queue) {
  const double volume = fmaFlops / 25 / 2 / (partsOf(type) * partsOf(type));
  const std::int64_t side =
      std::clamp<std::int64_t>(roundUp(static_cast<std::int64_t>(std::cbrt(volume)), 128), 128, 4096);
  const auto bytes = static_cast<std::size_t>(side * side * bytesOf(type));
  const cl::Context context = contextOf(queue());
  input_ = cl::Buffer(context, CL_MEM_READ_WRITE, bytes);
  output_ = cl::Buffer(context, CL_MEM_READ_WRITE, bytes);
  // In each type, these bits are a normal number that is no integer.
  queue.enqueueFillBuffer(input_, cl_uint{0x3c3c3c3c}, 0, bytes);
  const Operand input{.view = {.type = type, .aligned = true}, .buffer = input_(), .ld = side};
  Operand output = input;
  output.buffer = output_();
  product_ = {input, input, output, {side, side, side}};
}

double Trial::seconds(const std::function<void()>& enqueue) const {
  std::array<double, 4> times{};
  for (double& time : times) {
    time = secondsOf([&] {
      enqueue();
      queue_.finish();
    });
  }
  return std::ranges::min(std::span(times).subspan(1));
}

}  // namespace kgen

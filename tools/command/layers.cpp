#include <ranges>

#include "command/commands.hpp"
#include "command/output.hpp"
#include "harness/contender.hpp"
#include "harness/layer_problem.hpp"
#include "harness/limits.hpp"
#include "harness/timing.hpp"

namespace kgen {
namespace {

/// More than any cache holds.
constexpr std::size_t rotatedBytes = std::size_t{384} << 20U;
constexpr std::size_t fewRows = 32;
constexpr int callsOfMany = 4;

void succeed(clblasStatus status) {
  if (status != clblasSuccess) throw std::runtime_error(clblasGetErrorText());
}

std::size_t copiesOfWeights(const LayerShape& shape) {
  return std::clamp<std::size_t>(rotatedBytes / LayerProblem::weightBytes(shape), 1,
                                 shape.rows > fewRows ? callsOfMany : 256);
}

/// A layer whose calls go through its copies of the weights, back to back, as those of a model do.
class TimedLayer {
 public:
  TimedLayer(const LayerProblem& problem, Compute& compute, bool packs)
      : compute_(compute), layers_(copiesOfWeights(problem.shape)), problem_(problem) {
    for (clblasLayer& layer : layers_) {
      layer = problem_.layer(&layer - layers_.data());
      if (packs)
        succeed(clblasPackWeights(&layer, problem.shape.rows, &layer.packed, 1, &compute.queue(), 0, nullptr, nullptr));
      packed_.emplace_back(layer.packed, clblasReleasePackedWeights);
    }
  }

  /// Those of one call.
  double seconds() const {
    return secondsOf([&] {
             for (const clblasLayer& layer : layers_) succeed(problem_.enqueue(layer));
             compute_.queue.finish();
           }) /
           static_cast<double>(layers_.size());
  }

  [[nodiscard]] bool isRight() const {
    seconds();
    return problem_.worstError(256) <= 1;
  }

 private:
  Compute& compute_;
  std::vector<clblasLayer> layers_;
  const LayerProblem& problem_;
  std::vector<std::shared_ptr<clblasPackedWeights_>> packed_;
};

/// The GEMM of the same size with no decoding and nothing fused, in the type that holds both operands.
Call bareProduct(const LayerShape& shape) {
  const bool isNative = shape.format == clblasWeightsInt8 || std::to_underlying(shape.format) == shape.type;
  Call call = findRoutine(std::array{"hgemm", "bgemm", "sgemm"}.at(isNative ? shape.type : clblasFloat));
  call.transA = clblasTrans;
  call.m = shape.outputs;
  call.n = shape.rows;
  call.k = shape.inputs;
  layOut(call);
  return call;
}

template <class Enum>
Enum valueNamed(const std::vector<std::string>& names, const std::string& name) {
  return static_cast<Enum>(std::ranges::find(names, name) - names.begin());
}

}  // namespace

int layers(const LayerOptions& options) {
  Compute compute(findDevice(options.device));
  Prober prober(compute);
  std::optional<Limits> limits = storedLimits(compute.device);
  if (!limits) limits = prober.measureLimits([](const std::string& what, double /*rate*/) { showProgress(what); });
  showProgress("");
  show("{}\n{:<36} {:>10} {:>10} {:>8}\n", compute.device.getInfo<CL_DEVICE_NAME>(), "case", "us", "GFLOP/s", "GB/s");
  bool allRight = true;
  for (const auto& [outputs, format, rows] :
       std::views::cartesian_product(options.outputs, options.formats, options.rows)) {
    const LayerShape shape{rows,
                           outputs,
                           options.inputs,
                           valueNamed<clblasWeightFormat>(weightFormatNames(), format),
                           valueNamed<clblasElementType>(weightFormatNames(), options.type),
                           valueNamed<clblasActivation>(activationNames(), options.activation),
                           true,
                           options.residual};
    const std::string title = formatted("{} {}x{}, {} rows of {}", format, outputs, options.inputs, rows, options.type);
    showProgress(title);
    // With few rows the yardstick is the memory's speed, and with many the bare product's.
    const bool isFew = rows <= fewRows;
    const std::optional<HostProblem> bare =
        isFew ? std::nullopt : std::make_optional<HostProblem>(bareProduct(shape), HostProblem::Purpose::timing);
    const std::optional<DeviceProblem> gemm =
        isFew ? std::nullopt : std::make_optional<DeviceProblem>(*bare, compute.context);
    const auto gemmSeconds = [&] {
      return secondsOf([&] {
               for (int i = 0; i < callsOfMany; ++i)
                 succeed(callClblas(gemm->call, {1, &compute.queue(), 0, nullptr, nullptr}));
               compute.queue.finish();
             }) /
             callsOfMany;
    };
    const LayerProblem problem(shape, compute, copiesOfWeights(shape));
    const auto report = [&](const std::string& name, const char* strategy) {
      succeed(clblasSetStrategy(strategy));
      const TimedLayer layer(problem, compute, options.packs);
      const bool isRight = layer.isRight();
      allRight = allRight && isRight;
      std::vector<double> ours;
      std::vector<double> yardstick;
      for (double spent = 0; ours.size() < 5 || spent < options.seconds;) {
        spent += secondsOf([&] {
          ours.push_back(layer.seconds());
          yardstick.push_back(isFew ? prober.measureStream(0, limits->streams[0], 1) : gemmSeconds());
        });
      }
      const double seconds = median(ours);
      const double bytes = static_cast<double>(LayerProblem::weightBytes(shape)) / seconds;
      showProgress("");
      show("{:<36} {:>10.1f} {:>10.1f} {:>8.1f}  {}\n", name, 1e6 * seconds,
           2e-9 * static_cast<double>(rows * outputs * options.inputs) / seconds, bytes / 1e9,
           !isRight ? "wrong result"
           : isFew  ? formatted("{:.0f}% of memory", 100 * bytes / median(yardstick))
                    : formatted("{:.2f} of the bare GEMM's time", seconds / median(yardstick)));
    };
    report(title, nullptr);
    for (const std::string& strategy : options.strategies) report("  " + strategy, strategy.c_str());
  }
  return allRight ? 0 : 1;
}

}  // namespace kgen

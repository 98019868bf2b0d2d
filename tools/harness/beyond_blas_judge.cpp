#include "harness/judge.hpp"

namespace kgen {
namespace {

using Wide = std::complex<long double>;

/// The pixel under one tap at one place of the window, unless that is padding.
std::optional<std::size_t> pixelAt(const Convolution::Along& along, int mode, std::size_t place, std::size_t tap) {
  const std::size_t padded = place * along.stride + (mode == 0 ? tap : along.taps - 1 - tap) * along.dilation;
  if (padded < along.padding || padded >= along.padding + along.size) return std::nullopt;
  return padded - along.padding;
}

class BeyondBlasJudge {
 public:
  BeyondBlasJudge(const HostProblem& problem, const HostArray& result) : problem_(problem), result_(result) {}

  Verdict operator()(const Place& place) const {
    Sum sum;
    if (call_.routine == Routine::omatcopy) copied(sum, place);
    if (call_.routine == Routine::im2col)
      sum.add(1, unfolded(0, place.row % shape_.patches(), place.row / shape_.patches()));
    if (call_.routine == Routine::col2im) folded(sum, place.row);
    if (call_.routine == Routine::convgemm) convolved(sum, place.row);
    const Scalar actual = result_.get(problem_.indexOf(problem_.outputSlots.front(), place.row, place.col));
    const double bound = storedBound(call_.type, sumBound(call_.type, problem_.roundingsIn(sum.terms), sum.size),
                                     magnitude(Scalar(sum.exact)));
    const bool moves = call_.traits().action == Action::copy && call_.routine != Routine::col2im && call_.alpha == 1.0;
    return {magnitude(Scalar(sum.exact - Wide(actual))), moves ? 0 : bound};
  }

 private:
  struct Sum {
    Wide exact = 0;
    double size = 0;
    std::size_t terms = 0;

    void add(Scalar a, Scalar b) {
      exact += Wide(a) * Wide(b);
      size += magnitude(a) * magnitude(b);
      ++terms;
    }
  };

  [[nodiscard]] Scalar before(std::size_t slot, std::size_t row, std::size_t col = 0) const {
    return problem_.arrays[slot].get(problem_.indexOf(slot, row, col));
  }

  void copied(Sum& sum, const Place& place) const {
    if (call_.alpha == 0.0) return;
    const Scalar value =
        call_.transA == clblasNoTrans ? before(0, place.row, place.col) : before(0, place.col, place.row);
    sum.add(call_.alpha, call_.transA == clblasConjTrans ? std::conj(value) : value);
  }

  [[nodiscard]] Scalar unfolded(std::size_t image, std::size_t patch, std::size_t column) const {
    const auto y = pixelAt(shape_.y, shape_.mode, patch / shape_.x.places(), column / shape_.x.taps % shape_.y.taps);
    const auto x = pixelAt(shape_.x, shape_.mode, patch % shape_.x.places(), column % shape_.x.taps);
    return y && x ? before(0, image * shape_.elements() + column / shape_.window() * shape_.pixels() +
                                  *y * shape_.x.size + *x)
                  : 0;
  }

  void folded(Sum& sum, std::size_t element) const {
    const auto coveringOf = [&](const Convolution::Along& along, std::size_t pixel) {
      std::vector<std::array<std::size_t, 2>> found;
      for (std::size_t i = 0; i < along.places() * along.taps; ++i) {
        if (pixelAt(along, shape_.mode, i / along.taps, i % along.taps) == pixel)
          found.push_back({i / along.taps, i % along.taps});
      }
      return found;
    };
    sum.add(1, before(1, element));
    for (const auto& [line, tapY] : coveringOf(shape_.y, element % shape_.pixels() / shape_.x.size)) {
      for (const auto& [place, tapX] : coveringOf(shape_.x, element % shape_.x.size)) {
        const std::size_t column = element / shape_.pixels() * shape_.window() + tapY * shape_.x.taps + tapX;
        sum.add(1, before(0, column * shape_.patches() + line * shape_.x.places() + place));
      }
    }
  }

  void convolved(Sum& sum, std::size_t element) const {
    const std::size_t plane = element / shape_.patches();
    for (std::size_t column = 0; column < shape_.patchSize(); ++column)
      sum.add(unfolded(plane / call_.n, element % shape_.patches(), column),
              before(1, plane % call_.n * shape_.patchSize() + column));
  }

  const HostProblem& problem_;
  const HostArray& result_;
  const Call& call_ = problem_.call;
  const Convolution& shape_ = call_.convolution;
};

}  // namespace

Judge beyondBlasJudge(const HostProblem& problem, const HostArray& result) { return BeyondBlasJudge(problem, result); }

}  // namespace kgen

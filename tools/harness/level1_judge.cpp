#include "harness/judge.hpp"

namespace kgen {
namespace {

using Wide = std::complex<long double>;

class Level1Judge {
 public:
  Level1Judge(const HostProblem& problem, const Outputs& outputs) : problem_(problem), outputs_(outputs) {}

  Verdict operator()(const Place& place) const {
    if (call_.routine == Routine::rotg) return givens();
    if (call_.routine == Routine::rotmg) return modifiedGivens();
    if (call_.routine == Routine::had) return hadamard(place.row);
    return call_.isSearch() ? search() : call_.isReduction() ? reduction() : element(place);
  }

 private:
  [[nodiscard]] Scalar before(std::size_t slot, std::size_t row = 0, std::size_t product = 0) const {
    return problem_.arrays[slot].get(problem_.indexOf(slot, row, 0, product));
  }
  [[nodiscard]] Scalar after(std::size_t output, std::size_t row = 0, std::size_t product = 0) const {
    return outputs_[output].get(problem_.indexOf(problem_.outputSlots[output], row, 0, product));
  }

  /// The rows of the matrix that ROTM's five parameters stand for.
  static std::array<Scalar, 4> modifiedRotation(const std::function<Scalar(std::size_t)>& parameter) {
    const double flag = parameter(0).real();
    if (flag == -2) return {1, 0, 0, 1};
    if (flag == 0) return {1, parameter(3), parameter(2), 1};
    return {parameter(1), flag == 1 ? 1 : parameter(3), flag == 1 ? -1 : parameter(2), parameter(4)};
  }

  [[nodiscard]] Verdict element(const Place& place) const {
    std::array<Scalar, 4> matrix{0, 1, 1, 0};
    const bool scales = call_.traits().operation == Operation::scal;
    if (scales) matrix = {call_.operands[0].increment > 0 ? call_.alpha : 1};
    if (call_.routine == Routine::axpy) matrix = {1, 0, problem_.scalarsOf(place.product).alpha, 1};
    if (call_.routine == Routine::rot) matrix = {call_.cosine, call_.sine, -call_.sine, call_.cosine};
    if (call_.routine == Routine::rotm) matrix = modifiedRotation([&](std::size_t i) { return before(2, i); });
    Wide exact = 0;
    double size = 0;
    for (std::size_t slot = 0; slot < 2; ++slot) {
      const Scalar factor = matrix.at(2 * problem_.outputSlots[place.output] + slot);
      if (factor == 0.0) continue;
      exact += Wide(factor) * Wide(before(slot, place.row, place.product));
      size += magnitude(factor) * magnitude(before(slot, place.row, place.product));
    }
    const bool moves = call_.routine == Routine::swap || call_.routine == Routine::copy;
    return {magnitude(Scalar(exact - Wide(after(place.output, place.row, place.product)))),
            moves ? 0 : boundOf(exact, 0, size)};
  }

  [[nodiscard]] double boundOf(Wide exact, std::size_t terms, double size) const {
    return storedBound(call_.type, sumBound(call_.type, problem_.roundingsIn(terms), size), magnitude(Scalar(exact)));
  }

  [[nodiscard]] Verdict hadamard(std::size_t row) const {
    const Wide product = call_.alpha == 0.0 ? 0 : Wide(call_.alpha) * Wide(before(0, row)) * Wide(before(1, row));
    const Wide old = call_.beta == 0.0 ? 0 : Wide(call_.beta) * Wide(before(2, row));
    return {magnitude(Scalar(product + old - Wide(after(0, row)))),
            boundOf(product + old, 0, magnitude(Scalar(product)) + magnitude(Scalar(old)))};
  }

  /// The first among the best, counted from 1.
  [[nodiscard]] Verdict search() const {
    const bool isSigned = !isComplex(call_.type) && (call_.routine == Routine::max || call_.routine == Routine::min);
    const double direction = call_.routine == Routine::amin || call_.routine == Routine::min ? -1 : 1;
    double best = 0;
    std::size_t found = 0;
    for (std::size_t i = 0; call_.operands[1].increment > 0 && i < call_.n; ++i) {
      const double value = isSigned ? before(1, i).real() : magnitude(before(1, i));
      const double score = direction * (isDouble(call_.type) ? value : static_cast<float>(value));
      if (i == 0 || score > best) std::tie(best, found) = std::pair(score, i + 1);
    }
    return {magnitude(after(0) - static_cast<double>(found)), 0};
  }

  [[nodiscard]] Verdict reduction() const {
    const bool isDot = call_.traits().operation == Operation::dot;
    const std::size_t count = isDot || call_.routine == Routine::nrm2 || call_.operands[1].increment > 0 ? call_.n : 0;
    long double real = 0;
    long double imag = 0;
    double size = 0;
    for (std::size_t i = 0; i < count; ++i) {
      const Wide x = call_.routine == Routine::dotc ? std::conj(before(1, i)) : before(1, i);
      const double sum = magnitude(Scalar(x));
      if (isDot) {
        const Scalar y = before(2, i);
        real += x.real() * y.real() - x.imag() * y.imag();
        imag += x.real() * y.imag() + x.imag() * y.real();
        size += sum * magnitude(y);
      } else if (call_.routine == Routine::sum) {
        real += x.real();
        imag += x.imag();
        size += sum;
      } else {
        real += call_.routine == Routine::asum ? sum : x.real() * x.real() + x.imag() * x.imag();
      }
    }
    if (call_.routine == Routine::nrm2) real = std::sqrt(real);
    if (!isDot && call_.routine != Routine::sum) size = static_cast<double>(real);
    return {magnitude(Scalar(Wide(real, imag) - Wide(after(0)))), boundOf({real, imag}, count, size)};
  }

  /// The rotation must be unitary, and take (a, b) to (r, 0).
  [[nodiscard]] Verdict givens() const {
    const Wide a = before(0);
    const Wide b = before(1);
    const Wide c = after(2);
    const Wide s = after(3);
    const long double size = std::max<long double>(std::abs(a) + std::abs(b), std::numeric_limits<double>::min());
    const long double error = (std::abs(c * a + s * b - Wide(after(0))) + std::abs(c * b - std::conj(s) * a)) / size +
                              std::abs(std::norm(c) + std::norm(s) - 1);
    return {static_cast<double>(error), sumBound(call_.type, 12, 1)};
  }

  /// The matrix must take (x, y) to (x', 0), and keep the weighted norm.
  [[nodiscard]] Verdict modifiedGivens() const {
    const auto h = modifiedRotation([&](std::size_t i) { return after(3, i); });
    const Scalar x = before(2);
    const Scalar y = before(3);
    const auto relative = [](Scalar first, Scalar second, Scalar sum) {
      return first + second == sum ? 0 : std::abs(first + second - sum) / (std::abs(first) + std::abs(second));
    };
    return {relative(h[0] * x, h[1] * y, after(2)) + relative(h[2] * x, h[3] * y, 0) +
                relative(before(0) * x * x, before(1) * y * y, after(0) * after(2) * after(2)),
            sumBound(call_.type, 20, 1)};
  }

  const HostProblem& problem_;
  const Outputs& outputs_;
  const Call& call_ = problem_.call;
};

}  // namespace

Judge level1Judge(const HostProblem& problem, const Outputs& outputs) { return Level1Judge(problem, outputs); }

}  // namespace kgen

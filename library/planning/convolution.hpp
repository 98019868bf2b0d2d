#pragma once

#include <cstddef>

namespace kgen {

/// A window that moves over an image, which is stored channel after channel and line after line.
struct Convolution {
  struct Along {
    std::size_t size = 1;
    std::size_t taps = 1;
    std::size_t padding = 0;  ///< On each side.
    std::size_t stride = 1;
    std::size_t dilation = 1;

    [[nodiscard]] std::size_t padded() const { return size + 2 * padding; }
    /// The pixels from the first tap to the last.
    [[nodiscard]] std::size_t reach() const { return (taps - 1) * dilation; }
    /// The places of the window. As in CLBlast, one that does not fit has one.
    [[nodiscard]] std::size_t places() const { return padded() > reach() ? (padded() - reach() - 1) / stride + 1 : 1; }
    [[nodiscard]] bool isPointwise() const { return taps == 1 && padding == 0 && stride == 1; }
  };

  int mode = 0;  ///< A `clblasKernelMode`. With 1 the taps run backwards, as in a true convolution.
  std::size_t channels = 1;
  Along y{};
  Along x{};
  std::size_t images = 1;

  [[nodiscard]] std::size_t pixels() const { return y.size * x.size; }
  [[nodiscard]] std::size_t elements() const { return channels * pixels(); }
  [[nodiscard]] std::size_t patches() const { return y.places() * x.places(); }
  [[nodiscard]] std::size_t window() const { return y.taps * x.taps; }
  [[nodiscard]] std::size_t patchSize() const { return channels * window(); }
};

}  // namespace kgen

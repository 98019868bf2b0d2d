#pragma once

#include <complex>
#include <vector>

#include "model/type.hpp"

namespace kgen {

/// Stores a value as an element of the type, rounded to nearest. A real type drops the imaginary part.
void encode(Type type, std::complex<double> value, void* element);
std::complex<double> decode(Type type, const void* element);

/// Elements of any type in host memory.
class HostArray {
 public:
  HostArray(Type type, std::size_t count) : type_(type), bytes_(count * elementBytes()) {}

  bool operator==(const HostArray&) const = default;

  [[nodiscard]] Type type() const { return type_; }
  [[nodiscard]] std::size_t elementBytes() const { return static_cast<std::size_t>(bytesOf(type_)); }
  [[nodiscard]] std::size_t size() const { return bytes_.size() / elementBytes(); }
  [[nodiscard]] std::size_t bytes() const { return bytes_.size(); }
  [[nodiscard]] void* data(std::size_t index = 0) { return bytes_.data() + index * elementBytes(); }
  [[nodiscard]] const void* data(std::size_t index = 0) const { return bytes_.data() + index * elementBytes(); }
  [[nodiscard]] std::complex<double> get(std::size_t index) const { return decode(type_, data(index)); }
  void set(std::size_t index, std::complex<double> value) { encode(type_, value, data(index)); }

 private:
  Type type_;
  std::vector<std::byte> bytes_;
};

}  // namespace kgen

#pragma once

#include <string>
#include <vector>

namespace kgen {

/// A user's expression in `value`, `row` and `col`, which gives what is stored in place of each element of C.
struct UserEpilogue {
  struct Extra {
    std::string type;
    std::string name;
  };

  std::string expression;
  std::vector<Extra> parameters;  ///< They follow the kernel's own.
  bool transposed = false;        ///< Whether the kernel's C is the user's, transposed.

  /// Throws `std::invalid_argument` if the text could be more than an expression and its parameters.
  void validate() const;
};

}  // namespace kgen

#pragma once

#include <ffi.h>

#include <cstring>
#include <deque>
#include <filesystem>

#include "planning/call.hpp"

// Every BLAS orders a routine's arguments as its signature does, and spells them in its own `Dialect`.
// The function itself is found by name.
namespace kgen {

/// A library loaded at run time. It stays loaded.
class SharedLibrary {
 public:
  /// Tries each name in turn.
  SharedLibrary(std::initializer_list<std::filesystem::path> names);

  [[nodiscard]] bool isLoaded() const { return handle_ != nullptr; }
  /// Null if there is no such function.
  [[nodiscard]] void* find(const std::string& name) const;

 private:
  void* handle_ = nullptr;
};

/// The arguments of a C function, gathered at run time.
class NativeCall {
 public:
  NativeCall() = default;
  NativeCall(const NativeCall&) = delete;
  NativeCall& operator=(const NativeCall&) = delete;
  ~NativeCall() = default;

  /// Takes enums, integers and pointers.
  template <class... Values>
  void add(Values... values) {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): some values are handles.
    (std::memcpy(slot(sizeof values == 4 ? &ffi_type_sint32 : &ffi_type_pointer), &values, sizeof values), ...);
  }
  void addScalar(Type type, Scalar value, bool byAddress);
  void addByAddress(int value);

  /// Returns whether there is a function. It returns a float, a double or else an `int`.
  bool bind(void* function, Type result = Type::word);
  void run(void* result);
  int run();

 private:
  void* slot(ffi_type* type);

  std::deque<cl_double2> storage_;
  std::vector<void*> values_;
  std::vector<ffi_type*> types_;
  void* function_ = nullptr;
  ffi_cif interface_{};  // NOLINT(bugprone-invalid-enum-default-initialization): `bind` sets it.
};

struct Dialect {
  bool takesOrder;
  bool takesScratch;
  /// Its value for one of clBLAS's enums.
  int (*option)(Takes parameter, int value);
  bool intSizes = false;
  bool realByAddress = false;
  bool complexByAddress = false;
  bool intsByAddress = false;
  bool halfScalars = false;  ///< Whether a half routine's scalars are halves, or else floats.
  /// If set, it adds each scalar in place of the above.
  std::function<void(Takes, Type)> addScalar{};
};

/// The values of CBLAS, which CLBlast shares.
inline int cblasOption(Takes parameter, int value) {
  return optionFor(parameter).cblas.at(static_cast<std::size_t>(value));
}

/// Adds the parameters of the call's signature. `addOperand` gets each operand's slot and its form.
void spell(NativeCall& native, const Call& call, const Dialect& dialect,
           const std::function<void(std::size_t slot, Form form)>& addOperand);

/// The routine's name with the letter at this position in upper case, such as "Sgemm".
std::string capitalisedName(const Call& call, std::size_t position = 0);

}  // namespace kgen

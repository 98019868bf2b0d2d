#include "harness/foreign_call.hpp"

#include <cctype>

#include "harness/platform.hpp"
#include "runtime/host_values.hpp"

namespace kgen {

#ifdef _WIN64
// With MinGW's default, a libffi that MSVC has built expects a double to be returned in memory.
constexpr ffi_abi convention = FFI_WIN64;
#else
constexpr ffi_abi convention = FFI_DEFAULT_ABI;
#endif

SharedLibrary::SharedLibrary(std::initializer_list<std::filesystem::path> names) {
  for (const std::filesystem::path& name : names) {
    if (handle_ == nullptr) handle_ = loadLibrary(name);
  }
}

void* SharedLibrary::find(const std::string& name) const {
  return isLoaded() ? findSymbol(handle_, name.c_str()) : nullptr;
}

void* NativeCall::slot(ffi_type* type) {
  types_.push_back(type);
  return values_.emplace_back(&storage_.emplace_back());
}

void NativeCall::addScalar(Type type, Scalar value, bool byAddress) {
  static std::array<ffi_type*, 3> floats{&ffi_type_float, &ffi_type_float};
  static std::array<ffi_type*, 3> doubles{&ffi_type_double, &ffi_type_double};
  static ffi_type floatPair{sizeof(cl_float2), alignof(cl_float2), FFI_TYPE_STRUCT, floats.data()};
  static ffi_type doublePair{sizeof(cl_double2), alignof(cl_double2), FFI_TYPE_STRUCT, doubles.data()};
  ffi_type* const pair = isDouble(type) ? &doublePair : &floatPair;
  ffi_type* const real = isNarrow(type) ? &ffi_type_uint16 : pair->elements[0];
  void* const place = byAddress ? &storage_.emplace_back() : slot(isComplex(type) ? pair : real);
  encode(type, value, place);
  if (byAddress) add(place);
}

void NativeCall::addByAddress(int value) { add(std::memcpy(&storage_.emplace_back(), &value, sizeof value)); }

bool NativeCall::bind(void* function, Type result) {
  function_ = function;
  ffi_type* const returned = result == Type::f32   ? &ffi_type_float
                             : result == Type::f64 ? &ffi_type_double
                                                   : &ffi_type_sint;
  return function != nullptr &&
         ffi_prep_cif(&interface_, convention, static_cast<unsigned>(types_.size()), returned, types_.data()) == FFI_OK;
}

void NativeCall::run(void* result) {
  // libffi may redirect the entries of the list that it is given.
  std::array<void*, 32> values{};
  std::copy(values_.begin(), values_.end(), values.begin());
  ffi_call(&interface_, reinterpret_cast<void (*)()>(function_), result, values.data());
}

int NativeCall::run() {
  ffi_sarg status = 0;
  run(&status);
  return static_cast<int>(status);
}

void spell(NativeCall& native, const Call& call, const Dialect& dialect,
           const std::function<void(std::size_t, Form)>& addOperand) {
  using enum Formal::Kind;
  const auto addInt = [&](int value) { dialect.intsByAddress ? native.addByAddress(value) : native.add(value); };
  for (const Formal& formal : call.traits().signature) {
    const Takes what = formal.what;
    if (formal.kind == option && (what != Takes::order || dialect.takesOrder)) {
      addInt(dialect.option(what, call.option(what)));
    } else if (formal.kind == size) {
      dialect.intSizes ? addInt(static_cast<int>(call.size(what))) : native.add(call.size(what));
    } else if (formal.kind == scalar) {
      const Type whole = dialect.halfScalars ? call.type : computedAs(call.type);
      const Type type = formal.isReal ? realOf(whole) : whole;
      dialect.addScalar ? dialect.addScalar(what, type)
                        : native.addScalar(type, call.scalar(what),
                                           isComplex(type) ? dialect.complexByAddress : dialect.realByAddress);
    } else if (formal.kind == scratch && dialect.takesScratch) {
      native.add(nullptr);
    } else if (formal.kind == operand) {
      addOperand(formal.slot, formal.form);
    }
  }
}

std::string capitalisedName(const Call& call, std::size_t position) {
  std::string name = routineName(call);
  name.at(position) = static_cast<char>(std::toupper(name.at(position)));
  return name;
}

}  // namespace kgen

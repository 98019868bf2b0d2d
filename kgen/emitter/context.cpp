#include "emitter/context.hpp"

#include <xxhash.h>

#include <algorithm>
#include <tuple>
#include <utility>

#include "model/text.hpp"
#include "vendors/spelling.hpp"

namespace kgen {
namespace {

/// The kernel's name for a parameter of the epilogue, which cannot be one of its own.
std::string kernelName(const UserEpilogue::Extra& parameter) { return "user_" + parameter.name; }

}  // namespace

std::string laneSuffix(int lanes) { return lanes == 1 ? "" : std::to_string(lanes); }

Expr laneNumbers(std::string_view vectorType, int lanes, int each) {
  std::vector<Expr> numbers(lanes, 0);
  for (int lane = 0; lane < lanes; ++lane) numbers[lane] = lane / each;
  return lanes == 1 ? 0 : cast(vectorType, Expr(commaList(numbers)));
}

std::string registerType(Type type, int lanes) {
  return std::string(traitsOf(computedAs(type)).scalar) + laneSuffix(lanes);
}

KgenContext::KgenContext(const Device& device, const KernelSpec& spec, const UserEpilogue* epilogue)
    : device_(device), spec_(spec), epilogue_(epilogue) {
  // Arguments are added on demand, so their names are set aside now.
  function_.names = {"m", "n", "k", "count", "groups", "firstIndex", "shares", "parts", "alpha", "beta"};
  if (isDouble(spec.a.type) || isDouble(spec.c.type)) preamble("#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n");
  if (spec.batching == Batching::strided) {
    const Expr isLast = equal(groupId(batchDimension) + 1, groupCount(batchDimension));
    depth_ = integer("ownK", scalar(Field::k) - choose(isLast, scalar(Field::shortfall), 0));
  }
  if (spec.batching == Batching::scaled) {
    const std::string type = elementType(spec.c.type);
    const Expr beta = scalar(Field::beta);
    const Expr adds = equal(isComplex(spec.c.type) ? beta.member("x") : beta, 1);
    ownScalars_ = {constant(type, "ownAlpha", listedScalar(ListEntry::alpha)),
                   constant(type, "ownBeta", choose(adds, beta, listedScalar(ListEntry::beta)))};
  }
}

Expr KgenContext::listed(const Expr& place) {
  const Expr entry = cast("long", groupId(batchDimension)) * ListEntry::sizeFor(spec_.batching);
  // An idle launch has no list.
  return choose(scalar(Field::m) > 0, buffer(Role::offsets, "const global long*")[entry + place], 0);
}

Expr KgenContext::listedScalar(int place) {
  const Type type = spec_.c.type;
  const Expr first = call(isDouble(type) ? "as_double" : "as_float2", {listed(place)});
  if (!isDouble(type)) return isComplex(type) ? first : first.member("x");
  return isComplex(type) ? call("(double2)", {first, call("as_double", {listed(place + 1)})}) : first;
}

Expr KgenContext::offsetInBatch(Role role) {
  const Expr first = field(role, Field::offset);
  if (spec_.batching == Batching::strided) return first + groupId(batchDimension) * field(role, Field::stride);
  return isListed(spec_.batching) ? first + listed(field(role, Field::placeInList)) : first;
}

Expr KgenContext::parameter(Parameter parameter, std::string_view type) {
  const std::string name = nameOf(parameter);
  const auto same = [&](const Declared& declared) { return declared.parameter == parameter; };
  if (std::none_of(parameters_.begin(), parameters_.end(), same)) {
    parameters_.push_back({parameter, formatted("{} {}", type, name)});
  }
  return Expr(name);
}

SizesOf<Expr> KgenContext::sizes() { return {scalar(Field::m), scalar(Field::n), depth_ ? *depth_ : scalar(Field::k)}; }

Expr KgenContext::scalar(Field field) {
  if (!ownScalars_.empty() && (field == Field::alpha || field == Field::beta))
    return ownScalars_[field == Field::alpha ? 0 : 1];
  const bool isReal = field == Field::cosine || field == Field::sine;
  const std::string number = isReal ? registerType(spec_.c.type, 1) : elementType(spec_.c.type);
  return parameter({field}, traitsOf(field).type.empty() ? number : traitsOf(field).type);
}

Expr KgenContext::field(Role role, Field field) { return parameter({field, role}, traitsOf(field).type); }

Expr KgenContext::buffer(Role role, std::string_view pointerType) {
  return parameter({Field::buffer, role}, pointerType);
}

Expr KgenContext::epilogue(const Expr& value, const Expr& row, const Expr& col) {
  const std::string type = elementType(spec_.c.type);
  const bool transposed = epilogue_->transposed;
  std::string parameters = type + " value, int row, int col";
  // The runtime may cut C into blocks.
  const bool isBlock = spec_.fused.hasExpression();
  const std::array place{row + (isBlock ? scalar(Field::firstRow) : 0), col + (isBlock ? scalar(Field::firstCol) : 0)};
  std::vector arguments{value, place[transposed ? 1 : 0], place[transposed ? 0 : 1]};
  for (const UserEpilogue::Extra& extra : epilogue_->parameters) {
    parameters += ", " + extra.type + ' ' + extra.name;
    arguments.emplace_back(kernelName(extra));
  }
  return call(helper(type, "epilogue", parameters, [&] { line("return (" + epilogue_->expression + ");"); }),
              arguments);
}

std::string KgenContext::uniqueName(std::string_view stem) {
  std::string name(stem);
  for (int suffix = 2; !function_.names.insert(name).second; ++suffix) name = formatted("{}_{}", stem, suffix);
  return name;
}

Expr KgenContext::constant(std::string_view type, std::string_view name, const Expr& value) {
  return variable(type.ends_with('*') ? formatted("{} const", type) : formatted("const {}", type), name, value);
}

Expr KgenContext::integer(std::string_view name, const Expr& value) {
  return value.isConstant() ? value : constant("int", name, value);
}

Expr KgenContext::variable(std::string_view type, std::string_view name, const Expr& value) {
  const std::string unique = uniqueName(name);
  line(formatted("{} {} = {};", type, unique, value.str()));
  return Expr(unique);
}

Expr KgenContext::array(std::string_view type, std::string_view name, int size, int alignment) {
  const std::string unique = uniqueName(name);
  const std::string attribute = alignment == 0 ? "" : formatted(" __attribute__((aligned({})))", alignment);
  hasLocalMemory_ = hasLocalMemory_ || type.starts_with("local ");
  line(formatted("{} {}[{}]{};", type, unique, size, attribute));
  return Expr(unique);
}

Expr KgenContext::localArray(std::string_view type, std::string_view name, int size) {
  const std::string declaration = formatted("  local {} {}{}[{}];\n", type, name, size, size);
  hasLocalMemory_ = true;
  if (!function_.text.contains(declaration)) function_.text.insert(0, declaration);
  return Expr(formatted("{}{}", name, size));
}

void KgenContext::patchBinary(std::string (*patch)(std::string), std::string_view how) {
  kernel_.patchBinary = patch;
  buildNote_ = formatted("// Build:    {}\n", how);
}

void KgenContext::needTileRegisters() {
  kernel_.needsTileRegisters = true;
  buildNote_ = "// Run:      only in a process that has asked Linux for AMX's tile registers\n";
}

Spelling& KgenContext::spelling() {
  if (!spelling_) spelling_ = device_.unitFor(spec_.a.type, spec_.strategy)->instruction.spelling(*this);
  return *spelling_;
}

void KgenContext::line(std::string_view text) {
  function_.text += formatted("{:{}}{}\n", "", 2 * function_.depth, text);
}

void KgenContext::comment(std::string_view text) { line(formatted("// {}", text)); }

void KgenContext::statement(const Expr& expr) { line(expr.str() + ';'); }

void KgenContext::assign(const Expr& target, const Expr& value) { line(target.str() + " = " + value.str() + ';'); }

void KgenContext::barrier() { line("barrier(CLK_LOCAL_MEM_FENCE);"); }

void KgenContext::indented(const Body& body) {
  const std::set<std::string> outerNames = function_.names;
  ++function_.depth;
  body();
  --function_.depth;
  function_.names = outerNames;
}

void KgenContext::block(std::string_view head, const Body& body) {
  line(head.empty() ? "{" : formatted("{} {{", head));
  indented(body);
  line("}");
}

void KgenContext::ifThen(const Expr& condition, const Body& then, const Body& otherwise) {
  if (condition.isConstant()) {
    if (const Body& taken = condition.is(0) ? otherwise : then) taken();
    return;
  }
  line(formatted("if ({}) {{", condition.str()));
  indented(then);
  if (otherwise) {
    line("} else {");
    indented(otherwise);
  }
  line("}");
}

void KgenContext::jumpIf(const Expr& condition, std::string_view jump) {
  if (!condition.is(0)) line(formatted("if ({}) {};", condition.str(), jump));
}

void KgenContext::forRange(std::string_view name, const Expr& begin, const Expr& end, const Expr& step,
                           const LoopBody& body, int unroll) {
  if ((begin < end && begin + step >= end).is(1)) return block("", [&] { body(begin); });
  if (unroll != 0) line(unroll == unrollFully ? "#pragma unroll" : formatted("#pragma unroll {}", unroll));
  const Expr index(uniqueName(name));
  block(formatted("for (int {0} = {1}; {2}; {0} += {3})", index.str(), begin.str(), (index < end).str(), step.str()),
        [&] { body(index); });
  function_.names.erase(index.str());
}

std::string KgenContext::helper(std::string_view result, const std::string& name, std::string_view parameters,
                                const Body& body) {
  if (helpers_.insert(name).second) {
    Function caller = std::exchange(function_, {});
    body();
    preamble(formatted("{} {}({}) {{\n{}}}\n", result, name, parameters, function_.text));
    function_ = std::move(caller);
  }
  return name;
}

void KgenContext::preamble(const std::string& text) {
  std::vector<std::string>& pieces = kernel_.preamble;
  if (std::find(pieces.begin(), pieces.end(), text) == pieces.end()) pieces.push_back(text);
}

std::string KgenContext::moveToFunction(const std::string& name, std::string parameters, std::string arguments) {
  // A function that asks for its place is inlined, whatever its attributes say. No variable has names like these.
  std::vector<std::pair<Expr, std::string>> places{{localId(), "local_id"}};
  for (int dimension = 0; dimension < 3; ++dimension) {
    places.emplace_back(groupId(dimension), formatted("group_id_{}", dimension));
    places.emplace_back(groupCount(dimension), formatted("num_groups_{}", dimension));
  }
  std::string& body = function_.text;
  for (const auto& [query, value] : places) {
    if (!body.contains(query.str())) continue;
    for (std::size_t at = 0; (at = body.find(query.str(), at)) != std::string::npos;)
      body.replace(at, query.str().size(), value);
    parameters += (parameters.empty() ? "int " : ", int ") + value;
    arguments += (arguments.empty() ? "" : ", ") + query.str();
  }
  std::string function = formatted("__attribute__((noinline)) void {}({}) {{\n{}}}\n", name, parameters, body);
  body = formatted("  {}({});\n", name, arguments);
  return function;
}

Kernel KgenContext::finish(std::string_view name, int groupItems, std::string_view groups, GroupCounts groupCounts) {
  kernel_.groupItems = groupItems;
  kernel_.groupCounts = std::move(groupCounts);
  const auto order = [](const Parameter& p) { return std::tuple(traitsOf(p.field).ofOperand, p.role, p.field); };
  std::sort(parameters_.begin(), parameters_.end(),
            [&](const Declared& a, const Declared& b) { return order(a.parameter) < order(b.parameter); });
  std::string arguments;
  std::vector<std::string> names;
  for (const auto& [parameter, declaration] : parameters_) {
    const char* const separator = parameter.field == Field::buffer ? ",\n    " : ", ";
    arguments += (arguments.empty() ? "\n    " : separator) + declaration;
    kernel_.parameters.push_back(parameter);
    names.push_back(nameOf(parameter));
  }
  if (hasEpilogue()) {
    for (const UserEpilogue::Extra& extra : epilogue_->parameters) {
      arguments += ",\n    " + extra.type + ' ' + kernelName(extra);
      names.push_back(kernelName(extra));
    }
  }
  const int subgroup = followsStrategy(spec_.generator) ? device_.subgroupItems : 0;
  const std::string attribute =
      subgroup != 0 && groupItems % subgroup == 0 ? formatted(", intel_reqd_sub_group_size({})", subgroup) : "";
  kernel_.name = formatted("{}_{:08x}", name, XXH32(&spec_, sizeof spec_, 0));
  // PoCL compiles three copies of a kernel's body, but only one of a function that it calls.
  const bool callsBody = device_.cpu && groupItems == 1 && !hasLocalMemory_;
  const std::string function = callsBody ? moveToFunction(kernel_.name + "_body", arguments, joined(names, ", ")) : "";
  kernel_.definition = formatted(
      "// Problem:  {}\n{}// Launch:   groups of {}x1x1, {}\n{}{}"
      "kernel __attribute__((reqd_work_group_size({}, 1, 1){})) void {}({}) {{\n{}}}\n",
      describeProblem(spec_), followsStrategy(spec_.generator) ? "// Strategy: " + toString(spec_.strategy) + '\n' : "",
      groupItems, groups, buildNote_, function, kernel_.groupItems, attribute, kernel_.name, arguments, function_.text);
  return std::move(kernel_);
}

}  // namespace kgen

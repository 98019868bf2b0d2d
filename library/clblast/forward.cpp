// CLBlast's conventions, turned into those of a `Call`.

#include "clblast/forward.hpp"

#include <climits>

#include "api/submit.hpp"
#include "runtime/host_values.hpp"

namespace kgen {
namespace {

Call routineNamed(std::string_view name, Type type) {
  const Batching batching = name.ends_with("StridedBatched") ? Batching::strided
                            : name.ends_with("Batched")      ? Batching::listed
                                                             : Batching::none;
  const RoutineTraits& traits =
      *std::ranges::find(routineTable(), name.substr(0, name.find_first_of("SB")), &RoutineTraits::name);
  if (traits.structure == Structure::hermitian) type = isDouble(type) ? Type::c64 : Type::c32;
  return {.routine = traits.routine, .type = type, .batching = batching, .firstIndex = 0};
}

/// Fills in the call. A listed batch's scalars go to `each`.
void parse(Call& call, const ClblastValue* next, std::vector<Scalars>& each) {
  const auto size = [&] { return std::get<std::size_t>(*next++); };
  for (const Formal& formal : call.traits().signature) {
    if (formal.kind == Formal::Kind::option) {
      const auto& values = optionFor(formal.what).cblas;
      call.setOption(formal.what, static_cast<int>(std::ranges::find(values, std::get<int>(*next++)) - values.begin()));
    } else if (formal.kind == Formal::Kind::size) {
      call.setSize(formal.what, size());
    } else if (formal.kind == Formal::Kind::scalar) {
      const Type type = formal.isReal ? realOf(call.type) : call.type;
      const auto* const first = static_cast<const std::byte*>(std::get<const void*>(*next++));
      if (first == nullptr) throw std::invalid_argument("a list of scalars is null");
      call.setScalar(formal.what, decode(type, first));
      for (std::size_t i = 0; i < each.size(); ++i)
        (formal.what == Takes::alpha ? each[i].alpha : each[i].beta) = decode(type, first + i * bytesOf(type));
    } else if (formal.kind == Formal::Kind::operand) {
      Argument& argument = call.operands.at(formal.slot);
      argument.buffer = std::get<cl_mem>(*next++);
      if (isListed(call.batching)) {
        argument.offsets = std::get<const std::size_t*>(*next++);
      } else {
        argument.offset = size();
      }
      if (formal.form == Form::matrix || formal.form == Form::banded) argument.ld = size();
      if (formal.form == Form::vector) {
        const std::size_t increment = size();
        argument.increment = increment <= INT_MAX ? static_cast<int>(increment) : 0;
      }
      if (call.batching == Batching::strided) argument.stride = size();
    }
  }
}

void applyConventions(Call& call, std::span<const Scalars> each) {
  // Either kind of transpose means the one that suits the matrix.
  if (call.isRankK() && (call.transA == clblasTrans || call.transA == clblasConjTrans))
    call.transA = call.isHermitian() ? clblasConjTrans : clblasTrans;
  // The real result of a complex vector is the first part of a complex element.
  if (call.routine == Routine::nrm2 || call.routine == Routine::asum)
    call.operands[0].offset = saturated(0, call.operands[0].offset, partsOf(call.type));
  if (std::ranges::adjacent_find(each, std::not_equal_to()) == each.end()) return;
  call.batching = Batching::scaled;
  call.scalars = each.data();
  call.alpha = 1;
  call.beta = std::ranges::any_of(each, [](const Scalars& own) { return own.beta != 0.0; }) ? 1 : 0;
}

/// The two libraries share most of their numbers.
CLBlastStatusCode translated(clblasStatus status, const Call& call, std::optional<std::size_t> refusedSlot) {
  if (status == clblasInvalidDevice) return CLBlastNoDoublePrecision;
  if (call.routine == Routine::had) {
    if (status == clblasInvalidMatC) return CLBlastInvalidVectorZ;
    if (status == clblasInvalidLeadDimC) return CLBlastInvalidIncrementZ;
    if (status == clblasInsufficientMemMatC) return CLBlastInsufficientMemoryZ;
  }
  if (call.isReduction() && refusedSlot == 0U) {
    if (status == clblasInvalidVecX || status == clblasInvalidVecY) return CLBlastInvalidVectorScalar;
    if (status == clblasInsufficientMemVecX || status == clblasInsufficientMemVecY)
      return CLBlastInsufficientMemoryScalar;
  }
  return static_cast<CLBlastStatusCode>(status);
}

}  // namespace

CLBlastStatusCode forwardClblast(std::string_view name, Type type, std::initializer_list<ClblastValue> values,
                                 cl_command_queue* queue, cl_event* event) noexcept try {
  if (queue == nullptr) return CLBlastInvalidCommandQueue;
  Call call = routineNamed(name, type);
  if (call.batching != Batching::none) call.batch = std::get<std::size_t>(values.end()[-1]);
  if (call.batch == 0 || call.batch > INT_MAX) return CLBlastInvalidBatchCount;
  std::vector<Scalars> each(isListed(call.batching) ? call.batch : 0);
  parse(call, values.begin(), each);
  if (call.convolution.images == 0) return CLBlastInvalidBatchCount;
  if (call.has(Takes::k) && call.k == 0) return CLBlastInvalidDimension;
  applyConventions(call, each);
  std::optional<std::size_t> refusedSlot;
  const clblasStatus status = KGEN_SUBMIT(call, {1, queue, 0, nullptr, event}, refusedSlot);
  return translated(status, call, refusedSlot);
} catch (const std::bad_alloc&) {
  return CLBlastOpenCLOutOfHostMemory;
} catch (...) {
  return CLBlastInvalidValue;
}

}  // namespace kgen

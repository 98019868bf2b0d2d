#include "harness/survey.hpp"

#include <nlohmann/json.hpp>

#include "api/validate.hpp"
#include "harness/calls.hpp"
#include "planning/layout.hpp"
#include "planning/routines.hpp"

namespace kgen {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DeviceFacts, name, cpu, vendor, units, clockMegahertz, vectorBytes, maxGroupItems,
                                   localBytes, memoryBytes, maxBufferBytes, computeCapability, matrixLanes, integerDot)

namespace {

Timings timingsOf(const Catalog& catalog, const nlohmann::json& record) {
  Call call = findRoutine(record.at("routine").get<std::string>());
  setVariant(call, record.at("variant").get<std::string>());
  std::tie(call.m, call.n, call.k) = record.at("size").get<std::tuple<std::size_t, std::size_t, std::size_t>>();
  layOut(call);
  validateShape(call);
  const auto [product, choices] = rankingOf(catalog, call);
  Timings timings;
  for (const Choice& choice : choices) {
    const double microseconds = record.at("microseconds").value(toString(choice.strategy), 0.0);
    if (microseconds <= 0) continue;
    timings.push_back({arranged(catalog.device(), product, choice.strategy),
                       {choice.strategy, estimateResources(catalog.device(), call.type, choice.strategy)},
                       1e3 * microseconds});
  }
  return timings;
}

}  // namespace

std::pair<Product, std::vector<Choice>> rankingOf(const Catalog& catalog, const Call& call) {
  if (call.routine != Routine::gemm || call.batching != Batching::none)
    throw std::invalid_argument("a survey takes single GEMMs");
  std::pair<Product, std::vector<Choice>> ranking;
  Planner planner(catalog,
                  {.usesMatvec = false, .observer = [&](const Product& product, const std::vector<Choice>& choices) {
                     ranking = {product, choices};
                   }});
  plan(planner, call);
  return ranking;
}

std::string surveyText(const Device& device, const SurveyedCalls& calls) {
  std::vector<std::string> lines;
  for (const auto& [call, microseconds] : calls) {
    lines.push_back(nlohmann::ordered_json{
        {"routine", routineName(call)},
        {"variant", std::string{"NTC"[call.transA], "NTC"[call.transB]}},
        {"size", {call.m, call.n, call.k}},
        {"microseconds",
         microseconds}}.dump());
  }
  return formatted("{{\"device\": {},\n\"calls\": [\n{}\n]}}\n",
                   nlohmann::json(DeviceFacts(device)).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace),
                   joined(lines, ",\n"));
}

Survey parseSurvey(std::string_view text) {
  const nlohmann::json file = nlohmann::json::parse(text);
  const auto facts = file.at("device").get<DeviceFacts>();
  if (std::min({facts.units, facts.clockMegahertz, facts.vectorBytes, facts.maxGroupItems, facts.localBytes}) < 1)
    throw std::invalid_argument("the survey's device has a size that is not positive");
  Survey survey{Device(facts), {}};
  const Catalog catalog(survey.device);
  for (const nlohmann::json& record : file.at("calls")) {
    if (Timings timings = timingsOf(catalog, record); !timings.empty()) survey.calls.push_back(std::move(timings));
  }
  return survey;
}

}  // namespace kgen

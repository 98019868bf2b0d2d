#pragma once

#include <map>

#include "planning/call.hpp"
#include "planning/selection.hpp"

// The evidence for the cost model: timings of its strategies on one device, as a file of JSON.
namespace kgen {

/// A GEMM's product, and the ways to do it from best to worst.
std::pair<Product, std::vector<Choice>> rankingOf(const Catalog& catalog, const Call& call);

/// The microseconds that each strategy took for each call.
using SurveyedCalls = std::vector<std::pair<Call, std::map<std::string, double>>>;
std::string surveyText(const Device& device, const SurveyedCalls& calls);

struct Timing {
  Product product;
  Candidate candidate;
  double nanoseconds;
};
using Timings = std::vector<Timing>;

struct Survey {
  Device device;
  std::vector<Timings> calls;  ///< Those that were timed with any of today's strategies.
};

/// Throws an exception that names the fault if the text is no survey.
Survey parseSurvey(std::string_view text);

}  // namespace kgen

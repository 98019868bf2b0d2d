#pragma once

#include <functional>
#include <string>

namespace kgen {

/// While it exists, it sees all OpenCL calls, which must come one at a time, and can make one of them fail.
/// The test program defines the OpenCL functions itself and passes each call on to the loader.
struct DriverSpy {
  DriverSpy();
  DriverSpy(const DriverSpy&) = delete;
  DriverSpy& operator=(const DriverSpy&) = delete;
  ~DriverSpy();

  long calls = 0;       ///< Of functions other than clRelease..., which can fail only for a bad handle.
  long failing = -1;    ///< The call with this number fails,
  std::string failed;   ///< and this is its function.
  std::string refused;  ///< Every call of this function fails.
  /// Each may change the driver's answer to a query.
  std::function<void(int question, void* answer)> editsDevice;
  std::function<void(int question, void* answer)> editsPlatform;
  std::string buildOptions;  ///< The last.
  long references = 0;       ///< Made and not yet released, to objects of all kinds.
  long buffersMade = 0;
};

}  // namespace kgen

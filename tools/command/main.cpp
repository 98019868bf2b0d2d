#include <CLI/CLI.hpp>

#include "command/commands.hpp"
#include "harness/data.hpp"
#include "harness/layer_problem.hpp"
#include "harness/platform.hpp"
#include "model/strategy.hpp"
#include "runtime/opencl.hpp"
#include "runtime/settings.hpp"

namespace {

/// Makes what `parse` refuses an error of the command line.
void requireValid(const std::function<void()>& parse) {
  try {
    parse();
  } catch (const std::exception& error) {
    throw CLI::ValidationError(error.what());
  }
}

std::string checkStrategy(const std::string& text) {
  if (!text.empty()) requireValid([&] { kgen::parseStrategy(text); });
  return {};
}

/// A range alone lets NaN pass.
CLI::Validator numberIn(double least, double most) {
  const auto check = [](const std::string& text) {
    return std::isnan(std::strtod(text.c_str(), nullptr)) ? "NaN is no number" : "";
  };
  return CLI::Range(least, most) & CLI::Validator(check, "");
}

CLI::Option* addDeviceOption(CLI::App& command, std::string& device) {
  return command
      .add_option("-d,--device", device,
                  "A number from `kgen devices`, cpu, gpu, or part of a name (default: the fastest)")
      ->envname("KGEN_DEVICE");
}

void addCallOptions(CLI::App& command, kgen::CallOptions& options) {
  const CLI::Range side(std::size_t{1}, std::size_t{1} << 31U);
  options.sizes = {"1024"};
  command
      .add_option("routine", options.routines,
                  "Such as sgemm, zherk, dtbsv, icamax; hgemm and bgemm (16-bit), hsgemm and bsgemm (float out)")
      ->required();
  CLI::Option* sizes = command.add_option("-s,--size", options.sizes, "Sizes, each N, MxN or MxNxK (default: 1024)");
  CLI::Option* random = command
                            .add_option("--random", options.randomShapes,
                                        "So many shapes and variants, with sides log-uniform from 16 to 8192")
                            ->check(CLI::Range(1, 100000))
                            ->excludes(sizes);
  command.add_option("--seed", options.seed, "For those (default: 1)")->needs(random);
  command.add_option("-m", options.m, "M, in place of the size's")->check(side);
  command.add_option("-n", options.n, "N, in place of the size's")->check(side);
  command.add_option("-k", options.k, "K, in place of the size's")->check(side);
  command.add_option("-t,--trans,--variant", options.variants,
                     "Letters for the side, triangle, transposes and diagonal: NT for gemm, LU for symm, UN for syrk, "
                     "LUNN for trsm; or all");
  command.add_option("--layout", options.layout, "Column-major (default) or row-major")
      ->transform(CLI::IsMember({"col", "row"}, CLI::ignore_case));
  CLI::Option* batch = command.add_option("--batch", options.batch, "Products, vectors or images in a batch")
                           ->check(CLI::Range(1, 1 << 24));
  command.add_flag("--list", options.listed, "Give the batch as lists of offsets")->needs(batch);
  command.add_option("--pad", options.padding, "Add this to each leading dimension")->check(CLI::Range(0, 1 << 24));
  command.add_option("--band", options.band, "Diagonals on each stored side of a band (default: 64)")
      ->check(CLI::Range(0, 1 << 24));
  command.add_option("--image", options.image,
                     "A convolution's height x width x channels (default: 56x56x64). N counts its kernels");
  command.add_option("--window", options.window, "The side of its kernels, half of which is the padding (default: 3)")
      ->check(side);
  command.add_option("--stride", options.stride, "Its stride (default: 1)")->check(side);
  command.add_option("--inc", options.increment, "The increment of each vector (default: 1)")
      ->check(CLI::Range(-(1 << 20), 1 << 20));
  command.add_option("--beta", options.beta, "Beta (default: 0)")->check(numberIn(-1, 1));
  command.add_flag("--fma", options.fma, "Use no matrix engine, as with KGEN_ARITHMETIC=fma");
  addDeviceOption(command, options.device);
  command.final_callback([&options] {
    options.fma = options.fma || !kgen::enginesByEnvironment();
    requireValid([&] { kgen::callsOf(options); });
  });
}

void addLayerOptions(CLI::App& command, kgen::LayerOptions& options) {
  const std::vector<std::string>& formats = kgen::weightFormatNames();
  const auto among = [](const std::vector<std::string>& names) { return CLI::IsMember(names, CLI::ignore_case); };
  const CLI::Range size(1, 1 << 20);
  command.option_defaults()->always_capture_default();
  command.add_option("--weights", options.formats, "The formats of the weights")->transform(among(formats));
  command.add_option("--outputs", options.outputs, "The numbers of rows of the weights")->check(size);
  command.add_option("--inputs", options.inputs, "Their number of columns")->check(size);
  command.add_option("--rows", options.rows, "The numbers of rows of X")->check(size);
  command.add_option("--type", options.type, "That of X and Y")
      ->transform(among({formats.begin(), formats.begin() + 3}));
  command.add_option("--activation", options.activation, "What follows the bias")
      ->transform(among(kgen::activationNames()));
  command.add_flag("--residual", options.residual, "Add a residual");
  command.add_flag("--packed", options.packs, "Pack the weights beforehand");
  command.add_option("--strategy", options.strategies, "Strategies to time beside the library's choice")
      ->check(checkStrategy);
  command.add_option("--seconds", options.seconds, "Time for each case")->check(numberIn(0, 3600));
  addDeviceOption(command, options.device);
}

int run(int argc, char** argv) {
  CLI::App app("Shows and measures kgenBLAS's kernels.", "kgen");
  app.require_subcommand(0, 1);
  app.set_version_flag("--version", "kgenBLAS " KGEN_VERSION);
  const CLI::App* devices = app.add_subcommand("devices", "List the OpenCL devices and the profiles");

  kgen::DumpOptions dumpOptions;
  CLI::App* dump = app.add_subcommand("dump", "Print the kernels that a call would run, as one OpenCL C file");
  CLI::App* explain = app.add_subcommand("explain", "Say which strategy a call would run, and why");
  for (CLI::App* command : {dump, explain}) {
    addCallOptions(*command, dumpOptions);
    command->add_option("-p,--profile", dumpOptions.profile,
                        "A device profile from `kgen devices`, in place of a real device");
    command->add_option("--strategy", dumpOptions.strategy, "A strategy, such as local,g64x64,i4x4,k16,v4")
        ->check(checkStrategy);
  }

  kgen::TuneOptions tuneOptions;
  CLI::App* tune =
      app.add_subcommand("tune", "Search for faster strategies for some shapes, and store them for the library");
  addCallOptions(*tune, tuneOptions);
  tune->add_option("--seconds", tuneOptions.seconds, "Time for all shapes together (default: 60)")
      ->check(numberIn(0, 1e6));
  CLI::Option* buildOnly =
      tune->add_flag("--build-only", tuneOptions.buildOnly, "Only build the calls' kernels into the cache");
  tune->add_flag("--every-call", tuneOptions.everyCall,
                 "Build those of the routines' other sizes, variants and batches too")
      ->needs(buildOnly);

  std::string measurements;
  kgen::TuneOptions surveyOptions;
  surveyOptions.seconds = 0.1;
  CLI::App* survey = app.add_subcommand("survey", "Time the strategies that suit each GEMM, and print JSON for `fit`");
  addCallOptions(*survey, surveyOptions);
  survey->add_option("--seconds", surveyOptions.seconds, "Time for each call (default: 0.1)")->check(numberIn(0, 3600));
  CLI::App* fit = app.add_subcommand("fit", "Fit the weights of the cost model to a survey");
  fit->add_option("file", measurements, "What `survey` printed")->required()->check(CLI::ExistingFile);

  kgen::BenchOptions benchOptions;
  CLI::App* bench = app.add_subcommand("bench", "Check and time calls through the C API, beside other libraries");
  addCallOptions(*bench, benchOptions);
  bench->add_option("--strategy", benchOptions.strategies, "Strategies to time beside the library's choice")
      ->check(checkStrategy);
  bench->add_option("--peers", benchOptions.peers, "Libraries to time (default: those installed that suit the device)")
      ->transform(CLI::IsMember({"openblas", "mkl", "onednn", "cublas", "clblast", "none"}, CLI::ignore_case));
  bench->add_option("--seconds", benchOptions.seconds, "Time for each case and library (default: 1)")
      ->check(numberIn(0, 3600));
  CLI::Option* queues =
      bench->add_option("--queues", benchOptions.queues, "Share level 3 between so many devices, or sub-devices of one")
          ->check(CLI::Range(1, 64));
  CLI::Option* host =
      bench->add_flag("--host", benchOptions.host, "Stream level 3 from host memory, through libkgenblas_netlib.so")
          ->excludes(queues);
  bench->add_option("--api", benchOptions.api, "The interface through which our library is called (default: clblas)")
      ->transform(CLI::IsMember({"clblas", "clblast"}, CLI::ignore_case))
      ->excludes(host)
      ->excludes(queues);
  bench->add_option("--memory", benchOptions.mebibytes, "Also time it with only so many MiB of the device")
      ->check(CLI::Range(16, 1 << 30))
      ->needs(host);
  bench->add_option("--data", benchOptions.kinds, "Kinds of data for level 3 (default: uniform)")
      ->transform(CLI::IsMember(kgen::dataKinds(), CLI::ignore_case));
  bench->add_flag("--no-fp64-engine", benchOptions.withoutFp64Engine,
                  "Also time it as if the device had no matrix engine for doubles");
  bench->add_flag("--json", benchOptions.json, "Print JSON");

  kgen::LayerOptions layerOptions;
  CLI::App* layers = app.add_subcommand("layers", "Check and time linear layers whose weights come from memory");
  addLayerOptions(*layers, layerOptions);

  kgen::CheckOptions checkOptions;
  CLI::App* check =
      app.add_subcommand("check", "Check and time a sample of everything on a device, and print a report");
  addDeviceOption(*check, checkOptions.device);
  check->add_option("--seed", checkOptions.seed, "For the sample (default: 1)");

  std::string device;
  CLI::App* probe =
      app.add_subcommand("probe", "Measure the device's memory bandwidth, peak arithmetic and launch cost");
  addDeviceOption(*probe, device);
  addDeviceOption(*app.add_subcommand("latency", "Time the first SGEMM call, and the host's share of a warm one"),
                  device);

  bool clears = false;
  CLI::App* cache = app.add_subcommand("cache", "Show the folder and size of the kernel cache");
  cache->add_flag("--clear", clears, "Remove its entries. Tuning files stay");

  std::string examples = "Examples:";
  for (const auto& [command, arguments] : {std::pair{dump, "sgemm -m 1024 -n 1024 -k 1024 --profile h100"},
                                           {explain, "sgemm --size 32x32x100000 --trans TN"},
                                           {tune, "sgemm --size 96x361x550 128x361x1152 --seconds 20"},
                                           {bench, "sgemm dgemm --size 1024 2047 --trans all"},
                                           {layers, "--weights half q4_0 --rows 1 8 512"},
                                           {cache, "--clear"}}) {
    const std::string line = "\n  kgen " + command->get_name() + ' ' + arguments;
    command->footer("Example:" + line);
    examples += line;
  }
  app.footer(examples);

  try {
    app.parse(argc, argv);
    if (app.get_subcommands().empty()) throw CLI::RequiredError("A subcommand");
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  if (devices->parsed()) return kgen::listDevices();
  if (cache->parsed()) return kgen::cache(clears);
  if (check->parsed()) return kgen::check(checkOptions);
  if (layers->parsed()) return kgen::layers(layerOptions);
  if (survey->parsed()) return kgen::survey(surveyOptions);
  if (fit->parsed()) return kgen::fit(measurements);
  if (probe->parsed()) return kgen::probe(device);
  if (explain->parsed()) return kgen::explain(dumpOptions);
  if (tune->parsed()) return kgen::tune(tuneOptions);
  if (dump->parsed()) return kgen::dump(dumpOptions);
  return bench->parsed() ? kgen::bench(benchOptions) : kgen::latency(device);
}

}  // namespace

int main(int argc, char** argv) {
  kgen::prepareTerminal();
  try {
    const int code = run(argc, argv);
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) throw std::runtime_error("the output cannot be written");
    return code;
  } catch (const std::exception&) {
    std::fprintf(stderr, "kgen: %s\n", kgen::currentError().what());
    return 1;
  }
}

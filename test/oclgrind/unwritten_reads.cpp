// An Oclgrind plugin that reports each read of memory that nothing has written.
// Oclgrind 21.10's own --uninitialized stops at LLVM's `freeze` instruction.

#include <algorithm>

#include "oclgrind/Context.h"
#include "oclgrind/Memory.h"
#include "oclgrind/Plugin.h"

namespace {

using oclgrind::Memory;
using oclgrind::WorkItem;

class UnwrittenReads : public oclgrind::Plugin {
 public:
  using Plugin::memoryLoad;
  using Plugin::memoryStore;
  using Plugin::Plugin;

  void memoryAllocated(const Memory* memory, size_t address, size_t size, cl_mem_flags,
                       const uint8_t* contents) override {
    written_[{memory, memory->extractBuffer(address)}].assign(size, contents != nullptr ? 1 : 0);
  }

  void memoryDeallocated(const Memory* memory, size_t address) override {
    written_.erase({memory, memory->extractBuffer(address)});
  }

  void hostMemoryStore(const Memory* memory, size_t address, size_t size, const uint8_t*) override {
    if (memory->isAddressValid(address, size)) std::fill_n(flagsAt(memory, address), size, 1);
  }

  void memoryStore(const Memory* memory, const WorkItem*, size_t address, size_t size, const uint8_t*) override {
    hostMemoryStore(memory, address, size, nullptr);
  }

  void memoryLoad(const Memory* memory, const WorkItem*, size_t address, size_t size) override {
    if (memory->isAddressValid(address, size) && std::memchr(flagsAt(memory, address), 0, size) != nullptr) {
      m_context->logError("Read of unwritten memory");
    }
  }

  [[nodiscard]] bool isThreadSafe() const override { return false; }

 private:
  char* flagsAt(const Memory* memory, size_t address) {
    return &written_.at({memory, memory->extractBuffer(address)})[memory->extractOffset(address)];
  }

  std::map<std::pair<const Memory*, size_t>, std::vector<char>> written_;
};

// Never destroyed: contexts may be released at exit.
auto& plugins = *new std::map<oclgrind::Context*, UnwrittenReads>;

}  // namespace

extern "C" bool initializePlugins(oclgrind::Context* context) {
  context->registerPlugin(&plugins.try_emplace(context, context).first->second);
  return true;
}

extern "C" void releasePlugins(oclgrind::Context* context) { context->unregisterPlugin(&plugins.at(context)); }

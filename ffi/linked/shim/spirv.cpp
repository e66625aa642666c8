// What the SPIR-V oracle needs beyond the C API. `src/spirv` declares the same.

#include <csignal>
#include <unistd.h>

#include "llvm/Config/llvm-config.h"
#include "llvm/Support/PrettyStackTrace.h"
#include "llvm/Support/raw_ostream.h"
#if LLVM_VERSION_MAJOR == 22
#include "llvm/Config/Targets.h"
#endif

static void (*print_stack)();

// Says which pass was running. LLVM's own handler would also walk and symbolize the stack, which
// takes longer than hundreds of cases.
static void last_words(int signal) {
  if (const void *top = llvm::SavePrettyStackState())
    static_cast<const llvm::PrettyStackTraceEntry *>(top)->print(llvm::errs());
  print_stack();
  _exit(128 + signal);
}

extern "C" void bp_catch_signals(void (*printer)()) {
  print_stack = printer;
  // A stack overflow leaves no room for the handler.
  static char memory[1 << 16];
  stack_t stack = {};
  stack.ss_sp = memory;
  stack.ss_size = sizeof memory;
  sigaltstack(&stack, nullptr);
  struct sigaction action = {};
  action.sa_handler = last_words;
  action.sa_flags = SA_ONSTACK | SA_RESETHAND;
  for (int signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGABRT, SIGXCPU})
    sigaction(signal, &action, nullptr);
}

#if LLVM_VERSION_MAJOR == 22 && LLVM_HAS_SPIRV_TARGET

#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace {

// The back end keeps labels in a static table that it never clears, by the address of their
// function. So this ends each function's life as LLVM's own pass does, but keeps its address taken.
struct RetireFunction : FunctionPass {
  static inline char ID = 0;
  RetireFunction() : FunctionPass(ID) {}

  void getAnalysisUsage(AnalysisUsage &usage) const override {
    usage.addRequired<MachineModuleInfoWrapperPass>();
    usage.addPreserved<MachineModuleInfoWrapperPass>();
  }

  bool runOnFunction(Function &function) override {
    MachineModuleInfo &info = getAnalysis<MachineModuleInfoWrapperPass>().getMMI();
    if (MachineFunction *retired = info.MachineFunctions[&function].release())
      retired->~MachineFunction();
    info.deleteMachineFunctionFor(function);
    return true;
  }
};

struct Passes : legacy::PassManager {
  void add(Pass *pass) override {
    if (pass->getPassName() == "Free MachineFunction") {
      delete pass;
      pass = new RetireFunction;
    }
    PassManager::add(pass);
  }
};

} // namespace

extern "C" bool bp_spirv_register() {
  LLVMInitializeSPIRVTargetInfo();
  LLVMInitializeSPIRVTarget();
  LLVMInitializeSPIRVTargetMC();
  LLVMInitializeSPIRVAsmPrinter();
  return true;
}

// Registers every pass and binds what they call, as `llc` does before it reads its input. No pass runs,
// so none leaves state behind.
extern "C" void bp_spirv_prepare() {
  std::string error;
  Triple triple("spirv64");
  std::unique_ptr<TargetMachine> machine(TargetRegistry::lookupTarget(triple, error)->createTargetMachine(
      triple, "", "", TargetOptions(), std::nullopt, std::nullopt, CodeGenOptLevel::None));
  raw_null_ostream out;
  Passes passes;
  machine->addPassesToEmitFile(passes, out, nullptr, CodeGenFileType::ObjectFile, false);
}

// Sets `-spirv-ext`, which holds for the process. A target machine for AMD also adds to it.
extern "C" bool bp_spirv_allow(const char *list, size_t size) {
  cl::Option *option = cl::getRegisteredOptions().lookup("spirv-ext");
  option->reset();
  return !option->addOccurrence(1, "spirv-ext", StringRef(list, size));
}

// The object file, which lasts until the next call.
extern "C" const char *bp_spirv_emit(TargetMachine *machine, Module *module, size_t *size) {
  static SmallVector<char, 0> object;
  object.clear();
  raw_svector_ostream out(object);
  module->setDataLayout(machine->createDataLayout());
  Passes passes;
  if (!machine->addPassesToEmitFile(passes, out, nullptr, CodeGenFileType::ObjectFile, false))
    passes.run(*module);
  *size = object.size();
  return object.data();
}

#else

extern "C" bool bp_spirv_register() { return false; }
extern "C" void bp_spirv_prepare() {}
extern "C" bool bp_spirv_allow(const char *, size_t) { return false; }
extern "C" const char *bp_spirv_emit(void *, void *, size_t *) { return nullptr; }

#endif

#include "cuda/compiler.hpp"

#include <algorithm>
#include <array>
#include <mutex>
#include <new>
#include <optional>
#include <utility>

#include "core/error.hpp"
#include "core/frontend.hpp"
#include "core/os/threads.hpp"
#include "core/source/tokens.hpp"
#include "cuda/installation.hpp"
#include "cuda/nvrtc/library.hpp"
#include "cuda/nvrtc/locale.hpp"
#include "cuda/nvrtc/packages.hpp"
#include "cuda/nvrtc/places.hpp"
#include "cuda/nvrtc/ptx.hpp"
#include "cuda/nvrtc/search.hpp"
#include "cuda/nvrtc/use.hpp"

namespace heddle::cuda {
namespace {

namespace fs = std::filesystem;

// NVRTC recurses without a limit, and a thousand `else if`s would overflow the megabyte that some threads have.
constexpr std::size_t stack_bytes = std::size_t{256} << 20;
constexpr int most_open_brackets = 4096;

void check_nesting(const std::string& name, std::string_view text) {
    int open = 0;
    for (const core::Token& token : core::tokenize(text)) {
        open += token == "(" || token == "[" || token == "{" ? 1 : 0;
        open -= token == ")" || token == "]" || token == "}" ? 1 : 0;
        if (open > most_open_brackets) {
            core::fail(HEDDLE_ERROR_COMPILE, "{} nests over {} brackets, the most for a GPU. Flatten it.", name,
                       most_open_brackets);
        }
    }
}

class Program {
public:
    Program(const NvrtcLibrary& nvrtc, const core::Unit& unit) : nvrtc_(nvrtc) {
        check_nesting(unit.name, unit.text);
        std::vector<const char*> names;
        std::vector<const char*> texts;
        for (const auto& [name, text] : unit.headers) {
            check_nesting(name, text);
            names.push_back(name.c_str());
            texts.push_back(text.c_str());
        }
        check(nvrtc_.create_program(&program_, unit.text.c_str(), name_for_nvrtc(unit.name).c_str(),
                                    static_cast<int>(names.size()), texts.data(), names.data()));
    }
    Program(const Program&) = delete;
    Program& operator=(const Program&) = delete;
    ~Program() { nvrtc_.destroy_program(&program_); }

    void request(const std::string& kernel) { check(nvrtc_.add_name_expression(program_, kernel.c_str())); }

    /// False if the source is wrong.
    bool compile(const std::vector<std::string>& options) {
        std::vector<const char*> pointers(options.size());
        std::ranges::transform(options, pointers.begin(), &std::string::c_str);
        NvrtcLibrary::Result result = 0;
        core::run_on_stack_of(stack_bytes, [&] {
            const LocaleGuard locale;
            result = nvrtc_.compile_program(program_, static_cast<int>(pointers.size()), pointers.data());
        });
        if (result == NvrtcLibrary::invalid_option) {
            core::fail(HEDDLE_ERROR_ARGUMENT, "NVRTC {} refused a flag: {}It has only some of the flags of nvcc.",
                       version_text(nvrtc_.version), log());
        }
        if (result != 0 && result != NvrtcLibrary::compilation_failed) {
            check(result, log());
        }
        return result == 0;
    }

    std::string symbol_of(const std::string& kernel) const {
        const char* symbol = nullptr;
        check(nvrtc_.lowered_name(program_, kernel.c_str(), &symbol));
        return symbol;
    }

    std::string read(const NvrtcLibrary::Output& output) const {
        std::size_t size = 0;
        check(output.size(program_, &size));
        std::string bytes(size, '\0');
        if (size != 0) {
            check(output.bytes(program_, bytes.data()));
        }
        return bytes;
    }

    std::string log() const {
        std::string text = read(nvrtc_.log);
        text.erase(text.find_last_not_of(std::string_view("\0\n ", 3)) + 1);
        return text.empty() ? text : text + '\n';
    }

private:
    void check(NvrtcLibrary::Result result, const std::string& log = {}) const {
        if (result == NvrtcLibrary::out_of_memory) {
            throw std::bad_alloc();
        }
        if (result != 0) {
            throw core::Error(
                HEDDLE_ERROR_NO_COMPILER,
                fmt::format("NVRTC {} failed with {}. {} checks the installation.", version_text(nvrtc_.version),
                            nvrtc_.error_string(result), installation.checker),
                log);
        }
    }

    const NvrtcLibrary& nvrtc_;
    NvrtcLibrary::Program program_ = nullptr;
};

void check_flag(const std::string& flag) {
    constexpr auto refused = std::to_array<std::string_view>(
        {"arch", "gpu-architecture", "dlto", "dlink-time-opt", "optix-ir", "fdevice-syntax-only", "rdc",
         "relocatable-device-code", "dc", "device-c", "ewp", "extensible-whole-program"});
    const std::string_view name = std::string_view(flag).substr(0, flag.find_first_of("= "));
    if (std::ranges::count(refused, name.substr(std::min(name.find_first_not_of('-'), name.size()))) != 0) {
        core::fail(HEDDLE_ERROR_ARGUMENT,
                   "The flag {} changes the kind of code that is made, which must be a whole program for the device. "
                   "Leave it out.",
                   flag);
    }
}

// For the errors whose own text does not tell the cause.
std::string remedy_for(std::string_view log, const core::Unit& unit, std::uint32_t version) {
    for (const std::string_view opening : {"cannot open source file \"", "could not open source file \""}) {
        if (const std::size_t at = log.find(opening); at != std::string_view::npos) {
            log.remove_prefix(at + opening.size());
            return remedy_for_header(log.substr(0, log.find('"')), version);
        }
    }
    const auto mentions = [&](std::string_view text) { return log.find(text) != std::string_view::npos; };
    if (mentions("unrecognized token")) {
        return "Outside comments and strings, source must be ASCII. Look for a curly quote or a no-break space.";
    }
    if (mentions("host functions are not allowed")) {
        return "Mark a function that kernels call __device__. Put host code, such as main(), under "
               "#ifndef __CUDACC_RTC__.";
    }
    if (mentions("__nv_name_map")) {
        return fmt::format("Check the name of the kernel that was asked for: {}.", fmt::join(unit.kernels, ", "));
    }
    return {};
}

class NvrtcFrontend final : public core::Frontend {
public:
    NvrtcFrontend(std::string architecture, Nvrtc nvrtc)
        : architecture_(std::move(architecture)),
          nvrtc_(std::move(nvrtc)),
          target_(nvrtc_.ptx_architecture == 0 ? architecture_ : fmt::format("compute_{}", nvrtc_.ptx_architecture)),
          identity_(nvrtc_.identity + target_),
          header_folders_(header_folders(nvrtc_.file, nvrtc_.version)) {}

    const std::string& architecture() const override { return architecture_; }
    const std::string& identity() const override { return identity_; }
    const std::vector<fs::path>& system_folders() const override { return header_folders_; }

    core::Translation translate(const core::Unit& unit) const override {
        const core::ForkGate::Pass pass(nvrtc_gate);
        const NvrtcLibrary& nvrtc = library();
        Program program(nvrtc, unit);
        for (const std::string& kernel : unit.kernels) {
            program.request(kernel);
        }
        core::Translation translation{.succeeded = program.compile(options_for(unit)), .log = program.log()};
        if (!translation.succeeded) {
            translation.remedy = remedy_for(translation.log, unit, nvrtc_.version);
            return translation;
        }
        const std::string ptx = program.read(nvrtc.ptx);
        read_symbols(ptx, translation);
        translation.image = nvrtc_.ptx_architecture == 0 ? program.read(nvrtc.cubin) : ptx;
        for (const std::string& kernel : unit.kernels) {
            translation.requested_symbols.push_back(program.symbol_of(kernel));
        }
        return translation;
    }

private:
    // Loaded at the first miss of the cache.
    const NvrtcLibrary& library() const {
        const std::scoped_lock lock(mutex_);
        try {
            return library_ ? *library_ : library_.emplace(nvrtc_.file);
        } catch (const core::Error& error) {
            core::fail(HEDDLE_ERROR_NO_COMPILER, "{} {}. {} installs a whole NVRTC.", nvrtc_.file.string(),
                       error.what(), installation.nvrtc_installer);
        }
    }

    std::vector<std::string> options_for(const core::Unit& unit) const {
        std::vector<std::string> options{"--gpu-architecture=" + target_};
        if (std::ranges::none_of(unit.flags, [](const std::string& flag) { return flag.starts_with("--std="); })) {
            options.emplace_back("--std=c++17");
        }
        // It halves the time of a small compile. NVIDIA's headers may need what it leaves out.
        if (nvrtc_.version >= 12040 && unit.may_be_lean && !unit.uses_system_headers) {
            options.emplace_back("--minimal");
        }
        // NVRTC's own cache would start the driver, and so spoil the GPU for a child that is forked later.
        if (nvrtc_.version >= 12090) {
            options.emplace_back("--no-cache");
        }
        // It would lift the limit of the whole process, and leave it so after some errors.
        if (nvrtc_.version >= 12000) {
            options.emplace_back("--modify-stack-limit=false");
        }
        // libcu++ defines INT_MAX and its kin anew, with the same values but other spellings.
        if (nvrtc_.version >= 11050 && unit.uses_system_headers) {
            options.emplace_back("--diag-suppress=47");
        }
        for (const std::string& folder : unit.include_folders) {
            options.push_back("--include-path=" + folder_for_nvrtc(folder));
        }
        for (const fs::path& folder : header_folders_) {
            options.push_back("--include-path=" + folder_for_nvrtc(folder.string()));
        }
        for (const std::string& flag : unit.flags) {
            check_flag(flag);
            options.push_back(flag);
        }
        return options;
    }

    std::string architecture_;
    Nvrtc nvrtc_;
    std::string target_;
    std::string identity_;
    std::vector<fs::path> header_folders_;
    mutable std::mutex mutex_;
    mutable std::optional<NvrtcLibrary> library_;
};

}  // namespace

std::shared_ptr<const core::Compiler> compiler_for(const std::string& architecture, std::uint32_t driver_version) {
    NvrtcSearch search = find_nvrtc(architecture_number(architecture), driver_version);
    if (!search.found) {
        core::fail(HEDDLE_ERROR_NO_COMPILER, "Heddle cannot compile for {}. {}\n{}\nIt tried:\n  {}", architecture,
                   search.problem, search.remedy, fmt::join(search.tried, "\n  "));
    }
    return core::make_compiler(std::make_unique<NvrtcFrontend>(architecture, std::move(*search.found)));
}

}  // namespace heddle::cuda

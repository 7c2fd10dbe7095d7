#include "cpu/host_code.hpp"

#include <cerrno>
#include <cstring>
#include <fstream>

#include "core/record.hpp"
#include "core/source/symbols.hpp"
#include "core/source/translate.hpp"
#include "cpu/backend.hpp"
#include "cpu/plugin.hpp"

namespace heddle::cpu {
namespace {

class Precompiled final : public core::Compiler {
public:
    explicit Precompiled(core::CompiledCode code) : code_(std::move(code)) {}

    const std::string& architecture() const override { return architecture_; }
    core::CompiledCode compile(const core::Source&) const override { return code_; }

private:
    std::string architecture_ = "cpu";
    core::CompiledCode code_;
};

core::CompiledKernel kernel_of(const core::Translation::Kernel& kernel, const std::vector<std::uint64_t>& sizes) {
    const core::KernelName name = core::kernel_name(kernel.symbol);
    core::CompiledKernel compiled{.symbol = kernel.symbol,
                                  .signature = {.name = name.name, .text = name.name + name.parameters},
                                  .path = {kernel.path, kernel.path_reason}};
    for (const std::uint64_t size : sizes) {
        compiled.signature.parameters.push_back({.lane = {HEDDLE_TYPE_STRUCT, size}});
    }
    return compiled;
}

}  // namespace

plugin::Program compile_host_code(const core::Source& source, const std::filesystem::path& object,
                                  const std::string& name) {
    core::Unit unit{
        .name = source.name, .text = source.text, .include_folders = source.include_folders, .flags = source.flags};
    for (const std::string& define : source.defines) {
        unit.flags.push_back("-D" + define);
    }
    auto program = compile_unit<plugin::Program>(&plugin::Functions::compile_program, unit);
    if (program.object.empty()) {
        core::fail_to_compile(name, "cpu", program.log, program.remedy);
    }
    std::ofstream file(object, std::ios::binary);
    if (!(file << program.object << std::flush)) {
        core::fail(HEDDLE_ERROR_ARGUMENT, "The object file {} cannot be written: {}.", object.string(),
                   std::generic_category().message(errno));
    }
    return program;
}

plugin::ProgramImage read_program_image(const char* bytes) {
    constexpr std::string_view heading = plugin::program_heading;
    constexpr std::string_view version = HEDDLE_VERSION "\n";
    if (std::strncmp(bytes, heading.data(), heading.size()) != 0 ||
        std::strncmp(bytes + heading.size(), version.data(), version.size()) != 0) {
        core::fail(HEDDLE_ERROR_ARGUMENT, "This program was not compiled by Heddle {}. Compile it again.",
                   HEDDLE_VERSION);
    }
    bytes += heading.size() + version.size();
    std::uint64_t size = 0;
    std::memcpy(&size, bytes, sizeof size);
    plugin::ProgramImage image;
    core::RecordReader({bytes + sizeof size, size})(image);
    return image;
}

std::shared_ptr<core::Module> load_program(const plugin::ProgramImage& image) {
    core::CompiledCode code{.image = image.kernels.image};
    for (std::size_t index = 0; index < image.kernels.kernels.size(); ++index) {
        code.kernels.push_back(kernel_of(image.kernels.kernels[index], image.parameter_sizes.at(index)));
    }
    for (const core::Translation::Variable& variable : image.kernels.variables) {
        code.variables.push_back(
            {.name = variable.symbol, .symbol = variable.symbol, .element = core::Element::of(HEDDLE_TYPE_UINT8)});
    }
    return std::make_shared<core::Module>(core::Source{.name = image.name},
                                          std::make_shared<Precompiled>(std::move(code)), &device());
}

}  // namespace heddle::cpu

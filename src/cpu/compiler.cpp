#include "cpu/compiler.hpp"

#include "cpu/plugin.hpp"

namespace heddle::cpu {
namespace {

class PluginFrontend final : public core::Frontend {
public:
    const std::string& architecture() const override { return architecture_; }
    const std::string& identity() const override { return identity_; }
    const std::vector<std::filesystem::path>& system_folders() const override { return no_folders_; }
    bool replaces_vendor_headers() const override { return true; }

    core::Translation translate(const core::Unit& unit) const override {
        return compile_unit<core::Translation>(&plugin::Functions::translate, unit);
    }

private:
    std::string architecture_ = "cpu";
    const std::string& identity_ = plugin_identity();
    std::vector<std::filesystem::path> no_folders_;
};

}  // namespace

std::shared_ptr<const core::Compiler> make_compiler() {
    return core::make_compiler(std::make_unique<PluginFrontend>());
}

}  // namespace heddle::cpu

#include "core/source/options.hpp"

#include <algorithm>
#include <optional>
#include <span>
#include <string_view>
#include <utility>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/source/includes.hpp"
#include "core/source/tokens.hpp"

namespace heddle::core {
namespace {

namespace fs = std::filesystem;

// Each becomes part of one line of source, and must not reach into the next.
void check_one_line(std::string_view what, std::string_view text) {
    const std::string followed = fmt::format("start {}\nend", text);
    const bool leaves_comment_open = tokenize(followed).back() != "end";
    if (text.find_first_of("\r\n") != std::string_view::npos || text.ends_with('\\') || leaves_comment_open) {
        fail(HEDDLE_ERROR_ARGUMENT, "{} must be complete on one line, but is \"{}\".", what, text);
    }
}

std::string define_directive(std::string_view define) {
    check_one_line("A define", define);
    const std::size_t equals = define.find('=');
    const std::string_view head = define.substr(0, equals);
    const std::string_view name = head.substr(0, head.find('('));
    if (name.empty() || !Token{name}.is_word()) {
        fail(HEDDLE_ERROR_ARGUMENT, "A define must be NAME or NAME=VALUE, but is \"{}\".", define);
    }
    return fmt::format("#define {} {}\n", head, equals == std::string_view::npos ? "1" : define.substr(equals + 1));
}

// Takes "-IVALUE", "-I=VALUE", "-I VALUE", "--long=VALUE" or "--long VALUE" from the front, as one flag or two.
std::optional<std::string> take_option(std::span<const std::string>& flags, std::string_view brief,
                                       std::string_view full) {
    std::string_view value = flags.front();
    if (!value.starts_with(brief) && !value.starts_with(full)) {
        return std::nullopt;
    }
    value.remove_prefix(value.starts_with(full) ? full.size() : brief.size());
    if (value.empty()) {
        if (flags.size() == 1) {
            fail(HEDDLE_ERROR_ARGUMENT, "The flag {} needs a value, but is the last.", flags.front());
        }
        flags = flags.subspan(1);
        value = flags.front();
    } else if (value.front() == '=' || value.front() == ' ') {
        value.remove_prefix(1);
    }
    flags = flags.subspan(1);
    return std::string(value);
}

}  // namespace

bool has_vendor_headers(const fs::path& folder) {
    return is_file(folder / "cuda_fp16.hpp") || is_file(folder / "cuda/std/version");
}

PreparedSource prepare(Source source, const std::vector<fs::path>& system_folders) {
    PreparedSource prepared;
    for (const std::string& define : std::exchange(source.defines, {})) {
        prepared.directives += define_directive(define);
    }
    std::string forced_includes;
    const std::vector<std::string> given = std::exchange(source.flags, {});
    for (std::span flags = given; !flags.empty();) {
        if (const auto define = take_option(flags, "-D", "--define-macro")) {
            prepared.directives += define_directive(*define);
        } else if (const auto name = take_option(flags, "-U", "--undefine-macro")) {
            check_one_line("A macro's name", *name);
            prepared.directives += fmt::format("#undef {}\n", *name);
        } else if (const auto folder = take_option(flags, "-I", "--include-path")) {
            source.include_folders.push_back(*folder);
        } else if (const auto header = take_option(flags, "-include", "--pre-include")) {
            check_one_line("A header's name", *header);
            forced_includes += fmt::format("#include \"{}\"\n", *header);
        } else if (const auto standard = take_option(flags, "-std", "--std")) {
            // The probe needs variable templates.
            source.flags.push_back("--std=" + (standard == "c++03" || standard == "c++11" ? "c++14" : *standard));
        } else {
            source.flags.push_back(flags.front());
            flags = flags.subspan(1);
        }
    }
    for (const std::string& instance : source.instances) {
        check_one_line("A kernel's name", instance);
    }
    // Among the caller's folders, the vendor's own cuda.h would hide the one that works in a kernel.
    std::erase_if(source.include_folders, [&](const std::string& folder) {
        return std::ranges::any_of(system_folders, [&](const fs::path& system) {
            std::error_code ignored;
            return fs::equivalent(folder, system, ignored);
        });
    });
    source.text = forced_includes + line_directive(source.name) + plain_text(source.text);
    prepared.source = std::move(source);
    return prepared;
}

}  // namespace heddle::core

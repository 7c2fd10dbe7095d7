#include "core/frontend.hpp"

#include <algorithm>
#include <iterator>
#include <optional>

#include "core/cache.hpp"
#include "core/error.hpp"
#include "core/notice.hpp"
#include "core/record.hpp"
#include "core/source/c_headers.hpp"
#include "core/source/fingerprint.hpp"
#include "core/source/includes.hpp"
#include "core/source/options.hpp"
#include "core/source/probe.hpp"
#include "core/source/translate.hpp"

namespace heddle::core {

// Raise this when the fields below, or the way in which they are learnt, change.
constexpr int entry_format = 3;

// NOLINTBEGIN(misc-use-internal-linkage): a record finds these by the namespace of their argument.
void record_fields(auto& record, Parameter& value) {
    record(value.name, value.spelling, value.lane.type, value.lane.size, value.lanes, value.is_pointer, value.is_const);
}

void record_fields(auto& record, CompiledKernel& value) {
    record(value.symbol, value.signature.name, value.signature.text, value.signature.parameters, value.variables,
           value.aliases, value.path.name, value.path.reason);
}

void record_fields(auto& record, CompiledVariable& value) {
    record(value.name, value.symbol, value.element.type, value.element.size, value.is_const, value.in_constant_memory);
}

void record_fields(auto& record, CompiledCode& value) {
    record(value.image, value.log, value.kernels, value.variables, value.templates);
}
// NOLINTEND(misc-use-internal-linkage)

namespace {

std::optional<CompiledCode> code_in(const std::optional<std::string>& entry) try {
    if (!entry) {
        return std::nullopt;
    }
    CompiledCode code{.from_cache = true};
    RecordReader{*entry}(code);
    return code;
} catch (const RecordReader::TooShort&) {
    return std::nullopt;
}

class CachingCompiler final : public Compiler {
public:
    explicit CachingCompiler(std::unique_ptr<const Frontend> frontend) : frontend_(std::move(frontend)) {}

    const std::string& architecture() const override { return frontend_->architecture(); }

    CompiledCode compile(const Source& given) const override {
        PreparedSource prepared = prepare(given, frontend_->system_folders());
        if (frontend_->replaces_vendor_headers()) {
            std::erase_if(prepared.source.include_folders, has_vendor_headers);
        }
        Closure closure = gather_includes(prepared.source, frontend_->system_folders());
        CompiledCode code = fetch_or_build(prepared, closure);
        code.fingerprint = fingerprint(given, prepared, closure);
        code.header_files = std::move(closure.header_files);
        return code;
    }

private:
    CompiledCode fetch_or_build(const PreparedSource& prepared, const Closure& closure) const {
        const std::string& name = prepared.source.name;
        if (!closure.opaque_file.empty()) {
            notice(fmt::format("{} is not cached, since {} has an #include that does not name its file in plain text.",
                               name, closure.opaque_file));
            return build(prepared, closure);
        }
        const Cache cache = Cache::of_user();
        const std::string key = key_of(prepared, closure);
        if (std::optional<CompiledCode> cached = code_in(cache.read(key))) {
            return *std::move(cached);
        }
        CompiledCode code = build(prepared, closure);
        if (const auto problem = cache.write(key, RecordWriter()(code).bytes())) {
            notice(fmt::format("{} was compiled but not cached. {} HEDDLE_CACHE_DIR chooses another folder.", name,
                               *problem));
        }
        return code;
    }

    // Include folders count through the headers that they supply.
    std::string key_of(const PreparedSource& prepared, const Closure& closure) const {
        const Source& source = prepared.source;
        RecordWriter key;
        key(entry_format, std::string_view(HEDDLE_VERSION), probe_prelude(), c_headers_digest());
        key(frontend_->identity(), architecture());
        key(source.name, prepared.directives, source.flags, source.instances, source.variables);
        key(closure.text, closure.headers, closure.system_headers);
        return digest(key.bytes());
    }

    CompiledCode build(const PreparedSource& prepared, const Closure& closure) const {
        const Source& source = prepared.source;
        Declarations declared;
        declared.scan(prepared.directives);
        declared.scan(closure.text);
        for (const auto& [name, text] : closure.headers) {
            declared.scan(text);
        }
        Unit unit{.name = source.name,
                  .headers = closure.headers,
                  .include_folders = source.include_folders,
                  .flags = source.flags,
                  .uses_system_headers = !closure.system_headers.empty()};
        std::ranges::move(c_headers(declared, closure.taken_names), std::back_inserter(unit.headers));
        unit.text =
            fmt::format("{}{}{}{}{}{}", line_directive("<Heddle's prelude>"), probe_prelude(),
                        implicit_definitions(declared), line_directive("<options>"), prepared.directives, closure.text);
        return translate(*frontend_, std::move(unit), source, declared);
    }

    std::unique_ptr<const Frontend> frontend_;
};

}  // namespace

std::shared_ptr<const Compiler> make_compiler(std::unique_ptr<const Frontend> frontend) {
    return std::make_shared<CachingCompiler>(std::move(frontend));
}

}  // namespace heddle::core

// The plug-in's one export.
#include <cstring>
#include <new>
#include <string>

#include "compiler/guard.hpp"
#include "compiler/loaded_object.hpp"
#include "compiler/target.hpp"
#include "compiler/translate.hpp"
#include "compiler/variant.hpp"
#include "core/record.hpp"
#include "cpu/plugin_interface.hpp"
#include "program/program.hpp"
#include "runtime/block.hpp"
#include "runtime/gangs.hpp"

namespace heddle::cpu::plugin {
namespace {

/// Replies with what `body` returns or throws.
template <class Body>
heddle_status answer(Reply reply, const Body& body) noexcept {
    const auto say = [&](heddle_status status, std::string_view text) {
        reply.write(reply.target, text.data(), text.size());
        return status;
    };
    try {
        return say(HEDDLE_OK, body());
    } catch (const core::Error& error) {
        return say(error.status(), error.what());
    } catch (const std::bad_alloc&) {
        return say(HEDDLE_ERROR_OUT_OF_MEMORY, "Out of memory.");
    } catch (const std::exception& error) {
        return say(HEDDLE_ERROR_INTERNAL, error.what());
    }
}

/// Replies with the record that `compile` makes of the request's unit.
template <auto compile>
heddle_status answer_unit(const char* request, std::size_t size, Reply reply) {
    return answer(reply, [&] {
        core::Unit unit;
        core::RecordReader({request, size})(unit);
        return guarded([&] { return core::RecordWriter()(compile(unit)).bytes(); });
    });
}

constexpr Functions functions{
    .version = HEDDLE_VERSION,
    .processor = [](Reply reply) { return answer(reply, []() -> std::string { return processor_name(); }); },
    .translate = answer_unit<translate>,
    .compile_program = answer_unit<compile_program>,
    .make_variant =
        [](const char* bytes, std::size_t size, Reply reply) {
            return answer(reply, [&] {
                VariantRequest request;
                core::RecordReader({bytes, size})(request);
                return guarded([&] { return make_variant(request); });
            });
        },
    .load =
        [](const char* object, std::size_t size, void* variables, void** code, Reply reply) {
            return answer(reply, [&] {
                *code = load_object({object, size}, static_cast<const LoadedObject*>(variables)).release();
                return "";
            });
        },
    .unload = [](void* code) { delete static_cast<LoadedObject*>(code); },
    .address_of = [](void* code, const char* symbol) { return static_cast<LoadedObject*>(code)->address_of(symbol); },
    .run =
        [](const Blocks* blocks, Reply reply) {
            return answer(reply, [&] {
                (blocks->kernel->run_block != nullptr ? run_vectorised_blocks : run_blocks)(*blocks);
                return "";
            });
        },
};

}  // namespace
}  // namespace heddle::cpu::plugin

extern "C" [[gnu::visibility("default")]] const heddle::cpu::plugin::Functions* heddle_cpu_plugin() {
    return &heddle::cpu::plugin::functions;
}

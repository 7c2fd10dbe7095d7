#pragma once

#include <heddle/heddle.h>

#include <cstdint>
#include <filesystem>
#include <heddle/cpp/buffer.hpp>
#include <heddle/cpp/error.hpp>
#include <heddle/cpp/kernel.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace heddle {

struct CompileOptions {
    std::string name{};                  ///< What messages call a source that is given as a string.
    std::vector<std::string> defines{};  ///< "NAME" or "NAME=VALUE".
    std::vector<std::string> include_folders{};
    std::vector<std::string> instances{};  ///< Template kernels to compile at once, such as "scale<float>".
    std::vector<std::string> flags{};      ///< For the compiler, such as "--use_fast_math".
    bool check = false;                    ///< Checked mode, which only the CPU has.
};

/// Compiled source. Its strings live as long as it does; its kernels and variables may outlive it.
class Module : public detail::Handle<heddle_module, heddle_module_release> {
public:
    using Handle::Handle;

    std::string_view architecture() const { return info().architecture; }
    /// The compiler's warnings.
    std::string_view log() const { return info().log; }
    std::string_view fingerprint() const { return info().fingerprint; }
    bool from_cache() const { return info().from_cache != 0; }
    bool is_checked() const { return info().is_checked != 0; }

    /// By the name in the source: "saxpy", "image::blur" or "scale<float>".
    Kernel kernel(const std::string& name) const {
        return Kernel(detail::result_of<heddle_kernel*>(heddle_module_get_kernel, handle(), detail::c_string(name)));
    }

    std::vector<Kernel> kernels() const {
        std::vector<Kernel> all(info().kernel_count);
        for (std::uint64_t index = 0; index < all.size(); ++index) {
            all[index] = Kernel(detail::result_of<heddle_kernel*>(heddle_module_get_kernel_at, handle(), index));
        }
        return all;
    }

    /// A __device__ or __constant__ variable.
    UntypedBuffer variable(const std::string& name) const {
        return UntypedBuffer(
            detail::result_of<heddle_buffer*>(heddle_module_get_variable, handle(), detail::c_string(name)));
    }

    /// T is the variable's type, or that of an array's elements.
    template <ElementType T>
    Buffer<T> variable(const std::string& name) const {
        return Buffer<T>(variable(name));
    }

private:
    heddle_module_info info() const { return detail::result_of<heddle_module_info>(heddle_module_get_info, handle()); }
};

namespace detail {

/// It points into the options that it is made of.
class CCompileOptions {
public:
    CCompileOptions(const CompileOptions& options, const char* architecture)
        : defines_(c_strings(options.defines)),
          folders_(c_strings(options.include_folders)),
          instances_(c_strings(options.instances)),
          flags_(c_strings(options.flags)),
          options_{
              .size = sizeof options_,
              .name = options.name.empty() ? nullptr : c_string(options.name),
              .defines = defines_.data(),
              .define_count = defines_.size(),
              .include_folders = folders_.data(),
              .include_folder_count = folders_.size(),
              .instances = instances_.data(),
              .instance_count = instances_.size(),
              .flags = flags_.data(),
              .flag_count = flags_.size(),
              .architecture = architecture,
              .check = options.check ? 1 : 0,
          } {}

    const heddle_compile_options* get() const { return &options_; }

private:
    std::vector<const char*> defines_;
    std::vector<const char*> folders_;
    std::vector<const char*> instances_;
    std::vector<const char*> flags_;
    heddle_compile_options options_;
};

/// `function` is heddle_compile or heddle_compile_file.
inline Module compile(decltype(heddle_compile)* function, heddle_device* device, const char* architecture,
                      const std::string& input, const CompileOptions& options) {
    return Module(
        result_of<heddle_module*>(function, device, c_string(input), CCompileOptions(options, architecture).get()));
}

inline std::string utf8(const std::filesystem::path& path) {
    const std::u8string text = path.u8string();
    return {text.begin(), text.end()};
}

}  // namespace detail

/// For "cpu", "sm_90" and so on, with no GPU: the module can be inspected but not run.
inline Module compile_for(const std::string& architecture, const std::string& source,
                          const CompileOptions& options = {}) {
    return detail::compile(heddle_compile, nullptr, detail::c_string(architecture), source, options);
}

inline Module compile_file_for(const std::string& architecture, const std::filesystem::path& path,
                               const CompileOptions& options = {}) {
    return detail::compile(heddle_compile_file, nullptr, detail::c_string(architecture), detail::utf8(path), options);
}

}  // namespace heddle

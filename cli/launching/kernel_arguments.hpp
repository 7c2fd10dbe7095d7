#pragma once

#include <heddle/cpp/buffer.hpp>
#include <heddle/cpp/kernel.hpp>
#include <string>
#include <vector>

#include "formats/host_array.hpp"

namespace heddle::cli {

/// The ARGs of `heddle run`, on their way from text and files to the device and back.
class KernelArguments {
public:
    /// Reads the inputs and checks the outputs' places, which needs no device.
    explicit KernelArguments(const std::vector<std::string>& texts);

    /// For launches whose results stay on the device: inout: is then in:, and out: is zeros:. Files are named from
    /// `folder`.
    static KernelArguments never_written(const std::vector<std::string>& texts, const Path& folder);

    std::vector<Path> paths() const;

    /// Changes when a value or an array's contents do, but not with a file's name.
    std::string fingerprint() const;

    /// The values live as long as this object.
    std::vector<heddle_value> upload(const Kernel& kernel, const Queue& queue);

    /// Gives the names of the files that it wrote.
    std::vector<std::string> write_results() const;

private:
    enum class Role : std::uint8_t { value, zeros, in, inout, out };

    struct Argument {
        Role role = Role::value;
        heddle_value value{};
        std::string path;
        std::uint64_t count = 0;  ///< Of zeros: or out:.
        HostArray host;
        UntypedBuffer buffer;
        std::size_t owner = 0;  ///< The first argument that names the same file: they share its buffer.

        bool has_file() const { return role != Role::value && role != Role::zeros; }
        bool is_written() const { return role == Role::inout || role == Role::out; }
    };

    explicit KernelArguments(std::vector<Argument> arguments);

    static std::vector<Argument> parse_all(const std::vector<std::string>& texts);
    static Argument parse(const std::string& text);
    void attach_file(Argument& argument, std::size_t index) const;

    std::vector<Argument> arguments_;
};

}  // namespace heddle::cli

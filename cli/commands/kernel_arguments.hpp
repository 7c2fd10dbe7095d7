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

    std::vector<Path> paths() const;

    /// The values live as long as this object.
    std::vector<heddle_value> upload(const Kernel& kernel, const Queue& queue);

    /// Gives the names of the files that it wrote.
    std::vector<std::string> write_results() const;

private:
    enum class Role : std::uint8_t { value, in, inout, out };

    struct Argument {
        Role role = Role::value;
        heddle_value value{};
        std::string path;
        std::uint64_t count = 0;  ///< Of an out: file.
        HostArray host;
        UntypedBuffer buffer;
        std::size_t owner = 0;  ///< The first argument that names the same file: they share its buffer.

        bool is_written() const { return role == Role::inout || role == Role::out; }
    };

    static Argument parse(const std::string& text);
    void attach_file(Argument& argument, std::size_t index) const;

    std::vector<Argument> arguments_;
};

}  // namespace heddle::cli

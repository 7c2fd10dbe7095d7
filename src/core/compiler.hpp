#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/element.hpp"
#include "core/signature.hpp"

namespace heddle::core {

struct HeaderFile {
    std::string identity;  ///< The same by whatever path the file is reached.
    std::string text;
};

/// The caller's headers as one compile found them on disk, by the paths that it tried.
using HeaderFiles = std::map<std::string, HeaderFile>;

/// All that a caller gives to one compile.
struct Source {
    std::string name;  ///< The file that messages name. Quoted includes are sought beside it first.
    std::string text;
    std::vector<std::string> defines;
    std::vector<std::string> include_folders;
    std::vector<std::string> instances;  ///< Template kernels to instantiate.
    std::vector<std::string> flags;
    std::vector<std::pair<std::string, std::string>> headers;  ///< Name and text of headers held in memory.
    /// Variables to learn the type of, beyond those that the text plainly declares.
    std::vector<std::string> variables;
    /// If set, it stands in for the disk, so that a later compile sees what an earlier one saw.
    std::optional<HeaderFiles> header_files;
};

struct CompiledKernel {
    std::string symbol;
    Signature signature;
    std::vector<std::string> variables;  ///< The names of those that its code can reach.
    std::vector<std::string> aliases;    ///< The entries of Source::instances that name it.
    Path path;
};

struct CompiledVariable {
    std::string name;
    std::string symbol;
    Element element;  ///< Of an array's innermost elements. HEDDLE_TYPE_NONE until Source::variables names it.
    bool is_const = false;
    bool in_constant_memory = false;  ///< Only the host can write it.
};

struct CompiledCode {
    std::string image;  ///< What Device::load takes.
    std::string log;
    std::vector<CompiledKernel> kernels;
    std::vector<CompiledVariable> variables;
    std::vector<std::string> templates;  ///< The kernel templates that the text plainly declares, for messages.
    HeaderFiles header_files;
    std::string fingerprint;
    bool from_cache = false;
};

/// Turns CUDA source into code for one architecture. It needs no device.
class Compiler {
public:
    virtual ~Compiler() = default;
    virtual const std::string& architecture() const = 0;
    virtual CompiledCode compile(const Source& source) const = 0;
};

}  // namespace heddle::core

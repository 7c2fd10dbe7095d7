#include "formats/npy.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "formats/python_literal.hpp"
#include "support/failure.hpp"
#include "support/numbers.hpp"

namespace heddle::cli {
namespace {

static_assert(std::endian::native == std::endian::little);

using Kind = PythonLiteral::Kind;

constexpr std::string_view magic = "\x93NUMPY";
constexpr std::size_t length_offset = magic.size() + 2;

constexpr std::array<std::pair<std::string_view, heddle_type>, 12> type_codes{{
    {"i1", HEDDLE_TYPE_INT8},
    {"u1", HEDDLE_TYPE_UINT8},
    {"i2", HEDDLE_TYPE_INT16},
    {"u2", HEDDLE_TYPE_UINT16},
    {"i4", HEDDLE_TYPE_INT32},
    {"u4", HEDDLE_TYPE_UINT32},
    {"i8", HEDDLE_TYPE_INT64},
    {"u8", HEDDLE_TYPE_UINT64},
    {"f2", HEDDLE_TYPE_FLOAT16},
    {"f4", HEDDLE_TYPE_FLOAT32},
    {"f8", HEDDLE_TYPE_FLOAT64},
    {"b1", HEDDLE_TYPE_BOOL},
}};

struct Element {
    heddle_type type = HEDDLE_TYPE_STRUCT;
    std::uint64_t size = 0;
    bool big_endian = false;
};

[[noreturn]] void damaged_header() {
    fail("Its header is damaged. Save it again with numpy.save.");
}

std::uint64_t whole_number(std::string_view text) {
    if (text.ends_with('L')) {  // As Python 2 wrote them.
        text.remove_suffix(1);
    }
    const std::optional<std::uint64_t> number = parse_as<std::uint64_t>(text);
    if (!number) {
        damaged_header();
    }
    return *number;
}

Shape shape_of(const PythonLiteral& tuple) {
    if (tuple.kind != Kind::sequence) {
        damaged_header();
    }
    Shape shape;
    for (const PythonLiteral& extent : tuple.items) {
        shape.push_back(whole_number(extent.text));
    }
    return shape;
}

Element plain_element(std::string_view description) {
    const std::string_view code =
        description.substr(std::min(description.find_first_not_of("<>|="), description.size()));
    const bool big_endian = description.starts_with('>');
    for (const auto& [known, type] : type_codes) {
        if (code == known) {
            return {type, heddle_type_size(type), big_endian};
        }
    }
    if (code.starts_with('V') || code.starts_with('c')) {
        return {HEDDLE_TYPE_STRUCT, whole_number(code.substr(1)), big_endian};
    }
    fail("Expected integers or floats of up to 64 bits, but its type is '{}'. Convert it with astype().", description);
}

/// A record is a list of (name, type) or (name, type, shape), in which padding is a field too.
Element element_of(const PythonLiteral& description) {
    if (description.kind == Kind::string) {
        return plain_element(description.text);
    }
    Element record;
    for (const PythonLiteral& field : description.items) {
        if (field.items.size() < 2) {
            damaged_header();
        }
        const Element part = element_of(field.items[1]);
        const HostArray repeats{.element_size = part.size,
                                .shape = field.items.size() > 2 ? shape_of(field.items[2]) : Shape{}};
        record.size += repeats.count() * part.size;
        record.big_endian = record.big_endian || part.big_endian;
    }
    return record;
}

std::string_view header_of(std::string_view file) {
    if (file.starts_with("PK")) {
        fail("It is a .npz archive. Save the one array with numpy.save.");
    }
    if (!file.starts_with(magic) || file.size() < length_offset) {
        fail("It {}. Save the array with numpy.save.", file.empty() ? "is empty" : "is not a .npy file");
    }
    const int version = static_cast<unsigned char>(file[magic.size()]);
    if (version < 1 || version > 3) {
        fail("Expected .npy version 1, 2 or 3, but it is version {}.", version);
    }
    const std::size_t start = length_offset + (version == 1 ? 2 : 4);
    std::uint32_t length = 0;
    std::memcpy(&length, file.data() + length_offset, std::min(start, file.size()) - length_offset);
    if (file.size() < start + length) {
        fail("It is truncated within its header. Copy or save it again.");
    }
    return file.substr(start, length);
}

HostArray to_row_major(const HostArray& source) {
    HostArray result = HostArray::zeros(source.type, source.shape, source.element_size);
    result.numpy_type = source.numpy_type;
    const std::size_t rank = source.shape.size();
    Shape strides(rank, source.element_size);
    for (std::size_t axis = 1; axis < rank; ++axis) {
        strides[axis] = strides[axis - 1] * source.shape[axis - 1];
    }
    Shape position(rank, 0);
    std::uint64_t from = 0;
    const std::uint64_t size = result.bytes().size();
    for (std::uint64_t to = 0; to < size; to += source.element_size) {
        std::memcpy(result.data() + to, source.data() + from, source.element_size);
        for (std::size_t axis = rank; axis-- > 0;) {
            from += strides[axis];
            if (++position[axis] < source.shape[axis]) {
                break;
            }
            from -= strides[axis] * source.shape[axis];
            position[axis] = 0;
        }
    }
    return result;
}

void swap_bytes(const HostArray& array) {
    const std::uint64_t size = array.bytes().size();
    for (std::uint64_t first = 0; first < size; first += array.element_size) {
        std::reverse(array.data() + first, array.data() + first + array.element_size);
    }
}

HostArray parse_npy(const os::Memory& memory) {
    const std::string_view file(memory.as<const char>().data(), memory.size());
    const std::string_view text = header_of(file);
    const PythonLiteral header = PythonLiteral::parse(text).value_or(PythonLiteral{});
    const PythonLiteral* description = header.find("descr");
    const PythonLiteral* fortran = header.find("fortran_order");
    const PythonLiteral* shape = header.find("shape");
    if (description == nullptr || shape == nullptr || fortran == nullptr ||
        (fortran->text != "True" && fortran->text != "False")) {
        damaged_header();
    }
    const Element element = element_of(*description);
    HostArray array{.type = element.type,
                    .element_size = element.size,
                    .shape = shape_of(*shape),
                    .memory = memory,
                    .offset = static_cast<std::uint64_t>(text.data() + text.size() - file.data())};
    if (element.size == 0) {
        damaged_header();
    }
    if (element.type == HEDDLE_TYPE_STRUCT) {
        const char* quote = description->kind == Kind::string ? "'" : "";
        array.numpy_type = fmt::format("{0}{1}{0}", quote, description->text);
        if (element.big_endian) {
            fail("Its type {} is big-endian and no plain number. Save it little-endian.", array.numpy_type);
        }
    }
    const std::uint64_t expected = array.count() * element.size;
    if (const std::uint64_t present = file.size() - array.offset; present != expected) {
        fail("Its shape {} needs {} bytes of data, but it has {}: it {}. Copy or save it again.",
             shape_text(array.shape), expected, present,
             present < expected ? "is truncated" : "holds more than one array");
    }
    const bool transposed = fortran->text == "True" && array.shape.size() > 1;
    if (transposed) {
        array = to_row_major(array);
    } else if (element.type != HEDDLE_TYPE_STRUCT && array.offset % element.size != 0) {
        std::memmove(memory.data(), array.data(), expected);  // Its writer did not pad the header.
        array.offset = 0;
    }
    if (element.big_endian) {
        swap_bytes(array);
    }
    return array;
}

std::string description_of(const HostArray& array) {
    for (const auto& [code, type] : type_codes) {
        if (array.type == type) {
            return fmt::format("'{}{}'", array.element_size == 1 ? '|' : '<', code);
        }
    }
    return array.numpy_type.empty() ? fmt::format("'|V{}'", array.element_size) : array.numpy_type;
}

}  // namespace

HostArray read_npy(const Path& path) {
    const os::Memory memory = os::Memory::of_file(path);
    try {
        return parse_npy(memory);
    } catch (const std::runtime_error& error) {
        fail("Cannot read \"{}\". {}", path.string(), error.what());
    }
}

void write_npy(Outputs& outputs, const Path& path, const HostArray& array) {
    write_npy_header(outputs, path, array);
    outputs.append(path, array.bytes());
}

void write_npy_header(Outputs& outputs, const Path& path, const HostArray& array) {
    constexpr std::size_t alignment = 64;
    std::string text = fmt::format("{{'descr': {}, 'fortran_order': False, 'shape': {}, }}", description_of(array),
                                   shape_text(array.shape));
    // Only the fields of a record can need version 3, for their number or for names in UTF-8.
    const bool plain = !array.numpy_type.starts_with('[');
    const std::size_t length_size = plain ? 2 : 4;
    text.append(alignment - 1 - (length_offset + length_size + text.size()) % alignment, ' ');
    text += '\n';

    std::string header(magic);
    header += {plain ? '\1' : '\3', '\0'};
    for (std::size_t index = 0; index < length_size; ++index) {
        header += static_cast<char>(text.size() >> (8 * index));
    }
    header += text;
    outputs.write(path, {std::as_bytes(std::span(header))});
}

}  // namespace heddle::cli

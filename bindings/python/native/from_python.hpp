// Python's objects, as the library takes them. None is zero, and so every default.
#pragma once

#include <bit>
#include <cstring>
#include <limits>
#include <memory>
#include <vector>

#include "arrays.hpp"
#include "callbacks.hpp"
#include "handles.hpp"
#include "structs.hpp"

namespace heddle::python {

/// `what` names it in a refusal.
std::uint64_t whole_number_in(nb::handle given, const char* what, std::uint64_t most);
double real_number_in(nb::handle given, const char* what);
/// Of a str or bytes, which must outlive the result.
const char* text_in(nb::handle given, const char* what);
/// An int, a float, None, an Array, an Array in a tuple for its bytes, or a description.
heddle_value value_in(nb::handle given);

/// What it reads lives as long as the reader and the objects do.
class Reader {
public:
    template <class T>
    T read(nb::handle given, const char* what) {
        using Target = std::remove_const_t<std::remove_pointer_t<T>>;
        if (given.is_none() && !std::is_same_v<T, const heddle_value*>) {
            return blank<T>();
        }
        if constexpr (std::is_integral_v<T>) {
            return static_cast<T>(whole_number_in(given, what, std::numeric_limits<T>::max()));
        } else if constexpr (std::is_floating_point_v<T>) {
            return real_number_in(given, what);
        } else if constexpr (std::is_same_v<T, const char*>) {
            return text_in(given, what);
        } else if constexpr (std::is_same_v<T, const void*>) {
            return nb::cast<nb::bytes>(given).data();
        } else if constexpr (std::is_same_v<T, void*>) {
            return nb::isinstance<nb::dict>(given) ? given.ptr() : std::bit_cast<T>(read<std::uintptr_t>(given, what));
        } else if constexpr (std::is_function_v<Target>) {
            T callback = nullptr;
            set_callback(callback);
            return callback;
        } else if constexpr (Handle<Target>) {
            return handle_in<Target>(given);
        } else if constexpr (std::is_pointer_v<Target>) {
            T start = nullptr;
            std::uint64_t count = 0;
            read_list(given, what, start, count);
            return start;
        } else if constexpr (std::is_pointer_v<T>) {
            return &(*room_for<Target>(1) = read<Target>(given, what));
        } else if constexpr (std::is_same_v<T, heddle_array>) {
            return nb::cast<const Array&>(given).array;
        } else if constexpr (std::is_same_v<T, heddle_value>) {
            return value_in(given);
        } else {
            T value = blank<T>();
            Fields fields{*this, nb::cast<nb::dict>(given)};
            visit(value, fields);
            return value;
        }
    }

    template <class T>
    void read_list(nb::handle given, const char* what, const T*& start, std::uint64_t& count) {
        const nb::tuple items = held_.emplace_back(given);
        count = items.size();
        T* room = room_for<T>(count);
        for (std::size_t index = 0; index < count; ++index) {
            room[index] = read<T>(items[index], what);
        }
        start = count == 0 ? nullptr : room;
    }

    /// Call it when the library is sure to get what was read.
    void hand_over_users() {
        for (const nb::handle user : users_) {
            user.inc_ref();
        }
    }

private:
    struct Fields {
        Reader& reader;
        nb::dict dict;

        nb::object at(const char* name) const { return dict.get(name, nb::none()); }

        template <class T>
        void plain(const char* name, T& field) {
            field = reader.read<T>(at(name), name);
        }

        void flag(const char* name, std::int32_t& field) const { field = nb::bool_(at(name)) ? 1 : 0; }

        template <class T>
        void maybe(const char* name, T& field, std::int32_t& has) {
            plain(name, field);
            has = at(name).is_none() ? 0 : 1;
        }

        template <class T>
        void list(const char* name, const T*& start, std::uint64_t& count) {
            if (!at(name).is_none()) {
                reader.read_list(at(name), name, start, count);
            }
        }

        template <class Callback>
        void callback(const char* name, Callback& field, void*& user) {
            plain(name, field);
            user = dict.ptr();
        }

        void keep(void*& user, void (*&release)(void*)) {
            user = reader.users_.emplace_back(dict).ptr();
            release = release_user;
        }
    };

    template <class T>
    T* room_for(std::size_t count) {
        const auto room = std::make_shared<std::vector<T>>(count);
        rooms_.push_back(room);
        return room->data();
    }

    std::vector<std::shared_ptr<void>> rooms_;
    std::vector<nb::tuple> held_;
    std::vector<nb::handle> users_;
};

}  // namespace heddle::python

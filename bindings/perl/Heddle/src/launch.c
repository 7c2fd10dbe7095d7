/* A launch's shape and arguments. What Perl gives is only described here: the library decides whether it fits. */
#include "binding.h"
#include "fields.h"

enum { USUAL_ARGUMENT_COUNT = 16 };

typedef struct {
    SV* cover;
    SV* grid;
    SV* block;
    uint64_t shared;
    heddle_queue* queue;
} Shape;

static const Field shape_fields[] = {
    FIELD(Shape, cover, FIELD_SCALAR),  FIELD(Shape, grid, FIELD_SCALAR),
    FIELD(Shape, block, FIELD_SCALAR),  FIELD(Shape, queue, FIELD_HANDLE, .class = &queue_class),
    FIELD(Shape, shared, FIELD_UINT64), {0},
};

static void read_extent(pTHX_ SV* given, uint64_t extent[3], const char* what) {
    extent[1] = extent[2] = 1;
    AV* list = as_list(given);
    if (list == NULL) {
        extent[0] = required_count(aTHX_ given, what);
        return;
    }
    const size_t count = length_of(aTHX_ list);
    if (count < 1 || count > 3) {
        refuse(aTHX_ "Expected one to three numbers for %s, but received %zu.", what, count);
    }
    for (size_t axis = 0; axis < count; ++axis) {
        extent[axis] = required_count(aTHX_ item_of(aTHX_ list, axis), what);
    }
}

static heddle_launch_options read_shape(pTHX_ SV* given, uint32_t flags) {
    Shape shape = {0};
    read_fields(aTHX_ given, shape_fields, &shape, "a launch's shape");
    if ((shape.cover == NULL) == (shape.grid == NULL) || (shape.grid != NULL && shape.block == NULL)) {
        refuse(aTHX_ "A launch's shape needs either cover => THREADS, or grid => BLOCKS and block => THREADS.");
    }
    heddle_launch_options options = {.size = sizeof options,
                                     .queue = shape.queue,
                                     .shared_bytes = shape.shared,
                                     .flags = flags | (shape.cover != NULL ? HEDDLE_LAUNCH_COVER : 0)};
    read_extent(aTHX_ shape.cover != NULL ? shape.cover : shape.grid, options.grid,
                shape.cover != NULL ? "cover" : "grid");
    if (shape.block != NULL) {
        read_extent(aTHX_ shape.block, options.block, "block");
    }
    return options;
}

void read_argument(pTHX_ Loans* loans, SV* scalar, const heddle_parameter_info* parameter, heddle_value* value) {
    SvGETMAGIC(scalar);
    const Handle* buffer = find_handle(aTHX_ scalar, &buffer_class);
    if (buffer != NULL) {
        *value = (heddle_value){HEDDLE_VALUE_ARRAY, {.array = {.buffer = buffer->native}}};
        return;
    }
    if (!(parameter->is_pointer && SvROK(scalar)) && read_number(aTHX_ scalar, value)) {
        return;
    }
    /* Not undef, which is more often a mistake, and as a pointer would end the process. */
    if (sv_isa(scalar, "Heddle::Null")) {
        value->kind = HEDDLE_VALUE_NULL;
        return;
    }
    const bool is_one_number = !parameter->is_pointer && parameter->lanes == 1 && parameter->type != HEDDLE_TYPE_STRUCT;
    const char* instead = is_one_number && !sv_isobject(scalar)
                              ? describe(aTHX_ scalar)
                              : borrow(aTHX_ loans, scalar, parameter->type,
                                       parameter->is_pointer && !parameter->is_const, &value->as.array);
    if (instead != NULL) {
        *value = (heddle_value){HEDDLE_VALUE_OTHER, {.description = instead}};
    } else {
        value->kind = parameter->is_pointer ? HEDDLE_VALUE_ARRAY : HEDDLE_VALUE_STRUCT;
    }
}

void launch(pTHX_ const Handle* kernel, heddle_tunable* tunable, SV* shape, uint32_t flags, SV** arguments,
            size_t count, heddle_choice** choice) {
    static const heddle_parameter_info unknown = {.lanes = 1};
    const heddle_launch_options options = read_shape(aTHX_ shape, flags);
    heddle_value usual_values[USUAL_ARGUMENT_COUNT];
    Loan usual_loans[USUAL_ARGUMENT_COUNT];
    const bool is_usual = count <= USUAL_ARGUMENT_COUNT;
    heddle_value* values = is_usual ? usual_values : scratch(aTHX_ count, sizeof *values);
    Loans loans = {.items = is_usual ? usual_loans : scratch(aTHX_ count, sizeof(Loan))};
    for (size_t index = 0; index < count; ++index) {
        const bool is_known = kernel != NULL && index < kernel->parameter_count;
        read_argument(aTHX_ & loans, arguments[index], is_known ? &kernel->parameters[index] : &unknown,
                      &values[index]);
    }
    settle(aTHX_ & loans);
    give_back(aTHX_ & loans, tunable != NULL ? heddle_tunable_launch(tunable, &options, values, count, choice)
                                             : heddle_launch(kernel->native, &options, values, count));
}

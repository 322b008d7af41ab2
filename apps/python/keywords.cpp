#include "keywords.h"

#include <algorithm>
#include <cstring>
#include <string>

#include "arrays.h"
#include "errors.h"
#include "help.h"

namespace halops::python {
namespace {

[[noreturn]] void refuse(PyObject* exception, const char* name, nb::handle value, const char* expected) {
  throw_python(exception, "%s has %.80R, expected %s", name, value.ptr(), expected);
}

// The Python number in a NumPy scalar or an array of one element. Anything else stays as it is.
nb::object unboxed(const char* name, nb::handle value) {
  if (PyLong_Check(value.ptr()) || PyFloat_Check(value.ptr()) || !nb::hasattr(value, "item")) {
    return nb::borrow(value);
  }
  refuse_unless_plain(name, value);
  for (const nb::handle extent : value.attr("shape")) {
    if (!extent.equal(nb::int_(1))) refuse(PyExc_ValueError, name, value, "one element");
  }
  return value.attr("item")();
}

const char* parse_text(const char* name, nb::handle value) {
  if (!nb::isinstance<nb::str>(value)) refuse(PyExc_TypeError, name, value, "a string");
  Py_ssize_t bytes = 0;
  const char* text = PyUnicode_AsUTF8AndSize(value.ptr(), &bytes);
  if (text == nullptr) throw nb::python_error();
  if (std::memchr(text, 0, bytes) != nullptr) refuse(PyExc_ValueError, name, value, "plain text");
  return text;
}

int64_t parse_integer(const char* name, nb::handle value) {
  const nb::object number = unboxed(name, value);
  if (!nb::isinstance<nb::int_>(number)) refuse(PyExc_TypeError, name, value, "an integer");
  int64_t integer = 0;
  if (!nb::try_cast(number, integer)) refuse(PyExc_ValueError, name, value, "an integer of 64 bits");
  return integer;
}

// ONNX writes its flags as 0 and 1.
bool parse_flag(const char* name, nb::handle value) {
  if (PyBool_Check(value.ptr())) return value.ptr() == Py_True;
  const nb::object flag = unboxed(name, value);
  if (!flag.equal(nb::bool_(false)) && !flag.equal(nb::bool_(true))) {
    refuse(PyExc_TypeError, name, value, "True or False");
  }
  return flag.equal(nb::bool_(true));
}

double parse_real(const char* name, nb::handle value) {
  const nb::object number = unboxed(name, value);
  double real = 0;
  if (!nb::try_cast(number, real)) refuse(PyExc_TypeError, name, value, "a real number");
  return real;
}

halops_number parse_number(const char* name, nb::handle value) {
  const nb::object given = unboxed(name, value);
  if (nb::isinstance<nb::int_>(given)) {
    if (int64_t integer = 0; nb::try_cast(given, integer)) return number(integer);
    if (uint64_t integer = 0; nb::try_cast(given, integer)) return number(integer);
  }
  return number(parse_real(name, given));
}

// The Python numbers in an array. Anything else stays as it is.
nb::object as_list(const char* name, nb::handle value) {
  if (PyList_Check(value.ptr()) || PyTuple_Check(value.ptr()) || !nb::hasattr(value, "tolist")) {
    return nb::borrow(value);
  }
  refuse_unless_plain(name, value);
  return value.attr("tolist")();
}

bool is_list(nb::handle value) {
  return PySequence_Check(value.ptr()) != 0 && !nb::isinstance<nb::str>(value);
}

// Returns the number of entries.
template <typename Entry, size_t Capacity>
int32_t parse_list(const char* name, nb::handle value, Entry (*parse_entry)(const char*, nb::handle),
                   Entry (&entries)[Capacity]) {
  const nb::object list = as_list(name, value);
  if (!is_list(list)) refuse(PyExc_TypeError, name, value, "a list of numbers");
  size_t count = 0;
  for (const nb::handle entry : list) {
    if (count == Capacity) {
      throw_python(PyExc_ValueError, "%s has %zu entries, expected at most %zu", name, nb::len(list),
                   Capacity);
    }
    entries[count++] = parse_entry(name, entry);
  }
  return static_cast<int32_t>(count);
}

halops_reals parse_reals(const Attribute& attribute, nb::handle value) {
  const char* name = attribute.name;
  if (is_per_channel(attribute) && !is_list(as_list(name, value))) return {1, {parse_real(name, value)}};
  halops_reals list{};
  list.count = parse_list(name, value, parse_real, list.values);
  return list;
}

// A copy, which no other thread can change while the call runs without the GIL.
halops_boxes parse_boxes(const char* name, nb::handle value, BoxList& box_list) {
  refuse_unless_plain(name, value);
  const auto corners =
      nb::cast<nb::ndarray<const int32_t, nb::shape<-1, 4>>>(converter("boxes")(name, value));
  const size_t count = corners.shape(0);
  box_list = std::make_unique<halops_box[]>(count);
  for (size_t i = 0; i < count; ++i)
    box_list[i] = {corners(i, 0), corners(i, 1), corners(i, 2), corners(i, 3)};
  return {static_cast<int32_t>(count), box_list.get(), true};
}

// "float32" for that string, numpy.float32, numpy.dtype("float32") and torch.float32 alike.
nb::object dtype_name(nb::handle dtype) {
  return nb::str(nb::getattr(dtype, "__name__", dtype)).attr("removeprefix")("torch.");
}

void set_field(const Attribute& attribute, nb::handle value, void* options, BoxList& box_list) {
  const char* name = attribute.name;
  switch (attribute.kind) {
    case AttributeKind::kText: attribute.in<const char*>(options) = parse_text(name, value); break;
    case AttributeKind::kFlag: attribute.in<bool>(options) = parse_flag(name, value); break;
    case AttributeKind::kSwitch:
      attribute.in<halops_switch>(options) = parse_flag(name, value) ? HALOPS_ON : HALOPS_OFF;
      break;
    case AttributeKind::kChoice:
      attribute.in<int32_t>(options) =
          parse_choice(name, is_dtype(attribute) ? dtype_name(value) : nb::borrow(value), attribute.choices);
      break;
    case AttributeKind::kInteger: attribute.in<int64_t>(options) = parse_integer(name, value); break;
    case AttributeKind::kNumber: attribute.in<halops_number>(options) = parse_number(name, value); break;
    case AttributeKind::kInts: {
      auto& list = attribute.in<halops_ints>(options);
      list.count = parse_list(name, value, parse_integer, list.values);
      break;
    }
    case AttributeKind::kReals: attribute.in<halops_reals>(options) = parse_reals(attribute, value); break;
    case AttributeKind::kBoxes:
      attribute.in<halops_boxes>(options) = parse_boxes(name, value, box_list);
      break;
  }
}

}  // namespace

Signature::Signature(const Attributes& table, size_t size)
    : attributes(&table),
      struct_size(size),
      layout(find_named(table, "layout")),
      sizes(find_named(table, "sizes")) {}

Options::Options(const Signature& signature, const nb::kwargs& keywords) {
  const Attributes& attributes = *signature.attributes;
  std::memset(&fields_, 0, signature.struct_size);
  fields_.struct_size = signature.struct_size;
  for (const auto [keyword, value] : keywords) {
    const Attribute* attribute = find_named(attributes, parse_text("a keyword", keyword));
    if (attribute == nullptr) {
      throw_python(PyExc_TypeError, "unexpected keyword %R, expected one of %s", keyword.ptr(),
                   quoted_names(attributes).c_str());
    }
    if (value.is_none()) continue;
    set_field(*attribute, value, &fields_, box_list_);
    if (attribute == signature.layout) text_ = value;
  }
  lacks_layout_ = signature.layout != nullptr && signature.layout->in<const char*>(&fields_) == nullptr;
  if (signature.sizes != nullptr) {
    const auto& sizes = signature.sizes->in<halops_ints>(&fields_);
    has_unknown_sizes_ = std::count(sizes.values, sizes.values + sizes.count, HALOPS_UNKNOWN) > 0;
  }
}

int32_t parse_choice(const char* name, nb::handle value, const Choices& choices) {
  const Choice* choice = find_named(choices, parse_text(name, value));
  if (choice == nullptr) refuse(PyExc_ValueError, name, value, ("one of " + quoted_names(choices)).c_str());
  return choice->value;
}

void refuse_unknown_sizes(const Shape& result) {
  if (std::find(result.begin(), result.end(), HALOPS_UNKNOWN) == result.end()) return;
  throw_python(PyExc_ValueError,
               "sizes has -1, expected a known extent: only a shape query takes an unknown one");
}

Shape parse_shape(const char* name, nb::handle value) {
  Shape shape;
  shape.rank = parse_list(name, value, parse_integer, shape.extents);
  return shape;
}

std::vector<Shape> parse_shapes(const char* name, nb::handle value) {
  const nb::object list = as_list(name, value);
  if (!is_list(list) || (nb::len(list) > 0 && !is_list(as_list(name, list[0]))))
    return {parse_shape(name, value)};
  std::vector<Shape> shapes;
  for (const nb::handle shape : list) shapes.push_back(parse_shape(name, shape));
  return shapes;
}

}  // namespace halops::python

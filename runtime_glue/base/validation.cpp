#include "base/validation.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <string>

#include "base/refusal.h"

namespace halops::glue {
namespace {

// Far above any struct that a later version could have, so a larger size is an uninitialized one.
constexpr size_t kLargestStruct = 4096;

void check_choice(const Attribute& attribute, int32_t value) {
  const auto is_chosen = [&](const Choice& choice) { return choice.value == value; };
  if (value == 0 || std::any_of(attribute.choices.begin(), attribute.choices.end(), is_chosen)) return;
  std::string names;
  for (const Choice& choice : attribute.choices)
    names += (names.empty() ? "" : ", ") + std::string(choice.name);
  refuse(attribute.name, " is ", value, ", expected one of ", names);
}

void check_count(const char* name, int32_t count) {
  if (count < 0 || count > HALOPS_MAX_LIST) {
    refuse(name, " has ", count, " entries, expected 0 to ", int{HALOPS_MAX_LIST}, kCountComesFirst);
  }
}

void check_reals(const char* name, const halops_reals& list) {
  check_count(name, list.count);
  for (int i = 0; i < list.count; ++i) {
    if (!std::isfinite(list.values[i])) refuse(name, " has ", list.values[i], ", expected finite numbers");
  }
}

void check_boxes(const char* name, const halops_boxes& list) {
  if (list.count < 0) refuse(name, " has ", list.count, " entries, expected 0 or more");
  if (list.count > 0 && list.values == nullptr)
    refuse(name, " has null values, expected ", list.count, " boxes");
}

size_t bytes_of(AttributeKind kind) {
  switch (kind) {
    case AttributeKind::kText: return sizeof(const char*);
    case AttributeKind::kFlag: return sizeof(bool);
    case AttributeKind::kInteger: return sizeof(int64_t);
    case AttributeKind::kNumber: return sizeof(halops_number);
    case AttributeKind::kInts: return sizeof(halops_ints);
    case AttributeKind::kReals: return sizeof(halops_reals);
    case AttributeKind::kBoxes: return sizeof(halops_boxes);
    default: return sizeof(int32_t);
  }
}

void check_attribute(const Attribute& attribute, void* options) {
  const char* name = attribute.name;
  switch (attribute.kind) {
    case AttributeKind::kChoice: return check_choice(attribute, attribute.in<int32_t>(options));
    case AttributeKind::kInts: return check_count(name, attribute.in<halops_ints>(options).count);
    case AttributeKind::kReals: return check_reals(name, attribute.in<halops_reals>(options));
    case AttributeKind::kBoxes: return check_boxes(name, attribute.in<halops_boxes>(options));
    case AttributeKind::kSwitch: return check_range(name, attribute.in<halops_switch>(options), 0, HALOPS_ON);
    case AttributeKind::kNumber: {
      const halops_number_kind kind = attribute.in<halops_number>(options).kind;
      if (kind < 0 || kind > HALOPS_NUMBER_UINT)
        refuse(name, ".kind is ", kind, ", expected a HALOPS_NUMBER_*");
      return;
    }
    default: return;
  }
}

}  // namespace

size_t copy_sized_struct(const void* given, void* copy, size_t size, const char* name) {
  if (given == nullptr) return 0;
  const size_t given_size = *static_cast<const size_t*>(given);
  // No struct ends with its size, so that one is the size of a pointer, taken by mistake.
  if (given_size <= sizeof(size_t) || given_size > kLargestStruct) {
    refuse(name, ".struct_size is ", given_size, ", expected the size of the struct, ", size);
  }
  const size_t known = std::min(given_size, size);
  const auto* bytes = static_cast<const unsigned char*>(given);
  if (std::any_of(bytes + known, bytes + given_size, [](unsigned char byte) { return byte != 0; })) {
    fail(HALOPS_UNSUPPORTED, name, ".struct_size is ", given_size, " and a field past the ", size,
         " bytes that this version knows is set");
  }
  std::memcpy(copy, given, known);
  return known;
}

void read_options(const void* given, void* options, size_t size, const Attributes& attributes) {
  const size_t known = copy_sized_struct(given, options, size, "options");
  for (const Attribute& attribute : attributes) {
    if (known > attribute.offset && known < attribute.offset + bytes_of(attribute.kind))
      refuse("options.struct_size is ", known, ", expected one that does not end within ", attribute.name);
    if (known <= attribute.offset && attribute.offset_as_bool != 0 &&
        static_cast<const uint8_t*>(options)[attribute.offset_as_bool] != 0)
      attribute.in<halops_switch>(options) = HALOPS_ON;
    check_attribute(attribute, options);
  }
}

const halops_shape& checked_shape(const halops_shape* shape, const char* name, int64_t least) {
  const int32_t rank = required(shape, name).rank;
  if (rank < 0 || rank > HALOPS_MAX_RANK)
    refuse(name, " has rank ", rank, ", expected 0 to ", int{HALOPS_MAX_RANK});
  for (int axis = 0; axis < rank; ++axis) {
    const int64_t extent = shape->extents[axis];
    if (extent < least || extent > kMaxExtent) {
      refuse(name, " has an extent of ", extent, " on axis ", axis, ", expected 0 to ", kMaxExtent);
    }
  }
  return *shape;
}

void check_range(const char* name, int64_t value, int64_t least, int64_t most) {
  if (value < least || value > most)
    refuse(name, " has the value ", value, ", expected ", least, " to ", most);
}

}  // namespace halops::glue

#include "flags.h"

#include <algorithm>

#include "text.h"

namespace halops::cli {
namespace {

void set_field(const Attribute& attribute, const std::string& text, void* options, BoxList& box_list) {
  const std::string flag = flag_name(attribute);
  switch (attribute.kind) {
    case AttributeKind::kText: attribute.in<const char*>(options) = text.c_str(); break;
    case AttributeKind::kFlag: attribute.in<bool>(options) = parse_bool(flag, text); break;
    case AttributeKind::kSwitch:
      attribute.in<halops_switch>(options) = parse_bool(flag, text) ? HALOPS_ON : HALOPS_OFF;
      break;
    case AttributeKind::kChoice:
      attribute.in<int32_t>(options) = parse_choice(flag, text, attribute.choices);
      break;
    case AttributeKind::kInteger: attribute.in<int64_t>(options) = parse_integer(flag, text); break;
    case AttributeKind::kNumber: attribute.in<halops_number>(options) = parse_number(flag, text); break;
    case AttributeKind::kInts:
      // Only a size can be unknown. In another list, such as pads, "?" would silently mean -1.
      attribute.in<halops_ints>(options) =
          ints(flag == "--sizes" ? parse_extents(flag, text) : parse_integers(flag, text));
      break;
    case AttributeKind::kReals: attribute.in<halops_reals>(options) = reals(parse_reals(flag, text)); break;
    case AttributeKind::kBoxes:
      box_list = std::make_shared<std::vector<halops_box>>(parse_boxes(flag, text));
      attribute.in<halops_boxes>(options) = boxes(*box_list);
      break;
  }
}

}  // namespace

std::string flag_name(const Attribute& attribute) {
  std::string name = std::string("--") + attribute.name;
  std::replace(name.begin(), name.end(), '_', '-');
  return name;
}

BoxList apply_flags(const Flags& flags, const Attributes& attributes, void* options) {
  BoxList box_list;
  for (const Attribute& attribute : attributes) {
    const auto given = flags.find(attribute.name);
    if (given != flags.end()) set_field(attribute, given->second, options, box_list);
  }
  return box_list;
}

}  // namespace halops::cli

#include "help.h"

namespace halops::python {
namespace {

std::string annotation(const Attribute& attribute) {
  switch (attribute.kind) {
    case AttributeKind::kText: return "str";
    case AttributeKind::kFlag:
    case AttributeKind::kSwitch: return "bool";
    case AttributeKind::kChoice:
      return is_dtype(attribute) ? "object" : "typing.Literal[" + quoted_names(attribute.choices) + "]";
    case AttributeKind::kInteger: return "int";
    case AttributeKind::kNumber: return "typing.SupportsFloat";
    case AttributeKind::kInts: return "collections.abc.Sequence[int]";
    case AttributeKind::kBoxes: return "numpy.typing.ArrayLike";
    case AttributeKind::kReals: break;
  }
  return is_per_channel(attribute) ? "numpy.typing.ArrayLike" : "collections.abc.Sequence[float]";
}

}  // namespace

std::string keyword_parameters(const Attributes& attributes) {
  std::string parameters;
  for (const Attribute& attribute : attributes) {
    if (!parameters.empty()) parameters += ", ";
    parameters += attribute.name + (": " + annotation(attribute)) + " | None = None";
  }
  return parameters;
}

std::string docstring(const std::string& summary, const Attributes& attributes) {
  std::string text = summary + "\n\nKeywords, with what None stands for in brackets:";
  for (const Attribute& attribute : attributes) {
    text += std::string("\n    ") + attribute.name + ": " + attribute.help;
  }
  return text;
}

}  // namespace halops::python

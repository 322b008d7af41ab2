#include "support/text.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <map>
#include <set>
#include <stdexcept>
#include <vector>

#include "halops/halops.hpp"
#include "reference/layout.h"

namespace halops::test {
namespace {

// A list of no boxes, which is not the default.
constexpr const char* kNoBoxes = "empty";

std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> parts;
  for (size_t start = 0; start < text.size();) {
    const size_t end = std::min(text.find(separator, start), text.size());
    parts.push_back(text.substr(start, end - start));
    start = end + 1;
  }
  return parts;
}

template <typename Entries>
const auto& named(const Entries& entries, const std::string& name) {
  for (const auto& entry : entries) {
    if (name == entry.name) return entry;
  }
  throw std::invalid_argument("nothing is named " + name);
}

// Options only point at their layout, so its text has to outlive them.
const char* interned(const std::string& text) {
  static std::set<std::string> texts;
  return texts.insert(text).first->c_str();
}

Extents parse_integers(const std::string& text) {
  Extents values;
  for (const std::string& entry : split(text, ',')) values.push_back(std::stoll(entry));
  return values;
}

halops_number parse_number(const std::string& text) {
  if (text.find_first_not_of("-0123456789") != std::string::npos) return number(std::stod(text));
  return text.front() == '-' ? number(std::stoll(text)) : number(std::stoull(text));
}

void parse_field(const std::string& text, const Attribute& attribute, void* options) {
  switch (attribute.kind) {
    case AttributeKind::kText: attribute.in<const char*>(options) = interned(text); break;
    case AttributeKind::kFlag: attribute.in<bool>(options) = text == "true"; break;
    case AttributeKind::kSwitch:
      attribute.in<halops_switch>(options) = text == "true" ? HALOPS_ON : HALOPS_OFF;
      break;
    case AttributeKind::kChoice: attribute.in<int32_t>(options) = named(attribute.choices, text).value; break;
    case AttributeKind::kInteger: attribute.in<int64_t>(options) = std::stoll(text); break;
    case AttributeKind::kNumber: attribute.in<halops_number>(options) = parse_number(text); break;
    case AttributeKind::kInts: attribute.in<halops_ints>(options) = ints(parse_integers(text)); break;
    case AttributeKind::kBoxes:
      attribute.in<halops_boxes>(options) =
          lasting_boxes(text == kNoBoxes ? Extents() : parse_integers(text));
      break;
    case AttributeKind::kReals: {
      std::vector<double> values;
      for (const std::string& entry : split(text, ',')) values.push_back(std::stod(entry));
      attribute.in<halops_reals>(options) = reals(values);
      break;
    }
  }
}

std::string format_number(const halops_number& number) {
  switch (number.kind) {
    case HALOPS_NUMBER_REAL: return format_real(number.as.real);
    case HALOPS_NUMBER_INT: return std::to_string(number.as.int64);
    case HALOPS_NUMBER_UINT: return std::to_string(number.as.uint64);
    default: return "";
  }
}

std::string format_choice(int32_t value, const Choices& choices) {
  if (value == 0) return "";
  for (const Choice& choice : choices) {
    if (choice.value == value) return choice.name;
  }
  return std::to_string(value);
}

std::string format_boxes(const halops_boxes& list) {
  Extents edges;
  for (int32_t k = 0; k < list.count && list.values != nullptr; ++k) {
    const auto [left, top, right, bottom] = list.values[k];
    edges.insert(edges.end(), {left, top, right, bottom});
  }
  return edges.empty() && list.given ? kNoBoxes : comma_list(edges);
}

// Empty for a field at its default.
std::string format_field(const Attribute& attribute, void* options) {
  switch (attribute.kind) {
    case AttributeKind::kText: {
      const char* const text = attribute.in<const char*>(options);
      return text != nullptr ? text : "";
    }
    case AttributeKind::kFlag: return attribute.in<bool>(options) ? "true" : "";
    case AttributeKind::kSwitch:
      return format_choice(attribute.in<halops_switch>(options),
                           {{"true", HALOPS_ON}, {"false", HALOPS_OFF}});
    case AttributeKind::kChoice: return format_choice(attribute.in<int32_t>(options), attribute.choices);
    case AttributeKind::kInteger: return std::to_string(attribute.in<int64_t>(options));
    case AttributeKind::kNumber: return format_number(attribute.in<halops_number>(options));
    case AttributeKind::kInts: return comma_list(entries(attribute.in<halops_ints>(options)));
    case AttributeKind::kBoxes: return format_boxes(attribute.in<halops_boxes>(options));
    case AttributeKind::kReals: {
      std::string text;
      for (const double value : entries(attribute.in<halops_reals>(options))) {
        text += (text.empty() ? "" : ",") + format_real(value);
      }
      return text;
    }
  }
  return "";
}

}  // namespace

void parse_attributes(const std::string& words, const Attributes& attributes, void* options) {
  for (const std::string& word : split(words, ' ')) {
    const size_t equals = word.find('=');
    parse_field(word.substr(equals + 1), named(attributes, word.substr(0, equals)), options);
  }
}

std::string format_attributes(const Attributes& attributes, void* options) {
  std::string text;
  for (const Attribute& attribute : attributes) {
    const std::string value = format_field(attribute, options);
    if (!value.empty()) text.append(" ").append(attribute.name).append("=").append(value);
  }
  return text;
}

halops_boxes lasting_boxes(const Extents& edges) {
  static std::map<Extents, std::vector<halops_box>> lists;
  std::vector<halops_box>& list = lists[edges];
  const auto edge = [&](size_t k) { return static_cast<int32_t>(edges.at(k)); };
  for (size_t k = 4 * list.size(); k < edges.size(); k += 4)
    list.push_back({edge(k), edge(k + 1), edge(k + 2), edge(k + 3)});
  return boxes(list);
}

std::string comma_list(const Extents& values) {
  std::string text;
  for (const int64_t value : values) text += (text.empty() ? "" : ",") + std::to_string(value);
  return text;
}

std::string format_real(double value) {
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr};
}

bool mentions(const std::string& message, const std::string& name) {
  std::string words = message;
  std::replace_if(
      words.begin(), words.end(),
      [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '_'; }, ' ');
  return (" " + words + " ").find(" " + name + " ") != std::string::npos;
}

}  // namespace halops::test

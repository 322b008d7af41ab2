// Numbers, comma lists and shapes, to and from text. `what` names the flag or argument in a refusal.
#ifndef HALOPS_CLI_TEXT_H
#define HALOPS_CLI_TEXT_H

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/attributes.h"
#include "halops/halops.hpp"

namespace halops::cli {

bool parse_bool(std::string_view what, std::string_view text);
int64_t parse_integer(std::string_view what, std::string_view text);
double parse_real(std::string_view what, std::string_view text);
// An integer if the text is one, so that all 64 bits survive.
halops_number parse_number(std::string_view what, std::string_view text);
int32_t parse_choice(std::string_view what, std::string_view text, const Choices& choices);
halops_dtype parse_dtype(std::string_view what, std::string_view text);
Choices target_choices();

std::vector<int64_t> parse_integers(std::string_view what, std::string_view text);
std::vector<double> parse_reals(std::string_view what, std::string_view text);
// Integers, where "?" is HALOPS_UNKNOWN.
std::vector<int64_t> parse_extents(std::string_view what, std::string_view text);
Shape parse_shape(std::string_view text);
// Four integers to a box, and any number of boxes.
std::vector<halops_box> parse_boxes(std::string_view what, std::string_view text);

std::string format_extents(const std::vector<int64_t>& extents);
std::string format_shape(const Shape& shape);
// As in "uint8[300,451,3]".
std::string format_type(halops_dtype dtype, const Shape& shape);
std::string format_choices(const Choices& choices);
// As in "kernel=NAME isa=avx2 tuned=true".
std::string format_kernel(const halops_kernel& kernel);
// As in "scale_x=3 scale_y=3 offset_x=0 offset_y=-420", with the digits that give each number back.
std::string format_mapping(const halops_mapping& mapping);

// Writes each control character as \xNN, so that no file name or flag can break a line.
std::string escape_controls(std::string_view text);

}  // namespace halops::cli

#endif

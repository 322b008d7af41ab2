// halops_fixer STEM HALIDE_TARGET OPERATOR TYPE:SHAPE... ATTRIBUTE=VALUE...
// Reads STEM.recipes, and writes a pipeline with STEM's name as STEM.h, STEM.cpp and STEM.o.
#include <algorithm>
#include <cctype>
#include <fstream>
#include <iostream>
#include <sstream>

#include "fixed.h"
#include "halops/halops.h"

namespace halops::fixed {
namespace {

halops_target target_of(const std::string& enumerator) {
  for (halops_target target = HALOPS_TARGET_AUTO; target < HALOPS_TARGET_COUNT; ++target) {
    std::string name = halops_target_name(target);
    std::transform(name.begin(), name.end(), name.begin(),
                   [](char letter) { return letter == '-' ? '_' : std::toupper(letter); });
    if ("HALOPS_TARGET_" + name == enumerator) return target;
  }
  throw std::invalid_argument(enumerator + " is no target");
}

// Each line is NAME TARGET TUNED WIDE FAMILY FORM PARAMETER=VALUE...
std::vector<Recipe> read_recipes(const std::string& path) {
  std::vector<Recipe> recipes;
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    Recipe& recipe = recipes.emplace_back();
    std::istringstream words(line);
    std::string target;
    std::string family;
    words >> recipe.name >> target >> std::boolalpha >> recipe.tuned >> recipe.has_wide_indices >> family >>
        recipe.form;
    recipe.target = target_of(target);
    for (std::string word; words >> word;)
      recipe.parameters[word.substr(0, word.find('='))] = word.substr(word.find('=') + 1);
  }
  std::stable_sort(recipes.begin(), recipes.end(),
                   [](const Recipe& a, const Recipe& b) { return a.form < b.form; });
  return recipes;
}

void write(const std::string& path, const std::string& text) {
  if (!(std::ofstream(path) << text << std::flush)) throw std::runtime_error("cannot write " + path);
}

}  // namespace
}  // namespace halops::fixed

int main(int argc, char** argv) try {
  using namespace halops::fixed;
  if (argc < 4)
    throw std::invalid_argument("expected STEM HALIDE_TARGET OPERATOR TYPE:SHAPE... ATTRIBUTE=VALUE...");
  const std::string stem = argv[1];
  const std::vector<Recipe> recipes = read_recipes(stem + ".recipes");
  const auto specializer = Specializer::for_target(argv[2]);
  const Pipeline pipeline =
      plan(stem.substr(stem.rfind('/') + 1), {argv + 3, argv + argc}, recipes, *specializer);
  specializer->write_object(stem + ".o");
  write(stem + ".h", header_of(pipeline));
  write(stem + ".cpp", source_of(pipeline));
  return 0;
} catch (const std::exception& error) {
  std::cerr << "halops_fixer: " << error.what() << '\n';
  return 1;
}

// Usage: classify MODEL PICTURE [--logits]
// Prints the likeliest classes of a photograph, or else every logit.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <halops/halops.hpp>
#include <numeric>
#include <vips/vips8>

#include "model.h"

namespace {

constexpr size_t kClassesShown = 5;

std::vector<double> numbers(const Model& model, const std::string& name) {
  std::vector<double> values;
  for (const std::string& line : model.setting(name)) values.push_back(std::stod(line));
  return values;
}

halops_resize_mode resize_mode(const std::string& name) {
  if (name == "bicubic") return HALOPS_RESIZE_CUBIC;
  if (name == "bilinear") return HALOPS_RESIZE_LINEAR;
  throw std::runtime_error("the model's interpolation is " + name + ", expected bicubic or bilinear");
}

// timm's transform for evaluation: Resize, CenterCrop, ToTensor and Normalize, on a Pillow image.
halops_preprocess_options transform_of(const Model& model) {
  const int64_t size = std::stoll(model.setting("size")[0]);
  auto options = halops::defaults<halops_preprocess_options>();
  options.sizes = halops::ints({size, size});
  options.fit = HALOPS_FIT_CENTER_CROP;
  options.shorter_side = static_cast<int64_t>(static_cast<double>(size) / numbers(model, "crop_pct")[0]);
  options.mode = resize_mode(model.setting("interpolation")[0]);
  options.like = HALOPS_LIKE_PILLOW13;
  options.mean = halops::reals(numbers(model, "mean"));
  options.std = halops::reals(numbers(model, "std"));
  return options;
}

void print_likeliest(const std::vector<float>& logits, const std::vector<std::string>& labels) {
  std::vector<size_t> order(logits.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [&](size_t a, size_t b) { return logits[a] > logits[b]; });
  const auto odds = [&](size_t i) { return std::exp(logits[i] - logits[order[0]]); };
  double total = 0;
  for (const size_t i : order) total += odds(i);
  order.resize(std::min(order.size(), kClassesShown));
  for (const size_t i : order) std::printf("%5.1f%%  %s\n", 100 * odds(i) / total, labels.at(i).c_str());
}

}  // namespace

int main(int argc, char** argv) try {
  const bool wants_logits = argc == 4 && std::string(argv[3]) == "--logits";
  if (argc != 3 && !wants_logits) throw std::runtime_error("usage: classify MODEL PICTURE [--logits]");
  if (VIPS_INIT(argv[0]) != 0) throw vips::VError();
  Model model(argv[1]);

  // Upright, and as bytes of RGB or RGBA.
  const vips::VImage picture =
      vips::VImage::new_from_file(argv[2]).autorot().colourspace(VIPS_INTERPRETATION_sRGB).copy_memory();
  const halops::View frame(picture.data(), HALOPS_UINT8,
                           {picture.height(), picture.width(), picture.bands()});

  const std::vector<float> logits = model.logits(halops::preprocess({frame}, transform_of(model)));
  if (wants_logits) {
    for (const float logit : logits) std::printf("%.9g\n", logit);
  } else {
    print_likeliest(logits, model.setting("labels"));
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "classify: %s\n", error.what());
  return 1;
}

// A classifier that export.py wrote, run by ONNX Runtime.
#ifndef CLASSIFY_MODEL_H
#define CLASSIFY_MODEL_H

#include <halops/tensor.hpp>
#include <memory>
#include <string>
#include <vector>

class Model {
 public:
  explicit Model(const char* path);
  ~Model();

  // The lines of one entry of the model's metadata: at least one.
  std::vector<std::string> setting(const std::string& name) const;

  std::vector<float> logits(const halops::View& input);

 private:
  struct Runtime;
  std::unique_ptr<Runtime> runtime_;
};

#endif

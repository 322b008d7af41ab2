#include "model.h"

#include <onnxruntime_cxx_api.h>

#include <sstream>
#include <stdexcept>

struct Model::Runtime {
  explicit Runtime(const char* path) : session(environment, path, Ort::SessionOptions()) {}

  Ort::Env environment;
  Ort::Session session;
};

Model::Model(const char* path) : runtime_(std::make_unique<Runtime>(path)) {}

Model::~Model() = default;

std::vector<std::string> Model::setting(const std::string& name) const {
  const Ort::AllocatorWithDefaultOptions allocator;
  const auto text =
      runtime_->session.GetModelMetadata().LookupCustomMetadataMapAllocated(name.c_str(), allocator);
  std::istringstream stream(text ? text.get() : "");
  std::vector<std::string> lines;
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  if (lines.empty()) throw std::runtime_error("the model has no " + name + ", expected one from export.py");
  return lines;
}

std::vector<float> Model::logits(const halops::View& input) {
  // ONNX Runtime reads halops's result where it lies.
  const auto memory = Ort::MemoryInfo::CreateCpu(OrtDeviceAllocator, OrtMemTypeCPU);
  const Ort::Value value = Ort::Value::CreateTensor(memory, input.elements<float>(), input.element_count(),
                                                    input.shape.extents, input.shape.rank);
  const char* const input_name = "input";
  const char* const output_name = "logits";
  const auto outputs = runtime_->session.Run(Ort::RunOptions(), &input_name, &value, 1, &output_name, 1);
  const auto* first = outputs[0].GetTensorData<float>();
  return {first, first + outputs[0].GetTensorTypeAndShapeInfo().GetElementCount()};
}

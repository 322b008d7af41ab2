/* The attributes of each operator. C99. docs/operators.md gives their meaning.
 *
 * Zero is the default of every field, and `struct_size` lets the structs grow:
 *
 *   halops_resize_options options = {.struct_size = sizeof options, .sizes = HALOPS_INTS(224, 224)};
 *
 * `layout` names the axes in order, as in "NCHW", "HWC" or "NCHWc". Null goes by rank: W, HW, NCW, NCHW,
 * NCDHW. A list holds one entry for each spatial axis, outermost first, or one for every axis. */
#ifndef HALOPS_OPTIONS_H
#define HALOPS_OPTIONS_H

#include "halops/types.h"

typedef struct halops_ints {
  int32_t count;
  int64_t values[HALOPS_MAX_LIST];
} halops_ints;

typedef struct halops_reals {
  int32_t count;
  double values[HALOPS_MAX_LIST];
} halops_reals;

/* Lists that count their own entries, for initializers. To assign one, put its type before it:
 * options.sizes = (halops_ints)HALOPS_INTS(224, 224). C++ has halops::ints and halops::reals. */
#ifndef __cplusplus
/* clang-format off */
#define HALOPS_INTS(...) {(int32_t)(sizeof((int64_t[]){__VA_ARGS__}) / sizeof(int64_t)), {__VA_ARGS__}}
#define HALOPS_REALS(...) {(int32_t)(sizeof((double[]){__VA_ARGS__}) / sizeof(double)), {__VA_ARGS__}}
/* clang-format on */
#endif

/* An optional number that keeps every bit of a 64-bit integer. */
typedef int32_t halops_number_kind;
enum { HALOPS_NUMBER_UNSET, HALOPS_NUMBER_REAL, HALOPS_NUMBER_INT, HALOPS_NUMBER_UINT };

typedef struct halops_number {
  halops_number_kind kind;
  union {
    double real;
    int64_t int64;
    uint64_t uint64;
  } as;
} halops_number;

/* A flag whose default depends on other attributes: HALOPS_ON, HALOPS_OFF, or unset. Zero has to mean unset,
 * so `false` could not mean off. The type therefore takes no bool. */
#ifdef __cplusplus
enum halops_switch : int32_t { HALOPS_SWITCH_UNSET, HALOPS_OFF, HALOPS_ON };
#else
typedef struct halops_switch {
#ifdef __clang__
  /* Clang lets no scalar initialize an empty struct. */
  __extension__ struct {
  } takes_no_bool;
#endif
  union {
    /* GCC lets any scalar initialize the first member. Here `true` lands on the bit of HALOPS_ON. */
    struct {
      unsigned : 1;
      unsigned on : 31;
    } bits;
    int32_t state;
  } as;
} halops_switch;
#define HALOPS_SWITCH_UNSET ((halops_switch){.as.state = 0})
#define HALOPS_OFF ((halops_switch){.as.state = 1})
#define HALOPS_ON ((halops_switch){.as.state = 2})
#endif

/* ---- resize ---- */

typedef int32_t halops_resize_mode;
enum {
  HALOPS_RESIZE_LINEAR,
  HALOPS_RESIZE_NEAREST,
  HALOPS_RESIZE_CUBIC,
  HALOPS_RESIZE_AREA,
  HALOPS_RESIZE_LANCZOS3,
  HALOPS_RESIZE_LANCZOS4,
  HALOPS_RESIZE_LANCZOS5,
  HALOPS_RESIZE_BOX,
  HALOPS_RESIZE_HAMMING,
  HALOPS_RESIZE_GAUSSIAN,
  HALOPS_RESIZE_MITCHELL
};

typedef int32_t halops_like;
enum {
  HALOPS_LIKE_ONNX,
  HALOPS_LIKE_PYTORCH,
  HALOPS_LIKE_TENSORFLOW,
  HALOPS_LIKE_OPENCV,
  HALOPS_LIKE_PILLOW12,                     /* Up to version 12. */
  HALOPS_LIKE_PILLOW13,                     /* It filters the height first more often. */
  HALOPS_LIKE_PILLOW = HALOPS_LIKE_PILLOW13 /* The current version. */
};

typedef int32_t halops_coordinates;
enum {
  HALOPS_COORDINATES_UNSET, /* half_pixel, but asymmetric for nearest under pytorch and opencv. */
  HALOPS_HALF_PIXEL,
  HALOPS_HALF_PIXEL_SYMMETRIC,
  HALOPS_PYTORCH_HALF_PIXEL,
  HALOPS_ALIGN_CORNERS,
  HALOPS_ASYMMETRIC,
  HALOPS_TF_HALF_PIXEL_FOR_NN,
  HALOPS_TF_CROP_AND_RESIZE
};

typedef int32_t halops_nearest_rounding;
enum {
  HALOPS_ROUNDING_UNSET, /* round_prefer_floor. */
  HALOPS_ROUND_PREFER_FLOOR,
  HALOPS_ROUND_PREFER_CEIL,
  HALOPS_ROUND_FLOOR,
  HALOPS_ROUND_CEIL
};

typedef int32_t halops_aspect_ratio;
enum { HALOPS_STRETCH, HALOPS_NOT_LARGER, HALOPS_NOT_SMALLER };

typedef struct halops_resize_options {
  size_t struct_size;
  const char* layout;
  halops_ints sizes; /* Exactly one of sizes and scales. */
  halops_reals scales;
  halops_resize_mode mode;
  halops_like like;
  halops_coordinates coordinates;
  halops_nearest_rounding nearest_rounding;
  halops_switch antialias;
  halops_switch exclude_outside;
  halops_number cubic_coeff_a;
  halops_reals roi; /* Every lower bound, then every upper one. */
  halops_number extrapolation_value;
  halops_aspect_ratio keep_aspect_ratio;
  halops_dtype out_dtype;
  uint8_t reserved[8]; /* Zero. The struct of version 0.1 ends here, with `alpha` as a bool. */
  halops_switch alpha;
} halops_resize_options;

/* ---- grid_sample, affine_grid, affine_sample ---- */

typedef int32_t halops_sample_mode;
enum { HALOPS_SAMPLE_LINEAR, HALOPS_SAMPLE_NEAREST, HALOPS_SAMPLE_CUBIC };

typedef int32_t halops_padding_mode;
enum { HALOPS_PADDING_ZEROS, HALOPS_PADDING_BORDER, HALOPS_PADDING_REFLECTION };

typedef int32_t halops_grid_layout;
enum { HALOPS_GRID_LAST, HALOPS_GRID_FIRST };

typedef int32_t halops_grid_units;
enum { HALOPS_GRID_NORMALIZED, HALOPS_GRID_PIXELS, HALOPS_GRID_FLOW };

typedef int32_t halops_grid_order;
enum { HALOPS_GRID_XYZ, HALOPS_GRID_ZYX };

typedef struct halops_grid_sample_options {
  size_t struct_size;
  const char* layout;
  halops_sample_mode mode;
  halops_padding_mode padding_mode;
  halops_number fill;
  halops_grid_units grid_units;
  halops_grid_order grid_order;
  halops_grid_layout grid_layout;
  halops_dtype out_dtype;
  bool align_corners;
} halops_grid_sample_options;

typedef struct halops_affine_grid_options {
  size_t struct_size;
  halops_ints sizes;
  halops_grid_layout grid_layout;
  bool align_corners;
} halops_affine_grid_options;

typedef struct halops_affine_sample_options {
  size_t struct_size;
  const char* layout;
  halops_ints sizes;
  halops_sample_mode mode;
  halops_padding_mode padding_mode;
  halops_number fill;
  halops_grid_units grid_units;
  halops_grid_order grid_order;
  halops_dtype out_dtype;
  bool align_corners;
} halops_affine_sample_options;

/* ---- dilation2d, erosion2d, window ---- */

typedef int32_t halops_padding;
enum {
  HALOPS_PADDING_UNSET, /* EXPLICIT if a list of pads is given, otherwise VALID. */
  HALOPS_VALID,
  HALOPS_SAME,
  HALOPS_SAME_LOWER,
  HALOPS_EXPLICIT
};

typedef int32_t halops_filter_layout;
enum { HALOPS_FILTER_HWC, HALOPS_FILTER_CHW };

typedef struct halops_morphology_options {
  size_t struct_size;
  const char* layout;
  halops_ints strides;
  halops_ints dilations;
  halops_padding padding;
  halops_ints pads;              /* top, left, bottom, right. */
  halops_ints explicit_paddings; /* A before/after pair for each axis, in layout order. */
  halops_number pad_value;
  halops_filter_layout filter_layout;
  halops_dtype out_dtype;
} halops_morphology_options;

typedef struct halops_window_options {
  size_t struct_size;
  const char* layout;
  halops_ints kernel;
  halops_ints strides;
  halops_ints dilations;
  halops_padding padding;
  halops_ints pads; /* Every spatial axis's before, then every after. */
  halops_ints explicit_paddings;
  halops_ints output_padding;
  bool transposed;
} halops_window_options;

/* ---- pad ---- */

typedef int32_t halops_pad_mode;
enum { HALOPS_PAD_CONSTANT, HALOPS_PAD_EDGE, HALOPS_PAD_REFLECT, HALOPS_PAD_SYMMETRIC, HALOPS_PAD_WRAP };

typedef struct halops_pad_options {
  size_t struct_size;
  halops_ints pads; /* Every axis's before, then every after. Negative pads crop. */
  halops_ints axes; /* Negative axes count from the end. */
  halops_pad_mode mode;
  halops_number value;
} halops_pad_options;

/* ---- depth_to_space, space_to_depth ---- */

typedef int32_t halops_block_mode;
enum { HALOPS_DCR, HALOPS_CRD };

typedef struct halops_block_options {
  size_t struct_size;
  const char* layout;
  int64_t block_size;
  halops_block_mode mode;
} halops_block_options;

/* ---- preprocess: see docs/preprocess.md ---- */

typedef int32_t halops_format;
enum {
  HALOPS_FORMAT_UNSET, /* Of a frame: gray, RGB or RGBA, by its channels. Of the output: RGB. */
  HALOPS_GRAY,
  HALOPS_RGB,
  HALOPS_BGR,
  HALOPS_RGBA,
  HALOPS_BGRA,
  HALOPS_NV12,       /* One tensor, [H * 3 / 2, W]. */
  HALOPS_NV12_PLANES /* Two tensors in a row: Y, [H, W], and UV, [H / 2, W / 2, 2] rounded up. */
};

typedef int32_t halops_color_matrix;
enum { HALOPS_BT601, HALOPS_BT709 };

typedef int32_t halops_fit;
enum { HALOPS_FIT_STRETCH, HALOPS_FIT_CENTER_CROP, HALOPS_FIT_LETTERBOX };

typedef int32_t halops_anchor;
enum { HALOPS_ANCHOR_CENTER, HALOPS_ANCHOR_TOP_LEFT };

typedef int32_t halops_out_layout;
enum { HALOPS_NCHW, HALOPS_NHWC };

/* The columns from `left` up to but not including `right`, and the rows likewise. */
typedef struct halops_box {
  int32_t left, top, right, bottom;
} halops_box;

/* In the host's memory, wherever the tensors are. A plan keeps no pointer to them. */
typedef struct halops_boxes {
  int32_t count;
  const halops_box* values;
  bool given; /* Makes a count of 0 mean no output, and not whole frames. Set it if a list can be empty. */
} halops_boxes;

typedef struct halops_preprocess_options {
  size_t struct_size;
  halops_format format;
  halops_color_matrix color_matrix;
  bool full_range;
  halops_boxes boxes;

  halops_ints sizes; /* Height, width. */
  halops_fit fit;
  int64_t shorter_side;
  halops_anchor anchor;
  halops_switch enlarge;
  int64_t pad_multiple;
  halops_reals pad_value; /* Like mean and std, it has one entry, or one for each channel of the output. */

  halops_resize_mode mode;
  halops_like like;
  halops_coordinates coordinates;
  halops_nearest_rounding nearest_rounding;
  halops_switch antialias;
  halops_switch exclude_outside;
  halops_number cubic_coeff_a;

  halops_number scale;
  halops_reals mean;
  halops_reals std;
  halops_format out_format;
  halops_out_layout out_layout;
  halops_dtype out_dtype; /* Unset is float32. */
  halops_number quant_scale;
  int64_t zero_point;
} halops_preprocess_options;

#endif

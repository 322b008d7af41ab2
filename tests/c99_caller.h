/* Calls the library from C, which also proves that its headers are C99. */
#ifndef HALOPS_TESTS_C99_CALLER_H
#define HALOPS_TESTS_C99_CALLER_H

#include "halops/halops.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Doubles both extents of a gray image by repeating its pixels. */
halops_status double_in_c(uint8_t* pixels, int64_t height, int64_t width, uint8_t* doubled);

/* Letterboxes a box of a gray image into a square of bytes, and tells the way back. */
halops_status letterbox_in_c(halops_tensor image, halops_box box, int64_t side, uint8_t* square,
                             halops_mapping* back);

halops_resize_options options_in_c(void);

#ifdef __cplusplus
}
#endif

#endif

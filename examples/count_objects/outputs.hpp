#pragma once

#include "arguments.hpp"

/// Throws io_error if an output is the image or another output, or cannot be written. This comes
/// before the work, so that a slip costs neither data nor time.
void check_outputs(const arguments& asked);

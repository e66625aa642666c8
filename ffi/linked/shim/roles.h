// Finds the functions for the table of `bitparity-capi` by their names there.
#pragma once

#include <cstring>

// Returns the function if `role` is this name.
#define ROLE(name, ...)                                                                            \
  if (!std::strcmp(role, #name))                                                                   \
  return reinterpret_cast<const void *>(+__VA_ARGS__)

const void *file_function(const char *role);

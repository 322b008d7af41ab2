// Writes a file whole or not at all.
#ifndef HALOPS_CLI_FILES_OUTPUT_FILE_H
#define HALOPS_CLI_FILES_OUTPUT_FILE_H

#include <filesystem>
#include <initializer_list>
#include <string_view>

namespace halops::cli {

// Refuses a path that replace_file could not write. Touches nothing.
void check_writable(const std::filesystem::path& path);

// Writes a temporary file and renames it over `path`, or over the file that `path` links to.
// A file that was there passes on its permissions.
void replace_file(const std::filesystem::path& path, std::initializer_list<std::string_view> parts);

}  // namespace halops::cli

#endif

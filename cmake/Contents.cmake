# Which kernels a package needs, and the lists that tell its glue what it has.

# Sets `names_list` to the kernels of these kinds for these operators and types.
function(halops_needed_kernels names_list kinds operators types with_extras)
  set(candidates)
  foreach(kind IN LISTS kinds)
    get_property(of_kind GLOBAL PROPERTY HALOPS_${kind}_KERNELS)
    list(APPEND candidates ${of_kind})
  endforeach()
  list(REMOVE_DUPLICATES candidates)
  list(JOIN operators "|" any_operator)
  list(JOIN types "|" any_type)
  set(has_operator "(^|;)(${any_operator})(;|$)")
  set(has_type "(^|;)(${any_type})(;|$)")

  set(${names_list})
  foreach(name IN LISTS candidates)
    halops_read_row(${name})
    if(NOT row_SERVES)
      set(row_SERVES ${HALOPS_TYPES})
    endif()
    if(with_extras)
      list(APPEND row_FOR ${row_EXTRA_FOR})
      list(APPEND row_SERVES ${row_EXTRA_SERVES})
    endif()
    if("${row_ALWAYS_FOR}" MATCHES "${has_operator}" OR
       ("${row_FOR}" MATCHES "${has_operator}" AND "${row_SERVES}" MATCHES "${has_type}" AND
        (NOT row_AND OR row_AND IN_LIST types)))
      list(APPEND ${names_list} ${name})
    endif()
  endforeach()
  return(PROPAGATE ${names_list})
endfunction()

# Writes what runtime_glue/api/package.cpp includes.
function(halops_write_contents folder rows operators types)
  # Each starts with its form and a comma, which sorts before any letter.
  list(SORT rows)
  list(LENGTH rows count)
  list(JOIN rows "\n" rows)
  file(CONFIGURE OUTPUT "${folder}/kernel_list.inc" CONTENT "${rows}\n")

  get_property(all_operators GLOBAL PROPERTY HALOPS_OPERATORS)
  set(has)
  foreach(operator IN LISTS all_operators)
    set(is_built false)
    if(operator IN_LIST operators)
      set(is_built true)
    endif()
    string(APPEND has "#define HALOPS_HAS_${operator} ${is_built}\n")
  endforeach()
  list(JOIN operators ", " names)
  if(NOT names)
    set(names "only fixed pipelines")
  endif()
  set(bits 0)
  foreach(type IN LISTS types)
    list(FIND HALOPS_TYPES ${type} index)
    math(EXPR bits "${bits} | 2 << ${index}")
  endforeach()
  file(CONFIGURE OUTPUT "${folder}/contents.h" CONTENT "${has}#define HALOPS_KERNEL_COUNT ${count}
#define HALOPS_OPERATOR_NAMES \"${names}\"
#define HALOPS_TYPE_BITS ${bits}
")
endfunction()

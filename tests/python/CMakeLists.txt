function(add_python_test name)
  add_test(NAME python_${name} COMMAND Python::Interpreter -m pytest --quiet -p no:cacheprovider ${ARGN}
           WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  set_tests_properties(python_${name} PROPERTIES ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/python")
endfunction()

add_python_test(module module)
add_python_test(differential differential)
add_python_test(docs test_docs.py)
add_python_test(bench test_bench.py)
if(TARGET halops_trial)
  add_python_test(autoschedule test_autoschedule.py)
endif()

# It times calls, and watches threads run side by side.
set_tests_properties(python_module PROPERTIES RUN_SERIAL ON)

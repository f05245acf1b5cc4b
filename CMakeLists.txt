cmake_minimum_required(VERSION 3.16)
project(tickprof LANGUAGES C)

set(SWIPL swipl CACHE STRING "The SWI-Prolog executable to build for")
option(TICKPROF_STRICT "Compile c/ with strict warnings, as errors" OFF)
option(TICKPROF_UNIT_TESTS "Build the C unit tests, which need Check" OFF)

if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  message(FATAL_ERROR "tickprof needs Linux's timers and signals; this is ${CMAKE_SYSTEM_NAME}")
endif()

# Ask the executable itself: find_package(SWIPL) may pick the headers of another version.
execute_process(COMMAND "${SWIPL}" --dump-runtime-variables
                OUTPUT_VARIABLE runtime_variables RESULT_VARIABLE status)
foreach(name PLBASE PLARCH)
  if(NOT runtime_variables MATCHES "${name}=\"([^\"]+)\"")
    message(FATAL_ERROR "'${SWIPL} --dump-runtime-variables' gave no ${name} (status: ${status})")
  endif()
  set(${name} "${CMAKE_MATCH_1}")
endforeach()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(THREADS_PREFER_PTHREAD_FLAG ON)
find_package(Threads REQUIRED)
add_compile_definitions(_GNU_SOURCE)
add_compile_options(-Wall -Wextra)
include_directories(c)

file(GLOB sources CONFIGURE_DEPENDS c/*/*.c c/*/*/*.c)
add_library(tickprof MODULE ${sources})
set_target_properties(tickprof PROPERTIES PREFIX "")
target_include_directories(tickprof SYSTEM PRIVATE "${PLBASE}/include")
target_link_libraries(tickprof PRIVATE Threads::Threads rt m ${CMAKE_DL_LIBS})
# A signal handler and threads live in the module: it must never be unmapped or bound lazily.
target_link_options(tickprof PRIVATE LINKER:-z,nodelete LINKER:-z,now)
if(TICKPROF_STRICT)
  target_compile_options(tickprof PRIVATE
    -Werror -Wpedantic -Wconversion -Wshadow -Wcast-qual -Wformat=2 -Wundef -Wvla
    -Wmissing-prototypes -Wstrict-prototypes -Wwrite-strings -Wimplicit-fallthrough)
endif()

install(TARGETS tickprof LIBRARY DESTINATION "${PROJECT_SOURCE_DIR}/lib/${PLARCH}")
# For `swipl tickprof`, on the versions that have apps.
install(FILES scripts/lib/app.pl DESTINATION "${PROJECT_SOURCE_DIR}/app" RENAME tickprof.pl)

# SWI-Prolog 9.0.4 drops execute bits when it copies a pack from a directory.
file(GLOB scripts LIST_DIRECTORIES false scripts/*)
foreach(script IN LISTS scripts)
  install(CODE "execute_process(COMMAND chmod +x [==[${script}]==])")
endforeach()

enable_testing()
if(TICKPROF_UNIT_TESTS)
  add_subdirectory(test/c)
else()
  # The installer's only test. An unsupported Prolog stops here.
  add_test(NAME prolog_is_supported
           COMMAND "${SWIPL}" -f none --no-packs --on-error=status
                   -p "foreign=$<TARGET_FILE_DIR:tickprof>"
                   -p "library=${PROJECT_SOURCE_DIR}/prolog"
                   -g "use_module(library(tickprof))" -g tickprof_probe:must_know_vm -t halt)
endif()

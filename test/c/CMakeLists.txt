# Each test_NAME.c gives two executables: test_NAME and test_NAME_sanitized.
find_package(PkgConfig REQUIRED)
pkg_check_modules(CHECK REQUIRED IMPORTED_TARGET check)

# The code that runs without a Prolog VM.
set(c "${PROJECT_SOURCE_DIR}/c")
file(GLOB portable_sources CONFIGURE_DEPENDS
     "${c}/util/*.c" "${c}/log/*.c" "${c}/replay/*.c" "${c}/tree/*.c"
     "${c}/channel/ring.c" "${c}/recover/chain.c" "${c}/capture/deep_stack.c" "${c}/capture/known_frames.c"
     "${c}/os/memory.c" "${c}/os/page_copies.c" "${c}/vm/instructions.c" "${c}/vm/alternatives.c"
     "${c}/schedule/policy.c" "${c}/capture/audit.c" "${c}/os/side_stack.c" "${c}/os/prefetch.c")
file(GLOB test_sources CONFIGURE_DEPENDS test_*.c)

add_custom_target(unit_tests)

# add_unit_tests(SUFFIX [FLAG...]): every test, compiled and linked with the flags.
function(add_unit_tests suffix)
  add_library(portable${suffix} STATIC ${portable_sources})
  target_compile_options(portable${suffix} PUBLIC ${ARGN})
  target_link_options(portable${suffix} PUBLIC ${ARGN})
  target_link_libraries(portable${suffix} PUBLIC Threads::Threads m)
  foreach(source IN LISTS test_sources)
    get_filename_component(name "${source}" NAME_WE)
    add_executable(${name}${suffix} "${source}")
    target_link_libraries(${name}${suffix} PRIVATE portable${suffix} PkgConfig::CHECK)
    add_dependencies(unit_tests ${name}${suffix})
    add_test(NAME ${name}${suffix} COMMAND ${name}${suffix})
  endforeach()
endfunction()

add_unit_tests("")
add_unit_tests(_sanitized
               -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)

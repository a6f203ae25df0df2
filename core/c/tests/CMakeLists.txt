# A user's project. `cargo xtask c` builds a copy of it outside the checkout.
cmake_minimum_required(VERSION 3.19)
project(robotgate_tests LANGUAGES C)

find_package(robotgate 0.1 REQUIRED)

set(CMAKE_C_STANDARD 99)
add_compile_options(-O2 -g -Wall -Wextra -Wpedantic -Wconversion -Werror)

foreach(program answer api)
  add_executable(${program} ${program}.c)
  target_link_libraries(${program} robotgate::shared)
endforeach()

foreach(program verdicts visit)
  add_executable(${program} ${program}.c jobs.c)
  target_link_libraries(${program} robotgate::static)
endforeach()

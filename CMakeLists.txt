# For add_subdirectory and FetchContent. The command and the tests are built by make.
cmake_minimum_required(VERSION 3.14)
project(rbmvision LANGUAGES NONE)
set(rbmvision_INCLUDE_DIR "${CMAKE_CURRENT_SOURCE_DIR}")
include(packaging/rbmvision-config.cmake)

# Gives the target rbmvision::rbmvision. Define RBMV_IMPLEMENTATION in one source file.
# An installed copy lies in PREFIX/lib/cmake/rbmvision; the source tree's CMakeLists.txt names the header's folder.
if(NOT TARGET rbmvision::rbmvision)
  if(NOT DEFINED rbmvision_INCLUDE_DIR)
    get_filename_component(rbmvision_INCLUDE_DIR "${CMAKE_CURRENT_LIST_DIR}/../../../include" ABSOLUTE)
  endif()
  add_library(rbmvision::rbmvision INTERFACE IMPORTED GLOBAL)
  set_property(TARGET rbmvision::rbmvision PROPERTY INTERFACE_INCLUDE_DIRECTORIES "${rbmvision_INCLUDE_DIR}")
  if(UNIX)
    set_property(TARGET rbmvision::rbmvision PROPERTY INTERFACE_LINK_LIBRARIES m -pthread)
  endif()
endif()

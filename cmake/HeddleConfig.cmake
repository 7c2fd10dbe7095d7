# Gives Heddle::heddle. The library finds its plug-in beside itself, and needs no other package.
include(${CMAKE_CURRENT_LIST_DIR}/HeddleTargets.cmake)

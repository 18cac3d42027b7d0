add_library(roll STATIC roll.c)
target_link_libraries(roll PUBLIC engine PkgConfig::CAIRO)

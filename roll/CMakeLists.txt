add_library(roll STATIC paint.c roll.c)
target_link_libraries(roll PUBLIC engine PkgConfig::CAIRO)

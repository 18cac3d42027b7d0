file(GLOB files CONFIGURE_DEPENDS *.style *.ttl)
foreach(file ${files})
  get_filename_component(name ${file} NAME)
  configure_file(${file} ${CONSEQUENT_BUNDLE}/${name} COPYONLY)
endforeach()

# The manual's page holds the credits, which the licences want beside what was learnt.
install(FILES ${files} ${PROJECT_SOURCE_DIR}/docs/credits.md ${PROJECT_SOURCE_DIR}/NOTICE
  DESTINATION lib/lv2/consequent.lv2)

if(BUILD_TESTING)
  add_custom_target(styles
    COMMAND tool_train_styles ${CMAKE_CURRENT_SOURCE_DIR} ${CONSEQUENT_BUNDLE} VERBATIM)
endif()

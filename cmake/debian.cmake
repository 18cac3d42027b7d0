# CPack runs this on the files that it has staged, to give them the forms of Debian's policy.

set(usr ${CPACK_TEMPORARY_DIRECTORY}/usr)
set(doc ${usr}/share/doc/consequent)

file(READ ${doc}/LICENSE license)
file(REMOVE ${doc}/LICENSE)
file(WRITE ${doc}/copyright "${license}
The factory styles and the engine's starting weights are statistics learnt from published music.
docs/credits.md in this folder credits its editors, and gives each collection's licence.
")

string(TIMESTAMP date "%a, %d %b %Y %H:%M:%S +0000" UTC)
file(WRITE ${doc}/changelog "consequent (${CPACK_PACKAGE_VERSION}) unstable; urgency=medium

  * See CHANGELOG.md.

 -- ${CPACK_PACKAGE_CONTACT}  ${date}
")

execute_process(COMMAND gzip -9n ${doc}/changelog ${usr}/share/man/man1/consequent.1
  COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND chmod -R u+w,go=u,go-w ${usr} COMMAND_ERROR_IS_FATAL ANY)

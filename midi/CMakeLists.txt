add_library(midi STATIC channel_tracks.c passages.c smf.c)
target_link_libraries(midi PUBLIC engine)

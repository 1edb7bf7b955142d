install(TARGETS wreckon)

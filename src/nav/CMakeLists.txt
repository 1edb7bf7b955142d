wreckon_module(nav PUBLIC wreckon::sim Threads::Threads)

wreckon_module(ai PUBLIC wreckon::nav)

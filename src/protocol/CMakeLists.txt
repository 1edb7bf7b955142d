wreckon_module(protocol PUBLIC wreckon::game)

wreckon_module(game PUBLIC wreckon::ai wreckon::script)

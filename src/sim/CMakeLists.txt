find_package(box2d REQUIRED)
wreckon_module(sim PUBLIC wreckon::content PRIVATE box2d::box2d)
